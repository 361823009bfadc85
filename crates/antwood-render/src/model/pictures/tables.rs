//! The outline, the rule list and the points card, drawn as tables.

use antwood_core::Node;
use antwood_core::text::tree::{Connector, Indentation};

use super::Figure;
use super::nodes::format_target_summary;
use super::table_layout::{ROW_SPACING, TableRow, draw_table};
use super::tags::create_node_tag;
use super::theme::{DETAIL_FONT, Theme};
use crate::graphics::{Align, Canvas, Color, Font, Paint, Tag};
use crate::model::text::points_card::{PointsCard, format_score_headers};
use crate::model::text::rules::RuleList;
use crate::model::text::tree::{build_outline_legend, iter_indented_branches};

const MAX_CELL_WIDTH: f64 = 420.0;
/// The horizontal distance between the levels of an outline.
const INDENT_WIDTH: f64 = 15.0;
const STATISTICS_HEADERS: [(&str, Align); 2] = [("training", Align::End), ("", Align::Start)];

pub fn draw_rule_list(theme: &Theme) -> Figure {
    let model_view = &theme.model_view;
    let RuleList { rules, legend } = RuleList::new(model_view);
    let draw_line = |(keyword, clause): &(&str, String)| {
        let mut gutter = Canvas::new(21.0, Font::BODY.get_line_height());
        gutter.draw_text((21.0, gutter.height / 2.0 + 0.7), keyword, Font::SMALL, Align::End);
        Canvas::stack_horizontally(&[gutter, draw_text_cell(clause, Font::BODY)], 6.0, Align::Start)
    };
    let mut rows = Vec::new();
    for (rule_number, rule) in (1..).zip(&rules) {
        let lines: Vec<Canvas> = rule.lines.iter().map(draw_line).collect();
        let antecedent = Canvas::stack_vertically(&lines, 0.0, Align::Start);
        let mut cells = vec![draw_text_cell(&rule_number.to_string(), Font::SMALL), antecedent];
        cells.extend(draw_output_cells(theme, rule.node_index, true));
        let tag = create_node_tag(rule.node_index, model_view.format_statistics(rule.node_index));
        rows.push(TableRow { cells, has_top_border: true, tag });
    }
    Figure { canvas: draw_output_table(theme, "rule", rows), legend }
}

/// Draws the tree with one row per node, which is far more compact than its diagram.
pub fn draw_outline(theme: &Theme) -> Figure {
    let model_view = &theme.model_view;
    let build_row = |node_index: usize, indentation: &Indentation, label: Canvas| {
        let output_cells = draw_output_cells(theme, node_index, false);
        let height = output_cells.iter().map(|cell| cell.height).fold(label.height, f64::max);
        let mut cells = vec![Canvas::default(), draw_indented_label(&label, indentation, height)];
        cells.extend(output_cells);
        let tag = create_node_tag(node_index, model_view.format_statistics(node_index));
        TableRow { cells, has_top_border: node_index == 0, tag }
    };
    let mut rows =
        vec![build_row(0, &Indentation::ROOT, draw_text_cell(model_view.get_root_label(), Font::BODY))];
    for (incoming, indentation) in iter_indented_branches(model_view) {
        let text = model_view.format_branch_label(incoming, ", or ");
        let label = Canvas::from_paragraph(&text, Font::BODY, 360.0, Align::Start);
        rows.push(build_row(incoming.child(), &indentation, label));
    }
    Figure { canvas: draw_output_table(theme, "condition", rows), legend: build_outline_legend(model_view) }
}

/// Draws `label` after the guide lines of `indentation`, which extend to the adjacent rows.
fn draw_indented_label(label: &Canvas, indentation: &Indentation, height: f64) -> Canvas {
    let Indentation { ref guides, connector } = *indentation;
    let paint = Paint::from_stroke(Color::MUTED, 0.8);
    let get_guide_x = |level: usize| level as f64 * INDENT_WIDTH + 4.0;
    let (top, middle, bottom) = (-ROW_SPACING / 2.0, height / 2.0, height + ROW_SPACING / 2.0);
    let connector_x = get_guide_x(guides.len());
    let label_x = connector_x + if connector == Connector::None { -4.0 } else { INDENT_WIDTH - 4.0 };
    let mut canvas = Canvas::new(label_x + label.width, height);
    for x in (0..guides.len()).filter(|&level| guides[level]).map(get_guide_x) {
        canvas.draw_polyline(&[(x, top), (x, bottom)], paint);
    }
    if connector != Connector::None {
        let end_y = if connector == Connector::Last { middle } else { bottom };
        canvas.draw_polyline(&[(connector_x, top), (connector_x, end_y)], paint);
        canvas.draw_polyline(&[(connector_x, middle), (label_x - 3.0, middle)], paint);
    }
    canvas.draw_canvas((label_x, (height - label.height) / 2.0), label);
    canvas
}

