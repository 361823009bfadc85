//! The hint for a model that is far less accurate than its teacher.

use antwood_core::diagnostics::option;

use crate::{FitOptions, HeldOutSkill, Link, Model, Shape, message};

/// A model is far behind if it lacks more than this much skill, and more than this fraction of the teacher's.
const MAX_SKILL_DEFICIT: f64 = 0.05;
const MAX_RELATIVE_SKILL_DEFICIT: f64 = 0.1;

/// A line that suggests other options, if `model`, fitted with `options`, is far behind its teacher on
/// held-out rows.
pub fn format_fit_hint(model: &Model, options: &FitOptions) -> Option<String> {
    let HeldOutSkill { model: skill, teacher: teacher_skill } = model.provenance().held_out_skill?;
    if teacher_skill - skill <= MAX_SKILL_DEFICIT.max(MAX_RELATIVE_SKILL_DEFICIT * teacher_skill) {
        return None;
    }
    // Without conditions, only the link or the range shows that the alternating shape was fitted.
    let has_additive_output =
        matches!(model.link(), Link::Logistic | Link::Softmax) || model.target().range.is_some();
    let suggestion = if model.is_alternating() || model.conditions() == 0 && has_additive_output {
        message!(
            "allow more conditions with a larger ",
            option("max_conditions"),
            " or a smaller ",
            option("condition_penalty")
        )
    } else {
        message!("try ", option("shape").with_value(Shape::Alternating.word()))
    };
    Some(message!("the model is far behind its teacher; ", suggestion).format(options.option_syntax))
}
