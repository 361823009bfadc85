//! Removes the splits that do not lower the objective, or that the labels do not support.

use super::routed_tree::{LeafTargets, RoutedTree};
use crate::learners::ant::candidate_tree::{CandidateTree, get_child_node};
use crate::learners::ant::feature_limits::list_unused_required_features;
use crate::learners::ant::objective::Objective;
use crate::split::Condition;

/// Removes the split above each leaf that has too few rows. Its other subtree moves up.
pub fn remove_undersized_leaves(routed: &mut RoutedTree, targets: &LeafTargets) {
    let min_count = routed.student.min_leaf_rows * (1.0 - 1e-9);
    let find_undersized = |routed: &RoutedTree| {
        let mut sides = (0..routed.tree.split_count()).rev().flat_map(|index| [(index, 0), (index, 1)]);
        sides.find(|&(index, side)| {
            let child = get_child_node(routed.tree.splits[index].id, side);
            routed.tree.is_leaf(child) && targets.cells.count_rows(&routed.leaf_rows[child]) < min_count
        })
    };
    while let Some((index, side)) = find_undersized(routed) {
        routed.remove_split(index, 1 - side);
    }
}

/// Removes splits while that does not raise the objective on `targets`, or on `labels` without description
/// lengths. One subtree of a removed split moves up. Returns whether any split was removed.
pub fn prune_tree(routed: &mut RoutedTree, targets: &LeafTargets, labels: &LeafTargets) -> bool {
    let (student, initial_size) = (routed.student, routed.tree.split_count());
    let tolerance = Objective::compute_tolerance(student.all_rows.targets.total_weight);
    let count_unused = |tree: &CandidateTree<Condition>| {
        list_unused_required_features(
            &student.constraints,
            tree.splits.iter().map(|split| split.condition.feature),
        )
        .len()
    };
    let sum_leaves = |routed: &RoutedTree| [targets, labels].map(|targets| routed.sum_leaves(&targets.cells));
    let compute_objectives =
        |routed: &RoutedTree, tree: &CandidateTree<Condition>, sums: &[Vec<Vec<f64>>; 2]| {
            let penalty: f64 = tree.splits.iter().map(|split| f64::from(split.penalty)).sum();
            let condition_penalty = student.objective.condition_penalty * tree.split_count() as f64;
            [
                routed.compute_loss(tree, &sums[0], &targets.leaf_loss) + penalty,
                routed.compute_loss(tree, &sums[1], &labels.leaf_loss) + condition_penalty,
            ]
        };
    while !student.context.monitor.should_stop(1.0) {
        let sums = sum_leaves(routed);
        let objectives = compute_objectives(routed, &routed.tree, &sums);
        let is_improvement = |&(index, kept_side): &(usize, usize)| {
            let (split, mut tree, mut sums) = (&routed.tree.splits[index], routed.tree.clone(), sums.clone());
            let [kept, removed] = [kept_side, 1 - kept_side].map(|side| get_child_node(split.id, side));
            tree.remove_split(index, [kept_side == 0, kept_side == 1]);
            // A larger subtree is removed one leaf at a time, or not at all.
            if routed.tree.list_leaves_below(removed).len() > 2
                || count_unused(&tree) > count_unused(&routed.tree)
            {
                return false;
            }
            routed.route_rows(kept, routed.collect_rows(removed), &mut |leaf, rows| {
                for (sums, targets) in sums.iter_mut().zip([targets, labels]) {
                    sums[leaf]
                        .iter_mut()
                        .zip(targets.cells.sum_rows(&rows))
                        .for_each(|(sum, addend)| *sum += addend);
                }
            });
            sums.iter_mut().for_each(|sums| sums.swap(kept, split.node));
            compute_objectives(routed, &tree, &sums)
                .iter()
                .zip(objectives)
                .any(|(new, old)| *new < old + tolerance)
        };
        let mut removals = (0..routed.tree.split_count()).rev().flat_map(|index| [(index, 0), (index, 1)]);
        let Some((index, kept_side)) = removals.find(is_improvement) else { break };
        routed.remove_split(index, kept_side);
    }
    routed.tree.split_count() < initial_size
}
