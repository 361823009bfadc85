//! The charts of an analysis. Each function returns `None` if the analysis lacks the results for its chart.

use antwood_decide::{Analysis, Goal, Line, RiskProfile, Standing, Sweep};
use antwood_render::graphics::{
    Align, Axis, Bar, BarChart, Canvas, Chart, Color, Point, ReferenceLine, Series, SeriesStyle, Tag,
    draw_legend,
};

use super::format::{format_amount, format_strategy, get_value_name};

const MAX_TORNADO_BARS: usize = 30;
const MAX_SENSITIVITY_CHARTS: usize = 8;
/// A sensitivity chart with more switch points marks none.
const MAX_SWITCH_GUIDES: usize = 4;
/// A plane with more strategies labels none.
const MAX_LABELLED_STRATEGIES: usize = 12;

/// A chart, and the notes that explain it.
pub struct Drawing {
    pub canvas: Canvas,
    pub notes: Vec<String>,
}

fn build_value_axis(analysis: &Analysis) -> Axis {
    Axis::new(get_value_name(analysis.rule, analysis.goal))
}

/// The colour of a first alternative, which is the same in every chart.
fn get_alternative_colour(analysis: &Analysis, name: &str) -> Color {
    let mut rejected = analysis.alternatives.iter().filter(|alternative| !alternative.chosen);
    Color::from_palette(
        rejected.position(|alternative| alternative.name == name).map_or(0, |index| index + 1),
    )
}

/// `note`, and a second one if the chart shows only the first `max_variables`.
fn build_sweep_notes(analysis: &Analysis, note: &str, max_variables: usize) -> Vec<String> {
    let variable_count = analysis.sensitivity.len();
    let truncation_note = (variable_count > max_variables)
        .then(|| format!("These are the {max_variables} variables that matter most, of {variable_count}."));
    [note.to_owned()].into_iter().chain(truncation_note).collect()
}

/// The cumulative distribution of each first alternative's total.
pub fn draw_risk_profiles(analysis: &Analysis) -> Option<Drawing> {
    if analysis.risk.is_empty() {
        return None;
    }
    let (x_label, better_side) =
        if analysis.goal == Goal::Min { ("total cost", "left") } else { ("total", "right") };
    let mut chart = Chart::new(
        Axis::new(x_label),
        Axis::new_percent("chance of this or less").with_included_values(&[0.0, 1.0]),
    );
    let totals = analysis.risk.iter().flat_map(|profile| &profile.outcomes).map(|outcome| outcome.value);
    let (min, max) = (totals.clone().fold(f64::INFINITY, f64::min), totals.fold(f64::NEG_INFINITY, f64::max));
    let build_series = |RiskProfile { alternative, outcomes, .. }: &RiskProfile| {
        let mut points = vec![Point::new(min, 0.0)];
        for outcome in outcomes {
            points
                .push(Point::new(outcome.value, (points[points.len() - 1].y + outcome.probability).min(1.0)));
        }
        points.push(Point::new(max, 1.0));
        let name = alternative.as_deref().unwrap_or_default();
        Series::new(name, get_alternative_colour(analysis, name), SeriesStyle::Steps, points)
    };
    // The best policy is drawn last, so that it is on top.
    chart.series = analysis.risk.iter().rev().map(build_series).collect();
    let note = format!(
        "Each step is a total that can occur, with the best later choices. Further {better_side} is better."
    );
    Some(Drawing { canvas: chart.draw(), notes: vec![note] })
}

pub fn draw_tornado(analysis: &Analysis) -> Option<Drawing> {
    if analysis.sensitivity.is_empty() {
        return None;
    }
    let (base, low_colour, high_colour) = (analysis.value, Color::from_palette(1), Color::from_palette(0));
    let build_bars = |sweep: &Sweep| {
        let label =
            format!("{} ({} to {})", sweep.variable, format_amount(sweep.low), format_amount(sweep.high));
        let mut bars =
            [(sweep.value_at_low, low_colour), (sweep.value_at_high, high_colour)].map(|(end, colour)| Bar {
                color: colour,
                note: format_amount(end),
                ..Bar::from_range(&label, base, end)
            });
        // If both ends are on one side of the base, the shorter bar is drawn over the longer, without a note.
        bars.sort_by(|left, right| (right.to - base).abs().total_cmp(&(left.to - base).abs()));
        if (bars[0].to < base) == (bars[1].to < base) {
            bars[1].note.clear();
        }
        bars
    };
    let bars = analysis.sensitivity.iter().take(MAX_TORNADO_BARS).flat_map(build_bars).collect();
    let mut chart = BarChart::new(build_value_axis(analysis), bars);
    chart.reference_lines.push(ReferenceLine::new(base, &format!("now {}", format_amount(base))));
    let legend =
        draw_legend(&[("at the low end", low_colour), ("at the high end", high_colour)], chart.length);
    let note = "One variable moves at a time, and the policy is the best one for each of its values.";
    Some(Drawing {
        canvas: Canvas::stack_vertically(&[legend, chart.draw_bars()], 8.0, Align::End),
        notes: build_sweep_notes(analysis, note, MAX_TORNADO_BARS),
    })
}

