//! Exports a model as SQL, Python or JavaScript.
//!
//! A model is lowered to one intermediate representation (`ir`), which performs prediction's arithmetic in
//! prediction's order. Each backend prints it, and adds code that converts that language's values to the
//! program's inputs.

mod ir;
mod script;
mod sql;
mod syntax;

pub use script::{to_embeddable_javascript, to_javascript, to_python};
pub use sql::{Dialect, SqlOptions, to_sql};
