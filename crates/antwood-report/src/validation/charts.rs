//! The charts of an evaluation.

use antwood_core::TargetKind;
use antwood_core::text::format::{format_count, format_significant};
use antwood_learn::evaluate::{Band, Calibration, ClassResult, ColumnUse, Evaluation, Measure};
use antwood_render::graphics::{
    Align, Axis, Bar, BarChart, Canvas, Chart, Color, Font, Paint, Picture, Point, Series, SeriesStyle, Tag,
    draw_legend,
};

use super::format::{format_metric, format_proportion, format_weight};

const SQUARE_SIZE: (f64, f64) = (340.0, 340.0);

/// A square chart with a dashed identity line across `range`.
fn build_diagonal_chart([x_axis, y_axis]: [Axis; 2], range: [f64; 2], diagonal_label: &str) -> Chart {
    let endpoints = range.map(|value| Point::new(value, value));
    let diagonal = Series::new(diagonal_label, Color::LINE, SeriesStyle::Dashed, endpoints.into());
    Chart { size: SQUARE_SIZE, series: vec![diagonal], ..Chart::new(x_axis, y_axis) }
}

/// The curve of a binary target's minority class, or those of a multiclass target's most frequent classes.
pub fn draw_roc_curves(evaluation: &Evaluation) -> Picture {
    let minority_class = evaluation.calibration.class.as_ref();
    let is_plotted = |result: &&ClassResult| minority_class.is_none_or(|class| *class == result.class);
    let mut results: Vec<&ClassResult> = evaluation.per_class.iter().filter(is_plotted).collect();
    let is_truncated = results.len() > Color::PALETTE_SIZE;
    if is_truncated {
        results.sort_by(|left, right| right.share.total_cmp(&left.share));
        results.truncate(Color::PALETTE_SIZE);
    }
    let axes = ["false positives (1 − specificity)", "sensitivity"].map(Axis::new_percent);
    let mut chart = build_diagonal_chart(axes, [0.0, 1.0], "chance");
    for (index, result) in results.into_iter().enumerate() {
        let (Some(auc), Some(sensitivity), Some(specificity)) =
            (result.auc, result.sensitivity, result.specificity)
        else {
            continue;
        };
        let label = format!("{} (AUC {})", result.class, format_metric(Measure::Auc, auc));
        let colour = Color::from_palette(index);
        let curve = result.roc.iter().map(|&[x, y]| Point::new(x, y)).collect();
        let tooltip = format!(
            "sensitivity {}, specificity {}",
            format_proportion(sensitivity),
            format_proportion(specificity)
        );
        let operating_point =
            Point { tag: Tag::new("", tooltip), ..Point::new(1.0 - specificity, sensitivity) };
        chart.series.push(Series::new(&label, colour, SeriesStyle::Line, curve));
        chart.series.push(Series::new("", colour, SeriesStyle::Points, vec![operating_point]));
    }
    let note =
        if is_truncated { format!("The {} commonest classes.", Color::PALETTE_SIZE) } else { String::new() };
    let note = Canvas::from_paragraph(&note, Font::SMALL, SQUARE_SIZE.0, Align::Start);
    Picture::new("ROC curve", &Canvas::stack_vertically(&[chart.draw(), note], 6.0, Align::Start))
}

/// The reliability diagram: each bin's observed mean against its mean prediction.
pub fn draw_calibration(evaluation: &Evaluation) -> Picture {
    let Calibration { class, bands: bins, .. } = &evaluation.calibration;
    let is_regression = TargetKind::from_classes(&evaluation.classes) == TargetKind::Regression;
    let axis_labels = match class {
        _ if is_regression => ["mean prediction".to_owned(), format!("mean {}", evaluation.target)],
        Some(class) => [format!("predicted probability of \"{class}\""), "observed proportion".to_owned()],
        None => ["probability of the predicted class".to_owned(), "accuracy".to_owned()],
    };
    let values = bins.iter().flat_map(|bin| [bin.predicted, bin.observed]);
    let (min, max) = (values.clone().fold(f64::MAX, f64::min), values.fold(f64::MIN, f64::max));
    // On a range of 0 to 1, the bins of a rare class would all be in one corner.
    let range = if is_regression { [min, max] } else { [0.0, (max * 2.0).min(1.0)] };
    let axes = axis_labels.map(|label| Axis { is_percent: !is_regression, ..Axis::new(&label) });
    let mut chart = build_diagonal_chart(axes, range, "as predicted");
    let format_value = if is_regression { format_significant } else { format_proportion };
    let build_point = |&Band { rows: row_count, predicted, observed }: &Band| {
        let tooltip = format!(
            "{}: predicted {}, observed {}",
            format_count(row_count, "row"),
            format_value(predicted),
            format_value(observed)
        );
        Point { tag: Tag::new("", tooltip), ..Point::new(predicted, observed) }
    };
    let points = bins.iter().map(build_point).collect();
    chart.series.push(Series::new(
        "bands of held-out rows",
        Color::ACCENT,
        SeriesStyle::LineWithPoints,
        points,
    ));
    Picture::new("Calibration", &chart.draw())
}

