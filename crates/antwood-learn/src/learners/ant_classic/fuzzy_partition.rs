//! Automatic terms: triangles that peak at evenly spaced quantiles, and whose memberships sum to 1.

use antwood_core::{Column, Ramp, Term};

use crate::data::compute_weighted_quantile;
use crate::split::{ThresholdRounder, get_antonyms};

/// Peaks are clamped to this magnitude, so that the distance between two is finite.
const MAX_PEAK_MAGNITUDE: f64 = 1e300;
/// Rounding may move a peak by this fraction of the distance to its nearest neighbour.
const MAX_ROUNDING_FRACTION: f64 = 0.05;

/// The declared terms of `column`, or else at most `max_terms` over these `numbers` and their `weights`.
pub fn build_numeric_terms(column: &Column, numbers: &[f64], weights: &[f64], max_terms: usize) -> Vec<Term> {
    if !column.terms.is_empty() {
        return column.terms.clone();
    }
    let rounder = ThresholdRounder::for_column(&column.values, numbers);
    let peaks = round_peaks(&find_peaks(numbers, weights, max_terms), rounder);
    if peaks.len() < 2 {
        return Vec::new();
    }
    let build_ramp_to = |index: usize| {
        (1..peaks.len()).contains(&index).then(|| Ramp { from: peaks[index - 1], to: peaks[index] })
    };
    let antonyms = get_antonyms(&column.name, &column.values);
    let build_term = |index| Term {
        word: format_term_label(antonyms, index, peaks.len()),
        rises: build_ramp_to(index),
        falls: build_ramp_to(index + 1),
    };
    (0..peaks.len()).map(build_term).collect()
}

fn find_peaks(numbers: &[f64], weights: &[f64], max_terms: usize) -> Vec<f64> {
    let non_missing = numbers.iter().zip(weights).filter(|(number, _)| !number.is_nan());
    let mut sorted: Vec<_> = non_missing
        .map(|(number, &weight)| (number.clamp(-MAX_PEAK_MAGNITUDE, MAX_PEAK_MAGNITUDE), weight))
        .collect();
    sorted.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut peaks: Vec<f64> = sorted.iter().map(|&(number, _)| number).collect();
    peaks.dedup();
    if peaks.len() > max_terms {
        peaks = (0..max_terms)
            .filter_map(|index| compute_weighted_quantile(&sorted, (index as f64 + 0.5) / max_terms as f64))
            .collect();
        peaks.dedup();
    }
    // If all the quantiles are one value, the rows on each side of it get a term at their median.
    if let [mode] = peaks[..] {
        let below = &sorted[..sorted.partition_point(|&(number, _)| number < mode)];
        let above = &sorted[sorted.partition_point(|&(number, _)| number <= mode)..];
        peaks = [compute_weighted_quantile(below, 0.5), Some(mode), compute_weighted_quantile(above, 0.5)]
            .into_iter()
            .flatten()
            .collect();
    }
    peaks
}

fn round_peaks(peaks: &[f64], rounder: ThresholdRounder) -> Vec<f64> {
    let round_peak = |(index, &peak): (usize, &f64)| {
        let neighbours = [index.wrapping_sub(1), index + 1].into_iter().filter_map(|other| peaks.get(other));
        let distance =
            neighbours.map(|neighbour| (neighbour - peak).abs()).fold(MAX_PEAK_MAGNITUDE, f64::min);
        let is_close = |rounded: &f64| (rounded - peak).abs() <= MAX_ROUNDING_FRACTION * distance;
        rounder.iter_roundings(peak, distance).find(is_close).unwrap_or(peak)
    };
    peaks.iter().enumerate().map(round_peak).collect()
}

/// The label of term `index` out of `term_count`, which is at most 7.
fn format_term_label([low_label, high_label]: [&str; 2], index: usize, term_count: usize) -> String {
    let reverse_index = term_count - 1 - index;
    if index == reverse_index {
        return "medium".to_owned();
    }
    let hedge = ["", "very ", "extremely "][term_count / 2 - 1 - index.min(reverse_index)];
    format!("{hedge}{}", if index < reverse_index { low_label } else { high_label })
}
