//! The labels in the form that the search reads: classes in an order that does not depend on their names,
//! and numbers with their outliers capped.

use antwood_core::text::format::{format_count, quote_text};

use super::binned_rows::BinnedRows;
use crate::data::WeightedTargets;

/// At most this many rows at each end of a numeric target are outliers.
const MAX_OUTLIER_COUNT: usize = 4;
/// A table has one outlier at each end per this many rows, or fewer.
const MIN_ROWS_PER_OUTLIER: u64 = 20;
/// The factor on the weight of an outlier. Even when capped, it would otherwise earn a leaf.
const OUTLIER_WEIGHT: f64 = 0.1;
/// The nats that one row may gain a leaf, which is about half of what a condition costs on labels.
const MAX_SINGLE_ROW_GAIN: f64 = 4.0;

/// The search's index of each class. Class 0 is the most frequent.
pub struct ClassOrder {
    search_indices: Vec<usize>,
}

impl ClassOrder {
    pub fn new(targets: &WeightedTargets) -> Self {
        let mut search_indices = vec![0; targets.class_count()];
        for (index, class) in targets.compute_canonical_class_order().into_iter().rev().enumerate() {
            search_indices[class] = index;
        }
        Self { search_indices }
    }

    /// `targets`, with their class indices replaced by the search's.
    pub fn encode_targets(&self, targets: &WeightedTargets) -> WeightedTargets {
        let mut encoded = targets.clone();
        if targets.kind().is_classification() {
            encoded.values.iter_mut().for_each(|value| *value = self.search_indices[*value as usize] as f64);
        }
        encoded
    }

    /// Puts `values`, which has an element per class, in the search's order.
    pub fn encode(&self, values: &[f64]) -> Vec<f64> {
        let mut encoded = values.to_vec();
        self.search_indices.iter().zip(values).for_each(|(&index, &value)| encoded[index] = value);
        encoded
    }

    /// The inverse of [`Self::encode`].
    pub fn decode(&self, values: &[f64]) -> Vec<f64> {
        self.search_indices.iter().map(|&index| values[index]).collect()
    }

    /// -1 if the search's single score is the negative of the model's, and otherwise 1.
    pub fn get_score_sign(&self) -> f64 {
        if self.search_indices == [1, 0] { -1.0 } else { 1.0 }
    }
}

/// Caps the outliers of a numeric target, so that a few rows cannot choose the structure or own a leaf.
///
/// A value is an outlier if it is over twice as far from the median as the most extreme ordinary value,
/// which it then takes.
pub fn cap_outliers(targets: &WeightedTargets) -> WeightedTargets {
    let mut capped = targets.clone();
    let outlier_count = (targets.observation_count() / MIN_ROWS_PER_OUTLIER).min(MAX_OUTLIER_COUNT as u64);
    if targets.kind().is_classification() || outlier_count == 0 {
        return capped;
    }
    // Further copies of a row cannot change which values are outliers.
    let repeat_value =
        |(&value, &count): (&f64, &u64)| std::iter::repeat_n(value, count.min(outlier_count + 1) as usize);
    let mut values: Vec<f64> =
        targets.values.iter().zip(&targets.frequency_counts).flat_map(repeat_value).collect();
    let (last, outlier_count) = (values.len() - 1, outlier_count as usize);
    let [low, median, high] = [outlier_count, last / 2, last.saturating_sub(outlier_count)]
        .map(|rank| *values.select_nth_unstable_by(rank.min(last), f64::total_cmp).1);
    let (min, max) = ((2.0 * low - median).min(median), (2.0 * high - median).max(median));
    for (value, weight) in
        capped.values.iter_mut().zip(&mut capped.weights).filter(|(value, _)| !(min..=max).contains(*value))
    {
        (*value, *weight) = (value.clamp(low.min(median), high.max(median)), *weight * OUTLIER_WEIGHT);
    }
    capped
}

/// The count from which a leaf cannot pay for itself by its most extreme row. It matters for a heavy tail that
/// a teacher of this `skill` does not explain, such as that of claim costs.
pub fn compute_robust_leaf_size(rows: &BinnedRows, skill: f64) -> f64 {
    if rows.labels.loss.is_classification() {
        return 0.0;
    }
    // A row that is z standard deviations from the mean gains a leaf of n rows z² / 2n.
    let max_square =
        rows.labels.values[0].iter().map(|&deviation| f64::from(deviation * deviation)).fold(0.0, f64::max);
    ((1.0 - skill) * max_square / (2.0 * MAX_SINGLE_ROW_GAIN)).min(rows.counts.sum() / 10.0).floor()
}

/// The warning that `capped` differs from `targets`, if it does.
pub fn describe_capped_outliers(targets: &WeightedTargets, capped: &WeightedTargets) -> Option<String> {
    let count = targets.values.iter().zip(&capped.values).filter(|(value, capped)| value != capped).count();
    let (values, name) = (format_count(count, "extreme value"), quote_text(&targets.target.name));
    (count > 0).then(|| {
        format!("capped and down-weighted {values} of {name}, so that a few rows do not shape the model")
    })
}

/// For each class, the mean excess cost of a wrong prediction over the correct one. `None` if all are equal.
///
/// They are scaled so that weighting the classes by them leaves the expected gain on pure noise unchanged.
pub fn compute_class_costs(targets: &WeightedTargets) -> Option<Vec<f64>> {
    let (target, classes) = (&targets.target, 0..targets.class_count());
    let compute_regret = |actual| -> f64 {
        let costs = classes.clone().map(|predicted| target.cost(actual, predicted));
        costs.map(|cost| (cost - target.cost(actual, actual)).max(0.0)).sum()
    };
    let regrets: Vec<f64> = classes.clone().map(compute_regret).collect();
    let max_regret = regrets.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
    let costs: Vec<f64> = regrets.iter().map(|regret| (regret / max_regret).max(1e-6)).collect();
    if costs.iter().all(|&cost| cost == costs[0]) {
        return None;
    }
    let class_weights = targets.compute_class_weights();
    let total_cost: f64 = costs.iter().zip(&class_weights).map(|(cost, weight)| cost * weight).sum();
    // A row's gradient is its cost times one minus the weighted proportion of its class.
    let compute_moment = |power| -> f64 {
        let pairs = costs.iter().zip(&class_weights);
        pairs
            .map(|(cost, weight)| weight * cost.powi(power) * (1.0 - cost * weight / total_cost).powi(2))
            .sum()
    };
    let scale = compute_moment(1) / compute_moment(2).max(f64::MIN_POSITIVE);
    Some(costs.iter().map(|cost| cost * scale).collect())
}
