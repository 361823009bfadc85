//! A table that another program holds in memory. It is read by the same rules as a file.

use antwood_core::options::Options;
use antwood_core::{Categories, Column, ColumnSpec, Result, Table, Values};

use crate::inference_batch::build_inference_batch;
use crate::raw::{Cells, RawColumn, RawTable, TextCells};
use crate::training::{Parallelism, build_training_table};
use crate::{InferenceBatch, ReadOptions, Reading, Roles, limits};

/// The columns of a data frame: some typed, and some text whose type is still to be inferred.
#[derive(Clone)]
pub struct Frame(pub(crate) RawTable);

impl Frame {
    /// A frame without columns. `source` is its name in messages.
    pub fn new(source: &str, row_count: usize) -> Self {
        Self(RawTable::new(source, Vec::new(), row_count))
    }

    /// The columns of Arrow record `batches`.
    #[cfg(feature = "parquet")]
    pub fn from_arrow(source: &str, batches: impl arrow_array::RecordBatchReader) -> Result<Self> {
        crate::formats::read_record_batches(batches, source).map(Self)
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.0.row_count
    }

    /// Adds a column whose type is known.
    pub fn push(&mut self, name: &str, values: Values) -> Result<()> {
        let values = self.validate_column(name, values)?;
        self.0.columns.push(RawColumn::new(name, self.0.columns.len(), Cells::Typed(values)));
        Ok(())
    }

    /// Adds a column of text, whose type is inferred when the frame is read.
    pub fn push_text(&mut self, name: &str, text: Categories) -> Result<()> {
        text.levels.iter().try_for_each(|cell| limits::check_cell_size(cell))?;
        let cells = TextCells::from_values(&self.validate_column(name, Values::Categories(text))?);
        self.0.columns.push(RawColumn::new(name, self.0.columns.len(), Cells::Text(cells)));
        Ok(())
    }

    fn validate_column(&self, name: &str, values: Values) -> Result<Values> {
        limits::check_column_count(self.0.columns.len() + 1)?;
        let mut columns = Table::with_rows(vec![Column::new(name, values)], self.0.row_count)?.into_columns();
        Ok(columns.remove(0).values)
    }

    /// Renames the first columns to `names`.
    pub fn rename(&mut self, names: impl IntoIterator<Item = String>) {
        self.0.columns.iter_mut().zip(names).for_each(|(column, name)| column.name = name);
    }

    /// Normalizes and deduplicates the column names, and returns them.
    pub fn settle_names(&mut self) -> Vec<String> {
        self.0.normalize_names();
        self.0.columns.iter().map(|column| column.name.clone()).collect()
    }

    /// Reads the frame as [`read_table`](crate::read_table) reads a file.
    pub fn read_table(mut self, options: &ReadOptions, roles: &Roles) -> Result<Reading> {
        options.check_ranges()?;
        self.0.normalize_names();
        build_training_table(self.0, options, roles, None, Parallelism::Sequential)
    }

    /// Reads the frame as [`read_new_data`](crate::read_new_data) reads a file.
    pub fn read_new_data(mut self, options: &ReadOptions, specs: &[ColumnSpec]) -> Result<InferenceBatch> {
        options.check_ranges()?;
        self.0.normalize_names();
        build_inference_batch(self.0, options, specs, &[])
    }
}
