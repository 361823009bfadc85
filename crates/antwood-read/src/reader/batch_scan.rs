//! One pass over a table, in which each batch is parsed as it would be in the whole table.
//!
//! One format must fit all cells of a column. So the first batch that determines a decimal mark, a unit or a
//! date order fixes it for the later ones. If a batch is ambiguous, as 01/02/2024 is, a second pass looks
//! ahead for an unambiguous cell, and failing that at the other columns.

use std::collections::BTreeMap;

use antwood_core::diagnostics::Warnings;
use antwood_core::{Result, Values};

use crate::ParseFormats;
use crate::formats::Format;
use crate::infer::{
    ColumnFormat, ExpectedColumn, TypeInferrer, TypedColumn, WarningKind, collect_hint_cells,
};
use crate::parallel::{group_batches, map_parallel_ordered};
use crate::raw::RawTable;
use crate::source::ReadContext;

pub(super) struct BatchScan<'a> {
    pub format: &'a dyn Format,
    pub context: &'a ReadContext<'a>,
    /// All columns, under their normalized names.
    pub schema: &'a RawTable,
    /// The columns of `schema` that each batch has.
    pub column_indices: &'a [usize],
    /// The columns of a batch to parse.
    pub expected: &'a [ExpectedColumn<'a>],
}

impl BatchScan<'_> {
    /// Passes each batch and the values of its expected columns to `map_batch`, and the results in order to
    /// `consume_result`. Returns the warnings about rows and those about columns.
    pub fn run<T: Send>(
        &self,
        parse_formats: &ParseFormats,
        map_batch: impl Fn(RawTable, Vec<Values>) -> Result<T> + Sync,
        mut consume_result: impl FnMut(T) -> Result<()>,
    ) -> Result<(Warnings, Warnings)> {
        let get_format =
            |column: &ExpectedColumn| parse_formats.0.get(column.name).cloned().unwrap_or_default();
        let mut formats: Vec<ColumnFormat> = self.expected.iter().map(get_format).collect();
        let (mut row_warnings, mut first_warnings) = (Warnings::default(), BTreeMap::new());
        for group in group_batches(self.read_batches()?) {
            let parse_batch = |batch: Result<RawTable>| {
                let batch = batch?;
                let parse_column = |(index, format)| self.parse_provisionally(&batch, index, format);
                Ok((formats.iter().enumerate().map(parse_column).collect::<Vec<_>>(), batch))
            };
            let mut parsed_batches = Vec::new();
            for result in map_parallel_ordered::<_, Result<_>>(group, parse_batch) {
                let (columns, mut batch) = result?;
                let mut values = Vec::with_capacity(columns.len());
                for (index, typed) in
                    self.reconcile_formats(&batch, columns, &mut formats)?.into_iter().enumerate()
                {
                    for (kind, warning) in typed.warnings {
                        first_warnings.entry((index, kind)).or_insert(warning);
                    }
                    values.push(typed.values);
                }
                row_warnings.extend(std::mem::take(&mut batch.warnings));
                parsed_batches.push((batch, values));
            }
            for result in map_parallel_ordered(parsed_batches, |(batch, values)| map_batch(batch, values)) {
                consume_result(result?)?;
            }
        }
        // The warning about a unit already shows how the numbers are parsed.
        let has_unit = |index: usize| formats[index].unit.as_ref().is_some_and(|unit| !unit.is_empty());
        first_warnings
            .retain(|&(index, kind), _| kind != WarningKind::ThousandsSeparator || !has_unit(index));
        let mut column_warnings = Warnings::default();
        column_warnings.extend(first_warnings.into_values());
        Ok((row_warnings, column_warnings))
    }

    fn read_batches(&self) -> Result<impl Iterator<Item = Result<RawTable>>> {
        Ok(self.format.read_batches(self.context, self.column_indices)?.map(|batch| {
            let mut batch = batch?;
            for (column, &index) in batch.columns.iter_mut().zip(self.column_indices) {
                column.name.clone_from(&self.schema.columns[index].name);
            }
            Ok(batch)
        }))
    }

    fn parse_provisionally(
        &self,
        batch: &RawTable,
        index: usize,
        format: &ColumnFormat,
    ) -> Result<TypedColumn> {
        self.expected[index].parse(&TypeInferrer::new_provisional(batch, self.context.options), batch, format)
    }

    /// Parses again those `columns` of `batch` that depend on other batches, and updates `formats`.
    fn reconcile_formats(
        &self,
        batch: &RawTable,
        columns: Vec<Result<TypedColumn>>,
        formats: &mut [ColumnFormat],
    ) -> Result<Vec<TypedColumn>> {
        let apply_format =
            |(index, (typed, format)): (usize, (Result<TypedColumn>, &ColumnFormat))| match typed {
                Ok(typed) if !typed.is_ambiguous && !typed.format.has_conflict_with(format) => Ok(typed),
                _ => self.parse_provisionally(batch, index, format),
            };
        let mut columns =
            columns.into_iter().zip(&*formats).enumerate().map(apply_format).collect::<Result<Vec<_>>>()?;
        let ambiguous_indices: Vec<usize> =
            (0..columns.len()).filter(|&index| columns[index].is_ambiguous).collect();
        if !ambiguous_indices.is_empty() {
            let is_resolved = self.resolve_by_lookahead(ambiguous_indices.clone(), formats)?;
            let hint_cells = if is_resolved { None } else { Some(self.read_hint_cells()?) };
            let inferrer =
                TypeInferrer::with_hints(batch, hint_cells.as_ref().unwrap_or(batch), self.context.options);
            for index in ambiguous_indices {
                columns[index] = self.expected[index].parse(&inferrer, batch, &formats[index])?;
            }
        }
        formats.iter_mut().zip(&columns).for_each(|(format, typed)| format.update_from(&typed.format));
        Ok(columns)
    }

    /// Finds the decimal mark or the date order of each ambiguous column in its own cells. Returns whether
    /// all were found.
    fn resolve_by_lookahead(
        &self,
        mut ambiguous_indices: Vec<usize>,
        formats: &mut [ColumnFormat],
    ) -> Result<bool> {
        for batch in self.read_batches()? {
            let batch = batch?;
            for &index in &ambiguous_indices {
                let typed = self.parse_provisionally(&batch, index, &formats[index])?;
                if !typed.is_ambiguous {
                    formats[index].decimal_mark = typed.format.decimal_mark;
                    formats[index].date_order = typed.format.date_order;
                }
            }
            ambiguous_indices.retain(|&index| {
                formats[index].decimal_mark.is_none() && formats[index].date_order.is_none()
            });
            if ambiguous_indices.is_empty() {
                break;
            }
        }
        Ok(ambiguous_indices.is_empty())
    }

    fn read_hint_cells(&self) -> Result<RawTable> {
        collect_hint_cells(
            self.schema,
            self.format.read_batches(self.context, &self.schema.list_column_indices())?,
        )
    }
}
