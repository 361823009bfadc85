//! Screening for columns that would let a tree memorize its training rows.

use std::fmt;

use antwood_core::text::format::format_count;
use antwood_core::{Categories, Column, Values};

use super::report::NumericSummary;
use crate::raw::SampleMetadata;
use crate::raw::levels::count_rows_by_level;

const MAX_LEVELS: usize = 1000;
/// With fewer rows, all values can be distinct by chance.
const MIN_ROWS_FOR_UNIQUENESS: usize = 20;

/// With fewer values or more rows per value, an ID is taken for a category, such as a store. That does not
/// apply if its name has one of the [`SUBJECT_WORDS`].
const MIN_GROUP_COUNT: usize = 100;
const MAX_MEAN_GROUP_SIZE: usize = 20;

/// Words for the individuals of whom a table has repeated measurements.
const SUBJECT_WORDS: &[&str] = &[
    "borrower",
    "client",
    "customer",
    "employee",
    "household",
    "member",
    "participant",
    "patient",
    "person",
    "respondent",
    "student",
    "subject",
    "user",
];
/// Final words of a column name that mark it as a row identifier.
const ID_WORDS: &[&str] = &["id", "uid", "uuid", "guid", "identifier", "rowid", "rownames", "rownum"];
/// Final words that may mark an identifier: "case number" is one and "atomic number" is not.
const COUNTER_WORDS: &[&str] =
    &["index", "idx", "row", "no", "nr", "num", "number", "key", "code", "serial", "record", "obs", "seq"];
/// Words for a quantity, which is a valid input even if its values are consecutive.
const QUANTITY_WORDS: &[&str] = &[
    "age",
    "amount",
    "atomic",
    "count",
    "cycle",
    "day",
    "days",
    "depth",
    "distance",
    "dose",
    "epoch",
    "feature",
    "height",
    "hour",
    "hours",
    "income",
    "length",
    "level",
    "minute",
    "minutes",
    "month",
    "months",
    "period",
    "price",
    "quarter",
    "rank",
    "round",
    "score",
    "second",
    "seconds",
    "size",
    "speed",
    "step",
    "temp",
    "temperature",
    "time",
    "trial",
    "value",
    "week",
    "weeks",
    "weight",
    "year",
    "years",
];

/// Why a column is excluded from the inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ExclusionReason {
    /// It has no values.
    Empty,
    /// It numbers or names the rows.
    Identifier,
    /// It names groups of rows, such as the visits of each patient.
    RepeatedIdentifier,
    /// It holds sentences.
    FreeText,
    /// It has this many categories.
    TooManyLevels(usize),
}

impl fmt::Display for ExclusionReason {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Empty => formatter.write_str("it has no values"),
            Self::Identifier => formatter.write_str("it identifies the rows"),
            Self::RepeatedIdentifier => formatter.write_str("it identifies groups of rows"),
            Self::FreeText => formatter.write_str("it is free text"),
            Self::TooManyLevels(level_count) => {
                write!(formatter, "it has {}", format_count(level_count, "different value"))
            }
        }
    }
}

/// The reason to exclude `column`, if any. `is_leading_input` says that it is the first of several inputs,
/// where row numbers usually are.
pub(super) fn find_exclusion_reason(
    column: &Column,
    is_leading_input: bool,
    sample: Option<&SampleMetadata>,
) -> Option<ExclusionReason> {
    if (0..column.values.rows()).all(|row| column.values.is_missing(row)) {
        return Some(ExclusionReason::Empty);
    }
    let name = ColumnName::new(&column.name);
    match &column.values {
        Values::Numbers(cells) => is_numeric_identifier(cells, &name, is_leading_input, sample)
            .then_some(ExclusionReason::Identifier),
        Values::Categories(categories) if !categories.ordered => screen_categories(categories, &name),
        _ => None,
    }
}

/// Whether `column` is named as an ID, and has many values that each cover several rows.
pub(super) fn is_repeated_identifier(column: &Column) -> bool {
    let name = ColumnName::new(&column.name);
    if !name.has_marker_word(ID_WORDS) {
        return false;
    }
    let (value_count, distinct_count) = match &column.values {
        Values::Numbers(cells) if are_integers(cells) => {
            let summary = NumericSummary::from_cells(cells);
            (summary.value_count, summary.distinct_count)
        }
        Values::Categories(categories) if !categories.ordered => count_values_and_levels(categories),
        _ => return false,
    };
    let names_subject =
        name.words.len() == 1 || name.words.iter().any(|word| SUBJECT_WORDS.contains(&word.as_str()));
    let has_many_groups = distinct_count > MAX_LEVELS
        || distinct_count >= MIN_GROUP_COUNT && value_count <= MAX_MEAN_GROUP_SIZE * distinct_count
        || names_subject && distinct_count >= MIN_ROWS_FOR_UNIQUENESS;
    has_many_groups && !is_nearly_unique(distinct_count, value_count)
}

fn are_integers(cells: &[f64]) -> bool {
    cells.iter().all(|cell| cell.is_nan() || cell.fract() == 0.0)
}

