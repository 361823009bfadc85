//! Formats metrics, validation schemes and candidates.

use antwood_core::diagnostics::{Message, OptionSyntax, option};
use antwood_core::text::format::{
    PercentRounding, format_count, format_percent, format_significant, insert_thousands_separators,
};
use antwood_learn::evaluate::{Candidate, Design, Interval, Measure, Recipe, Scores};

/// Stands for a value that is undefined on the evaluated rows.
pub const NOT_AVAILABLE: &str = "n/a";

pub fn format_title(target: &str, design: &Design, row_count: usize) -> String {
    let (fold_count, rows) = (design.folds, format_count(row_count, "row"));
    let scheme = match &design.time {
        _ if fold_count == 0 => format!("a fitted model tested on {rows}"),
        None => format!("{fold_count}-fold cross-validation on {rows}"),
        Some(time) => format!("{rows} in {fold_count} periods of {time}, each predicted from earlier rows"),
    };
    let grouping = design.group.as_ref().map(|group| format!(", grouped by {group}"));
    format!("{target}: {scheme}{}", grouping.unwrap_or_default())
}

pub fn get_metric_name(metric: Measure) -> &'static str {
    match metric {
        Measure::Cost => "cost per row",
        Measure::Accuracy => "accuracy",
        Measure::BalancedAccuracy => "balanced accuracy",
        Measure::Auc => "AUC",
        Measure::LogLoss => "log loss",
        Measure::Rmse => "RMSE",
        Measure::Mae => "MAE",
        Measure::R2 => "R²",
    }
}

pub fn is_percentage(metric: Measure) -> bool {
    matches!(metric, Measure::Accuracy | Measure::BalancedAccuracy)
}

/// `proportion` as a percentage with one decimal.
pub fn format_proportion(proportion: f64) -> String {
    format_percent(proportion, PercentRounding::OneDecimal)
}

pub fn format_metric(metric: Measure, value: f64) -> String {
    match metric {
        _ if is_percentage(metric) => format_proportion(value),
        Measure::Rmse | Measure::Mae => format_significant(value),
        _ if value.abs() >= 100.0 || metric == Measure::Cost && value < 0.01 => format_significant(value),
        // Adding 0 turns -0 into 0.
        _ => format!("{:.3}", (value * 1e3).round() / 1e3 + 0.0),
    }
}

pub fn format_score(scores: &Scores, metric: Measure) -> String {
    scores.get(&metric).map_or(NOT_AVAILABLE.to_owned(), |&value| format_metric(metric, value))
}

pub fn format_interval(interval: Option<Interval>, format_bound: impl Fn(f64) -> String) -> String {
    interval.map_or(NOT_AVAILABLE.to_owned(), |Interval { low, high }| {
        format!("{} to {}", format_bound(low), format_bound(high))
    })
}

/// A total weight, which is usually a row count.
pub fn format_weight(weight: f64) -> String {
    if (1e3..1e15).contains(&weight) {
        insert_thousands_separators(&weight.round().to_string())
    } else {
        format_significant(weight)
    }
}

/// What the constant baseline predicts. `class` is `None` for regression.
pub fn format_baseline_prediction(class: Option<&str>) -> String {
    class.map_or("the mean (for MAE, the median)".to_owned(), |class| format!("\"{class}\""))
}

/// The family and size of `candidate`, such as `ant tree with 4.6 conditions on average`.
pub fn describe_candidate(candidate: &Candidate) -> String {
    let Candidate { family, conditions, .. } = candidate;
    if conditions.fract() == 0.0 {
        format!("{family} with {}", format_count(*conditions as usize, "condition"))
    } else {
        format!("{family} with {conditions:.1} conditions on average")
    }
}

/// The fit options that reproduce `recipe`, in `syntax`.
pub fn format_fit_options(recipe: &Recipe, syntax: OptionSyntax) -> String {
    let model_options = [
        Some(option("learner").with_value(recipe.learner)),
        recipe.shape.map(|shape| option("shape").with_value(shape)),
        recipe.crisp.then(|| option("crisp").with_value(true)),
        recipe.limited_by.zip(recipe.limit).map(|(name, limit)| option(name).with_value(limit)),
        recipe.group.as_ref().map(|column| option("group").with_value(column)),
        recipe.time.as_ref().map(|column| option("time").with_value(column)),
    ];
    let is_only_ignored =
        |&column: &&String| !recipe.group.iter().chain(&recipe.time).any(|other| other == column);
    let ignored_columns =
        recipe.ignore.iter().filter(is_only_ignored).map(|column| option("ignore").with_value(column));
    Message::join(model_options.into_iter().flatten().chain(ignored_columns), syntax.separator).format(syntax)
}
