//! Each row's loss as a function of one split's gate, with the rest of the tree fixed.

use super::TreeOptimizer;
use crate::kernels::{Derivatives, DescendantSplit, GateValue, RowVector, SimdBlock};
use crate::learners::ant::alternating::gate_function::GateFunction;
use crate::learners::ant::candidate_tree::get_child_node;
use crate::loss::EncodedTargets;
use crate::options::MAX_ANT_CONDITIONS;

/// A quadratic approximation of that function, and its reusable buffers.
pub struct GateLossApproximation {
    /// A row's loss exceeds its loss at a gate of 0 by `gradient × gate + hessian × gate² / 2`.
    pub derivatives: Derivatives,
    /// Per output, the derivative of the score with respect to the gate.
    score_derivatives: Vec<RowVector>,
    trial_scores: Vec<RowVector>,
    /// The row losses at each of the three gate values that determine the quadratic.
    row_losses: [RowVector; 3],
    node_values: Vec<SimdBlock>,
}

impl GateLossApproximation {
    pub fn new(targets: &EncodedTargets) -> Self {
        let create_zeros = || RowVector::filled(targets.row_count, 0.0);
        Self {
            derivatives: Derivatives::new(targets.row_count, 1),
            score_derivatives: vec![create_zeros(); targets.output_count()],
            trial_scores: vec![create_zeros(); targets.output_count()],
            row_losses: [create_zeros(), create_zeros(), create_zeros()],
            node_values: vec![SimdBlock::default(); get_child_node(MAX_ANT_CONDITIONS, 0)],
        }
    }

    /// Fills `derivatives` for the split at `split_index`.
    pub fn approximate_gate_loss<C: GateFunction>(
        &mut self,
        optimizer: &TreeOptimizer<C>,
        split_index: usize,
    ) {
        let TreeOptimizer { problem, tree, activations, .. } = optimizer;
        let root_split = &tree.splits[split_index];
        let (gate, path_weights) =
            (&activations.get_split(root_split.id).gate, activations.get_path_weights(root_split.node));
        let placeholder =
            DescendantSplit { gate, right_fraction: 0.0, coefficient: 0.0, node: 0, left_child: 0 };
        let mut subtree = [placeholder; MAX_ANT_CONDITIONS];
        for (output, score_derivatives) in self.score_derivatives.iter_mut().enumerate() {
            let mut subtree_size = 0;
            for (index, split) in tree.splits.iter().enumerate().skip(split_index) {
                let is_parent =
                    |other: &DescendantSplit| (other.left_child..other.left_child + 2).contains(&split.node);
                if index == split_index || subtree[..subtree_size].iter().any(is_parent) {
                    let split_activations = activations.get_split(split.id);
                    subtree[subtree_size] = DescendantSplit {
                        gate: &split_activations.gate,
                        right_fraction: split_activations.right_fraction,
                        coefficient: tree.get_coefficients(index + 1)[output] as f32,
                        node: split.node,
                        left_child: get_child_node(split.id, 0),
                    };
                    subtree_size += 1;
                }
            }
            problem.dispatcher.compute_score_gate_derivative(
                path_weights,
                &subtree[..subtree_size],
                &mut self.node_values,
                score_derivatives,
            );
        }
        for (buffer_index, value) in
            [GateValue::Zero, GateValue::Interior, GateValue::One].into_iter().enumerate()
        {
            self.compute_row_losses(optimizer, split_index, value, buffer_index);
        }
        problem.dispatcher.fit_quadratic_loss(&self.row_losses, gate, &mut self.derivatives);
    }

    /// The exact loss if the split at `split_index` had this `gate`. That split must be the one last
    /// passed to [`Self::approximate_gate_loss`].
    pub fn compute_exact_loss<C: GateFunction>(
        &mut self,
        optimizer: &TreeOptimizer<C>,
        split_index: usize,
        gate: &RowVector,
    ) -> f64 {
        self.compute_row_losses(optimizer, split_index, GateValue::Replacement(gate), 0)
    }

    /// Fills `row_losses[buffer_index]` for the gate `value`, and returns their sum.
    fn compute_row_losses<C: GateFunction>(
        &mut self,
        optimizer: &TreeOptimizer<C>,
        split_index: usize,
        value: GateValue,
        buffer_index: usize,
    ) -> f64 {
        let TreeOptimizer { problem, tree, activations, scores, .. } = optimizer;
        let (dispatcher, gate) =
            (problem.dispatcher, &activations.get_split(tree.splits[split_index].id).gate);
        for ((trial_scores, scores), derivatives) in
            self.trial_scores.iter_mut().zip(scores).zip(&self.score_derivatives)
        {
            dispatcher.compute_scores_at_gate(scores, derivatives, gate, value, trial_scores);
        }
        dispatcher.compute_row_losses(
            problem.get_loss_inputs(),
            &self.trial_scores,
            &mut self.row_losses[buffer_index],
        )
    }
}
