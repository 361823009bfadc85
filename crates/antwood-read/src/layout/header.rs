//! Detecting where a table starts, below any title, and whether its first row names the columns.
//!
//! A *value* is a cell that parses as a number, a date or a time. A *word* is any other cell, except a
//! missing token.

use std::cmp::Reverse;

use antwood_core::table::normalize_column_name;
use antwood_core::text::matching::missing_tokens::is_missing_token_in_numeric_column;
use antwood_core::text::matching::trim_spaces;
use foldhash::HashSet;

use super::Row;
use crate::parse::{is_numeric_or_temporal, number};

/// The number of rows at the end of the preview that represent the data.
const BODY_ROWS: usize = 12;

pub(super) struct TableStart {
    pub row_index: usize,
    pub is_header: bool,
}

/// Where the table starts among `rows`. There must be at least one, and none may be empty.
pub(super) fn detect_table_start(rows: &[&Row], expected_names: &[&str]) -> TableStart {
    let detector = HeaderDetector::new(rows);
    let first_wide_row = (0..rows.len()).find(|&row| detector.is_wide(row)).unwrap_or(0);
    if let Some(row_index) = detector.find_row_with_names(expected_names, first_wide_row) {
        return TableStart { row_index, is_header: true };
    }
    if !detector.is_data(first_wide_row) {
        return TableStart { row_index: detector.find_last_header_row(first_wide_row), is_header: true };
    }
    let sparse_rows = (0..first_wide_row).rev().take_while(|&row| detector.is_full_width_data(row));
    let row = sparse_rows.last().unwrap_or(first_wide_row);
    // A header with too few names is an error to report, not a title to skip.
    if row > 0
        && detector.is_adjacent_to_previous(row)
        && (detector.count_non_blank(row - 1) > 1 || detector.width <= 2)
    {
        return TableStart { row_index: row - 1, is_header: true };
    }
    TableStart { row_index: row, is_header: false }
}

struct HeaderDetector<'a> {
    rows: &'a [&'a Row<'a>],
    /// The field count of the data rows.
    width: usize,
    /// The number of their columns that have a non-blank cell.
    used_column_count: usize,
    /// Whether each column holds mostly values.
    is_value_column: Vec<bool>,
}

impl<'a> HeaderDetector<'a> {
    fn new(rows: &'a [&'a Row<'a>]) -> Self {
        let body = &rows[(rows.len() / 2).max(rows.len().saturating_sub(BODY_ROWS))..];
        let width = find_most_frequent_width(body.iter().map(|row| row.cells.len()));
        let mut counts = vec![(0, 0, 0); width];
        for (column, cell) in body.iter().flat_map(|row| row.iter_non_blank()) {
            if let Some((cell_count, value_count, word_count)) = counts.get_mut(column) {
                *cell_count += 1;
                *value_count += usize::from(is_numeric_or_temporal(cell));
                *word_count += usize::from(is_word(cell));
            }
        }
        let used_column_count = counts.iter().filter(|&&(cell_count, ..)| cell_count > 0).count();
        let is_value_column = counts
            .iter()
            .map(|&(_, value_count, word_count)| value_count > 0 && value_count >= word_count)
            .collect();
        Self { rows, width, used_column_count, is_value_column }
    }

    fn count_non_blank(&self, row: usize) -> usize {
        self.rows[row].iter_non_blank().count()
    }

    fn is_adjacent_to_previous(&self, row: usize) -> bool {
        self.rows[row].line == self.rows[row - 1].line + 1
    }

    /// Whether `row` spans the table, unlike a title, a comment or a line such as `Exported:,today`.
    fn is_wide(&self, row: usize) -> bool {
        let (cells, non_blank_count) = (&self.rows[row].cells, self.count_non_blank(row));
        let first_cell = cells.first().map_or("", |cell| trim_spaces(cell));
        let is_comment = first_cell.ends_with(':') && non_blank_count <= 2
            || first_cell.starts_with('#') && cells.len() != self.width;
        let lacks_only_index_name = first_cell.is_empty() && non_blank_count + 1 == self.width;
        !is_comment && (2 * non_blank_count > self.used_column_count || lacks_only_index_name)
    }

