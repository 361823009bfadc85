//! Chooses thresholds that are short decimals, or round dates and times.

use antwood_core::{Ramp, Values};

/// The steps in seconds to which dates and times are rounded: a day, 6 hours, an hour, 15 minutes, a minute
/// and a second.
const TIME_STEPS: [f64; 6] = [86_400.0, 21_600.0, 3_600.0, 900.0, 60.0, 1.0];
/// The maximum number of intervals on each side of the best in which a rounder threshold is sought.
const MAX_NEIGHBOR_INTERVALS: usize = 30;
/// From this many steps of a discrete column on each side, half a step does not matter to a ramp.
const MIN_STEPS_IN_WIDE_RAMP: f64 = 20.0;

/// Rounds the thresholds of one column.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ThresholdRounder {
    /// Whether the values are seconds, which round to [`TIME_STEPS`].
    is_temporal: bool,
    /// A step of which every value is a multiple, such as 1 for integers or a day for dates.
    value_step: Option<f64>,
}

/// The interval between two consecutive values, and the loss of a threshold in it, up to a constant.
#[derive(Clone, Copy)]
pub struct ThresholdInterval {
    pub low: f64,
    pub high: f64,
    pub loss: f64,
}

/// The multiple of `10^exponent` nearest to `value`, as the double that prints as that decimal.
pub fn round_to_power_of_ten(value: f64, exponent: i32) -> f64 {
    let precision = get_decimal_exponent(value) - exponent;
    let text = match usize::try_from(precision) {
        Ok(precision) => format!("{value:.*e}", precision.min(17)),
        Err(_) if precision == -1 && value.abs() >= 5.0 * 10_f64.powi(exponent - 1) => {
            format!("{}e{exponent}", value.signum())
        }
        Err(_) => return 0.0,
    };
    text.parse().ok().filter(|rounded: &f64| rounded.is_finite()).unwrap_or(value) + 0.0
}

/// The exponent of the leading decimal digit of `value`.
pub fn get_decimal_exponent(value: f64) -> i32 {
    format!("{value:e}").split_once('e').and_then(|(_, exponent)| exponent.parse().ok()).unwrap_or(0)
}

impl ThresholdRounder {
    /// The rounder for a column with these `values`, which a learner reads as `numbers`.
    pub fn for_column(values: &Values, numbers: &[f64]) -> Self {
        let is_temporal = matches!(values, Values::Dates(_) | Values::Times(_));
        let steps: &[f64] = if is_temporal { &[86_400.0, 60.0, 1.0] } else { &[1.0] };
        let is_common_divisor =
            |&step: &f64| numbers.iter().all(|value| !value.is_finite() || (value / step).fract() == 0.0);
        Self { is_temporal, value_step: steps.iter().copied().find(is_common_divisor) }
    }

    /// `value` rounded to decreasing steps, starting at no more than `max_step` and ending with `value`
    /// itself.
    pub fn iter_roundings(self, value: f64, max_step: f64) -> impl Iterator<Item = f64> {
        let time_steps = TIME_STEPS.into_iter().filter(move |&step| self.is_temporal && step <= max_step);
        let max_exponent = get_decimal_exponent(max_step.min(if self.is_temporal { 0.1 } else { f64::MAX }));
        let decimal_roundings = (get_decimal_exponent(value).min(max_exponent) - 17..=max_exponent)
            .rev()
            .map(move |exponent| round_to_power_of_ten(value, exponent));
        time_steps.map(move |step| (value / step).round() * step).chain(decimal_roundings).chain([value])
    }

    /// Whether the column can have no value between `low` and `high`.
    pub fn are_adjacent(self, low: f64, high: f64) -> bool {
        self.value_step == Some(high - low)
    }

    /// The threshold between the consecutive values `low` and `high`: the shortest decimal in the middle half
    /// of the interval. If the column can have no value between them it is `low`, so ages split as `> 43`.
    pub fn choose_threshold(self, low: f64, high: f64) -> f64 {
        if self.are_adjacent(low, high) {
            return low + 0.0;
        }
        // An unbounded interval has no midpoint, so an infinite end is replaced on the scale of the other.
        let (finite_low, finite_high) = match (low.is_finite(), high.is_finite()) {
            (true, true) => (low, high),
            (true, false) => (low, (low + 4.0 * low.abs().max(1.0)).min(f64::MAX)),
            (false, true) => ((high - 4.0 * high.abs().max(1.0)).max(f64::MIN), high),
            (false, false) => return 0.0,
        };
        let midpoint = finite_low.midpoint(finite_high);
        let quarter_width = finite_high / 4.0 - finite_low / 4.0;
        let is_in_middle_half = |threshold: &f64| {
            (threshold - midpoint).abs() <= quarter_width && (low..high).contains(threshold)
        };
        self.iter_roundings(midpoint, 100.0 * midpoint.abs().max(quarter_width))
            .find(is_in_middle_half)
            .unwrap_or(finite_low + 0.0)
    }

    /// The value at which `> threshold` changes. If the values are discrete, it is between two of them.
    pub fn get_boundary(self, threshold: f64) -> f64 {
        match self.value_step {
            Some(step) if (threshold / step).fract() == 0.0 => threshold + step / 2.0,
            _ => threshold,
        }
    }

    /// The midpoint of ramps that replace `> threshold`. A wide ramp can have the round threshold itself, since
    /// a value at its midpoint takes the lower branch.
    pub fn choose_ramp_center(self, threshold: f64, max_half_width: f64) -> f64 {
        let is_wide = self.value_step.is_some_and(|step| max_half_width >= MIN_STEPS_IN_WIDE_RAMP * step);
        if is_wide { threshold } else { self.get_boundary(threshold) }
    }

