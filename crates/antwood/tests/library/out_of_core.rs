//! Out-of-core fitting: a search on a sample, then a refit in passes over all rows. A small `sample_rows`
//! selects this path without a large table.

use antwood::text::format::insert_thousands_separators;

use crate::*;

fn try_fit_out_of_core(table: &Table, settings: &str) -> Result<Fitted> {
    let options = parse_options(&format!("sample_rows=2000 {settings}"));
    fit_from(build_frame(table), &ReadOptions::default(), "y", &options, Control::default())
}

fn fit_out_of_core(table: &Table, settings: &str) -> Model {
    let model = try_fit_out_of_core(table, settings).unwrap().model;
    assert!(model.provenance().sampled_rows.is_some_and(|row_count| row_count < 3000));
    model
}

/// Three groups in which class 1 has probability 5%, 30% and 60%, and an irrelevant numeric feature.
fn generate_three_group_table(row_count: usize) -> Table {
    let mut rng = create_rng(1);
    let groups = Column::categories("group", (0..row_count).map(|row| ["p", "q", "r"][row % 3]));
    let noise = build_numeric_column("noise", &sample_uniform(&mut rng, row_count));
    build_table([
        groups,
        noise,
        build_binary_target(row_count, |row| rng.random_bool([0.05, 0.3, 0.6][row % 3])),
    ])
}

#[test]
fn node_counts_cover_all_rows_at_any_thread_count() {
    for is_regression in [false, true] {
        let table = generate_mixed_table(1, 30_000, is_regression);
        let fitted = try_fit_out_of_core(&table, "threads=1").unwrap();
        assert_eq!(fitted.model, fit_out_of_core(&table, "threads=3"));
        assert!(fitted.notes.iter().any(|note| note.contains("sample") && note.contains("all 30,000 rows")));
        let mut row_counts = vec![0.0; fitted.model.nodes().len()];
        find_path_leaves(&fitted.model, &table).into_iter().for_each(|leaf| row_counts[leaf] += 1.0);
        assert!(row_counts.len() > 5 && fitted.model.nodes()[0].training.rows == 30_000.0);
        let mut leaves =
            fitted.model.nodes().iter().zip(row_counts).filter(|(node, _)| node.splits.is_empty());
        assert!(leaves.all(|(node, row_count)| node.training.rows == row_count));
    }
}

#[test]
fn leaf_values_are_fitted_on_all_rows() {
    let binary_table = generate_three_group_table(60_000);
    let labels = get_class_target(&binary_table);
    let indicators: Vec<f64> = (0..60_000).map(|row| f64::from(labels.level(row) == Some("1"))).collect();
    let build_table_with_target = |target| build_table([binary_table.columns()[0].clone(), target]);
    let multiclass_labels = (0..60_000)
        .map(|row| if indicators[row] == 1.0 { "a" } else { ["b", "c"][usize::from(row % 5 == 0)] });
    for (table, settings, output_index) in [
        (&binary_table, "", 1),
        (&binary_table, "shape=alternating", 1),
        (&build_table_with_target(Column::categories("y", multiclass_labels)), "", 0),
        (&build_table_with_target(build_numeric_column("y", &indicators)), "task=regression", 0),
    ] {
        let model = fit_out_of_core(table, settings);
        let predictions = model.predict(table).unwrap();
        for group in 0..3 {
            let compute_group_mean = |get_value: &dyn Fn(usize) -> f64| {
                (group..60_000).step_by(3).map(get_value).sum::<f64>() / 20_000.0
            };
            let (predicted, actual) = (
                compute_group_mean(&|row| predictions.output(row)[output_index]),
                compute_group_mean(&|row| indicators[row]),
            );
            // Without the refit, the mean error is 0.02. Regression predictions are also rounded to 0.01.
            let tolerance = if model.target().kind() == TargetKind::Regression { 0.01 } else { 0.005 };
            assert!((predicted - actual).abs() < tolerance, "{settings}: {predicted} against {actual}");
        }
    }
}

#[test]
fn threshold_is_refined_on_all_rows_even_for_a_rare_class() {
    let values = sample_uniform(&mut create_rng(2), 100_000);
    for threshold in [37.123_456, 99.951] {
        let table = build_table([
            build_numeric_column("x", &values),
            build_binary_target(values.len(), |row| values[row] > threshold),
        ]);
        let model = fit_out_of_core(&table, "");
        assert_eq!((model.conditions(), count_errors(&model, &table)), (1, 0), "{}", to_text(&model));
    }
}

