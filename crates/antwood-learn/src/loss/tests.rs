//! Compares the SIMD losses with their definitions, and with the scalar losses.

use antwood_core::Target;
use rand::RngExt;

use super::*;
use crate::kernels::test_cases::{TestCase, assert_close, get_row, iter_test_cases};
use crate::kernels::{Derivatives, RowVector};

/// The class counts of a regression, a binary and a multiclass target.
const CLASS_COUNTS: [usize; 3] = [0, 2, 5];

fn generate_targets(case: &mut TestCase, class_count: usize) -> (WeightedTargets, EncodedTargets) {
    let classes = (0..class_count).map(|class| class.to_string()).collect();
    let mut targets = WeightedTargets::empty(Target { classes, ..Target::default() });
    for row in 0..case.row_count {
        let value = if targets.target.kind().is_classification() {
            case.rng.random_range(0..class_count) as f64
        } else {
            case.rng.random_range(30.0..70.0)
        };
        targets.push(row, value, case.rng.random_range(0.0..2.0), 1);
    }
    let encoded = EncodedTargets::new(&targets, (50.0, 10.0));
    (targets, encoded)
}

fn compute_reference_loss(loss: Loss, scores: &[f64], targets: &[f64]) -> f64 {
    match loss.0 {
        LossKind::Squared => (scores[0] - targets[0]).powi(2) / 2.0,
        LossKind::Logistic => scores[0].exp().ln_1p() - targets[0] * scores[0],
        LossKind::Softmax => {
            let true_class_score: f64 =
                scores.iter().zip(targets).map(|(score, target)| score * target).sum();
            scores.iter().map(|score| score.exp()).sum::<f64>().ln() - true_class_score
        }
    }
}

/// What a model predicts for a row with these fitted `scores`.
fn compute_prediction(encoded: &EncodedTargets, scores: &[f64]) -> Vec<f64> {
    let (offset, scale) = encoded.score_transform;
    let scores: Vec<f64> = scores.iter().map(|score| offset + scale * score).collect();
    let apply_softmax = |scores: &[f64]| {
        let exponential_sum: f64 = scores.iter().map(|score| score.exp()).sum();
        scores.iter().map(|score| score.exp() / exponential_sum).collect()
    };
    match encoded.loss.get_link() {
        Link::Identity => scores,
        Link::Logistic => apply_softmax(&[0.0, scores[0]]),
        Link::Softmax => apply_softmax(&scores),
        Link::Shares => unreachable!("no loss has this link"),
    }
}

#[test]
fn losses_match_their_definitions_and_derivatives_match_finite_differences() {
    const STEP: f64 = 1e-3;
    for class_count in CLASS_COUNTS {
        for mut case in iter_test_cases() {
            let (_, encoded) = generate_targets(&mut case, class_count);
            let (inputs, output_count) = (encoded.with_weights(&encoded.weights), encoded.output_count());
            let scores = case.generate_vectors(output_count, -9.0..9.0);
            let directions = case.generate_vectors(output_count, -1.0..1.0);
            let (mut derivatives, mut row_losses) =
                (Derivatives::new(case.row_count, output_count), case.create_zeros());
            let total_loss = case.dispatcher.compute_loss_and_derivatives(inputs, &scores, &mut derivatives);
            assert_eq!(total_loss, case.dispatcher.compute_row_losses(inputs, &scores, &mut row_losses));

            let compute_loss = |row: usize, direction: &[f64], step: f64| {
                let mut scores = get_row(&scores, row);
                scores.iter_mut().zip(direction).for_each(|(score, direction)| *score += step * direction);
                let loss = compute_reference_loss(encoded.loss, &scores, &get_row(&encoded.values, row));
                f64::from(encoded.weights[row]) * loss
            };
            let estimate_curvature = |row, direction: &[f64]| {
                let [above, center, below] =
                    [STEP, 0.0, -STEP].map(|step| compute_loss(row, direction, step));
                (above - 2.0 * center + below) / STEP.powi(2)
            };
            assert_close(total_loss, case.sum_rows(|row| compute_loss(row, &[], 0.0)), 1e-5);
            assert_close(
                case.dispatcher.compute_curvature(inputs, &derivatives, &directions),
                case.sum_rows(|row| estimate_curvature(row, &get_row(&directions, row))),
                1e-4,
            );
            for (row, output) in (0..case.row_count).zip((0..output_count).cycle()) {
                let axis: Vec<f64> = (0..output_count).map(|other| f64::from(other == output)).collect();
                let gradient =
                    (compute_loss(row, &axis, STEP) - compute_loss(row, &axis, -STEP)) / (2.0 * STEP);
                assert_close(row_losses[row], compute_loss(row, &axis, 0.0), 1e-5);
                assert_close(derivatives.gradients[output][row], gradient, 1e-5);
                assert_close(derivatives.hessians[output][row], estimate_curvature(row, &axis), 1e-5);
            }
        }
    }
}

#[test]
fn scalar_and_simd_forms_agree() {
    for class_count in CLASS_COUNTS {
        for mut case in iter_test_cases() {
            let (targets, encoded) = generate_targets(&mut case, class_count);
            let (inputs, output_count) = (encoded.with_weights(&encoded.weights), encoded.output_count());
            let scores = case.generate_vectors(output_count, -9.0..9.0);
            let (mut derivatives, mut row_losses) =
                (Derivatives::new(case.row_count, output_count), case.create_zeros());
            case.dispatcher.compute_loss_and_derivatives(inputs, &scores, &mut derivatives);
            case.dispatcher.compute_row_losses(inputs, &scores, &mut row_losses);
            let (loss, (_, target_std)) = (encoded.loss, encoded.score_transform);
            for (row, (&target, weight)) in targets.values.iter().zip(&targets.weights).enumerate() {
                let prediction = compute_prediction(&encoded, &get_row(&scores, row));
                assert_close(
                    row_losses[row],
                    weight * loss.compute_row_loss(&prediction, target, target_std),
                    1e-5,
                );
                for (output, gradients) in derivatives.gradients.iter().enumerate() {
                    let gradient = loss.compute_row_gradient(&prediction, target, target_std, output);
                    assert_close(gradients[row], weight * gradient, 1e-5);
                }
            }
        }
    }
}

#[test]
fn initial_scores_have_zero_total_gradient() {
    for class_count in CLASS_COUNTS {
        for mut case in iter_test_cases().filter(|case| case.row_count > 100) {
            let (targets, _) = generate_targets(&mut case, class_count);
            let encoded = EncodedTargets::new(&targets, targets.compute_standardization());
            let scores: Vec<RowVector> = encoded
                .initial_scores
                .iter()
                .map(|&score| RowVector::filled(case.row_count, score as f32))
                .collect();
            let inputs = encoded.with_weights(&encoded.weights);
            let mut derivatives = Derivatives::new(case.row_count, encoded.output_count());
            case.dispatcher.compute_loss_and_derivatives(inputs, &scores, &mut derivatives);
            for gradients in &derivatives.gradients {
                assert_close(gradients.sum() / encoded.total_weight, 0.0, 1e-5);
            }
        }
    }
}
