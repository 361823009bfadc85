//! Explanations and reason codes.

use antwood::{Explanation, Predicted, Table, Values};
use numpy::IntoPyArray;
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::error::to_exception;
use crate::frame::Frame;
use crate::model::Model;
use crate::options::{Settings, parse_read_options};

/// A column's name, its numbers or codes, and the levels of those codes. A negative code is missing.
type ColumnArray = (String, Py<PyAny>, Option<Vec<String>>);

/// The result of `job` on the model's columns of `frame`, and the reader's warnings.
fn run_on_table<T: Send>(
    py: Python,
    model: &Model,
    frame: &mut Frame,
    settings: Settings,
    job: impl FnOnce(&Table) -> antwood::Result<T> + Send,
) -> PyResult<(T, Vec<String>)> {
    let (frame, read_options) = (frame.take()?, parse_read_options(settings).map_err(to_exception)?);
    let read_and_run = || {
        let batch = frame.read_new_data(&read_options, model.0.columns())?;
        Ok((job(&batch.table)?, batch.notes))
    };
    py.detach(read_and_run).map_err(to_exception)
}

fn serialize_explanation(explanation: Explanation, read_notes: Vec<String>) -> PyResult<String> {
    let explanation = Explanation { notes: [read_notes, explanation.notes].concat(), ..explanation };
    serde_json::to_string(&explanation).map_err(|error| PyValueError::new_err(error.to_string()))
}

/// The explanation of one row, as JSON.
#[pyfunction]
pub fn explain(
    py: Python,
    model: &Model,
    frame: &mut Frame,
    settings: Settings,
    row: usize,
) -> PyResult<String> {
    let job = |table: &Table| antwood::explain(&model.0, table, row);
    let (explanation, read_notes) = run_on_table(py, model, frame, settings, job)?;
    serialize_explanation(explanation, read_notes)
}

/// The columns of the table of reason codes, and the warnings.
#[pyfunction]
pub fn reasons(
    py: Python,
    model: &Model,
    frame: &mut Frame,
    settings: Settings,
    top: usize,
) -> PyResult<(Vec<ColumnArray>, Vec<String>)> {
    let job = |table: &Table| antwood::reasons(&model.0, table, top);
    let (Predicted { table, notes }, read_notes) = run_on_table(py, model, frame, settings, job)?;
    let convert_column = |column: antwood::Column| match column.values {
        Values::Categories(categories) => {
            let codes: Vec<i32> = categories.codes.into_iter().map(u32::cast_signed).collect();
            Ok((column.name, codes.into_pyarray(py).into_py_any(py)?, Some(categories.levels)))
        }
        Values::Numbers(cells) | Values::Dates(cells) | Values::Times(cells) => {
            Ok((column.name, cells.into_pyarray(py).into_py_any(py)?, None))
        }
    };
    let columns = table.into_columns().into_iter().map(convert_column).collect::<PyResult<_>>()?;
    Ok((columns, [read_notes, notes].concat()))
}

/// Calls `answer` with the text of each question, and returns the explanation as JSON.
#[pyfunction]
pub fn ask(model: &Model, settings: Settings, answer: &Bound<PyAny>) -> PyResult<String> {
    let (read_options, mut callback_error) = (parse_read_options(settings).map_err(to_exception)?, None);
    let explanation = antwood::ask(&model.0, &read_options, |question| {
        let lines = [question.remarks, vec![question.text + " "]].concat();
        let reply = answer.call1((lines.join("\n"),)).and_then(|reply| reply.extract());
        Ok(reply.map_err(|error| callback_error = Some(error)).ok())
    });
    callback_error.map_or_else(|| serialize_explanation(explanation.map_err(to_exception)?, Vec::new()), Err)
}
