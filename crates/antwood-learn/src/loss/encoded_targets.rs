//! The targets and weights of some training rows, in the layout that the kernels read.

use super::{Loss, LossInputs};
use crate::data::WeightedTargets;
use crate::kernels::{Derivatives, RowVector, SimdDispatcher};

#[derive(Clone)]
pub struct EncodedTargets {
    pub loss: Loss,
    pub row_count: usize,
    /// Per output: the standardized number, or the probability of a class, which for a label is 0 or 1. With
    /// two classes, only the second has an output.
    pub values: Vec<RowVector>,
    pub weights: RowVector,
    pub total_weight: f64,
    /// The scores of the best constant model.
    pub initial_scores: Vec<f64>,
    /// `(offset, scale)`: a model's score is `offset + scale × fitted score`.
    pub score_transform: (f64, f64),
}

impl EncodedTargets {
    /// `standardization` is the mean and standard deviation with which a numeric target is encoded.
    pub fn new(targets: &WeightedTargets, standardization: (f64, f64)) -> Self {
        let loss = Loss::from_target_kind(targets.target.kind());
        let encode_output = |output| {
            let encode_target = |&target: &f64| loss.encode_target(target, output, standardization) as f32;
            RowVector::from_values(targets.values.iter().map(encode_target))
        };
        let weights = RowVector::from_values(targets.weights.iter().map(|&weight| weight as f32));
        Self {
            loss,
            row_count: targets.rows.len(),
            values: (0..loss.output_count(targets.class_count())).map(encode_output).collect(),
            total_weight: weights.sum(),
            weights,
            initial_scores: loss.compute_initial_scores(targets),
            score_transform: loss.get_score_transform(standardization),
        }
    }

    pub fn output_count(&self) -> usize {
        self.values.len()
    }

    /// These targets, with `weights` in place of their own.
    pub fn with_weights<'a>(&'a self, weights: &'a RowVector) -> LossInputs<'a> {
        LossInputs { loss: self.loss, targets: &self.values, weights }
    }

    /// A copy that has `weights`.
    pub fn replace_weights(&self, weights: RowVector) -> Self {
        Self { total_weight: weights.sum(), weights, ..self.clone() }
    }

    /// The scores of the best constant model, for every row.
    pub fn create_initial_scores(&self) -> Vec<RowVector> {
        self.initial_scores.iter().map(|&score| RowVector::filled(self.row_count, score as f32)).collect()
    }

    /// The total loss of `scores` under `weights`.
    pub fn compute_loss(&self, dispatcher: SimdDispatcher, scores: &[RowVector], weights: &RowVector) -> f64 {
        dispatcher.compute_total_loss(self.with_weights(weights), scores)
    }

    /// A copy whose values are the predictions of `scores`.
    pub fn replace_values_by_predictions(&self, dispatcher: SimdDispatcher, scores: &[RowVector]) -> Self {
        // Under every loss, a row's gradient is its weight times its prediction minus its target.
        let mut derivatives = Derivatives::new(self.row_count, self.output_count());
        let unit_weights = RowVector::filled(self.row_count, 1.0);
        dispatcher.compute_loss_and_derivatives(self.with_weights(&unit_weights), scores, &mut derivatives);
        let mut replaced = self.clone();
        for (values, residuals) in replaced.values.iter_mut().zip(&derivatives.gradients) {
            dispatcher.add_scaled(residuals, 1.0, values);
        }
        replaced
    }

    /// A copy in which each class is weighted by its entry in `class_weights`.
    pub fn reweight_classes(&self, class_weights: &[f64]) -> Self {
        let first_weight = class_weights[0] as f32;
        let output_weights = &class_weights[class_weights.len() - self.output_count()..];
        let mut reweighted = self.clone();
        for row in 0..self.row_count {
            let outputs = self.values.iter().zip(output_weights);
            let excess: f32 =
                outputs.map(|(values, &weight)| values[row] * (weight as f32 - first_weight)).sum();
            let row_weight = (first_weight + excess).max(f32::MIN_POSITIVE);
            reweighted.weights[row] *= row_weight;
            for (values, &weight) in reweighted.values.iter_mut().zip(output_weights) {
                values[row] = (values[row] * weight as f32 / row_weight).min(1.0);
            }
        }
        reweighted.total_weight = reweighted.weights.sum();
        reweighted
    }
}
