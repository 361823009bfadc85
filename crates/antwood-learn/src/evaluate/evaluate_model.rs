//! Scores a fitted model on a test table.

use antwood_core::diagnostics::{Warnings, option};
use antwood_core::text::format::format_count;
use antwood_core::{Error, Matching, Model, Result, Table, Target, Values, message};

use super::evaluation::Evaluation;
use super::folds::Design;
use super::grouped_rows::GroupedRows;
use super::prediction_set::PredictionSet;
use crate::data::{WeightedTargets, create_class_error, match_class_labels};
use crate::options::{FitOptions, Task};

/// The columns of a test table that are not features.
#[derive(Clone, Debug, Default)]
pub struct TestColumns {
    /// The column of true values, if its name differs from that of the model's target.
    pub target: Option<String>,
    /// The column of sample weights.
    pub weight: Option<String>,
    /// The column of frequencies: the number of separate observations that each row stands for.
    pub count: Option<String>,
    /// The column that groups correlated rows, such as a patient ID. The confidence intervals account for it.
    pub group: Option<String>,
}

/// Scores `model` on the rows of `table`, with the model's own misclassification costs.
pub fn evaluate_model(model: &Model, table: &Table, columns: &TestColumns) -> Result<Evaluation> {
    let (model_target, mut warnings) = (model.target(), Warnings::default());
    let task = if model_target.kind().is_classification() { Task::Classification } else { Task::Regression };
    let TestColumns { weight, count, group, .. } = columns.clone();
    let options = FitOptions { task: Some(task), weight, count, group, ..FitOptions::default() };
    let target_name = columns.target.as_ref().unwrap_or(&model_target.name);
    let mut targets = WeightedTargets::read(table, target_name, &options, &mut warnings)?;
    if task == Task::Classification {
        remap_classes(&mut targets, model_target, table)?;
    }
    let rows = GroupedRows::new(table, &targets, &options, &options.group, &mut warnings)?;
    let mut predictions = PredictionSet::new(&rows);
    predictions.add_rows(model, &model.predict(table)?, &Vec::from_iter(0..rows.group_indices.len()));
    let scheme = Design { folds: 0, group: columns.group.clone(), time: None };
    let notes = warnings.to_notes(options.option_syntax);
    Ok(Evaluation::from_predictions(&predictions, std::slice::from_ref(model), scheme, notes))
}

/// Converts the class indices of `targets`, which were read from `table`, to those of `model_target`.
fn remap_classes(targets: &mut WeightedTargets, model_target: &Target, table: &Table) -> Result<()> {
    let (name, labels) = (targets.target.name.clone(), &targets.target.classes);
    let matching = match &table.column(&name)?.values {
        Values::Categories(categories) => categories.matching,
        _ => Matching::Exact,
    };
    let class_by_label = match_class_labels(model_target, labels, matching);
    let get_model_class = |index: usize| class_by_label[targets.get_class(index)];
    let indices = 0..targets.rows.len();
    let unmatched_indices: Vec<usize> =
        indices.clone().filter(|&index| get_model_class(index).is_none()).collect();
    if let Some(&first) = unmatched_indices.first() {
        let (label, rows) = (&labels[targets.get_class(first)], format_count(unmatched_indices.len(), "row"));
        let cause =
            create_class_error("the label", label, "is not a class that the model knows", model_target);
        let hint = message!(
            "correct the {rows} with an unknown label, or leave such rows out with ",
            option("missing").with_value(label)
        );
        return Err(Error::data(cause.into_message()).and(hint).at(table.locate(targets.rows[first], &name)));
    }
    targets.values = indices.filter_map(get_model_class).map(|class| class as f64).collect();
    targets.target = Target { name, ..model_target.as_stated() };
    Ok(())
}
