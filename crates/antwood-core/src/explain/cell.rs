//! One value of a row.

use serde::Serialize;

use crate::text::format::format_value;
use crate::{Column, ColumnKind, Gate, Values};

/// One value. In JSON it is `null`, a number or a string.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Cell {
    /// A missing value.
    Missing,
    /// A number.
    Number(f64),
    /// A category or, in an explanation, a date or a time.
    Text(String),
}

impl Cell {
    /// Whether the value of `gate` for this cell is above 0.
    pub fn passes(&self, gate: &Gate) -> bool {
        let values = match self {
            Self::Text(level) => Column::categories("", [level.as_str()]).values,
            _ => Values::Numbers(vec![self.to_number()]),
        };
        gate.pass(&values)[0] > 0.0
    }

    /// The value for display. Dates, times and infinities, which JSON lacks, become text.
    #[must_use]
    pub fn shown(&self, kind: &ColumnKind) -> Self {
        match self {
            &Self::Number(number) if *kind != ColumnKind::Number || number.is_infinite() => {
                Self::Text(format_value(kind, number))
            }
            _ => self.clone(),
        }
    }

    /// The number, or NaN for any other variant.
    pub(super) fn to_number(&self) -> f64 {
        if let Self::Number(number) = self { *number } else { f64::NAN }
    }

    pub(super) fn as_text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }
}
