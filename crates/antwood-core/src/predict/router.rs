//! The routing structures of a tree. They are built once and cached, so that predicting one row is fast.

use std::sync::{Arc, OnceLock};

use super::compiled_gates::CompiledGates;
use super::crisp_tree::CrispTree;
use crate::schema::{ColumnKind, ColumnSpec, Matching};
use crate::text::matching::Matcher;
use crate::tree::{Node, Split, Tree};

pub struct Router {
    pub gates: CompiledGates,
    /// One per column.
    pub matchers: Vec<Matcher>,
    /// The outgoing edges of each node.
    pub edges: Vec<Vec<ChildEdge>>,
    /// Built on first use. `None` if the tree is not crisp.
    pub crisp_tree: OnceLock<Option<CrispTree>>,
}

/// A child, and the sibling whose gate is its exact complement, if any. One gate evaluation serves both.
#[derive(Clone, Copy)]
pub struct ChildEdge {
    pub child: usize,
    pub complement: Option<usize>,
}

fn build_edges(split: &Split) -> Vec<ChildEdge> {
    match split.complements() {
        Some([primary, complement]) => {
            vec![ChildEdge { child: primary.child, complement: Some(complement.child) }]
        }
        None => {
            split.branches.iter().map(|branch| ChildEdge { child: branch.child, complement: None }).collect()
        }
    }
}

impl Router {
    fn new(tree: &Tree) -> Self {
        let build_matcher = |spec: &ColumnSpec| match &spec.kind {
            ColumnKind::Category { levels, matching } => Matcher::new(levels, *matching),
            _ => Matcher::new(&[], Matching::Exact),
        };
        let build_node_edges = |node: &Node| node.splits.iter().flat_map(build_edges).collect();
        Self {
            gates: CompiledGates::new(tree),
            matchers: tree.columns.iter().map(build_matcher).collect(),
            edges: tree.nodes.iter().map(build_node_edges).collect(),
            crisp_tree: OnceLock::new(),
        }
    }
}

/// A [`Router`] that is built on first use. As a cache, it does not affect a model's equality.
#[derive(Clone, Default)]
pub struct LazyRouter(OnceLock<Arc<Router>>);

impl LazyRouter {
    /// `tree` must be the same in every call.
    pub(super) fn get_or_build(&self, tree: &Tree) -> &Router {
        self.0.get_or_init(|| Arc::new(Router::new(tree)))
    }
}

impl PartialEq for LazyRouter {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl std::fmt::Debug for LazyRouter {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("_")
    }
}
