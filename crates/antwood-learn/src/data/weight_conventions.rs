//! Converts the user's sample weights to the units in which a learner reads them.

use std::borrow::Cow;

use super::sorting::sum_in_sorted_order;
use super::targets::WeightedTargets;
use super::weight_column::MAX_TOTAL_FREQUENCY;

/// Relative weights are converted to integers if the smallest of those is at most this.
const MAX_SMALLEST_INTEGER: u32 = 1000;
/// A smaller relative distance from an integer is rounding error.
const INTEGER_TOLERANCE: f64 = 1e-12;
/// The number of low mantissa bits of a relative weight that are rounded off.
const ROUNDED_BITS: u32 = 21;

/// What a sample weight means to a learner.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WeightConvention {
    /// Only the ratios matter. The weights are scaled to sum to Kish's effective sample size, and copied rows
    /// are one observation.
    Relative,
    /// As in the published programs, integer weights are repeated rows. Others are scaled to a mean of 1.
    Frequency,
}

impl WeightConvention {
    /// `targets`, whose rows have not been merged, with their weights in this convention's units.
    pub fn convert_weights(self, targets: &WeightedTargets) -> Cow<'_, WeightedTargets> {
        let mut targets = Cow::Borrowed(targets);
        match self {
            _ if !targets.has_weight_column => {}
            Self::Relative => scale_to_effective_size(targets.to_mut()),
            Self::Frequency => convert_to_frequencies(targets.to_mut()),
        }
        targets
    }
}

fn convert_to_frequencies(targets: &mut WeightedTargets) {
    let user_weights: Vec<f64> = targets.weights.iter().map(|weight| weight * targets.weight_unit).collect();
    if user_weights.iter().all(|&weight| weight >= 1.0 && weight.fract() == 0.0)
        && user_weights.iter().sum::<f64>() <= MAX_TOTAL_FREQUENCY
    {
        targets.frequency_counts = user_weights.iter().map(|&weight| weight as u64).collect();
        (targets.weights, targets.weight_unit) = (user_weights, 1.0);
    } else {
        let total_weight = sum_in_sorted_order(targets.weights.iter().copied());
        targets.scale_weights(targets.observation_count() as f64 / total_weight);
    }
}

/// The weights are first rounded in a way that does not depend on their scale, so that multiplying all of
/// them by a constant gives the same bits.
fn scale_to_effective_size(targets: &mut WeightedTargets) {
    let WeightedTargets { weights, row_counts, weight_unit, .. } = targets;
    let mut relative_weights: Vec<f64> =
        weights.iter().zip(&*row_counts).map(|(weight, row_count)| weight / row_count).collect();
    let min_weight = relative_weights.iter().copied().fold(f64::MAX, f64::min);
    relative_weights.iter_mut().for_each(|weight| *weight /= min_weight);
    // Integers keep exact ties between sums, such as 3 + 4 and 7.
    let multiplier = find_integer_multiplier(&relative_weights);
    for ((weight, relative), row_count) in weights.iter_mut().zip(&mut relative_weights).zip(&*row_counts) {
        let bits = multiplier.map_or(*relative, |multiplier| (*relative * multiplier).round()).to_bits();
        *relative = f64::from_bits((bits + (1 << (ROUNDED_BITS - 1))) >> ROUNDED_BITS << ROUNDED_BITS);
        *weight = *relative * row_count;
    }
    *weight_unit *= min_weight / multiplier.unwrap_or(1.0);
    let squares = weights.iter().zip(relative_weights).map(|(weight, relative)| weight * relative);
    let scale = sum_in_sorted_order(weights.iter().copied()) / sum_in_sorted_order(squares);
    targets.scale_weights(scale);
}

/// The smallest integer whose product with each of `ratios` is an integer, if there is a small one.
fn find_integer_multiplier(ratios: &[f64]) -> Option<f64> {
    let mut distinct_ratios = ratios.to_vec();
    distinct_ratios.sort_unstable_by(f64::total_cmp);
    distinct_ratios.dedup();
    let is_integer = |value: f64| (value - value.round()).abs() <= INTEGER_TOLERANCE * value;
    (1..=MAX_SMALLEST_INTEGER)
        .map(f64::from)
        .find(|multiplier| distinct_ratios.iter().all(|ratio| is_integer(ratio * multiplier)))
}
