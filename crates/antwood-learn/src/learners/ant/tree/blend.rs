//! The predictions of a tree whose gates are fractions, on the rows that the ants searched.

use super::routed_tree::RoutedTree;
use crate::learners::ant::candidate_tree::get_child_node;
use crate::split::Condition;

pub struct Blend<'a> {
    routed: &'a RoutedTree<'a>,
    /// By node, the prediction of each leaf.
    predictions: &'a [Vec<f64>],
    /// The index in the training set of each row, if the rows are a sample.
    source_rows: Option<Vec<u32>>,
    /// By node, the id of its split.
    split_ids: Vec<Option<usize>>,
    /// By split id and row.
    gates: Vec<Vec<f32>>,
}

/// The pairs whose weight is positive. It does not branch on that, which would be mispredicted.
fn retain_positive(pairs: impl ExactSizeIterator<Item = (u32, f32)>) -> Vec<(u32, f32)> {
    let (mut retained, mut length) = (vec![(0, 0.0); pairs.len()], 0);
    for pair in pairs {
        retained[length] = pair;
        length += usize::from(pair.1 > 0.0);
    }
    retained.truncate(length);
    retained
}

impl<'a> Blend<'a> {
    /// The tree of `routed`, with `conditions` in place of those of its splits.
    pub fn new<'c>(
        routed: &'a RoutedTree,
        predictions: &'a [Vec<f64>],
        conditions: impl Iterator<Item = &'c Condition>,
    ) -> Self {
        let (student, tree) = (routed.student, &routed.tree);
        let mut blend = Self {
            routed,
            predictions,
            source_rows: student
                .sample
                .is_some()
                .then(|| student.data.search_targets.rows.iter().map(|&row| row as u32).collect()),
            split_ids: vec![None; tree.max_node_count()],
            gates: vec![Vec::new(); tree.capacity()],
        };
        for (split, condition) in tree.splits.iter().zip(conditions) {
            blend.split_ids[split.node] = Some(split.id);
            blend.set_condition(split.id, condition);
        }
        blend
    }

    fn row_count(&self) -> usize {
        self.routed.student.get_search_rows().targets.row_count
    }

    /// The index of `row` among the student's features.
    pub fn get_source_row(&self, row: u32) -> usize {
        self.source_rows.as_ref().map_or(row, |rows| rows[row as usize]) as usize
    }

    pub fn set_condition(&mut self, split_id: usize, condition: &Condition) {
        let row_count = self.row_count();
        self.gates[split_id].resize(row_count, 0.0);
        let store = |output: &mut f32, gate| *output = gate as f32;
        condition.evaluate_rows(
            self.routed.student.features,
            self.source_rows.as_deref(),
            &mut self.gates[split_id],
            store,
        );
    }

    /// The rows whose path weight at `node` is positive, each with that weight.
    pub fn list_active_rows(&self, mut node: usize) -> Vec<(u32, f32)> {
        let mut path_weights = vec![1.0; self.row_count()];
        for split in self.routed.tree.iter_ancestors(node) {
            let is_right = std::mem::replace(&mut node, split.node) == get_child_node(split.id, 1);
            for (weight, &gate) in path_weights.iter_mut().zip(&self.gates[split.id]) {
                *weight *= if is_right { gate } else { 1.0 - gate };
            }
        }
        retain_positive((0..path_weights.len() as u32).zip(path_weights))
    }

    /// Per output, the predictions of `rows`, padded to `length`. `forced_side` is the id of a split, and the
    /// side that all rows take there.
    pub fn predict_rows(
        &self,
        rows: &[u32],
        length: usize,
        forced_side: Option<(usize, usize)>,
    ) -> Vec<Vec<f32>> {
        let output_count = self.predictions.iter().map(Vec::len).max().unwrap_or(0);
        let mut outputs = vec![vec![0.0; length]; output_count];
        // Each node, with indices into `rows` and their path weights there.
        let mut stack: Vec<(usize, Vec<(u32, f32)>)> =
            vec![(0, (0..rows.len() as u32).map(|index| (index, 1.0)).collect())];
        while let Some((node, reached)) = stack.pop() {
            match (self.split_ids[node], forced_side) {
                _ if reached.is_empty() => {}
                (Some(id), Some((forced_id, side))) if id == forced_id => {
                    stack.push((get_child_node(id, side), reached))
                }
                (Some(id), _) => {
                    let gates = &self.gates[id];
                    for (side, offset, sign) in [(0, 1.0, -1.0), (1, 0.0, 1.0)] {
                        let apply_gate = |&(index, weight): &(u32, f32)| {
                            (index, weight * (offset + sign * gates[rows[index as usize] as usize]))
                        };
                        stack.push((
                            get_child_node(id, side),
                            retain_positive(reached.iter().map(apply_gate)),
                        ));
                    }
                }
                (None, _) => {
                    for (outputs, &prediction) in outputs.iter_mut().zip(&self.predictions[node]) {
                        reached.iter().for_each(|&(index, weight)| {
                            outputs[index as usize] += weight * prediction as f32
                        });
                    }
                }
            }
        }
        outputs
    }
}
