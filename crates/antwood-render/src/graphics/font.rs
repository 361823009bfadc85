//! Measuring and wrapping text without loading a font, so that the layout is the same on every machine.

use antwood_core::text::format::escape_control_characters;
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use super::Color;

/// Metric-compatible font families. Nearly every machine has one.
pub(super) const FONT_FAMILIES: [&str; 4] = ["Arial", "Helvetica", "Liberation Sans", "Arimo"];

/// Their advance widths for printable ASCII, in hundredths of an em.
const REGULAR_WIDTHS: [u8; 95] = [
    28, 28, 35, 56, 56, 89, 67, 19, 33, 33, 39, 58, 28, 33, 28, 28, 56, 56, 56, 56, 56, 56, 56, 56, 56, 56,
    28, 28, 58, 58, 58, 56, 102, 67, 67, 72, 72, 67, 61, 78, 72, 28, 50, 67, 56, 83, 72, 78, 67, 78, 72, 67,
    61, 72, 67, 94, 67, 67, 61, 28, 28, 28, 47, 56, 33, 56, 56, 50, 56, 56, 28, 56, 56, 22, 22, 50, 22, 83,
    56, 56, 56, 56, 33, 50, 28, 56, 50, 72, 50, 50, 50, 33, 26, 33, 58,
];
const BOLD_WIDTHS: [u8; 95] = [
    28, 33, 47, 56, 56, 89, 72, 24, 33, 33, 39, 58, 28, 33, 28, 28, 56, 56, 56, 56, 56, 56, 56, 56, 56, 56,
    33, 33, 58, 58, 58, 61, 98, 72, 72, 72, 72, 67, 61, 78, 72, 28, 56, 72, 61, 83, 72, 78, 67, 78, 72, 67,
    61, 72, 67, 94, 67, 67, 61, 33, 28, 33, 58, 56, 33, 56, 61, 56, 61, 56, 33, 61, 61, 28, 28, 56, 28, 89,
    61, 61, 61, 61, 39, 56, 33, 61, 56, 78, 56, 56, 50, 39, 28, 39, 58,
];

/// Whether a line may break between the text `before` and the text `after`.
type BreakRule = fn(before: &str, after: &str) -> bool;

/// The line break rules, in order of preference.
const BREAK_RULES: [BreakRule; 3] = [
    // A comparison operator stays with the number after it, and a footnote mark with the word before it.
    |before, after| {
        before.ends_with(' ') && !before.trim_end().ends_with(['<', '>', '≤', '≥']) && after != "*"
    },
    |before, after| {
        before.ends_with([' ', '_', '-', '/', '.'])
            || before.ends_with(char::is_lowercase) && after.starts_with(char::is_uppercase)
    },
    |_, _| true,
];

/// A text style.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Font {
    /// The font size.
    pub size: f64,
    /// Whether the text is bold.
    pub is_bold: bool,
    /// The text color.
    pub color: Color,
}

impl Font {
    /// A picture's title.
    pub const TITLE: Self = Self { size: 17.0, is_bold: true, color: Color::FOREGROUND };
    /// Emphasized labels.
    pub const STRONG: Self = Self { size: 13.0, is_bold: true, color: Color::FOREGROUND };
    /// Labels.
    pub const BODY: Self = Self { size: 13.0, is_bold: false, color: Color::FOREGROUND };
    /// Tick labels, counts and notes.
    pub const SMALL: Self = Self { size: 11.0, is_bold: false, color: Color::MUTED };

    /// The same font in `color`.
    #[must_use]
    pub const fn with_color(self, color: Color) -> Self {
        Self { color, ..self }
    }

    /// The distance between consecutive baselines.
    pub fn get_line_height(self) -> f64 {
        (self.size * 1.28).round()
    }

    /// The width of `text` on one line. For non-ASCII characters it is a conservative estimate.
    pub fn measure_width(self, text: &str) -> f64 {
        escape_control_characters(text).graphemes(true).map(|grapheme| self.measure_grapheme(grapheme)).sum()
    }

    fn measure_grapheme(self, grapheme: &str) -> f64 {
        let bold_factor = if self.is_bold { 1.08 } else { 1.0 };
        let width_in_ems = match grapheme.chars().next().unwrap_or(' ') {
            ascii @ ' '..='~' => {
                let widths = if self.is_bold { &BOLD_WIDTHS } else { &REGULAR_WIDTHS };
                f64::from(widths[ascii as usize - 32]) / 100.0
            }
            '\u{1f000}'..='\u{1faff}' => 1.3,
            '\u{a0}' => 0.28,
            '…' | '—' | '←'..='⇿' => 1.0,
            // In South Asian scripts, one grapheme cluster has several glyphs side by side.
            '\u{900}'..='\u{dff}' | '\u{1000}'..='\u{109f}' => {
                (0.3 + 0.4 * grapheme.chars().count() as f64) * bold_factor
            }
            _ if grapheme.width() > 1 => 0.5 * grapheme.width() as f64,
            character if character.is_uppercase() => 0.78 * bold_factor,
            _ => 0.6 * bold_factor * grapheme.width() as f64,
        };
        width_in_ems * self.size
    }

    /// Wraps `text` to `max_width`, without truncating it. A word is split only if it is wider than a line,
    /// and then after punctuation or before an uppercase character if possible.
    pub fn wrap_text(self, text: &str, max_width: f64) -> Vec<String> {
        let text = escape_control_characters(text);
        let mut segments = vec![&text[..]];
        for rule in BREAK_RULES {
            let split_if_too_wide = |segment| match self.measure_width(str::trim_end(segment)) <= max_width {
                true => vec![segment],
                false => split_at_breaks(segment, rule),
            };
            segments = segments.into_iter().flat_map(split_if_too_wide).collect();
        }
        let (mut lines, mut line, mut line_width) = (Vec::new(), String::new(), 0.0);
        for segment in segments {
            if line_width > 0.0
                && segment != " "
                && line_width + self.measure_width(segment.trim_end()) > max_width
            {
                lines.push(std::mem::take(&mut line).trim_end().to_owned());
                line_width = 0.0;
            }
            line.push_str(segment);
            line_width += self.measure_width(segment);
        }
        lines.push(line);
        lines
    }
}

/// Splits `text` at every grapheme boundary where `rule` allows a line break.
fn split_at_breaks(text: &str, rule: BreakRule) -> Vec<&str> {
    let break_offsets = text
        .grapheme_indices(true)
        .skip(1)
        .map(|(offset, _)| offset)
        .filter(|&offset| rule(&text[..offset], &text[offset..]));
    let boundaries: Vec<usize> = [0].into_iter().chain(break_offsets).chain([text.len()]).collect();
    boundaries.array_windows().map(|&[start, end]| &text[start..end]).collect()
}
