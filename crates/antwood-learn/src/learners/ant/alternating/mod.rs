//! The alternating shape. A row's score is a sum over all the splits that it reaches, with ramps of any width.
//!
//! Each directory imports only the files beside this one and the directories listed before it:
//!
//! - `optimizer/` fits the coefficients of a given tree, and evaluates the objective.
//! - `split_finder/` finds the best condition of each column at a node.
//! - `search/` grows a tree greedily, and has the ants rebuild parts of it.
//! - `postprocess/` refines the thresholds on raw values, prunes the tree, and converts it to a model.

mod gate_function;
mod optimizer;
mod postprocess;
mod search;
mod split_finder;
mod stages;
#[cfg(test)]
mod tests;

pub use stages::AlternatingLearner;
