//! Counterfactuals: the smallest changes that give a row another class.
//!
//! A breadth-first search predicts the rows that differ in one column, then in two, and so on. A changed row
//! is expanded only in the columns that its route tests, since no other can affect it yet. Each changed
//! number is then bisected toward the original for as long as the class stays changed, and rounded.

use std::collections::{BTreeMap, BTreeSet};

use super::candidate_values::CandidateValues;
use super::cell::Cell;
use super::explanation::{Change, Flip};
use super::row::{PartialRow, build_table};
use crate::{Model, Result};

/// The cell budget for the changed rows of one round. Beyond it, only the most promising rows are expanded.
const MAX_CELLS_PER_ROUND: usize = 400_000;
const MAX_CHANGED_COLUMNS: usize = 12;
/// The number of multi-column counterfactuals that are refined before the nearest is chosen.
const MAX_REFINED_ROWS: usize = 8;

/// Pairs of a column index and an index into its [`CandidateValues`], by ascending column.
type Perturbation = Vec<(usize, usize)>;

/// The counterfactuals of `row`, the nearest first, and whether the search was exhaustive.
pub fn find_counterfactuals(model: &Model, row: &PartialRow) -> Result<(Vec<Flip>, bool)> {
    let target = model.target();
    if !target.kind().is_classification() || target.classes.len() == 1 {
        return Ok((Vec::new(), true));
    }
    let original_class = target.decide(model.predict(&row.to_table(model)?)?.output(0));
    let candidates = CandidateValues::build_for_columns(model);
    let search = CounterfactualSearch { model, original_row: row, original_class, candidates };
    let (mut perturbations, mut is_exhaustive) = (vec![Perturbation::new()], true);
    for change_count in 0..=MAX_CHANGED_COLUMNS {
        let trials = search.evaluate_perturbations(perturbations)?;
        let counterfactuals = search.select_counterfactuals(&trials, change_count)?;
        if !counterfactuals.is_empty() {
            return Ok((counterfactuals, is_exhaustive));
        }
        let is_complete;
        (perturbations, is_complete) = search.expand_trials(trials);
        is_exhaustive &= is_complete;
        if perturbations.is_empty() {
            return Ok((Vec::new(), is_exhaustive));
        }
    }
    Ok((Vec::new(), false))
}

struct CounterfactualSearch<'a> {
    model: &'a Model,
    original_row: &'a PartialRow,
    original_class: usize,
    /// One per column.
    candidates: Vec<CandidateValues<'a>>,
}

/// A perturbation and its prediction.
struct Trial {
    perturbation: Perturbation,
    changes_class: bool,
    original_class_probability: f64,
    /// The columns that the changed row's route tests.
    tested_columns: Vec<usize>,
}

