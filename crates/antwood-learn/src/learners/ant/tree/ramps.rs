//! Widens thresholds into ramps, where blending the two sides lowers the objective.
//!
//! A ramp is centred on its threshold, so each row's heavier branch is the one that it took before, and
//! each leaf keeps its rows and its value.

use antwood_core::{Ramp, Test, Values};

use super::blend::Blend;
use super::routed_tree::RoutedTree;
use crate::data::FeatureValues;
use crate::kernels::LANES;
use crate::learners::ant::partition::RowCells;
use crate::learners::ant::unbin::create_ramp_test;
use crate::split::Condition;

/// A ramp covers at most this fraction of the rows on either side of its threshold.
const MAX_COVERED_FRACTION: f64 = 0.9;
/// At most this fraction of the rows may get another class than the leaf at the end of their path has.
const MAX_DISAGREEMENT: f64 = 0.06;
/// The widths that are tried, as fractions of the maximum.
const WIDTH_FRACTIONS: [f64; 5] = [0.15, 0.3, 0.5, 0.75, 1.0];
/// The penalties, in nats per row whose class is not its path's, that are tried until such rows are few.
const DISAGREEMENT_PENALTIES: [f64; 5] = [0.0, 0.05, 0.15, 0.5, 2.0];

struct RampSearch<'a> {
    routed: &'a RoutedTree<'a>,
    cells: RowCells,
    /// The class of each row's leaf. Empty for regression.
    path_classes: Vec<u32>,
}

/// By split index, the ramp that replaces its threshold, if any. `conditions` are those of the splits with
/// their declared terms, and `predictions` those of the leaves, by node.
pub fn choose_ramps(
    routed: &RoutedTree,
    conditions: &[Condition],
    predictions: &[Vec<f64>],
) -> Vec<Option<Ramp>> {
    let (student, splits) = (routed.student, &routed.tree.splits);
    if !student.learns_ramps {
        return vec![None; splits.len()];
    }
    let (rows, targets) = (student.get_search_rows().binned, &student.get_search_rows().targets);
    let mut search =
        RampSearch { routed, cells: RowCells::from_targets(&rows.counts, targets), path_classes: Vec::new() };
    let all_rows = &rows.list_rows()[..if targets.loss.is_classification() { targets.row_count } else { 0 }];
    let crisp_blend = Blend::new(routed, predictions, splits.iter().map(|split| &split.condition));
    search.path_classes = search.classify_rows(&crisp_blend.predict_rows(all_rows, all_rows.len(), None));
    let measure_disagreement = |blend: &Blend| {
        search.sum_disagreement(all_rows, &blend.predict_rows(all_rows, all_rows.len(), None))
    };

    for penalty in DISAGREEMENT_PENALTIES {
        let mut blend = Blend::new(routed, predictions, conditions.iter());
        let widen_threshold = |(index, condition): (usize, &Condition)| {
            let ramp = search.choose_ramp(&blend, index, penalty)?;
            let mut condition = condition.clone();
            condition.gate.test = create_ramp_test(ramp);
            blend.set_condition(splits[index].id, &condition);
            Some(ramp)
        };
        let ramps: Vec<Option<Ramp>> = conditions.iter().enumerate().map(widen_threshold).collect();
        if ramps.iter().all(Option::is_none)
            || measure_disagreement(&blend) <= MAX_DISAGREEMENT * targets.total_weight
        {
            return ramps;
        }
    }
    vec![None; splits.len()]
}

