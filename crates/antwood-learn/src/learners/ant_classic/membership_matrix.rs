//! The memberships of the searched rows in the input terms and in the target terms.

use super::fuzzy_target::FuzzyTarget;
use super::input_terms::InputTerm;
use super::tree::Literal;
use crate::algorithm::FitContext;
use crate::data::WeightedTargets;
use crate::kernels::{RowVector, SimdDispatcher};

pub struct MembershipMatrix<'a> {
    pub dispatcher: SimdDispatcher,
    pub terms: &'a [InputTerm],
    pub fuzzy_target: &'a FuzzyTarget<'a>,
    /// The searched rows. Their `rows` are indices into the training set.
    pub sample: &'a WeightedTargets,
    /// The row weights, normalized to sum to 1.
    pub weights: RowVector,
    /// By input term.
    input_memberships: Vec<RowVector>,
    /// By target term, multiplied by `weights`.
    pub target_memberships: Vec<RowVector>,
}

impl<'a> MembershipMatrix<'a> {
    pub fn new(
        FitContext { training_set, dispatcher, .. }: FitContext,
        sample: &'a WeightedTargets,
        terms: &'a [InputTerm],
        fuzzy_target: &'a FuzzyTarget,
    ) -> Self {
        let rows: Vec<u32> = sample.rows.iter().map(|&row| row as u32).collect();
        let evaluate_term = |InputTerm { condition, .. }: &InputTerm| {
            let mut memberships = RowVector::filled(rows.len(), 0.0);
            condition.evaluate_rows(training_set, Some(&rows), &mut memberships, |output, membership| {
                *output = membership as f32;
            });
            memberships
        };
        let total_weight: f64 = sample.weights.iter().sum();
        let apply_weights = |get_value: &dyn Fn(usize) -> f64| {
            let weighted_rows = sample.rows.iter().zip(&sample.weights);
            RowVector::from_values(
                weighted_rows.map(|(&row, weight)| (get_value(row) * weight / total_weight) as f32),
            )
        };
        Self {
            dispatcher,
            terms,
            fuzzy_target,
            sample,
            weights: apply_weights(&|_| 1.0),
            input_memberships: terms.iter().map(evaluate_term).collect(),
            target_memberships: (0..fuzzy_target.term_count())
                .map(|term| apply_weights(&|row| fuzzy_target.get_membership(term, row)))
                .collect(),
        }
    }

    pub fn row_count(&self) -> usize {
        self.sample.rows.len()
    }

    pub fn literal_count(&self) -> usize {
        2 * self.terms.len()
    }

    /// Each row's membership in `literal`.
    #[inline]
    pub fn iter_memberships(&self, literal: Literal) -> impl Iterator<Item = f32> {
        let (offset, sign) = if literal.is_positive { (0.0, 1.0) } else { (1.0, -1.0) };
        self.input_memberships[literal.term].iter().map(move |membership| offset + sign * membership)
    }

    /// A vector that has `value` for each row.
    pub fn create_row_vector(&self, value: f32) -> RowVector {
        RowVector::filled(self.row_count(), value)
    }
}
