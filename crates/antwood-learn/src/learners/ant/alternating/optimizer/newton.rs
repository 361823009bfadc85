//! Refits all of a tree's coefficients jointly.
//!
//! Each output takes a Newton step on its own Hessian, which is exact for a single output. Softmax couples
//! the outputs, and a cached Hessian becomes stale, so the steps serve as the preconditioner of nonlinear
//! conjugate gradients.

use nalgebra::{Cholesky, DMatrix, DVectorViewMut, Dyn};

use super::hessian::HessianCache;
use super::{Problem, TreeOptimizer};
use crate::kernels::RowVector;
use crate::learners::ant::alternating::gate_function::GateFunction;

/// A step is skipped if its predicted gain is below this many nats, plus the relative tolerance of the loss.
const ABSOLUTE_TOLERANCE: f64 = 0.03;
const RELATIVE_TOLERANCE: f64 = 1e-4;
/// A refit with a lower step limit stops after a small gain, without checking the next step.
const MIN_STEPS_FOR_FULL_CONVERGENCE: usize = 8;
/// The maximum change of a coefficient in one step. On confidently wrong rows, Newton's method overshoots.
const MAX_COEFFICIENT_CHANGE: f64 = 8.0;
const MAX_BACKTRACKING_STEPS: usize = 5;

/// Reusable buffers. The vectors hold all the coefficients of one output, and then those of the next.
#[derive(Default)]
pub struct NewtonWorkspace {
    /// Per output, the change in the scores along `direction`.
    score_directions: Vec<RowVector>,
    hessian_cache: HessianCache,
    factorization_buffer: Vec<f64>,
    gradient: Vec<f64>,
    previous_gradient: Vec<f64>,
    newton_step: Vec<f64>,
    /// The conjugate search direction.
    direction: Vec<f64>,
    /// The gradient of a linear term that is added to the loss. Empty if there is none.
    gradient_correction: Vec<f64>,
    /// The current value of that term.
    pub loss_correction: f64,
}

impl NewtonWorkspace {
    pub fn new(row_count: usize, output_count: usize) -> Self {
        Self { score_directions: vec![RowVector::filled(row_count, 0.0); output_count], ..Self::default() }
    }
}

/// Sums sequentially, since the vectors are short.
fn sum_products(left: &[f64], right: &[f64]) -> f64 {
    left.iter().zip(right).map(|(left, right)| left * right).sum()
}

/// The Cholesky factorization of `matrix`, with `l2_regularization` on every basis but the intercept.
fn factorize_hessian(
    mut matrix: Vec<f64>,
    basis_count: usize,
    l2_regularization: f64,
) -> Option<Cholesky<f64, Dyn>> {
    for (basis, diagonal) in matrix.iter_mut().step_by(basis_count + 1).enumerate() {
        // The damping exceeds the rounding error of the sums, so the matrix stays positive definite.
        *diagonal += if basis == 0 { 0.0 } else { l2_regularization } + 1e-5 * *diagonal + 1e-9;
    }
    Cholesky::new(DMatrix::from_vec(basis_count, basis_count, matrix))
}

