//! Gates: the fraction of a row that takes a branch, from 0 to 1. This is the only implementation of that rule.

use std::collections::HashSet;
use std::hash::{Hash, Hasher};

use serde::{Deserialize, Serialize};

use crate::table::{Term, Values, compute_membership};

/// A predicate on a non-missing value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Test {
    /// The number is less than or equal to this threshold.
    AtMost(f64),
    /// The number is greater than this threshold.
    Above(f64),
    /// The number is greater than the first threshold, and less than or equal to the second.
    Between(f64, f64),
    /// The number is less than or equal to the first threshold, or greater than the second.
    Outside(f64, f64),
    /// The number's membership in the term.
    Is(Term),
    /// One minus the number's membership in the term.
    IsNot(Term),
    /// The category is one of these.
    In(Vec<String>),
    /// The category is none of these, which includes any that is unseen in training.
    NotIn(Vec<String>),
    /// No value passes, so the branch takes only missing values.
    Missing,
    /// Every value passes.
    Present,
}

impl Test {
    /// The complement of this test.
    #[must_use]
    pub fn inverse(&self) -> Self {
        match self.clone() {
            Self::AtMost(threshold) => Self::Above(threshold),
            Self::Above(threshold) => Self::AtMost(threshold),
            Self::Between(low, high) => Self::Outside(low, high),
            Self::Outside(low, high) => Self::Between(low, high),
            Self::Is(term) => Self::IsNot(term),
            Self::IsNot(term) => Self::Is(term),
            Self::In(levels) => Self::NotIn(levels),
            Self::NotIn(levels) => Self::In(levels),
            Self::Missing => Self::Present,
            Self::Present => Self::Missing,
        }
    }

    /// Whether its value can be strictly between 0 and 1.
    pub fn is_fuzzy(&self) -> bool {
        matches!(self, Self::Is(_) | Self::IsNot(_))
    }

    /// Its thresholds, or the ends of its ramps, in ascending order.
    pub fn cuts(&self) -> Vec<f64> {
        match self {
            &Self::AtMost(threshold) | &Self::Above(threshold) => vec![threshold],
            &Self::Between(low, high) | &Self::Outside(low, high) => vec![low, high],
            Self::Is(term) | Self::IsNot(term) => {
                term.rises.iter().chain(&term.falls).flat_map(|ramp| [ramp.from, ramp.to]).collect()
            }
            Self::In(_) | Self::NotIn(_) | Self::Missing | Self::Present => Vec::new(),
        }
    }

    /// The categories that it lists.
    pub fn levels(&self) -> &[String] {
        if let Self::In(levels) | Self::NotIn(levels) = self { levels } else { &[] }
    }

    /// The number of thresholds, ramp ends and categories that it lists.
    pub(super) fn parameter_count(&self) -> usize {
        self.cuts().len() + self.levels().len()
    }
}

/// A test on one column, with the routing of missing values.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Gate {
    /// The column's name.
    pub column: String,
    /// The test for a non-missing value.
    pub test: Test,
    /// Whether a missing value takes this branch.
    pub takes_missing: bool,
}

impl Gate {
    /// The complement of this gate.
    #[must_use]
    pub fn inverse(&self) -> Self {
        Self { column: self.column.clone(), test: self.test.inverse(), takes_missing: !self.takes_missing }
    }

    /// Whether, for every row, its value is bit for bit one minus the value of `other`.
    pub(super) fn is_exact_complement(&self, other: &Self) -> bool {
        let are_complementary = match (&self.test, &other.test) {
            (Test::Is(falling), Test::Is(rising)) => {
                (falling.rises, rising.falls) == (None, None) && falling.falls == rising.rises
            }
            // In floating point, `1 - (1 - x)` is not always `x`.
            (_, Test::IsNot(_)) => false,
            (test, other) => *test == other.inverse(),
        };
        are_complementary && self.takes_missing != other.takes_missing
    }

