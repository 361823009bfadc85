//! Risk profiles: the probability distribution of a policy's total payoff.

use std::collections::BTreeMap;

use antwood_core::diagnostics::Warnings;
use serde::Serialize;

use crate::limits::{Budget, MAX_RUNNING_TOTALS};
use crate::rollback::{SCORE_TOLERANCE, Solution, add_with_tolerance};

/// With more root alternatives than this, only the optimal one gets a profile.
const MAX_PROFILED_ALTERNATIVES: usize = 12;

/// A total payoff, with its probability.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Chance {
    /// The total.
    pub value: f64,
    /// Its probability.
    pub probability: f64,
}

/// The distribution of the total payoff of one root alternative, with optimal choices after it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct RiskProfile {
    /// `None` if the root is a chance node.
    pub alternative: Option<String>,
    /// The mean total.
    pub mean: f64,
    /// Its standard deviation.
    pub sd: f64,
    /// The distinct totals, in ascending order.
    pub outcomes: Vec<Chance>,
}

/// The profile of the optimal policy, then those of the other root alternatives.
pub fn compute_risk_profiles(solution: Solution, warnings: &mut Warnings) -> Vec<RiskProfile> {
    let (graph, root) = (solution.graph, solution.graph.get_root());
    let optimal_branch = graph.is_decision(root).then(|| solution.rollback.choices[root]);
    let other_branches = graph.get_root_alternatives().map(Some).filter(|&branch| branch != optimal_branch);
    let other_branches =
        other_branches.take_while(|_| graph.get_root_alternatives().len() <= MAX_PROFILED_ALTERNATIVES);
    let mut profiles = Vec::new();
    for root_branch in [optimal_branch].into_iter().chain(other_branches) {
        let Some(outcomes) = compute_total_distribution(solution, root_branch) else {
            let subject = if profiles.is_empty() { "the risk profile is" } else { "some risk profiles are" };
            warnings.push(format!("{subject} left out: there are too many distinct totals"));
            break;
        };
        let compute_mean = |transform: &dyn Fn(f64) -> f64| {
            let terms = outcomes.iter().map(|outcome| outcome.probability * transform(outcome.value));
            terms.fold(0.0, add_with_tolerance)
        };
        let mean = compute_mean(&|value| value);
        let sd = f64::sqrt(compute_mean(&|value| (value - mean).powi(2)));
        let alternative = root_branch.map(|branch| graph.get_label(root, branch).to_owned());
        profiles.push(RiskProfile { alternative, mean, sd, outcomes });
    }
    profiles
}

#[derive(Clone, Copy)]
struct RunningTotal {
    value: f64,
    probability: f64,
    /// The magnitude of the terms of `value`, before cancellation.
    magnitude: f64,
}

/// Propagates running totals from the root, through `root_branch` if it is given, and merges equal ones at
/// each state. Returns `None` if they exceed `MAX_RUNNING_TOTALS`.
fn compute_total_distribution(solution: Solution, root_branch: Option<usize>) -> Option<Vec<Chance>> {
    let Solution { graph, rollback, .. } = solution;
    let initial_total = RunningTotal { value: 0.0, probability: 1.0, magnitude: 0.0 };
    // Finished paths accumulate under `None`, which sorts before every state and so is popped last.
    let mut pending_totals = BTreeMap::from([(Some(graph.get_root()), vec![initial_total])]);
    let mut budget = Budget::new(MAX_RUNNING_TOTALS);
    loop {
        let (state, mut totals) = pending_totals.pop_last()?;
        merge_equal_totals(&mut totals);
        let Some(state) = state else {
            let to_outcome =
                |total: &RunningTotal| Chance { value: total.value, probability: total.probability };
            return Some(totals.iter().map(to_outcome).collect());
        };
        let branches: Vec<(usize, f64)> = match root_branch.filter(|_| state == graph.get_root()) {
            Some(branch) => vec![(branch, 1.0)],
            None => {
                let branches = solution.iter_possible_branches(state);
                branches.map(|branch| (branch, rollback.probabilities[branch])).collect()
            }
        };
        for (branch, probability) in branches {
            budget.consume(totals.len())?;
            let payoff = solution.convert_score(rollback.rewards[branch]);
            let next_totals = totals.iter().map(|total| RunningTotal {
                value: add_with_tolerance(total.value, payoff),
                probability: total.probability * probability,
                magnitude: total.magnitude + payoff.abs(),
            });
            pending_totals.entry(graph.branches[branch].next_state).or_default().extend(next_totals);
        }
    }
}

/// Sorts `totals` by value, and merges those that differ only by rounding error.
fn merge_equal_totals(totals: &mut Vec<RunningTotal>) {
    totals.sort_by(|a, b| a.value.total_cmp(&b.value));
    totals.dedup_by(|next, previous| {
        let is_equal =
            next.value - previous.value <= SCORE_TOLERANCE * next.magnitude.max(previous.magnitude);
        if is_equal {
            previous.probability += next.probability;
        }
        is_equal
    });
}
