//! The fast path for a tree in which every row has one terminal node. Rows are partitioned recursively, so
//! the cost grows with the path length and not with the node count, and each node's output is precomputed.

use std::ops::Range;

use fearless_simd::{Level, dispatch};

use super::block::{BLOCK_SIZE, RowBlock};
use super::compiled_gates::{CompiledGates, MaskCache};
use super::encoding::EncodedColumn;
use super::link::compute_output;
use crate::tree::{Branch, BranchGate, Split, SplitCoverage, Tree, compute_split_coverage};

/// The number of rows partitioned at once: enough to amortize the cost per node, and few enough for the cache.
const BATCH_SIZE: usize = 8192;
/// With more conjunctions, computing a split's coverage takes longer than this fast path would save.
const MAX_CONJUNCTIONS: usize = 256;

pub struct CrispTree {
    /// One per node.
    splits: Vec<CrispSplit>,
    /// The output of a row that ends at each node, in node-major order.
    pub outputs: Vec<f64>,
    /// The class of a row that ends at each node.
    pub classes: Vec<u32>,
}

#[derive(Default)]
struct CrispSplit {
    /// The children whose gates are evaluated.
    tested_children: Vec<usize>,
    /// The child that takes all other rows. If `None`, they end at this node.
    default_child: Option<usize>,
}

impl CrispSplit {
    fn from_split(tree: &Tree, split: &Split) -> Option<Self> {
        let count_conjunctions = |branch: &Branch| match &branch.gate {
            BranchGate::AnyOf(combinations) => combinations.any_of.len(),
            BranchGate::Single(_) | BranchGate::Otherwise => 1,
        };
        if split.branches.iter().map(count_conjunctions).sum::<usize>() > MAX_CONJUNCTIONS {
            return None;
        }
        let mut tested_children: Vec<usize> = split.branches.iter().map(|branch| branch.child).collect();
        match compute_split_coverage(&tree.columns, split) {
            SplitCoverage::Partition => Some(Self { default_child: tested_children.pop(), tested_children }),
            SplitCoverage::Partial => Some(Self { default_child: None, tested_children }),
            SplitCoverage::Overlapping => None,
        }
    }
}

impl CrispTree {
    /// `None` if a row can take two branches, or a fraction of one.
    pub fn from_tree(tree: &Tree) -> Option<Self> {
        let (mut splits, mut outputs, mut classes) = (Vec::new(), Vec::new(), Vec::new());
        let mut parent_scores = vec![Vec::new(); tree.nodes.len()];
        parent_scores[0] = vec![0.0; tree.score_count()];
        for (index, node) in tree.nodes.iter().enumerate() {
            splits.push(match &node.splits[..] {
                [] => CrispSplit::default(),
                [split] => CrispSplit::from_split(tree, split)?,
                _ => return None,
            });
            let mut scores = std::mem::take(&mut parent_scores[index]);
            scores.iter_mut().zip(&node.contribution).for_each(|(score, value)| *score += value);
            node.branches().for_each(|branch| parent_scores[branch.child].clone_from(&scores));
            let output = compute_output(tree, &scores);
            classes.push(tree.target.decide(&output) as u32);
            outputs.extend(output);
        }
        Some(Self { splits, outputs, classes })
    }

    /// The index of the node at which each row ends.
    pub fn compute_terminal_nodes(
        &self,
        gates: &CompiledGates,
        columns: &[EncodedColumn],
        row_count: usize,
    ) -> Vec<u32> {
        let mut terminal_nodes = vec![0; row_count];
        let failed_rows = vec![0; row_count.min(BATCH_SIZE)];
        let mut partitioner =
            RowPartitioner { gates, columns, mask_cache: MaskCache::default(), failed_rows };
        dispatch!(Level::new(), _simd => self.route_rows(&mut partitioner, &mut terminal_nodes));
        terminal_nodes
    }

    #[inline(always)]
    fn route_rows(&self, partitioner: &mut RowPartitioner, terminal_nodes: &mut [u32]) {
        // Each node on the stack owns a range of `rows`.
        let (mut rows, mut stack) = (Vec::new(), Vec::<(usize, Range<usize>)>::new());
        for start in (0..terminal_nodes.len()).step_by(BATCH_SIZE) {
            rows.clear();
            rows.extend(start..terminal_nodes.len().min(start + BATCH_SIZE));
            stack.push((0, 0..rows.len()));
            while let Some((node, mut range)) = stack.pop() {
                if range.is_empty() {
                    continue;
                }
                for &child in &self.splits[node].tested_children {
                    let passed_end =
                        range.start + partitioner.partition_rows(child, &mut rows[range.clone()]);
                    stack.push((child, range.start..passed_end));
                    range.start = passed_end;
                }
                match self.splits[node].default_child {
                    Some(child) => stack.push((child, range)),
                    None => rows[range].iter().for_each(|&row| terminal_nodes[row] = node as u32),
                }
            }
        }
    }
}

struct RowPartitioner<'a> {
    gates: &'a CompiledGates,
    columns: &'a [EncodedColumn<'a>],
    mask_cache: MaskCache,
    /// Scratch space for the rows that fail a gate.
    failed_rows: Vec<usize>,
}

impl RowPartitioner<'_> {
    /// Moves the `rows` that pass the incoming gate of `node` to the front, and returns their count.
    #[inline(always)]
    fn partition_rows(&mut self, node: usize, rows: &mut [usize]) -> usize {
        let (mut gate_values, mut passed_count, failed_rows) =
            ([0.0; BLOCK_SIZE], 0, &mut self.failed_rows[..]);
        for start in (0..rows.len()).step_by(BLOCK_SIZE) {
            let positions = start..rows.len().min(start + BLOCK_SIZE);
            let gate_values = &mut gate_values[..positions.len()];
            self.mask_cache.invalidate();
            let block = RowBlock::Indexed(&rows[positions.clone()]);
            self.gates.evaluate_gate(node, self.columns, &mut self.mask_cache, &block, gate_values);
            // Each row is written to both lists, since a conditional branch here would be mispredicted.
            for (position, gate_value) in positions.zip(gate_values) {
                let row = rows[position];
                (rows[passed_count], failed_rows[position - passed_count]) = (row, row);
                passed_count += usize::from(*gate_value > 0.0);
            }
        }
        let tail = &mut rows[passed_count..];
        tail.copy_from_slice(&failed_rows[..tail.len()]);
        passed_count
    }
}
