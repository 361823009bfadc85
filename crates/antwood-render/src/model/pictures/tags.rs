//! The tags by which the script of a model's page finds shapes.

use crate::graphics::{Canvas, Paint, Tag};

/// The tag of the node at `node_index`, and of the branch to it.
pub fn create_node_tag(node_index: usize, tooltip: String) -> Tag {
    Tag::new(format!("node-{node_index}"), tooltip)
}

/// Adds an invisible anchor at `position`, where the script right-aligns a row's path weight at this node.
pub fn add_path_weight_anchor(canvas: &mut Canvas, position: (f64, f64)) {
    let mut anchor = Canvas::default();
    anchor.draw_circle(position, 0.0, Paint::default());
    canvas.draw_canvas((0.0, 0.0), &anchor.with_tag(&Tag::new("share", "")));
}
