//! Laying out cells as a table with horizontal borders.

use super::tags::add_path_weight_anchor;
use crate::graphics::{Align, Canvas, Color, Font, Paint, Tag};

const HEADER_FONT: Font = Font { is_bold: true, ..Font::SMALL };
const COLUMN_SPACING: f64 = 16.0;
pub const ROW_SPACING: f64 = 3.0;
/// The index of the column that holds the conditions.
const CONDITION_COLUMN: usize = 1;
/// The space after the conditions, in which a page's script displays a row's path weight.
const PATH_WEIGHT_WIDTH: f64 = 18.0;

pub struct TableRow {
    pub cells: Vec<Canvas>,
    pub has_top_border: bool,
    pub tag: Tag,
}

/// Draws `rows` below `headers`, which give the title and the alignment of each column.
pub fn draw_table(headers: &[(&str, Align)], mut rows: Vec<TableRow>) -> Canvas {
    let cells = headers
        .iter()
        .map(|&(title, align)| Canvas::from_paragraph(title, HEADER_FONT, 120.0, align))
        .collect();
    rows.insert(0, TableRow { cells, has_top_border: true, tag: Tag::default() });
    let measure_column = |column: usize| {
        let cell_widths = rows.iter().filter_map(|row| row.cells.get(column)).map(|cell| cell.width);
        cell_widths.fold(0.0, f64::max) + if column == CONDITION_COLUMN { PATH_WEIGHT_WIDTH } else { 0.0 }
    };
    let widths: Vec<f64> = (0..headers.len()).map(measure_column).collect();
    let anchor_x = widths[0] + widths[CONDITION_COLUMN] + COLUMN_SPACING + 12.0;
    let mut table =
        Canvas::new(widths.iter().map(|width| width + COLUMN_SPACING).sum::<f64>() - COLUMN_SPACING, 0.0);
    for (index, row) in rows.iter().enumerate() {
        if row.has_top_border {
            table.height += if index > 0 { 4.0 } else { 0.0 };
            draw_bottom_border(&mut table, index < 2);
            table.height += 4.0;
        }
        let height = row.cells.iter().map(|cell| cell.height).fold(0.0, f64::max) + ROW_SPACING;
        let (mut row_canvas, mut left) = (Canvas::new(table.width, height), 0.0);
        for ((cell, width), (_, align)) in row.cells.iter().zip(&widths).zip(headers) {
            let indent = if *align == Align::End { width - cell.width } else { 0.0 };
            row_canvas.draw_canvas((left + indent, (height - cell.height) / 2.0), cell);
            left += width + COLUMN_SPACING;
        }
        add_path_weight_anchor(&mut row_canvas, (anchor_x, height / 2.0 + 4.0));
        table.draw_canvas((0.0, table.height), &row_canvas.with_tag(&row.tag));
        table.height += height;
    }
    table.height += 4.0;
    draw_bottom_border(&mut table, true);
    table
}

/// Draws a horizontal line at the current height of `table`.
fn draw_bottom_border(table: &mut Canvas, is_thick: bool) {
    let (color, width) = if is_thick { (Color::MUTED, 1.0) } else { (Color::LINE.with_tint(0.6), 0.8) };
    table
        .draw_polyline(&[(0.0, table.height), (table.width, table.height)], Paint::from_stroke(color, width));
}
