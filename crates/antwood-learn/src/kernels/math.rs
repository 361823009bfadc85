//! Summation, the exponential and the logarithm on SIMD vectors.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16};

/// A sum over rows that flushes to double precision before single precision starts to lose addends.
pub struct BlockedSum<S: Simd> {
    pending: f32x16<S>,
    addend_count: usize,
    flushed: f64,
}

impl<S: Simd> BlockedSum<S> {
    const FLUSH_INTERVAL: usize = 32;

    #[inline(always)]
    pub fn new(simd: S) -> Self {
        Self { pending: f32x16::splat(simd, 0.0), addend_count: 0, flushed: 0.0 }
    }

    #[inline(always)]
    pub fn add(&mut self, addend: f32x16<S>) {
        self.pending += addend;
        self.addend_count += 1;
        if self.addend_count.is_multiple_of(Self::FLUSH_INTERVAL) {
            self.flushed = self.get_total();
            self.pending = f32x16::splat(addend.simd, 0.0);
        }
    }

    #[inline(always)]
    pub fn get_total(&self) -> f64 {
        self.flushed + f64::from(self.pending.reduce_sum())
    }
}

/// `e^x` for `x ≤ 0`. `x` is clamped at -40, since subnormal numbers are slow.
#[inline(always)]
pub fn compute_exp<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    // Adding 1.5 × 2^23 rounds to an integer, which the low bits then hold.
    const ROUNDING_BIAS: f32 = 12_582_912.0;
    let x = x.max(-40.0);
    let biased_exponent = x * std::f32::consts::LOG2_E + ROUNDING_BIAS;
    let remainder = x - (biased_exponent - ROUNDING_BIAS) * std::f32::consts::LN_2;
    let mut series = remainder * (1.0 / 720.0) + 1.0 / 120.0;
    for coefficient in [1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0] {
        series = series * remainder + coefficient;
    }
    (series.bitcast::<i32x16<S>>() + (biased_exponent.bitcast::<i32x16<S>>() << 23)).bitcast()
}

/// `ln x` for a positive normal `x`, from the series of the inverse hyperbolic tangent.
#[inline(always)]
pub fn compute_ln<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    let bits = x.bitcast::<i32x16<S>>();
    let exponent = (bits - std::f32::consts::FRAC_1_SQRT_2.to_bits() as i32) >> 23;
    let mantissa: f32x16<S> = (bits - (exponent << 23)).bitcast();
    let ratio = (mantissa - 1.0) / (mantissa + 1.0);
    let square = ratio * ratio;
    let series = ((square * (2.0 / 7.0) + 0.4) * square + 2.0 / 3.0) * square + 2.0;
    series * ratio + exponent.to_float::<f32x16<S>>() * std::f32::consts::LN_2
}
