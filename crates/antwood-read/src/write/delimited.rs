//! Formatting rows as delimited text.

use std::borrow::Cow;

use antwood_core::text::format::escape_csv_formula;
use antwood_core::{Column, Table, Values};

use crate::raw::format_cell;

/// The line that names the columns of `table`.
pub(super) fn format_header(table: &Table, separator: u8) -> Vec<u8> {
    format_lines(separator, |writer| {
        writer
            .write_record(table.columns().iter().map(|column| escape_csv_formula(&column.name).into_owned()))
    })
}

/// A line for each row of `table`.
pub(super) fn format_rows(table: &Table, separator: u8) -> Vec<u8> {
    let levels: Vec<Vec<Cow<str>>> = table.columns().iter().map(escape_levels).collect();
    let mut digit_buffer = zmij::Buffer::new();
    format_lines(separator, |writer| {
        for row in 0..table.rows() {
            for (column, levels) in table.columns().iter().zip(&levels) {
                writer
                    .write_field(format_field(&column.values, levels, row, &mut digit_buffer).as_bytes())?;
            }
            writer.write_record(None::<&[u8]>)?;
        }
        Ok(())
    })
}

fn format_lines(
    separator: u8,
    write_records: impl FnOnce(&mut csv::Writer<Vec<u8>>) -> csv::Result<()>,
) -> Vec<u8> {
    let mut writer = csv::WriterBuilder::new().delimiter(separator).from_writer(Vec::new());
    write_records(&mut writer)
        .ok()
        .and_then(|()| writer.into_inner().ok())
        .expect("writing rows of equal length to memory cannot fail")
}

fn escape_levels(column: &Column) -> Vec<Cow<'_, str>> {
    let Values::Categories(categories) = &column.values else { return Vec::new() };
    categories.levels.iter().map(|level| escape_csv_formula(level)).collect()
}

fn format_field<'a>(
    values: &'a Values,
    levels: &'a [Cow<str>],
    row: usize,
    digit_buffer: &'a mut zmij::Buffer,
) -> Cow<'a, str> {
    match values {
        // In the range where neither uses an exponent, this matches `format_cell` and is several times as
        // fast.
        Values::Numbers(cells) if (1e-5..1e15).contains(&cells[row].abs()) => {
            let text = digit_buffer.format_finite(cells[row]);
            text.strip_suffix(".0").unwrap_or(text).into()
        }
        Values::Categories(categories) => {
            levels.get(categories.codes[row] as usize).map_or("", |level| level).into()
        }
        values => format_cell(values, row),
    }
}
