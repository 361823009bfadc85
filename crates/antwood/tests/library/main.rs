//! Integration tests of the public API, and their shared helpers. The target column is named `y`.

mod ant;
mod cart;
mod constraints;
mod costs;
mod decision;
mod evaluation;
mod explanations;
mod graphics;
mod groups;
mod handmade_models;
mod invalid_input;
mod min_error;
mod model_file;
mod model_format_v1;
mod out_of_core;
mod prediction;
mod prediction_range;
mod printed_model;
mod properties;
mod rare_values;
mod regressions;
mod text_output;
mod true_tree;
mod weights;

use antwood::options::Options;
use antwood::*;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// Settings of the learners that make binary splits at rounded thresholds, and support both classification
/// and regression. The empty string selects the default learner.
const BINARY_SPLIT_LEARNERS: [&str; 4] = ["", "shape=alternating", "crisp=true", "learner=cart"];

/// [`BINARY_SPLIT_LEARNERS`], followed by the settings of the published methods.
fn iter_all_learners() -> impl Iterator<Item = &'static str> {
    let published_methods = [
        "learner=ant-classic",
        "learner=adtree",
        "learner=ladtree",
        "learner=rsh2",
        "learner=hacrs",
        "learner=id3",
    ];
    BINARY_SPLIT_LEARNERS.into_iter().chain(published_methods)
}

/// Each of [`BINARY_SPLIT_LEARNERS`] with `is_regression` false and then true.
fn iter_learner_task_pairs() -> impl Iterator<Item = (&'static str, bool)> {
    BINARY_SPLIT_LEARNERS.into_iter().flat_map(|learner| [(learner, false), (learner, true)])
}

/// Parses `settings` such as `learner=cart max_depth=2`.
fn parse_options(settings: &str) -> FitOptions {
    let mut options = FitOptions::default();
    for (name, value) in settings.split_whitespace().map(|pair| pair.split_once('=').unwrap()) {
        options.set(name, value).unwrap();
    }
    options
}

fn build_table<const N: usize>(columns: [Column; N]) -> Table {
    Table::new(columns.into()).unwrap()
}

fn build_numeric_column(name: &str, values: &[f64]) -> Column {
    Column::numbers(name, values.iter().copied())
}

/// The target `y`, with one row for each ASCII character of `labels`.
fn build_class_target(labels: &str) -> Column {
    Column::categories("y", (0..labels.len()).map(|row| &labels[row..=row]))
}

/// The target `y`, with class `1` where `is_positive(row)` is true and class `0` elsewhere.
fn build_binary_target(row_count: usize, mut is_positive: impl FnMut(usize) -> bool) -> Column {
    Column::categories("y", (0..row_count).map(|row| if is_positive(row) { "1" } else { "0" }))
}

fn try_fit(table: &Table, settings: &str) -> Result<Fitted> {
    fit(table, "y", &parse_options(settings), Control::default())
}

fn fit_model(table: &Table, settings: &str) -> Model {
    try_fit(table, settings).unwrap().model
}

#[track_caller]
fn get_fit_error_message(table: &Table, settings: &str) -> String {
    try_fit(table, settings).unwrap_err().to_string()
}

fn get_class_target(table: &Table) -> &Categories {
    let Values::Categories(target) = &table.column("y").unwrap().values else {
        panic!("the target is not categorical")
    };
    target
}

/// The predicted class labels of all rows, concatenated.
fn predict_classes(model: &Model, table: &Table) -> String {
    let predictions = model.predict(table).unwrap();
    (0..table.rows()).map(|row| predictions.class(row).unwrap()).collect()
}

fn count_errors(model: &Model, table: &Table) -> usize {
    let (predictions, actual) = (model.predict(table).unwrap(), get_class_target(table));
    (0..table.rows()).filter(|&row| predictions.class(row) != actual.level(row)).count()
}

/// The predicate on the second branch of each split, in node order.
fn list_predicates(model: &Model) -> Vec<&Test> {
    model
        .nodes()
        .iter()
        .flat_map(|node| &node.splits)
        .map(|split| &split.branches[1].gate.single().unwrap().test)
        .collect()
}

/// The leaf of each row, for a reader who takes the heavier branch at each split, or the first on a tie.
fn find_path_leaves(model: &Model, table: &Table) -> Vec<usize> {
    let mut leaves = vec![0; table.rows()];
    for (index, node) in model.nodes().iter().enumerate() {
        let [split] = &node.splits[..] else { continue };
        let gate = split.branches[0].gate.single().unwrap();
        for (leaf, value) in leaves.iter_mut().zip(gate.pass(&table.column(&gate.column).unwrap().values)) {
            if *leaf == index {
                *leaf = split.branches[usize::from(value < 0.5)].child;
            }
        }
    }
    leaves
}

fn render_view(model: &Model, view: View) -> Shown<'_> {
    show(model, &ShowOptions { view: Some(view), ..ShowOptions::default() }).unwrap()
}

fn create_rng(seed: u64) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(seed)
}

/// `count` values from the uniform distribution on [0, 100).
fn sample_uniform(rng: &mut ChaCha8Rng, count: usize) -> Vec<f64> {
    (0..count).map(|_| rng.random_range(0.0..100.0)).collect()
}

/// Numeric and categorical features with missing values, and one irrelevant feature. The noisy target is
/// numeric if `is_regression`, and otherwise has three classes.
fn generate_mixed_table(seed: u64, row_count: usize, is_regression: bool) -> Table {
    let mut rng = create_rng(seed);
    let [a, b, noise] = [0; 3].map(|_| sample_uniform(&mut rng, row_count));
    let groups: Vec<usize> = (0..row_count).map(|_| rng.random_range(0..5)).collect();
    let compute_score = |row: usize| {
        a[row] + f64::from(b[row] > 60.0) * 50.0 + (groups[row] % 2) as f64 * 40.0 + noise[row] / 2.0
    };
    let target = if is_regression {
        Column::numbers("y", (0..row_count).map(compute_score))
    } else {
        Column::categories(
            "y",
            (0..row_count).map(|row| ["low", "mid", "high"][(compute_score(row) / 80.0) as usize]),
        )
    };
    build_table([
        Column::numbers("a", (0..row_count).map(|row| if row % 11 == 3 { f64::NAN } else { a[row] })),
        build_numeric_column("b", &b),
        Column::categories("group", groups.iter().map(|&group| ["p", "q", "r", "s"].get(group).copied())),
        build_numeric_column("unrelated", &sample_uniform(&mut rng, row_count)),
        target,
    ])
}

fn build_frame(table: &Table) -> Frame {
    let mut frame = Frame::new("the table", table.rows());
    table.columns().iter().for_each(|column| frame.push(&column.name, column.values.clone()).unwrap());
    frame
}

/// `table` with each row as many times as `get_multiplicity` says, in reverse order.
fn repeat_rows(table: &Table, get_multiplicity: impl Fn(usize) -> usize) -> Table {
    table.take(&Vec::from_iter((0..table.rows()).rev().flat_map(|row| vec![row; get_multiplicity(row)])))
}

/// What determines the predictions of `model`, without its training summaries.
fn list_splits_and_contributions(model: &Model) -> Vec<(&[Split], &[f64])> {
    model.nodes().iter().map(|node| (&node.splits[..], &node.contribution[..])).collect()
}

fn append_column(table: &Table, column: Column) -> Table {
    Table::new([table.columns(), &[column]].concat()).unwrap()
}
