//! Converts a fitted tree to a model: computes each node's contribution, and labels the learned ramps.

use antwood_core::{Model, Result, Target};

use crate::builder::BinaryTreeBuilder;
use crate::learners::ant::alternating::optimizer::{Problem, TreeOptimizer};
use crate::learners::ant::student::Student;
use crate::learners::ant::unbin::label_learned_ramp;
use crate::split::{Condition, round_to_power_of_ten};

/// The power of ten to which log odds are rounded.
const LOG_ODDS_EXPONENT: i32 = -2;

/// Rounds `range` toward its middle, so that it does not disclose the targets of two rows.
fn round_inward(range: [f64; 2], exponent: i32) -> [f64; 2] {
    let [min, max] = [(range[0], 1.0), (range[1], -1.0)].map(|(end, inward)| {
        let rounded = round_to_power_of_ten(end, exponent);
        let is_inside = inward * (rounded - end) >= 0.0;
        if is_inside {
            rounded
        } else {
            round_to_power_of_ten(rounded + inward * libm::exp10(exponent.into()), exponent)
        }
    });
    if min < max { [min, max] } else { range }
}

/// This may adjust the coefficients in `optimizer`, so that the monotonic constraints survive rounding.
pub fn convert_to_model(student: &Student, optimizer: &mut TreeOptimizer<Condition>) -> Result<Model> {
    let (Problem { targets, .. }, provenance) = (optimizer.problem, student.build_provenance());
    let training_set = student.context.training_set;
    if optimizer.tree.splits.is_empty() {
        return BinaryTreeBuilder::with_empirical_leaves(training_set, Vec::new())
            .into_model(training_set, provenance);
    }
    let ((offset, scale), is_classification) = (targets.score_transform, targets.loss.is_classification());
    // Contributions are rounded to this power of ten, so that the printed values are the model's own.
    let exponent = if is_classification { LOG_ODDS_EXPONENT } else { student.get_rounding_exponent() };
    optimizer.enforce_monotonicity(libm::exp10(exponent.into()) / 2.0 / scale);

    let (tree, class_order) = (&optimizer.tree, &student.data.class_order);
    let convert_coefficients = |basis: usize| -> Vec<f64> {
        match tree.get_coefficients(basis) {
            [score] => vec![scale * class_order.get_score_sign() * score],
            scores => class_order.decode(scores),
        }
    };
    let round_scores = |scores: &Vec<f64>| -> Vec<f64> {
        scores.iter().map(|&score| round_to_power_of_ten(score, exponent)).collect()
    };
    let mut contributions: Vec<Vec<f64>> =
        vec![convert_coefficients(0).iter().map(|intercept| offset + intercept).collect()];
    let (model_nodes, mut splits) = (tree.map_model_nodes(), Vec::new());
    for (index, split) in tree.splits.iter().enumerate() {
        let (parent, right_fraction) =
            (model_nodes[split.node], f64::from(optimizer.activations.get_split(split.id).right_fraction));
        // A node's rounding error moves to the children of its first split, so errors do not add up on a path.
        let rounded = round_scores(&contributions[parent]);
        let errors: Vec<f64> =
            contributions[parent].iter().zip(&rounded).map(|(exact, rounded)| exact - rounded).collect();
        contributions[parent] = rounded;
        for gate in [0.0, 1.0] {
            let coefficients = convert_coefficients(index + 1).into_iter().zip(&errors);
            contributions.push(
                coefficients
                    .map(|(coefficient, error)| (gate - right_fraction) * coefficient + error)
                    .collect(),
            );
        }
        splits.push((parent, label_learned_ramp(training_set, &split.condition)));
    }
    let contributions = contributions.iter().map(round_scores).collect();
    let builder =
        BinaryTreeBuilder { link: targets.loss.get_link(), splits, contributions: Some(contributions) };
    let model = builder.into_model(training_set, provenance)?;
    // A sum of contributions can leave the range of the target.
    let target = Target {
        range: (!is_classification).then(|| round_inward(student.compute_target_range(), exponent)),
        ..model.target().clone()
    };
    Model::new(
        target,
        model.link(),
        model.columns().to_vec(),
        model.nodes().to_vec(),
        model.provenance().clone(),
    )
}
