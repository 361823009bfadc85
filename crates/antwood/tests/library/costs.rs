//! Misclassification costs, and the `min_sensitivity` and `min_precision` constraints.

use crate::*;

/// The probability of class 1 is linear in `x`, with a slope that increases with `z`.
fn generate_risk_table(seed: u64, row_count: usize) -> Table {
    let mut rng = create_rng(seed);
    let [x, z, noise] = [0; 3].map(|_| sample_uniform(&mut rng, row_count));
    let y = build_binary_target(row_count, |row| noise[row] < x[row] * (0.2 + z[row] / 150.0));
    build_table([build_numeric_column("x", &x), build_numeric_column("z", &z), y])
}

/// Row counts, indexed by `[actual][predicted]`.
fn compute_confusion_matrix(model: &Model, table: &Table) -> [[f64; 2]; 2] {
    let actual = get_class_target(table);
    let mut counts = [[0.0; 2]; 2];
    for (row, predicted) in predict_classes(model, table).chars().enumerate() {
        counts[usize::from(actual.level(row) == Some("1"))][usize::from(predicted == '1')] += 1.0;
    }
    counts
}

#[test]
fn cost_is_keyed_by_actual_then_predicted_class_and_preserves_probabilities() {
    let table = build_table([
        build_numeric_column("x", &[1.0; 100]),
        build_class_target(&("b".repeat(30) + &"g".repeat(70))),
    ]);
    for learner in iter_all_learners() {
        let json = fit_model(&table, &format!("{learner} cost=b:g=5")).to_json();
        let model = Model::from_json(json).unwrap();
        assert_eq!(predict_classes(&model, &table), "b".repeat(100), "{learner}");
        assert_eq!(model.classify(&table).unwrap().0, [0; 100]);
        assert!((model.predict(&table).unwrap().output(0)[0] - 0.3).abs() < 1e-9);
    }
    assert_eq!(predict_classes(&fit_model(&table, "cost=g:b=5"), &table), "g".repeat(100));
}

#[test]
fn costs_change_the_selected_threshold() {
    // The probability of class 1 steps from 2% to 30% to 90%, so the best single threshold for accuracy
    // differs from the best one for costly false negatives.
    let get_positive_percent = |row: usize| [2, 30, 90][row / 500];
    let x: Vec<f64> = (0..1500).map(|row| f64::from(row / 500)).collect();
    let table = build_table([
        build_numeric_column("x", &x),
        build_binary_target(1500, |row| row % 100 < get_positive_percent(row)),
    ]);
    let fit_root_predicate = |settings: &str| {
        list_predicates(&fit_model(&table, &format!("max_conditions=1 {settings}")))[0].clone()
    };
    assert_eq!(
        [fit_root_predicate("crisp=true"), fit_root_predicate("crisp=true cost=1:0=10")],
        [Test::Above(1.0), Test::Above(0.0)]
    );
}

#[test]
fn balanced_costs_weight_classes_equally() {
    let table = build_table([build_numeric_column("x", &[1.0; 8]), build_class_target("aaaaaabb")]);
    assert_eq!(fit_model(&table, "balanced=true").target().costs, [[0.0, 4.0 / 6.0], [2.0, 0.0]]);
}

#[test]
fn class_label_in_a_cost_may_contain_a_colon_or_an_equals_sign() {
    let table =
        build_table([build_numeric_column("x", &[1.0; 3]), Column::categories("y", ["a:b", ">=5", ">=5"])]);
    assert_eq!(fit_model(&table, "cost=a:b:>=5=7").target().costs, [[0.0, 1.0], [7.0, 0.0]]);
}

