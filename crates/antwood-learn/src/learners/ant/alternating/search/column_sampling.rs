//! An ant scans only a few columns, which is what makes it cheap.

use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use crate::learners::ant::binned_condition::SplitCandidate;
use crate::learners::ant::colony::Pheromone;

/// The weight of a column with no gain and no pheromone, relative to that of the highest gain.
const MIN_COLUMN_WEIGHT: f64 = 0.1;

/// Samples some of `column_count` columns, by their pheromone and by the gains of the best tree's
/// `candidates`. The result is in ascending order.
pub fn sample_columns<'a>(
    column_count: usize,
    candidates: impl Iterator<Item = &'a SplitCandidate>,
    pheromone: &Pheromone,
    rng: &mut ChaCha8Rng,
) -> Vec<usize> {
    let mut gains = vec![0.0_f64; column_count];
    for candidate in candidates {
        let gain = &mut gains[candidate.condition.column];
        *gain = gain.max((candidate.penalized_gain + candidate.penalty).into());
    }
    let max_gain = gains.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
    // The smallest of exponential keys, with the weights as rates, are a weighted sample without replacement.
    let sample_key = |(column, gain): (usize, &f64)| {
        let weight = MIN_COLUMN_WEIGHT + (gain / max_gain).powi(2) + pheromone.get_column_level(column) - 1.0;
        (-libm::log(1.0 - rng.random::<f64>()) / weight, column)
    };
    let mut keys: Vec<(f64, usize)> = gains.iter().enumerate().map(sample_key).collect();
    keys.sort_by(|a, b| a.0.total_cmp(&b.0));
    let sample_size = (2.0 + 2.0 * (column_count as f64).sqrt()) as usize;
    let mut columns: Vec<usize> = keys.iter().take(sample_size).map(|&(_, column)| column).collect();
    columns.sort_unstable();
    columns
}
