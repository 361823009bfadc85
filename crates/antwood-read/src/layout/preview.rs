//! The first rows of a delimited file or a sheet, and the layout that they show.

use std::borrow::Cow;

use antwood_core::diagnostics::{Warnings, option};
use antwood_core::text::matching::trim_spaces;
use antwood_core::{Error, Result, message};

use super::header::{TableStart, detect_table_start};
use super::{Row, RowReader};
use crate::raw::{Cells, RawColumn, RawTable, TextCells};
use crate::source::ReadContext;

/// The number of non-empty rows that header detection examines.
const PREVIEW_ROWS: usize = 60;

/// The first rows, starting at the first non-empty one.
pub(crate) struct Preview<'a> {
    pub rows: Vec<Row<'a>>,
    non_empty_indices: Vec<usize>,
}

/// Where a table starts, and what its columns are called.
pub(crate) struct Layout {
    /// The table without rows.
    pub schema: RawTable,
    pub header: Option<Vec<String>>,
    pub first_data_line: u32,
    /// The field count of the first data row. Data rows may differ from the header in trailing separators,
    /// if all of them do.
    pub data_width: Option<usize>,
}

impl<'a> Preview<'a> {
    pub fn read(reader: &mut impl RowReader<'a>, context: &ReadContext) -> Result<Self> {
        let (mut preview, mut row) =
            (Self { rows: Vec::new(), non_empty_indices: Vec::new() }, Row::default());
        while !preview.is_full() && reader.read_row(&mut row)? {
            if row.is_skipped(context.options) || preview.rows.is_empty() && row.is_empty() {
                continue;
            }
            preview.non_empty_indices.extend((!row.is_empty()).then_some(preview.rows.len()));
            // For an empty row, it only matters whether it has a separator.
            let cell_count = if row.is_empty() { row.cells.len().min(2) } else { row.cells.len() };
            preview.rows.push(Row { cells: row.cells[..cell_count].to_vec(), ..row });
        }
        Ok(preview)
    }

    pub fn is_full(&self) -> bool {
        self.non_empty_indices.len() >= PREVIEW_ROWS || self.rows.len() >= 100 * PREVIEW_ROWS
    }

    pub fn detect_layout(&self, context: &ReadContext) -> Result<Layout> {
        let rows: Vec<&Row> = self.non_empty_indices.iter().map(|&index| &self.rows[index]).collect();
        let mut warnings = Warnings::default();
        let TableStart { row_index, is_header } = find_table_start(&rows, context, &mut warnings)?;
        let first_row = rows[row_index];
        let create_column = |(index, cell): (usize, &Cow<str>)| {
            let name = if is_header { trim_spaces(cell) } else { "" };
            let column = RawColumn::new(name, index, Cells::Text(TextCells::default()));
            RawColumn { is_unnamed: is_header && name.is_empty(), ..column }
        };
        let columns = first_row.cells.iter().enumerate().map(create_column).collect();
        let schema = RawTable::new(context.source, columns, 0).with_line_numbers(Vec::new());
        let first_data_row = rows[row_index..].iter().find(|row| !is_header || row.cells != first_row.cells);
        Ok(Layout {
            schema: RawTable { warnings, ..schema },
            header: is_header.then(|| first_row.cells.iter().map(|cell| cell.to_string()).collect()),
            first_data_line: first_row.line + u32::from(is_header),
            data_width: first_data_row.map(|row| row.cells.len()),
        })
    }

    /// Whether there is more than one column, not counting padding.
    pub fn has_multiple_columns(&self, layout: &Layout) -> bool {
        let has_values = |source_index| {
            let mut data_rows = self.rows.iter().filter(|row| row.line >= layout.first_data_line);
            data_rows.any(|row| row.iter_non_blank().any(|(column, _)| column == source_index))
        };
        let columns = layout.schema.columns.iter();
        columns.filter(|column| !column.is_unnamed || has_values(column.source_index)).nth(1).is_some()
    }
}

/// Where the table starts among the non-empty `rows`, according to the options or else by detection.
fn find_table_start(rows: &[&Row], context: &ReadContext, warnings: &mut Warnings) -> Result<TableStart> {
    if let Some(line) = context.options.header_line {
        if rows.first().is_none_or(|row| row.line as usize != line) {
            let message = message!("line {line} names no columns; check ", option("header_line"));
            return Err(Error::data(message).at(context.source));
        }
        return Ok(TableStart { row_index: 0, is_header: true });
    }
    if rows.is_empty() {
        return Err(Error::data("it is empty; a table needs a header and rows").at(context.source));
    }
    if context.options.no_header {
        return Ok(TableStart { row_index: 0, is_header: false });
    }
    let start = detect_table_start(rows, context.expected_names);
    let line = rows[start.row_index].line;
    if start.row_index > 0 {
        warnings.push(message!(
            "the table starts on line {line}, and what is above is skipped; ",
            option("header_line"),
            " overrides"
        ));
    }
    if !start.is_header {
        warnings.push(message!(
            "line {line} looks like data, so the columns are called column1, column2 and so on; ",
            option("header_line").with_value(line),
            " takes it as their names"
        ));
    }
    Ok(start)
}
