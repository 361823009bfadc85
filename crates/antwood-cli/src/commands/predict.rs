//! `antwood predict`.

use std::path::PathBuf;

use antwood::{Model, ReadOptions, Result};
use clap::{Args, ValueHint};

use crate::arguments::{Declared, READ_HEADING};
use crate::output::write_table;
use crate::output_path::check_output_path;

/// Predict each row of a table with a saved model
#[derive(Args)]
#[command(after_help = "Example:\n  antwood predict model.json applicants.csv --carry id -o decisions.csv")]
pub struct Predict {
    /// A model saved by `fit -o`
    model: PathBuf,
    /// The table, or - for standard input. It needs only the columns that the model uses
    data: PathBuf,
    /// Write to this .csv, .tsv or .parquet file [default: CSV on standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Copy this column of the table to the output; may be repeated
    #[arg(long, value_name = "COL", value_hint = ValueHint::Other)]
    carry: Vec<String>,
    #[command(flatten, next_help_heading = READ_HEADING)]
    read_options: Declared<ReadOptions>,
}

impl Predict {
    pub fn run(self) -> Result<()> {
        let Self { model, data, output, carry, read_options: Declared(read_options) } = self;
        check_output_path(output.as_deref(), &[&model, &data])?;
        let model = Model::load(model)?;
        write_table(output.as_deref(), |output| {
            antwood::predict_file(&model, &data, &read_options, &carry, output)
        })
    }
}
