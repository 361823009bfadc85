//! The link functions, vectorized over a block of rows.

use crate::tree::{Link, Tree};

/// The class probabilities, or the predicted number alone, of one row with these `scores`.
pub fn compute_output(tree: &Tree, scores: &[f64]) -> Vec<f64> {
    let mut output = scores.to_vec();
    output.resize(tree.target.output_count(), 0.0);
    apply_link(tree, &mut output, &mut [0.0]);
    output
}

/// Converts scores to outputs in place. `values` is class-major, with the scores in its leading chunks.
/// `scratch` has one element per row.
#[inline(always)]
pub(super) fn apply_link(tree: &Tree, values: &mut [f64], scratch: &mut [f64]) {
    let row_count = scratch.len();
    match tree.link {
        Link::Identity => {
            values.iter_mut().for_each(|value| *value = tree.target.clamp_to_range(*value));
            return;
        }
        Link::Logistic => {
            let (negatives, positives) = values.split_at_mut(row_count);
            for (negative, positive) in negatives.iter_mut().zip(positives) {
                let log_odds = *negative;
                let minority_odds = exp(-log_odds.abs());
                (*negative, *positive) =
                    if log_odds > 0.0 { (minority_odds, 1.0) } else { (1.0, minority_odds) };
            }
        }
        Link::Softmax => {
            scratch.fill(f64::NEG_INFINITY);
            for scores in values.chunks_exact(row_count) {
                for (max_score, &score) in scratch.iter_mut().zip(scores) {
                    *max_score = if score > *max_score { score } else { *max_score };
                }
            }
            for scores in values.chunks_exact_mut(row_count) {
                for (score, max_score) in scores.iter_mut().zip(&*scratch) {
                    *score = exp(*score - max_score);
                }
            }
        }
        Link::Shares => {}
    }
    scratch.fill(0.0);
    for weights in values.chunks_exact(row_count) {
        for (total, weight) in scratch.iter_mut().zip(weights) {
            *total += weight;
        }
    }
    let uniform_probability = 1.0 / (values.len() / row_count) as f64;
    for weights in values.chunks_exact_mut(row_count) {
        for (weight, &total) in weights.iter_mut().zip(&*scratch) {
            let probability = *weight / total;
            *weight = if total > 0.0 { probability } else { uniform_probability };
        }
    }
}

/// The exponential of an `exponent` of 0 or less, to within 1 ULP. Unlike `f64::exp`, it vectorizes and gives
/// the same result on every platform.
#[inline(always)]
fn exp(exponent: f64) -> f64 {
    /// Adding this rounds a number to an integer, and leaves that integer in the low bits.
    const ROUNDING_CONSTANT: f64 = (3_u64 << 51) as f64;
    /// ln 2 in two parts, the first short enough that its multiples are exact.
    const LN_2: [f64; 2] = [0.693_147_180_369_123_8, 1.908_214_929_270_587_7e-10];
    /// The Taylor coefficients 1 / n!, from n = 2.
    const COEFFICIENTS: [f64; 12] = {
        let (mut coefficients, mut index) = ([0.5; 12], 1);
        while index < coefficients.len() {
            coefficients[index] = coefficients[index - 1] / (index + 2) as f64;
            index += 1;
        }
        coefficients
    };
    let exponent = if exponent > -746.0 { exponent } else { -746.0 };
    let rounded = exponent * std::f64::consts::LOG2_E + ROUNDING_CONSTANT;
    let binary_exponent = rounded - ROUNDING_CONSTANT;
    let remainder = exponent - binary_exponent * LN_2[0] - binary_exponent * LN_2[1];
    // Estrin's scheme, which has shorter dependency chains than Horner's.
    let (square, sum_two_terms) =
        (remainder * remainder, |index: usize| COEFFICIENTS[index] + remainder * COEFFICIENTS[index + 1]);
    let (fourth_power, sum_four_terms) =
        (square * square, |index: usize| sum_two_terms(index) + square * sum_two_terms(index + 2));
    let series = 1.0
        + (remainder
            + square
                * (sum_four_terms(0)
                    + fourth_power * (sum_four_terms(4) + fourth_power * sum_four_terms(8))));
    // The power of two is scaled by 2^64, since the smallest ones are subnormal.
    series * f64::from_bits(rounded.to_bits().wrapping_add(1023 + 64) << 52) * (1.0 / (1_u128 << 64) as f64)
}

#[cfg(test)]
mod tests {
    use super::exp;

    #[test]
    fn exp_is_within_one_ulp_of_the_standard_library() {
        let uniform_grid = (0..200_000).map(|step| f64::from(step) * -0.003_771);
        let near_zero = (0..1100).map(|halvings| -(0.5_f64.powi(halvings)));
        for exponent in uniform_grid.chain(near_zero).chain([f64::MIN, f64::NEG_INFINITY]) {
            assert!(exp(exponent).to_bits().abs_diff(exponent.exp().to_bits()) <= 1, "{exponent}");
        }
        assert_eq!([exp(0.0), exp(-0.0), exp(-800.0)], [1.0, 1.0, 0.0]);
    }
}
