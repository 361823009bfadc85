//! Axes whose ticks are round numbers.

use antwood_core::text::format::{format_number, insert_thousands_separators};

use super::{Align, Canvas, Color, Font, Paint};

const GRID_PAINT: Paint = Paint::from_stroke(Color::LIGHT_GRAY, 1.0);
/// The approximate distance between the ticks of a horizontal axis.
pub(super) const X_TICK_SPACING: f64 = 55.0;
/// The approximate distance between the ticks of a vertical axis.
pub(super) const Y_TICK_SPACING: f64 = 36.0;

/// The settings of an axis. Its range extends to round numbers that contain all the data.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Axis {
    /// The axis title.
    pub label: String,
    /// Values that the range must contain, such as 0.
    pub included_values: Vec<f64>,
    /// Whether 0.25 is formatted as 25%.
    pub is_percent: bool,
    /// Whether every tick is an integer.
    pub is_integer: bool,
}

impl Axis {
    /// An axis of real numbers.
    pub fn new(label: &str) -> Self {
        Self { label: label.to_owned(), ..Self::default() }
    }

    /// An axis of fractions, which are formatted as percentages.
    pub fn new_percent(label: &str) -> Self {
        Self { is_percent: true, ..Self::new(label) }
    }

    /// An axis of integers.
    pub fn new_integer(label: &str) -> Self {
        Self { is_integer: true, ..Self::new(label) }
    }

    /// The same axis, with a range that also contains `values`.
    #[must_use]
    pub fn with_included_values(mut self, values: &[f64]) -> Self {
        self.included_values.extend(values);
        self
    }

    /// A scale of `length` pixels that covers the finite `values`, with ticks about `tick_spacing` apart.
    pub(super) fn fit_scale(
        &self,
        values: impl Iterator<Item = f64>,
        length: f64,
        tick_spacing: f64,
    ) -> Scale {
        let values = values.chain(self.included_values.iter().copied()).filter(|value| value.is_finite());
        let (mut min, mut max) =
            find_range(values.map(|value| value.clamp(-1e300, 1e300))).unwrap_or((0.0, 1.0));
        if max - min <= (1e-12 * max.abs()).max(1e-300) {
            let padding = if max.abs() < 1e-290 { 1.0 } else { max.abs() / 10.0 };
            (min, max) = (if min == 0.0 { min } else { min - padding }, max + padding);
        }
        let min_step = if self.is_integer { 1.0 } else { 0.0 };
        let target_step = ((max - min) / (length / tick_spacing).max(2.0)).max(min_step);
        let exponent = target_step.log10().floor() as i32;
        // Parsing decimal text makes the third multiple of 0.1 exactly 0.3, which multiplication does not.
        let to_float = |mantissa: i64, exponent: i32| format!("{mantissa}e{exponent}").parse().unwrap_or(0.0);
        let step_mantissa = [1, 2, 5]
            .into_iter()
            .find(|&mantissa| to_float(mantissa, exponent) >= target_step * 0.999)
            .unwrap_or(10);
        let step = to_float(step_mantissa, exponent);
        let (first, last) = ((min / step + 1e-9).floor() as i64, (max / step - 1e-9).ceil() as i64);
        let create_tick = |index: i64| {
            let mantissa = index * step_mantissa;
            let value = to_float(mantissa, exponent);
            let label = match self.is_percent {
                true => format!("{}%", format_number(to_float(mantissa, exponent + 2))),
                false => format_tick(value),
            };
            Tick { value, label }
        };
        let ticks = (first..=last.max(first + 1)).map(create_tick).collect();
        Scale { title: self.label.clone(), ticks, length }
    }
}

/// The minimum and maximum of `values`, if there are any.
pub(crate) fn find_range(values: impl Iterator<Item = f64>) -> Option<(f64, f64)> {
    values.map(|value| (value, value)).reduce(|(min, max), (value, _)| (min.min(value), max.max(value)))
}

fn format_tick(value: f64) -> String {
    if value.fract() == 0.0 && (1e4..1e12).contains(&value.abs()) {
        insert_thousands_separators(&value.to_string())
    } else if value.abs() < 1e12 {
        format_number(value)
    } else {
        format!("{value:e}")
    }
}

struct Tick {
    value: f64,
    label: String,
}

/// A linear map from the range of an axis to pixels.
pub(super) struct Scale {
    title: String,
    /// At least two, in ascending order. The first and last bound the range.
    ticks: Vec<Tick>,
    length: f64,
}

impl Scale {
    /// The distance in pixels from the start of the axis to `value`, which is clamped to the range.
    pub fn compute_offset(&self, value: f64) -> f64 {
        let (min, max) = (self.ticks[0].value, self.ticks[self.ticks.len() - 1].value);
        ((value - min) / (max - min)).clamp(0.0, 1.0) * self.length
    }

    /// How far a tick label can extend past either end of a horizontal axis.
    pub fn measure_label_overflow(&self) -> f64 {
        self.measure_max_label_width() / 2.0
    }

    fn measure_max_label_width(&self) -> f64 {
        self.ticks.iter().map(|tick| Font::SMALL.measure_width(&tick.label)).fold(0.0, f64::max)
    }

    fn draw_title(&self) -> Canvas {
        Canvas::from_paragraph(&self.title, Font::BODY, self.length, Align::Middle)
    }

    /// Draws vertical grid lines on `plot`, and labels below it. Returns the bottom margin that those need.
    pub fn draw_x_axis(&self, plot: &mut Canvas) -> f64 {
        let (height, tick_spacing) = (plot.height, self.length / (self.ticks.len() - 1) as f64);
        let label_stride = ((self.measure_max_label_width() + 8.0) / tick_spacing).ceil().max(1.0) as usize;
        for (index, tick) in self.ticks.iter().enumerate() {
            let x = self.compute_offset(tick.value);
            plot.draw_polyline(&[(x, 0.0), (x, height)], GRID_PAINT);
            if index % label_stride == 0 {
                plot.draw_text((x, height + 12.0), &tick.label, Font::SMALL, Align::Middle);
            }
        }
        let title = self.draw_title();
        plot.draw_canvas(((self.length - title.width) / 2.0, height + 24.0), &title);
        24.0 + title.height
    }

    /// Draws horizontal grid lines on `plot`, and labels to its left. Returns the left margin that those need.
    pub fn draw_y_axis(&self, plot: &mut Canvas) -> f64 {
        for tick in &self.ticks {
            let y = self.length - self.compute_offset(tick.value);
            plot.draw_polyline(&[(0.0, y), (plot.width, y)], GRID_PAINT);
            plot.draw_text((-7.0, y), &tick.label, Font::SMALL, Align::End);
        }
        let title = self.draw_title().rotate_counterclockwise();
        let margin = title.width + self.measure_max_label_width() + 14.0;
        plot.draw_canvas((-margin, (self.length - title.height) / 2.0), &title);
        margin
    }
}
