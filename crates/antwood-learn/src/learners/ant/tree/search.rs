//! One ant: it gives one node of the best tree a new condition, and regrows the tree below it.

use std::sync::Arc;

use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::growth::TreeGrower;
use crate::learners::ant::binned_condition::SplitCandidate;
use crate::learners::ant::colony::{Pheromone, SearchSpace, Trail, sample_by_weight};
use crate::learners::ant::partition::{NodeRef, ScanBuffers, Subtree};

/// The heuristic, in nats, of a candidate with no gain. A parity interaction starts with such a split.
const MIN_HEURISTIC: f64 = 0.1;
/// The depth at which the last ants work.
const MAX_FOCUS_DEPTH: f64 = 4.0;
/// The odds of choosing a leaf, relative to a split at the same depth.
const LEAF_ODDS: f64 = 0.1;
/// The exponent on the gain in the choice of a condition on a column. Its neighbours are nearly as good, so
/// only a high one prefers the best.
const CONDITION_EXPONENT: f64 = 12.0;
/// The same in the choice of the column.
const COLUMN_EXPONENT: f64 = 1.5;
/// How much a unit of pheromone raises a gain, when an ant regrows a subtree.
const REGROWTH_PREFERENCE: f64 = 0.1;

pub struct ScoredTree {
    pub tree: Subtree,
    pub objective: f64,
}

impl TreeGrower<'_> {
    /// A tree that has too many conditions is infeasible.
    pub fn score_tree(&self, tree: Subtree) -> ScoredTree {
        let is_feasible = tree.iter_splits().count() <= self.max_conditions;
        ScoredTree {
            objective: if is_feasible { self.compute_objective(&tree) } else { f64::INFINITY },
            tree,
        }
    }

    /// The ants work from the root down, since a new condition discards the search below it.
    fn sample_node(&self, tree: &Subtree, progress: f64, rng: &mut ChaCha8Rng) -> NodeRef {
        let target_depth = MAX_FOCUS_DEPTH * progress;
        let weighted_nodes =
            tree.iter_nodes().filter(|subtree| subtree.depth < self.max_depth).map(|subtree| {
                let distance = subtree.depth as f64 - target_depth;
                let weight = if subtree.split.is_some() { 1.0 } else { LEAF_ODDS };
                (&subtree.node, weight / (1.0 + 2.0 * distance * distance))
            });
        Arc::clone(sample_by_weight(weighted_nodes, rng).unwrap_or(&tree.node))
    }

    /// Samples a column, and then one of its conditions, each by its gain and its pheromone.
    fn sample_candidate(
        &self,
        subtree: &Subtree,
        is_allowed: impl Fn(&SplitCandidate) -> bool,
        pheromone: &Pheromone,
        buffers: &mut ScanBuffers,
        rng: &mut ChaCha8Rng,
    ) -> Option<SplitCandidate> {
        let get_levels = |candidate: &SplitCandidate| {
            pheromone.get_levels(Trail::new(subtree.parent, &candidate.condition))
        };
        let compute_heuristic = |candidate: &SplitCandidate, exponent: f64| {
            libm::pow(
                f64::from(candidate.penalized_gain + candidate.penalty).max(0.0) + MIN_HEURISTIC,
                exponent,
            )
        };
        let weight_column = |best: &SplitCandidate| {
            let ([_, pair_level], column) = (get_levels(best), best.condition.column);
            (
                column,
                compute_heuristic(best, COLUMN_EXPONENT) * pair_level * pheromone.get_column_level(column),
            )
        };
        let column = sample_by_weight(
            subtree.node.candidates.iter().filter(|best| is_allowed(best)).map(weight_column),
            rng,
        )?;
        let weight_condition = |candidate: SplitCandidate| {
            let [condition_level, _] = get_levels(&candidate);
            let weight = compute_heuristic(&candidate, CONDITION_EXPONENT) * condition_level;
            (candidate, weight)
        };
        sample_by_weight(
            self.scanner
                .list_column_candidates(&subtree.node, column, buffers)
                .into_iter()
                .map(weight_condition),
            rng,
        )
    }
}

impl SearchSpace for TreeGrower<'_> {
    type Ant = ScanBuffers;
    type Incumbent = ScoredTree;
    /// The ant's tree, and the node that it changed.
    type Proposal = (ScoredTree, NodeRef);

    fn create_ant(&self) -> ScanBuffers {
        ScanBuffers::default()
    }

    fn propose_tree(
        &self,
        buffers: &mut ScanBuffers,
        incumbent: &ScoredTree,
        pheromone: &Pheromone,
        progress: f64,
        rng: &mut ChaCha8Rng,
    ) -> (Self::Proposal, Option<Trail>) {
        let (mut tree, node) = (incumbent.tree.clone(), self.sample_node(&incumbent.tree, progress, rng));
        tree.find_mut(&node).expect("the node is from this tree").split = None;
        let is_allowed = self.create_candidate_filter(&tree, rng.random());
        let subtree = tree.find_mut(&node).expect("the node is from this tree");
        let candidate = self
            .sample_candidate(subtree, is_allowed, pheromone, buffers, rng)
            .filter(|_| self.max_conditions > 0);
        let first_choice = candidate.map(|candidate| {
            let trail = Trail::new(subtree.parent, &candidate.condition);
            subtree.set_split(&self.scanner, candidate.condition, candidate.penalty, buffers);
            trail
        });
        let preference = |leaf: &Subtree, candidate: &SplitCandidate| {
            let [condition, pair] = pheromone.get_levels(Trail::new(leaf.parent, &candidate.condition));
            (1.0 + REGROWTH_PREFERENCE * (condition.max(1.0) + pair.max(1.0) - 2.0)) as f32
        };
        self.grow_tree(&mut tree, rng.random(), &preference, buffers);
        ((self.score_tree(tree), node), first_choice)
    }

    /// Another ant may have improved the incumbent elsewhere, so the changed subtree is also grafted onto it.
    fn accept_proposal(
        &self,
        _: &mut ScanBuffers,
        incumbent: &ScoredTree,
        (mut proposal, node): Self::Proposal,
        min_improvement: f64,
    ) -> Option<ScoredTree> {
        let mut grafted = incumbent.tree.clone();
        if self.constraints.max_columns.is_none()
            && let (Some(subtree), Some(changed)) = (grafted.find_mut(&node), proposal.tree.find_mut(&node))
        {
            subtree.split.clone_from(&changed.split);
            self.prune_tree(&mut grafted);
            proposal = std::cmp::min_by(proposal, self.score_tree(grafted), |a, b| {
                a.objective.total_cmp(&b.objective)
            });
        }
        (proposal.objective < incumbent.objective - self.tolerance - min_improvement).then_some(proposal)
    }

    fn list_trails(&self, incumbent: &ScoredTree) -> Vec<Trail> {
        incumbent
            .tree
            .iter_splits()
            .map(|(subtree, split)| Trail::new(subtree.parent, &split.condition))
            .collect()
    }
}
