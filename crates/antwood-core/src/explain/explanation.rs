//! The public result types of an explanation.

use std::collections::BTreeMap;

use serde::Serialize;

use super::cell::Cell;

/// The explanation of one row's prediction. `start` and the `points` of the `reasons` add up to `score`.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Explanation {
    /// The class, or the number.
    pub prediction: Cell,
    /// The probability of each class; empty for regression.
    pub probabilities: BTreeMap<String, f64>,
    /// A description of the score, such as "log odds of bad against good".
    pub measure: String,
    /// The base value: the score before any split.
    pub start: f64,
    /// By descending contribution to the predicted class or, for regression, by descending magnitude.
    /// If the prediction was clamped to the target's range, a last reason without columns holds that step.
    pub reasons: Vec<Reason>,
    /// The row's score.
    pub score: f64,
    /// Counterfactuals, the nearest first. There is one for each column that can change the class alone
    /// or, if none can, one that changes the fewest columns.
    pub flips: Vec<Flip>,
    /// False if the search was truncated, so that a counterfactual with fewer columns may exist.
    pub flips_are_exhaustive: bool,
    /// The explanation as text.
    pub text: String,
    /// One-line warnings, such as that a value is unseen in training.
    pub notes: Vec<String>,
}

/// The contribution of one column, or one combination of columns, to a score.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Reason {
    /// The columns' names.
    pub columns: Vec<String>,
    /// The row's value in each.
    pub values: Vec<Cell>,
    /// The conditions that the row met, in the order of the tree.
    pub conditions: Vec<String>,
    /// Their contribution to the score.
    pub points: f64,
}

/// A counterfactual: changes that together give a row another class, verified by predicting the changed row.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Flip {
    /// One per column.
    pub changes: Vec<Change>,
    /// The new class.
    pub prediction: String,
    /// Its probability.
    pub probability: f64,
}

/// A new value for one column.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Change {
    /// The column's name.
    pub column: String,
    /// The row's value, unless it is unknown.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from: Option<Cell>,
    /// The new value.
    pub to: Cell,
}
