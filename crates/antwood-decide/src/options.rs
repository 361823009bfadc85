//! The options of an analysis, which override the decision file.

use antwood_core::options::OptionValue;
use antwood_core::{declare_choice, declare_options};
use serde::{Serialize, Serializer};

use crate::formula::Formula;

declare_choice! {
    /// The decision rule, which aggregates the outcomes of a chance node into one value.
    pub enum Rule {
        /// The expected value.
        Expected = "expected",
        /// The certainty equivalent under exponential utility.
        Utility = "utility",
        /// The worst possible outcome.
        Maximin = "maximin",
        /// The best possible outcome.
        Maximax = "maximax",
    }
}

impl Serialize for Rule {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.word())
    }
}

/// Parses a number in the decision file's syntax, such as `20_000`, `12%` or `1/3`.
fn parse_number(text: &str) -> Option<f64> {
    let evaluate_formula =
        || Formula::parse(text, 0, &|_| Err(String::new()))?.evaluate(&[], &mut Vec::new());
    text.trim().parse().or_else(|_| evaluate_formula()).ok()
}

/// An override of a variable's value.
#[derive(Clone, Debug, PartialEq)]
pub struct Setting {
    /// The variable's name.
    pub variable: String,
    /// Its value.
    pub value: f64,
}

impl OptionValue for Setting {
    fn parse(text: &str) -> Result<Self, String> {
        let (variable, value) = text.split_once('=').unwrap_or_default();
        let value = parse_number(value).ok_or("a name and a number without commas, such as price=90")?;
        Ok(Self { variable: variable.trim().to_owned(), value })
    }
}

/// An override of a variable's range for sensitivity analysis.
#[derive(Clone, Debug, PartialEq)]
pub struct Span {
    /// The variable's name.
    pub variable: String,
    /// Its minimum value.
    pub low: f64,
    /// Its maximum value.
    pub high: f64,
}

impl OptionValue for Span {
    fn parse(text: &str) -> Result<Self, String> {
        let (variable, range) = text.split_once('=').unwrap_or_default();
        let (low, high) = range.split_once(':').unwrap_or_default();
        let parse_bound =
            |text: &str| parse_number(text).ok_or("a name and a range without commas, such as price=50:150");
        Ok(Self { variable: variable.trim().to_owned(), low: parse_bound(low)?, high: parse_bound(high)? })
    }
}

declare_options! {
    /// The options of a decision analysis.
    pub struct DecideOptions {
        /// How to value a chance node: by its expected value, its exponential utility, or its worst or
        /// best outcome [default: the file's, or expected]
        rule: Option<Rule> as "RULE",
        /// Use exponential utility with this risk tolerance, in the units of the value; a negative one is
        /// risk-seeking
        risk_tolerance: Option<f64> as "AMOUNT",
        /// Override the value of a variable (repeatable)
        set: Vec<Setting> as "NAME=VALUE",
        /// Analyse the sensitivity to a variable over this range (repeatable)
        vary: Vec<Span> as "NAME=LOW:HIGH",
        /// The number of Monte Carlo draws of the variables that have a distribution; 0 disables the
        /// simulation [default: 10000]
        draws: Option<usize> as "N" in 0 => 1_000_000,
        /// The random seed of the draws [default: 0]
        seed: Option<u64> as "N",
    }
}
