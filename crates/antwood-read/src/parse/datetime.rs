//! Parsing dates and times of day to seconds. A time with an offset is converted to UTC; no other depends on
//! a time zone.

use antwood_core::text::matching::fold_full_width;
use jiff::civil::Date;

use crate::DateOrder;

const SECONDS_PER_DAY: f64 = 86_400.0;
const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
const WEEKDAYS: [&str; 7] = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

/// Seconds from 1970-01-01 to the start of this day, or `None` if the date is invalid.
pub(crate) fn compute_day_start(year: i16, month: i8, day: i8) -> Option<f64> {
    let since_epoch = Date::new(year, month, day).ok()?.duration_since(Date::constant(1970, 1, 1));
    Some(since_epoch.as_secs() as f64)
}

/// Parses a date, with or without a time. `order` applies where the digits alone do not determine it.
pub(crate) fn parse_datetime(text: &str, order: DateOrder) -> Option<f64> {
    if !(6..=64).contains(&text.len()) {
        return None;
    }
    if let [_, _, _, _, b'-', _, _, b'-', _, _, rest @ ..] = text.as_bytes()
        && let (Some(year), Some(month), Some(day)) =
            (parse_digits(&text[..4]), parse_digits(&text[5..7]), text.get(8..10).and_then(parse_digits))
        && let [] | [b'T' | b' ', b'0'..=b'9', b'0'..=b'9', b':', ..] = rest
        && text.is_ascii()
    {
        // The fast path, for ISO 8601.
        let (local_time, offset) = text.get(11..).map_or(Some(("0:00", 0.0)), split_offset)?;
        return Some(compute_day_start(year, month, day)? - offset + parse_time(local_time)?);
    }
    let text = fold_full_width(text);
    let Some(colon) = text.find(':') else { return parse_date(&text, order) };
    let hour_start = text[..colon].trim_end_matches(|character: char| character.is_ascii_digit()).len();
    let date_text = text[..hour_start].strip_suffix(['T', ' '])?;
    let (local_time, offset) = split_offset(&text[hour_start..])?;
    Some(parse_date(date_text, order)? - offset + parse_time(local_time)?)
}

/// Parses a month such as 2024-03 to its first day.
pub(crate) fn parse_year_month(text: &str) -> Option<f64> {
    let (year, month) = text.split_once('-').filter(|(year, month)| year.len() == 4 && month.len() == 2)?;
    compute_day_start(parse_digits(year).filter(|year| (1800..2200).contains(year))?, parse_digits(month)?, 1)
}

/// Parses a time such as 14:30, 14:30:05.25 or 2:30 PM.
pub(crate) fn parse_time(text: &str) -> Option<f64> {
    let (hour, rest) = text.split_once(':').filter(|(hour, _)| hour.len() <= 2)?;
    let digits = rest.trim_end_matches(|character: char| !character.is_ascii_digit());
    let hour = match (parse_digits::<u8>(hour)?, rest[digits.len()..].trim().to_lowercase().as_str()) {
        (hour, "") => hour,
        (hour @ 1..=12, "am" | "a.m.") => hour % 12,
        (hour @ 1..=12, "pm" | "p.m.") => hour % 12 + 12,
        _ => return None,
    };
    let (minute, second) = digits.split_once(':').unwrap_or((digits, "00"));
    let (second, fraction) = second.split_once(['.', ',']).unwrap_or((second, "0"));
    let parse_sexagesimal =
        |text: &str| parse_digits::<u32>(text).filter(|&value| text.len() == 2 && value < 60);
    let seconds = u32::from(hour) * 3600 + parse_sexagesimal(minute)? * 60 + parse_sexagesimal(second)?;
    let fraction = parse_digits::<f64>(fraction)? / 10_f64.powi(fraction.len() as i32);
    Some(f64::from(seconds) + fraction).filter(|&seconds| seconds <= SECONDS_PER_DAY)
}

fn parse_digits<T: std::str::FromStr>(text: &str) -> Option<T> {
    text.bytes().all(|byte| byte.is_ascii_digit()).then(|| text.parse().ok())?
}

/// Splits `text` into the local time and its offset from UTC in seconds.
fn split_offset(text: &str) -> Option<(&str, f64)> {
    let strip_zone =
        |local_time| ["Z", "UTC", "GMT"].iter().find_map(|zone| str::strip_suffix(local_time, zone));
    let Some((local_time, offset)) = text.split_once(['+', '-']) else {
        return Some((strip_zone(text).unwrap_or(text), 0.0));
    };
    let (hours, minutes) = offset.split_at_checked(2)?;
    let minutes = if minutes.is_empty() { 0.0 } else { parse_digits(minutes.trim_start_matches(':'))? };
    let seconds = Some(parse_digits::<f64>(hours)? * 3600.0 + minutes * 60.0)
        .filter(|&seconds| seconds < SECONDS_PER_DAY)?;
    Some((strip_zone(local_time).unwrap_or(local_time), if text.contains('-') { -seconds } else { seconds }))
}

/// The index of the first of `names` that starts with `word`, which needs at least three characters.
fn find_name_index(names: &[&str], word: &str) -> Option<usize> {
    let has_prefix =
        |name: &&str| name.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word));
    names.iter().position(has_prefix).filter(|_| word.len() >= 3)
}

fn parse_date(text: &str, order: DateOrder) -> Option<f64> {
    let mut parts: Vec<&str> = text.split(['-', '/', '.', ',', ' ', '年', '月', '日']).collect();
    parts.retain(|part| !part.is_empty() && find_name_index(&WEEKDAYS, part).is_none());
    let [first, second, third] = parts[..] else { return None };
    let find_month = |word| find_name_index(&MONTHS, word).map(|index| index as i8 + 1);
    let is_year_first = first.len() == 4 && parse_digits::<u16>(first).is_some()
        || order == DateOrder::YearFirst && third.len() <= 2;
    let (year, month, day) = match (find_month(first), find_month(second)) {
        (Some(month), _) => (third, month, second),
        (_, Some(month)) if is_year_first => (first, month, third),
        (_, Some(month)) => (third, month, first),
        _ if !is_numeric_date(text, [first, second, third]) => return None,
        _ if is_year_first => (first, parse_digits(second)?, third),
        _ if order == DateOrder::DayFirst => (third, parse_digits(second)?, first),
        _ if order == DateOrder::MonthFirst => (third, parse_digits(first)?, second),
        _ => return None,
    };
    let year = match (year.len(), parse_digits::<i16>(year)?) {
        (4, year) => year,
        (2, year @ 69..) => 1900 + year,
        (2, year) => 2000 + year,
        _ => return None,
    };
    let day = ["st", "nd", "rd", "th"].iter().find_map(|suffix| day.strip_suffix(suffix)).unwrap_or(day);
    compute_day_start(year, month, parse_digits(day).filter(|_| day.len() <= 2)?)
}

/// Distinguishes a date from a version such as 1.2.10, and from a list such as 1, 2, 10.
fn is_numeric_date(text: &str, parts: [&str; 3]) -> bool {
    let is_padded = parts.iter().all(|part| part.len() == 2) || parts.iter().any(|part| part.len() == 4);
    let has_two_separators = |separator: char| text.matches(separator).count() >= 2;
    has_two_separators('/')
        || text.contains('年')
        || is_padded && (has_two_separators('-') || has_two_separators('.'))
}
