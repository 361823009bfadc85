//! The score of a problem if some events are known at the start.
//!
//! Knowing an event changes the probabilities of one chance and its tests, so only their states and the
//! ancestors of those are re-evaluated. In a tree without shared nodes, that is one path for each chance.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::bayes::{compute_marginal, compute_posterior};
use crate::inputs::Inputs;
use crate::limits::{Budget, MAX_SECTION_WORK};
use crate::rollback::{ChoiceMode, Rollback, aggregate_scores};
use crate::state_graph::StateGraph;

pub struct InformationScorer<'a> {
    /// The graph in which information nodes are ignored.
    graph: &'a StateGraph,
    base_inputs: &'a Inputs,
    /// `base_inputs`, conditioned on the outcomes that are currently assumed.
    conditioned_inputs: Inputs,
    /// Between calls, the rollback of `base_inputs`.
    rollback: Rollback,
    /// For each chance, the states that observe it or one of its tests.
    states_by_chance: Vec<Vec<usize>>,
    /// For each state, its direct predecessors.
    parents: Vec<Vec<usize>>,
}

impl<'a> InformationScorer<'a> {
    pub fn new(graph: &'a StateGraph, base_inputs: &'a Inputs, rollback: Rollback) -> Self {
        let mut states_by_chance = vec![Vec::new(); graph.definition.events.len()];
        let mut parents = vec![Vec::new(); graph.states.len()];
        for (state, state_node) in graph.states.iter().enumerate() {
            if let Some(event) = state_node.event {
                states_by_chance[graph.definition.get_chance(event)].push(state);
            }
            for child in
                graph.branches[state_node.branches.clone()].iter().filter_map(|branch| branch.next_state)
            {
                parents[child].push(state);
            }
        }
        Self {
            graph,
            base_inputs,
            conditioned_inputs: base_inputs.clone(),
            rollback,
            states_by_chance,
            parents,
        }
    }

    /// The states whose scores depend on `events`. Each follows its successors.
    fn find_affected_states(&self, events: &[usize]) -> Vec<usize> {
        let observing_states =
            events.iter().flat_map(|&event| &self.states_by_chance[self.graph.definition.get_chance(event)]);
        let mut queue: BinaryHeap<_> = observing_states.copied().map(Reverse).collect();
        let mut states = Vec::new();
        while let Some(Reverse(state)) = queue.pop() {
            if states.last() != Some(&state) {
                states.push(state);
                queue.extend(self.parents[state].iter().copied().map(Reverse));
            }
        }
        states
    }

    /// Whether scoring each of `events` separately takes at most `MAX_SECTION_WORK` in total.
    pub fn is_within_budget(&self, mut events: impl Iterator<Item = usize>) -> bool {
        let mut budget = Budget::new(MAX_SECTION_WORK);
        events.all(|event| {
            let states = self.find_affected_states(&[event]);
            let state_work: usize =
                states.into_iter().map(|state| self.graph.estimate_state_work(state)).sum();
            let pass_count = self.graph.definition.outcome_count(event) + 1;
            budget.consume(pass_count * (state_work + self.base_inputs.get_table(event).len())).is_some()
        })
    }

    /// The root's score if `events`, which concern different chances, are observed at the start.
    pub fn compute_score(&mut self, events: &[usize]) -> f64 {
        let states = self.find_affected_states(events);
        let score = self.aggregate_over_outcomes(events, &states);
        // Restores the rollback of `base_inputs`.
        self.reevaluate_states(&states);
        score
    }

    /// Returns the root's new score.
    fn reevaluate_states(&mut self, states: &[usize]) -> f64 {
        for &state in states {
            self.rollback.evaluate_state(self.graph, &self.conditioned_inputs, ChoiceMode::Optimal, state);
        }
        self.rollback.get_root_score()
    }

    /// Conditions on each combination of the outcomes of `events`, and aggregates the root's scores.
    fn aggregate_over_outcomes(&mut self, events: &[usize], states: &[usize]) -> f64 {
        let Some((&event, other_events)) = events.split_first() else {
            return self.reevaluate_states(states);
        };
        let (definition, base_inputs) = (&self.graph.definition, self.base_inputs);
        let chance = definition.get_chance(event);
        let probabilities = compute_marginal(definition, base_inputs, event);
        let mut scores = vec![0.0; probabilities.len()];
        for outcome in (0..scores.len()).filter(|&outcome| probabilities[outcome] > 0.0) {
            let posterior = compute_posterior(base_inputs, chance, &[(event, outcome)]);
            self.conditioned_inputs.get_table_mut(chance).copy_from_slice(&posterior);
            if event != chance {
                // Running the test can only reproduce the known result.
                let results = (0..probabilities.len()).cycle();
                let likelihoods = self.conditioned_inputs.get_table_mut(event).iter_mut().zip(results);
                likelihoods.for_each(|(likelihood, result)| *likelihood = f64::from(result == outcome));
            }
            scores[outcome] = self.aggregate_over_outcomes(other_events, states);
        }
        for modified in [chance, event] {
            self.conditioned_inputs.get_table_mut(modified).copy_from_slice(base_inputs.get_table(modified));
        }
        aggregate_scores(base_inputs, &probabilities, &scores)
    }
}
