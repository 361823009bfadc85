//! Converting a raw table to one for training: column roles, types and screening.

mod profiler;
mod report;
mod screening;

use antwood_core::diagnostics::option;
use antwood_core::text::format::{format_count, quote_text};
use antwood_core::{Error, Result, Table, message};

pub(crate) use self::profiler::Parallelism;
use self::profiler::{ColumnOutcome, format_exclusion_warning, format_screening_warning, profile_columns};
pub use self::report::{ColumnReport, Role};
use self::screening::ExclusionReason;
use crate::declarations::collect_declarations;
use crate::raw::{RawTable, SampleMetadata};
use crate::{ParseFormats, ReadOptions, Roles};

/// A table for training.
#[derive(Clone, Debug)]
pub struct Reading {
    /// The target, the weights and the usable inputs, in the file's order.
    pub table: Table,
    /// The column of row weights: the requested one, or else the one that the file format defines.
    pub weight: Option<String>,
    /// The requested group column as `table` spells it, or else a detected column of repeated IDs.
    pub group: Option<String>,
    /// The requested time column, as `table` spells it.
    pub time: Option<String>,
    /// The decisions that were made automatically, one line each.
    pub notes: Vec<String>,
    /// The number of rows in the source, which exceeds that of `table` if it is a sample.
    pub rows: usize,
    /// If `table` is a sample, the inclusion probability of each of its rows.
    pub chances: Option<Vec<f64>>,
    /// The format that each column of `table` has in the source.
    #[doc(hidden)]
    pub parse_formats: ParseFormats,
    source_columns: Vec<SourceColumn>,
}

/// A column of the file. A report takes a pass over its values, so it is lazy for an included column.
#[derive(Clone, Debug)]
enum SourceColumn {
    /// With its index in the table.
    Included(usize, Role),
    Excluded(ColumnReport),
}

impl Reading {
    /// A report on each column of the file.
    pub fn columns(&self) -> Vec<ColumnReport> {
        let build_report = |column: &SourceColumn| match column {
            &SourceColumn::Included(index, role) => {
                ColumnReport::new(&self.table.columns()[index], role, None)
            }
            SourceColumn::Excluded(report) => report.clone(),
        };
        self.source_columns.iter().map(build_report).collect()
    }
}

/// Types and screens the columns of `raw`, which is a whole table or the rows that `sample` describes.
pub(crate) fn build_training_table(
    mut raw: RawTable,
    options: &ReadOptions,
    roles: &Roles,
    sample: Option<SampleMetadata>,
    parallelism: Parallelism,
) -> Result<Reading> {
    if raw.row_count == 0 {
        return Err(Error::data("there are no rows below the header").at(&raw.source));
    }
    let mut warnings = std::mem::take(&mut raw.warnings);
    let mut declarations = collect_declarations(&raw, options, true)?;
    let mut column_roles = assign_roles(&mut raw, roles)?;
    let mut include_fold_column = |name: &str| -> Result<String> {
        let index = raw.find_column(name)?;
        if column_roles[index] == Role::Unused {
            column_roles[index] = Role::Input;
        }
        declarations[index].is_force_included = true;
        Ok(raw.columns[index].name.clone())
    };
    let mut group = roles.group.map(&mut include_fold_column).transpose()?;
    let time = roles.time.map(include_fold_column).transpose()?;
    let mut weight = roles.weight.map(str::to_owned);
    if let Some(index) =
        raw.weight_index.filter(|&index| weight.is_none() && column_roles[index] == Role::Input)
    {
        column_roles[index] = Role::Weight;
        weight = Some(raw.columns[index].name.clone());
        let ignore_option = option("ignore").with_value(&raw.columns[index].name);
        warnings.push(message!("the file's row weights are used; ", ignore_option, " drops them"));
    }
    let detects_group = roles.detects_group && group.is_none() && time.is_none();
    let outcomes = profile_columns(
        &mut raw,
        options,
        &column_roles,
        &declarations,
        sample.as_ref(),
        detects_group,
        parallelism,
    )?;
    // With nested IDs, such as households and their members, the coarsest keeps the others whole too.
    let repeated_identifiers = outcomes.iter().filter_map(|outcome| match outcome {
        ColumnOutcome::RepeatedIdentifier(column, report) => Some((report.distinct, &column.name)),
        _ => None,
    });
    group = group.or(repeated_identifiers.min().map(|(_, name)| name.clone()));

    let (mut columns, mut source_columns, mut empty_names) = (Vec::new(), Vec::new(), Vec::new());
    let mut parse_formats = ParseFormats::default();
    for ((outcome, role), raw_column) in outcomes.into_iter().zip(column_roles).zip(&raw.columns) {
        match outcome {
            ColumnOutcome::Included(column, column_warnings, format) => {
                warnings.extend(column_warnings);
                parse_formats.0.insert(column.name.clone(), format);
                source_columns.push(SourceColumn::Included(columns.len(), role));
                columns.push(column);
            }
            ColumnOutcome::RepeatedIdentifier(column, report) => {
                if group.as_ref() == Some(&column.name) {
                    columns.push(column);
                } else {
                    warnings
                        .push(format_screening_warning(&column.name, ExclusionReason::RepeatedIdentifier));
                }
                source_columns.push(SourceColumn::Excluded(report));
            }
            ColumnOutcome::Excluded(report, warning) => {
                warnings.extend(warning);
                source_columns.push(SourceColumn::Excluded(report));
            }
            ColumnOutcome::Empty(report) => {
                empty_names.push(raw_column.name.as_str());
                source_columns.push(SourceColumn::Excluded(report));
            }
        }
    }
    warnings.extend(empty_names.split_first().map(|(first, others)| match others.len() {
        0 => format_exclusion_warning(first, ExclusionReason::Empty),
        other_count => {
            let (first, others) = (quote_text(first), format_count(other_count, "other"));
            message!("column {first} and {others} are left out: they have no values")
        }
    }));
    Ok(Reading {
        weight,
        group,
        time,
        notes: warnings.to_notes(options.option_syntax),
        rows: sample.as_ref().map_or(raw.row_count, |sample| sample.source_row_count),
        chances: sample.map(|sample| sample.inclusion_probabilities),
        table: raw.into_table(columns)?,
        parse_formats,
        source_columns,
    })
}

/// The role of each column. A column that `roles` names takes that spelling of its name.
fn assign_roles(raw: &mut RawTable, roles: &Roles) -> Result<Vec<Role>> {
    let named_roles = (roles.target.map(|name| (name, Role::Target)).into_iter())
        .chain(roles.weight.into_iter().chain(roles.count).map(|name| (name, Role::Weight)))
        .chain(roles.ignore.iter().map(|name| (name.as_str(), Role::Unused)));
    let mut column_roles = vec![Role::Input; raw.columns.len()];
    for (name, role) in named_roles {
        let index = raw.find_column(name)?;
        if ![Role::Input, role].contains(&column_roles[index]) {
            let name = quote_text(name);
            return Err(Error::usage(message!(
                "column {name} can be only one of ",
                option("target"),
                ", ",
                option("weight"),
                ", ",
                option("count"),
                " and ",
                option("ignore")
            )));
        }
        column_roles[index] = role;
        name.clone_into(&mut raw.columns[index].name);
    }
    Ok(column_roles)
}
