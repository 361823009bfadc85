//! Small, readable decision trees.
//!
//! Build a [`Table`] or read one with [`read_table`], [`fit`] a [`Model`] to it, print it with
//! [`to_text`], and [`Model::predict`] new rows:
//!
//! ```
//! use antwood::{Column, Control, FitOptions, Model, Table};
//!
//! let ages = (18..80).map(f64::from);
//! let actions = (18..80).map(|age| if age > 43 { "refer" } else { "discharge" });
//! let table = Table::new(vec![Column::numbers("age", ages), Column::categories("action", actions)])?;
//!
//! let options = FitOptions { max_conditions: Some(7), ..FitOptions::default() };
//! let model = antwood::fit(&table, "action", &options, Control::default())?.model;
//! assert!(antwood::to_text(&model).contains("age > 43"));
//!
//! let reloaded = Model::from_json(model.to_json())?;
//! let patients = Table::new(vec![Column::numbers("age", [30.0, 61.0])])?;
//! let predictions = reloaded.predict(&patients)?;
//! assert_eq!([predictions.class(0), predictions.class(1)], [Some("discharge"), Some("refer")]);
//! # Ok::<(), antwood::Error>(())
//! ```
//!
//! The default learner fits a black-box teacher, and then a small tree that learns from it. The model's
//! [`Provenance`] has the [`HeldOutSkill`] of both, and [`format_fit_hint`] suggests other options if the
//! model is far behind.
//!
//! [`evaluate`] cross-validates a learner. [`fit_from`], [`evaluate_from`] and [`predict_file`] are
//! the equivalents of the commands, and read a file themselves:
//!
//! ```
//! use antwood::{Control, FitOptions, Output, ReadOptions};
//!
//! let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/penguins.csv");
//! let (read_options, options) = (ReadOptions::default(), FitOptions::default());
//! let fitted = antwood::fit_from(path, &read_options, "species", &options, Control::default())?;
//! let mut csv = Vec::new();
//! antwood::predict_file(&fitted.model, path, &read_options, &[], Output::Csv(&mut csv))?;
//! assert!(csv.starts_with(b"prediction,p_Adelie,p_Chinstrap,p_Gentoo\nAdelie,"));
//! # Ok::<(), antwood::Error>(())
//! ```
//!
//! [`show`] draws a model, [`explain`] explains a row's prediction, and [`export`] writes it as SQL or code.
//! [`cluster`] fits a table that is distributed over machines, and [`decision`] analyses decisions.
//!
//! The library never prints. The warnings that the command writes to standard error are returned as `notes`.
//! Items that are hidden from this documentation serve antwood's own front ends, and may change in any
//! release. Build an options struct with `..Default::default()`, since it may gain fields.

pub mod cluster;
mod codegen;
pub mod decision;
mod dialog;
mod explanation;
mod fit_hint;
mod fit_summary;
mod importance;
mod prediction;
mod reduction;
mod source;
mod training;
mod unseen_values;
mod validation;

pub use antwood_core::explain::{Cell, Change, Explanation, Flip, Reason};
pub use antwood_core::{
    Branch, BranchGate, Categories, Column, ColumnKind, ColumnSpec, Combinations, CutShort, Error, ErrorKind,
    Gate, HeldOutSkill, Link, Matching, Model, Node, Outcome, Predictions, Provenance, Ramp, Result, Split,
    Summary, Table, Target, TargetKind, Term, Test, Unseen, Values,
};
#[doc(hidden)]
pub use antwood_core::{diagnostics, message, options, text, write_atomically};
pub use antwood_export::Dialect;
pub use antwood_learn::evaluate::{
    Band, Calibration, Candidate, ClassResult, ColumnUse, CompareOptions, Comparison, Design,
    EvaluateOptions, Evaluation, FoldResult, Interval, Measure, Recipe, Scores, TestColumns, compare,
    evaluate, evaluate_model,
};
pub use antwood_learn::{
    AllReducts, Approximation, ClassSizes, ColumnCuts, Control, Cost, FitOptions, Fitted, Floor, Learner,
    Objective, ReduceOptions, ReductMethod, Reduction, RoughSets, RowLists, Search, Selection, Shape, Task,
    fit, reduce,
};
pub use antwood_read::{
    ColumnReport, ColumnType, DateOrder, DecimalMark, Frame, Output, ReadOptions, Reading, Role, Roles,
    Separator, TypeOverride, read_table,
};
pub use antwood_render::document::Page;
pub use antwood_render::graphics::{Direction, Picture};
pub use antwood_render::model::{ShowOptions, Shown, View, show};
pub use antwood_render::to_text;
#[doc(hidden)]
pub use antwood_report as report;
pub use antwood_report::Report;
pub use codegen::{ExportOptions, Language, export, save_export};
pub use dialog::{Question, ask};
pub use explanation::{explain, explain_file, reasons, reasons_file};
pub use fit_hint::format_fit_hint;
#[doc(hidden)]
pub use fit_summary::FitSummary;
pub use importance::importances;
pub use prediction::{Predicted, predict_file};
pub use reduction::reduce_from;
pub use source::Source;
pub use training::fit_from;
#[doc(hidden)]
pub use unseen_values::build_unseen_value_warnings;
pub use validation::{compare_from, evaluate_from, evaluate_model_from};
