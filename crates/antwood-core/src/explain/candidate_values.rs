//! The values that the counterfactual search tries in one column, with their distance metric and rounding.

use std::collections::BTreeSet;

use super::cell::Cell;
use crate::text::format::find_last_digit_exponent;
use crate::{ColumnKind, ColumnSpec, Model, Node, Test};

const SECONDS_PER_DAY: f64 = 86_400.0;
/// A single-column change also samples each ramp in this many steps, since the class can alternate along it.
const RAMP_STEP_COUNT: u32 = 32;

/// The candidate values of one column, derived from a model's tests on it.
pub(super) struct CandidateValues<'a> {
    kind: &'a ColumnKind,
    /// Whether 0 and 1 are the only numbers to propose.
    pub is_binary: bool,
    /// The thresholds and ramp ends, in ascending order.
    thresholds: Vec<f64>,
    min_ramp_width: f64,
    /// The breakpoints, at which the model's behaviour changes, followed by the samples along ramps.
    pub values: Vec<Cell>,
    /// The number of leading `values` that are breakpoints.
    pub breakpoint_count: usize,
}

impl<'a> CandidateValues<'a> {
    /// The candidates of each of `model`'s columns.
    pub fn build_for_columns(model: &'a Model) -> Vec<Self> {
        let mut tests = vec![Vec::new(); model.columns().len()];
        let conjunctions =
            model.nodes().iter().flat_map(Node::branches).flat_map(|branch| branch.gate.ways());
        conjunctions.flatten().for_each(|gate| tests[model.get_column_index(&gate.column)].push(gate.test));
        model.columns().iter().zip(&tests).map(|(spec, tests)| Self::new(spec, tests)).collect()
    }

    fn new(&ColumnSpec { ref kind, is_binary, .. }: &'a ColumnSpec, tests: &[Test]) -> Self {
        let thresholds = sort_distinct_finite(tests.iter().flat_map(Test::cuts));
        let ramp_ends: Vec<f64> = tests.iter().filter(|test| test.is_fuzzy()).flat_map(Test::cuts).collect();
        let iter_ramps = || ramp_ends.chunks(2).map(|ends| (ends[0], ends[1] - ends[0]));
        let to_cells = |values: Vec<f64>| {
            values.into_iter().filter(|&value| is_in_domain(kind, value)).map(Cell::Number)
        };

        let mut values: Vec<Cell> = if let ColumnKind::Category { levels, .. } = kind {
            let tested_levels: BTreeSet<&String> = tests.iter().flat_map(Test::levels).collect();
            let untested_level = levels.iter().find(|level| !tested_levels.contains(level));
            tested_levels.into_iter().chain(untested_level).cloned().map(Cell::Text).collect()
        } else if is_binary {
            vec![Cell::Number(0.0), Cell::Number(1.0)]
        } else {
            let successors =
                tests.iter().filter(|test| !test.is_fuzzy()).flat_map(Test::cuts).map(f64::next_up);
            let fallback = thresholds.is_empty().then_some(0.0);
            to_cells(sort_distinct_finite(thresholds.iter().copied().chain(successors).chain(fallback)))
                .collect()
        };
        // Removing a value is not actionable, so it is a candidate only if the model tests for missing values.
        values.extend(tests.contains(&Test::Missing).then_some(Cell::Missing));
        let breakpoint_count = values.len();
        let sample_ramp = |(from, width): (f64, f64)| {
            (1..RAMP_STEP_COUNT)
                .map(move |step| from + width * (f64::from(step) / f64::from(RAMP_STEP_COUNT)))
        };
        if !is_binary {
            values.extend(to_cells(sort_distinct_finite(iter_ramps().flat_map(sample_ramp))));
        }
        let min_ramp_width = iter_ramps().map(|(_, width)| width).fold(f64::INFINITY, f64::min);
        Self { kind, is_binary, thresholds, min_ramp_width, values, breakpoint_count }
    }

