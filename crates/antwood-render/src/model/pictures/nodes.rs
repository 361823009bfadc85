//! The nodes of a tree diagram: internal nodes and leaves, or an alternating tree's splitter and prediction
//! nodes.

use antwood_core::{Outcome, Split};

use super::tags::{add_path_weight_anchor, create_node_tag};
use super::theme::{DETAIL_FONT, Theme};
use crate::graphics::{Align, Canvas, Color, Direction, Font, NodeShape, Paint, TreeNode};
use crate::model::description::blending::BlendedLeaf;
use crate::model::description::conditions::format_class_name;
use crate::model::description::statistics::rank_present_classes;

const MAX_TEXT_WIDTH: f64 = 150.0;
const MIN_GAUGE_WIDTH: f64 = 72.0;
/// A class below this proportion is not listed, unless it is the node's most frequent.
const MIN_LISTED_PROPORTION: f64 = 0.05;
/// A prediction node with more scores than this lists only the highest three. The points card lists all.
const MAX_LISTED_SCORES: usize = 8;
const BORDER: Paint = Paint::from_stroke(Color::MUTED, 1.0);

fn draw_centered_text(text: &str, font: Font) -> Canvas {
    Canvas::from_paragraph(text, font, MAX_TEXT_WIDTH, Align::Middle)
}

fn draw_column_names(split: &Split) -> Canvas {
    draw_centered_text(&split.columns().join(", "), Font::STRONG)
}

/// For the training rows at the node `index`: their mean, their proportion of the positive class, or one line
/// for each of up to `max_class_count` frequent classes.
pub fn format_target_summary(theme: &Theme, index: usize, max_class_count: usize) -> Vec<String> {
    let (model_view, node) = (&theme.model_view, theme.model_view.get_node(index));
    match &node.training.outcome {
        _ if node.training.rows == 0.0 => Vec::new(),
        Outcome::Mean(mean) => vec![format!("mean {}", model_view.precision.format_value(*mean))],
        _ if let Some(class) = model_view.positive_class => {
            // A leaf already shows a risk, and its counts give the proportion unless that is weighted.
            let is_redundant = model_view.is_predicting_leaf(node) && node.training.weight.is_none();
            Vec::from_iter(
                (!is_redundant)
                    .then(|| truncate_to_line(model_view.format_positive_proportion(index, class))),
            )
        }
        Outcome::Shares(proportions) => rank_present_classes(proportions)
            .into_iter()
            .take(max_class_count)
            .enumerate()
            .filter(|&(rank, class)| rank == 0 || proportions[class] >= MIN_LISTED_PROPORTION)
            .map(|(_, class)| truncate_to_line(model_view.format_class_proportion(class, proportions[class])))
            .collect(),
    }
}

/// Truncates `text` with an ellipsis. A class's full name is in the legend and on the leaves that predict it.
fn truncate_to_line(text: String) -> String {
    if Font::SMALL.measure_width(&text) <= MAX_TEXT_WIDTH {
        return text;
    }
    let lines = Font::SMALL.wrap_text(&text.replace(' ', "\u{a0}"), MAX_TEXT_WIDTH - 12.0);
    format!("{}…", lines[0].replace('\u{a0}', " ").trim_end())
}

/// Draws the gauge of the node `index`, at least `min_width` wide, above its counts and its target summary.
fn draw_statistics(
    theme: &Theme,
    index: usize,
    min_width: f64,
    summary: Vec<String>,
    align: Align,
) -> Canvas {
    let (model_view, node) = (&theme.model_view, theme.model_view.get_node(index));
    let mut lines = vec![(model_view.format_counts(index), DETAIL_FONT)];
    lines.extend(model_view.format_weight(index).map(|weight| (weight, DETAIL_FONT)));
    lines.extend(summary.into_iter().map(|line| (line, Font::SMALL)));
    let text = Canvas::from_paragraphs(&lines, MAX_TEXT_WIDTH, align);
    let gauge = theme.draw_gauge(node, min_width.max(text.width).max(MIN_GAUGE_WIDTH));
    Canvas::stack_vertically(&[gauge, text], 3.0, align)
}

