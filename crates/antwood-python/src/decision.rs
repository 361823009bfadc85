//! Decision analysis.

use std::path::PathBuf;

use antwood::decision::{self, Analysis, Confusion, DecideOptions, Dialog, Problem, View};
use antwood::options::OptionValue;
use antwood::{Error, Result};
use pyo3::prelude::*;

use crate::error::to_exception;
use crate::options::{Settings, parse_options};

/// The name of each test, with the JSON evaluation report of its classifier.
type Reports = Vec<(String, String)>;

fn parse_confusion_matrices(reports: &Reports) -> Result<Vec<(&str, Confusion)>> {
    reports.iter().map(|(test, report)| Ok((&**test, Confusion::from_json(report)?))).collect()
}

fn parse_view(name: &str) -> Result<View> {
    View::parse(name).map_err(|choices| Error::usage(format!("the picture must be {choices}")))
}

#[pyclass(frozen, module = "antwood._native")]
pub struct DecisionProblem(Problem);

impl DecisionProblem {
    fn run_job<T: Send>(
        &self,
        py: Python,
        settings: Settings,
        job: fn(&Problem, &DecideOptions) -> Result<T>,
    ) -> PyResult<T> {
        parse_options(&settings)
            .and_then(|options| py.detach(|| job(&self.0, &options)))
            .map_err(to_exception)
    }
}

#[pymethods]
impl DecisionProblem {
    #[staticmethod]
    fn load(py: Python, path: PathBuf, reports: Reports) -> PyResult<Self> {
        py.detach(|| Problem::load_with(path, &parse_confusion_matrices(&reports)?))
            .map(Self)
            .map_err(to_exception)
    }

    #[staticmethod]
    fn parse(py: Python, text: &str, reports: Reports) -> PyResult<Self> {
        py.detach(|| Problem::parse_with(text, &parse_confusion_matrices(&reports)?))
            .map(Self)
            .map_err(to_exception)
    }

    fn value(&self, py: Python, settings: Settings) -> PyResult<f64> {
        self.run_job(py, settings, Problem::value)
    }

    fn analyse(&self, py: Python, settings: Settings) -> PyResult<DecisionAnalysis> {
        self.run_job(py, settings, Problem::analyse).map(DecisionAnalysis)
    }

    fn dialog(&self, py: Python, settings: Settings) -> PyResult<DecisionDialog> {
        self.run_job(py, settings, Problem::dialog).map(DecisionDialog)
    }
}

#[pyclass(frozen, module = "antwood._native")]
pub struct DecisionAnalysis(Analysis);

#[pymethods]
impl DecisionAnalysis {
    fn to_json(&self) -> String {
        serde_json::json!(self.0).to_string()
    }

    fn to_text(&self) -> String {
        decision::to_text(&self.0)
    }

    fn to_html(&self) -> String {
        decision::to_html(&self.0)
    }

    fn to_html_fragment(&self) -> String {
        decision::to_html_fragment(&self.0)
    }

    fn to_svg(&self, picture: &str) -> PyResult<String> {
        parse_view(picture)
            .and_then(|view| decision::picture(&self.0, view))
            .map(|picture| picture.to_svg())
            .map_err(to_exception)
    }

    fn save(&self, py: Python, path: PathBuf, picture: Option<&str>) -> PyResult<()> {
        py.detach(|| decision::save(&self.0, picture.map(parse_view).transpose()?, path))
            .map_err(to_exception)
    }
}

#[pyclass(module = "antwood._native")]
pub struct DecisionDialog(Dialog);

#[pymethods]
impl DecisionDialog {
    fn to_json(&self) -> String {
        serde_json::json!(self.0.situation()).to_string()
    }

    fn to_text(&self) -> String {
        decision::situation_text(&self.0.situation())
    }

    fn answer(&mut self, answer: &str) -> PyResult<()> {
        self.0.answer(answer).map_err(to_exception)
    }

    fn back(&mut self) -> bool {
        self.0.back()
    }
}
