//! The Java date patterns of ARFF, such as `yyyy-MM-dd'T'HH:mm:ss`.

use antwood_core::text::format::quote_text;
use antwood_core::{Error, Result};
use jiff::fmt::strtime;

use crate::parse::datetime;

pub(super) const DEFAULT_PATTERN: &str = "yyyy-MM-dd'T'HH:mm:ss";

pub(super) struct DatePattern {
    strptime_format: String,
    /// Whether it has more than a time of day.
    pub has_date: bool,
}

impl DatePattern {
    pub fn new(java_pattern: &str) -> Result<Self> {
        let (mut strptime_format, mut has_date, mut is_literal) = (String::new(), false, false);
        let characters: Vec<char> = java_pattern.chars().collect();
        for run in characters.chunk_by(|a, b| a == b) {
            let (character, length) = (run[0], run.len());
            if character == '\'' {
                strptime_format += &"'".repeat(length / 2);
                is_literal ^= length % 2 == 1;
            } else if is_literal || !character.is_ascii_alphabetic() {
                strptime_format += &String::from_iter(run).replace('%', "%%");
            } else {
                has_date |= "yMd".contains(character);
                strptime_format += get_directive(character, length).ok_or_else(|| {
                    let java_pattern = quote_text(java_pattern);
                    Error::data(format!(
                        "the letter {character} of date pattern {java_pattern} is not supported; use string"
                    ))
                })?;
            }
        }
        Ok(Self { strptime_format, has_date })
    }

    /// Seconds since 1970, or since midnight for a time of day. A component that the pattern lacks takes its
    /// minimum.
    pub fn parse(&self, text: &str) -> Option<f64> {
        let parts = strtime::parse(&self.strptime_format, text).ok()?;
        let day_start = datetime::compute_day_start(
            parts.year().unwrap_or(1970),
            parts.month().unwrap_or(1),
            parts.day().unwrap_or(1),
        );
        let time = parts.to_time().ok()?.duration_since(jiff::civil::Time::midnight());
        Some(day_start? - f64::from(parts.offset().map_or(0, |offset| offset.seconds())) + time.as_secs_f64())
    }
}

/// The `strptime` directive for `length` repetitions of a Java pattern `character`.
fn get_directive(character: char, length: usize) -> Option<&'static str> {
    Some(match (character, length) {
        ('y', 2) => "%y",
        ('y', _) => "%Y",
        ('M', ..=2) => "%m",
        ('M', 3) => "%b",
        ('M', _) => "%B",
        ('d', _) => "%d",
        ('E', ..=3) => "%a",
        ('E', _) => "%A",
        ('H', _) => "%H",
        ('h', _) => "%I",
        ('a', _) => "%p",
        ('m', _) => "%M",
        ('s', _) => "%S",
        ('S', 3) => "%f",
        ('Z', _) | ('X', 2) => "%z",
        ('X', 3) => "%:z",
        _ => return None,
    })
}
