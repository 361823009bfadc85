//! The calls that the Spark adapter makes, on the driver and on each partition.

use antwood::cluster::{self, Request};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::error::to_exception;
use crate::frame::Frame;
use crate::interrupt::run_interruptible;
use crate::model::Model;
use crate::options::{Settings, parse_read_options, parse_with_read_options};

/// `engine(request, columns)` returns the bytes of each partition's summary.
#[pyfunction]
pub fn fit_partitions(
    py: Python,
    engine: Py<PyAny>,
    target: &str,
    settings: Settings,
) -> PyResult<(Model, Vec<String>)> {
    let (read_options, options) = parse_with_read_options(settings).map_err(to_exception)?;
    // The exception of `engine` is raised in place of the error that it causes.
    let mut engine_error = None;
    let run_request = |Request { bytes, columns }: &Request| {
        let summaries = Python::attach(|py| engine.call1(py, (&bytes[..], columns.clone()))?.extract(py));
        summaries.map_err(|error| {
            engine_error = Some(error);
            antwood::Error::data("the engine failed")
        })
    };
    let fitted =
        run_interruptible(py, |control| cluster::fit(run_request, &read_options, target, &options, control));
    let fitted = engine_error.map_or(fitted, Err)?;
    Ok((Model(fitted.model), fitted.notes))
}

#[pyclass(module = "antwood._native")]
pub struct PartitionSummary(Option<cluster::Summary>);

fn create_finished_error() -> PyErr {
    PyValueError::new_err("this summary is finished")
}

#[pymethods]
impl PartitionSummary {
    #[new]
    fn new(request: &[u8], settings: Settings, partition: u32) -> PyResult<Self> {
        let read_options = parse_read_options(settings).map_err(to_exception)?;
        Ok(Self(Some(cluster::Summary::new(request, &read_options, partition).map_err(to_exception)?)))
    }

    fn add(&mut self, batch: &mut Frame) -> PyResult<()> {
        self.0.as_mut().ok_or_else(create_finished_error)?.add(batch.take()?).map_err(to_exception)
    }

    fn finish(&mut self) -> PyResult<Vec<u8>> {
        self.0.take().ok_or_else(create_finished_error)?.into_bytes().map_err(to_exception)
    }
}
