//! Reports of antwood's results. Each result is converted to a [`Document`], which is then written as text
//! or as HTML.

pub mod decision;
mod description;
mod document;
mod reduction;
mod validation;

pub use description::build_description_document;
pub use document::Document;
pub use reduction::build_reduction_document;
pub use validation::{Report, build_comparison_document, build_evaluation_document};
