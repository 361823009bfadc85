//! Formatting probabilities, counts and costs.

use antwood_core::Link;
use antwood_core::text::format::{format_number, format_significant, insert_thousands_separators};

/// A number with more significant digits than this is rounded for display.
const MAX_EXACT_DIGITS: usize = 9;
/// A probability that is nearer than this to 0 or 1 prints as a bound.
const MIN_PRINTED_PROBABILITY: f64 = 1e-9;

/// The decimals of `probability` as a percentage: one or, within 1% of 0 or 1, enough for two significant
/// digits of that distance.
pub fn count_percent_decimals(probability: f64) -> usize {
    let distance = probability.min(1.0 - probability);
    if distance < MIN_PRINTED_PROBABILITY {
        return 1;
    }
    // The factor keeps the representation error of 1 - 0.99 from adding a digit.
    (-1.0 - (distance * (1.0 + 1e-6)).log10().floor()).max(1.0) as usize
}

/// `probability` as a percentage with up to `decimal_count` decimals.
fn format_rounded_percent(probability: f64, decimal_count: usize) -> String {
    let scale = 10_f64.powi(decimal_count as i32);
    format!("{}%", (probability * (100.0 * scale)).round() / scale)
}

/// `probability` as a percentage, such as `15.3%`, `0.042%` or `99.958%`.
pub fn format_probability(probability: f64, link: Link) -> String {
    // Finite log odds never give exactly 0 or 1, although an `f64` can round to them.
    let is_certain = link == Link::Shares && [0.0, 1.0].contains(&probability);
    match probability {
        ..MIN_PRINTED_PROBABILITY if !is_certain => "<0.0000001%".to_owned(),
        _ if 1.0 - probability < MIN_PRINTED_PROBABILITY && !is_certain => ">99.9999999%".to_owned(),
        _ => format_rounded_percent(probability, count_percent_decimals(probability)),
    }
}

/// Each of a leaf's class `probabilities`. If a learner has rounded all but one, that one is the remainder,
/// and gets the decimals that it needs to be exact too.
pub fn format_distribution(probabilities: &[f64], link: Link) -> Vec<String> {
    let is_exact = |probability: f64| {
        let multiple = probability * 10_f64.powi(2 + count_percent_decimals(probability) as i32);
        (multiple - multiple.round()).abs() <= 1e-9 * multiple
    };
    let mut labels: Vec<String> =
        probabilities.iter().map(|&probability| format_probability(probability, link)).collect();
    let inexact_classes: Vec<usize> =
        (0..probabilities.len()).filter(|&class| !is_exact(probabilities[class])).collect();
    if let (&[class], Link::Shares) = (&inexact_classes[..], link) {
        let decimal_count = probabilities.iter().copied().map(count_percent_decimals).max().unwrap_or(1);
        labels[class] = format_rounded_percent(probabilities[class], decimal_count);
    }
    labels
}

/// A rounded count or weight, with thousands separators.
pub fn format_quantity(quantity: f64) -> String {
    let number = format_number(quantity);
    if number.contains('e') { number } else { insert_thousands_separators(&number) }
}

/// Whether `value` has more than [`MAX_EXACT_DIGITS`] significant digits, too many to add by hand.
pub fn has_many_digits(value: f64) -> bool {
    let scientific = format!("{value:e}");
    scientific.bytes().take_while(|&byte| byte != b'e').filter(u8::is_ascii_digit).count() > MAX_EXACT_DIGITS
}

/// A cost: exact, or to four significant digits if it has too many.
pub fn format_cost(cost: f64) -> String {
    if has_many_digits(cost) { format_significant(cost) } else { format_number(cost) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn probability_keeps_two_significant_digits_near_0_and_1() {
        let probabilities =
            [0.153, 0.00042, 0.99958, 0.01, 0.99, 0.0099, 0.5, 1.0 / 3.0, 0.000_123_4, 0.999_876_6];
        assert_eq!(
            probabilities.map(|probability| format_probability(probability, Link::Shares)),
            ["15.3%", "0.042%", "99.958%", "1%", "99%", "0.99%", "50%", "33.3%", "0.012%", "99.988%"]
        );
    }

    #[test]
    fn only_class_proportions_are_formatted_as_certain() {
        let format_extremes = |link| [0.0, 1.0].map(|probability| format_probability(probability, link));
        assert_eq!(format_extremes(Link::Shares), ["0%", "100%"]);
        assert_eq!(format_extremes(Link::Logistic), ["<0.0000001%", ">99.9999999%"]);
    }

    #[test]
    fn remainder_of_rounded_probabilities_is_exact() {
        assert_eq!(format_distribution(&[0.153, 0.8428, 0.0042], Link::Shares), ["15.3%", "84.28%", "0.42%"]);
        assert_eq!(format_distribution(&[1.0 / 3.0, 2.0 / 3.0, 0.0], Link::Shares), ["33.3%", "66.7%", "0%"]);
    }
}
