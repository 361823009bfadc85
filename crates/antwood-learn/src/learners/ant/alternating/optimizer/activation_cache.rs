//! The activations of every split of a tree, recomputed only where the tree has changed.

use super::Problem;
use crate::kernels::{RowVector, SplitActivations};
use crate::learners::ant::alternating::gate_function::GateFunction;
use crate::learners::ant::candidate_tree::{CandidateTree, get_parent_split};
use crate::options::MAX_ANT_CONDITIONS;

/// A split's activations, with the inputs that they were computed from.
struct CacheEntry<C> {
    activations: SplitActivations,
    condition: Option<C>,
    /// The node that was split, and the version of its path weights.
    parent_key: (usize, u64),
    version: u64,
}

pub struct ActivationCache<C> {
    /// 1 for every row.
    root_path_weights: RowVector,
    /// By split id.
    entries: Vec<CacheEntry<C>>,
    last_version: u64,
}

impl<C: GateFunction> ActivationCache<C> {
    pub fn new(row_count: usize) -> Self {
        Self { root_path_weights: RowVector::filled(row_count, 1.0), entries: Vec::new(), last_version: 0 }
    }

    /// Recomputes the activations of each split of `tree` whose condition or parent has changed.
    pub fn update(&mut self, problem: &Problem<C::Columns>, tree: &CandidateTree<C>) {
        for split in &tree.splits {
            while self.entries.len() <= split.id {
                let activations = SplitActivations::new(problem.targets.row_count);
                self.entries.push(CacheEntry {
                    activations,
                    condition: None,
                    parent_key: (0, 0),
                    version: 0,
                });
            }
            let parent_key = (split.node, self.get_node_version(split.node));
            let entry = &mut self.entries[split.id];
            if entry.condition.as_ref() != Some(&split.condition) {
                split.condition.evaluate_gate(problem.columns, &mut entry.activations.gate);
                entry.condition = Some(split.condition.clone());
            } else if entry.parent_key == parent_key {
                continue;
            }
            self.last_version += 1;
            (entry.parent_key, entry.version) = (parent_key, self.last_version);
            let mut activations = std::mem::take(&mut entry.activations);
            problem.dispatcher.compute_child_weights(
                self.get_path_weights(split.node),
                problem.counts,
                &mut activations,
            );
            self.entries[split.id].activations = activations;
        }
    }

    pub fn get_split(&self, split_id: usize) -> &SplitActivations {
        &self.entries[split_id].activations
    }

    /// Changes whenever the split's activations do. It is never 0, and no two splits share one.
    pub fn get_split_version(&self, split_id: usize) -> u64 {
        self.entries[split_id].version
    }

    /// Changes whenever the path weights of `node` do. It is 0 for the root.
    pub fn get_node_version(&self, node: usize) -> u64 {
        get_parent_split(node).map_or(0, |(split_id, _)| self.get_split_version(split_id))
    }

    /// The fraction of each row that reaches `node`.
    pub fn get_path_weights(&self, node: usize) -> &RowVector {
        get_parent_split(node).map_or(&self.root_path_weights, |(split_id, side)| {
            &self.get_split(split_id).child_path_weights[side]
        })
    }

    /// The bases of `tree`, followed by padding. An array avoids an allocation.
    pub fn get_bases(&self, tree: &CandidateTree<C>) -> [&RowVector; MAX_ANT_CONDITIONS + 1] {
        let mut bases = [&self.root_path_weights; MAX_ANT_CONDITIONS + 1];
        for (basis, split) in bases[1..].iter_mut().zip(&tree.splits) {
            *basis = &self.get_split(split.id).basis;
        }
        bases
    }
}
