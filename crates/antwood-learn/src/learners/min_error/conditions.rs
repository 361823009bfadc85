//! Converts predicates on codes to conditions on the original values, with rounded thresholds.

use std::collections::VecDeque;

use antwood_core::Test;

use super::presorted::PresortedColumns;
use super::tree::Tree;
use crate::data::{FeatureValues, TrainingSet};
use crate::split::{Condition, ThresholdRounder};

/// The splits of a [`BinaryTreeBuilder`](crate::builder::BinaryTreeBuilder) that routes the training rows
/// as `tree` does.
pub fn convert_splits(
    training_set: &TrainingSet,
    presorted: &PresortedColumns,
    tree: &Tree,
) -> Vec<(usize, Condition)> {
    let mut splits = Vec::new();
    let mut pending = VecDeque::from([(0, tree, Vec::from_iter(0..training_set.row_count() as u32))]);
    while let Some((node, tree, rows)) = pending.pop_front() {
        let Some(split) = tree.as_split() else { continue };
        let (passing, failing) =
            rows.into_iter().partition(|&row| presorted.evaluate_predicate(&split.predicate, row));
        let mut child_rows: [Vec<u32>; 2] = [failing, passing];
        let mut children = split.children.each_ref();
        let (condition, is_swapped) =
            build_condition(training_set, presorted.get_feature(&split.predicate), &child_rows);
        if is_swapped {
            child_rows.reverse();
            children.reverse();
        }
        let child_nodes = 2 * splits.len() + 1..;
        pending.extend(
            child_nodes.zip(children).zip(child_rows).map(|((node, child), rows)| (node, child, rows)),
        );
        splits.push((node, condition));
    }
    splits
}

/// The condition on `feature` that separates the two sets of `child_rows`, and whether it passes the first
/// instead of the second.
fn build_condition(
    training_set: &TrainingSet,
    feature: usize,
    child_rows: &[Vec<u32>; 2],
) -> (Condition, bool) {
    match training_set.get_feature_values(feature) {
        FeatureValues::Categories(categories) => {
            let mut codes: Vec<u32> =
                child_rows[1].iter().map(|&row| categories.codes[row as usize]).collect();
            codes.sort_unstable();
            codes.dedup();
            (Condition::from_level_codes(training_set, feature, categories, &codes), false)
        }
        FeatureValues::Numbers(numbers) => {
            let iter_values = |side: usize| child_rows[side].iter().map(|&row| numbers[row as usize]);
            // `min` and `max` ignore NaN, so these are NaN only for a side whose values are all missing.
            let [first_min, second_min] = [0, 1].map(|side| iter_values(side).fold(f64::NAN, f64::min));
            if first_min.is_nan() || second_min.is_nan() {
                return (Condition::new(training_set, feature, Test::Missing, true), first_min.is_nan());
            }
            let upper_side = usize::from(first_min < second_min);
            let lower_side_max = iter_values(1 - upper_side).fold(f64::NAN, f64::max);
            let threshold = ThresholdRounder::for_column(&training_set.get_column(feature).values, numbers)
                .choose_threshold(lower_side_max, first_min.max(second_min));
            let takes_missing = iter_values(upper_side).any(f64::is_nan);
            (Condition::new(training_set, feature, Test::Above(threshold), takes_missing), upper_side == 0)
        }
    }
}
