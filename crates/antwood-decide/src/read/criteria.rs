//! Parsing of criteria.

use antwood_core::Result;
use antwood_core::text::format::quote_text;

use super::DefinitionReader;
use super::entry::{Entry, map_entries};
use super::nodes::RESERVED_KEYS;
use crate::definition::{Criterion, Goal};
use crate::formula::Formula;
use crate::limits::MAX_CRITERIA;

impl DefinitionReader<'_> {
    /// If `entries` is empty, the only criterion is `payoff`, which is maximised.
    pub(super) fn read_criteria(&mut self, entries: &[Entry]) -> Result<Vec<Criterion>> {
        if let Some(entry) = entries.get(MAX_CRITERIA) {
            return Err(entry.create_error(format_args!("there can be up to {MAX_CRITERIA} criteria")));
        }
        if entries.is_empty() {
            let weight = Formula::from_constant(1.0, 0);
            return Ok(vec![Criterion { name: "payoff".to_owned(), goal: Goal::Max, weight }]);
        }
        if entries.len() > 1 && entries.iter().all(|entry| entry.value["weight"].item().is_none()) {
            self.declarations.warnings.push("no criterion has a weight, so each defaults to 1");
        }
        map_entries(entries, |entry| self.read_criterion(entry))
    }

    fn read_criterion(&self, entry: &Entry) -> Result<Criterion> {
        if RESERVED_KEYS.contains(&&*entry.key) {
            return Err(
                entry.create_error(format_args!("{} cannot name a criterion", quote_text(&entry.key)))
            );
        }
        let [goal, weight] = if entry.is_table() {
            entry.extract_fields(["goal", "weight"])?
        } else {
            [Some(entry.clone()), None]
        };
        let goal = match goal.and_then(|goal| goal.value.as_str()).map(str::to_lowercase).as_deref() {
            Some("max" | "maximise" | "maximize") => Goal::Max,
            Some("min" | "minimise" | "minimize") => Goal::Min,
            _ => return Err(entry.create_value_error("a goal of \"max\" or \"min\"")),
        };
        let weight = match weight {
            Some(weight) => self.read_formula(&weight)?,
            None => Formula::from_constant(1.0, entry.offset),
        };
        Ok(Criterion { name: entry.key.to_string(), goal, weight })
    }
}