pub fn draw_points_card(theme: &Theme) -> Figure {
    let model_view = &theme.model_view;
    let (card, mut rows) = (PointsCard::new(model_view), Vec::new());
    for item in &card.items {
        // The item's first row takes the number, and has the border.
        let mut number_cell = Some(draw_text_cell(&item.split_number, Font::SMALL));
        let has_precondition = !item.precondition.is_empty();
        if has_precondition && let Some(first) = model_view.get_incoming_branch(item.branches[0].0) {
            let precondition = draw_text_cell(&item.precondition, Font { size: 12.0, ..Font::SMALL });
            let cells = vec![number_cell.take().unwrap_or_default(), precondition];
            rows.push(TableRow {
                cells,
                has_top_border: true,
                tag: create_node_tag(first.parent, String::new()),
            });
        }
        for &(node_index, ref clause) in &item.branches {
            let (node, has_top_border) = (model_view.get_node(node_index), number_cell.is_some());
            let indent = Canvas::new(if has_precondition { 14.0 } else { 0.0 }, 0.0);
            let condition =
                Canvas::stack_horizontally(&[indent, draw_text_cell(clause, Font::BODY)], 0.0, Align::Start);
            let mut cells = vec![number_cell.take().unwrap_or_default(), condition];
            cells.extend(draw_score_cells(theme, node).chain(draw_statistics_cells(theme, node_index)));
            let tag = create_node_tag(node_index, model_view.format_statistics(node_index));
            rows.push(TableRow { cells, has_top_border, tag });
        }
    }
    let mut tables = vec![draw_score_table(theme, "condition", rows)];
    if let Some([totals, probabilities]) = &card.probability_table {
        let alignments = [Align::Start].into_iter().chain(std::iter::repeat(Align::End));
        let headers: Vec<_> = totals.iter().map(String::as_str).zip(alignments).collect();
        let cells = probabilities.iter().map(|probability| draw_text_cell(probability, Font::BODY)).collect();
        tables
            .push(draw_table(&headers, vec![TableRow { cells, has_top_border: true, tag: Tag::default() }]));
    }
    Figure { canvas: Canvas::stack_vertically(&tables, 18.0, Align::Start), legend: card.legend }
}

/// Draws `rows` that have a number, a condition, and the cells of [`draw_output_cells`].
fn draw_output_table(theme: &Theme, condition_header: &str, rows: Vec<TableRow>) -> Canvas {
    if theme.model_view.is_alternating {
        return draw_score_table(theme, condition_header, rows);
    }
    let headers = [("", Align::End), (condition_header, Align::Start), ("prediction", Align::Start)];
    draw_table(&[&headers[..], &STATISTICS_HEADERS].concat(), rows)
}

/// Draws `rows` that have a number, a condition, one cell per score, and the training statistics.
fn draw_score_table(theme: &Theme, condition_header: &str, rows: Vec<TableRow>) -> Canvas {
    let score_headers = format_score_headers(&theme.model_view);
    let mut headers = vec![("", Align::End), (condition_header, Align::Start)];
    headers.extend(score_headers.iter().map(|title| (&title[..], Align::End)).chain(STATISTICS_HEADERS));
    draw_table(&headers, rows)
}

/// Draws the cells for the scores or any prediction of a node, and for its training statistics.
fn draw_output_cells(theme: &Theme, node_index: usize, lists_all_classes: bool) -> Vec<Canvas> {
    let (node, mut cells) = (theme.model_view.get_node(node_index), Vec::new());
    if theme.model_view.is_alternating {
        cells.extend(draw_score_cells(theme, node));
    } else if node.splits.is_empty() {
        let prediction = theme.model_view.predict_leaf(node, lists_all_classes);
        let label = Canvas::from_paragraph(&prediction.label, Font::STRONG, 150.0, Align::Start);
        let badge = draw_badge(&label, theme.compute_prediction_fill(&prediction), 0.0);
        let probability =
            Canvas::from_paragraph(&prediction.format_probabilities(), DETAIL_FONT, 220.0, Align::Start);
        cells.push(Canvas::stack_horizontally(&[badge, probability], 6.0, Align::Middle));
    } else {
        cells.push(Canvas::default());
    }
    cells.extend(draw_statistics_cells(theme, node_index));
    cells
}

fn draw_score_cells(theme: &Theme, node: &Node) -> impl Iterator<Item = Canvas> {
    theme.model_view.compute_points(node).into_iter().enumerate().map(|(score_index, points)| {
        let label = draw_text_cell(&theme.model_view.format_padded_points(points), Font::STRONG);
        draw_badge(&label, theme.compute_points_fill(score_index, points), 54.0)
    })
}

/// Draws the cells of a node below [`STATISTICS_HEADERS`].
fn draw_statistics_cells(theme: &Theme, node_index: usize) -> [Canvas; 2] {
    let (model_view, node) = (&theme.model_view, theme.model_view.get_node(node_index));
    let summary = format_target_summary(theme, node_index, 1).concat();
    let summary = Canvas::from_paragraph(&summary, Font::SMALL, 150.0, Align::Start);
    [
        draw_text_cell(&model_view.format_size(node_index), DETAIL_FONT),
        Canvas::stack_horizontally(&[theme.draw_gauge(node, 72.0), summary], 8.0, Align::Middle),
    ]
}

fn draw_text_cell(text: &str, font: Font) -> Canvas {
    Canvas::from_paragraph(text, font, MAX_CELL_WIDTH, Align::Start)
}

/// Draws `label` right-aligned on a rounded rectangle that is at least `min_width` wide.
fn draw_badge(label: &Canvas, fill: Color, min_width: f64) -> Canvas {
    let mut badge = Canvas::new(min_width.max(label.width + 12.0), label.height + 3.0);
    badge.draw_rectangle((0.0, 0.0), (badge.width, badge.height), 4.0, Paint::from_fill(fill));
    badge.draw_canvas((badge.width - 6.0 - label.width, 1.5), label);
    badge
}
