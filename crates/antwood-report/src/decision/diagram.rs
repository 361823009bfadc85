//! The tree in the conventional notation: squares, circles and triangles, from left to right.

use antwood_decide::{self as decide, Analysis, NodeKind};
use antwood_render::graphics::{
    Align, Canvas, Color, Direction, Edge, Font, NodeShape, Paint, TreeDiagram, TreeNode,
};

use super::charts::Drawing;
use super::format::{describe_node_values, format_branch_annotations, format_node_value, format_payoffs};

const MAX_LABEL_WIDTH: f64 = 170.0;

pub fn draw_tree(analysis: &Analysis) -> Drawing {
    let mut diagram = TreeDiagram::new(build_node(analysis, &analysis.tree[0]));
    for child in &analysis.tree {
        if let Some(parent) = child.parent {
            diagram.add_child(parent, build_edge(analysis, child), build_node(analysis, child));
        }
    }
    let legend = "Squares are decisions and circles are chances. Blue is the best policy, and a dashed \
                  alternative is not taken.";
    let notes = vec![legend.to_owned(), describe_node_values(analysis)];
    Drawing { canvas: diagram.draw(Direction::LeftToRight), notes }
}

fn build_node(analysis: &Analysis, node: &decide::TreeNode) -> TreeNode {
    let shape = match node.kind {
        NodeKind::Decision => NodeShape::Square,
        NodeKind::Chance => NodeShape::Circle,
        NodeKind::Terminal => NodeShape::Triangle,
    };
    let font = if node.on_policy { Font::STRONG.with_color(Color::ACCENT) } else { Font::BODY };
    let mut lines = vec![(format_node_value(node), font)];
    let name = node.name.clone().filter(|name| Some(name) != node.branch.as_ref());
    lines.extend(name.map(|name| (name, Font::SMALL)));
    if node.kind == NodeKind::Terminal && analysis.criteria.len() > 1 && node.totals != node.payoffs {
        lines.extend(format_payoffs(analysis, &node.totals).into_iter().map(|total| (total, Font::SMALL)));
    }
    let width = if node.kind == NodeKind::Terminal { MAX_LABEL_WIDTH } else { MAX_LABEL_WIDTH / 2.0 + 20.0 };
    let mut diagram_node = TreeNode::new(shape, Canvas::from_paragraphs(&lines, width, Align::Start));
    if node.on_policy {
        diagram_node.paint = Paint::from_stroke(Color::ACCENT, 1.6).with_fill(Color::ACCENT.with_tint(0.18));
    }
    diagram_node
}

/// The edge that leads to `child`.
fn build_edge(analysis: &Analysis, child: &decide::TreeNode) -> Edge {
    let font = if child.chosen && child.on_policy { Font::STRONG } else { Font::BODY };
    let label = child.branch.as_deref().unwrap_or_default();
    let default_edge = Edge::new(Canvas::from_paragraph(label, font, MAX_LABEL_WIDTH, Align::Start));
    let mut annotations = format_branch_annotations(analysis, child);
    if analysis.criteria.len() == 1 && !annotations.is_empty() {
        annotations = vec![annotations.join(", ")];
    }
    let lines: Vec<_> = annotations.into_iter().map(|annotation| (annotation, Font::SMALL)).collect();
    Edge {
        note: Canvas::from_paragraphs(&lines, MAX_LABEL_WIDTH, Align::Start),
        width: if child.on_policy { 2.6 } else { default_edge.width },
        color: if child.on_policy { Color::ACCENT } else { default_edge.color },
        is_dashed: child.probability.is_none() && !child.chosen,
        ..default_edge
    }
}
