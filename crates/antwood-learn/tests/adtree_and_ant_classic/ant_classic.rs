//! The inputs, options and trace of the published ant method.

use antwood_core::{Column, Model, Ramp, Table, Term, Test};
use antwood_learn::evaluate::{EvaluateOptions, evaluate};
use antwood_learn::{Control, FitOptions, fit};

use crate::{
    append_column, assert_fit_error, create_patient_table, create_table, fit_model, list_branch_tests,
    parse_categories, parse_options, predict_classes,
};

const ANT_CLASSIC: &str = "learner=ant-classic";

fn create_term(label: &str, rises: Option<(f64, f64)>, falls: Option<(f64, f64)>) -> Term {
    let create_ramp = |(from, to)| Ramp { from, to };
    Term { word: label.to_owned(), rises: rises.map(create_ramp), falls: falls.map(create_ramp) }
}

fn predict_first_outputs(model: &Model, table: &Table) -> Vec<f64> {
    let predictions = model.predict(table).unwrap();
    (0..table.rows()).map(|row| predictions.output(row)[0]).collect()
}

/// The records of the trace, without its header.
fn fit_and_read_trace(table: &Table, settings: &str) -> Vec<csv::StringRecord> {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("trace.csv");
    let options =
        FitOptions { trace: Some(path.clone()), ..parse_options(&format!("{ANT_CLASSIC} {settings}")) };
    fit(table, "y", &options, Control::default()).unwrap();
    csv::Reader::from_path(path).unwrap().records().map(Result::unwrap).collect()
}

fn parse_field(record: &csv::StringRecord, field_index: usize) -> f64 {
    record[field_index].parse().unwrap()
}

#[test]
fn overlaid_paths_learn_xor_but_single_paths_do_not() {
    let (a, b, y) =
        (parse_categories("a", "ppqq"), parse_categories("b", "pqpq"), parse_categories("y", "nyyn"));
    let table = Table::new(vec![a, b, y]).unwrap();
    let overlaid = fit_model(&table, ANT_CLASSIC);
    assert_eq!((predict_classes(&overlaid, &table).as_str(), overlaid.conditions()), ("nyyn", 3));
    assert_ne!(
        predict_classes(&fit_model(&table, &format!("{ANT_CLASSIC} paths_per_tree=1")), &table),
        "nyyn"
    );
}

#[test]
fn declared_terms_replace_automatic_terms() {
    let fever = create_term("fever", Some((37.5, 38.5)), None);
    let heat = Column {
        terms: vec![fever.clone()],
        ..Column::numbers("heat", [36.0, 37.0, 37.6, 38.4, 39.0, 40.0])
    };
    let model = fit_model(&Table::new(vec![heat, parse_categories("y", "aaabbb")]).unwrap(), ANT_CLASSIC);
    assert_eq!(list_branch_tests(&model), [Test::Is(fever.clone()), Test::IsNot(fever)]);
}

#[test]
fn table_can_contain_input_and_target_memberships() {
    let inputs =
        Table::new(vec![Column::numbers("sky.clear", [1.0, 1.0, 0.0, 0.0]), parse_categories("y", "aabb")])
            .unwrap();
    let settings = format!("{ANT_CLASSIC} memberships=.");
    let crisp = fit_model(&inputs, &settings);
    assert_eq!(list_branch_tests(&crisp)[0], Test::Is(create_term("clear", Some((0.0, 1.0)), None)));
    assert_eq!(predict_first_outputs(&crisp, &inputs), [1.0, 1.0, 0.0, 0.0]);

    let incomplete = append_column(&inputs, Column::numbers("y.a", [1.0, 0.5, 0.25, 0.0]));
    assert_fit_error(&incomplete, &settings, "there is no \"y.b\"");
    let fuzzy =
        fit_model(&append_column(&incomplete, Column::numbers("y.b", [0.0, 0.5, 0.75, 1.0])), &settings);
    assert_eq!(predict_first_outputs(&fuzzy, &inputs), [0.75, 0.75, 0.125, 0.125]);

    let out_of_range = append_column(&inputs, Column::numbers("wind.calm", [0.0, 7.0, 0.0, 0.0]));
    assert_fit_error(&out_of_range, &settings, "row 2, column \"wind.calm\": 7 is not a membership");
    assert_fit_error(&inputs, &format!("{ANT_CLASSIC} memberships=:"), "\"income:high\"");
}

