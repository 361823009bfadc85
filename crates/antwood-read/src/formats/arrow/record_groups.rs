//! Concatenating or slicing Arrow record batches into groups, each of which becomes one raw batch.

use antwood_core::Result;
use arrow_array::{Array, RecordBatch};
use arrow_schema::{ArrowError, DataType};

use crate::source::ReadContext;

/// A group ends early once it has this much text.
const MAX_TEXT_BYTES: usize = 16 << 20;

pub(super) struct RecordGroup {
    /// The 0-based index of its first row in the table.
    pub first_row: usize,
    pub records: Vec<RecordBatch>,
}

/// Yields at least one group, and an error as soon as the decompression limit is exceeded.
pub(super) struct RecordGroups<'a, I> {
    records: I,
    /// The rows of a record batch that did not fit in the previous group.
    remainder: Option<RecordBatch>,
    column_count: usize,
    format_name: &'static str,
    context: &'a ReadContext<'a>,
    row_count: usize,
    text_bytes: usize,
    is_finished: bool,
}

impl<'a, I: Iterator<Item = Result<RecordBatch, ArrowError>>> RecordGroups<'a, I> {
    /// For a table of `column_count` columns, of which `records` may have fewer.
    pub fn new(records: I, column_count: usize, format_name: &'static str, context: &'a ReadContext) -> Self {
        Self {
            records,
            remainder: None,
            column_count,
            format_name,
            context,
            row_count: 0,
            text_bytes: 0,
            is_finished: false,
        }
    }

    fn read_group(&mut self) -> Result<RecordGroup> {
        let Self { format_name, context, .. } = *self;
        let mut group = RecordGroup { first_row: self.row_count, records: Vec::new() };
        let (end_row, max_text_bytes) = (
            self.row_count + context.compute_batch_rows(self.column_count),
            self.text_bytes + MAX_TEXT_BYTES,
        );
        while self.row_count < end_row && self.text_bytes < max_text_bytes {
            let next = self.remainder.take().map(Ok).or_else(|| self.records.next());
            let Some(record) =
                next.transpose().map_err(|cause| context.create_decode_error(format_name, cause))?
            else {
                self.is_finished = true;
                break;
            };
            let row_count = record.num_rows().min(end_row - self.row_count);
            self.remainder = (row_count < record.num_rows())
                .then(|| record.slice(row_count, record.num_rows() - row_count));
            let record = record.slice(0, row_count);
            self.row_count += row_count;
            self.text_bytes += count_text_bytes(&record);
            context.check_decoded_cells(self.row_count, self.column_count)?;
            context.check_decoded_bytes(self.text_bytes)?;
            group.records.push(record);
        }
        Ok(group)
    }
}

impl<I: Iterator<Item = Result<RecordBatch, ArrowError>>> Iterator for RecordGroups<'_, I> {
    type Item = Result<RecordGroup>;

    fn next(&mut self) -> Option<Self::Item> {
        let Self { format_name, context, is_finished: false, .. } = *self else { return None };
        Some(
            context
                .catch_decoder_panic(format_name, || self.read_group())
                .inspect_err(|_| self.is_finished = true),
        )
    }
}

fn count_text_bytes(record: &RecordBatch) -> usize {
    let text_arrays = record
        .columns()
        .iter()
        .filter(|array| matches!(array.data_type(), DataType::Utf8 | DataType::LargeUtf8));
    text_arrays.filter_map(|array| array.to_data().get_slice_memory_size().ok()).sum()
}
