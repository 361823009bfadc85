//! A complete picture, which converts to SVG or PNG.

use antwood_core::Result;

use super::svg::format_svg;
use super::{Align, Canvas, Font};

/// The short and long side of an A4 sheet inside margins of 1 cm, in CSS pixels.
const A4_PRINTABLE_SIZE: (f64, f64) = (718.0, 1047.0);

/// A figure with padding, a white background and a name.
#[derive(Clone, Debug, PartialEq)]
pub struct Picture {
    name: String,
    canvas: Canvas,
}

impl Picture {
    /// A picture of `canvas`. `name` is not drawn: it is the accessible name, and the title in HTML output.
    pub fn new(name: &str, canvas: &Canvas) -> Self {
        Self { name: name.to_owned(), canvas: canvas.with_padding(16.0, 14.0) }
    }

    /// A picture of `canvas`, with `title` above it and `notes` below it in a small font.
    pub fn headed(title: &str, canvas: &Canvas, notes: &[String]) -> Self {
        let text_width = Self::text_width(canvas);
        let draw_paragraph = |text: &str, font| Canvas::from_paragraph(text, font, text_width, Align::Start);
        let notes: Vec<_> = notes.iter().map(|note| draw_paragraph(note, Font::SMALL)).collect();
        let notes = Canvas::stack_vertically(&notes, 3.0, Align::Start);
        let sections = [draw_paragraph(title, Font::TITLE), canvas.clone(), notes];
        Self::new(title, &Canvas::stack_vertically(&sections, 14.0, Align::Start))
    }

    /// The width at which text that accompanies `canvas` wraps.
    pub fn text_width(canvas: &Canvas) -> f64 {
        canvas.width.clamp(520.0, 860.0)
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    /// The scale factor at which the picture fills an A4 sheet, in portrait or landscape orientation.
    pub(crate) fn compute_print_scale(&self) -> f64 {
        let Canvas { width, height, .. } = self.canvas;
        (A4_PRINTABLE_SIZE.0 / width.min(height)).min(A4_PRINTABLE_SIZE.1 / width.max(height))
    }

    /// The SVG markup, which is valid both as a file and inline in HTML.
    pub fn to_svg(&self) -> String {
        format_svg(&self.name, &self.canvas)
    }

    /// The PNG file. It is an error if the picture is too large, or if no font has one of its characters.
    pub fn to_png(&self) -> Result<Vec<u8>> {
        #[cfg(feature = "png")]
        return super::png::render_png(&self.canvas);
        #[cfg(not(feature = "png"))]
        Err(antwood_core::Error::usage("this build lacks the `png` feature; save the picture as .svg"))
    }
}
