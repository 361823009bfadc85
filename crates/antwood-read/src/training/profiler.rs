//! Typing and screening each column of a training table.
//!
//! The first round parses each column in isolation, and frees most of its text if it is numeric or temporal,
//! so that a table is not held both as text and as numbers. A second round parses the columns that need hints
//! from the others.

use antwood_core::diagnostics::{Message, option};
use antwood_core::text::format::quote_text;
use antwood_core::{Column, Result, message};

use super::screening::{ExclusionReason, find_exclusion_reason, is_repeated_identifier};
use crate::declarations::Declaration;
use crate::infer::{ColumnFormat, ColumnPurpose, TypeInferrer, TypedColumn, retain_hint_cells};
use crate::parallel::map_parallel_ordered;
use crate::raw::{Cells, RawColumn, RawTable, SampleMetadata, UNSUPPORTED_REASON};
use crate::{ColumnReport, ReadOptions, Role};

/// Up to this many cells, typing takes less time than waking the threads.
const MAX_SEQUENTIAL_CELLS: usize = 50_000;

/// Which threads type the columns.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Parallelism {
    /// The calling thread, since the global pool does not survive the `fork` of a Python worker.
    Sequential,
    ThreadPool,
}

impl Parallelism {
    fn map<T: Send, U: Send>(
        self,
        items: impl Iterator<Item = T>,
        map_item: impl Fn(T) -> U + Sync,
    ) -> Vec<U> {
        match self {
            Self::Sequential => items.map(map_item).collect(),
            Self::ThreadPool => map_parallel_ordered(items.collect(), map_item),
        }
    }
}

/// The result of profiling a column, with its warnings.
pub(super) enum ColumnOutcome {
    Included(Column, Vec<Message>, ColumnFormat),
    Excluded(ColumnReport, Option<Message>),
    /// It is no input, but may group the rows.
    RepeatedIdentifier(Column, ColumnReport),
    /// Empty columns share one warning.
    Empty(ColumnReport),
}

/// The outcome for each column of `raw`, whose cells must not be used afterwards.
pub(super) fn profile_columns(
    raw: &mut RawTable,
    options: &ReadOptions,
    roles: &[Role],
    declarations: &[Declaration],
    sample: Option<&SampleMetadata>,
    detects_group: bool,
    parallelism: Parallelism,
) -> Result<Vec<ColumnOutcome>> {
    let is_large = raw.row_count * raw.columns.len() > MAX_SEQUENTIAL_CELLS;
    let parallelism = if is_large { parallelism } else { Parallelism::Sequential };
    let has_multiple_inputs = roles.iter().filter(|&&role| role == Role::Input).count() > 1;
    let profiler = ColumnProfiler {
        options,
        roles,
        declarations,
        sample,
        weight_index: raw.weight_index,
        has_multiple_inputs,
        detects_group: detects_group && has_multiple_inputs,
    };

    let mut columns = std::mem::take(&mut raw.columns);
    let provisional_inferrer = TypeInferrer::new_provisional(raw, options);
    let first_round = parallelism.map(columns.iter_mut().enumerate(), |(index, column)| {
        profiler.exclude_without_parsing(index, column).or_else(|| {
            let typed = profiler
                .parse_column(&provisional_inferrer, index, column)
                .ok()
                .filter(|typed| !typed.is_ambiguous)?;
            retain_hint_cells(column, &typed.values);
            Some(profiler.screen_column(index, column, typed))
        })
    });
    raw.columns = columns;

    let inferrer = TypeInferrer::new(raw, options);
    let complete_outcome = |(index, outcome): (usize, Option<ColumnOutcome>)| {
        let column = &raw.columns[index];
        outcome.map_or_else(
            || Ok(profiler.screen_column(index, column, profiler.parse_column(&inferrer, index, column)?)),
            Ok,
        )
    };
    let parallelism =
        if first_round.iter().all(Option::is_some) { Parallelism::Sequential } else { parallelism };
    parallelism.map(first_round.into_iter().enumerate(), complete_outcome).into_iter().collect()
}

struct ColumnProfiler<'a> {
    options: &'a ReadOptions,
    roles: &'a [Role],
    declarations: &'a [Declaration],
    sample: Option<&'a SampleMetadata>,
    weight_index: Option<usize>,
    has_multiple_inputs: bool,
    detects_group: bool,
}

impl ColumnProfiler<'_> {
    /// The outcome for a `column` that is not to be parsed at all, or else `None`.
    fn exclude_without_parsing(&self, index: usize, column: &RawColumn) -> Option<ColumnOutcome> {
        let name = &column.name;
        let reason = match (self.roles[index], &column.cells) {
            (Role::Unused, _) => message!("it is ignored"),
            (Role::Input, Cells::Unsupported) => message!("it {UNSUPPORTED_REASON}"),
            (Role::Input, _) if self.weight_index == Some(index) => {
                message!("it holds row weights, for ", option("weight").with_value(name))
            }
            _ => return None,
        };
        let report = ColumnReport::new_unparsed(name, reason.format(self.options.option_syntax));
        let warning = (self.roles[index] == Role::Input).then(|| format_exclusion_warning(name, reason));
        Some(ColumnOutcome::Excluded(report, warning))
    }

    fn parse_column(&self, inferrer: &TypeInferrer, index: usize, column: &RawColumn) -> Result<TypedColumn> {
        let purpose = match self.roles[index] {
            Role::Target => ColumnPurpose::Target,
            Role::Weight => ColumnPurpose::Weight,
            Role::Input | Role::Unused => ColumnPurpose::Input,
        };
        inferrer.parse_column(column, purpose, &self.declarations[index], &ColumnFormat::default())
    }

    fn screen_column(&self, index: usize, raw_column: &RawColumn, typed: TypedColumn) -> ColumnOutcome {
        let (name, declaration) = (&raw_column.name, &self.declarations[index]);
        let column = Column {
            name: name.clone(),
            values: typed.values,
            terms: declaration.terms.clone(),
            gap_spellings: [&self.options.missing[..], &declaration.missing_tokens].concat(),
        };
        let is_screened =
            self.roles[index] == Role::Input && !declaration.is_force_included && column.terms.is_empty();
        if is_screened && self.detects_group && is_repeated_identifier(&column) {
            let reason = ExclusionReason::RepeatedIdentifier.to_string();
            let report = ColumnReport::new(&column, Role::Unused, Some(reason));
            return ColumnOutcome::RepeatedIdentifier(column, report);
        }
        let is_leading_input = index == 0 && self.has_multiple_inputs;
        let Some(reason) =
            is_screened.then(|| find_exclusion_reason(&column, is_leading_input, self.sample)).flatten()
        else {
            let warnings = typed.warnings.into_iter().map(|(_, warning)| warning).collect();
            return ColumnOutcome::Included(column, warnings, typed.format);
        };
        let report = ColumnReport::new(&column, Role::Unused, Some(reason.to_string()));
        if reason == ExclusionReason::Empty {
            return ColumnOutcome::Empty(report);
        }
        ColumnOutcome::Excluded(report, Some(format_screening_warning(name, reason)))
    }
}

pub(super) fn format_screening_warning(column_name: &str, reason: ExclusionReason) -> Message {
    let use_option = option("use_column").with_value(column_name);
    message!(format_exclusion_warning(column_name, reason), "; ", use_option, " uses it")
}

pub(super) fn format_exclusion_warning(column_name: &str, reason: impl Into<Message>) -> Message {
    message!("column ", quote_text(column_name), " is left out: ", reason)
}
