//! `antwood explain`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use antwood::{Model, Output, ReadOptions, Result};
use clap::Args;

use crate::arguments::{Declared, READ_HEADING};
use crate::json_records::print_json_records;
use crate::output::{print_explanation, print_notes, write_table};
use crate::output_path::check_output_path;

/// Explain one row's prediction, with counterfactuals, or write the top reason codes of every row
#[derive(Args)]
#[command(after_help = "Examples:
  antwood explain model.json applicants.csv --row 7
  antwood explain model.json applicants.csv --carry id --top 4 -o reasons.csv")]
pub struct Explain {
    /// A model saved by `fit -o`
    model: PathBuf,
    /// The table, or - for standard input. It needs only the columns that the model uses
    data: PathBuf,
    /// Explain this row in full, where 1 is the first below the header
    #[arg(long, value_name = "N", conflicts_with_all = ["output", "carry", "top"])]
    #[arg(value_parser = parse_positive_integer)]
    row: Option<NonZeroUsize>,
    /// The number of reason codes for each row
    #[arg(long, value_name = "N", default_value = "3", value_parser = parse_positive_integer)]
    top: NonZeroUsize,
    /// Write to this .csv, .tsv or .parquet file [default: CSV on standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Copy this column of the table to the output; may be repeated
    #[arg(long, value_name = "COL")]
    carry: Vec<String>,
    /// Print the result as JSON
    #[arg(long, conflicts_with = "output")]
    json: bool,
    #[command(flatten, next_help_heading = READ_HEADING)]
    read_options: Declared<ReadOptions>,
}

fn parse_positive_integer(text: &str) -> Result<NonZeroUsize, &'static str> {
    text.parse().map_err(|_| "give an integer, counting from 1")
}

impl Explain {
    pub fn run(self) -> Result<()> {
        let Self { model, data, row, top, output, carry, json, read_options: Declared(read_options) } = self;
        check_output_path(output.as_deref(), &[&model, &data])?;
        let model = Model::load(model)?;
        if let Some(row_number) = row {
            let explanation = antwood::explain_file(&model, &data, &read_options, row_number.get() - 1)?;
            return print_explanation(&explanation, json);
        }
        let write_reasons =
            |output: Output| antwood::reasons_file(&model, &data, &read_options, &carry, top.get(), output);
        if json {
            print_json_records(write_reasons).map(|notes| print_notes(&notes))
        } else {
            write_table(output.as_deref(), write_reasons)
        }
    }
}
