//! Detects *copies*: identical rows that chance cannot explain, and that are therefore one observation.

use antwood_core::diagnostics::{Message, option};
use antwood_core::text::format::format_count;
use antwood_core::{Result, Table, message};

use super::collisions::CollisionEstimator;
use super::distinct_rows::DistinctRows;
use super::features::{ColumnPrecedence, Features};
use super::targets::WeightedTargets;
use crate::options::FitOptions;

/// If fewer rows than one in this many repeat another, they cannot bias a score, and are not examined.
const MAX_ROWS_PER_REPETITION: usize = 100;
/// From this many distinct rows on, a common divisor of their multiplicities is no coincidence.
const MIN_ROWS_FOR_COMMON_DIVISOR: usize = 30;
/// A table has copies if its repeated rows exceed this multiple of the number that chance explains, by
/// [`MIN_STANDARD_DEVIATIONS`].
const MIN_COLLISION_RATIO: f64 = 2.0;
const MIN_STANDARD_DEVIATIONS: f64 = 4.0;
/// In such a table, a row that recurs by chance with at least this probability still keeps its count.
const MIN_CHANCE_PROBABILITY: f64 = 0.5;

pub struct Copies<'a> {
    rows: &'a DistinctRows<'a>,
    /// For each distinct row, the number of its occurrences that form one observation.
    set_sizes: Vec<usize>,
}

impl<'a> Copies<'a> {
    /// `None` if there are no copies. With a `count` column, the user has stated the number of observations.
    pub fn detect(rows: &'a DistinctRows<'a>, options: &FitOptions) -> Option<Self> {
        let (row_count, distinct_count) = (rows.targets.rows.len(), rows.distinct_count());
        // Then the distinct rows are too few to tell correlated columns from copied rows.
        let is_coarse = row_count / distinct_count >= distinct_count;
        if options.count.is_some()
            || is_coarse
            || (row_count - distinct_count) * MAX_ROWS_PER_REPETITION < row_count
        {
            return None;
        }
        let get_multiplicity = |position: usize| rows.iter_indices(position).len();
        let common_divisor = match distinct_count {
            ..MIN_ROWS_FOR_COMMON_DIVISOR => 1,
            _ => (0..distinct_count).map(get_multiplicity).fold(0, compute_gcd),
        };
        let mut set_sizes = vec![common_divisor; distinct_count];
        let repeated: Vec<usize> =
            (0..distinct_count).filter(|&position| get_multiplicity(position) > common_divisor).collect();
        let estimator = CollisionEstimator::new(rows);
        let expected_count = estimator.estimate_collision_count();
        let margin = MIN_STANDARD_DEVIATIONS * expected_count.sqrt();
        if repeated.len() as f64 > MIN_COLLISION_RATIO * expected_count + margin {
            let indices: Vec<usize> =
                repeated.iter().map(|&position| rows.get_first_index(position)).collect();
            for (position, probability) in
                repeated.into_iter().zip(estimator.estimate_probabilities(&indices))
            {
                if probability < MIN_CHANCE_PROBABILITY {
                    set_sizes[position] = get_multiplicity(position);
                }
            }
        }
        set_sizes.iter().any(|&size| size > 1).then_some(Self { rows, set_sizes })
    }

    /// Calls `visit_set` with the indices of the rows of each observation.
    fn visit_sets(&self, mut visit_set: impl FnMut(&[usize])) {
        let mut indices = Vec::new();
        for (position, &set_size) in self.set_sizes.iter().enumerate() {
            indices.clear();
            indices.extend(self.rows.iter_indices(position));
            indices.chunks(set_size).for_each(&mut visit_set);
        }
    }

    /// Makes each set of copies in the `merged` rows one observation, whose relative weight is their total.
    pub fn discount_evidence(&self, merged: &mut WeightedTargets) {
        let weights = &self.rows.targets.weights;
        let (mut row_squares, mut set_squares) = (0.0, 0.0);
        self.visit_sets(|indices| {
            row_squares += indices.iter().map(|&index| weights[index] * weights[index]).sum::<f64>();
            let set_weight: f64 = indices.iter().map(|&index| weights[index]).sum();
            set_squares += set_weight * set_weight;
        });
        // Kish's effective sample size is inversely proportional to the sum of the squared weights.
        merged.scale_weights(row_squares / set_squares);
        merged
            .frequency_counts
            .iter_mut()
            .zip(&self.set_sizes)
            .for_each(|(count, &size)| *count /= size as u64);
    }

    pub fn format_warning(&self) -> Message {
        let mut copy_count = 0;
        self.visit_sets(|indices| copy_count += indices.len() - 1);
        message!(
            "more rows are identical than chance explains, so ",
            format_count(copy_count, "repeated row"),
            " will add weight but no evidence, and copies stay in one fold; if they are separate \
             observations, give their frequencies with ",
            option("count")
        )
    }
}

/// If the rows of `targets` have copies: for each, an identifier that only its copies share, and a warning.
pub fn identify_copies(
    table: &Table,
    targets: &WeightedTargets,
    options: &FitOptions,
) -> Result<Option<(Vec<usize>, Message)>> {
    let features = Features::select(table, targets, options, ColumnPrecedence::FirstByName);
    let rows = DistinctRows::new(table, &features.columns, targets, options)?;
    Ok(Copies::detect(&rows, options).map(|copies| {
        let mut identifiers = vec![0; targets.rows.len()];
        copies.visit_sets(|indices| indices.iter().for_each(|&index| identifiers[index] = indices[0]));
        (identifiers, copies.format_warning())
    }))
}

fn compute_gcd(a: usize, b: usize) -> usize {
    if b == 0 { a } else { compute_gcd(b, a % b) }
}
