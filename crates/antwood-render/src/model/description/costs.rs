//! Formatting a model's misclassification costs.

use antwood_core::text::format::format_significant;
use antwood_core::{Target, TargetKind};

use super::conditions::format_class_name;
use super::number_format::format_cost;

const MAX_LISTED_COSTS: usize = 12;
/// The decision rule of a model with costs.
pub const MIN_COST_RULE: &str =
    "The prediction is the class with the least expected cost, which need not be the most probable.";

/// For a binary `target`, the odds of the class `positive` at which the prediction changes, if it ever does.
pub fn compute_threshold_odds(target: &Target, positive: usize) -> Option<f64> {
    let [false_positive_cost, false_negative_cost] =
        [1 - positive, positive].map(|actual| target.cost(actual, 1 - actual) - target.cost(actual, actual));
    (false_positive_cost > 0.0 && false_negative_cost > 0.0)
        .then(|| false_positive_cost / false_negative_cost)
}

/// How a risk compares with its threshold where the class `positive` is predicted. The first class wins a tie.
pub fn get_threshold_comparison(positive: usize) -> &'static str {
    if positive == 0 { "at least" } else { "above" }
}

/// Sentences on the costs of `target` and the decision rule that they imply. Unit costs give none.
pub fn format_cost_notes(target: &Target, positive_class: Option<usize>) -> Vec<String> {
    if target.costs.is_empty() {
        return Vec::new();
    }
    // A metric constraint replaces `costs`, and the user's own are then in `stated_costs`.
    let (user_target, has_metric_constraint) = (target.as_stated(), target.stated_costs.is_some());
    let threshold = positive_class.and_then(|class| Some((class, compute_threshold_odds(target, class)?)));
    let decision_rule = match (threshold, has_metric_constraint) {
        (Some((class, odds)), _) => format!(
            "{} the prediction is {} if the risk is {} {}%.",
            if has_metric_constraint { "To meet its floor," } else { "So" },
            format_class_name(&target.classes[class]),
            get_threshold_comparison(class),
            format_significant(100.0 / (1.0 + 1.0 / odds))
        ),
        (None, true) => {
            format!(
                "To meet its floor, it predicts the class that is cheapest if {}.",
                format_cost_matrix(target)
            )
        }
        (None, false) => MIN_COST_RULE.to_owned(),
    };
    let user_costs =
        (!user_target.costs.is_empty()).then(|| format!("Costs: {}.", format_cost_matrix(&user_target)));
    user_costs.into_iter().chain([decision_rule]).collect()
}

/// The costs of `target` as a list of clauses. A row whose errors all cost the same takes one clause.
fn format_cost_matrix(target: &Target) -> String {
    let class_count = target.classes.len();
    let format_class = |class: usize| format_class_name(&target.classes[class]);
    let (mut row_clauses, mut cell_clauses, mut has_unlisted_unit_cost) = (Vec::new(), Vec::new(), false);
    for (actual, costs) in target.costs.iter().enumerate() {
        let mut error_costs =
            (0..class_count).filter(|&predicted| predicted != actual).map(|predicted| costs[predicted]);
        let first_cost = error_costs.next().unwrap_or(1.0);
        let is_uniform = class_count > 2 && first_cost != 1.0 && error_costs.all(|cost| cost == first_cost);
        if is_uniform {
            let prefix = if row_clauses.is_empty() { "an error costs " } else { "" };
            row_clauses.push(format!(
                "{prefix}{} when the truth is {}",
                format_cost(first_cost),
                format_class(actual)
            ));
        }
        for (predicted, &cost) in costs.iter().enumerate() {
            let is_error = predicted != actual;
            if is_uniform && is_error {
                continue;
            }
            if cost != f64::from(is_error) || (target.kind() == TargetKind::Binary && is_error) {
                cell_clauses.push(format!(
                    "predicting {} when the truth is {} costs {}",
                    format_class(predicted),
                    format_class(actual),
                    format_cost(cost)
                ));
            } else {
                has_unlisted_unit_cost |= is_error;
            }
        }
    }
    let mut clauses = [row_clauses, cell_clauses].concat();
    if clauses.len() > MAX_LISTED_COSTS {
        clauses.truncate(MAX_LISTED_COSTS);
        clauses.push("the model file lists the rest".to_owned());
    } else if has_unlisted_unit_cost {
        clauses.push(format!("any {}error costs 1", if clauses.is_empty() { "" } else { "other " }));
    }
    clauses.join("; ")
}
