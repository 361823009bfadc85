//! An interactive traversal of the tree, in which the program recommends and the user chooses.

use std::collections::BTreeMap;
use std::sync::Arc;

use antwood_core::diagnostics::OptionSyntax;
use antwood_core::text::format::quote_text;
use antwood_core::text::matching::{fold_case, normalize_text};
use antwood_core::{Error, Result};
use serde::Serialize;

use crate::bayes::compute_posterior;
use crate::expanded_tree::describe_destination;
use crate::inputs::Inputs;
use crate::rollback::{Rollback, Solution, add_scaled, add_with_tolerance};
use crate::state_graph::{Evidence, StateGraph};
use crate::suggestions::{format_names, format_unknown_name};
use crate::{Goal, NodeKind, Rule};

/// One option of a dialog: an alternative to choose, or an outcome to observe.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Offer {
    /// Its name.
    pub name: String,
    /// A number that also selects it. `None` if any option's name is itself a number.
    pub number: Option<usize>,
    /// The value of the whole path if it is selected, with optimal choices after it.
    pub value: f64,
    /// An outcome's probability.
    pub probability: Option<f64>,
    /// Whether it is the optimal alternative.
    pub advised: bool,
    /// Whether another decision can follow.
    pub intermediate: bool,
}

impl Offer {
    /// Whether an empty answer selects it, as the optimal alternative or the only possible outcome.
    #[doc(hidden)]
    pub fn is_default(&self) -> bool {
        self.advised || self.probability == Some(1.0)
    }
}

/// A choice that was made, or an outcome that was observed.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Answer {
    /// Whether it was given at a decision node or a chance node.
    pub kind: NodeKind,
    /// The decision, the chance or the test.
    pub node: String,
    /// The alternative or the outcome.
    pub answer: String,
    /// The optimal alternative, at a decision.
    pub advised: Option<String>,
    /// The value lost by not choosing the optimal alternative.
    pub given_up: f64,
}

/// The posterior of a chance that has been tested, and whose outcome is not yet known.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Belief {
    /// The chance.
    pub chance: String,
    /// Its outcomes.
    pub outcomes: Vec<String>,
    /// Their probabilities, given the test results so far.
    pub probabilities: Vec<f64>,
}

/// The current state of a dialog.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Situation {
    /// The type of the current node.
    pub kind: NodeKind,
    /// Its name.
    pub name: Option<String>,
    /// The value of the whole path, with optimal choices from this node on.
    pub value: f64,
    /// Whether `value` is maximised or minimised.
    pub goal: Goal,
    /// The rule by which chance nodes are valued.
    pub rule: Rule,
    /// The available options. Empty at a terminal.
    pub offers: Vec<Offer>,
    /// The posteriors of the tested chances.
    pub beliefs: Vec<Belief>,
    /// The cumulative payoff from the root in each criterion.
    pub totals: BTreeMap<String, f64>,
    /// The answers so far.
    pub history: Vec<Answer>,
    /// One-line warnings about the file.
    pub notes: Vec<String>,
}

/// A traversal of a [`Problem`](crate::Problem), one answer at a time.
pub struct Dialog {
    graph: Arc<StateGraph>,
    inputs: Inputs,
    rollback: Rollback,
    /// The visited states, and the branches taken at them.
    path: Vec<(usize, usize)>,
}

impl Dialog {
    pub(crate) fn new(graph: Arc<StateGraph>, inputs: Inputs, rollback: Rollback) -> Self {
        Self { graph, inputs, rollback, path: Vec::new() }
    }

    /// `None` at a terminal.
    fn get_current_state(&self) -> Option<usize> {
        let root = self.graph.get_root();
        self.path.last().map_or(Some(root), |&(_, branch)| self.graph.branches[branch].next_state)
    }

