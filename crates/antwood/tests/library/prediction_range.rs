//! Clamping a predicted number to the target's range. The Python tests run the exports.

use serde_json::json;

use crate::handmade_models::*;
use crate::*;

/// Their totals are 2.35, 1.4 and -0.6, and the range is from 0 to 2.
const ROWS: [[f64; 2]; 3] = [[0.0, 0.0], [40.0, 0.0], [90.0, 1.0]];

#[test]
fn prediction_is_clamped_in_fuzzy_and_crisp_models() {
    let table = build_patient_table(&ROWS);
    let outputs = load_model(&build_alternating_file(true)).predict(&table).unwrap().into_outputs();
    assert!(outputs[0] == 2.0 && (outputs[1] - 1.4).abs() < 1e-12 && outputs[2] == 0.0, "{outputs:?}");

    let mut file = build_regression_tree_file();
    file["target"]["range"] = json!([1015, 1020]);
    file["nodes"][0]["splits"][0] = build_split("dose", [json!({"at_most": 30}), json!({"above": 30})], 1);
    assert_eq!(load_model(&file).predict(&table).unwrap().into_outputs(), [1015.0, 1019.08, 1020.0]);
}

#[test]
fn explanation_has_the_clamp_as_its_last_step() {
    let (model, table) = (load_model(&build_alternating_file(true)), build_patient_table(&ROWS));
    for (row, expected_step) in
        [Some("-0.350  clamped to the maximum, 2\n"), None, Some("clamped to the minimum, 0\n")]
            .into_iter()
            .enumerate()
    {
        let explanation = explain(&model, &table, row).unwrap();
        let total = explanation.start + explanation.reasons.iter().map(|reason| reason.points).sum::<f64>();
        assert!((total - explanation.score).abs() < 1e-12);
        assert_eq!(explanation.prediction, Cell::Number(explanation.score));
        assert_eq!(explanation.reasons.last().unwrap().columns.is_empty(), expected_step.is_some());
        assert_contains(&explanation.text, expected_step.as_slice());
    }
}

#[test]
fn reason_codes_sum_to_the_clamped_prediction() {
    let model = load_model(&build_alternating_file(true));
    let table = reasons(&model, &build_patient_table(&ROWS), 1).unwrap().table;
    for (row, expected_clamp) in [-0.35, 0.0, 0.6].into_iter().enumerate() {
        let get_number = |name| match &table.column(name).unwrap().values {
            Values::Numbers(numbers) => numbers[row],
            _ => panic!("{name} is not numeric"),
        };
        let total: f64 = ["start", "points_1", "other_points"].map(get_number).iter().sum();
        assert!((total - get_number("prediction")).abs() < 1e-12);
        assert!((get_number("clamp") - expected_clamp).abs() < 1e-12);
    }
}

#[test]
fn every_view_states_the_range() {
    for output in render_all_views(&load_model(&build_alternating_file(true))) {
        assert_contains(&output, &["clamped to the range from 0 to 2."]);
    }
}
