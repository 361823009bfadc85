//! The size of the search. It is set in units of work and not in seconds, so that a seed gives one model.

use super::binned_rows::BinnedRows;

/// The work of one pass over a sample.
const SAMPLE_WORK: usize = 4_000_000;
const MIN_SAMPLE_SIZE: usize = 5_000;
const MAX_SAMPLE_SIZE: usize = 20_000;
/// The size for which the sample size is chosen. All sizes share one sample, so they are comparable.
const TYPICAL_CONDITION_COUNT: usize = 15;

/// Proportional to the time to add one of `rows` to the histograms and to refit its scores.
pub fn estimate_work_per_row(rows: &BinnedRows, condition_count: usize) -> usize {
    let output_count = rows.labels.output_count();
    1 + rows.columns.len() * (4 + output_count) / 4 + 2 * condition_count * output_count
}

/// How many of `rows` to search on, or `None` for all. `requested_size` is the user's option.
pub fn choose_sample_size(rows: &BinnedRows, requested_size: Option<usize>) -> Option<usize> {
    let default_size = SAMPLE_WORK / estimate_work_per_row(rows, TYPICAL_CONDITION_COUNT);
    let sample_size = requested_size.unwrap_or(default_size.clamp(MIN_SAMPLE_SIZE, MAX_SAMPLE_SIZE));
    (rows.labels.row_count > sample_size * 3 / 2).then_some(sample_size)
}
