//! Exports a model as SQL or code.

use antwood::options::OptionValue;
use antwood::{Error, Language};
use pyo3::prelude::*;

use crate::error::to_exception;
use crate::model::Model;
use crate::options::{Settings, parse_with_read_options};

#[pyfunction]
pub fn export(model: &Model, to: &str, settings: Settings) -> PyResult<String> {
    let (_, options) = parse_with_read_options(settings).map_err(to_exception)?;
    Language::parse(to)
        .map_err(|expected| Error::usage(format!("`to` takes {expected}")))
        .and_then(|language| antwood::export(&model.0, language, &options))
        .map_err(to_exception)
}
