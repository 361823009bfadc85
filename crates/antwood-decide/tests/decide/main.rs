//! Tests against published results and a brute-force reference, and on invalid and oversized files.

mod dialog;
mod enumeration;
mod fuzz;
mod input_validation;
mod limits;
mod reference_values;

use antwood_core::options::Options;
use antwood_decide::*;

const EXAMPLES: [&str; 5] = ["solomon", "oil-wildcatter", "goferbroke", "shale-gas", "migraine"];

fn read_example(name: &str) -> String {
    std::fs::read_to_string(format!("{}/../../examples/decisions/{name}.toml", env!("CARGO_MANIFEST_DIR")))
        .unwrap()
}

/// Parses `text` such as `rule=maximin set=price=90`. `draws` defaults to 0.
fn parse_options(text: &str) -> DecideOptions {
    let mut options = DecideOptions { draws: Some(0), ..DecideOptions::default() };
    for (name, value) in text.split_whitespace().filter_map(|assignment| assignment.split_once('=')) {
        options.set(name, value).unwrap();
    }
    options
}

#[track_caller]
fn run_analysis(file: &str, options: &str) -> Analysis {
    Problem::parse(file).unwrap().analyse(&parse_options(options)).unwrap()
}

/// The message of the error from parsing or analysing `file`.
#[track_caller]
fn expect_error(file: &str, options: &str) -> String {
    Problem::parse(file).and_then(|problem| problem.analyse(&parse_options(options))).unwrap_err().to_string()
}

#[track_caller]
fn assert_near(actual: f64, expected: f64, tolerance: f64) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not within {tolerance} of {expected}");
}

fn has_note(analysis: &Analysis, fragment: &str) -> bool {
    analysis.notes.iter().any(|note| note.contains(fragment))
}

/// Each choice of the optimal policy, after its observations, as in `open/drill`.
fn format_policy(analysis: &Analysis) -> Vec<String> {
    let format_choice = |Advice { choice, .. }: &Advice| {
        let outcomes: String =
            choice.when.iter().map(|observation| format!("{}/", observation.outcome)).collect();
        outcomes + &choice.alternative
    };
    analysis.policy.iter().map(format_choice).collect()
}
