//! Alternates threshold refinement and pruning on raw values, until no split is removed.

use antwood_core::Test;
use rayon::prelude::*;

use super::pruning::prune_tree;
use super::threshold_refiner::{ThresholdProposal, ThresholdRefiner};
use crate::control::FitMonitor;
use crate::data::TrainingSet;
use crate::learners::ant::alternating::optimizer::{Problem, TreeOptimizer};
use crate::learners::ant::candidate_tree::CandidateTree;
use crate::learners::ant::objective::ROUNDING_TOLERANCE;
use crate::loss::EncodedTargets;
use crate::split::Condition;

const MAX_NEWTON_STEPS: usize = 4;

/// A split must also lower the loss of the `labels` by the penalty of a condition. `sorted_rows` has, for each
/// numeric feature, its non-missing rows in ascending order of value.
pub fn refine_on_raw_values(
    problem: Problem<TrainingSet>,
    labels: &EncodedTargets,
    tree: CandidateTree<Condition>,
    sorted_rows: &[Vec<u32>],
    monitor: &FitMonitor,
) -> CandidateTree<Condition> {
    let mut optimizer = TreeOptimizer::new(problem, tree);
    while !monitor.should_stop(1.0) {
        optimizer.refit(3 * MAX_NEWTON_STEPS);
        refine_thresholds(&mut optimizer, sorted_rows, monitor);
        if !prune_tree(&mut optimizer, monitor) {
            break;
        }
    }
    let mut tree = optimizer.tree;
    tree.splits.iter_mut().for_each(|split| split.penalty = problem.objective.condition_penalty as f32);
    let mut optimizer = TreeOptimizer::new(Problem { targets: labels, ..problem }, tree);
    optimizer.refit(3 * MAX_NEWTON_STEPS);
    prune_tree(&mut optimizer, monitor);
    optimizer.remove_undersized_splits();
    optimizer.tree
}

/// Computes the proposals for all splits in parallel, and applies those that the objective accepts.
fn refine_thresholds(
    optimizer: &mut TreeOptimizer<Condition>,
    sorted_rows: &[Vec<u32>],
    monitor: &FitMonitor,
) {
    let propose_tests = |refiner: &mut ThresholdRefiner, index| {
        if monitor.should_stop(1.0) { ThresholdProposal::default() } else { refiner.propose_tests(index) }
    };
    let indices = (0..optimizer.tree.split_count()).into_par_iter();
    let proposals: Vec<ThresholdProposal> =
        indices.map_init(|| ThresholdRefiner::new(optimizer, sorted_rows), propose_tests).collect();
    let mut backup = optimizer.tree.clone();
    let tolerance = ROUNDING_TOLERANCE + optimizer.problem.get_objective_tolerance();
    let mut try_changes = |changes: &[(usize, Test)], max_increase: f64| {
        let apply_changes = |tree: &mut CandidateTree<Condition>| {
            changes.iter().for_each(|(index, test)| tree.splits[*index].condition.gate.test = test.clone());
        };
        !monitor.should_stop(1.0)
            && optimizer.try_change(&mut backup, max_increase, MAX_NEWTON_STEPS, apply_changes)
    };
    let mut changes = Vec::new();
    for (index, ThresholdProposal { refined_test, crisp_alternative }) in proposals.into_iter().enumerate() {
        if !crisp_alternative.is_some_and(|(test, max_increase)| try_changes(&[(index, test)], max_increase))
        {
            changes.extend(refined_test.map(|test| (index, test)));
        }
    }
    // Each change was evaluated alone, and may round two numbers. They seldom interact, so all are tried
    // at once.
    if !changes.is_empty() && !try_changes(&changes, tolerance * (1 + changes.len()) as f64) {
        for change in changes.chunks(1) {
            try_changes(change, 2.0 * tolerance);
        }
    }
}
