//! The default tree is true as printed: a reader who follows one path finds a leaf that describes its rows.

use crate::*;

/// Per row, the target as a model's output: a number, or an indicator of each class.
fn encode_targets(model: &Model, table: &Table) -> Vec<Vec<f64>> {
    let encode_row = |row| match &table.column("y").unwrap().values {
        Values::Categories(labels) => {
            model.target().classes.iter().map(|class| f64::from(labels.level(row) == Some(class))).collect()
        }
        Values::Numbers(numbers) => vec![numbers[row]],
        _ => unreachable!(),
    };
    (0..table.rows()).map(encode_row).collect()
}

/// The probability of class 1 in [`generate_risk_table`].
fn compute_risk(table: &Table, row: usize) -> f64 {
    let get_value = |column: usize| match &table.columns()[column].values {
        Values::Numbers(values) => (values[row] - 50.0) / 29.0,
        _ => unreachable!(),
    };
    1.0 / (1.0 + (0.8 * get_value(1) - 1.2 * get_value(0) - 0.5 * get_value(2) * get_value(3)).exp())
}

fn generate_features(rng: &mut ChaCha8Rng, row_count: usize, column_count: usize) -> Table {
    let build_column = |index| build_numeric_column(&format!("x{index}"), &sample_uniform(rng, row_count));
    Table::new((0..column_count).map(build_column).collect()).unwrap()
}

fn generate_risk_table(seed: u64, row_count: usize) -> Table {
    let rng = &mut create_rng(seed);
    let features = generate_features(rng, row_count, 8);
    append_column(
        &features,
        build_binary_target(row_count, |row| rng.random_bool(compute_risk(&features, row))),
    )
}

fn get_numbers<'a>(table: &'a Table, name: &str) -> &'a [f64] {
    let Values::Numbers(values) = &table.column(name).unwrap().values else { unreachable!() };
    values
}

#[test]
fn each_leaf_counts_and_describes_the_rows_on_its_path() {
    for (seed, row_count, is_regression) in
        [(1, 300, false), (2, 300, true), (3, 4000, false), (4, 4000, true)]
    {
        let table = generate_mixed_table(seed, row_count, is_regression);
        let model = fit_model(&table, "");
        assert!(
            model.provenance().counts_by_path && list_predicates(&model).iter().any(|test| test.is_fuzzy())
        );
        let (leaves, targets) = (find_path_leaves(&model, &table), encode_targets(&model, &table));
        for (index, node) in model.nodes().iter().enumerate().filter(|(_, node)| node.splits.is_empty()) {
            let rows: Vec<usize> = (0..row_count).filter(|&row| leaves[row] == index).collect();
            assert!(node.training.rows == rows.len() as f64 && rows.len() >= 5, "{}", to_text(&model));
            // The numeric target has a standard deviation of about 45.
            let tolerance = if is_regression { 45.0 } else { 1.0 } / (rows.len() as f64).sqrt();
            for (output, value) in node.contribution.iter().enumerate() {
                let mean = rows.iter().map(|&row| targets[row][output]).sum::<f64>() / rows.len() as f64;
                assert!((value - mean).abs() < tolerance, "node {index}:\n{}", to_text(&model));
            }
        }
    }
}

#[test]
fn few_rows_get_another_class_than_their_path_has() {
    let table = generate_risk_table(5, 3500);
    let model = fit_model(&table, "");
    let predictions = model.predict(&table).unwrap();
    let disagrees = |&(row, &leaf): &(usize, &usize)| {
        model.target().decide(predictions.output(row))
            != model.target().decide(&model.nodes()[leaf].contribution)
    };
    let disagreement_count = find_path_leaves(&model, &table).iter().enumerate().filter(disagrees).count();
    assert!((1..=210).contains(&disagreement_count), "{disagreement_count}");
}

#[test]
fn no_shape_predicts_outside_the_range_of_the_target() {
    let rng = &mut create_rng(6);
    let (features, new_rows) = (generate_features(rng, 400, 3), generate_features(rng, 2000, 3));
    let (x0, x1) = (get_numbers(&features, "x0"), get_numbers(&features, "x1"));
    let sales: Vec<f64> =
        (0..400).map(|row| (x0[row] + x1[row] - 110.0 + rng.random_range(0.0..9.0)).max(0.0)).collect();
    let range = 0.0..=sales.iter().copied().fold(0.0, f64::max);
    for shape in ["", "shape=alternating"] {
        let model = fit_model(&append_column(&features, build_numeric_column("y", &sales)), shape);
        let predictions = model.predict(&new_rows).unwrap();
        assert!(
            model.conditions() > 2 && (0..2000).all(|row| range.contains(&predictions.output(row)[0])),
            "{shape}"
        );
    }
}

