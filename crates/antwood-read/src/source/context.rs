//! The settings of one read, and the errors that name its source.

use std::io;

use antwood_core::diagnostics::option;
use antwood_core::options::Options;
use antwood_core::{Error, Result, message};

use crate::ReadOptions;
use crate::limits::DecompressionLimit;

/// What every format's reader is given.
pub(crate) struct ReadContext<'a> {
    /// The file's name in messages.
    pub source: &'a str,
    pub options: &'a ReadOptions,
    /// Column names that the table should have, which help to find its header.
    pub expected_names: &'a [&'a str],
    /// Whether a row of empty fields between rows of data is kept.
    pub keep_empty_rows: bool,
    pub limit: DecompressionLimit,
    /// Overrides the batch size that follows from the column count.
    pub batch_bytes: Option<usize>,
}

impl ReadContext<'_> {
    /// Small enough for the CPU cache, but with a few hundred rows for any `column_count`.
    pub fn compute_batch_bytes(&self, column_count: usize) -> usize {
        self.batch_bytes.unwrap_or((1024 * column_count).clamp(1 << 19, 16 << 20))
    }

    pub fn compute_batch_rows(&self, column_count: usize) -> usize {
        self.compute_batch_bytes(column_count).div_ceil(size_of::<f64>() * column_count.max(1))
    }

    /// Checks the decoded size of the source against the limit.
    #[cfg(any(feature = "parquet", feature = "xlsx"))]
    pub fn check_decoded_bytes(&self, byte_count: usize) -> Result<()> {
        self.limit.check_bytes(byte_count).map_err(|error| error.at(self.source))
    }

    /// Checks the size of a table of these dimensions against the limit.
    pub fn check_decoded_cells(&self, row_count: usize, column_count: usize) -> Result<()> {
        self.limit.check_cells(row_count, column_count).map_err(|error| error.at(self.source))
    }

    /// The error for a failure to read or to decompress.
    pub fn create_read_error(&self, cause: &io::Error) -> Error {
        match cause.get_ref().and_then(|inner| inner.downcast_ref::<Error>()) {
            Some(error) => error.clone(),
            None => Error::io(format_args!("read {}", self.source), cause),
        }
    }

    pub fn format_line_location(&self, line: u32) -> String {
        format!("{}, line {line}", self.source)
    }

    /// Fails if any option in `option_names` is set, since they do not apply to `format_name`.
    pub fn reject_options(&self, format_name: &str, option_names: &[&str]) -> Result<()> {
        match self.options.given().into_iter().find(|(spec, _)| option_names.contains(&spec.name)) {
            Some((spec, _)) => {
                Err(Error::usage(message!(option(spec.name), " does not apply to {format_name}"))
                    .at(self.source))
            }
            None => Ok(()),
        }
    }

    /// Runs `decode`, which calls a third-party decoder. Some of those panic on corrupt files.
    #[cfg(any(feature = "parquet", feature = "xlsx"))]
    pub fn catch_decoder_panic<T>(&self, format_name: &str, decode: impl FnOnce() -> Result<T>) -> Result<T> {
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(decode))
            .unwrap_or_else(|_| Err(self.create_decode_error(format_name, "its structure is inconsistent")))
    }

    #[cfg(any(feature = "parquet", feature = "xlsx"))]
    pub fn create_decode_error(&self, format_name: &str, cause: impl std::fmt::Display) -> Error {
        let cause = antwood_core::text::format::escape_control_characters(&cause.to_string());
        Error::data(format!("cannot read it as {format_name} ({cause}); save it again")).at(self.source)
    }
}
