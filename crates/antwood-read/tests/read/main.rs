//! The reader, tested through its public functions on files that each test writes.

mod arff;
mod batches;
mod categories;
mod formats;
mod layout;
mod limits;
mod new_data;
mod properties;
mod sampling;
mod schema_file;
mod screening;
mod values;
mod writing;

use antwood_core::options::Options;
use antwood_core::text::format;
use antwood_core::{Result, Table, Values};
use antwood_read::{ReadOptions, Reading, Roles, read_table};
use tempfile::NamedTempFile;

fn create_file(contents: impl AsRef<[u8]>) -> NamedTempFile {
    let file = NamedTempFile::new().unwrap();
    std::fs::write(&file, contents).unwrap();
    file
}

fn create_options(settings: &[(&str, &str)]) -> ReadOptions {
    let mut options = ReadOptions::default();
    settings.iter().for_each(|(name, value)| options.set(name, value).unwrap());
    options
}

fn read_with_options(contents: impl AsRef<[u8]>, settings: &[(&str, &str)]) -> Result<Reading> {
    read_table(create_file(contents).path(), &create_options(settings), &Roles::default())
}

fn read_contents(contents: impl AsRef<[u8]>) -> Reading {
    read_with_options(contents, &[]).unwrap()
}

fn read_with_target(target: &str, contents: impl AsRef<[u8]>) -> Result<Reading> {
    let roles = Roles { target: Some(target), ..Roles::default() };
    read_table(create_file(contents).path(), &ReadOptions::default(), &roles)
}

/// A column as `kind: cell|cell`, with `~` for a missing value.
fn format_column(table: &Table, name: &str) -> String {
    let values = &table.column(name).unwrap().values;
    let format_cell = |row: usize| match values {
        _ if values.is_missing(row) => "~".to_owned(),
        Values::Categories(categories) => categories.level(row).unwrap().to_owned(),
        Values::Numbers(cells) | Values::Dates(cells) | Values::Times(cells) => {
            format::format_value(&values.kind(), cells[row])
        }
    };
    format!("{}: {}", values.kind().noun(), (0..table.rows()).map(format_cell).collect::<Vec<_>>().join("|"))
}

/// A tab-separated file whose column `x` holds `cells`, which are separated by `|`.
fn build_column_file(cells: &str) -> String {
    cells.split('|').fold("x\tother\n".to_owned(), |text, cell| text + cell + "\tk\n")
}

/// Reads `cells` as a column, and formats the result.
fn parse_column(cells: &str) -> String {
    format_column(&read_contents(build_column_file(cells)).table, "x")
}

fn list_names(table: &Table) -> Vec<&str> {
    table.columns().iter().map(|column| column.name.as_str()).collect()
}

#[track_caller]
fn assert_error_contains<T: std::fmt::Debug>(result: Result<T>, fragments: &[&str]) {
    let message = result.unwrap_err().to_string();
    assert!(fragments.iter().all(|fragment| message.contains(fragment)), "{message}");
}

#[track_caller]
fn assert_has_note(notes: &[String], fragment: &str) {
    assert!(notes.iter().any(|note| note.contains(fragment)), "{notes:?}");
}
