//! Sums of gradients and Hessians per bin, for the rows that reach one node.

use super::{GradientSampling, LANES, NodeRows, RowSet, RowVector, SimdBlock, SimdDispatcher, kernel};

/// Columns summed in one pass. Consecutive rows often share a bin, which chains their additions, so
/// this keeps four independent chains in flight.
const GROUP_SIZE: usize = 4;
/// The cells after each histogram, so that a group's histograms fall in different cache sets.
const PADDING_CELLS: usize = 8;

/// One column's sums, per bin and output.
#[derive(Clone, Copy)]
pub struct Histogram<'a> {
    cells: &'a [f32],
    cell_width: usize,
    /// The floats from one batch of outputs to the next.
    batch_stride: usize,
    pub output_count: usize,
}

impl Histogram<'_> {
    /// `[Σ path weight × gradient, Σ path weight² × Hessian]`.
    #[inline(always)]
    pub fn get_sums(&self, bin: usize, output: usize) -> [f32; 2] {
        let (batch, lane) = (2 * output / LANES, 2 * output % LANES);
        let offset = batch * self.batch_stride + bin * self.cell_width + lane;
        [self.cells[offset], self.cells[offset + 1]]
    }
}

/// Reusable buffers for one node's rows and their histograms.
///
/// A row's gradients and Hessians are interleaved in a cell of 2, 8 or 16 lanes, so that one vector
/// addition adds them all to a bin. More than eight outputs take several batches.
#[derive(Default)]
pub struct HistogramBuilder {
    sampled_rows: RowSet,
    sampling_weights: RowVector,
    rows: Vec<u32>,
    row_cells: Vec<SimdBlock>,
    bin_cells: Vec<SimdBlock>,
    output_count: usize,
    cell_width: usize,
}

/// The first `length` floats of `blocks`, which grows if it is too short.
fn reserve_floats(blocks: &mut Vec<SimdBlock>, length: usize) -> &mut [f32] {
    if blocks.len() * LANES < length {
        blocks.resize(length.div_ceil(LANES), SimdBlock::default());
    }
    &mut bytemuck::cast_slice_mut(blocks)[..length]
}

impl HistogramBuilder {
    fn batch_count(&self) -> usize {
        (2 * self.output_count).div_ceil(self.cell_width)
    }

    /// Samples `node_rows`, and packs the derivatives of each sampled row into a cell.
    pub fn gather_rows(
        &mut self,
        dispatcher: SimdDispatcher,
        node_rows: NodeRows,
        sampling: GradientSampling,
    ) {
        let NodeRows { path_weights, derivatives, .. } = node_rows;
        dispatcher.sample_rows_by_gradient(
            node_rows,
            sampling,
            &mut self.sampled_rows,
            &mut self.sampling_weights,
        );
        self.sampled_rows.collect_rows(&mut self.rows);
        self.output_count = derivatives.gradients.len();
        self.cell_width = match self.output_count {
            1 => 2,
            2..=4 => 8,
            _ => LANES,
        };
        let (cell_width, batch_count) = (self.cell_width, self.batch_count());
        let batch_length = self.rows.len() * cell_width;
        let cells = reserve_floats(&mut self.row_cells, batch_count * batch_length);
        let sampling_weights = &self.sampling_weights[..];
        let length = sampling_weights.len();
        let path_weights = path_weights.map(|path_weights| &path_weights[..length]);
        for (output, (gradients, hessians)) in
            derivatives.gradients.iter().zip(&derivatives.hessians).enumerate()
        {
            let (gradients, hessians) = (&gradients[..length], &hessians[..length]);
            let (batch, lane) = (2 * output / LANES, 2 * output % LANES);
            for (cell, &row) in cells[batch * batch_length..].chunks_exact_mut(cell_width).zip(&self.rows) {
                let row = row as usize;
                let path_weight = path_weights.map_or(1.0, |path_weights| path_weights[row]);
                let scale = path_weight * sampling_weights[row];
                let pair = [gradients[row] * scale, hessians[row] * scale * path_weight];
                cell[lane..lane + 2].copy_from_slice(&pair);
            }
        }
    }

