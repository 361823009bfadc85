//! Columns of numbers: their decimal mark and their unit.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use antwood_core::diagnostics::{Message, option};
use antwood_core::text::format::{format_number, quote_text};
use antwood_core::text::matching::missing_tokens::is_missing_token_in_numeric_column;
use antwood_core::text::matching::trim_spaces;
use antwood_core::{Categories, Result, message};

use super::inferrer::{ColumnParser, ColumnPurpose, WarningKind};
use super::type_decision::{MAX_SCALE_LEVELS, ParsedTokens};
use crate::DecimalMark::{Comma, Point};
use crate::parse::DECIMAL_MARKS;
use crate::parse::number::{self, MAX_EXACT_INTEGER, Quantity};
use crate::raw::TextCells;
use crate::raw::levels::count_rows_by_level;
use crate::{ColumnType, DecimalMark};

/// A column's tokens, parsed with one decimal mark and one unit.
struct ParsedQuantities {
    decimal_mark: DecimalMark,
    unit: String,
    /// False if there are only zeros and missing values, which match any unit.
    is_unit_observed: bool,
    parsed: ParsedTokens,
}

impl ParsedQuantities {
    fn new(tokens: &Categories, decimal_mark: DecimalMark, known_unit: Option<&str>) -> Self {
        let quantities: Vec<Option<Quantity>> =
            tokens.levels.iter().map(|token| number::parse_quantity(token, decimal_mark)).collect();
        let mut row_count_by_unit: BTreeMap<&str, usize> = BTreeMap::new();
        for (quantity, row_count) in quantities.iter().zip(count_rows_by_level(tokens)) {
            if let Some(quantity) =
                quantity.as_ref().filter(|quantity| quantity.value != 0.0 || !quantity.unit.is_empty())
            {
                *row_count_by_unit.entry(&quantity.unit).or_default() += row_count;
            }
        }
        // A currency sign is often omitted. With any other unit, a bare number could be on another scale.
        if row_count_by_unit.keys().any(|unit| number::is_currency(unit)) {
            row_count_by_unit.remove("");
        }
        let modal_unit =
            row_count_by_unit.into_iter().rev().max_by_key(|&(_, row_count)| row_count).map(|(unit, _)| unit);
        let has_precedence = |known: &&str| !known.is_empty() || !modal_unit.is_some_and(number::is_currency);
        let unit = known_unit.filter(has_precedence).or(modal_unit).unwrap_or_default();
        let has_matching_unit = |quantity: &&Quantity| {
            quantity.unit == unit
                || quantity.unit.is_empty() && (quantity.value == 0.0 || number::is_currency(unit))
        };
        let mut parsed = ParsedTokens::new(tokens, |_| None);
        for (value, quantity) in parsed.0.iter_mut().zip(&quantities) {
            *value = value.or(quantity.as_ref().filter(has_matching_unit).map(|quantity| quantity.value));
        }
        Self { decimal_mark, unit: unit.to_owned(), is_unit_observed: modal_unit.is_some(), parsed }
    }
}

/// Parses each cell with `parse_short`, or else with [`parse_plain_cell`].
#[inline(never)]
fn parse_plain_column(
    text: &TextCells,
    parse_short: impl Fn(&[u8], usize) -> Option<f64>,
) -> Option<Vec<f64>> {
    let (mut numbers, buffer) = (vec![0.0; text.row_count()], text.buffer());
    for (number, span) in numbers.iter_mut().zip(text.iter_spans()) {
        *number = parse_short(&buffer.as_bytes()[span.start..], span.len())
            .or_else(|| parse_plain_cell(&buffer[span]))?;
    }
    Some(numbers)
}

