//! A policy as a list of choices, each with the observations that precede it.

use antwood_core::diagnostics::Warnings;
use serde::Serialize;

use crate::limits::{Budget, MAX_PATH_LENGTH, MAX_POLICY_CHOICES};
use crate::rollback::{Solution, add_with_tolerance};
use crate::state_graph::StateGraph;

const MAX_LISTED_TIES: usize = 12;

/// The observed outcome of a chance or a test.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Observation {
    /// The chance or the test.
    pub event: String,
    /// Its outcome.
    pub outcome: String,
}

/// The observations along `path`, which holds chance states and the branches taken at them.
pub fn list_observations(graph: &StateGraph, path: &[(usize, usize)]) -> Vec<Observation> {
    let to_observation = |&(state, branch): &(usize, usize)| Observation {
        event: graph.get_node(state).name.clone(),
        outcome: graph.get_label(state, branch).to_owned(),
    };
    path.iter().map(to_observation).collect()
}

/// The alternative that a policy chooses at one decision.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Choice {
    /// The index of the previous choice on its path.
    pub follows: Option<usize>,
    /// All observations on its path.
    pub when: Vec<Observation>,
    /// The decision.
    pub decision: String,
    /// The chosen alternative.
    pub alternative: String,
    /// Whether another decision can follow. If not, the alternative is final.
    pub intermediate: bool,
}

/// A choice of the optimal policy.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Advice {
    /// The alternative, and the observations under which it is chosen.
    #[serde(flatten)]
    pub choice: Choice,
    /// The probability of reaching this choice.
    pub probability: f64,
    /// The value of the whole path, given that this choice is reached.
    pub value: f64,
    /// Up to 12 alternatives that tie with the chosen one.
    pub ties: Vec<String>,
}

/// One or more policies. A state can have several subpolicies, of which one applies on a given path.
pub trait PolicySet {
    /// The branch that `subpolicy` chooses at the decision `state`.
    fn get_choice(&self, state: usize, subpolicy: usize) -> usize;
    /// The subpolicy that applies after `branch`.
    fn get_next_subpolicy(&self, state: usize, subpolicy: usize, branch: usize) -> usize;
}

impl PolicySet for Solution<'_> {
    fn get_choice(&self, state: usize, _: usize) -> usize {
        self.rollback.choices[state]
    }

    fn get_next_subpolicy(&self, _: usize, _: usize, _: usize) -> usize {
        0
    }
}

/// The position of a traversal, with what it has accumulated from the root.
#[derive(Clone, Copy)]
pub struct Cursor {
    state: usize,
    subpolicy: usize,
    previous_choice: Option<usize>,
    path_probability: f64,
    path_reward: f64,
}

/// A depth-first traversal. Its methods return `None` when it reaches a limit.
struct PolicyTraversal<'a> {
    solution: Solution<'a>,
    policies: &'a dyn PolicySet,
    max_choices: usize,
    branch_budget: Budget,
    /// The chance states on the current path, and the branches taken at them.
    observed_path: Vec<(usize, usize)>,
    choices: Vec<(Choice, Cursor)>,
}

/// Lists up to `max_choices` choices of the root's `subpolicy`. Also returns whether the list is complete.
pub fn list_choices(
    solution: Solution,
    policies: &dyn PolicySet,
    subpolicy: usize,
    max_choices: usize,
) -> (Vec<(Choice, Cursor)>, bool) {
    let mut traversal = PolicyTraversal {
        solution,
        policies,
        max_choices,
        branch_budget: Budget::new(max_choices * MAX_PATH_LENGTH),
        observed_path: Vec::new(),
        choices: Vec::new(),
    };
    let state = solution.graph.get_root();
    let root = Cursor { state, subpolicy, previous_choice: None, path_probability: 1.0, path_reward: 0.0 };
    let is_complete = traversal.visit_state(root).is_some();
    (traversal.choices, is_complete)
}

impl PolicyTraversal<'_> {
    fn visit_state(&mut self, cursor: Cursor) -> Option<()> {
        let (solution, state) = (self.solution, cursor.state);
        let graph = solution.graph;
        if !graph.is_decision(state) {
            self.branch_budget.consume(graph.get_branches(state).len())?;
            for branch in solution.iter_possible_branches(state) {
                self.observed_path.push((state, branch));
                let path_probability = cursor.path_probability * solution.rollback.probabilities[branch];
                self.follow_branch(Cursor { path_probability, ..cursor }, branch)?;
                self.observed_path.pop();
            }
            return Some(());
        }
        if self.choices.len() == self.max_choices {
            return None;
        }
        let branch = self.policies.get_choice(state, cursor.subpolicy);
        let choice = Choice {
            follows: cursor.previous_choice,
            when: list_observations(graph, &self.observed_path),
            decision: graph.get_node(state).name.clone(),
            alternative: graph.get_label(state, branch).to_owned(),
            intermediate: graph.is_intermediate(branch),
        };
        self.choices.push((choice, cursor));
        self.follow_branch(Cursor { previous_choice: Some(self.choices.len() - 1), ..cursor }, branch)
    }

    fn follow_branch(&mut self, cursor: Cursor, branch: usize) -> Option<()> {
        let Solution { graph, rollback, .. } = self.solution;
        let Some(state) = graph.branches[branch].next_state.filter(|_| graph.is_intermediate(branch)) else {
            return Some(());
        };
        let subpolicy = self.policies.get_next_subpolicy(cursor.state, cursor.subpolicy, branch);
        let path_reward = add_with_tolerance(cursor.path_reward, rollback.rewards[branch]);
        self.visit_state(Cursor { state, subpolicy, path_reward, ..cursor })
    }
}

pub fn list_optimal_choices(solution: Solution, warnings: &mut Warnings) -> Vec<Advice> {
    let Solution { graph, rollback, .. } = solution;
    let (choices, is_complete) = list_choices(solution, &solution, 0, MAX_POLICY_CHOICES);
    if !is_complete {
        let choice_count = choices.len();
        warnings.push(format!(
            "the policy is truncated after {choice_count} choices; the dialog reaches them all"
        ));
    }
    let to_advice = |(choice, Cursor { state, path_probability, path_reward, .. })| {
        let chosen = rollback.choices[state];
        let is_tied = |&other: &usize| other != chosen && !rollback.is_better(chosen, other);
        let ties = graph.get_branches(state).filter(is_tied).take(MAX_LISTED_TIES);
        Advice {
            choice,
            probability: path_probability,
            value: solution.compute_path_value(path_reward, rollback.state_scores[state]),
            ties: ties.map(|other| graph.get_label(state, other).to_owned()).collect(),
        }
    };
    choices.into_iter().map(to_advice).collect()
}
