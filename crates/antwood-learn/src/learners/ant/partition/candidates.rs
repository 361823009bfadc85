//! Finds the crisp splits of a node from its histogram.
//!
//! Every split is a prefix of some order of a column's bins. The prefix sums of all columns are collected
//! first, so that one vectorized pass computes all their losses.

use std::ops::Range;

use super::bin_matrix::MatrixColumn;
use super::{BinMatrix, LeafLoss};
use crate::kernels::{LANES, MAX_NUMERIC_BINS, SimdDispatcher};
use crate::learners::ant::binned_condition::{BinnedCondition, BinnedPredicate, SplitCandidate};
use crate::learners::ant::binning::{BinMapper, BinnedColumn};
use crate::learners::ant::objective::Objective;

/// With several outputs, the levels of a column are ordered by each of this many.
const MAX_LEVEL_ORDERS: usize = 4;

/// One order of the non-empty bins of a column.
struct BinOrder {
    /// An index into the binned columns.
    column_index: usize,
    /// Its range in [`ScanBuffers::bins`]. The split at an index sends the bins up to it left.
    range: Range<usize>,
}

/// Reusable buffers. The vectors are parallel, with an element per bin of each order.
#[derive(Default)]
pub struct ScanBuffers {
    orders: Vec<BinOrder>,
    bins: Vec<usize>,
    /// Per float of a cell, its total over each prefix.
    prefix_totals: Vec<Vec<f32>>,
    losses: Vec<f32>,
    /// The non-empty bins of one column.
    column_bins: Vec<usize>,
    keyed_bins: Vec<(f32, usize)>,
}

/// The fields are those of a `NodeScanner` and of one node.
pub struct CandidateScanner<'a> {
    pub dispatcher: SimdDispatcher,
    pub columns: &'a [BinnedColumn],
    pub matrix: &'a BinMatrix,
    pub leaf_loss: &'a LeafLoss,
    pub objective: &'a Objective,
    pub min_leaf_rows: f64,
    pub required_signs: &'a [f64],
    pub histogram: &'a [f32],
    pub totals: &'a [f32],
    pub node_loss: f64,
}

