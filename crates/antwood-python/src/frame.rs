//! Builds a frame for the reader from NumPy arrays or an Arrow stream.

use antwood::{Categories, Values};
use numpy::PyReadonlyArray1;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3_arrow::PyRecordBatchReader;

use crate::error::to_exception;

/// The name of the table in messages.
const SOURCE_NAME: &str = "X";

/// Columns that are added one at a time, and then consumed by one job.
#[pyclass(module = "antwood._native")]
pub struct Frame(Option<antwood::Frame>);

fn create_consumed_error() -> PyErr {
    PyValueError::new_err("this frame has already been consumed")
}

impl Frame {
    pub fn take(&mut self) -> PyResult<antwood::Frame> {
        self.0.take().ok_or_else(create_consumed_error)
    }

    fn get_mut(&mut self) -> PyResult<&mut antwood::Frame> {
        self.0.as_mut().ok_or_else(create_consumed_error)
    }
}

#[pymethods]
impl Frame {
    #[new]
    fn new(rows: usize) -> Self {
        Self(Some(antwood::Frame::new(SOURCE_NAME, rows)))
    }

    /// The columns of an object that has `__arrow_c_stream__`, under these `names`.
    #[staticmethod]
    fn from_arrow(table: PyRecordBatchReader, names: Vec<String>) -> PyResult<Self> {
        let batches = table.into_reader()?;
        let mut frame = antwood::Frame::from_arrow(SOURCE_NAME, batches).map_err(to_exception)?;
        frame.rename(names);
        Ok(Self(Some(frame)))
    }

    /// Adds numbers, or dates as seconds since 1970. NaN is missing.
    fn add_numbers(&mut self, name: &str, cells: PyReadonlyArray1<f64>, are_dates: bool) -> PyResult<()> {
        let cells = cells.as_array().to_vec();
        self.get_mut()?
            .push(name, if are_dates { Values::Dates(cells) } else { Values::Numbers(cells) })
            .map_err(to_exception)
    }

    /// Adds codes into `levels`, where a negative one is missing. If `ordered` is `None`, they are text
    /// whose type the reader infers; otherwise they are categories.
    fn add_levels(
        &mut self,
        name: &str,
        codes: PyReadonlyArray1<i64>,
        levels: Vec<String>,
        ordered: Option<bool>,
    ) -> PyResult<()> {
        let codes =
            codes.as_array().iter().map(|&code| code.try_into().unwrap_or(Categories::MISSING)).collect();
        let categories =
            Categories { levels, codes, ordered: ordered == Some(true), ..Categories::default() };
        match ordered {
            Some(_) => self.get_mut()?.push(name, Values::Categories(categories)),
            None => self.get_mut()?.push_text(name, categories),
        }
        .map_err(to_exception)
    }

    /// The final column names, which a model will use.
    fn settle_names(&mut self) -> PyResult<Vec<String>> {
        Ok(self.get_mut()?.settle_names())
    }
}
