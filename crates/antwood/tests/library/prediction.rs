//! Prediction compared with a reference implementation that evaluates the model's definition row by row.

use crate::*;

fn evaluate_reference_gate(gate: &Gate, table: &Table, row: usize) -> f64 {
    let values = &table.column(&gate.column).unwrap().values;
    let evaluate_ramp = |ramp: Ramp, x: f64| {
        if x <= ramp.from {
            0.0
        } else if x >= ramp.to {
            1.0
        } else {
            (x - ramp.from) / (ramp.to - ramp.from)
        }
    };
    let compute_membership = |term: &Term, x| {
        term.rises
            .map_or(1.0, |ramp| evaluate_ramp(ramp, x))
            .min(term.falls.map_or(1.0, |ramp| 1.0 - evaluate_ramp(ramp, x)))
    };
    match (&gate.test, values) {
        _ if values.is_missing(row) => f64::from(gate.takes_missing),
        (Test::AtMost(threshold), Values::Numbers(cells)) => f64::from(cells[row] <= *threshold),
        (Test::Above(threshold), Values::Numbers(cells)) => f64::from(cells[row] > *threshold),
        (Test::Is(term), Values::Numbers(cells)) => compute_membership(term, cells[row]),
        (Test::IsNot(term), Values::Numbers(cells)) => 1.0 - compute_membership(term, cells[row]),
        (Test::In(levels), Values::Categories(cells)) => {
            f64::from(levels.iter().any(|level| Some(level.as_str()) == cells.level(row)))
        }
        (Test::NotIn(_), _) => 1.0 - evaluate_reference_gate(&gate.inverse(), table, row),
        (predicate, _) => f64::from(*predicate == Test::Present),
    }
}

fn accumulate_reference_scores(
    model: &Model,
    node_index: usize,
    path_weight: f64,
    table: &Table,
    row: usize,
    scores: &mut [f64],
) {
    let node = &model.nodes()[node_index];
    scores.iter_mut().zip(&node.contribution).for_each(|(score, value)| *score += path_weight * value);
    for branch in node.branches() {
        accumulate_reference_scores(
            model,
            branch.child,
            path_weight * evaluate_reference_gate(branch.gate.single().unwrap(), table, row),
            table,
            row,
            scores,
        );
    }
}

#[test]
fn output_is_the_link_function_of_the_path_weighted_sum() {
    for (learner, is_regression) in iter_learner_task_pairs() {
        let model = fit_model(&generate_mixed_table(1, 500, is_regression), learner);
        let test_table = generate_mixed_table(2, 300, is_regression);
        let predictions = model.predict(&test_table).unwrap();
        for row in 0..test_table.rows() {
            let mut expected = vec![0.0; model.scores()];
            accumulate_reference_scores(&model, 0, 1.0, &test_table, row, &mut expected);
            if model.link() == Link::Softmax {
                let total: f64 = expected.iter().map(|score| score.exp()).sum();
                expected.iter_mut().for_each(|score| *score = score.exp() / total);
            }
            assert!(
                predictions
                    .output(row)
                    .iter()
                    .zip(&expected)
                    .all(|(actual, expected)| (actual - expected).abs() < 1e-9)
            );
        }
    }
}

#[test]
fn crisp_tree_predictions_equal_the_routed_sums_exactly() {
    // More rows than the crisp predictor partitions in one block.
    let test_table = generate_mixed_table(2, 8300, false);
    for learner in ["learner=cart", "learner=id3", "learner=rsh2", "learner=hacrs"] {
        let model = fit_model(&generate_mixed_table(1, 300, false), learner);
        let mut scores = vec![vec![0.0; model.scores()]; test_table.rows()];
        let accumulate_scores = |node: usize, rows: std::ops::Range<usize>, path_weights: &[f64]| {
            for (row_scores, weight) in scores[rows].iter_mut().zip(path_weights) {
                let values = &model.nodes()[node].contribution;
                row_scores.iter_mut().zip(values).for_each(|(score, value)| *score += weight * value);
            }
        };
        model.route(&test_table, accumulate_scores).unwrap();
        let expected: Vec<f64> = scores.iter().flat_map(|scores| model.output(scores)).collect();
        assert!(model.predict(&test_table).unwrap().into_outputs() == expected, "{learner}");
    }
}

#[test]
fn classify_agrees_with_predict() {
    // Few distinct feature values and balanced classes produce many exact ties.
    let tied_table = build_table([
        Column::numbers("x", (0..64).map(|row| f64::from(row / 8))),
        build_class_target(&("01".repeat(24) + &"1".repeat(16))),
    ]);
    for (learner, table) in iter_all_learners()
        .flat_map(|learner| [(learner, tied_table.clone()), (learner, generate_mixed_table(3, 300, false))])
    {
        let Ok(Fitted { model, .. }) = try_fit(&table, learner) else {
            assert_eq!(learner, "learner=adtree");
            continue;
        };
        let class_indices = model.classify(&table).unwrap().0;
        assert_eq!(
            class_indices.iter().map(|&class| &*model.target().classes[class as usize]).collect::<String>(),
            predict_classes(&model, &table)
        );
    }
}

#[test]
fn levels_are_matched_by_the_saved_matching_mode() {
    let test_table =
        build_table([Column::categories("x", ["North", " north ", "NORTH.", "1234", "1234.0", "elsewhere"])]);
    for (matching, expected) in [(Matching::IgnoreCase, "111110"), (Matching::Exact, "010110")] {
        let levels = ["north", "01234", "south"].map(str::to_owned).into();
        let categories = Categories { levels, codes: vec![0, 1, 2, 2, 2], ordered: false, matching };
        let model = fit_model(
            &build_table([Column::new("x", Values::Categories(categories)), build_class_target("11000")]),
            "",
        );
        assert_eq!(predict_classes(&Model::from_json(model.to_json()).unwrap(), &test_table), expected);
    }
}
