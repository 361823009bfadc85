//! `antwood evaluate`.

use std::path::{Path, PathBuf};

use antwood::diagnostics::option;
use antwood::options::Options;
use antwood::report::build_evaluation_document;
use antwood::{
    Control, Error, EvaluateOptions, Evaluation, FitOptions, Model, ReadOptions, Result, TestColumns, message,
};
use clap::Args;

use crate::arguments::{Declared, READ_HEADING, TRAINING_HEADING, VALIDATION_HEADING};
use crate::output::print_notes;
use crate::progress::Progress;
use crate::report_output::{check_report_path, write_report};

/// Cross-validate a learner, or score a saved model on a test table
#[derive(Args)]
#[command(after_help = "Examples:
  antwood evaluate loans.csv --target default --max-conditions 7 -o report.html
  antwood evaluate visits.csv --target relapse --group patient
  antwood evaluate loans.csv --target default --time granted
  antwood evaluate next-year.csv --model model.json")]
pub struct Evaluate {
    /// The table, or - for standard input
    data: PathBuf,
    /// The column to predict [default with --model: the model's]
    #[arg(long, value_name = "COL", required_unless_present = "model")]
    target: Option<String>,
    /// Score this saved model on the table, without fitting
    #[arg(long, value_name = "MODEL.json")]
    model: Option<PathBuf>,
    /// Also write a self-contained HTML report with charts
    #[arg(short, long, value_name = "REPORT.html")]
    output: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten, next_help_heading = VALIDATION_HEADING)]
    validation: Declared<EvaluateOptions>,
    #[command(flatten, next_help_heading = TRAINING_HEADING)]
    options: Declared<FitOptions>,
    #[command(flatten, next_help_heading = READ_HEADING)]
    read_options: Declared<ReadOptions>,
}

impl Evaluate {
    pub fn run(self) -> Result<()> {
        let inputs: Vec<&Path> = self.model.iter().chain([&self.data]).map(PathBuf::as_path).collect();
        check_report_path(self.output.as_deref(), &inputs, "--json prints the metrics")?;
        let evaluation = match &self.model {
            Some(model_path) => self.score_saved_model(model_path)?,
            None => self.cross_validate(self.target.as_deref().unwrap_or_default())?,
        };
        print_notes(&evaluation.notes);
        write_report(&build_evaluation_document(&evaluation), &evaluation, self.output.as_deref(), self.json)
    }

    fn cross_validate(&self, target: &str) -> Result<Evaluation> {
        let Self { data, read_options, options, validation, .. } = self;
        let progress = Progress::new("evaluating");
        let control = Control { stop: None, progress: Some(&|fraction| progress.update(fraction)) };
        antwood::evaluate_from(data, &read_options.0, target, &options.0, &validation.0, control)
    }

    fn score_saved_model(&self, model_path: &Path) -> Result<Evaluation> {
        let (options, validation) = (&self.options.0, &self.validation.0);
        let mut given_names =
            options.given().into_iter().chain(validation.given()).map(|(spec, _)| spec.name);
        if let Some(name) = given_names.find(|name| !["weight", "count", "group"].contains(name)) {
            return Err(Error::usage(message!(
                option(name),
                " is for fitting, but --model scores a model as it was saved; leave one of them out"
            )));
        }
        let columns = TestColumns {
            target: self.target.clone(),
            weight: options.weight.clone(),
            count: options.count.clone(),
            group: validation.group.clone(),
        };
        antwood::evaluate_model_from(&Model::load(model_path)?, &self.data, &self.read_options.0, &columns)
    }
}
