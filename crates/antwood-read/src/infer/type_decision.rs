//! Deciding whether a column holds numbers, dates or times, from the tokens that parse as such.

use std::cmp::Ordering;

use antwood_core::diagnostics::{Message, option};
use antwood_core::text::format::quote_text;
use antwood_core::text::matching::missing_tokens::is_missing_token_in_numeric_column;
use antwood_core::{Categories, Result, message};

use super::inferrer::{ColumnParser, ColumnPurpose, WarningKind};
use super::level_merging::is_boolean_column;
use crate::ColumnType;
use crate::parse::number;
use crate::raw::levels::count_rows_by_level;

/// The most distinct values that a rating scale or a set of codes is assumed to have.
pub(super) const MAX_SCALE_LEVELS: usize = 12;

/// The value of each token under one format: NaN if it is missing, and `None` if it does not parse.
pub(super) struct ParsedTokens(pub Vec<Option<f64>>);

impl ParsedTokens {
    pub fn new(tokens: &Categories, mut parse_value: impl FnMut(&str) -> Option<f64>) -> Self {
        let parse_token = |token: &String| {
            if is_missing_token_in_numeric_column(token) { Some(f64::NAN) } else { parse_value(token) }
        };
        Self(tokens.levels.iter().map(parse_token).collect())
    }

    /// The codes of the tokens that parse as non-missing values.
    pub fn iter_value_codes(&self) -> impl Iterator<Item = usize> {
        (0..self.0.len()).filter(|&code| self.0[code].is_some_and(|value| !value.is_nan()))
    }

    /// The codes of the tokens that are neither values nor missing.
    pub fn iter_unparsed_codes(&self) -> impl Iterator<Item = usize> {
        (0..self.0.len()).filter(|&code| self.0[code].is_none())
    }

    /// The code of the first token that `other` parses differently.
    pub fn find_first_difference(&self, other: &Self) -> Option<usize> {
        self.0
            .iter()
            .zip(&other.0)
            .position(|(left, right)| left.map(f64::to_bits) != right.map(f64::to_bits))
    }

    /// `Greater` if this parses more tokens than `other` does.
    pub fn compare_value_counts(&self, other: &Self) -> Ordering {
        self.iter_value_codes().count().cmp(&other.iter_value_codes().count())
    }
}

impl ColumnParser<'_> {
    /// The cells as values of `column_type`, or `None` if the column has another type. A few unparsed tokens
    /// among values are an error, and so is a mixture of the formats of `parsed` and `alternative_parse`.
    pub(super) fn decide_column_type(
        &mut self,
        tokens: &Categories,
        column_type: ColumnType,
        parsed: &ParsedTokens,
        alternative_parse: Option<&ParsedTokens>,
    ) -> Result<Option<Vec<f64>>> {
        let is_required = self.required_type.is_some();
        let Some(unparsed_code) = parsed.iter_unparsed_codes().next() else {
            // Labels such as None and NA parse as missing, but do not make a column numeric.
            let has_type =
                is_required || parsed.iter_value_codes().next().is_some() || tokens.levels.is_empty();
            let get_value = |&code: &u32| parsed.0.get(code as usize).copied().flatten().unwrap_or(f64::NAN);
            return Ok(has_type.then(|| tokens.codes.iter().map(get_value).collect()));
        };
        if !is_required && (parsed.iter_value_codes().next().is_none() || is_boolean_column(&tokens.levels)) {
            return Ok(None);
        }
        let (unparsed_token, counts) = (&tokens.levels[unparsed_code], TokenCounts::new(tokens, parsed));
        let has_mixed_formats = alternative_parse.is_some_and(|alternative| {
            parsed.iter_unparsed_codes().all(|code| alternative.0[code].is_some())
        });
        if is_required || has_mixed_formats || counts.has_invalid_tokens() {
            let description = self.describe_invalid_token(unparsed_token, column_type);
            return Err(self.create_token_error(tokens, unparsed_code, description));
        }
        if 4 * counts.value_cell_count >= counts.unparsed_cell_count {
            let (example, type_name) = (quote_text(unparsed_token), column_type.word());
            self.add_warning(
                WarningKind::Type,
                message!(
                    "read as categories, since it has words such as {example} as well as {type_name}s; ",
                    "if they mark missing values, name them with ",
                    option("missing")
                ),
            );
        }
        Ok(None)
    }

    fn describe_invalid_token(&self, token: &str, column_type: ColumnType) -> Message {
        if column_type == ColumnType::Date
            && number::parse_plain(token).is_some()
            && self.required_type.is_some()
        {
            return message!(
                "is a number, not a date; if it is a spreadsheet's serial number, format the column as dates"
            );
        }
        let type_name = column_type.word();
        let hint = message!(
            "fix it, pass ",
            option("missing").with_value(token),
            " if it marks a missing value, or skip its row with ",
            option("skip_line")
        );
        match self.purpose {
            ColumnPurpose::ModelInput(_) => {
                message!("is not a {type_name}, which the model needs here; ", hint)
            }
            _ if self.required_type.is_some() => message!("is not a {type_name}; ", hint),
            _ => message!(
                "is not a {type_name} like the rest of the column; ",
                hint,
                "; ",
                self.create_type_option(ColumnType::Category),
                " reads them all as categories"
            ),
        }
    }
}

/// Counts for a column that has both values and unparsed tokens.
struct TokenCounts {
    value_cell_count: usize,
    unparsed_cell_count: usize,
    distinct_value_count: usize,
    distinct_unparsed_count: usize,
    /// Whether every unparsed token repeats and has a digit, like the last level of the scale 1, 2, 3+.
    is_rating_scale: bool,
}

impl TokenCounts {
    fn new(tokens: &Categories, parsed: &ParsedTokens) -> Self {
        let row_counts = count_rows_by_level(tokens);
        let has_digit = |code: usize| tokens.levels[code].bytes().any(|byte| byte.is_ascii_digit());
        Self {
            value_cell_count: parsed.iter_value_codes().map(|code| row_counts[code]).sum(),
            unparsed_cell_count: parsed.iter_unparsed_codes().map(|code| row_counts[code]).sum(),
            distinct_value_count: parsed.iter_value_codes().count(),
            distinct_unparsed_count: parsed.iter_unparsed_codes().count(),
            is_rating_scale: parsed.iter_unparsed_codes().all(|code| row_counts[code] > 1 && has_digit(code)),
        }
    }

    /// Whether the unparsed tokens are errors among values, as opposed to categories of which some parse.
    fn has_invalid_tokens(&self) -> bool {
        const MAX_DISTINCT_INVALID_TOKENS: usize = 5;
        let is_rare = self.unparsed_cell_count < self.value_cell_count
            && self.unparsed_cell_count <= (self.value_cell_count / 10).max(2);
        if self.distinct_value_count > MAX_SCALE_LEVELS {
            is_rare || self.distinct_unparsed_count <= MAX_DISTINCT_INVALID_TOKENS
        } else {
            is_rare && !self.is_rating_scale
        }
    }
}
