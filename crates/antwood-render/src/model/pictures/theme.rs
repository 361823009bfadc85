//! The colors and gauges that all the pictures of one model share.

use antwood_core::{Link, Node, Outcome};

use crate::graphics::{Align, Canvas, Color, Font, Paint, draw_legend, find_range};
use crate::model::description::conditions::format_class_name;
use crate::model::description::model_view::ModelView;
use crate::model::description::outputs::LeafPrediction;

const BAR_HEIGHT: f64 = 7.0;
/// The color of the classes that do not fit in the palette.
const OTHER_CLASSES_COLOR: Color = Color::LINE;

/// Small text in the primary color.
pub const DETAIL_FONT: Font = Font::SMALL.with_color(Color::FOREGROUND);

pub struct Theme<'a> {
    pub model_view: ModelView<'a>,
    /// Indexed by class. The most frequent classes have distinct colors.
    class_colors: Vec<Color>,
    /// In regression, the minimum and maximum of the nodes' means and the leaves' predictions.
    value_range: (f64, f64),
    /// The maximum absolute contribution of a node other than the root.
    max_abs_points: f64,
}

impl<'a> Theme<'a> {
    pub fn new(model_view: ModelView<'a>) -> Self {
        let (model, nodes) = (model_view.model, model_view.model.nodes());
        let proportions = &nodes[0].training.outcome.as_output()[..model.target().classes.len()];
        let mut frequent_classes: Vec<usize> = (0..proportions.len()).collect();
        frequent_classes.sort_by(|&a, &b| proportions[b].total_cmp(&proportions[a]));
        frequent_classes.truncate(Color::PALETTE_SIZE);
        frequent_classes.sort_unstable();
        let class_colors = (0..proportions.len())
            .map(|class| {
                frequent_classes.binary_search(&class).map_or(OTHER_CLASSES_COLOR, Color::from_palette)
            })
            .collect();

        let means = nodes
            .iter()
            .filter(|node| node.training.rows > 0.0)
            .map(|node| node.training.outcome.as_output()[0]);
        let leaves = nodes.iter().filter(|node| model_view.is_predicting_leaf(node));
        let value_range =
            find_range(means.chain(leaves.map(|leaf| model_view.predict_leaf(leaf, false).output[0])))
                .unwrap_or_default();
        let max_abs_points = nodes[1..]
            .iter()
            .flat_map(|node| model_view.compute_points(node))
            .fold(f64::MIN_POSITIVE, |max, points| max.max(points.abs()));
        Self { model_view, class_colors, value_range, max_abs_points }
    }

    pub fn get_class_color(&self, class: usize) -> Color {
        self.class_colors[class]
    }

    /// The fill behind `prediction`: a tint of its class's color, or a blue that darkens with its value.
    pub fn compute_prediction_fill(&self, prediction: &LeafPrediction) -> Color {
        match prediction.class {
            Some(class) => self.class_colors[class].with_tint(0.3),
            None => Color::ACCENT.with_tint(0.08 + 0.37 * self.normalize_value(prediction.output[0])),
        }
    }

    /// The fill behind a contribution of `points` to the score at `score_index`. Its hue shows which class or
    /// sign the points favor, and it darkens with their magnitude.
    pub fn compute_points_fill(&self, score_index: usize, points: f64) -> Color {
        let color = match self.model_view.get_log_odds_class() {
            Some(class) => self.class_colors[if points > 0.0 { class } else { 1 - class }],
            None if self.model_view.model.link() == Link::Identity => {
                Color::from_palette(usize::from(points < 0.0))
            }
            None if points > 0.0 => self.class_colors[score_index],
            None => Color::BACKGROUND,
        };
        color.with_tint(0.08 + 0.42 * (points.abs() / self.max_abs_points).min(1.0))
    }

    /// Maps `value` from `value_range` to [0, 1].
    fn normalize_value(&self, value: f64) -> f64 {
        // Halving prevents the difference from overflowing.
        let (min, max) = (self.value_range.0 / 2.0, self.value_range.1 / 2.0);
        if min < max { ((value / 2.0 - min) / (max - min)).clamp(0.0, 1.0) } else { 0.5 }
    }

