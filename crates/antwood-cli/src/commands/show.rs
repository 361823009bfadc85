//! `antwood show`.

use std::path::PathBuf;

use antwood::{Error, Model, Result, ShowOptions};
use clap::Args;

use crate::arguments::Declared;
use crate::output::print_text;
use crate::output_path::check_output_path;

/// Print a saved model, or render it as a picture or an HTML page
#[derive(Args)]
#[command(after_help = "Examples:
  antwood show model.json
  antwood show model.json -o tree.svg
  antwood show model.json -o model.html
  antwood show model.json --view rules
  antwood show model.json --view outline -o figure.svg
  antwood show model.json --view points -o card.png")]
pub struct Show {
    /// A model saved by `fit -o`
    model: PathBuf,
    /// Write a picture (.svg, .png), or a self-contained page with a form that predicts one row (.html)
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    options: Declared<ShowOptions>,
    /// Print the model as JSON
    #[arg(long, conflicts_with_all = ["output", "view", "direction", "positive"])]
    json: bool,
}

impl Show {
    pub fn run(self) -> Result<()> {
        let Self { model, output, options: Declared(options), json } = self;
        check_output_path(output.as_deref(), &[&model])?;
        if output.is_none() && options.direction.is_some() {
            return Err(Error::usage("--direction is only for pictures; add -o tree.svg, or leave it out"));
        }
        let model = Model::load(model)?;
        let renderer = antwood::show(&model, &options)?;
        match output {
            Some(path) => renderer.save(path),
            None => print_text(&if json { model.to_json() } else { renderer.to_text() }),
        }
    }
}
