//! End-to-end tests of `antwood reduce`.

use std::process::{Command, Output};

use serde_json::{Value, json};

const PATIENTS: &str = "headache,muscle_pain,temperature,flu
no,yes,high,yes
yes,no,high,yes
yes,yes,very high,yes
no,yes,normal,no
yes,no,high,no
no,yes,very high,yes
";

fn run_reduce(arguments: &[&str]) -> Output {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("patients.csv");
    std::fs::write(&path, PATIENTS).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_antwood"));
    command.arg("reduce").arg(path).args(["--target", "flu"]).args(arguments).output().unwrap()
}

#[test]
fn json_has_the_core_reducts_and_approximations() {
    let reduction: Value = serde_json::from_slice(&run_reduce(&["--json", "--list-rows"]).stdout).unwrap();
    assert_eq!(reduction["core"], json!(["temperature"]));
    assert_eq!(reduction["reduct"], json!(["muscle_pain", "temperature"]));
    assert_eq!(
        reduction["all_reducts"],
        json!([["headache", "temperature"], ["muscle_pain", "temperature"]])
    );
    assert_eq!(reduction["row_lists"]["lower"], json!([[4], [1, 3, 6]]));
    assert_eq!(reduction["row_lists"]["upper"], json!([[2, 4, 5], [1, 2, 3, 5, 6]]));
}

#[test]
fn only_restricts_the_report_to_the_named_columns() {
    let text = String::from_utf8(run_reduce(&["--only", "temperature", "--list-rows"]).stdout).unwrap();
    assert!(
        text.contains("3 blocks") && text.contains("dependency 0.5.") && text.contains("{1, 2, 5}"),
        "{text}"
    );
    assert_eq!(run_reduce(&["--only", "flu"]).status.code(), Some(2));
}
