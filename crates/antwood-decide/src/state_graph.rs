//! The state graph: a state for each node and each set of evidence with which it can be reached.
//!
//! Only evidence that can affect a later event is tracked, so a shared subtree has one copy unless an
//! observation on the path changes its probabilities. The structure does not depend on the variables.

use std::ops::Range;
use std::sync::Arc;

use antwood_core::Result;
use antwood_core::text::format::quote_text;
use foldhash::{HashMap, HashMapExt};

use crate::definition::{DeclaredKind, Definition, Edge, Node};
use crate::formula::Formula;
use crate::limits::{Budget, MAX_ROLLBACK_WORK, MAX_TRACKED_CHANCES};

/// Pairs of an event and its observed outcome, sorted by event.
pub type Evidence = Vec<(usize, usize)>;

/// A decision node or a chance node, with one set of evidence.
pub struct StateNode {
    /// An index into the definition's nodes.
    pub node: usize,
    /// In the order of the node's edges.
    pub branches: Range<usize>,
    /// `None` at a decision.
    pub event: Option<usize>,
    /// The test results that are relevant to `event`, and the outcome of its chance if that is known.
    pub evidence: Box<[(usize, usize)]>,
    /// Whether it is a decision, or leads to one.
    pub reaches_decision: bool,
    /// Whether its outcome is ignored, which keeps it out of the evidence of later states.
    pub is_ignored: bool,
}

pub struct Branch {
    /// A range of [`StateGraph::payoff_indices`].
    payoffs: Range<usize>,
    /// `None` if the path ends.
    pub next_state: Option<usize>,
    /// The named terminal node at which it ends, if any.
    pub terminal: Option<usize>,
}

pub struct StateGraph {
    pub definition: Arc<Definition>,
    /// Each state follows its successors, so the root is last.
    pub states: Vec<StateNode>,
    pub branches: Vec<Branch>,
    payoff_indices: Vec<usize>,
    /// The work of evaluating the formulas and rolling back once.
    pub rollback_work: usize,
}

pub fn format_size_limit_error() -> String {
    format!(
        "the tree grows past {} million branches and payoffs here; each test result that is tracked \
         multiplies the subtree after it",
        MAX_ROLLBACK_WORK / 1_000_000
    )
}

impl StateGraph {
    pub fn new(definition: Definition) -> Result<Self> {
        let is_ignored = vec![false; definition.nodes.len()];
        Self::build(Arc::new(definition), is_ignored)
    }

    /// The graph of the same problem if the outcome of each node for which `is_ignored` holds is ignored.
    pub fn with_ignored_nodes(&self, is_ignored: Vec<bool>) -> Result<Self> {
        Self::build(self.definition.clone(), is_ignored)
    }

    fn build(definition: Arc<Definition>, is_ignored: Vec<bool>) -> Result<Self> {
        let event_masks = assign_event_masks(&definition)?;
        let mut reachable_masks = vec![0; definition.nodes.len()];
        for &node_index in &definition.node_order {
            let node = &definition.nodes[node_index];
            let own_mask = node.get_event().map_or(0, |event| event_masks[event]);
            reachable_masks[node_index] =
                node.iter_successors().fold(own_mask, |mask, successor| mask | reachable_masks[successor]);
        }
        let mut builder = StateGraphBuilder {
            definition: &definition,
            event_masks,
            reachable_masks,
            is_ignored,
            state_indices: HashMap::with_capacity(definition.nodes.len()),
            budget: Budget::new(MAX_ROLLBACK_WORK),
            states: Vec::new(),
            branches: Vec::new(),
            payoff_indices: Vec::new(),
        };
        builder.get_or_build_state(definition.start_node, Vec::new())?;
        let StateGraphBuilder { states, branches, payoff_indices, budget, .. } = builder;
        let formula_work: usize = definition.iter_formulas().map(Formula::estimate_work).sum();
        let rollback_work = MAX_ROLLBACK_WORK - budget.remaining + formula_work;
        Ok(Self { definition, states, branches, payoff_indices, rollback_work })
    }

