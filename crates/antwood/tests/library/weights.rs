//! Sample weights, frequency counts and copied rows.

use crate::*;

/// Two continuous features, and a random binary target.
fn generate_noise_table(row_count: usize) -> Table {
    let mut rng = create_rng(1);
    let [a, b] = ["a", "b"].map(|name| build_numeric_column(name, &sample_uniform(&mut rng, row_count)));
    build_table([a, b, build_binary_target(row_count, |_| rng.random())])
}

fn cross_validate(table: &Table, settings: &str) -> Evaluation {
    evaluate(table, "y", &parse_options(settings), &EvaluateOptions::default(), Control::default()).unwrap()
}

fn get_interval_width(evaluation: &Evaluation, metric: Measure) -> f64 {
    evaluation.intervals[&metric].high - evaluation.intervals[&metric].low
}

/// A table with a count `n` for each of 20 cells, and the same observations as separate rows.
fn generate_frequency_tables() -> (Table, Table) {
    let get_count = |cell: usize| if cell.is_multiple_of(2) { 30 + 17 * cell } else { 400 - 19 * cell };
    let cells = build_table([
        Column::numbers("x", (0..20).map(|cell| f64::from(cell / 2))),
        build_binary_target(20, |cell| cell % 2 == 1),
    ]);
    let counts = Column::numbers("n", (0..20).map(|cell| get_count(cell) as f64));
    (append_column(&cells, counts), repeat_rows(&cells, get_count))
}

#[test]
fn scale_of_the_weights_does_not_change_the_tree() {
    let table = generate_mixed_table(1, 300, false);
    for learner in ["", "objective=error max_conditions=3", "learner=cart"] {
        let [expected, actual] = [10.0, 10.01].map(|scale| {
            let weights = Column::numbers("w", (0..300).map(|row| f64::from(row % 4 + 1) * scale));
            fit_model(&append_column(&table, weights), &format!("{learner} weight=w"))
        });
        assert_eq!(list_splits_and_contributions(&actual), list_splits_and_contributions(&expected));
    }
}

#[test]
fn neither_weights_nor_copies_make_noise_significant() {
    let table = generate_noise_table(200);
    let weights = Column::numbers("w", (0..200).map(|row| f64::from(2000 + row * 7)));
    assert_eq!(fit_model(&append_column(&table, weights), "weight=w").conditions(), 0);
    let Fitted { model, notes, .. } = try_fit(&repeat_rows(&table, |row| 3 + row % 2), "").unwrap();
    assert_eq!((model.conditions(), model.nodes()[0].training.rows), (0, 700.0));
    assert!(notes[0].contains("500 repeated rows"), "{notes:?}");
}

#[test]
fn copies_stay_in_one_outer_fold() {
    let evaluation =
        cross_validate(&repeat_rows(&generate_noise_table(200), |_| 5), "learner=cart max_depth=99");
    assert!(evaluation.scores[&Measure::Accuracy] < 0.6 && evaluation.rows == 1000);
    // The interval is that of 200 rows.
    assert!(get_interval_width(&evaluation, Measure::Accuracy) > 0.13);
    assert_eq!(evaluation.notes.len(), 1, "{:?}", evaluation.notes);
}

#[test]
fn counts_equal_separate_rows() {
    let (frequency_table, expanded_table) = generate_frequency_tables();
    for learner in iter_all_learners() {
        let expected = fit_model(&expanded_table, learner);
        assert_eq!(fit_model(&frequency_table, &format!("{learner} count=n")), expected, "{learner}");
    }

    let model = fit_model(&expanded_table, "learner=cart max_depth=1");
    let columns = TestColumns { count: Some("n".into()), ..TestColumns::default() };
    let saved = [(&frequency_table, &columns), (&expanded_table, &TestColumns::default())]
        .map(|(table, columns)| evaluate_model(&model, table, columns).unwrap());
    let refitted = [(&frequency_table, "count=n"), (&expanded_table, "")]
        .map(|(table, settings)| cross_validate(table, &format!("learner=cart max_depth=1 {settings}")));
    for ([actual, expected], tolerance) in [(saved, 1e-9), (refitted, 0.03)] {
        assert_eq!(actual.rows, expanded_table.rows());
        assert_eq!(actual.calibration.bands.iter().map(|bin| bin.rows).sum::<usize>(), actual.rows);
        for metric in [Measure::Accuracy, Measure::Auc, Measure::LogLoss] {
            assert!((actual.scores[&metric] - expected.scores[&metric]).abs() < tolerance, "{metric:?}");
            let width_ratio = get_interval_width(&actual, metric) / get_interval_width(&expected, metric);
            assert!((width_ratio - 1.0).abs() < 3.0 * tolerance, "{metric:?}: {width_ratio}");
        }
    }
}

#[test]
fn summaries_keep_rows_and_weight_apart() {
    let table = build_table([
        Column::categories("x", ["p", "p", "q", "q"]),
        build_numeric_column("n", &[30.0, 10.0, 0.0, 20.0]),
        build_numeric_column("w", &[1.5, 0.5, 1.0, 7.5]),
        build_class_target("abab"),
    ]);
    for learner in iter_all_learners() {
        let model = fit_model(&table, &format!("{learner} count=n weight=w"));
        let Summary { rows, weight, class_rows, outcome } = &model.nodes()[0].training;
        assert_eq!((*rows, *weight, &class_rows[..]), (60.0, Some(200.0), &[30.0, 30.0][..]), "{learner}");
        assert!((outcome.as_output()[0] - 0.225).abs() < 1e-9, "{learner}");
        let model = fit_model(&table, &format!("{learner} count=n ignore=w"));
        let Summary { rows, weight, class_rows, .. } = &model.nodes()[0].training;
        assert_eq!((*rows, *weight, class_rows.len()), (60.0, None, 0), "{learner}");
    }
}

#[test]
fn unseen_values_follow_the_rows_and_not_the_weight() {
    let table = build_table([
        Column::categories("x", ["p", "p", "p", "q"]),
        build_numeric_column("w", &[1.0, 1.0, 1.0, 50.0]),
        build_class_target("aaab"),
    ]);
    let new_rows = build_table([Column::categories("x", [Some("r"), None])]);
    for learner in ["cart", "id3"] {
        let model = fit_model(&table, &format!("learner={learner} weight=w"));
        assert_eq!(predict_classes(&model, &new_rows), "aa", "{learner}");
    }
}

#[test]
fn invalid_counts_are_rejected() {
    for (counts, settings, expected_fragment) in [
        ([1.0, 2.5], "", "row 2, column \"n\": the count is 2.5"),
        ([-1.0, 2.0], "", "the count is -1"),
        ([f64::NAN, 2.0], "", "the count is missing"),
        ([0.0, 0.0], "", "a count of zero"),
        ([9e14, 9e14], "", "sum to more than"),
        ([1.0, 2.0], "weight=n", "only one of"),
    ] {
        let table = build_table([build_numeric_column("n", &counts), build_class_target("ab")]);
        let message = get_fit_error_message(&table, &format!("count=n {settings}"));
        assert!(message.contains(expected_fragment), "{message}");
    }
}