#[test]
fn random_labels_yield_one_leaf_with_exact_proportions() {
    let mut rng = create_rng(3);
    let features = ["a", "b", "c"].map(|name| build_numeric_column(name, &sample_uniform(&mut rng, 50_000)));
    for probability in [0.5, 0.002] {
        let labels: Vec<bool> = (0..50_000).map(|_| rng.random_bool(probability)).collect();
        let table =
            append_column(&build_table(features.clone()), build_binary_target(50_000, |row| labels[row]));
        let model = fit_out_of_core(&table, "");
        let positive_fraction = labels.iter().filter(|&&is_positive| is_positive).count() as f64 / 50_000.0;
        assert_eq!(model.nodes()[0].contribution[1], positive_fraction, "{}", to_text(&model));
    }
}

#[test]
fn weighted_fit_matches_the_in_memory_fit() {
    let table = generate_three_group_table(30_000);
    let weight_functions: [fn(u32) -> f64; 4] = [
        |row| f64::from(row % 7),
        |row| f64::from(row % 7) * 1e-4,
        |row| if row == 9 { 0.5 } else { 100.0 },
        |row| if row < 8000 { f64::from(row % 10 + 1) / 7.0 } else { 0.0 },
    ];
    for get_weight in weight_functions {
        let weighted_table = append_column(&table, Column::numbers("w", (0..30_000).map(get_weight)));
        let [out_of_core, in_memory] =
            [fit_out_of_core(&weighted_table, "weight=w"), fit_model(&weighted_table, "weight=w")];
        let [actual, expected] = [&out_of_core, &in_memory].map(|model| &model.nodes()[0].training);
        assert_eq!((actual.rows, &actual.class_rows), (expected.rows, &expected.class_rows));
        assert!((actual.weight.unwrap() / expected.weight.unwrap() - 1.0).abs() < 1e-8);
        let [actual, expected] = [out_of_core, in_memory].map(|model| model.predict(&table).unwrap());
        assert!((0..3).all(|row| (actual.output(row)[1] - expected.output(row)[1]).abs() < 0.005));
    }
}

#[test]
fn counts_and_groups_apply_out_of_core() {
    let counts = Column::numbers("n", (0..30_000).map(|row| f64::from(row % 4)));
    let weights = Column::numbers("w", (0..30_000).map(|row| f64::from(row % 2 + 1)));
    let groups = Column::numbers("site", (0..30_000).map(|row| f64::from(row % 30)));
    let columns = [generate_three_group_table(30_000).into_columns(), vec![counts, weights, groups]].concat();
    let model = fit_out_of_core(&Table::new(columns).unwrap(), "count=n weight=w group=site");
    let Summary { rows, weight, .. } = model.nodes()[0].training;
    assert_eq!((rows, weight), (45_000.0, Some(75_000.0)));
    assert!(
        model.column("group").is_some() && ["n", "w", "site"].iter().all(|name| model.column(name).is_none())
    );
}

#[test]
fn min_sensitivity_and_min_leaf_hold_on_all_rows() {
    let mut rng = create_rng(4);
    let values = sample_uniform(&mut rng, 40_000);
    let is_positive: Vec<bool> = values.iter().map(|value| rng.random_bool(value / 200.0)).collect();
    let table = build_table([
        build_numeric_column("x", &values),
        build_binary_target(40_000, |row| is_positive[row]),
    ]);
    for seed in 0..4 {
        let model = fit_out_of_core(&table, &format!("min_sensitivity=1=0.9 min_leaf=3000 seed={seed}"));
        let true_positives = predict_classes(&model, &table)
            .bytes()
            .zip(&is_positive)
            .filter(|&(class, &is_positive)| is_positive && class == b'1')
            .count();
        assert!(
            true_positives as f64
                >= 0.9 * is_positive.iter().filter(|&&is_positive| is_positive).count() as f64
        );
        let constraints = model.provenance().constraints.concat();
        assert!(constraints.contains(&insert_thousands_separators(&true_positives.to_string())));
        assert!(model.conditions() > 0 && model.nodes().iter().all(|node| node.training.rows >= 3000.0));
    }
}

