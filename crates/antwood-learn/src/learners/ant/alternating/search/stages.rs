//! Greedy growth, the colony, and extension from a sample to all rows.

use rand_chacha::ChaCha8Rng;

use super::SearchContext;
use super::ant::{Ant, Incumbent, RoundRobinSlice, create_trail};
use crate::learners::ant::binned_condition::BinnedTree;
use crate::learners::ant::colony::{Pheromone, SearchSpace, Trail, run_colony};

/// About how many splits of a new best tree are reoptimized.
const SPLITS_PER_SLICE: usize = 8;

impl SearchContext<'_> {
    fn create_root(&self) -> BinnedTree {
        BinnedTree::new(&self.problem.targets.initial_scores, self.max_conditions)
    }

    /// Grows a tree on the required features, ignoring the deadline, and then on any.
    pub fn grow_greedy_tree(&self) -> Ant<'_> {
        let mut ant = Ant::new(self, &self.create_root());
        ant.optimizer.refit(4);
        while ant.has_unused_required_feature()
            && ant.optimizer.tree.split_count() < self.max_conditions
            && ant.add_greedy_split()
        {}
        ant.grow_greedily();
        ant
    }

    pub fn find_best_tree(&self) -> BinnedTree {
        let mut ant = self.grow_greedy_tree();
        ant.widen_ramps_and_reoptimize();
        let best = run_colony(&self, self.colony, ant.create_incumbent(RoundRobinSlice::ALL));
        ant.optimizer.load_tree(&best.tree);
        ant.widen_ramps_and_reoptimize();
        ant.optimizer.tree
    }

    /// Refits a `tree` from a sample, and adds greedy splits while they lower the objective.
    pub fn extend_tree(&self, tree: BinnedTree) -> BinnedTree {
        if self.should_stop() {
            return tree;
        }
        let mut ant = Ant::new(self, &tree);
        ant.optimizer.refit(4);
        ant.reoptimize_splits(RoundRobinSlice::ALL);
        ant.grow_greedily();
        ant.optimizer.tree
    }
}

impl<'a> SearchSpace for &'a SearchContext<'a> {
    type Ant = Ant<'a>;
    type Incumbent = Incumbent;
    /// A tree and its objective.
    type Proposal = (BinnedTree, f64);

    fn create_ant(&self) -> Ant<'a> {
        Ant::new(self, &self.create_root())
    }

    fn propose_tree(
        &self,
        ant: &mut Ant<'a>,
        incumbent: &Incumbent,
        pheromone: &Pheromone,
        _: f64,
        rng: &mut ChaCha8Rng,
    ) -> (Self::Proposal, Option<Trail>) {
        let objective = ant.destroy_and_repair(incumbent, pheromone, rng);
        ((ant.optimizer.tree.clone(), objective), ant.first_choice)
    }

    fn accept_proposal(
        &self,
        elite_ant: &mut Ant<'a>,
        incumbent: &Incumbent,
        (tree, objective): Self::Proposal,
        min_improvement: f64,
    ) -> Option<Incumbent> {
        (objective < incumbent.objective - self.problem.get_objective_tolerance() - min_improvement).then(
            || {
                let slice_count = self.max_conditions.div_ceil(SPLITS_PER_SLICE).max(1);
                let slice = RoundRobinSlice { offset: incumbent.slice_offset + 1, slice_count };
                elite_ant.optimizer.load_tree(&tree);
                elite_ant.reoptimize_splits(slice);
                elite_ant.create_incumbent(slice)
            },
        )
    }

    fn list_trails(&self, Incumbent { tree, .. }: &Incumbent) -> Vec<Trail> {
        tree.splits.iter().map(|split| create_trail(tree, split.node, &split.condition)).collect()
    }
}
