//! The cells of one raw column.

use antwood_core::{Categories, Error, Matching, Result, Values};
use serde::{Deserialize, Serialize};

use super::TextCells;
use super::levels::append_categories;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Cells {
    Text(TextCells),
    /// Cells whose type the file declares.
    Typed(#[serde(with = "SerializedValues")] Values),
    /// Cells of a type that no learner can use, such as lists.
    Unsupported,
    /// Cells that cannot be read. The error is raised only if the column is used.
    #[cfg_attr(not(feature = "xlsx"), expect(dead_code))]
    #[serde(skip)]
    Invalid(Error),
}

impl Cells {
    /// The cells at `rows`, in that order.
    pub fn take_rows(&self, rows: &[usize]) -> Self {
        match self {
            Self::Text(text) => Self::Text(text.take_rows(rows)),
            Self::Typed(values) => Self::Typed(values.take(rows)),
            other => other.clone(),
        }
    }

    /// Appends the cells of the next batch.
    pub fn append(&mut self, other: Self) -> Result<()> {
        use Values::{Dates, Numbers, Times};
        match (&mut *self, other) {
            (Self::Text(text), Self::Text(other)) => text.append(&other)?,
            (Self::Typed(Numbers(cells)), Self::Typed(Numbers(other)))
            | (Self::Typed(Dates(cells)), Self::Typed(Dates(other)))
            | (Self::Typed(Times(cells)), Self::Typed(Times(other))) => cells.extend(other),
            (Self::Typed(Values::Categories(categories)), Self::Typed(Values::Categories(other))) => {
                append_categories(categories, other);
            }
            (Self::Unsupported | Self::Invalid(_), _) => {}
            (_, other @ (Self::Unsupported | Self::Invalid(_))) => *self = other,
            // Batches differ in type if one has an integer that an `f64` cannot represent.
            (Self::Text(text), Self::Typed(other)) => text.append(&TextCells::from_values(&other))?,
            (Self::Typed(_), other) => {
                self.convert_to_text();
                self.append(other)?;
            }
        }
        Ok(())
    }

    pub fn convert_to_text(&mut self) {
        if let Self::Typed(values) = self {
            *self = Self::Text(TextCells::from_values(values));
        }
    }

    /// Whether there are `row_count` cells, each of which can be read.
    pub fn is_valid(&self, row_count: usize) -> bool {
        match self {
            Self::Text(text) => text.row_count() == row_count && text.is_valid(),
            Self::Typed(values) => values.rows() == row_count,
            Self::Unsupported | Self::Invalid(_) => true,
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Values")]
enum SerializedValues {
    Numbers(Vec<f64>),
    Dates(Vec<f64>),
    Times(Vec<f64>),
    Categories(#[serde(with = "SerializedCategories")] Categories),
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Categories")]
struct SerializedCategories {
    levels: Vec<String>,
    codes: Vec<u32>,
    ordered: bool,
    matching: Matching,
}
