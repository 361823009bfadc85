//! The teacher: a black-box model whose predictions, unlike the labels, have little noise.
//!
//! Each cross-validation fold fits a smooth additive model, and then boosted trees on its residuals. The
//! held-out loss ends both stages, and the teacher is the mean of the folds' scores. It is never saved.

mod additive;
mod basis;
mod boosting;
mod fold;

pub use self::fold::TeacherFold;
use self::fold::{FOLD_COUNT, TeacherInputs, sum_held_out_losses};
use super::binned_rows::BinnedRows;
use super::partition::BinMatrix;
use crate::control::FitMonitor;
use crate::data::{StratifiedFolds, WeightedTargets};
use crate::kernels::{RowVector, SimdDispatcher};

pub struct Teacher {
    pub folds: Vec<TeacherFold>,
    /// Per output.
    pub scores: Vec<RowVector>,
    /// The fraction of a constant prediction's held-out loss that it removes.
    pub skill: f64,
    /// That loss.
    pub constant_loss: f64,
    /// The amount of loss that equals one nat.
    pub dispersion: f64,
}

impl Teacher {
    /// `targets` are those that `rows` encodes, and `matrix` has all their columns.
    pub fn fit(
        dispatcher: SimdDispatcher,
        rows: &BinnedRows,
        targets: &WeightedTargets,
        matrix: &BinMatrix,
        monitor: &FitMonitor,
    ) -> Self {
        let (labels, deadline) = (&rows.labels, monitor.compute_stage_deadline(0.4, 1.0));
        let inputs =
            TeacherInputs { dispatcher, rows, matrix, should_stop: &|| monitor.should_stop(deadline) };
        let assignment = StratifiedFolds::new(targets, FOLD_COUNT);
        let mut folds: Vec<TeacherFold> =
            (0..FOLD_COUNT).map(|index| TeacherFold::new(rows, &assignment, index)).collect();
        let constant_loss = sum_held_out_losses(inputs, &folds);
        additive::fit_additive_model(inputs, &mut folds);
        let loss = boosting::fit_boosted_trees(inputs, &mut folds);

        let mut scores = vec![RowVector::filled(labels.row_count, 0.0); labels.output_count()];
        for fold in &folds {
            for (sums, fold_scores) in scores.iter_mut().zip(&fold.scores) {
                dispatcher.add_scaled(fold_scores, 1.0 / FOLD_COUNT as f32, sums);
            }
        }
        let skill = 1.0 - loss / constant_loss.max(f64::MIN_POSITIVE);
        Self {
            folds,
            scores,
            skill,
            constant_loss,
            dispersion: labels.loss.compute_dispersion(loss, labels.total_weight),
        }
    }
}
