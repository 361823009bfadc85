//! The training loss: its target encoding, initial scores, link, derivatives and deviance.
//!
//! Only this directory matches on a [`Loss`]; other code calls its methods. `simd.rs` has the
//! single-precision formulas on scores, for the search, and `scalar.rs` the double-precision ones on a
//! model's predictions, for out-of-core scans. `means.rs` has those on means, for leaves.

mod encoded_targets;
mod means;
mod scalar;
mod simd;
#[cfg(test)]
mod tests;

use antwood_core::{Link, TargetKind};

pub use encoded_targets::EncodedTargets;
pub use simd::LossInputs;

use crate::data::WeightedTargets;

/// A loss function of a row's scores. A row has one score per *output*.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Loss(LossKind);

/// Private, so that code outside this directory cannot match on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum LossKind {
    /// Half the squared error of the standardized target, on one output.
    Squared,
    /// Log loss of two classes, on one output: the log odds of the second.
    Logistic,
    /// Log loss, on one output per class.
    Softmax,
}

impl Loss {
    /// Least squares, which also serves to fit gradients.
    pub const SQUARED: Self = Self(LossKind::Squared);

    pub fn from_target_kind(kind: TargetKind) -> Self {
        Self(match kind {
            TargetKind::Regression => LossKind::Squared,
            TargetKind::Binary => LossKind::Logistic,
            TargetKind::Multiclass => LossKind::Softmax,
        })
    }

    /// The function that maps a model's scores to its predictions.
    pub fn get_link(self) -> Link {
        match self.0 {
            LossKind::Squared => Link::Identity,
            LossKind::Logistic => Link::Logistic,
            LossKind::Softmax => Link::Softmax,
        }
    }

    /// The number of scores per row, for a target with `class_count` classes.
    pub fn output_count(self, class_count: usize) -> usize {
        match self.0 {
            LossKind::Squared | LossKind::Logistic => 1,
            LossKind::Softmax => class_count,
        }
    }

    /// Whether the scores are log odds of classes.
    pub fn is_classification(self) -> bool {
        match self.0 {
            LossKind::Squared => false,
            LossKind::Logistic | LossKind::Softmax => true,
        }
    }

    /// Whether the Hessian is constant, so that one Newton step reaches the minimum.
    pub fn is_quadratic(self) -> bool {
        match self.0 {
            LossKind::Squared => true,
            LossKind::Logistic | LossKind::Softmax => false,
        }
    }

    /// The amount of loss that equals one nat of log likelihood, given the `total_loss` of rows that have
    /// `total_weight`. For squared error it is the residual variance.
    pub fn compute_dispersion(self, total_loss: f64, total_weight: f64) -> f64 {
        // A smaller variance of a standardized target is rounding error.
        const MIN_VARIANCE: f64 = 1e-6;
        match self.0 {
            LossKind::Squared => 2.0 * total_loss / total_weight + MIN_VARIANCE,
            LossKind::Logistic | LossKind::Softmax => 1.0,
        }
    }

    /// The value for `output` of a `target`, which is a number or a class index.
    #[inline]
    fn encode_target(self, target: f64, output: usize, (mean, std): (f64, f64)) -> f64 {
        match self.0 {
            LossKind::Squared => (target - mean) / std,
            LossKind::Logistic => target,
            LossKind::Softmax => f64::from(target == output as f64),
        }
    }

    /// The `(offset, scale)` that undo the encoding: a model's score is `offset + scale × fitted score`.
    fn get_score_transform(self, standardization: (f64, f64)) -> (f64, f64) {
        match self.0 {
            LossKind::Squared => standardization,
            LossKind::Logistic | LossKind::Softmax => (0.0, 1.0),
        }
    }

    /// The scores of the best constant model.
    fn compute_initial_scores(self, targets: &WeightedTargets) -> Vec<f64> {
        let compute_log_weights = || -> Vec<f64> {
            targets.compute_class_weights().iter().map(|weight| libm::log(weight.max(1e-30))).collect()
        };
        match self.0 {
            LossKind::Squared => vec![0.0],
            LossKind::Logistic => {
                let log_weights = compute_log_weights();
                vec![log_weights[1] - log_weights[0]]
            }
            LossKind::Softmax => {
                let log_weights = compute_log_weights();
                let mean = log_weights.iter().sum::<f64>() / log_weights.len() as f64;
                log_weights.iter().map(|log_weight| log_weight - mean).collect()
            }
        }
    }
}
