//! Constraints of the ant learner: monotonicity, required columns, `max_columns` and `min_leaf`.

use crate::*;

const ANT_VARIANTS: [&str; 3] = ["", "shape=alternating", "crisp=true"];

/// The target is sinusoidal in `a`, so an unconstrained model is not monotonic in it. `a` interacts with `b`.
fn generate_sinusoidal_table(seed: u64, row_count: usize, is_regression: bool) -> Table {
    let mut rng = create_rng(seed);
    let [a, b, c, noise] = [0; 4].map(|_| sample_uniform(&mut rng, row_count));
    let compute_score = |row: usize| {
        40.0 * (a[row] / 9.0).sin() + a[row] * b[row] / 60.0 - (c[row] - 70.0).abs() + noise[row] / 2.0
    };
    let target = if is_regression {
        Column::numbers("y", (0..row_count).map(compute_score))
    } else {
        build_binary_target(row_count, |row| compute_score(row) > 35.0)
    };
    let a_with_missing =
        Column::numbers("a", (0..row_count).map(|row| if row % 13 == 0 { f64::NAN } else { a[row] }));
    build_table([
        a_with_missing,
        build_numeric_column("b", &b),
        build_numeric_column("c", &c),
        build_numeric_column("unrelated", &sample_uniform(&mut rng, row_count)),
        target,
    ])
}

/// The maximum decrease and maximum increase of the model's last output when `column` increases by 1, on
/// held-out rows.
fn compute_max_output_changes(model: &Model, column: &str) -> (f64, f64) {
    const STEP_COUNT: usize = 120;
    let row_indices: Vec<usize> = (0..60).flat_map(|row| [row; STEP_COUNT]).collect();
    let mut columns = generate_sinusoidal_table(99, 60, true).take(&row_indices).into_columns();
    columns.retain(|other| other.name != column);
    columns.push(Column::numbers(column, (0..row_indices.len()).map(|row| (row % STEP_COUNT) as f64 - 10.3)));
    let predictions = model.predict(&Table::new(columns).unwrap()).unwrap();
    let get_output = |row: usize| *predictions.output(row).last().unwrap();
    let changes = (1..row_indices.len())
        .filter(|row| row % STEP_COUNT > 0)
        .map(|row| get_output(row) - get_output(row - 1));
    changes.fold((0.0, 0.0), |(max_decrease, max_increase), change| {
        (max_decrease.max(-change), max_increase.max(change))
    })
}

#[test]
fn monotonic_constraint_holds_on_held_out_rows() {
    for (seed, (variant, is_regression)) in
        (0..18).zip(ANT_VARIANTS.into_iter().cycle().zip([false, true].into_iter().cycle()))
    {
        let table = generate_sinusoidal_table(seed, [25, 300, 900][seed as usize / 6], is_regression);
        let model = fit_model(&table, &format!("{variant} increasing=a decreasing=c"));
        let ((a_decrease, a_increase), (_, c_increase)) =
            (compute_max_output_changes(&model, "a"), compute_max_output_changes(&model, "c"));
        assert!(a_decrease < 1e-12 && c_increase < 1e-12, "{seed}: {a_decrease} {c_increase}");
        assert!(table.rows() < 100 || a_increase > 0.01, "{seed}: the model ignores a");
    }
    assert!(
        compute_max_output_changes(&fit_model(&generate_sinusoidal_table(1, 900, true), ""), "a").0 > 1.0
    );
}

#[test]
fn monotonic_constraint_applies_to_the_named_class() {
    let table = generate_sinusoidal_table(1, 600, false);
    let (class_0_model, class_1_model) =
        (fit_model(&table, "decreasing=a:0"), fit_model(&table, "increasing=a:1"));
    assert_eq!(class_0_model.nodes(), class_1_model.nodes());
    assert_eq!(
        class_0_model.provenance().constraints,
        ["The probability that y is 0 never rises as a rises."]
    );
}

#[test]
fn monotonic_constraint_holds_with_user_terms() {
    let build_ramp = |from, to| Some(Ramp { from, to });
    let build_term = |word: &str, rises, falls| Term { word: word.to_owned(), rises, falls };
    let mut columns = generate_sinusoidal_table(2, 800, true).into_columns();
    columns[0].terms = vec![
        build_term("low", None, build_ramp(20.0, 40.0)),
        build_term("middling", build_ramp(30.0, 40.0), build_ramp(45.0, 55.0)),
        build_term("high", build_ramp(50.0, 70.0), None),
    ];
    let (max_decrease, max_increase) =
        compute_max_output_changes(&fit_model(&Table::new(columns).unwrap(), "increasing=a"), "a");
    assert!(max_decrease < 1e-12 && max_increase > 0.1, "{max_decrease} {max_increase}");
}

