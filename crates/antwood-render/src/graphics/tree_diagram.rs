//! Tree diagrams.
//!
//! The layout uses `(main, cross)` coordinates: the main axis runs from the root to the leaves, and the cross
//! axis from the first branch to the last. Each layer has a band for the curves of its edges, then one for
//! their labels, and then one for its nodes, so no edge crosses a label or a node.

use antwood_core::declare_choice;

use super::tree_layout::{LayoutNode, compute_centers};
use super::{Canvas, Color, Paint, Tag};

/// The width and height of a square, circle or triangle.
const MARKER_SIZE: f64 = 18.0;

declare_choice! {
    /// The orientation of a tree diagram.
    pub enum Direction {
        /// The root is at the top, and labels interrupt their edges.
        TopDown = "down",
        /// The root is at the left, and labels are above their edges.
        LeftToRight = "right",
    }
}

impl Direction {
    /// Converts `(main, cross)` to `(x, y)`, or the reverse.
    fn convert_coordinates(self, (first, second): (f64, f64)) -> (f64, f64) {
        if self == Self::TopDown { (second, first) } else { (first, second) }
    }

    /// The size of `canvas`, as `(main, cross)`.
    fn measure_canvas(self, canvas: &Canvas) -> (f64, f64) {
        self.convert_coordinates((canvas.width, canvas.height))
    }
}

/// How a node is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeShape {
    /// A box around the content.
    Box,
    /// Only the content.
    Plain,
    /// A square marker beside the content.
    Square,
    /// A circle marker beside the content.
    Circle,
    /// A triangle marker beside the content.
    Triangle,
}

/// A node of a [`TreeDiagram`].
#[derive(Clone, Debug, PartialEq)]
pub struct TreeNode {
    /// The shape.
    pub shape: NodeShape,
    /// The fill and stroke of `shape`.
    pub paint: Paint,
    /// The content, which is usually text.
    pub content: Canvas,
    /// The id and tooltip.
    pub tag: Tag,
}

impl TreeNode {
    /// A white node with a gray outline.
    pub fn new(shape: NodeShape, content: Canvas) -> Self {
        let paint = Paint::from_stroke(Color::MUTED, 1.2).with_fill(Color::BACKGROUND);
        Self { shape, paint, content, tag: Tag::default() }
    }

    fn render(&self, direction: Direction, is_leaf: bool) -> RenderedNode {
        let to_xy = |point| direction.convert_coordinates(point);
        let (content_main, content_cross) = direction.measure_canvas(&self.content);
        let radius = MARKER_SIZE / 2.0;
        let (shape_size, content_offset) = match self.shape {
            NodeShape::Plain => ((content_main, content_cross), (0.0, -content_cross / 2.0)),
            NodeShape::Box => {
                let padding = direction.convert_coordinates((9.0, 6.0));
                let size = (content_main + 2.0 * padding.0, content_cross + 2.0 * padding.1);
                (size, (padding.0, -content_cross / 2.0))
            }
            _ if is_leaf => ((MARKER_SIZE, MARKER_SIZE), (MARKER_SIZE + 6.0, -content_cross / 2.0)),
            _ => ((MARKER_SIZE, MARKER_SIZE), (0.0, radius + 4.0)),
        };
        let half_cross = shape_size.1 / 2.0;
        let (mut canvas, top_left) = (Canvas::default(), to_xy((0.0, -half_cross)));
        match self.shape {
            NodeShape::Plain => {}
            NodeShape::Box => canvas.draw_rectangle(top_left, to_xy(shape_size), 5.0, self.paint),
            NodeShape::Square => canvas.draw_rectangle(top_left, shape_size, 0.0, self.paint),
            NodeShape::Circle => canvas.draw_circle(to_xy((radius, 0.0)), radius, self.paint),
            NodeShape::Triangle => {
                let vertices = [(0.0, 0.0), (MARKER_SIZE, -radius), (MARKER_SIZE, radius)];
                canvas.draw_polygon(&vertices.map(to_xy), self.paint);
            }
        }
        canvas.draw_canvas(to_xy(content_offset), &self.content);
        RenderedNode {
            canvas: canvas.with_tag(&self.tag),
            shape_size,
            main_size: shape_size.0.max(content_offset.0 + content_main),
            cross_extent: (
                half_cross.max(-content_offset.1),
                half_cross.max(content_offset.1 + content_cross),
            ),
        }
    }
}

