//! Limits far above real use, so that a corrupt or malicious file is rejected before it exhausts memory.

use antwood_core::text::format::format_count;
use antwood_core::{Error, Result};

pub(crate) const MAX_COLUMNS: usize = 100_000;
pub(crate) const MAX_CELL_BYTES: usize = 1 << 20;
pub(crate) const MAX_SCHEMA_BYTES: usize = 16 << 20;
const MAX_ROW_BYTES: usize = 1 << 30;
/// Line numbers are 32 bits wide.
const MAX_LINES: u32 = 3_000_000_000;

/// A deeper column would overflow the stack of the Parquet library.
#[cfg(feature = "parquet")]
pub(crate) const MAX_NESTING_DEPTH: usize = 64;

/// A file of any size may decompress to this many bytes.
const MIN_DECOMPRESSION_LIMIT: usize = 256 << 20;
const MAX_COMPRESSION_RATIO: usize = 300;

#[inline]
pub(crate) fn check_column_count(column_count: usize) -> Result<()> {
    if column_count <= MAX_COLUMNS {
        return Ok(());
    }
    Err(Error::data(format!("there are more than {}; remove some", format_count(MAX_COLUMNS, "column"))))
}

#[inline]
pub(crate) fn check_cell_size(cell: &str) -> Result<()> {
    if cell.len() <= MAX_CELL_BYTES {
        return Ok(());
    }
    Err(Error::data(format!("a cell is longer than {}; shorten it", format_count(MAX_CELL_BYTES, "byte"))))
}

/// Bounds the search for the end of a row, which has covered `byte_count` bytes so far.
pub(crate) fn check_row_size(byte_count: usize) -> Result<()> {
    if byte_count < MAX_ROW_BYTES {
        return Ok(());
    }
    Err(Error::data("a row is longer than 1 GiB; is this a table?"))
}

pub(crate) fn check_line_count(line_count: u32) -> Result<()> {
    if line_count <= MAX_LINES {
        return Ok(());
    }
    Err(Error::data("there are more than 3 billion lines; split the file"))
}

/// Offsets into a column's text are 32 bits wide.
pub(crate) fn check_column_text_size(byte_count: usize) -> Result<()> {
    if u32::try_from(byte_count).is_ok() {
        return Ok(());
    }
    Err(Error::data("a column holds more than 4 GiB of text, too much to keep in memory; use fewer rows"))
}

/// The maximum size of a file after decompression and decoding.
#[derive(Clone, Copy)]
pub(crate) struct DecompressionLimit {
    pub max_bytes: usize,
}

impl DecompressionLimit {
    pub fn from_file_size(file_size: usize) -> Self {
        Self { max_bytes: file_size.saturating_mul(MAX_COMPRESSION_RATIO).max(MIN_DECOMPRESSION_LIMIT) }
    }

    pub fn check_bytes(self, byte_count: usize) -> Result<()> {
        if byte_count <= self.max_bytes {
            return Ok(());
        }
        Err(Error::data(format!(
            "it expands to more than {} MiB, the limit for a file of its size; save it as plain CSV",
            self.max_bytes >> 20
        )))
    }

    pub fn check_cells(self, row_count: usize, column_count: usize) -> Result<()> {
        self.check_bytes(row_count.saturating_mul(column_count.max(1)).saturating_mul(size_of::<f64>()))
    }
}
