//! The SIMD hot loops. They do not allocate, and `tests.rs` has a reference implementation of each.
//!
//! Every kernel works on 16 lanes whatever the processor's vector width, and none uses fused
//! multiply-add. Sums therefore have one order, and every instruction set gives the same bits.
//!
//! A row's *gate* is the fraction of it that a split sends to the right child. Its *path weight* at a node
//! is the fraction of it that reaches the node.

mod activations;
mod dispatch;
mod gate_replacement;
mod gradient_sampling;
mod histogram;
mod linear_algebra;
mod math;
mod ramp_scan;
mod row_set;
mod row_vector;
mod sparse_bins;
#[cfg(test)]
pub mod test_cases;
#[cfg(test)]
mod tests;

pub use activations::SplitActivations;
pub use dispatch::SimdDispatcher;
pub(crate) use dispatch::kernel;
pub use gate_replacement::{DescendantSplit, GateValue};
pub use gradient_sampling::{GradientSampling, NodeRows};
pub use histogram::{Histogram, HistogramBuilder};
pub use linear_algebra::GramScratch;
pub use math::{BlockedSum, compute_exp, compute_ln};
pub use ramp_scan::{BinPositions, MAX_NUMERIC_BINS, RampScanOptions, RampScanScratch};
pub use row_set::RowSet;
pub use row_vector::{Derivatives, LANES, RowVector, SimdBlock};
pub use sparse_bins::{SparseBins, choose_cell_width};