#[test]
fn one_threshold_yields_one_condition_with_or_without_label_noise() {
    for (seed, noise) in [(0, 0.0), (1, 0.0), (2, 0.1), (3, 0.1)] {
        let rng = &mut create_rng(seed);
        let features = generate_features(rng, 300, 3);
        let labels = build_binary_target(300, |row| {
            (get_numbers(&features, "x1")[row] > 62.0) != rng.random_bool(noise)
        });
        for shape in ["", "shape=alternating"] {
            let model = fit_model(&append_column(&features, labels.clone()), shape);
            assert!(model.conditions() == 1 && model.columns()[0].name == "x1", "{}", to_text(&model));
        }
    }
}

#[test]
fn heavy_tailed_noise_yields_one_leaf() {
    for seed in 0..4 {
        let rng = &mut create_rng(seed);
        let features = generate_features(rng, 1000, 10);
        let mut sample_lognormal = || (2.0 * (0..12).map(|_| rng.random_range(-0.5..0.5)).sum::<f64>()).exp();
        let table = append_column(&features, Column::numbers("y", (0..1000).map(|_| sample_lognormal())));
        assert_eq!(fit_model(&table, "").conditions(), 0, "seed {seed}");
    }
}

#[test]
fn large_claims_do_not_own_leaves_after_a_search_on_a_sample() {
    let rng = &mut create_rng(18);
    let features = generate_features(rng, 40_000, 5);
    let sample_cost = |exposure: &f64| {
        let severity = (1.5 * (0..12).map(|_| rng.random_range(-0.5..0.5)).sum::<f64>()).exp();
        if rng.random_bool(exposure / 700.0) { severity } else { 0.0 }
    };
    let costs = Column::numbers("y", get_numbers(&features, "x0").iter().map(sample_cost));
    let table = append_column(&features, costs);
    for shape in ["", "shape=alternating"] {
        let model = fit_model(&table, shape);
        assert!(
            model.column("x0").is_some() && model.nodes().iter().all(|node| node.training.rows > 100.0),
            "{}",
            to_text(&model)
        );
    }
}

#[test]
fn required_column_outweighs_any_condition_penalty() {
    for shape in ["", "shape=alternating"] {
        let model =
            fit_model(&generate_risk_table(19, 200), &format!("{shape} condition_penalty=1e6 require=x5"));
        assert!(model.conditions() == 1 && model.column("x5").is_some(), "{shape}");
    }
}

#[test]
fn one_outlier_does_not_choose_the_structure() {
    let rng = &mut create_rng(7);
    let features = generate_features(rng, 1000, 5);
    let mut targets: Vec<f64> =
        get_numbers(&features, "x0").iter().map(|x| 70.0 + 0.7 * x + rng.random_range(-8.0..8.0)).collect();
    let clean_targets = targets.clone();
    targets[0] = 1000.0;
    for shape in ["", "shape=alternating"] {
        let model = fit_model(&append_column(&features, build_numeric_column("y", &targets)), shape);
        let predictions = model.predict(&features).unwrap();
        let max_error =
            (0..1000).map(|row| (predictions.output(row)[0] - clean_targets[row]).abs()).fold(0.0, f64::max);
        assert!(model.target().range.is_none_or(|[_, max]| max < 150.0));
        assert!(max_error < 16.0, "{max_error}\n{}", to_text(&model));
    }
}

#[test]
fn confident_predictions_of_small_tables_are_calibrated() {
    let (new_rows, mut stated, mut observed, mut count) = (generate_risk_table(100, 2000), 0.0, 0.0, 0.0);
    for seed in 0..12 {
        let predictions = fit_model(&generate_risk_table(seed, 200), "").predict(&new_rows).unwrap();
        for row in 0..2000 {
            let (risk, true_risk) = (predictions.output(row)[1], compute_risk(&new_rows, row));
            if (risk - 0.5).abs() > 0.3 {
                stated += risk.max(1.0 - risk);
                observed += if risk > 0.5 { true_risk } else { 1.0 - true_risk };
                count += 1.0;
            }
        }
    }
    assert!(count > 2000.0 && (stated - observed).abs() < 0.05 * count, "{stated} and {observed} of {count}");
}

#[test]
fn hundreds_of_levels_are_all_used() {
    let rng = &mut create_rng(8);
    let shops: Vec<usize> = (0..20_000).map(|_| rng.random_range(0..600)).collect();
    let names: Vec<String> = shops.iter().map(|shop| format!("S{shop}")).collect();
    let labels = build_binary_target(20_000, |row| {
        rng.random_bool(if shops[row].is_multiple_of(2) { 0.9 } else { 0.1 })
    });
    let table = build_table([Column::categories("shop", names.iter().map(String::as_str)), labels]);
    for shape in ["", "shape=alternating"] {
        assert!(count_errors(&fit_model(&table, shape), &table) < 2200, "{shape}");
    }
}

