//! The constraints on which features a tree uses. `used_features` has the feature of each of its splits.

use crate::constraints::Constraints;

pub fn list_unused_required_features(
    constraints: &Constraints,
    used_features: impl Iterator<Item = usize>,
) -> Vec<usize> {
    let mut features = constraints.required_features.clone();
    if !features.is_empty() {
        used_features.for_each(|used| features.retain(|&feature| feature != used));
    }
    features
}

/// The features that a new split may use. `None` means all. With `required_first`, only unused required
/// features are allowed while there are any.
pub fn list_allowed_features<I: Iterator<Item = usize>>(
    constraints: &Constraints,
    iter_used_features: impl Fn() -> I,
    required_first: bool,
) -> Option<Vec<usize>> {
    let mut features = list_unused_required_features(constraints, iter_used_features());
    if required_first && !features.is_empty() {
        return Some(features);
    }
    let max_columns = constraints.max_columns?;
    features.extend(iter_used_features());
    features.sort_unstable();
    features.dedup();
    (features.len() >= max_columns).then_some(features)
}

/// The penalty on one violated constraint, in nats. It exceeds any gain on rows of `total_weight`.
pub fn compute_violation_penalty(total_weight: f64) -> f64 {
    1e7 * (100.0 + total_weight)
}
