//! Encoding a table's columns with a model's types and level codes.

use std::borrow::Cow;

use crate::schema::{ColumnKind, ColumnSpec};
use crate::table::{Categories, Table, Values};
use crate::text::format::quote_text;
use crate::text::matching::Matcher;
use crate::{Error, Result};

/// The values of one column that are unseen in training.
#[derive(Clone, Debug, PartialEq)]
pub struct Unseen {
    /// The column's name.
    pub column: String,
    /// The number of cells with an unseen value.
    pub cells: usize,
    /// The first unseen value.
    pub example: String,
}

pub enum EncodedColumn<'a> {
    Numbers(&'a [f64]),
    /// Indices into the model's `levels`. The code `levels.len()` is an unseen level.
    Codes(Cow<'a, [u32]>),
}

impl<'a> EncodedColumn<'a> {
    /// Encodes the column of `table` that `spec` describes. `matcher` must be for the levels of `spec`.
    /// Appends to `unseen` if the column has unseen levels.
    pub fn new(
        spec: &ColumnSpec,
        matcher: &Matcher,
        table: &'a Table,
        unseen: &mut Vec<Unseen>,
    ) -> Result<Self> {
        let values = &table.column(&spec.name)?.values;
        match (&spec.kind, values) {
            (ColumnKind::Number, Values::Numbers(numbers))
            | (ColumnKind::Date, Values::Dates(numbers))
            | (ColumnKind::Time, Values::Times(numbers)) => Ok(Self::Numbers(numbers)),
            (ColumnKind::Category { levels, .. }, Values::Categories(input)) if input.levels == *levels => {
                Ok(Self::Codes(Cow::Borrowed(&input.codes)))
            }
            (ColumnKind::Category { levels, .. }, Values::Categories(input)) => {
                let unseen_code = levels.len() as u32;
                let encode_level =
                    |level: &String| matcher.find(level).map_or(unseen_code, |index| index as u32);
                let model_codes: Vec<u32> = input.levels.iter().map(encode_level).collect();
                let translate_code =
                    |&code: &u32| model_codes.get(code as usize).copied().unwrap_or(Categories::MISSING);
                let codes: Vec<u32> = input.codes.iter().map(translate_code).collect();
                if let Some(first_row) = codes.iter().position(|&code| code == unseen_code) {
                    let example = input.level(first_row).unwrap_or_default().to_owned();
                    let cell_count = codes.iter().filter(|&&code| code == unseen_code).count();
                    unseen.push(Unseen { column: spec.name.clone(), cells: cell_count, example });
                }
                Ok(Self::Codes(codes.into()))
            }
            // The type of a column in which every value is missing is arbitrary.
            _ if (0..table.rows()).all(|row| values.is_missing(row)) => {
                Ok(Self::Codes(vec![Categories::MISSING; table.rows()].into()))
            }
            _ => Err(Error::data(format!(
                "{}: column {} holds {}, but the model was fitted on {}; convert the column",
                table.source(),
                quote_text(&spec.name),
                values.kind().noun(),
                spec.kind.noun(),
            ))),
        }
    }
}
