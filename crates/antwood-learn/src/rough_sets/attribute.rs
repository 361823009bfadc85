//! Attributes: columns encoded as discrete values that are compared only for equality.

use antwood_core::{Categories, Column, Test, Values};
use rayon::prelude::*;

use super::StopCheck;
use super::discretization::{Discretization, find_thresholds};
use super::partition::Case;
use crate::data::WeightedTargets;

/// Below this many observations, the MDL criterion has too little evidence to accept a threshold.
const MIN_OBSERVATIONS_FOR_MDL: u64 = 20;

/// What the codes of an attribute represent.
#[derive(Clone, Debug)]
pub enum Domain {
    /// The categories, by code.
    Levels(Vec<String>),
    /// The thresholds. Code `i` is the interval above threshold `i - 1`, up to and including threshold `i`.
    Intervals(Vec<f64>),
}

/// A column with a code for each row. The last code is the missing value, which is an ordinary value.
#[derive(Clone, Debug)]
pub struct Attribute {
    pub name: String,
    pub domain: Domain,
    pub codes: Vec<u32>,
}

/// Encodes `columns` at `rows`, which correspond to the rows of `targets`. Once `should_stop` returns true,
/// the remaining numeric columns get no thresholds.
pub fn build_attributes(
    columns: &[&Column],
    rows: &[usize],
    targets: &WeightedTargets,
    discretization: Discretization,
    should_stop: StopCheck,
) -> Vec<Attribute> {
    let encode_columns = |discretization| -> Vec<Attribute> {
        let encode_column = |column: &&Column| {
            Attribute::new(column, rows, targets, (!should_stop()).then_some(discretization))
        };
        columns.par_iter().map(encode_column).collect()
    };
    let attributes = encode_columns(discretization);
    let is_constant = |attribute: &Attribute| attribute.codes.iter().all(|&code| code == attribute.codes[0]);
    if targets.observation_count() < MIN_OBSERVATIONS_FOR_MDL && attributes.iter().all(is_constant) {
        encode_columns(Discretization::ClassBoundaries)
    } else {
        attributes
    }
}

impl Attribute {
    fn new(
        column: &Column,
        rows: &[usize],
        targets: &WeightedTargets,
        discretization: Option<Discretization>,
    ) -> Self {
        let (domain, codes) = match &column.values {
            Values::Categories(Categories { levels, codes, .. }) => {
                let encode_row = |&row: &usize| codes[row].min(levels.len() as u32);
                (Domain::Levels(levels.clone()), rows.iter().map(encode_row).collect())
            }
            Values::Numbers(cells) | Values::Dates(cells) | Values::Times(cells) => {
                let numbers: Vec<f64> = rows.iter().map(|&row| cells[row]).collect();
                let thresholds = discretization
                    .map(|method| find_thresholds(&column.values, &numbers, targets, method))
                    .unwrap_or_default();
                let encode_number = |number: &f64| {
                    if number.is_nan() {
                        thresholds.len() + 1
                    } else {
                        thresholds.partition_point(|threshold| threshold < number)
                    }
                };
                let codes = numbers.iter().map(|number| encode_number(number) as u32).collect();
                (Domain::Intervals(thresholds), codes)
            }
        };
        Self { name: column.name.clone(), domain, codes }
    }

    pub fn get_missing_code(&self) -> u32 {
        match &self.domain {
            Domain::Levels(levels) => levels.len() as u32,
            Domain::Intervals(thresholds) => thresholds.len() as u32 + 1,
        }
    }

    /// The number of possible codes, including the missing code.
    pub fn code_count(&self) -> usize {
        self.get_missing_code() as usize + 1
    }

    pub fn get_code(&self, case: &Case) -> u32 {
        self.codes[case.row as usize]
    }

    /// Replaces `codes` with those of `cases`. Gathering them in one loop overlaps their cache misses.
    pub fn gather_codes(&self, cases: &[Case], codes: &mut Vec<u32>) {
        codes.clear();
        codes.extend(cases.iter().map(|case| self.get_code(case)));
    }

    pub fn is_constant_in(&self, cases: &[Case]) -> bool {
        cases.iter().all(|case| self.get_code(case) == self.get_code(&cases[0]))
    }

    /// Whether one test can pass both `code` and the greater `next_code`, and no code between them.
    pub fn can_merge_codes(&self, code: u32, next_code: u32) -> bool {
        next_code != self.get_missing_code()
            && (matches!(self.domain, Domain::Levels(_)) || next_code == code + 1)
    }

    /// The test that passes `codes`, which are ascending and [can be merged](Self::can_merge_codes).
    pub fn build_test(&self, codes: &[u32]) -> Test {
        let (first_code, last_code) = (codes[0] as usize, codes[codes.len() - 1] as usize);
        match &self.domain {
            _ if codes[0] == self.get_missing_code() => Test::Missing,
            Domain::Levels(levels) => {
                Test::In(codes.iter().map(|&code| levels[code as usize].clone()).collect())
            }
            Domain::Intervals(thresholds) => {
                match (thresholds[..first_code].last(), thresholds.get(last_code)) {
                    (None, None) => Test::Present,
                    (None, Some(&upper)) => Test::AtMost(upper),
                    (Some(&lower), None) => Test::Above(lower),
                    (Some(&lower), Some(&upper)) => Test::Between(lower, upper),
                }
            }
        }
    }
}
