//! Proposes a better or rounder threshold, or rounder ramp ends, for one split on raw values.

use antwood_core::{Ramp, Test};

use crate::data::FeatureValues;
use crate::kernels::{Derivatives, RowSet, RowVector};
use crate::learners::ant::alternating::gate_function::GateFunction;
use crate::learners::ant::alternating::optimizer::{GateLossApproximation, TreeOptimizer};
use crate::learners::ant::objective::ROUNDING_TOLERANCE;
use crate::learners::ant::unbin::{create_ramp_test, get_learned_ramp};
use crate::split::{Condition, ThresholdInterval, ThresholdRounder};

/// The maximum gain, in nats, that a refit is expected to add after a ramp becomes a crisp threshold.
const REFIT_GAIN_MARGIN: f64 = 8.0;

/// Replacements for the test of a split.
#[derive(Default)]
pub struct ThresholdProposal {
    /// A test of the same kind, with better or rounder numbers.
    pub refined_test: Option<Test>,
    /// For a ramp: a crisp threshold that may be as good, and the maximum increase in the objective to
    /// accept.
    pub crisp_alternative: Option<(Test, f64)>,
}

pub struct ThresholdRefiner<'a> {
    optimizer: &'a TreeOptimizer<'a, Condition>,
    /// Per numeric feature, its non-missing rows in ascending order of value.
    sorted_rows: &'a [Vec<u32>],
    gate_loss: GateLossApproximation,
    active_rows: RowSet,
    intervals: Vec<ThresholdInterval>,
    /// The weight of the non-missing values below each of `intervals`.
    cumulative_weights: Vec<f64>,
    gate: RowVector,
}

impl<'a> ThresholdRefiner<'a> {
    pub fn new(optimizer: &'a TreeOptimizer<'a, Condition>, sorted_rows: &'a [Vec<u32>]) -> Self {
        let targets = optimizer.problem.targets;
        Self {
            optimizer,
            sorted_rows,
            gate_loss: GateLossApproximation::new(targets),
            active_rows: RowSet::default(),
            intervals: Vec::new(),
            cumulative_weights: Vec::new(),
            gate: RowVector::filled(targets.row_count, 0.0),
        }
    }

    /// The proposal for the split at `index`. It is empty unless that is a threshold or a learned ramp.
    pub fn propose_tests(&mut self, index: usize) -> ThresholdProposal {
        let (optimizer, training_set) = (self.optimizer, self.optimizer.problem.columns);
        let condition = &optimizer.tree.splits[index].condition;
        let ramp = get_learned_ramp(training_set, condition);
        let FeatureValues::Numbers(values) = training_set.get_feature_values(condition.feature) else {
            return ThresholdProposal::default();
        };
        if ramp.is_none() && !matches!(condition.gate.test, Test::Above(_)) {
            return ThresholdProposal::default();
        }
        let rounder =
            ThresholdRounder::for_column(&training_set.get_column(condition.feature).values, values);
        let tolerance = ROUNDING_TOLERANCE + optimizer.problem.get_objective_tolerance();
        let dispersion = optimizer.problem.objective.dispersion;
        self.gate_loss.approximate_gate_loss(optimizer, index);
        self.find_intervals(index, values);
        let crisp_test =
            rounder.choose_best_threshold(&self.intervals, tolerance * dispersion).map(Test::Above);
        let is_changed = |test: &Test| *test != condition.gate.test;
        let Some(ramp) = ramp else {
            return ThresholdProposal {
                refined_test: crisp_test.filter(is_changed),
                crisp_alternative: None,
            };
        };

        let ramp_loss = self.compute_loss(index, create_ramp_test(ramp));
        let is_competitive = |test: &Test| {
            optimizer.count_violations() > 0
                || self.compute_loss(index, test.clone()) < ramp_loss + REFIT_GAIN_MARGIN * dispersion
        };
        let crisp_alternative = crisp_test.filter(is_competitive).map(|test| (test, tolerance));
        let rounded_ramp = self.round_ramp(index, ramp, ramp_loss, rounder, tolerance);
        ThresholdProposal {
            refined_test: Some(create_ramp_test(rounded_ramp)).filter(is_changed),
            crisp_alternative,
        }
    }

