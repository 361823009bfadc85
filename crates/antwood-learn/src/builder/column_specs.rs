//! The specs of the columns that a model tests.

use std::collections::{HashMap, HashSet};

use antwood_core::text::boolean::parse_boolean;
use antwood_core::text::matching::Matcher;
use antwood_core::text::matching::missing_tokens::is_missing_token_in_new_data;
use antwood_core::{BranchGate, Categories, Column, ColumnKind, ColumnSpec, Node, Test, Values};

use crate::data::{TrainingSet, find_rare_levels};

/// A spec for each feature that `nodes` test, without the rare levels that no test lists.
pub fn build_column_specs(training_set: &TrainingSet, nodes: &[Node]) -> Vec<ColumnSpec> {
    let listed_levels = collect_listed_levels(nodes);
    let build_spec = |column: &Column| {
        let listed_levels = listed_levels.get(&column.name)?;
        let mut spec = column.spec((0..training_set.row_count()).any(|row| column.values.is_missing(row)));
        if let (Values::Categories(categories), ColumnKind::Category { levels, .. }) =
            (&column.values, &mut spec.kind)
        {
            let is_rare = find_rare_levels(categories, &training_set.targets);
            let is_needed =
                levels.iter().zip(is_rare).map(|(level, is_rare)| !is_rare || listed_levels.contains(level));
            *levels = select_saved_levels(categories, is_needed.collect());
        }
        Some(spec)
    };
    training_set.table.columns().iter().filter_map(build_spec).collect()
}

/// By name, each column that `nodes` test, with the levels that the tests list.
fn collect_listed_levels<'a>(nodes: &'a [Node]) -> HashMap<&'a String, HashSet<&'a String>> {
    let mut levels_by_column: HashMap<&String, HashSet<&String>> = HashMap::new();
    let mut record_test = |(column, test): (&'a String, &'a Test)| {
        let listed_levels = levels_by_column.entry(column).or_default();
        if let Test::In(levels) | Test::NotIn(levels) = test {
            listed_levels.extend(levels);
        }
    };
    for branch in nodes.iter().flat_map(Node::branches) {
        match &branch.gate {
            BranchGate::Single(gate) => record_test((&gate.column, &gate.test)),
            BranchGate::AnyOf(combinations) => {
                let tests =
                    combinations.any_of.iter().flat_map(|tests| combinations.columns.iter().zip(tests));
                tests.for_each(&mut record_test);
            }
            BranchGate::Otherwise => {}
        }
    }
    levels_by_column
}

/// The levels of `categories` that `is_saved` flags, and those without which a value would be matched
/// differently: as a missing value, as a non-Boolean, or as another spelling of a saved level.
fn select_saved_levels(categories: &Categories, mut is_saved: Vec<bool>) -> Vec<String> {
    let levels = &categories.levels;
    let is_boolean = levels.len() == 2 && levels.iter().all(|level| parse_boolean(level).is_some());
    if is_boolean || !is_saved.contains(&false) {
        return levels.clone();
    }
    loop {
        let flagged_levels = levels.iter().zip(&is_saved).filter(|&(_, &is_saved)| is_saved);
        let saved_levels: Vec<String> = flagged_levels.map(|(level, _)| level.clone()).collect();
        let matcher = Matcher::new(&saved_levels, categories.matching);
        for (level, is_saved) in levels.iter().zip(&mut is_saved) {
            *is_saved = *is_saved || is_missing_token_in_new_data(level) || matcher.find(level).is_some();
        }
        if is_saved.iter().filter(|&&is_saved| is_saved).count() == saved_levels.len() {
            return saved_levels;
        }
    }
}
