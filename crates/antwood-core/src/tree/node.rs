//! Nodes and their training statistics.

use serde::{Deserialize, Serialize};

use super::split::{Branch, Split};

/// The target statistics of the training rows at a node.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// The proportion of each class.
    Shares(Vec<f64>),
    /// The mean of the target.
    Mean(f64),
}

impl Outcome {
    /// The class proportions, or the mean alone, in the form of a model's output.
    pub fn as_output(&self) -> &[f64] {
        match self {
            Self::Shares(proportions) => proportions,
            Self::Mean(mean) => std::slice::from_ref(mean),
        }
    }
}

/// The statistics of the training rows at a node. A row inside a fuzzy term counts by its path weight, unless
/// [`Provenance::counts_by_path`](crate::Provenance::counts_by_path) is set.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    /// The number of rows, without their sample weights.
    pub rows: f64,
    /// The sum of their sample weights, if the fit had any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub weight: Option<f64>,
    /// The number of rows of each class, if the fit had sample weights. Otherwise `outcome` implies them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub class_rows: Vec<f64>,
    /// The weighted target statistics.
    #[serde(flatten)]
    pub outcome: Outcome,
}

impl Summary {
    /// The statistics of `rows` rows without sample weights.
    pub fn new(rows: f64, outcome: Outcome) -> Self {
        Self { rows, weight: None, class_rows: Vec::new(), outcome }
    }

    /// The sum of the rows' sample weights, each of which is 1 if the fit had none.
    pub fn get_total_weight(&self) -> f64 {
        self.weight.unwrap_or(self.rows)
    }

    /// The number of rows of the class at index `class`, without their sample weights.
    pub fn count_class_rows(&self, class: usize) -> f64 {
        self.class_rows.get(class).copied().unwrap_or_else(|| self.rows * self.outcome.as_output()[class])
    }
}

/// A node of the tree.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Node {
    /// The amount added to each score at a path weight of 1. Empty if it adds nothing.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub contribution: Vec<f64>,
    /// The statistics of the training rows that reached it.
    pub training: Summary,
    /// None at a leaf, one in an ordinary tree, and any number in an alternating tree.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub splits: Vec<Split>,
}

impl Node {
    /// The branches of all its splits.
    pub fn branches(&self) -> impl Iterator<Item = &Branch> {
        self.splits.iter().flat_map(|split| &split.branches)
    }
}
