//! Fitting, reducing and describing a frame.

use antwood::options::Options;
use antwood::{ReadOptions, Roles};
use pyo3::prelude::*;

use crate::error::to_exception;
use crate::frame::Frame;
use crate::interrupt::run_interruptible;
use crate::model::Model;
use crate::options::{KEYWORD_SYNTAX, Settings, parse_with_read_options};

/// The fitted model, and the warnings.
#[pyfunction]
pub fn fit(
    py: Python,
    frame: &mut Frame,
    target: &str,
    settings: Settings,
) -> PyResult<(Model, Vec<String>)> {
    let frame = frame.take()?;
    let (read_options, options) = parse_with_read_options(settings).map_err(to_exception)?;
    let fitted =
        run_interruptible(py, |control| antwood::fit_from(frame, &read_options, target, &options, control))?;
    Ok((Model(fitted.model), fitted.notes))
}

/// The JSON output of `antwood reduce`.
#[pyfunction]
pub fn reduce(py: Python, frame: &mut Frame, target: &str, settings: Settings) -> PyResult<String> {
    let frame = frame.take()?;
    let (read_options, options) = parse_with_read_options(settings).map_err(to_exception)?;
    let reduction = run_interruptible(py, |control| {
        antwood::reduce_from(frame, &read_options, target, &options, control)
    })?;
    Ok(serde_json::json!(reduction).to_string())
}

/// The `columns` in the JSON output of `antwood describe`.
#[pyfunction]
pub fn describe(py: Python, frame: &mut Frame) -> PyResult<String> {
    let (frame, read_options) = (frame.take()?, ReadOptions::with_option_syntax(KEYWORD_SYNTAX));
    let roles = Roles { detects_group: true, ..Roles::default() };
    let reading = py.detach(|| frame.read_table(&read_options, &roles)).map_err(to_exception)?;
    Ok(serde_json::json!(reading.columns()).to_string())
}
