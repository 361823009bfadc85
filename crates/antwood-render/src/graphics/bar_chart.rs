//! Horizontal bar charts. A bar can start at any value, as in a tornado chart.

use super::axis::{Scale, X_TICK_SPACING};
use super::{Align, Axis, Canvas, Color, Font, Paint, ReferenceLine, Tag};

const BAR_HEIGHT: f64 = 18.0;
/// The distance from the end of a bar to its note.
const NOTE_SPACING: f64 = 5.0;

/// One bar.
#[derive(Clone, Debug, PartialEq)]
pub struct Bar {
    /// The row label. Consecutive bars with the same label share a row, like the halves of a tornado bar.
    pub label: String,
    /// The start value.
    pub from: f64,
    /// The end value, which may be less than `from`.
    pub to: f64,
    /// The fill color.
    pub color: Color,
    /// The text that is drawn past its end.
    pub note: String,
    /// The id and tooltip.
    pub tag: Tag,
}

impl Bar {
    /// A bar between `from` and `to`, in the accent color.
    pub fn from_range(label: &str, from: f64, to: f64) -> Self {
        let (note, tag) = Default::default();
        Self { label: label.to_owned(), from, to, color: Color::ACCENT, note, tag }
    }

    fn is_leftward(&self) -> bool {
        self.to < self.from
    }

    /// The value past which the note is drawn: `to`, or `from` if `to` is NaN.
    fn get_note_anchor(&self) -> f64 {
        if self.to.is_nan() { self.from } else { self.to }
    }

    /// Draws the bar and its note on `plot`, centered on `center_y`.
    fn draw(&self, plot: &mut Canvas, scale: &Scale, center_y: f64) {
        let (start_x, end_x) = (scale.compute_offset(self.from), scale.compute_offset(self.to));
        let (top, bottom) = (center_y - BAR_HEIGHT / 2.0, center_y + BAR_HEIGHT / 2.0);
        let (mut bar, size) = (Canvas::default(), ((start_x - end_x).abs(), bottom - top));
        bar.draw_rectangle((start_x.min(end_x), top), size, 0.0, Paint::from_fill(self.color));
        plot.draw_canvas((0.0, 0.0), &bar.with_tag(&self.tag));

        let (spacing, align) =
            if self.is_leftward() { (-NOTE_SPACING, Align::End) } else { (NOTE_SPACING, Align::Start) };
        let note_x = scale.compute_offset(self.get_note_anchor()) + spacing;
        plot.draw_text((note_x, center_y), &self.note, Font::SMALL, align);
    }
}

/// Horizontal bars on one value axis.
#[derive(Clone, Debug, PartialEq)]
pub struct BarChart {
    /// The value axis.
    pub axis: Axis,
    /// The length of `axis`.
    pub length: f64,
    /// The bars, from top to bottom.
    pub bars: Vec<Bar>,
    /// Marked values, such as the base case of a tornado chart.
    pub reference_lines: Vec<ReferenceLine>,
}

impl BarChart {
    /// A chart of the default size.
    pub fn new(axis: Axis, bars: Vec<Bar>) -> Self {
        Self { axis, length: 380.0, bars, reference_lines: Vec::new() }
    }

    /// Draws the chart, with margins for its labels.
    pub fn draw_bars(&self) -> Canvas {
        let bar_values = self.bars.iter().flat_map(|bar| [bar.from, bar.to]);
        let values = bar_values.chain(self.reference_lines.iter().map(|line| line.value));
        let scale = self.axis.fit_scale(values, self.length, X_TICK_SPACING);
        let rows: Vec<(Canvas, &[Bar])> = self
            .bars
            .chunk_by(|a, b| a.label == b.label)
            .map(|bars| (Canvas::from_paragraph(&bars[0].label, Font::BODY, 240.0, Align::End), bars))
            .collect();
        let get_row_height = |label: &Canvas| label.height.max(BAR_HEIGHT) + 9.0;
        let mut plot = Canvas::new(self.length, rows.iter().map(|(label, _)| get_row_height(label)).sum());
        let bottom_margin = scale.draw_x_axis(&mut plot);
        let measure_note_overflow = |is_leftward: bool| {
            let measure_overflow = |bar: &Bar| {
                let anchor_x = scale.compute_offset(bar.get_note_anchor());
                let available_width = if is_leftward { anchor_x } else { self.length - anchor_x };
                Font::SMALL.measure_width(&bar.note) + NOTE_SPACING - available_width
            };
            let bars = self.bars.iter().filter(|bar| bar.is_leftward() == is_leftward);
            bars.map(measure_overflow).fold(0.0, f64::max)
        };
        let gutter = measure_note_overflow(true) + 8.0;
        let (mut row_top, mut left_margin, mut top_margin) = (0.0, scale.measure_label_overflow(), 0.0);
        for (label, bars) in &rows {
            let center_y = row_top + get_row_height(label) / 2.0;
            plot.draw_canvas((-gutter - label.width, center_y - label.height / 2.0), label);
            for bar in *bars {
                bar.draw(&mut plot, &scale, center_y);
            }
            row_top += get_row_height(label);
            left_margin = left_margin.max(gutter + label.width);
        }
        for (label_row, line) in self.reference_lines.iter().enumerate() {
            top_margin = line.draw_vertical(&mut plot, scale.compute_offset(line.value), label_row);
        }
        let right_margin = measure_note_overflow(false).max(scale.measure_label_overflow());
        plot.with_margins([left_margin, top_margin, right_margin, bottom_margin])
    }
}
