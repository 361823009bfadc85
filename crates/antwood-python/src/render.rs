//! Renders a model as text, a picture or a page.

use std::path::PathBuf;

use antwood::ShowOptions;
use pyo3::prelude::*;

use crate::error::to_exception;
use crate::model::Model;
use crate::options::{Settings, parse_options};

/// One view of a model.
#[pyclass(frozen, module = "antwood._native")]
pub struct Shown {
    model: Py<Model>,
    options: ShowOptions,
}

impl Shown {
    fn with_renderer<T: Send>(
        &self,
        py: Python,
        render: impl FnOnce(antwood::Shown) -> antwood::Result<T> + Send,
    ) -> PyResult<T> {
        py.detach(|| render(antwood::show(&self.model.get().0, &self.options)?)).map_err(to_exception)
    }
}

#[pymethods]
impl Shown {
    #[new]
    fn new(py: Python, model: Py<Model>, settings: Settings) -> PyResult<Self> {
        let shown = Self { model, options: parse_options(&settings).map_err(to_exception)? };
        // Reject a view that does not apply to the model now, and not on first use.
        shown.with_renderer(py, |_| Ok(()))?;
        Ok(shown)
    }

    fn to_text(&self, py: Python) -> PyResult<String> {
        self.with_renderer(py, |renderer| Ok(renderer.to_text()))
    }

    fn to_svg(&self, py: Python) -> PyResult<String> {
        self.with_renderer(py, |renderer| Ok(renderer.to_picture().to_svg()))
    }

    fn to_png(&self, py: Python) -> PyResult<Vec<u8>> {
        self.with_renderer(py, |renderer| renderer.to_picture().to_png())
    }

    fn to_html(&self, py: Python) -> PyResult<String> {
        self.with_renderer(py, |renderer| Ok(renderer.to_page()?.to_html()))
    }

    fn save(&self, py: Python, path: PathBuf) -> PyResult<()> {
        self.with_renderer(py, |renderer| renderer.save(path))
    }
}