/// Each cell is shaded by its proportion of its actual class.
pub fn draw_confusion_matrix(classes: &[String], confusion: &[Vec<f64>]) -> Picture {
    let draw_labels = |width, align| -> Vec<Canvas> {
        classes.iter().map(|class| Canvas::from_paragraph(class, Font::BODY, width, align)).collect()
    };
    let cell_width = (840.0 / classes.len() as f64).min(104.0);
    let column_labels = draw_labels(cell_width - 6.0, Align::Middle);
    let row_labels = draw_labels(150.0, Align::End);
    let left = row_labels.iter().map(|label| label.width).fold(0.0, f64::max) + 34.0;
    let top = column_labels.iter().map(|label| label.height).fold(0.0, f64::max) + 28.0;
    let cell_height = row_labels.iter().map(|label| label.height + 6.0).fold(48.0, f64::max);
    let (grid_width, grid_height) = (cell_width * classes.len() as f64, cell_height * classes.len() as f64);

    let mut canvas = Canvas::new(left + grid_width, top + grid_height);
    canvas.draw_text((left + grid_width / 2.0, 8.0), "predicted", Font::STRONG, Align::Middle);
    let row_axis_label =
        Canvas::from_paragraph("actual", Font::STRONG, 150.0, Align::Middle).rotate_counterclockwise();
    canvas.draw_canvas((0.0, top + (grid_height - row_axis_label.height) / 2.0), &row_axis_label);
    let compute_cell_centre = |column: usize, row: usize| {
        (left + cell_width * (column as f64 + 0.5), top + cell_height * (row as f64 + 0.5))
    };
    for (row, weights) in confusion.iter().enumerate() {
        let (x, y) = compute_cell_centre(row, row);
        let (column_label, row_label) = (&column_labels[row], &row_labels[row]);
        canvas.draw_canvas((x - column_label.width / 2.0, top - column_label.height - 6.0), column_label);
        canvas.draw_canvas((left - row_label.width - 10.0, y - row_label.height / 2.0), row_label);
        let row_total = weights.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        for (column, &weight) in weights.iter().enumerate() {
            let (x, y) = compute_cell_centre(column, row);
            let fill = Color::from_palette(usize::from(column != row)).with_tint(0.6 * weight / row_total);
            let paint = Paint::from_stroke(Color::LIGHT_GRAY, 1.0).with_fill(fill);
            canvas.draw_rectangle(
                (x - cell_width / 2.0, y - cell_height / 2.0),
                (cell_width, cell_height),
                0.0,
                paint,
            );
            if weight > 0.0 {
                let proportion = format_proportion(weight / row_total);
                canvas.draw_text((x, y - 7.0), &format_weight(weight), Font::STRONG, Align::Middle);
                canvas.draw_text(
                    (x, y + 9.0),
                    &proportion,
                    Font::SMALL.with_color(Color::FOREGROUND),
                    Align::Middle,
                );
            } else {
                canvas.draw_text((x, y), "0", Font::SMALL, Align::Middle);
            }
        }
    }
    Picture::new("Confusion matrix", &canvas)
}

/// A stacked bar for each of `features`, with the number of refits that split on it.
pub fn draw_stability(features: &[ColumnUse], refit_count: usize) -> Picture {
    let (root_colour, non_root_colour) = (Color::ACCENT, Color::ACCENT.with_tint(0.35));
    let build_bars = |feature: &ColumnUse| {
        let (root_count, model_count) = (feature.roots as f64, feature.models as f64);
        let tag =
            Tag::new("", format!("used in {model_count} of {refit_count}, at the root in {root_count}"));
        [(0.0, root_count, root_colour), (root_count, model_count, non_root_colour)].map(
            |(from, to, colour)| Bar {
                color: colour,
                tag: tag.clone(),
                ..Bar::from_range(&feature.column, from, to)
            },
        )
    };
    let axis =
        Axis::new_integer("refits that test the column").with_included_values(&[0.0, refit_count as f64]);
    let chart = BarChart::new(axis, features.iter().flat_map(build_bars).collect()).draw_bars();
    let legend =
        draw_legend(&[("at the root", root_colour), ("only below it", non_root_colour)], chart.width);
    Picture::new("Stability", &Canvas::stack_vertically(&[legend, chart], 10.0, Align::End))
}
