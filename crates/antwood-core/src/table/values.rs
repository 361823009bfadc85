//! The typed cells of one column.

use crate::schema::{ColumnKind, Matching};

/// A column of categories, as codes into a list of distinct levels.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Categories {
    /// The distinct values.
    pub levels: Vec<String>,
    /// Each row's index into `levels`, or [`Categories::MISSING`].
    pub codes: Vec<u32>,
    /// Whether `levels` is in ascending order, so that only adjacent levels may be grouped.
    pub ordered: bool,
    /// How a model fitted on this column matches new values.
    pub matching: Matching,
}

impl Categories {
    /// The code of a missing value.
    pub const MISSING: u32 = u32::MAX;

    /// The level of `row`, unless it is missing.
    pub fn level(&self, row: usize) -> Option<&str> {
        self.levels.get(self.codes[row] as usize).map(String::as_str)
    }
}

/// The cells of a column. In the three numeric kinds, NaN is a missing value.
#[derive(Clone, Debug, PartialEq)]
pub enum Values {
    /// Numbers.
    Numbers(Vec<f64>),
    /// Dates, with or without a time, as seconds since 1970-01-01 00:00.
    Dates(Vec<f64>),
    /// Times of day, as seconds since midnight.
    Times(Vec<f64>),
    /// Categories.
    Categories(Categories),
}

impl Values {
    /// The number of rows.
    pub fn rows(&self) -> usize {
        match self {
            Self::Numbers(cells) | Self::Dates(cells) | Self::Times(cells) => cells.len(),
            Self::Categories(categories) => categories.codes.len(),
        }
    }

    /// Whether `row` has no value.
    pub fn is_missing(&self, row: usize) -> bool {
        match self {
            Self::Numbers(cells) | Self::Dates(cells) | Self::Times(cells) => cells[row].is_nan(),
            Self::Categories(categories) => categories.codes[row] == Categories::MISSING,
        }
    }

    /// The type of these cells.
    pub fn kind(&self) -> ColumnKind {
        match self {
            Self::Numbers(_) => ColumnKind::Number,
            Self::Dates(_) => ColumnKind::Date,
            Self::Times(_) => ColumnKind::Time,
            Self::Categories(Categories { levels, matching, .. }) => {
                ColumnKind::Category { levels: levels.clone(), matching: *matching }
            }
        }
    }

    /// The cells at `rows`, in that order.
    #[must_use]
    pub fn take(&self, rows: &[usize]) -> Self {
        fn gather<T: Copy>(cells: &[T], rows: &[usize]) -> Vec<T> {
            rows.iter().map(|&row| cells[row]).collect()
        }
        match self {
            Self::Numbers(cells) => Self::Numbers(gather(cells, rows)),
            Self::Dates(cells) => Self::Dates(gather(cells, rows)),
            Self::Times(cells) => Self::Times(gather(cells, rows)),
            Self::Categories(categories) => Self::Categories(Categories {
                levels: categories.levels.clone(),
                codes: gather(&categories.codes, rows),
                ..*categories
            }),
        }
    }
}
