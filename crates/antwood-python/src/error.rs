//! Converts errors to Python exceptions.

use antwood::{Error, ErrorKind};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::options::KEYWORD_SYNTAX;

/// An `OSError` for an I/O error, and a `ValueError` for any other.
pub fn to_exception(error: Error) -> PyErr {
    let message = error.format(KEYWORD_SYNTAX);
    match error.kind() {
        ErrorKind::Io(kind) => std::io::Error::new(kind, message).into(),
        ErrorKind::Usage | ErrorKind::Data => PyValueError::new_err(message),
    }
}
