//! The layouts in which a model can be rendered.

use antwood_core::declare_choice;

declare_choice! {
    /// The layout of a rendered model.
    pub enum View {
        /// Nodes and branches.
        Tree = "tree",
        /// An indented tree with one line per node, which is more compact than the diagram.
        Outline = "outline",
        /// One if-then rule for each leaf or, in an alternating tree, for each node with points.
        Rules = "rules",
        /// An alternating tree's conditions beside their points.
        Points = "points",
    }
}
