//! Writing Parquet.

use std::io::{self, Write};
use std::sync::Arc;

use antwood_core::{Column, Table, Values};
use arrow_array::{
    ArrayRef, Float64Array, RecordBatch, RecordBatchOptions, StringArray, Time64MicrosecondArray,
    TimestampMicrosecondArray,
};
use arrow_schema::{ArrowError, Field, Schema};
use arrow_select::coalesce::BatchCoalescer;
use parquet::arrow::ArrowWriter;
use parquet::basic::Compression;
use parquet::file::properties::{DEFAULT_DATA_PAGE_ROW_COUNT_LIMIT, WriterProperties};

/// Rows are passed to the library one page at a time, so that the file does not depend on the batch sizes.
const PAGE_ROWS: usize = DEFAULT_DATA_PAGE_ROW_COUNT_LIMIT;
/// A row group is held in memory until it ends.
const MAX_ROW_GROUP_BYTES: usize = 128 << 20;

pub(super) struct ParquetWriter<W: Write + Send> {
    /// Held until the first batch determines the schema.
    output: Option<W>,
    state: Option<(BatchCoalescer, ArrowWriter<W>)>,
}

impl<W: Write + Send> ParquetWriter<W> {
    pub fn new(output: W) -> Self {
        Self { output: Some(output), state: None }
    }

    pub fn write_batch(&mut self, table: &Table) -> io::Result<()> {
        let batch = to_record_batch(table).map_err(io::Error::other)?;
        if let Some(output) = self.output.take() {
            let properties = WriterProperties::builder().set_compression(Compression::SNAPPY).build();
            let writer = ArrowWriter::try_new(output, batch.schema(), Some(properties))?;
            self.state = Some((BatchCoalescer::new(batch.schema(), PAGE_ROWS), writer));
        }
        self.write_pages(|coalescer| coalescer.push_batch(batch))
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.write_pages(BatchCoalescer::finish_buffered_batch)?;
        self.state.map(|(_, writer)| writer.close()).transpose()?;
        Ok(())
    }

    fn write_pages(
        &mut self,
        update_coalescer: impl FnOnce(&mut BatchCoalescer) -> Result<(), ArrowError>,
    ) -> io::Result<()> {
        let Some((coalescer, writer)) = &mut self.state else { return Ok(()) };
        update_coalescer(coalescer).map_err(io::Error::other)?;
        while let Some(page) = coalescer.next_completed_batch() {
            writer.write(&page)?;
            if writer.memory_size() > MAX_ROW_GROUP_BYTES {
                writer.flush()?;
            }
        }
        Ok(())
    }
}

fn to_record_batch(table: &Table) -> Result<RecordBatch, ArrowError> {
    let arrays: Vec<ArrayRef> = table.columns().iter().map(to_array).collect();
    let create_field =
        |(column, array): (&Column, &ArrayRef)| Field::new(&column.name, array.data_type().clone(), true);
    let schema =
        Arc::new(Schema::new(table.columns().iter().zip(&arrays).map(create_field).collect::<Vec<_>>()));
    RecordBatch::try_new_with_options(
        schema,
        arrays,
        &RecordBatchOptions::new().with_row_count(Some(table.rows())),
    )
}

fn to_array(column: &Column) -> ArrayRef {
    let to_nullable = |&cell: &f64| (!cell.is_nan()).then_some(cell);
    let to_microseconds = |cell: &f64| to_nullable(cell).map(|seconds| (seconds * 1e6).round() as i64);
    match &column.values {
        Values::Numbers(cells) => Arc::new(Float64Array::from_iter(cells.iter().map(to_nullable))),
        Values::Dates(cells) => {
            Arc::new(TimestampMicrosecondArray::from_iter(cells.iter().map(to_microseconds)))
        }
        Values::Times(cells) => {
            Arc::new(Time64MicrosecondArray::from_iter(cells.iter().map(to_microseconds)))
        }
        Values::Categories(cells) => {
            Arc::new(StringArray::from_iter((0..cells.codes.len()).map(|row| cells.level(row))))
        }
    }
}
