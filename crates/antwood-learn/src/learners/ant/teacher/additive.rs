//! The teacher's additive model, fitted by conjugate gradients along a path of decreasing L2 regularization.
//!
//! Every vector here consists of cells with a lane per output and fold, so that one pass serves all folds.

use std::ops::Range;

use rayon::prelude::*;

use super::basis::ColumnBasis;
use super::fold::{EarlyStopping, FOLD_COUNT, TeacherFold, TeacherInputs, run_with_early_stopping};
use crate::kernels::{RowVector, choose_cell_width};

const EARLY_STOPPING: EarlyStopping = EarlyStopping { max_rounds: 12, stalled_rounds: 1 };
/// Each round takes this many steps, and then divides the L2 regularization by [`L2_DIVISOR`].
const STEPS_PER_ROUND: usize = 3;
const L2_DIVISOR: f64 = 3.0;
/// The fraction of a column's prior variance that depends on its effect so far. The rest is shared.
const ADAPTIVITY: f64 = 0.9;
/// A cap on the step size. On confidently wrong rows, Newton's method overshoots.
const MAX_STEP_SIZE: f64 = 2.0;

struct AdditiveModel<'a> {
    inputs: TeacherInputs<'a>,
    width: usize,
    all_rows: Vec<u32>,
    /// Each column's basis, and the range of its functions. Function 0 is the intercept.
    bases: Vec<(ColumnBasis, Range<usize>)>,
    /// By function.
    variances: Vec<f32>,
    /// A cell per function, as are the next four.
    coefficients: Vec<f32>,
    l2_regularizations: Vec<f32>,
    gradient: Vec<f32>,
    previous_step: Vec<f32>,
    direction: Vec<f32>,
    /// By fold, the previous gradient times its step. 0 restarts the conjugate directions.
    previous_decrements: [f64; FOLD_COUNT],
    row_cells: Vec<f32>,
    /// By fold and output.
    score_directions: Vec<Vec<RowVector>>,
}

/// By fold, the sum of `compute_term` over the indices below `length`.
fn sum_by_fold(length: usize, compute_term: impl Fn(usize) -> f32) -> [f64; FOLD_COUNT] {
    let mut sums = [0.0; FOLD_COUNT];
    (0..length).for_each(|index| sums[index % FOLD_COUNT] += f64::from(compute_term(index)));
    sums
}

/// Replaces the scores of `folds` by those with the lowest held-out loss.
pub fn fit_additive_model(inputs: TeacherInputs, folds: &mut [TeacherFold]) {
    let mut model = AdditiveModel::new(inputs);
    folds[0].update_derivatives(inputs);
    let hessians = &folds[0].derivatives.hessians;
    let mut l2_regularization = hessians.iter().map(RowVector::sum).sum::<f64>() / hessians.len() as f64;
    run_with_early_stopping(inputs, folds, EARLY_STOPPING, |folds, _| {
        model.set_regularization(l2_regularization as f32);
        (0..STEPS_PER_ROUND).for_each(|_| model.take_step(folds));
        l2_regularization /= L2_DIVISOR;
    });
}

impl<'a> AdditiveModel<'a> {
    fn new(inputs: TeacherInputs<'a>) -> Self {
        let (labels, matrix) = (&inputs.rows.labels, inputs.matrix);
        let (width, all_rows) =
            (choose_cell_width(FOLD_COUNT * labels.output_count()), inputs.rows.list_rows());
        let weight_cells: Vec<f32> = labels.weights.iter().flat_map(|&weight| [weight; 4]).collect();
        let (histogram, _) = matrix.build_histogram(&all_rows, &weight_cells, 4);
        let (mut bases, mut variances) = (Vec::new(), vec![1.0]);
        for column in &matrix.columns {
            let bin_weights: Vec<f64> = column.bins.clone().map(|bin| histogram[4 * bin].into()).collect();
            let (basis, start) =
                (ColumnBasis::new(&inputs.rows.columns[column.index], &bin_weights), variances.len());
            variances.extend(&basis.variances);
            bases.push((basis, start..variances.len()));
        }
        let zeros = vec![0.0; variances.len() * width];
        Self {
            inputs,
            width,
            all_rows,
            bases,
            variances,
            coefficients: zeros.clone(),
            l2_regularizations: zeros.clone(),
            gradient: zeros.clone(),
            previous_step: zeros.clone(),
            direction: zeros,
            previous_decrements: [0.0; FOLD_COUNT],
            row_cells: vec![0.0; labels.row_count * width],
            score_directions: vec![labels.create_initial_scores(); FOLD_COUNT],
        }
    }

    /// A column whose effect is larger than the mean is regularized less, as under a group lasso.
    fn set_regularization(&mut self, l2_regularization: f32) {
        let width = self.width;
        let compute_effect = |(_, functions): &(ColumnBasis, Range<usize>)| {
            let (coefficients, variances) =
                (&self.coefficients[functions.start * width..], &self.variances[functions.start..]);
            sum_by_fold(functions.len() * width, |index| {
                coefficients[index] * coefficients[index] * variances[index / width]
            })
            .map(|variance| libm::pow(variance, 0.75) + 1e-9)
        };
        let effects: Vec<[f64; FOLD_COUNT]> = self.bases.iter().map(compute_effect).collect();
        let mean_effects: [f64; FOLD_COUNT] = std::array::from_fn(|fold| {
            effects.iter().map(|effect| effect[fold]).sum::<f64>() / effects.len() as f64
        });
        for ((_, functions), effect) in self.bases.iter().zip(effects) {
            let cells = &mut self.l2_regularizations[functions.start * width..functions.end * width];
            cells.as_chunks_mut().0.fill(std::array::from_fn::<_, FOLD_COUNT, _>(|fold| {
                l2_regularization / (1.0 + ADAPTIVITY * (effect[fold] / mean_effects[fold] - 1.0)) as f32
            }));
        }
        self.previous_decrements = [0.0; FOLD_COUNT];
    }

