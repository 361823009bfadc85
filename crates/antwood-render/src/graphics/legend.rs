//! Legends that map colors and line styles to names.

use super::{Align, Canvas, Color, Font, Paint};

/// The horizontal distance between the entries of a legend.
pub(super) const ENTRY_SPACING: f64 = 16.0;

/// Draws each name of `entries` beside a swatch of its color, wrapping to a new row at `max_width`.
pub fn draw_legend(entries: &[(impl AsRef<str>, Color)], max_width: f64) -> Canvas {
    let draw_entry = |(name, color): &(_, Color)| {
        let mut swatch = Canvas::new(11.0, 11.0);
        swatch.draw_rectangle((0.0, 0.0), (11.0, 11.0), 2.0, Paint::from_fill(*color));
        draw_legend_entry(swatch, AsRef::as_ref(name), max_width)
    };
    Canvas::stack_with_wrapping(&entries.iter().map(draw_entry).collect::<Vec<_>>(), ENTRY_SPACING, max_width)
}

/// Draws `symbol` followed by `name`, within `max_width`.
pub(super) fn draw_legend_entry(symbol: Canvas, name: &str, max_width: f64) -> Canvas {
    let font = Font { size: 12.0, ..Font::BODY };
    let label = Canvas::from_paragraph(name, font, max_width - symbol.width - 5.0, Align::Start);
    Canvas::stack_horizontally(&[symbol, label], 5.0, Align::Middle)
}
