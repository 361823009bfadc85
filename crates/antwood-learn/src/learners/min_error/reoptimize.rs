//! Reoptimizes each split with its subtrees fixed, as in tree alternating optimization (TAO).
//!
//! With both subtrees fixed, each row gains a known amount by passing the split instead of failing it, so
//! one pass over each node ordering finds the best predicate.

use super::node_data::{NodeData, SplitPoint};
use super::presorted::{Predicate, PresortedColumns};
use super::tree::{Split, Tree};

const MAX_PASSES: usize = 8;

pub struct SplitReoptimizer<'a> {
    pub presorted: &'a PresortedColumns,
    /// A split is pruned unless it lowers the cost by more than this.
    pub cost_tolerance: i64,
    /// Once this returns true, predicates are kept, and only the leaves and costs are updated.
    pub should_stop: &'a dyn Fn() -> bool,
}

enum SplitUpdate {
    Keep,
    /// The child on this side does as well alone.
    ReplaceWithChild(usize),
    ReplacePredicate {
        predicate: Predicate,
        swaps_children: bool,
    },
}

impl SplitReoptimizer<'_> {
    /// Refits `tree` to `data` by top-down passes, until one makes no improvement.
    pub fn reoptimize_tree(&self, data: &NodeData, tree: &Tree) -> Tree {
        let (mut previous_key, mut best) = (tree.get_sort_key(), self.run_pass(data, tree));
        for _ in 1..MAX_PASSES {
            if best.get_sort_key() == previous_key || (self.should_stop)() {
                break;
            }
            (previous_key, best) = (best.get_sort_key(), self.run_pass(data, &best));
        }
        best
    }

    fn run_pass(&self, data: &NodeData, tree: &Tree) -> Tree {
        let leaf = data.build_leaf();
        let Some(split) = tree.as_split().filter(|_| leaf.cost > 0) else { return leaf };
        let mut children = split.children.each_ref();
        let is_stopped = (self.should_stop)();
        let update = if is_stopped { SplitUpdate::Keep } else { self.find_best_update(data, split) };
        let predicate = match update {
            SplitUpdate::Keep => split.predicate.clone(),
            SplitUpdate::ReplaceWithChild(side) => return self.run_pass(data, children[side]),
            SplitUpdate::ReplacePredicate { predicate, swaps_children } => {
                children.rotate_left(usize::from(swaps_children));
                predicate
            }
        };
        let [failing, passing] =
            data.partition(self.presorted, &predicate, tree.condition_count > 1 && !is_stopped);
        if failing.rewards.is_empty() || passing.rewards.is_empty() {
            return self.run_pass(data, children[usize::from(failing.rewards.is_empty())]);
        }
        let children =
            [(failing, children[0]), (passing, children[1])].map(|(data, child)| self.run_pass(&data, child));
        let tree = Tree::new_split(predicate, children);
        if tree.cost + self.cost_tolerance < leaf.cost { tree } else { leaf }
    }

    fn find_best_update(&self, data: &NodeData, split: &Split) -> SplitUpdate {
        let Self { presorted, cost_tolerance, .. } = *self;
        // By reward, the gain from passing the split instead of failing it.
        let gains: Vec<i64> = (data.rewards.iter())
            .map(|reward| {
                let is_collected =
                    |side: usize| split.children[side].predict_class(presorted, reward.row) == reward.class;
                reward.amount * (i64::from(is_collected(1)) - i64::from(is_collected(0)))
            })
            .collect();
        let iter_row_gains = || data.rewards.iter().map(|reward| reward.row).zip(&gains);
        let total_gain: i64 = gains.iter().sum();
        let current_gain: i64 = iter_row_gains()
            .map(|(row, gain)| gain * i64::from(presorted.evaluate_predicate(&split.predicate, row)))
            .sum();
        let single_child_gain = total_gain.max(0) + cost_tolerance;
        let (mut best_gain, mut update) = if single_child_gain >= current_gain {
            (single_child_gain, SplitUpdate::ReplaceWithChild(usize::from(total_gain > 0)))
        } else {
            (current_gain, SplitUpdate::Keep)
        };
        let mut features = Vec::new();
        for node_ordering in 0..data.ordering_count() {
            let mut prefix_gain = 0;
            for (reward_index, length) in data.iter_prefixes(node_ordering) {
                prefix_gain += gains[reward_index];
                let gain = prefix_gain.max(total_gain - prefix_gain);
                if gain > best_gain
                    && let Some(length) = length
                {
                    let predicate = data.build_predicate(SplitPoint { node_ordering, length });
                    best_gain = gain;
                    update = SplitUpdate::ReplacePredicate { predicate, swaps_children: gain != prefix_gain };
                }
            }
            features.push(presorted.orderings[data.get_source_ordering(node_ordering)].feature);
        }
        features.sort_unstable();
        features.dedup();
        // The best category subset contains exactly the codes of positive gain.
        for feature in features {
            let column = &presorted.columns[feature];
            if !column.has_unlisted_subsets() {
                continue;
            }
            let mut code_gains = vec![0; column.code_count];
            iter_row_gains().for_each(|(row, gain)| code_gains[column.codes[row as usize] as usize] += gain);
            let subset_gain = code_gains.iter().filter(|&&gain| gain > 0).sum();
            if subset_gain > best_gain {
                let code_mask = code_gains.iter().map(|&gain| gain > 0).collect();
                let predicate = Predicate::Subset { feature, code_mask };
                best_gain = subset_gain;
                update = SplitUpdate::ReplacePredicate { predicate, swaps_children: false };
            }
        }
        update
    }
}
