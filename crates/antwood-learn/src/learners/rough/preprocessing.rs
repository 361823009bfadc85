//! Converts a training set to a decision table.

use std::collections::HashSet;

use crate::algorithm::FitContext;
use crate::rough_sets::{Attribute, DecisionTable, Discretization, build_attributes};

/// The fraction of the time limit that discretization may use.
const DISCRETIZATION_DEADLINE: f64 = 0.3;

pub fn build_decision_table(FitContext { training_set, monitor, .. }: FitContext) -> DecisionTable {
    let columns = Vec::from_iter(training_set.table.columns());
    let rows = Vec::from_iter(0..training_set.row_count());
    let (targets, should_stop) = (&training_set.targets, &|| monitor.should_stop(DISCRETIZATION_DEADLINE));
    let attributes = build_attributes(&columns, &rows, targets, Discretization::Supervised, should_stop);
    DecisionTable::new(drop_duplicate_attributes(attributes), targets)
}

/// Different columns can become identical when discretized. As with duplicate columns, the first is kept.
fn drop_duplicate_attributes(attributes: Vec<Attribute>) -> Vec<Attribute> {
    let mut seen_codes = HashSet::new();
    let is_first: Vec<bool> =
        attributes.iter().map(|attribute| seen_codes.insert(&attribute.codes)).collect();
    attributes
        .into_iter()
        .zip(is_first)
        .filter_map(|(attribute, is_first)| is_first.then_some(attribute))
        .collect()
}
