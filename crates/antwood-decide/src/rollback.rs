//! Rollback (backward induction), in one pass over the states.
//!
//! All amounts here are scores: higher is better, and they count from a state onwards. Under each rule,
//! adding a constant to every outcome adds that constant to the value. So earlier payoffs cannot change a
//! choice, a shared state is evaluated once, and utility still applies to each path's total.

use std::ops::Range;

use crate::Rule;
use crate::bayes::{compute_posterior, fill_outcome_probabilities};
use crate::inputs::Inputs;
use crate::state_graph::{StateGraph, StateNode};

/// Scores tie if they differ by less than this fraction of the magnitudes of their terms.
pub const SCORE_TOLERANCE: f64 = 1e-13;

/// `a + b`, or exactly 0 if they cancel to within `SCORE_TOLERANCE`.
pub fn add_with_tolerance(a: f64, b: f64) -> f64 {
    if (a + b).abs() < SCORE_TOLERANCE * a.abs() { 0.0 } else { a + b }
}

/// Adds `factor` times `amounts` to `totals`, element by element.
pub fn add_scaled(totals: &mut [f64], factor: f64, amounts: &[f64]) {
    for (total, amount) in totals.iter_mut().zip(amounts) {
        *total = add_with_tolerance(*total, factor * amount);
    }
}

/// How a rollback chooses at a decision.
#[derive(Clone, Copy)]
pub enum ChoiceMode<'a> {
    /// The alternative with the highest score. The first wins a tie.
    Optimal,
    /// The given branch for each state.
    Fixed(&'a [usize]),
}

pub struct Rollback {
    /// For each branch. At a decision, it is 1 for the chosen branch and 0 for the others.
    pub probabilities: Vec<f64>,
    /// For each branch, its immediate reward: the weighted sum of its own payoffs.
    pub rewards: Vec<f64>,
    /// For each branch, its reward plus the score of its next state.
    pub branch_scores: Vec<f64>,
    /// For each branch, the magnitude of the terms of its score, before cancellation.
    branch_magnitudes: Vec<f64>,
    pub state_scores: Vec<f64>,
    /// For each state, the expected magnitude of its branches.
    state_magnitudes: Vec<f64>,
    /// For each state that is a decision, the chosen branch.
    pub choices: Vec<usize>,
}

impl Rollback {
    pub fn new(graph: &StateGraph, inputs: &Inputs, mode: ChoiceMode) -> Self {
        let (branch_count, state_count) = (graph.branches.len(), graph.states.len());
        let mut rollback = Self {
            probabilities: vec![0.0; branch_count],
            rewards: vec![0.0; branch_count],
            branch_scores: vec![0.0; branch_count],
            branch_magnitudes: vec![0.0; branch_count],
            state_scores: vec![0.0; state_count],
            state_magnitudes: vec![0.0; state_count],
            choices: vec![0; state_count],
        };
        (0..state_count).for_each(|state| rollback.evaluate_state(graph, inputs, mode, state));
        rollback
    }

