//! The sentences that accompany a rendered model: how to read it, its constraints and costs, and its skill.

use antwood_core::text::format::{escape_control_characters, format_number, format_significant};
use antwood_core::{HeldOutSkill, Link, Model, TargetKind};

use super::costs::{compute_threshold_odds, format_cost_notes, get_threshold_comparison};
use super::model_view::ModelView;

/// The sentences that apply to every view of the model, followed by `view_notes`, which are specific to one.
pub fn build_legend(model_view: &ModelView, view_notes: Vec<String>) -> Vec<String> {
    let (model, mut legend) = (model_view.model, Vec::new());
    if model_view.is_alternating {
        legend.push(format!(
            "Add up the points of every branch that a row takes. {}",
            describe_total(model_view)
        ));
        if !model_view.precision.is_exact {
            legend.push("Points are rounded; the model file has them in full.".to_owned());
        }
    }
    legend.extend(describe_classes(model_view));
    if model_view.is_read_by_path && model.conditions() > 0 {
        legend.push("A leaf's value is that of its rows, shrunk more the fewer they are.".to_owned());
    }
    if !model_view.counts.weights.is_empty() {
        let statistics = if model.target().kind().is_classification() { "Percentages" } else { "Means" };
        legend.push(format!("{statistics} are weighted; counts are not."));
    }
    legend.extend(model_view.is_fuzzy().then(|| describe_blending(model_view)));
    if let Some(range) = model.target().range {
        let [min, max] = range.map(format_number);
        legend.push(format!("The prediction is clamped to the range from {min} to {max}."));
    }
    legend.extend(model_view.binary_columns.format_notes(model));
    legend.extend(view_notes);
    legend
}

/// What the probabilities and counts of a classifier refer to.
fn describe_classes(model_view: &ModelView) -> Option<String> {
    let positive_name = model_view.positive_class.map(|class| model_view.format_class(class));
    match (positive_name, model_view.is_alternating) {
        (Some(name), true) => Some(format!("Counts show how many training rows are {name}.")),
        (Some(name), false) => {
            Some(format!("Risk is the probability of {name}. Counts show how many training rows are {name}."))
        }
        (None, false) if model_view.model.target().kind().is_classification() => Some(
            "A leaf shows its prediction, the class probabilities, and then its training rows.".to_owned(),
        ),
        (None, _) => None,
    }
}

fn describe_blending(model_view: &ModelView) -> String {
    let blended_quantity = match (model_view.is_alternating, model_view.model.link()) {
        (true, _) => "points",
        (false, Link::Logistic | Link::Softmax) => "log odds",
        _ if model_view.is_read_by_path => {
            return "A row inside a fuzzy range blends both sides in proportion.".to_owned();
        }
        (false, Link::Shares) => "probabilities",
        (false, Link::Identity) => "predictions",
    };
    format!("Inside a term's range, a row takes both branches in part and blends their {blended_quantity}.")
}

/// How the sum of a row's points maps to its prediction.
fn describe_total(model_view: &ModelView) -> String {
    let target = model_view.model.target();
    match model_view.get_log_odds_class() {
        Some(class) => {
            let (name, comparison) = (model_view.format_class(class), get_threshold_comparison(class));
            let format_rule =
                |odds: f64| format!(": {comparison} {} means {name}", format_significant(odds.ln()));
            let decision_rule = compute_threshold_odds(target, class).map(format_rule).unwrap_or_default();
            format!("The total is the log odds of {name}{decision_rule}.")
        }
        None if target.kind() == TargetKind::Regression => "The total is the prediction.".to_owned(),
        None if target.costs.is_empty() => "The class with the highest total wins.".to_owned(),
        None => "The class with the highest total is the most probable.".to_owned(),
    }
}

/// One sentence per constraint that the model was fitted under, followed by those on its costs.
pub fn format_constraints_and_costs(model_view: &ModelView) -> Vec<String> {
    let format_constraint =
        |description: &String| format!("Constraint: {}", escape_control_characters(description));
    let constraints = model_view.model.provenance().constraints.iter().map(format_constraint);
    constraints.chain(format_cost_notes(model_view.model.target(), model_view.positive_class)).collect()
}

/// The sentence that compares `model` with its teacher, if it had one.
pub fn format_skill_note(model: &Model) -> Option<String> {
    let HeldOutSkill { model: skill, teacher: teacher_skill } = model.provenance().held_out_skill?;
    let measure = if model.target().kind().is_classification() { "skill" } else { "R²" };
    let [skill, teacher_skill] = [skill, teacher_skill].map(|skill| format_number((100.0 * skill).round()));
    Some(format!(
        "On held-out rows its {measure} is about {skill}%; its black-box teacher has {teacher_skill}%."
    ))
}
