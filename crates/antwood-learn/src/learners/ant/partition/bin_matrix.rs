//! Some binned columns by row, with their bins numbered consecutively.
//!
//! A bin that holds most rows of its column is not stored. Its sums are the totals minus the other bins'.

use std::ops::Range;

use crate::kernels::{SimdDispatcher, SparseBins};
use crate::learners::ant::binning::BinnedColumn;

/// The rows are shuffled, so this many suffice to find a bin that holds most of them.
const MAX_ROWS_FOR_DOMINANT_BIN: usize = 1000;

/// One column of a [`BinMatrix`].
pub struct MatrixColumn {
    /// An index into the binned columns.
    pub index: usize,
    /// Its bins in a histogram.
    pub bins: Range<usize>,
    /// The one among `bins` that is not stored.
    dominant_bin: Option<usize>,
}

pub struct BinMatrix {
    dispatcher: SimdDispatcher,
    sparse_bins: SparseBins,
    pub columns: Vec<MatrixColumn>,
    pub bin_count: usize,
}

fn find_dominant_bin(column: &BinnedColumn) -> Option<usize> {
    let bins = &column.bins[..column.bins.len().min(MAX_ROWS_FOR_DOMINANT_BIN)];
    let mut counts = vec![0; column.bin_count()];
    bins.iter().for_each(|&bin| counts[usize::from(bin)] += 1);
    counts.iter().position(|&count| 2 * count > bins.len())
}

impl BinMatrix {
    /// The matrix of those `all_columns` that are at `indices`.
    pub fn new(
        dispatcher: SimdDispatcher,
        all_columns: &[BinnedColumn],
        indices: impl IntoIterator<Item = usize>,
        row_count: usize,
    ) -> Self {
        let mut bin_count = 0;
        let create_column = |index: usize| {
            let start = bin_count;
            bin_count += all_columns[index].bin_count();
            let dominant_bin = find_dominant_bin(&all_columns[index]).map(|bin| start + bin);
            MatrixColumn { index, bins: start..bin_count, dominant_bin }
        };
        let columns: Vec<MatrixColumn> = indices.into_iter().map(create_column).collect();
        let sources: Vec<(&[u16], usize, usize)> = columns
            .iter()
            .map(|column| {
                (
                    &all_columns[column.index].bins[..],
                    column.bins.start,
                    column.dominant_bin.unwrap_or(usize::MAX),
                )
            })
            .collect();
        let (mut bins, mut row_starts, mut length) = (Vec::new(), vec![0], 0);
        for row in 0..row_count {
            bins.resize(length + sources.len(), 0);
            for &(column_bins, start, dominant_bin) in &sources {
                let bin = start + usize::from(column_bins[row]);
                bins[length] = bin as u32;
                length += usize::from(bin != dominant_bin);
            }
            row_starts.push(length);
        }
        Self { dispatcher, sparse_bins: SparseBins { row_starts, bins }, columns, bin_count }
    }

    /// The sum of the `row_cells` of `rows` in each bin, and their total. A cell has `width` floats.
    pub fn build_histogram(&self, rows: &[u32], row_cells: &[f32], width: usize) -> (Vec<f32>, Vec<f32>) {
        let (mut histogram, mut totals) = (vec![0.0; self.bin_count * width], vec![0.0; width]);
        self.dispatcher.scatter_to_bins(&self.sparse_bins, rows, row_cells, &mut histogram, &mut totals);
        for column in &self.columns {
            let Some(dominant_bin) = column.dominant_bin else { continue };
            for (lane, total) in totals.iter().enumerate() {
                let other_sum: f32 = column.bins.clone().map(|bin| histogram[bin * width + lane]).sum();
                histogram[dominant_bin * width + lane] = total - other_sum;
            }
        }
        (histogram, totals)
    }

    /// Sets each of `row_cells` to `offsets` plus the `bin_cells` of its row. Overwrites `bin_cells`.
    pub fn sum_bin_cells(&self, bin_cells: &mut [f32], mut offsets: Vec<f32>, row_cells: &mut [f32]) {
        let width = offsets.len();
        for column in &self.columns {
            let Some(dominant_bin) = column.dominant_bin else { continue };
            for (lane, offset) in offsets.iter_mut().enumerate() {
                let dominant_value = bin_cells[dominant_bin * width + lane];
                *offset += dominant_value;
                column.bins.clone().for_each(|bin| bin_cells[bin * width + lane] -= dominant_value);
            }
        }
        self.dispatcher.gather_from_bins(&self.sparse_bins, bin_cells, &offsets, row_cells);
    }
}
