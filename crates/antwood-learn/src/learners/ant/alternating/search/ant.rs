//! One ant: it removes subtrees, regrows the tree by gain and pheromone, and reoptimizes the changed splits.

use rand::RngExt;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::SearchContext;
use super::column_sampling::sample_columns;
use super::reoptimizer::{SplitReoptimizer, try_replace_condition, try_widen_ramp};
use crate::learners::ant::alternating::optimizer::TreeOptimizer;
use crate::learners::ant::alternating::split_finder::SplitFinder;
use crate::learners::ant::binned_condition::{BinnedCondition, BinnedTree, SplitCandidate};
use crate::learners::ant::candidate_tree::{get_child_node, get_parent_split};
use crate::learners::ant::colony::{Pheromone, Trail, sample_by_weight};

/// The maximum number of subtrees that an ant removes.
const MAX_REMOVALS: usize = 3;
/// The probability that a removal keeps the subtree of one child, which then moves up.
const KEEP_CHILD_PROBABILITY: f64 = 0.5;
/// The probability that the ant then inserts a split above an existing one.
const INSERT_ABOVE_PROBABILITY: f64 = 0.25;
/// The ant stops growing the tree after this many consecutive splits without improvement.
const EARLY_STOPPING_SPLITS: usize = 2;
/// The exponent on the gain in an ant's first choice, which explores, and in its later ones, which repair.
const HEURISTIC_EXPONENTS: [i32; 2] = [2, 5];
/// The heuristic, in nats, of a candidate with no gain. A parity interaction starts with such a split.
const MIN_HEURISTIC: f64 = 0.1;
/// Reoptimization is expensive, so it runs only on a tree within this many nats of the incumbent, plus the
/// margin per row.
const REOPTIMIZATION_MARGIN: f64 = 25.0;
const REOPTIMIZATION_MARGIN_PER_ROW: f64 = 0.006;
/// From this row count on, reoptimization alone finds the width of a ramp.
const RAMP_WIDENING_ROW_LIMIT: usize = 3000;

/// The state of a node's cached split candidates.
#[derive(Clone, Copy, PartialEq)]
enum CacheState {
    Invalid,
    /// Computed under other coefficients. They suffice to reject the node, but not to split it.
    Stale,
    Fresh,
}

/// The best tree so far, from which the ants start.
#[derive(Clone)]
pub struct Incumbent {
    pub tree: BinnedTree,
    pub objective: f64,
    /// By node, the split candidates that were last computed there.
    pub candidates: Vec<Vec<SplitCandidate>>,
    /// The offset of the slice that was last reoptimized.
    pub slice_offset: usize,
}

/// Every `slice_count`-th split of a tree. A large tree is processed one slice at a time.
#[derive(Clone, Copy)]
pub struct RoundRobinSlice {
    pub offset: usize,
    pub slice_count: usize,
}

impl RoundRobinSlice {
    pub const ALL: Self = Self { offset: 0, slice_count: 1 };

    fn contains(self, index: usize) -> bool {
        (index + self.offset).is_multiple_of(self.slice_count)
    }
}

/// A node, and a candidate for splitting it.
type NodeCandidate = (usize, SplitCandidate);

/// The trail of `condition` at `node` of `tree`.
pub fn create_trail(tree: &BinnedTree, node: usize, condition: &BinnedCondition) -> Trail {
    let get_column =
        |(split_id, side)| Some((tree.splits[tree.find_split_index(split_id)?].condition.column, side));
    Trail::new(get_parent_split(node).and_then(get_column), condition)
}

/// The working tree and the reusable buffers of one thread.
pub struct Ant<'a> {
    search: &'a SearchContext<'a>,
    pub optimizer: TreeOptimizer<'a, BinnedCondition>,
    /// The first split that it added to the last incumbent.
    pub first_choice: Option<Trail>,
    split_finder: SplitFinder,
    reoptimizer: SplitReoptimizer,
    /// By node.
    candidates: Vec<Vec<SplitCandidate>>,
    cache_states: Vec<CacheState>,
    /// By node, the version of its path weights in the last incumbent that this ant created.
    incumbent_versions: Vec<Option<u64>>,
    splittable_nodes: Vec<usize>,
    /// The features that the next split may use. `None` allows all.
    allowed_features: Option<Vec<usize>>,
    /// The splits to reoptimize.
    changed_split_ids: Vec<usize>,
    /// The columns that it scans, in ascending order.
    candidate_columns: Vec<usize>,
    backup_tree: BinnedTree,
}

