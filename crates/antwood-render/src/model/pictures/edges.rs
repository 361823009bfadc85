//! The edges of a tree diagram. A label omits the column name, which is on the parent node.

use antwood_core::text::format::{escape_control_characters, format_value};
use antwood_core::{BranchGate, ColumnSpec, Test};

use super::tags::create_node_tag;
use super::theme::DETAIL_FONT;
use crate::graphics::{Align, Canvas, Color, Direction, Edge, Font, Paint};
use crate::model::description::conditions::{Condition, LevelList, format_bounds, get_term};
use crate::model::description::model_view::{IncomingBranch, ModelView};

/// The limits on the items in one label. The rule list has all the items.
const MAX_LISTED_LEVELS: usize = 20;
const MAX_LISTED_COMBINATIONS: usize = 10;
const LABEL_FONT: Font = Font { size: 12.0, ..Font::BODY };
const CURVE_HEIGHT: f64 = 12.0;

/// The stroke width of the edge to `node_index`, which is linear in the node's fraction of the training rows.
fn compute_edge_width(model_view: &ModelView, node_index: usize) -> f64 {
    let get_row_count = |index| model_view.get_node(index).training.rows;
    1.2 + 11.0 * (get_row_count(node_index) / get_row_count(0).max(f64::MIN_POSITIVE)).min(1.0)
}

pub fn build_edge(model_view: &ModelView, incoming: IncomingBranch, direction: Direction) -> Edge {
    let (align, max_width) =
        if direction == Direction::TopDown { (Align::Middle, 124.0) } else { (Align::Start, 150.0) };
    let draw_label = |text: &str| Canvas::from_paragraph(text, LABEL_FONT, max_width, align);
    let disjuncts = model_view.format_disjuncts(incoming);
    let ancestor_gates = model_view.collect_ancestor_gates(incoming);
    let (label, note) = match &incoming.branch.gate {
        BranchGate::Single(gate) => {
            let condition = model_view.create_condition(
                incoming.get_earlier_branches(),
                gate,
                &ancestor_gates,
                model_view.is_default_branch(incoming),
            );
            let label = if is_sibling_complement(incoming, condition) {
                draw_label("any other")
            } else {
                draw_label(&format_short_condition(condition))
            };
            let suffix = if condition.has_missing_suffix() { "or missing" } else { "" };
            let suffix = Canvas::from_paragraph(suffix, Font::SMALL, max_width, align);
            match draw_membership_curve(&gate.test, condition.column) {
                Some(curve) => {
                    (Canvas::stack_vertically(&[label, suffix], 0.0, align), curve.with_padding(0.0, 2.5))
                }
                None => (label, suffix),
            }
        }
        BranchGate::AnyOf(combinations) if combinations.columns.len() == 1 => {
            let conditions: Vec<String> = combinations
                .gates()
                .flatten()
                .map(|gate| {
                    format_short_condition(model_view.create_condition(&[], &gate, &ancestor_gates, false))
                })
                .collect();
            (draw_label(&join_truncated(&conditions, " or ")), Canvas::default())
        }
        BranchGate::AnyOf(_) => {
            let format_line = |(index, disjunct): (usize, &String)| {
                (format!("{}{disjunct}", if index > 0 { "or " } else { "" }), LABEL_FONT)
            };
            let mut lines: Vec<_> =
                disjuncts.iter().take(MAX_LISTED_COMBINATIONS).enumerate().map(format_line).collect();
            let omitted_count = disjuncts.len() - lines.len();
            if omitted_count > 0 {
                lines.push((format!("or {omitted_count} more: see the rule list"), Font::SMALL));
            }
            (Canvas::from_paragraphs(&lines, 2.6 * max_width, align), Canvas::default())
        }
        BranchGate::Otherwise => (draw_label("otherwise"), Canvas::default()),
    };
    Edge {
        note,
        width: compute_edge_width(model_view, incoming.child()),
        color: Color::LINE.with_tint(0.75),
        tag: create_node_tag(incoming.child(), disjuncts.join(", or ")),
        ..Edge::new(label)
    }
}

