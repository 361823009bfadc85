//! Model serialization, and validation on load.

use serde_json::{Value, json};

use crate::handmade_models::*;
use crate::*;

#[test]
fn model_round_trips_exactly() {
    let directory = tempfile::tempdir().unwrap();
    for (learner, is_regression) in iter_learner_task_pairs() {
        let table = generate_mixed_table(1, 300, is_regression);
        let (model, path) = (fit_model(&table, learner), directory.path().join("model.json"));
        model.save(&path).unwrap();
        let reloaded = Model::load(&path).unwrap();
        assert_eq!((&reloaded, reloaded.to_json()), (&model, model.to_json()));
        assert_eq!(reloaded.predict(&table).unwrap(), model.predict(&table).unwrap());
    }
}

#[test]
fn file_omits_unused_columns() {
    let table = build_table([
        build_numeric_column("x", &[0.0, 0.0, 1.0, 1.0]),
        Column::categories("name", ["Ann", "Bo", "Ann", "Bo"]),
        build_class_target("0011"),
    ]);
    assert!(!fit_model(&table, "").to_json().contains("Ann"));
}

#[test]
fn corrupt_unrecognized_and_newer_files_have_distinct_errors() {
    let json =
        fit_model(&build_table([build_numeric_column("x", &[0.0, 1.0]), build_class_target("01")]), "")
            .to_json();
    let replace_value = |pointer: &str, value: Value| {
        let mut document: Value = serde_json::from_str(&json).unwrap();
        *document.pointer_mut(pointer).unwrap() = value;
        document.to_string()
    };
    let cases = [
        (replace_value("/version", json!(3)), "upgrade antwood"),
        (replace_value("/format", json!("other")), "not an antwood model"),
        ("x,y\n1,2\n".to_owned(), "not an antwood model"),
        (json[..json.len() / 2].to_owned(), "damaged"),
        (replace_value("/nodes", json!([])), "no nodes"),
        (replace_value("/nodes/0/splits/0/branches/0/child", json!(0)), "later node"),
        (replace_value("/nodes/0/splits/0/branches/0/child", json!(2)), "two branches lead to one node"),
        (
            replace_value("/nodes/1/contribution", json!([1, 2, 3])),
            "node 1: its contribution has the wrong length",
        ),
        (
            replace_value("/nodes/0/splits/0/branches/0/gate/test", json!({"in": ["a"]})),
            "not a valid one for column \"x\"",
        ),
        (replace_value("/columns", json!([])), "not among the model's"),
        (replace_value("/link", json!("identity")), "link does not suit"),
    ];
    for (json, expected_fragment) in cases {
        let message = Model::from_json(&json).unwrap_err().to_string();
        assert!(message.contains(expected_fragment), "{message}");
    }
    assert!(Model::from_json(format!("\u{feff}{}", json.replace('\n', "\r\n"))).is_ok());
}

#[test]
fn fields_of_version_2_round_trip() {
    for file in [build_weighted_tree_file(), build_alternating_file(true)] {
        let model = load_model(&file);
        assert_eq!(Model::from_json(model.to_json()).unwrap(), model);
    }
    let model = fit_model(&generate_mixed_table(1, 50, false), "learner=cart");
    let mut file: Value = serde_json::from_str(&model.to_json()).unwrap();
    assert_eq!([&file["version"], &file["program_version"]], [&json!(2), &json!(env!("CARGO_PKG_VERSION"))]);
    file["program_version"] = json!("0.0.7");
    assert!(load_model(&file).to_json().contains(r#""program_version": "0.0.7""#));
}

#[test]
fn invalid_fields_of_version_2_are_reported() {
    let (binary, regression) = (&build_weighted_tree_file(), &build_regression_tree_file());
    for (file, parent, key, value, expected_fragment) in [
        (binary, "/target", "positive", json!(2), "`positive`"),
        (&build_multiclass_tree_file(), "/target", "positive", json!(0), "`positive`"),
        (binary, "/target", "range", json!([0, 1]), "`range` needs a numeric target"),
        (regression, "/target", "range", json!([1, 0]), "`range` is not"),
        (binary, "/nodes/1/training", "weight", json!(-1), "node 1: its `weight`"),
        (binary, "/nodes/1/training", "class_rows", json!([1]), "`class_rows`"),
        (binary, "/nodes/1/training", "class_rows", json!([1, -1]), "`class_rows`"),
        (regression, "/nodes/1/training", "class_rows", json!([1]), "`class_rows`"),
        (binary, "/columns/1", "kind", json!("date"), "`is_binary`"),
        (binary, "/provenance/held_out_skill", "model", json!(21), "held-out skill"),
    ] {
        let mut file = file.clone();
        file.pointer_mut(parent).unwrap()[key] = value;
        assert_contains(
            &Model::from_json(file.to_string()).unwrap_err().to_string(),
            &["damaged", expected_fragment],
        );
    }
}

/// Appends to `pointers` the JSON pointer of each descendant of `value`, then its own `pointer`.
fn collect_json_pointers(value: &Value, pointer: String, pointers: &mut Vec<String>) {
    match value {
        Value::Array(items) => items
            .iter()
            .enumerate()
            .for_each(|(index, item)| collect_json_pointers(item, format!("{pointer}/{index}"), pointers)),
        Value::Object(fields) => fields
            .iter()
            .for_each(|(name, field)| collect_json_pointers(field, format!("{pointer}/{name}"), pointers)),
        _ => {}
    }
    pointers.push(pointer);
}

#[test]
fn any_mutated_file_that_loads_can_print_and_predict() {
    let (table, mut rng) = (generate_mixed_table(2, 200, false), create_rng(2));
    let edge_values = [
        json!(0),
        json!(-1),
        json!(3),
        json!(1.7e308),
        json!(-1.7e308),
        json!(u64::MAX),
        json!(""),
        json!([]),
        json!(null),
    ];
    let mut loaded_count = 0;
    let fit_file = |learner| serde_json::from_str::<Value>(&fit_model(&table, learner).to_json()).unwrap();
    let handmade_files =
        [build_weighted_tree_file(), build_regression_tree_file(), build_alternating_file(true)];
    for original in BINARY_SPLIT_LEARNERS.map(fit_file).into_iter().chain(handmade_files) {
        let mut pointers = Vec::new();
        collect_json_pointers(&original, String::new(), &mut pointers);
        for _ in 0..400 {
            let [source, destination] = [0; 2].map(|_| &pointers[rng.random_range(0..pointers.len())]);
            let value = edge_values.get(rng.random_range(0..14)).or(original.pointer(source)).unwrap();
            let mut mutated = original.clone();
            *mutated.pointer_mut(destination).unwrap() = value.clone();
            let Ok(model) = Model::from_json(mutated.to_string()) else { continue };
            loaded_count += 1;
            assert!(!to_text(&model).contains("NaN"));
            if let Ok(predictions) = model.predict(&table) {
                assert!((0..200).all(|row| (predictions.output(row).iter().sum::<f64>() - 1.0).abs() < 1e-9));
            }
        }
    }
    assert!(loaded_count > 50);
}
