//! Detecting the field separator from the first lines.

use super::tokenizer::Tokenizer;
use crate::layout::{Row, RowReader, find_most_frequent_width};
use crate::parse::number;
use crate::source::count_line_breaks;

/// A tie goes to the later one, since commas also occur in numbers and sentences.
const SEPARATORS: [u8; 4] = *b",|;\t";
const SAMPLE_ROWS: usize = 60;
const SAMPLE_BYTES: usize = 1 << 20;

/// Whether `prefix` includes all the text that [`detect_separator`] examines.
pub(super) fn has_enough_sample(prefix: &str) -> bool {
    prefix.len() > SAMPLE_BYTES || count_line_breaks(prefix.as_bytes()) as usize > 2 * SAMPLE_ROWS
}

/// Returns the separator that Excel's `sep=;` line declares, and the text after it. The line break stays, so
/// that line numbers are unchanged.
pub(super) fn strip_separator_line(text: &str) -> (Option<u8>, &str) {
    let (first_line, rest) = text.split_at(text.find(['\r', '\n']).unwrap_or(text.len()));
    match first_line.trim_matches('"').as_bytes().split_at_checked(4) {
        Some((keyword, [separator, padding @ ..]))
            if keyword.eq_ignore_ascii_case(b"sep=") && padding.iter().all(|byte| byte == separator) =>
        {
            (Some(*separator), rest)
        }
        _ => (None, text),
    }
}

/// The separator that gives the most of the first rows the same field count.
pub(super) fn detect_separator(text: &str) -> u8 {
    let sample = &text[..text.floor_char_boundary(SAMPLE_BYTES)];
    let mut line_breaks = sample.match_indices(if sample.contains('\n') { '\n' } else { '\r' });
    let sample_end = line_breaks.nth(2 * SAMPLE_ROWS).map_or(sample.len(), |(end, _)| end);
    let sample = &sample[..sample_end];
    let measure_widths = |separator: u8| -> Vec<usize> {
        let (mut tokenizer, mut row) = (Tokenizer::new(sample, separator, 1, ""), Row::default());
        let read_width = || matches!(tokenizer.read_row(&mut row), Ok(true)).then_some(row.cells.len());
        std::iter::from_fn(read_width).take(SAMPLE_ROWS).collect()
    };
    let score_separator = |separator: u8| {
        let widths = measure_widths(separator);
        let modal_width = find_most_frequent_width(widths.iter().copied());
        (modal_width > 1).then(|| (widths.iter().filter(|&&width| width == modal_width).count(), separator))
    };
    let candidates = SEPARATORS.into_iter().filter(|&separator| sample.contains(char::from(separator)));
    if let Some((_, separator)) =
        candidates.clone().filter_map(score_separator).max_by_key(|&(row_count, _)| row_count)
    {
        return separator;
    }
    // A single column of phrases also has spaces, but not equally many per line with numbers between them.
    let widths = measure_widths(b' ');
    let is_aligned = !widths.is_empty() && widths.iter().all(|&width| width > 1 && width == widths[0]);
    if is_aligned && sample.split_whitespace().any(|token| number::parse_plain(token).is_some()) {
        return b' ';
    }
    let header = sample.lines().next().unwrap_or_default();
    candidates.into_iter().rfind(|&separator| header.contains(char::from(separator))).unwrap_or(b',')
}
