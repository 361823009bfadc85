//! Weighted means, with cluster-robust standard errors and confidence intervals.
//!
//! The variance is the sum of the squared influences of the groups (the sandwich estimator). So scaling all
//! weights changes nothing, while unequal weights or correlated rows in a group increase it.

use serde::Serialize;

/// The standard normal quantile that leaves 2.5% in each tail.
const Z_95: f64 = 1.959_963_984_540_054;
/// A smaller standard error, of a proportion or relative to a mean, is rounding error.
const MIN_STANDARD_ERROR: f64 = 1e-12;

/// A 95% confidence interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Interval {
    /// The lower bound.
    pub low: f64,
    /// The upper bound.
    pub high: f64,
}

/// A value with its total weight.
#[derive(Clone, Copy)]
pub struct Observation {
    pub group: usize,
    pub weight: f64,
    /// The number of independent rows that share the weight. If it is above 1, the group has no other row.
    pub count: u64,
    pub value: f64,
}

/// Both sums are divided by the square root of the [`Observation::count`], so that their squares are totals
/// over that many groups.
#[derive(Clone, Copy, Default)]
struct GroupSums {
    /// The group's fraction of the total weight.
    weight_fraction: f64,
    /// The sum over its rows of the weight fraction times the deviation from the mean.
    influence: f64,
}

pub struct Estimate {
    pub value: f64,
    groups: Vec<GroupSums>,
    /// The sum of the rows' squared weight fractions, which is the reciprocal of Kish's effective sample
    /// size.
    squared_weight_sum: f64,
}

impl Estimate {
    /// The weighted mean of `observations`, where each `group` is below `group_count`.
    /// `None` if there are none.
    pub fn from_observations(
        observations: impl Iterator<Item = Observation> + Clone,
        group_count: usize,
    ) -> Option<Self> {
        let (total_weight, weighted_sum) =
            observations.clone().fold((0.0, 0.0), |(total, sum), Observation { weight, value, .. }| {
                (total + weight, sum + weight * value)
            });
        let mean = Some(weighted_sum / total_weight).filter(|mean: &f64| mean.is_finite())?;
        let (mut groups, mut squared_weight_sum) = (vec![GroupSums::default(); group_count], 0.0);
        for Observation { group, weight, count, value } in observations {
            let weight_fraction = weight / total_weight / (count as f64).sqrt();
            groups[group].weight_fraction += weight_fraction;
            groups[group].influence += weight_fraction * (value - mean);
            squared_weight_sum += weight_fraction * weight_fraction;
        }
        Some(Self { value: mean, groups, squared_weight_sum })
    }

    /// The unweighted mean of `estimates`.
    pub fn from_macro_average(mut estimates: impl Iterator<Item = Self>) -> Option<Self> {
        let (mut sum, mut count) = (estimates.next()?, 1.0);
        for estimate in estimates {
            sum.add_estimate(&estimate);
            count += 1.0;
        }
        for group in &mut sum.groups {
            group.weight_fraction /= count;
            group.influence /= count;
        }
        Some(Self {
            value: sum.value / count,
            squared_weight_sum: sum.squared_weight_sum / (count * count),
            ..sum
        })
    }

    /// The AUC by DeLong's method, from the mean placement values of the `positive` and the `negative` rows.
    pub fn from_placements(mut positive: Self, negative: &Self) -> Self {
        let value = positive.value;
        positive.add_estimate(negative);
        // There are more pairs than rows, so the number of rows does not bound the effective sample size.
        Self { value, squared_weight_sum: 0.0, ..positive }
    }

    fn add_estimate(&mut self, other: &Self) {
        self.value += other.value;
        self.squared_weight_sum += other.squared_weight_sum;
        for (group, other_group) in self.groups.iter_mut().zip(&other.groups) {
            group.weight_fraction += other_group.weight_fraction;
            group.influence += other_group.influence;
        }
    }

    pub fn compute_standard_error(&self) -> f64 {
        self.groups.iter().map(|group| group.influence * group.influence).sum::<f64>().sqrt()
    }

    /// The number of independent, equally weighted rows that would estimate this proportion as precisely.
    fn compute_effective_sample_size(&self) -> f64 {
        let standard_error = self.compute_standard_error();
        if standard_error > MIN_STANDARD_ERROR {
            (self.value * (1.0 - self.value) / (standard_error * standard_error))
                .min(1.0 / self.squared_weight_sum)
        } else {
            // Identical groups give no estimate of the variance, so each counts as one row.
            1.0 / self.groups.iter().map(|group| group.weight_fraction * group.weight_fraction).sum::<f64>()
        }
    }

    /// The Wilson score interval of a proportion.
    pub fn compute_wilson_interval(&self) -> Interval {
        let (proportion, shrinkage) = (self.value, Z_95 * Z_95 / self.compute_effective_sample_size());
        let margin = (shrinkage * proportion * (1.0 - proportion) + shrinkage * shrinkage / 4.0).sqrt();
        let compute_bound = |offset: f64| (proportion + shrinkage / 2.0 + offset) / (1.0 + shrinkage);
        Interval {
            low: compute_bound(-margin).min(proportion).max(0.0),
            high: compute_bound(margin).max(proportion).min(1.0),
        }
    }

    /// The normal approximation interval, unless the groups are identical and so have no variance.
    pub fn compute_normal_interval(&self) -> Option<Interval> {
        let margin = Z_95 * self.compute_standard_error();
        let has_variance = margin > MIN_STANDARD_ERROR * self.value.abs() && margin.is_finite();
        has_variance.then_some(Interval { low: self.value - margin, high: self.value + margin })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn create_observation((group, weight, value): (usize, f64, f64)) -> Observation {
        Observation { group, weight, count: 1, value }
    }

    /// The Wilson interval for `success_count` of `group_count` groups of `group_size` identical rows.
    fn compute_interval(
        success_count: usize,
        group_count: usize,
        group_size: usize,
        weight: f64,
    ) -> [f64; 2] {
        let observations = (0..group_count * group_size)
            .map(|row| (row / group_size, weight, f64::from(row / group_size < success_count)));
        let estimate =
            Estimate::from_observations(observations.map(create_observation), group_count).unwrap();
        let Interval { low, high } = estimate.compute_wilson_interval();
        [low, high].map(|bound| (bound * 1e4).round() / 1e4)
    }

    #[test]
    fn wilson_interval_is_invariant_to_weight_scale_and_group_size() {
        for (group_size, weight) in [(1, 1.0), (1, 1000.0), (7, 1.0)] {
            assert_eq!(compute_interval(81, 263, group_size, weight), [0.2553, 0.3662]);
            assert_eq!(compute_interval(1, 29, group_size, weight), [0.0061, 0.1718]);
            assert_eq!(compute_interval(0, 20, group_size, weight), [0.0, 0.1611]);
        }
    }

    #[test]
    fn one_dominant_weight_widens_the_interval() {
        let observations = (1..=100).map(|row| (row, 1.0, (row % 2) as f64)).chain([(0, 1000.0, 1.0)]);
        let estimate = Estimate::from_observations(observations.map(create_observation), 101).unwrap();
        assert!(estimate.compute_wilson_interval().low < 0.25);
    }
}