    /// A ramp with round ends whose midpoint is `center`, and whose half width is from 70% to 100% of
    /// `max_half_width`. `None` if no value of the column could be inside it.
    pub fn create_centered_ramp(self, center: f64, max_half_width: f64) -> Option<Ramp> {
        let max_step = 10.0 * max_half_width;
        let create_ramp = |sign: f64| {
            let is_in_range =
                |end: &f64| (0.7 * max_half_width..=max_half_width).contains(&(sign * (end - center)));
            let end =
                self.iter_roundings(center + sign * 0.85 * max_half_width, max_step).find(is_in_range)?;
            let end = self.value_step.map_or(end, |step| (end / step).round() * step) + 0.0;
            // The difference has rounding error in its last digits.
            let other_end = round_to_power_of_ten(
                2.0 * center - end,
                get_decimal_exponent(center.abs().max(end.abs())) - 13,
            );
            Some(Ramp { from: end.min(other_end), to: end.max(other_end) })
        };
        let is_valid = |ramp: &Ramp| {
            ramp.is_sound() && !self.are_adjacent(ramp.from, ramp.to) && ramp.compute_midpoint() == center
        };
        let compute_complexity = |ramp: &Ramp| {
            [ramp.from, ramp.to]
                .map(|end| self.compute_complexity(end, max_step).min(99))
                .iter()
                .sum::<usize>()
        };
        [-1.0, 1.0].into_iter().filter_map(create_ramp).filter(is_valid).min_by_key(compute_complexity)
    }

    /// The roundest threshold in the contiguous `intervals` whose loss is within `tolerance` of the minimum.
    pub fn choose_best_threshold(self, intervals: &[ThresholdInterval], tolerance: f64) -> Option<f64> {
        let best = (0..intervals.len()).min_by(|&a, &b| intervals[a].loss.total_cmp(&intervals[b].loss))?;
        let is_within_tolerance =
            |interval: &&ThresholdInterval| interval.loss <= intervals[best].loss + tolerance;
        let below =
            intervals[..best].iter().rev().take(MAX_NEIGHBOR_INTERVALS).take_while(is_within_tolerance);
        let above = intervals[best..].iter().take(MAX_NEIGHBOR_INTERVALS).take_while(is_within_tolerance);
        let candidates: Vec<(f64, f64)> = above
            .chain(below)
            .map(|interval| (self.choose_threshold(interval.low, interval.high), interval.loss))
            .collect();
        let max_magnitude = candidates.iter().map(|(threshold, _)| threshold.abs()).fold(0.0, f64::max);
        candidates
            .iter()
            .map(|&(threshold, loss)| (self.compute_complexity(threshold, max_magnitude), loss, threshold))
            .min_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)))
            .map(|(_, _, threshold)| threshold)
    }

    /// The number of rounding steps, from `max_step` down, that are too coarse to represent `threshold`.
    pub fn compute_complexity(self, threshold: f64, max_step: f64) -> usize {
        self.iter_roundings(threshold, max_step)
            .position(|rounded| rounded == threshold)
            .unwrap_or(usize::MAX)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const DAY: f64 = 86_400.0;

    fn choose_threshold(to_values: fn(Vec<f64>) -> Values, low: f64, high: f64) -> f64 {
        ThresholdRounder::for_column(&to_values(Vec::new()), &[low, high]).choose_threshold(low, high)
    }

    #[test]
    fn threshold_is_the_shortest_decimal_in_the_middle_half() {
        let cases = [
            (0.1, 0.3, 0.2),
            (42.78, 43.21561, 43.0),
            (43.2, 43.3, 43.25),
            (43.0, 44.0, 43.0),
            (-0.7, 1.1, 0.0),
            (-12.5, -8.25, -10.0),
            (0.0, 1e-8, 5e-9),
            (870.0, 1150.0, 1000.0),
            (1.0, 1.0_f64.next_up(), 1.0),
            (7.5, f64::INFINITY, 20.0),
        ];
        for (low, high, expected) in cases {
            assert_eq!(choose_threshold(Values::Numbers, low, high), expected, "between {low} and {high}");
        }
    }

    #[test]
    fn date_thresholds_round_to_days_and_time_thresholds_to_minutes() {
        assert_eq!(choose_threshold(Values::Dates, 19_000.0 * DAY, 19_001.0 * DAY), 19_000.0 * DAY);
        assert_eq!(choose_threshold(Values::Dates, 19_000.0 * DAY, 19_008.0 * DAY), 19_004.0 * DAY);
        assert_eq!(
            choose_threshold(Values::Times, 14.0 * 3600.0 + 605.0, 14.0 * 3600.0 + 3001.0),
            14.5 * 3600.0
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn threshold_is_finite_and_separates_the_values(
            a in proptest::num::f64::ANY,
            b in proptest::num::f64::ANY,
            is_close: bool,
            is_date: bool,
        ) {
            let b = if is_close { a.next_up().next_up() } else { b };
            prop_assume!(a != b && !a.is_nan() && !b.is_nan() && a.max(b) > f64::MIN);
            let to_values = if is_date { Values::Dates } else { Values::Numbers };
            let threshold = choose_threshold(to_values, a.min(b), a.max(b));
            prop_assert!(threshold.is_finite() && a.min(b) <= threshold && threshold < a.max(b));
        }
    }
}
