//! Renders models and explanations as text, SVG, PNG and HTML. No code here depends on a model's learner.
//!
//! Each module imports only those before it: [`graphics`], [`document`], [`model`], [`explanation`].

pub mod document;
pub mod explanation;
pub mod graphics;
pub mod model;

pub use model::to_text;
