//! The link function of a model.

use serde::{Deserialize, Serialize};

/// How summed contributions become the output.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Link {
    /// One score, which is the predicted number.
    Identity,
    /// One score, which is the log odds of the second of two classes.
    Logistic,
    /// A score per class; probabilities are proportional to their exponentials.
    Softmax,
    /// A score per class; probabilities are proportional to the scores.
    Shares,
}
