//! Converts a routed tree to a model: gives its leaves their final values, and its splits their terms.

use antwood_core::{BranchGate, Model, Provenance, Result, Test};

use super::ramps::choose_ramps;
use super::routed_tree::{LeafTargets, RoutedTree, convert_term_to_crisp};
use crate::builder::{BinaryTreeBuilder, ModelBuilder};
use crate::learners::ant::partition::{LeafLoss, RowCells};
use crate::learners::ant::student::Student;
use crate::learners::ant::unbin::{create_ramp_test, label_learned_ramp};
use crate::split::{Condition, get_decimal_exponent, round_to_power_of_ten};

/// A leaf is shrunk toward the teacher as if that were this many rows, times its fraction in the targets.
const TEACHER_ROW_COUNT: f64 = 150.0;
/// The nats that this may cost on its rows. About the same bounds a 90% likelihood interval.
const MAX_SHRINKAGE_LOSS: f64 = 1.35;
/// A probability is a multiple of this power of ten.
const MIN_PROBABILITY_EXPONENT: i32 = -9;

/// By node, the mean of each leaf's labels, shrunk toward the teacher's mean on its rows.
pub fn compute_final_predictions(routed: &RoutedTree, labels: &LeafTargets) -> Vec<Vec<f64>> {
    let (rows, mut sums) = (&routed.student.all_rows, routed.sum_leaves(&labels.cells));
    if let Some(teacher_targets) = &rows.teacher_targets {
        let teacher_sums = routed.sum_leaves(&RowCells::from_targets(&rows.binned.counts, teacher_targets));
        let teacher_weight = TEACHER_ROW_COUNT * (1.0 - routed.student.mixture.label_fraction);
        for (sums, teacher_sums) in sums.iter_mut().zip(teacher_sums).filter(|(sums, _)| sums[0] > 0.0) {
            *sums = shrink_sums(sums, &teacher_sums, teacher_weight, &labels.leaf_loss);
        }
    }
    routed.compute_predictions(&sums, &labels.leaf_loss)
}

/// Moves the mean of `sums` toward that of `teacher_sums`, as far as its rows do not contradict the result.
/// The weight is unchanged, so that pooled leaves stay calibrated.
fn shrink_sums(sums: &[f64], teacher_sums: &[f64], teacher_weight: f64, leaf_loss: &LeafLoss) -> Vec<f64> {
    let mix_sums = |fraction: f64| -> Vec<f64> {
        sums.iter().zip(teacher_sums).map(|(sum, teacher_sum)| sum + fraction * (teacher_sum - sum)).collect()
    };
    let compute_loss = |mixed: &[f64]| {
        leaf_loss.loss.compute_group_loss(sums, &leaf_loss.compute_prediction(mixed), 0.0)
            / leaf_loss.dispersion
    };
    let fractions = std::iter::successors(Some(teacher_weight / (teacher_weight + sums[0])), |fraction| {
        Some(0.8 * fraction)
    });
    let is_plausible = |mixed: &Vec<f64>| compute_loss(mixed) <= compute_loss(sums) + MAX_SHRINKAGE_LOSS;
    fractions.take(20).map(mix_sums).find(is_plausible).unwrap_or_else(|| sums.to_vec())
}

/// The power of ten to which leaves are rounded. For probabilities it is a thousandth, unless the rarest class
/// needs less for two significant digits.
fn choose_rounding_exponent(student: &Student) -> i32 {
    let targets = &student.context.training_set.targets;
    if !targets.kind().is_classification() {
        return student.get_rounding_exponent();
    }
    let min_weight = targets.compute_class_weights().into_iter().fold(f64::MAX, f64::min);
    (get_decimal_exponent(min_weight / targets.weights.iter().sum::<f64>()) - 1).min(-3)
}

/// A leaf's contribution, rounded so that the printed values are the model's own.
fn convert_prediction(student: &Student, prediction: &[f64], exponent: i32) -> Vec<f64> {
    let targets = &student.all_rows.targets;
    if !targets.loss.is_classification() {
        let ((offset, scale), [min, max]) = (targets.score_transform, student.compute_target_range());
        return vec![round_to_power_of_ten(offset + scale * prediction[0], exponent).clamp(min, max)];
    }
    let first_probability = 1.0 - prediction.iter().sum::<f64>();
    student
        .data
        .class_order
        .decode(&round_probabilities(&[&[first_probability], prediction].concat(), exponent))
}

