//! A column whose type is known before it is parsed.

use antwood_core::{ColumnSpec, Result};

use super::{ColumnFormat, ColumnPurpose, TypeInferrer, TypedColumn};
use crate::ReadOptions;
use crate::declarations::{Declaration, collect_declarations};
use crate::raw::RawTable;

/// A model's input, or the row weights.
#[derive(Clone)]
pub(crate) struct ExpectedColumn<'a> {
    pub name: &'a str,
    /// Its index among the columns of the table or batch.
    pub index: usize,
    pub purpose: ColumnPurpose<'a>,
    pub declaration: Declaration,
}

impl<'a> ExpectedColumn<'a> {
    /// Finds the column of `raw` for each of `specs`.
    pub fn find_all(raw: &RawTable, options: &ReadOptions, specs: &'a [ColumnSpec]) -> Result<Vec<Self>> {
        let declarations = collect_declarations(raw, options, false)?;
        let find_column = |spec: &'a ColumnSpec| {
            let index = raw.find_column(&spec.name)?;
            // A model with both "age" and "Age" must not read one column for the two.
            let matched_name = &raw.columns[index].name;
            if *matched_name != spec.name && specs.iter().any(|other| other.name == *matched_name) {
                return Err(raw.create_unknown_column_error(&spec.name));
            }
            let mut declaration = declarations[index].clone();
            declaration.missing_tokens.extend_from_slice(&spec.gap_spellings);
            Ok(Self { name: &spec.name, index, purpose: ColumnPurpose::ModelInput(&spec.kind), declaration })
        };
        specs.iter().map(find_column).collect()
    }

    pub fn parse(
        &self,
        inferrer: &TypeInferrer,
        raw: &RawTable,
        known_format: &ColumnFormat,
    ) -> Result<TypedColumn> {
        inferrer.parse_column(&raw.columns[self.index], self.purpose, &self.declaration, known_format)
    }
}