impl<'a> Ant<'a> {
    pub fn new(search: &'a SearchContext<'a>, tree: &BinnedTree) -> Self {
        let node_count = tree.max_node_count();
        Self {
            search,
            optimizer: TreeOptimizer::new(search.problem, tree.clone()),
            first_choice: None,
            split_finder: SplitFinder::default(),
            reoptimizer: SplitReoptimizer::default(),
            candidates: vec![Vec::new(); node_count],
            cache_states: vec![CacheState::Invalid; node_count],
            incumbent_versions: vec![None; node_count],
            splittable_nodes: Vec::new(),
            allowed_features: None,
            changed_split_ids: Vec::new(),
            candidate_columns: (0..search.problem.columns.len()).collect(),
            backup_tree: tree.clone(),
        }
    }

    /// The current tree, as a start for other ants. A node's candidates are recomputed if its path weights
    /// have changed since the last call, or if it is in `slice`.
    pub fn create_incumbent(&mut self, slice: RoundRobinSlice) -> Incumbent {
        self.update_splittable_nodes();
        let (optimizer, splittable_nodes) = (&self.optimizer, &self.splittable_nodes);
        let nodes = self.candidates.par_iter_mut().zip(&mut self.incumbent_versions).enumerate();
        nodes.for_each_init(SplitFinder::default, |finder, (node, (candidates, cached_version))| {
            if !splittable_nodes.contains(&node) {
                (*cached_version, *candidates) = (None, Vec::new());
                return;
            }
            let version = optimizer.activations.get_node_version(node);
            if cached_version.replace(version) != Some(version) || slice.contains(node / 2) {
                finder.find_split_candidates(optimizer, node, None, &self.candidate_columns, candidates);
            }
        });
        Incumbent {
            tree: optimizer.tree.clone(),
            objective: optimizer.compute_objective(),
            candidates: self.candidates.clone(),
            slice_offset: slice.offset,
        }
    }

    /// Builds a tree from `incumbent`, and returns its objective.
    pub fn destroy_and_repair(
        &mut self,
        incumbent: &Incumbent,
        pheromone: &Pheromone,
        rng: &mut ChaCha8Rng,
    ) -> f64 {
        self.load_incumbent(incumbent);
        let (column_count, max_conditions) = (self.search.problem.columns.len(), self.search.max_conditions);
        self.candidate_columns =
            sample_columns(column_count, incumbent.candidates.iter().flatten(), pheromone, rng);
        for _ in 0..rng.random_range(1..=MAX_REMOVALS) {
            self.remove_random_subtree(rng);
        }
        for split in &incumbent.tree.splits {
            if self.optimizer.tree.find_split_index(split.id).is_none() {
                self.add_candidate_column(split.condition.column);
            }
        }
        self.optimizer.refit(1);
        if self.optimizer.tree.split_count() < max_conditions && rng.random_bool(INSERT_ABOVE_PROBABILITY) {
            self.insert_above_random_split(pheromone, rng);
        }
        self.regrow_tree(max_conditions, pheromone, rng);
        let margin =
            REOPTIMIZATION_MARGIN + REOPTIMIZATION_MARGIN_PER_ROW * self.search.problem.targets.total_weight;
        if self.optimizer.compute_objective() < incumbent.objective + margin {
            self.reoptimize_changed_splits();
        }
        self.optimizer.compute_objective()
    }

    /// Adds the split with the maximum penalized gain, even if that is negative, and reoptimizes it and its
    /// parent. Returns false if there is no candidate.
    pub fn add_greedy_split(&mut self) -> bool {
        self.changed_split_ids.clear();
        self.optimizer.clear_hessian_cache();
        // A tie goes to the first candidate, which `max_by` would not ensure.
        let is_added = self.add_split(&mut |ant| {
            let best =
                ant.iter_candidates().min_by(|(_, a), (_, b)| b.penalized_gain.total_cmp(&a.penalized_gain));
            best.map(|(node, candidate)| (node, candidate.clone()))
        });
        if is_added {
            self.reoptimize_changed_splits();
        }
        is_added
    }

