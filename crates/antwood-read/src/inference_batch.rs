//! Converting a raw table to the columns that a model predicts from.

use antwood_core::{Column, ColumnSpec, Result, Table, Values};

use crate::ReadOptions;
use crate::infer::{ColumnFormat, ExpectedColumn, TypeInferrer};
use crate::raw::RawTable;

/// Rows for a model to predict.
#[derive(Clone, Debug)]
pub struct InferenceBatch {
    /// The model's columns, with its names and its spellings of the categories.
    pub table: Table,
    /// The columns to copy to the output, unparsed.
    pub passthrough_columns: Vec<Column>,
    /// The decisions that were made automatically, one line each.
    pub notes: Vec<String>,
}

impl InferenceBatch {
    /// Combines the `values` of the `expected` columns with the `passthrough` columns of `raw`, which are
    /// given by name and index. The batch has no notes.
    pub(crate) fn new(
        raw: RawTable,
        expected: &[ExpectedColumn],
        values: Vec<Values>,
        passthrough: &[(&str, usize)],
    ) -> Result<Self> {
        let copy_column = |&(name, index): &(&str, usize)| {
            Ok(Column::new(name, raw.get_unparsed_values(&raw.columns[index])?.into_owned()))
        };
        let passthrough_columns = passthrough.iter().map(copy_column).collect::<Result<_>>()?;
        let columns = expected.iter().zip(values).map(|(column, values)| Column::new(column.name, values));
        Ok(Self { table: raw.into_table(columns.collect())?, passthrough_columns, notes: Vec::new() })
    }
}

/// Parses the columns of `raw` that `specs` names, and copies those in `passthrough_names`.
pub(crate) fn build_inference_batch(
    mut raw: RawTable,
    options: &ReadOptions,
    specs: &[ColumnSpec],
    passthrough_names: &[String],
) -> Result<InferenceBatch> {
    let mut warnings = std::mem::take(&mut raw.warnings);
    let expected = ExpectedColumn::find_all(&raw, options, specs)?;
    let inferrer = TypeInferrer::new(&raw, options);
    let parse_column = |column: &ExpectedColumn| {
        let typed = column.parse(&inferrer, &raw, &ColumnFormat::default())?;
        warnings.extend(typed.warnings.into_iter().map(|(_, warning)| warning));
        Ok(typed.values)
    };
    let values = expected.iter().map(parse_column).collect::<Result<_>>()?;
    let passthrough = find_passthrough_columns(&raw, passthrough_names)?;
    let notes = warnings.to_notes(options.option_syntax);
    Ok(InferenceBatch { notes, ..InferenceBatch::new(raw, &expected, values, &passthrough)? })
}

/// Each of `names`, with its column index in `raw`.
pub(crate) fn find_passthrough_columns<'a>(
    raw: &RawTable,
    names: &'a [String],
) -> Result<Vec<(&'a str, usize)>> {
    names.iter().map(|name| Ok((name.as_str(), raw.find_column(name)?))).collect()
}
