//! Line, step and scatter charts.

use super::axis::{X_TICK_SPACING, Y_TICK_SPACING};
use super::legend::{ENTRY_SPACING, draw_legend_entry};
use super::shape::Position;
use super::{Align, Axis, Canvas, Color, Font, Paint, Tag};

/// A data point. It is skipped unless both coordinates are finite.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Point {
    /// The value on the horizontal axis.
    pub x: f64,
    /// The value on the vertical axis.
    pub y: f64,
    /// The lower and upper `y` of its error bar.
    pub error_range: Option<(f64, f64)>,
    /// The text that is drawn beside it.
    pub label: String,
    /// The id and tooltip of its marker, if its series has markers.
    pub tag: Tag,
}

impl Point {
    /// A point without an error bar, a label or a tag.
    pub fn new(x: f64, y: f64) -> Self {
        Self { x, y, ..Self::default() }
    }
}

/// How a series is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SeriesStyle {
    /// A solid line.
    Line,
    /// A dashed line.
    Dashed,
    /// A step function, in which each `y` holds until the next `x`.
    Steps,
    /// Markers without a line.
    Points,
    /// Markers on a solid line.
    LineWithPoints,
}

/// A sequence of points with one color and style.
#[derive(Clone, Debug, PartialEq)]
pub struct Series {
    /// The name in the legend, which omits a series whose name is empty.
    pub name: String,
    /// The color of the line and the markers.
    pub color: Color,
    /// How it is drawn.
    pub style: SeriesStyle,
    /// The points, in the order in which the line connects them.
    pub points: Vec<Point>,
}

impl Series {
    /// A series with these fields.
    pub fn new(name: &str, color: Color, style: SeriesStyle, points: Vec<Point>) -> Self {
        Self { name: name.to_owned(), color, style, points }
    }

    fn iter_finite_points(&self) -> impl Iterator<Item = &Point> {
        self.points.iter().filter(|point| point.x.is_finite() && point.y.is_finite())
    }

    fn draw_line(&self, plot: &mut Canvas, positions: impl Iterator<Item = Position>) {
        if self.style == SeriesStyle::Points {
            return;
        }
        let mut vertices: Vec<Position> = Vec::new();
        for (x, y) in positions {
            // Rounding to 0.2 pixel and deduplicating keeps the SVG of a million points small.
            let (x, y) = ((x * 5.0).round() / 5.0, (y * 5.0).round() / 5.0);
            if self.style == SeriesStyle::Steps
                && let Some(&(_, previous_y)) = vertices.last()
            {
                vertices.push((x, previous_y));
            }
            vertices.push((x, y));
        }
        vertices.dedup();
        let is_dashed = self.style == SeriesStyle::Dashed;
        plot.draw_polyline(&vertices, Paint { is_dashed, ..Paint::from_stroke(self.color, 2.0) });
    }

    fn draw_marker(&self, plot: &mut Canvas, center: Position, tag: &Tag) {
        if matches!(self.style, SeriesStyle::Points | SeriesStyle::LineWithPoints) {
            let mut marker = Canvas::default();
            let radius = if tag.id.is_empty() { 4.0 } else { 6.0 };
            marker.draw_circle(
                center,
                radius,
                Paint::from_stroke(Color::BACKGROUND, 1.0).with_fill(self.color),
            );
            plot.draw_canvas((0.0, 0.0), &marker.with_tag(tag));
        }
    }

    /// Draws a vertical line from `lower` to `upper`, with a cap at each end.
    fn draw_error_bar(&self, plot: &mut Canvas, lower: Position, upper: Position) {
        let paint = Paint::from_stroke(self.color, 1.2);
        plot.draw_polyline(&[lower, upper], paint);
        for (x, y) in [lower, upper] {
            plot.draw_polyline(&[(x - 3.0, y), (x + 3.0, y)], paint);
        }
    }

    fn draw_legend_symbol(&self) -> Canvas {
        let mut symbol = Canvas::new(22.0, 12.0);
        self.draw_line(&mut symbol, [(0.0, 6.0), (22.0, 6.0)].into_iter());
        self.draw_marker(&mut symbol, (11.0, 6.0), &Tag::default());
        symbol
    }
}

/// A dashed line that marks one value on an axis.
#[derive(Clone, Debug, PartialEq)]
pub struct ReferenceLine {
    /// The marked value.
    pub value: f64,
    /// The text that is drawn at its end.
    pub label: String,
}

const REFERENCE_PAINT: Paint = Paint { is_dashed: true, ..Paint::from_stroke(Color::MUTED, 1.0) };

impl ReferenceLine {
    /// A line at `value`.
    pub fn new(value: f64, label: &str) -> Self {
        Self { value, label: label.to_owned() }
    }

    /// Draws the line at `x`, with its label `label_row` rows above `plot`. Returns the top margin it needs.
    pub(super) fn draw_vertical(&self, plot: &mut Canvas, x: f64, label_row: usize) -> f64 {
        let half_width = Font::SMALL.measure_width(&self.label) / 2.0;
        let (label_x, row_offset) = (x.min(plot.width - half_width).max(half_width), 14.0 * label_row as f64);
        plot.draw_polyline(&[(x, 0.0), (x, plot.height)], REFERENCE_PAINT);
        plot.draw_text((label_x, -9.0 - row_offset), &self.label, Font::SMALL, Align::Middle);
        18.0 + row_offset
    }

