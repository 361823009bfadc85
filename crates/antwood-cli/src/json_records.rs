//! Streams a table as a JSON array, one batch at a time.

use antwood::text::format::format_value;
use antwood::{Output, Table, Values};
use serde::{Serialize, Serializer};

use crate::output::{print_text, write_stdout};

/// Prints the batches that `write_rows` outputs as one array, with an object for each row.
pub fn print_json_records<T>(write_rows: impl FnOnce(Output) -> antwood::Result<T>) -> antwood::Result<T> {
    let mut has_rows = false;
    let result = write_rows(Output::Batches(&mut |batch| {
        if batch.rows() == 0 {
            return Ok(());
        }
        write_stdout(|stdout| {
            // Each batch is serialised as an array, and written without its brackets.
            let array = serde_json::to_vec_pretty(&Records(&batch))?;
            stdout.write_all(if std::mem::replace(&mut has_rows, true) { b"," } else { b"[" })?;
            stdout.write_all(&array["[".len()..array.len() - "\n]".len()])
        })
    }))?;
    print_text(if has_rows { "\n]\n" } else { "[]\n" }).map(|()| result)
}

struct Records<'a>(&'a Table);

struct Record<'a> {
    table: &'a Table,
    row: usize,
}

struct Field<'a> {
    values: &'a Values,
    row: usize,
}

impl Serialize for Records<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let &Self(table) = self;
        serializer.collect_seq((0..table.rows()).map(|row| Record { table, row }))
    }
}

impl Serialize for Record<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let &Self { table, row } = self;
        serializer.collect_map(
            table.columns().iter().map(|column| (&column.name, Field { values: &column.values, row })),
        )
    }
}

impl Serialize for Field<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let &Self { values, row } = self;
        match values {
            _ if values.is_missing(row) => serializer.serialize_none(),
            Values::Categories(categories) => categories.level(row).serialize(serializer),
            Values::Numbers(cells) => cells[row].serialize(serializer),
            Values::Dates(cells) | Values::Times(cells) => {
                format_value(&values.kind(), cells[row]).serialize(serializer)
            }
        }
    }
}
