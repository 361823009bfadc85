//! Rejects a regression target that is too extreme to be real data.
//!
//! The test is the ratio between consecutive distances from the median. In a Pareto tail, the logarithm of
//! that ratio is at most exponential, and its mean is the Hill estimate. So the limit grows with the
//! heaviness of the tail, and a heavy tail alone does not exceed it.

use antwood_core::diagnostics::option;
use antwood_core::text::format::format_number;
use antwood_core::{Error, Result, Table, message};
use serde::{Deserialize, Serialize};

use super::targets::WeightedTargets;

/// An outlier is at least this many times as far from the median as the next value.
const MIN_DISTANCE_RATIO: f64 = 1000.0;
/// The logarithm of that ratio is also at least this many Hill estimates. A Pareto tail exceeds that in one
/// table out of a million, and a lognormal tail in fewer.
const MIN_HILL_MULTIPLE: f64 = 20.0;
/// The number of values that the Hill estimate averages.
const TAIL_SIZE: usize = 20;
/// More values than this, or than one in [`TAIL_SIZE`], are a subpopulation and not errors.
const MAX_OUTLIER_COUNT: usize = 10;

/// The values that are consistent with the bulk of a regression target.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct PlausibleRange {
    median: f64,
    max_distance: f64,
}

impl PlausibleRange {
    /// The range for a table of which `targets` are all rows or a sample. `None` for classes, or if too few
    /// values differ from the median.
    pub fn estimate(targets: &WeightedTargets) -> Option<Self> {
        if targets.kind().is_classification() {
            return None;
        }
        let mut values = targets.values.clone();
        let median = *values.select_nth_unstable_by(targets.values.len() / 2, f64::total_cmp).1;
        // A value that many observations have is no typing error, so its row counts that many times.
        let repeat_distance = |(value, &count): (&f64, &u64)| {
            std::iter::repeat_n((value - median).abs(), count.min(MAX_OUTLIER_COUNT as u64 + 1) as usize)
        };
        let mut distances: Vec<f64> = (targets.values.iter().zip(&targets.frequency_counts))
            .flat_map(repeat_distance)
            .filter(|&distance| distance > 0.0)
            .collect();
        let max_outlier_count = (distances.len() / TAIL_SIZE).min(MAX_OUTLIER_COUNT);
        let compare_descending = |a: &f64, b: &f64| b.total_cmp(a);
        if distances.len() > MAX_OUTLIER_COUNT + TAIL_SIZE {
            distances.select_nth_unstable_by(MAX_OUTLIER_COUNT + TAIL_SIZE, compare_descending);
            distances.truncate(MAX_OUTLIER_COUNT + TAIL_SIZE + 1);
        }
        distances.sort_unstable_by(compare_descending);

        // The maximum of a larger table is farther out, by one Hill estimate for each factor of e.
        let rows_per_observation =
            targets.row_counts.iter().sum::<f64>() / targets.observation_count() as f64;
        let hill_multiple = MIN_HILL_MULTIPLE + libm::log(rows_per_observation.max(1.0));
        let compute_limit = |outlier_count: usize| {
            let (threshold, tail) = distances.get(outlier_count..=outlier_count + TAIL_SIZE)?.split_last()?;
            let log_excesses = tail.iter().map(|&distance| libm::log(distance) - libm::log(*threshold));
            let hill_estimate = log_excesses.sum::<f64>() / TAIL_SIZE as f64;
            Some((tail[0] * libm::exp(hill_multiple * hill_estimate).max(MIN_DISTANCE_RATIO)).min(f64::MAX))
        };
        let exceeded_limit = (1..=max_outlier_count)
            .rev()
            .find_map(|count| compute_limit(count).filter(|&limit| distances[count - 1] > limit));
        Some(Self { median, max_distance: exceeded_limit.or_else(|| compute_limit(0))? })
    }

    /// Rejects the first of `targets` that is outside it. Their rows are those of `table`.
    pub fn check_targets(&self, table: &Table, targets: &WeightedTargets) -> Result<()> {
        let is_outlier = |value: &f64| (value - self.median).abs() > self.max_distance;
        let Some(index) = targets.values.iter().position(is_outlier) else { return Ok(()) };
        let (value, median) = (format_number(targets.values[index]), format_number(self.median));
        let error = Error::data(message!(
            "a target of {value} is over {MIN_DISTANCE_RATIO} times as far from the median, {median}, as the \
             other values, and would dominate the result; correct it, leave its row out with ",
            option("missing").with_value(targets.values[index]),
            ", or predict the logarithm if it is real"
        ));
        Err(error.at(table.locate(targets.rows[index], &targets.target.name)))
    }
}
