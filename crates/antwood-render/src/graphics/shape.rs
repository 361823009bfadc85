//! The shapes on a canvas, and their styles.

use std::sync::Arc;

use super::{Color, Font};

/// The `(x, y)` coordinates of a point, where `y` increases downward.
pub(super) type Position = (f64, f64);

/// Alignment within the available space.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Align {
    /// Left or top.
    Start,
    /// Centered.
    Middle,
    /// Right or bottom.
    End,
}

impl Align {
    /// The fraction of the free space that precedes the aligned content.
    pub(super) fn to_fraction(self) -> f64 {
        match self {
            Self::Start => 0.0,
            Self::Middle => 0.5,
            Self::End => 1.0,
        }
    }
}

/// The fill and stroke of a shape.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Paint {
    /// The fill color.
    pub fill: Option<Color>,
    /// The stroke color and width.
    pub stroke: Option<(Color, f64)>,
    /// Whether the stroke is dashed.
    pub is_dashed: bool,
}

impl Paint {
    /// A fill without a stroke.
    pub const fn from_fill(color: Color) -> Self {
        Self { fill: Some(color), stroke: None, is_dashed: false }
    }

    /// A stroke without a fill.
    pub const fn from_stroke(color: Color, width: f64) -> Self {
        Self { fill: None, stroke: Some((color, width)), is_dashed: false }
    }

    /// The same paint, filled with `color`.
    #[must_use]
    pub const fn with_fill(self, color: Color) -> Self {
        Self { fill: Some(color), ..self }
    }
}

/// The metadata of a group of shapes. An empty field is omitted from the SVG.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tag {
    /// The `data-id` attribute, by which a page's script selects the group. It need not be unique.
    pub id: String,
    /// The text that is displayed on hover.
    pub tooltip: String,
}

impl Tag {
    /// A tag with this `id` and `tooltip`.
    pub fn new(id: impl Into<String>, tooltip: impl Into<String>) -> Self {
        Self { id: id.into(), tooltip: tooltip.into() }
    }
}

/// One line of text.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct TextLine {
    /// The point on the baseline to which `align` refers.
    pub anchor: Position,
    /// The unescaped text, including its direction marks.
    pub text: String,
    pub font: Font,
    pub align: Align,
}

/// What a group applies to its children.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum GroupKind {
    /// Nothing, so it needs no SVG element.
    Inline,
    Translated(Position),
    /// A counterclockwise rotation by 90° of content that is `width` wide.
    Rotated {
        width: f64,
    },
    Tagged(Tag),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Shape {
    Text(TextLine),
    Rectangle {
        top_left: Position,
        size: (f64, f64),
        radius: f64,
        paint: Paint,
    },
    Circle {
        center: Position,
        radius: f64,
        paint: Paint,
    },
    Polyline {
        points: Vec<Position>,
        paint: Paint,
    },
    Polygon {
        vertices: Vec<Position>,
        paint: Paint,
    },
    /// A line from `start` to the cubic Bézier `curve`, the curve, and a line from it to `end`.
    Connector {
        start: Position,
        curve: [Position; 4],
        end: Position,
        paint: Paint,
    },
    /// `children` is shared with the canvas that it came from, so nesting a canvas takes constant time.
    Group {
        kind: GroupKind,
        children: Arc<Vec<Shape>>,
    },
}