/// A node that is drawn with its origin at the point where its incoming edge ends.
struct RenderedNode {
    canvas: Canvas,
    /// The `(main, cross)` size of the shape, to which edges attach.
    shape_size: (f64, f64),
    /// The size of the shape and its content on the main axis.
    main_size: f64,
    /// How far the shape and its content extend before and after the origin on the cross axis.
    cross_extent: (f64, f64),
}

/// The edge from a node's parent to the node.
#[derive(Clone, Debug, PartialEq)]
pub struct Edge {
    /// The primary label, which is drawn above the line.
    pub label: Canvas,
    /// A secondary label, such as a probability, which is drawn below `label`.
    pub note: Canvas,
    /// The stroke width.
    pub width: f64,
    /// The stroke color.
    pub color: Color,
    /// Whether the stroke is dashed.
    pub is_dashed: bool,
    /// Whether the child is in its parent's layer instead of the next, which keeps a long chain of
    /// "otherwise" branches in one column. Only the last edge of a box may be lateral.
    pub is_lateral: bool,
    /// The id and tooltip of the line and its labels.
    pub tag: Tag,
}

impl Edge {
    /// A thin gray edge.
    pub fn new(label: Canvas) -> Self {
        let (note, tag) = Default::default();
        Self { label, note, width: 1.5, color: Color::LINE, is_dashed: false, is_lateral: false, tag }
    }

    fn to_paint(&self) -> Paint {
        Paint { is_dashed: self.is_dashed, ..Paint::from_stroke(self.color, self.width) }
    }

    /// The size of the labels on the main axis, and their extent before and after the line on the cross axis.
    fn measure_labels(&self, direction: Direction) -> (f64, (f64, f64)) {
        let (label, note, half_stroke) = (&self.label, &self.note, self.width / 2.0);
        let max_width = label.width.max(note.width);
        match direction {
            _ if self.is_lateral || (label.is_empty() && note.is_empty()) => {
                (0.0, (half_stroke, half_stroke))
            }
            Direction::TopDown => (label.height + note.height + 14.0, (max_width / 2.0, max_width / 2.0)),
            Direction::LeftToRight => {
                (max_width + 12.0, (half_stroke + 2.0 + label.height, half_stroke + 2.0 + note.height))
            }
        }
    }

    /// Draws the edge from `start` to `end`, both `(main, cross)`. It curves between the main coordinates
    /// `curve_start` and `curve_end`.
    fn draw(
        &self,
        direction: Direction,
        start: (f64, f64),
        (curve_start, curve_end): (f64, f64),
        end: (f64, f64),
    ) -> Canvas {
        let (mut canvas, Self { label, note, .. }) = (Canvas::default(), self);
        let (midpoint, label_size) = ((curve_start + curve_end) / 2.0, self.measure_labels(direction).0);
        let curve = [(curve_start, start.1), (midpoint, start.1), (midpoint, end.1), (curve_end, end.1)];
        let line_end = if direction == Direction::TopDown { (end.0 - label_size, end.1) } else { end };
        let to_xy = |point| direction.convert_coordinates(point);
        canvas.draw_connector(to_xy(start), curve.map(to_xy), to_xy(line_end), self.to_paint());
        let (x, y) = to_xy(end);
        if direction == Direction::LeftToRight {
            canvas.draw_canvas((curve_end + 2.0, y - self.width / 2.0 - 2.0 - label.height), label);
            canvas.draw_canvas((curve_end + 2.0, y + self.width / 2.0 + 2.0), note);
        } else if label_size > 0.0 {
            canvas.draw_canvas((x - label.width / 2.0, y - label_size + 3.0), label);
            canvas.draw_canvas((x - note.width / 2.0, y - label_size + 3.0 + label.height), note);
            canvas.draw_polyline(&[(x, y - 8.0), (x, y)], self.to_paint());
        }
        canvas.with_tag(&self.tag)
    }

