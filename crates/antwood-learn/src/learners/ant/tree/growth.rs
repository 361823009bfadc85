//! Grows a tree best first under the user's limits, prunes it, and evaluates its objective.

use std::sync::Arc;

use super::leaf_values::compute_leaves_loss;
use crate::constraints::Constraints;
use crate::learners::ant::binned_condition::{BinnedCondition, BinnedPredicate, SplitCandidate};
use crate::learners::ant::colony::ColonyConfig;
use crate::learners::ant::feature_limits::{
    compute_violation_penalty, list_allowed_features, list_unused_required_features,
};
use crate::learners::ant::partition::{NodeRef, NodeScanner, ScanBuffers, Subtree};

/// Growth ends after this many consecutive splits that do not lower the objective.
const EARLY_STOPPING_SPLITS: usize = 2;
/// A leaf's candidates are in descending order of gain, and the pheromone seldom favours a later one.
const MAX_CANDIDATES_PER_LEAF: usize = 3;

/// The factor by which a leaf's candidate is favoured. It is at least 1.
pub type Preference<'a> = &'a dyn Fn(&Subtree, &SplitCandidate) -> f32;

#[derive(Clone, Copy)]
pub struct TreeGrower<'a> {
    pub scanner: NodeScanner<'a>,
    pub constraints: &'a Constraints,
    pub max_conditions: usize,
    pub max_depth: usize,
    pub colony: ColonyConfig<'a>,
    /// The minimum difference in the objective that exceeds rounding error.
    pub tolerance: f64,
    /// Whether growth ends at the deadline of `colony`.
    pub is_interruptible: bool,
}

