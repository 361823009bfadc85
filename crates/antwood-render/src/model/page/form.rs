//! The form on a model's page. Initial values and slider ranges come from the model's thresholds, so the page
//! contains no training row.

use antwood_core::text::format::format_value;
use antwood_core::{BranchGate, ColumnKind, ColumnSpec, Model, Node, Test};
use serde::Serialize;

use crate::document::Element;
use crate::graphics::find_range;
use crate::model::description::conditions::format_boolean;
use crate::model::description::model_view::ModelView;

const SECONDS_PER_DAY: f64 = 86_400.0;

/// The data that the page's script needs for one field.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct FormField<'a> {
    column: &'a str,
    /// For a categorical or binary column, the value of each option. `None` is a missing value.
    choices: Vec<Option<String>>,
    /// For any other column, the value at each slider position, as a number and as text.
    slider_values: Vec<(f64, String)>,
}

/// The script data and the element of the field for each of the model's columns.
pub fn build_form_fields<'a>(model_view: &ModelView<'a>) -> (Vec<FormField<'a>>, Vec<Element>) {
    let columns = model_view.model.columns().iter().enumerate();
    columns.map(|(index, column)| build_field(model_view, column, &format!("field-{index}"))).unzip()
}

fn build_field<'a>(model_view: &ModelView, column: &'a ColumnSpec, id: &str) -> (FormField<'a>, Element) {
    let mut field = FormField { column: &column.name, choices: Vec::new(), slider_values: Vec::new() };
    let mut children = vec![Element::new("label").with_attribute("for", id).with_text(&column.name)];
    if let ColumnKind::Category { levels, .. } = &column.kind {
        let mut unseen_level = "(a new category)".to_owned();
        while levels.iter().any(|level| level.eq_ignore_ascii_case(&unseen_level)) {
            unseen_level.push('+');
        }
        field.choices = levels.iter().cloned().map(Some).chain([None, Some(unseen_level)]).collect();
        children.push(build_select(id, field.choices.iter().map(Option::as_deref)));
    } else if model_view.binary_columns.contains(&column.name) {
        field.choices = vec![Some("0".to_owned()), Some("1".to_owned()), None];
        children
            .push(build_select(id, [Some(false), Some(true), None].map(|value| value.map(format_boolean))));
    } else {
        let thresholds_by_test = collect_thresholds(model_view.model, &column.name);
        field.slider_values = compute_slider_values(thresholds_by_test.concat(), &column.kind)
            .into_iter()
            .map(|value| (value, format_value(&column.kind, value)))
            .collect();
        // Start at the midpoint of the first test, so that a fuzzy test shows partial memberships on load.
        let midpoint = thresholds_by_test
            .first()
            .map_or(0.0, |thresholds| thresholds[0] / 2.0 + thresholds[thresholds.len() - 1] / 2.0);
        let initial_index = field.slider_values.iter().position(|(value, _)| *value >= midpoint).unwrap_or(0);
        let text_input = Element::new("input")
            .with_attribute("id", id)
            .with_attribute("placeholder", "missing")
            .with_attribute("value", &field.slider_values[initial_index].1)
            .with_attribute("spellcheck", false);
        let slider = Element::new("input")
            .with_attribute("type", "range")
            .with_attribute("aria-label", &column.name)
            .with_attribute("max", field.slider_values.len() - 1)
            .with_attribute("value", initial_index);
        children.extend([text_input, slider]);
    }
    (field, Element::new("div").with_attribute("class", "field").with_children(children))
}

/// A drop-down list of `labels`, in which `None` is a missing value.
fn build_select<'a>(id: &str, labels: impl IntoIterator<Item = Option<&'a str>>) -> Element {
    let options =
        labels.into_iter().map(|label| Element::new("option").with_text(label.unwrap_or("(missing)")));
    Element::new("select").with_attribute("id", id).with_children(options)
}

/// The thresholds of each test on the column `column_name` that has any.
fn collect_thresholds(model: &Model, column_name: &str) -> Vec<Vec<f64>> {
    let mut tests: Vec<&Test> = Vec::new();
    for branch in model.nodes().iter().flat_map(Node::branches) {
        let Some(index) = branch.gate.columns().iter().position(|name| name == column_name) else { continue };
        match &branch.gate {
            BranchGate::Single(gate) => tests.push(&gate.test),
            BranchGate::AnyOf(combinations) => {
                tests.extend(combinations.any_of.iter().map(|combination| &combination[index]));
            }
            BranchGate::Otherwise => {}
        }
    }
    tests.into_iter().map(Test::cuts).filter(|thresholds| !thresholds.is_empty()).collect()
}

/// `thresholds` merged with a grid of round values that extends past them, in ascending order.
fn compute_slider_values(thresholds: Vec<f64>, kind: &ColumnKind) -> Vec<f64> {
    let (min, max) = find_range(thresholds.iter().copied())
        .map_or((0.0, 0.0), |(min, max)| (min.clamp(-1e300, 1e300), max.clamp(-1e300, 1e300)));
    let padding = match kind {
        _ if min < max => (max - min) / 4.0,
        ColumnKind::Date => 180.0 * SECONDS_PER_DAY,
        _ if min == 0.0 => 1.0,
        _ => min.abs() / 2.0,
    };
    let start =
        if min >= 0.0 && *kind != ColumnKind::Date { (min - padding).max(0.0) } else { min - padding };
    let end = if *kind == ColumnKind::Time { (max + padding).min(SECONDS_PER_DAY) } else { max + padding };
    let target_step = ((end - start) / 40.0).max(1e-300);
    let (step_mantissa, exponent) = match kind {
        ColumnKind::Date if target_step > SECONDS_PER_DAY / 24.0 => {
            ((target_step / SECONDS_PER_DAY).ceil() * SECONDS_PER_DAY, 0)
        }
        ColumnKind::Date | ColumnKind::Time => ((target_step / 60.0).ceil() * 60.0, 0),
        _ => (1.0, target_step.log10().floor() as i32),
    };
    let step = step_mantissa * 10_f64.powi(exponent);
    // Parsing decimal text makes the third multiple of 0.1 exactly 0.3, which multiplication does not.
    let grid = (0..=1000)
        .map(|index| (start / step).floor() + f64::from(index))
        .take_while(|multiplier| (multiplier - 1.0) * step < end)
        .filter_map(|multiplier| format!("{}e{exponent}", multiplier * step_mantissa).parse::<f64>().ok());
    let mut values = thresholds;
    values.extend(grid);
    values.sort_by(f64::total_cmp);
    values.dedup();
    values
}
