//! Estimates the probability that independent observations give identical rows.
//!
//! A table defines a grid with a cell for each combination of values. The probability that an occupied cell
//! holds a second observation is at most the fraction of similar cells that are occupied. That *occupancy* is
//! estimated from the distinct rows alone, so copying rows does not change it.

use foldhash::{HashMap, HashMapExt};
use rayon::prelude::*;

use super::distinct_rows::DistinctRows;
use super::hashing::CellHasher;

/// The number of leading distinct rows, which are a random sample, that estimate a frequency.
const SAMPLE_SIZE: usize = 1000;
/// The number of parallel tasks among which the columns are divided.
const TASK_COUNT: usize = 8;

/// The two estimates of the occupancy around one row.
#[derive(Clone, Copy)]
struct Occupancy {
    /// The probability of the row's values if the columns are independent.
    joint_probability: f64,
    /// The highest occupancy along one column, which also holds if the columns are correlated.
    max_along_column: f64,
}

impl Occupancy {
    const NO_COLUMNS: Self = Self { joint_probability: 1.0, max_along_column: 0.0 };

    fn merge(&mut self, other: Self) {
        self.joint_probability *= other.joint_probability;
        self.max_along_column = self.max_along_column.max(other.max_along_column);
    }
}

pub struct CollisionEstimator<'a> {
    rows: &'a DistinctRows<'a>,
    /// For each distinct row, an index into the targets. They are sorted, so that columns are read in order.
    sorted_indices: Vec<usize>,
    /// The same for the sample.
    sample_indices: Vec<usize>,
}

impl<'a> CollisionEstimator<'a> {
    pub fn new(rows: &'a DistinctRows<'a>) -> Self {
        let mut sorted_indices: Vec<usize> =
            (0..rows.distinct_count()).map(|position| rows.get_first_index(position)).collect();
        let sample_indices = sorted_indices[..sorted_indices.len().min(SAMPLE_SIZE)].to_vec();
        sorted_indices.sort_unstable();
        Self { rows, sorted_indices, sample_indices }
    }

    /// An upper estimate of the number of distinct rows that occur more than once by chance.
    pub fn estimate_collision_count(&self) -> f64 {
        let sample_total: f64 = self.estimate_probabilities(&self.sample_indices).iter().sum();
        sample_total * self.sorted_indices.len() as f64 / self.sample_indices.len() as f64
    }

    /// For each row at `indices`, an upper estimate of the probability that it occurs again by chance.
    pub fn estimate_probabilities(&self, indices: &[usize]) -> Vec<f64> {
        let DistinctRows { targets, hashers, row_hashes, .. } = self.rows;
        let target_variant_counts = self.count_matching_rows(indices, |index| row_hashes[index]);
        let estimate_columns = |hashers: &[CellHasher]| {
            let estimate_column = |hasher| self.estimate_column(hasher, indices, &target_variant_counts);
            merge_occupancies(hashers.iter().map(estimate_column), indices.len())
        };
        let tasks = hashers.par_chunks(hashers.len().div_ceil(TASK_COUNT).max(1));
        let occupancies = merge_occupancies(tasks.map(estimate_columns).collect::<Vec<_>>(), indices.len());

        let get_target_key = |index: usize| targets.values[index].to_bits();
        let target_counts = self.count_sample_values(get_target_key);
        let estimate_row = |((&index, occupancy), &variant_count): ((&usize, Occupancy), &u32)| {
            let independent = occupancy.joint_probability * self.sorted_indices.len() as f64;
            let of_features = independent.max(occupancy.max_along_column);
            // The target may be a function of the features, unless a row contradicts that.
            if variant_count == 1 {
                return of_features.min(1.0);
            }
            let (probability, odds) = self.estimate_frequency(&target_counts, get_target_key(index));
            (of_features * probability).max(f64::from(variant_count - 1) * odds).min(1.0)
        };
        indices.iter().zip(occupancies).zip(&target_variant_counts).map(estimate_row).collect()
    }

    /// `target_variant_counts` has, for each row at `indices`, the number of distinct rows with its features.
    fn estimate_column(
        &self,
        hasher: &CellHasher,
        indices: &[usize],
        target_variant_counts: &[u32],
    ) -> Vec<Occupancy> {
        let hash_cell = |index: usize| hasher.hash_cell(self.rows.targets.rows[index]);
        let hash_other_cells = |index: usize| self.rows.row_hashes[index].wrapping_sub(hash_cell(index));
        let (match_counts, value_counts) =
            (self.count_matching_rows(indices, hash_other_cells), self.count_sample_values(hash_cell));
        let estimate_row = |((&index, match_count), variant_count): ((&usize, u32), &u32)| {
            let (probability, odds) = self.estimate_frequency(&value_counts, hash_cell(index));
            // In a one-hot encoding, the column that is set implies the zeros.
            let may_be_implied = value_counts.len() <= 2 && probability > 0.5;
            Occupancy {
                joint_probability: if may_be_implied { 1.0 } else { probability },
                max_along_column: f64::from(match_count.saturating_sub(*variant_count)) * odds,
            }
        };
        indices.iter().zip(match_counts).zip(target_variant_counts).map(estimate_row).collect()
    }

    /// For each row at `indices`, the number of distinct rows with the same key, including itself.
    fn count_matching_rows(&self, indices: &[usize], get_key: impl Fn(usize) -> u64) -> Vec<u32> {
        let mut counts: HashMap<u64, u32> = indices.iter().map(|&index| (get_key(index), 0)).collect();
        for &index in &self.sorted_indices {
            if let Some(count) = counts.get_mut(&get_key(index)) {
                *count += 1;
            }
        }
        indices.iter().map(|&index| counts[&get_key(index)]).collect()
    }

    fn count_sample_values(&self, get_key: impl Fn(usize) -> u64) -> HashMap<u64, usize> {
        let mut counts = HashMap::with_capacity(self.sample_indices.len());
        self.sample_indices.iter().for_each(|&index| *counts.entry(get_key(index)).or_default() += 1);
        counts
    }

    /// The probability and the odds of the value `key`, given the `value_counts` of the sample.
    fn estimate_frequency(&self, value_counts: &HashMap<u64, usize>, key: u64) -> (f64, f64) {
        let (count, sample_size) = (value_counts.get(&key).copied().unwrap_or(1), self.sample_indices.len());
        (count as f64 / sample_size as f64, count as f64 / (sample_size - count).max(1) as f64)
    }
}

/// The occupancy of each of `row_count` rows over all columns, from `parts` that each cover some columns.
fn merge_occupancies(parts: impl IntoIterator<Item = Vec<Occupancy>>, row_count: usize) -> Vec<Occupancy> {
    let mut totals = vec![Occupancy::NO_COLUMNS; row_count];
    for part in parts {
        totals.iter_mut().zip(part).for_each(|(total, occupancy)| total.merge(occupancy));
    }
    totals
}
