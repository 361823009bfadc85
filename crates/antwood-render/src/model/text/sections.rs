//! The sections that every plain text view has.

use crate::model::description::legend::{format_constraints_and_costs, format_skill_note};
use crate::model::description::model_view::ModelView;

/// The model's title, `body`, `legend`, its constraints and costs, and its skill, separated by blank lines.
pub fn join_sections(model_view: &ModelView, body: &[String], legend: &[String]) -> String {
    let constraints = format_constraints_and_costs(model_view);
    let skill = format_skill_note(model_view.model).unwrap_or_default();
    let sections =
        [model_view.format_title(), body.join("\n"), legend.join("\n"), constraints.join("\n"), skill];
    sections.into_iter().filter(|section| !section.is_empty()).collect::<Vec<_>>().join("\n\n") + "\n"
}
