//! A named column and its user-declared metadata.

use std::collections::{HashMap, HashSet};

use super::term::Term;
use super::values::{Categories, Values};
use crate::schema::ColumnSpec;
use crate::text::format::quote_text;
use crate::{Error, Result};

/// A named column.
#[derive(Clone, Debug, PartialEq)]
pub struct Column {
    /// Its name, unique in its table.
    pub name: String,
    /// Its cells.
    pub values: Values,
    /// The user-defined fuzzy terms of a numeric column, which learners use instead of generating their own.
    pub terms: Vec<Term>,
    /// The user-declared missing-value tokens, which were applied when the cells were read.
    pub gap_spellings: Vec<String>,
}

impl Column {
    /// A column of any kind.
    pub fn new(name: impl Into<String>, values: Values) -> Self {
        Self { name: name.into(), values, terms: Vec::new(), gap_spellings: Vec::new() }
    }

    /// A copy of this column with its cells replaced by `values`.
    #[must_use]
    pub fn with_values(&self, values: Values) -> Self {
        Self {
            name: self.name.clone(),
            values,
            terms: self.terms.clone(),
            gap_spellings: self.gap_spellings.clone(),
        }
    }

    /// The metadata that a model stores. `has_missing` is whether the training data had missing values.
    pub fn spec(&self, has_missing: bool) -> ColumnSpec {
        let (name, gap_spellings) = (self.name.clone(), self.gap_spellings.clone());
        ColumnSpec {
            name,
            kind: self.values.kind(),
            had_gaps: has_missing,
            gap_spellings,
            is_binary: self.is_binary(),
        }
    }

    /// Whether its values are the numbers 0 and 1, apart from any that are missing.
    fn is_binary(&self) -> bool {
        let Values::Numbers(cells) = &self.values else { return false };
        cells.iter().all(|&cell| cell == 0.0 || cell == 1.0 || cell.is_nan())
            && cells.contains(&0.0)
            && cells.contains(&1.0)
    }

    /// A column of numbers, in which NaN is a missing value.
    pub fn numbers(name: impl Into<String>, cells: impl IntoIterator<Item = f64>) -> Self {
        Self::new(name, Values::Numbers(cells.into_iter().collect()))
    }

    /// A column of categories, without normalization. A cell is a `&str`, or an `Option` of one.
    pub fn categories<'a>(
        name: impl Into<String>,
        cells: impl IntoIterator<Item = impl Into<Option<&'a str>>>,
    ) -> Self {
        let mut categories = Categories::default();
        let mut codes_by_level = HashMap::new();
        for cell in cells {
            let code = cell.into().map_or(Categories::MISSING, |level| {
                *codes_by_level.entry(level).or_insert_with(|| {
                    categories.levels.push(level.to_owned());
                    categories.levels.len() as u32 - 1
                })
            });
            categories.codes.push(code);
        }
        Self::new(name, Values::Categories(categories))
    }

    /// Checks that it has `row_count` cells, and that its terms, codes and levels are valid.
    pub(super) fn validate(&self, row_count: usize) -> Result<()> {
        let name = std::fmt::from_fn(|formatter| formatter.write_str(&quote_text(&self.name)));
        if self.values.rows() != row_count {
            let actual_count = self.values.rows();
            return Err(Error::data(format!(
                "column {name} has {actual_count} rows, but the table has {row_count}"
            )));
        }
        if let Some(term) = self.terms.iter().find(|term| !term.is_sound()) {
            let label = quote_text(&term.word);
            return Err(Error::data(format!(
                "term {label} of column {name} must rise, fall, or rise and then fall, \
                 each from a lower to a higher value"
            )));
        }
        if let Values::Categories(Categories { levels, codes, .. }) = &self.values {
            if !self.terms.is_empty() {
                return Err(Error::data(format!("column {name} holds categories, so it cannot have terms")));
            }
            if codes.iter().any(|&code| code != Categories::MISSING && code as usize >= levels.len()) {
                return Err(Error::data(format!("column {name} has a code that is not one of its levels")));
            }
            if levels.iter().collect::<HashSet<_>>().len() < levels.len() {
                return Err(Error::data(format!("column {name} lists one of its levels twice")));
            }
        }
        Ok(())
    }
}
