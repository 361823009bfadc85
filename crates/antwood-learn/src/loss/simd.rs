//! The loss and its derivatives in single precision, from a score per output and row.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;

use super::{Loss, LossKind};
use crate::kernels::{BlockedSum, Derivatives, RowVector, compute_exp, compute_ln, kernel};

/// What the scores are evaluated against.
#[derive(Clone, Copy)]
pub struct LossInputs<'a> {
    pub(super) loss: Loss,
    /// The encoded targets, per output.
    pub(super) targets: &'a [RowVector],
    pub(super) weights: &'a RowVector,
}

/// The total weighted loss. Also fills `row_losses` and `derivatives`, if they are given.
#[inline(always)]
fn evaluate_loss<S: Simd>(
    simd: S,
    inputs: LossInputs,
    scores: &[RowVector],
    mut row_losses: Option<&mut RowVector>,
    mut derivatives: Option<&mut Derivatives>,
) -> f64 {
    let (zero, one) = (f32x16::splat(simd, 0.0), f32x16::splat(simd, 1.0));
    let mut total_loss = BlockedSum::new(simd);
    let first_output = scores[0].blocks.iter().zip(&inputs.targets[0].blocks);
    for (block, (weight, (score, target))) in inputs.weights.blocks.iter().zip(first_output).enumerate() {
        let (weight, score, target) = (weight.load(simd), score.load(simd), target.load(simd));
        let loss = match inputs.loss.0 {
            LossKind::Squared => {
                if let Some(Derivatives { gradients, hessians }) = &mut derivatives {
                    gradients[0].blocks[block].store((score - target) * weight);
                    hessians[0].blocks[block].store(weight);
                }
                (score - target) * (score - target) * 0.5
            }
            LossKind::Logistic => {
                // The odds of the less probable class, which cannot overflow.
                let min_odds = compute_exp(-score.abs());
                if let Some(Derivatives { gradients, hessians }) = &mut derivatives {
                    let max_probability = one / (min_odds + 1.0);
                    let min_probability = min_odds * max_probability;
                    let residual =
                        score.simd_gt(0.0).select(one - target - min_probability, min_probability - target);
                    gradients[0].blocks[block].store(residual * weight);
                    hessians[0].blocks[block].store(max_probability * min_probability * weight);
                }
                compute_ln(min_odds + 1.0) + (score.max(0.0) - score * target)
            }
            LossKind::Softmax => {
                let mut max_score = score;
                for scores in &scores[1..] {
                    max_score = max_score.max(scores.blocks[block].load(simd));
                }
                let (mut exponential_sum, mut true_class_score) = (zero, zero);
                for (output, (scores, targets)) in scores.iter().zip(inputs.targets).enumerate() {
                    let score = scores.blocks[block].load(simd) - max_score;
                    let exponential = compute_exp(score);
                    exponential_sum += exponential;
                    true_class_score += score * targets.blocks[block].load(simd);
                    // `gradients` holds the exponentials until their sum is known.
                    if let Some(Derivatives { gradients, .. }) = &mut derivatives {
                        gradients[output].blocks[block].store(exponential);
                    }
                }
                if let Some(Derivatives { gradients, hessians }) = &mut derivatives {
                    let scale = one / exponential_sum;
                    for ((gradients, hessians), targets) in
                        gradients.iter_mut().zip(hessians).zip(inputs.targets)
                    {
                        let probability = gradients.blocks[block].load(simd) * scale;
                        let residual = probability - targets.blocks[block].load(simd);
                        gradients.blocks[block].store(residual * weight);
                        hessians.blocks[block].store(probability * (one - probability) * weight);
                    }
                }
                compute_ln(exponential_sum) - true_class_score
            }
        } * weight;
        if let Some(row_losses) = &mut row_losses {
            row_losses.blocks[block].store(loss);
        }
        total_loss.add(loss);
    }
    total_loss.get_total()
}

kernel! {
    /// Fills `derivatives`, and returns the total weighted loss.
    pub fn compute_loss_and_derivatives(
        simd,
        inputs: LossInputs,
        scores: &[RowVector],
        derivatives: &mut Derivatives,
    ) -> f64 {
        evaluate_loss(simd, inputs, scores, None, Some(derivatives))
    }
}

kernel! {
    /// The total weighted loss.
    pub fn compute_total_loss(simd, inputs: LossInputs, scores: &[RowVector]) -> f64 {
        evaluate_loss(simd, inputs, scores, None, None)
    }
}

kernel! {
    /// Fills `row_losses` with each row's weighted loss, and returns their sum.
    pub fn compute_row_losses(
        simd,
        inputs: LossInputs,
        scores: &[RowVector],
        row_losses: &mut RowVector,
    ) -> f64 {
        evaluate_loss(simd, inputs, scores, Some(row_losses), None)
    }
}

kernel! {
    /// The second directional derivative of the total loss, as the scores move along `directions`.
    pub fn compute_curvature(
        simd,
        inputs: LossInputs,
        derivatives: &Derivatives,
        directions: &[RowVector],
    ) -> f64 {
        let mut curvature = BlockedSum::new(simd);
        for (block, weight) in inputs.weights.blocks.iter().enumerate() {
            match inputs.loss.0 {
                LossKind::Squared | LossKind::Logistic => {
                    let direction = directions[0].blocks[block].load(simd);
                    curvature.add(derivatives.hessians[0].blocks[block].load(simd) * direction * direction);
                }
                // The variance of `directions` under the class probabilities.
                LossKind::Softmax => {
                    let weight = weight.load(simd);
                    let (mut sum, mut square_sum) = (f32x16::splat(simd, 0.0), f32x16::splat(simd, 0.0));
                    let outputs = derivatives.gradients.iter().zip(inputs.targets).zip(directions);
                    for ((gradients, targets), directions) in outputs {
                        let direction = directions.blocks[block].load(simd);
                        let weighted_probability =
                            gradients.blocks[block].load(simd) + targets.blocks[block].load(simd) * weight;
                        let addend = weighted_probability * direction;
                        sum += addend;
                        square_sum += addend * direction;
                    }
                    curvature.add((square_sum - sum * sum / weight.max(1e-30)).max(0.0));
                }
            }
        }
        curvature.get_total()
    }
}
