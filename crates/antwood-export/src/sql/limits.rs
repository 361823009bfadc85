//! Each engine's limits. A model that exceeds one is rejected here, before the engine can fail or silently
//! return other results.

use std::collections::HashMap;

use antwood_core::diagnostics::option;
use antwood_core::text::format::{escape_control_characters, format_count, quote_text};
use antwood_core::{Error, Result};

use super::dialect::Dialect;
use super::options::SqlOptions;
use crate::ir::{Expression, Input, InputKind, OutputExpression, Program};
use crate::syntax::is_nonprintable;

/// PostgreSQL truncates longer identifiers.
const MAX_IDENTIFIER_BYTES: usize = 63;
/// The maximum number of nonprintable characters in one string, each of which deepens its expression.
const MAX_NONPRINTABLE_CHARACTERS: usize = 50;
const ALTERNATIVE_HINT: &str = "or export to Python or JavaScript";

pub fn check_program(program: &Program, options: &SqlOptions) -> Result<()> {
    let dialect = options.dialect;
    for part in options.table.split('.') {
        check_identifier(part, dialect)
            .map_err(|error| Error::usage(error.into_message()).at(option("table")))?;
    }
    let iter_inputs = || program.inputs.iter().map(|input| input.name);
    let iter_passthrough_columns = || options.passthrough_columns.iter().map(String::as_str);
    let iter_outputs = || program.output_names.iter().map(String::as_str);
    iter_inputs()
        .chain(iter_passthrough_columns())
        .chain(iter_outputs())
        .try_for_each(|name| check_identifier(name, dialect))?;
    check_distinct_names(iter_inputs(), dialect)?;
    check_distinct_names(iter_outputs(), dialect)?;
    check_distinct_names(iter_passthrough_columns().chain(iter_outputs()), dialect)
        .map_err(|error| error.at(option("carry")))?;
    if let Some(name) =
        iter_outputs().find(|name| dialect == Dialect::Postgresql && name.len() > MAX_IDENTIFIER_BYTES)
    {
        return Err(Error::data(format!(
            "PostgreSQL would truncate the column name {} to {MAX_IDENTIFIER_BYTES} bytes; shorten the class and fit \
             again, {ALTERNATIVE_HINT}",
            quote_text(name)
        )));
    }
    program.inputs.iter().try_for_each(|input| check_string_literals(input, dialect))?;
    check_expression_depth(program, dialect)
}

fn check_expression_depth(Program { body, .. }: &Program, dialect: Dialect) -> Result<()> {
    let mut expressions: Vec<&Expression> =
        body.steps.iter().flat_map(|step| &step.assignments).map(|(_, value)| value).collect();
    if let OutputExpression::Leaf(outputs) = &body.output {
        expressions.extend(outputs);
    }
    let depth = expressions.into_iter().map(compute_depth).max().unwrap_or(0);
    let max_depth = if dialect == Dialect::Spark { 300 } else { 900 };
    if depth > max_depth {
        return Err(Error::data(format!(
            "the query would need an expression {depth} operations deep, and {} is safe only to {max_depth}; \
             fit a model with shorter paths or fewer classes, {ALTERNATIVE_HINT}",
            dialect.get_engine_name()
        )));
    }
    Ok(())
}

fn compute_depth(expression: &Expression) -> usize {
    match expression {
        Expression::Arithmetic(_, operands) => {
            operands.len() + operands.iter().map(compute_depth).max().unwrap_or(0)
        }
        _ => 1,
    }
}

/// Rejects a `SELECT` whose `column_count` exceeds the engine's limit.
pub fn check_column_count(column_count: usize, dialect: Dialect) -> Result<()> {
    let max_columns = match dialect {
        Dialect::Sqlite => 2000,
        Dialect::Postgresql => 1664,
        Dialect::Duckdb | Dialect::Spark => usize::MAX,
    };
    if column_count <= max_columns {
        return Ok(());
    }
    Err(Error::data(format!(
        "a step of the query would need {}, and {} allows {max_columns}; fit a smaller model, {ALTERNATIVE_HINT}",
        format_count(column_count, "column"),
        dialect.get_engine_name()
    )))
}

fn check_identifier(name: &str, dialect: Dialect) -> Result<()> {
    if name.is_empty()
        || escape_control_characters(name) != name
        || dialect == Dialect::Spark && name.contains("${")
    {
        let (engine, name) = (dialect.get_engine_name(), quote_text(name));
        return Err(Error::data(format!("the name {name} cannot be written safely for {engine}; rename it")));
    }
    Ok(())
}

fn check_distinct_names<'a>(names: impl Iterator<Item = &'a str>, dialect: Dialect) -> Result<()> {
    let mut seen = HashMap::new();
    for name in names {
        let key = match dialect {
            Dialect::Postgresql => name[..name.floor_char_boundary(MAX_IDENTIFIER_BYTES)].to_owned(),
            Dialect::Sqlite | Dialect::Duckdb => name.to_ascii_lowercase(),
            Dialect::Spark => name.to_uppercase().to_lowercase(),
        };
        if let Some(duplicate) = seen.insert(key, name) {
            return Err(Error::data(format!(
                "{} cannot tell the columns {} and {} apart; rename one, {ALTERNATIVE_HINT}",
                dialect.get_engine_name(),
                quote_text(duplicate),
                quote_text(name)
            )));
        }
    }
    Ok(())
}

fn check_string_literals(input: &Input, dialect: Dialect) -> Result<()> {
    let mut texts: Vec<&String> = input.missing_tokens.iter().collect();
    if let InputKind::Category { tested_levels, .. } = &input.kind {
        texts.extend(tested_levels);
    }
    let is_unsupported = |text: &&String| {
        text.contains('\0') || text.matches(is_nonprintable).count() > MAX_NONPRINTABLE_CHARACTERS
    };
    match texts.into_iter().find(is_unsupported) {
        None => Ok(()),
        Some(text) => Err(Error::data(format!(
            "column {}: {} cannot hold the control characters of {}; fix it and fit again, {ALTERNATIVE_HINT}",
            quote_text(input.name),
            dialect.get_engine_name(),
            quote_text(text)
        ))),
    }
}
