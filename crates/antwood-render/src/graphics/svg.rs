//! Serializing a canvas as SVG.

use std::fmt::{self, Display, Write};

use super::escape::escape_markup;
use super::font::FONT_FAMILIES;
use super::shape::{GroupKind, Position, Shape, TextLine};
use super::{Align, Canvas, Color, Paint, Tag};

/// The SVG of `canvas` on an opaque background, with `name` as its accessible name.
pub(super) fn format_svg(name: &str, canvas: &Canvas) -> String {
    format_svg_with(name, canvas, |svg, line| {
        write!(svg, "<text {}>{}</text>", format_text_attributes(line), escape_markup(&line.text))
    })
}

/// Like [`format_svg`], but `write_text` writes the markup of each line of text, in drawing order.
pub(super) fn format_svg_with(
    name: &str,
    canvas: &Canvas,
    mut write_text: impl FnMut(&mut String, &TextLine) -> fmt::Result,
) -> String {
    let [width, height] = [canvas.width.ceil(), canvas.height.ceil()].map(format_length);
    let (name, families, background) = (escape_markup(name), FONT_FAMILIES.join(", "), Color::BACKGROUND);
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {width} {height}\" aria-label=\"{name}\" font-family=\"{families}, sans-serif\" \
         stroke-linejoin=\"round\" xml:space=\"preserve\">\n\
         <rect width=\"{width}\" height=\"{height}\" fill=\"{background}\"/>\n"
    );
    write_shapes(&mut svg, canvas.shapes(), &mut write_text).expect("writing to a String cannot fail");
    svg + "</svg>\n"
}

fn write_shapes(
    svg: &mut String,
    shapes: &[Shape],
    write_text: &mut impl FnMut(&mut String, &TextLine) -> fmt::Result,
) -> fmt::Result {
    for shape in shapes {
        match *shape {
            Shape::Text(ref line) => {
                write_text(svg, line)?;
                svg.push('\n');
            }
            Shape::Rectangle { top_left: (x, y), size: (width, height), radius, paint } => {
                let [x, y, width, height, radius] = [x, y, width, height, radius].map(format_length);
                let paint = format_paint(paint);
                writeln!(
                    svg,
                    "<rect x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" rx=\"{radius}\"{paint}/>"
                )?;
            }
            Shape::Circle { center: (x, y), radius, paint } => {
                let [x, y, radius] = [x, y, radius].map(format_length);
                writeln!(svg, "<circle cx=\"{x}\" cy=\"{y}\" r=\"{radius}\"{}/>", format_paint(paint))?;
            }
            Shape::Polyline { ref points, paint } => {
                writeln!(svg, "<polyline points=\"{}\"{}/>", format_points(points), format_paint(paint))?;
            }
            Shape::Polygon { ref vertices, paint } => {
                writeln!(svg, "<polygon points=\"{}\"{}/>", format_points(vertices), format_paint(paint))?;
            }
            Shape::Connector { start, curve, end, paint } => {
                let segments = [&[start, curve[0]][..], &curve[1..], &[end]];
                let [before, curve, after] = segments.map(format_points);
                writeln!(svg, "<path d=\"M{before}C{curve}L{after}\"{}/>", format_paint(paint))?;
            }
            Shape::Group { ref kind, ref children } => {
                write_group_start(svg, kind)?;
                write_shapes(svg, children, write_text)?;
                if *kind != GroupKind::Inline {
                    svg.push_str("</g>\n");
                }
            }
        }
    }
    Ok(())
}

fn write_group_start(svg: &mut String, kind: &GroupKind) -> fmt::Result {
    match kind {
        GroupKind::Inline => Ok(()),
        &GroupKind::Translated((x, y)) => {
            write!(svg, "<g transform=\"translate({} {})\">", format_length(x), format_length(y))
        }
        &GroupKind::Rotated { width } => {
            write!(svg, "<g transform=\"translate(0 {}) rotate(-90)\">", format_length(width))
        }
        GroupKind::Tagged(Tag { id, tooltip }) => {
            svg.push_str("<g");
            if !id.is_empty() {
                write!(svg, " data-id=\"{}\"", escape_markup(id))?;
            }
            svg.push('>');
            if !tooltip.is_empty() {
                write!(svg, "<title>{}</title>", escape_markup(tooltip))?;
            }
            Ok(())
        }
    }
}

/// The attributes of the `text` element for `line`.
pub(super) fn format_text_attributes(line: &TextLine) -> impl Display {
    let [x, y, size] = [line.anchor.0, line.anchor.1, line.font.size].map(format_length);
    let (color, weight) = (line.font.color, if line.font.is_bold { " font-weight=\"bold\"" } else { "" });
    let anchor = match line.align {
        Align::Start => "",
        Align::Middle => " text-anchor=\"middle\"",
        Align::End => " text-anchor=\"end\"",
    };
    fmt::from_fn(move |formatter| {
        write!(formatter, "x=\"{x}\" y=\"{y}\" font-size=\"{size}\" fill=\"{color}\"{weight}{anchor}")
    })
}

/// The attributes for `paint`, each preceded by a space.
fn format_paint(paint: Paint) -> impl Display {
    fmt::from_fn(move |formatter| {
        match paint.fill {
            Some(color) => write!(formatter, " fill=\"{color}\"")?,
            None => write!(formatter, " fill=\"none\"")?,
        }
        if let Some((color, width)) = paint.stroke {
            write!(formatter, " stroke=\"{color}\" stroke-width=\"{}\"", format_length(width))?;
        }
        formatter.write_str(if paint.is_dashed { " stroke-dasharray=\"4 3\"" } else { "" })
    })
}

fn format_points(points: &[Position]) -> impl Display {
    fmt::from_fn(move |formatter| {
        points.iter().enumerate().try_for_each(|(index, &(x, y))| {
            let separator = if index > 0 { " " } else { "" };
            write!(formatter, "{separator}{},{}", format_length(x), format_length(y))
        })
    })
}

/// `length` rounded to 0.1 pixel, or 0 if it is not finite.
fn format_length(length: f64) -> impl Display {
    // Adding 0.0 converts -0.0 to 0.0.
    if length.is_finite() { (length * 10.0).round() / 10.0 + 0.0 } else { 0.0 }
}
