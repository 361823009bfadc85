//! `antwood fit`.

use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Once};

use antwood::{Control, CutShort, FitSummary, Fitted, Result};
use clap::Args;
use signal_hook::consts::SIGINT;

use crate::arguments::TrainingArguments;
use crate::output::{print_json, print_notes, print_text};
use crate::output_path::{check_output_path, find_unused_model_path};
use crate::progress::Progress;

/// Fit a model to a table, and print it
#[derive(Args)]
#[command(after_help = "Examples:
  antwood fit loans.csv --target default -o model.json
  antwood fit loans.csv --target status --cost bad:good=5 --increasing debt:bad --crisp
  antwood fit visits.csv --target outcome --min-sensitivity sick=0.95 --max-columns 4
  antwood fit loans.csv --target default --shape alternating --max-conditions 7")]
pub struct Fit {
    /// Save the model to this file
    #[arg(short, long, value_name = "MODEL.json")]
    output: Option<PathBuf>,
    #[command(flatten)]
    training: TrainingArguments,
}

impl Fit {
    pub fn run(self) -> Result<()> {
        let Self { output, training: TrainingArguments { data, target, json, options, read_options } } = self;
        check_output_path(output.as_deref(), &[&data])?;
        let (stop_flag, progress) = (Arc::default(), Progress::new("fitting"));
        // Until the search reports progress it has no tree to return, so Ctrl-C keeps its default action.
        let handler_registration = Once::new();
        let update_progress = |completed_fraction| {
            handler_registration.call_once(|| register_interrupt_handler(&stop_flag));
            progress.update(completed_fraction);
        };
        let control = Control { stop: Some(&stop_flag), progress: Some(&update_progress) };
        let mut fitted = antwood::fit_from(&data, &read_options.0, &target, &options.0, control)?;
        drop(progress);

        let save_result = output.map_or(Ok(()), |path| save_model(&mut fitted, path));
        print_notes(&fitted.notes);
        let summary = FitSummary::new(&fitted, &options.0);
        let print_result = if json { print_json(&summary) } else { print_text(&summary.text) };
        // The hint refers to the model's last line, so it follows the model.
        print_notes(summary.hint.as_slice());
        save_result.and(print_result)
    }
}

/// The first Ctrl-C sets `stop_flag`, and a second terminates the process.
fn register_interrupt_handler(stop_flag: &Arc<AtomicBool>) {
    // If registration fails, Ctrl-C still terminates the process.
    let _ = signal_hook::flag::register_conditional_default(SIGINT, Arc::clone(stop_flag))
        .and_then(|_| signal_hook::flag::register(SIGINT, Arc::clone(stop_flag)));
}

/// The model of an interrupted fit does not overwrite an existing file at `path`; a note says where it is.
fn save_model(fitted: &mut Fitted, path: PathBuf) -> Result<()> {
    let was_interrupted = fitted.model.provenance().cut_short == Some(CutShort::Interrupted);
    if !(was_interrupted && path.is_file()) {
        return fitted.model.save(path);
    }
    let new_path = find_unused_model_path(&path, "interrupted");
    fitted.notes.push(format!(
        "kept the earlier {}, and saved this model as {}",
        path.display(),
        new_path.display()
    ));
    fitted.model.save(new_path)
}
