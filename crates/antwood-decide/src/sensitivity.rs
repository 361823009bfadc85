//! One-way sensitivity analysis of the value and the policy, for each variable that has a range.
//!
//! The range is scanned in equal steps. Where the policy differs across a step, bisection finds each point
//! at which it changes. Only a change that is reversed within one step can be missed.

use antwood_core::Result;
use antwood_core::diagnostics::Warnings;
use antwood_core::text::format::{quote_text, round_significant};
use serde::Serialize;

use crate::inputs::{FormulaEvaluator, Inputs, REPORTED_DIGITS, Scenario, format_rounded};
use crate::limits::{Budget, MAX_REQUESTED_WORK, MAX_SECTION_WORK, MAX_SWITCHES};
use crate::policy::{Observation, list_observations};
use crate::rollback::{ChoiceMode, Rollback, Solution};
use crate::state_graph::StateGraph;
use crate::suggestions::format_names;

const STEP_COUNT: usize = 100;
const MAX_BISECTIONS: usize = 60;
/// The scan stays this fraction inside the range. At an endpoint, a probability of 0 or a tie can hide the
/// policy that is optimal next to it.
const ENDPOINT_MARGIN: f64 = 1e-9;

/// A switching point, at which the optimal choice changes.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Switch {
    /// The variable's value, to ten significant digits.
    pub at: f64,
    /// The optimal value at that point.
    pub value: f64,
    /// The observations on one path to the decision.
    pub when: Vec<Observation>,
    /// The decision.
    pub decision: String,
    /// The optimal alternative just below the point.
    pub below: String,
    /// The optimal alternative just above the point.
    pub above: String,
}

/// A root alternative's value at each point of a sweep.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Line {
    /// The alternative.
    pub alternative: String,
    /// Its values, with optimal choices after it.
    pub values: Vec<f64>,
}

/// The result of varying one variable over its range, with the others held constant.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Sweep {
    /// The variable.
    pub variable: String,
    /// Its base value, which the rest of the analysis uses.
    pub base: f64,
    /// The lower bound of its range.
    pub low: f64,
    /// The upper bound of its range.
    pub high: f64,
    /// The optimal value at `low`.
    pub value_at_low: f64,
    /// The optimal value at `high`.
    pub value_at_high: f64,
    /// The maximum of `values` minus their minimum.
    pub swing: f64,
    /// The points at which the optimal policy changes, in ascending order.
    pub switches: Vec<Switch>,
    /// The variable's values at the steps and the switches.
    pub points: Vec<f64>,
    /// The optimal value at each of `points`.
    pub values: Vec<f64>,
    /// The values of each root alternative at `points`.
    pub lines: Vec<Line>,
}

/// Returns the sweeps in descending order of swing, as in a tornado chart.
pub fn sweep_variables(
    solution: Solution,
    scenario: &Scenario,
    warnings: &mut Warnings,
) -> Result<Vec<Sweep>> {
    let (graph, definition) = (solution.graph, &solution.graph.definition);
    let mut evaluator = FormulaEvaluator::new(definition, solution.inputs.variables.clone());
    let (mut sweeps, mut names_over_budget, mut names_without_range) = (Vec::new(), Vec::new(), Vec::new());
    let [mut default_budget, mut requested_budget] =
        [MAX_SECTION_WORK, MAX_REQUESTED_WORK].map(|max_work| Budget::new(max_work / graph.rollback_work));
    for (index, variable) in definition.variables.iter().enumerate() {
        let range_override = scenario.range_overrides[index];
        let [low, high] = match (range_override, &variable.range) {
            (Some(range), _) => range,
            (None, Some([low, high])) => {
                [evaluator.evaluate_formula(low)?, evaluator.evaluate_formula(high)?]
            }
            (None, None) => {
                names_without_range.extend(variable.distribution.as_ref().map(|_| &*variable.name));
                continue;
            }
        };
        if low >= high {
            return Err(definition.file.create_error(variable.offset, "low must be less than high"));
        }
        let rollback_budget =
            if range_override.is_some() { &mut requested_budget } else { &mut default_budget };
        if rollback_budget.consume(STEP_COUNT).is_none() {
            names_over_budget.push(&*variable.name);
            continue;
        }
        let mut builder = SweepBuilder {
            graph,
            scenario: scenario.clone(),
            variable: index,
            rollback_budget,
            samples: Vec::new(),
        };
        let (switches, is_complete) = builder.scan_range(low, high)?;
        if !is_complete {
            let name = quote_text(&variable.name);
            warnings.push(format!("the policy changes too often with {name} to list every point"));
        }
        sweeps.push(builder.into_sweep(solution.inputs.variables[index], low, high, switches));
    }
    for (names, reason) in
        [(names_over_budget, "the tree is too large"), (names_without_range, "low and high are not given")]
    {
        if !names.is_empty() {
            warnings.push(format!("the sensitivity to {} is left out: {reason}", format_names(names, ", ")));
        }
    }
    sweeps.sort_by(|a, b| b.swing.total_cmp(&a.swing));
    Ok(sweeps)
}