impl CounterfactualSearch<'_> {
    fn evaluate_perturbations(&self, perturbations: Vec<Perturbation>) -> Result<Vec<Trial>> {
        let table = build_table(self.model, perturbations.len(), |row, column| {
            match perturbations[row].iter().find(|change| change.0 == column) {
                Some(&(_, value_index)) => Some(&self.candidates[column].values[value_index]),
                None => self.original_row.0[column].as_ref(),
            }
        })?;
        let predictions = self.model.predict(&table)?;
        let build_trial = |(row, perturbation)| {
            let output = predictions.output(row);
            Trial {
                perturbation,
                changes_class: self.model.target().decide(output) != self.original_class,
                original_class_probability: output[self.original_class],
                tested_columns: Vec::new(),
            }
        };
        let mut trials: Vec<Trial> = perturbations.into_iter().enumerate().map(build_trial).collect();
        self.model.route(&table, |node, rows, path_weights| {
            for name in self.model.nodes()[node].splits.iter().flat_map(|split| split.columns()) {
                let column = self.model.get_column_index(name);
                for (trial, &path_weight) in trials[rows.clone()].iter_mut().zip(path_weights) {
                    if path_weight > 0.0 && !trial.tested_columns.contains(&column) {
                        trial.tested_columns.push(column);
                    }
                }
            }
        })?;
        Ok(trials)
    }

    /// The perturbations with one more change, and whether all of them fit the cell budget.
    fn expand_trials(&self, mut trials: Vec<Trial>) -> (Vec<Perturbation>, bool) {
        let is_breakpoint =
            |&(column, value_index): &(usize, usize)| value_index < self.candidates[column].breakpoint_count;
        trials.retain(|trial| trial.perturbation.iter().all(is_breakpoint));
        trials.sort_by(|a, b| a.original_class_probability.total_cmp(&b.original_class_probability));
        let mut expanded = BTreeSet::new();
        for Trial { perturbation, tested_columns, .. } in &trials {
            if expanded.len() * self.candidates.len() > MAX_CELLS_PER_ROUND {
                return (expanded.into_iter().collect(), false);
            }
            let is_unchanged = |&&column: &&usize| perturbation.iter().all(|change| change.0 != column);
            for &column in tested_columns.iter().filter(is_unchanged) {
                let CandidateValues { values, breakpoint_count, .. } = &self.candidates[column];
                let value_count = if perturbation.is_empty() { values.len() } else { *breakpoint_count };
                let original_value = self.original_row.0[column].as_ref();
                for value_index in (0..value_count).filter(|&index| original_value != Some(&values[index])) {
                    let mut extended = perturbation.clone();
                    extended
                        .insert(extended.partition_point(|change| change.0 < column), (column, value_index));
                    expanded.insert(extended);
                }
            }
        }
        (expanded.into_iter().collect(), true)
    }

    /// The nearest counterfactuals among `trials`, which each change `change_count` columns.
    fn select_counterfactuals(&self, trials: &[Trial], change_count: usize) -> Result<Vec<Flip>> {
        let score_trial = |trial: &Trial| {
            let row = self.apply_perturbation(&trial.perturbation);
            (self.compute_distance(&row), trial.original_class_probability, row)
        };
        let mut scored_rows: Vec<(f64, f64, PartialRow)> =
            trials.iter().filter(|trial| trial.changes_class).map(score_trial).collect();
        scored_rows.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));

        // Keeps the nearest row for each set of changed columns and each combination of signs.
        let mut refined_rows = BTreeMap::new();
        for (_, _, row) in scored_rows {
            let is_increased = |column: usize| match (&self.original_row.0[column], &row.0[column]) {
                (Some(Cell::Number(from)), Some(Cell::Number(to))) => to > from,
                _ => false,
            };
            let key: Vec<(usize, bool)> =
                self.iter_changed_columns(&row).map(|column| (column, is_increased(column))).collect();
            if change_count > 1 && refined_rows.len() == MAX_REFINED_ROWS {
                break;
            } else if !refined_rows.contains_key(&key) && self.is_counterfactual(&row)? {
                refined_rows.insert(key, self.refine_numbers(row)?);
            }
        }
        let mut rows: Vec<PartialRow> = refined_rows.into_values().collect();
        rows.sort_by(|a, b| self.compute_distance(a).total_cmp(&self.compute_distance(b)));
        // Keeps one row per column for single changes, and otherwise one row in total.
        let mut seen = BTreeSet::new();
        rows.retain(|row| {
            seen.insert(if change_count == 1 { self.iter_changed_columns(row).next() } else { None })
        });
        rows.iter().map(|row| self.build_counterfactual(row)).collect()
    }

    fn apply_perturbation(&self, perturbation: &Perturbation) -> PartialRow {
        let mut row = self.original_row.clone();
        for &(column, value_index) in perturbation {
            row.0[column] = Some(self.candidates[column].values[value_index].clone());
        }
        row
    }

    fn iter_changed_columns(&self, row: &PartialRow) -> impl Iterator<Item = usize> {
        (0..self.candidates.len()).filter(|&column| row.0[column] != self.original_row.0[column])
    }

    /// The distance of `row` from the original, summed over the columns.
    fn compute_distance(&self, row: &PartialRow) -> f64 {
        let compute_column_distance = |column: usize| {
            let (from, to) = (self.original_row.0[column].as_ref(), row.0[column].as_ref()?);
            Some(self.candidates[column].compute_distance(from, to))
        };
        self.iter_changed_columns(row).filter_map(compute_column_distance).sum()
    }

    /// Whether `row` has another class than the original, whatever its unknown values are.
    fn is_counterfactual(&self, row: &PartialRow) -> Result<bool> {
        let (classes, _) = self.model.classify(&row.to_table(self.model)?)?;
        Ok(classes[0] as usize != self.original_class && row.find_next_required_column(self.model)?.is_none())
    }

    /// Moves each changed number of the counterfactual `row` to the decision boundary, and rounds it.
    fn refine_numbers(&self, mut row: PartialRow) -> Result<PartialRow> {
        for column in self.iter_changed_columns(&row).collect::<Vec<_>>() {
            let Some(Cell::Number(mut far_bound)) = row.0[column] else { continue };
            let candidates = &self.candidates[column];
            if candidates.is_binary {
                continue;
            }
            let original = if let Some(Cell::Number(original)) = self.original_row.0[column] {
                Some(original)
            } else {
                None
            };
            // Leaves `value` in `row`, so the last value tried is the result.
            let mut try_value = |value: f64| {
                row.0[column] = Some(Cell::Number(value));
                self.is_counterfactual(&row)
            };
            let mut near_bound =
                original.map_or(far_bound, |original| candidates.clamp_to_thresholds(original));
            for _ in 0..f64::MANTISSA_DIGITS {
                let midpoint = near_bound.midpoint(far_bound);
                *(if try_value(midpoint)? { &mut far_bound } else { &mut near_bound }) = midpoint;
            }
            for rounded in candidates.list_roundings(far_bound, original).into_iter().chain([far_bound]) {
                if try_value(rounded)? {
                    break;
                }
            }
        }
        Ok(row)
    }

    fn build_counterfactual(&self, row: &PartialRow) -> Result<Flip> {
        let predictions = self.model.predict(&row.to_table(self.model)?)?;
        let class = self.model.target().decide(predictions.output(0));
        let build_change = |column: usize| {
            let spec = &self.model.columns()[column];
            let format_cell = |row: &PartialRow| row.0[column].as_ref().map(|cell| cell.shown(&spec.kind));
            Some(Change {
                column: spec.name.clone(),
                from: format_cell(self.original_row),
                to: format_cell(row)?,
            })
        };
        Ok(Flip {
            changes: self.iter_changed_columns(row).filter_map(build_change).collect(),
            prediction: self.model.target().classes[class].clone(),
            probability: predictions.output(0)[class],
        })
    }
}
