//! The ant learner on synthetic tables with a known generating function.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::*;

/// The probability of class 1 is a logistic function of `bill_length`.
fn generate_logistic_table() -> Table {
    let mut rng = create_rng(1);
    let lengths = sample_uniform(&mut rng, 1500);
    let sample_label = |row: usize| rng.random::<f64>() < 1.0 / (1.0 + (-(lengths[row] - 50.0) / 10.0).exp());
    build_table([build_numeric_column("bill_length", &lengths), build_binary_target(1500, sample_label)])
}

#[test]
fn gradual_transition_yields_a_labeled_term_with_rounded_endpoints() {
    let tree = fit_model(&generate_logistic_table(), "max_conditions=1");
    assert!(to_text(&tree).contains("bill_length is long (> ") && list_predicates(&tree)[0].is_fuzzy());
    let model = fit_model(&generate_logistic_table(), "shape=alternating max_conditions=1");
    let [Test::Is(Term { word, rises: Some(ramp), falls: None })] = list_predicates(&model)[..] else {
        panic!("{model:?}")
    };
    assert_eq!(word, "long");
    assert!(
        ramp.from < 35.0 && ramp.to > 65.0 && ramp.from.fract() == 0.0 && ramp.to.fract() == 0.0,
        "{ramp:?}"
    );
    assert!(
        to_text(&model).contains(&format!("bill_length is short (falls from {} to {})", ramp.from, ramp.to))
    );
}

#[test]
fn crisp_option_disables_fuzzy_terms() {
    let model = fit_model(&generate_logistic_table(), "crisp=true");
    assert!(model.conditions() > 1 && !list_predicates(&model).iter().any(|predicate| predicate.is_fuzzy()));
}

#[test]
fn user_terms_replace_automatic_terms() {
    let mut columns = generate_logistic_table().columns().to_vec();
    let build_term = |word: &str, rises, falls| Term { word: word.to_owned(), rises, falls };
    let big_term = build_term("big", Some(Ramp { from: 20.5, to: 80.5 }), None);
    columns[0].terms = vec![
        build_term("odd", Some(Ramp { from: 1.0, to: 2.0 }), Some(Ramp { from: 3.0, to: 4.0 })),
        big_term.clone(),
    ];
    assert_eq!(
        list_predicates(&fit_model(&Table::new(columns).unwrap(), "max_conditions=1")),
        [&Test::IsNot(big_term)]
    );
}

#[test]
fn step_function_yields_a_crisp_threshold_even_in_a_distribution_tail() {
    for (seed, threshold) in [(1, 99.2), (2, 0.7), (3, 48.8), (4, 12.3)] {
        let x = sample_uniform(&mut create_rng(seed), 2000);
        let table =
            build_table([build_numeric_column("x", &x), build_binary_target(2000, |row| x[row] > threshold)]);
        let model = fit_model(&table, "");
        assert!(matches!(list_predicates(&model)[..], [Test::Above(_)]), "{}", to_text(&model));
        assert_eq!(count_errors(&model, &table), 0);
    }
}

#[test]
fn infinite_and_extreme_values_do_not_affect_accuracy() {
    let mut x = sample_uniform(&mut create_rng(5), 300);
    x[..6].copy_from_slice(&[f64::INFINITY, f64::NEG_INFINITY, 1e300, -1e300, f64::MAX, f64::MIN]);
    let table = build_table([build_numeric_column("x", &x), build_binary_target(300, |row| x[row] > 40.0)]);
    for learner in BINARY_SPLIT_LEARNERS {
        assert_eq!(count_errors(&fit_model(&table, learner), &table), 0, "{learner}");
    }
}

#[test]
fn levels_are_grouped_and_unseen_levels_take_the_majority_branch() {
    let levels = ["a", "b", "c", "d", "e", "f", "g"];
    let training_table =
        build_table([Column::categories("x", levels.repeat(20)), build_class_target(&"0100100".repeat(20))]);
    for learner in BINARY_SPLIT_LEARNERS {
        let model = fit_model(&training_table, learner);
        assert!(model.conditions() == 1 && to_text(&model).contains("x in {b, e}"), "{}", to_text(&model));
        let test_table =
            build_table([Column::categories("x", [Some("e"), Some("zebra"), None, Some("zebra")])]);
        assert_eq!(predict_classes(&model, &test_table), "1000");
        let expected = Unseen { column: "x".to_owned(), cells: 2, example: "zebra".to_owned() };
        assert_eq!(model.predict(&test_table).unwrap().unseen(), [expected]);
    }
}

#[test]
fn ordered_categories_split_between_adjacent_levels() {
    let levels = ["none", "mild", "moderate", "severe"].map(str::to_owned).into();
    let pain = Categories {
        levels,
        codes: [0, 1, 2, 3, 0, 0, 0].repeat(20),
        ordered: true,
        matching: Matching::Exact,
    };
    let table = build_table([
        Column::new("pain", Values::Categories(pain)),
        build_class_target(&"0101000".repeat(20)),
    ]);
    for learner in BINARY_SPLIT_LEARNERS {
        let text = to_text(&fit_model(&table, &format!("{learner} max_conditions=1")));
        assert!(text.contains("pain is none") && text.contains("pain in {mild, moderate, severe}"), "{text}");
    }
}

