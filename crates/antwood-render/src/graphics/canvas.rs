//! A list of shapes with a size, and the layout of several such lists.

use std::sync::Arc;

use super::escape::insert_direction_marks;
use super::shape::{GroupKind, Position, Shape, TextLine};
use super::{Align, Font, Paint, Tag};

/// Shapes and text in a rectangle whose top left corner is (0, 0). The default is empty and has no size.
///
/// Cloning or nesting a canvas shares its shapes instead of copying them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Canvas {
    /// The width that it occupies in a layout.
    pub width: f64,
    /// The height that it occupies in a layout.
    pub height: f64,
    shapes: Arc<Vec<Shape>>,
}

impl Canvas {
    /// A canvas without shapes.
    pub fn new(width: f64, height: f64) -> Self {
        Self { width, height, shapes: Arc::default() }
    }

    /// `text` wrapped to `max_width`, on a canvas as wide as its longest line. Empty text has no size.
    pub fn from_paragraph(text: &str, font: Font, max_width: f64, align: Align) -> Self {
        Self::from_paragraphs(&[(text, font)], max_width, align)
    }

    /// `paragraphs` stacked vertically, each in its own font and wrapped to `max_width`.
    pub fn from_paragraphs(paragraphs: &[(impl AsRef<str>, Font)], max_width: f64, align: Align) -> Self {
        let lines: Vec<(String, Font)> = paragraphs
            .iter()
            .filter(|(text, _)| !text.as_ref().is_empty())
            .flat_map(|(text, font)| {
                font.wrap_text(text.as_ref(), max_width).into_iter().map(|line| (line, *font))
            })
            .collect();
        let width = lines.iter().map(|(line, font)| font.measure_width(line)).fold(0.0, f64::max);
        let mut canvas = Self::new(width.ceil(), 0.0);
        for (line, font) in lines {
            let position = (canvas.width * align.to_fraction(), canvas.height + font.get_line_height() / 2.0);
            canvas.draw_text(position, &line, font, align);
            canvas.height += font.get_line_height();
        }
        canvas
    }

    /// Whether its width and height are both 0.
    pub fn is_empty(&self) -> bool {
        self.width == 0.0 && self.height == 0.0
    }

    /// The shapes, in drawing order.
    pub(super) fn shapes(&self) -> &[Shape] {
        &self.shapes
    }

    fn push_shape(&mut self, shape: Shape) {
        Arc::make_mut(&mut self.shapes).push(shape);
    }

    fn to_group(&self, kind: GroupKind) -> Shape {
        Shape::Group { kind, children: Arc::clone(&self.shapes) }
    }

    /// Draws one line of `text`, aligned horizontally to `x` and centered vertically on `y`.
    pub fn draw_text(&mut self, (x, y): Position, text: &str, font: Font, align: Align) {
        let anchor = (x, y + 0.35 * font.size);
        self.push_shape(Shape::Text(TextLine { anchor, text: insert_direction_marks(text), font, align }));
    }

    /// Draws a rectangle whose corners have this `radius`. A negative `width` or `height` becomes 0.
    pub fn draw_rectangle(
        &mut self,
        top_left: Position,
        (width, height): (f64, f64),
        radius: f64,
        paint: Paint,
    ) {
        self.push_shape(Shape::Rectangle {
            top_left,
            size: (width.max(0.0), height.max(0.0)),
            radius,
            paint,
        });
    }

    /// Draws a circle.
    pub fn draw_circle(&mut self, center: Position, radius: f64, paint: Paint) {
        self.push_shape(Shape::Circle { center, radius, paint });
    }

    /// Draws line segments through `points`.
    pub fn draw_polyline(&mut self, points: &[Position], paint: Paint) {
        self.push_shape(Shape::Polyline { points: points.to_vec(), paint });
    }

    /// Draws a closed polygon.
    pub fn draw_polygon(&mut self, vertices: &[Position], paint: Paint) {
        self.push_shape(Shape::Polygon { vertices: vertices.to_vec(), paint });
    }

