//! A self-contained HTML page.

use std::fmt::Write;
use std::ops::Range;
use std::path::Path;

use antwood_core::{Result, write_atomically};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Serialize;
use sha2::{Digest, Sha256};

use super::Element;
use crate::graphics::Picture;
use crate::graphics::escape::escape_markup;

/// An HTML document. Its Content Security Policy allows only its own stylesheet and scripts, and blocks every
/// network request. That disables `style` and `onclick` attributes; a script can still set an element's style.
#[derive(Clone, Debug)]
pub struct Page {
    title: String,
    body: String,
    stylesheet: String,
    scripts: Vec<String>,
    has_panel_script: bool,
}

impl Page {
    /// A page with `title` as both its document title and its top heading.
    pub fn new(title: &str) -> Self {
        Self {
            title: title.to_owned(),
            body: Element::new("h1").with_text(title).to_string(),
            stylesheet: include_str!("page.css").to_owned(),
            scripts: Vec::new(),
            has_panel_script: false,
        }
    }

    /// Appends `element`.
    pub fn add(&mut self, element: &Element) -> &mut Self {
        let _ = write!(self.body, "\n{element}");
        self
    }

    /// Appends a section heading.
    pub fn heading(&mut self, text: &str) -> &mut Self {
        self.add(&Element::new("h2").with_text(text))
    }

    /// Appends a paragraph.
    pub fn paragraph(&mut self, text: &str) -> &mut Self {
        self.add(&Element::new("p").with_text(text))
    }

    /// Appends a list of `notes` in a small font.
    pub fn notes(&mut self, notes: &[String]) -> &mut Self {
        self.add(&Element::from_notes(notes))
    }

    /// Appends a table in which `numeric_columns` are right-aligned.
    pub fn table(
        &mut self,
        header: &[impl AsRef<str>],
        rows: &[Vec<String>],
        numeric_columns: Range<usize>,
    ) -> &mut Self {
        let table = Element::from_table(header, rows, numeric_columns);
        self.add(&Element::new("div").with_attribute("class", "scrolls").with_children([table]))
    }

    /// Appends `picture` above `caption`, which may be empty.
    pub fn figure(&mut self, picture: &Picture, caption: &str) -> &mut Self {
        self.add(&Element::from_picture(picture, caption))
    }

    /// Appends `panels`, as `(id, content)`. Only one is visible at a time, initially the one with
    /// `visible_id`. A click on an element whose `data-id` is a panel's id switches to that panel, and gives
    /// the element the class `chosen`. In a picture, a [`Tag`](crate::graphics::Tag) sets `data-id`.
    pub fn panels(
        &mut self,
        panels: impl IntoIterator<Item = (String, Element)>,
        visible_id: &str,
    ) -> &mut Self {
        if !std::mem::replace(&mut self.has_panel_script, true) {
            self.script(include_str!("panels.js"));
        }
        let build_panel = |(id, content): (String, Element)| {
            let panel = Element::new("div").with_attribute("data-panel", &id).with_children([content]);
            if id == visible_id { panel } else { panel.with_attribute("hidden", "") }
        };
        self.add(&Element::new("div").with_children(panels.into_iter().map(build_panel)))
    }

    /// Embeds `value`, which a script reads with `JSON.parse(document.getElementById(id).textContent)`.
    pub fn data(&mut self, id: &str, value: &impl Serialize) -> &mut Self {
        let json = serde_json::to_string(value).expect("the maps in a page's data have string keys");
        let (id, json) = (escape_markup(id), json.replace('<', "\\u003c"));
        let _ = write!(self.body, "\n<script type=\"application/json\" id=\"{id}\">{json}</script>");
        self
    }

    /// Appends `css` to the stylesheet.
    pub fn style(&mut self, css: &'static str) -> &mut Self {
        self.stylesheet.push_str(css);
        self
    }

    /// Adds a script. Scripts run after the body is parsed, in the order in which they were added.
    pub fn script(&mut self, code: &str) -> &mut Self {
        // Even inside a string or a comment, these sequences would close the element or hide its closing tag.
        let code = code.replace("</s", "<\\/s").replace("</S", "<\\/S").replace("<!--", "\\x3c!--");
        self.scripts.push(code);
        self
    }

    /// The complete HTML document.
    pub fn to_html(&self) -> String {
        let Self { title, body, stylesheet, scripts, .. } = self;
        let script_sources: String = scripts.iter().map(|code| format_hash_source(code)).collect();
        let script_sources = if scripts.is_empty() { " 'none'" } else { &script_sources };
        let script_elements: String =
            scripts.iter().map(|code| format!("<script>{code}</script>\n")).collect();
        let (title, style_source) = (escape_markup(title), format_hash_source(stylesheet));
        format!(
            "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
             <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; base-uri 'none'; \
             form-action 'none'; style-src{style_source}; script-src{script_sources}\">\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
             <title>{title}</title>\n<style>{stylesheet}</style>\n</head>\n\
             <body>\n<main>\n{body}\n</main>\n{script_elements}</body>\n</html>\n"
        )
    }

    /// Writes the document to `path`. The write is atomic, so a failure leaves an existing file unchanged.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        write_atomically(path.as_ref(), |file| file.write_all(self.to_html().as_bytes()))
    }
}

/// The Content Security Policy source that allows the inline `code`, preceded by a space.
fn format_hash_source(code: &str) -> String {
    // A browser normalizes line endings before it computes the hash.
    format!(" 'sha256-{}'", BASE64_STANDARD.encode(Sha256::digest(code.replace("\r\n", "\n"))))
}
