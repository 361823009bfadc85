//! What the other columns of a file indicate about a column that is ambiguous by itself. All columns are
//! consulted, so the result does not depend on which are selected.

use std::sync::OnceLock;

use antwood_core::text::matching::missing_tokens::is_missing_token_in_numeric_column;
use antwood_core::text::matching::trim_spaces;
use antwood_core::{Result, Values};
use foldhash::HashSet;

use crate::parse::{DECIMAL_MARKS, INFERRED_DATE_ORDERS, datetime, is_numeric_or_temporal, number};
use crate::raw::{Cells, DecimalMarkPrior, RawColumn, RawTable, TextCells};
use crate::{DateOrder, DecimalMark, ReadOptions};

/// The number of cells per column that determine the decimal mark and the date order.
const FORMAT_SAMPLE_CELLS: usize = 1000;
/// Enough cells to distinguish a numeric column from a categorical one.
const TYPE_SAMPLE_CELLS: usize = 20;

/// Each hint is computed on first use.
pub(super) struct CrossColumnHints<'a> {
    table: &'a RawTable,
    options: &'a ReadOptions,
    decimal_mark: OnceLock<Option<DecimalMark>>,
    date_order: OnceLock<Option<DateOrder>>,
    missing_tokens: OnceLock<HashSet<String>>,
}

/// The first `max_cells` non-missing cells of `text`.
fn iter_sample(text: &TextCells, max_cells: usize) -> impl Iterator<Item = &str> {
    text.iter().map(trim_spaces).filter(|cell| !is_missing_token_in_numeric_column(cell)).take(max_cells)
}

/// The cells of `batches` that determine the decimal mark and the date order. The columns of the result
/// differ in length.
pub(crate) fn collect_hint_cells(
    schema: &RawTable,
    batches: impl Iterator<Item = Result<RawTable>>,
) -> Result<RawTable> {
    let mut samples = vec![TextCells::default(); schema.columns.len()];
    for batch in batches {
        let mut is_complete = true;
        for (sample, column) in samples.iter_mut().zip(&batch?.columns) {
            let Some(text) = column.as_text() else { continue };
            iter_sample(text, FORMAT_SAMPLE_CELLS - sample.row_count()).for_each(|cell| sample.push(cell));
            is_complete &= sample.row_count() == FORMAT_SAMPLE_CELLS;
        }
        if is_complete {
            break;
        }
    }
    let columns =
        schema.columns.iter().zip(samples).map(|(column, sample)| column.with_cells(Cells::Text(sample)));
    Ok(schema.create_batch(columns.collect(), Vec::new()))
}

/// Frees the cells of `column` that no hint needs, given its parsed `values`. The first cells remain, and
/// one of each missing token.
pub(crate) fn retain_hint_cells(column: &mut RawColumn, values: &Values) {
    let (Cells::Text(text), Values::Numbers(cells) | Values::Dates(cells) | Values::Times(cells)) =
        (&column.cells, values)
    else {
        return;
    };
    let mut non_missing_rows = (0..cells.len()).filter(|&row| !cells[row].is_nan());
    if let Some(end) = non_missing_rows.nth(FORMAT_SAMPLE_CELLS).filter(|end| 2 * end < cells.len()) {
        let mut seen_tokens = HashSet::default();
        let missing_cells = (end..)
            .zip(&cells[end..])
            .filter(|&(row, cell)| cell.is_nan() && seen_tokens.insert(text.get(row)));
        column.cells =
            column.cells.take_rows(&Vec::from_iter((0..end).chain(missing_cells.map(|(row, _)| row))));
    }
}

impl<'a> CrossColumnHints<'a> {
    pub fn new(table: &'a RawTable, options: &'a ReadOptions) -> Self {
        let (decimal_mark, date_order, missing_tokens) = Default::default();
        Self { table, options, decimal_mark, date_order, missing_tokens }
    }

    fn iter_text_columns(&self) -> impl Iterator<Item = &'a TextCells> {
        self.table.columns.iter().filter_map(RawColumn::as_text)
    }

    /// The one of two `formats` that some column requires, provided that no column requires the other.
    fn find_required_format<T: Copy + PartialEq>(
        &self,
        formats: [T; 2],
        is_parsable: impl Fn(&str, T) -> bool,
    ) -> Option<T> {
        let mut required_formats = self.iter_text_columns().filter_map(|text| {
            match formats
                .map(|format| iter_sample(text, FORMAT_SAMPLE_CELLS).all(|cell| is_parsable(cell, format)))
            {
                [true, false] => Some(formats[0]),
                [false, true] => Some(formats[1]),
                _ => None,
            }
        });
        required_formats.next().filter(|&first| required_formats.all(|other| other == first))
    }

    /// The decimal mark of `column`, if the file format or the user has stated it.
    pub fn get_stated_decimal_mark(&self, column: &RawColumn) -> Option<DecimalMark> {
        column.decimal_mark.or(self.options.decimal)
    }

    /// The decimal mark for an ambiguous number, such as 1.234 or, if it `has_comma`, 1,234.
    pub fn infer_decimal_mark(&self, has_comma: bool) -> Option<DecimalMark> {
        let prior = self.table.decimal_mark_prior;
        let has_any_comma = |text| iter_sample(text, FORMAT_SAMPLE_CELLS).any(|cell| cell.contains(','));
        let required_mark = self.decimal_mark.get_or_init(|| {
            if prior != DecimalMarkPrior::Unknown && !self.iter_text_columns().any(has_any_comma) {
                return None;
            }
            self.find_required_format(DECIMAL_MARKS, |cell, mark| {
                number::parse_quantity(cell, mark).is_some()
            })
        });
        let is_point =
            prior == DecimalMarkPrior::Point || prior == DecimalMarkPrior::PointUnlessComma && !has_comma;
        required_mark.or(is_point.then_some(DecimalMark::Point))
    }

    /// The order for an ambiguous date, such as 01/02/2024.
    pub fn infer_date_order(&self) -> Option<DateOrder> {
        *self.date_order.get_or_init(|| {
            self.find_required_format(INFERRED_DATE_ORDERS, |cell, order| {
                datetime::parse_datetime(cell, order).is_some()
            })
        })
    }

    /// Whether `token` marks a missing value in some column of numbers, dates or times.
    pub fn is_missing_token(&self, token: &str) -> bool {
        let collect_missing_tokens = || {
            let is_value_column = |text: &&TextCells| {
                iter_sample(text, 1).count() == 1
                    && iter_sample(text, TYPE_SAMPLE_CELLS).all(is_numeric_or_temporal)
            };
            let cells = self.iter_text_columns().filter(is_value_column).flat_map(TextCells::iter);
            let candidates =
                cells.filter(|cell| !cell.ends_with(|last: char| last.is_ascii_digit())).map(trim_spaces);
            let tokens: HashSet<&str> =
                candidates.filter(|cell| is_missing_token_in_numeric_column(cell)).collect();
            tokens.into_iter().map(str::to_owned).collect()
        };
        self.missing_tokens.get_or_init(collect_missing_tokens).contains(token)
    }
}