    /// Calls `store` with each of `outputs` and the gate value of the corresponding number. NaN is missing.
    #[inline(always)]
    pub fn pass_numbers<T>(&self, numbers: &[f64], outputs: &mut [T], store: impl Fn(&mut T, f64)) {
        // The match stays outside the loop, so that each arm compiles to vector code.
        macro_rules! evaluate_all {
            ($evaluate:expr) => {{
                let missing_gate_value = f64::from(self.takes_missing);
                for (output, &number) in outputs.iter_mut().zip(numbers) {
                    let gate_value: f64 = $evaluate(number);
                    store(output, if number.is_nan() { missing_gate_value } else { gate_value });
                }
            }};
        }
        match &self.test {
            &Test::AtMost(threshold) => evaluate_all!(|number| f64::from(number <= threshold)),
            &Test::Above(threshold) => evaluate_all!(|number| f64::from(number > threshold)),
            &Test::Between(low, high) => evaluate_all!(|number| f64::from((number > low) & (number <= high))),
            &Test::Outside(low, high) => evaluate_all!(|number| f64::from((number <= low) | (number > high))),
            // One-sided terms have their own arms, or the vector code would also divide for the absent ramp.
            &Test::Is(Term { rises: Some(ramp), falls: None, .. }) => {
                evaluate_all!(|number| compute_membership(Some(ramp), None, number))
            }
            &Test::Is(Term { rises: None, falls: Some(ramp), .. }) => {
                evaluate_all!(|number| compute_membership(None, Some(ramp), number))
            }
            Test::Is(term) => evaluate_all!(|number| term.membership(number)),
            Test::IsNot(term) => evaluate_all!(|number| 1.0 - term.membership(number)),
            Test::Missing | Test::In(_) => evaluate_all!(|_| 0.0),
            Test::Present | Test::NotIn(_) => evaluate_all!(|_| 1.0),
        }
    }

    /// The gate value of each of `levels`, which must use the model's spelling.
    pub fn pass_levels<'a>(&self, levels: impl Iterator<Item = &'a str>) -> LevelGate {
        let (listed, passes_unlisted): (&[String], bool) = match &self.test {
            Test::In(listed) => (listed, false),
            Test::NotIn(listed) => (listed, true),
            Test::Present => (&[], true),
            Test::Missing | Test::Is(_) | Test::IsNot(_) => (&[], false),
            Test::AtMost(_) | Test::Above(_) | Test::Between(..) | Test::Outside(..) => (&[], false),
        };
        let listed: HashSet<&str> = listed.iter().map(String::as_str).collect();
        let passes = levels.map(|level| listed.contains(level) != passes_unlisted);
        LevelGate(passes.chain([passes_unlisted, self.takes_missing]).map(f64::from).collect())
    }

    /// The gate value of each of `values`, whose categories must use the model's spelling.
    pub fn pass(&self, values: &Values) -> Vec<f64> {
        let (mut gate_values, store) = (vec![0.0; values.rows()], |output: &mut f64, value| *output = value);
        match values {
            Values::Numbers(cells) | Values::Dates(cells) | Values::Times(cells) => {
                self.pass_numbers(cells, &mut gate_values, store)
            }
            Values::Categories(categories) => {
                let level_gate = self.pass_levels(categories.levels.iter().map(String::as_str));
                level_gate.pass_codes(&categories.codes, &mut gate_values, store)
            }
        }
        gate_values
    }

    pub(crate) fn into_key(self) -> GateKey {
        GateKey(self)
    }
}

/// A gate as the key of a map. It must have been validated, so that no threshold is NaN.
#[derive(PartialEq)]
pub(crate) struct GateKey(pub Gate);

impl Eq for GateKey {}

impl Hash for GateKey {
    fn hash<H: Hasher>(&self, state: &mut H) {
        // Adding 0 maps -0 to 0, so that equal thresholds hash equally.
        let to_bits = |threshold: &f64| (threshold + 0.0).to_bits();
        self.0.column.hash(state);
        match &self.0.test {
            Test::AtMost(threshold) | Test::Above(threshold) => to_bits(threshold).hash(state),
            Test::Between(low, high) | Test::Outside(low, high) => [low, high].map(to_bits).hash(state),
            Test::Is(term) | Test::IsNot(term) => term.word.hash(state),
            Test::In(levels) | Test::NotIn(levels) => levels.hash(state),
            Test::Missing | Test::Present => {}
        }
    }
}

/// A gate's value for each level of one column, then for an unseen level, then for a missing value.
#[derive(Clone, Debug)]
pub struct LevelGate(Vec<f64>);

impl LevelGate {
    /// Calls `store` with each of `outputs` and the gate value of the corresponding code.
    #[inline(always)]
    pub fn pass_codes<T>(&self, codes: &[u32], outputs: &mut [T], store: impl Fn(&mut T, f64)) {
        let missing_index = self.0.len() - 1;
        for (output, &code) in outputs.iter_mut().zip(codes) {
            store(output, self.0[missing_index.min(code as usize)]);
        }
    }
}
