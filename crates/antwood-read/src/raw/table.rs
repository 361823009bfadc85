//! A table, or a batch of its rows, with named columns whose text has no type yet.

use std::borrow::Cow;

use antwood_core::diagnostics::Warnings;
use antwood_core::table::{find_column_index, format_cell_location};
use antwood_core::text::format::quote_text;
use antwood_core::text::matching::{normalize_text, trim_spaces};
use antwood_core::{
    Categories, Column, Error, Result, RowSource, Table, Values, create_unknown_column_error,
};
use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};

use super::{Cells, TextCells};
use crate::DecimalMark;

/// Why a column of [`Cells::Unsupported`] cannot be used.
pub(crate) const UNSUPPORTED_REASON: &str = "holds nested or binary values";

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct RawColumn {
    pub name: String,
    /// Its index among the columns of the file, including those that are dropped.
    pub source_index: usize,
    pub cells: Cells,
    /// Known if the format's reader converted numbers to text itself.
    pub decimal_mark: Option<DecimalMark>,
    /// Whether its header cell is blank, which makes it padding if it also has no values.
    pub is_unnamed: bool,
}

impl RawColumn {
    pub fn new(name: &str, source_index: usize, cells: Cells) -> Self {
        let decimal_mark = matches!(cells, Cells::Typed(Values::Numbers(_))).then_some(DecimalMark::Point);
        Self { name: name.to_owned(), source_index, cells, decimal_mark, is_unnamed: false }
    }

    pub fn with_cells(&self, cells: Cells) -> Self {
        Self { name: self.name.clone(), cells, ..*self }
    }

    pub fn as_text(&self) -> Option<&TextCells> {
        if let Cells::Text(text) = &self.cells { Some(text) } else { None }
    }
}

/// The decimal mark to assume for a number such as 1.234 or 1,234, if no cell of the file determines it.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum DecimalMarkPrior {
    /// Locales with a decimal comma do not separate fields by commas.
    Point,
    /// 1.234 is a fraction, but 1,234 is ambiguous.
    PointUnlessComma,
    /// Semicolon-separated files use either mark.
    Unknown,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct RawTable {
    pub columns: Vec<RawColumn>,
    pub row_count: usize,
    /// The file's name in messages.
    pub source: String,
    /// The 1-based line or row number of each row. If empty, the rows are numbered consecutively.
    pub row_numbers: Vec<u32>,
    pub has_line_numbers: bool,
    pub decimal_mark_prior: DecimalMarkPrior,
    /// The index of the column of row weights that the format itself defines.
    pub weight_index: Option<usize>,
    pub warnings: Warnings,
}

impl RawTable {
    pub fn new(source: &str, columns: Vec<RawColumn>, row_count: usize) -> Self {
        Self {
            columns,
            row_count,
            source: source.to_owned(),
            row_numbers: Vec::new(),
            has_line_numbers: false,
            decimal_mark_prior: DecimalMarkPrior::PointUnlessComma,
            weight_index: None,
            warnings: Warnings::default(),
        }
    }

    /// The same table, with one row starting on each of `line_numbers`.
    pub fn with_line_numbers(self, line_numbers: Vec<u32>) -> Self {
        Self { row_count: line_numbers.len(), row_numbers: line_numbers, has_line_numbers: true, ..self }
    }

    /// A batch with this table's metadata, but without its warnings.
    pub fn create_batch(&self, columns: Vec<RawColumn>, row_numbers: Vec<u32>) -> Self {
        let (source, warnings) = (self.source.clone(), Warnings::default());
        Self { columns, row_count: row_numbers.len(), source, row_numbers, warnings, ..*self }
    }

    /// The index of every column.
    pub fn list_column_indices(&self) -> Vec<usize> {
        (0..self.columns.len()).collect()
    }

    pub fn list_column_names(&self) -> Vec<&str> {
        self.columns.iter().map(|column| column.name.as_str()).collect()
    }

    fn get_row_number(&self, row: usize) -> u32 {
        self.row_numbers.get(row).copied().unwrap_or((row as u32).saturating_add(1))
    }

    fn take_row_numbers(&self, rows: &[usize]) -> Vec<u32> {
        rows.iter().map(|&row| self.get_row_number(row)).collect()
    }

    /// Copies `rows` of the columns at `column_indices`.
    pub fn take_batch(&self, column_indices: &[usize], rows: &[usize]) -> Self {
        let columns = column_indices.iter().map(|&index| &self.columns[index]);
        let columns = columns.map(|column| column.with_cells(column.cells.take_rows(rows)));
        self.create_batch(columns.collect(), self.take_row_numbers(rows))
    }

