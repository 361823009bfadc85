//! The teacher's boosted trees, which add the steps and interactions that the additive model lacks.

use rayon::prelude::*;

use super::fold::{EarlyStopping, TeacherFold, TeacherInputs, run_with_early_stopping};
use crate::kernels::RowVector;
use crate::learners::ant::objective::{Objective, TEACHER_NOISE};
use crate::learners::ant::partition::{LeafLoss, NodeScanner, RowCells, ScanBuffers, Subtree};
use crate::loss::Loss;
use crate::options::FitOptions;

/// The maximum number of rounds is this divided by rows times columns, within the next two bounds.
const BOOSTING_WORK: usize = 5_000_000;
const MIN_ROUNDS: usize = 8;
const MAX_ROUNDS: usize = 30;
const STALLED_ROUNDS: usize = 3;
/// The loss and the routing of a row take as long as this many columns.
const ROW_WORK_IN_COLUMNS: usize = 10;
const SPLITS_PER_TREE: usize = 15;
const MAX_LEARNING_RATE: f64 = 0.6;
/// The learning rate times the maximum number of rounds.
const TOTAL_LEARNING_RATE: f64 = 9.0;
const MIN_LEAF_ROWS: f64 = 5.0;
const L2_REGULARIZATION: f64 = 3.0;
/// The maximum change in a score from one tree.
const MAX_STEP: f64 = 3.0;

/// Adds trees to the scores of `folds` while their held-out loss falls, and returns that loss.
pub fn fit_boosted_trees(inputs: TeacherInputs, folds: &mut [TeacherFold]) -> f64 {
    let labels = &inputs.rows.labels;
    let mut states: Vec<(Vec<u32>, ScanBuffers)> =
        folds.iter().map(|fold| (fold.list_training_rows(), ScanBuffers::default())).collect();
    let work_per_round = labels.row_count
        * (inputs.matrix.columns.len() + ROW_WORK_IN_COLUMNS)
        * labels.output_count().div_ceil(2);
    let max_rounds = (BOOSTING_WORK / work_per_round).clamp(MIN_ROUNDS, MAX_ROUNDS);
    // With fewer rounds, each must go further.
    let learning_rate = (TOTAL_LEARNING_RATE / max_rounds as f64).min(MAX_LEARNING_RATE);
    run_with_early_stopping(
        inputs,
        folds,
        EarlyStopping { max_rounds, stalled_rounds: STALLED_ROUNDS },
        |folds, held_out_loss| {
            let dispersion = labels.loss.compute_dispersion(held_out_loss, labels.total_weight);
            let objective = Objective::new(&FitOptions::default(), 1, dispersion)
                .with_noise(TEACHER_NOISE)
                .with_l2_regularization(L2_REGULARIZATION);
            folds.par_iter_mut().zip(&mut states).for_each(|(fold, (rows, buffers))| {
                add_tree(inputs, &objective, learning_rate, fold, rows, buffers);
            });
        },
    )
}

/// Grows one tree for all outputs by least squares on the gradients, and takes a Newton step in each leaf.
fn add_tree(
    inputs: TeacherInputs,
    objective: &Objective,
    learning_rate: f64,
    fold: &mut TeacherFold,
    rows: &[u32],
    buffers: &mut ScanBuffers,
) {
    let TeacherInputs { dispatcher, rows: binned_rows, matrix, .. } = inputs;
    fold.update_derivatives(inputs);
    let TeacherFold { scores, derivatives, .. } = fold;
    let (gradients, hessians) = (&derivatives.gradients, &derivatives.hessians);
    let mut mean_hessians = RowVector::filled(binned_rows.labels.row_count, 0.0);
    hessians
        .iter()
        .for_each(|output| dispatcher.add_scaled(output, 1.0 / hessians.len() as f32, &mut mean_hessians));
    let cells = &RowCells::new(&binned_rows.counts, &mean_hessians, gradients);
    let mut zero_mean_sums = vec![0.0; cells.sum_count];
    zero_mean_sums[0] = 1.0;
    let leaf_loss = &LeafLoss::new(Loss::SQUARED, &zero_mean_sums, objective);
    let (columns, min_leaf_rows) = (&binned_rows.columns[..], MIN_LEAF_ROWS);
    let scanner = NodeScanner {
        dispatcher,
        columns,
        matrix,
        cells,
        leaf_loss,
        objective,
        min_leaf_rows,
        required_signs: &[],
    };

    let mut tree = Subtree::from_root(scanner.scan_root(rows.to_vec(), buffers));
    for _ in 0..SPLITS_PER_TREE {
        let Some((leaf, candidate)) = tree.find_best_candidate() else { break };
        let leaf = tree.find_mut(&leaf).expect("the candidate is from this tree");
        leaf.set_split(&scanner, candidate.condition, candidate.penalty, buffers);
    }
    tree.route_rows(&scanner, &binned_rows.list_rows(), &mut |leaf, rows| {
        let sums = leaf.get_sums();
        for ((scores, gradient), output_hessians) in scores.iter_mut().zip(&sums[1..]).zip(hessians) {
            let hessian = match hessians.len() {
                1 => sums[0],
                _ => leaf.rows.iter().map(|&row| output_hessians[row as usize]).sum::<f32>().into(),
            };
            let step = (-learning_rate * gradient / (hessian.max(0.0) + objective.l2_regularization))
                .clamp(-MAX_STEP, MAX_STEP) as f32;
            let scores = &mut scores[..];
            rows.iter().for_each(|&row| scores[row as usize] += step);
        }
    });
}
