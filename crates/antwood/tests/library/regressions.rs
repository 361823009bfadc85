//! Regression tests for bugs that other tree libraries have shipped. Each test covers the learners that it
//! applies to: the published methods keep their papers' thresholds and routing, and have their own unit
//! tests for the remaining cases.

use std::time::Instant;

use crate::*;

#[test]
fn nearly_equal_values_are_separated() {
    let pairs = [
        (0.0, 1e-8),
        (20_240_103.0, 20_240_104.0),
        (1.0, 1.0_f64.next_up()),
        (16_777_216.0, 16_777_217.0),
        (0.0, 5e-324),
    ];
    for learner in iter_all_learners() {
        for ((low, high), repeat_count) in pairs.into_iter().flat_map(|pair| [(pair, 1), (pair, 20)]) {
            let table = build_table([
                build_numeric_column("x", &[low, low, high, high].repeat(repeat_count)),
                build_class_target(&"0011".repeat(repeat_count)),
            ]);
            assert_eq!(count_errors(&fit_model(&table, learner), &table), 0, "{learner}: {low} and {high}");
        }
    }
}

#[test]
fn predictions_match_the_printed_threshold() {
    for learner in BINARY_SPLIT_LEARNERS {
        let model = fit_model(
            &build_table([build_numeric_column("x", &[0.1, 0.1, 0.3, 0.3]), build_class_target("0011")]),
            learner,
        );
        let text = to_text(&model);
        assert!(text.contains("x ≤ 0.2") && text.contains("x > 0.2"), "{text}");
        assert_eq!(
            predict_classes(
                &model,
                &build_table([build_numeric_column("x", &[0.2_f64.next_down(), 0.2, 0.2_f64.next_up()])])
            ),
            "001"
        );
    }
}

#[test]
fn missing_values_take_the_learned_and_printed_branch() {
    for learner in BINARY_SPLIT_LEARNERS {
        for (sign, expected_condition) in [(1.0, "x ≤ 1, or missing"), (-1.0, "x > -1, or missing")] {
            let table = build_table([
                build_numeric_column("x", &[0.0, f64::NAN, f64::NAN, 2.0 * sign, 3.0 * sign]),
                build_class_target("00011"),
            ]);
            let model = fit_model(&table, learner);
            assert_eq!(predict_classes(&model, &table), "00011");
            assert!(to_text(&model).contains(expected_condition), "{}", to_text(&model));
        }
    }
}

#[test]
fn column_with_one_value_and_missing_values_is_not_constant() {
    let columns = [
        build_numeric_column("x", &[0.0, 0.0, 0.0, f64::NAN, f64::NAN]),
        Column::categories("x", [Some("a"), Some("a"), Some("a"), None, None]),
    ];
    for learner in BINARY_SPLIT_LEARNERS {
        for column in columns.clone() {
            let table = build_table([column, build_class_target("00011")]);
            let model = fit_model(&table, learner);
            assert_eq!(predict_classes(&model, &table), "00011");
            assert!(to_text(&model).contains("x is missing"), "{}", to_text(&model));
        }
    }
}

#[test]
fn integer_weights_are_equivalent_to_repeated_rows() {
    let cyclic_weights: Vec<usize> = (0..150).map(|row| row * 7 % 4).collect();
    let cases = [
        (generate_mixed_table(1, 150, false), cyclic_weights.clone()),
        (generate_mixed_table(2, 150, true), cyclic_weights),
    ];
    for learner in BINARY_SPLIT_LEARNERS {
        for (table, weights) in &cases {
            let weighted_table =
                append_column(table, Column::numbers("w", weights.iter().map(|&weight| weight as f64)));
            let repeated_table = repeat_rows(table, |row| weights[row]);
            let models = [
                fit_model(&weighted_table, &format!("{learner} weight=w")),
                fit_model(&repeated_table, learner),
            ];
            assert!(models[0].conditions() > 0);
            // Only the default branches differ, since they follow the rows and not the weight.
            let [actual, expected] = models.map(|model| model.predict(&repeated_table).unwrap());
            assert_eq!(actual, expected, "{learner}");
        }
    }
}

#[test]
fn tie_between_columns_selects_the_first() {
    for learner in iter_all_learners() {
        for (seed, repeat_count, b_value) in
            (0..6).flat_map(|seed| [(seed, 1, 1.0), (seed, 40, 1.0), (seed, 1, 5.0), (seed, 40, 5.0)])
        {
            let (a, b) = ([0.0, 1.0].repeat(repeat_count), [0.0, b_value].repeat(repeat_count));
            let model = fit_model(
                &build_table([
                    build_numeric_column("a", &a),
                    build_numeric_column("b", &b),
                    build_class_target(&"01".repeat(repeat_count)),
                ]),
                &format!("{learner} seed={seed}"),
            );
            assert_eq!(model.columns().iter().map(|column| &column.name).collect::<Vec<_>>(), ["a"]);
        }
    }
}

