//! `antwood reduce`.

use std::path::PathBuf;

use antwood::report::build_reduction_document;
use antwood::{Control, ReadOptions, ReduceOptions, Result};
use clap::Args;

use crate::arguments::{Declared, READ_HEADING};
use crate::output::{print_json, print_notes, print_text};

/// Find the rough-set reducts: minimal sets of columns that distinguish the classes
#[derive(Args)]
#[command(after_help = "Examples:
  antwood reduce patients.csv --target diagnosis
  antwood reduce patients.csv --target diagnosis --only fever --only cough --list-rows")]
pub struct Reduce {
    /// The table, or - for standard input
    data: PathBuf,
    /// The column of class labels
    #[arg(long, value_name = "COL")]
    target: String,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten, next_help_heading = "Reduction")]
    options: Declared<ReduceOptions>,
    #[command(flatten, next_help_heading = READ_HEADING)]
    read_options: Declared<ReadOptions>,
}

impl Reduce {
    pub fn run(self) -> Result<()> {
        let Self { data, target, json, options, read_options } = self;
        let reduction =
            antwood::reduce_from(&data, &read_options.0, &target, &options.0, Control::default())?;
        print_notes(&reduction.notes);
        if json {
            print_json(&reduction)
        } else {
            print_text(&build_reduction_document(&reduction, "--json").to_text())
        }
    }
}
