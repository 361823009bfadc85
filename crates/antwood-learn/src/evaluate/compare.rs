//! Compares held-out scores against model size, for several learners on the same folds.

use antwood_core::diagnostics::{Message, Warnings, option};
use antwood_core::options::Options;
use antwood_core::text::format::quote_text;
use antwood_core::{Error, Result, Table, Target, declare_options, message};
use rayon::prelude::*;
use serde::Serialize;

use super::cross_validation::CrossValidation;
use super::fitted_candidates::{Candidate, fit_candidates};
use super::folds::Design;
use super::learner_sweep::{has_structure_options, list_sweeps};
use super::metrics::{Measure, Scores};
use super::options::EvaluateOptions;
use crate::control::Control;
use crate::options::{FitOptions, Learner};
use crate::threads::run_on_thread_pool;

declare_options! {
    /// The learners to compare, and the metric that ranks them.
    pub struct CompareOptions {
        /// The metric that ranks the models
        /// [default: cost if there are costs, and otherwise accuracy or rmse]
        measure: Option<Measure> as "NAME",
        /// Another learner to try; may be repeated
        also: Vec<Learner> as "LEARNER",
    }
}

/// The trade-off between model size and held-out score, for several learners.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Comparison {
    /// The target's name.
    pub target: String,
    /// The validation scheme.
    pub design: Design,
    /// The number of rows that were scored.
    pub rows: usize,
    /// The metric that ranks the candidates.
    pub measure: Measure,
    /// The candidates, grouped by family, in ascending order of size within each.
    pub candidates: Vec<Candidate>,
    /// The index of the candidate with the best score. The reference model is excluded from this and from the
    /// recommendation if the options restrict the learner, the shape or the size.
    pub best: usize,
    /// The index of the candidate with the fewest conditions within one standard error of the best.
    pub recommended: usize,
    /// The baseline: the scores of the best constant prediction, as in [`Evaluation`](super::Evaluation).
    pub constant: Scores,
    /// The class that the baseline predicts.
    pub constant_class: Option<String>,
    /// One-line warnings.
    pub notes: Vec<String>,
}

/// Cross-validates each learner, shape and size on the same folds, and recommends the smallest that is
/// within one standard error of the best.
///
/// `options` apply to every candidate, with `max_conditions` as the largest size. A learner that does not
/// take one of them is skipped with a warning.
pub fn compare(
    table: &Table,
    target: &str,
    options: &FitOptions,
    evaluate_options: &EvaluateOptions,
    compare_options: &CompareOptions,
    control: Control,
) -> Result<Comparison> {
    options.check_ranges()?;
    let mut warnings = Warnings::default();
    let validation = CrossValidation::new(table, target, options, evaluate_options, &mut warnings)?;
    let targets = &validation.all_targets;
    let metric = select_ranking_metric(compare_options.measure, &targets.target)?;
    let sweeps = list_sweeps(&validation.options, &compare_options.also, targets.kind(), &mut warnings)?;
    let (candidates, row_count, baseline) = run_on_thread_pool(options.threads, || {
        let fitted = fit_candidates(&validation, &sweeps, control, &mut warnings)?;
        let held_out = validation.score_models(&fitted[0].fold_models)?.held_out;
        let candidates = fitted.into_par_iter().map(|fitted| fitted.into_candidate(&validation, metric));
        Ok((
            candidates.collect::<Result<Vec<_>>>()?,
            held_out.observation_count(),
            held_out.compute_baseline(),
        ))
    })?;
    let (best, recommended) = select_candidates(&candidates, metric, !has_structure_options(options));
    Ok(Comparison {
        target: target.to_owned(),
        design: validation.folds.scheme,
        rows: row_count,
        measure: metric,
        candidates,
        best,
        recommended,
        constant: baseline.scores,
        constant_class: baseline.class,
        notes: warnings.to_notes(options.option_syntax),
    })
}

fn select_ranking_metric(requested: Option<Measure>, target: &Target) -> Result<Measure> {
    let applicable = Measure::list_applicable(target);
    let metric = requested.unwrap_or(applicable[0]);
    if applicable.contains(&metric) {
        return Ok(metric);
    }
    let mut hint =
        message!("choose one of ", Message::join(applicable.iter().map(|metric| metric.word()), ", "));
    if metric == Measure::Cost && target.kind().is_classification() {
        hint = message!("give ", option("cost"), ", or ", hint);
    }
    let (metric, target_name) = (option("measure").with_value(metric.word()), quote_text(&target.name));
    Err(Error::usage(message!(metric, " does not apply to {target_name}")).and(hint))
}

/// The indices of the best candidate, and of the one that the one-standard-error rule recommends. Ties go
/// to the first.
fn select_candidates(
    candidates: &[Candidate],
    metric: Measure,
    is_reference_eligible: bool,
) -> (usize, usize) {
    let loss_sign = if metric.is_gain() { -1.0 } else { 1.0 };
    let get_loss = |index: usize| candidates[index].scores[&metric] * loss_sign;
    let compare_losses = |a: &usize, b: &usize| get_loss(*a).total_cmp(&get_loss(*b));
    let compare_sizes =
        |a: &usize, b: &usize| candidates[*a].conditions.total_cmp(&candidates[*b].conditions);
    let eligible =
        (0..candidates.len()).filter(|&index| is_reference_eligible || !candidates[index].is_ceiling);
    let best = eligible.clone().min_by(|a, b| compare_losses(a, b).then(compare_sizes(a, b))).unwrap_or(0);
    let recommended = eligible
        .filter(|&index| get_loss(index) <= get_loss(best) + candidates[best].standard_error)
        .min_by(|a, b| compare_sizes(a, b).then(compare_losses(a, b)));
    (best, recommended.unwrap_or(best))
}
