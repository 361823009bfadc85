//! The `adtree`, `ladtree` and `ant-classic` learners, through the public interface.

mod adtree;
mod ant_classic;
mod invariants;

use antwood_core::options::Options;
use antwood_core::{Column, Model, Result, Table, Test, Values};
use antwood_learn::{Control, FitOptions, Fitted, fit};

/// Parses `settings` such as `learner=adtree iterations=3`.
fn parse_options(settings: &str) -> FitOptions {
    let mut options = FitOptions::default();
    for (name, value) in settings.split_whitespace().filter_map(|setting| setting.split_once('=')) {
        options.set(name, value).unwrap();
    }
    options
}

/// Fits the column `y`.
fn try_fit(table: &Table, settings: &str) -> Result<Fitted> {
    fit(table, "y", &parse_options(settings), Control::default())
}

fn fit_model(table: &Table, settings: &str) -> Model {
    try_fit(table, settings).unwrap().model
}

#[track_caller]
fn assert_fit_error(table: &Table, settings: &str, expected_fragment: &str) {
    let message = try_fit(table, settings).unwrap_err().to_string();
    assert!(message.contains(expected_fragment), "{settings}: {message}");
}

/// A categorical column with one character of `cells` per row. A dot is a missing value.
fn parse_categories(name: &str, cells: &str) -> Column {
    Column::categories(name, (0..cells.len()).map(|row| Some(&cells[row..=row]).filter(|&cell| cell != ".")))
}

fn mark_ordered(mut column: Column) -> Column {
    if let Values::Categories(categories) = &mut column.values {
        categories.ordered = true;
    }
    column
}

/// The numeric column `x`, and the target `y` with one character per row.
fn create_table(x: &[f64], y: &str) -> Table {
    Table::new(vec![Column::numbers("x", x.iter().copied()), parse_categories("y", y)]).unwrap()
}

fn append_column(table: &Table, column: Column) -> Table {
    Table::new([table.columns(), &[column]].concat()).unwrap()
}

/// The predicted classes, concatenated.
fn predict_classes(model: &Model, table: &Table) -> String {
    let predictions = model.predict(table).unwrap();
    (0..table.rows()).filter_map(|row| predictions.class(row)).collect()
}

fn list_branch_tests(model: &Model) -> Vec<Test> {
    let branches = model.nodes().iter().flat_map(|node| node.branches());
    branches.map(|branch| branch.gate.single().unwrap().test.clone()).collect()
}

/// A synthetic, noisy table of 120 patients.
fn create_patient_table(class_count: usize, has_missing: bool) -> Table {
    let hash_row = |row: usize, salt: usize, modulus: usize| {
        (row * row * salt + row * (salt * salt + 7) + salt) % 1009 % modulus
    };
    let get_dose = |row| hash_row(row, 31, 97);
    let get_ward = |row| hash_row(row, 57, 3);
    let get_age = |row| hash_row(row, 83, 61);
    let compute_risk = |row| {
        get_dose(row)
            + if get_ward(row) == 1 { get_age(row) } else { 60 - get_age(row) }
            + hash_row(row, 19, 50)
    };
    let doses =
        (0..120).map(|row| if has_missing && row % 7 == 3 { f64::NAN } else { get_dose(row) as f64 / 10.0 });
    let wards =
        (0..120).map(|row| (!has_missing || row % 11 != 5).then(|| ["east", "north", "west"][get_ward(row)]));
    Table::new(vec![
        Column::numbers("dose", doses),
        Column::categories("ward", wards),
        Column::numbers("age", (0..120).map(|row| get_age(row) as f64 + 20.0)),
        Column::categories("y", (0..120).map(|row| ["a", "b", "c"][compute_risk(row) * class_count / 206])),
    ])
    .unwrap()
}
