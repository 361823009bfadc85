//! The best tree of each size for one node.

use super::presorted::Predicate;
use super::tree::Tree;

/// Trees in order of increasing condition count and decreasing cost. The first is the node's leaf.
///
/// Keeping them all lets a parent divide a limited number of conditions between its children.
#[derive(Clone)]
pub struct ParetoFront(Vec<Tree>);

impl ParetoFront {
    pub fn new(leaf: Tree) -> Self {
        Self(vec![leaf])
    }

    pub fn get_best(&self) -> &Tree {
        self.get_best_within(usize::MAX)
    }

    fn get_best_within(&self, max_conditions: usize) -> &Tree {
        &self.0[self.0.partition_point(|tree| tree.condition_count <= max_conditions) - 1]
    }

    /// The smallest tree that costs at most `cost_tolerance` more than the best.
    pub fn get_smallest_near_best(&self, cost_tolerance: i64) -> &Tree {
        &self.0[self.0.partition_point(|tree| tree.cost > self.get_best().cost + cost_tolerance)]
    }

    /// Adds `tree` unless it is dominated, and removes the trees that it dominates.
    pub fn insert(&mut self, tree: Tree) {
        if tree.cost < self.get_best_within(tree.condition_count).cost {
            self.0.retain(|other| other.condition_count < tree.condition_count || other.cost < tree.cost);
            let index = self.0.partition_point(|other| other.condition_count < tree.condition_count);
            self.0.insert(index, tree);
        }
    }

    pub fn merge(&mut self, other: &Self) {
        other.0.iter().for_each(|tree| self.insert(tree.clone()));
    }

    /// Inserts every tree within `max_conditions` that has `predicate` at its root and a subtree from each
    /// of `child_fronts`.
    pub fn insert_splits(&mut self, predicate: &Predicate, child_fronts: &[Self; 2], max_conditions: usize) {
        for failing in &child_fronts[0].0 {
            for passing in &child_fronts[1].0 {
                let condition_count = 1 + failing.condition_count + passing.condition_count;
                if condition_count <= max_conditions
                    && failing.cost + passing.cost < self.get_best_within(condition_count).cost
                {
                    self.insert(Tree::new_split(predicate.clone(), [failing.clone(), passing.clone()]));
                }
            }
        }
    }
}