    /// Draws the training statistics of `node`: a bar of class proportions, or a scale with markers for the
    /// mean and any prediction.
    pub fn draw_gauge(&self, node: &Node, width: f64) -> Canvas {
        match &node.training.outcome {
            _ if node.training.rows == 0.0 => Canvas::default(),
            Outcome::Shares(proportions) => self.draw_proportion_bar(proportions, width),
            Outcome::Mean(mean) => {
                let mut scale = Canvas::new(width, 11.0);
                let to_position = |value| (5.0 + self.normalize_value(value) * (width - 10.0), 5.5);
                scale.draw_rectangle((0.0, 4.0), (width, 3.0), 1.5, Paint::from_fill(Color::LIGHT_GRAY));
                if self.model_view.is_predicting_leaf(node) {
                    let position = to_position(self.model_view.predict_leaf(node, false).output[0]);
                    scale.draw_polyline(
                        &[position, to_position(*mean)],
                        Paint::from_stroke(Color::MUTED, 1.5),
                    );
                    draw_prediction_marker(&mut scale, position);
                }
                draw_mean_marker(&mut scale, to_position(*mean));
                scale
            }
        }
    }

    fn draw_proportion_bar(&self, proportions: &[f64], width: f64) -> Canvas {
        let (mut bar, mut left) = (Canvas::new(width, BAR_HEIGHT), 0.0);
        bar.draw_rectangle((0.0, 0.0), (width, BAR_HEIGHT), 0.0, Paint::from_fill(OTHER_CLASSES_COLOR));
        let mut segments: Vec<_> = proportions.iter().zip(&self.class_colors).collect();
        // The positive class starts at the left, so that its segments can be compared.
        segments.rotate_left(self.model_view.positive_class.unwrap_or(0));
        for (&proportion, &color) in segments
            .into_iter()
            .filter(|&(&proportion, &color)| proportion > 0.0 && color != OTHER_CLASSES_COLOR)
        {
            bar.draw_rectangle((left, 0.0), (proportion * width, BAR_HEIGHT), 0.0, Paint::from_fill(color));
            // A white separator keeps adjacent segments distinct in grayscale.
            if left > 1.0 && left < width - 1.0 {
                bar.draw_polyline(
                    &[(left, 0.0), (left, BAR_HEIGHT)],
                    Paint::from_stroke(Color::BACKGROUND, 0.8),
                );
            }
            left += proportion * width;
        }
        bar
    }

    /// Draws the legend of the gauges' colors or markers, within `max_width`.
    pub fn draw_color_legend(&self, max_width: f64) -> Canvas {
        if self.model_view.model.target().kind().is_classification() {
            self.draw_class_legend(max_width)
        } else {
            self.draw_marker_legend(max_width)
        }
    }

    fn draw_class_legend(&self, max_width: f64) -> Canvas {
        let classes = &self.model_view.model.target().classes;
        let mut entries: Vec<_> = classes
            .iter()
            .zip(&self.class_colors)
            .filter(|&(_, &color)| color != OTHER_CLASSES_COLOR)
            .map(|(class, &color)| (format_class_name(class), color))
            .collect();
        if entries.len() < classes.len() {
            entries.push((format!("{} more", classes.len() - entries.len()), OTHER_CLASSES_COLOR));
        }
        draw_legend(&entries, max_width)
    }

    fn draw_marker_legend(&self, max_width: f64) -> Canvas {
        let draw_entry = |draw_marker: fn(&mut Canvas, (f64, f64)), text: &str| {
            let mut symbol = Canvas::new(11.0, 11.0);
            draw_marker(&mut symbol, (5.5, 5.5));
            let label = Canvas::from_paragraph(text, DETAIL_FONT, max_width, Align::Start);
            Canvas::stack_horizontally(&[symbol, label], 4.0, Align::Middle)
        };
        let [min, max] =
            <[f64; 2]>::from(self.value_range).map(|value| self.model_view.precision.format_value(value));
        let range_text = format!("on a scale from {min} to {max}");
        let entries = [
            if self.model_view.is_alternating {
                Canvas::default()
            } else {
                draw_entry(draw_prediction_marker, "prediction")
            },
            draw_entry(draw_mean_marker, "mean of the training rows"),
            Canvas::from_paragraph(&range_text, Font::SMALL, max_width, Align::Start),
        ];
        Canvas::stack_with_wrapping(&entries, 12.0, max_width)
    }
}

fn draw_prediction_marker(canvas: &mut Canvas, (x, y): (f64, f64)) {
    let vertices = [(x - 5.5, y), (x, y - 5.5), (x + 5.5, y), (x, y + 5.5)];
    canvas.draw_polygon(&vertices, Paint::from_fill(Color::ACCENT));
}

fn draw_mean_marker(canvas: &mut Canvas, center: (f64, f64)) {
    canvas.draw_circle(center, 2.8, Paint::from_stroke(Color::FOREGROUND, 1.2).with_fill(Color::BACKGROUND));
}
