//! The predictions of a tree's leaves, under any monotonic constraints.
//!
//! Below a split on a constrained column, no leaf on its high side may be lower than one on its low side.
//! That makes the prediction monotonic however the leaves are blended. Under such an order, isotonic
//! regression of the leaves' means is the maximum-likelihood fit, so each pooled group is calibrated.

use crate::learners::ant::candidate_tree::{CandidateTree, get_child_node};
use crate::learners::ant::partition::LeafLoss;

const MAX_ISOTONIC_SWEEPS: usize = 500;
/// Isotonic regression ends when no value changes by more than this.
const ISOTONIC_TOLERANCE: f64 = 1e-9;

/// By node, the prediction of each leaf, whose sums are at its index in `sums`. `get_sign` is 1 for a
/// condition whose right side may not be lower than its left, -1 for the reverse, and otherwise 0.
pub fn compute_leaf_predictions<C: Clone>(
    tree: &CandidateTree<C>,
    sums: &[Vec<f64>],
    leaf_loss: &LeafLoss,
    get_sign: impl Fn(&C) -> f64,
) -> Vec<Vec<f64>> {
    let mut predictions = vec![Vec::new(); sums.len()];
    tree.iter_leaves().for_each(|leaf| predictions[leaf] = leaf_loss.compute_prediction(&sums[leaf]));
    let pairs = list_ordered_pairs(tree, get_sign);
    // Hildreth's method: coordinate ascent on the Lagrange multiplier of each pair.
    let mut multipliers = vec![0.0; pairs.len()];
    for _ in 0..MAX_ISOTONIC_SWEEPS {
        let mut max_change = 0.0_f64;
        for (&[low, high], multiplier) in pairs.iter().zip(&mut multipliers) {
            let [low_weight, high_weight] =
                [low, high].map(|leaf| (sums[leaf][0] + leaf_loss.prior_sums[0]).max(1e-12));
            let violation = predictions[low][0] - predictions[high][0];
            let step = (violation / (1.0 / low_weight + 1.0 / high_weight)).max(-*multiplier);
            *multiplier += step;
            predictions[low][0] -= step / low_weight;
            predictions[high][0] += step / high_weight;
            max_change = max_change.max(step.abs() / low_weight.min(high_weight));
        }
        if max_change < ISOTONIC_TOLERANCE {
            break;
        }
    }
    // What is left of a violation is tiny, but the constraint must hold exactly.
    while let Some(&[low, high]) =
        pairs.iter().find(|&&[low, high]| predictions[low][0] > predictions[high][0])
    {
        predictions[high][0] = predictions[low][0];
    }
    predictions
}

/// The penalized loss of the leaves in nats. The parameters are those of [`compute_leaf_predictions`].
pub fn compute_leaves_loss<C: Clone>(
    tree: &CandidateTree<C>,
    sums: &[Vec<f64>],
    leaf_loss: &LeafLoss,
    get_sign: impl Fn(&C) -> f64,
) -> f64 {
    let predictions = compute_leaf_predictions(tree, sums, leaf_loss, get_sign);
    tree.iter_leaves().map(|leaf| leaf_loss.compute_loss(&sums[leaf], &predictions[leaf])).sum()
}

/// The pairs of leaves in which the first may not be higher than the second.
fn list_ordered_pairs<C: Clone>(tree: &CandidateTree<C>, get_sign: impl Fn(&C) -> f64) -> Vec<[usize; 2]> {
    let mut pairs = Vec::new();
    for split in tree.splits.iter().filter(|split| get_sign(&split.condition) != 0.0) {
        let high_side = usize::from(get_sign(&split.condition) > 0.0);
        let [low_leaves, high_leaves] =
            [1 - high_side, high_side].map(|side| tree.list_leaves_below(get_child_node(split.id, side)));
        pairs.extend(low_leaves.iter().flat_map(|&low| high_leaves.iter().map(move |&high| [low, high])));
    }
    pairs
}