#[test]
fn no_rare_level_is_named_and_no_leaf_is_tiny() {
    let rng = &mut create_rng(9);
    let mut sample_referrer = |row: usize| match rng.random_range(0..7) {
        0 => format!("Patient {}", row / 3),
        clinic => format!("Clinic {}", clinic % 3),
    };
    let referrers: Vec<String> = (0..2000).map(&mut sample_referrer).collect();
    let labels = build_binary_target(2000, |row| {
        rng.random_bool(if referrers[row] == "Clinic 0" { 0.9 } else { 0.1 })
    });
    let table = build_table([Column::categories("referrer", referrers.iter().map(String::as_str)), labels]);
    for shape in ["condition_penalty=0", "shape=alternating condition_penalty=0"] {
        let model = fit_model(&table, shape);
        assert!(model.conditions() > 0 && !model.to_json().contains("Patient"), "{}", to_text(&model));
        assert!(model.nodes().iter().all(|node| node.training.rows >= 5.0));
    }
}

#[test]
fn monotonic_fit_is_calibrated_on_its_training_rows() {
    let table = generate_risk_table(10, 6000);
    // The risk does not depend on `x2` alone, so its constraint is active.
    for shape in ["crisp=true", "shape=alternating crisp=true"] {
        let model = fit_model(&table, &format!("{shape} increasing=x0 decreasing=x1 increasing=x2"));
        let (predictions, targets) = (model.predict(&table).unwrap(), encode_targets(&model, &table));
        let mut rows: Vec<usize> = (0..6000).collect();
        rows.sort_by(|&a, &b| predictions.output(a)[1].total_cmp(&predictions.output(b)[1]));
        for quarter in rows.chunks(1500) {
            let excess: f64 = quarter.iter().map(|&row| predictions.output(row)[1] - targets[row][1]).sum();
            assert!(excess.abs() < 0.025 * 1500.0, "{excess}\n{}", to_text(&model));
        }
    }
}

#[test]
fn column_order_and_class_names_change_nothing() {
    for table in [generate_mixed_table(11, 700, false), generate_risk_table(12, 700)] {
        let mut columns = table.columns().to_vec();
        let Values::Categories(labels) = &mut columns.last_mut().unwrap().values else { unreachable!() };
        // Complementing the first character reverses the order of the classes.
        labels
            .levels
            .iter_mut()
            .for_each(|level| *level = char::from(b'~' - level.as_bytes()[0] + b'0').to_string());
        columns.reverse();
        let renamed_table = Table::new(columns).unwrap();
        for shape in ["", "shape=alternating"] {
            let [expected, actual] =
                [&table, &renamed_table].map(|table| fit_model(table, shape).predict(table).unwrap());
            for row in 0..700 {
                let mut pairs = expected.output(row).iter().zip(actual.output(row).iter().rev());
                assert!(pairs.all(|(expected, actual)| (expected - actual).abs() < 1e-12), "{shape}");
            }
        }
    }
}

#[test]
fn seed_changes_few_decisions() {
    let (table, new_rows) = (generate_risk_table(16, 1000), generate_risk_table(17, 2000));
    for shape in ["", "shape=alternating"] {
        let predict_with_seed =
            |seed| predict_classes(&fit_model(&table, &format!("{shape} seed={seed}")), &new_rows);
        let expected = predict_with_seed(0);
        let count_changes =
            |seed| predict_with_seed(seed).chars().zip(expected.chars()).filter(|(a, b)| a != b).count();
        assert!((1..5).map(count_changes).sum::<usize>() < 4 * 60, "{shape}");
    }
}

#[test]
fn penalty_removes_conditions_and_regularization_shrinks_values() {
    let table = generate_risk_table(13, 1000);
    for shape in ["", "shape=alternating"] {
        let count_conditions =
            |penalty| fit_model(&table, &format!("{shape} condition_penalty={penalty}")).conditions();
        let counts = [0.3, 10.0, 1000.0].map(count_conditions);
        assert!(counts[0] > counts[1] && counts[1] > 0 && counts[2] == 0, "{counts:?}");
        let compute_max_risk = |l2| {
            let predictions =
                fit_model(&table, &format!("{shape} l2_regularization={l2}")).predict(&table).unwrap();
            (0..1000).map(|row| predictions.output(row)[1]).fold(0.0, f64::max)
        };
        assert!(compute_max_risk(0.0) > compute_max_risk(300.0) + 0.05, "{shape}");
    }
}

#[test]
fn held_out_skill_agrees_with_new_rows() {
    let (table, new_rows) = (generate_risk_table(14, 3000), generate_risk_table(15, 5000));
    for shape in ["", "shape=alternating"] {
        let model = fit_model(&table, shape);
        let (predictions, skill) =
            (model.predict(&new_rows).unwrap(), model.provenance().held_out_skill.unwrap());
        let compute_loss = |row: usize| {
            let (risk, output) = (compute_risk(&new_rows, row), predictions.output(row));
            -risk * output[1].ln() - (1.0 - risk) * output[0].ln()
        };
        let actual_skill = 1.0 - (0..5000).map(compute_loss).sum::<f64>() / 5000.0 / 2.0_f64.ln();
        assert!(
            (skill.model - actual_skill).abs() < 0.03 && skill.teacher > 0.2,
            "{skill:?}, {actual_skill}"
        );
    }
}
