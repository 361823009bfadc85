//! A fitted model, and prediction.

use std::ops::Range;
use std::path::PathBuf;

use antwood::options::Options;
use antwood::{Column, ColumnKind, ColumnSpec, FitOptions, Table, Unseen, Values};
use numpy::ndarray::{ArrayView2, s};
use numpy::{PyArray1, PyArray2, PyArrayMethods, PyReadonlyArray1, PyUntypedArrayMethods};
use pyo3::prelude::*;
use pyo3::types::{PyList, PyType};

use crate::error::to_exception;
use crate::frame::Frame;
use crate::matrix::extract_columns;
use crate::options::{KEYWORD_SYNTAX, Settings, parse_read_options};

/// Rows of floats are converted to a table in chunks of this size, so that the copy stays in the cache.
const CHUNK_ROW_COUNT: usize = 4096;

#[pyclass(frozen, module = "antwood._native")]
pub struct Model(pub antwood::Model);

/// The output buffer: each row's class index, or else its class probabilities or predicted number.
enum PredictionBuffer<'a> {
    Classes(&'a mut [i64]),
    Outputs(&'a mut [f64]),
}

impl Model {
    /// The flat array that `job` fills. NumPy allocates it, since it requests huge pages from the system.
    fn fill_array<'py, T: Send>(
        &self,
        py: Python<'py>,
        row_count: usize,
        as_classes: bool,
        job: impl FnOnce(&mut PredictionBuffer) -> antwood::Result<T> + Send,
    ) -> PyResult<(Bound<'py, PyAny>, T)> {
        let run_job = |mut buffer: PredictionBuffer| {
            if row_count > CHUNK_ROW_COUNT { py.detach(|| job(&mut buffer)) } else { job(&mut buffer) }
                .map_err(to_exception)
        };
        if as_classes {
            let array = PyArray1::zeros(py, row_count, false);
            let result = run_job(PredictionBuffer::Classes(array.readwrite().as_slice_mut()?))?;
            Ok((array.into_any(), result))
        } else {
            let array = PyArray1::zeros(py, row_count * self.0.target().output_count(), false);
            let result = run_job(PredictionBuffer::Outputs(array.readwrite().as_slice_mut()?))?;
            Ok((array.into_any(), result))
        }
    }

    /// Writes the predictions for `table` to `buffer`, from the row index `start`.
    fn predict_into(
        &self,
        table: &Table,
        start: usize,
        buffer: &mut PredictionBuffer,
    ) -> antwood::Result<Vec<Unseen>> {
        match buffer {
            PredictionBuffer::Classes(class_indices) => {
                let (classes, unseen) = self.0.classify(table)?;
                class_indices[start..].iter_mut().zip(classes).for_each(|(slot, class)| *slot = class.into());
                Ok(unseen)
            }
            PredictionBuffer::Outputs(outputs) => self.0.predict_into(
                table,
                &mut outputs[start * self.0.target().output_count()..]
                    [..table.rows() * self.0.target().output_count()],
            ),
        }
    }

    /// Predicts in chunks. `copy_columns` returns the model's columns for a range of rows.
    fn predict_floats<'py>(
        &self,
        py: Python<'py>,
        row_count: usize,
        as_classes: bool,
        copy_columns: impl Fn(Range<usize>) -> Vec<Vec<f64>> + Sync,
    ) -> PyResult<Bound<'py, PyAny>> {
        let build_column = |(spec, cells): (&ColumnSpec, _)| Column::new(&spec.name, Values::Numbers(cells));
        let job = |buffer: &mut PredictionBuffer| {
            for chunk in (0..row_count)
                .step_by(CHUNK_ROW_COUNT)
                .map(|start| start..row_count.min(start + CHUNK_ROW_COUNT))
            {
                let columns =
                    self.0.columns().iter().zip(copy_columns(chunk.clone())).map(build_column).collect();
                self.predict_into(&Table::with_rows(columns, chunk.len())?, chunk.start, buffer)?;
            }
            Ok(())
        };
        Ok(self.fill_array(py, row_count, as_classes, job)?.0)
    }

    /// `None` unless `matrix` is an aligned array of `T` with `column_count` columns and at least one row.
    fn try_predict_matrix<'py, T: numpy::Element + Copy + Into<f64>>(
        &self,
        matrix: &Bound<'py, PyAny>,
        column_count: usize,
        column_indices: &[usize],
        as_classes: bool,
    ) -> Option<PyResult<Bound<'py, PyAny>>> {
        let readable = matrix.cast::<PyArray2<T>>().ok()?.try_readonly().ok()?;
        let view: ArrayView2<T> = readable.is_aligned().then(|| readable.as_array())?;
        let is_compatible = view.nrows() > 0
            && view.ncols() == column_count
            && column_indices.iter().all(|&index| index < column_count);
        let copy_columns = |rows: Range<usize>| extract_columns(view.slice(s![rows, ..]), column_indices);
        is_compatible.then(|| self.predict_floats(matrix.py(), view.nrows(), as_classes, copy_columns))
    }

    /// `None` unless `vectors` is a list of the model's columns as doubles, with no missing value that needs
    /// a warning.
    fn try_predict_vectors<'py>(
        &self,
        vectors: &Bound<'py, PyAny>,
        as_classes: bool,
    ) -> Option<PyResult<Bound<'py, PyAny>>> {
        let readable: Vec<PyReadonlyArray1<f64>> = vectors.cast::<PyList>().ok()?.extract().ok()?;
        let views = readable.iter().map(|vector| vector.is_aligned().then(|| vector.as_array()));
        let views = views.collect::<Option<Vec<_>>>()?;
        let row_count = views.first()?.len();
        let is_compatible = views.len() == self.0.columns().len()
            && views.iter().zip(self.0.columns()).all(|(view, spec)| {
                view.len() == row_count
                    && (spec.had_gaps || !view.fold(false, |has_nan, cell| has_nan | cell.is_nan()))
            });
        let copy_columns =
            |rows: Range<usize>| views.iter().map(|view| view.slice(s![rows.clone()]).to_vec()).collect();
        is_compatible.then(|| self.predict_floats(vectors.py(), row_count, as_classes, copy_columns))
    }
}