    /// The size of a change, on a scale on which a change of category is 1.
    pub fn compute_distance(&self, from: Option<&Cell>, to: &Cell) -> f64 {
        let (Some(&Cell::Number(from)), &Cell::Number(to)) = (from, to) else {
            return if *to == Cell::Missing { 2.0 } else { 1.0 };
        };
        // Every term is halved, so that the difference cannot overflow.
        let (from, to) = (from.clamp(f64::MIN, f64::MAX) / 2.0, to / 2.0);
        let scale = match self.kind {
            ColumnKind::Date => 3652.5 * SECONDS_PER_DAY / 2.0,
            ColumnKind::Time => SECONDS_PER_DAY / 2.0,
            _ => self
                .thresholds
                .iter()
                .fold(from.abs().max(f64::MIN_POSITIVE), |max, threshold| max.max(threshold.abs() / 2.0)),
        };
        (to - from).abs() / scale
    }

    /// `value` clamped to the range of the thresholds, which changes no gate value.
    pub fn clamp_to_thresholds(&self, value: f64) -> f64 {
        match self.thresholds[..] {
            [] => value,
            [first, ..] => value.clamp(first, self.thresholds[self.thresholds.len() - 1].next_up()),
        }
    }

    /// Round values near `exact`, the coarsest first. None is coarser than the thresholds and the row's
    /// `original` value.
    pub fn list_roundings(&self, exact: f64, original: Option<f64>) -> Vec<f64> {
        let is_short = |value: &f64| value.is_finite() && format!("{value:e}").len() <= 14;
        // A threshold one ULP below a round number encodes "less than" that number.
        let to_display_value = |&threshold: &f64| {
            if is_short(&threshold) || !is_short(&threshold.next_up()) {
                threshold
            } else {
                threshold.next_up()
            }
        };
        let iter_reference_values = || self.thresholds.iter().map(to_display_value).chain(original);
        let change_sign = if original.is_some_and(|original| original > exact) { -1.0 } else { 1.0 };
        let list_nearest_multiples = |unit: f64| {
            [0.0, change_sign, -change_sign].map(|offset| ((exact / unit).round() + offset) * unit)
        };
        if *self.kind != ColumnKind::Number {
            let is_too_coarse =
                |unit: &f64| *unit > 1.0 && iter_reference_values().any(|value| value % unit != 0.0);
            let units =
                [SECONDS_PER_DAY, 60.0, 1.0].into_iter().skip(usize::from(*self.kind == ColumnKind::Time));
            let multiples = units.skip_while(is_too_coarse).flat_map(list_nearest_multiples);
            return multiples.filter(|&value| is_in_domain(self.kind, value)).collect();
        }
        // Integer values and thresholds suggest a count, which should stay an integer.
        let is_count =
            self.min_ramp_width >= 2.0 && iter_reference_values().all(|value| value.fract() == 0.0);
        let ramp_exponent = if is_count { 0 } else { (self.min_ramp_width / 10.0).log10().floor() as i32 };
        let long_value_exponent = iter_reference_values()
            .any(|value| !is_short(&value))
            .then(|| (exact.abs().log10().floor() as i32).max(-9) - 3);
        let max_exponent = iter_reference_values()
            .filter(is_short)
            .map(find_last_digit_exponent)
            .chain(long_value_exponent)
            .fold(ramp_exponent.min(300), i32::min);
        let round_to_exponent = |exponent: i32| {
            let unit = 10_f64.powi(exponent);
            list_nearest_multiples(unit)
                .map(|value| format!("{}e{exponent}", (value / unit).round()).parse().unwrap_or(exact))
        };
        let roundings = (0..12).flat_map(|extra_digits| round_to_exponent(max_exponent - extra_digits));
        roundings.filter(|value: &f64| value.is_finite()).collect()
    }
}

/// Whether a column of this `kind` can hold `value`. Only times of day are bounded.
fn is_in_domain(kind: &ColumnKind, value: f64) -> bool {
    *kind != ColumnKind::Time || (0.0..SECONDS_PER_DAY).contains(&value)
}

fn sort_distinct_finite(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut values: Vec<f64> = values.filter(|value| value.is_finite()).collect();
    values.sort_by(f64::total_cmp);
    values.dedup();
    values
}