    /// Keeps only `rows`, in that order. It copies one column at a time, so the table is never held twice.
    pub fn retain_rows(&mut self, rows: &[usize]) {
        self.columns.iter_mut().for_each(|column| column.cells = column.cells.take_rows(rows));
        (self.row_numbers, self.row_count) = (self.take_row_numbers(rows), rows.len());
    }

    /// Appends a `batch` that has the same columns.
    pub fn append(&mut self, batch: Self) -> Result<()> {
        for (column, batch_column) in self.columns.iter_mut().zip(batch.columns) {
            column.cells.append(batch_column.cells).map_err(|error| error.at(&self.source))?;
        }
        self.row_count += batch.row_count;
        self.row_numbers.extend(batch.row_numbers);
        self.warnings.extend(batch.warnings);
        Ok(())
    }

    /// Inserts `warnings` before the table's own.
    pub fn prepend_warnings(&mut self, warnings: Warnings) {
        let own_warnings = std::mem::replace(&mut self.warnings, warnings);
        self.warnings.extend(own_warnings);
    }

    /// Drops the columns that have neither a name nor a value.
    pub fn drop_padding_columns(&mut self) {
        let is_blank = |text: &TextCells| trim_spaces(text.buffer()).is_empty();
        self.columns.retain(|column| !(column.is_unnamed && column.as_text().is_some_and(is_blank)));
    }

    /// Makes every column name non-empty, unique and free of line breaks.
    pub fn normalize_names(&mut self) {
        for column in &mut self.columns {
            let name = normalize_text(&column.name).replace("\r\n", " ").replace(['\r', '\n'], " ");
            column.name = if name.is_empty() { format!("column{}", column.source_index + 1) } else { name };
        }
        let source_names: HashSet<String> = self.columns.iter().map(|column| column.name.clone()).collect();
        let mut suffixes: HashMap<String, usize> = HashMap::default();
        for column in &mut self.columns {
            let suffix = suffixes.entry(column.name.clone()).or_default();
            *suffix += 1;
            if *suffix > 1 {
                while source_names.contains(&format!("{}_{suffix}", column.name)) {
                    *suffix += 1;
                }
                let unique_name = format!("{}_{suffix}", column.name);
                self.warnings.push(format!(
                    "another column is named {}, and is read as {}; rename it in the file to choose",
                    quote_text(&column.name),
                    quote_text(&unique_name)
                ));
                column.name = unique_name;
            }
        }
    }

    /// The index of the column called `name`, or of the only one that differs in case or word separators.
    pub fn find_column(&self, name: &str) -> Result<usize> {
        find_column_index(name, &self.list_column_names())
            .ok_or_else(|| self.create_unknown_column_error(name))
    }

    pub fn create_unknown_column_error(&self, name: &str) -> Error {
        create_unknown_column_error(name, &self.list_column_names()).at(&self.source)
    }

    /// The cells of `column` as the file has them. Text becomes categories.
    pub fn get_unparsed_values<'a>(&self, column: &'a RawColumn) -> Result<Cow<'a, Values>> {
        match &column.cells {
            Cells::Text(text) => Ok(Cow::Owned(Values::Categories(text.to_categories()))),
            Cells::Typed(values) => Ok(Cow::Borrowed(values)),
            Cells::Invalid(error) => Err(error.clone()),
            Cells::Unsupported => Err(Error::data(format!(
                "{}: column {} {UNSUPPORTED_REASON}; flatten it first",
                self.source,
                quote_text(&column.name)
            ))),
        }
    }

    /// The cells of `column` as dictionary-encoded text, with one level per distinct token.
    pub fn encode_tokens(&self, column: &RawColumn) -> Result<Categories> {
        Ok(match self.get_unparsed_values(column)?.into_owned() {
            Values::Categories(categories) => categories,
            values => TextCells::from_values(&values).to_categories(),
        })
    }

    pub fn format_cell_location(&self, row: usize, column_name: &str) -> String {
        format_cell_location(
            &self.source,
            self.get_row_number(row) as usize,
            self.has_line_numbers,
            column_name,
        )
    }

    /// The table of `columns`, which were parsed from this one and keep its row numbers.
    pub fn into_table(self, columns: Vec<Column>) -> Result<Table> {
        let Self { row_count, source, row_numbers, has_line_numbers, .. } = self;
        let table = Table::with_rows(columns, row_count).map_err(|error| error.at(&source))?;
        let is_consecutive =
            !has_line_numbers && (1..).zip(&row_numbers).all(|(expected, &number)| number == expected);
        let row_numbers = if is_consecutive { Vec::new() } else { row_numbers };
        Ok(table.with_origin(RowSource { source_name: source, row_numbers, has_line_numbers }))
    }
}
