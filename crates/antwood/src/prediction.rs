//! Batch prediction from a data source.

use antwood_core::diagnostics::option;
use antwood_read::{InferenceBatch, TableReader};

use crate::unseen_values::UnseenValueCounts;
use crate::{Column, Model, Output, Predictions, ReadOptions, Result, Source, Table, TargetKind};

/// A model's predictions for the rows of a table.
#[derive(Clone, Debug)]
pub struct Predicted {
    /// `prediction`, then `p_<class>` for each class in sorted order, then any reason codes.
    pub table: Table,
    /// One-line warnings, such as the number of values that did not occur in training.
    pub notes: Vec<String>,
}

/// Predicts each row of `source`, in memory that does not grow with the row count, and returns the warnings.
///
/// `output` receives the `carry` columns, then `prediction`, then `p_<class>` for each class in sorted order.
pub fn predict_file(
    model: &Model,
    source: impl Source,
    read_options: &ReadOptions,
    carry: &[String],
    output: Output,
) -> Result<Vec<String>> {
    write_predictions(model, source.open(read_options)?, carry, output, |_, predictions| {
        Ok(build_prediction_columns(predictions))
    })
}

/// Writes the `carry` columns of each batch, followed by those that `build_columns` returns for the batch
/// and its predictions.
pub(crate) fn write_predictions(
    model: &Model,
    mut reader: TableReader,
    carry: &[String],
    output: Output,
    build_columns: impl Fn(&Table, &Predictions) -> Result<Vec<Column>> + Sync,
) -> Result<Vec<String>> {
    let predict_batch = |InferenceBatch { table, passthrough_columns: mut columns, .. }| {
        let predictions = model.predict(&table)?;
        columns.extend(build_columns(&table, &predictions)?);
        let output_table = Table::new(columns).map_err(|error| error.at(option("carry")))?;
        Ok((output_table, UnseenValueCounts::new(model.columns(), &table, predictions.unseen())?))
    };
    let mut unseen_counts = UnseenValueCounts::default();
    let read_notes = reader
        .write_batches(model.columns(), carry, output, predict_batch, |counts| unseen_counts.merge(counts))?;
    Ok([read_notes, unseen_counts.to_notes()].concat())
}

pub(crate) fn build_prediction_columns(predictions: &Predictions) -> Vec<Column> {
    let (classes, row_count) = (predictions.classes(), predictions.rows());
    let build_output_column = |name: String, output_index: usize| {
        Column::numbers(name, (0..row_count).map(|row| predictions.output(row)[output_index]))
    };
    if TargetKind::from_classes(classes) == TargetKind::Regression {
        return vec![build_output_column("prediction".to_owned(), 0)];
    }
    let class_column = Column::categories("prediction", (0..row_count).map(|row| predictions.class(row)));
    let probability_columns =
        classes.iter().enumerate().map(|(index, class)| build_output_column(format!("p_{class}"), index));
    [class_column].into_iter().chain(probability_columns).collect()
}