    /// Draws a lateral edge at the coordinate `main`, from `cross_start` to `cross_end`.
    fn draw_lateral(&self, direction: Direction, main: f64, cross_start: f64, cross_end: f64) -> Canvas {
        let to_xy = |point| direction.convert_coordinates(point);
        let mut canvas = Canvas::default();
        canvas.draw_polyline(&[(main, cross_start), (main, cross_end)].map(to_xy), self.to_paint());
        let label_cross = cross_end - direction.measure_canvas(&self.label).1 - 5.0;
        canvas.draw_canvas(to_xy((main + self.width / 2.0 + 5.0, label_cross)), &self.label);
        canvas.with_tag(&self.tag)
    }
}

/// The boundaries of one layer's bands on the main axis. Its curves start at the previous layer's `node_end`.
#[derive(Clone, Copy)]
struct Layer {
    label_start: f64,
    node_start: f64,
    node_end: f64,
}

/// A tree with any number of children per node.
#[derive(Clone, Debug, PartialEq)]
pub struct TreeDiagram {
    nodes: Vec<TreeNode>,
    /// For each node, its outgoing edges with the indices of their children.
    edges: Vec<Vec<(Edge, usize)>>,
}

impl TreeDiagram {
    /// The index of the root.
    pub const ROOT: usize = 0;

    /// A tree of one node.
    pub fn new(root: TreeNode) -> Self {
        Self { nodes: vec![root], edges: vec![Vec::new()] }
    }

    /// Adds `node` as the last child of the node at index `parent`, and returns the child's index.
    pub fn add_child(&mut self, parent: usize, edge: Edge, node: TreeNode) -> usize {
        self.edges[parent].push((edge, self.nodes.len()));
        self.nodes.push(node);
        self.edges.push(Vec::new());
        self.nodes.len() - 1
    }

    /// The edges from `node` to the next layer.
    fn iter_forward_edges(&self, node: usize) -> impl Iterator<Item = &(Edge, usize)> {
        self.edges[node].iter().filter(|(edge, _)| !edge.is_lateral)
    }