#[test]
fn constraint_on_either_of_two_identical_columns_holds() {
    let mut table = generate_sinusoidal_table(1, 600, true);
    table = append_column(&table, Column { name: "duplicate".into(), ..table.columns()[0].clone() });
    for (settings, expected_column, other_column) in [
        ("increasing=duplicate", "duplicate", "a"),
        ("increasing=a", "a", "duplicate"),
        ("require=a increasing=duplicate", "a", "duplicate"),
        ("increasing=duplicate increasing=a", "a", "duplicate"),
    ] {
        let model = fit_model(&table, settings);
        assert!(
            model.column(expected_column).is_some() && model.column(other_column).is_none(),
            "{settings}"
        );
        assert!(compute_max_output_changes(&model, expected_column).0 < 1e-12, "{settings}");
    }
    assert!(fit_model(&table, "require=duplicate").column("duplicate").is_some());
    assert!(get_fit_error_message(&table, "increasing=a decreasing=duplicate").contains("opposite"));
}

#[test]
fn boolean_column_accepts_a_monotonic_constraint() {
    let table = build_table([
        Column::categories("smoker", ["yes", "no"].repeat(50)),
        build_class_target(&"10".repeat(50)),
    ]);
    assert_eq!(
        ["increasing=smoker", "decreasing=smoker"].map(|settings| fit_model(&table, settings).conditions()),
        [1, 0]
    );
}

#[test]
fn combined_constraints_all_hold() {
    for (seed, variant) in (0..24).zip(ANT_VARIANTS.into_iter().cycle()) {
        let (table, min_leaf) =
            (generate_sinusoidal_table(seed, 700, seed % 2 == 0), [20, 150, 90, 300][seed as usize / 6 % 4]);
        let settings = format!(
            "{variant} max_conditions=6 max_columns=3 require=unrelated min_leaf={min_leaf} increasing=b"
        );
        let model = fit_model(&table, &settings);
        assert!(model.column("unrelated").is_some() && model.columns().len() <= 3, "{settings}");
        assert!(
            model.nodes().iter().all(|node| node.training.rows > f64::from(min_leaf) - 1e-3),
            "{settings}"
        );
        assert!(min_leaf == 300 || model.column("b").or(model.column("a")).is_some(), "{settings}");
        assert!(model.conditions() <= 6 && compute_max_output_changes(&model, "b").0 < 1e-12, "{settings}");
    }
}

#[test]
fn min_leaf_shifts_the_threshold_and_keeps_the_split() {
    let x: Vec<f64> = (0..200).map(f64::from).collect();
    let table = build_table([
        build_numeric_column("x", &x),
        Column::numbers("y", x.iter().map(|&x| f64::from(x > 179.0) * 7.5)),
    ]);
    let model = fit_model(&table, "crisp=true min_leaf=25 task=regression");
    assert_eq!(list_predicates(&model), [&Test::Above(174.0)]);
}

#[test]
fn constraints_hold_when_the_search_uses_a_sample() {
    let fitted = try_fit(
        &generate_sinusoidal_table(5, 40_000, false),
        "increasing=a min_leaf=3000 require=unrelated effort=0.3",
    )
    .unwrap();
    assert!(fitted.notes[0].contains("sample") && fitted.model.column("unrelated").is_some());
    assert!(fitted.model.nodes().iter().all(|node| node.training.rows > 2999.9));
    assert!(compute_max_output_changes(&fitted.model, "a").0 < 1e-12);
}

#[test]
fn invalid_or_infeasible_constraints_report_the_cause() {
    let (binary, multiclass) =
        (generate_sinusoidal_table(1, 200, false), generate_mixed_table(1, 200, false));
    let named_classes = build_table([
        build_numeric_column("x", &[1.0, 2.0]),
        build_numeric_column("flat", &[1.0; 2]),
        build_class_target("bg"),
    ]);
    for (table, settings, expected_fragment) in [
        (&binary, "increasing=aa", "no column \"aa\""),
        (&binary, "increasing=a decreasing=a", "two monotonic constraints"),
        (&binary, "increasing=a:7", "is not a class"),
        (&named_classes, "increasing=x", "as in \"x:b\""),
        (&multiclass, "increasing=a:low", "has 3 classes"),
        (&multiclass, "increasing=group", "without one"),
        (&binary, "require=a require=b max_columns=1", "the limit is 1 column"),
        (&binary, "require=a require=b max_conditions=1", "the limit is 1 condition"),
        (&binary, "require=a ignore=a", "both constrained and not an input"),
        (&named_classes, "require=flat", "has one value"),
        (&binary, "min_leaf=201", "only 200 rows"),
        (&binary, "min_leaf=150 require=a", "no split on the required column \"a\""),
        (&binary, "learner=cart min_leaf=5", "does not apply"),
        (&binary, "objective=error increasing=a", "does not apply"),
    ] {
        let message = get_fit_error_message(table, settings);
        assert!(message.contains(expected_fragment), "{settings}: {message}");
    }
}
