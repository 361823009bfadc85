//! HTML elements that escape all their text and attribute values.

use std::fmt::{self, Write};
use std::ops::Range;

use crate::graphics::Picture;
use crate::graphics::escape::{escape_markup, insert_direction_marks};

/// An HTML element. Tag and attribute names are constants; attribute values and text may be untrusted.
#[derive(Clone, Debug)]
pub struct Element {
    tag_name: &'static str,
    attributes: String,
    inner_html: String,
}

impl Element {
    /// An empty element, such as `Element::new("p")`.
    pub fn new(tag_name: &'static str) -> Self {
        Self { tag_name, attributes: String::new(), inner_html: String::new() }
    }

    /// A `figure` with `picture` above `caption`, which may be empty.
    pub fn from_picture(picture: &Picture, caption: &str) -> Self {
        let image =
            Self { inner_html: picture.to_svg(), ..Self::new("div") }.with_attribute("class", "drawing");
        let caption = (!caption.is_empty()).then(|| Self::new("figcaption").with_text(caption));
        Self::new("figure").with_children([image]).with_children(caption)
    }

    /// A list of `notes` in a small font.
    pub fn from_notes(notes: &[String]) -> Self {
        let items = notes.iter().map(|note| Self::new("li").with_text(note));
        Self::new("ul").with_attribute("class", "notes").with_children(items)
    }

    /// A `table` in which `numeric_columns` are right-aligned.
    pub fn from_table(
        header: &[impl AsRef<str>],
        rows: &[Vec<String>],
        numeric_columns: Range<usize>,
    ) -> Self {
        let build_cell = |tag_name, column, text: &str| {
            let cell = Self::new(tag_name).with_text(text);
            if numeric_columns.contains(&column) { cell.with_attribute("class", "number") } else { cell }
        };
        let header_cells =
            header.iter().enumerate().map(|(column, name)| build_cell("th", column, name.as_ref()));
        let build_row = |row: &Vec<String>| {
            let cells = row.iter().enumerate().map(|(column, text)| build_cell("td", column, text));
            Self::new("tr").with_children(cells)
        };
        Self::new("table").with_children([
            Self::new("thead").with_children([Self::new("tr").with_children(header_cells)]),
            Self::new("tbody").with_children(rows.iter().map(build_row)),
        ])
    }

    /// Adds an attribute. Control characters in `value` become escape sequences, so pass data that must
    /// round-trip to [`Page::data`](super::Page::data) instead.
    #[must_use]
    pub fn with_attribute(mut self, name: &'static str, value: impl fmt::Display) -> Self {
        let _ = write!(self.attributes, " {name}=\"{}\"", escape_markup(&value.to_string()));
        self
    }

    /// Appends `text`.
    #[must_use]
    pub fn with_text(mut self, text: &str) -> Self {
        self.inner_html.push_str(&escape_markup(&insert_direction_marks(text)));
        self
    }

    /// Appends `children`.
    #[must_use]
    pub fn with_children(mut self, children: impl IntoIterator<Item = Self>) -> Self {
        self.inner_html.extend(children.into_iter().map(|child| child.to_string()));
        self
    }
}

impl fmt::Display for Element {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { tag_name, attributes, inner_html } = self;
        match *tag_name {
            "input" | "br" | "hr" => write!(formatter, "<{tag_name}{attributes}>"),
            _ => write!(formatter, "<{tag_name}{attributes}>{inner_html}</{tag_name}>"),
        }
    }
}
