//! The linguistic terms of the input columns, which with their inverses are the nodes of a search graph.

use std::collections::HashMap;

use antwood_core::diagnostics::option;
use antwood_core::text::format::{format_number, quote_text};
use antwood_core::{Categories, Error, Ramp, Result, Term, Test, Values, message};

use super::fuzzy_partition::build_numeric_terms;
use crate::algorithm::FitContext;
use crate::data::{FeatureValues, TrainingSet, WeightedTargets, sort_indices_by_weight};
use crate::options::FitOptions;
use crate::split::Condition;

/// Only this many of a column's most frequent categories become terms.
const MAX_LEVEL_TERMS: usize = 50;

pub struct InputTerm {
    pub condition: Condition,
    /// Identifies its linguistic variable. A path has at most one term of each variable.
    pub variable: usize,
}

/// The variable and the term label in the name of a membership column, such as `income.high`.
fn parse_membership_name<'a>(name: &'a str, options: &FitOptions) -> Option<(&'a str, &'a str)> {
    let parts = name.rsplit_once(options.memberships.as_deref()?);
    parts.filter(|(variable, label)| !variable.is_empty() && !label.is_empty())
}

/// Rejects a `memberships` separator that matches no column, or a column with a value outside 0 to 1.
pub fn check_membership_columns(FitContext { table, training_set, options, .. }: FitContext) -> Result<()> {
    let Some(separator) = &options.memberships else { return Ok(()) };
    let WeightedTargets { target, rows, .. } = &training_set.targets;
    let mut has_membership_column = false;
    for column in table.columns().iter().filter(|column| options.is_input_column(&column.name, target)) {
        let (Values::Numbers(cells), Some(_)) =
            (&column.values, parse_membership_name(&column.name, options))
        else {
            continue;
        };
        has_membership_column = true;
        let invalid_rows = rows.iter().filter(|&&row| cells[row] < 0.0 || cells[row] > 1.0);
        if let Some(&row) = invalid_rows.min() {
            let error = Error::data(format!(
                "{} is not a membership from 0 to 1; correct it, or rename the column without {}",
                format_number(cells[row]),
                quote_text(separator)
            ));
            return Err(error.at(table.locate(row, &column.name)));
        }
    }
    if has_membership_column {
        return Ok(());
    }
    let example = quote_text(&format!("income{separator}high"));
    Err(Error::usage(message!(
        "no numeric column is named like {example}; set ",
        option("memberships"),
        " to the text between variable and term"
    )))
}

/// The terms of every feature, derived from the rows of `sample`. A numeric feature gets at most `max_terms`
/// automatic terms.
pub fn build_input_terms(
    FitContext { training_set, options, monitor, .. }: FitContext,
    sample: &WeightedTargets,
    max_terms: usize,
) -> Vec<InputTerm> {
    let target = &training_set.targets.target.name;
    let target_variable =
        parse_membership_name(target, options).map_or(target.as_str(), |(variable, _)| variable);
    let (mut terms, mut variable_ids) = (Vec::new(), HashMap::new());
    for feature in (0..training_set.feature_count()).take_while(|_| !monitor.should_stop(1.0)) {
        let column = training_set.get_column(feature);
        let membership_name = parse_membership_name(&column.name, options)
            .filter(|_| matches!(column.values, Values::Numbers(_)));
        let (variable, mut tests) = match membership_name {
            // Memberships of the target would leak it.
            Some((variable, _)) if variable == target || variable == target_variable => continue,
            Some((variable, label)) => {
                let rises = Some(Ramp { from: 0.0, to: 1.0 });
                (variable, vec![Test::Is(Term { word: label.to_owned(), rises, falls: None })])
            }
            None => (column.name.as_str(), build_value_tests(training_set, feature, sample, max_terms)),
        };
        if sample.rows.iter().any(|&row| column.values.is_missing(row)) {
            tests.push(Test::Missing);
        }
        let variable = *variable_ids.entry(variable).or_insert(feature);
        terms.extend(tests.into_iter().map(|test| {
            let takes_missing = test == Test::Missing;
            InputTerm { condition: Condition::new(training_set, feature, test, takes_missing), variable }
        }));
    }
    terms
}

/// The tests on the non-missing values of `feature`.
fn build_value_tests(
    training_set: &TrainingSet,
    feature: usize,
    sample: &WeightedTargets,
    max_terms: usize,
) -> Vec<Test> {
    let column = training_set.get_column(feature);
    match (training_set.get_feature_values(feature), &column.values) {
        (_, Values::Categories(categories)) | (FeatureValues::Categories(categories), _) => {
            build_level_tests(categories, sample)
        }
        (FeatureValues::Numbers(cells), _) => {
            let numbers: Vec<f64> = sample.rows.iter().map(|&row| cells[row]).collect();
            build_numeric_terms(column, &numbers, &sample.weights, max_terms)
                .into_iter()
                .map(Test::Is)
                .collect()
        }
    }
}

fn build_level_tests(categories: &Categories, sample: &WeightedTargets) -> Vec<Test> {
    let mut level_weights = vec![0.0; categories.levels.len()];
    for (&row, weight) in sample.rows.iter().zip(&sample.weights) {
        if let Some(level_weight) = level_weights.get_mut(categories.codes[row] as usize) {
            *level_weight += weight;
        }
    }
    // Only adjacent ordered levels may be grouped, so a term is all levels above one that is not the last.
    let last_code = level_weights.iter().rposition(|&weight| weight > 0.0).filter(|_| categories.ordered);
    let codes = sort_indices_by_weight(&level_weights[..last_code.unwrap_or(level_weights.len())]);
    let build_test = |code: usize| {
        if categories.ordered {
            Test::Above(code as f64)
        } else {
            Test::In(vec![categories.levels[code].clone()])
        }
    };
    codes.into_iter().take(MAX_LEVEL_TERMS).map(build_test).collect()
}