/// NaN if `cell` is missing, and `None` if it needs the general path.
#[inline(never)]
fn parse_plain_cell(cell: &str) -> Option<f64> {
    if cell.is_empty() {
        return Some(f64::NAN);
    }
    match number::parse_plain(cell).or_else(|| number::parse_plain(trim_spaces(cell))) {
        Some(value)
            if value.abs() >= MAX_EXACT_INTEGER && number::has_precision_loss(trim_spaces(cell), value) =>
        {
            None
        }
        Some(_) if number::is_zero_padded(cell.trim_ascii_start()) => None,
        None => is_missing_token_in_numeric_column(trim_spaces(cell)).then_some(f64::NAN),
        value => value,
    }
}

impl ColumnParser<'_> {
    /// The fast path. Returns `None` at the first cell that is neither missing nor a plain number.
    pub(super) fn parse_plain_numbers(&mut self, text: &TextCells) -> Option<Vec<f64>> {
        let unit = self.known_format.unit.clone().unwrap_or_default();
        if !unit.is_empty() && !number::is_currency(&unit) {
            return None;
        }
        // Most categorical columns return here, before any allocation.
        parse_plain_cell(text.iter().next()?)?;
        let is_all_digits = |bytes: &[u8]| bytes.iter().fold(true, |all, byte| all & byte.is_ascii_digit());
        let numbers = match text.buffer().as_bytes().chunks(256).all(is_all_digits) {
            true => parse_plain_column(text, number::parse_short_integer),
            false => parse_plain_column(text, number::parse_short_decimal),
        }?;
        if numbers.iter().all(|value| value.is_nan()) {
            return None;
        }
        let has_point =
            |cell: &&str| cell.contains('.') && !is_missing_token_in_numeric_column(trim_spaces(cell));
        let mut cells_with_point = text.iter().filter(has_point).peekable();
        if text.buffer().contains('.') && cells_with_point.peek().is_some() {
            let detect_point = || {
                cells_with_point.any(|cell| number::parse_quantity(cell, Comma).is_none()).then_some(Point)
            };
            let mark = self.get_known_decimal_mark().or_else(detect_point);
            let mark =
                mark.or_else(|| self.resolve_ambiguity(Point, |hints| hints.infer_decimal_mark(false)));
            self.observed_format.decimal_mark = Some(mark.filter(|&mark| mark == Point)?);
        }
        self.observed_format.unit = numbers.iter().any(|value| value.abs() > 0.0).then_some(unit);
        Some(numbers)
    }

    /// The decimal mark that the file format, the user or other rows have set for this column.
    fn get_known_decimal_mark(&self) -> Option<DecimalMark> {
        self.inferrer.hints.get_stated_decimal_mark(self.column).or(self.known_format.decimal_mark)
    }

    /// The cells as numbers, or `None` if the column has another type.
    pub(super) fn parse_numbers(&mut self, tokens: &Categories) -> Result<Option<Vec<f64>>> {
        let is_inferred = self.required_type.is_none();
        let is_digits_or_missing = |token: &String| {
            token.bytes().all(|byte| byte.is_ascii_digit()) || is_missing_token_in_numeric_column(token)
        };
        if is_inferred
            && matches!(self.purpose, ColumnPurpose::Input)
            && let Some(padded_token) = tokens.levels.iter().find(|token| number::is_zero_padded(token))
            && tokens.levels.iter().all(is_digits_or_missing)
        {
            let (example, type_option) =
                (quote_text(padded_token), self.create_type_option(ColumnType::Number));
            self.add_warning(
                WarningKind::Type,
                message!("read as categories, since {example} is a code; ", type_option, " reads numbers"),
            );
            return Ok(None);
        }

        let is_number_candidate =
            |token: &String| number::has_digit(token) || number::parse_plain(token).is_some();
        if is_inferred && !tokens.levels.is_empty() && !tokens.levels.iter().any(is_number_candidate) {
            return Ok(None);
        }
        let (quantities, alternative_parse, ambiguous_code) = self.choose_decimal_mark(tokens);
        // Targets such as "1 star" and "2 star" are class labels.
        if is_inferred
            && matches!(self.purpose, ColumnPurpose::Target)
            && quantities.unit.starts_with(char::is_alphabetic)
            && tokens.levels.len() <= MAX_SCALE_LEVELS
        {
            return Ok(None);
        }
        let Some(numbers) = self.decide_column_type(
            tokens,
            ColumnType::Number,
            &quantities.parsed,
            Some(&alternative_parse),
        )?
        else {
            return Ok(None);
        };
        if let Some(code) = ambiguous_code {
            let [point, comma] = DECIMAL_MARKS.map(|mark| option("decimal").with_value(mark.word()));
            let description =
                message!("could have a decimal mark or a thousands separator; give ", point, " or ", comma);
            return Err(self.create_token_error(tokens, code, description));
        }
        self.add_number_warnings(tokens, &quantities);
        self.observed_format.unit = quantities.is_unit_observed.then_some(quantities.unit);
        Ok(Some(numbers))
    }

    /// Returns the parse with the better decimal mark, the parse with the other, and the code of a token that
    /// remains ambiguous, if any.
    fn choose_decimal_mark(
        &mut self,
        tokens: &Categories,
    ) -> (ParsedQuantities, ParsedTokens, Option<usize>) {
        let [point, comma] =
            DECIMAL_MARKS.map(|mark| ParsedQuantities::new(tokens, mark, self.known_format.unit.as_deref()));
        let differing_code = point.parsed.find_first_difference(&comma.parsed);
        let mark = self.get_known_decimal_mark().or_else(|| {
            match (point.parsed.compare_value_counts(&comma.parsed), differing_code) {
                (Ordering::Less, _) => Some(Comma),
                (Ordering::Equal, Some(code)) => self.resolve_ambiguity(Point, |hints| {
                    hints.infer_decimal_mark(tokens.levels[code].contains(','))
                }),
                _ => Some(Point),
            }
        });
        self.observed_format.decimal_mark = mark.filter(|_| differing_code.is_some());
        let (chosen, alternative) = if mark == Some(Comma) { (comma, point) } else { (point, comma) };
        (chosen, alternative.parsed, differing_code.filter(|_| mark.is_none()))
    }

    fn add_number_warnings(&mut self, tokens: &Categories, quantities: &ParsedQuantities) {
        let iter_parsed = || {
            tokens
                .levels
                .iter()
                .zip(&quantities.parsed.0)
                .filter_map(|(token, value)| Some((token, (*value)?)))
        };
        let format_example = |(token, value): (&String, f64)| {
            format!("{} is read as {}", quote_text(token), format_number(value))
        };
        let hint = match self.purpose {
            ColumnPurpose::ModelInput(_) => Message::default(),
            _ => message!("; ", self.create_type_option(ColumnType::Category), " keeps the text"),
        };
        if let Some(rounded) = iter_parsed().find(|(token, value)| number::has_precision_loss(token, *value))
        {
            let example = format_example(rounded);
            self.add_warning(
                WarningKind::PrecisionLoss,
                message!("integers above 2^53 lose their last digits ({example})", hint.clone()),
            );
        }
        if !quantities.unit.is_empty()
            && let Some(with_unit) = iter_parsed().find(|(token, _)| token.contains(&quantities.unit))
        {
            self.add_warning(WarningKind::Unit, message!(format_example(with_unit), hint));
        }
        let (_, thousands_separator) = number::get_separators(quantities.decimal_mark);
        if self.inferrer.hints.get_stated_decimal_mark(self.column).is_none()
            && let Some(grouped) =
                iter_parsed().find(|(token, value)| token.contains(thousands_separator) && !value.is_nan())
            && quantities.unit.is_empty()
        {
            self.add_warning(
                WarningKind::ThousandsSeparator,
                message!(format_example(grouped), "; ", option("decimal"), " sets the decimal mark"),
            );
        }
    }
}
