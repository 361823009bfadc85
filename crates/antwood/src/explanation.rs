//! Explains a model's predictions.

use antwood_core::explain::ModelRows;
use antwood_core::text::format::format_count;
use antwood_render::explanation::{build_reason_columns, explain_row};

use crate::prediction::{build_prediction_columns, write_predictions};
use crate::{
    Column, Error, Explanation, Model, Output, Predicted, Predictions, ReadOptions, Result, Source, Table,
    build_unseen_value_warnings,
};

/// The reasons for the prediction of `model` for the row of `table` at `row_index`, and its counterfactuals.
///
/// ```
/// use antwood::{Column, Control, FitOptions, Table};
///
/// let ages = Column::numbers("age", (18..80).map(f64::from));
/// let actions = Column::categories("action", (18..80).map(|age| if age > 43 { "refer" } else { "wait" }));
/// let table = Table::new(vec![ages, actions])?;
/// let model = antwood::fit(&table, "action", &FitOptions::default(), Control::default())?.model;
///
/// let explanation = antwood::explain(&model, &table, 0)?;
/// assert_eq!(explanation.reasons[0].conditions, ["age ≤ 43"]);
/// assert!(explanation.text.contains("age from 18 to 44 → refer"));
/// # Ok::<(), antwood::Error>(())
/// ```
pub fn explain(model: &Model, table: &Table, row_index: usize) -> Result<Explanation> {
    if row_index >= table.rows() {
        return Err(create_row_index_error(table.source(), table.rows()));
    }
    let table = table.take(&[row_index]);
    let notes = build_unseen_value_warnings(model, &table, model.predict(&table)?.unseen())?;
    Ok(Explanation { notes, ..explain_row(model, &ModelRows::new(model.columns(), &table)?.get_row(0))? })
}

fn create_row_index_error(source: &str, row_count: usize) -> Error {
    Error::data(format!("{source} has only {}; choose one of them", format_count(row_count, "row")))
}

/// Calls [`explain`] on the row of `source` at `row_index`. The other rows are read, but not kept in memory.
pub fn explain_file(
    model: &Model,
    source: impl Source,
    read_options: &ReadOptions,
    row_index: usize,
) -> Result<Explanation> {
    let (mut reader, mut rows_read, mut explanation) = (source.open(read_options)?, 0, None);
    let read_notes = reader.process_batches(
        model.columns(),
        &[],
        |batch| Ok(batch.table),
        |table| {
            if (rows_read..rows_read + table.rows()).contains(&row_index) {
                explanation = Some(explain(model, &table, row_index - rows_read)?);
            }
            rows_read += table.rows();
            Ok(())
        },
    )?;
    let explanation = explanation.ok_or_else(|| create_row_index_error(reader.source(), rows_read))?;
    Ok(Explanation { notes: [read_notes, explanation.notes].concat(), ..explanation })
}

/// The prediction for each row of `table`, followed by its top `reason_count` reason codes and its score.
pub fn reasons(model: &Model, table: &Table, reason_count: usize) -> Result<Predicted> {
    let predictions = model.predict(table)?;
    let columns = build_output_columns(model, table, &predictions, reason_count)?;
    Ok(Predicted {
        table: Table::new(columns)?,
        notes: build_unseen_value_warnings(model, table, predictions.unseen())?,
    })
}

/// Writes the `carry` columns of `source` and the columns of [`reasons`] to `output`, in batches as
/// [`predict_file`](crate::predict_file) does.
pub fn reasons_file(
    model: &Model,
    source: impl Source,
    read_options: &ReadOptions,
    carry: &[String],
    reason_count: usize,
    output: Output,
) -> Result<Vec<String>> {
    write_predictions(model, source.open(read_options)?, carry, output, |table, predictions| {
        build_output_columns(model, table, predictions, reason_count)
    })
}

fn build_output_columns(
    model: &Model,
    table: &Table,
    predictions: &Predictions,
    reason_count: usize,
) -> Result<Vec<Column>> {
    let mut columns = build_prediction_columns(predictions);
    columns.extend(build_reason_columns(model, table, predictions, reason_count)?);
    Ok(columns)
}
