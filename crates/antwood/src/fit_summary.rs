//! The machine-readable summary of a fit.

use serde::Serialize;

use crate::{FitOptions, Fitted, Provenance, format_fit_hint, to_text};

/// The JSON output of `antwood fit`.
#[derive(Clone, Debug, Serialize)]
pub struct FitSummary<'a> {
    /// The learner, the seed, why the search stopped, and the held-out skill of the model and its teacher.
    #[serde(flatten)]
    pub provenance: &'a Provenance,
    /// The target's name.
    pub target: &'a str,
    /// The classes in sorted order; empty for regression.
    pub classes: &'a [String],
    /// The columns that the model reads.
    pub columns: Vec<&'a str>,
    /// The number of training rows.
    pub rows: f64,
    /// The sum of their sample weights, if the fit had any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub weight: Option<f64>,
    /// The number of single-column conditions.
    pub conditions: usize,
    /// The number of nodes.
    pub nodes: usize,
    /// The number of nodes without a split.
    pub leaves: usize,
    /// The number of conditions on the longest path.
    pub depth: usize,
    /// The parameter count: thresholds, ramp endpoints, listed categories and scores.
    pub numbers: usize,
    /// The time from the table in memory to the model, binning included.
    pub fit_seconds: f64,
    /// One-line warnings.
    pub notes: &'a [String],
    /// Other options to try, if the model is far behind its teacher.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
    /// The model as text.
    pub text: String,
}

impl<'a> FitSummary<'a> {
    /// The summary of a fit with these `options`.
    pub fn new(Fitted { model, notes, seconds }: &'a Fitted, options: &FitOptions) -> Self {
        Self {
            provenance: model.provenance(),
            target: &model.target().name,
            classes: &model.target().classes,
            columns: model.columns().iter().map(|column| column.name.as_str()).collect(),
            rows: model.nodes()[0].training.rows,
            weight: model.nodes()[0].training.weight,
            conditions: model.conditions(),
            nodes: model.nodes().len(),
            leaves: model.leaves(),
            depth: model.depth(),
            numbers: model.numbers(),
            fit_seconds: *seconds,
            notes,
            hint: format_fit_hint(model, options),
            text: to_text(model),
        }
    }
}
