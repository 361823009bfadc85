//! Rough sets and their trees: known results, reference implementations and edge cases.

mod edge_cases;
mod known_results;
mod properties;
mod reference;
mod tables;

use antwood_core::options::Options;
use antwood_core::{Model, Result, Table, Values};
use antwood_learn::{Control, FitOptions, Fitted, ReduceOptions, Reduction};

const LEARNERS: [&str; 3] = ["learner=rsh2", "learner=hacrs", "learner=id3"];

/// Parses `settings` such as `learner=rsh2 purity=0.9`.
fn parse_options<T: Options>(settings: &str) -> T {
    let mut options = T::default();
    for (name, value) in settings.split_whitespace().map(|setting| setting.split_once('=').unwrap()) {
        options.set(name, value).unwrap();
    }
    options
}

fn try_fit(table: &Table, settings: &str) -> Result<Fitted> {
    antwood_learn::fit(table, "class", &parse_options::<FitOptions>(settings), Control::default())
}

fn fit_model(table: &Table, settings: &str) -> Model {
    try_fit(table, settings).unwrap().model
}

fn reduce_table(table: &Table, settings: &str) -> Reduction {
    antwood_learn::reduce(table, "class", &parse_options::<ReduceOptions>(settings), Control::default())
        .unwrap()
}

fn predict_classes(model: &Model, table: &Table) -> Vec<String> {
    let predictions = model.predict(table).unwrap();
    (0..table.rows()).map(|row| predictions.class(row).unwrap().to_owned()).collect()
}

fn count_errors(model: &Model, table: &Table) -> usize {
    let Values::Categories(classes) = &table.column("class").unwrap().values else { panic!("no classes") };
    predict_classes(model, table)
        .iter()
        .enumerate()
        .filter(|&(row, class)| classes.level(row) != Some(class))
        .count()
}
