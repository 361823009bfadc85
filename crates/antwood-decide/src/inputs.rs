//! Evaluation of a definition's formulas for one assignment of its variables.

use antwood_core::diagnostics::option;
use antwood_core::options::Options;
use antwood_core::text::format::{format_number, quote_text, round_significant};
use antwood_core::text::matching::normalize_text;
use antwood_core::{Error, Result, message};
use rand_chacha::ChaCha8Rng;

use crate::definition::{Definition, Event, ProbabilityRow};
use crate::distribution::Distribution;
use crate::formula::{Formula, check_magnitude};
use crate::suggestions::format_unknown_name;
use crate::{DecideOptions, Rule};

/// The rounding error accepted in the file's numbers, such as in a sum of probabilities.
pub const INPUT_TOLERANCE: f64 = 1e-9;
/// Rounding to this many significant digits hides floating-point error.
pub const REPORTED_DIGITS: usize = 10;

/// The options, validated against a definition.
#[derive(Clone)]
pub struct Scenario {
    pub rule: Rule,
    risk_tolerance: Option<f64>,
    /// For each variable, the value that replaces its formula and its distribution.
    pub value_overrides: Vec<Option<f64>>,
    /// For each variable, the range that replaces its own.
    pub range_overrides: Vec<Option<[f64; 2]>>,
}

impl Scenario {
    pub fn new(definition: &Definition, options: &DecideOptions) -> Result<Self> {
        options.check_ranges()?;
        let iter_names = || definition.variables.iter().map(|variable| &*variable.name);
        let find_variable = |name: &str| {
            iter_names()
                .position(|candidate| candidate == normalize_text(name))
                .ok_or_else(|| Error::usage(format_unknown_name("variable", name, iter_names())))
        };
        let check_value = |value: f64| check_magnitude(value).map_err(Error::usage);
        let mut value_overrides = vec![None; definition.variables.len()];
        for setting in &options.set {
            value_overrides[find_variable(&setting.variable)?] = Some(check_value(setting.value)?);
        }
        let mut range_overrides = vec![None; definition.variables.len()];
        for span in &options.vary {
            if check_value(span.low)? >= check_value(span.high)? {
                let name = quote_text(&span.variable);
                return Err(Error::usage(message!(
                    option("vary"),
                    ": low must be less than high for {name}"
                )));
            }
            range_overrides[find_variable(&span.variable)?] = Some([span.low, span.high]);
        }
        let risk_tolerance = options.risk_tolerance.map(check_value).transpose()?;
        let rule = (options.rule.or(risk_tolerance.map(|_| Rule::Utility)))
            .or(definition.rule)
            .unwrap_or(if definition.risk_tolerance.is_some() { Rule::Utility } else { Rule::Expected });
        match (rule, risk_tolerance) {
            (Rule::Utility, Some(0.0)) => {
                Err(Error::usage(message!(option("risk_tolerance"), " cannot be 0")))
            }
            (Rule::Utility, None) if definition.risk_tolerance.is_none() => Err(Error::usage(message!(
                "the utility rule needs a risk tolerance; set it in the file or with ",
                option("risk_tolerance")
            ))),
            (Rule::Expected | Rule::Maximin | Rule::Maximax, Some(_)) => {
                let rule = rule.word();
                Err(Error::usage(message!(option("risk_tolerance"), " does not apply to the {rule} rule")))
            }
            _ => Ok(Self { rule, risk_tolerance, value_overrides, range_overrides }),
        }
    }
}

/// The numeric inputs of one rollback.
#[derive(Clone)]
pub struct Inputs {
    pub rule: Rule,
    /// Present under the utility rule.
    pub risk_tolerance: Option<f64>,
    pub variables: Vec<f64>,
    /// One for each criterion.
    pub weights: Vec<f64>,
    /// One for each of the definition's payoffs.
    pub payoff_amounts: Vec<f64>,
    /// The probability tables of all events, concatenated.
    probabilities: Vec<f64>,
    /// The start of each event's table in `probabilities`, followed by the end of the last.
    table_offsets: Vec<usize>,
}

impl Inputs {
    /// If `rng` is given, the variables that have a distribution are sampled from it.
    pub fn new(definition: &Definition, scenario: &Scenario, rng: Option<&mut ChaCha8Rng>) -> Result<Self> {
        let mut evaluator = FormulaEvaluator::new(definition, vec![0.0; definition.variables.len()]);
        evaluator.evaluate_variables(&scenario.value_overrides, rng)?;
        let mut weights = Vec::new();
        for criterion in &definition.criteria {
            let is_valid = |weight| weight >= 0.0;
            weights.push(evaluator.evaluate_checked(
                &criterion.weight,
                is_valid,
                "a weight must be 0 or more",
            )?);
        }
        let payoff_amounts =
            definition.payoffs.iter().map(|payoff| evaluator.evaluate_formula(&payoff.amount));
        let payoff_amounts = payoff_amounts.collect::<Result<_>>()?;
        let (mut probabilities, mut table_offsets) = (Vec::new(), vec![0]);
        for event in &definition.events {
            event.rows.iter().try_for_each(|row| evaluator.append_row(event, row, &mut probabilities))?;
            table_offsets.push(probabilities.len());
        }
        let risk_tolerance = match (scenario.rule, scenario.risk_tolerance, &definition.risk_tolerance) {
            (Rule::Utility, None, Some(formula)) => {
                let is_valid = |risk_tolerance| risk_tolerance != 0.0;
                Some(evaluator.evaluate_checked(
                    formula,
                    is_valid,
                    "a risk tolerance must be positive or negative",
                )?)
            }
            (_, risk_tolerance, _) => risk_tolerance,
        };
        let (rule, variables) = (scenario.rule, evaluator.variables);
        Ok(Self { rule, risk_tolerance, variables, weights, payoff_amounts, probabilities, table_offsets })
    }