#[test]
fn rare_levels_beyond_the_bin_limit_are_never_listed() {
    let levels: Vec<String> = (0..3000)
        .map(|row| if row % 2 == 0 { format!("common{}", row % 4) } else { format!("rare{row}") })
        .collect();
    let table = build_table([
        Column::categories("x", levels.iter().map(String::as_str)),
        build_binary_target(3000, |row| row % 4 != 0),
    ]);
    let model = fit_model(&table, "");
    assert_eq!(
        (list_predicates(&model), count_errors(&model, &table)),
        (vec![&Test::NotIn(vec!["common0".to_owned()])], 0)
    );
}

#[test]
fn learns_xor_without_marginal_gain() {
    for repeat_count in [1, 50] {
        let (a, b) = ([0.0, 0.0, 1.0, 1.0].repeat(repeat_count), [0.0, 1.0, 0.0, 1.0].repeat(repeat_count));
        let table = build_table([
            build_numeric_column("a", &a),
            build_numeric_column("b", &b),
            build_class_target(&"0110".repeat(repeat_count)),
        ]);
        for shape in ["", "shape=alternating"] {
            let model = fit_model(&table, shape);
            assert_eq!((count_errors(&model, &table), model.conditions()), (0, 3), "{}", to_text(&model));
        }
    }
}

#[test]
fn alternating_tree_recovers_additive_effects() {
    let build_bit_column = |bit_index: usize| {
        Column::numbers(format!("x{bit_index}"), (0..320).map(|row| f64::from(row >> bit_index & 1)))
    };
    let table = build_table([
        build_bit_column(0),
        build_bit_column(1),
        build_bit_column(2),
        build_bit_column(3),
        build_bit_column(4),
        build_binary_target(320, |row| (row % 32).count_ones() >= 3),
    ]);
    let model = fit_model(&table, "shape=alternating");
    assert_eq!((model.nodes()[0].splits.len(), model.conditions(), count_errors(&model, &table)), (5, 5, 0));
}

#[test]
fn random_labels_yield_few_or_no_conditions() {
    let count_conditions = |seed| {
        let mut rng = create_rng(seed);
        let mut columns: Vec<Column> = (0..6)
            .map(|index| build_numeric_column(&format!("x{index}"), &sample_uniform(&mut rng, 400)))
            .collect();
        columns.push(build_binary_target(400, |_| rng.random()));
        fit_model(&Table::new(columns).unwrap(), "").conditions()
    };
    let condition_counts: Vec<usize> = (0..10).map(count_conditions).collect();
    assert!(condition_counts.iter().sum::<usize>() <= 5, "{condition_counts:?}");
}

#[test]
fn regression_recovers_step_and_linear_functions_at_any_scale() {
    let x = sample_uniform(&mut create_rng(6), 200);
    for scale in [1.0, 1e-12, 1e200] {
        let step_table = build_table([
            build_numeric_column("x", &x),
            Column::numbers("y", x.iter().map(|&x| scale * if x > 30.0 { 12.5 } else { -3.0 })),
        ]);
        for learner in BINARY_SPLIT_LEARNERS {
            let model = fit_model(&step_table, learner);
            let predictions =
                model.predict(&build_table([build_numeric_column("x", &[10.0, 90.0])])).unwrap();
            let compute_error =
                |row, expected: f64| (predictions.number(row).unwrap() / scale - expected).abs();
            assert!(
                model.conditions() == 1 && compute_error(0, -3.0) + compute_error(1, 12.5) < 1e-3,
                "{}",
                to_text(&model)
            );
        }
    }
    let linear_table =
        build_table([build_numeric_column("x", &x), Column::numbers("y", x.iter().map(|x| 3.0 * x + 0.5))]);
    let predictions = fit_model(&linear_table, "shape=alternating max_conditions=1")
        .predict(&build_table([build_numeric_column("x", &[25.0, 75.0])]))
        .unwrap();
    assert!(
        (predictions.number(0).unwrap() - 75.5).abs() + (predictions.number(1).unwrap() - 225.5).abs() < 2.0
    );
}

#[test]
fn high_cardinality_noise_does_not_displace_informative_features() {
    for seed in 0..3 {
        let mut rng = create_rng(seed);
        let [a, b, c, noise] = [0; 4].map(|_| sample_uniform(&mut rng, 1200));
        let patient_ids: Vec<String> = (0..1200).map(|row| format!("P{}", row / 4)).collect();
        let y = build_binary_target(1200, |row| noise[row] < (a[row] + b[row] + c[row]) / 2.0 - 30.0);
        let patient_column = Column::categories("patient", patient_ids.iter().map(String::as_str));
        let model = fit_model(
            &build_table([
                patient_column,
                build_numeric_column("a", &a),
                build_numeric_column("b", &b),
                build_numeric_column("c", &c),
                y,
            ]),
            "",
        );
        let feature_names: Vec<&str> = model.columns().iter().map(|column| &*column.name).collect();
        assert_eq!(feature_names, ["a", "b", "c"], "{}", to_text(&model));
    }
}