struct SweepBuilder<'a> {
    graph: &'a StateGraph,
    scenario: Scenario,
    variable: usize,
    /// Counted in rollbacks.
    rollback_budget: &'a mut Budget,
    samples: Vec<Sample>,
}

/// The scores at one value of the variable.
struct Sample {
    point: f64,
    root_score: f64,
    /// For each root alternative.
    alternative_scores: Vec<f64>,
}

impl SweepBuilder<'_> {
    /// Rolls back with the variable set to `point`.
    fn roll_back(&mut self, point: f64) -> Result<Rollback> {
        self.scenario.value_overrides[self.variable] = Some(point);
        let name = &self.graph.definition.variables[self.variable].name;
        let inputs = Inputs::new(&self.graph.definition, &self.scenario, None).map_err(|error| {
            error.at(format_args!("the range of {name} reaches {}", format_rounded(point)))
        })?;
        Ok(Rollback::new(self.graph, &inputs, ChoiceMode::Optimal))
    }

    /// Rolls back at `point`, and adds its scores to `samples`.
    fn record_sample(&mut self, point: f64) -> Result<Rollback> {
        let rollback = self.roll_back(point)?;
        let alternative_scores = rollback.branch_scores[self.graph.get_root_alternatives()].to_vec();
        self.samples.push(Sample { point, root_score: rollback.get_root_score(), alternative_scores });
        Ok(rollback)
    }

    /// Samples from `low` to `high`. Returns the switches, and whether their list is complete.
    fn scan_range(&mut self, low: f64, high: f64) -> Result<(Vec<Switch>, bool)> {
        // The endpoints come first, so that the error for a range that is too wide names one of them.
        self.record_sample(low)?;
        self.record_sample(high)?;
        let compute_point = |step: usize| {
            low + (high - low)
                * (step as f64 / STEP_COUNT as f64).clamp(ENDPOINT_MARGIN, 1.0 - ENDPOINT_MARGIN)
        };
        let (mut switches, mut is_complete, mut lower) = (Vec::new(), true, compute_point(0));
        let mut lower_rollback = self.roll_back(lower)?;
        for step in 1..=STEP_COUNT {
            let upper = compute_point(step);
            let upper_rollback =
                if step < STEP_COUNT { self.record_sample(upper) } else { self.roll_back(upper) }?;
            while is_complete
                && !find_policy_differences(self.graph, &lower_rollback, &upper_rollback).is_empty()
            {
                is_complete =
                    switches.len() < MAX_SWITCHES && self.rollback_budget.consume(MAX_BISECTIONS).is_some();
                if is_complete {
                    lower = self.bisect_switch(&lower_rollback, lower, upper)?;
                    let is_zero = lower.abs() < 1e-12 * (high - low);
                    let point = if is_zero { 0.0 } else { round_significant(lower, REPORTED_DIGITS) }
                        .clamp(low, high);
                    let switched_rollback = self.roll_back(lower)?;
                    switches.extend(self.describe_switches(point, &lower_rollback, &switched_rollback));
                    self.record_sample(point)?;
                    lower_rollback = switched_rollback;
                }
            }
            (lower, lower_rollback) = (upper, upper_rollback);
        }
        Ok((switches, is_complete))
    }

    /// Finds a point just past the one where `policy` stops being optimal. It is optimal at `lower`, and not
    /// at `upper`.
    fn bisect_switch(&mut self, policy: &Rollback, mut lower: f64, mut upper: f64) -> Result<f64> {
        for _ in 0..MAX_BISECTIONS {
            let midpoint = lower.midpoint(upper);
            if midpoint == lower || midpoint == upper {
                break;
            }
            if find_policy_differences(self.graph, policy, &self.roll_back(midpoint)?).is_empty() {
                lower = midpoint;
            } else {
                upper = midpoint;
            }
        }
        Ok(upper)
    }

    fn describe_switches(&self, point: f64, below: &Rollback, above: &Rollback) -> Vec<Switch> {
        let graph = self.graph;
        let to_switch = |PolicyDifference { state, observed_path }| Switch {
            at: point,
            value: graph.definition.get_goal().apply_sign(above.get_root_score()),
            when: list_observations(graph, &observed_path),
            decision: graph.get_node(state).name.clone(),
            below: graph.get_label(state, below.choices[state]).to_owned(),
            above: graph.get_label(state, above.choices[state]).to_owned(),
        };
        find_policy_differences(graph, below, above).into_iter().map(to_switch).collect()
    }

    fn into_sweep(self, base: f64, low: f64, high: f64, switches: Vec<Switch>) -> Sweep {
        let Self { graph, variable, mut samples, .. } = self;
        let goal = graph.definition.get_goal();
        samples.sort_by(|a, b| a.point.total_cmp(&b.point));
        samples.dedup_by_key(|sample| sample.point);
        let build_line = |(index, branch): (usize, usize)| Line {
            alternative: graph.get_label(graph.get_root(), branch).to_owned(),
            values: samples.iter().map(|sample| goal.apply_sign(sample.alternative_scores[index])).collect(),
        };
        let values: Vec<f64> = samples.iter().map(|sample| goal.apply_sign(sample.root_score)).collect();
        let reduce_values = |operator: fn(f64, f64) -> f64| values.iter().copied().fold(values[0], operator);
        Sweep {
            variable: graph.definition.variables[variable].name.clone(),
            base,
            low,
            high,
            value_at_low: values[0],
            value_at_high: values[values.len() - 1],
            swing: reduce_values(f64::max) - reduce_values(f64::min),
            switches,
            points: samples.iter().map(|sample| sample.point).collect(),
            values,
            lines: graph.get_root_alternatives().enumerate().map(build_line).collect(),
        }
    }
}

