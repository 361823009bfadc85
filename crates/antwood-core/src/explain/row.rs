//! Rows indexed by a model's columns, whose values may be partly unknown.

use super::cell::Cell;
use crate::text::matching::Matcher;
use crate::{Column, ColumnKind, ColumnSpec, Gate, Model, Result, Table, Values};

struct MatchedColumn<'a> {
    values: &'a Values,
    /// The model's spelling of each level of `values`. An unseen level keeps its own.
    levels: Vec<&'a str>,
}

/// The cells of a table, accessed by the index of a model's column.
pub struct ModelRows<'a>(Vec<MatchedColumn<'a>>);

impl<'a> ModelRows<'a> {
    /// The cells of `table` that `columns` describe.
    pub fn new(columns: &'a [ColumnSpec], table: &'a Table) -> Result<Self> {
        let match_column = |spec: &'a ColumnSpec| {
            let values = &table.column(&spec.name)?.values;
            let levels = match (&spec.kind, values) {
                (ColumnKind::Category { levels, matching }, Values::Categories(input)) => {
                    let matcher = Matcher::new(levels, *matching);
                    let match_level = |level: &'a String| {
                        matcher.find(level).map_or(level, |index| &levels[index]).as_str()
                    };
                    input.levels.iter().map(match_level).collect()
                }
                _ => Vec::new(),
            };
            Ok(MatchedColumn { values, levels })
        };
        columns.iter().map(match_column).collect::<Result<_>>().map(Self)
    }

    /// Whether `row` has a missing value in `column`.
    pub fn is_missing(&self, row: usize, column: usize) -> bool {
        self.0[column].values.is_missing(row)
    }

    /// The value of `row` in `column`.
    pub fn get_cell(&self, row: usize, column: usize) -> Cell {
        let MatchedColumn { values, levels } = &self.0[column];
        match values {
            Values::Categories(categories) => levels
                .get(categories.codes[row] as usize)
                .map_or(Cell::Missing, |&level| Cell::Text(level.to_owned())),
            _ if values.is_missing(row) => Cell::Missing,
            Values::Numbers(cells) | Values::Dates(cells) | Values::Times(cells) => Cell::Number(cells[row]),
        }
    }

    /// All the values of `row`.
    pub fn get_row(&self, row: usize) -> PartialRow {
        PartialRow((0..self.0.len()).map(|column| Some(self.get_cell(row, column))).collect())
    }
}

/// A value for each of a model's columns, or `None` where it is unknown.
#[derive(Clone, Debug, PartialEq)]
pub struct PartialRow(pub Vec<Option<Cell>>);

impl PartialRow {
    /// A table of this one row, in which an unknown value is missing.
    pub fn to_table(&self, model: &Model) -> Result<Table> {
        build_table(model, 1, |_, column| self.0[column].as_ref())
    }

    /// The index of the first unknown column on which the row's route depends.
    pub fn find_next_required_column(&self, model: &Model) -> Result<Option<usize>> {
        if self.0.iter().all(Option::is_some) {
            return Ok(None);
        }
        let mut required_column = None;
        // Parents are visited first, so the route is exact up to the first such column.
        model.route(&self.to_table(model)?, |node, _, _| {
            let mut conjunctions = model.nodes()[node].branches().flat_map(|branch| branch.gate.ways());
            required_column = required_column.or_else(|| {
                conjunctions.find_map(|conjunction| self.find_unknown_column(model, &conjunction))
            });
        })?;
        Ok(required_column)
    }

    /// The first unknown column of `conjunction`, unless a known value already makes it false.
    fn find_unknown_column(&self, model: &Model, conjunction: &[Gate]) -> Option<usize> {
        let mut unknown_column = None;
        for gate in conjunction {
            let column = model.get_column_index(&gate.column);
            match &self.0[column] {
                Some(cell) if !cell.passes(gate) && conjunction.len() > 1 => return None,
                Some(_) => {}
                None => unknown_column = unknown_column.or(Some(column)),
            }
        }
        unknown_column
    }
}

/// A table of `model`'s columns, filled by `get_cell(row, column)`. `None` is a missing value.
pub(super) fn build_table<'a>(
    model: &Model,
    row_count: usize,
    get_cell: impl Fn(usize, usize) -> Option<&'a Cell>,
) -> Result<Table> {
    let build_column = |(column, spec): (usize, &ColumnSpec)| {
        let cells = (0..row_count).map(|row| get_cell(row, column).unwrap_or(&Cell::Missing));
        let wrap_numbers = match spec.kind {
            ColumnKind::Category { .. } => return Column::categories(&spec.name, cells.map(Cell::as_text)),
            ColumnKind::Number => Values::Numbers,
            ColumnKind::Date => Values::Dates,
            ColumnKind::Time => Values::Times,
        };
        Column::new(&spec.name, wrap_numbers(cells.map(Cell::to_number).collect()))
    };
    Table::with_rows(model.columns().iter().enumerate().map(build_column).collect(), row_count)
}
