//! The output of `evaluate` and `compare`: text or JSON, and optionally an HTML report.

use std::path::Path;

use antwood::report::Document;
use antwood::{Error, Result};
use serde::Serialize;

use crate::output::{print_json, print_text};
use crate::output_path::check_output_path;

/// Like [`check_output_path`], but also rejects a `path` without an HTML extension, and adds `hint`.
pub fn check_report_path(path: Option<&Path>, inputs: &[&Path], hint: &str) -> Result<()> {
    check_output_path(path, inputs)?;
    match path {
        Some(path) if !has_html_extension(path) => {
            Err(Error::usage(format!("-o writes an HTML report, so end {} in .html; {hint}", path.display())))
        }
        _ => Ok(()),
    }
}

pub fn has_html_extension(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| ["html", "htm"].iter().any(|html| extension.eq_ignore_ascii_case(html)))
}

/// Saves `document` to `html_path`, and prints it or the JSON of `result`. It prints even if saving fails.
pub fn write_report(
    document: &Document,
    result: &impl Serialize,
    html_path: Option<&Path>,
    as_json: bool,
) -> Result<()> {
    let save_result = html_path.map_or(Ok(()), |path| document.to_page().save(path));
    save_result.and(if as_json { print_json(result) } else { print_text(&document.to_text()) })
}