/// An internal node of a decision tree: the columns that it splits on, above its training statistics.
pub fn build_internal_node(theme: &Theme, index: usize) -> TreeNode {
    let node = theme.model_view.get_node(index);
    let header = draw_column_names(&node.splits[0]);
    let summary = format_target_summary(theme, index, if index == 0 { 3 } else { 1 });
    let statistics = draw_statistics(theme, index, header.width, summary, Align::Middle);
    TreeNode {
        paint: BORDER.with_fill(Color::BACKGROUND),
        tag: create_node_tag(index, theme.model_view.format_statistics(index)),
        ..TreeNode::new(NodeShape::Box, Canvas::stack_vertically(&[header, statistics], 3.0, Align::Middle))
    }
}

/// A leaf of a decision tree: its prediction on a colored fill, and its training statistics on white.
pub fn build_leaf_node(theme: &Theme, index: usize, direction: Direction) -> TreeNode {
    let model_view = &theme.model_view;
    let (node, blended_leaf) = (model_view.get_node(index), BlendedLeaf::from_node(model_view, index));
    let prediction = model_view.predict_leaf(node, false);
    let caveat =
        if blended_leaf.as_ref().is_some_and(BlendedLeaf::needs_caveat) { "if wholly here" } else { "" };
    let mut lines = vec![(&prediction.label[..], Font::STRONG), (&prediction.probability_label, DETAIL_FONT)];
    lines.extend(prediction.other_labels.iter().map(|label| (&label[..], Font::SMALL)));
    lines.push((caveat, Font::SMALL));
    let header = Canvas::from_paragraphs(&lines, MAX_TEXT_WIDTH, Align::Middle).with_padding(8.0, 4.0);
    let (min_width, align) = match direction {
        Direction::TopDown => (header.width - 16.0, Align::Middle),
        Direction::LeftToRight => (84.0, Align::Start),
    };
    let summary = format_target_summary(theme, index, 1);
    let body = draw_statistics(theme, index, min_width, summary, align).with_padding(8.0, 5.0);
    let border = Paint { is_dashed: blended_leaf.is_some(), ..BORDER };
    let card = draw_card(&header, theme.compute_prediction_fill(&prediction), &body, direction, border, 5.0);
    let tooltip = format!("{} [{}]", prediction.format(), model_view.format_statistics(index));
    TreeNode { tag: create_node_tag(index, tooltip), ..TreeNode::new(NodeShape::Plain, card) }
}

/// Draws a rounded card with `header` on `header_fill`, followed in `direction` by `body` on white.
fn draw_card(
    header: &Canvas,
    header_fill: Color,
    body: &Canvas,
    direction: Direction,
    border: Paint,
    radius: f64,
) -> Canvas {
    let ((header_width, header_height), (body_x, body_y), (width, height)) = match direction {
        Direction::TopDown => {
            let width = header.width.max(body.width);
            ((width, header.height), (0.0, header.height), (width, header.height + body.height))
        }
        Direction::LeftToRight => {
            let (header_width, height) = (header.width.max(56.0), header.height.max(body.height));
            ((header_width, height), (header_width, 0.0), (header_width + body.width, height))
        }
    };
    let (mut card, header_paint) = (Canvas::new(width, height), Paint::from_fill(header_fill));
    card.draw_rectangle((0.0, 0.0), (width, height), radius, Paint::from_fill(Color::BACKGROUND));
    card.draw_rectangle((0.0, 0.0), (header_width, header_height), radius, header_paint);
    // This covers the header's two rounded corners that adjoin the body.
    let inset = (radius.min(body_x), radius.min(body_y));
    card.draw_rectangle(inset, (header_width - inset.0, header_height - inset.1), 0.0, header_paint);
    card.draw_canvas(((header_width - header.width) / 2.0, (header_height - header.height) / 2.0), header);
    let body_offset =
        (body_x + (width - body_x - body.width) / 2.0, body_y + (height - body_y - body.height) / 2.0);
    card.draw_canvas(body_offset, body);
    card.draw_rectangle((0.0, 0.0), (width, height), radius, border);
    add_path_weight_anchor(
        &mut card,
        if direction == Direction::TopDown { (width, -3.0) } else { (-3.0, height) },
    );
    card
}

