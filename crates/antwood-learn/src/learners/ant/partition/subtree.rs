//! A tree of scanned nodes. A copy shares them, so it is cheap.

use std::sync::Arc;

use super::{NodeScanner, ScanBuffers, ScannedNode};
use crate::learners::ant::binned_condition::{BinnedCondition, BinnedTree, SplitCandidate};
use crate::learners::ant::candidate_tree::get_child_node;

#[derive(Clone)]
pub struct Subtree {
    pub node: Arc<ScannedNode>,
    pub depth: usize,
    /// The column of its parent's split, and the side that it is on.
    pub parent: Option<(usize, usize)>,
    pub split: Option<Box<SubtreeSplit>>,
}

#[derive(Clone)]
pub struct SubtreeSplit {
    pub condition: BinnedCondition,
    /// In nats.
    pub penalty: f32,
    pub children: [Subtree; 2],
}

/// Identifies a node in every tree that shares it.
pub type NodeRef = Arc<ScannedNode>;

impl Subtree {
    pub fn from_root(node: Arc<ScannedNode>) -> Self {
        Self { node, depth: 0, parent: None, split: None }
    }

    /// Replaces its split by one on `condition`, whose children are leaves.
    pub fn set_split(
        &mut self,
        scanner: &NodeScanner,
        condition: BinnedCondition,
        penalty: f32,
        buffers: &mut ScanBuffers,
    ) {
        let [left, right] = scanner.split_node(&self.node, &condition, buffers);
        let create_child = |node, side| Self {
            node,
            depth: self.depth + 1,
            parent: Some((condition.column, side)),
            split: None,
        };
        let children = [create_child(left, 0), create_child(right, 1)];
        self.split = Some(Box::new(SubtreeSplit { condition, penalty, children }));
    }

    /// Itself and its descendants, in preorder.
    pub fn iter_nodes(&self) -> impl Iterator<Item = &Self> {
        let mut stack = Vec::with_capacity(16);
        stack.push(self);
        std::iter::from_fn(move || {
            let subtree = stack.pop()?;
            stack.extend(subtree.split.iter().flat_map(|split| split.children.iter().rev()));
            Some(subtree)
        })
    }

    pub fn iter_leaves(&self) -> impl Iterator<Item = &Self> {
        self.iter_nodes().filter(|subtree| subtree.split.is_none())
    }

    pub fn iter_splits(&self) -> impl Iterator<Item = (&Self, &SubtreeSplit)> {
        self.iter_nodes().filter_map(|subtree| Some((subtree, subtree.split.as_deref()?)))
    }

    /// The descendant whose node is `node`.
    pub fn find_mut(&mut self, node: &NodeRef) -> Option<&mut Self> {
        if Arc::ptr_eq(&self.node, node) {
            return Some(self);
        }
        self.split.as_mut()?.children.iter_mut().find_map(|child| child.find_mut(node))
    }

    /// The loss of its leaves plus the penalties of its splits, in nats.
    pub fn compute_objective(&self) -> f64 {
        self.split.as_ref().map_or(self.node.loss, |split| {
            f64::from(split.penalty) + split.children.iter().map(Self::compute_objective).sum::<f64>()
        })
    }

    /// The leaf and the candidate with the highest penalized gain. A tie goes to the first.
    pub fn find_best_candidate(&self) -> Option<(NodeRef, SplitCandidate)> {
        let candidates = self.iter_leaves().filter_map(|leaf| Some((leaf, leaf.node.candidates.first()?)));
        let (leaf, best) =
            candidates.min_by(|(_, a), (_, b)| b.penalized_gain.total_cmp(&a.penalized_gain))?;
        Some((Arc::clone(&leaf.node), best.clone()))
    }

    /// Routes `rows`, which need not be its own, and calls `visit` with each leaf and the rows that reach it.
    pub fn route_rows(
        &self,
        scanner: &NodeScanner,
        rows: &[u32],
        visit: &mut dyn FnMut(&ScannedNode, &[u32]),
    ) {
        let Some(split) = &self.split else { return visit(&self.node, rows) };
        for (child, rows) in split.children.iter().zip(scanner.partition(rows, &split.condition)) {
            child.route_rows(scanner, &rows, visit);
        }
    }

    /// Its structure, with room for `capacity` splits. Also returns the leaves by their node in that.
    pub fn to_binned_tree(&self, capacity: usize) -> (BinnedTree, Vec<(usize, &ScannedNode)>) {
        let (mut tree, mut leaves, mut stack) =
            (BinnedTree::new(&[0.0], capacity), Vec::new(), vec![(0, self)]);
        while let Some((node, subtree)) = stack.pop() {
            match &subtree.split {
                None => leaves.push((node, &*subtree.node)),
                Some(split) => {
                    let id = tree.add_split(node, split.condition.clone(), split.penalty);
                    stack.extend([1, 0].map(|side| (get_child_node(id, side), &split.children[side])));
                }
            }
        }
        (tree, leaves)
    }
}
