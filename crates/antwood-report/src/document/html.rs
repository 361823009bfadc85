//! The HTML writer.

use antwood_render::document::{Element, Page};

use super::{Block, Document, Figure, Tab, TabGroup, Table, Tabs};

const TABS_STYLE: &str = "
.sizes { display: flex; flex-wrap: wrap; gap: 6px 24px; font-size: 13px; }
.sizes button { min-width: 28px; margin-left: 3px; padding: 3px; border: 1px solid var(--line); border-radius: 4px; background: none; font: inherit; cursor: pointer; }
.sizes .chosen { border-color: var(--accent); background: var(--accent); color: #fff; }
";

impl Document<'_> {
    /// The document as a self-contained page.
    pub fn to_page(&self) -> Page {
        let mut page = Page::new(&self.title);
        for block in &self.blocks {
            if let Block::Tabs(tabs) = block {
                add_tabs(&mut page, tabs);
            } else if let Some(element) = block.to_element() {
                page.add(&element);
            }
        }
        page
    }

    /// The document without a stylesheet or scripts, to embed in another page such as a notebook.
    pub fn to_html_fragment(&self) -> String {
        // Notebooks would typeset the text between two dollar signs as mathematics.
        Element::new("div")
            .with_attribute("class", "tex2jax_ignore mathjax_ignore")
            .with_children([Element::new("h1").with_text(&self.title)])
            .with_children(self.blocks.iter().filter_map(Block::to_element))
            .to_string()
    }
}

impl Block<'_> {
    /// The block as static HTML, or `None` if HTML omits it.
    fn to_element(&self) -> Option<Element> {
        Some(match self {
            Self::Heading(heading) => Element::new("h2").with_text(heading),
            Self::Paragraph(sentences) => Element::new("p").with_text(&sentences.join(" ")),
            Self::List { introduction, items } => {
                let list = Element::new("ul")
                    .with_children(items.iter().map(|item| Element::new("li").with_text(item)));
                Element::new("div").with_children([Element::new("p").with_text(introduction), list])
            }
            Self::Table(table) => build_table(table),
            Self::Preformatted(lines) => lines.iter().fold(Element::new("pre"), |pre, line| {
                pre.with_text(line).with_children([Element::new("br")])
            }),
            Self::Chart(draw_chart) => {
                let Figure { picture, caption } = draw_chart()?;
                Element::from_picture(&picture, &caption)
            }
            // Switching tabs needs a script, which only a page has.
            Self::Tabs(tabs) => build_panel(iter_tabs(tabs).find(|tab| tab.id == tabs.selected_id)?),
            Self::Notes(notes) => Element::from_notes(notes),
            Self::TextOnly(_) => return None,
            Self::HtmlOnly(block) => block.to_element()?,
        })
    }
}

fn build_table(Table { header, rows, numeric_columns }: &Table) -> Element {
    let mut rows = rows.clone();
    // A browser collapses leading spaces, so an indent is written with en spaces.
    for cell in rows.iter_mut().filter_map(|row| row.first_mut()) {
        let indent_width = cell.len() - cell.trim_start_matches(' ').len();
        cell.replace_range(..indent_width, &"\u{2002}".repeat(indent_width));
    }
    let table = Element::from_table(header, &rows, numeric_columns.clone());
    Element::new("div").with_attribute("class", "scrolls").with_children([table])
}

fn add_tabs(page: &mut Page, tabs: &Tabs) {
    let button_rows = tabs.groups.iter().map(build_button_row);
    page.style(TABS_STYLE)
        .add(&Element::new("div").with_attribute("class", "sizes").with_children(button_rows));
    page.panels(iter_tabs(tabs).map(|tab| (tab.id.clone(), build_panel(tab))), &tabs.selected_id);
}

fn iter_tabs<'a>(tabs: &'a Tabs) -> impl Iterator<Item = &'a Tab<'a>> {
    tabs.groups.iter().flat_map(|group| &group.tabs)
}

fn build_button_row(TabGroup { label, tabs }: &TabGroup) -> Element {
    let buttons = tabs
        .iter()
        .map(|tab| Element::new("button").with_attribute("data-id", &tab.id).with_text(&tab.label));
    Element::new("div").with_text(&format!("{label} ")).with_children(buttons)
}

fn build_panel(tab: &Tab) -> Element {
    Element::new("section").with_children(tab.blocks.iter().filter_map(Block::to_element))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn html_escapes_every_block_and_omits_text_only_blocks() {
        let mut document = Document::new("<a>");
        document.push(Block::Preformatted(vec!["<b>".into(), " c".into()]));
        document.push(Block::List { introduction: "<d>".into(), items: vec!["<e>".into()] });
        document.push_text_only(Block::Heading("omitted".into()));
        for html in [document.to_page().to_html(), document.to_html_fragment()] {
            assert!(html.contains("<h1>&lt;a&gt;</h1>") && html.contains("<pre>&lt;b&gt;<br> c<br></pre>"));
            assert!(
                html.contains("<p>&lt;d&gt;</p><ul><li>&lt;e&gt;</li></ul>") && !html.contains("omitted")
            );
        }
    }
}
