//! The sections of a comparison's report.

use antwood_core::diagnostics::OptionSyntax;
use antwood_core::text::format::format_count;
use antwood_learn::evaluate::{Candidate, Comparison, Measure};

use super::format::{
    describe_candidate, format_baseline_prediction, format_fit_options, format_metric, format_score,
    get_metric_name,
};
use super::size_curve::add_size_curve;
use crate::document::{Block, Document, Table, build_row};

pub fn add_sections<'a>(document: &mut Document<'a>, comparison: &'a Comparison, syntax: OptionSyntax) {
    // A terminal shows the end of the text, and a browser the top of the page, so the recommendation
    // follows the table in one and precedes it in the other.
    let table = build_candidate_table(comparison);
    document.push_text_only(table.clone());
    document.push(build_recommendation(comparison, syntax));
    let model_text = antwood_render::to_text(&comparison.candidates[comparison.recommended].model);
    document.push_text_only(Block::Preformatted(model_text.lines().map(str::to_owned).collect()));
    add_size_curve(document, comparison, syntax);
    document.push_html_only(Block::Heading("Every model".to_owned()));
    document.push_html_only(table);
}

fn build_candidate_table(comparison: &Comparison) -> Table {
    let &Comparison { measure: metric, ref candidates, constant: ref baseline, .. } = comparison;
    let other_metrics: Vec<Measure> = baseline.keys().copied().filter(|&other| other != metric).collect();
    let format_other_scores = |scores| other_metrics.iter().map(move |&other| format_score(scores, other));

    let other_names = other_metrics.iter().map(|&other| get_metric_name(other).replace(" accuracy", ""));
    let header = build_row(
        ["", "limit", "conditions", get_metric_name(metric), "± s.e.", "training"],
        other_names.chain([String::new()]),
    );
    let mut rows = vec![build_row(
        ["best constant", "", "0.0", &format_score(baseline, metric), "", ""],
        format_other_scores(baseline),
    )];
    for (index, candidate) in candidates.iter().enumerate() {
        let marker = match (index == comparison.recommended, index == comparison.best) {
            (true, true) => "← recommended, best",
            (true, false) => "← recommended",
            (false, true) => "← best",
            (false, false) => "",
        };
        rows.push(build_row(
            [
                &candidate.family,
                &candidate.recipe.limit.map(|limit| limit.to_string()).unwrap_or_default(),
                &format!("{:.1}", candidate.conditions),
                &format_score(&candidate.scores, metric),
                &format_metric(metric, candidate.standard_error),
                &format_score(&candidate.training, metric),
            ],
            format_other_scores(&candidate.scores).chain([marker.to_owned()]),
        ));
    }
    let marker_column = header.len() - 1;
    Table::new(header, rows).with_numeric_columns(1..marker_column)
}

fn build_recommendation(comparison: &Comparison, syntax: OptionSyntax) -> Block<'static> {
    let &Comparison { measure: metric, ref candidates, constant: ref baseline, .. } = comparison;
    let (recommended, best) = (&candidates[comparison.recommended], &candidates[comparison.best]);
    let format_held_out_score = |candidate: &Candidate| format_score(&candidate.scores, metric);
    // Positive if the best candidate is better than `score`.
    let compute_margin =
        |score: f64| (best.scores[&metric] - score) * if metric.is_gain() { 1.0 } else { -1.0 };

    let mut sentences = vec![format!(
        "Recommended: {}, at {} {}.",
        describe_candidate(recommended),
        get_metric_name(metric),
        format_held_out_score(recommended)
    )];
    sentences.push(if comparison.best == comparison.recommended {
        "It is the best, and no smaller model is within one standard error of it.".to_owned()
    } else {
        format!(
            "It is the smallest within one standard error of the best: {}, at {} ± {}.",
            describe_candidate(best),
            format_held_out_score(best),
            format_metric(metric, best.standard_error)
        )
    });
    if let Some(reference) = candidates.last()
        && reference.is_ceiling
        && comparison.best + 1 < candidates.len()
    {
        let is_better = compute_margin(reference.scores[&metric]) < 0.0;
        let caveat = if is_better { ", but the options rule it out" } else { "" };
        let score = format_held_out_score(reference);
        sentences.push(format!("The ceiling, a large alternating model, scores {score}{caveat}."));
    }
    // A constant prediction seldom meets a minimum sensitivity or precision, so it is then no baseline.
    if recommended.floors.is_empty() {
        let prediction = format_baseline_prediction(comparison.constant_class.as_deref());
        let is_significant = compute_margin(baseline[&metric]) > 2.0 * best.standard_error;
        let caveat = if is_significant { "" } else { ", and no model is clearly better than that" };
        sentences.push(format!(
            "Always predicting {prediction} scores {}{caveat}.",
            format_score(baseline, metric)
        ));
    }
    sentences.extend(recommended.floors.iter().cloned());
    sentences.push(format!(
        "Fitted on all rows with {}, the recommended model has {}.",
        format_fit_options(&recommended.recipe, syntax),
        format_count(recommended.model.conditions(), "condition")
    ));
    Block::Paragraph(sentences)
}