    /// Adds greedy splits until they stop lowering the objective.
    pub fn grow_greedily(&mut self) {
        let mut best = (self.optimizer.compute_objective(), self.optimizer.tree.clone());
        while self.optimizer.tree.split_count()
            < self.search.max_conditions.min(best.1.split_count() + EARLY_STOPPING_SPLITS)
            && !self.search.should_stop()
            && self.add_greedy_split()
        {
            if self.optimizer.compute_objective() < best.0 {
                best = (self.optimizer.compute_objective(), self.optimizer.tree.clone());
            }
        }
        self.optimizer.load_tree(&best.1);
    }

    pub fn has_unused_required_feature(&self) -> bool {
        self.optimizer.count_unused_required_features() > 0
    }

    /// Copies the tree and the candidates of `incumbent`, without updating the scores.
    fn load_incumbent(&mut self, incumbent: &Incumbent) {
        self.optimizer.tree.copy_from(&incumbent.tree);
        self.optimizer.clear_hessian_cache();
        self.candidates.clone_from(&incumbent.candidates);
        for (state, candidates) in self.cache_states.iter_mut().zip(&self.candidates) {
            *state = if candidates.is_empty() { CacheState::Invalid } else { CacheState::Stale };
        }
        self.changed_split_ids.clear();
        self.first_choice = None;
    }

    fn remove_random_subtree(&mut self, rng: &mut ChaCha8Rng) {
        let tree = &mut self.optimizer.tree;
        if tree.splits.is_empty() {
            return;
        }
        let index = rng.random_range(0..tree.split_count());
        let node = tree.splits[index].node;
        let mut kept_sides = [false; 2];
        if rng.random_bool(KEEP_CHILD_PROBABILITY) {
            kept_sides[rng.random_range(0..2)] = true;
        }
        tree.remove_split(index, kept_sides);
        self.cache_states[node] = CacheState::Invalid;
    }

    /// Inserts a new split above an existing one, which moves to a child that is sampled by weight.
    fn insert_above_random_split(&mut self, pheromone: &Pheromone, rng: &mut ChaCha8Rng) {
        let tree = &self.optimizer.tree;
        if tree.splits.is_empty()
            || tree.iter_nodes().any(|node| tree.compute_depth(node) >= self.search.max_depth)
        {
            return;
        }
        let index = rng.random_range(0..tree.split_count());
        let node = tree.splits[index].node;
        self.update_allowed_features();
        self.refresh_candidates(node);
        self.splittable_nodes.clear();
        self.splittable_nodes.push(node);
        let Some((_, candidate)) = self.sample_candidate(HEURISTIC_EXPONENTS[0], pheromone, rng) else {
            return;
        };
        let split_id = self.optimizer.tree.insert_split_above(index, candidate.condition, candidate.penalty);
        self.optimizer.update_scores();
        if rng.random::<f32>() < self.optimizer.activations.get_split(split_id).right_fraction {
            self.optimizer.tree.swap_children(index);
        }
        self.refit_after_insertion(node, split_id);
    }

    /// Adds sampled splits until they stop lowering the objective, and rolls back to the best tree.
    fn regrow_tree(&mut self, max_conditions: usize, pheromone: &Pheromone, rng: &mut ChaCha8Rng) {
        let (mut best_objective, mut best_added_count) = (self.optimizer.compute_objective(), 0);
        let mut added_count = 0;
        self.backup_tree.copy_from(&self.optimizer.tree);
        while self.optimizer.tree.split_count() < max_conditions
            && added_count < best_added_count + EARLY_STOPPING_SPLITS
            && !self.search.should_stop()
        {
            let exponent = HEURISTIC_EXPONENTS[added_count.min(1)];
            if !self.add_split(&mut |ant| ant.sample_candidate(exponent, pheromone, rng)) {
                break;
            }
            added_count += 1;
            let objective = self.optimizer.compute_objective();
            if objective < best_objective {
                (best_objective, best_added_count) = (objective, added_count);
                self.backup_tree.copy_from(&self.optimizer.tree);
            }
        }
        if added_count > best_added_count {
            self.optimizer.tree.copy_from(&self.backup_tree);
            self.optimizer.refit(3);
        }
    }

