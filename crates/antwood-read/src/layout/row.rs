//! A row of text, from a delimited file or a sheet.

use std::borrow::Cow;

use antwood_core::Result;
use antwood_core::text::matching::trim_spaces;

use crate::ReadOptions;

#[derive(Default)]
pub(crate) struct Row<'a> {
    pub cells: Vec<Cow<'a, str>>,
    pub line: u32,
    pub preceding_blank_line_count: u32,
}

impl Row<'_> {
    /// The column index and the trimmed text of each non-blank cell.
    pub fn iter_non_blank(&self) -> impl Iterator<Item = (usize, &str)> {
        self.cells.iter().map(|cell| trim_spaces(cell)).enumerate().filter(|(_, cell)| !cell.is_empty())
    }

    /// Whether `options` exclude its line.
    pub fn is_skipped(&self, options: &ReadOptions) -> bool {
        let line = self.line as usize;
        options.skip_line.contains(&line) || options.header_line.is_some_and(|header_line| line < header_line)
    }

    pub fn is_empty(&self) -> bool {
        !self.cells.iter().any(|cell| is_non_blank(cell))
    }
}

#[inline]
pub(crate) fn is_non_blank(cell: &str) -> bool {
    cell.as_bytes().first().is_some_and(u8::is_ascii_graphic) || !trim_spaces(cell).is_empty()
}

pub(crate) trait RowReader<'a> {
    /// Overwrites `row` with the next row, and returns whether there was one.
    fn read_row(&mut self, row: &mut Row<'a>) -> Result<bool>;
}
