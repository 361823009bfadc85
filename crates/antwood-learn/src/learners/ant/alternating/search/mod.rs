//! The search over tree structures on binned columns.

mod ant;
mod column_sampling;
mod context;
mod reoptimizer;
mod stages;

#[cfg(test)]
pub use ant::RoundRobinSlice;
pub use context::SearchContext;