/// Rounds to `10^exponent`, or to one significant digit if that is finer. The largest probability takes the
/// remainder, and more digits are kept if that would distort it.
pub fn round_probabilities(probabilities: &[f64], exponent: i32) -> Vec<f64> {
    let largest =
        (0..probabilities.len()).min_by(|&a, &b| probabilities[b].total_cmp(&probabilities[a])).unwrap_or(0);
    let mut rounded = Vec::new();
    for extra_digits in 0..=-MIN_PROBABILITY_EXPONENT {
        let round_probability = |&probability: &f64| {
            let exponent = get_decimal_exponent(probability).min(exponent) - extra_digits;
            round_to_power_of_ten(probability, exponent.max(MIN_PROBABILITY_EXPONENT)).max(1e-9)
        };
        rounded = probabilities.iter().map(round_probability).collect();
        rounded[largest] = 0.0;
        let remainder = round_to_power_of_ten(1.0 - rounded.iter().sum::<f64>(), MIN_PROBABILITY_EXPONENT);
        let is_faithful = rounded.iter().all(|&other| other <= remainder)
            && (remainder / probabilities[largest] - 1.0).abs() < 0.02;
        rounded[largest] = remainder;
        if is_faithful {
            break;
        }
    }
    rounded
}

/// The crisp model whose leaves have these `predictions`, by node.
pub fn build_crisp_model(routed: &RoutedTree, predictions: &[Vec<f64>]) -> Result<Model> {
    let (student, tree, model_nodes) = (routed.student, &routed.tree, routed.tree.map_model_nodes());
    let training_set = student.context.training_set;
    let contributions = (!tree.splits.is_empty()).then(|| {
        let exponent = choose_rounding_exponent(student);
        let mut contributions = vec![Vec::new(); 2 * tree.split_count() + 1];
        tree.iter_leaves().for_each(|leaf| {
            contributions[model_nodes[leaf]] = convert_prediction(student, &predictions[leaf], exponent)
        });
        contributions
    });
    let splits = tree.splits.iter().map(|split| (model_nodes[split.node], split.condition.clone())).collect();
    let builder =
        BinaryTreeBuilder { link: ModelBuilder::get_empirical_link(training_set), splits, contributions };
    builder.into_model(training_set, Provenance { counts_by_path: true, ..student.build_provenance() })
}

/// `condition`, with the declared term that it stands for, if any.
fn restore_declared_term(student: &Student, condition: &Condition) -> Condition {
    let mut restored = condition.clone();
    let terms = &student.context.training_set.get_column(condition.feature).terms;
    if !student.context.options.crisp
        && let Some(term) = terms.iter().find(|term| convert_term_to_crisp(term) == condition.gate.test)
    {
        restored.gate.test = Test::Is(term.clone());
    }
    restored
}

/// The final model. It has the node summaries of the crisp one, so each row counts once.
pub fn build_model(routed: &RoutedTree, predictions: &[Vec<f64>]) -> Result<Model> {
    let (student, crisp_model) = (routed.student, build_crisp_model(routed, predictions)?);
    let mut conditions: Vec<Condition> =
        routed.tree.splits.iter().map(|split| restore_declared_term(student, &split.condition)).collect();
    let ramps = choose_ramps(routed, &conditions, predictions);
    for (condition, ramp) in conditions.iter_mut().zip(ramps) {
        if let Some(ramp) = ramp {
            condition.gate.test = create_ramp_test(ramp);
            *condition = label_learned_ramp(student.context.training_set, condition);
        }
    }
    let mut nodes = crisp_model.nodes().to_vec();
    for split in nodes.iter_mut().flat_map(|node| &mut node.splits) {
        let Condition { gate, inverse_test, .. } = &conditions[(split.branches[0].child - 1) / 2];
        if !gate.test.is_fuzzy() {
            continue;
        }
        let tests = [inverse_test.clone().unwrap_or_else(|| gate.test.inverse()), gate.test.clone()];
        for branch in &mut split.branches {
            if let BranchGate::Single(gate) = &mut branch.gate {
                gate.test = tests[(branch.child - 1) % 2].clone();
            }
        }
        // A row at the midpoint takes the first branch, which must be the one that its crisp test gave it.
        split.branches.sort_by_key(|branch| (branch.child % 2 == 0) == inverse_test.is_some());
    }
    let (target, columns) = (crisp_model.target().clone(), crisp_model.columns().to_vec());
    Model::new(target, crisp_model.link(), columns, nodes, crisp_model.provenance().clone())
}