    fn draw_horizontal(&self, plot: &mut Canvas, y: f64) {
        let label_y = y + if y < 16.0 { 9.0 } else { -8.0 };
        plot.draw_polyline(&[(0.0, y), (plot.width, y)], REFERENCE_PAINT);
        plot.draw_text((plot.width - 4.0, label_y), &self.label, Font::SMALL, Align::End);
    }
}

/// Series on two axes, below a legend if more than one series has a name.
#[derive(Clone, Debug, PartialEq)]
pub struct Chart {
    /// The horizontal axis.
    pub x_axis: Axis,
    /// The vertical axis.
    pub y_axis: Axis,
    /// The width and height of the plot area, excluding labels.
    pub size: (f64, f64),
    /// The series, in drawing order.
    pub series: Vec<Series>,
    /// Marked values on the horizontal axis.
    pub x_reference_lines: Vec<ReferenceLine>,
    /// Marked values on the vertical axis.
    pub y_reference_lines: Vec<ReferenceLine>,
}

impl Chart {
    /// An empty chart of the default size.
    pub fn new(x_axis: Axis, y_axis: Axis) -> Self {
        Self {
            x_axis,
            y_axis,
            size: (480.0, 280.0),
            series: Vec::new(),
            x_reference_lines: Vec::new(),
            y_reference_lines: Vec::new(),
        }
    }

    /// Draws the chart, with margins for its labels.
    pub fn draw(&self) -> Canvas {
        let (width, height) = self.size;
        let iter_points = || self.series.iter().flat_map(Series::iter_finite_points);
        let x_values =
            iter_points().map(|point| point.x).chain(self.x_reference_lines.iter().map(|line| line.value));
        let y_values = iter_points()
            .map(|point| point.y)
            .chain(
                iter_points().filter_map(|point| point.error_range).flat_map(|(lower, upper)| [lower, upper]),
            )
            .chain(self.y_reference_lines.iter().map(|line| line.value));
        let x_scale = self.x_axis.fit_scale(x_values, width, X_TICK_SPACING);
        let y_scale = self.y_axis.fit_scale(y_values, height, Y_TICK_SPACING);

        let (mut plot, mut top_margin) = (Canvas::new(width, height), 8.0);
        let (bottom_margin, left_margin) = (x_scale.draw_x_axis(&mut plot), y_scale.draw_y_axis(&mut plot));
        plot.draw_polyline(
            &[(0.0, 0.0), (0.0, height), (width, height)],
            Paint::from_stroke(Color::LINE, 1.0),
        );
        for (label_row, line) in self.x_reference_lines.iter().enumerate() {
            top_margin = line.draw_vertical(&mut plot, x_scale.compute_offset(line.value), label_row);
        }
        for line in &self.y_reference_lines {
            line.draw_horizontal(&mut plot, height - y_scale.compute_offset(line.value));
        }
        self.draw_series(&mut plot, |x, y| (x_scale.compute_offset(x), height - y_scale.compute_offset(y)));

        let overflow = x_scale.measure_label_overflow();
        let plot =
            plot.with_margins([left_margin.max(overflow), top_margin, overflow.max(8.0), bottom_margin]);
        Canvas::stack_vertically(&[self.draw_series_legend(left_margin), plot], 6.0, Align::Start)
    }

    /// `to_position` maps data coordinates to a position on `plot`.
    fn draw_series(&self, plot: &mut Canvas, to_position: impl Fn(f64, f64) -> Position) {
        for series in &self.series {
            series.draw_line(plot, series.iter_finite_points().map(|point| to_position(point.x, point.y)));
            for point in series.iter_finite_points() {
                if let Some((lower, upper)) = point.error_range {
                    series.draw_error_bar(plot, to_position(point.x, lower), to_position(point.x, upper));
                }
            }
        }
        // Markers are drawn after all the lines, so that no line intercepts a click on one.
        for series in &self.series {
            for point in series.iter_finite_points() {
                let (x, y) = to_position(point.x, point.y);
                series.draw_marker(plot, (x, y), &point.tag);
                if !point.label.is_empty() {
                    let font = Font::SMALL.with_color(Color::FOREGROUND);
                    let has_space_to_right = x + 9.0 + font.measure_width(&point.label) <= plot.width;
                    let (x, align) =
                        if has_space_to_right { (x + 9.0, Align::Start) } else { (x - 9.0, Align::End) };
                    plot.draw_text((x, (y - 9.0).max(0.0)), &point.label, font, align);
                }
            }
        }
    }

    fn draw_series_legend(&self, left_margin: f64) -> Canvas {
        let entries: Vec<Canvas> = self
            .series
            .iter()
            .filter(|series| !series.name.is_empty())
            .map(|series| draw_legend_entry(series.draw_legend_symbol(), &series.name, self.size.0))
            .collect();
        if entries.len() < 2 {
            return Canvas::default();
        }
        Canvas::stack_with_wrapping(&entries, ENTRY_SPACING, self.size.0).with_margins([
            left_margin,
            0.0,
            0.0,
            0.0,
        ])
    }
}
