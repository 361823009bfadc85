//! Computing probabilities, numbers and classes from path weights.

use std::ops::Range;

use fearless_simd::{Level, dispatch};

use super::block::BLOCK_SIZE;
use super::link::apply_link;
use super::traversal::Traversal;
use crate::tree::{Link, Tree};

/// Scores that differ by more than this cannot round to equal probabilities.
const TIE_TOLERANCE: f64 = 1e-9;

/// Fills `outputs` with each row's class probabilities or predicted number, in row-major order.
pub fn predict_outputs(traversal: &mut Traversal, outputs: &mut [f64]) {
    let (row_count, output_count) = (traversal.row_count, traversal.tree.target.output_count());
    assert_eq!(outputs.len(), row_count * output_count, "`outputs` must have one element per row and output");
    if let Some((crisp_tree, terminal_nodes)) = traversal.compute_terminal_nodes() {
        for (output, &node) in outputs.chunks_exact_mut(output_count).zip(&terminal_nodes) {
            match (output, &crisp_tree.outputs[node as usize * output_count..][..output_count]) {
                // For one or two values, a call to `memcpy` would cost more than routing the row.
                ([only], node_output) => *only = node_output[0],
                ([first, second], node_output) => (*first, *second) = (node_output[0], node_output[1]),
                (output, node_output) => output.copy_from_slice(node_output),
            }
        }
        return;
    }
    let mut scores = vec![0.0; row_count.min(BLOCK_SIZE) * output_count];
    for (rows, outputs) in traversal.iter_blocks().zip(outputs.chunks_mut(BLOCK_SIZE * output_count)) {
        let scores = &mut scores[..outputs.len()];
        dispatch!(Level::new(), _simd => predict_block(traversal, rows, scores, outputs));
    }
}

/// The index of each row's predicted class.
pub fn predict_classes(traversal: &mut Traversal) -> Vec<u32> {
    let (row_count, output_count) = (traversal.row_count, traversal.tree.target.output_count());
    if let Some((crisp_tree, mut indices)) = traversal.compute_terminal_nodes() {
        // Node indices become class indices in place.
        indices.iter_mut().for_each(|index| *index = crisp_tree.classes[*index as usize]);
        return indices;
    }
    let (mut classes, mut scores) = (vec![0; row_count], vec![0.0; row_count.min(BLOCK_SIZE) * output_count]);
    for (rows, classes) in traversal.iter_blocks().zip(classes.chunks_mut(BLOCK_SIZE)) {
        let scores = &mut scores[..classes.len() * output_count];
        dispatch!(Level::new(), _simd => classify_block(traversal, rows, scores, classes));
    }
    classes
}

/// Fills `scores` in score-major order: every row's first score, then every row's second, and so on. Any
/// remaining elements are 0.
#[inline(always)]
fn compute_scores(traversal: &mut Traversal, rows: Range<usize>, scores: &mut [f64]) {
    let tree = traversal.tree;
    scores.fill(0.0);
    traversal.visit_block(
        rows,
        #[inline(always)]
        |node, path_weights| {
            for (score_index, &value) in tree.nodes[node].contribution.iter().enumerate() {
                add_scaled(&mut scores[score_index * path_weights.len()..], path_weights, value);
            }
        },
    );
}

/// `scores` is scratch space of the same length as `outputs`.
#[inline(always)]
fn predict_block(traversal: &mut Traversal, rows: Range<usize>, scores: &mut [f64], outputs: &mut [f64]) {
    let (row_count, output_count) = (rows.len(), traversal.tree.target.output_count());
    compute_scores(traversal, rows, scores);
    apply_link(traversal.tree, scores, &mut [0.0; BLOCK_SIZE][..row_count]);
    // Transposes from class-major to row-major order.
    if output_count == 2 {
        let pairs = scores.iter().zip(&scores[row_count..]);
        for (output, (&first, &second)) in outputs.as_chunks_mut().0.iter_mut().zip(pairs) {
            *output = [first, second];
        }
        return;
    }
    for (class, values) in scores.chunks_exact(row_count).enumerate() {
        for (output, &value) in outputs.chunks_exact_mut(output_count).zip(values) {
            output[class] = value;
        }
    }
}

/// A branchless argmax of each class's utility: its score or, with costs, its negated expected cost. Near
/// ties fall back to [`Target::decide`](crate::Target::decide).
#[inline(always)]
fn classify_block(traversal: &mut Traversal, rows: Range<usize>, scores: &mut [f64], classes: &mut [u32]) {
    let &Tree { ref target, link, .. } = traversal.tree;
    let (row_count, costs) = (rows.len(), &target.costs);
    let (mut scratch, mut max_utilities, mut margins) =
        ([0.0; BLOCK_SIZE], [f64::MIN; BLOCK_SIZE], [f64::MAX; BLOCK_SIZE]);
    compute_scores(traversal, rows, scores);
    if !costs.is_empty() {
        apply_link(traversal.tree, scores, &mut scratch[..row_count]);
    }
    for class in 0..target.output_count() {
        let utilities = if costs.is_empty() {
            // The logistic link's only score belongs to class 1, and the zeros after it serve for class 0.
            &scores[if link == Link::Logistic { 1 - class } else { class } * row_count..][..row_count]
        } else {
            scratch.fill(0.0);
            for (probabilities, costs) in scores.chunks_exact(row_count).zip(costs) {
                add_scaled(&mut scratch, probabilities, -costs[class]);
            }
            &scratch[..row_count]
        };
        for (((&utility, max_utility), margin), best_class) in
            utilities.iter().zip(&mut max_utilities).zip(&mut margins).zip(&mut *classes)
        {
            let (is_best, difference) = (utility > *max_utility, (utility - *max_utility).abs());
            *margin = if is_best | (difference < *margin) { difference } else { *margin };
            *max_utility = if is_best { utility } else { *max_utility };
            *best_class = if is_best { class as u32 } else { *best_class };
        }
    }
    if margins.iter().fold(false, |has_tie, &margin| has_tie | (margin <= TIE_TOLERANCE)) {
        if costs.is_empty() {
            apply_link(traversal.tree, scores, &mut scratch[..row_count]);
        }
        for row in (0..row_count).filter(|&row| margins[row] <= TIE_TOLERANCE) {
            let output: Vec<f64> = scores[row..].iter().step_by(row_count).copied().collect();
            classes[row] = target.decide(&output) as u32;
        }
    }
}

#[inline(always)]
fn add_scaled(sums: &mut [f64], values: &[f64], factor: f64) {
    for (sum, value) in sums.iter_mut().zip(values) {
        *sum += value * factor;
    }
}
