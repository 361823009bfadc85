//! `antwood describe`.

use std::path::PathBuf;

use antwood::report::build_description_document;
use antwood::{ReadOptions, Reading, Result, Roles};
use clap::{Args, ValueHint};
use serde_json::json;

use crate::arguments::{Declared, READ_HEADING};
use crate::output::{print_json, print_notes, print_text};

/// Show the inferred type and the role of each column of a table
#[derive(Args)]
#[command(after_help = "Example:\n  antwood describe loans.xlsx --sheet 2024")]
pub struct Describe {
    /// The table, or - for standard input
    data: PathBuf,
    /// Read this column as the target
    #[arg(long, value_name = "COL", value_hint = ValueHint::Other)]
    target: Option<String>,
    /// Read this column as row weights
    #[arg(long, value_name = "COL", value_hint = ValueHint::Other)]
    weight: Option<String>,
    /// Do not read this column; may be repeated
    #[arg(long, value_name = "COL", value_hint = ValueHint::Other)]
    ignore: Vec<String>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten, next_help_heading = READ_HEADING)]
    read_options: Declared<ReadOptions>,
}

impl Describe {
    pub fn run(self) -> Result<()> {
        let Self { data, target, weight, ignore, json, read_options: Declared(read_options) } = self;
        let roles = Roles {
            target: target.as_deref(),
            weight: weight.as_deref(),
            ignore: &ignore,
            detects_group: true,
            ..Roles::default()
        };
        let reading = antwood::read_table(&data, &read_options, &roles)?;
        print_notes(&reading.notes);
        if json {
            let Reading { table, notes, .. } = &reading;
            print_json(&json!({ "rows": table.rows(), "columns": reading.columns(), "notes": notes }))
        } else {
            print_text(&build_description_document(&reading).to_text())
        }
    }
}