    pub fn criterion_count(&self) -> usize {
        self.weights.len()
    }

    /// A chance's prior, or a test's likelihoods, with a row of results for each outcome of its chance.
    pub fn get_table(&self, event: usize) -> &[f64] {
        &self.probabilities[self.table_offsets[event]..self.table_offsets[event + 1]]
    }

    pub fn get_table_mut(&mut self, event: usize) -> &mut [f64] {
        &mut self.probabilities[self.table_offsets[event]..self.table_offsets[event + 1]]
    }
}

/// Evaluates formulas with reusable buffers. Its errors give the formula's line.
pub struct FormulaEvaluator<'a> {
    definition: &'a Definition,
    pub variables: Vec<f64>,
    stack: Vec<f64>,
    parameters: Vec<f64>,
}

impl<'a> FormulaEvaluator<'a> {
    pub fn new(definition: &'a Definition, variables: Vec<f64>) -> Self {
        Self { definition, variables, stack: Vec::new(), parameters: Vec::new() }
    }

    pub fn evaluate_formula(&mut self, formula: &Formula) -> Result<f64> {
        let value = formula.evaluate(&self.variables, &mut self.stack);
        value.map_err(|message| self.definition.file.create_error(formula.offset, message))
    }

    pub fn evaluate_parameters(&mut self, distribution: &Distribution) -> Result<&[f64]> {
        self.parameters.clear();
        for parameter in &distribution.parameters {
            let value = self.evaluate_formula(parameter)?;
            self.parameters.push(value);
        }
        Ok(&self.parameters)
    }

    /// Evaluates `formula`, and fails with the text of `requirement` unless the value `is_valid`.
    fn evaluate_checked(
        &mut self,
        formula: &Formula,
        is_valid: impl Fn(f64) -> bool,
        requirement: &str,
    ) -> Result<f64> {
        let value = self.evaluate_formula(formula)?;
        if is_valid(value) {
            return Ok(value);
        }
        let message = format!("{requirement}, not {}", format_rounded(value));
        Err(self.definition.file.create_error(formula.offset, message))
    }

    /// Fills `variables` in dependency order. Each takes the first that applies of its override, a sample
    /// from `rng`, its formula and its distribution's mean.
    pub fn evaluate_variables(
        &mut self,
        overrides: &[Option<f64>],
        mut rng: Option<&mut ChaCha8Rng>,
    ) -> Result<()> {
        let definition = self.definition;
        for &index in &definition.variable_order {
            let variable = &definition.variables[index];
            let distribution =
                variable.distribution.as_ref().filter(|_| rng.is_some() || variable.value.is_none());
            self.variables[index] = match (overrides[index], distribution, &variable.value) {
                (Some(value), ..) => value,
                (None, Some(distribution), _) => distribution
                    .compute_value(self.evaluate_parameters(distribution)?, rng.as_deref_mut())
                    .and_then(check_magnitude)
                    .map_err(|message| definition.file.create_error(variable.offset, message))?,
                (None, None, formula) => self
                    .evaluate_formula(formula.as_ref().expect("a variable has a value or a distribution"))?,
            };
        }
        Ok(())
    }

    /// Evaluates `row` of `event`, checks its sum, and appends it to `probabilities`.
    fn append_row(
        &mut self,
        event: &Event,
        row: &ProbabilityRow,
        probabilities: &mut Vec<f64>,
    ) -> Result<()> {
        let (mut total, mut complement_index) = (0.0, None);
        for formula in &row.probabilities {
            let Some(formula) = formula else {
                complement_index = Some(probabilities.len());
                probabilities.push(0.0);
                continue;
            };
            let is_valid = |value| (-INPUT_TOLERANCE..=1.0 + INPUT_TOLERANCE).contains(&value);
            let probability =
                self.evaluate_checked(formula, is_valid, "a probability must be from 0 to 1")?;
            probabilities.push(probability.clamp(0.0, 1.0));
            total += probability;
        }
        let detail = match complement_index {
            Some(_) if total > 1.0 + INPUT_TOLERANCE => "so \"rest\" would be negative",
            None if (total - 1.0).abs() > INPUT_TOLERANCE => "not 1; correct them, or let one be \"rest\"",
            // The rounding error of 1 - 0.7 - 0.2 - 0.1 must not count as a possible outcome under maximin.
            Some(index) if 1.0 - total > f64::EPSILON * (row.probabilities.len() - 1) as f64 => {
                probabilities[index] = 1.0 - total;
                return Ok(());
            }
            _ => return Ok(()),
        };
        let (name, total) = (quote_text(&event.name), format_rounded(total));
        let message = format!("the probabilities of {name} sum to {total}, {detail}");
        Err(self.definition.file.create_error(row.offset, message))
    }
}

/// Formats `value` to `REPORTED_DIGITS` significant digits.
pub fn format_rounded(value: f64) -> String {
    format_number(round_significant(value, REPORTED_DIGITS))
}