#[pymethods]
impl Model {
    #[new]
    fn from_json(json: &str) -> PyResult<Self> {
        antwood::Model::from_json(json).map(Self).map_err(to_exception)
    }

    #[staticmethod]
    fn load(path: PathBuf) -> PyResult<Self> {
        antwood::Model::load(path).map(Self).map_err(to_exception)
    }

    fn save(&self, path: PathBuf) -> PyResult<()> {
        self.0.save(path).map_err(to_exception)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (String,)) {
        (py.get_type::<Self>(), (self.0.to_json(),))
    }

    fn __str__(&self) -> String {
        antwood::to_text(&self.0)
    }

    #[getter]
    fn learner(&self) -> &str {
        &self.0.provenance().learner
    }

    #[getter]
    fn classes(&self) -> Vec<String> {
        self.0.target().classes.clone()
    }

    /// For each of the model's classes, the index of the first of `labels` that normalises to it.
    fn find_classes(&self, labels: Vec<String>) -> Vec<Option<usize>> {
        let normalized_labels: Vec<_> =
            labels.iter().map(|label| antwood::text::matching::normalize_text(label)).collect();
        self.0
            .target()
            .classes
            .iter()
            .map(|class| normalized_labels.iter().position(|label| label == class))
            .collect()
    }

    #[getter]
    fn columns(&self) -> Vec<String> {
        self.0.columns().iter().map(|column| column.name.clone()).collect()
    }

    #[getter]
    fn conditions(&self) -> usize {
        self.0.conditions()
    }

    #[getter]
    fn hint(&self) -> Option<String> {
        antwood::format_fit_hint(&self.0, &FitOptions::with_option_syntax(KEYWORD_SYNTAX))
    }

    #[getter]
    fn importances(&self) -> Vec<f64> {
        antwood::importances(&self.0)
    }

    /// The flat array of predictions for `frame`, and the warnings. `classes` selects class indices.
    fn predict<'py>(
        &self,
        py: Python<'py>,
        frame: &mut Frame,
        settings: Settings,
        classes: bool,
    ) -> PyResult<(Bound<'py, PyAny>, Vec<String>)> {
        let (frame, read_options) = (frame.take()?, parse_read_options(settings).map_err(to_exception)?);
        let batch =
            py.detach(|| frame.read_new_data(&read_options, self.0.columns())).map_err(to_exception)?;
        let job = |buffer: &mut PredictionBuffer| {
            let unseen = self.predict_into(&batch.table, 0, buffer)?;
            antwood::build_unseen_value_warnings(&self.0, &batch.table, &unseen)
        };
        let (predictions, unseen_notes) = self.fill_array(py, batch.table.rows(), classes, job)?;
        Ok((predictions, [batch.notes, unseen_notes].concat()))
    }

    /// The fast path of `predict` for floats, which need no parsing: a matrix with the model's columns
    /// at `positions`, or a list of just those columns. Returns `None` for any other input.
    fn predict_matrix<'py>(
        &self,
        matrix: &Bound<'py, PyAny>,
        width: usize,
        positions: Vec<usize>,
        classes: bool,
    ) -> PyResult<Option<Bound<'py, PyAny>>> {
        let is_plain_number =
            |spec: &ColumnSpec| spec.kind == ColumnKind::Number && spec.gap_spellings.is_empty();
        if !self.0.columns().iter().all(is_plain_number) {
            return Ok(None);
        }
        self.try_predict_matrix::<f64>(matrix, width, &positions, classes)
            .or_else(|| self.try_predict_matrix::<f32>(matrix, width, &positions, classes))
            .or_else(|| self.try_predict_vectors(matrix, classes))
            .transpose()
    }
}
