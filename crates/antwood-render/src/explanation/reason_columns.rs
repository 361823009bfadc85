//! The top reason codes of every row of a table, as columns.

use std::collections::HashMap;

use antwood_core::explain::{Attributor, ModelRows, SplitContribution};
use antwood_core::text::format::escape_control_characters;
use antwood_core::{
    BranchGate, Categories, Column, Link, Model, Predictions, Result, Table, TargetKind, Values,
};

use super::conditions::format_satisfied_condition;
use crate::model::description::model_view::ModelView;

/// Interns formatted conditions as the levels of a categorical column.
struct ConditionInterner {
    levels: Vec<String>,
    codes: HashMap<String, u32>,
    /// Indexed by child node: the cached code of a branch whose condition is the same for every row.
    branch_codes: Vec<Option<u32>>,
    /// Indexed by column group: the cached code for a missing value in the group's only column.
    missing_codes: Vec<Option<u32>>,
}

impl ConditionInterner {
    fn new(node_count: usize, group_count: usize) -> Self {
        let (branch_codes, missing_codes) = (vec![None; node_count], vec![None; group_count]);
        Self { levels: Vec::new(), codes: HashMap::new(), branch_codes, missing_codes }
    }

    /// The code of the condition for `contribution`. `format_condition` is called unless the code is cached.
    fn intern_condition(
        &mut self,
        contribution: &SplitContribution,
        is_missing: bool,
        format_condition: impl FnOnce() -> String,
    ) -> u32 {
        // A condition that depends on the row's values gets a temporary slot, and so is not cached.
        let cached_code = match contribution.branch {
            _ if is_missing => &mut self.missing_codes[contribution.group_index],
            Some(branch) => match &branch.gate {
                BranchGate::AnyOf(combinations) if combinations.any_of.len() > 1 => &mut None,
                BranchGate::Otherwise if contribution.split.columns().len() == 1 => &mut None,
                _ => &mut self.branch_codes[branch.child],
            },
            None => &mut None,
        };
        *cached_code.get_or_insert_with(|| {
            *self.codes.entry(format_condition()).or_insert_with_key(|condition| {
                self.levels.push(condition.clone());
                self.levels.len() as u32 - 1
            })
        })
    }
}

/// The columns `reason_N` and `points_N` for up to `max_reason_count` reasons of each row of `table`, then
/// `other_points`, `start`, and the `score` that they all sum to. With the softmax link and more than two
/// classes, `against` is the runner-up class, to which the score is relative. If the target has a range,
/// `clamp` is the part of `other_points` that clamping added.
///
/// In classification, only the reasons that favor the predicted class are listed. `predictions` must be those
/// of `model` for `table`.
pub fn build_reason_columns(
    model: &Model,
    table: &Table,
    predictions: &Predictions,
    max_reason_count: usize,
) -> Result<Vec<Column>> {
    let (attributor, model_rows) = (Attributor::new(model), ModelRows::new(model.columns(), table)?);
    let (row_count, groups) = (table.rows(), attributor.column_groups());
    let max_reason_count = max_reason_count.min(groups.len());
    // For each rank, every row's condition code and contribution.
    let mut ranked_reasons =
        vec![(vec![Categories::MISSING; row_count], vec![f64::NAN; row_count]); max_reason_count];
    let [mut other_points, mut base_values, mut scores, mut clamps] =
        std::array::from_fn(|_| vec![0.0; row_count]);
    let mut runner_up_codes = vec![Categories::MISSING; row_count];
    let mut interner = ConditionInterner::new(model.nodes().len(), groups.len());
    let model_view = ModelView::new(model);
    let is_regression = model.target().kind() == TargetKind::Regression;
    let is_listed = |points: f64| points > 0.0 || is_regression && points < 0.0;
    attributor.attribute_rows(table, predictions, |row, attribution| {
        let top_features = attribution.features.iter().take(max_reason_count);
        let listed_count = top_features.take_while(|feature| is_listed(feature.contribution)).count();
        let (listed, others) = attribution.features.split_at(listed_count);
        for (feature, (codes, points)) in listed.iter().zip(&mut ranked_reasons) {
            let (contribution, column_indices) =
                (&feature.dominant_split, &groups[feature.dominant_split.group_index]);
            // The output omits the row's values, so a missing value is reported instead of the branch it took.
            let is_missing = column_indices.len() == 1 && model_rows.is_missing(row, column_indices[0]);
            codes[row] = interner.intern_condition(contribution, is_missing, || {
                if is_missing {
                    format!(
                        "{} is missing",
                        escape_control_characters(&model.columns()[column_indices[0]].name)
                    )
                } else {
                    format_satisfied_condition(&model_view, contribution, column_indices, |index| {
                        model_rows.get_cell(row, index)
                    })
                }
            });
            points[row] = feature.contribution;
        }
        other_points[row] = others.iter().fold(attribution.clamp, |sum, feature| sum + feature.contribution);
        (base_values[row], scores[row]) = (attribution.base_value, attribution.score);
        clamps[row] = attribution.clamp;
        runner_up_codes[row] = attribution.runner_up_class.map_or(Categories::MISSING, |class| class as u32);
    })?;

    let mut columns = Vec::new();
    for (rank, (codes, points)) in (1..).zip(ranked_reasons) {
        columns.push(create_categorical_column(format!("reason_{rank}"), &interner.levels, codes));
        columns.push(Column::new(format!("points_{rank}"), Values::Numbers(points)));
    }
    for (name, values) in [("other_points", other_points), ("start", base_values), ("score", scores)] {
        columns.push(Column::new(name.to_owned(), Values::Numbers(values)));
    }
    if model.link() == Link::Softmax && model.target().classes.len() > 2 {
        columns.push(create_categorical_column(
            "against".to_owned(),
            &model.target().classes,
            runner_up_codes,
        ));
    }
    columns.extend(model.target().range.map(|_| Column::numbers("clamp", clamps)));
    Ok(columns)
}

fn create_categorical_column(name: String, levels: &[String], codes: Vec<u32>) -> Column {
    Column::new(
        name,
        Values::Categories(Categories { levels: levels.to_vec(), codes, ..Categories::default() }),
    )
}