#[test]
fn regression_predicts_through_target_terms() {
    let x = Column::numbers("x", (0..100).map(f64::from));
    let y = Column::numbers("y", (0..100).map(|x| 3.0 * f64::from(x) + 0.5));
    let table = Table::new(vec![x.clone(), y.clone()]).unwrap();
    let predictions = predict_first_outputs(&fit_model(&table, ANT_CLASSIC), &table);
    let squared_error: f64 = predictions.iter().zip(0..).map(|(y, x)| (y - 3.0 * f64::from(x)).powi(2)).sum();
    // One column allows one condition, and the best of its five terms explains about half of the variance.
    assert!(predictions.is_sorted() && squared_error / 100.0 < 0.6 * 86.6_f64.powi(2));

    // The rows of the two terms have means 74 and 224, and the predictions are those centroids.
    let terms = vec![
        create_term("cheap", None, Some((148.0, 149.0))),
        create_term("dear", Some((148.0, 149.0)), None),
    ];
    let halves = Column { terms: vec![create_term("late", Some((49.0, 50.0)), None)], ..x.clone() };
    let table = Table::new(vec![halves, Column { terms, ..y.clone() }]).unwrap();
    let predictions = predict_first_outputs(&fit_model(&table, ANT_CLASSIC), &table);
    assert_eq!([predictions[0], predictions[99]], [74.0, 224.0]);

    let uncovered = Column { terms: vec![create_term("huge", Some((1e3, 2e3)), None)], ..y };
    assert_fit_error(&Table::new(vec![x, uncovered]).unwrap(), ANT_CLASSIC, "no row belongs to any term");
}

#[test]
fn limits_and_condition_penalty_bound_tree_size() {
    let measure_size = |settings: &str| {
        let model = fit_model(&create_patient_table(3, true), &format!("{ANT_CLASSIC} {settings}"));
        (model.conditions(), model.depth())
    };
    assert!(measure_size("").0 > 2);
    assert!((1..=2).contains(&measure_size("max_conditions=2").0));
    assert_eq!(measure_size("max_depth=1"), (1, 1));
    assert_eq!(
        [measure_size("max_conditions=0"), measure_size("condition_price=1"), measure_size("iterations=0")],
        [(0, 0); 3]
    );
}

#[test]
fn trace_records_each_iteration() {
    let records = fit_and_read_trace(&create_patient_table(2, false), "iterations=6 initial_pheromone=2");
    // Two classes, and five terms for each of two numeric columns, plus three wards.
    assert_eq!(records.len(), 7 * 2 * 13);
    assert!(records.is_sorted_by_key(|record| parse_field(record, 1)));
    assert!(
        records[..26].iter().all(|record| parse_field(record, 6) == 2.0 && parse_field(record, 7) == 2.0)
    );
    let final_pheromone: Vec<f64> = records[6 * 26..].iter().map(|record| parse_field(record, 6)).collect();
    assert!(
        final_pheromone.iter().any(|&pheromone| pheromone > 2.0)
            && final_pheromone.iter().any(|&pheromone| pheromone < 2.0)
    );
}

#[test]
fn only_trees_near_best_quality_deposit_pheromone() {
    let count_reinforced_terms = |threshold: f64| {
        let records = fit_and_read_trace(
            &create_patient_table(2, false),
            &format!("iterations=1 evaporation=0 deposit_threshold={threshold}"),
        );
        records.iter().filter(|record| parse_field(record, 6) > 1.0).count()
    };
    assert!(0 < count_reinforced_terms(1.0) && count_reinforced_terms(1.0) < count_reinforced_terms(0.0));
}

#[test]
fn search_stops_at_target_quality() {
    let records = fit_and_read_trace(&create_patient_table(2, false), "target_quality=0.6");
    assert_eq!(&records[records.len() - 1][0], "1");
}

#[test]
fn cross_validation_rejects_trace() {
    let directory = tempfile::tempdir().unwrap();
    let options =
        FitOptions { trace: Some(directory.path().join("trace.csv")), ..parse_options(ANT_CLASSIC) };
    let table = create_table(&[1.0, 2.0, 3.0, 4.0, 5.0, 6.0], "aaabbb");
    let result = evaluate(&table, "y", &options, &EvaluateOptions::default(), Control::default());
    assert!(result.unwrap_err().to_string().contains("`trace` records one fit"));
    assert_eq!(directory.path().read_dir().unwrap().count(), 0);
}
