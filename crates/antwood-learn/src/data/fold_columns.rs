//! Reads the `group` and `time` columns, which assign rows to folds.

use antwood_core::diagnostics::option;
use antwood_core::text::format::quote_text;
use antwood_core::{Column, Error, Result, Table, Values, message};

use super::hashing::CellHasher;

/// The column `name`, which must have a value in some of `rows`.
fn get_fold_column<'a>(
    table: &'a Table,
    name: &str,
    target_name: &str,
    rows: &[usize],
) -> Result<&'a Column> {
    let (column, quoted_name) = (table.column(name)?, quote_text(name));
    let (group, time) = (option("group"), option("time"));
    if name == target_name {
        return Err(Error::usage(message!(
            "column {quoted_name} is the target, so it cannot be ",
            group,
            " or ",
            time
        )));
    }
    if rows.iter().all(|&row| column.values.is_missing(row)) {
        let error = Error::data(format!("no row has a value in column {quoted_name}"));
        return Err(error.and(message!("check ", group, " and ", time)).at(table.source()));
    }
    Ok(column)
}

/// For each of `rows`, a hash of its value in the column `name`, unless that is missing.
pub fn read_groups(table: &Table, name: &str, target_name: &str, rows: &[usize]) -> Result<Vec<Option<u64>>> {
    let column = get_fold_column(table, name, target_name, rows)?;
    let hasher = CellHasher::new(column);
    Ok(rows.iter().map(|&row| (!column.values.is_missing(row)).then(|| hasher.hash_cell(row))).collect())
}

/// For each of `rows`, a number with the order of its value in the column `name`. Missing values are last.
pub fn read_times(table: &Table, name: &str, target_name: &str, rows: &[usize]) -> Result<Vec<f64>> {
    match &get_fold_column(table, name, target_name, rows)?.values {
        Values::Numbers(cells) | Values::Dates(cells) | Values::Times(cells) => {
            // Adding 0 turns -0 into 0, and `min` turns NaN into infinity.
            Ok(rows.iter().map(|&row| (cells[row] + 0.0).min(f64::INFINITY)).collect())
        }
        Values::Categories(categories) if categories.ordered => {
            Ok(rows.iter().map(|&row| f64::from(categories.codes[row])).collect())
        }
        Values::Categories(_) => {
            let name = quote_text(name);
            let error = Error::data(message!(
                option("time"),
                " needs dates, times or numbers, but column {name} holds categories; \
                 convert it, or declare their order with ",
                option("schema")
            ));
            Err(error.at(table.source()))
        }
    }
}
