//! Crisp trees that partition the rows, grown from histograms. The teacher and the tree shape share them.

mod bin_matrix;
mod candidates;
mod node;
mod row_cells;
mod subtree;

pub use bin_matrix::BinMatrix;
pub use node::{NodeScanner, ScanBuffers, ScannedNode};
pub use row_cells::{LeafLoss, RowCells, partition_rows};
pub use subtree::{NodeRef, Subtree};
