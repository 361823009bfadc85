//! `antwood decide`.

use std::path::PathBuf;

use antwood::Result;
use antwood::decision::{self, DecideOptions, Problem, View};
use clap::Args;

use crate::arguments::{Declared, build_choice_parser};
use crate::decision_dialog::run_dialog;
use crate::output::{print_json, print_notes, print_text};
use crate::output_path::check_output_path;

/// Analyse a decision file: the best policy, its risk profile, and its sensitivity to each variable
#[derive(Args)]
#[command(after_help = "Examples:
  antwood decide examples/decisions/oil-wildcatter.toml -o report.html
  antwood decide examples/decisions/goferbroke.toml --set p_oil=0.2 --risk-tolerance 1000
  antwood decide examples/decisions/migraine.toml -o tornado.png --picture tornado
  antwood decide examples/decisions/solomon.toml --interactive

The smallest file:
  [decision.land]
  drill = { payoff = -100, then = \"ground\" }
  sell  = 90

  [chance.ground]
  oil = { p = 0.25, payoff = 800 }
  dry = { p = \"rest\" }")]
pub struct Decide {
    /// The decision, in TOML
    file: PathBuf,
    /// Step through the tree: see the recommendation, then enter your choice or the observed outcome
    #[arg(short, long, conflicts_with_all = ["output", "picture", "vary", "draws", "seed"])]
    interactive: bool,
    /// Also save the report as .html, or a picture as .svg or .png
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The picture to save [default: the tree, or all of them in an HTML report]
    #[arg(long, value_name = "KIND", requires = "output", value_parser = build_choice_parser::<View>())]
    picture: Option<View>,
    /// Print the analysis, or the dialog's path, as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: Declared<DecideOptions>,
}

impl Decide {
    pub fn run(self) -> Result<()> {
        let Self { file, interactive, output, picture, json, options: Declared(options) } = self;
        let problem = Problem::load(&file)?;
        if interactive {
            return run_dialog(problem.dialog(&options)?, json);
        }
        let inputs: Vec<_> = problem.get_report_paths().iter().chain([&file]).map(PathBuf::as_path).collect();
        check_output_path(output.as_deref(), &inputs)?;
        let analysis = problem.analyse(&options)?;
        print_notes(&analysis.notes);
        if let Some(path) = output {
            decision::save(&analysis, picture, path)?;
        }
        if json { print_json(&analysis) } else { print_text(&decision::to_text(&analysis)) }
    }
}
