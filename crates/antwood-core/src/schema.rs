//! The column types and metadata that a model stores.

use serde::{Deserialize, Serialize};

/// How a new value is matched to a model's categories. An identical spelling always takes precedence.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Matching {
    /// Ignores surrounding whitespace and Unicode normalization. An integer matches its other spellings,
    /// because a spreadsheet turns the code 01234 into 1234, and a column with missing values turns 3 into 3.0.
    #[default]
    Exact,
    /// Also ignores case and a final period. In a Boolean column, `true`, `yes`, `Y` and `1` all match.
    IgnoreCase,
}

/// The type of a column.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum ColumnKind {
    /// Numbers.
    Number,
    /// Dates, with or without a time, as seconds since 1970-01-01 00:00.
    Date,
    /// Times of day, as seconds since midnight.
    Time,
    /// Categories.
    Category {
        /// The categories seen in training.
        levels: Vec<String>,
        /// How new values are matched to them.
        matching: Matching,
    },
}

impl ColumnKind {
    /// The plural noun for values of this type, for use in messages.
    pub fn noun(&self) -> &'static str {
        match self {
            Self::Number => "numbers",
            Self::Date => "dates",
            Self::Time => "times of day",
            Self::Category { .. } => "categories",
        }
    }
}

/// A column that a model reads.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ColumnSpec {
    /// The name by which it is found in new data.
    pub name: String,
    /// Its type.
    pub kind: ColumnKind,
    /// Whether it had missing values in the training data.
    pub had_gaps: bool,
    /// The user-declared missing-value tokens, such as `-999`. They also apply to new files.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub gap_spellings: Vec<String>,
    /// Whether it holds numbers that were only 0 and 1 in training, which print as no and yes.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_binary: bool,
}
