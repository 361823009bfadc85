//! The loss and gradient of one row in double precision, from a model's prediction.
//!
//! `prediction` is the probability of each class, or the predicted number alone. `target` is the class index
//! or the number. `target_std` is the standard deviation with which a numeric target was standardized.

use super::{Loss, LossKind};

impl Loss {
    /// The unweighted loss of a row.
    #[inline]
    pub fn compute_row_loss(self, prediction: &[f64], target: f64, target_std: f64) -> f64 {
        match self.0 {
            LossKind::Squared => ((prediction[0] - target) / target_std).powi(2) / 2.0,
            LossKind::Logistic | LossKind::Softmax => {
                -libm::log(prediction[target as usize].max(f64::MIN_POSITIVE))
            }
        }
    }

    /// The derivative of [`Self::compute_row_loss`] with respect to the fitted score of `output`.
    #[inline]
    pub fn compute_row_gradient(
        self,
        prediction: &[f64],
        target: f64,
        target_std: f64,
        output: usize,
    ) -> f64 {
        match self.0 {
            LossKind::Squared => (prediction[0] - target) / target_std,
            LossKind::Logistic => prediction[1] - target,
            LossKind::Softmax => prediction[output] - f64::from(target == output as f64),
        }
    }
}
