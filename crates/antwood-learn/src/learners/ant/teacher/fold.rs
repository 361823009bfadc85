//! One cross-validation fold of the teacher, and early stopping on all of them.

use crate::data::StratifiedFolds;
use crate::kernels::{Derivatives, RowVector, SimdDispatcher};
use crate::learners::ant::binned_rows::BinnedRows;
use crate::learners::ant::partition::BinMatrix;

/// The folds fill one SIMD vector, so the additive model fits all of them in the time of one.
pub const FOLD_COUNT: usize = 4;
/// The fraction of the held-out loss that a round must remove, to count as an improvement.
const MIN_IMPROVEMENT: f64 = 0.0005;

#[derive(Clone, Copy)]
pub struct TeacherInputs<'a> {
    pub dispatcher: SimdDispatcher,
    pub rows: &'a BinnedRows,
    pub matrix: &'a BinMatrix,
    pub should_stop: &'a (dyn Fn() -> bool + Sync),
}

pub struct TeacherFold {
    pub training_weights: RowVector,
    pub held_out_weights: RowVector,
    /// Per output, for all rows.
    pub scores: Vec<RowVector>,
    pub(super) derivatives: Derivatives,
}

impl TeacherFold {
    pub(super) fn new(rows: &BinnedRows, assignment: &StratifiedFolds, fold_index: usize) -> Self {
        let labels = &rows.labels;
        let mut weights = [(); 2].map(|()| RowVector::filled(labels.row_count, 0.0));
        for row in 0..rows.labelled_count {
            [weights[0][row], weights[1][row]] =
                assignment.split_weight(row, fold_index).map(|weight| weight as f32);
        }
        let [training_weights, held_out_weights] = weights;
        let derivatives = Derivatives::new(labels.row_count, labels.output_count());
        Self { training_weights, held_out_weights, scores: labels.create_initial_scores(), derivatives }
    }

    pub fn list_training_rows(&self) -> Vec<u32> {
        (0..)
            .zip(self.training_weights.iter())
            .filter(|&(_, &weight)| weight > 0.0)
            .map(|(row, _)| row)
            .collect()
    }

    /// Recomputes the derivatives of the training loss from the scores.
    pub(super) fn update_derivatives(&mut self, inputs: TeacherInputs) {
        let loss_inputs = inputs.rows.labels.with_weights(&self.training_weights);
        inputs.dispatcher.compute_loss_and_derivatives(loss_inputs, &self.scores, &mut self.derivatives);
    }
}

pub fn sum_held_out_losses(inputs: TeacherInputs, folds: &[TeacherFold]) -> f64 {
    let labels = &inputs.rows.labels;
    folds
        .iter()
        .map(|fold| labels.compute_loss(inputs.dispatcher, &fold.scores, &fold.held_out_weights))
        .sum()
}

/// When a stage of the teacher ends.
#[derive(Clone, Copy)]
pub struct EarlyStopping {
    pub max_rounds: usize,
    /// The number of consecutive rounds without [`MIN_IMPROVEMENT`] that ends it.
    pub stalled_rounds: usize,
}

/// Calls `run_round` with the folds and their best held-out loss, until `early_stopping`. Restores the best
/// scores, and returns their loss.
pub fn run_with_early_stopping(
    inputs: TeacherInputs,
    folds: &mut [TeacherFold],
    early_stopping: EarlyStopping,
    mut run_round: impl FnMut(&mut [TeacherFold], f64),
) -> f64 {
    let mut best_loss = sum_held_out_losses(inputs, folds);
    let mut best_scores: Vec<Vec<RowVector>> = folds.iter().map(|fold| fold.scores.clone()).collect();
    let mut stalled_rounds = 0;
    for _ in 0..early_stopping.max_rounds {
        if stalled_rounds == early_stopping.stalled_rounds || (inputs.should_stop)() {
            break;
        }
        run_round(folds, best_loss);
        let loss = sum_held_out_losses(inputs, folds);
        stalled_rounds = if loss < best_loss * (1.0 - MIN_IMPROVEMENT) { 0 } else { stalled_rounds + 1 };
        if loss < best_loss {
            best_loss = loss;
            let scores = folds.iter().flat_map(|fold| &fold.scores);
            best_scores.iter_mut().flatten().zip(scores).for_each(|(best, scores)| best.copy_from(scores));
        }
    }
    folds.iter_mut().zip(best_scores).for_each(|(fold, scores)| fold.scores = scores);
    best_loss
}