    /// `first`, and the nodes that follow it by lateral edges.
    fn iter_lateral_chain(&self, first: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(first), |&node| {
            self.edges[node].last().filter(|(edge, _)| edge.is_lateral).map(|&(_, child)| child)
        })
    }

    /// The cross coordinate of each node, and the size of the diagram on the cross axis.
    fn lay_out_cross_axis(&self, nodes: &[RenderedNode], direction: Direction) -> (Vec<f64>, f64) {
        // Layout node 0 is a virtual parent of the root's lateral chain, so the other indices are offset by 1.
        let iter_layout_chain = |first| self.iter_lateral_chain(first).map(|node| node + 1);
        let virtual_root = LayoutNode {
            children: iter_layout_chain(Self::ROOT).collect(),
            last_centered_child: 0,
            extent: (0.0, 0.0),
        };
        let mut layout_nodes = vec![virtual_root];
        for (index, node) in nodes.iter().enumerate() {
            let children: Vec<usize> =
                self.iter_forward_edges(index).flat_map(|&(_, child)| iter_layout_chain(child)).collect();
            let last_centered_child = self
                .iter_forward_edges(index)
                .last()
                .and_then(|(_, last_child)| children.iter().position(|&child| child == last_child + 1))
                .unwrap_or(0);
            layout_nodes.push(LayoutNode { children, last_centered_child, extent: node.cross_extent });
        }
        for (edge, child) in self.edges.iter().flatten() {
            let (_, (before, after)) = edge.measure_labels(direction);
            let lateral_size =
                if edge.is_lateral { direction.measure_canvas(&edge.label).1 + 4.0 } else { 0.0 };
            let extent = &mut layout_nodes[child + 1].extent;
            *extent = (extent.0.max(before) + lateral_size, extent.1.max(after));
        }
        let centers =
            compute_centers(&layout_nodes, if direction == Direction::TopDown { 14.0 } else { 8.0 });
        let (min, max) =
            layout_nodes.iter().zip(&centers).fold((0.0_f64, 0.0_f64), |(min, max), (node, center)| {
                (min.min(center - node.extent.0), max.max(center + node.extent.1))
            });
        (centers[1..].iter().map(|center| center - min).collect(), max - min)
    }

    /// The layer index of each node, and the layers. `centers` are the nodes' cross coordinates.
    fn lay_out_main_axis(
        &self,
        nodes: &[RenderedNode],
        centers: &[f64],
        direction: Direction,
    ) -> (Vec<usize>, Vec<Layer>) {
        let mut depths = vec![0; nodes.len()];
        // For each layer, the sizes of its curve, label and node bands.
        let mut band_sizes = vec![[0.0, 0.0, nodes[Self::ROOT].main_size]];
        for (parent, edges) in self.edges.iter().enumerate() {
            for &(ref edge, child) in edges {
                depths[child] = depths[parent] + usize::from(!edge.is_lateral);
                band_sizes.resize(band_sizes.len().max(depths[child] + 1), [0.0; 3]);
                let min_sizes = if edge.is_lateral {
                    let edge_size = direction.measure_canvas(&edge.label).0 + MARKER_SIZE + edge.width;
                    [0.0, 0.0, nodes[child].main_size.max(edge_size)]
                } else {
                    let curve_size = (24.0 + 0.1 * (centers[child] - centers[parent]).abs()).min(90.0);
                    [curve_size, edge.measure_labels(direction).0, nodes[child].main_size]
                };
                for (size, min_size) in band_sizes[depths[child]].iter_mut().zip(min_sizes) {
                    *size = size.max(min_size);
                }
            }
        }
        let mut layer_start = 0.0;
        let create_layer = |[curve_size, label_size, node_size]: [f64; 3]| {
            let label_start = layer_start + curve_size;
            let node_start = label_start + label_size;
            layer_start = node_start + node_size;
            Layer { label_start, node_start, node_end: layer_start }
        };
        (depths, band_sizes.into_iter().map(create_layer).collect())
    }

    /// Lays out and draws the diagram.
    pub fn draw(&self, direction: Direction) -> Canvas {
        let render_node = |(node, edges): (&TreeNode, &Vec<_>)| node.render(direction, edges.is_empty());
        let nodes: Vec<RenderedNode> = self.nodes.iter().zip(&self.edges).map(render_node).collect();
        let (centers, cross_size) = self.lay_out_cross_axis(&nodes, direction);
        let (depths, layers) = self.lay_out_main_axis(&nodes, &centers, direction);
        let (width, height) = direction.convert_coordinates((layers[layers.len() - 1].node_end, cross_size));
        let mut canvas = Canvas::new(width, height);
        for (parent, node) in nodes.iter().enumerate() {
            let (layer, (shape_main, shape_cross)) = (layers[depths[parent]], node.shape_size);
            // Edges start side by side, so that their widths add up, but overlap if the node is too narrow.
            let total_width: f64 = self.iter_forward_edges(parent).map(|(edge, _)| edge.width).sum();
            let is_marker = !matches!(self.nodes[parent].shape, NodeShape::Box | NodeShape::Plain);
            let offset_scale = if is_marker { 0.0 } else { (0.6 * shape_cross / total_width).min(1.0) };
            let (mut edge_offset, mut rendered_edges) = (-total_width / 2.0, Vec::new());
            for &(ref edge, child) in &self.edges[parent] {
                let rendered_edge = if edge.is_lateral {
                    let main = layer.node_start + (shape_main / 2.0).min(MARKER_SIZE);
                    let cross_end = centers[child] - nodes[child].shape_size.1 / 2.0;
                    edge.draw_lateral(direction, main, centers[parent] + shape_cross / 2.0, cross_end)
                } else {
                    let offset =
                        if edge.is_dashed { 0.0 } else { offset_scale * (edge_offset + edge.width / 2.0) };
                    let start = (layer.node_start + shape_main, centers[parent] + offset);
                    let child_layer = layers[depths[child]];
                    let end = (child_layer.node_start, centers[child]);
                    edge.draw(direction, start, (layer.node_end, child_layer.label_start), end)
                };
                rendered_edges.push((edge.width, rendered_edge));
                edge_offset += edge.width;
            }
            // The widest edge is drawn last, so it is visible where edges overlap.
            rendered_edges.sort_by(|a, b| a.0.total_cmp(&b.0));
            rendered_edges.iter().for_each(|(_, edge)| canvas.draw_canvas((0.0, 0.0), edge));
        }
        for (index, node) in nodes.iter().enumerate() {
            let origin = (layers[depths[index]].node_start, centers[index]);
            canvas.draw_canvas(direction.convert_coordinates(origin), &node.canvas);
        }
        canvas
    }
}
