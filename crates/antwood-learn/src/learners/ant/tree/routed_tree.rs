//! A crisp tree on raw values, with the training rows of each leaf.

use antwood_core::{Ramp, Term, Test};

use super::leaf_values::{compute_leaf_predictions, compute_leaves_loss};
use crate::kernels::RowVector;
use crate::learners::ant::candidate_tree::{CandidateTree, get_child_node};
use crate::learners::ant::partition::{LeafLoss, RowCells, partition_rows};
use crate::learners::ant::student::Student;
use crate::loss::EncodedTargets;
use crate::split::Condition;

/// Some targets of all rows, and the loss of a leaf under them.
pub struct LeafTargets {
    pub cells: RowCells,
    pub leaf_loss: LeafLoss,
}

impl LeafTargets {
    /// `counts` has the count of each row of `targets`.
    pub fn new(student: &Student, counts: &RowVector, targets: &EncodedTargets) -> Self {
        let cells = RowCells::from_targets(counts, targets);
        let sums = cells.sum_rows(&(0..targets.row_count as u32).collect::<Vec<_>>());
        Self { leaf_loss: LeafLoss::new(targets.loss, &sums, &student.objective), cells }
    }
}

/// The crisp test that passes a membership in `term` of one half or more.
pub fn convert_term_to_crisp(term: &Term) -> Test {
    let [low, high] = [term.rises, term.falls].map(|ramp| ramp.map(Ramp::compute_midpoint));
    match (low.map(f64::next_down), high) {
        (Some(low), Some(high)) => Test::Between(low, high),
        (Some(low), None) => Test::Above(low),
        (None, high) => Test::AtMost(high.expect("a term has a ramp")),
    }
}

pub struct RoutedTree<'a> {
    pub student: &'a Student<'a>,
    pub tree: CandidateTree<Condition>,
    /// By split id and row, whether the row passes the condition.
    goes_right: Vec<Vec<bool>>,
    /// By node. A node with a split has none.
    pub leaf_rows: Vec<Vec<u32>>,
}

impl<'a> RoutedTree<'a> {
    /// A declared term in `tree` is replaced by its crisp test.
    pub fn new(student: &'a Student<'a>, mut tree: CandidateTree<Condition>) -> Self {
        for split in &mut tree.splits {
            if let Test::Is(term) = &split.condition.gate.test {
                split.condition.gate.test = convert_term_to_crisp(term);
            }
        }
        let (goes_right, leaf_rows) =
            (vec![Vec::new(); tree.capacity()], vec![Vec::new(); tree.max_node_count()]);
        let mut routed = Self { student, tree, goes_right, leaf_rows };
        (0..routed.tree.split_count()).for_each(|index| routed.evaluate_split(index));
        routed.assign_rows(0, student.all_rows.binned.list_rows());
        routed
    }

    fn evaluate_split(&mut self, index: usize) {
        let (split, training_set) = (&self.tree.splits[index], self.student.features);
        let goes_right = &mut self.goes_right[split.id];
        goes_right.resize(training_set.row_count(), false);
        split.condition.evaluate_rows(training_set, None, goes_right, |output, gate| *output = gate > 0.5);
    }

    /// Calls `visit` with each leaf below `node`, and those of `rows` that would reach it from there.
    pub fn route_rows(&self, node: usize, rows: Vec<u32>, visit: &mut dyn FnMut(usize, Vec<u32>)) {
        let Some(split) = self.tree.splits.iter().find(|split| split.node == node) else {
            return visit(node, rows);
        };
        let goes_right = &self.goes_right[split.id];
        for (side, rows) in partition_rows(&rows, |row| goes_right[row]).into_iter().enumerate() {
            self.route_rows(get_child_node(split.id, side), rows, visit);
        }
    }

    fn assign_rows(&mut self, node: usize, rows: Vec<u32>) {
        let mut leaf_rows = std::mem::take(&mut self.leaf_rows);
        self.route_rows(node, rows, &mut |leaf, rows| leaf_rows[leaf] = rows);
        self.leaf_rows = leaf_rows;
    }

    /// The rows that reach `node`.
    pub fn collect_rows(&self, node: usize) -> Vec<u32> {
        let leaves = self.tree.list_leaves_below(node);
        leaves.iter().map(|&leaf| &self.leaf_rows[leaf][..]).collect::<Vec<_>>().concat()
    }

    /// Whether `row` reaches `node`.
    pub fn is_active(&self, mut node: usize, row: usize) -> bool {
        self.tree.iter_ancestors(node).all(|split| {
            std::mem::replace(&mut node, split.node)
                == get_child_node(split.id, usize::from(self.goes_right[split.id][row]))
        })
    }

    pub fn replace_test(&mut self, index: usize, test: Test) {
        let node = self.tree.splits[index].node;
        self.tree.splits[index].condition.gate.test = test;
        self.evaluate_split(index);
        self.assign_rows(node, self.collect_rows(node));
    }

    /// Removes the split at `index`, and moves the subtree on `kept_side` up to its node.
    pub fn remove_split(&mut self, index: usize, kept_side: usize) {
        let node = self.tree.splits[index].node;
        let rows = self.collect_rows(node);
        self.tree.list_leaves_below(node).into_iter().for_each(|leaf| self.leaf_rows[leaf].clear());
        self.tree.remove_split(index, [kept_side == 0, kept_side == 1]);
        self.assign_rows(node, rows);
    }

    /// By node, the sums of each leaf.
    pub fn sum_leaves(&self, cells: &RowCells) -> Vec<Vec<f64>> {
        self.leaf_rows.iter().map(|rows| cells.sum_rows(rows)).collect()
    }

    /// As `get_sign` of [`compute_leaf_predictions`].
    fn get_required_sign(&self, condition: &Condition) -> f64 {
        self.student.constraints.get_monotonic_sign(condition.feature) * condition.get_monotonic_sign()
    }

    /// By node, the prediction of each leaf that has these `sums`.
    pub fn compute_predictions(&self, sums: &[Vec<f64>], leaf_loss: &LeafLoss) -> Vec<Vec<f64>> {
        compute_leaf_predictions(&self.tree, sums, leaf_loss, |condition| self.get_required_sign(condition))
    }

    /// The penalized loss in nats of the leaves of `tree`, which is its own tree or a variant.
    pub fn compute_loss(
        &self,
        tree: &CandidateTree<Condition>,
        sums: &[Vec<f64>],
        leaf_loss: &LeafLoss,
    ) -> f64 {
        compute_leaves_loss(tree, sums, leaf_loss, |condition| self.get_required_sign(condition))
    }
}
