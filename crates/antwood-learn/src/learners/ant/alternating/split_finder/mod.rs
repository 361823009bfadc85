//! Finds the best condition of each binned column at one node, from histograms of the derivatives.

mod column_scanner;
mod feasibility;
mod finder;

pub use finder::SplitFinder;
