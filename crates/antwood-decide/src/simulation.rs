//! Monte Carlo simulation of the variables that have a distribution.
//!
//! The decision maker does not observe the draws, so later choices are fixed to the optimal policy.
//! Re-optimising in each draw would give every alternative perfect information; that gain is the regret.

use antwood_core::diagnostics::{Warnings, option};
use antwood_core::text::format::format_count;
use antwood_core::{Error, Result, message};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use serde::Serialize;

use crate::DecideOptions;
use crate::inputs::{Inputs, Scenario};
use crate::limits::{MAX_REQUESTED_WORK, MAX_SECTION_WORK, MAX_SIMULATED_VALUES};
use crate::rollback::{ChoiceMode, Rollback, Solution};

const DEFAULT_DRAW_COUNT: usize = 10_000;
/// The simulation is skipped by default if the work limit allows fewer draws than this.
const MIN_DEFAULT_DRAW_COUNT: usize = 100;

/// The statistics of one root alternative over the draws.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Simulated {
    /// `None` if the root is a chance node.
    pub alternative: Option<String>,
    /// The mean of its values.
    pub mean: f64,
    /// Their standard deviation.
    pub sd: f64,
    /// Their 2.5th percentile.
    pub low: f64,
    /// Their 97.5th percentile.
    pub high: f64,
    /// The fraction of the draws in which it was the best. A tie is split equally.
    pub best: f64,
}

/// The result of a Monte Carlo simulation.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Simulation {
    /// The variables that were sampled.
    pub variables: Vec<String>,
    /// The number of draws.
    pub draws: usize,
    /// The random seed.
    pub seed: u64,
    /// Each root alternative, followed by the choices of the optimal policy.
    pub alternatives: Vec<Simulated>,
    /// The fraction of the draws in which that policy remained optimal.
    pub policy_holds: f64,
    /// The mean gain from choosing with knowledge of the sampled values.
    pub regret: f64,
}

fn resolve_draw_count(
    rollback_work: usize,
    alternative_count: usize,
    requested_count: Option<usize>,
    warnings: &mut Warnings,
) -> Result<usize> {
    // Each draw takes two rollbacks.
    let [max_default_count, max_requested_count] = [MAX_SECTION_WORK, MAX_REQUESTED_WORK]
        .map(|max_work| (max_work / (2 * rollback_work)).min(MAX_SIMULATED_VALUES / alternative_count));
    let limit = format_count(max_requested_count, "draw");
    match requested_count {
        Some(draw_count) if draw_count > max_requested_count => {
            Err(Error::usage(message!("this tree allows up to {limit}; lower ", option("draws"))))
        }
        Some(draw_count) => Ok(draw_count),
        None if max_default_count < MIN_DEFAULT_DRAW_COUNT => {
            warnings
                .push(format!("Monte Carlo is left out: the tree is large; you can ask for up to {limit}"));
            Ok(0)
        }
        None => Ok(max_default_count.min(DEFAULT_DRAW_COUNT)),
    }
}

pub fn run_simulation(
    solution: Solution,
    scenario: &Scenario,
    options: &DecideOptions,
    warnings: &mut Warnings,
) -> Result<Option<Simulation>> {
    let (graph, definition, root) = (solution.graph, &solution.graph.definition, solution.graph.get_root());
    let sampled_variables: Vec<String> = (definition.variables.iter().zip(&scenario.value_overrides))
        .filter(|(variable, value_override)| variable.distribution.is_some() && value_override.is_none())
        .map(|(variable, _)| variable.name.clone())
        .collect();
    if sampled_variables.is_empty() {
        if options.draws.is_some_and(|draw_count| draw_count > 0) {
            warnings.push("there is nothing to draw: no variable is left with a distribution");
        }
        return Ok(None);
    }
    // `None` represents a root that is a chance node.
    let root_branches: Vec<Option<usize>> =
        if graph.is_decision(root) { graph.get_root_alternatives().map(Some).collect() } else { vec![None] };
    let draw_count = resolve_draw_count(graph.rollback_work, root_branches.len(), options.draws, warnings)?;
    if draw_count == 0 {
        return Ok(None);
    }
    let seed = options.seed.unwrap_or(0);
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let mut values = vec![Vec::new(); root_branches.len()];
    let mut win_counts = vec![0.0; root_branches.len()];
    let (mut optimal_count, mut total_regret) = (0, 0.0);
    for draw in 1..=draw_count {
        let inputs = Inputs::new(definition, scenario, Some(&mut rng)).map_err(|error| {
            error.at(format_args!("a distribution gives an invalid value in draw {draw}"))
        })?;
        let fixed = Rollback::new(graph, &inputs, ChoiceMode::Fixed(&solution.rollback.choices));
        match Rollback::new(graph, &inputs, ChoiceMode::Optimal).get_root_score() - fixed.get_root_score() {
            regret if regret > fixed.compute_root_tolerance(graph) => total_regret += regret,
            _ => optimal_count += 1,
        }
        let scores = &fixed.branch_scores;
        let best_branch = graph.get_root_alternatives().max_by(|&a, &b| scores[a].total_cmp(&scores[b]));
        let is_winner = |branch: Option<usize>| {
            best_branch.zip(branch).is_none_or(|(best_branch, branch)| !fixed.is_better(best_branch, branch))
        };
        let winner_count = root_branches.iter().filter(|&&branch| is_winner(branch)).count();
        for (index, &branch) in root_branches.iter().enumerate() {
            let score = branch.map_or(fixed.get_root_score(), |branch| scores[branch]);
            values[index].push(solution.convert_score(score));
            win_counts[index] += f64::from(is_winner(branch)) / winner_count as f64;
        }
    }
    let alternatives =
        root_branches.iter().zip(values).zip(win_counts).map(|((branch, values), win_count)| {
            summarize_values(branch.map(|branch| graph.get_label(root, branch).to_owned()), values, win_count)
        });
    Ok(Some(Simulation {
        variables: sampled_variables,
        draws: draw_count,
        seed,
        alternatives: alternatives.collect(),
        policy_holds: optimal_count as f64 / draw_count as f64,
        regret: total_regret / draw_count as f64,
    }))
}

fn summarize_values(alternative: Option<String>, mut values: Vec<f64>, win_count: f64) -> Simulated {
    values.sort_by(f64::total_cmp);
    let (draw_count, median) = (values.len() as f64, values[values.len() / 2]);
    // Centring on one of the values gives identical values an exact mean and zero variance.
    let mean = median + values.iter().map(|value| value - median).sum::<f64>() / draw_count;
    let sum_of_squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
    let get_quantile = |fraction: f64| values[(fraction * (draw_count - 1.0)).round() as usize];
    Simulated {
        alternative,
        mean,
        sd: (sum_of_squares / (draw_count - 1.0).max(1.0)).sqrt(),
        low: get_quantile(0.025),
        high: get_quantile(0.975),
        best: win_count / draw_count,
    }
}
