//! Supervised discretization (Fayyad and Irani, "Multi-interval discretization of continuous-valued
//! attributes for classification learning", 1993): split at the threshold of minimum class entropy, and
//! recurse on both sides while the minimum description length (MDL) criterion accepts the split.
//!
//! Departures from the paper: thresholds are short decimals and not midpoints, and a low-cardinality column
//! is split at every class boundary. Such a column is usually a code or a rating, and may matter only in
//! interaction with others, which a univariate criterion cannot detect.

use antwood_core::Values;

use super::contingency::{compute_x_log2_x, quantize_score};
use crate::data::{WeightedTargets, sort_rows_by_value};
use crate::split::ThresholdRounder;

/// The maximum number of distinct values in a low-cardinality column. Such a column must also have at least
/// as many rows per value as it has values.
const MAX_LOW_CARDINALITY: usize = 10;

/// Where a numeric column gets thresholds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Discretization {
    /// Where the MDL criterion accepts them, or at the class boundaries of a low-cardinality column.
    Supervised,
    /// Between any two adjacent values, unless all the rows of both have one class.
    ClassBoundaries,
    /// After every value.
    EveryValue,
}

/// The weight of one class among the values from `min` to `max`, which no threshold separates.
#[derive(Clone, Copy)]
struct ClassBin {
    min: f64,
    max: f64,
    class: usize,
    weight: f64,
}

/// The ascending thresholds of the column with these `values`. `numbers` are its cells at the rows of
/// `targets`.
pub fn find_thresholds(
    values: &Values,
    numbers: &[f64],
    targets: &WeightedTargets,
    discretization: Discretization,
) -> Vec<f64> {
    let bins = bin_low_cardinality(numbers, targets).unwrap_or_else(|| bin_sorted_rows(numbers, targets));
    let mut distinct_values: Vec<f64> = bins.iter().map(|bin| bin.min).collect();
    distinct_values.dedup();
    if discretization == Discretization::EveryValue {
        distinct_values.pop();
        return distinct_values;
    }
    let bins = merge_pure_runs(&bins);
    let total_weight: f64 = bins.iter().map(|bin| bin.weight).sum();
    let is_low_cardinality =
        distinct_values.len() <= MAX_LOW_CARDINALITY.min(total_weight.round().sqrt() as usize).max(2);
    let mut split_indices = if discretization == Discretization::ClassBoundaries || is_low_cardinality {
        (1..bins.len()).filter(|&index| bins[index - 1].max < bins[index].min).collect()
    } else {
        find_mdl_splits(&bins, targets.class_count())
    };
    split_indices.sort_unstable();
    let rounder = ThresholdRounder::for_column(values, &distinct_values);
    let choose_threshold = |&index: &usize| rounder.choose_threshold(bins[index - 1].max, bins[index].min);
    let mut thresholds: Vec<f64> = split_indices.iter().map(choose_threshold).collect();
    thresholds.dedup();
    thresholds
}

/// A bin for each value and class, in order of value, without sorting the rows. Returns `None` if there are
/// more than [`MAX_LOW_CARDINALITY`] distinct values.
fn bin_low_cardinality(numbers: &[f64], targets: &WeightedTargets) -> Option<Vec<ClassBin>> {
    let class_count = targets.class_count();
    let (mut distinct_values, mut distinct_count) = ([f64::NAN; MAX_LOW_CARDINALITY], 0);
    let mut weights = vec![0.0; MAX_LOW_CARDINALITY * class_count];
    for (row, &number) in numbers.iter().enumerate().filter(|(_, number)| !number.is_nan()) {
        // An early exit would be an unpredictable branch.
        let match_mask =
            distinct_values.iter().rev().fold(0_u32, |mask, &value| mask << 1 | u32::from(value == number));
        let value_index = (match_mask.trailing_zeros() as usize).min(distinct_count);
        if match_mask == 0 {
            *distinct_values.get_mut(value_index)? = number;
            distinct_count += 1;
        }
        weights[value_index * class_count + targets.get_class(row)] += targets.weights[row];
    }
    let create_bin = |(index, &weight): (usize, &f64)| {
        let value = distinct_values[index / class_count] + 0.0;
        (weight > 0.0).then_some(ClassBin { min: value, max: value, class: index % class_count, weight })
    };
    let mut bins: Vec<ClassBin> = weights.iter().enumerate().filter_map(create_bin).collect();
    bins.sort_by(|a, b| a.min.total_cmp(&b.min));
    Some(bins)
}