    /// Recomputes the score of `state` from the current scores of its successors.
    pub fn evaluate_state(&mut self, graph: &StateGraph, inputs: &Inputs, mode: ChoiceMode, state: usize) {
        let (definition, state_node) = (&graph.definition, &graph.states[state]);
        let get_branches = || state_node.branches.clone();
        for branch in get_branches() {
            let (mut reward, mut magnitude) = (0.0, 0.0);
            for &payoff in graph.get_payoffs(branch) {
                let criterion = definition.payoffs[payoff].criterion;
                let weighted_amount = inputs.weights[criterion] * inputs.payoff_amounts[payoff];
                let goal = definition.criteria[criterion].goal;
                reward = add_with_tolerance(reward, goal.apply_sign(weighted_amount));
                magnitude += weighted_amount.abs();
            }
            let next_state = graph.branches[branch].next_state;
            (self.rewards[branch], self.probabilities[branch]) = (reward, 0.0);
            self.branch_scores[branch] =
                add_with_tolerance(reward, next_state.map_or(0.0, |next| self.state_scores[next]));
            self.branch_magnitudes[branch] =
                magnitude + next_state.map_or(0.0, |next| self.state_magnitudes[next]);
        }
        self.state_scores[state] = match (state_node.event, mode) {
            (Some(event), _) => {
                let probabilities = &mut self.probabilities[get_branches()];
                fill_outcome_probabilities(definition, inputs, event, &state_node.evidence, probabilities);
                let scores = &self.branch_scores[get_branches()];
                if is_discarding_information(graph, inputs, state_node) {
                    find_worst_score(probabilities, scores)
                } else {
                    aggregate_scores(inputs, probabilities, scores)
                }
            }
            (None, ChoiceMode::Fixed(choices)) => self.choose_branch(state, choices[state]),
            (None, ChoiceMode::Optimal) => self.choose_branch(state, self.find_best_branch(get_branches())),
        };
        self.state_magnitudes[state] =
            get_branches().map(|branch| self.probabilities[branch] * self.branch_magnitudes[branch]).sum();
    }

    /// Records `branch` as the choice at `state`, and returns its score.
    fn choose_branch(&mut self, state: usize, branch: usize) -> f64 {
        (self.choices[state], self.probabilities[branch]) = (branch, 1.0);
        self.branch_scores[branch]
    }

    fn find_best_branch(&self, branches: Range<usize>) -> usize {
        let select_better = |best, next| if self.is_better(next, best) { next } else { best };
        branches.reduce(select_better).expect("a decision has an alternative")
    }

    /// Whether `branch` scores higher than `other` by more than rounding error.
    pub fn is_better(&self, branch: usize, other: usize) -> bool {
        let magnitude = self.branch_magnitudes[branch].max(self.branch_magnitudes[other]);
        self.branch_scores[branch] - self.branch_scores[other] > SCORE_TOLERANCE * magnitude
    }

    pub fn get_root_score(&self) -> f64 {
        self.state_scores[self.state_scores.len() - 1]
    }

    /// The largest difference in the root's score that counts as rounding error.
    pub fn compute_root_tolerance(&self, graph: &StateGraph) -> f64 {
        let magnitudes = graph.get_branches(graph.get_root()).map(|branch| self.branch_magnitudes[branch]);
        SCORE_TOLERANCE * magnitudes.fold(0.0, f64::max)
    }
}

/// Whether `state_node` ignores an observation of a chance that is still uncertain. Its branches are then
/// scored under the prior, and their mean would mix that with the posterior, so only the worst is counted.
pub fn is_discarding_information(graph: &StateGraph, inputs: &Inputs, state_node: &StateNode) -> bool {
    state_node.event.filter(|_| state_node.is_ignored).is_some_and(|event| {
        let posterior = compute_posterior(inputs, graph.definition.get_chance(event), &state_node.evidence);
        posterior.iter().filter(|&&probability| probability > 0.0).count() > 1
    })
}

/// The probability and the score of each outcome whose probability is positive.
fn iter_possible_outcomes(probabilities: &[f64], scores: &[f64]) -> impl Iterator<Item = (f64, f64)> {
    let outcomes = probabilities.iter().copied().zip(scores.iter().copied());
    outcomes.filter(|&(probability, _)| probability > 0.0)
}

fn find_worst_score(probabilities: &[f64], scores: &[f64]) -> f64 {
    iter_possible_outcomes(probabilities, scores).map(|(_, score)| score).fold(f64::INFINITY, f64::min)
}

