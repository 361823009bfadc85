//! How a student's targets are mixed from the labels and the teacher's predictions.

use super::binned_rows::BinnedRows;
use super::objective::MAX_LABEL_FRACTION;
use crate::kernels::{RowVector, SimdDispatcher};
use crate::loss::EncodedTargets;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mixture {
    /// The labels' fraction in the targets of the rows that have one.
    pub label_fraction: f64,
    /// The fraction of a row's weight that moves to its synthetic copies.
    pub synthetic_fraction: f64,
}

impl Mixture {
    pub const LABELS_ONLY: Self = Self { label_fraction: 1.0, synthetic_fraction: 0.0 };
    pub const PREDICTIONS_ONLY: Self = Self { label_fraction: 0.0, synthetic_fraction: 0.0 };

    /// The higher the teacher's skill, the less noise the labels have, and the more they count.
    pub fn new(teacher_skill: f64, has_synthetic_rows: bool) -> Self {
        let synthetic_fraction = if has_synthetic_rows { 0.5 } else { 0.0 };
        let label_fraction = MAX_LABEL_FRACTION * teacher_skill.sqrt() / (1.0 - synthetic_fraction);
        Self { label_fraction: label_fraction.min(1.0), synthetic_fraction }
    }

    /// The targets of `rows`, given the teacher's `scores` and the `weights` of the labelled rows.
    pub fn create_targets(
        self,
        dispatcher: SimdDispatcher,
        rows: &BinnedRows,
        scores: &[RowVector],
        weights: &RowVector,
    ) -> EncodedTargets {
        let (labels, labelled_count) = (&rows.labels, rows.labelled_count);
        let mut targets = labels.replace_values_by_predictions(dispatcher, scores);
        let label_fraction = self.label_fraction as f32;
        for (values, labels) in targets.values.iter_mut().zip(&labels.values) {
            let pairs = values.iter_mut().zip(&labels[..labelled_count]);
            pairs
                .for_each(|(value, label)| *value = label_fraction * label + (1.0 - label_fraction) * *value);
        }
        let copy_count = labels.row_count / labelled_count - 1;
        for (copy, new_weights) in
            targets.weights[..labels.row_count].chunks_exact_mut(labelled_count).enumerate()
        {
            let factor = if copy == 0 {
                1.0 - self.synthetic_fraction
            } else {
                self.synthetic_fraction / copy_count as f64
            };
            new_weights
                .iter_mut()
                .zip(weights.iter())
                .for_each(|(new_weight, weight)| *new_weight = weight * factor as f32);
        }
        targets.total_weight = targets.weights.sum();
        targets
    }
}
