//! The numbers of an explanation as they are printed: toward the positive class, and rounded so that they sum.

use antwood_core::explain::{Cell, Explanation};
use antwood_core::text::format::format_significant;
use antwood_core::{Link, Model};

use crate::model::description::model_view::ModelView;
use crate::model::description::number_format::count_percent_decimals;
use crate::model::description::rounding::round_to_total;

const LOG_ODDS_DECIMALS: usize = 3;

/// Whether a class's `score` is its `probability`, which it is not if the link has to normalize the scores.
pub fn is_score_a_probability(model: &Model, score: f64, probability: f64) -> bool {
    model.link() == Link::Shares && (score - probability).abs() < 1e-9
}

pub struct SumTable {
    /// The start, and then the signed points of each reason.
    pub addends: Vec<String>,
    pub total: String,
    /// What the total is.
    pub measure: String,
}

impl SumTable {
    pub fn new(model_view: &ModelView, explanation: &Explanation) -> Self {
        let (model, mut total, mut measure) =
            (model_view.model, explanation.score, explanation.measure.clone());
        let points = explanation.reasons.iter().map(|reason| reason.points);
        let mut addends: Vec<f64> = [explanation.start].into_iter().chain(points).collect();
        let Cell::Text(predicted_class) = &explanation.prediction else {
            let decimal_count = (-model_view.precision.find_exponent(total)).max(0) as usize;
            return Self::from_numbers(&addends, total, decimal_count, "", measure);
        };
        let is_probability = is_score_a_probability(model, total, explanation.probabilities[predicted_class]);
        if let Some(class) =
            model_view.positive_class.filter(|_| is_probability || model.link() != Link::Shares)
        {
            // An explanation's score favors the predicted class.
            if model.target().classes[class] != *predicted_class {
                let complement_sum = f64::from(is_probability);
                addends.iter_mut().for_each(|addend| *addend = -*addend);
                (addends[0], total) = (complement_sum + addends[0], complement_sum - total);
            }
            let quantity = if is_probability { "risk" } else { "log odds" };
            measure = format!("{quantity} of {}", model_view.format_class(class));
        }
        if is_probability {
            addends.iter_mut().for_each(|addend| *addend *= 100.0);
            Self::from_numbers(&addends, 100.0 * total, count_percent_decimals(total), "%", measure)
        } else {
            Self::from_numbers(&addends, total, LOG_ODDS_DECIMALS, "", measure)
        }
    }

    fn from_numbers(addends: &[f64], total: f64, decimal_count: usize, unit: &str, measure: String) -> Self {
        let scale = 10_f64.powi(decimal_count as i32);
        let magnitude = addends.iter().fold(total.abs(), |max, addend| max.max(addend.abs()));
        let (mut addends, total): (Vec<String>, _) = if decimal_count <= 12 && magnitude * scale < 1e14 {
            let scaled_addends: Vec<f64> = addends.iter().map(|addend| addend * scale).collect();
            let scaled_total = (total * scale).round();
            let rounded_addends = round_to_total(&scaled_addends, scaled_total, |_| f64::MIN..=f64::MAX);
            // Adding 0.0 converts -0.0 to 0.0.
            let format_scaled = |scaled: f64| format!("{:.decimal_count$}{unit}", scaled / scale + 0.0);
            (rounded_addends.into_iter().map(format_scaled).collect(), format_scaled(scaled_total))
        } else {
            let format_extreme = |&value: &f64| format_significant(value) + unit;
            (addends.iter().map(format_extreme).collect(), format_extreme(&total))
        };
        addends[1..]
            .iter_mut()
            .filter(|addend| !addend.starts_with('-'))
            .for_each(|addend| addend.insert(0, '+'));
        Self { addends, total, measure }
    }
}