    fn update_splittable_nodes(&mut self) {
        let (tree, search) = (&self.optimizer.tree, self.search);
        let is_splittable = |&node: &usize| tree.compute_depth(node) < search.max_depth;
        self.splittable_nodes.clear();
        self.splittable_nodes.extend(tree.iter_nodes().filter(is_splittable));
    }

    /// If the constraints restrict the features, this also makes all their columns candidate columns.
    fn update_allowed_features(&mut self) {
        let allowed_features = self.optimizer.list_allowed_features(None, true);
        if let Some(features) = &allowed_features {
            for (index, column) in self.search.problem.columns.iter().enumerate() {
                if features.contains(&column.feature) {
                    self.add_candidate_column(index);
                }
            }
        }
        self.allowed_features = allowed_features;
    }

    fn add_candidate_column(&mut self, column: usize) {
        if let Err(index) = self.candidate_columns.binary_search(&column) {
            self.candidate_columns.insert(index, column);
        }
    }

    fn refresh_candidates(&mut self, node: usize) {
        let candidates = &mut self.candidates[node];
        self.split_finder.find_split_candidates(
            &self.optimizer,
            node,
            None,
            &self.candidate_columns,
            candidates,
        );
        self.cache_states[node] = CacheState::Fresh;
    }

    /// The candidates at the splittable nodes that are on allowed features.
    fn iter_candidates(&self) -> impl Iterator<Item = (usize, &SplitCandidate)> {
        self.splittable_nodes
            .iter()
            .flat_map(|&node| self.candidates[node].iter().map(move |candidate| (node, candidate)))
            .filter(|(_, candidate)| self.search.is_allowed(candidate, self.allowed_features.as_deref()))
    }

    /// Samples a candidate with probability proportional to `heuristic^exponent × pheromone`.
    fn sample_candidate(
        &self,
        exponent: i32,
        pheromone: &Pheromone,
        rng: &mut ChaCha8Rng,
    ) -> Option<NodeCandidate> {
        let compute_heuristic = |candidate: &SplitCandidate| {
            (f64::from(candidate.penalized_gain) + self.search.problem.objective.condition_penalty).max(0.0)
                + MIN_HEURISTIC
        };
        let max_heuristic =
            self.iter_candidates().map(|(_, candidate)| compute_heuristic(candidate)).fold(0.0, f64::max);
        let apply_weight = |(node, candidate)| {
            let weight =
                (0..exponent).fold(1.0, |weight, _| weight * compute_heuristic(candidate) / max_heuristic);
            // The pheromone is slow to look up, and cannot make such a candidate likely.
            (weight > 1e-3).then(|| {
                let [condition, pair] =
                    pheromone.get_levels(create_trail(&self.optimizer.tree, node, &candidate.condition));
                ((node, candidate), weight * condition * pair)
            })
        };
        sample_by_weight(self.iter_candidates().filter_map(apply_weight), rng)
            .map(|(node, candidate)| (node, candidate.clone()))
    }

    /// Adds the split that `select_candidate` returns, and returns false if there is none. A stale candidate
    /// causes a refresh of its node and a new selection.
    fn add_split(&mut self, select_candidate: &mut dyn FnMut(&Self) -> Option<NodeCandidate>) -> bool {
        self.update_allowed_features();
        self.update_splittable_nodes();
        for index in 0..self.splittable_nodes.len() {
            let node = self.splittable_nodes[index];
            if self.cache_states[node] == CacheState::Invalid {
                self.refresh_candidates(node);
            }
        }
        while let Some((node, candidate)) = select_candidate(self) {
            if self.cache_states[node] == CacheState::Stale {
                self.add_candidate_column(candidate.condition.column);
                self.refresh_candidates(node);
                continue;
            }
            let optimizer = &mut self.optimizer;
            let (trail, index) =
                (create_trail(&optimizer.tree, node, &candidate.condition), optimizer.tree.split_count());
            let split_id = optimizer.tree.add_split(node, candidate.condition.clone(), candidate.penalty);
            optimizer.activations.update(&optimizer.problem, &optimizer.tree);
            if !optimizer.has_undersized_child(index) {
                self.first_choice.get_or_insert(trail);
                self.refit_after_insertion(node, split_id);
                return true;
            }
            optimizer.tree.remove_split(index, [false; 2]);
            self.replace_undersized_candidate(node, &candidate.condition);
        }
        false
    }

