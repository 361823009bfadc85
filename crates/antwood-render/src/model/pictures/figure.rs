//! One drawn view of a model, and the headers and legends around it.

use super::Theme;
use crate::graphics::{Align, Canvas, Font, Picture};
use crate::model::description::legend::format_constraints_and_costs;

pub struct Figure {
    pub canvas: Canvas,
    /// The sentences that explain how to read `canvas`.
    pub legend: Vec<String>,
}

impl Figure {
    /// Draws `canvas` below the model's constraints and costs and the color legend.
    pub fn draw_body(&self, theme: &Theme) -> Canvas {
        let text_width = Picture::text_width(&self.canvas);
        let constraints: Vec<_> = format_constraints_and_costs(&theme.model_view)
            .into_iter()
            .map(|line| (line, Font { size: 12.0, ..Font::BODY }))
            .collect();
        let constraints = Canvas::from_paragraphs(&constraints, text_width, Align::Start);
        let sections = [constraints, theme.draw_color_legend(text_width), self.canvas.clone()];
        Canvas::stack_vertically(&sections, 14.0, Align::Start)
    }

    /// The body, between the model's title and `legend`.
    pub fn to_picture(&self, theme: &Theme) -> Picture {
        Picture::headed(&theme.model_view.format_title(), &self.draw_body(theme), &self.legend)
    }
}
