//! Builds a [`Model`](antwood_core::Model) from the tree that a learner found.

mod binary_tree;
mod column_specs;
mod model_builder;
mod node_totals;
#[cfg(test)]
mod tests;

pub use binary_tree::BinaryTreeBuilder;
pub use model_builder::ModelBuilder;
pub use node_totals::{NodeTotals, compute_dot_product};