impl RampSearch<'_> {
    /// The class with the lowest expected cost, for each row of `predictions`, which has a vector per output.
    fn classify_rows(&self, predictions: &[Vec<f32>]) -> Vec<u32> {
        let get_cost =
            |class: usize| self.routed.student.class_costs.as_ref().map_or(1.0, |costs| costs[class] as f32);
        let mut best_values = vec![get_cost(0); predictions[0].len()];
        for probabilities in predictions {
            best_values
                .iter_mut()
                .zip(probabilities)
                .for_each(|(value, probability)| *value -= get_cost(0) * probability);
        }
        let mut classes = vec![0; best_values.len()];
        for (class, probabilities) in (1..).zip(predictions) {
            let cost = get_cost(class as usize);
            for ((best_class, best_value), probability) in
                classes.iter_mut().zip(&mut best_values).zip(probabilities)
            {
                (*best_class, *best_value) = if cost * probability > *best_value {
                    (class, cost * probability)
                } else {
                    (*best_class, *best_value)
                };
            }
        }
        classes
    }

    /// The weight of those `rows` whose class under `predictions` is not their path's.
    fn sum_disagreement(&self, rows: &[u32], predictions: &[Vec<f32>]) -> f64 {
        let disagreeing = rows
            .iter()
            .zip(self.classify_rows(predictions))
            .filter(|&(&row, class)| self.path_classes[row as usize] != class);
        disagreeing.map(|(&row, _)| f64::from(self.cells.get_sums(row)[0])).sum()
    }

    /// The best ramp for the split at `index`, if one lowers the loss by the penalty of a condition.
    fn choose_ramp(&self, blend: &Blend, index: usize, disagreement_penalty: f64) -> Option<Ramp> {
        let (student, split) = (self.routed.student, &self.routed.tree.splits[index]);
        let feature = split.condition.feature;
        let is_ordinal = matches!(student.features.get_column(feature).values, Values::Categories(_));
        let rounder = student
            .all_rows
            .binned
            .find_rounder(feature)
            .filter(|_| !is_ordinal && !student.context.monitor.should_stop(1.0))?;
        let (&Test::Above(threshold), FeatureValues::Numbers(values)) =
            (&split.condition.gate.test, student.features.get_feature_values(feature))
        else {
            return None;
        };
        let get_value = |row: u32| values[blend.get_source_row(row)];
        let rows = blend.list_active_rows(split.node);
        let main_rows = rows.iter().filter(|&&(_, path_weight)| path_weight >= 0.5);
        let max_half_width = compute_max_half_width(
            main_rows.map(|&(row, _)| get_value(row) - rounder.get_boundary(threshold)),
        )?;
        let center = rounder.choose_ramp_center(threshold, max_half_width);
        let compute_distance = |row: u32| get_value(row) - center;
        let create_ramp = |fraction: &f64| rounder.create_centered_ramp(center, fraction * max_half_width);
        let mut ramps: Vec<Ramp> = WIDTH_FRACTIONS.iter().filter_map(create_ramp).collect();
        ramps.dedup();
        let max_width = ramps.iter().map(|ramp| ramp.to - ramp.from).max_by(f64::total_cmp)?;
        let rows: Vec<u32> = rows
            .into_iter()
            .map(|(row, _)| row)
            .filter(|&row| compute_distance(row).abs() < max_width / 2.0)
            .collect();

        let length = rows.len().next_multiple_of(LANES);
        let gather_rows = |get_value: &dyn Fn(u32) -> f32| -> Vec<f32> {
            rows.iter()
                .map(|&row| get_value(row))
                .chain(std::iter::repeat_n(0.0, length - rows.len()))
                .collect()
        };
        let sums: Vec<Vec<f32>> = (0..self.cells.sum_count)
            .map(|lane| gather_rows(&|row| self.cells.get_sums(row)[lane]))
            .collect();
        // A row at the center goes left of the crisp threshold.
        let offsets = gather_rows(&|row| (compute_distance(row) / max_width) as f32 - 1e-9);
        let [left, right] = [0, 1].map(|side| blend.predict_rows(&rows, length, Some((split.id, side))));
        let compute_cost = |slope: f32| {
            let blend_sides = |(left, right): (&Vec<f32>, &Vec<f32>)| {
                let gates = offsets.iter().map(|offset| (0.5 + slope * offset).clamp(0.0, 1.0));
                gates
                    .zip(left.iter().zip(right))
                    .map(|(gate, (left, right))| left + gate * (right - left))
                    .collect()
            };
            let predictions: Vec<Vec<f32>> = left.iter().zip(&right).map(blend_sides).collect();
            let loss = student.context.dispatcher.compute_mean_loss(
                student.all_rows.targets.loss,
                &sums,
                &predictions,
            );
            let disagreement =
                if disagreement_penalty > 0.0 { self.sum_disagreement(&rows, &predictions) } else { 0.0 };
            loss / student.objective.dispersion + disagreement_penalty * disagreement
        };
        let scored_ramps =
            ramps.into_iter().map(|ramp| (compute_cost((max_width / (ramp.to - ramp.from)) as f32), ramp));
        let (cost, ramp) = scored_ramps.min_by(|a, b| a.0.total_cmp(&b.0))?;
        (cost + student.objective.compute_widening_penalty() < compute_cost(f32::MAX)).then_some(ramp)
    }
}

/// The half width beyond which too few rows of one side are outside the ramp. `distances` are the values of
/// the node's rows minus the threshold.
fn compute_max_half_width(distances: impl Iterator<Item = f64>) -> Option<f64> {
    let (below, above): (Vec<f64>, Vec<f64>) =
        distances.filter(|distance| !distance.is_nan()).partition(|&distance| distance < 0.0);
    let compute_quantile = |mut distances: Vec<f64>| {
        let rank = (distances.len().checked_sub(1)? as f64 * MAX_COVERED_FRACTION) as usize;
        Some(distances.select_nth_unstable_by(rank, |a, b| a.abs().total_cmp(&b.abs())).1.abs())
    };
    Some(compute_quantile(below)?.min(compute_quantile(above)?)).filter(|half_width| half_width.is_finite())
}
