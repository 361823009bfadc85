//! Refits a tree that was fitted on a sample, by scanning all rows.

use antwood_core::{Model, Result, Target};

use super::convert_to_model;
use crate::learners::ant::alternating::optimizer::TreeOptimizer;
use crate::learners::ant::candidate_tree::Split;
use crate::learners::ant::student::Student;
use crate::learners::ant::threshold_windows::{get_model_children, scan_thresholds};
use crate::out_of_core::{FullDataScanner, FullDataStatistics};
use crate::split::Condition;

/// The model without its prediction range, so that its gradients are those of its scores.
fn convert_to_unclamped_model(student: &Student, optimizer: &mut TreeOptimizer<Condition>) -> Result<Model> {
    let model = convert_to_model(student, optimizer)?;
    let target = Target { range: None, ..model.target().clone() };
    Model::new(
        target,
        model.link(),
        model.columns().to_vec(),
        model.nodes().to_vec(),
        model.provenance().clone(),
    )
}

/// Moves the thresholds and refits the coefficients, as far as the time limit allows. Returns the statistics
/// of the tree's nodes, if there was time to compute them.
pub fn refit_on_full_data<'a>(
    student: &'a Student,
    optimizer: &mut TreeOptimizer<'a, Condition>,
    scanner: &mut FullDataScanner,
) -> Result<Option<FullDataStatistics>> {
    let model = convert_to_unclamped_model(student, optimizer)?;
    let is_active =
        |split: &Split<Condition>, row: usize| optimizer.activations.get_path_weights(split.node)[row] > 0.0;
    for (index, test) in scan_thresholds(student, &optimizer.tree, &model, is_active, scanner)? {
        optimizer.tree.splits[index].condition.gate.test = test;
    }
    optimizer.problem.targets = &student.all_rows.binned.labels;
    optimizer.update_scores();
    // Two thresholds on one column can meet, which leaves no rows between them.
    optimizer.remove_undersized_splits();
    if student.context.monitor.should_stop(1.0) {
        return Ok(None);
    }
    let model = convert_to_unclamped_model(student, optimizer)?;
    let full_statistics = scanner.scan_statistics(&model)?;
    if optimizer.tree.splits.is_empty() {
        return Ok(Some(full_statistics));
    }
    let (sample, targets) = (&student.context.training_set.table, &student.data.capped_targets);
    let sample_statistics = FullDataStatistics::compute(&model, sample, targets, scanner.standardization)?;
    // The sample provides the curvature of the loss, and a linear correction gives it the gradient of all
    // rows.
    let compute_differences = |(full, sample): (&Vec<f64>, &Vec<f64>)| -> Vec<f64> {
        let differences = full.iter().zip(sample).map(|(full, sample)| scanner.weight_scale * full - sample);
        match &differences.collect::<Vec<_>>()[..] {
            [difference] => vec![student.data.class_order.get_score_sign() * difference],
            differences => student.data.class_order.encode(differences),
        }
    };
    let differences: Vec<Vec<f64>> = full_statistics
        .node_gradients
        .iter()
        .zip(&sample_statistics.node_gradients)
        .map(compute_differences)
        .collect();
    let mut gradient_correction = Vec::new();
    for (output, &root_difference) in differences[0].iter().enumerate() {
        gradient_correction.push(root_difference);
        for (index, split) in optimizer.tree.splits.iter().enumerate() {
            let right_fraction = f64::from(optimizer.activations.get_split(split.id).right_fraction);
            let [left, right] = get_model_children(index).map(|node| differences[node][output]);
            gradient_correction.push((1.0 - right_fraction) * right - right_fraction * left);
        }
    }
    // The regularization is now relative to all rows, but must still bound a leaf that is pure in the sample.
    optimizer.problem.objective.l2_regularization *=
        (scanner.weight_scale / scanner.rows_per_weight).max(0.05);
    optimizer.refit_with_gradient_correction(gradient_correction);
    Ok(Some(full_statistics))
}
