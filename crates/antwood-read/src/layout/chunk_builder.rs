//! Transposing consecutive rows of text into columns.

use std::borrow::Cow;
use std::ops::Range;

use antwood_core::diagnostics::option;
use antwood_core::text::format::format_count;
use antwood_core::text::matching::trim_spaces;
use antwood_core::{Error, Result, message};

use super::{Layout, Row, TotalsCandidate};
use crate::raw::{Cells, RawTable, TextCells};
use crate::source::ReadContext;

/// Consecutive rows, with the state that only the neighbouring chunks can resolve.
pub(crate) struct ParsedChunk {
    pub table: RawTable,
    /// The lines of the empty rows after the last non-empty one. They are padding if no data follows.
    pub pending_lines: Vec<u32>,
    pub kept_empty_row_count: usize,
    pub repeated_header_count: usize,
    /// The last row of `table`, if it has a totals label.
    pub totals_candidate: Option<TotalsCandidate>,
}

/// Builds a [`ParsedChunk`].
pub(crate) struct ChunkBuilder<'a> {
    context: &'a ReadContext<'a>,
    layout: &'a Layout,
    /// The selected columns, each with its index in the file.
    columns: Vec<(usize, TextCells)>,
    line_numbers: Vec<u32>,
    pending_lines: Vec<u32>,
    kept_empty_row_count: usize,
    repeated_header_count: usize,
    totals_candidate: Option<TotalsCandidate>,
}

impl<'a> ChunkBuilder<'a> {
    pub fn new(layout: &'a Layout, column_indices: &[usize], context: &'a ReadContext) -> Self {
        Self {
            context,
            layout,
            columns: column_indices.iter().map(|&index| (index, TextCells::default())).collect(),
            line_numbers: Vec::new(),
            pending_lines: Vec::new(),
            kept_empty_row_count: 0,
            repeated_header_count: 0,
            totals_candidate: None,
        }
    }

    /// The number of columns in the file.
    #[inline]
    pub fn column_count(&self) -> usize {
        self.layout.schema.columns.len()
    }

    #[inline]
    pub fn has_pending_rows(&self) -> bool {
        !self.pending_lines.is_empty()
    }

    /// Allocates for a chunk of `line_count` lines and `byte_count` bytes, before any row is pushed.
    pub fn reserve(&mut self, line_count: usize, byte_count: usize) {
        let bytes_per_column = byte_count / self.column_count();
        for (_, cells) in &mut self.columns {
            *cells = TextCells::with_capacity(line_count.min(bytes_per_column), bytes_per_column);
        }
    }

    /// The fast path: appends one row for each of `lines`, from the row-major field `spans` of `text`. No row
    /// may be pending, and none of these may be empty, skipped or a header.
    pub fn push_spans(&mut self, text: &str, spans: &[[u32; 2]], lines: Range<u32>, scratch: &mut Vec<u8>) {
        let width = self.column_count();
        for (index, column) in &mut self.columns {
            column.extend_from_spans(text, spans.chunks_exact(width).map(|row| row[*index]), scratch);
        }
        let get_cell = |&[start, end]: &[u32; 2]| Cow::from(&text[start as usize..end as usize]);
        let cells = spans[spans.len() - width..].iter().map(get_cell).collect();
        let last_row = Row { cells, line: lines.end - 1, preceding_blank_line_count: 0 };
        self.totals_candidate = TotalsCandidate::from_row(&last_row, width);
        self.line_numbers.extend(lines);
    }

    pub fn push_row(&mut self, row: &Row) -> Result<()> {
        let (width, keep_empty_rows) = (self.column_count(), self.context.keep_empty_rows);
        if row.line < self.layout.first_data_line || row.is_skipped(self.context.options) {
            return Ok(());
        }
        // With one column, a blank line can only be a missing value.
        if keep_empty_rows && width == 1 {
            self.pending_lines.extend(row.line - row.preceding_blank_line_count..row.line);
        }
        if row.is_empty() && !(keep_empty_rows && width == 1) {
            self.pending_lines.extend((keep_empty_rows && row.cells.len() > 1).then_some(row.line));
            return Ok(());
        }
        if width > 2 && self.layout.header.as_ref().is_some_and(|header| *header == row.cells) {
            self.repeated_header_count += 1;
            return Ok(());
        }
        if row.cells.len() != width {
            self.check_field_count(row)?;
        }
        if self.has_pending_rows() {
            self.kept_empty_row_count += self.pending_lines.len();
            self.context.check_decoded_cells(self.kept_empty_row_count, width)?;
            self.columns.iter_mut().for_each(|(_, column)| column.push_empty_cells(self.pending_lines.len()));
            self.line_numbers.append(&mut self.pending_lines);
        }
        for (index, column) in &mut self.columns {
            column.push(row.cells.get(*index).map_or("", |cell| cell));
        }
        self.line_numbers.push(row.line);
        self.totals_candidate = TotalsCandidate::from_row(row, width);
        Ok(())
    }

    /// Accepts a `row` whose field count differs from the header's only by padding.
    fn check_field_count(&self, row: &Row) -> Result<()> {
        let (width, field_count) = (self.column_count(), row.cells.len());
        let is_excess_unnamed =
            |header: &Vec<String>| header.iter().skip(field_count).all(|name| trim_spaces(name).is_empty());
        let only_padding_differs = self.layout.header.as_ref().is_some_and(is_excess_unnamed)
            && row.iter_non_blank().all(|(column, _)| column < width);
        if only_padding_differs && self.layout.data_width.is_none_or(|data_width| data_width == field_count) {
            return Ok(());
        }
        let reference_row = if self.layout.header.is_some() { "the header" } else { "the first row" };
        let fields = format_count(field_count, "field");
        Err(Error::data(message!(
            "this row has {fields}, but {reference_row} has {width}; fix it, pass ",
            option("skip_line").with_value(row.line),
            ", or check ",
            option("separator")
        ))
        .at(self.context.format_line_location(row.line)))
    }

    pub fn finish(self) -> ParsedChunk {
        let Self {
            layout: Layout { schema, .. },
            pending_lines,
            kept_empty_row_count,
            repeated_header_count,
            totals_candidate,
            ..
        } = self;
        let create_column =
            |(index, cells): (usize, TextCells)| schema.columns[index].with_cells(Cells::Text(cells));
        let table =
            schema.create_batch(self.columns.into_iter().map(create_column).collect(), self.line_numbers);
        ParsedChunk { table, pending_lines, kept_empty_row_count, repeated_header_count, totals_candidate }
    }
}
