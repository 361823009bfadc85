//! The text writer. It escapes control characters, so that no text can control a terminal.

use antwood_core::text::format::escape_control_characters;
use comfy_table::{CellAlignment, presets};

use super::{Block, Document, Table};

const MAX_UNDERLINE_WIDTH: usize = 100;
const COLUMN_SPACING: u16 = 3;

impl Document<'_> {
    /// The document as text, without its charts and notes.
    pub fn to_text(&self) -> String {
        let mut text = if self.is_title_underlined {
            underline_heading(&self.title, "═")
        } else {
            format_line(&self.title)
        };
        let mut follows_underline = self.is_title_underlined;
        for block in &self.blocks {
            let block_text = block.to_text();
            if block_text.is_empty() {
                continue;
            }
            if !follows_underline {
                text.push('\n');
            }
            text += &block_text;
            follows_underline = matches!(block, Block::Heading(_));
        }
        text
    }
}

impl Block<'_> {
    /// The block's lines, each with its line break. It is empty if text omits the block.
    pub fn to_text(&self) -> String {
        match self {
            Self::Heading(heading) => underline_heading(heading, "─"),
            Self::Paragraph(lines) | Self::Preformatted(lines) => {
                lines.iter().map(|line| format_line(line)).collect()
            }
            Self::List { introduction, items } => {
                let item_lines = items.iter().map(|item| format!("  {}", format_line(item)));
                [format_line(introduction)].into_iter().chain(item_lines).collect()
            }
            Self::Table(table) => format_table(table),
            Self::TextOnly(block) => block.to_text(),
            Self::Chart(_) | Self::Tabs(_) | Self::Notes(_) | Self::HtmlOnly(_) => String::new(),
        }
    }
}

fn format_line(line: &str) -> String {
    escape_control_characters(line) + "\n"
}

fn underline_heading(heading: &str, underline: &str) -> String {
    let heading = escape_control_characters(heading);
    format!("{heading}\n{}\n", underline.repeat(heading.chars().count().min(MAX_UNDERLINE_WIDTH)))
}

fn format_table(Table { header, rows, numeric_columns }: &Table) -> String {
    let escape_row =
        |row: &Vec<String>| Vec::from_iter(row.iter().map(|cell| escape_control_characters(cell)));
    let mut table = comfy_table::Table::new();
    table.load_style(presets::NOTHING).set_header(escape_row(header)).add_rows(rows.iter().map(escape_row));
    for (index, column) in table.column_iter_mut().enumerate() {
        let is_numeric = numeric_columns.contains(&index);
        let alignment = if is_numeric { CellAlignment::Right } else { CellAlignment::Left };
        column.set_padding((0, COLUMN_SPACING)).set_cell_alignment(alignment);
    }
    table.trim_fmt() + "\n"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_escapes_every_block_and_draws_no_chart() {
        let mut document = Document::new("a\tb");
        document.push_heading("c\n");
        document.push(Block::from_picture(|| unreachable!("text must not draw charts"), "caption"));
        document.push(
            Table::new(["name", "count"], [vec!["\r".into(), "7".into()]]).with_numeric_columns_from(1),
        );
        document.push_html_only(Block::Heading("hidden".into()));
        document.push_text_only(Block::List { introduction: "d:".into(), items: vec!["e\n".into()] });
        assert_eq!(document.to_text(), "a\\tb\n\nc\\n\n───\nname   count\n\\r         7\n\nd:\n  e\\n\n");
    }
}
