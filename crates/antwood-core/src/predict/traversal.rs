//! Propagating path weights through a tree, one block of rows at a time.

use std::cmp::Reverse;
use std::ops::Range;

use fearless_simd::{Level, dispatch};

use super::block::{BLOCK_SIZE, RowBlock};
use super::compiled_gates::MaskCache;
use super::crisp_tree::CrispTree;
use super::encoding::{EncodedColumn, Unseen};
use super::router::{LazyRouter, Router};
use crate::Result;
use crate::table::Table;
use crate::tree::Tree;

/// The path weights of one block at one node, aligned to a cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct WeightBuffer([f64; BLOCK_SIZE]);

/// The state of routing one table through one tree.
pub struct Traversal<'a> {
    pub(super) tree: &'a Tree,
    router: &'a Router,
    columns: Vec<EncodedColumn<'a>>,
    pub(super) row_count: usize,
    /// The table's values that are unseen in training.
    pub unseen: Vec<Unseen>,
    /// Each node on the `stack` owns one. Its index returns to `free_buffers` once the node has been visited.
    buffers: Vec<WeightBuffer>,
    free_buffers: Vec<usize>,
    /// The nodes to visit, each with the index of its buffer.
    stack: Vec<(usize, usize)>,
    mask_cache: MaskCache,
}

impl<'a> Traversal<'a> {
    /// Finds the tree's columns in `table` by name. `router` must be the cache of this `tree`.
    pub fn new(tree: &'a Tree, router: &'a LazyRouter, table: &'a Table) -> Result<Self> {
        let (router, mut unseen) = (router.get_or_build(tree), Vec::new());
        let columns = std::iter::zip(&tree.columns, &router.matchers)
            .map(|(spec, matcher)| EncodedColumn::new(spec, matcher, table, &mut unseen))
            .collect::<Result<_>>()?;
        let (buffers, free_buffers, stack, mask_cache) = Default::default();
        Ok(Self {
            tree,
            router,
            columns,
            row_count: table.rows(),
            unseen,
            buffers,
            free_buffers,
            stack,
            mask_cache,
        })
    }

    /// The crisp form of the tree and each row's terminal node, or `None` if a row can end at several nodes.
    pub fn compute_terminal_nodes(&self) -> Option<(&'a CrispTree, Vec<u32>)> {
        let crisp_tree = self.router.crisp_tree.get_or_init(|| CrispTree::from_tree(self.tree)).as_ref()?;
        Some((
            crisp_tree,
            crisp_tree.compute_terminal_nodes(&self.router.gates, &self.columns, self.row_count),
        ))
    }

    /// Calls `visit(node, rows, path_weights)` for each block of rows and each node that it reaches.
    pub fn visit_all_blocks(&mut self, mut visit: impl FnMut(usize, Range<usize>, &[f64])) {
        for rows in self.iter_blocks() {
            dispatch!(Level::new(), _simd => self.visit_block(
                rows.clone(),
                #[inline(always)]
                |node, path_weights| visit(node, rows.clone(), path_weights),
            ));
        }
    }

    pub(super) fn iter_blocks(&self) -> impl Iterator<Item = Range<usize>> + use<> {
        let row_count = self.row_count;
        (0..row_count).step_by(BLOCK_SIZE).map(move |start| start..row_count.min(start + BLOCK_SIZE))
    }

    #[inline(always)]
    fn acquire_buffer(&mut self) -> usize {
        self.free_buffers.pop().unwrap_or_else(|| {
            self.buffers.push(WeightBuffer([0.0; BLOCK_SIZE]));
            self.buffers.len() - 1
        })
    }

    /// Calls `visit(node, path_weights)`, in preorder, for each node that the block `rows` reaches.
    #[inline(always)]
    pub(super) fn visit_block(&mut self, rows: Range<usize>, mut visit: impl FnMut(usize, &[f64])) {
        let (router, row_count, block) = (self.router, rows.len(), RowBlock::Contiguous(rows));
        let root_buffer = self.acquire_buffer();
        self.mask_cache.invalidate();
        self.buffers[root_buffer].0[..row_count].fill(1.0);
        self.stack.push((0, root_buffer));
        while let Some((node, buffer)) = self.stack.pop() {
            visit(node, &self.buffers[buffer].0[..row_count]);
            let children_start = self.stack.len();
            for edge in &router.edges[node] {
                let indices = [buffer, self.acquire_buffer(), self.acquire_buffer()];
                let [parent, primary, complement] =
                    self.buffers.get_disjoint_mut(indices).expect("each buffer has one owner");
                let primary = &mut primary.0[..row_count];
                router.gates.evaluate_gate(edge.child, &self.columns, &mut self.mask_cache, &block, primary);
                let is_reached =
                    compute_child_weights(&parent.0[..row_count], primary, &mut complement.0[..row_count]);
                for (side, child) in [Some(edge.child), edge.complement].into_iter().enumerate() {
                    match child.filter(|_| is_reached[side]) {
                        Some(child) => self.stack.push((child, indices[1 + side])),
                        None => self.free_buffers.push(indices[1 + side]),
                    }
                }
            }
            // The child with the lowest index must be popped first.
            match &mut self.stack[children_start..] {
                [] | [_] => {}
                [first, second] => (*first, *second) = ((*first).max(*second), (*first).min(*second)),
                children => children.sort_unstable_by_key(|&(child, _)| Reverse(child)),
            }
            self.free_buffers.push(buffer);
        }
    }
}

/// Replaces the gate values in `primary` with that child's path weights, and fills `complement` with its
/// sibling's. Returns, for each of the two, whether any weight is nonzero.
#[inline(always)]
fn compute_child_weights(parent: &[f64], primary: &mut [f64], complement: &mut [f64]) -> [bool; 2] {
    let mut bits = [0; 2];
    for ((parent, primary), complement) in parent.iter().zip(primary).zip(complement) {
        (*primary, *complement) = (parent * *primary, parent * (1.0 - *primary));
        bits = [bits[0] | primary.to_bits(), bits[1] | complement.to_bits()];
    }
    // Shifting out the sign bit makes -0 count as zero.
    [bits[0] << 1 != 0, bits[1] << 1 != 0]
}