/// A bin for each row that has a value, in order of value.
fn bin_sorted_rows(numbers: &[f64], targets: &WeightedTargets) -> Vec<ClassBin> {
    let create_bin = |row: u32| {
        let (row, value) = (row as usize, numbers[row as usize] + 0.0);
        ClassBin { min: value, max: value, class: targets.get_class(row), weight: targets.weights[row] }
    };
    sort_rows_by_value(numbers).into_iter().map(create_bin).collect()
}

/// Leaves one bin per class and value, and one for each run of values that all have one class. The
/// threshold of minimum entropy is never inside such a run.
fn merge_pure_runs(bins: &[ClassBin]) -> Vec<ClassBin> {
    let (mut merged, mut previous_pure_class) = (Vec::<ClassBin>::new(), None);
    for value_bins in bins.chunk_by(|a, b| a.min == b.min) {
        let first_class = value_bins[0].class;
        let pure_class = value_bins.iter().all(|bin| bin.class == first_class).then_some(first_class);
        let extends_run = pure_class.is_some() && pure_class == previous_pure_class;
        let start = merged.len() - usize::from(extends_run);
        for bin in value_bins {
            match merged[start..].iter_mut().find(|earlier| earlier.class == bin.class) {
                Some(earlier) => (earlier.max, earlier.weight) = (bin.max, earlier.weight + bin.weight),
                None => merged.push(*bin),
            }
        }
        previous_pure_class = pure_class;
    }
    merged
}

/// The statistics of some consecutive bins.
#[derive(Clone, Copy)]
struct IntervalStatistics {
    weight: f64,
    /// The number of classes that are present.
    class_count: f64,
    /// The class entropy in bits, times `weight`.
    weighted_entropy: f64,
}

/// The statistics of each nonempty prefix of `bins`.
fn iter_prefix_statistics<'a>(
    bins: impl Iterator<Item = &'a ClassBin>,
    class_count: usize,
) -> impl Iterator<Item = IntervalStatistics> {
    let mut class_weights_and_terms = vec![(0.0, 0.0); class_count];
    let (mut weight, mut present_class_count, mut term_sum) = (0.0, 0.0, 0.0);
    bins.map(move |bin| {
        let (class_weight, class_term) = &mut class_weights_and_terms[bin.class];
        present_class_count += f64::from(*class_weight == 0.0);
        *class_weight += bin.weight;
        term_sum -= std::mem::replace(class_term, compute_x_log2_x(*class_weight));
        term_sum += *class_term;
        weight += bin.weight;
        let weighted_entropy = compute_x_log2_x(weight) - term_sum;
        IntervalStatistics { weight, class_count: present_class_count, weighted_entropy }
    })
}

/// The indices of the bins that start a new interval.
fn find_mdl_splits(bins: &[ClassBin], class_count: usize) -> Vec<usize> {
    let (mut split_indices, mut pending, mut suffixes) = (Vec::new(), vec![(0, bins.len())], Vec::new());
    while let Some((start, end)) = pending.pop() {
        let interval = &bins[start..end];
        suffixes.clear();
        suffixes.extend(iter_prefix_statistics(interval.iter().rev(), class_count));
        suffixes.reverse();
        let best_split = (1..interval.len())
            .zip(iter_prefix_statistics(interval.iter(), class_count))
            .filter(|&(index, _)| interval[index - 1].max < interval[index].min)
            .min_by_key(|&(index, left)| {
                quantize_score(
                    (left.weighted_entropy + suffixes[index].weighted_entropy) / suffixes[0].weight,
                )
            });
        if let Some((index, left)) = best_split
            && meets_mdl_criterion(suffixes[0], left, suffixes[index])
        {
            split_indices.push(start + index);
            pending.extend([(start, start + index), (start + index, end)]);
        }
    }
    split_indices
}

/// Whether splitting `parent` into `left` and `right` saves more bits than it takes to encode the split.
fn meets_mdl_criterion(
    parent: IntervalStatistics,
    left: IntervalStatistics,
    right: IntervalStatistics,
) -> bool {
    let compute_codebook_bits =
        |interval: IntervalStatistics| interval.class_count * interval.weighted_entropy / interval.weight;
    // log2(3^k - 2), in a form that does not overflow.
    let class_list_bits =
        parent.class_count * libm::log2(3.0) + libm::log2(1.0 - 2.0 * libm::pow(3.0, -parent.class_count));
    let split_bits = libm::log2((parent.weight - 1.0).max(1.0)) + class_list_bits
        - compute_codebook_bits(parent)
        + compute_codebook_bits(left)
        + compute_codebook_bits(right);
    parent.weighted_entropy - left.weighted_entropy - right.weighted_entropy > split_bits
}
