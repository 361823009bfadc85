//! Each row's score and loss as a function of one gate, with the rest of the tree fixed.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;

use super::{Derivatives, RowVector, SimdBlock, kernel};

/// A split in the subtree of the gate that varies.
#[derive(Clone, Copy)]
pub struct DescendantSplit<'a> {
    pub gate: &'a RowVector,
    pub right_fraction: f32,
    pub coefficient: f32,
    /// The node that it splits.
    pub node: usize,
    /// The right child is the next node.
    pub left_child: usize,
}

/// The gate value to substitute for each row.
#[derive(Clone, Copy, Debug)]
pub enum GateValue<'a> {
    Zero,
    /// The current value, clamped away from 0 and 1 so that a quadratic through the three points is
    /// well conditioned.
    Interior,
    One,
    /// The values of another gate.
    Replacement(&'a RowVector),
}

#[inline(always)]
fn clamp_to_interior<S: Simd>(gate: f32x16<S>) -> f32x16<S> {
    gate.max(0.25).min(0.75)
}

kernel! {
    /// The derivative of one score with respect to the gate of `splits[0]`, in which it is linear. The other
    /// `splits` are its descendants, parents first. `node_values` is scratch space with a block per node.
    pub fn compute_score_gate_derivative(
        simd,
        path_weights: &RowVector,
        splits: &[DescendantSplit],
        node_values: &mut [SimdBlock],
        score_derivatives: &mut RowVector,
    ) {
        let root = splits[0];
        let blocks = score_derivatives.blocks.iter_mut().zip(&path_weights.blocks);
        for (block, (derivative, path_weight)) in blocks.enumerate() {
            for split in splits {
                node_values[split.left_child..split.left_child + 2].fill(SimdBlock::default());
            }
            for split in splits[1..].iter().rev() {
                let gate = split.gate.blocks[block].load(simd);
                let left = node_values[split.left_child].load(simd);
                let right = node_values[split.left_child + 1].load(simd);
                let value = (gate - split.right_fraction) * split.coefficient + left + gate * (right - left);
                let parent = &mut node_values[split.node];
                parent.store(parent.load(simd) + value);
            }
            let left = node_values[root.left_child].load(simd);
            let right = node_values[root.left_child + 1].load(simd);
            derivative.store(path_weight.load(simd) * (right - left + root.coefficient));
        }
    }
}

kernel! {
    /// Sets `new_scores` to the scores with `value` in place of `gate`.
    pub fn compute_scores_at_gate(
        simd,
        scores: &RowVector,
        score_derivatives: &RowVector,
        gate: &RowVector,
        value: GateValue,
        new_scores: &mut RowVector,
    ) {
        let inputs = scores.blocks.iter().zip(&score_derivatives.blocks).zip(&gate.blocks);
        let blocks = new_scores.blocks.iter_mut().zip(inputs);
        for (block, (new_score, ((score, derivative), gate))) in blocks.enumerate() {
            let gate = gate.load(simd);
            let gate_change = match value {
                GateValue::Zero => -gate,
                GateValue::Interior => clamp_to_interior(gate) - gate,
                GateValue::One => -gate + 1.0,
                GateValue::Replacement(replacement) => replacement.blocks[block].load(simd) - gate,
            };
            new_score.store(score.load(simd) + derivative.load(simd) * gate_change);
        }
    }
}

kernel! {
    /// Fits each row's quadratic through its `losses` at the gate values `Zero`, `Interior` and `One`, and
    /// stores its `derivatives` at 0. It is exact for any crisp gate, whereas a Taylor expansion would
    /// underestimate the cost of moving a confidently predicted row.
    pub fn fit_quadratic_loss(
        simd,
        losses: &[RowVector; 3],
        gate: &RowVector,
        derivatives: &mut Derivatives,
    ) {
        let [losses_at_zero, interior_losses, losses_at_one] = losses;
        let outputs = derivatives.gradients[0].blocks.iter_mut().zip(&mut derivatives.hessians[0].blocks);
        for (block, ((gradient, hessian), gate)) in outputs.zip(&gate.blocks).enumerate() {
            let loss_at_zero = losses_at_zero.blocks[block].load(simd);
            let interior = clamp_to_interior(gate.load(simd));
            let total_change = losses_at_one.blocks[block].load(simd) - loss_at_zero;
            let interior_change = interior_losses.blocks[block].load(simd) - loss_at_zero;
            let half_hessian =
                ((total_change * interior - interior_change) / (interior - interior * interior)).max(0.0);
            gradient.store(total_change - half_hessian);
            hessian.store(half_hessian + half_hessian);
        }
    }
}
