//! Estimates a student's skill on held-out rows, without repeating its search in every fold.
//!
//! The estimate is its training skill minus an optimism: how much a greedy student of the same size loses
//! between the training rows and the held-out rows of the teacher's folds.

use antwood_core::{HeldOutSkill, Model, Result};
use rayon::prelude::*;

use super::colony::ColonyConfig;
use super::student::{ShapeLearner, Student};
use super::teacher::{Teacher, TeacherFold};
use super::tree::TreeLearner;
use crate::split::round_to_power_of_ten;

/// With more rows, the optimism is small for either shape, and a tree's is far quicker to measure.
const MAX_ROWS_FOR_OWN_SHAPE: usize = 3000;

/// The loss of `model` on the labels of all rows.
pub fn compute_training_loss(student: &Student, model: &Model) -> Result<f64> {
    let (labels, targets) = (&student.data.all_rows.labels, &student.data.capped_targets);
    let (predictions, (_, target_std)) =
        (model.predict(&student.context.training_set.table)?, labels.score_transform);
    let compute_loss = |row: usize| {
        targets.weights[row]
            * labels.loss.compute_row_loss(predictions.output(row), targets.values[row], target_std)
    };
    Ok((0..targets.rows.len()).map(compute_loss).sum())
}

/// How much greedy students of `size` reduce the labels' loss, on their training rows and on held-out rows.
pub fn cross_validate_greedy_student(
    student: &Student,
    learner: &dyn ShapeLearner,
    size: usize,
    colony: ColonyConfig,
    teacher: &Teacher,
) -> [f64; 2] {
    let rows = student.get_search_rows().binned;
    let validate_fold = |fold: &TeacherFold| {
        let targets = student.mixture.create_targets(
            student.context.dispatcher,
            rows,
            &fold.scores,
            &fold.training_weights,
        );
        learner.validate_greedy_student(student, size, colony, fold, &targets)
    };
    let reductions: Vec<[f64; 2]> = teacher.folds.par_iter().map(validate_fold).collect();
    let sum_reductions = |part: usize| reductions.iter().map(|reduction| reduction[part]).sum::<f64>();
    // Each row is a training row in all folds but one.
    [sum_reductions(0) / (reductions.len() - 1) as f64, sum_reductions(1)]
}

/// `None` if the time limit has expired.
pub fn estimate_held_out_skill(
    student: &Student,
    learner: &dyn ShapeLearner,
    colony: ColonyConfig,
    teacher: &Teacher,
    model: &Model,
) -> Result<Option<HeldOutSkill>> {
    let (context, search_labels) = (student.context, &student.get_search_rows().binned.labels);
    let learner = if search_labels.row_count > MAX_ROWS_FOR_OWN_SHAPE { &TreeLearner } else { learner };
    let [training_reduction, held_out_reduction] =
        cross_validate_greedy_student(student, learner, model.conditions(), colony, teacher);
    if context.monitor.get_stop_reason().is_some() {
        return Ok(None);
    }
    let optimism = (training_reduction - held_out_reduction) / teacher.constant_loss;

    let all_labels = &student.all_rows.binned.labels;
    let constant_loss =
        all_labels.compute_loss(context.dispatcher, &all_labels.create_initial_scores(), &all_labels.weights);
    // A single leaf is the constant prediction, even if outliers have moved its mean.
    let training_loss =
        if model.conditions() == 0 { constant_loss } else { compute_training_loss(student, model)? };
    let training_skill = 1.0 - training_loss / constant_loss;
    // The optimism is inversely proportional to the number of rows.
    let model_skill =
        training_skill - optimism.max(0.0) * search_labels.total_weight / all_labels.total_weight;
    let [model, teacher] = [model_skill, teacher.skill].map(|skill| round_to_power_of_ten(skill, -3));
    Ok((model_skill.is_finite() && teacher.is_finite()).then_some(HeldOutSkill { model, teacher }))
}
