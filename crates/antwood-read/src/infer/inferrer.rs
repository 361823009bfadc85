//! Parsing one column, by trying each type that it may have.

use std::borrow::Cow;

use antwood_core::diagnostics::{Message, OptionReference, option};
use antwood_core::text::format::quote_text;
use antwood_core::text::matching::normalize_text;
use antwood_core::{Categories, ColumnKind, Error, Result, Values, message};

use super::ColumnFormat;
use super::hints::CrossColumnHints;
use crate::declarations::Declaration;
use crate::parse::number;
use crate::raw::levels::{find_first_rows, map_levels};
use crate::raw::{Cells, RawColumn, RawTable};
use crate::{ColumnType, ReadOptions};

/// What a column is read for.
#[derive(Clone, Copy)]
pub(crate) enum ColumnPurpose<'a> {
    /// An input for training.
    Input,
    Target,
    Weight,
    /// An input of a fitted model, which requires this kind.
    ModelInput(&'a ColumnKind),
}

/// The subject of a warning. A column's warnings are sorted in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum WarningKind {
    Type,
    PrecisionLoss,
    Unit,
    ThousandsSeparator,
    Spelling,
}

/// A parsed column.
pub(crate) struct TypedColumn {
    pub values: Values,
    pub warnings: Vec<(WarningKind, Message)>,
    /// The format that its cells determined.
    pub format: ColumnFormat,
    /// Whether `values` are provisional, until the rest of the table resolves an ambiguity.
    pub is_ambiguous: bool,
}

/// Parses the columns of a table or a batch.
pub(crate) struct TypeInferrer<'a> {
    table: &'a RawTable,
    pub(super) options: &'a ReadOptions,
    pub(super) hints: CrossColumnHints<'a>,
    /// Whether an ambiguity is deferred to the caller, instead of being resolved from `hints`.
    pub(super) is_provisional: bool,
}

impl<'a> TypeInferrer<'a> {
    pub fn new(table: &'a RawTable, options: &'a ReadOptions) -> Self {
        Self::with_hints(table, table, options)
    }

    /// For cells that are parsed without knowledge of the rest of their table.
    pub fn new_provisional(batch: &'a RawTable, options: &'a ReadOptions) -> Self {
        Self { is_provisional: true, ..Self::new(batch, options) }
    }

    /// For a `batch` whose ambiguities are resolved from the `hint_cells` of the whole table.
    pub fn with_hints(batch: &'a RawTable, hint_cells: &'a RawTable, options: &'a ReadOptions) -> Self {
        Self {
            table: batch,
            options,
            hints: CrossColumnHints::new(hint_cells, options),
            is_provisional: false,
        }
    }

    /// Parses `column`, consistently with the `known_format` of its other rows.
    pub fn parse_column(
        &self,
        column: &RawColumn,
        purpose: ColumnPurpose,
        declaration: &Declaration,
        known_format: &ColumnFormat,
    ) -> Result<TypedColumn> {
        let missing_tokens = self.options.missing.iter().chain(&declaration.missing_tokens);
        let required_type = match purpose {
            ColumnPurpose::ModelInput(kind) => Some(kind.into()),
            ColumnPurpose::Weight => Some(ColumnType::Number),
            ColumnPurpose::Input | ColumnPurpose::Target => declaration.column_type,
        };
        let parser = ColumnParser {
            inferrer: self,
            column,
            purpose,
            required_type,
            declaration,
            missing_tokens: missing_tokens.map(|token| normalize_text(token)).collect(),
            known_format,
            observed_format: ColumnFormat::default(),
            is_ambiguous: false,
            warnings: Vec::new(),
        };
        parser.parse_column()
    }
}

