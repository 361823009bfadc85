//! Fuzzifies the target into linguistic terms, and defuzzifies term memberships into a prediction.

use antwood_core::diagnostics::option;
use antwood_core::text::format::quote_text;
use antwood_core::{Error, Result, TargetKind, Term, Values, message};

use super::fuzzy_partition::build_numeric_terms;
use crate::algorithm::FitContext;
use crate::data::WeightedTargets;
use crate::split::{get_decimal_exponent, round_to_power_of_ten};

/// Each target term has a colony, which scores all the terms, so the work is quadratic in their number.
const MAX_TARGET_TERMS: usize = 100;

/// Where a row's memberships come from.
enum MembershipSource<'a> {
    /// It has membership 1 in its class, and 0 in the others.
    Class,
    /// A column of the user's table for each class.
    Columns(Vec<&'a [f64]>),
    /// The terms of a numeric target.
    Terms(Vec<Term>),
}

pub struct FuzzyTarget<'a> {
    pub term_labels: Vec<String>,
    targets: &'a WeightedTargets,
    source: MembershipSource<'a>,
    /// By term, the weighted sum of the memberships of all rows.
    prior_totals: Vec<f64>,
    /// The mean and standard deviation of a numeric target.
    standardization: (f64, f64),
    /// By term of a numeric target, the standardized mean of its rows.
    centroids: Vec<f64>,
}

impl<'a> FuzzyTarget<'a> {
    /// A numeric target without declared terms gets at most `max_terms`.
    pub fn new(context: FitContext<'a>, max_terms: usize) -> Result<Self> {
        let targets = &context.training_set.targets;
        let name = quote_text(&targets.target.name);
        let (term_labels, source) = if targets.target.kind() == TargetKind::Regression {
            let column = context.table.column(&targets.target.name)?;
            let terms = build_numeric_terms(column, &targets.values, &targets.weights, max_terms);
            (terms.iter().map(|term| term.word.clone()).collect(), MembershipSource::Terms(terms))
        } else {
            (targets.target.classes.clone(), find_class_memberships(context)?)
        };
        let term_count = term_labels.len();
        if term_count > MAX_TARGET_TERMS {
            return Err(Error::data(message!(
                "{name} has {term_count} classes or terms, over the ant-classic learner's limit of \
                 {MAX_TARGET_TERMS}; merge some, or use ",
                option("learner").with_value("cart")
            )));
        }
        let standardization = targets.compute_standardization();
        let mut fuzzy_target = Self {
            term_labels,
            targets,
            source,
            prior_totals: Vec::new(),
            standardization,
            centroids: Vec::new(),
        };
        let prior_totals = fuzzy_target.sum_memberships(|_| 1.0);
        if prior_totals.iter().all(|&total| total == 0.0) {
            return Err(Error::data(format!("no row belongs to any term of {name}; check its terms")));
        }
        if fuzzy_target.is_regression() {
            let sums =
                fuzzy_target.sum_memberships(|row| fuzzy_target.standardize_value(targets.values[row]));
            let compute_centroid = |(sum, &total): (&f64, &f64)| if total > 0.0 { sum / total } else { 0.0 };
            fuzzy_target.centroids = sums.iter().zip(&prior_totals).map(compute_centroid).collect();
        }
        Ok(Self { prior_totals, ..fuzzy_target })
    }

    pub fn term_count(&self) -> usize {
        self.term_labels.len()
    }

    /// The length of a prediction.
    pub fn output_count(&self) -> usize {
        if self.is_regression() { 1 } else { self.targets.class_count() }
    }

    fn is_regression(&self) -> bool {
        self.targets.target.kind() == TargetKind::Regression
    }

    /// Whether each row has membership 1 in its class, and 0 in the other terms.
    pub fn is_crisp(&self) -> bool {
        matches!(self.source, MembershipSource::Class)
    }

