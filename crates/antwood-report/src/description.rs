//! The report of how each column of a table was read.

use antwood_core::text::format::format_count;
use antwood_read::{ColumnReport, Reading, Role};

use crate::document::{Document, Table};

const MAX_LEVEL_CHARACTERS: usize = 20;

/// The type, role and values of each column in `reading`.
pub fn build_description_document(reading: &Reading) -> Document<'static> {
    let columns = reading.columns();
    let mut document = Document::new(format!(
        "{}: {}, {}",
        reading.table.source(),
        format_count(reading.table.rows(), "row"),
        format_count(columns.len(), "column")
    ));
    let header = ["column", "read as", "use", "missing", "distinct", "values"];
    document.push(Table::new(header, columns.iter().map(format_row)).with_numeric_columns(3..5));
    document
}

fn format_row(column: &ColumnReport) -> Vec<String> {
    vec![
        column.name.clone(),
        column.read_as.to_owned(),
        format_role(column),
        column.missing.to_string(),
        column.distinct.to_string(),
        format_values(column),
    ]
}

fn format_role(column: &ColumnReport) -> String {
    match column.role {
        Role::Input => "input".to_owned(),
        Role::Target => "target".to_owned(),
        Role::Weight => "weight".to_owned(),
        Role::Unused => format!("left out: {}", column.reason.as_deref().unwrap_or_default()),
    }
}

/// The range of a numeric column, or the most frequent levels of a categorical one.
fn format_values(column: &ColumnReport) -> String {
    if let Some((min, max)) = &column.range {
        return format!("{min} to {max}");
    }
    let levels =
        column.commonest.iter().map(|(level, row_count)| format!("{} ({row_count})", truncate_level(level)));
    let ellipsis = (column.distinct > column.commonest.len()).then(|| "…".to_owned());
    levels.chain(ellipsis).collect::<Vec<_>>().join(", ")
}

fn truncate_level(level: &str) -> String {
    match level.char_indices().nth(MAX_LEVEL_CHARACTERS) {
        Some((end, _)) => format!("{}…", &level[..end]),
        None => level.to_owned(),
    }
}
