//! The unit of rows that prediction processes at once.

use std::ops::Range;

/// Small enough that the path weights of every node of a typical model fit in the L1 cache.
pub const BLOCK_SIZE: usize = 128;

/// Up to [`BLOCK_SIZE`] rows of a table.
pub enum RowBlock<'a> {
    Contiguous(Range<usize>),
    Indexed(&'a [usize]),
}

/// The `cells` at the indices `rows`, padded with the default value.
#[inline(always)]
pub fn gather_block<T: Copy + Default>(cells: &[T], rows: &[usize]) -> [T; BLOCK_SIZE] {
    let mut gathered = [T::default(); BLOCK_SIZE];
    for (output, &row) in gathered.iter_mut().zip(rows) {
        *output = cells[row];
    }
    gathered
}
