//! A candidate tree evaluated on the training rows: its scores, derivatives and objective.
//!
//! Each split adds `coefficient × path weight × (gate − right fraction)` to the scores, so a node's score is
//! the weighted mean of its children's. L2 regularization of the coefficients then shrinks each node toward
//! its parent, and removing a split leaves the other coefficients nearly optimal.

use super::Problem;
use super::activation_cache::ActivationCache;
use super::newton::NewtonWorkspace;
use crate::kernels::{Derivatives, RowVector};
use crate::learners::ant::alternating::gate_function::GateFunction;
use crate::learners::ant::candidate_tree::CandidateTree;
use crate::learners::ant::feature_limits::compute_violation_penalty;
use crate::options::MAX_ANT_CONDITIONS;

/// After changing `tree`, call [`Self::update_scores`] or [`Self::refit`]. Results after
/// [`Self::clear_hessian_cache`] do not depend on earlier trees, so any thread can run any ant.
pub struct TreeOptimizer<'a, C: GateFunction> {
    pub problem: Problem<'a, C::Columns>,
    pub tree: CandidateTree<C>,
    pub activations: ActivationCache<C>,
    /// Per output.
    pub scores: Vec<RowVector>,
    pub derivatives: Derivatives,
    /// The weighted loss plus the L2 penalty.
    pub(super) regularized_loss: f64,
    pub(super) newton: NewtonWorkspace,
}

impl<'a, C: GateFunction> TreeOptimizer<'a, C> {
    pub fn new(problem: Problem<'a, C::Columns>, tree: CandidateTree<C>) -> Self {
        let (row_count, output_count) = (problem.targets.row_count, problem.targets.output_count());
        let mut optimizer = Self {
            problem,
            tree,
            activations: ActivationCache::new(row_count),
            scores: vec![RowVector::filled(row_count, 0.0); output_count],
            derivatives: Derivatives::new(row_count, output_count),
            regularized_loss: 0.0,
            newton: NewtonWorkspace::new(row_count, output_count),
        };
        optimizer.update_scores();
        optimizer
    }

    /// Replaces the tree, including its coefficients.
    pub fn load_tree(&mut self, tree: &CandidateTree<C>) {
        self.tree.copy_from(tree);
        self.update_scores();
    }

    /// Recomputes the activations, the scores, the loss and the derivatives from `tree`.
    pub fn update_scores(&mut self) {
        self.activations.update(&self.problem, &self.tree);
        let basis_count = self.tree.basis_count();
        let bases = &self.activations.get_bases(&self.tree)[..basis_count];
        let coefficients = &mut [0.0; MAX_ANT_CONDITIONS + 1][..basis_count];
        for (output, scores) in self.scores.iter_mut().enumerate() {
            for (basis, coefficient) in coefficients.iter_mut().enumerate() {
                *coefficient = self.tree.get_coefficients(basis)[output];
            }
            self.problem.dispatcher.compute_linear_combination(bases, coefficients, scores);
        }
        self.update_loss();
    }

    /// Recomputes the loss and the derivatives from `scores`.
    pub(super) fn update_loss(&mut self) {
        let (dispatcher, l2_regularization) =
            (self.problem.dispatcher, self.problem.objective.l2_regularization);
        let penalty =
            l2_regularization / 2.0 * self.tree.compute_squared_norm() + self.newton.loss_correction;
        let loss = dispatcher.compute_loss_and_derivatives(
            self.problem.get_loss_inputs(),
            &self.scores,
            &mut self.derivatives,
        );
        self.regularized_loss = penalty + loss;
    }

    /// What the search minimizes, in nats: the regularized loss plus all penalties.
    pub fn compute_objective(&self) -> f64 {
        let Problem { targets, objective, .. } = self.problem;
        let penalty: f64 = self.tree.splits.iter().map(|split| f64::from(split.penalty)).sum();
        let violation_penalty =
            self.count_violations() as f64 * compute_violation_penalty(targets.total_weight);
        self.regularized_loss / objective.dispersion + penalty + violation_penalty
    }

    /// Applies `change` and refits. Reverts it unless the objective rises by less than `max_increase`, and
    /// returns whether it was kept. `backup` is scratch space.
    pub fn try_change(
        &mut self,
        backup: &mut CandidateTree<C>,
        max_increase: f64,
        max_steps: usize,
        change: impl FnOnce(&mut CandidateTree<C>),
    ) -> bool {
        let objective_bound = self.compute_objective() + max_increase;
        backup.copy_from(&self.tree);
        change(&mut self.tree);
        self.refit_with_bound(max_steps, Some(objective_bound));
        let is_accepted = self.compute_objective() < objective_bound;
        if !is_accepted {
            self.load_tree(backup);
        }
        is_accepted
    }
}
