//! Turns the best tree into a model: refines its thresholds on raw values, prunes it, and refits it on all
//! rows if the training set is a sample.

mod full_data;
mod model_conversion;
mod pruning;
mod refine;
mod threshold_refiner;

pub use full_data::refit_on_full_data;
pub use model_conversion::convert_to_model;
#[cfg(test)]
pub use pruning::prune_tree;
pub use refine::refine_on_raw_values;
