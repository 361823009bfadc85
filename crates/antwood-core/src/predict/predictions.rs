//! The result of predicting a table.

use super::encoding::Unseen;
use crate::tree::{Target, TargetKind};

/// A model's predictions for the rows of a table.
#[derive(Clone, Debug, PartialEq)]
pub struct Predictions {
    target: Target,
    /// Row-major, with a probability per class or one number in each row.
    outputs: Vec<f64>,
    unseen: Vec<Unseen>,
}

impl Predictions {
    pub(crate) fn new(target: Target, outputs: Vec<f64>, unseen: Vec<Unseen>) -> Self {
        Self { target, outputs, unseen }
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.outputs.len() / self.target.output_count()
    }

    /// The classes in sorted order; empty for regression.
    pub fn classes(&self) -> &[String] {
        &self.target.classes
    }

    /// For `row`, the probability of each class, or the predicted number alone.
    pub fn output(&self, row: usize) -> &[f64] {
        let output_count = self.target.output_count();
        &self.outputs[row * output_count..][..output_count]
    }

    /// The outputs of all rows, in row-major order.
    pub fn into_outputs(self) -> Vec<f64> {
        self.outputs
    }

    /// The class that [`Target::decide`] selects for `row`, or `None` for regression.
    pub fn class(&self, row: usize) -> Option<&str> {
        self.target.classes.get(self.target.decide(self.output(row))).map(String::as_str)
    }

    /// The number predicted for `row`, or `None` for classification.
    pub fn number(&self, row: usize) -> Option<f64> {
        (self.target.kind() == TargetKind::Regression).then(|| self.outputs[row])
    }

    /// The categories unseen in training, by column.
    pub fn unseen(&self) -> &[Unseen] {
        &self.unseen
    }
}
