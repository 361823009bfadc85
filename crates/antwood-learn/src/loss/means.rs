//! The loss of a prediction that is a mean of targets, such as a leaf's, and not a score.
//!
//! A group of rows is described by its *sums*: its weight, and then the weighted sum of each target output.
//! The first class has no output, since the others imply it. Squared error omits its constant term.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;

use super::{Loss, LossKind};
use crate::kernels::{BlockedSum, LANES, compute_ln, kernel};

/// Keeps the logarithm of a probability finite.
const MIN_PROBABILITY: f32 = 1e-12;

impl Loss {
    /// The outputs of encoded targets that have a sum.
    pub fn select_mean_outputs<T>(self, outputs: &[T]) -> &[T] {
        match self.0 {
            LossKind::Squared | LossKind::Logistic => outputs,
            LossKind::Softmax => &outputs[1..],
        }
    }

    /// The coefficients whose dot product with the sums of any rows is their loss under `prediction`, plus
    /// `error_penalty` for each row that is not of its most probable class.
    pub fn compute_sum_coefficients(self, prediction: &[f64], error_penalty: f64) -> Vec<f64> {
        let compute_log = |probability: f64| libm::log(probability.max(MIN_PROBABILITY.into()));
        match self.0 {
            LossKind::Squared => {
                let half_square = prediction.iter().map(|mean| mean * mean / 2.0).sum();
                [half_square].into_iter().chain(prediction.iter().map(|mean| -mean)).collect()
            }
            LossKind::Logistic | LossKind::Softmax => {
                let probabilities = [&[1.0 - prediction.iter().sum::<f64>()], prediction].concat();
                let mut coefficients: Vec<f64> = probabilities
                    .iter()
                    .map(|&probability| error_penalty - compute_log(probability))
                    .collect();
                *coefficients.iter_mut().min_by(|a, b| a.total_cmp(b)).expect("there is a first class") -=
                    error_penalty;
                let first_class_loss = coefficients[0];
                coefficients[1..].iter_mut().for_each(|loss| *loss -= first_class_loss);
                coefficients
            }
        }
    }

    /// The loss of the rows that have these `sums`, under `prediction` and `error_penalty`.
    pub fn compute_group_loss(self, sums: &[f64], prediction: &[f64], error_penalty: f64) -> f64 {
        let coefficients = self.compute_sum_coefficients(prediction, error_penalty);
        coefficients.iter().zip(sums).map(|(coefficient, sum)| coefficient * sum).sum()
    }
}

/// [`Loss::compute_group_loss`] for a vector of groups, one output at a time.
struct GroupLosses<S: Simd> {
    kind: LossKind,
    weight: f32x16<S>,
    total: f32x16<S>,
    max_class_sum: f32x16<S>,
    first_class_sum: f32x16<S>,
    first_class_probability: f32x16<S>,
}

impl<S: Simd> GroupLosses<S> {
    #[inline(always)]
    fn new(loss: Loss, weight: f32x16<S>) -> Self {
        let (total, one) = (f32x16::splat(weight.simd, 0.0), f32x16::splat(weight.simd, 1.0));
        Self {
            kind: loss.0,
            weight,
            total,
            max_class_sum: total,
            first_class_sum: weight,
            first_class_probability: one,
        }
    }

    #[inline(always)]
    fn add_output(&mut self, sum: f32x16<S>, prediction: f32x16<S>) {
        match self.kind {
            LossKind::Squared => self.total += (self.weight * prediction * 0.5 - sum) * prediction,
            LossKind::Logistic | LossKind::Softmax => {
                self.total -= sum.max(0.0) * compute_ln(prediction.max(MIN_PROBABILITY));
                self.max_class_sum = self.max_class_sum.max(sum);
                self.first_class_sum -= sum;
                self.first_class_probability -= prediction;
            }
        }
    }

    /// Adds `error_penalty` for each row that is not of the most frequent class.
    #[inline(always)]
    fn into_total(mut self, error_penalty: f32) -> f32x16<S> {
        if self.kind != LossKind::Squared {
            self.add_output(self.first_class_sum, self.first_class_probability);
            self.total += (self.weight - self.max_class_sum) * error_penalty;
        }
        self.total
    }
}

#[inline(always)]
fn load_block<S: Simd>(simd: S, values: &[f32], start: usize) -> f32x16<S> {
    f32x16::from_slice(simd, &values[start..start + LANES])
}

kernel! {
    /// The loss of each candidate split of a node with these `total_sums`, if each child predicts its own
    /// mean. `left_sums` has a vector per sum, and each child also receives `prior_sums`. All vectors have
    /// the length of `losses`, which is a multiple of [`LANES`].
    pub fn compute_split_losses(
        simd,
        loss: Loss,
        error_penalty: f32,
        left_sums: &[Vec<f32>],
        total_sums: &[f32],
        prior_sums: &[f32],
        losses: &mut [f32],
    ) {
        for (block, output) in losses.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
            let start = block * LANES;
            let left_weight = load_block(simd, &left_sums[0], start);
            let right_weight = (-left_weight + total_sums[0]).max(0.0) + prior_sums[0];
            let left_weight = left_weight.max(0.0) + prior_sums[0];
            let one = f32x16::splat(simd, 1.0);
            let (left_scale, right_scale) = (one / left_weight.max(1e-9), one / right_weight.max(1e-9));
            let (mut left, mut right) = (GroupLosses::new(loss, left_weight), GroupLosses::new(loss, right_weight));
            for ((sums, &total), &prior) in left_sums.iter().zip(total_sums).zip(prior_sums).skip(1) {
                let sum = load_block(simd, sums, start);
                let (left_sum, right_sum) = (sum + prior, -sum + total + prior);
                left.add_output(left_sum, left_sum * left_scale);
                right.add_output(right_sum, right_sum * right_scale);
            }
            (left.into_total(error_penalty) + right.into_total(error_penalty)).store_array(output);
        }
    }
}

kernel! {
    /// The total loss of rows with these `sums` and `predictions`, which have a vector per sum and per output.
    /// All vectors have one length, a multiple of [`LANES`].
    pub fn compute_mean_loss(simd, loss: Loss, sums: &[Vec<f32>], predictions: &[Vec<f32>]) -> f64 {
        let mut total = BlockedSum::new(simd);
        for start in (0..sums[0].len()).step_by(LANES) {
            let mut losses = GroupLosses::new(loss, load_block(simd, &sums[0], start));
            for (sums, predictions) in sums[1..].iter().zip(predictions) {
                losses.add_output(load_block(simd, sums, start), load_block(simd, predictions, start));
            }
            total.add(losses.into_total(0.0));
        }
        total.get_total()
    }
}