/// Whether `condition` would only negate a list of several levels that the sibling of `incoming` shows.
fn is_sibling_complement(incoming: IncomingBranch, condition: Condition) -> bool {
    let branches = &incoming.split.branches;
    let mut sibling_gates = branches.iter().filter_map(|sibling| sibling.gate.single());
    branches.len() == 2
        && sibling_gates.any(|sibling| sibling.test == condition.gate.test.inverse())
        && matches!(condition.list_levels(), LevelList { labels, is_negated: true } if labels.len() > 1)
}

/// `condition` without its column name or its "or missing".
fn format_short_condition(condition: Condition) -> String {
    let bounds = condition.format_midpoint_bounds().map(|bounds| format!(" ({bounds})")).unwrap_or_default();
    match &condition.gate.test {
        _ if let Some(label) = condition.get_binary_label() => label.to_owned(),
        Test::Missing => "missing".to_owned(),
        Test::Present => "not missing".to_owned(),
        Test::Is(term) => escape_control_characters(&term.word) + &bounds,
        Test::IsNot(term) => format!("not {}{bounds}", escape_control_characters(&term.word)),
        Test::In(_) | Test::NotIn(_) => match condition.list_levels() {
            LevelList { labels, is_negated: false } => join_truncated(&labels, ", "),
            LevelList { labels, .. } if labels.len() == 1 => format!("not {}", labels[0]),
            LevelList { labels, .. } => format!("none of {}", join_truncated(&labels, ", ")),
        },
        test @ (Test::AtMost(_) | Test::Above(_) | Test::Between(..) | Test::Outside(..)) => {
            format_bounds(test, condition.column)
        }
    }
}

/// Joins up to [`MAX_LISTED_LEVELS`] of `items` with `separator`, and counts the others.
fn join_truncated(items: &[String], separator: &str) -> String {
    match items.split_at_checked(MAX_LISTED_LEVELS) {
        Some((listed, omitted)) if !omitted.is_empty() => {
            format!("{} and {} more: see the rule list", listed.join(separator), omitted.len())
        }
        _ => items.join(separator),
    }
}

/// Draws the membership function of `test`, if it is fuzzy, with each breakpoint's value below it. The
/// breakpoints are spaced to fit their labels, and are not to scale.
fn draw_membership_curve(test: &Test, column: &ColumnSpec) -> Option<Canvas> {
    let (term, is_negated) = get_term(test)?;
    let (font, mut vertices) = (Font { size: 10.0, ..DETAIL_FONT }, Vec::new());
    let mut canvas = Canvas::new(0.0, CURVE_HEIGHT + 14.0);
    let mut breakpoints = test.cuts();
    breakpoints.dedup();
    for breakpoint in breakpoints {
        let label = format_value(&column.kind, breakpoint);
        let cell_width = (font.measure_width(&label) + 6.0).max(23.0);
        let x = canvas.width + cell_width / 2.0;
        let has_full_membership = (term.membership(breakpoint) == 1.0) != is_negated;
        canvas.draw_text((x, CURVE_HEIGHT + 8.5), &label, font, Align::Middle);
        vertices.push((x, if has_full_membership { 0.0 } else { CURVE_HEIGHT }));
        canvas.width += cell_width;
    }
    let curve =
        [&[(0.0, vertices[0].1)], &vertices[..], &[(canvas.width, vertices[vertices.len() - 1].1)]].concat();
    let area = [&curve[..], &[(canvas.width, CURVE_HEIGHT), (0.0, CURVE_HEIGHT)]].concat();
    canvas.draw_polygon(&area, Paint::from_fill(Color::LIGHT_GRAY));
    for (x, y) in vertices {
        canvas.draw_polyline(&[(x, y), (x, CURVE_HEIGHT + 3.0)], Paint::from_stroke(Color::LINE, 0.8));
    }
    canvas.draw_polyline(&curve, Paint::from_stroke(Color::FOREGROUND, 1.2));
    Some(canvas)
}