    fn iter_value_column_cells(&self, row: usize) -> impl Iterator<Item = &str> {
        let is_in_value_column =
            |&(column, _): &(usize, &str)| self.is_value_column.get(column) == Some(&true);
        self.rows[row].iter_non_blank().filter(is_in_value_column).map(|(_, cell)| cell)
    }

    fn is_repeated_below(&self, row: usize, column: usize, cell: &str) -> bool {
        self.rows[row + 1..]
            .iter()
            .any(|lower_row| lower_row.cells.get(column).is_some_and(|other| trim_spaces(other) == cell))
    }

    fn is_data(&self, row: usize) -> bool {
        let cells: Vec<&str> = self.iter_value_column_cells(row).collect();
        if cells.iter().any(|cell| is_word(cell)) {
            return false;
        }
        if cells.iter().any(|cell| is_numeric_or_temporal(cell)) {
            return !is_numbered_header(&cells);
        }
        let repeated_cells = self.rows[row]
            .iter_non_blank()
            .filter(|&(column, cell)| self.is_repeated_below(row, column, cell));
        2 * repeated_cells.count() > self.count_non_blank(row)
    }

    /// Whether `row` is data with every field, although many of them may be blank.
    fn is_full_width_data(&self, row: usize) -> bool {
        self.rows[row].cells.len() == self.width && self.is_data(row)
    }

    /// The row with the most of `expected_names`, ignoring data that happens to equal one.
    fn find_row_with_names(&self, expected_names: &[&str], first_wide_row: usize) -> Option<usize> {
        let keys: HashSet<String> = expected_names.iter().map(|name| normalize_column_name(name)).collect();
        if keys.is_empty() {
            return None;
        }
        let count_names = |row: usize| {
            let is_name = |&(column, cell): &(usize, &str)| {
                keys.contains(&normalize_column_name(cell))
                    && (row <= first_wide_row || !self.is_repeated_below(row, column, cell))
            };
            self.rows[row].iter_non_blank().filter(is_name).count()
        };
        if count_names(first_wide_row) >= keys.len()
            && self.count_non_blank(first_wide_row) >= self.used_column_count
        {
            return Some(first_wide_row);
        }

        let candidates = (0..self.rows.len()).filter(|&row| row <= first_wide_row || !self.is_data(row));
        let ranks = candidates.map(|row| (count_names(row), self.count_non_blank(row), Reverse(row)));
        ranks.filter(|&(name_count, ..)| name_count > 0).max().map(|(.., Reverse(row))| row)
    }

    /// Skips from `first_row` past group headings and export metadata to the fuller row of names below them.
    fn find_last_header_row(&self, first_row: usize) -> usize {
        let lower_rows = (first_row + 1..self.rows.len()).filter(|&row| self.is_wide(row));
        lower_rows.take_while(|&row| !self.is_full_width_data(row)).fold(first_row, |best_row, row| {
            let mut cells = self.iter_value_column_cells(row).peekable();
            let has_names = cells.peek().is_some() && cells.all(is_word);
            let is_fuller = self.count_non_blank(row) + usize::from(!self.is_adjacent_to_previous(row))
                > self.count_non_blank(best_row);
            if has_names && is_fuller { row } else { best_row }
        })
    }
}

/// The mode of `widths`. Ties go to the greatest.
pub(crate) fn find_most_frequent_width(widths: impl Iterator<Item = usize> + Clone) -> usize {
    widths
        .clone()
        .max_by_key(|&width| (widths.clone().filter(|&other| other == width).count(), width))
        .unwrap_or(0)
}

fn is_word(cell: &str) -> bool {
    !is_numeric_or_temporal(cell) && !is_missing_token_in_numeric_column(cell)
}

/// Whether `cells` are consecutive integers from 0 or consecutive years, as column names can be.
fn is_numbered_header(cells: &[&str]) -> bool {
    let numbers: Option<Vec<f64>> = cells.iter().map(|cell| number::parse_plain(cell)).collect();
    numbers.is_some_and(|numbers| {
        numbers.len() >= 3
            && (numbers[0] == 0.0 || (1900.0..2100.0).contains(&numbers[0]))
            && numbers.array_windows().all(|&[previous, next]| next == previous + 1.0)
    })
}