/// The splitter node for `split`, which belongs to the prediction node at index `parent`: a gray rectangle.
pub fn build_splitter_node(split: &Split, split_number: usize, parent: usize) -> TreeNode {
    let number = Canvas::from_paragraph(&split_number.to_string(), Font::SMALL, MAX_TEXT_WIDTH, Align::Start);
    let label = Canvas::stack_horizontally(&[number, draw_column_names(split)], 6.0, Align::Middle)
        .with_padding(8.0, 6.0);
    let mut card = Canvas::new(label.width, label.height);
    let paint = BORDER.with_fill(Color::LIGHT_GRAY.with_tint(0.7));
    card.draw_rectangle((0.0, 0.0), (label.width, label.height), 0.0, paint);
    card.draw_canvas((0.0, 0.0), &label);
    TreeNode { tag: create_node_tag(parent, String::new()), ..TreeNode::new(NodeShape::Plain, card) }
}

/// A prediction node of an alternating tree: a rounded card with its contribution.
pub fn build_prediction_node(theme: &Theme, index: usize, direction: Direction) -> TreeNode {
    let model_view = &theme.model_view;
    let node = model_view.get_node(index);
    let (scores, fill) = match model_view.compute_points(node)[..] {
        _ if node.contribution.is_empty() => (draw_centered_text("0", Font::STRONG), Color::BACKGROUND),
        [points] => (
            draw_centered_text(&model_view.format_padded_points(points), Font::STRONG),
            theme.compute_points_fill(0, points),
        ),
        _ => draw_class_scores(theme, &node.contribution),
    };
    let root_label = draw_centered_text(if index == 0 { "start" } else { "" }, DETAIL_FONT);
    let header = Canvas::stack_vertically(&[root_label, scores], 0.0, Align::Middle).with_padding(9.0, 4.0);
    let body = draw_statistics(theme, index, 0.0, Vec::new(), Align::Middle).with_padding(9.0, 5.0);
    // Only a leaf has enough space for a horizontal card.
    let card_direction = if node.splits.is_empty() { direction } else { Direction::TopDown };
    let card = draw_card(&header, fill, &body, card_direction, BORDER, 11.0);
    let tooltip =
        format!("{} [{}]", model_view.format_contribution(node), model_view.format_statistics(index));
    TreeNode { tag: create_node_tag(index, tooltip), ..TreeNode::new(NodeShape::Plain, card) }
}

/// Draws one line per class. Also returns the fill for the class with the highest of `scores`.
fn draw_class_scores(theme: &Theme, scores: &[f64]) -> (Canvas, Color) {
    let mut listed_classes: Vec<usize> = (0..scores.len()).collect();
    listed_classes.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
    let top_class = listed_classes[0];
    listed_classes.truncate(if scores.len() > MAX_LISTED_SCORES { 3 } else { MAX_LISTED_SCORES });
    listed_classes.sort_unstable();
    let format_line = |&class: &usize| {
        let name = format_class_name(&theme.model_view.model.target().classes[class]);
        let font = Font { is_bold: class == top_class && scores[top_class] > 0.0, ..DETAIL_FONT };
        (format!("{} {name}", theme.model_view.format_padded_points(scores[class])), font)
    };
    let mut lines: Vec<_> = listed_classes.iter().map(format_line).collect();
    let omitted_count = scores.len() - listed_classes.len();
    lines.extend(
        (omitted_count > 0).then(|| (format!("{omitted_count} more on the points card"), Font::SMALL)),
    );
    let fill = theme.compute_points_fill(top_class, scores[top_class]);
    (Canvas::from_paragraphs(&lines, MAX_TEXT_WIDTH, Align::Start), fill)
}
