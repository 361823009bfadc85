//! A bit set of rows.

use fearless_simd::prelude::*;

use super::{LANES, RowVector, kernel};

/// A set of row indices, with one bit per row.
#[derive(Clone, Debug, Default)]
pub struct RowSet {
    words: Vec<u64>,
}

impl RowSet {
    /// An empty set that can hold the indices below `row_count`.
    pub fn new(row_count: usize) -> Self {
        Self { words: vec![0; row_count.div_ceil(64)] }
    }

    #[inline]
    pub fn set(&mut self, row: usize, is_member: bool) {
        let word = &mut self.words[row / 64];
        *word = *word & !(1 << (row % 64)) | u64::from(is_member) << (row % 64);
    }

    #[inline]
    pub fn contains(&self, row: usize) -> bool {
        self.words[row / 64] >> (row % 64) & 1 == 1
    }

    /// Clears the set, and resizes it for `row_count` rows.
    #[inline]
    pub(super) fn reset(&mut self, row_count: usize) {
        self.words.clear();
        self.words.resize(row_count.div_ceil(64), 0);
    }

    /// Inserts the rows of `block` whose bits are set in `lane_mask`.
    #[inline]
    pub(super) fn insert_block(&mut self, block: usize, lane_mask: u64) {
        self.words[block * LANES / 64] |= lane_mask << (block * LANES % 64);
    }

    /// Replaces `rows` with the members, in ascending order.
    pub fn collect_rows(&self, rows: &mut Vec<u32>) {
        rows.clear();
        for (index, mut word) in self.words.iter().copied().enumerate() {
            rows.extend((0..word.count_ones()).map(|_| {
                let bit = word.trailing_zeros();
                word &= word - 1;
                index as u32 * 64 + bit
            }));
        }
    }
}

kernel! {
    /// Sets `active_rows` to the rows for which `path_weights × weights` is positive.
    pub fn find_active_rows(simd, path_weights: &RowVector, weights: &RowVector, active_rows: &mut RowSet) {
        active_rows.reset(path_weights.len());
        for (block, (path_weight, weight)) in path_weights.blocks.iter().zip(&weights.blocks).enumerate() {
            let lane_mask = (path_weight.load(simd) * weight.load(simd)).simd_gt(0.0).to_bitmask();
            active_rows.insert_block(block, lane_mask);
        }
    }
}