    /// Builds the histogram of the gathered rows for each of `columns`, and passes it to `visit`.
    /// `get_bins` returns a column's bin for each row, and its bin count.
    pub fn build_histograms<'a>(
        &mut self,
        dispatcher: SimdDispatcher,
        columns: &[usize],
        get_bins: impl Fn(usize) -> (&'a [u16], usize),
        mut visit: impl FnMut(usize, Histogram),
    ) {
        let (cell_width, batch_count) = (self.cell_width, self.batch_count());
        let max_bin_count = columns.iter().map(|&column| get_bins(column).1).max().unwrap_or(0);
        let (batch_length, histogram_length) =
            (self.rows.len() * cell_width, (max_bin_count + PADDING_CELLS) * cell_width);
        let row_cells = reserve_floats(&mut self.row_cells, batch_count * batch_length);
        let bin_cells = reserve_floats(&mut self.bin_cells, batch_count * GROUP_SIZE * histogram_length);
        for group in columns.chunks(GROUP_SIZE) {
            let mut group_bins: [&[u16]; GROUP_SIZE] = [&[]; GROUP_SIZE];
            for (batch, histograms) in bin_cells.chunks_exact_mut(GROUP_SIZE * histogram_length).enumerate() {
                for (index, &column) in group.iter().enumerate() {
                    let (bins, bin_count) = get_bins(column);
                    group_bins[index] = bins;
                    histograms[index * histogram_length..][..bin_count * cell_width].fill(0.0);
                }
                let cells = &row_cells[batch * batch_length..][..batch_length];
                dispatcher.scatter_rows(
                    &group_bins[..group.len()],
                    &self.rows,
                    cells,
                    cell_width,
                    histograms,
                );
            }
            for (index, &column) in group.iter().enumerate() {
                let cells = &bin_cells[index * histogram_length..];
                visit(
                    column,
                    Histogram {
                        cells,
                        cell_width,
                        batch_stride: GROUP_SIZE * histogram_length,
                        output_count: self.output_count,
                    },
                );
            }
        }
    }
}

kernel! {
    /// Adds the cell of each of `rows` to its bin in the histogram of each of `columns`.
    fn scatter_rows(
        _simd,
        columns: &[&[u16]],
        rows: &[u32],
        cells: &[f32],
        cell_width: usize,
        histograms: &mut [f32],
    ) {
        match cell_width {
            2 => scatter_cells::<2>(columns, rows, cells, histograms),
            8 => scatter_cells::<8>(columns, rows, cells, histograms),
            _ => scatter_cells::<LANES>(columns, rows, cells, histograms),
        }
    }
}

#[inline(always)]
fn scatter_cells<const WIDTH: usize>(
    columns: &[&[u16]],
    rows: &[u32],
    cells: &[f32],
    histograms: &mut [f32],
) {
    let cells = cells.as_chunks::<WIDTH>().0;
    let histograms = histograms.as_chunks_mut::<WIDTH>().0;
    match *columns {
        [a] => scatter_group([a], rows, cells, histograms),
        [a, b] => scatter_group([a, b], rows, cells, histograms),
        [a, b, c] => scatter_group([a, b, c], rows, cells, histograms),
        [a, b, c, d] => scatter_group([a, b, c, d], rows, cells, histograms),
        _ => unreachable!("a group has one to four columns"),
    }
}

#[inline(always)]
fn scatter_group<const WIDTH: usize, const COLUMN_COUNT: usize>(
    mut columns: [&[u16]; COLUMN_COUNT],
    rows: &[u32],
    cells: &[[f32; WIDTH]],
    histograms: &mut [[f32; WIDTH]],
) {
    // With equal lengths, one bounds check per row covers every column of the group.
    let length = columns[0].len();
    for column in &mut columns {
        *column = &column[..length];
    }
    let mut chunks = histograms.chunks_exact_mut(histograms.len() / GROUP_SIZE);
    let mut histograms: [_; COLUMN_COUNT] =
        std::array::from_fn(|_| chunks.next().expect("each column has a histogram"));
    for (&row, &cell) in rows.iter().zip(cells) {
        for (column, histogram) in columns.iter().zip(histograms.iter_mut()) {
            let bin = &mut histogram[usize::from(column[row as usize])];
            let mut sums = *bin;
            for (sum, addend) in sums.iter_mut().zip(cell) {
                *sum += addend;
            }
            *bin = sums;
        }
    }
}
