//! The Pareto-efficient strategies, and their cost-effectiveness.
//!
//! Expected totals are additive, so a subpolicy that is dominated at a state makes any strategy that uses it
//! dominated. Each state keeps only its Pareto frontier, so the full set of strategies is never enumerated.

use antwood_core::diagnostics::Warnings;
use serde::Serialize;

use crate::Goal;
use crate::limits::{Budget, MAX_SECTION_WORK, MAX_STRATEGIES, MAX_STRATEGY_CHOICES};
use crate::policy::{Choice, PolicySet, list_choices};
use crate::rollback::{Solution, add_scaled};

/// Totals are equal if their relative difference is within this.
const DOMINANCE_TOLERANCE: f64 = 1e-12;
/// The work of creating and sorting a subpolicy, relative to comparing two.
const SUBPOLICY_WORK: usize = 20;

/// The dominance status of a strategy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Standing {
    /// No other strategy is as good on every criterion and better on one.
    Efficient,
    /// No single strategy dominates it, but a mixture of two gives more effect for the same cost.
    ExtendedlyDominated,
    /// Another strategy is as good on every criterion and better on one.
    Dominated,
}

/// A choice for every reachable decision.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Strategy {
    /// Its first 20 choices.
    pub choices: Vec<Choice>,
    /// Whether `choices` is complete.
    pub complete: bool,
    /// The expected total of each criterion.
    pub totals: Vec<f64>,
    /// Its dominance status.
    pub standing: Standing,
    /// With one cost and one effect, the incremental cost-effectiveness ratio against the next cheaper
    /// efficient strategy.
    pub icer: Option<f64>,
}

/// A policy from one state onwards.
#[derive(Clone)]
struct Subpolicy {
    /// The expected total of each criterion, signed so that higher is better.
    scores: Vec<f64>,
    /// At a decision, the chosen branch and the subpolicy after it. At a chance node, the subpolicy after
    /// each branch.
    selections: Vec<usize>,
}

impl Subpolicy {
    fn is_as_good_as(&self, other: &Self) -> bool {
        self.scores
            .iter()
            .zip(&other.scores)
            .all(|(a, b)| b - a <= DOMINANCE_TOLERANCE * a.abs().max(b.abs()))
    }
}

/// Builds the Pareto frontier of each state. Its methods return `None` when it reaches a limit.
struct FrontierBuilder<'a> {
    solution: Solution<'a>,
    budget: Budget,
    /// For each state.
    frontiers: Vec<Vec<Subpolicy>>,
}

impl PolicySet for FrontierBuilder<'_> {
    fn get_choice(&self, state: usize, subpolicy: usize) -> usize {
        self.frontiers[state][subpolicy].selections[0]
    }

    fn get_next_subpolicy(&self, state: usize, subpolicy: usize, branch: usize) -> usize {
        let graph = self.solution.graph;
        let index = if graph.is_decision(state) { 1 } else { branch - graph.states[state].branches.start };
        self.frontiers[state][subpolicy].selections[index]
    }
}

impl FrontierBuilder<'_> {
    /// Converts the `amounts` of the criteria to scores, or scores to amounts.
    fn apply_signs(&self, amounts: &[f64]) -> Vec<f64> {
        let criteria = self.solution.graph.definition.criteria.iter();
        criteria.zip(amounts).map(|(criterion, &amount)| criterion.goal.apply_sign(amount)).collect()
    }

    /// The subpolicies that start with `branch`.
    fn build_branch_frontier(&mut self, branch: usize) -> Option<Vec<Subpolicy>> {
        let payoff_scores = self.apply_signs(&self.solution.sum_payoffs(branch));
        let Some(next_state) = self.solution.graph.branches[branch].next_state else {
            return Some(vec![Subpolicy { scores: payoff_scores, selections: vec![branch, 0] }]);
        };
        self.budget.consume(SUBPOLICY_WORK * self.frontiers[next_state].len())?;
        let prepend_branch = |(index, continuation): (usize, &Subpolicy)| {
            let mut scores = payoff_scores.clone();
            add_scaled(&mut scores, 1.0, &continuation.scores);
            Subpolicy { scores, selections: vec![branch, index] }
        };
        Some(self.frontiers[next_state].iter().enumerate().map(prepend_branch).collect())
    }

    /// The root also keeps its dominated alternatives, so that they are reported.
    fn build_decision_frontier(&mut self, state: usize) -> Option<Vec<Subpolicy>> {
        let graph = self.solution.graph;
        let branch_frontiers = graph.get_branches(state).map(|branch| self.build_branch_frontier(branch));
        let candidates = branch_frontiers.collect::<Option<Vec<_>>>()?.concat();
        if state == graph.get_root() && candidates.len() <= MAX_STRATEGIES {
            return Some(candidates);
        }
        self.remove_dominated(candidates)
    }

    fn build_chance_frontier(&mut self, state: usize) -> Option<Vec<Subpolicy>> {
        let Solution { graph, inputs, rollback } = self.solution;
        let mut frontier =
            vec![Subpolicy { scores: vec![0.0; inputs.criterion_count()], selections: Vec::new() }];
        for branch in graph.get_branches(state) {
            let (probability, branch_frontier) =
                (rollback.probabilities[branch], self.build_branch_frontier(branch)?);
            let pair_count = frontier.len() * branch_frontier.len();
            self.budget.consume(pair_count * (SUBPOLICY_WORK + frontier[0].selections.len()))?;
            let combine_pair = |partial: &Subpolicy, continuation: &Subpolicy| {
                let mut combined = partial.clone();
                add_scaled(&mut combined.scores, probability, &continuation.scores);
                combined.selections.push(continuation.selections[1]);
                combined
            };
            let candidates = frontier.iter().flat_map(|partial| {
                branch_frontier.iter().map(|continuation| combine_pair(partial, continuation))
            });
            frontier = self.remove_dominated(candidates.collect())?;
        }
        Some(frontier)
    }

    /// Also removes all but one of equal `candidates`.
    fn remove_dominated(&mut self, mut candidates: Vec<Subpolicy>) -> Option<Vec<Subpolicy>> {
        candidates.sort_by(|a, b| b.scores.partial_cmp(&a.scores).expect("scores are finite"));
        let mut frontier: Vec<Subpolicy> = Vec::new();
        for candidate in candidates {
            // With two criteria, the last of `frontier` is the best on the second.
            let comparison_count =
                if candidate.scores.len() == 2 { frontier.len().min(1) } else { frontier.len() };
            self.budget.consume(comparison_count)?;
            if !frontier.iter().rev().take(comparison_count).any(|other| other.is_as_good_as(&candidate)) {
                // Rounding can sort a subpolicy just ahead of one that dominates it.
                while frontier.pop_if(|last| candidate.is_as_good_as(last)).is_some() {}
                frontier.push(candidate);
                (frontier.len() <= MAX_STRATEGIES).then_some(())?;
            }
        }
        Some(frontier)
    }

    /// Fills `frontiers`, and returns the root's efficient subpolicies.
    fn build_frontiers(&mut self) -> Option<Vec<Subpolicy>> {
        let graph = self.solution.graph;
        for state in 0..graph.states.len() {
            let frontier = if graph.is_decision(state) {
                self.build_decision_frontier(state)?
            } else {
                self.build_chance_frontier(state)?
            };
            self.frontiers.push(frontier);
        }
        self.remove_dominated(self.frontiers[graph.get_root()].clone())
    }
}