    fn take_step(&mut self, folds: &mut [TeacherFold]) {
        let total_hessians = self.update_gradient(folds);
        self.update_direction(&total_hessians);
        self.run_line_search(folds);
    }

    /// Returns the total Hessian of each lane.
    fn update_gradient(&mut self, folds: &mut [TeacherFold]) -> Vec<f32> {
        let (inputs, width) = (self.inputs, self.width);
        folds.par_iter_mut().for_each(|fold| fold.update_derivatives(inputs));
        let mut total_hessians = vec![1.0; width];
        for output in 0..inputs.rows.labels.output_count() {
            let gradients: [&[f32]; FOLD_COUNT] =
                std::array::from_fn(|fold| &folds[fold].derivatives.gradients[output][..]);
            for (row, cell) in self.row_cells.chunks_exact_mut(width).enumerate() {
                cell.as_chunks_mut().0[output] = gradients.map(|gradients| gradients[row]);
            }
            for (index, fold) in folds.iter().enumerate() {
                total_hessians[output * FOLD_COUNT + index] =
                    fold.derivatives.hessians[output].sum() as f32 + 1e-6;
            }
        }
        let (histogram, totals) = inputs.matrix.build_histogram(&self.all_rows, &self.row_cells, width);
        self.gradient[..width].copy_from_slice(&totals);
        for ((basis, functions), column) in self.bases.iter().zip(&inputs.matrix.columns) {
            let histogram = &histogram[column.bins.start * width..column.bins.end * width];
            basis.project_gradient(
                histogram,
                &totals,
                &mut self.gradient[functions.start * width..functions.end * width],
            );
        }
        let penalties = self.coefficients.iter().zip(&self.l2_regularizations);
        self.gradient
            .iter_mut()
            .zip(penalties)
            .for_each(|(gradient, (coefficient, l2))| *gradient += l2 * coefficient);
        total_hessians
    }

    /// The Polak–Ribière direction, preconditioned by the diagonal of the Hessian.
    fn update_direction(&mut self, total_hessians: &[f32]) {
        let curvatures = self
            .variances
            .iter()
            .flat_map(|variance| total_hessians.iter().map(move |hessian| hessian * variance));
        let step: Vec<f32> = (self.gradient.iter().zip(&self.l2_regularizations).zip(curvatures))
            .map(|((gradient, l2), curvature)| -gradient / (curvature + l2))
            .collect();
        let decrements = sum_by_fold(step.len(), |index| -self.gradient[index] * step[index]);
        let overlaps = sum_by_fold(step.len(), |index| -self.gradient[index] * self.previous_step[index]);
        let momenta: [f32; FOLD_COUNT] = std::array::from_fn(|fold| match self.previous_decrements[fold] {
            0.0 => 0.0,
            previous => ((decrements[fold] - overlaps[fold]) / previous).max(0.0) as f32,
        });
        for (index, (direction, step)) in self.direction.iter_mut().zip(&step).enumerate() {
            *direction = step + momenta[index % FOLD_COUNT] * *direction;
        }
        (self.previous_step, self.previous_decrements) = (step, decrements);
    }

    /// Moves each fold along its direction, to the minimum of the quadratic approximation.
    fn run_line_search(&mut self, folds: &mut [TeacherFold]) {
        let (TeacherInputs { dispatcher, rows, matrix, .. }, width) = (self.inputs, self.width);
        let (mut bin_cells, mut offsets) =
            (vec![0.0; matrix.bin_count * width], self.direction[..width].to_vec());
        for ((basis, functions), column) in self.bases.iter().zip(&matrix.columns) {
            let bin_cells = &mut bin_cells[column.bins.start * width..column.bins.end * width];
            basis.evaluate(
                &self.direction[functions.start * width..functions.end * width],
                bin_cells,
                &mut offsets,
            );
        }
        matrix.sum_bin_cells(&mut bin_cells, offsets, &mut self.row_cells);

        let (direction, row_cells) = (&self.direction, &self.row_cells);
        let slopes = sum_by_fold(direction.len(), |index| self.gradient[index] * direction[index]);
        let l2_curvatures = sum_by_fold(direction.len(), |index| {
            self.l2_regularizations[index] * direction[index] * direction[index]
        });
        let move_fold =
            |(index, (fold, score_directions)): (usize, (&mut TeacherFold, &mut Vec<RowVector>))| {
                for (output, score_direction) in score_directions.iter_mut().enumerate() {
                    let cells = score_direction.iter_mut().zip(row_cells.chunks_exact(width));
                    cells.for_each(|(change, cell)| *change = cell[output * FOLD_COUNT + index]);
                }
                let loss_inputs = rows.labels.with_weights(&fold.training_weights);
                let curvature = l2_curvatures[index]
                    + dispatcher.compute_curvature(loss_inputs, &fold.derivatives, score_directions);
                let step_size = (-slopes[index] / curvature.max(1e-30)).clamp(0.0, MAX_STEP_SIZE) as f32;
                for (scores, score_direction) in fold.scores.iter_mut().zip(&*score_directions) {
                    dispatcher.add_scaled(score_direction, step_size, scores);
                }
                step_size
            };
        let step_sizes: Vec<f32> =
            folds.par_iter_mut().zip(&mut self.score_directions).enumerate().map(move_fold).collect();
        for (index, (coefficient, direction)) in self.coefficients.iter_mut().zip(direction).enumerate() {
            *coefficient += step_sizes[index % FOLD_COUNT] * direction;
        }
    }
}
