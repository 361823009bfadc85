//! `antwood ask`.

use std::path::PathBuf;

use antwood::options::Options;
use antwood::{DateOrder, DecimalMark, Model, ReadOptions, Result};
use clap::Args;

use crate::arguments::build_choice_parser;
use crate::flags::FLAG_SYNTAX;
use crate::output::{print_explanation, print_notes};
use crate::prompt;

/// Prompt for only the values that a model needs, then predict and explain
#[derive(Args)]
#[command(after_help = "A blank answer is a missing value.\n\nExample:\n  antwood ask model.json")]
pub struct Ask {
    /// A model saved by `fit -o`
    model: PathBuf,
    /// The decimal mark of answers such as 1,234
    #[arg(long, value_name = "MARK", value_parser = build_choice_parser::<DecimalMark>())]
    decimal: Option<DecimalMark>,
    /// The order of day, month and year in answers such as 01/02/2024
    #[arg(long, value_name = "ORDER", value_parser = build_choice_parser::<DateOrder>())]
    date_order: Option<DateOrder>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

impl Ask {
    pub fn run(self) -> Result<()> {
        let Self { model, decimal, date_order, json } = self;
        let read_options =
            ReadOptions { decimal, date_order, ..ReadOptions::with_option_syntax(FLAG_SYNTAX) };
        let mut has_prompted = false;
        let explanation = antwood::ask(&Model::load(model)?, &read_options, |question| {
            if !std::mem::replace(&mut has_prompted, true) {
                print_notes(&["leave an answer blank if the value is missing".to_owned()]);
            }
            print_notes(&question.remarks);
            prompt::read_answer(&question.text)
        });
        if has_prompted {
            prompt::end_line();
        }
        print_explanation(&explanation?, json)
    }
}
