//! Splitting delimited text at row boundaries, so that the chunks can be parsed in parallel.
//!
//! A chunk ends before the line breaks that follow its last row. So no CR LF is split, and blank lines stay
//! with the row below them.

use std::io::Read;

use antwood_core::{Error, Result};
use memchr::{memchr, memrchr2};

use crate::limits::{self, MAX_CELL_BYTES};
use crate::source::{ReadContext, count_line_breaks};

pub(super) struct ByteChunk {
    pub bytes: Vec<u8>,
    pub first_line: u32,
    pub line_break_count: u32,
}

pub(super) struct ChunkSplitter<'a> {
    /// `None` after the end of the input or an error.
    reader: Option<Box<dyn Read + Send>>,
    context: &'a ReadContext<'a>,
    separator: u8,
    chunk_bytes: usize,
    /// The bytes that were read beyond the previous chunk.
    remainder: Vec<u8>,
    /// The line on which the next chunk starts.
    line: u32,
}

impl<'a> ChunkSplitter<'a> {
    pub fn new(
        reader: Box<dyn Read + Send>,
        separator: u8,
        chunk_bytes: usize,
        context: &'a ReadContext,
    ) -> Self {
        Self { reader: Some(reader), context, separator, chunk_bytes, remainder: Vec::new(), line: 1 }
    }

    fn read_chunk(&mut self, mut reader: Box<dyn Read + Send>) -> Result<ByteChunk> {
        let (mut bytes, first_line) = (std::mem::take(&mut self.remainder), self.line);
        let add_location = |error: Error| error.at(self.context.format_line_location(first_line));
        loop {
            let (buffered_bytes, requested_bytes) = (bytes.len(), self.chunk_bytes.max(bytes.len()));
            bytes.reserve_exact(requested_bytes);
            let result = reader.by_ref().take(requested_bytes as u64).read_to_end(&mut bytes);
            if result.map_err(|cause| self.context.create_read_error(&cause))? < requested_bytes {
                return Ok(ByteChunk { line_break_count: count_line_breaks(&bytes), bytes, first_line });
            }
            if let Some(end) = find_last_row_end(&bytes, self.separator) {
                let line_break_count = count_line_breaks(&bytes[..end]);
                self.line = first_line.saturating_add(line_break_count);
                limits::check_line_count(self.line).map_err(add_location)?;
                (self.remainder, self.reader) = (bytes.split_off(end), Some(reader));
                return Ok(ByteChunk { bytes, first_line, line_break_count });
            }
            limits::check_row_size(buffered_bytes + requested_bytes).map_err(add_location)?;
        }
    }
}

impl Iterator for ChunkSplitter<'_> {
    type Item = Result<ByteChunk>;

    fn next(&mut self) -> Option<Self::Item> {
        self.reader.take().map(|reader| self.read_chunk(reader))
    }
}

/// The end offset of the last row that is known to be complete. `bytes` must start at a row boundary.
pub(super) fn find_last_row_end(bytes: &[u8], separator: u8) -> Option<usize> {
    let is_line_break = |byte: &u8| b"\r\n".contains(byte);
    // The last line break outside quotes, and the offset after the last closing quote.
    let (mut line_break, mut unquoted_start, mut offset) = (0, 0, 0);
    loop {
        let quote = memchr(b'"', &bytes[offset..]).map_or(bytes.len(), |distance| offset + distance);
        offset = quote + 1;
        if quote < bytes.len() && !is_field_start(&bytes[..quote], separator) {
            continue;
        }
        line_break = memrchr2(b'\r', b'\n', &bytes[unquoted_start..quote])
            .map_or(line_break, |distance| unquoted_start + distance);
        match find_closing_quote(bytes, offset) {
            Some(closing_quote) => (unquoted_start, offset) = (closing_quote + 1, closing_quote + 1),
            // The cell exceeds the limit. Split at a character boundary, and let the tokenizer reject it.
            None if bytes.len() - quote > 2 * MAX_CELL_BYTES + 2 => {
                return (0..bytes.len()).rfind(|&index| bytes[index] & 0xc0 != 0x80);
            }
            None => break,
        }
    }
    bytes[..line_break].iter().rposition(|byte| !is_line_break(byte)).map(|last| last + 1)
}

/// Whether the byte after `preceding` starts a field, ignoring leading spaces.
fn is_field_start(preceding: &[u8], separator: u8) -> bool {
    let last = preceding.iter().rfind(|&&byte| byte != b' ' || byte == separator);
    last.is_none_or(|last| [separator, b'\r', b'\n'].contains(last))
}

fn find_closing_quote(bytes: &[u8], mut offset: usize) -> Option<usize> {
    loop {
        offset += memchr(b'"', bytes.get(offset..)?)?;
        if *bytes.get(offset + 1)? != b'"' {
            return Some(offset);
        }
        offset += 2;
    }
}
