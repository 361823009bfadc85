//! Linguistic terms: labelled trapezoidal membership functions.

use serde::{Deserialize, Serialize};

use crate::text::format::{find_last_digit_exponent, round_to_exponent};

/// An interval over which a membership changes linearly.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ramp {
    /// The lower end.
    pub from: f64,
    /// The upper end, above `from`.
    pub to: f64,
}

impl Ramp {
    /// The rising membership of `value`: 0 up to `from`, 1 from `to` on, and linear between.
    #[inline(always)]
    pub fn climb(self, value: f64) -> f64 {
        ((value - self.from) / (self.to - self.from)).clamp(0.0, 1.0)
    }

    /// The value at which the membership is one half, as the decimal that a reader computes from the ends.
    pub fn compute_midpoint(self) -> f64 {
        let exponent = find_last_digit_exponent(self.from).min(find_last_digit_exponent(self.to));
        round_to_exponent(self.from.midpoint(self.to), exponent - 1)
    }

    /// Whether the ends are in order and a finite distance apart.
    pub fn is_sound(self) -> bool {
        self.from < self.to && (self.to - self.from).is_finite()
    }
}

/// The membership of `value` in the trapezoid with the ramps `rises` and `falls`.
#[inline(always)]
pub(crate) fn compute_membership(rises: Option<Ramp>, falls: Option<Ramp>, value: f64) -> f64 {
    rises.map_or(1.0, |ramp| ramp.climb(value)) - falls.map_or(0.0, |ramp| ramp.climb(value))
}

/// A named trapezoid, such as "fever", rising from 37.5 to 38.5. It has one or both ramps.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Term {
    /// Its label.
    pub word: String,
    /// Where the membership goes from 0 to 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rises: Option<Ramp>,
    /// Where the membership goes from 1 to 0.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub falls: Option<Ramp>,
}

impl Term {
    /// The membership of `value`, from 0 to 1.
    #[inline(always)]
    pub fn membership(&self, value: f64) -> f64 {
        compute_membership(self.rises, self.falls, value)
    }

    /// Whether it has a ramp, each ramp is valid, and `rises` ends no later than `falls` starts.
    pub fn is_sound(&self) -> bool {
        match (self.rises, self.falls) {
            (Some(rises), Some(falls)) => rises.is_sound() && falls.is_sound() && rises.to <= falls.from,
            (Some(ramp), None) | (None, Some(ramp)) => ramp.is_sound(),
            (None, None) => false,
        }
    }
}
