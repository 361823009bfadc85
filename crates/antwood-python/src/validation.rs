//! Evaluation and model comparison.

use std::path::PathBuf;
use std::sync::atomic::{AtomicU32, Ordering};

use antwood::report::{Document, build_comparison_document, build_evaluation_document};
use antwood::{Control, EvaluateOptions, FitOptions, TestColumns};
use pyo3::prelude::*;
use serde_json::{Value, json};

use crate::error::to_exception;
use crate::frame::Frame;
use crate::interrupt::run_interruptible;
use crate::model::Model;
use crate::options::{KEYWORD_SYNTAX, Settings, extract_options, parse_with_read_options};

/// A report as JSON, as text and as HTML.
type RenderedReport = (String, String, String);

fn render_report(json: &Value, document: &Document) -> RenderedReport {
    (json.to_string(), document.to_text(), document.to_page().to_html())
}

#[pyfunction]
pub fn evaluate(
    py: Python,
    frame: &mut Frame,
    target: &str,
    mut settings: Settings,
) -> PyResult<RenderedReport> {
    let validation = extract_options(&mut settings).map_err(to_exception)?;
    let frame = frame.take()?;
    let (read_options, options) = parse_with_read_options(settings).map_err(to_exception)?;
    let evaluation = run_interruptible(py, |control| {
        antwood::evaluate_from(frame, &read_options, target, &options, &validation, control)
    })?;
    Ok(render_report(&json!(evaluation), &build_evaluation_document(&evaluation)))
}

#[pyfunction]
pub fn evaluate_model(
    py: Python,
    model: &Model,
    frame: &mut Frame,
    target: String,
    mut settings: Settings,
) -> PyResult<RenderedReport> {
    let EvaluateOptions { group, .. } = extract_options(&mut settings).map_err(to_exception)?;
    let frame = frame.take()?;
    let (read_options, FitOptions { weight, count, .. }) =
        parse_with_read_options(settings).map_err(to_exception)?;
    let columns = TestColumns { target: Some(target), weight, count, group };
    let evaluation = py
        .detach(|| antwood::evaluate_model_from(&model.0, frame, &read_options, &columns))
        .map_err(to_exception)?;
    Ok(render_report(&json!(evaluation), &build_evaluation_document(&evaluation)))
}

/// The report, and each candidate's model. `progress` is called with the completed fraction, at most once
/// for each percent.
#[pyfunction]
pub fn compare(
    py: Python,
    frame: &mut Frame,
    target: &str,
    mut settings: Settings,
    progress: Option<Py<PyAny>>,
) -> PyResult<(RenderedReport, Vec<Model>)> {
    let validation = extract_options(&mut settings).map_err(to_exception)?;
    let compare_options = extract_options(&mut settings).map_err(to_exception)?;
    let frame = frame.take()?;
    let (read_options, options) = parse_with_read_options(settings).map_err(to_exception)?;
    let last_reported_percent = AtomicU32::new(0);
    let report_progress = |completed_fraction: f64| {
        let percent = (100.0 * completed_fraction) as u32;
        if let Some(callback) = &progress
            && last_reported_percent.fetch_max(percent, Ordering::Relaxed) < percent
        {
            Python::attach(|py| {
                if let Err(error) = callback.call1(py, (completed_fraction,)) {
                    error.write_unraisable(py, Some(callback.bind(py)));
                }
            });
        }
    };
    let comparison = run_interruptible(py, |control| {
        let control = Control { progress: Some(&report_progress), ..control };
        antwood::compare_from(frame, &read_options, target, &options, &validation, &compare_options, control)
    })?;
    let report = render_report(&json!(comparison), &build_comparison_document(&comparison, KEYWORD_SYNTAX));
    Ok((report, comparison.candidates.into_iter().map(|candidate| Model(candidate.model)).collect()))
}

#[pyfunction]
pub fn save_page(path: PathBuf, html: &str) -> PyResult<()> {
    antwood::write_atomically(&path, |file| file.write_all(html.as_bytes())).map_err(to_exception)
}
