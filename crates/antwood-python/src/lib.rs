//! The extension module of the Python package. It only converts arguments and results.

mod cluster;
mod command;
mod decision;
mod error;
mod explanation;
mod export;
mod frame;
mod interrupt;
mod jobs;
mod matrix;
mod model;
mod options;
mod render;
mod validation;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::cluster::{PartitionSummary, fit_partitions};
    #[pymodule_export]
    use super::command::run_command;
    #[pymodule_export]
    use super::decision::{DecisionAnalysis, DecisionDialog, DecisionProblem};
    #[pymodule_export]
    use super::explanation::{ask, explain, reasons};
    #[pymodule_export]
    use super::export::export;
    #[pymodule_export]
    use super::frame::Frame;
    #[pymodule_export]
    use super::jobs::{describe, fit, reduce};
    #[pymodule_export]
    use super::model::Model;
    #[pymodule_export]
    use super::render::Shown;
    #[pymodule_export]
    use super::validation::{compare, evaluate, evaluate_model, save_page};
}