/// A one-way sensitivity chart for each variable.
pub fn draw_sensitivity(analysis: &Analysis) -> Option<Drawing> {
    if analysis.sensitivity.is_empty() {
        return None;
    }
    let sweeps = analysis.sensitivity.iter().take(MAX_SENSITIVITY_CHARTS);
    let charts: Vec<Canvas> = sweeps.map(|sweep| draw_sweep(analysis, sweep)).collect();
    let note = "Each line is a first alternative, with the best later choices. \
                Dashes mark where the best policy changes.";
    Some(Drawing {
        canvas: Canvas::stack_with_wrapping(&charts, 24.0, 990.0),
        notes: build_sweep_notes(analysis, note, MAX_SENSITIVITY_CHARTS),
    })
}

fn draw_sweep(analysis: &Analysis, sweep: &Sweep) -> Canvas {
    let x_axis = Axis::new(&format!("{} (now {})", sweep.variable, format_amount(sweep.base)));
    let mut chart = Chart { size: (380.0, 220.0), ..Chart::new(x_axis, build_value_axis(analysis)) };
    let build_series = |name: &str, values: &[f64]| {
        let points = sweep.points.iter().zip(values).map(|(&x, &y)| Point::new(x, y)).collect();
        Series::new(name, get_alternative_colour(analysis, name), SeriesStyle::Line, points)
    };
    chart.series = if (1..=Color::PALETTE_SIZE).contains(&sweep.lines.len()) {
        sweep.lines.iter().map(|Line { alternative, values }| build_series(alternative, values)).collect()
    } else {
        vec![build_series("", &sweep.values)]
    };
    let mut guides: Vec<ReferenceLine> = sweep
        .switches
        .iter()
        .map(|switch| ReferenceLine::new(switch.at, &format_amount(switch.at)))
        .collect();
    guides.dedup();
    if guides.len() <= MAX_SWITCH_GUIDES {
        chart.x_reference_lines = guides;
    }
    chart.draw().with_padding(0.0, 8.0)
}

/// The strategies, with effect on the x axis and cost on the y axis, or else by the first two criteria.
pub fn draw_strategy_plane(analysis: &Analysis) -> Option<Drawing> {
    let (strategies, criteria) = (&analysis.strategies, &analysis.criteria);
    if strategies.is_empty() {
        return None;
    }
    let (y_index, x_index) = analysis.find_cost_and_effect().unwrap_or((1, 0));
    let mut chart = Chart::new(Axis::new(&criteria[x_index].name), Axis::new(&criteria[y_index].name));
    let (mut efficient_points, mut dominated_points) = (Vec::<Point>::new(), Vec::new());
    for strategy in strategies {
        let description = format_strategy(strategy);
        let mut point = Point::new(strategy.totals[x_index], strategy.totals[y_index]);
        let mut existing_points = efficient_points.iter_mut().chain(&mut dominated_points);
        if let Some(duplicate) = existing_points.find(|other| (other.x, other.y) == (point.x, point.y)) {
            duplicate.label += if duplicate.label.is_empty() { "" } else { ", …" };
            duplicate.tag.tooltip += &format!(". Or: {description}");
            continue;
        }
        if strategies.len() <= MAX_LABELLED_STRATEGIES {
            let first_choice = strategy.choices.first().map_or("", |choice| &choice.alternative);
            let icer = strategy.icer.map(|icer| format!(" (ICER {})", format_amount(icer)));
            point.label = format!("{first_choice}{}", icer.unwrap_or_default());
        }
        let points = if strategy.standing == Standing::Efficient {
            &mut efficient_points
        } else {
            &mut dominated_points
        };
        points.push(Point { tag: Tag::new("", description), ..point });
    }
    if criteria.len() == 2 {
        let frontier = efficient_points.iter().map(|point| Point::new(point.x, point.y)).collect();
        // The line is pale, so that a label on top of it stays legible.
        chart.series.push(Series::new("", Color::ACCENT.with_tint(0.3), SeriesStyle::Line, frontier));
    }
    chart.series.push(Series::new("dominated", Color::LINE, SeriesStyle::Points, dominated_points));
    chart.series.push(Series::new("efficient", Color::ACCENT, SeriesStyle::Points, efficient_points));
    chart.series.retain(|series| !series.points.is_empty());
    let note = "Each point is a strategy's expected totals, named by its first choice.";
    Some(Drawing { canvas: chart.draw(), notes: vec![note.to_owned()] })
}
