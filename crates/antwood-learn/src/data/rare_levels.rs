//! The levels that so few training rows have that a model would disclose individuals by naming them.

use antwood_core::Categories;

use super::targets::WeightedTargets;

const MIN_LEVEL_ROWS: u64 = 5;
/// In a smaller table, most levels would be rare.
const MIN_OBSERVATIONS_FOR_RARE_LEVELS: u64 = 100;

/// The number of observations of each row. An integer weight that a learner reads as a frequency adds none.
fn iter_observation_counts(targets: &WeightedTargets) -> impl Iterator<Item = u64> {
    targets.frequency_counts.iter().zip(&targets.row_counts).map(|(&count, &rows)| count.min(rows as u64))
}

/// The number of observations below which a level or a leaf is rare, in a fit on `targets`.
pub fn get_min_level_rows(targets: &WeightedTargets) -> u64 {
    if iter_observation_counts(targets).sum::<u64>() >= MIN_OBSERVATIONS_FOR_RARE_LEVELS {
        MIN_LEVEL_ROWS
    } else {
        1
    }
}

/// The number of observations of each level of `categories`, which has a cell for each of `targets`.
pub fn count_level_observations(categories: &Categories, targets: &WeightedTargets) -> Vec<u64> {
    let mut level_counts = vec![0; categories.levels.len()];
    for (&code, count) in categories.codes.iter().zip(iter_observation_counts(targets)) {
        if let Some(level_count) = level_counts.get_mut(code as usize) {
            *level_count += count;
        }
    }
    level_counts
}

/// Whether each level of `categories` is rare. Ordered levels never are, since they are a declared scale.
pub fn find_rare_levels(categories: &Categories, targets: &WeightedTargets) -> Vec<bool> {
    let (level_counts, min_rows) =
        (count_level_observations(categories, targets), get_min_level_rows(targets));
    level_counts.into_iter().map(|count| count < min_rows && !categories.ordered).collect()
}