#[test]
fn columns_are_matched_by_name() {
    for learner in iter_all_learners() {
        let (a, b) = (build_numeric_column("a", &[0.0, 1.0]), build_numeric_column("b", &[1.0, 0.0]));
        let model = fit_model(&build_table([a.clone(), b.clone(), build_class_target("01")]), learner);
        assert_eq!(predict_classes(&model, &build_table([b, a])), "01");
    }
}

#[test]
fn probabilities_are_class_proportions_not_majority_votes() {
    for learner in iter_all_learners() {
        let table = build_table([build_numeric_column("x", &[7.0; 4]), build_class_target("0001")]);
        assert_eq!(fit_model(&table, learner).predict(&table).unwrap().output(0), [0.75, 0.25]);
    }
}

#[test]
fn constant_feature_or_single_class_yields_one_leaf_and_a_warning() {
    let cases = [
        (
            build_table([build_numeric_column("x", &[5.0; 3]), build_class_target("011")]),
            "111",
            "no column besides \"y\" varies",
        ),
        (
            build_table([build_numeric_column("x", &[1.0, 2.0]), build_class_target("pp")]),
            "pp",
            "every row has the same \"y\"",
        ),
        (build_table([build_class_target("q")]), "q", "every row has the same \"y\""),
    ];
    for learner in iter_all_learners() {
        for (table, expected_classes, expected_warning) in &cases {
            let fitted = try_fit(table, learner).unwrap();
            assert_eq!(
                (fitted.model.leaves(), predict_classes(&fitted.model, table).as_str()),
                (1, *expected_classes)
            );
            assert!(fitted.notes[0].contains(expected_warning), "{:?}", fitted.notes);
        }
    }
}

#[test]
fn time_limit_yields_a_valid_model_with_a_stop_reason() {
    let table = generate_mixed_table(3, 3000, false);
    for learner in BINARY_SPLIT_LEARNERS {
        let fitted = try_fit(&table, &format!("{learner} time_limit=0")).unwrap();
        assert_eq!(fitted.model.provenance().cut_short, Some(CutShort::TimeLimit));
        assert!(fitted.notes.iter().any(|note| note.contains("stopped early")));
        assert_eq!(Model::from_json(fitted.model.to_json()).unwrap().predict(&table).unwrap().rows(), 3000);
    }
    // Without `time_limit`, this search takes many minutes. The 30 s bound only checks that it stops early.
    let start_time = Instant::now();
    let model = fit_model(&table, "effort=1000 max_conditions=60 time_limit=1");
    assert!(start_time.elapsed().as_secs() < 30);
    assert!(
        model.provenance().cut_short.is_some() && to_text(&model).contains("cut short by the time limit")
    );
}

#[test]
fn redundant_splits_are_pruned() {
    let mut rng = create_rng(4);
    let [x, z, w] = [0; 3].map(|_| sample_uniform(&mut rng, 400));
    let separable = build_table([
        build_numeric_column("x", &x),
        build_numeric_column("z", &z),
        build_numeric_column("w", &w),
        build_binary_target(400, |row| x[row] > 37.3 && z[row] < 71.9),
    ]);
    let uninformative = build_table([
        build_numeric_column("x", &[1.0, 1.0, 2.0, 2.0].repeat(30)),
        build_class_target(&"01".repeat(60)),
    ]);
    for learner in BINARY_SPLIT_LEARNERS {
        let separable_model = fit_model(&separable, learner);
        assert_eq!(
            (separable_model.conditions(), count_errors(&separable_model, &separable)),
            (2, 0),
            "{}",
            to_text(&separable_model)
        );
        assert_eq!(fit_model(&uninformative, learner).conditions(), 0);
    }
}

#[test]
fn thresholds_are_rounded() {
    let fractional_ages = [12.5, 30.1, 42.78, 43.21561, 50.3, 77.7];
    let integer_ages = [30.0, 41.0, 43.0, 44.0, 45.0, 70.0];
    for learner in BINARY_SPLIT_LEARNERS {
        for (ages, repeat_count) in
            [(fractional_ages, 1), (integer_ages, 1), (fractional_ages, 10), (integer_ages, 10)]
        {
            let table = build_table([
                build_numeric_column("age", &ages.repeat(repeat_count)),
                build_class_target(&"000111".repeat(repeat_count)),
            ]);
            assert_eq!(list_predicates(&fit_model(&table, learner)), [&Test::Above(43.0)], "{learner}");
        }
    }
}
