//! Building the explanation of one row.

use antwood_core::explain::{
    Attributor, Cell, Explanation, FeatureContribution, PartialRow, Reason, RowAttribution,
    find_counterfactuals,
};
use antwood_core::text::format::{escape_control_characters, format_number};
use antwood_core::{Link, Model, Result, TargetKind};

use super::conditions::format_satisfied_condition;
use super::sum_table::is_score_a_probability;
use super::text::format_explanation;
use crate::model::description::model_view::ModelView;
use crate::model::description::number_format::format_probability;

/// Explains the prediction of `model` for `row`. The row's route must not depend on an unknown value.
pub fn explain_row(model: &Model, row: &PartialRow) -> Result<Explanation> {
    let (table, attributor) = (row.to_table(model)?, Attributor::new(model));
    let model_view = &ModelView::new(model);
    let (predictions, mut explanation) = (model.predict(&table)?, None);
    attributor.attribute_rows(&table, &predictions, |_, attribution| {
        explanation =
            Some(build_explanation(model_view, &attributor, row, predictions.output(0), attribution));
    })?;
    let mut explanation = explanation.expect("the table has one row");
    (explanation.flips, explanation.flips_are_exhaustive) = find_counterfactuals(model, row)?;
    explanation.text = format_explanation(model_view, &explanation);
    Ok(explanation)
}

/// The explanation without its counterfactuals and text. `output` is the model's output for `row`.
fn build_explanation(
    model_view: &ModelView,
    attributor: &Attributor,
    row: &PartialRow,
    output: &[f64],
    attribution: &RowAttribution,
) -> Explanation {
    let model = model_view.model;
    let build_reason = |feature: &FeatureContribution| {
        let group = feature.dominant_split.group_index;
        let column_indices = &attributor.column_groups()[group];
        let iter_known_cells = || {
            column_indices.iter().filter_map(|&index| Some((&model.columns()[index], row.0[index].as_ref()?)))
        };
        let get_cell = |index: usize| row.0[index].clone().unwrap_or(Cell::Missing);
        let mut conditions = Vec::new();
        for contribution in attribution.splits.iter().filter(|contribution| contribution.group_index == group)
        {
            let mut condition =
                format_satisfied_condition(model_view, contribution, column_indices, get_cell);
            if contribution.branch.is_some() && contribution.path_weight < 1.0 {
                condition +=
                    &format!(": {} true", format_probability(contribution.path_weight, Link::Shares));
            }
            if !conditions.contains(&condition) {
                conditions.push(condition);
            }
        }
        Reason {
            columns: iter_known_cells().map(|(column, _)| column.name.clone()).collect(),
            values: iter_known_cells().map(|(column, cell)| cell.shown(&column.kind)).collect(),
            conditions,
            points: feature.contribution,
        }
    };
    let classes = &model.target().classes;
    Explanation {
        prediction: match model.target().kind() {
            TargetKind::Regression => Cell::Number(output[0]),
            TargetKind::Binary | TargetKind::Multiclass => Cell::Text(classes[attribution.class].clone()),
        },
        probabilities: classes.iter().cloned().zip(output.iter().copied()).collect(),
        measure: describe_score(model_view, attribution, output),
        start: attribution.base_value,
        reasons: attribution
            .features
            .iter()
            .map(build_reason)
            .chain(build_clamp_reason(attribution))
            .collect(),
        score: attribution.score,
        flips: Vec::new(),
        flips_are_exhaustive: true,
        text: String::new(),
        notes: Vec::new(),
    }
}

/// The step that clamps the score to the target's range, if the score was outside it.
fn build_clamp_reason(attribution: &RowAttribution) -> Option<Reason> {
    let bound = if attribution.clamp > 0.0 { "minimum" } else { "maximum" };
    (attribution.clamp != 0.0).then(|| Reason {
        columns: Vec::new(),
        values: Vec::new(),
        conditions: vec![format!("clamped to the {bound}, {}", format_number(attribution.score))],
        points: attribution.clamp,
    })
}

/// The quantity that the contributions in `attribution` sum to, for a row with this `output`.
fn describe_score(model_view: &ModelView, attribution: &RowAttribution, output: &[f64]) -> String {
    let model = model_view.model;
    if model.link() == Link::Identity {
        return format!("predicted {}", escape_control_characters(&model.target().name));
    }
    let class = model_view.format_class(attribution.class);
    match attribution.runner_up_class {
        Some(runner_up) => format!("log odds of {class} against {}", model_view.format_class(runner_up)),
        None if is_score_a_probability(model, attribution.score, output[attribution.class]) => {
            format!("probability of {class}")
        }
        None => format!("score of {class}"),
    }
}
