//! Inferring the type of each column, and parsing its cells.
//!
//! A *token* is a distinct cell text. Apart from the fast path for plain numbers, each token is parsed once.

mod categories;
mod column_format;
mod datetimes;
mod expected_column;
mod hints;
mod inferrer;
mod level_merging;
mod numbers;
mod type_decision;

pub(crate) use column_format::ColumnFormat;
pub use column_format::ParseFormats;
pub(crate) use expected_column::ExpectedColumn;
pub(crate) use hints::{collect_hint_cells, retain_hint_cells};
pub(crate) use inferrer::{ColumnPurpose, TypeInferrer, TypedColumn, WarningKind};
