//! The precision at which one model's numbers are printed. Thresholds are never rounded.

use antwood_core::text::format::{find_last_digit_exponent, format_number, round_to_exponent};
use antwood_core::{Link, Model};

use super::number_format::has_many_digits;
use crate::graphics::find_range;

/// Log odds have three decimals, which determine a probability to a tenth of a percent.
const LOG_ODDS_EXPONENT: i32 = -3;
/// A number that is small beside the model's others gets up to this many more digits.
const MAX_EXTRA_DIGITS: i32 = 4;

/// The power of ten of the fourth significant digit of `value`. An integer part is kept if an `f64` holds it
/// exactly.
pub fn find_fourth_digit_exponent(value: f64) -> i32 {
    let exponent = if value == 0.0 { 0 } else { value.abs().min(f64::MAX).log10().floor() as i32 } - 3;
    if value.abs() < 1e15 { exponent.min(0) } else { exponent }
}

/// Each exponent is the power of ten of the last printed digit.
pub struct Precision {
    /// For a predicted number or a mean.
    pub value_exponent: i32,
    /// For a contribution. It has guard digits, so that rounding errors do not add up to a printed digit.
    points_exponent: i32,
    /// Whether every contribution is printed in full.
    pub is_exact: bool,
}

impl Precision {
    pub fn new(model: &Model) -> Self {
        let nodes = model.nodes();
        let iter_values =
            |first_node: usize| nodes[first_node..].iter().flat_map(|node| node.contribution.iter().copied());
        let exponent = if model.link() == Link::Identity {
            let magnitude = iter_values(0).fold(0.0, |max: f64, value| max.max(value.abs()));
            let spread = find_range(iter_values(1)).map_or(0.0, |(min, max)| max - min);
            find_fourth_digit_exponent(if spread > magnitude * 1e-12 { spread } else { magnitude })
        } else {
            LOG_ODDS_EXPONENT
        };
        let min_exponent = iter_values(0).map(find_last_digit_exponent).fold(exponent, i32::min);
        // A learner that rounds its values may have measured their spread as up to 100 times smaller.
        if min_exponent >= exponent - 2 || !iter_values(0).any(has_many_digits) {
            return Self { value_exponent: min_exponent, points_exponent: min_exponent, is_exact: true };
        }
        let addend_count = 1 + nodes.iter().map(|node| node.splits.len()).sum::<usize>();
        let guard_digit_count = (addend_count as f64 / 2.0).log10().ceil() as i32;
        Self { value_exponent: exponent, points_exponent: exponent - guard_digit_count, is_exact: false }
    }

    /// The power of ten of the last digit that [`Self::format_value`] can print for `value`.
    pub fn find_exponent(&self, value: f64) -> i32 {
        find_fourth_digit_exponent(value).clamp(self.value_exponent - MAX_EXTRA_DIGITS, self.value_exponent)
    }

    /// A predicted number or a mean.
    pub fn format_value(&self, value: f64) -> String {
        format_number(round_to_exponent(value, self.find_exponent(value)))
    }

    /// A contribution, with its sign.
    pub fn format_points(&self, points: f64) -> String {
        let rounded = round_to_exponent(points, self.points_exponent);
        format!("{}{}", if rounded < 0.0 { "" } else { "+" }, format_number(rounded))
    }
}