    fn as_solution(&self) -> Solution<'_> {
        Solution { graph: &self.graph, inputs: &self.inputs, rollback: &self.rollback }
    }

    fn sum_path_rewards(&self) -> f64 {
        self.path.iter().map(|&(_, branch)| self.rollback.rewards[branch]).fold(0.0, add_with_tolerance)
    }

    /// Describes the current node, with the recommended answer.
    pub fn situation(&self) -> Situation {
        let (definition, solution, state) =
            (&self.graph.definition, self.as_solution(), self.get_current_state());
        let (kind, name) = describe_destination(&self.graph, self.path.last().map(|&(_, branch)| branch));
        let mut totals = vec![0.0; definition.criteria.len()];
        self.path.iter().for_each(|&(_, branch)| add_scaled(&mut totals, 1.0, &solution.sum_payoffs(branch)));
        let score = state.map_or(0.0, |state| self.rollback.state_scores[state]);
        Situation {
            kind,
            name,
            value: solution.compute_path_value(self.sum_path_rewards(), score),
            goal: definition.get_goal(),
            rule: self.inputs.rule,
            offers: state.map(|state| self.list_options(state)).unwrap_or_default(),
            beliefs: self.compute_posteriors(),
            totals: definition.criteria.iter().map(|criterion| criterion.name.clone()).zip(totals).collect(),
            history: self.path.iter().map(|&(state, branch)| self.describe_answer(state, branch)).collect(),
            notes: definition.warnings.to_notes(OptionSyntax::default()),
        }
    }

    fn list_options(&self, state: usize) -> Vec<Offer> {
        let (Self { graph, rollback, .. }, path_reward) = (self, self.sum_path_rewards());
        let has_numeric_label =
            graph.get_branches(state).any(|branch| graph.get_label(state, branch).parse::<usize>().is_ok());
        let build_option = |(number, branch)| Offer {
            name: graph.get_label(state, branch).to_owned(),
            number: (!has_numeric_label).then_some(number),
            value: self.as_solution().compute_path_value(path_reward, rollback.branch_scores[branch]),
            probability: (!graph.is_decision(state)).then(|| rollback.probabilities[branch]),
            advised: graph.is_decision(state) && rollback.choices[state] == branch,
            intermediate: graph.is_intermediate(branch),
        };
        (1..).zip(graph.get_branches(state)).map(build_option).collect()
    }

    fn describe_answer(&self, state: usize, branch: usize) -> Answer {
        let Self { graph, rollback, .. } = self;
        let optimal_branch = graph.is_decision(state).then(|| rollback.choices[state]);
        let better_branch = optimal_branch.filter(|&optimal| rollback.is_better(optimal, branch));
        let scores = &rollback.branch_scores;
        Answer {
            kind: if optimal_branch.is_some() { NodeKind::Decision } else { NodeKind::Chance },
            node: graph.get_node(state).name.clone(),
            answer: graph.get_label(state, branch).to_owned(),
            advised: optimal_branch.map(|optimal| graph.get_label(state, optimal).to_owned()),
            given_up: better_branch.map_or(0.0, |better| scores[better] - scores[branch]),
        }
    }

    fn compute_posteriors(&self) -> Vec<Belief> {
        let definition = &self.graph.definition;
        let mut evidence_by_chance = BTreeMap::<usize, Evidence>::new();
        for &(state, branch) in &self.path {
            let state_node = &self.graph.states[state];
            if let Some(event) = state_node.event {
                let outcome = branch - state_node.branches.start;
                evidence_by_chance.entry(definition.get_chance(event)).or_default().push((event, outcome));
            }
        }
        evidence_by_chance.retain(|&chance, evidence| evidence.iter().all(|&(event, _)| event != chance));
        let to_belief = |(chance, evidence): (usize, Evidence)| Belief {
            chance: definition.events[chance].name.clone(),
            outcomes: definition.events[chance].outcomes.clone(),
            probabilities: compute_posterior(&self.inputs, chance, &evidence),
        };
        evidence_by_chance.into_iter().map(to_belief).collect()
    }

    /// Selects an alternative or an outcome by its name, a prefix of its name, or its number. An empty
    /// `answer` selects the recommended one. An error leaves the dialog unchanged.
    pub fn answer(&mut self, answer: &str) -> Result<()> {
        let state = self.get_current_state();
        let state = state.ok_or_else(|| Error::usage("the path has ended; there is nothing to answer"))?;
        let options = self.list_options(state);
        let kind = if self.graph.is_decision(state) { "alternative" } else { "outcome" };
        let index = match_answer(&options, &normalize_text(answer), kind).map_err(Error::usage)?;
        if options[index].probability == Some(0.0) {
            let name = quote_text(&options[index].name);
            return Err(Error::usage(format!(
                "by the file, {name} cannot happen here; if it did, correct the file"
            )));
        }
        self.path.push((state, self.graph.states[state].branches.start + index));
        Ok(())
    }

    /// Undoes the last answer, and returns whether there was one.
    pub fn back(&mut self) -> bool {
        self.path.pop().is_some()
    }
}

/// The index of the one of `options` that `answer` selects. `kind` names them in the error message.
fn match_answer(options: &[Offer], answer: &str, kind: &str) -> Result<usize, String> {
    let iter_names = || options.iter().map(|option| &*option.name);
    if answer.is_empty() {
        let default_index = options.iter().position(Offer::is_default);
        return default_index
            .ok_or_else(|| format!("say what was observed: one of {}", format_names(iter_names(), ", ")));
    }
    let (folded_answer, number) = (fold_case(answer), answer.parse::<usize>().ok());
    // In order of precedence.
    let predicates: [&dyn Fn(&Offer) -> bool; 4] = [
        &|option| option.name == answer,
        &|option| fold_case(&option.name) == folded_answer,
        &|option| number.is_some() && option.number == number,
        &|option| number.is_none() && fold_case(&option.name).starts_with(&folded_answer),
    ];
    for is_match in predicates {
        match (0..options.len()).filter(|&index| is_match(&options[index])).collect::<Vec<_>>()[..] {
            [] => {}
            [index] => return Ok(index),
            ref indices => {
                let names = format_names(indices.iter().map(|&index| &*options[index].name), " or ");
                return Err(format!("{} could be {names}", quote_text(answer)));
            }
        }
    }
    Err(format_unknown_name(kind, answer, iter_names()))
}
