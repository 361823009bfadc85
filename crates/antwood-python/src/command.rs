//! The entry point of the package's `antwood` console script.

use std::ffi::OsString;

use pyo3::prelude::*;

/// Runs the `antwood` command, and returns its exit code.
#[pyfunction]
pub fn run_command(py: Python, arguments: Vec<OsString>) -> u8 {
    py.detach(|| antwood_cli::run(arguments))
}
