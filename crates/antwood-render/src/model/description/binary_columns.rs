//! The columns of 0 and 1 whose conditions print as no and yes.

use std::collections::BTreeMap;

use antwood_core::text::format::escape_control_characters;
use antwood_core::{Model, Node, Test};

use super::conditions::format_bounds;

/// The threshold above which each such column is yes, by name.
pub struct BinaryColumns<'a>(BTreeMap<&'a str, f64>);

impl<'a> BinaryColumns<'a> {
    /// A column qualifies only if all its tests have one crisp threshold between 0 and 1. Yes and no then
    /// determine the route of any other number too.
    pub fn new(model: &'a Model) -> Self {
        let candidates = model.columns().iter().filter(|column| column.is_binary);
        let mut thresholds: BTreeMap<&str, Option<f64>> =
            candidates.map(|column| (&column.name[..], None)).collect();
        let branches = model.nodes().iter().flat_map(Node::branches);
        for gate in branches.flat_map(|branch| branch.gate.ways()).flatten() {
            let Some(column_threshold) = thresholds.get_mut(&gate.column[..]) else { continue };
            let is_compatible = match gate.test {
                Test::AtMost(threshold) | Test::Above(threshold) => {
                    (0.0..1.0).contains(&threshold) && *column_threshold.get_or_insert(threshold) == threshold
                }
                _ => gate.test.cuts().is_empty(),
            };
            if !is_compatible {
                thresholds.remove(&gate.column[..]);
            }
        }
        Self(thresholds.into_iter().filter_map(|(name, threshold)| Some((name, threshold?))).collect())
    }

    pub fn contains(&self, column_name: &str) -> bool {
        self.0.contains_key(column_name)
    }

    /// The legend's sentences on how the numbers in these columns are read, one for each threshold.
    pub fn format_notes(&self, model: &Model) -> Vec<String> {
        let mut names_by_bound: BTreeMap<String, Vec<String>> = BTreeMap::new();
        for column in model.columns() {
            if let Some(&threshold) = self.0.get(&column.name[..]) {
                let names = names_by_bound.entry(format_bounds(&Test::Above(threshold), column)).or_default();
                names.push(escape_control_characters(&column.name));
            }
        }
        let format_note = |(bound, names): (String, Vec<String>)| {
            format!("For {}, 0 is no and 1 is yes; any other number is yes if {bound}.", names.join(", "))
        };
        names_by_bound.into_iter().map(format_note).collect()
    }
}