    /// The membership of the training `row` in `term`.
    pub fn get_membership(&self, term: usize, row: usize) -> f64 {
        match &self.source {
            MembershipSource::Class => f64::from(self.targets.get_class(row) == term),
            // `max` converts a missing value to 0.
            MembershipSource::Columns(columns) => columns[term][self.targets.rows[row]].max(0.0),
            MembershipSource::Terms(terms) => terms[term].membership(self.targets.values[row]),
        }
    }

    /// Adds `factor` times the weighted memberships of the training `row` to `term_totals`.
    pub fn add_memberships(&self, row: usize, factor: f64, term_totals: &mut [f64]) {
        let weight = factor * self.targets.weights[row];
        if self.is_crisp() {
            term_totals[self.targets.get_class(row)] += weight;
            return;
        }
        for (term, total) in term_totals.iter_mut().enumerate() {
            *total += weight * self.get_membership(term, row);
        }
    }

    /// By term, the sum over all training rows of `get_factor(row)` times the weighted membership.
    fn sum_memberships(&self, get_factor: impl Fn(usize) -> f64) -> Vec<f64> {
        let mut term_totals = vec![0.0; self.term_count()];
        (0..self.targets.rows.len())
            .for_each(|row| self.add_memberships(row, get_factor(row), &mut term_totals));
        term_totals
    }

    pub fn standardize_value(&self, value: f64) -> f64 {
        let (mean, standard_deviation) = self.standardization;
        (value - mean) / standard_deviation
    }

    /// Sets `prediction` to the class proportions, or the standardized value, of rows whose memberships sum
    /// to `term_totals`. If those are all 0, it is the prediction for the entire training set.
    pub fn defuzzify(&self, term_totals: &[f64], prediction: &mut [f64]) {
        let term_totals =
            if term_totals.iter().any(|&total| total > 0.0) { term_totals } else { &self.prior_totals };
        let sum: f64 = term_totals.iter().sum();
        let proportions = term_totals.iter().map(|total| total / sum);
        if self.is_regression() {
            prediction[0] =
                proportions.zip(&self.centroids).map(|(proportion, centroid)| proportion * centroid).sum();
        } else {
            prediction.iter_mut().zip(proportions).for_each(|(output, proportion)| *output = proportion);
        }
    }

    /// The prediction for `term_totals` as a model stores it. A number is in the target's units, and rounded.
    pub fn compute_leaf_contribution(&self, term_totals: &[f64]) -> Vec<f64> {
        let mut prediction = vec![0.0; self.output_count()];
        self.defuzzify(term_totals, &mut prediction);
        if self.is_regression() {
            let (mean, standard_deviation) = self.standardization;
            let value = mean + standard_deviation * prediction[0];
            prediction[0] = round_to_power_of_ten(value, get_decimal_exponent(standard_deviation) - 2);
        }
        prediction
    }
}

/// Uses columns such as `risk.low` and `risk.high`, if the table has them for the classes of `risk`.
fn find_class_memberships(
    FitContext { table, training_set, options, .. }: FitContext<'_>,
) -> Result<MembershipSource<'_>> {
    let target = &training_set.targets.target;
    let Some(separator) = &options.memberships else { return Ok(MembershipSource::Class) };
    let names: Vec<String> =
        target.classes.iter().map(|class| format!("{}{separator}{class}", target.name)).collect();
    let find_cells = |name: &String| match &table.column(name).ok()?.values {
        Values::Numbers(cells) if options.is_input_column(name, target) => Some(&cells[..]),
        _ => None,
    };
    let columns: Vec<&[f64]> = names.iter().filter_map(find_cells).collect();
    match names.iter().find(|name| find_cells(name).is_none()) {
        None => Ok(MembershipSource::Columns(columns)),
        Some(_) if columns.is_empty() => Ok(MembershipSource::Class),
        Some(name) => Err(Error::data(format!(
            "{}: other classes have a column of memberships, but there is no {}; add it, or ignore those",
            table.source(),
            quote_text(name)
        ))),
    }
}
