//! The quality of a tree on the searched rows.
//!
//! With many classes, most rows are misclassified as a class that is the best at some leaf. Only those
//! *candidate classes* are scored for every row, and the other classes only for the rows that remain.

use antwood_core::TargetKind;

use super::membership_matrix::MembershipMatrix;
use super::tree::{Literal, Tree, get_child_node};
use crate::kernels::RowVector;

/// Up to this many classes, one vectorized pass per class is the fastest method.
const MAX_VECTORIZED_CLASSES: usize = 12;

/// Scores trees, with reusable buffers.
pub struct TreeScorer<'a> {
    matrix: &'a MembershipMatrix<'a>,
    target_memberships: Vec<&'a RowVector>,
    /// By row.
    actual_classes: Vec<u32>,
    /// By node, the membership of each row in it.
    path_weights: Vec<RowVector>,
    leaves: Vec<usize>,
    /// One leaf's total membership in each target term, and its prediction.
    term_totals: Vec<f64>,
    prediction: Vec<f64>,
    /// The predictions of all leaves, concatenated. Each is a probability per class, or one number.
    leaf_predictions: Vec<f32>,
    /// By row, the prediction for one output.
    row_outputs: RowVector,
    candidate_classes: Vec<usize>,
    /// By row, the most probable candidate class and its probability.
    best_classes: Vec<u32>,
    best_probabilities: RowVector,
    /// By class, slightly more than its maximum probability at a leaf, which bounds that of every row.
    probability_bounds: Vec<f32>,
    /// One row's probability of each class.
    class_probabilities: Vec<f32>,
}

/// The index of the maximum of `probabilities`. A tie goes to the earlier class, as it does in the model.
fn find_argmax(probabilities: &[f32]) -> usize {
    // The bits of positive floats sort as the floats do, and an integer maximum is vectorized.
    let max_bits = probabilities.iter().map(|probability| probability.to_bits() as i32).max();
    probabilities.iter().position(|probability| Some(probability.to_bits() as i32) == max_bits).unwrap_or(0)
}

impl<'a> TreeScorer<'a> {
    pub fn new(matrix: &'a MembershipMatrix<'a>) -> Self {
        let (output_count, row_count) = (matrix.fuzzy_target.output_count(), matrix.row_count());
        Self {
            matrix,
            target_memberships: matrix.target_memberships.iter().collect(),
            actual_classes: (0..row_count).map(|row| matrix.sample.get_class(row) as u32).collect(),
            path_weights: vec![matrix.create_row_vector(1.0)],
            leaves: Vec::new(),
            term_totals: vec![0.0; matrix.target_memberships.len()],
            prediction: vec![0.0; output_count],
            leaf_predictions: Vec::new(),
            row_outputs: matrix.create_row_vector(0.0),
            candidate_classes: Vec::new(),
            best_classes: vec![0; row_count],
            best_probabilities: matrix.create_row_vector(0.0),
            probability_bounds: vec![0.0; output_count],
            class_probabilities: vec![0.0; output_count],
        }
    }

    /// The training accuracy of `tree`, or its R² for regression. It is from 0 to 1.
    pub fn compute_quality(&mut self, tree: &Tree) -> f64 {
        self.route_rows(tree);
        self.fit_leaves();
        let MembershipMatrix { sample, fuzzy_target, .. } = self.matrix;
        let (mut loss, mut max_loss) = (0.0, f64::MIN_POSITIVE);
        if sample.target.kind() == TargetKind::Regression {
            self.predict_output(0);
            for ((&predicted, &value), weight) in
                self.row_outputs.iter().zip(&sample.values).zip(&sample.weights)
            {
                let actual = fuzzy_target.standardize_value(value);
                let error = f64::from(predicted) - actual;
                loss += weight * (error * error);
                max_loss += weight * (actual * actual);
            }
        } else {
            self.find_best_classes();
            let has_all_classes = self.candidate_classes.len() == sample.class_count();
            for (row, weight) in sample.weights.iter().enumerate() {
                let is_correct = if has_all_classes {
                    self.best_classes[row] == self.actual_classes[row]
                } else {
                    self.is_correctly_classified(row)
                };
                loss += weight * f64::from(!is_correct);
                max_loss += weight;
            }
        }
        (1.0 - loss / max_loss).max(0.0)
    }

