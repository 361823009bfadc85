//! Checks that each variable's value is consistent with its range and its distribution.

use antwood_core::diagnostics::Message;
use antwood_core::text::format::quote_text;
use antwood_core::{Result, message};

use crate::definition::Definition;
use crate::distribution::Distribution;
use crate::inputs::{FormulaEvaluator, INPUT_TOLERANCE, format_rounded};
use crate::suggestions::format_names;

/// In standard deviations from the mean. A median lies within 1 and a single mode within √3, so either is
/// accepted as the value.
const ERROR_Z_SCORE: f64 = 2.0;
const WARNING_Z_SCORE: f64 = 0.5;

/// Checks the file's own values, since an option may set a variable to anything. Returns a warning if a value
/// is more than `WARNING_Z_SCORE` from its distribution's mean.
pub fn check_variables(definition: &Definition) -> Result<Option<Message>> {
    let variable_count = definition.variables.len();
    let mut evaluator = FormulaEvaluator::new(definition, vec![0.0; variable_count]);
    evaluator.evaluate_variables(&vec![None; variable_count], None)?;
    let mut off_centre_names = Vec::new();
    for (index, variable) in definition.variables.iter().enumerate() {
        let value = evaluator.variables[index];
        let tolerance = INPUT_TOLERANCE * value.abs();
        let create_error = |conflict: String| {
            let (name, value) = (quote_text(&variable.name), format_rounded(value));
            let message = format!("{name} is {value}, {conflict}; correct one of them");
            definition.file.create_error(variable.offset, message)
        };
        let bounds = variable.distribution.as_ref().and_then(Distribution::get_bounds);
        for [low, high] in bounds.iter().chain(&variable.range) {
            let (low, high) = (evaluator.evaluate_formula(low)?, evaluator.evaluate_formula(high)?);
            if low < high && !(low - tolerance..=high + tolerance).contains(&value) {
                let [low, high] = [low, high].map(format_rounded);
                return Err(create_error(format!("outside its own range of {low} to {high}")));
            }
        }
        let Some(distribution) = &variable.distribution else { continue };
        let parameters = evaluator.evaluate_parameters(distribution)?;
        let mean = distribution.compute_value(parameters, None);
        let mean = mean.map_err(|message| definition.file.create_error(variable.offset, message))?;
        let (deviation, sd) = ((value - mean).abs() - tolerance, distribution.compute_sd(parameters));
        if deviation > ERROR_Z_SCORE * sd {
            let mean = format_rounded(mean);
            return Err(create_error(format!(
                "over {ERROR_Z_SCORE} sd from its distribution's mean of {mean}"
            )));
        }
        off_centre_names.extend((deviation > WARNING_Z_SCORE * sd).then_some(&*variable.name));
    }
    let prefix = "Monte Carlo may disagree with the advice: the distribution's mean is not the value of";
    Ok((!off_centre_names.is_empty()).then(|| message!("{prefix} ", format_names(off_centre_names, ", "))))
}
