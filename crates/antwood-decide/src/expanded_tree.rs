//! The tree in textbook form: shared nodes are repeated on each path, and totals accumulate from the root.

use serde::Serialize;

use crate::limits::MAX_DISPLAYED_NODES;
use crate::rollback::{Solution, add_scaled, add_with_tolerance};
use crate::state_graph::StateGraph;

/// The type of a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum NodeKind {
    /// The decision maker chooses an alternative.
    Decision,
    /// The outcome of a chance or a test is observed.
    Chance,
    /// The path ends.
    Terminal,
}

/// A node, with its incoming branch.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct TreeNode {
    /// The index of its parent, which precedes it.
    pub parent: Option<usize>,
    /// The alternative or the outcome that leads to it.
    pub branch: Option<String>,
    /// That outcome's probability, conditional on all observations on the path.
    pub probability: Option<f64>,
    /// The branch's payoff in each criterion.
    pub payoffs: Vec<f64>,
    /// The cumulative payoff from the root in each criterion.
    pub totals: Vec<f64>,
    /// Its type.
    pub kind: NodeKind,
    /// `None` for an unnamed terminal.
    pub name: Option<String>,
    /// The value of the whole path, with optimal choices from this node on.
    pub value: f64,
    /// Whether the branch is the optimal alternative of its decision.
    pub chosen: bool,
    /// Whether the optimal policy can reach it.
    pub on_policy: bool,
    /// Whether its descendants are omitted because of the node limit.
    pub folded: bool,
}

/// The kind and name of the node that `branch` leads to, or of the root if `branch` is `None`.
pub fn describe_destination(graph: &StateGraph, branch: Option<usize>) -> (NodeKind, Option<String>) {
    let branch = branch.map(|branch| &graph.branches[branch]);
    let (kind, node) = match branch.map_or(Some(graph.get_root()), |branch| branch.next_state) {
        Some(state) if graph.is_decision(state) => (NodeKind::Decision, Some(graph.states[state].node)),
        Some(state) => (NodeKind::Chance, Some(graph.states[state].node)),
        None => (NodeKind::Terminal, branch.and_then(|branch| branch.terminal)),
    };
    (kind, node.map(|node| graph.definition.nodes[node].name.clone()))
}

/// Lists the nodes depth first, without impossible outcomes, to the depth that `MAX_DISPLAYED_NODES` allows.
pub fn expand_tree(solution: Solution) -> Vec<TreeNode> {
    let (kind, name) = describe_destination(solution.graph, None);
    let zeros = vec![0.0; solution.inputs.criterion_count()];
    let mut nodes = vec![TreeNode {
        parent: None,
        branch: None,
        probability: None,
        payoffs: zeros.clone(),
        totals: zeros,
        kind,
        name,
        value: solution.convert_score(solution.rollback.get_root_score()),
        chosen: false,
        on_policy: true,
        folded: false,
    }];
    append_descendants(solution, solution.graph.get_root(), 0.0, compute_max_depth(solution), &mut nodes);
    nodes
}

fn iter_displayed_branches(solution: Solution, state: usize) -> impl Iterator<Item = usize> {
    let Solution { graph, rollback, .. } = solution;
    let branches = graph.get_branches(state);
    branches.filter(move |&branch| graph.is_decision(state) || rollback.probabilities[branch] > 0.0)
}

/// The number of complete levels that fit in `MAX_DISPLAYED_NODES`.
fn compute_max_depth(solution: Solution) -> usize {
    let graph = solution.graph;
    let (mut level, mut depth, mut capacity) = (vec![graph.get_root()], 0, MAX_DISPLAYED_NODES - 1);
    while !level.is_empty() {
        let branches = level.iter().flat_map(|&state| iter_displayed_branches(solution, state));
        let branches: Vec<usize> = branches.take(capacity + 1).collect();
        let Some(remaining_capacity) = capacity.checked_sub(branches.len()) else { break };
        level = branches.iter().filter_map(|&branch| graph.branches[branch].next_state).collect();
        (depth, capacity) = (depth + 1, remaining_capacity);
    }
    depth
}

/// Appends the descendants of the last of `nodes`, which represents `state`. `path_reward` is the sum of the
/// rewards from the root to it.
fn append_descendants(
    solution: Solution,
    state: usize,
    path_reward: f64,
    remaining_depth: usize,
    nodes: &mut Vec<TreeNode>,
) {
    let (Solution { graph, rollback, .. }, parent) = (solution, nodes.len() - 1);
    if remaining_depth == 0 {
        nodes[parent].folded = true;
        return;
    }
    for branch in iter_displayed_branches(solution, state) {
        let (probability, payoffs) = (rollback.probabilities[branch], solution.sum_payoffs(branch));
        let (kind, name) = describe_destination(graph, Some(branch));
        let mut totals = nodes[parent].totals.clone();
        add_scaled(&mut totals, 1.0, &payoffs);
        nodes.push(TreeNode {
            parent: Some(parent),
            branch: Some(graph.get_label(state, branch).to_owned()),
            probability: (!graph.is_decision(state)).then_some(probability),
            payoffs,
            totals,
            kind,
            name,
            value: solution.compute_path_value(path_reward, rollback.branch_scores[branch]),
            chosen: graph.is_decision(state) && probability > 0.0,
            on_policy: nodes[parent].on_policy && probability > 0.0,
            folded: false,
        });
        if let Some(next_state) = graph.branches[branch].next_state {
            let path_reward = add_with_tolerance(path_reward, rollback.rewards[branch]);
            append_descendants(solution, next_state, path_reward, remaining_depth - 1, nodes);
        }
    }
}
