//! Chooses a node's split in the manner of successive halving: each stage gives fewer candidates more work.
//!
//! 1. Every candidate split gets a lookahead tree.
//! 2. The best trees have their splits reoptimized.
//! 3. In a deep tree, ants rebuild the subtrees of the best, with a greedy search at each node.
//! 4. The children of the finalists are searched recursively, by these same stages.

use rayon::prelude::*;

use super::gini::rank_splits_by_gini;
use super::node_data::{NodeData, SplitPoint};
use super::pareto_front::ParetoFront;
use super::presorted::Predicate;
use super::search::{SearchBreadth, TreeSearch};
use super::size_budget::SizeBudget;
use super::threshold_search::{SplitCosts, ThresholdSearch};
use super::tree::Tree;
use crate::data::combine_hash;

/// The number of splits that are evaluated in parallel. It is fixed, so that the thread count cannot change
/// the result.
const BATCH_SIZE: usize = 8;
/// The number of node orderings in the threshold search, and of evenly spaced splits that start each.
const SEARCHED_ORDERING_COUNT: usize = 64;
const GRID_SIZE: usize = 3;
/// The number of splits of lowest Gini impurity that an ant tries at each node.
const GREEDY_SPLIT_COUNT: usize = 4;

/// The size of each stage. All but `generation_count` are multiplied by [`TreeSearch::stage_scale`].
struct StageSizes {
    threshold_rounds: usize,
    reoptimized_count: usize,
    ant_count: usize,
    generation_count: usize,
}

const ROOT_STAGE_SIZES: StageSizes =
    StageSizes { threshold_rounds: 8, reoptimized_count: 8, ant_count: 10, generation_count: 2 };
const INNER_STAGE_SIZES: StageSizes =
    StageSizes { threshold_rounds: 5, reoptimized_count: 3, ant_count: 4, generation_count: 1 };

/// The trees that have been found for one node.
pub struct SuccessiveHalving<'a> {
    search: TreeSearch<'a>,
    data: &'a NodeData,
    budget: SizeBudget,
    seed: u64,
    front: ParetoFront,
    /// The best tree for each root predicate, best first.
    candidates: Vec<Tree>,
}

impl<'a> SuccessiveHalving<'a> {
    /// The best trees that it finds for `data`, starting from `incumbent`.
    pub fn run(
        search: TreeSearch<'a>,
        data: &'a NodeData,
        incumbent: Tree,
        budget: SizeBudget,
        seed: u64,
    ) -> ParetoFront {
        let front = ParetoFront::new(data.build_leaf());
        let mut state = Self { search, data, budget, seed, front, candidates: Vec::new() };
        state.add_candidate(incumbent);
        let sizes = if search.is_root { ROOT_STAGE_SIZES } else { INNER_STAGE_SIZES };
        // Lookahead trees of depth three are already close to their best, so ants would add nothing there.
        let is_deep = budget.max_depth > 3;
        let mut finalist_count = 1;
        match search.breadth {
            SearchBreadth::Incumbent => {}
            SearchBreadth::Greedy => {
                state.try_greedy_thresholds();
                state.reoptimize_best(2);
            }
            SearchBreadth::Full => {
                state.search_thresholds(search.scale_count(if is_deep { 2 } else { sizes.threshold_rounds }));
                state.reoptimize_best(search.scale_count(sizes.reoptimized_count));
                if is_deep {
                    state.run_ants(search.scale_count(sizes.ant_count), sizes.generation_count);
                }
                if search.is_root {
                    finalist_count = search.scale_count(if is_deep { 2 } else { 3 });
                }
            }
        }
        state.rebuild_children(
            &state.clone_best(finalist_count),
            search.breadth,
            if is_deep { 0.4 } else { 0.8 },
        );
        state.front
    }

    fn add_candidate(&mut self, tree: Tree) {
        self.front.insert(tree.clone());
        let Some(split) = tree.as_split() else { return };
        let has_same_root =
            |other: &Tree| other.as_split().is_some_and(|other| other.predicate == split.predicate);
        if let Some(index) = self.candidates.iter().position(has_same_root) {
            if self.candidates[index].get_sort_key() <= tree.get_sort_key() {
                return;
            }
            self.candidates.remove(index);
        }
        let index = self.candidates.partition_point(|other| other.get_sort_key() <= tree.get_sort_key());
        self.candidates.insert(index, tree);
    }

    fn add_front(&mut self, front: &ParetoFront) {
        self.front.merge(front);
        self.add_candidate(front.get_best().clone());
    }

    fn clone_best(&self, candidate_count: usize) -> Vec<Tree> {
        self.candidates.iter().take(candidate_count).cloned().collect()
    }

    /// Runs `task` on each of `items` with its own seed. At the root, they advance the monitor by
    /// `progress_fraction` in total.
    fn map_parallel<T: Sync, R: Send>(
        &mut self,
        items: &[T],
        progress_fraction: f64,
        task: impl Fn(&T, u64) -> R + Sync,
    ) -> Vec<R> {
        self.seed = combine_hash(self.seed, items.len() as u64);
        let run_task = |(index, item)| {
            let result = task(item, combine_hash(self.seed, index as u64));
            if self.search.is_root {
                self.search.monitor.advance_progress(progress_fraction / items.len() as f64);
            }
            result
        };
        items.par_iter().enumerate().map(run_task).collect()
    }