/// Sorted by ascending cost if there is one cost and one effect, and otherwise by the first criterion.
pub fn find_strategies(solution: Solution, warnings: &mut Warnings) -> Vec<Strategy> {
    let (graph, criteria) = (solution.graph, &solution.graph.definition.criteria);
    if criteria.len() < 2 || !graph.has_decision() {
        return Vec::new();
    }
    let mut builder =
        FrontierBuilder { solution, budget: Budget::new(MAX_SECTION_WORK), frontiers: Vec::new() };
    let Some(efficient) = builder.build_frontiers() else {
        warnings.push(format!(
            "the strategies are left out: over {MAX_STRATEGIES} are not dominated, or there are too many to \
             compare"
        ));
        return Vec::new();
    };
    let to_strategy = |(index, subpolicy): (usize, &Subpolicy)| {
        let (choices, is_complete) = list_choices(solution, &builder, index, MAX_STRATEGY_CHOICES);
        let is_dominated =
            efficient.iter().any(|other| other.is_as_good_as(subpolicy) && !subpolicy.is_as_good_as(other));
        Strategy {
            choices: choices.into_iter().map(|(choice, _)| choice).collect(),
            complete: is_complete,
            totals: builder.apply_signs(&subpolicy.scores),
            standing: if is_dominated { Standing::Dominated } else { Standing::Efficient },
            icer: None,
        }
    };
    let mut strategies: Vec<Strategy> =
        builder.frontiers[graph.get_root()].iter().enumerate().map(to_strategy).collect();
    let cost_and_effect = find_cost_and_effect(criteria.iter().map(|criterion| criterion.goal));
    let sort_index = cost_and_effect.map_or(0, |(cost_index, _)| cost_index);
    let get_sort_key =
        |strategy: &Strategy| criteria[sort_index].goal.apply_sign(strategy.totals[sort_index]);
    strategies.sort_by(|a, b| get_sort_key(b).total_cmp(&get_sort_key(a)));
    if let Some((cost_index, effect_index)) = cost_and_effect {
        assign_icers(&mut strategies, cost_index, effect_index);
    }
    strategies
}

/// The indices of the cost and the effect, if `goals` has one of each and no others.
pub fn find_cost_and_effect(goals: impl Iterator<Item = Goal>) -> Option<(usize, usize)> {
    match goals.collect::<Vec<_>>()[..] {
        [Goal::Min, Goal::Max] => Some((0, 1)),
        [Goal::Max, Goal::Min] => Some((1, 0)),
        _ => None,
    }
}

/// ICERs must increase along the efficient `strategies`. One that violates this is extendedly dominated.
fn assign_icers(strategies: &mut [Strategy], cost_index: usize, effect_index: usize) {
    // Each vertex of the convex hull lists the strategies that have its totals.
    let mut hull: Vec<Vec<usize>> = Vec::new();
    for index in 0..strategies.len() {
        if strategies[index].standing == Standing::Dominated {
            continue;
        }
        loop {
            let Some(vertex) = hull.last_mut() else {
                hull.push(vec![index]);
                break;
            };
            let (previous, current) = (&strategies[vertex[0]], &strategies[index]);
            let [incremental_cost, incremental_effect] = [cost_index, effect_index]
                .map(|criterion| current.totals[criterion] - previous.totals[criterion]);
            let (icer, previous_icer) = (incremental_cost / incremental_effect, previous.icer);
            if incremental_effect <= DOMINANCE_TOLERANCE * current.totals[effect_index].abs() {
                strategies[index].icer = previous_icer;
                vertex.push(index);
                break;
            }
            if previous_icer
                .is_none_or(|previous_icer| previous_icer <= icer * (1.0 + 1e3 * DOMINANCE_TOLERANCE))
            {
                strategies[index].icer = Some(icer);
                hull.push(vec![index]);
                break;
            }
            for dominated in hull.pop().into_iter().flatten() {
                strategies[dominated].standing = Standing::ExtendedlyDominated;
                strategies[dominated].icer = None;
            }
        }
    }
}
