//! Splitting delimited text into rows and fields, as in RFC 4180, with any kind of line break.
//!
//! The `csv` crate lets an unmatched quote consume the following rows, treats a quote after a space as text,
//! and does not count lines that end in CR. A property test checks that its output is read back here.

use std::borrow::Cow;

use antwood_core::{Error, Result};
use memchr::memchr3;

use super::field_index::{FieldIndex, RowFields};
use crate::layout::{Row, RowReader};
use crate::limits;
use crate::source::count_line_breaks;

pub(super) struct Tokenizer<'a> {
    remaining: &'a str,
    separator: u8,
    line: u32,
    source: &'a str,
}

impl<'a> Tokenizer<'a> {
    pub fn new(text: &'a str, separator: u8, line: u32, source: &'a str) -> Self {
        Self { remaining: text, separator, line, source }
    }

    /// Consumes one field, up to the separator or line break after it.
    fn read_field(&mut self) -> Result<Cow<'a, str>> {
        if let [b' ' | b'"', ..] = self.remaining.as_bytes() {
            let unpadded = self.remaining.trim_start_matches(' ');
            if let Some(after_quote) = unpadded.strip_prefix('"') {
                return self.read_quoted_field(after_quote);
            }
        }
        Ok(self.read_unquoted_field().into())
    }

    fn read_unquoted_field(&mut self) -> &'a str {
        let end = memchr3(self.separator, b'\r', b'\n', self.remaining.as_bytes());
        let (field, remaining) = self.remaining.split_at(end.unwrap_or(self.remaining.len()));
        self.remaining = remaining;
        field
    }

    /// Consumes a field whose opening quote precedes `after_quote`. Text may follow the closing quote, as in
    /// `"Big" Joe`, unless the quotes span lines: then the first is unmatched, and the second opens a later
    /// field.
    fn read_quoted_field(&mut self, after_quote: &'a str) -> Result<Cow<'a, str>> {
        let create_unclosed_error = || {
            Error::data("a quote opens here and is not closed at the end of its field; close or remove it")
        };
        let mut end = after_quote.find('"').ok_or_else(create_unclosed_error)?;
        let first_quote = end;
        while after_quote[end + 1..].starts_with('"') {
            end += 2 + after_quote[end + 2..].find('"').ok_or_else(create_unclosed_error)?;
        }
        let content = &after_quote[..end];
        self.remaining = &after_quote[end + 1..];
        let (suffix, line_break_count) =
            (self.read_unquoted_field().trim_end(), count_line_breaks(content.as_bytes()));
        if line_break_count > 0 && !suffix.is_empty() {
            return Err(create_unclosed_error());
        }
        self.line += line_break_count;
        Ok(if end == first_quote && suffix.is_empty() {
            content.into()
        } else {
            (content.replace("\"\"", "\"") + suffix).into()
        })
    }

    /// The fast path: consumes the next simple rows of `width` fields that `is_data_row` accepts, until
    /// `index` is full or `end_line` is reached.
    pub fn index_simple_rows(
        &mut self,
        index: &mut FieldIndex<'a>,
        width: usize,
        end_line: u32,
        is_data_row: impl Fn(RowFields) -> bool,
    ) {
        let max_rows =
            if self.separator == b' ' { 0 } else { end_line.saturating_sub(self.line + 1) as usize };
        let byte_count = index.scan_rows(self.remaining, self.separator, width, max_rows, is_data_row);
        (self.remaining, self.line) =
            (&self.remaining[byte_count..], self.line + (index.spans.len() / width) as u32);
    }

    /// The line on which the last consumed row ends.
    pub fn line(&self) -> u32 {
        self.line
    }

    fn read_fields(&mut self, cells: &mut Vec<Cow<'a, str>>) -> Result<()> {
        cells.clear();
        loop {
            // A sequence of spaces is one separator, and none at either end of the line.
            if self.separator == b' ' {
                self.remaining = self.remaining.trim_start_matches(' ');
                if self.remaining.is_empty() || self.remaining.starts_with(['\r', '\n']) {
                    return Ok(());
                }
            }
            let field = self.read_field()?;
            limits::check_cell_size(&field)?;
            cells.push(field);
            limits::check_column_count(cells.len())?;
            if self.remaining.as_bytes().first() != Some(&self.separator) {
                return Ok(());
            }
            self.remaining = &self.remaining[1..];
        }
    }
}

impl<'a> RowReader<'a> for Tokenizer<'a> {
    fn read_row(&mut self, row: &mut Row<'a>) -> Result<bool> {
        let (leading_breaks, remaining) =
            self.remaining.split_at(self.remaining.bytes().take_while(|byte| b"\r\n".contains(byte)).count());
        let line_break_count = count_line_breaks(leading_breaks.as_bytes());
        (self.remaining, self.line) = (remaining, self.line + line_break_count);
        (row.line, row.preceding_blank_line_count) = (self.line, line_break_count.saturating_sub(1));
        if remaining.is_empty() {
            return Ok(false);
        }
        self.read_fields(&mut row.cells)
            .map_err(|error| error.at(format_args!("{}, line {}", self.source, self.line)))?;
        Ok(true)
    }
}
