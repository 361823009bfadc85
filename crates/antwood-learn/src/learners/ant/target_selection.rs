//! Lets the teacher, a tree that is grown on the labels, and a constant compete for a student's targets.
//!
//! Where a few rules explain the labels, a teacher would only blur them. Where nothing explains them, as when
//! they are noise that repeats within groups, they must not be fitted.

use antwood_core::Result;

use super::colony::ColonyConfig;
use super::objective::MIN_TEACHER_ADVANTAGE;
use super::student::{ShapeLearner, Student};
use super::teacher::Teacher;
use super::tree::TreeLearner;
use super::validation::{compute_training_loss, cross_validate_greedy_student};
use crate::kernels::MAX_NUMERIC_BINS;
use crate::options::DEFAULT_MAX_CONDITIONS;

/// A tree on bins that achieves this fraction of the teacher's loss reduction may match it on raw values.
const MIN_CONTENDER_FRACTION: f64 = 0.85;

/// `student` must still have the labels as its targets. `colony` has no ants.
pub fn choose_targets(student: &mut Student, teacher: &Teacher, colony: ColonyConfig) -> Result<()> {
    let [_, tree_reduction] =
        cross_validate_greedy_student(student, &TreeLearner, DEFAULT_MAX_CONDITIONS, colony, teacher);
    let (teacher_reduction, margin) =
        (teacher.skill * teacher.constant_loss, MIN_TEACHER_ADVANTAGE * teacher.dispersion);
    if teacher_reduction <= tree_reduction.max(0.0) + margin {
        // Under a heavy tail, large leaves hide how badly the labels generalise, so they must prove a gain.
        let is_heavy_tailed = student.min_leaf_rows > student.data.min_leaf_rows;
        if tree_reduction < if is_heavy_tailed { margin } else { -margin } {
            student.use_constant_targets();
        }
        return Ok(());
    }
    // After a search on a sample, the labels of all rows refine and prune the tree in any case.
    let is_contender =
        student.sample.is_none() && tree_reduction > MIN_CONTENDER_FRACTION * teacher_reduction;
    if !is_contender
        || compute_code_length(student, colony)? > teacher.constant_loss - teacher_reduction + margin
    {
        student.use_teacher_targets(teacher);
    }
    Ok(())
}

/// The training loss plus the description length of a greedy tree with exact thresholds, in units of loss.
/// Like a held-out loss, it is the cost of transmitting the labels.
fn compute_code_length(student: &mut Student, colony: ColonyConfig) -> Result<f64> {
    let learns_ramps = std::mem::replace(&mut student.learns_ramps, false);
    let (model, _) = TreeLearner.fit_student(student, DEFAULT_MAX_CONDITIONS, colony, None)?;
    student.learns_ramps = learns_ramps;
    let condition_length =
        student.objective.compute_ramp_penalty(MAX_NUMERIC_BINS, 1) * student.objective.dispersion;
    Ok(compute_training_loss(student, &model)? + condition_length * model.conditions() as f64)
}
