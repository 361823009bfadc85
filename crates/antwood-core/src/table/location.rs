//! The source location of a cell, for error messages.

use crate::text::format::quote_text;

/// The source of a table's rows.
#[derive(Clone, Debug, PartialEq)]
pub struct RowSource {
    /// The file name.
    pub source_name: String,
    /// The 1-based number of each row in the source. Empty if the rows have the same numbers in the table.
    pub row_numbers: Vec<u32>,
    /// Whether `row_numbers` count lines of text instead of rows.
    pub has_line_numbers: bool,
}

/// The location of a cell, such as `loans.csv, line 7, column "age"`. `row_number` counts from 1.
pub fn format_cell_location(source: &str, row_number: usize, is_line_number: bool, column: &str) -> String {
    let unit = if is_line_number { "line" } else { "row" };
    format!("{source}, {unit} {row_number}, column {}", quote_text(column))
}