#[test]
fn metric_constraints_hold_on_the_training_rows_for_every_learner() {
    let table = generate_risk_table(1, 600);
    for learner in iter_all_learners() {
        let [_, [false_negatives, true_positives]] =
            compute_confusion_matrix(&fit_model(&table, &format!("{learner} min_sensitivity=1=0.9")), &table);
        assert!(true_positives / (false_negatives + true_positives) >= 0.9, "{learner}");
    }
    for learner in BINARY_SPLIT_LEARNERS {
        let model = fit_model(&table, &format!("{learner} min_precision=1=0.7 min_sensitivity=1=0.05"));
        let [[_, false_positives], [false_negatives, true_positives]] =
            compute_confusion_matrix(&model, &table);
        assert!(
            true_positives / (false_positives + true_positives) >= 0.7
                && true_positives / (false_negatives + true_positives) >= 0.05,
            "{learner}"
        );
        assert_eq!(model.provenance().constraints.len(), 2);
    }
}

#[test]
fn min_sensitivity_shifts_the_operating_point_minimally() {
    let table = generate_risk_table(2, 2000);
    let [[true_negatives, _], [false_negatives, true_positives]] =
        compute_confusion_matrix(&fit_model(&table, "min_sensitivity=1=0.9"), &table);
    assert!(
        true_positives / (false_negatives + true_positives) < 0.93 && true_negatives > 500.0,
        "{true_negatives} {false_negatives} {true_positives}"
    );
    let (unconstrained, already_satisfied) =
        (fit_model(&table, ""), fit_model(&table, "min_sensitivity=1=0.01"));
    assert_eq!(
        (unconstrained.nodes(), unconstrained.target()),
        (already_satisfied.nodes(), already_satisfied.target())
    );
}

#[test]
fn constrained_model_is_evaluated_with_user_costs_and_on_held_out_rows() {
    let (table, settings) = (generate_risk_table(4, 800), "cost=1:0=5 min_precision=1=0.7");
    let model = Model::from_json(fit_model(&table, settings).to_json()).unwrap();
    let [[_, false_positives], [false_negatives, _]] = compute_confusion_matrix(&model, &table);
    let evaluation = evaluate_model(&model, &table, &TestColumns::default()).unwrap();
    assert!(
        (evaluation.scores[&Measure::Cost] - (false_positives + 5.0 * false_negatives) / 800.0).abs() < 1e-9
    );
    let text = to_text(&model);
    assert!(
        text.contains("predicting class 1 when the truth is class 0 costs 1;")
            && text.contains("To meet its floor"),
        "{text}"
    );

    let cross_validation =
        evaluate(&table, "y", &parse_options(settings), &EvaluateOptions::default(), Control::default())
            .unwrap();
    let precision = cross_validation.per_class[1].precision.unwrap();
    assert!(cross_validation.floors[0].contains(&format!("is {}", (precision * 100.0).floor())));
    assert_eq!(cross_validation.floors[0].contains("below"), precision < 0.7);
}

#[test]
fn warns_when_only_a_constant_prediction_meets_min_sensitivity() {
    let fitted = try_fit(&generate_risk_table(5, 300), "max_conditions=0 min_sensitivity=1=0.9").unwrap();
    assert!(fitted.notes.iter().any(|note| note.contains("the same class")), "{:?}", fitted.notes);
}

#[test]
fn invalid_costs_and_infeasible_metric_constraints_report_the_cause() {
    let (binary, regression) = (generate_risk_table(3, 400), generate_mixed_table(1, 50, true));
    for (table, settings, expected_fragment) in [
        (&binary, "cost=1:2=5", "the classes of \"y\" are \"0\", \"1\""),
        (&binary, "cost=1:0=-5", "from 0 to"),
        (&binary, "cost=1:0=nan", "from 0 to"),
        (&binary, "cost=1:0=5 cost=1:0=2", "twice"),
        (&binary, "cost=1:0=5 balanced=true", "not both"),
        (&regression, "balanced=true", "is a number"),
        (&regression, "min_precision=1=0.5", "is a number"),
        (&binary, "min_sensitivity=1=95", "such as 0.95"),
        (&binary, "min_sensitivity=sick=0.9", "is not a class"),
        (&binary, "min_sensitivity=1=0.95 min_precision=1=0.95", "the closest has sensitivity"),
    ] {
        let message = get_fit_error_message(table, settings);
        assert!(message.contains(expected_fragment), "{settings}: {message}");
    }
}