    /// Sets `path_weights` and `leaves`.
    fn route_rows(&mut self, tree: &Tree) {
        let Self { matrix, path_weights, leaves, .. } = self;
        path_weights.resize_with(path_weights.len().max(tree.node_count()), || matrix.create_row_vector(0.0));
        for (index, split) in tree.splits.iter().enumerate() {
            for is_positive in [false, true] {
                let (earlier, later) = path_weights.split_at_mut(get_child_node(index, is_positive));
                let memberships = matrix.iter_memberships(Literal { is_positive, ..split.literal });
                (later[0].iter_mut().zip(earlier[split.node].iter().zip(memberships))).for_each(
                    |(child_weight, (parent_weight, membership))| *child_weight = parent_weight * membership,
                );
            }
        }
        leaves.clear();
        leaves.extend((0..tree.node_count()).filter(|&node| tree.is_leaf(node)));
    }

    /// Sets `leaf_predictions`.
    fn fit_leaves(&mut self) {
        let Self { matrix, term_totals, prediction, leaf_predictions, .. } = self;
        leaf_predictions.clear();
        for path_weights in self.leaves.iter().map(|&leaf| &self.path_weights[leaf]) {
            if term_totals.len() > MAX_VECTORIZED_CLASSES && matrix.fuzzy_target.is_crisp() {
                term_totals.fill(0.0);
                for ((&class, path_weight), weight) in
                    self.actual_classes.iter().zip(path_weights.iter()).zip(matrix.weights.iter())
                {
                    term_totals[class as usize] += f64::from(path_weight * weight);
                }
            } else {
                matrix.dispatcher.compute_dot_products(&self.target_memberships, path_weights, term_totals);
            }
            matrix.fuzzy_target.defuzzify(term_totals, prediction);
            leaf_predictions.extend(prediction.iter().map(|&value| value as f32));
        }
    }

    /// Sets `row_outputs` to each row's prediction for `output`, which is a class, or 0 for regression.
    fn predict_output(&mut self, output: usize) {
        self.row_outputs.fill(0.0);
        for (&leaf, prediction) in self.leaves.iter().zip(self.leaf_predictions.chunks(self.prediction.len()))
        {
            self.matrix.dispatcher.add_scaled(
                &self.path_weights[leaf],
                prediction[output],
                &mut self.row_outputs,
            );
        }
    }

    /// Selects the candidate classes, and finds the most probable of them for each row.
    fn find_best_classes(&mut self) {
        let class_count = self.prediction.len();
        self.candidate_classes.clear();
        if class_count <= MAX_VECTORIZED_CLASSES {
            self.candidate_classes.extend(0..class_count);
        } else {
            self.candidate_classes.extend(self.leaf_predictions.chunks(class_count).map(find_argmax));
            self.candidate_classes.sort_unstable();
            self.candidate_classes.dedup();
            self.probability_bounds.fill(0.0);
            for probabilities in self.leaf_predictions.chunks(class_count) {
                for (bound, probability) in self.probability_bounds.iter_mut().zip(probabilities) {
                    *bound = bound.max(1.001 * probability);
                }
            }
        }
        self.best_probabilities.fill(-1.0);
        for index in 0..self.candidate_classes.len() {
            let class = self.candidate_classes[index];
            self.predict_output(class);
            for ((best_class, best_probability), &probability) in self
                .best_classes
                .iter_mut()
                .zip(self.best_probabilities.iter_mut())
                .zip(self.row_outputs.iter())
            {
                (*best_class, *best_probability) = if probability > *best_probability {
                    (class as u32, probability)
                } else {
                    (*best_class, *best_probability)
                };
            }
        }
    }

    /// Compares the actual class of `row` with its best candidate class first, and only then with all classes.
    fn is_correctly_classified(&mut self, row: usize) -> bool {
        let (actual, class_count) = (self.actual_classes[row] as usize, self.prediction.len());
        let iter_leaves = || {
            let path_weights = self.leaves.iter().map(|&leaf| self.path_weights[leaf][row]);
            path_weights.zip(self.leaf_predictions.chunks_exact(class_count))
        };
        let compute_actual_probability =
            || iter_leaves().map(|(path_weight, prediction)| path_weight * prediction[actual]).sum::<f32>();
        let best_probability = self.best_probabilities[row];
        if self.probability_bounds[actual] < best_probability
            || compute_actual_probability() < best_probability
        {
            return false;
        }
        self.class_probabilities.fill(0.0);
        for (path_weight, prediction) in iter_leaves().filter(|&(path_weight, _)| path_weight > 0.0) {
            (self.class_probabilities.iter_mut().zip(prediction))
                .for_each(|(sum, probability)| *sum += path_weight * probability);
        }
        find_argmax(&self.class_probabilities) == actual
    }
}