/// The number of cells that are not missing, and the number of levels that they have.
fn count_values_and_levels(categories: &Categories) -> (usize, usize) {
    let row_counts = count_rows_by_level(categories);
    (row_counts.iter().sum(), row_counts.iter().filter(|&&row_count| row_count > 0).count())
}

fn is_numeric_identifier(
    cells: &[f64],
    name: &ColumnName,
    is_leading_input: bool,
    sample: Option<&SampleMetadata>,
) -> bool {
    let get_position = |row: usize| sample.map_or((0, row as u64), |sample| sample.positions[row]);
    // The row offset of a partition is unknown, so each may start at its own number.
    let compute_row_offset = |row: usize| cells[row] - get_position(row).1 as f64;
    let is_consecutive = |row: usize| {
        compute_row_offset(row) == compute_row_offset(row - 1)
            || get_position(row).0 != get_position(row - 1).0
    };
    let is_row_number =
        || [0.0, 1.0].contains(&compute_row_offset(0)) && (1..cells.len()).all(is_consecutive);
    if is_leading_input && cells.len() >= MIN_ROWS_FOR_UNIQUENESS && !name.is_quantity() && is_row_number() {
        return true;
    }
    let has_id_name = name.has_marker_word(ID_WORDS) || name.is_generated();
    let has_counter_name = has_id_name || name.has_marker_word(COUNTER_WORDS) && !name.is_quantity();
    if !has_counter_name || cells.len() < 3 || !are_integers(cells) {
        return false;
    }
    let NumericSummary { value_count, distinct_count, min, max } = NumericSummary::from_cells(cells);
    let is_long_code = value_count >= MIN_ROWS_FOR_UNIQUENESS && min >= 1e4 && max < 1e3 * min;
    let range_size = max - min + 1.0;
    // A sample rarely includes the first and the last row.
    let is_contiguous = sample.map_or(range_size == value_count as f64, |sample| {
        (0.99..=1.0).contains(&(range_size / sample.source_row_count as f64))
    });
    has_id_name && (is_nearly_unique(distinct_count, value_count) || distinct_count > MAX_LEVELS)
        || distinct_count == value_count && is_contiguous
        || is_long_code && is_nearly_unique(distinct_count, value_count)
}

fn is_nearly_unique(distinct_count: usize, value_count: usize) -> bool {
    10 * distinct_count >= 9 * value_count
}

fn screen_categories(categories: &Categories, name: &ColumnName) -> Option<ExclusionReason> {
    const MIN_WORDS_PER_SENTENCE: usize = 5;
    let (value_count, distinct_count) = count_values_and_levels(categories);
    let has_enough_rows = value_count >= MIN_ROWS_FOR_UNIQUENESS;
    let count_words =
        || categories.levels.iter().map(|level| level.split_whitespace().count()).sum::<usize>();
    if has_enough_rows
        && 2 * distinct_count > value_count
        && count_words() >= MIN_WORDS_PER_SENTENCE * distinct_count
    {
        Some(ExclusionReason::FreeText)
    } else if is_nearly_unique(distinct_count, value_count)
        && (has_enough_rows || value_count >= 3 && name.has_marker_word(ID_WORDS))
    {
        Some(ExclusionReason::Identifier)
    } else {
        (distinct_count > MAX_LEVELS).then_some(ExclusionReason::TooManyLevels(distinct_count))
    }
}

/// A column name, split into lowercase words, as for `PassengerId` or `row_no`.
struct ColumnName<'a> {
    text: &'a str,
    words: Vec<String>,
}

impl<'a> ColumnName<'a> {
    fn new(text: &'a str) -> Self {
        let characters: Vec<char> = text.chars().collect();
        let is_same_word = |previous: &char, next: &char| {
            previous.is_alphabetic()
                && next.is_alphabetic()
                && !(previous.is_lowercase() && next.is_uppercase())
        };
        let words = characters.chunk_by(is_same_word).filter(|word| word[0].is_alphabetic());
        Self { text, words: words.map(|word| String::from_iter(word).to_lowercase()).collect() }
    }

    fn has_marker_word(&self, words: &[&str]) -> bool {
        // Many languages put "id" first, as in id_cliente.
        let starts_with_id = self.words.first().is_some_and(|first| first == "id" && words.contains(&"id"));
        starts_with_id || self.words.last().is_some_and(|last| words.contains(&last.as_str()))
    }

    /// Whether pandas generated the name for a saved index, or it is a bare number sign.
    fn is_generated(&self) -> bool {
        self.text == "#" || self.text == "Unnamed: 0" || self.text.starts_with("__index_level_")
    }

    /// Also true of a symbol such as `x` or `f1`, except for R's `X`, which holds row names.
    fn is_quantity(&self) -> bool {
        let is_symbol = matches!(&self.words[..], [word] if word.chars().count() == 1) && self.text != "X";
        is_symbol || self.words.iter().any(|word| QUANTITY_WORDS.contains(&word.as_str()))
    }
}
