//! Exports a model as SQL or code.

use std::path::Path;

use antwood_core::{declare_choice, declare_options, write_atomically};
use antwood_export::{SqlOptions, to_javascript, to_python, to_sql};

use crate::{Dialect, Error, Model, Result};

declare_choice! {
    /// A language that a model can be exported to.
    pub enum Language {
        /// One `SELECT`.
        Sql = "sql",
        /// A module with `predict(row)`.
        Python = "python",
        /// A script with `predict(row)`.
        Javascript = "javascript",
    }
}

declare_options! {
    /// The options of an export. They apply only to SQL.
    pub struct ExportOptions {
        /// The engine that will run the query. Default: sqlite.
        dialect: Option<Dialect> as "ENGINE",
        /// The table that the query reads, such as applicants or risk.applicants. Default: data.
        table: Option<String> as "TABLE",
        /// Copy this column of the table to the query's result. Repeatable.
        carry: Vec<String> as "COL",
    }
}

/// `model` as source code that does not depend on antwood, and has the same output as [`Model::predict`].
///
/// It is an error if the model exceeds the limits of the SQL engine or the language.
pub fn export(model: &Model, language: Language, options: &ExportOptions) -> Result<String> {
    let ExportOptions { dialect, table, carry } = options.clone();
    match language {
        Language::Sql => {
            let (dialect, table) =
                (dialect.unwrap_or(Dialect::Sqlite), table.unwrap_or_else(|| "data".to_owned()));
            to_sql(model, &SqlOptions { dialect, table, passthrough_columns: carry })
        }
        _ if dialect.is_some() || table.is_some() || !carry.is_empty() => {
            Err(Error::usage("a dialect, a table and carried columns apply only to SQL; leave them out"))
        }
        Language::Python => to_python(model),
        Language::Javascript => to_javascript(model),
    }
}

/// Writes the `source` that [`export`] returned to `path`, atomically.
pub fn save_export(source: &str, path: &Path) -> Result<()> {
    write_atomically(path, |file| file.write_all(source.as_bytes()))
}
