//! Parquet, and Arrow's IPC file and stream formats.

mod column_builder;
mod ipc;
mod parquet;
mod record_groups;

use antwood_core::{Error, Result};
use arrow_array::{RecordBatch, RecordBatchReader};
use arrow_schema::{ArrowError, DataType, Field, Schema};

use self::column_builder::ColumnBuilder;
pub(super) use self::ipc::IpcFile;
pub(super) use self::parquet::ParquetFile;
use self::record_groups::{RecordGroup, RecordGroups};
use super::Batches;
use crate::limits::{self, DecompressionLimit};
use crate::parallel::map_parallel_stream;
use crate::raw::{Cells, RawColumn, RawTable};
use crate::source::ReadContext;
use crate::{DecimalMark, ReadOptions};

/// The options that do not apply to these formats.
const TEXT_OPTIONS: &[&str] = &["encoding", "separator", "sheet", "header_line", "no_header", "skip_line"];

/// Converts `records` that are already in memory, and so need no size limit.
pub(crate) fn read_record_batches(records: impl RecordBatchReader, source: &str) -> Result<RawTable> {
    let context = &ReadContext {
        source,
        options: &ReadOptions::default(),
        expected_names: &[],
        keep_empty_rows: true,
        limit: DecompressionLimit { max_bytes: usize::MAX },
        batch_bytes: None,
    };
    let schema = &records.schema();
    let raw_schema = &convert_schema(schema, context)?;
    let column_indices = &raw_schema.list_column_indices();
    let converter = RecordConverter { raw_schema, schema, column_indices, format_name: "Arrow", context };
    let supported_indices = converter.list_supported_indices();
    converter.convert_to_table(records.map(|record| record?.project(&supported_indices)), None)
}

/// The columns of `schema`, without rows.
fn convert_schema(schema: &Schema, context: &ReadContext) -> Result<RawTable> {
    limits::check_column_count(schema.fields().len()).map_err(|error| error.at(context.source))?;
    let convert_field = |(index, field): (usize, &Field)| {
        let column = RawColumn::new(field.name(), index, into_cells(ColumnBuilder::new(field)));
        RawColumn { decimal_mark: field.data_type().is_numeric().then_some(DecimalMark::Point), ..column }
    };
    let columns = schema.fields().iter().map(AsRef::as_ref).enumerate().map(convert_field).collect();
    Ok(RawTable::new(context.source, columns, 0))
}

fn is_64_bit_integer(field: &Field) -> bool {
    matches!(field.data_type(), DataType::Int64 | DataType::UInt64)
}

fn into_cells(builder: Option<ColumnBuilder>) -> Cells {
    builder.map_or(Cells::Unsupported, ColumnBuilder::into_cells)
}

/// Builds the columns at `column_indices` from record batches that have only the
/// [supported](Self::list_supported_indices) ones.
#[derive(Clone, Copy)]
struct RecordConverter<'a> {
    raw_schema: &'a RawTable,
    schema: &'a Schema,
    column_indices: &'a [usize],
    format_name: &'static str,
    context: &'a ReadContext<'a>,
}

impl<'a> RecordConverter<'a> {
    fn list_supported_indices(&self) -> Vec<usize> {
        let is_supported =
            |&index: &usize| !matches!(self.raw_schema.columns[index].cells, Cells::Unsupported);
        self.column_indices.iter().copied().filter(is_supported).collect()
    }

    fn convert_to_batches(
        self,
        records: impl Iterator<Item = Result<RecordBatch, ArrowError>> + Send + 'a,
    ) -> Batches<'a> {
        let context = self.context;
        let groups = RecordGroups::new(records, self.raw_schema.columns.len(), self.format_name, context);
        let batches = map_parallel_stream(groups, move |RecordGroup { first_row, records }| {
            context.catch_decoder_panic(self.format_name, || {
                self.convert_to_table(records.into_iter().map(Ok), Some(first_row))
            })
        });
        // With string views, one string can fill any number of cells, so the converted size is checked too.
        let mut text_bytes = 0;
        Box::new(batches.map(move |batch| {
            let batch = batch?;
            let text_columns = batch.columns.iter().filter_map(RawColumn::as_text);
            text_bytes += text_columns.map(|text| text.buffer().len()).sum::<usize>();
            context.check_decoded_bytes(text_bytes)?;
            Ok(batch)
        }))
    }

    /// Concatenates `records`. The result is a batch of a larger table if it has a `first_row`.
    fn convert_to_table(
        &self,
        records: impl Iterator<Item = Result<RecordBatch, ArrowError>>,
        first_row: Option<usize>,
    ) -> Result<RawTable> {
        let add_location = |error: Error| error.at(self.context.source);
        let convert_error = |cause| self.context.create_decode_error(self.format_name, cause);
        let mut builders: Vec<_> =
            self.column_indices.iter().map(|&index| ColumnBuilder::new(self.schema.field(index))).collect();
        let mut row_count = 0;
        for record in records {
            let (record, mut text_bytes) = (record.map_err(convert_error)?, 0);
            row_count += record.num_rows();
            for (builder, array) in builders.iter_mut().flatten().zip(record.columns()) {
                builder.extend(array).map_err(convert_error)?;
                text_bytes += builder.check_text_size(record.num_rows()).map_err(add_location)?;
            }
            self.context.check_decoded_bytes(text_bytes)?;
        }
        let finish_column =
            |(&index, builder): (&usize, _)| self.raw_schema.columns[index].with_cells(into_cells(builder));
        let columns = self.column_indices.iter().zip(builders).map(finish_column).collect();
        let row_numbers = first_row.map_or(0..0, |first| first + 1..first + row_count + 1);
        let row_numbers = row_numbers.map(|number| number.try_into().unwrap_or(u32::MAX)).collect();
        Ok(RawTable { row_count, ..self.raw_schema.create_batch(columns, row_numbers) })
    }
}
