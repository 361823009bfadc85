//! Moves each threshold to its best position among the raw values, with the rest of the tree fixed, as in
//! TAO (tree alternating optimization).

use antwood_core::Test;

use super::routed_tree::{LeafTargets, RoutedTree};
use crate::data::FeatureValues;
use crate::learners::ant::candidate_tree::{get_child_node, get_parent_split};
use crate::learners::ant::objective::{Objective, ROUNDING_TOLERANCE};
use crate::learners::ant::partition::partition_rows;
use crate::split::ThresholdInterval;

/// What changes when a row of the node moves from the right of its threshold to the left.
#[derive(Clone, Copy, Default)]
struct RowMove {
    loss_change: f32,
    /// Its leaf on each side. The root is no such leaf, so 0 marks a row that is not at the node.
    leaves: [u16; 2],
}

/// Refines every threshold once, parents first. With `min_gain`, a threshold moves only if that saves so many
/// nats. Returns whether any row changed its leaf. A leaf may become undersized.
pub fn refine_thresholds(routed: &mut RoutedTree, targets: &LeafTargets, min_gain: Option<f64>) -> bool {
    let (student, mut has_moved_rows) = (routed.student, false);
    let mut row_moves = vec![RowMove::default(); student.features.row_count()];
    let mut sums = routed.sum_leaves(&targets.cells);
    for index in 0..routed.tree.split_count() {
        if student.context.monitor.should_stop(1.0) {
            break;
        }
        let predictions = routed.compute_predictions(&sums, &targets.leaf_loss);
        let test = find_best_threshold(routed, index, targets, &predictions, min_gain, &mut row_moves)
            .map(Test::Above);
        if let Some(test) = test.filter(|test| *test != routed.tree.splits[index].condition.gate.test) {
            let sizes: Vec<usize> = routed.leaf_rows.iter().map(Vec::len).collect();
            routed.replace_test(index, test);
            for (leaf, rows) in
                routed.leaf_rows.iter().enumerate().filter(|(leaf, rows)| rows.len() != sizes[*leaf])
            {
                (sums[leaf], has_moved_rows) = (targets.cells.sum_rows(rows), true);
            }
        }
    }
    has_moved_rows
}

/// By node, the count that each leaf below the split at `index` must keep.
///
/// The binned search often isolates the bin that a threshold is in, with a second split on that column. Under
/// the default minimum, the leaves there may lose their rows, and are then removed.
fn list_min_counts(routed: &RoutedTree, index: usize) -> Vec<f64> {
    let (student, tree, moved) = (routed.student, &routed.tree, &routed.tree.splits[index]);
    let has_user_constraints =
        student.constraints.min_leaf_fraction > 0.0 || !student.constraints.required_features.is_empty();
    let mut min_counts = vec![f64::MIN; tree.max_node_count()];
    for leaf in tree.list_leaves_below(moved.node) {
        let is_isolated = tree
            .iter_ancestors(leaf)
            .any(|split| split.id != moved.id && split.condition.feature == moved.condition.feature);
        let is_child = get_parent_split(leaf).is_some_and(|(parent_id, _)| parent_id == moved.id);
        if is_child || !is_isolated || has_user_constraints {
            min_counts[leaf] = student.min_leaf_rows * (1.0 - 1e-9);
        }
    }
    min_counts
}

/// The roundest of the best thresholds for the split at `index` that leave the leaves large enough.
fn find_best_threshold(
    routed: &RoutedTree,
    index: usize,
    LeafTargets { cells, leaf_loss }: &LeafTargets,
    predictions: &[Vec<f64>],
    min_gain: Option<f64>,
    row_moves: &mut [RowMove],
) -> Option<f64> {
    let (student, split) = (routed.student, &routed.tree.splits[index]);
    let (training_set, feature) = (student.features, split.condition.feature);
    // A column with declared terms has no sorted rows.
    let sorted_rows = Some(&student.data.sorted_rows[feature]).filter(|rows| !rows.is_empty())?;
    let (&Test::Above(threshold), FeatureValues::Numbers(values)) =
        (&split.condition.gate.test, training_set.get_feature_values(feature))
    else {
        return None;
    };
    let node_rows = routed.collect_rows(split.node);
    row_moves.fill(RowMove::default());
    // The count of each leaf if every non-missing row goes right.
    let mut counts = vec![0.0; predictions.len()];
    let missing_side = usize::from(split.condition.gate.takes_missing);
    for (side, sign) in [(0, 1.0), (1, -1.0)] {
        routed.route_rows(get_child_node(split.id, side), node_rows.clone(), &mut |leaf, rows| {
            let coefficients =
                leaf_loss.loss.compute_sum_coefficients(&predictions[leaf], leaf_loss.error_penalty);
            let mut count = 0.0;
            for row in rows {
                let loss: f64 = coefficients
                    .iter()
                    .zip(cells.get_sums(row))
                    .map(|(factor, &sum)| factor * f64::from(sum))
                    .sum();
                let row_move = &mut row_moves[row as usize];
                row_move.loss_change += (sign * loss) as f32;
                row_move.leaves[side] = leaf as u16;
                let initial_side = if values[row as usize].is_nan() { missing_side } else { 1 };
                count += f64::from(cells.get_count(row)) * f64::from(side == initial_side);
            }
            counts[leaf] = count;
        });
    }

    let min_counts = list_min_counts(routed, index);
    let mut undersized_count =
        counts.iter().zip(&min_counts).filter(|(count, min_count)| count < min_count).count();
    let [_, active_rows] = partition_rows(sorted_rows, |row| row_moves[row].leaves[0] != 0);
    let (mut intervals, mut previous_value, mut loss) = (Vec::new(), f64::NAN, 0.0);
    for row in active_rows {
        let (value, RowMove { loss_change, leaves }) = (values[row as usize], row_moves[row as usize]);
        if previous_value < value && undersized_count == 0 {
            intervals.push(ThresholdInterval { low: previous_value, high: value, loss });
        }
        (previous_value, loss) = (value, loss + f64::from(loss_change));
        for (leaf, sign) in leaves.into_iter().zip([1.0, -1.0]) {
            let (count, min_count) = (&mut counts[usize::from(leaf)], min_counts[usize::from(leaf)]);
            undersized_count -= usize::from(*count < min_count);
            *count += sign * f64::from(cells.get_count(row));
            undersized_count += usize::from(*count < min_count);
        }
    }
    if let Some(min_gain) = min_gain {
        let current = intervals.iter().find(|interval| (interval.low..interval.high).contains(&threshold))?;
        intervals.iter().find(|interval| current.loss - interval.loss > min_gain * leaf_loss.dispersion)?;
    }
    let tolerance = ROUNDING_TOLERANCE + Objective::compute_tolerance(student.all_rows.targets.total_weight);
    let rounder = student.all_rows.binned.find_rounder(feature)?;
    rounder.choose_best_threshold(&intervals, tolerance * leaf_loss.dispersion)
}
