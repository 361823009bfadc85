//! The chart of held-out score against model size, with a tab for each candidate's tree.

use antwood_core::diagnostics::OptionSyntax;
use antwood_learn::evaluate::{Candidate, Comparison, Measure};
use antwood_render::graphics::{Axis, Chart, Color, Picture, Point, ReferenceLine, Series, SeriesStyle, Tag};
use antwood_render::model::draw_tree_picture;

use super::format::{describe_candidate, format_fit_options, format_score, get_metric_name, is_percentage};
use crate::document::{Block, Document, Tab, TabGroup, Tabs};

/// A larger tree is unreadable, and would make the page slow.
const MAX_DRAWN_NODES: usize = 400;

/// The candidates of one family, each with its index in the comparison.
type Family<'a> = Vec<(usize, &'a Candidate)>;

pub fn add_size_curve<'a>(document: &mut Document<'a>, comparison: &'a Comparison, syntax: OptionSyntax) {
    let caption = "Choose a point, or a size limit below, to see that model. The bar is one standard error.";
    document.push(Block::from_picture(|| draw_size_curve(comparison), caption));
    // The buttons reach a candidate whose point is hidden by another.
    let build_group = |family: Family<'a>| TabGroup {
        label: family[0].1.family.clone(),
        tabs: family
            .into_iter()
            .map(|(index, candidate)| build_tab(index, candidate, comparison.measure, syntax))
            .collect(),
    };
    let groups = group_by_family(&comparison.candidates).into_iter().map(build_group).collect();
    document.push(Block::Tabs(Tabs { groups, selected_id: format_tab_id(comparison.recommended) }));
}

fn group_by_family(candidates: &[Candidate]) -> Vec<Family<'_>> {
    let indexed: Vec<_> = candidates.iter().enumerate().collect();
    indexed.chunk_by(|(_, left), (_, right)| left.family == right.family).map(Vec::from).collect()
}

fn format_tab_id(candidate_index: usize) -> String {
    format!("model-{candidate_index}")
}

fn summarize_candidate(candidate: &Candidate, metric: Measure) -> String {
    let [held_out, training] =
        [&candidate.scores, &candidate.training].map(|scores| format_score(scores, metric));
    let (description, metric_name) = (describe_candidate(candidate), get_metric_name(metric));
    format!("{description}: {metric_name} {held_out} held out, {training} in training")
}

fn build_tab(index: usize, candidate: &Candidate, metric: Measure, syntax: OptionSyntax) -> Tab<'_> {
    let origin = format!("fitted on all rows with {}", format_fit_options(&candidate.recipe, syntax));
    let tree = if candidate.model.nodes().len() <= MAX_DRAWN_NODES {
        Block::from_picture(|| draw_tree_picture(&candidate.model), format!("This is the model {origin}."))
    } else {
        Block::Paragraph(vec![format!("The model {origin} is too large to draw here.")])
    };
    Tab {
        id: format_tab_id(index),
        label: candidate.recipe.limit.map_or("any".to_owned(), |limit| limit.to_string()),
        blocks: vec![Block::Heading(summarize_candidate(candidate, metric)), tree],
    }
}

fn draw_size_curve(comparison: &Comparison) -> Picture {
    let &Comparison { measure: metric, ref candidates, best, recommended, .. } = comparison;
    let build_point = |&(index, candidate): &(usize, &Candidate)| {
        let (score, standard_error) = (candidate.scores[&metric], candidate.standard_error);
        Point {
            error_range: (index == best).then_some((score - standard_error, score + standard_error)),
            tag: Tag::new(format_tab_id(index), summarize_candidate(candidate, metric)),
            ..Point::new(candidate.conditions, score)
        }
    };
    let build_series = |(family_index, family): (usize, &Family)| {
        let Candidate { family: name, is_ceiling, .. } = family[0].1;
        let (colour, stroke) = if *is_ceiling {
            (Color::MUTED, SeriesStyle::Points)
        } else {
            (Color::from_palette(family_index), SeriesStyle::LineWithPoints)
        };
        Series::new(name, colour, stroke, family.iter().map(build_point).collect())
    };
    let x_axis = Axis::new_integer("conditions used, on average").with_included_values(&[0.0]);
    let y_axis = Axis {
        is_percent: is_percentage(metric),
        ..Axis::new(&format!("held-out {}", get_metric_name(metric)))
    };
    let chart = Chart {
        size: (820.0, 340.0),
        series: group_by_family(candidates).iter().enumerate().map(build_series).collect(),
        x_reference_lines: vec![ReferenceLine::new(candidates[recommended].conditions, "recommended")],
        y_reference_lines: vec![ReferenceLine::new(comparison.constant[&metric], "best constant")],
        ..Chart::new(x_axis, y_axis)
    };
    Picture::new("Quality against size", &chart.draw())
}