#[test]
fn max_conditions_and_max_depth_are_upper_bounds() {
    let table = generate_mixed_table(7, 800, false);
    for learner in BINARY_SPLIT_LEARNERS {
        assert!(fit_model(&table, learner).conditions() <= 15);
        for limit in 0..4 {
            assert_eq!(
                fit_model(&table, &format!("{learner} max_conditions={limit}")).conditions(),
                limit,
                "{learner}"
            );
            assert!(fit_model(&table, &format!("{learner} max_depth={limit}")).depth() <= limit, "{learner}");
        }
    }
}

#[test]
fn fractional_weights_are_scale_invariant_and_zero_weights_are_ignored() {
    let unweighted_table = build_table([
        build_numeric_column("x", &[1.0, 1.0, 2.0, 2.0, 3.0].repeat(20)),
        build_class_target(&"01012".repeat(20)),
    ]);
    for (learner, scale) in BINARY_SPLIT_LEARNERS
        .into_iter()
        .flat_map(|learner| [(learner, 1e-9), (learner, 0.1), (learner, 1e200)])
    {
        let weights = Column::numbers(
            "w",
            [9.0, 1.0, 1.0, 9.0, 0.0].repeat(20).into_iter().map(|weight| weight * scale),
        );
        let model = fit_model(&append_column(&unweighted_table, weights), &format!("{learner} weight=w"));
        assert_eq!(model.target().classes, ["0", "1"]);
        assert_eq!(predict_classes(&model, &build_table([build_numeric_column("x", &[1.0, 2.0])])), "01");
    }
}

#[test]
fn tiny_table_warns_that_the_size_is_unvalidated() {
    let fitted = try_fit(
        &build_table([build_numeric_column("x", &[1.0, 2.0, 3.0, 4.0, 5.0]), build_class_target("00100")]),
        "",
    )
    .unwrap();
    assert!(fitted.notes[0].contains("unvalidated") && !fitted.model.provenance().size_validated);
    assert_eq!(fitted.model.conditions(), 2);
    assert!(fit_model(&generate_mixed_table(8, 100, false), "").provenance().size_validated);
}

#[test]
fn sampling_a_large_table_keeps_a_rare_class() {
    const ROW_COUNT: usize = 40_000;
    let mut rng = create_rng(9);
    let [x, z] = [0; 2].map(|_| sample_uniform(&mut rng, ROW_COUNT));
    let get_class = |row: usize| {
        if z[row] < 0.1 {
            "rare"
        } else if x[row] > 61.0 {
            "high"
        } else {
            "low"
        }
    };
    let table = build_table([
        build_numeric_column("x", &x),
        build_numeric_column("z", &z),
        Column::categories("y", (0..ROW_COUNT).map(get_class)),
    ]);
    let fitted = try_fit(&table, "").unwrap();
    assert!(fitted.notes[0].contains("sample"));
    assert!(
        count_errors(&fitted.model, &table) == 0 && fitted.model.conditions() <= 3,
        "{}",
        to_text(&fitted.model)
    );
    assert_eq!(fitted.model.nodes()[0].training.rows, ROW_COUNT as f64);
}

#[test]
fn interruption_returns_the_best_model_so_far() {
    let (table, stop, reported_fractions) =
        (generate_mixed_table(10, 600, false), AtomicBool::new(false), Mutex::new(Vec::new()));
    for (stop_fraction, stop_reason) in
        [(2.0, None), (0.06, Some(CutShort::Interrupted)), (0.5, Some(CutShort::Interrupted))]
    {
        let record_progress = |fraction: f64| {
            reported_fractions.lock().unwrap().push(fraction);
            stop.fetch_or(fraction > stop_fraction, Ordering::Relaxed);
        };
        let control = Control { stop: Some(&stop), progress: Some(&record_progress) };
        let model = fit(&table, "y", &parse_options("threads=1"), control).unwrap().model;
        assert_eq!(model.provenance().cut_short, stop_reason);
        assert!(count_errors(&model, &table) < 150, "{}", to_text(&model));
        let reported_fractions = std::mem::take(&mut *reported_fractions.lock().unwrap());
        assert!(
            reported_fractions.is_sorted()
                && (stop_reason.is_some() || reported_fractions[reported_fractions.len() - 1] > 0.99)
        );
        stop.store(false, Ordering::Relaxed);
    }
}

#[test]
fn pure_leaf_probability_is_smoothed_by_its_row_count() {
    let table =
        build_table([Column::numbers("x", (0..60).map(f64::from)), build_binary_target(60, |row| row >= 30)]);
    let predictions = fit_model(&table, "crisp=true").predict(&table).unwrap();
    assert!((0.005..0.1).contains(&predictions.output(0)[1]), "{:?}", predictions.output(0));
}