impl TreeGrower<'_> {
    fn get_feature(&self, condition: &BinnedCondition) -> usize {
        self.scanner.columns[condition.column].feature
    }

    fn iter_used_features(&self, tree: &Subtree) -> impl Iterator<Item = usize> {
        tree.iter_splits().map(|(_, split)| self.get_feature(&split.condition))
    }

    fn count_unused_required_features(&self, tree: &Subtree) -> usize {
        list_unused_required_features(self.constraints, self.iter_used_features(tree)).len()
    }

    /// A predicate that is true for the candidates that may be added to `tree`.
    pub fn create_candidate_filter(
        &self,
        tree: &Subtree,
        required_first: bool,
    ) -> impl Fn(&SplitCandidate) -> bool + use<'_> {
        let features =
            list_allowed_features(self.constraints, || self.iter_used_features(tree), required_first);
        move |candidate| {
            features
                .as_ref()
                .is_none_or(|features| features.contains(&self.get_feature(&candidate.condition)))
        }
    }

    /// In nats.
    pub fn compute_objective(&self, tree: &Subtree) -> f64 {
        let violation_penalty = self.count_unused_required_features(tree) as f64
            * compute_violation_penalty(tree.node.get_count());
        if self.constraints.monotonic_signs.is_empty() {
            return tree.compute_objective() + violation_penalty;
        }
        let (structure, leaves) = tree.to_binned_tree(self.max_conditions);
        let mut sums = vec![Vec::new(); structure.max_node_count()];
        leaves.into_iter().for_each(|(node, leaf)| sums[node] = leaf.get_sums());
        let get_sign = |condition: &BinnedCondition| match condition.predicate {
            BinnedPredicate::Ramp { .. } => self.scanner.required_signs[condition.column],
            BinnedPredicate::BinSubset(_) => 0.0,
        };
        let penalty: f64 = structure.splits.iter().map(|split| f64::from(split.penalty)).sum();
        compute_leaves_loss(&structure, &sums, self.scanner.leaf_loss, get_sign) + penalty + violation_penalty
    }

    /// The better of two greedy trees on `root`, which add the required features last and first.
    pub fn grow_greedy_tree(&self, root: &Subtree, buffers: &mut ScanBuffers) -> Subtree {
        let orders =
            if self.constraints.required_features.is_empty() { &[false][..] } else { &[false, true] };
        let trees = orders.iter().map(|&required_first| {
            let mut tree = root.clone();
            self.grow_tree(&mut tree, required_first, &|_, _| 1.0, buffers);
            tree
        });
        trees
            .min_by(|a, b| self.compute_objective(a).total_cmp(&self.compute_objective(b)))
            .expect("`orders` is not empty")
    }

    /// Adds splits to `tree` while they help, and then prunes it. The required features ignore the deadline.
    pub fn grow_tree(
        &self,
        tree: &mut Subtree,
        required_first: bool,
        preference: Preference,
        buffers: &mut ScanBuffers,
    ) {
        let add_required_features = |tree: &mut Subtree, buffers: &mut ScanBuffers| {
            while self.count_unused_required_features(tree) > 0
                && self.add_split(tree, true, preference, buffers).is_some()
            {}
        };
        if required_first {
            add_required_features(tree, buffers);
        }
        let (mut best_objective, mut stalled_count) = (tree.compute_objective(), 0);
        while stalled_count < EARLY_STOPPING_SPLITS
            && !(self.is_interruptible && self.colony.should_stop())
            && self.add_split(tree, false, preference, buffers).is_some()
        {
            let objective = tree.compute_objective();
            stalled_count = if objective < best_objective { 0 } else { stalled_count + 1 };
            best_objective = best_objective.min(objective);
        }
        add_required_features(tree, buffers);
        self.prune_tree(tree);
    }

    /// Adds the best candidate, or returns `None`. In a full tree it replaces the weakest split,
    /// if it is better or `is_required`.
    fn add_split(
        &self,
        tree: &mut Subtree,
        is_required: bool,
        preference: Preference,
        buffers: &mut ScanBuffers,
    ) -> Option<()> {
        let is_allowed = self.create_candidate_filter(tree, is_required);
        let (mut best_score, mut best) = (f32::MIN, None);
        for leaf in tree.iter_leaves().filter(|leaf| leaf.depth < self.max_depth) {
            for candidate in leaf
                .node
                .candidates
                .iter()
                .filter(|candidate| is_allowed(candidate))
                .take(MAX_CANDIDATES_PER_LEAF)
            {
                let score = (candidate.penalized_gain + candidate.penalty) * preference(leaf, candidate)
                    - candidate.penalty;
                if score > best_score {
                    (best_score, best) = (score, Some((leaf, candidate)));
                }
            }
        }
        let (leaf, candidate) = best.map(|(leaf, candidate)| (Arc::clone(&leaf.node), candidate.clone()))?;
        let penalized_gain = f64::from(candidate.penalized_gain);
        if tree.iter_splits().count() >= self.max_conditions {
            let (weakest, weakest_gain) = self.find_weakest_split(tree, Some(&leaf))?;
            if !is_required && penalized_gain <= weakest_gain + self.tolerance {
                return None;
            }
            tree.find_mut(&weakest)?.split = None;
        }
        tree.find_mut(&leaf)?.set_split(&self.scanner, candidate.condition, candidate.penalty, buffers);
        Some(())
    }

    /// The split of two leaves that has the lowest penalized gain, and that gain. It is neither the only one
    /// on a required feature, nor the parent of `kept_leaf`.
    fn find_weakest_split(&self, tree: &Subtree, kept_leaf: Option<&NodeRef>) -> Option<(NodeRef, f64)> {
        let is_removable_leaf = |child: &Subtree| {
            child.split.is_none() && kept_leaf.is_none_or(|kept| !Arc::ptr_eq(kept, &child.node))
        };
        let is_needed = |feature| {
            self.constraints.required_features.contains(&feature)
                && self.iter_used_features(tree).filter(|&used| used == feature).count() == 1
        };
        tree.iter_splits()
            .filter(|(_, split)| {
                split.children.iter().all(is_removable_leaf) && !is_needed(self.get_feature(&split.condition))
            })
            .map(|(subtree, _)| (&subtree.node, subtree.node.loss - subtree.compute_objective()))
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .map(|(node, gain)| (Arc::clone(node), gain))
    }

    /// Removes the weakest splits while the tree is too large or they have no penalized gain.
    pub fn prune_tree(&self, tree: &mut Subtree) {
        while let Some((weakest, gain)) = self.find_weakest_split(tree, None)
            && (gain <= self.tolerance || tree.iter_splits().count() > self.max_conditions)
        {
            tree.find_mut(&weakest).expect("the split is from this tree").split = None;
        }
    }
}
