//! Moves the crisp thresholds of a tree that was fitted on a sample, by scanning all rows.

use antwood_core::{Model, Result, Test, Values};

use super::candidate_tree::{CandidateTree, Split, get_child_node};
use super::objective::ROUNDING_TOLERANCE;
use super::student::Student;
use crate::data::FeatureValues;
use crate::out_of_core::{FullDataScanner, ThresholdWindow};
use crate::split::{Condition, ThresholdInterval, ThresholdRounder};

/// A threshold may move past this many sampled rows in either direction.
const WINDOW_ROW_COUNT: usize = 50;
/// The nats per row of the full table that are added to [`ROUNDING_TOLERANCE`].
const ROUNDING_TOLERANCE_PER_ROW: f64 = 1e-7;

/// The children of the split at `index` in a model, whose nodes are numbered by split index and not by id.
pub fn get_model_children(index: usize) -> [usize; 2] {
    [0, 1].map(|side| get_child_node(index, side))
}

/// The index and the new test of each split of `tree` whose threshold moves. `model` is built from `tree`,
/// and `is_active` is true for a split and each sampled row that reaches it.
pub fn scan_thresholds(
    student: &Student,
    tree: &CandidateTree<Condition>,
    model: &Model,
    is_active: impl Fn(&Split<Condition>, usize) -> bool,
    scanner: &mut FullDataScanner,
) -> Result<Vec<(usize, Test)>> {
    // Moving a threshold could violate the user's minimum leaf size.
    if student.constraints.min_leaf_fraction > 0.0 || student.context.monitor.should_stop(1.0) {
        return Ok(Vec::new());
    }
    let find_split_window = |(index, split)| find_window(student, index, split, |row| is_active(split, row));
    let (thresholds, windows): (Vec<_>, Vec<_>) =
        tree.splits.iter().enumerate().filter_map(find_split_window).unzip();
    if windows.is_empty() {
        return Ok(Vec::new());
    }
    let row_count = student.all_rows.targets.total_weight / scanner.weight_scale * scanner.rows_per_weight;
    let tolerance = (ROUNDING_TOLERANCE + ROUNDING_TOLERANCE_PER_ROW * row_count)
        * student.objective.dispersion
        / scanner.rows_per_weight;
    let move_threshold = |(threshold, intervals): (MovableThreshold, Vec<ThresholdInterval>)| {
        let MovableThreshold { split_index, value, rounder } = threshold;
        let min_loss = intervals.iter().map(|interval| interval.loss).fold(f64::MAX, f64::min);
        let is_current_and_near_optimal = |interval: &ThresholdInterval| {
            (interval.low..interval.high).contains(&value) && interval.loss <= min_loss + tolerance
        };
        if intervals.iter().any(is_current_and_near_optimal) {
            return None;
        }
        Some((split_index, Test::Above(rounder.choose_best_threshold(&intervals, tolerance)?)))
    };
    let intervals = scanner.scan_threshold_intervals(model, &windows)?;
    Ok(thresholds.into_iter().zip(intervals).filter_map(move_threshold).collect())
}

/// A crisp threshold that the full data may move.
struct MovableThreshold {
    split_index: usize,
    value: f64,
    rounder: ThresholdRounder,
}

/// The threshold of `split` and the window around it, if it is crisp and can move.
fn find_window(
    student: &Student,
    split_index: usize,
    split: &Split<Condition>,
    is_active: impl Fn(usize) -> bool,
) -> Option<(MovableThreshold, ThresholdWindow)> {
    let (training_set, feature) = (student.features, split.condition.feature);
    let (&Test::Above(threshold), FeatureValues::Numbers(values)) =
        (&split.condition.gate.test, training_set.get_feature_values(feature))
    else {
        return None;
    };
    // A column with declared terms has no sorted rows, and so no window.
    let rows = &student.data.sorted_rows[feature];
    let (rows_below, rows_above) =
        rows.split_at(rows.partition_point(|&row| values[row as usize] <= threshold));
    let find_bound = |rows: &mut dyn Iterator<Item = &u32>| {
        let active_rows = rows.map(|&row| row as usize).filter(|&row| is_active(row));
        active_rows.map(|row| values[row]).filter(|value| value.is_finite()).take(WINDOW_ROW_COUNT).last()
    };
    let (low, high) = (find_bound(&mut rows_below.iter().rev())?, find_bound(&mut rows_above.iter())?);
    let column = training_set.get_column(feature);
    let rounder = ThresholdRounder::for_column(&column.values, values);
    let can_move = !matches!(column.values, Values::Categories(_)) && !rounder.are_adjacent(low, high);
    let window =
        ThresholdWindow { column: column.name.clone(), children: get_model_children(split_index), low, high };
    can_move.then_some((MovableThreshold { split_index, value: threshold, rounder }, window))
}
