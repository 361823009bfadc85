//! A node's rows, histogram and split candidates.

use std::sync::Arc;

use super::candidates::CandidateScanner;
pub use super::candidates::ScanBuffers;
use super::{BinMatrix, LeafLoss, RowCells, partition_rows};
use crate::kernels::SimdDispatcher;
use crate::learners::ant::binned_condition::{BinnedCondition, SplitCandidate};
use crate::learners::ant::binning::BinnedColumn;
use crate::learners::ant::objective::Objective;

/// It is immutable, so that trees can share it.
pub struct ScannedNode {
    pub rows: Vec<u32>,
    /// The total of its rows' cells.
    totals: Vec<f32>,
    /// Their total in each bin. Empty if it is faster to rebuild than to keep.
    histogram: Vec<f32>,
    /// Its penalized loss as a leaf, in nats.
    pub loss: f64,
    /// The best split on each column that has one.
    pub candidates: Vec<SplitCandidate>,
    sum_count: usize,
}

impl ScannedNode {
    pub fn get_count(&self) -> f64 {
        self.totals[0].into()
    }

    pub fn get_sums(&self) -> Vec<f64> {
        self.totals[1..=self.sum_count].iter().copied().map(f64::from).collect()
    }
}

/// Creates the nodes of trees on one set of rows and targets.
#[derive(Clone, Copy)]
pub struct NodeScanner<'a> {
    pub dispatcher: SimdDispatcher,
    pub columns: &'a [BinnedColumn],
    pub matrix: &'a BinMatrix,
    pub cells: &'a RowCells,
    pub leaf_loss: &'a LeafLoss,
    pub objective: &'a Objective,
    /// The minimum count of a child.
    pub min_leaf_rows: f64,
    /// By binned column, the sign that the right mean minus the left must have, or 0. It may be empty.
    pub required_signs: &'a [f64],
}

impl NodeScanner<'_> {
    pub fn scan_root(&self, rows: Vec<u32>, buffers: &mut ScanBuffers) -> Arc<ScannedNode> {
        let (histogram, totals) = self.build_histogram(&rows);
        self.create_node(rows, histogram, totals, buffers)
    }

    /// The children of `parent` under `condition`.
    pub fn split_node(
        &self,
        parent: &ScannedNode,
        condition: &BinnedCondition,
        buffers: &mut ScanBuffers,
    ) -> [Arc<ScannedNode>; 2] {
        let mut rows = self.partition(&parent.rows, condition);
        let smaller_side = usize::from(rows[1].len() < rows[0].len());
        rows.swap(0, smaller_side);
        let [smaller_rows, larger_rows] = rows;
        let (smaller_histogram, smaller_totals) = self.build_histogram(&smaller_rows);
        let subtract =
            |whole: &[f32], part: &[f32]| whole.iter().zip(part).map(|(whole, part)| whole - part).collect();
        // If the smaller child has nearly all the weight, the difference would be rounding error.
        let (larger_histogram, larger_totals) =
            if parent.histogram.is_empty() || smaller_totals[1] > 0.999 * parent.totals[1] {
                self.build_histogram(&larger_rows)
            } else {
                (subtract(&parent.histogram, &smaller_histogram), subtract(&parent.totals, &smaller_totals))
            };
        let mut children = [
            self.create_node(smaller_rows, smaller_histogram, smaller_totals, buffers),
            self.create_node(larger_rows, larger_histogram, larger_totals, buffers),
        ];
        children.swap(0, smaller_side);
        children
    }

    /// The `rows` that go left under `condition`, and those that go right.
    pub fn partition(&self, rows: &[u32], condition: &BinnedCondition) -> [Vec<u32>; 2] {
        let goes_right: Vec<bool> =
            condition.compute_bin_gates(self.columns).iter().map(|&gate| gate > 0.5).collect();
        let bins = &self.columns[condition.column].bins;
        partition_rows(rows, |row| goes_right[usize::from(bins[row])])
    }

    /// The best feasible splits of `node` on the binned column at `column_index`.
    pub fn list_column_candidates(
        &self,
        node: &ScannedNode,
        column_index: usize,
        buffers: &mut ScanBuffers,
    ) -> Vec<SplitCandidate> {
        let rebuilt = node.histogram.is_empty().then(|| self.build_histogram(&node.rows).0);
        self.create_candidate_scanner(rebuilt.as_ref().unwrap_or(&node.histogram), node)
            .list_column_candidates(column_index, buffers)
    }

    fn build_histogram(&self, rows: &[u32]) -> (Vec<f32>, Vec<f32>) {
        self.matrix.build_histogram(rows, &self.cells.cells, self.cells.width)
    }

    fn create_candidate_scanner<'b>(
        &'b self,
        histogram: &'b [f32],
        node: &'b ScannedNode,
    ) -> CandidateScanner<'b> {
        let Self { dispatcher, columns, matrix, leaf_loss, objective, min_leaf_rows, required_signs, .. } =
            *self;
        CandidateScanner {
            dispatcher,
            columns,
            matrix,
            leaf_loss,
            objective,
            min_leaf_rows,
            required_signs,
            histogram,
            totals: &node.totals,
            node_loss: node.loss,
        }
    }

    fn create_node(
        &self,
        rows: Vec<u32>,
        histogram: Vec<f32>,
        totals: Vec<f32>,
        buffers: &mut ScanBuffers,
    ) -> Arc<ScannedNode> {
        let sum_count = self.cells.sum_count;
        let mut node =
            ScannedNode { rows, totals, histogram: Vec::new(), loss: 0.0, candidates: Vec::new(), sum_count };
        let sums = node.get_sums();
        node.loss = self.leaf_loss.compute_loss(&sums, &self.leaf_loss.compute_prediction(&sums));
        if node.get_count() >= 2.0 * self.min_leaf_rows && node.rows.len() > 1 {
            node.candidates = self.create_candidate_scanner(&histogram, &node).find_best_candidates(buffers);
            if node.rows.len() * self.matrix.columns.len() > self.matrix.bin_count {
                node.histogram = histogram;
            }
        }
        Arc::new(node)
    }
}