    /// Adds a lookahead tree for each of `predicates`. Returns the trees and their children's minimum costs,
    /// up to the first that the deadline prevented.
    fn evaluate_predicates(
        &mut self,
        predicates: &[Predicate],
        progress_fraction: f64,
    ) -> Vec<(Tree, [i64; 2])> {
        let Self { search, data, budget, .. } = *self;
        let evaluate_predicate = |predicate: &Predicate, seed| {
            (!search.should_stop()).then(|| search.build_lookahead_children(data, predicate, budget, seed))
        };
        let results = self.map_parallel(predicates, progress_fraction, evaluate_predicate);
        (results.into_iter().map_while(|result| result))
            .map(|(front, child_costs)| {
                self.add_front(&front);
                (front.get_best().clone(), child_costs)
            })
            .collect()
    }

    fn reoptimize_best(&mut self, candidate_count: usize) {
        let Self { search, data, .. } = *self;
        let best = self.candidates.par_iter().take(candidate_count);
        let reoptimized: Vec<Tree> = best.map(|tree| search.reoptimize_splits(data, tree)).collect();
        reoptimized.into_iter().for_each(|tree| self.add_candidate(tree));
    }

    /// Searches the children of each of `trees` again, with this `breadth`.
    fn rebuild_children(&mut self, trees: &[Tree], breadth: SearchBreadth, progress_fraction: f64) {
        let Self { data, budget, .. } = *self;
        let search = TreeSearch { breadth, is_root: false, ..self.search };
        let improve_children = |tree: &Tree, seed| search.improve_children(data, tree, budget, seed);
        for front in self.map_parallel(trees, progress_fraction, improve_children) {
            self.add_front(&front);
        }
    }

    /// Tries the splits of lowest Gini impurity, and the root split of the best depth-two tree.
    fn try_greedy_thresholds(&mut self) {
        let Self { search, data, budget, seed, .. } = *self;
        let greedy_splits = rank_splits_by_gini(data).into_iter().take(GREEDY_SPLIT_COUNT);
        let mut predicates: Vec<Predicate> = greedy_splits.map(|point| data.build_predicate(point)).collect();
        let depth_two_front = search.solve_depth_two_coarsely(data, budget, seed);
        self.front.merge(&depth_two_front);
        for tree in self.candidates.iter().chain([depth_two_front.get_best()]) {
            tree.collect_predicates(1, &mut predicates);
        }
        self.evaluate_predicates(&predicates, 0.0);
    }

    /// Tries a coarse grid of splits, and then `round_count` batches that refine it.
    fn search_thresholds(&mut self, round_count: usize) {
        let Self { search, data, budget, seed, .. } = *self;
        let mean_reward = data.totals.max_reward as f32 / data.rewards.len() as f32;
        let mut threshold_search =
            ThresholdSearch::new(data, search.scale_count(SEARCHED_ORDERING_COUNT), mean_reward);
        let unsplit_front =
            search.build_lookahead_tree(data, budget.allocate_to_child(budget.max_conditions), seed);
        let unsplit_cost = unsplit_front.get_best().cost as f32;
        threshold_search.record_costs(
            SplitPoint::default(),
            SplitCosts { total: unsplit_cost, children: [unsplit_cost, 0.0] },
        );
        self.front.merge(&unsplit_front);
        let mut points = threshold_search.propose_grid(GRID_SIZE, seed);
        points.extend(rank_splits_by_gini(data).into_iter().take(BATCH_SIZE));
        points.sort_unstable();
        points.dedup();
        for remaining_rounds in (0..=round_count).rev() {
            let predicates: Vec<Predicate> =
                points.iter().map(|&point| data.build_predicate(point)).collect();
            let progress_fraction =
                if remaining_rounds == round_count { 0.1 } else { 0.1 / round_count as f64 };
            let results = self.evaluate_predicates(&predicates, progress_fraction);
            for (&point, (tree, child_costs)) in points.iter().zip(results) {
                let costs =
                    SplitCosts { total: tree.cost as f32, children: child_costs.map(|cost| cost as f32) };
                threshold_search.record_costs(point, costs);
            }
            points = threshold_search
                .propose_batch(BATCH_SIZE, 0.5 * remaining_rounds as f32 / round_count as f32);
        }
    }

    /// Each ant rebuilds one of the best trees. The next generation follows their trail: the predicates in
    /// the top three levels of the best trees so far are tried at the root.
    fn run_ants(&mut self, ant_count: usize, generation_count: usize) {
        let mut start_trees = self.clone_best(ant_count);
        let mut tried_roots = Vec::new();
        for remaining_generations in (0..generation_count).rev() {
            start_trees.iter().for_each(|tree| tree.collect_predicates(1, &mut tried_roots));
            self.rebuild_children(&start_trees, SearchBreadth::Greedy, 0.4 / generation_count as f64);
            if remaining_generations > 0 {
                let mut trail = tried_roots.clone();
                self.candidates
                    .iter()
                    .take(3 * ant_count)
                    .for_each(|tree| tree.collect_predicates(3, &mut trail));
                trail.truncate(tried_roots.len() + 3 * ant_count);
                let results = self.evaluate_predicates(&trail[tried_roots.len()..], 0.0);
                start_trees = results.into_iter().map(|(tree, _)| tree).collect();
                start_trees.sort_by_key(Tree::get_sort_key);
                start_trees.truncate(ant_count);
            }
        }
    }
}