impl CandidateScanner<'_> {
    /// The best split on each column that has a feasible one, in descending order of penalized gain.
    pub fn find_best_candidates(&self, buffers: &mut ScanBuffers) -> Vec<SplitCandidate> {
        self.compute_losses(self.matrix.columns.iter(), buffers);
        let find_best = |orders: &[BinOrder]| {
            let mut best = (f32::MAX, None);
            for order in orders {
                self.visit_feasible_splits(order, buffers, |index, loss, penalty| {
                    let cost = loss + penalty * self.leaf_loss.dispersion as f32;
                    if cost < best.0 {
                        best = (cost, Some((order, index, penalty)));
                    }
                });
            }
            best.1.map(|(order, index, penalty)| self.create_candidate(order, index, penalty, buffers))
        };
        let mut candidates = Vec::with_capacity(self.matrix.columns.len());
        candidates
            .extend(buffers.orders.chunk_by(|a, b| a.column_index == b.column_index).filter_map(find_best));
        candidates.sort_by(|a, b| b.penalized_gain.total_cmp(&a.penalized_gain));
        candidates
    }

    /// The best feasible splits on the binned column at `column_index`: as many as a numeric one can have.
    pub fn list_column_candidates(
        &self,
        column_index: usize,
        buffers: &mut ScanBuffers,
    ) -> Vec<SplitCandidate> {
        self.compute_losses(
            self.matrix.columns.iter().filter(|column| column.index == column_index),
            buffers,
        );
        let mut splits = Vec::new();
        for order in &buffers.orders {
            self.visit_feasible_splits(order, buffers, |index, loss, penalty| {
                splits.push((loss + penalty * self.leaf_loss.dispersion as f32, order, index, penalty));
            });
        }
        splits.sort_by(|a, b| a.0.total_cmp(&b.0));
        let best_splits = splits.into_iter().take(MAX_NUMERIC_BINS);
        best_splits
            .map(|(_, order, index, penalty)| self.create_candidate(order, index, penalty, buffers))
            .collect()
    }

    /// Fills `buffers` with the orders of `columns`, and the loss of each prefix.
    fn compute_losses<'c>(&self, columns: impl Iterator<Item = &'c MatrixColumn>, buffers: &mut ScanBuffers) {
        let (width, prior_sums) = (self.totals.len(), &self.leaf_loss.prior_sums);
        buffers.orders.clear();
        buffers.bins.clear();
        buffers.prefix_totals.resize(1 + prior_sums.len(), Vec::new());
        buffers.prefix_totals.iter_mut().for_each(Vec::clear);
        // A synthetic row has weight but no count. Subtraction leaves rounding error in an empty bin.
        let min_weight = 1e-4 * self.totals[1] + 1e-3;
        let mut bins = std::mem::take(&mut buffers.column_bins);
        for column in columns {
            let histogram = &self.histogram[column.bins.start * width..column.bins.end * width];
            bins.resize(column.bins.len(), 0);
            let mut length = 0;
            for (bin, cell) in histogram.chunks_exact(width).enumerate() {
                bins[length] = bin;
                length += usize::from((cell[0] > 0.5) | (cell[1] > min_weight));
            }
            bins.truncate(length);
            if length < 2 {
                continue;
            }
            if let BinMapper::Levels { .. } = self.columns[column.index].mapper {
                self.push_level_orders(column.index, histogram, &mut bins, buffers);
                continue;
            }
            self.push_order(column.index, histogram, &bins, buffers);
            if bins[length - 1] == column.bins.len() - 1 && length > 2 {
                bins.rotate_right(1);
                self.push_order(column.index, histogram, &bins, buffers);
            }
        }
        buffers.column_bins = bins;
        let padded_length = buffers.bins.len().next_multiple_of(LANES);
        buffers.prefix_totals.iter_mut().for_each(|totals| totals.resize(padded_length, 0.0));
        buffers.losses.resize(padded_length, 0.0);
        let prior_sums: Vec<f32> = prior_sums.iter().map(|&sum| sum as f32).collect();
        self.dispatcher.compute_split_losses(
            self.leaf_loss.loss,
            self.leaf_loss.error_penalty as f32,
            &buffers.prefix_totals[1..],
            &self.totals[1..],
            &prior_sums,
            &mut buffers.losses,
        );
    }

    fn push_order(&self, column_index: usize, histogram: &[f32], bins: &[usize], buffers: &mut ScanBuffers) {
        let (width, start) = (self.totals.len(), buffers.bins.len());
        buffers.orders.push(BinOrder { column_index, range: start..start + bins.len() });
        buffers.bins.extend_from_slice(bins);
        for (lane, prefix_totals) in buffers.prefix_totals.iter_mut().enumerate() {
            let mut total = 0.0;
            prefix_totals.extend(bins.iter().map(move |bin| {
                total += histogram[bin * width + lane];
                total
            }));
        }
    }

    /// Orders the levels by their mean. With one output, some prefix is the best of all subsets (Fisher 1958).
    fn push_level_orders(
        &self,
        column_index: usize,
        histogram: &[f32],
        bins: &mut [usize],
        buffers: &mut ScanBuffers,
    ) {
        if bins.len() == 2 {
            return self.push_order(column_index, histogram, bins, buffers);
        }
        let (width, output_count) = (self.totals.len(), self.leaf_loss.prior_sums.len() - 1);
        // The output after the last is their sum, which stands for the first class.
        let get_sum = |cell: &[f32], output: usize| {
            if output < output_count { cell[2 + output] } else { cell[2..].iter().sum() }
        };
        let prior_weight = self.leaf_loss.prior_sums[0] as f32 + 1e-9;
        let compute_deviation = |bin: usize, output: usize| {
            let cell = &histogram[bin * width..][..width];
            let deviation = get_sum(cell, output) - cell[1] * get_sum(self.totals, output) / self.totals[1];
            (deviation, cell[1].max(0.0) + prior_weight)
        };
        let mut outputs = vec![(0.0_f32, 0)];
        if output_count > 1 {
            let compute_variance = |output| -> f32 {
                let deviations = bins.iter().map(|&bin| compute_deviation(bin, output));
                deviations.map(|(deviation, weight)| deviation * deviation / weight).sum()
            };
            outputs = (0..=output_count).map(|output| (compute_variance(output), output)).collect();
            outputs.sort_by(|a, b| b.0.total_cmp(&a.0));
        }
        for &(_, output) in outputs.iter().take(MAX_LEVEL_ORDERS) {
            buffers.keyed_bins.clear();
            buffers.keyed_bins.extend(bins.iter().map(|&bin| {
                let (deviation, weight) = compute_deviation(bin, output);
                (deviation / weight, bin)
            }));
            buffers.keyed_bins.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
            bins.iter_mut().zip(&buffers.keyed_bins).for_each(|(bin, &(_, sorted_bin))| *bin = sorted_bin);
            self.push_order(column_index, histogram, bins, buffers);
        }
    }

    /// Calls `visit` with the index, the loss and the penalty of each feasible split of `order`.
    #[inline(always)]
    fn visit_feasible_splits(
        &self,
        order: &BinOrder,
        buffers: &ScanBuffers,
        mut visit: impl FnMut(usize, f32, f32),
    ) {
        let (column, Range { start, end }) = (&self.columns[order.column_index], order.range.clone());
        let (counts, min_count) =
            (&buffers.prefix_totals[0][start..end - 1], self.min_leaf_rows as f32 - 1e-3);
        let mut indices = start + counts.partition_point(|&count| count < min_count)
            ..start + counts.partition_point(|&count| self.totals[0] - count >= min_count);
        let (bins, missing_bin) = (&buffers.bins, column.get_missing_bin());
        let is_levels = matches!(column.mapper, BinMapper::Levels { .. });
        if !is_levels && bins[start] == missing_bin {
            // The order that ends with the missing values already splits them from the rest.
            indices.start = indices.start.max(start + 1);
        }
        let is_term = matches!(column.mapper, BinMapper::Memberships { .. });
        let threshold_penalty =
            self.objective.compute_ramp_penalty(if is_term { 2 } else { missing_bin }, 1) as f32;
        let required_sign = self.required_signs.get(order.column_index).map_or(0.0, |&sign| sign as f32);
        for index in indices {
            let penalty = if is_levels {
                self.objective.compute_subset_penalty(index + 1 - start, end - start) as f32
            } else if bins[index + 1] == missing_bin {
                self.objective.compute_ramp_penalty(2, 1) as f32
            } else {
                // A declared term is split only where its membership passes one half.
                if is_term && !(bins[index] + 1..=bins[index + 1]).contains(&(MAX_NUMERIC_BINS / 2)) {
                    continue;
                }
                if required_sign != 0.0 {
                    let [weight, sum] = [1, 2].map(|lane| buffers.prefix_totals[lane][index]);
                    if required_sign * (self.totals[2] * weight - sum * self.totals[1]) < 0.0 {
                        continue;
                    }
                }
                threshold_penalty
            };
            visit(index, buffers.losses[index], penalty);
        }
    }

    fn create_candidate(
        &self,
        order: &BinOrder,
        index: usize,
        penalty: f32,
        buffers: &ScanBuffers,
    ) -> SplitCandidate {
        let (column, bins) = (&self.columns[order.column_index], &buffers.bins);
        let missing_bin = column.get_missing_bin();
        let predicate = if matches!(column.mapper, BinMapper::Levels { .. }) || bins[index + 1] == missing_bin
        {
            BinnedPredicate::BinSubset(bins[index + 1..order.range.end].iter().copied().collect())
        } else {
            let from = match column.mapper {
                BinMapper::Memberships { .. } => MAX_NUMERIC_BINS / 2 - 1,
                // The middle of a run of empty bins generalizes best.
                _ => bins[index].midpoint(bins[index + 1] - 1),
            };
            BinnedPredicate::Ramp {
                from,
                to: from + 1,
                missing_goes_right: bins[order.range.end - 1] == missing_bin,
            }
        };
        let split_loss =
            (f64::from(buffers.losses[index]) - 2.0 * self.leaf_loss.prior_loss) / self.leaf_loss.dispersion;
        SplitCandidate {
            condition: BinnedCondition { column: order.column_index, predicate },
            penalized_gain: (self.node_loss - split_loss) as f32 - penalty,
            penalty,
            is_inverted: false,
        }
    }
}
