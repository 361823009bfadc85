//! What every antwood crate shares: tables, the model type, prediction, model files and diagnostics.
//!
//! Each module imports only modules that precede it in this order: `schema`, `diagnostics`, `atomic_write`,
//! `text`, `options`, `table`, `tree`, `predict`, `model`, `explain`.

mod atomic_write;
pub mod diagnostics;
pub mod explain;
mod model;
pub mod options;
mod predict;
mod schema;
pub mod table;
pub mod text;
mod tree;

pub use atomic_write::write_atomically;
pub use diagnostics::{Error, ErrorKind, Result};
pub use model::{CutShort, FORMAT_VERSION, HeldOutSkill, MAX_DEPTH, Model, Provenance};
pub use predict::{Predictions, Unseen};
pub use schema::{ColumnKind, ColumnSpec, Matching};
pub use table::{Categories, Column, Ramp, RowSource, Table, Term, Values, create_unknown_column_error};
pub use tree::{
    Branch, BranchGate, Combinations, Gate, LevelGate, Link, Node, Outcome, Split, SplitCoverage, Summary,
    Target, TargetKind, Test, compute_split_coverage,
};
