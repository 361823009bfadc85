//! The constraints on a tree's structure. The penalty on a violation exceeds any possible gain.

use super::TreeOptimizer;
use crate::learners::ant::alternating::gate_function::GateFunction;
use crate::learners::ant::feature_limits::{list_allowed_features, list_unused_required_features};

/// The factor on the minimum child count of a binned ramp, whose counts change slightly on raw values.
pub const RAMP_WEIGHT_MARGIN: f64 = 1.03;

impl<C: GateFunction> TreeOptimizer<'_, C> {
    pub fn count_violations(&self) -> usize {
        let undersized_count =
            (0..self.tree.split_count()).filter(|&index| self.has_undersized_child(index)).count();
        // An undersized child can still be fixed, so an unused required feature outweighs any number of them.
        undersized_count + self.tree.capacity() * self.count_unused_required_features()
    }

    /// The minimum count that a child of `node` may have.
    pub fn compute_min_child_weight(&self, node: usize) -> f64 {
        let is_approximate =
            self.tree.iter_ancestors(node).any(|split| split.condition.is_bin_approximation());
        self.problem.min_leaf_rows * (1.0 - 1e-9) * if is_approximate { RAMP_WEIGHT_MARGIN } else { 1.0 }
    }

    pub fn has_undersized_child(&self, index: usize) -> bool {
        let split = &self.tree.splits[index];
        let margin = if split.condition.is_bin_approximation() { RAMP_WEIGHT_MARGIN } else { 1.0 };
        self.activations.get_split(split.id).min_child_weight
            < self.compute_min_child_weight(split.node) * margin
    }

    /// The feature of every split except the one at `excluded_index`.
    fn iter_used_features(&self, excluded_index: Option<usize>) -> impl Iterator<Item = usize> {
        let splits =
            self.tree.splits.iter().enumerate().filter(move |&(index, _)| Some(index) != excluded_index);
        splits.map(|(_, split)| split.condition.get_feature(self.problem.columns))
    }

    pub fn count_unused_required_features(&self) -> usize {
        list_unused_required_features(self.problem.constraints, self.iter_used_features(None)).len()
    }

    /// As [`list_allowed_features`], for a split that replaces the one at `excluded_index`.
    pub fn list_allowed_features(
        &self,
        excluded_index: Option<usize>,
        required_first: bool,
    ) -> Option<Vec<usize>> {
        list_allowed_features(
            self.problem.constraints,
            || self.iter_used_features(excluded_index),
            required_first,
        )
    }

    /// Removes each split that has an undersized child, together with that child's subtree.
    pub fn remove_undersized_splits(&mut self) {
        while let Some(index) = (0..self.tree.split_count()).rfind(|&index| self.has_undersized_child(index))
        {
            let keeps_right = self.activations.get_split(self.tree.splits[index].id).right_fraction > 0.5;
            self.tree.remove_split(index, [!keeps_right, keeps_right]);
            self.refit(8);
        }
    }
}
