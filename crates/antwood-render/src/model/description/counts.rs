//! The training counts of each node, rounded so that a split's branches sum to their parent as printed.

use antwood_core::text::format::round_to_exponent;
use antwood_core::{Model, Summary};

use super::precision::find_fourth_digit_exponent;
use super::rounding::round_to_total;

/// A larger count has no fractional part, and its sums are inexact.
const MAX_ROUNDED_COUNT: f64 = 1e15;
/// A smaller difference between a node's count and the sum of its branches is floating-point error.
const SUM_TOLERANCE: f64 = 0.01;

/// Each field is indexed by node.
pub struct NodeCounts {
    pub rows: Vec<f64>,
    /// The rows of the positive class. It is empty unless there are two classes.
    pub events: Vec<f64>,
    /// The sums of sample weights. It is empty if the fit had none.
    pub weights: Vec<f64>,
}

impl NodeCounts {
    pub fn new(model: &Model, positive_class: Option<usize>) -> Self {
        let rows = round_counts(model, |summary| summary.rows, |_| f64::INFINITY);
        let round_events =
            |class| round_counts(model, |summary| summary.count_class_rows(class), |node| rows[node]);
        let events = positive_class.map(round_events).unwrap_or_default();
        let round_weights = |total_weight: f64| {
            let exponent = find_fourth_digit_exponent(total_weight).max(-300);
            let unit = 10_f64.powi(exponent);
            let multiples =
                round_counts(model, |summary| summary.get_total_weight() / unit, |_| f64::INFINITY);
            multiples.into_iter().map(|multiple| round_to_exponent(multiple * unit, exponent)).collect()
        };
        let weights = model.nodes()[0].training.weight.map(round_weights).unwrap_or_default();
        Self { rows, events, weights }
    }
}

/// Each node's `get_count` as an integer of at most `get_max(node)`.
fn round_counts(
    model: &Model,
    get_count: impl Fn(&Summary) -> f64,
    get_max: impl Fn(usize) -> f64,
) -> Vec<f64> {
    let counts: Vec<f64> = model.nodes().iter().map(|node| get_count(&node.training)).collect();
    let mut rounded: Vec<f64> =
        (0..counts.len()).map(|node| counts[node].round().min(get_max(node))).collect();
    for (parent, node) in model.nodes().iter().enumerate() {
        for split in &node.splits {
            let children: Vec<usize> = split.branches.iter().map(|branch| branch.child).collect();
            let mut values: Vec<f64> = children.iter().map(|&child| counts[child]).collect();
            // Rows that take no branch, or several, rightly make the sum differ.
            let is_partition = (counts[parent] - values.iter().sum::<f64>()).abs() < SUM_TOLERANCE;
            let is_parent_close = (counts[parent] - rounded[parent]).abs() < counts.len() as f64;
            if is_partition && is_parent_close && counts[parent] < MAX_ROUNDED_COUNT {
                values = round_to_total(&values, rounded[parent], |index| 0.0..=get_max(children[index]));
                children.iter().zip(values).for_each(|(&child, count)| rounded[child] = count);
            }
        }
    }
    rounded
}