    /// Replaces the candidate at `node` that has `condition` by one with large enough children, if any.
    fn replace_undersized_candidate(&mut self, node: usize, condition: &BinnedCondition) {
        let mut replacements = Vec::new();
        self.split_finder.is_strict = true;
        self.split_finder.find_split_candidates(
            &self.optimizer,
            node,
            None,
            &[condition.column],
            &mut replacements,
        );
        self.split_finder.is_strict = false;
        self.candidates[node].retain(|candidate| candidate.condition != *condition);
        self.candidates[node]
            .extend(replacements.into_iter().filter(|candidate| candidate.condition != *condition));
    }

    /// Refits, and updates the caches, after the split with `split_id` was inserted at `node`.
    fn refit_after_insertion(&mut self, node: usize, split_id: usize) {
        self.optimizer.refit(3);
        for state in self.cache_states.iter_mut().filter(|state| **state == CacheState::Fresh) {
            *state = CacheState::Stale;
        }
        self.cache_states[get_child_node(split_id, 0)..=get_child_node(split_id, 1)]
            .fill(CacheState::Invalid);
        self.changed_split_ids.extend(get_parent_split(node).map(|(parent_id, _)| parent_id));
        self.changed_split_ids.push(split_id);
    }

    fn reoptimize_changed_splits(&mut self) {
        for index in 0..self.optimizer.tree.split_count() {
            let split = &self.optimizer.tree.splits[index];
            if self.changed_split_ids.contains(&split.id) {
                self.add_candidate_column(split.condition.column);
                let replacement = self.reoptimizer.propose_replacement(
                    self.search,
                    &self.optimizer,
                    index,
                    &self.candidate_columns,
                );
                if let Some(candidate) = replacement {
                    try_replace_condition(&mut self.optimizer, &mut self.backup_tree, index, candidate);
                }
            }
        }
    }

    /// Widens every ramp while that lowers the objective, and then reoptimizes every split.
    pub fn widen_ramps_and_reoptimize(&mut self) {
        self.optimizer.clear_hessian_cache();
        if self.search.problem.targets.row_count < RAMP_WIDENING_ROW_LIMIT {
            for index in 0..self.optimizer.tree.split_count() {
                while !self.search.should_stop()
                    && try_widen_ramp(&mut self.optimizer, &mut self.backup_tree, index)
                {}
            }
        }
        self.reoptimize_splits(RoundRobinSlice::ALL);
    }

    /// Reoptimizes the splits in `slice`. Replacements are proposed in parallel, and then tried in order.
    pub fn reoptimize_splits(&mut self, slice: RoundRobinSlice) {
        self.optimizer.clear_hessian_cache();
        let propose_replacement = |reoptimizer: &mut SplitReoptimizer, index| {
            if !slice.contains(index) {
                return None;
            }
            reoptimizer.propose_replacement(self.search, &self.optimizer, index, &self.candidate_columns)
        };
        let indices = (0..self.optimizer.tree.split_count()).into_par_iter();
        let replacements: Vec<Option<SplitCandidate>> =
            indices.map_init(SplitReoptimizer::default, propose_replacement).collect();
        for (index, replacement) in replacements.into_iter().enumerate() {
            let allowed_features = self.optimizer.list_allowed_features(Some(index), false);
            if let Some(candidate) = replacement
                && self.search.is_allowed(&candidate, allowed_features.as_deref())
                && !self.search.should_stop()
            {
                try_replace_condition(&mut self.optimizer, &mut self.backup_tree, index, candidate);
            }
        }
    }
}
