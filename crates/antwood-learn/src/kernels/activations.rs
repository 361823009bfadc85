//! Routing rows through one split.

use super::{BlockedSum, RowVector, kernel};

/// The per-row outputs of one split.
#[derive(Clone, Debug, Default)]
pub struct SplitActivations {
    /// The fraction of each row that the condition sends to the right child.
    pub gate: RowVector,
    /// The path weights of the left and of the right child.
    pub child_path_weights: [RowVector; 2],
    /// The fraction of the parent's total weight that goes right.
    pub right_fraction: f32,
    /// The total weight of the smaller child.
    pub min_child_weight: f64,
    /// `parent path weight × (gate − right_fraction)`, which the split's coefficient multiplies in a score.
    pub basis: RowVector,
}

impl SplitActivations {
    pub fn new(row_count: usize) -> Self {
        let create_zeros = || RowVector::filled(row_count, 0.0);
        Self {
            gate: create_zeros(),
            child_path_weights: [create_zeros(), create_zeros()],
            right_fraction: 0.0,
            min_child_weight: 0.0,
            basis: create_zeros(),
        }
    }
}

kernel! {
    /// Computes the other fields of `activations` from its `gate`.
    pub fn compute_child_weights(
        simd,
        parent_path_weights: &RowVector,
        weights: &RowVector,
        activations: &mut SplitActivations,
    ) {
        let [left, right] = &mut activations.child_path_weights;
        let (mut left_sum, mut right_sum) = (BlockedSum::new(simd), BlockedSum::new(simd));
        let inputs = parent_path_weights.blocks.iter().zip(&weights.blocks).zip(&activations.gate.blocks);
        let children = left.blocks.iter_mut().zip(&mut right.blocks);
        for (((parent, weight), gate), (left, right)) in inputs.zip(children) {
            let (parent, weight) = (parent.load(simd), weight.load(simd));
            let right_path_weight = parent * gate.load(simd);
            right.store(right_path_weight);
            left.store(parent - right_path_weight);
            left_sum.add((parent - right_path_weight) * weight);
            right_sum.add(right_path_weight * weight);
        }
        let (left_weight, right_weight) = (left_sum.get_total(), right_sum.get_total());
        let total_weight = left_weight + right_weight;
        activations.right_fraction =
            if total_weight > 0.0 { (right_weight / total_weight) as f32 } else { 0.5 };
        activations.min_child_weight = left_weight.min(right_weight);
        let inputs = right.blocks.iter().zip(&parent_path_weights.blocks);
        for (basis, (right, parent)) in activations.basis.blocks.iter_mut().zip(inputs) {
            basis.store(right.load(simd) - parent.load(simd) * activations.right_fraction);
        }
    }
}
