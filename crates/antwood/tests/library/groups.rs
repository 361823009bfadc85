//! The `group` and `time` options, and the default group.

use crate::*;

/// `group_count` values of the column `id_name`, each with 10 rows and a random class.
fn generate_grouped_table(id_name: &str, group_count: usize) -> Table {
    let (mut rng, row_count) = (create_rng(1), 10 * group_count);
    let heights = sample_uniform(&mut rng, group_count);
    let is_ill: Vec<bool> = (0..group_count).map(|_| rng.random()).collect();
    build_table([
        Column::numbers("height", (0..row_count).map(|row| heights[row / 10])),
        Column::numbers(id_name, (0..row_count).map(|row| (5000 + row / 10) as f64)),
        build_numeric_column("visit", &sample_uniform(&mut rng, row_count)),
        build_binary_target(row_count, |row| is_ill[row / 10]),
    ])
}

fn evaluate_frame(table: &Table, read_options: &ReadOptions, settings: &str) -> Evaluation {
    let options = parse_options(&format!("learner=cart max_depth=99 {settings}"));
    evaluate_from(
        build_frame(table),
        read_options,
        "y",
        &options,
        &EvaluateOptions::default(),
        Control::default(),
    )
    .unwrap()
}

#[test]
fn repeated_id_is_the_default_group() {
    let (table, read_options) = (generate_grouped_table("patient_id", 100), ReadOptions::default());
    let Evaluation { design, scores, notes, .. } = evaluate_frame(&table, &read_options, "");
    assert_eq!(design.group.as_deref(), Some("patient_id"));
    assert!(scores[&Measure::Accuracy] < 0.65 && notes[0].contains("identifies groups"), "{notes:?}");

    let as_feature = ReadOptions { use_column: vec!["patient_id".into()], ..ReadOptions::default() };
    assert!(evaluate_frame(&table, &as_feature, "").scores[&Measure::Accuracy] > 0.8);
    assert_eq!(evaluate_frame(&table, &read_options, "time=visit").design.group, None);
    let options = parse_options("require=patient_id");
    let fitted = fit_from(build_frame(&table), &read_options, "y", &options, Control::default()).unwrap();
    assert!(fitted.model.column("patient_id").is_some());
}

#[test]
fn id_with_few_values_stays_a_feature() {
    for (name, group_count, is_group) in
        [("store_id", 60, false), ("product_id", 150, true), ("PatientID", 25, true), ("humid", 150, false)]
    {
        let evaluation =
            evaluate_frame(&generate_grouped_table(name, group_count), &ReadOptions::default(), "");
        assert_eq!(evaluation.design.group.is_some(), is_group, "{name}");
        assert_eq!(evaluation.stability.iter().all(|used| used.column != name), is_group, "{name}");
    }
}

#[test]
fn group_reaches_the_validation_inside_a_fit() {
    let table = generate_grouped_table("patient", 100);
    let [ungrouped, grouped] =
        ["ignore=patient", "group=patient"].map(|settings| fit_model(&table, settings));
    assert!(grouped.conditions() < ungrouped.conditions() && grouped.column("patient").is_none());
}

#[test]
fn rows_without_a_group_or_time_are_still_fitted() {
    let table = append_column(
        &generate_grouped_table("patient", 10),
        Column::numbers(
            "sparse",
            (0..100).map(|row| if row % 3 == 0 { f64::NAN } else { f64::from(row / 5) }),
        ),
    );
    for settings in ["group=sparse", "time=sparse", "group=sparse time=patient"] {
        assert_eq!(fit_model(&table, settings).nodes()[0].training.rows, 100.0);
    }
    assert!(get_fit_error_message(&table, "time=y").contains("is the target"));
    assert!(get_fit_error_message(&table, "group=patient increasing=patient").contains("not an input"));
}

#[test]
fn outer_folds_ignore_column_order_and_class_names() {
    let table = generate_grouped_table("patient", 31);
    let labels = get_class_target(&table);
    let mut columns = table.columns()[..3].to_vec();
    columns.push(build_binary_target(table.rows(), |row| labels.level(row) == Some("0")));
    columns.reverse();
    let [expected, actual] = [table.clone(), Table::new(columns).unwrap()].map(|table| {
        let options = parse_options("learner=cart max_depth=3 ignore=patient ignore=height");
        let evaluation = evaluate(&table, "y", &options, &EvaluateOptions::default(), Control::default());
        Vec::from_iter(evaluation.unwrap().folds.iter().map(|fold| fold.scores[&Measure::Accuracy]))
    });
    assert_eq!(actual, expected);
}