impl<C: GateFunction> TreeOptimizer<'_, C> {
    pub fn clear_hessian_cache(&mut self) {
        self.newton.hessian_cache.clear();
    }

    /// Updates the scores, and then improves the coefficients by at most `max_steps` steps.
    pub fn refit(&mut self, max_steps: usize) {
        self.refit_with_bound(max_steps, None);
    }

    /// Like [`Self::refit`], but stops once the objective is unlikely to fall below `objective_bound`.
    pub(super) fn refit_with_bound(&mut self, max_steps: usize, objective_bound: Option<f64>) {
        self.update_scores();
        self.enforce_monotonicity(0.0);
        let loss_in_nats = self.regularized_loss / self.problem.objective.dispersion;
        let tolerance = self
            .problem
            .get_objective_tolerance()
            .max(ABSOLUTE_TOLERANCE + RELATIVE_TOLERANCE * loss_in_nats);
        self.minimize_loss(max_steps, objective_bound, tolerance);
        self.enforce_monotonicity(0.0);
    }

    /// Refits to the last printed digit, with `gradient_correction` added to the gradient.
    pub fn refit_with_gradient_correction(&mut self, gradient_correction: Vec<f64>) {
        self.newton.gradient_correction = gradient_correction;
        self.update_loss();
        self.clear_hessian_cache();
        self.minimize_loss(4 * MIN_STEPS_FOR_FULL_CONVERGENCE, None, ABSOLUTE_TOLERANCE / 10.0);
        (self.newton.gradient_correction, self.newton.loss_correction) = (Vec::new(), 0.0);
        self.update_loss();
    }

    /// For each split, half its Wald statistic: about how many nats the loss would rise if its coefficients
    /// were 0 and the others were refitted.
    pub fn compute_wald_statistics(&mut self) -> Vec<f64> {
        let (dispatcher, l2_regularization) =
            (self.problem.dispatcher, self.problem.objective.l2_regularization);
        let mut statistics = vec![0.0; self.tree.split_count()];
        self.clear_hessian_cache();
        self.newton.hessian_cache.update(
            dispatcher,
            &self.tree,
            &self.activations,
            &self.derivatives.hessians,
        );
        for (output, matrix) in self.newton.hessian_cache.matrices.iter().enumerate() {
            let Some(cholesky) =
                factorize_hessian(matrix.clone(), self.tree.basis_count(), l2_regularization)
            else {
                continue;
            };
            let variances = cholesky.inverse().diagonal() * self.problem.objective.dispersion;
            for (statistic, basis) in statistics.iter_mut().zip(1..) {
                *statistic += self.tree.get_coefficients(basis)[output].powi(2) / (2.0 * variances[basis]);
            }
        }
        statistics
    }

    /// Takes steps while their predicted gain is at least `tolerance` nats.
    fn minimize_loss(&mut self, max_steps: usize, objective_bound: Option<f64>, tolerance: f64) {
        let min_gain = if max_steps < MIN_STEPS_FOR_FULL_CONVERGENCE { 10.0 * tolerance } else { tolerance };
        let mut previous_decrement = 0.0;
        for step in 0..max_steps {
            // After several steps, the cached Hessian is stale.
            if step > 0 && step % 2 == 0 {
                self.clear_hessian_cache();
            }
            let newton_decrement = self.compute_newton_step();
            let predicted_gain = newton_decrement / 2.0 / self.problem.objective.dispersion;
            let is_unreachable = |bound| self.compute_objective() - 2.0 * predicted_gain > bound;
            if predicted_gain < tolerance || objective_bound.is_some_and(is_unreachable) {
                return;
            }
            let NewtonWorkspace { newton_step, gradient, previous_gradient, direction, .. } =
                &mut self.newton;
            // The Polak–Ribière formula. It could leave the set that monotonic constraints allow.
            let momentum = if previous_decrement > 0.0 && self.problem.constraints.monotonic_signs.is_empty()
            {
                ((newton_decrement + sum_products(newton_step, previous_gradient)) / previous_decrement)
                    .max(0.0)
            } else {
                0.0
            };
            direction.resize(newton_step.len(), 0.0);
            direction
                .iter_mut()
                .zip(&*newton_step)
                .for_each(|(direction, step)| *direction = step + momentum * *direction);
            if sum_products(direction, gradient) >= 0.0 {
                direction.clone_from(newton_step);
            }
            previous_gradient.clone_from(gradient);
            previous_decrement = newton_decrement;
            let previous_loss = self.regularized_loss;
            self.run_line_search();
            if (previous_loss - self.regularized_loss) / self.problem.objective.dispersion < min_gain {
                return;
            }
        }
    }

    /// Sets `gradient` and `newton_step`. Returns the squared Newton decrement, which is twice the predicted
    /// reduction in loss.
    fn compute_newton_step(&mut self) -> f64 {
        let (dispatcher, l2_regularization) =
            (self.problem.dispatcher, self.problem.objective.l2_regularization);
        let basis_count = self.tree.basis_count();
        let bases = &self.activations.get_bases(&self.tree)[..basis_count];
        let NewtonWorkspace {
            hessian_cache,
            factorization_buffer,
            gradient,
            newton_step,
            gradient_correction,
            ..
        } = &mut self.newton;
        hessian_cache.update(dispatcher, &self.tree, &self.activations, &self.derivatives.hessians);
        gradient.resize(basis_count * self.scores.len(), 0.0);
        newton_step.resize(gradient.len(), 0.0);
        let outputs = gradient.chunks_mut(basis_count).zip(newton_step.chunks_mut(basis_count));
        for (output, (gradient, newton_step)) in outputs.enumerate() {
            dispatcher.compute_dot_products(bases, &self.derivatives.gradients[output], gradient);
            for basis in 0..basis_count {
                let coefficient = self.tree.get_coefficients(basis)[output];
                gradient[basis] += if basis == 0 { 0.0 } else { l2_regularization * coefficient };
                gradient[basis] += gradient_correction.get(output * basis_count + basis).unwrap_or(&0.0);
                newton_step[basis] = -gradient[basis];
            }
            factorization_buffer.clone_from(&hessian_cache.matrices[output]);
            match factorize_hessian(std::mem::take(factorization_buffer), basis_count, l2_regularization) {
                Some(cholesky) => {
                    cholesky.solve_mut(&mut DVectorViewMut::from_slice(newton_step, basis_count));
                    *factorization_buffer = cholesky.unpack_dirty().data.into();
                }
                None => newton_step.fill(0.0),
            }
        }
        if !self.problem.constraints.monotonic_signs.is_empty()
            && let Some(hessian) =
                factorize_hessian(hessian_cache.matrices[0].clone(), basis_count, l2_regularization)
        {
            let mut step = std::mem::take(newton_step);
            self.constrain_step(&hessian, &mut step);
            self.newton.newton_step = step;
        }
        -sum_products(&self.newton.gradient, &self.newton.newton_step)
    }

    /// Moves along `direction` to the minimum of the quadratic approximation, and backtracks if the loss
    /// rose.
    fn run_line_search(&mut self) {
        let Problem { dispatcher, targets, constraints, .. } = self.problem;
        let l2_regularization = self.problem.objective.l2_regularization;
        let basis_count = self.tree.basis_count();
        let bases = &self.activations.get_bases(&self.tree)[..basis_count];
        let NewtonWorkspace { score_directions, gradient, direction, .. } = &mut self.newton;
        let mut curvature = 0.0;
        for (score_direction, direction) in score_directions.iter_mut().zip(direction.chunks(basis_count)) {
            dispatcher.compute_linear_combination(bases, direction, score_direction);
            curvature += l2_regularization * sum_products(&direction[1..], &direction[1..]);
        }
        curvature +=
            dispatcher.compute_curvature(self.problem.get_loss_inputs(), &self.derivatives, score_directions);
        let mut step_size = -sum_products(gradient, direction) / curvature.max(1e-30);
        if !constraints.monotonic_signs.is_empty() {
            step_size = step_size.min(1.0);
        }
        if !targets.loss.is_quadratic() {
            let max_component = direction.iter().fold(1e-30, |max: f64, component| max.max(component.abs()));
            step_size = step_size.min(MAX_COEFFICIENT_CHANGE / max_component);
        }

        let initial_loss = self.regularized_loss;
        self.take_step(step_size);
        for _ in 0..MAX_BACKTRACKING_STEPS {
            if self.regularized_loss <= initial_loss {
                return;
            }
            self.take_step(-0.6 * step_size);
            step_size *= 0.4;
        }
    }

    /// Adds `step_size × direction` to the coefficients, and updates the scores and the loss.
    fn take_step(&mut self, step_size: f64) {
        let basis_count = self.tree.basis_count();
        let NewtonWorkspace { score_directions, direction, gradient_correction, loss_correction, .. } =
            &mut self.newton;
        for (output, (scores, score_direction)) in self.scores.iter_mut().zip(&*score_directions).enumerate()
        {
            self.problem.dispatcher.add_scaled(score_direction, step_size as f32, scores);
            for basis in 0..basis_count {
                self.tree.get_coefficients_mut(basis)[output] +=
                    step_size * direction[output * basis_count + basis];
            }
        }
        *loss_correction += step_size * sum_products(gradient_correction, direction);
        self.update_loss();
    }
}