    pub fn get_root(&self) -> usize {
        self.states.len() - 1
    }

    pub fn get_node(&self, state: usize) -> &Node {
        &self.definition.nodes[self.states[state].node]
    }

    pub fn get_branches(&self, state: usize) -> Range<usize> {
        self.states[state].branches.clone()
    }

    pub fn is_decision(&self, state: usize) -> bool {
        self.states[state].event.is_none()
    }

    /// The name of `branch`, which is an alternative or an outcome of `state`.
    pub fn get_label(&self, state: usize, branch: usize) -> &str {
        let edge_index = branch - self.states[state].branches.start;
        match &self.get_node(state).kind {
            DeclaredKind::Decision(labels) => &labels[edge_index],
            DeclaredKind::Chance(event) => &self.definition.events[*event].outcomes[edge_index],
            DeclaredKind::Alternative | DeclaredKind::Terminal => {
                unreachable!("a named edge is inlined into a branch")
            }
        }
    }

    /// The payoffs of `branch`, as indices into the definition's payoffs.
    pub fn get_payoffs(&self, branch: usize) -> &[usize] {
        &self.payoff_indices[self.branches[branch].payoffs.clone()]
    }

    /// The work of evaluating `state`.
    pub fn estimate_state_work(&self, state: usize) -> usize {
        let StateNode { branches, event, evidence, .. } = &self.states[state];
        let branch_work: usize = branches.clone().map(|branch| 1 + self.get_payoffs(branch).len()).sum();
        branch_work + estimate_bayes_work(&self.definition, *event, evidence)
    }

    /// Whether another decision can follow `branch`.
    pub fn is_intermediate(&self, branch: usize) -> bool {
        self.branches[branch].next_state.is_some_and(|state| self.states[state].reaches_decision)
    }

    pub fn has_decision(&self) -> bool {
        self.states[self.get_root()].reaches_decision
    }

    /// The branches of the root if it is a decision, and otherwise an empty range.
    pub fn get_root_alternatives(&self) -> Range<usize> {
        if self.is_decision(self.get_root()) { self.get_branches(self.get_root()) } else { 0..0 }
    }
}

/// For each event, a one-bit mask that a chance shares with its tests. The mask is 0 if only one node
/// observes any of them, since no path can then reach them twice.
pub fn assign_event_masks(definition: &Definition) -> Result<Vec<u128>> {
    let event_count = definition.events.len();
    let (mut node_counts, mut chance_masks) = (vec![0; event_count], vec![0; event_count]);
    let mut tracked_count = 0;
    for node in &definition.nodes {
        let Some(event) = node.get_event() else { continue };
        let chance = definition.get_chance(event);
        node_counts[chance] += 1;
        if node_counts[chance] == 2 {
            if tracked_count == MAX_TRACKED_CHANCES {
                let message = format!("up to {MAX_TRACKED_CHANCES} chances can be observed or tested");
                return Err(definition.file.create_error(node.offset, message));
            }
            chance_masks[chance] = 1 << tracked_count;
            tracked_count += 1;
        }
    }
    Ok((0..event_count).map(|event| chance_masks[definition.get_chance(event)]).collect())
}

/// The work of Bayes' rule at a state with this `event` and `evidence`.
fn estimate_bayes_work(definition: &Definition, event: Option<usize>, evidence: &[(usize, usize)]) -> usize {
    event.filter(|&event| definition.events[event].is_test() || !evidence.is_empty()).map_or(0, |event| {
        definition.outcome_count(definition.get_chance(event))
            * (evidence.len() + definition.outcome_count(event))
    })
}

struct StateGraphBuilder<'a> {
    definition: &'a Definition,
    event_masks: Vec<u128>,
    /// For each node, the union of the masks of the events at it and after it.
    reachable_masks: Vec<u128>,
    /// For each node.
    is_ignored: Vec<bool>,
    /// The state that has been built for each node and evidence.
    state_indices: HashMap<(usize, Evidence), usize>,
    budget: Budget,
    states: Vec<StateNode>,
    branches: Vec<Branch>,
    payoff_indices: Vec<usize>,
}

