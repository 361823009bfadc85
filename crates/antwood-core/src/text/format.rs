//! Formatting numbers, dates and user text. [`format_number`] and [`format_value`] round-trip exactly.

use std::borrow::Cow;

use jiff::Timestamp;
use jiff::civil::Time;
use jiff::tz::Offset;

use crate::schema::ColumnKind;

/// The shortest decimal that parses back to `value`, with an exponent where it is very large or small.
pub fn format_number(value: f64) -> String {
    if value == 0.0 {
        "0".to_owned()
    } else if (1e-5..1e16).contains(&value.abs()) {
        format!("{value}")
    } else {
        format!("{value:e}")
    }
}

/// A value of a numeric column of this `kind`: a number, a date such as `2024-03-01 14:30`, or a time.
pub fn format_value(kind: &ColumnKind, value: f64) -> String {
    let to_datetime = || {
        let since_epoch = jiff::SignedDuration::try_from_secs_f64(value).ok()?;
        Some(Offset::UTC.to_datetime(Timestamp::from_duration(since_epoch).ok()?))
    };
    match (kind, (*kind != ColumnKind::Number).then(to_datetime).flatten()) {
        (ColumnKind::Date, Some(datetime)) if datetime.time() == Time::midnight() => {
            datetime.date().to_string()
        }
        (ColumnKind::Date, Some(datetime)) => {
            format!("{} {}", datetime.date(), format_time_of_day(datetime.time(), value))
        }
        (ColumnKind::Time, Some(datetime)) => {
            if value == 86_400.0 {
                "24:00".to_owned()
            } else {
                format_time_of_day(datetime.time(), value)
            }
        }
        _ => format_number(value),
    }
}

fn format_time_of_day(time: Time, seconds: f64) -> String {
    if seconds % 60.0 == 0.0 {
        return time.strftime("%H:%M").to_string();
    }
    // Digits beyond those that identify the double are rounding error.
    let decimals = seconds.to_string().split_once('.').map_or(0, |(_, digits)| digits.len().min(9));
    let rounding_offset = jiff::SignedDuration::from_nanos(10_i64.pow(9 - decimals as u32) / 2);
    format!("{:.decimals$}", time.wrapping_add(rounding_offset))
}

/// `text` with control and bidirectional characters escaped, so that it is safe to print to a terminal.
pub fn escape_control_characters(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}') {
            escaped.extend(character.escape_default());
        } else {
            escaped.push(character);
        }
    }
    escaped
}

/// A user's `text` for use in a message: escaped, quoted, and truncated to 80 characters.
pub fn quote_text(text: &str) -> String {
    match text.char_indices().nth(80) {
        Some((end, _)) => format!("\"{}…\"", escape_control_characters(&text[..end])),
        None => format!("\"{}\"", escape_control_characters(text)),
    }
}

/// A count with its noun, such as "1 row" or "12,500 rows".
pub fn format_count(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", insert_thousands_separators(&count.to_string()), if count == 1 { "" } else { "s" })
}

/// The plain decimal `number`, with commas between the thousands of its integer part.
pub fn insert_thousands_separators(number: &str) -> String {
    let integer_end = number.find('.').unwrap_or(number.len());
    let integer_start = usize::from(number.starts_with('-'));
    let mut separated = String::new();
    for (index, character) in number.char_indices() {
        if (integer_start + 1..integer_end).contains(&index) && (integer_end - index).is_multiple_of(3) {
            separated.push(',');
        }
        separated.push(character);
    }
    separated
}

/// `value` to four significant digits, or to an integer if that has more.
pub fn format_significant(value: f64) -> String {
    format_number(if (1e3..1e15).contains(&value.abs()) {
        value.round()
    } else {
        round_significant(value, 4)
    })
}

/// `value` rounded to `digit_count` significant digits.
pub fn round_significant(value: f64, digit_count: usize) -> f64 {
    format!("{value:.*e}", digit_count - 1).parse().unwrap_or(value)
}

/// The power of ten of the last digit that [`format_number`] prints for `value`, such as -2 for 3.25.
pub fn find_last_digit_exponent(value: f64) -> i32 {
    let formatted = format_number(value);
    let (mantissa, exponent) = formatted.split_once('e').unwrap_or((&formatted, "0"));
    exponent.parse().unwrap_or(0) - mantissa.split_once('.').map_or(0, |(_, decimals)| decimals.len() as i32)
}

/// `value` rounded to a multiple of ten to the power of `exponent`, unless an `f64` lacks that precision.
pub fn round_to_exponent(value: f64, exponent: i32) -> f64 {
    let multiple = (value / 10_f64.powi(exponent)).round();
    // Parsing decimal text gives the `f64` nearest to the multiple, which multiplication does not.
    let rounded = format!("{multiple}e{exponent}").parse::<f64>().ok();
    rounded.filter(|rounded| multiple.abs() < 1e15 && rounded.is_finite()).unwrap_or(value)
}