/// The state of parsing one column. The sibling modules add the methods for each type.
pub(super) struct ColumnParser<'a> {
    pub inferrer: &'a TypeInferrer<'a>,
    pub column: &'a RawColumn,
    pub purpose: ColumnPurpose<'a>,
    /// `None` if the type is to be inferred.
    pub required_type: Option<ColumnType>,
    pub declaration: &'a Declaration,
    /// The user's own tokens for a missing value.
    missing_tokens: Vec<Cow<'a, str>>,
    /// The format that other rows have determined.
    pub known_format: &'a ColumnFormat,
    /// The format that these rows determine.
    pub observed_format: ColumnFormat,
    pub is_ambiguous: bool,
    warnings: Vec<(WarningKind, Message)>,
}

impl ColumnParser<'_> {
    fn parse_column(mut self) -> Result<TypedColumn> {
        let mut values = self.parse_values()?;
        if let Values::Numbers(cells) = &mut values {
            for sentinel in self.missing_tokens.iter().filter_map(|token| number::parse_plain(token)) {
                cells.iter_mut().filter(|cell| **cell == sentinel).for_each(|cell| *cell = f64::NAN);
            }
        }
        Ok(TypedColumn {
            values,
            warnings: self.warnings,
            format: self.observed_format,
            is_ambiguous: self.is_ambiguous,
        })
    }

    fn parse_values(&mut self) -> Result<Values> {
        match &self.column.cells {
            Cells::Typed(Values::Categories(_)) => _ = self.required_type.get_or_insert(ColumnType::Category),
            Cells::Typed(values) if self.is_type_allowed((&values.kind()).into()) => {
                return Ok(values.clone());
            }
            Cells::Text(text) if self.is_type_allowed(ColumnType::Number) => {
                if let Some(numbers) = self.parse_plain_numbers(text) {
                    return Ok(Values::Numbers(numbers));
                }
            }
            _ => {}
        }
        let mut tokens = self.inferrer.table.encode_tokens(self.column)?;
        map_levels(&mut tokens, |token| {
            Some(normalize_text(token))
                .filter(|token| !token.is_empty() && !self.missing_tokens.contains(token))
        });
        if self.is_type_allowed(ColumnType::Number)
            && let Some(numbers) = self.parse_numbers(&tokens)?
        {
            return Ok(Values::Numbers(numbers));
        }
        if self.is_type_allowed(ColumnType::Date)
            && let Some(dates) = self.parse_dates(&tokens)?
        {
            return Ok(Values::Dates(dates));
        }
        if self.is_type_allowed(ColumnType::Time)
            && let Some(times) = self.parse_times(&tokens)?
        {
            return Ok(Values::Times(times));
        }
        self.parse_categories(tokens).map(Values::Categories)
    }

    fn is_type_allowed(&self, column_type: ColumnType) -> bool {
        self.required_type.is_none_or(|required_type| required_type == column_type)
    }

    pub fn add_warning(&mut self, kind: WarningKind, warning: Message) {
        self.warnings.push((kind, message!("column ", quote_text(&self.column.name), ": ", warning)));
    }

    /// Resolves an ambiguity from the other columns. A provisional parse takes `default` instead, and is
    /// marked as ambiguous.
    pub fn resolve_ambiguity<T>(
        &mut self,
        default: T,
        query_hints: impl FnOnce(&CrossColumnHints) -> Option<T>,
    ) -> Option<T> {
        self.is_ambiguous = self.inferrer.is_provisional;
        if self.inferrer.is_provisional { Some(default) } else { query_hints(&self.inferrer.hints) }
    }

    /// The option that reads this column as `column_type`.
    pub fn create_type_option(&self, column_type: ColumnType) -> OptionReference {
        option("column_type").with_value(format_args!("{}={}", self.column.name, column_type.word()))
    }

    /// An error at the first cell that has the token with this `code`. `description` follows the token.
    pub fn create_token_error(&self, tokens: &Categories, code: usize, description: Message) -> Error {
        let row = find_first_rows(tokens)[code].unwrap_or(0);
        Error::data(message!(quote_text(&tokens.levels[code]), " ", description))
            .at(self.inferrer.table.format_cell_location(row, &self.column.name))
    }
}