    /// Draws a line from `start` to the cubic Bézier `curve`, the curve, and a line from it to `end`.
    pub(super) fn draw_connector(
        &mut self,
        start: Position,
        curve: [Position; 4],
        end: Position,
        paint: Paint,
    ) {
        self.push_shape(Shape::Connector { start, curve, end, paint });
    }

    /// Draws `child` with its origin at `offset`.
    pub fn draw_canvas(&mut self, offset: Position, child: &Self) {
        if !child.shapes.is_empty() {
            let kind = if offset == (0.0, 0.0) { GroupKind::Inline } else { GroupKind::Translated(offset) };
            self.push_shape(child.to_group(kind));
        }
    }

    /// The same shapes, in one group that has `tag`.
    #[must_use]
    pub fn with_tag(self, tag: &Tag) -> Self {
        if *tag == Tag::default() {
            return self;
        }
        Self { shapes: Arc::new(vec![self.to_group(GroupKind::Tagged(tag.clone()))]), ..self }
    }

    /// The same shapes, with `horizontal` padding at each side and `vertical` padding above and below.
    #[must_use]
    pub fn with_padding(&self, horizontal: f64, vertical: f64) -> Self {
        let mut padded = Self::new(self.width + 2.0 * horizontal, self.height + 2.0 * vertical);
        padded.draw_canvas((horizontal, vertical), self);
        padded
    }

    /// The same shapes, with margins for those that lie outside the canvas, such as axis labels.
    pub(super) fn with_margins(&self, [left, top, right, bottom]: [f64; 4]) -> Self {
        let mut extended = Self::new(left + self.width + right, top + self.height + bottom);
        extended.draw_canvas((left, top), self);
        extended
    }

    /// The same shapes rotated by 90°, so that text reads upward.
    #[must_use]
    pub fn rotate_counterclockwise(&self) -> Self {
        let mut rotated = Self::new(self.height, self.width);
        rotated.push_shape(self.to_group(GroupKind::Rotated { width: self.width }));
        rotated
    }

    /// `children` from top to bottom, `spacing` apart. Empty ones are skipped.
    pub fn stack_vertically(children: &[Self], spacing: f64, align: Align) -> Self {
        let mut stack = Self::new(children.iter().map(|child| child.width).fold(0.0, f64::max), 0.0);
        for child in children.iter().filter(|child| !child.is_empty()) {
            let top = stack.height + if stack.height > 0.0 { spacing } else { 0.0 };
            stack.draw_canvas(((stack.width - child.width) * align.to_fraction(), top), child);
            stack.height = top + child.height;
        }
        stack
    }

    /// `children` from left to right, `spacing` apart. Empty ones are skipped.
    pub fn stack_horizontally(children: &[Self], spacing: f64, align: Align) -> Self {
        let mut stack = Self::new(0.0, children.iter().map(|child| child.height).fold(0.0, f64::max));
        for child in children.iter().filter(|child| !child.is_empty()) {
            let left = stack.width + if stack.width > 0.0 { spacing } else { 0.0 };
            stack.draw_canvas((left, (stack.height - child.height) * align.to_fraction()), child);
            stack.width = left + child.width;
        }
        stack
    }

    /// `children` from left to right, `spacing` apart, wrapping to a new row at `max_width`.
    pub fn stack_with_wrapping(children: &[Self], spacing: f64, max_width: f64) -> Self {
        let (mut rows, mut row_start, mut row_width) = (Vec::new(), 0, 0.0);
        for (index, child) in children.iter().enumerate() {
            if row_width + child.width > max_width {
                rows.push(Self::stack_horizontally(&children[row_start..index], spacing, Align::Middle));
                (row_start, row_width) = (index, 0.0);
            }
            row_width += child.width + spacing;
        }
        rows.push(Self::stack_horizontally(&children[row_start..], spacing, Align::Middle));
        Self::stack_vertically(&rows, 3.0, Align::Start)
    }
}
