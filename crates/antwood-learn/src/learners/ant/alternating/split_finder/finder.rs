//! Builds a node's histograms, and scans each of them.

use super::column_scanner::{ColumnHistogram, ColumnScanner, ScanContext};
use super::feasibility::SplitFeasibility;
use crate::kernels::{Derivatives, GradientSampling, HistogramBuilder, NodeRows};
use crate::learners::ant::alternating::optimizer::{Problem, TreeOptimizer};
use crate::learners::ant::binned_condition::{BinnedCondition, SplitCandidate};
use crate::split::Criterion;

/// Candidate gains are only estimates, so from this row count on they are computed on a sample.
const MIN_ROWS_FOR_SAMPLING: usize = 300;
/// The [`GradientSampling::relative_threshold`] of that sample.
const SAMPLING_THRESHOLD: f32 = 0.6;

/// Reusable buffers for finding split candidates.
#[derive(Default)]
pub struct SplitFinder {
    histogram_builder: HistogramBuilder,
    column_scanner: ColumnScanner,
    /// Whether it enforces the default minimum leaf size, which is slow and seldom matters.
    pub is_strict: bool,
}

impl SplitFinder {
    /// Replaces `candidates` with the best candidate of each of `column_indices` at `node`. They are for
    /// a new split, or, given the `gate_derivatives` of an existing split, for replacing its condition.
    pub fn find_split_candidates(
        &mut self,
        optimizer: &TreeOptimizer<BinnedCondition>,
        node: usize,
        gate_derivatives: Option<&Derivatives>,
        column_indices: &[usize],
        candidates: &mut Vec<SplitCandidate>,
    ) {
        let Problem { dispatcher, columns, targets, counts, ref objective, constraints, .. } =
            optimizer.problem;
        let (weights, path_weights) = (&targets.weights, optimizer.activations.get_path_weights(node));
        let (criterion, node_rows, hessian_scale) = match gate_derivatives {
            Some(derivatives) => {
                (Criterion::ReplaceGate, NodeRows { path_weights: None, weights, derivatives }, 1.0)
            }
            None => {
                let derivatives = &optimizer.derivatives;
                let node_rows = NodeRows { path_weights: Some(path_weights), weights, derivatives };
                (
                    Criterion::NewSplit { l2_regularization: objective.l2_regularization.max(1e-9) as f32 },
                    node_rows,
                    objective.dispersion.sqrt() as f32,
                )
            }
        };
        let relative_threshold =
            if targets.row_count < MIN_ROWS_FOR_SAMPLING { 0.0 } else { SAMPLING_THRESHOLD };
        self.histogram_builder.gather_rows(
            dispatcher,
            node_rows,
            GradientSampling { relative_threshold, hessian_scale },
        );

        let context = ScanContext::new(dispatcher, criterion, objective);
        let is_strict = self.is_strict || constraints.min_leaf_fraction > 0.0;
        let min_child_weight = if is_strict { optimizer.compute_min_child_weight(node) } else { 0.0 };
        candidates.clear();
        let get_bins = |index: usize| (&columns[index].bins[..], columns[index].bin_count());
        self.histogram_builder.build_histograms(
            dispatcher,
            column_indices,
            get_bins,
            |column_index, histogram| {
                let column = &columns[column_index];
                let required_sign = match gate_derivatives {
                    Some(_) => 0.0,
                    None => constraints.get_monotonic_sign(column.feature) * column.get_monotonic_sign(),
                };
                let feasibility = (min_child_weight > 0.0 || required_sign != 0.0).then(|| {
                    SplitFeasibility::new(column, path_weights, counts, min_child_weight, required_sign)
                });
                let input = ColumnHistogram { column_index, histogram, feasibility: feasibility.as_ref() };
                candidates.extend(self.column_scanner.find_best_candidate(column, input, &context));
            },
        );
    }
}