/// How [`format_percent`] rounds.
#[derive(Clone, Copy, Debug)]
pub enum PercentRounding {
    /// To an integer. Only 0 and 1 print as 0% and 100%.
    Integer,
    /// To one decimal, which is always printed, so that a column aligns.
    OneDecimal,
    /// To three significant digits. Only a value within rounding error of 1 prints as 100%.
    Significant,
    /// Down to this many decimals, so that a value below a minimum never appears to meet it.
    Down(i32),
}

/// `fraction` as a percentage.
pub fn format_percent(fraction: f64, rounding: PercentRounding) -> String {
    let percent = 100.0 * fraction;
    let number = match rounding {
        PercentRounding::Integer => match percent.round() {
            0.0 if fraction > 0.0 => "<1".to_owned(),
            100.0 if fraction < 1.0 => ">99".to_owned(),
            rounded => rounded.to_string(),
        },
        PercentRounding::OneDecimal => format!("{percent:.1}"),
        PercentRounding::Significant => match round_significant(percent, 3) {
            100.0 if fraction < 1.0 - 1e-12 => ">99.9".to_owned(),
            rounded => format_number(rounded),
        },
        PercentRounding::Down(decimals) => {
            format_number((fraction * 10_f64.powi(2 + decimals) + 1e-6).floor() / 10_f64.powi(decimals))
        }
    };
    number + "%"
}

/// `text` in a form that a spreadsheet will not evaluate as a formula.
pub fn escape_csv_formula(text: &str) -> Cow<'_, str> {
    // After a sign, a formula needs a call, a link or a reference to another sheet to have any effect.
    let is_plain = |character: char| character.is_alphanumeric() || " +-.,:/%_$€£¥".contains(character);
    let trimmed = text.trim_start();
    let is_formula = match trimmed.chars().next() {
        Some('=' | '@') => trimmed.len() > 1,
        Some('+' | '-') => !trimmed.chars().all(is_plain) || is_arithmetic(&trimmed[1..]),
        _ => false,
    };
    if is_formula { format!("'{text}").into() } else { text.into() }
}

/// Whether `text` is a sum such as `1+1`, which a spreadsheet would replace by its result.
fn is_arithmetic(text: &str) -> bool {
    text.trim_matches('+').contains('+') && text.parse::<f64>().is_err()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thousands_separators_apply_only_to_the_integer_part() {
        for (number, expected) in [
            ("", ""),
            ("999", "999"),
            ("1000", "1,000"),
            ("123456", "123,456"),
            ("-123", "-123"),
            ("-123456", "-123,456"),
            ("0.12345", "0.12345"),
            ("-1234567.8912", "-1,234,567.8912"),
        ] {
            assert_eq!(insert_thousands_separators(number), expected);
        }
    }

    #[test]
    fn integer_percent_reserves_0_and_100_for_exact_values() {
        let formatted = [0.0, 0.004, 0.126, 0.996, 1.0]
            .map(|fraction| format_percent(fraction, PercentRounding::Integer));
        assert_eq!(formatted, ["0%", "<1%", "13%", ">99%", "100%"]);
    }

    #[test]
    fn one_decimal_percent_keeps_a_trailing_zero() {
        let formatted =
            [0.0, 0.5, 0.12345, 0.9999].map(|fraction| format_percent(fraction, PercentRounding::OneDecimal));
        assert_eq!(formatted, ["0.0%", "50.0%", "12.3%", "100.0%"]);
    }

    #[test]
    fn significant_percent_is_100_only_within_rounding_error() {
        let fractions = [0.0, 0.000_123_4, 0.5, 0.123_45, 0.9999, 1.0 - 1e-15];
        let formatted = fractions.map(|fraction| format_percent(fraction, PercentRounding::Significant));
        assert_eq!(formatted, ["0%", "0.0123%", "50%", "12.3%", ">99.9%", "100%"]);
    }

    #[test]
    fn percent_rounded_down_tolerates_representation_error() {
        assert_eq!(format_percent(0.7999, PercentRounding::Down(0)), "79%");
        assert_eq!(format_percent(0.7999, PercentRounding::Down(1)), "79.9%");
        assert_eq!(format_percent(0.8, PercentRounding::Down(2)), "80%");
        // 0.29 * 100 is 28.999999999999996.
        assert_eq!(format_percent(0.29, PercentRounding::Down(0)), "29%");
    }

    #[test]
    fn significant_digits_never_truncate_the_integer_part() {
        let formatted = [0.0, 0.012_345_6, -12.3456, 123_456.7, 1.234_56e20].map(format_significant);
        assert_eq!(formatted, ["0", "0.01235", "-12.35", "123457", "1.235e20"]);
    }
}
