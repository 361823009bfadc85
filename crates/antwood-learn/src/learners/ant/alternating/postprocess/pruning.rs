//! Removes the splits that do not lower the objective.

use crate::control::FitMonitor;
use crate::learners::ant::alternating::gate_function::GateFunction;
use crate::learners::ant::alternating::optimizer::TreeOptimizer;
use crate::learners::ant::candidate_tree::get_child_node;

const MAX_NEWTON_STEPS: usize = 8;
/// A split is kept without a trial removal if its estimated gain exceeds this multiple of its penalty plus
/// [`SCREENING_OFFSET`].
const SCREENING_FACTOR: f64 = 5.0;
const SCREENING_OFFSET: f64 = 4.0;

/// Removes splits until every removal would raise the objective. The subtrees
/// of a removed split may move up to its node. Returns whether any split was removed.
pub fn prune_tree<C: GateFunction>(optimizer: &mut TreeOptimizer<C>, monitor: &FitMonitor) -> bool {
    let (initial_size, mut backup) = (optimizer.tree.split_count(), optimizer.tree.clone());
    loop {
        let size = optimizer.tree.split_count();
        let estimated_gains = optimizer.compute_wald_statistics();
        for index in (0..size).rev() {
            let tree = &optimizer.tree;
            let (earlier_splits, split) = (&tree.splits[..index], &tree.splits[index]);
            let has_subtree = [0, 1].map(|side| !tree.is_leaf(get_child_node(split.id, side)));
            let kept_side_choices: &[[bool; 2]] = match has_subtree {
                [true, true] => &[[true, true], [true, false], [false, true]],
                _ => &[[true, true]],
            };
            // A duplicate condition only halves the L2 penalty on its coefficient, and tells a reader
            // nothing.
            let is_duplicate = earlier_splits
                .iter()
                .any(|other| other.node == split.node && other.condition == split.condition);
            if !is_duplicate
                && estimated_gains[index] > SCREENING_FACTOR * (SCREENING_OFFSET + f64::from(split.penalty))
            {
                continue;
            }
            let max_increase = if is_duplicate && has_subtree == [false; 2] {
                f64::INFINITY
            } else {
                optimizer.problem.get_objective_tolerance()
            };
            for &kept_sides in kept_side_choices {
                if monitor.should_stop(1.0)
                    || optimizer.try_change(&mut backup, max_increase, MAX_NEWTON_STEPS, |tree| {
                        tree.remove_split(index, kept_sides)
                    })
                {
                    break;
                }
            }
        }
        if optimizer.tree.split_count() == size {
            return size < initial_size;
        }
    }
}