#[test]
fn values_outside_the_sample_are_recorded_or_rejected() {
    let row_count = 30_000;
    let get_group = |row: usize| match row {
        700..705 => Some("infrequent"),
        777 => Some("rare"),
        778 => None,
        _ => Some(["p", "q"][row % 2]),
    };
    let labels = (0..row_count).map(|row| (row % 1000 != 5).then_some(["0", "1"][row % 2]));
    let table = build_table([
        Column::categories("group", (0..row_count).map(get_group)),
        Column::categories("y", labels),
    ]);
    let fitted = try_fit_out_of_core(&table, "").unwrap();
    let predictions = fitted.model.predict(&table).unwrap();
    assert_eq!(predictions.unseen(), [Unseen { column: "group".into(), cells: 1, example: "rare".into() }]);
    assert!(fitted.model.columns()[0].had_gaps);
    assert!(fitted.notes.iter().any(|note| note.starts_with("left out 30 rows")), "{:?}", fitted.notes);

    let weights = Column::numbers("w", (0..row_count).map(|row| if row == 20_000 { -1.0 } else { 1.0 }));
    let message = try_fit_out_of_core(&append_column(&table, weights), "weight=w").unwrap_err().to_string();
    assert!(message.contains("row 20001") && message.contains("-1"), "{message}");
}

#[test]
fn rows_with_a_missing_target_do_not_count_toward_sample_rows() {
    let mut rng = create_rng(5);
    let [values, noise] = [0; 2].map(|_| sample_uniform(&mut rng, 40_000));
    let targets = (0..40_000)
        .map(|row| if row < 1500 { f64::from(values[row] > 50.0) * 40.0 + noise[row] } else { f64::NAN });
    let table = build_table([build_numeric_column("x", &values), Column::numbers("y", targets)]);
    let model = fit_out_of_core(&table, "");
    assert_eq!((model.provenance().sampled_rows, model.conditions()), (Some(1500), 1));
}

#[test]
fn no_node_is_empty_after_the_refit() {
    for seed in 0..8 {
        let mut rng = create_rng(seed);
        let values = sample_uniform(&mut rng, 40_000);
        let target =
            build_binary_target(40_000, |row| rng.random_bool(if values[row] > 50.0 { 0.9 } else { 0.1 }));
        let table = build_table([build_numeric_column("x", &values), target]);
        let model = fit_out_of_core(&table, &format!("seed={seed}"));
        assert!(model.nodes().iter().all(|node| node.training.rows > 0.0), "{}", to_text(&model));
    }
}

#[test]
fn error_caused_by_sampling_suggests_a_larger_sample() {
    let rare_flag = Column::numbers("flag", (0..30_000).map(|row| f64::from(row == 12_345)));
    let error =
        try_fit_out_of_core(&append_column(&generate_three_group_table(30_000), rare_flag), "require=flag")
            .unwrap_err();
    assert!(error.to_string().contains("a larger `sample_rows`"), "{error}");
}

#[test]
fn in_memory_table_with_many_classes_is_fitted_out_of_core() {
    let values = sample_uniform(&mut create_rng(6), 31_000);
    let labels: Vec<String> = values.iter().map(|value| format!("c{}", (value * 2.0) as usize)).collect();
    let table = build_table([
        build_numeric_column("x", &values),
        Column::categories("y", labels.iter().map(String::as_str)),
    ]);
    let model = fit_model(&table, "max_conditions=1 effort=0");
    assert!(model.provenance().sampled_rows.is_some_and(|row_count| row_count < 21_000));
    assert_eq!((model.nodes()[0].training.rows, model.conditions()), (31_000.0, 1));
}

#[test]
fn timeout_before_the_refit_scales_the_counts_and_warns() {
    let fitted = try_fit_out_of_core(&generate_three_group_table(30_000), "time_limit=0").unwrap();
    assert!((fitted.model.nodes()[0].training.rows / 30_000.0 - 1.0).abs() < 0.1);
    assert!(fitted.notes.iter().any(|note| note.contains("scaled up")));
    assert_eq!(fitted.model.provenance().cut_short, Some(CutShort::TimeLimit));
}
