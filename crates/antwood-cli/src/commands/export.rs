//! `antwood export`.

use std::path::PathBuf;

use antwood::{ExportOptions, Language, Model, Result};
use clap::Args;

use crate::arguments::{Declared, build_choice_parser};
use crate::output::print_text;
use crate::output_path::check_output_path;

/// Export a model as SQL, Python or JavaScript that gives the same predictions
#[derive(Args)]
#[command(after_help = "Examples:
  antwood export model.json --to sql --dialect postgresql --table applicants --carry id
  antwood export model.json --to python -o model.py")]
pub struct Export {
    /// A model saved by `fit -o`
    model: PathBuf,
    /// The language to generate
    #[arg(long, value_name = "LANGUAGE", value_parser = build_choice_parser::<Language>())]
    to: Language,
    /// Write to this file [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten, next_help_heading = "SQL")]
    options: Declared<ExportOptions>,
}

impl Export {
    pub fn run(self) -> Result<()> {
        let Self { model, to: language, output, options: Declared(options) } = self;
        check_output_path(output.as_deref(), &[&model])?;
        let source = antwood::export(&Model::load(model)?, language, &options)?;
        match output {
            Some(path) => antwood::save_export(&source, &path),
            None => print_text(&source),
        }
    }
}
