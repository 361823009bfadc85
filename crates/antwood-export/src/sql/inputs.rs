//! The steps of a query that parse a table's values as `predict` does.

use std::collections::BTreeMap;

use antwood_core::Result;
use antwood_core::text::matching::AliasTable;

use super::dialect::Dialect::{Duckdb, Postgresql, Spark, Sqlite};
use super::normalization::{MISSING_TOKEN_TABLE, TextNormalizer, cast_to_text, format_trim};
use super::printer::{SqlPrinter, format_case};
use super::query::QueryBuilder;
use crate::ir::{Input, InputKind, list_missing_tokens};
use crate::syntax::Syntax;

/// Adds the steps after which each of `inputs` is a parsed column under its own name.
pub fn add_input_steps(query: &mut QueryBuilder, inputs: &[Input]) -> Result<()> {
    if inputs.is_empty() {
        return Ok(());
    }
    let (printer, normalizer) = (query.printer, TextNormalizer::new(query.printer, inputs));
    if printer.dialect == Sqlite {
        query.lookup_tables = normalizer.format_lookup_tables();
    }
    let build_assignment = |input: &Input| {
        let column = printer.format_column(input.name);
        let cell = format!("t.{column}");
        let value = match &input.kind {
            InputKind::Number { sentinels } => format_number_parser(printer, &cell, input, sentinels),
            InputKind::Date | InputKind::Time => format_timestamp_parser(printer, &cell, input),
            InputKind::Category { .. } => normalizer.format_normalization(&cell),
        };
        (column, value)
    };
    let comment = "Numbers, dates and times as doubles, and normalized text. A missing value is NULL.";
    query.add_step("parsed", comment, Vec::new(), inputs.iter().map(build_assignment).collect())?;

    let (mut folded_columns, mut matched_columns, mut numeric_columns) = (Vec::new(), Vec::new(), Vec::new());
    for (input_number, input) in (1..).zip(inputs) {
        let column = printer.format_column(input.name);
        let InputKind::Category { ignores_case, aliases, distinguishes_missing, .. } = &input.kind else {
            numeric_columns.push(column);
            continue;
        };
        let mut key = column.clone();
        if *ignores_case {
            key = printer.format_variable(&format!("folded_{input_number}"));
            folded_columns.push((key.clone(), normalizer.format_case_folding(&column)));
        }
        let level = format_level_lookup(printer, &column, &key, input, aliases, *distinguishes_missing);
        matched_columns.push((column, level));
    }
    if !folded_columns.is_empty() {
        let live_columns = inputs.iter().map(|input| printer.format_column(input.name)).collect();
        query.add_step("folded", "The same text, case-folded.", live_columns, folded_columns)?;
    }
    if !matched_columns.is_empty() {
        query.add_step(
            "matched",
            "Categories matched to the model's levels.",
            numeric_columns,
            matched_columns,
        )?;
    }
    Ok(())
}

/// NULL where `cell` is one of the user-declared `missing_tokens`, and otherwise `value`.
fn guard_missing_tokens(
    printer: &SqlPrinter,
    cell: &str,
    missing_tokens: &[String],
    value: String,
) -> String {
    if missing_tokens.is_empty() {
        return value;
    }
    let is_missing = printer.format_in_list(&format_trim(printer, cell), missing_tokens);
    format_case("", vec![(is_missing, "NULL".to_owned())], Some(value))
}

/// SQLite lets any column hold any text. A `cell` that neither satisfies `valid_arm` nor is a missing-value
/// token must abort the query, and an invalid JSON path is the only way to do that with a message.
fn guard_invalid_text(
    printer: &SqlPrinter,
    cell: &str,
    input: &Input,
    valid_arm: (String, String),
    expected: &str,
) -> String {
    let is_invalid = format!("lower(trim({cell})) NOT IN {}", printer.format_variable(MISSING_TOKEN_TABLE));
    let message = printer.format_string(&format!("column {}: not {expected}: ", input.name));
    format_case(
        "",
        vec![valid_arm, (is_invalid, format!("json_extract('0',\n    {message} || {cell})"))],
        None,
    )
}

/// The expression for `cell` as a double. NaN and the `sentinels` become NULL.
fn format_number_parser(printer: &SqlPrinter, cell: &str, input: &Input, sentinels: &[f64]) -> String {
    let cast_to_double = |value: &str| printer.dialect.cast_to_double(value);
    let value = match printer.dialect {
        Sqlite => {
            let valid_arm = (format!("CAST({cell} AS NUMERIC) = {cell}"), cast_to_double(cell));
            guard_invalid_text(printer, cell, input, valid_arm, "a number")
        }
        _ => format!("nullif({}, {})", cast_to_double(cell), cast_to_double("'NaN'")),
    };
    let text_tokens: Vec<String> =
        input.missing_tokens.iter().filter(|token| token.parse::<f64>().is_err()).cloned().collect();
    let value = guard_missing_tokens(printer, cell, &text_tokens, value);
    sentinels
        .iter()
        .fold(value, |value, &sentinel| format!("nullif({value}, {})", printer.format_number(sentinel)))
}

