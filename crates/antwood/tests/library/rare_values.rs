//! Extreme targets, and levels that few rows have.

use crate::*;

/// A lognormal target with this `sigma`, of which `zero_fraction` is 0 instead.
fn generate_lognormal_target(
    rng: &mut ChaCha8Rng,
    row_count: usize,
    sigma: f64,
    zero_fraction: f64,
) -> Vec<f64> {
    let draw_value = |_| {
        let radius = (-2.0 * (1.0 - rng.random::<f64>()).ln()).sqrt();
        let normal = radius * rng.random_range(0.0..std::f64::consts::TAU).cos();
        if rng.random_bool(zero_fraction) { 0.0 } else { (sigma * normal).exp() }
    };
    (0..row_count).map(draw_value).collect()
}

#[test]
fn mistyped_targets_are_rejected_with_their_row() {
    for (row_count, outlier_rows, outlier) in
        [(40, &[7][..], 5e9), (200, &[7, 90, 91], -5e9), (30_000, &[7], 5e9)]
    {
        let x = sample_uniform(&mut create_rng(1), row_count);
        let get_target = |row| if outlier_rows.contains(&row) { outlier } else { 30_000.0 + 800.0 * x[row] };
        let table = build_table([
            build_numeric_column("x", &x),
            Column::numbers("y", (0..row_count).map(get_target)),
        ]);
        // The longest table is fitted out of core, on a sample that lacks the outlier.
        let options = parse_options("sample_rows=200");
        let error = fit_from(build_frame(&table), &ReadOptions::default(), "y", &options, Control::default());
        let message = error.unwrap_err().to_string();
        assert!(message.contains("row 8, column \"y\"") && message.contains("missing"), "{message}");
    }
}

#[test]
fn heavy_tails_are_accepted() {
    let mut rng = create_rng(2);
    for (row_count, repeat_count) in [(25, 300), (200, 300), (5000, 10)] {
        for (sigma, zero_fraction) in [(2.0, 0.0), (3.0, 0.0), (3.0, 0.93)].repeat(repeat_count) {
            let target = generate_lognormal_target(&mut rng, row_count, sigma, zero_fraction);
            fit_model(&build_table([build_numeric_column("y", &target)]), "task=regression threads=1");
        }
    }
    let target = build_numeric_column("y", &generate_lognormal_target(&mut rng, 200_000, 3.0, 0.5));
    let (frame, options) = (build_frame(&build_table([target])), parse_options("sample_rows=200"));
    fit_from(frame, &ReadOptions::default(), "y", &options, Control::default()).unwrap();
}

/// `levels` and then 40 rows of class 1 with the level `clinic`, and 80 of class 0 with `hospital`.
fn build_referrer_table(levels: &[&str]) -> Table {
    let levels = [levels, &["clinic"; 40], &["hospital"; 80]].concat();
    build_table([
        Column::categories("referrer", levels.iter().copied()),
        build_binary_target(levels.len(), |row| levels[row] == "clinic"),
    ])
}

fn get_saved_levels(model: &Model) -> &[String] {
    let ColumnKind::Category { levels, .. } = &model.columns()[0].kind else { panic!("no categories") };
    levels
}

#[test]
fn rare_level_is_saved_only_if_it_is_tested() {
    let table = build_referrer_table(&[&["Ann", "Bob", "Bob", "Bob", "Bob"][..], &["ward"; 5]].concat());
    for learner in iter_all_learners() {
        let model = fit_model(&table, learner);
        let gates = model.nodes().iter().map(|node| format!("{:?}", node.splits)).collect::<String>();
        let is_saved = |level: &str| get_saved_levels(&model).iter().any(|saved| saved == level);
        assert!(is_saved("ward") && ["Ann", "Bob"].iter().all(|name| is_saved(name) == gates.contains(name)));
        assert_eq!(count_errors(&model, &table), 0, "{learner}");
    }
    assert_eq!(get_saved_levels(&fit_model(&table, "learner=cart")), ["clinic", "hospital", "ward"]);
    let small_table = table.take(&Vec::from_iter(0..99));
    assert_eq!(get_saved_levels(&fit_model(&small_table, "learner=cart")).len(), 5);
}

#[test]
fn rare_level_is_saved_if_it_would_be_read_as_another_value() {
    let mut columns = build_referrer_table(&["CLINIC", "NA", "Ann"]).into_columns();
    let Values::Categories(categories) = &mut columns[0].values else { unreachable!() };
    categories.matching = Matching::IgnoreCase;
    let table = Table::new(columns).unwrap();
    let model = fit_model(&table, "learner=cart");
    assert_eq!(get_saved_levels(&model), ["CLINIC", "NA", "clinic", "hospital"]);
    assert_eq!(count_errors(&model, &table), 0);
}
