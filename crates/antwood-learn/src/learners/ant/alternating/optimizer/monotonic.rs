//! Monotonic constraints on the coefficients.
//!
//! Below a split on a constrained feature, the minimum score of one subtree must be at least the maximum of
//! the other. The score is then monotonic for any values of the other gates. The coefficients that satisfy
//! this form a convex set, so Newton steps that stay inside it reach the constrained maximum likelihood.

use nalgebra::{Cholesky, DVector, Dyn};

use super::TreeOptimizer;
use crate::learners::ant::alternating::gate_function::GateFunction;
use crate::learners::ant::candidate_tree::get_child_node;

/// Keeps rounding error from violating a constraint that holds with equality.
const MONOTONE_EPSILON: f64 = 1e-7;
const MAX_PROJECTION_SWEEPS: usize = 200;
/// A projection ends when no constraint's slack changes by more than this.
const PROJECTION_TOLERANCE: f64 = 1e-5;

/// A linear function of the coefficients, with a factor per basis.
type LinearForm = DVector<f64>;

impl<C: GateFunction> TreeOptimizer<'_, C> {
    /// Visits the constrained splits, children first. `visit` receives the basis, the sign that its
    /// coefficient needs, and the slack at `coefficients` as a value and as a form. It may change that basis's
    /// coefficient. The slack allows each contribution to change by `rounding_error`.
    fn visit_constraints(
        &self,
        coefficients: &mut LinearForm,
        rounding_error: f64,
        mut visit: impl FnMut(&mut f64, f64, f64, LinearForm),
    ) {
        let (constraints, columns) = (self.problem.constraints, self.problem.columns);
        // The minimum and the maximum that the splits below each node can add to the score, each as a form
        // and a margin for rounding.
        let zero = (LinearForm::zeros(coefficients.len()), 0.0);
        let mut bounds = vec![[zero.clone(), zero]; self.tree.max_node_count()];
        for (index, split) in self.tree.splits.iter().enumerate().rev() {
            let (basis, right_fraction) =
                (index + 1, f64::from(self.activations.get_split(split.id).right_fraction));
            let sides = [0, 1].map(|side| {
                let mut side_bounds = bounds[get_child_node(split.id, side)].clone();
                for ((form, margin), direction) in side_bounds.iter_mut().zip([-1.0, 1.0]) {
                    form[basis] += side as f64 - right_fraction;
                    *margin += direction * rounding_error;
                }
                side_bounds
            });
            let sign = constraints.get_monotonic_sign(split.condition.get_feature(columns))
                * split.condition.get_monotonic_sign(columns);
            if sign != 0.0 {
                let high_side = usize::from(sign > 0.0);
                let ((high_min, high_margin), (low_max, low_margin)) =
                    (&sides[high_side][0], &sides[1 - high_side][1]);
                let form = high_min - low_max;
                let slack = form.dot(coefficients) + high_margin - low_margin - MONOTONE_EPSILON;
                visit(&mut coefficients[basis], sign, slack, form);
            }
            for (end, direction) in [-1.0, 1.0].into_iter().enumerate() {
                let [left, right] = sides.each_ref().map(|side| side[end].0.dot(coefficients) + side[end].1);
                let (form, margin) = &sides[usize::from(direction * (right - left) > 0.0)][end];
                bounds[split.node][end].0 += form;
                bounds[split.node][end].1 += margin;
            }
        }
    }

    fn collect_coefficients(&self) -> LinearForm {
        LinearForm::from_fn(self.tree.basis_count(), |basis, _| self.tree.get_coefficients(basis)[0])
    }

    /// Increases the magnitude of each constrained coefficient until its constraint holds, even if each
    /// node's contribution changes by `rounding_error`.
    pub fn enforce_monotonicity(&mut self, rounding_error: f64) {
        if self.problem.constraints.monotonic_signs.is_empty() {
            return;
        }
        let mut coefficients = self.collect_coefficients();
        self.visit_constraints(&mut coefficients, rounding_error, |coefficient, sign, slack, _| {
            *coefficient -= sign * slack.min(0.0);
        });
        if coefficients != self.collect_coefficients() {
            coefficients
                .iter()
                .enumerate()
                .for_each(|(basis, &value)| self.tree.get_coefficients_mut(basis)[0] = value);
            self.update_scores();
        }
    }

    /// Replaces a Newton `step` by the best one that satisfies the constraints, by Hildreth's method. A
    /// linear constraint is added whenever it is the most violated of its split.
    pub(super) fn constrain_step(&self, hessian: &Cholesky<f64, Dyn>, step: &mut [f64]) {
        let start = self.collect_coefficients();
        let mut end = &start + LinearForm::from_column_slice(step);
        // Each form, the inverse Hessian times it, and its Lagrange multiplier.
        let mut active: Vec<(LinearForm, LinearForm, f64)> = Vec::new();
        for _ in 0..MAX_PROJECTION_SWEEPS {
            self.visit_constraints(&mut end, 0.0, |_, _, slack, form| {
                if slack < -PROJECTION_TOLERANCE && active.iter().all(|(known, ..)| *known != form) {
                    let direction = hessian.solve(&form);
                    active.push((form, direction, 0.0));
                }
            });
            let mut max_change = 0.0_f64;
            for (form, direction, multiplier) in &mut active {
                let curvature = form.dot(direction);
                let change = (-form.dot(&end) / curvature).max(-*multiplier);
                *multiplier += change;
                end.axpy(change, direction, 1.0);
                max_change = max_change.max((change * curvature).abs());
            }
            if max_change < PROJECTION_TOLERANCE {
                break;
            }
        }
        step.copy_from_slice((end - start).as_slice());
    }
}
