//! The tree shape. The ants search crisp trees, whose leaves are the means of their rows. The thresholds are
//! then refined on raw values, and widened into ramps that blend neighbouring leaves.

mod blend;
mod growth;
mod leaf_values;
mod model_conversion;
mod pruning;
mod ramps;
mod routed_tree;
mod search;
mod stages;
#[cfg(test)]
mod tests;
mod threshold_refiner;

pub use stages::TreeLearner;
