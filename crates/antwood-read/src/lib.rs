//! Reads tables from delimited text, ARFF, xlsx, Parquet and Arrow, and writes predictions.
//!
//! A format's reader finds the columns, inference assigns their types, and screening excludes those that
//! would give a useless model. Each automatic decision is returned as a note, and an ambiguous input is an
//! error that names the option to set.
//!
//! [`read_table`] holds the whole table in memory. [`TableReader`] reads one of any length in batches, or
//! samples it. [`StratumTotals`] and [`Sample`] sample a table that is partitioned over several machines.
//!
//! ```no_run
//! use antwood_read::{ReadOptions, Roles, read_table};
//!
//! let roles = Roles { target: Some("species"), ..Roles::default() };
//! let reading = read_table("penguins.csv".as_ref(), &ReadOptions::default(), &roles)?;
//! println!("{} rows", reading.table.rows());
//! # Ok::<(), antwood_core::Error>(())
//! ```

mod declarations;
mod formats;
mod frame;
mod infer;
mod inference_batch;
mod layout;
mod limits;
mod options;
mod parallel;
mod parse;
mod raw;
mod reader;
mod sampling;
mod source;
mod training;
mod write;

pub use frame::Frame;
pub use infer::ParseFormats;
pub use inference_batch::InferenceBatch;
pub use options::{ColumnType, DateOrder, DecimalMark, ReadOptions, Roles, Separator, TypeOverride};
pub use reader::{TableReader, read_new_data, read_table};
pub use sampling::{Sample, SampleSize, StratumTotals};
pub use training::{ColumnReport, Reading, Role};
pub use write::Output;
