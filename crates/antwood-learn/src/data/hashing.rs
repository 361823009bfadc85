//! Hashes of cells and rows that depend only on their contents.

use antwood_core::{Column, Values};
use rayon::prelude::*;

/// The number of rows that one parallel task hashes.
const ROWS_PER_TASK: usize = 4096;

/// An integer that is equal for equal cells. All NaNs have one key, and so do 0 and -0.
pub fn get_cell_key(values: &Values, row: usize) -> u64 {
    match values {
        Values::Numbers(cells) | Values::Dates(cells) | Values::Times(cells) => {
            if cells[row].is_nan() {
                u64::MAX
            } else {
                (cells[row] + 0.0).to_bits()
            }
        }
        Values::Categories(categories) => u64::from(categories.codes[row]),
    }
}

/// Mixes `value` into `hash`. It is defined here because it must give the same order in every build.
pub fn combine_hash(hash: u64, value: u64) -> u64 {
    let mixed = (hash.rotate_left(23) ^ value).wrapping_add(0x9e37_79b9_7f4a_7c15);
    let product = u128::from(mixed) * 0xd6e8_feb8_6659_fd93;
    (product >> 64) as u64 ^ product as u64
}

fn hash_text(text: &str) -> u64 {
    text.bytes().map(u64::from).fold(0, combine_hash)
}

/// Hashes the cells of one column, together with its name.
pub struct CellHasher<'a> {
    pub column: &'a Column,
    name_hash: u64,
    /// A level's code depends on the order of the rows, but its text does not.
    level_hashes: Vec<u64>,
}

impl<'a> CellHasher<'a> {
    pub fn new(column: &'a Column) -> Self {
        let level_hashes = match &column.values {
            Values::Categories(categories) => {
                categories.levels.iter().map(|level| hash_text(level)).collect()
            }
            _ => Vec::new(),
        };
        Self { column, name_hash: hash_text(&column.name), level_hashes }
    }

    #[inline]
    pub fn hash_cell(&self, row: usize) -> u64 {
        let key = get_cell_key(&self.column.values, row);
        let content = self.level_hashes.get(key as usize).copied().unwrap_or(key);
        // After one round, the differences between hashes are so alike across columns that sums collide.
        combine_hash(combine_hash(self.name_hash, content), 0)
    }
}

/// For each of `rows`, the wrapping sum of its cell hashes. A sum does not depend on the order of the
/// columns, and one of them can be subtracted from it.
pub fn hash_rows(hashers: &[CellHasher], rows: &[usize]) -> Vec<u64> {
    let mut hashes = vec![0_u64; rows.len()];
    hashes.par_chunks_mut(ROWS_PER_TASK).zip(rows.par_chunks(ROWS_PER_TASK)).for_each(|(hashes, rows)| {
        for hasher in hashers {
            hashes
                .iter_mut()
                .zip(rows)
                .for_each(|(hash, &row)| *hash = hash.wrapping_add(hasher.hash_cell(row)));
        }
    });
    hashes
}
