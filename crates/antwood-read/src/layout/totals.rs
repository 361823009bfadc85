//! Distinguishing a final row of totals from the data above it.

use antwood_core::text::matching::trim_spaces;

use super::Row;
use crate::parse::{DECIMAL_MARKS, is_numeric_or_temporal, number};
use crate::raw::{RawColumn, RawTable};

const TOTALS_LABELS: &[&str] =
    &["total", "totals", "grand total", "sum", "summe", "gesamt", "totaal", "totale", "合計"];

/// A row with a label such as "Total", and statistics of the rows above it.
pub(crate) struct TotalsCandidate {
    pub line: u32,
    cells: Vec<CandidateCell>,
    label_column: usize,
    preceding_row_count: usize,
    is_label_repeated: bool,
    /// Whether every cell above the label is a number, a date or a time.
    is_label_in_value_column: bool,
}

struct CandidateCell {
    text: String,
    has_blank_above: bool,
    /// The sum of the cells above it, under each of `DECIMAL_MARKS` with which `text` is a number.
    column_sums: [Option<f64>; 2],
}

impl TotalsCandidate {
    /// `None` unless the first non-blank cell of `row` is a totals label.
    pub fn from_row(row: &Row, width: usize) -> Option<Self> {
        let (label_column, label) = row.iter_non_blank().next()?;
        TOTALS_LABELS.iter().find(|known| known.eq_ignore_ascii_case(label.trim_end_matches(':')))?;
        let create_cell = |column: usize| {
            let text = row.cells.get(column).map_or("", |cell| trim_spaces(cell)).to_owned();
            let column_sums = DECIMAL_MARKS.map(|mark| number::parse_quantity(&text, mark).map(|_| 0.0));
            CandidateCell { text, has_blank_above: false, column_sums }
        };
        Some(Self {
            line: row.line,
            cells: (0..width).map(create_cell).collect(),
            label_column,
            preceding_row_count: 0,
            is_label_repeated: false,
            is_label_in_value_column: true,
        })
    }

    /// Updates the statistics with `batch`, which must have all the columns.
    pub fn add_batch(&mut self, batch: &RawTable) {
        let iter_columns = || batch.columns.iter().filter_map(RawColumn::as_text);
        // Empty rows are kept only in new data, where the result must be the same as in training.
        let is_non_empty =
            |&row: &usize| iter_columns().any(|column| !trim_spaces(column.get(row)).is_empty());
        let rows: Vec<usize> =
            (0..batch.row_numbers.partition_point(|&line| line < self.line)).filter(is_non_empty).collect();
        self.preceding_row_count += rows.len();
        for (index, (candidate, column)) in self.cells.iter_mut().zip(iter_columns()).enumerate() {
            let iter_cells = || rows.iter().map(|&row| trim_spaces(column.get(row)));
            if index == self.label_column {
                self.is_label_repeated |= iter_cells().any(|cell| cell.eq_ignore_ascii_case(&candidate.text));
                self.is_label_in_value_column =
                    self.is_label_in_value_column && iter_cells().all(is_numeric_or_temporal);
            }
            candidate.has_blank_above |= iter_cells().any(str::is_empty);
            for (sum, mark) in candidate.column_sums.iter_mut().zip(DECIMAL_MARKS) {
                let quantities = iter_cells().filter_map(|cell| number::parse_quantity(cell, mark));
                *sum = sum.map(|sum| quantities.fold(sum, |sum, quantity| sum + quantity.value));
            }
        }
    }

    /// Whether the row differs from those above it as no row of data would.
    pub fn is_totals_row(&self) -> bool {
        let is_distinctive =
            |cell: &CandidateCell| cell.text.is_empty() && !cell.has_blank_above || cell.is_column_sum();
        self.preceding_row_count >= 2
            && !self.is_label_repeated
            && (self.is_label_in_value_column || self.cells.iter().any(is_distinctive))
    }
}

impl CandidateCell {
    fn is_column_sum(&self) -> bool {
        self.column_sums.iter().zip(DECIMAL_MARKS).any(|(sum, mark)| {
            // The total may have been rounded for display.
            sum.zip(number::parse_quantity(&self.text, mark))
                .is_some_and(|(sum, total)| (sum - total.value).abs() < 1e-3 * total.value.abs())
        })
    }
}