/// The score of a lottery under `inputs.rule`.
pub fn aggregate_scores(inputs: &Inputs, probabilities: &[f64], scores: &[f64]) -> f64 {
    let iter_outcomes = || iter_possible_outcomes(probabilities, scores);
    let compute_mean = |transform: &dyn Fn(f64) -> f64| {
        iter_outcomes()
            .map(|(probability, score)| probability * transform(score))
            .fold(0.0, add_with_tolerance)
    };
    let worst_score = find_worst_score(probabilities, scores);
    let find_best_score = || iter_outcomes().map(|(_, score)| score).fold(f64::NEG_INFINITY, f64::max);
    match (inputs.rule, inputs.risk_tolerance) {
        (Rule::Maximin, _) => worst_score,
        (Rule::Maximax, _) => find_best_score(),
        (_, None) => compute_mean(&|score| score),
        (_, Some(risk_tolerance)) => {
            // With this shift no exponent is positive, so none overflows.
            let shift = if risk_tolerance > 0.0 { worst_score } else { find_best_score() };
            let mean_minus_one = compute_mean(&|score| ((shift - score) / risk_tolerance).exp_m1());
            let log_mean = if mean_minus_one > -0.5 {
                mean_minus_one.ln_1p()
            } else {
                compute_mean(&|score| ((shift - score) / risk_tolerance).exp()).ln()
            };
            shift - risk_tolerance * log_mean
        }
    }
}

/// A state graph, its inputs, and their optimal rollback.
#[derive(Clone, Copy)]
pub struct Solution<'a> {
    pub graph: &'a StateGraph,
    pub inputs: &'a Inputs,
    pub rollback: &'a Rollback,
}

impl Solution<'_> {
    /// Converts `score` to the value that is reported.
    pub fn convert_score(&self, score: f64) -> f64 {
        self.graph.definition.get_goal().apply_sign(score)
    }

    /// The reported value of a path that has collected `path_reward`, and continues with `score`.
    pub fn compute_path_value(&self, path_reward: f64, score: f64) -> f64 {
        self.convert_score(add_with_tolerance(path_reward, score))
    }

    /// The unweighted payoff of `branch` itself in each criterion.
    pub fn sum_payoffs(&self, branch: usize) -> Vec<f64> {
        let mut totals = vec![0.0; self.inputs.criterion_count()];
        for &payoff in self.graph.get_payoffs(branch) {
            totals[self.graph.definition.payoffs[payoff].criterion] += self.inputs.payoff_amounts[payoff];
        }
        totals
    }

    /// The branches of `state` that have a positive probability under the optimal policy.
    pub fn iter_possible_branches(&self, state: usize) -> impl Iterator<Item = usize> {
        self.graph.get_branches(state).filter(|&branch| self.rollback.probabilities[branch] > 0.0)
    }

    pub fn compute_expected_totals(&self) -> ExpectedTotals<'_> {
        let mut expected = ExpectedTotals { solution: *self, totals: Vec::new() };
        for state in 0..self.graph.states.len() {
            let mut state_totals = vec![0.0; self.inputs.criterion_count()];
            for branch in self.iter_possible_branches(state) {
                let probability = self.rollback.probabilities[branch];
                add_scaled(&mut state_totals, probability, &expected.compute_branch_totals(branch));
            }
            expected.totals.extend(state_totals);
        }
        expected
    }
}

/// The expected total of each criterion under the optimal policy, from each state onwards.
pub struct ExpectedTotals<'a> {
    solution: Solution<'a>,
    /// Row-major, with a row for each state and a column for each criterion.
    totals: Vec<f64>,
}

impl ExpectedTotals<'_> {
    pub fn get_state_totals(&self, state: usize) -> &[f64] {
        let criterion_count = self.solution.inputs.criterion_count();
        &self.totals[state * criterion_count..][..criterion_count]
    }

    pub fn compute_branch_totals(&self, branch: usize) -> Vec<f64> {
        let mut totals = self.solution.sum_payoffs(branch);
        if let Some(next_state) = self.solution.graph.branches[branch].next_state {
            add_scaled(&mut totals, 1.0, self.get_state_totals(next_state));
        }
        totals
    }
}
