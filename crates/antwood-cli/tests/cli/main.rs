//! End-to-end tests of the `antwood` binary.

mod commands;
mod completions;
mod decide;
mod explain;
mod output_safety;
mod show;
mod validation;

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::Value;

const PENGUINS: &str = include_str!("../../../../examples/penguins.csv");

/// A temporary working directory, which initially contains `penguins.csv`.
struct TestDirectory(tempfile::TempDir);

struct CommandOutput {
    exit_code: Option<i32>,
    stdout: String,
    stderr: String,
}

impl From<std::process::Output> for CommandOutput {
    fn from(output: std::process::Output) -> Self {
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { exit_code: output.status.code(), stdout, stderr }
    }
}

impl TestDirectory {
    fn new() -> Self {
        let directory = Self(tempfile::tempdir().unwrap());
        directory.write_file("penguins.csv", PENGUINS);
        directory
    }

    fn path(&self) -> &Path {
        self.0.path()
    }

    fn write_file(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path().join(name), contents).unwrap();
    }

    fn read_file(&self, name: &str) -> String {
        fs::read_to_string(self.path().join(name)).unwrap()
    }

    fn build_command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_antwood"));
        command.args(arguments.split_whitespace()).current_dir(self.path());
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn run(&self, arguments: &str) -> CommandOutput {
        self.build_command(arguments).output().unwrap().into()
    }

    /// Runs a command with `input` on a pipe to its standard input.
    fn run_with_input(&self, arguments: &str, input: &str) -> CommandOutput {
        let mut child = self.build_command(arguments).stdin(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        child.wait_with_output().unwrap().into()
    }

    /// The standard output of a command that must succeed.
    #[track_caller]
    fn run_and_get_stdout(&self, arguments: &str) -> String {
        let output = self.run(arguments);
        assert_eq!(output.exit_code, Some(0), "{}", output.stderr);
        output.stdout
    }

    #[track_caller]
    fn run_and_parse_json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.run_and_get_stdout(&format!("{arguments} --json"))).unwrap()
    }

    #[track_caller]
    fn assert_fails(&self, arguments: &str, expected_exit_code: i32, expected_fragments: &[&str]) {
        let CommandOutput { exit_code, stdout, stderr } = self.run(arguments);
        assert!(
            exit_code == Some(expected_exit_code) && stdout.is_empty(),
            "{exit_code:?}: {stdout}{stderr}"
        );
        assert!(expected_fragments.iter().all(|fragment| stderr.contains(fragment)), "{stderr}");
    }
}
