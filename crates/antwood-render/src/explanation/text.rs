//! Formatting one row's explanation as plain text.

use antwood_core::explain::{Cell, Change, Explanation, Flip};
use antwood_core::text::format::{escape_control_characters, format_number};

use super::sum_table::SumTable;
use crate::model::description::conditions::{format_boolean, format_class_name};
use crate::model::description::costs::MIN_COST_RULE;
use crate::model::description::model_view::ModelView;
use crate::model::description::number_format::format_probability;

const MAX_LISTED_COUNTERFACTUALS: usize = 5;

/// The prediction, the table of contributions and the counterfactuals of `explanation`.
pub fn format_explanation(model_view: &ModelView, explanation: &Explanation) -> String {
    let target = model_view.model.target();
    let prediction = match &explanation.prediction {
        Cell::Text(class) => format_predicted_class(model_view, class, explanation.probabilities[class]),
        Cell::Number(value) => model_view.precision.format_value(*value),
        Cell::Missing => String::new(),
    };
    let mut lines = vec![format!("{}: {prediction}", escape_control_characters(&target.name))];
    if target.stated_costs.is_some() {
        lines.push(
            "The prediction is set to meet the model's floor, and need not be the most probable.".to_owned(),
        );
    } else if !target.costs.is_empty() {
        lines.push(MIN_COST_RULE.to_owned());
    }
    append_contributions(&mut lines, model_view, explanation);
    append_counterfactuals(&mut lines, model_view, explanation);
    lines.join("\n") + "\n"
}

fn append_contributions(lines: &mut Vec<String>, model_view: &ModelView, explanation: &Explanation) {
    let reasons = &explanation.reasons;
    let SumTable { addends, total, measure } = SumTable::new(model_view, explanation);
    let width = addends.iter().chain([&total]).map(String::len).max().unwrap_or(0);
    lines.push(format!("\n  {:>width$}  at the start", addends[0]));
    for (reason, addend) in reasons.iter().zip(&addends[1..]) {
        let values = reason
            .columns
            .iter()
            .zip(&reason.values)
            .map(|(column, cell)| format_column_value(model_view, column, cell));
        // The clamp has no columns, so its condition is its label.
        let values = if reason.columns.is_empty() {
            reason.conditions.concat()
        } else {
            values.collect::<Vec<_>>().join(", ")
        };
        lines.push(format!("  {addend:>width$}  {values}"));
        let conditions = reason.conditions.iter().filter(|&condition| *condition != values);
        lines.extend(conditions.map(|condition| format!("  {:width$}    {condition}", "")));
    }
    lines.push(format!("  {}\n  {total:>width$}  {}", "─".repeat(width), measure));
}

fn append_counterfactuals(lines: &mut Vec<String>, model_view: &ModelView, explanation: &Explanation) {
    let (is_exhaustive, has_other_classes) =
        (explanation.flips_are_exhaustive, explanation.probabilities.len() > 1);
    if let [smallest, others @ ..] = &explanation.flips[..] {
        let qualifier = if is_exhaustive { "" } else { " found" };
        lines.push(format!("\nThe smallest change{qualifier} that gives another prediction:"));
        lines.push(format_counterfactual(model_view, smallest));
        lines.extend((!others.is_empty()).then(|| "Or any one of these:".to_owned()));
        lines.extend(
            others
                .iter()
                .take(MAX_LISTED_COUNTERFACTUALS - 1)
                .map(|other| format_counterfactual(model_view, other)),
        );
    } else if has_other_classes && is_exhaustive {
        lines.push("\nNo other known values give another prediction.".to_owned());
    } else if has_other_classes {
        lines.push(
            "\nNo change that was tried gives another prediction, but there were too many to try all."
                .to_owned(),
        );
    }
}

fn format_predicted_class(model_view: &ModelView, class: &str, probability: f64) -> String {
    let model = model_view.model;
    let probability_label = match model_view.positive_class {
        Some(positive_class) if model.target().classes[positive_class] == class => {
            model_view.format_risk(probability)
        }
        Some(_) => model_view.format_risk(1.0 - probability),
        None => format!("probability {}", format_probability(probability, model.link())),
    };
    format!("{} ({probability_label})", format_class_name(class))
}

fn format_cell(model_view: &ModelView, column: &str, cell: &Cell) -> String {
    match cell {
        &Cell::Number(value @ (0.0 | 1.0)) if model_view.binary_columns.contains(column) => {
            format_boolean(value == 1.0).to_owned()
        }
        Cell::Missing => "missing".to_owned(),
        Cell::Number(value) => format_number(*value),
        Cell::Text(text) if text == "missing" || text.contains(',') => {
            format!("\"{}\"", escape_control_characters(text))
        }
        Cell::Text(text) => escape_control_characters(text),
    }
}

fn format_column_value(model_view: &ModelView, column: &str, cell: &Cell) -> String {
    format!("{} is {}", escape_control_characters(column), format_cell(model_view, column, cell))
}

fn format_counterfactual(model_view: &ModelView, counterfactual: &Flip) -> String {
    let format_change = |Change { column, from, to }: &Change| match from {
        Some(from) => {
            let [from, to] = [from, to].map(|cell| format_cell(model_view, column, cell));
            format!("{} from {from} to {to}", escape_control_characters(column))
        }
        None => format!("{} (not asked)", format_column_value(model_view, column, to)),
    };
    let changes: Vec<String> = counterfactual.changes.iter().map(format_change).collect();
    let prediction =
        format_predicted_class(model_view, &counterfactual.prediction, counterfactual.probability);
    format!("  {} → {prediction}", changes.join(", and "))
}