/// The expression for `cell` in seconds: since 1970 for a date, and since midnight for a time.
fn format_timestamp_parser(printer: &SqlPrinter, cell: &str, input: &Input) -> String {
    let is_date = matches!(input.kind, InputKind::Date);
    let value = match printer.dialect {
        Sqlite => {
            // Its date functions round to milliseconds, so the fractional seconds are added separately.
            let (glob_pattern, date_prefix, seconds_end, expected) = if is_date {
                ("????-??-??*", "", 19, "a date such as 2024-03-01")
            } else {
                ("??:??*", "'1970-01-01 ' || ", 8, "a time such as 09:30")
            };
            let format_epoch = |text: &str| format!("strftime('%s', {date_prefix}{text})");
            let suffix = format!("substr({cell}, {})", seconds_end + 1);
            let integer_seconds =
                format_epoch(&format!("substr({cell}, 1, {seconds_end}) || ltrim({suffix}, '.0123456789')"));
            let fractional_arm =
                (format!("{suffix} LIKE '.%'"), format!("{integer_seconds}\n    + CAST({suffix} AS REAL)"));
            let value =
                format_case("", vec![fractional_arm], Some(format!("CAST({} AS REAL)", format_epoch(cell))));
            let is_valid = format!("{cell} GLOB '{glob_pattern}' AND {} IS NOT NULL", format_epoch(cell));
            guard_invalid_text(printer, cell, input, (is_valid, value), expected)
        }
        Duckdb => format!("epoch({cell})"),
        Postgresql => printer.dialect.cast_to_double(&format!("extract(epoch FROM {cell})")),
        Spark => {
            // Only a timestamp with a time zone may be converted through the session's time zone.
            let format_epoch = |timestamp: &str| {
                format!(
                    "timestampdiff(MICROSECOND, TIMESTAMP_NTZ '1970-01-01', CAST({timestamp} AS TIMESTAMP_NTZ))"
                )
            };
            let zoned_arm =
                (format!("typeof({cell}) = 'timestamp'"), format!("unix_micros(CAST({cell} AS TIMESTAMP))"));
            let microseconds = if is_date {
                format_case("", vec![zoned_arm], Some(format_epoch(cell)))
            } else {
                format_epoch(&format!("'1970-01-01 ' || {}", cast_to_text(printer, cell)))
            };
            format!("{microseconds} / 1e6D")
        }
    };
    guard_missing_tokens(printer, cell, &input.missing_tokens, value)
}

/// The expression for the level that the normalized text in `column` matches. `key` is its folded form.
fn format_level_lookup(
    printer: &SqlPrinter,
    column: &str,
    key: &str,
    input: &Input,
    aliases: &AliasTable,
    distinguishes_missing: bool,
) -> String {
    let mut arms = Vec::new();
    if !input.missing_tokens.is_empty() {
        arms.push((printer.format_in_list(column, &input.missing_tokens), "NULL".to_owned()));
    }
    for (operand, levels_by_alias) in [(column, &aliases.exact), (key, &aliases.folded)] {
        let mut aliases_by_level: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        levels_by_alias
            .iter()
            .for_each(|(alias, level)| aliases_by_level.entry(level).or_default().push(alias));
        for (level, aliases) in aliases_by_level {
            arms.push((printer.format_in_list(operand, &aliases), printer.format_string(level)));
        }
    }
    if distinguishes_missing {
        let is_missing = match printer.dialect {
            Sqlite => format!("lower({column}) IN {}", printer.format_variable(MISSING_TOKEN_TABLE)),
            Postgresql => {
                printer.format_in_list(&format!("lower({column} COLLATE \"C\")"), &list_missing_tokens())
            }
            Duckdb | Spark => printer.format_in_list(&format!("lower({column})"), &list_missing_tokens()),
        };
        arms.push((is_missing, "NULL".to_owned()));
    }
    if !aliases.integers.is_empty() {
        arms.push(format_integer_arm(printer, column, key, &aliases.integers));
    }
    if arms.is_empty() { column.to_owned() } else { format_case("", arms, Some(column.to_owned())) }
}

/// The `CASE` arm for a `key` that is an integer in any spelling, which looks it up in `levels_by_integer`.
fn format_integer_arm(
    printer: &SqlPrinter,
    column: &str,
    key: &str,
    levels_by_integer: &BTreeMap<String, String>,
) -> (String, String) {
    let integer_part = match printer.dialect {
        Sqlite => format!("substr({key}, 1, instr({key} || '.', '.') - 1)"),
        _ => format!("split_part({key}, '.', 1)"),
    };
    let pattern = printer.format_string("^-?[0-9]+([.]0*)?$");
    let is_integer = match printer.dialect {
        Sqlite => format!(
            "{key} NOT GLOB '?*-*' AND ltrim({key}, '-') GLOB '[0-9]*'\n    \
             AND rtrim(ltrim({key}, '-0123456789'), '0') IN ('', '.')"
        ),
        Duckdb => format!("regexp_matches({key}, {pattern})"),
        Postgresql => format!("{key} ~ {pattern}"),
        Spark => format!("{key} RLIKE {pattern}"),
    };
    let significant_digits = match printer.dialect {
        Spark => format!("ltrim('-0', {integer_part})"),
        _ => format!("ltrim({integer_part}, '-0')"),
    };
    let sign = format!("CASE WHEN {key} LIKE '-%' THEN '-' ELSE '' END");
    let arms = levels_by_integer.iter().flat_map(|(integer, level)| {
        // Zero has no significant digits, so only its sign remains.
        let forms = if integer == "0" { vec!["", "-"] } else { vec![integer.as_str()] };
        forms.into_iter().map(move |form| (printer.format_string(form), printer.format_string(level)))
    });
    (
        is_integer,
        format_case(&format!("{sign}\n    || {significant_digits}"), arms.collect(), Some(column.to_owned())),
    )
}
