//! Bayes' rule. The tests of a chance are conditionally independent given its outcome.

use serde::Serialize;

use crate::definition::{Definition, ProbabilityRow};
use crate::formula::Formula;
use crate::inputs::Inputs;

/// The formulas of a test's posteriors are omitted if it has more likelihoods than this.
const MAX_LIKELIHOODS_FOR_FORMULAS: usize = 100;

/// The probabilities of the outcomes of `chance`, given `evidence` that concerns only that chance.
pub fn compute_posterior(inputs: &Inputs, chance: usize, evidence: &[(usize, usize)]) -> Vec<f64> {
    let mut posterior = inputs.get_table(chance).to_vec();
    let outcome_count = posterior.len();
    if let Some(&(_, observed)) = evidence.iter().find(|&&(event, _)| event == chance) {
        return (0..outcome_count).map(|outcome| f64::from(outcome == observed)).collect();
    }
    for &(test, result) in evidence {
        let likelihoods = inputs.get_table(test);
        let rows = likelihoods.chunks(likelihoods.len() / outcome_count);
        let marginal: f64 = posterior.iter().zip(rows.clone()).map(|(prior, row)| prior * row[result]).sum();
        // An impossible result leads only to unreachable states, where any distribution is acceptable.
        if marginal > 0.0 {
            for (probability, row) in posterior.iter_mut().zip(rows) {
                *probability = *probability * row[result] / marginal;
            }
        }
    }
    posterior
}

/// Fills `probabilities` for the outcomes of `event`, given `evidence` about its chance.
pub fn fill_outcome_probabilities(
    definition: &Definition,
    inputs: &Inputs,
    event: usize,
    evidence: &[(usize, usize)],
    probabilities: &mut [f64],
) {
    match definition.events[event].tested_chance {
        None if evidence.is_empty() => probabilities.copy_from_slice(inputs.get_table(event)),
        None => probabilities.copy_from_slice(&compute_posterior(inputs, event, evidence)),
        Some(chance) => {
            probabilities.fill(0.0);
            let rows = inputs.get_table(event).chunks(probabilities.len());
            for (posterior, row) in compute_posterior(inputs, chance, evidence).into_iter().zip(rows) {
                probabilities
                    .iter_mut()
                    .zip(row)
                    .for_each(|(sum, likelihood)| *sum += posterior * likelihood);
            }
        }
    }
}

/// The probabilities of the outcomes of `event`, given no evidence.
pub fn compute_marginal(definition: &Definition, inputs: &Inputs, event: usize) -> Vec<f64> {
    let mut probabilities = vec![0.0; definition.outcome_count(event)];
    fill_outcome_probabilities(definition, inputs, event, &[], &mut probabilities);
    probabilities
}

/// A probability that is derived from those in the file.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Probability {
    /// Its value.
    pub value: f64,
    /// Its expression in terms of the file's formulas, unless the test has over 100 likelihoods.
    pub formula: Option<String>,
}

/// One result of a test.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct TestResult {
    /// Its name.
    pub result: String,
    /// Its marginal probability.
    pub probability: Probability,
    /// The posterior probability of each outcome of the chance. Empty if the result is impossible.
    pub posterior: Vec<Probability>,
}

/// The posterior table of a test: its likelihoods, inverted by Bayes' rule.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Reversal {
    /// The test's name.
    pub test: String,
    /// The chance that it tests.
    pub of: String,
    /// That chance's outcomes.
    pub outcomes: Vec<String>,
    /// Their prior probabilities.
    pub prior: Vec<f64>,
    /// The results of the test, with their posteriors.
    pub results: Vec<TestResult>,
}

/// The formula of the probability at `index` in `row`, as an operand.
fn format_probability(row: &ProbabilityRow, index: usize) -> String {
    row.probabilities[index].as_ref().map(Formula::format_as_operand).unwrap_or_else(|| {
        let others = row.probabilities.iter().flatten();
        let subtrahends: String = others.map(|other| format!(" - {}", other.format_as_operand())).collect();
        format!("(1{subtrahends})")
    })
}

pub fn build_posterior_tables(definition: &Definition, inputs: &Inputs) -> Vec<Reversal> {
    let events = definition.events.iter().enumerate();
    events
        .filter_map(|(test, event)| {
            Some(build_posterior_table(definition, inputs, test, event.tested_chance?))
        })
        .collect()
}

fn build_posterior_table(definition: &Definition, inputs: &Inputs, test: usize, chance: usize) -> Reversal {
    let (test_event, chance_event) = (&definition.events[test], &definition.events[chance]);
    let build_result = |(result, marginal): (usize, f64)| {
        let format_joint = |(outcome, likelihoods)| {
            let prior = format_probability(&chance_event.rows[0], outcome);
            format!("{prior} * {}", format_probability(likelihoods, result))
        };
        let joint_formulas: Option<Vec<String>> = (inputs.get_table(test).len()
            <= MAX_LIKELIHOODS_FOR_FORMULAS)
            .then(|| test_event.rows.iter().enumerate().map(format_joint).collect());
        let marginal_formula = joint_formulas.as_ref().map(|formulas| formulas.join(" + "));
        let format_posterior = |outcome: usize| {
            Some(format!("{} / ({})", joint_formulas.as_ref()?[outcome], marginal_formula.as_ref()?))
        };
        let posterior = compute_posterior(inputs, chance, &[(test, result)]).into_iter().enumerate();
        TestResult {
            result: test_event.outcomes[result].clone(),
            posterior: posterior
                .filter(|_| marginal > 0.0)
                .map(|(outcome, value)| Probability { value, formula: format_posterior(outcome) })
                .collect(),
            probability: Probability { value: marginal, formula: marginal_formula },
        }
    };
    Reversal {
        test: test_event.name.clone(),
        of: chance_event.name.clone(),
        outcomes: chance_event.outcomes.clone(),
        prior: inputs.get_table(chance).to_vec(),
        results: compute_marginal(definition, inputs, test)
            .into_iter()
            .enumerate()
            .map(build_result)
            .collect(),
    }
}
