//! Sums between rows and bins, for a matrix that lists the bins of each row.
//!
//! Each row and each bin has a *cell* of `width` floats, which is a multiple of [`CELL_ALIGNMENT`].

use super::kernel;

/// The floats of a cell are added this many at a time, or more.
pub const CELL_ALIGNMENT: usize = 4;

/// The bins of each row, in compressed sparse row format.
#[derive(Default)]
pub struct SparseBins {
    /// Where each row starts in `bins`, and then where the last ends.
    pub row_starts: Vec<usize>,
    pub bins: Vec<u32>,
}

impl SparseBins {
    #[inline(always)]
    fn get_row(&self, row: usize) -> &[u32] {
        &self.bins[self.row_starts[row]..self.row_starts[row + 1]]
    }
}

#[inline(always)]
fn add_cell<const WIDTH: usize>(mut sum: [f32; WIDTH], cell: [f32; WIDTH]) -> [f32; WIDTH] {
    for lane in 0..WIDTH {
        sum[lane] += cell[lane];
    }
    sum
}

/// Calls `$function::<WIDTH>(arguments, part_count)`, where a cell has `part_count` parts of `WIDTH` floats.
macro_rules! specialize_width {
    ($width:expr, $function:ident($($argument:expr),*)) => {
        match $width {
            4 => $function::<4>($($argument),*, 1),
            8 => $function::<8>($($argument),*, 1),
            12 => $function::<12>($($argument),*, 1),
            width if width.is_multiple_of(16) => $function::<16>($($argument),*, width / 16),
            width => $function::<CELL_ALIGNMENT>($($argument),*, width / CELL_ALIGNMENT),
        }
    };
}

/// The width of a cell that holds `float_count` floats.
pub fn choose_cell_width(float_count: usize) -> usize {
    float_count.next_multiple_of(if float_count <= 12 { CELL_ALIGNMENT } else { 16 })
}

kernel! {
    /// Adds the cell of each of `rows` to each of its bins in `histogram`, and to `totals`.
    pub fn scatter_to_bins(
        _simd,
        matrix: &SparseBins,
        rows: &[u32],
        row_cells: &[f32],
        histogram: &mut [f32],
        totals: &mut [f32],
    ) {
        specialize_width!(totals.len(), scatter_parts(matrix, rows, row_cells, histogram, totals))
    }
}

#[inline(always)]
fn scatter_parts<const WIDTH: usize>(
    matrix: &SparseBins,
    rows: &[u32],
    row_cells: &[f32],
    histogram: &mut [f32],
    totals: &mut [f32],
    part_count: usize,
) {
    let (row_cells, histogram) = (row_cells.as_chunks::<WIDTH>().0, histogram.as_chunks_mut::<WIDTH>().0);
    for (part, totals) in totals.as_chunks_mut::<WIDTH>().0.iter_mut().enumerate().take(part_count) {
        // Short partial sums lose fewer digits.
        for rows in rows.chunks(128) {
            let mut partial_sum = [0.0; WIDTH];
            for &row in rows {
                let cell = row_cells[row as usize * part_count + part];
                partial_sum = add_cell(partial_sum, cell);
                for &bin in matrix.get_row(row as usize) {
                    let sum = &mut histogram[bin as usize * part_count + part];
                    *sum = add_cell(*sum, cell);
                }
            }
            *totals = add_cell(*totals, partial_sum);
        }
    }
}

kernel! {
    /// Sets the cell of every row to `offsets` plus the cells of its bins.
    pub fn gather_from_bins(_simd, matrix: &SparseBins, bin_cells: &[f32], offsets: &[f32], row_cells: &mut [f32]) {
        specialize_width!(offsets.len(), gather_parts(matrix, bin_cells, offsets, row_cells))
    }
}

#[inline(always)]
fn gather_parts<const WIDTH: usize>(
    matrix: &SparseBins,
    bin_cells: &[f32],
    offsets: &[f32],
    row_cells: &mut [f32],
    part_count: usize,
) {
    let (bin_cells, offsets) = (bin_cells.as_chunks::<WIDTH>().0, offsets.as_chunks::<WIDTH>().0);
    for (row, parts) in row_cells.as_chunks_mut::<WIDTH>().0.chunks_exact_mut(part_count).enumerate() {
        for (part, (output, &offset)) in parts.iter_mut().zip(offsets).enumerate() {
            let mut sum = offset;
            for &bin in matrix.get_row(row) {
                sum = add_cell(sum, bin_cells[bin as usize * part_count + part]);
            }
            *output = sum;
        }
    }
}
