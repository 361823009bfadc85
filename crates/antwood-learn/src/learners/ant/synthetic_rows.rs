//! Synthetic rows near the training rows, for the teacher to label.
//!
//! On a small table, a threshold can pass between the very rows that were sampled. More rows, which the
//! teacher can label in any number, make it fit the teacher's boundary instead.

use antwood_core::{Result, Table};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::data::{FeatureValues, TrainingSet, combine_hash, sort_rows_by_value};

/// The maximum number of synthetic rows. A table with more rows than that gains nothing from them.
const MAX_SYNTHETIC_ROWS: u64 = 3000;
const MAX_COPY_COUNT: u64 = 10;
/// The maximum change in the rank of a number, as a fraction of the rows.
const MAX_RANK_CHANGE: f64 = 0.2;
/// The probability that a category is replaced by that of a random row.
const LEVEL_CHANGE_PROBABILITY: f64 = 0.1;

/// How many synthetic copies each row gets.
pub fn choose_copy_count(training_set: &TrainingSet) -> usize {
    (MAX_SYNTHETIC_ROWS / training_set.targets.observation_count()).min(MAX_COPY_COUNT) as usize
}

/// `training_set`, followed by `copy_count` perturbed copies of its rows, whose weights and counts are 0.
pub fn append_synthetic_rows(training_set: &TrainingSet, copy_count: usize) -> Result<TrainingSet> {
    let row_count = training_set.row_count();
    let mut columns = training_set.table.columns().to_vec();
    for (stream, feature) in (0..).zip(training_set.compute_canonical_feature_order()) {
        let rng = &mut ChaCha8Rng::seed_from_u64(combine_hash(0, stream));
        // The row whose cell each row takes.
        let mut donors: Vec<usize> = (0..row_count).cycle().take((copy_count + 1) * row_count).collect();
        let sorted_rows = match training_set.get_feature_values(feature) {
            FeatureValues::Numbers(values) => sort_rows_by_value(values),
            FeatureValues::Categories(_) => Vec::new(),
        };
        for copy in donors.chunks_exact_mut(row_count).skip(1) {
            let last_rank = sorted_rows.len() as f64 - 1.0;
            for (rank, &row) in sorted_rows.iter().enumerate() {
                let offset = (rng.random::<f64>() - rng.random::<f64>()) * MAX_RANK_CHANGE * last_rank;
                // The ranks are reflected at both ends, which preserves the column's distribution.
                let new_rank = last_rank - (last_rank - (rank as f64 + offset).abs()).abs();
                copy[row as usize] = sorted_rows[new_rank.round() as usize] as usize;
            }
            for donor in copy.iter_mut().filter(|_| sorted_rows.is_empty()) {
                if rng.random_bool(LEVEL_CHANGE_PROBABILITY) {
                    *donor = rng.random_range(0..row_count);
                }
            }
        }
        columns[feature].values = columns[feature].values.take(&donors);
    }
    let mut targets =
        training_set.targets.select_rows((0..row_count).cycle().take((copy_count + 1) * row_count));
    targets.weights[row_count..].fill(0.0);
    targets.frequency_counts[row_count..].fill(0);
    Ok(training_set.with_rows(Table::with_rows(columns, targets.rows.len())?, targets))
}