impl StateGraphBuilder<'_> {
    /// Fails at the line of `edge` if `work` exceeds the budget.
    fn consume_budget(&mut self, work: usize, edge: &Edge) -> Result<()> {
        let create_error = || self.definition.file.create_error(edge.offset, format_size_limit_error());
        self.budget.consume(work).ok_or_else(create_error)
    }

    fn get_or_build_state(&mut self, node_index: usize, mut evidence: Evidence) -> Result<usize> {
        evidence.retain(|&(event, _)| self.event_masks[event] & self.reachable_masks[node_index] != 0);
        let key = (node_index, evidence);
        if let Some(&state) = self.state_indices.get(&key) {
            return Ok(state);
        }
        let (definition, evidence) = (self.definition, &key.1);
        let node = &definition.nodes[node_index];
        let (event, is_ignored) = (node.get_event(), self.is_ignored[node_index]);
        let mut branches = Vec::with_capacity(node.edges.len());
        for (outcome, edge) in node.edges.iter().enumerate() {
            let mut evidence = evidence.clone();
            if let Some(event) = event.filter(|&event| self.event_masks[event] != 0 && !is_ignored) {
                evidence.insert(evidence.partition_point(|&(other, _)| other < event), (event, outcome));
            }
            branches.push(self.build_branch(edge, evidence)?);
        }
        let chance = event.map(|event| definition.get_chance(event));
        let is_relevant = |&(other, _): &(usize, usize)| Some(definition.get_chance(other)) == chance;
        let relevant_evidence: Box<[_]> = evidence.iter().copied().filter(is_relevant).collect();
        self.consume_budget(estimate_bayes_work(definition, event, &relevant_evidence), &node.edges[0])?;
        let reaches_decision = event.is_none()
            || branches
                .iter()
                .filter_map(|branch| branch.next_state)
                .any(|next| self.states[next].reaches_decision);
        let first_branch = self.branches.len();
        self.branches.extend(branches);
        self.states.push(StateNode {
            node: node_index,
            branches: first_branch..self.branches.len(),
            event,
            evidence: relevant_evidence,
            reaches_decision,
            is_ignored,
        });
        self.state_indices.insert(key, self.states.len() - 1);
        Ok(self.states.len() - 1)
    }

    /// Follows `first_edge` through named edges, and through events whose outcome is in `evidence`.
    fn build_branch(&mut self, first_edge: &Edge, evidence: Evidence) -> Result<Branch> {
        let (definition, first_payoff) = (self.definition, self.payoff_indices.len());
        let (mut edge, mut terminal) = (first_edge, None);
        let next_node = loop {
            self.consume_budget(1 + edge.payoffs.len() + evidence.len(), edge)?;
            self.payoff_indices.extend(edge.payoffs.clone());
            let Some(node_index) = edge.next_node else { break None };
            let node = &definition.nodes[node_index];
            let forced_edge = match node.kind {
                DeclaredKind::Decision(_) => None,
                DeclaredKind::Chance(event) => {
                    evidence.iter().find(|&&(other, _)| other == event).map(|&(_, outcome)| outcome)
                }
                DeclaredKind::Alternative | DeclaredKind::Terminal => Some(0),
            };
            let Some(forced_edge) = forced_edge else { break Some(node_index) };
            if node.get_event().is_some_and(|event| definition.events[event].is_test()) {
                let message = format!(
                    "{} is already observed on a path to here, and a test has one result; for a retest, \
                     declare a second [test.NAME] with the same lines",
                    quote_text(&node.name)
                );
                return Err(definition.file.create_error(node.offset, message));
            }
            edge = &node.edges[forced_edge];
            terminal = matches!(node.kind, DeclaredKind::Terminal).then_some(node_index);
        };
        let payoffs = first_payoff..self.payoff_indices.len();
        let next_state = next_node.map(|node| self.get_or_build_state(node, evidence)).transpose()?;
        Ok(Branch { payoffs, next_state, terminal })
    }
}