    /// Sets `intervals` to the feasible ones between consecutive `values` that reach the split at `index`.
    fn find_intervals(&mut self, index: usize, values: &[f64]) {
        let (problem, split) = (self.optimizer.problem, &self.optimizer.tree.splits[index]);
        let path_weights = self.optimizer.activations.get_path_weights(split.node);
        problem.dispatcher.find_active_rows(path_weights, problem.counts, &mut self.active_rows);
        let Derivatives { gradients, hessians } = &self.gate_loss.derivatives;
        let (gradients, hessians) = (&gradients[0][..], &hessians[0][..]);
        let (path_weights, weights) = (&path_weights[..], &problem.counts[..]);
        let (mut previous_value, mut loss, mut cumulative_weight) = (f64::NAN, 0.0, 0.0);
        self.intervals.clear();
        self.cumulative_weights.clear();
        let sorted_rows = self.sorted_rows[split.condition.feature].iter().map(|&row| row as usize);
        for row in sorted_rows.filter(|&row| self.active_rows.contains(row)) {
            if previous_value < values[row] {
                self.intervals.push(ThresholdInterval { low: previous_value, high: values[row], loss });
                self.cumulative_weights.push(cumulative_weight);
            }
            previous_value = values[row];
            loss -= f64::from(gradients[row] + hessians[row] / 2.0);
            cumulative_weight += f64::from(path_weights[row] * weights[row]);
        }
        let min_weight = self.optimizer.compute_min_child_weight(split.node);
        if min_weight > 0.0 {
            let node_weight: f64 = path_weights
                .iter()
                .zip(weights)
                .map(|(path_weight, weight)| f64::from(path_weight * weight))
                .sum();
            let missing_left_weight =
                if split.condition.gate.takes_missing { 0.0 } else { node_weight - cumulative_weight };
            let feasible_weights = min_weight..=node_weight - min_weight;
            let mut left_weights = self.cumulative_weights.iter().map(|weight| weight + missing_left_weight);
            self.intervals
                .retain(|_| left_weights.next().is_some_and(|weight| feasible_weights.contains(&weight)));
        }
    }

    /// Rounds each end of `ramp` in turn, as far as `tolerance` nats allow. `loss` is its current loss.
    fn round_ramp(
        &mut self,
        index: usize,
        mut ramp: Ramp,
        mut loss: f64,
        rounder: ThresholdRounder,
        tolerance: f64,
    ) -> Ramp {
        let width = ramp.to - ramp.from;
        for is_upper_end in [false, true] {
            let (end, mut previous_rounded) = (if is_upper_end { ramp.to } else { ramp.from }, f64::NAN);
            for rounded in rounder.iter_roundings(end, 3.0 * width).take_while(|&rounded| rounded != end) {
                let new_ramp =
                    if is_upper_end { Ramp { to: rounded, ..ramp } } else { Ramp { from: rounded, ..ramp } };
                let is_untried = std::mem::replace(&mut previous_rounded, rounded) != rounded;
                if is_untried && (rounded - end).abs() < 0.3 * width && new_ramp.is_sound() {
                    let new_loss = self.compute_loss(index, create_ramp_test(new_ramp));
                    if new_loss < loss + tolerance * self.optimizer.problem.objective.dispersion {
                        (ramp, loss) = (new_ramp, new_loss);
                        break;
                    }
                }
            }
        }
        ramp
    }

    /// The loss if the split at `index` had this `test`, with all coefficients fixed.
    fn compute_loss(&mut self, index: usize, test: Test) -> f64 {
        let mut condition = self.optimizer.tree.splits[index].condition.clone();
        condition.gate.test = test;
        condition.evaluate_gate(self.optimizer.problem.columns, &mut self.gate);
        self.gate_loss.compute_exact_loss(self.optimizer, index, &self.gate)
    }
}
