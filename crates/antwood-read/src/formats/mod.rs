//! From a file to batches of raw rows, with one module per file format.

mod arff;
#[cfg(feature = "parquet")]
mod arrow;
mod delimited;
mod detection;
mod format;
#[cfg(feature = "xlsx")]
mod xlsx;

#[cfg(feature = "parquet")]
pub(crate) use arrow::read_record_batches;
pub(crate) use detection::open_format;
pub(crate) use format::{Batches, Format};
