//! Rounding addends so that they still sum to their rounded total.

use std::ops::RangeInclusive;

/// Rounds each of `values` to an integer within `get_bounds(index)`, so that they sum to the integer `total`
/// (largest remainder rounding). `total` must be near their sum, and exact in an `f64`.
pub fn round_to_total(
    values: &[f64],
    total: f64,
    get_bounds: impl Fn(usize) -> RangeInclusive<f64>,
) -> Vec<f64> {
    let round_value = |(index, value): (usize, &f64)| value.round().min(*get_bounds(index).end());
    let mut rounded: Vec<f64> = values.iter().enumerate().map(round_value).collect();
    let deficit = total - rounded.iter().sum::<f64>();
    let step = deficit.signum();
    for _ in 0..deficit.abs() as usize {
        let compute_error = |index: usize| (rounded[index] - values[index]) * step;
        let adjustable =
            (0..values.len()).filter(|&index| get_bounds(index).contains(&(rounded[index] + step)));
        let Some(index) = adjustable.min_by(|&a, &b| compute_error(a).total_cmp(&compute_error(b))) else {
            break;
        };
        rounded[index] += step;
    }
    rounded
}
