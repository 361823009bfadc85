//! The total weight of each class, which determines the sampling rates.

use std::collections::BTreeMap;

use antwood_core::Result;
use antwood_core::table::compute_min_sampling_rate;
use serde::{Deserialize, Serialize};

use super::strata::{MAX_CLASSES, RowStrata};
use crate::{Frame, ReadOptions, Roles};

/// Rows whose target is a missing token are sampled in addition, one for every this many rows of the sample,
/// in case that token is a class.
const MISSING_TARGET_ROW_RATIO: f64 = 8.0;

/// The row count of a table, and the weight of each class. The totals of its partitions can be merged.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct StratumTotals {
    row_count: usize,
    /// The total weight of the rows with a target, and of those whose target is a missing token.
    weights: [f64; 2],
    /// By token. The rows without a target are a class too, whose name is empty.
    class_weights: BTreeMap<String, f64>,
    /// Whether there is no target, or it has too many distinct tokens.
    is_unstratified: bool,
}

impl StratumTotals {
    /// Adds the rows of a frame, which needs only the columns that `options` and `roles` name.
    pub fn add(&mut self, Frame(mut raw): Frame, options: &ReadOptions, roles: &Roles) -> Result<()> {
        self.add_strata(&RowStrata::from_frame(&mut raw, options, roles)?);
        Ok(())
    }

    pub(super) fn add_strata(&mut self, strata: &RowStrata) {
        // The row count and the weight of each class.
        let mut class_sums = vec![(0, 0.0); strata.iter_class_names().count()];
        let mut batch = Self {
            row_count: strata.row_count,
            is_unstratified: strata.classes.is_none(),
            ..Self::default()
        };
        for (row, &is_missing) in strata.is_target_missing.iter().enumerate() {
            let (weight, sum) =
                (strata.get_weight(row).unwrap_or(0.0), &mut class_sums[strata.get_class(row)]);
            *sum = (sum.0 + 1, sum.1 + weight);
            batch.weights[usize::from(is_missing)] += weight;
        }
        for (name, (_, weight)) in
            strata.iter_class_names().zip(class_sums).filter(|&(_, (row_count, _))| row_count > 0)
        {
            *batch.class_weights.entry(name.to_owned()).or_default() += weight;
        }
        self.merge(batch);
    }

    /// Adds the totals of other rows.
    pub fn merge(&mut self, other: Self) {
        self.row_count += other.row_count;
        self.weights = [0, 1].map(|index| self.weights[index] + other.weights[index]);
        for (name, weight) in other.class_weights {
            *self.class_weights.entry(name).or_default() += weight;
        }
        let named_class_count = self.class_weights.len() - usize::from(self.class_weights.contains_key(""));
        self.is_unstratified |= other.is_unstratified || named_class_count > MAX_CLASSES;
        if self.is_unstratified {
            self.class_weights.clear();
        }
    }

    pub(super) fn row_count(&self) -> usize {
        self.row_count
    }

    pub(super) fn is_stratified(&self) -> bool {
        !self.is_unstratified
    }

    /// The inclusion probability per unit of weight for a row of `class` in a sample of `sample_size` rows,
    /// and the same if its target is a missing token. Adding rows to the totals can only lower them.
    pub(super) fn compute_sampling_rates(&self, class: &str, sample_size: usize) -> [f64; 2] {
        let class_count = self.class_weights.len();
        let min_rate = self
            .class_weights
            .get(class)
            .map(|&weight| compute_min_sampling_rate(sample_size, class_count, weight));
        [self.weights[0], MISSING_TARGET_ROW_RATIO * self.weights[1]].map(|total_weight| {
            let rates = [Some(sample_size as f64 / total_weight), min_rate].into_iter().flatten();
            // A weight of zero gives no rate.
            rates.filter(|rate| rate.is_finite()).fold(0.0, f64::max)
        })
    }
}