/// A decision that two policies both reach, and at which they choose differently.
struct PolicyDifference {
    state: usize,
    /// The chance states on one path to it, and the branches taken at them.
    observed_path: Vec<(usize, usize)>,
}

fn find_policy_differences(graph: &StateGraph, first: &Rollback, second: &Rollback) -> Vec<PolicyDifference> {
    // For each state that both policies reach, the first state and branch that lead to it.
    let (mut predecessors, mut differences) = (vec![None; graph.states.len()], Vec::new());
    for state in (0..graph.states.len()).rev() {
        if state != graph.get_root() && predecessors[state].is_none() {
            continue;
        }
        if first.choices[state] != second.choices[state] && differences.len() < MAX_SWITCHES {
            let ancestors =
                std::iter::successors(predecessors[state], |&(ancestor, _)| predecessors[ancestor]);
            let mut observed_path: Vec<(usize, usize)> =
                ancestors.filter(|&(ancestor, _)| !graph.is_decision(ancestor)).collect();
            observed_path.reverse();
            differences.push(PolicyDifference { state, observed_path });
        }
        for branch in graph.get_branches(state) {
            if let Some(next_state) = graph.branches[branch].next_state
                && first.probabilities[branch].min(second.probabilities[branch]) > 0.0
            {
                predecessors[next_state].get_or_insert((state, branch));
            }
        }
    }
    differences
}
