//! Gates on several columns, and "otherwise".

use antwood_core::{Column, Model, Table};

const MODEL: &str = r#"{
  "format": "antwood-model", "version": 1,
  "provenance": {"learner": "rsh2", "seed": 0, "size_validated": false, "cut_short": null},
  "target": {"name": "y", "classes": ["no", "yes"]}, "link": "shares",
  "columns": [
    {"name": "job", "kind": {"category": {"levels": ["a", "b"], "matching": "exact"}}, "had_gaps": true},
    {"name": "age", "kind": "number", "had_gaps": false}
  ],
  "nodes": [
    {"training": {"rows": 2, "shares": [0.5, 0.5]}, "splits": [{"branches": [
      {"child": 1, "gate": {"columns": ["job", "age"], "any_of": [
        [{"in": ["a"]}, {"between": [20, 40]}], ["missing", {"above": 40}]
      ]}},
      {"child": 2, "gate": "otherwise"}
    ]}]},
    {"contribution": [0, 1], "training": {"rows": 1, "shares": [0, 1]}},
    {"contribution": [1, 0], "training": {"rows": 1, "shares": [1, 0]}}
  ]
}"#;

#[test]
fn rows_route_by_combination_or_to_otherwise() {
    let model = Model::from_json(MODEL).unwrap();
    assert_eq!((model.conditions(), model.depth(), model.numbers()), (2, 2, 8));
    assert_eq!(Model::from_json(model.to_json()).unwrap(), model);

    // More rows than one block, in a pattern that differs from block to block.
    let get_job = |row: usize| [Some("a"), Some("b"), Some("new"), None][row % 4];
    let get_age = |row: usize| [20.0, 21.0, 40.0, 41.0, f64::NAN][row % 5];
    let columns =
        vec![Column::categories("job", (0..300).map(get_job)), Column::numbers("age", (0..300).map(get_age))];
    let predictions = model.predict(&Table::new(columns).unwrap()).unwrap();
    for row in 0..300 {
        let (job, age) = (get_job(row), get_age(row));
        let passes = job == Some("a") && age > 20.0 && age <= 40.0 || job.is_none() && age > 40.0;
        assert_eq!(predictions.output(row), [f64::from(!passes), f64::from(passes)]);
    }
}

#[test]
fn invalid_gates_are_rejected() {
    let single_gate = r#"{"column": "age", "test": {"above": 1}, "takes_missing": true}"#;
    let otherwise_first = r#"{"child": 2, "gate": "otherwise"}, {"child": 1,"#;
    for (valid_json, invalid_json, expected_fragment) in [
        ("[20, 40]", "[40, 20]", "not a valid one"),
        (r#"{"in": ["a"]}"#, r#"{"in": ["c"]}"#, "not a valid one"),
        (r#"["missing", "#, "[", "one test per column"),
        (r#"["job", "age"]"#, r#"["job", "pay"]"#, "not among the model's"),
        (r#"["job", "age"]"#, r#"["job", "job"]"#, "a column twice"),
        (r#"["job", "age"]"#, "[]", "no combination"),
        (r#"["missing", {"above": 40}]"#, r#"[{"in": ["a"]}, {"between": [20, 40]}]"#, "a combination twice"),
        (r#""otherwise""#, r#""else""#, "a gate or"),
        (r#""otherwise""#, single_gate, "mixes columns"),
        (r#"{"child": 1,"#, otherwise_first, "not the last branch"),
        (r#""any_of""#, r#""takes_missing": true, "any_of""#, "or else"),
        (r#""any_of""#, r#""all_of""#, "unknown field"),
    ] {
        let message = Model::from_json(MODEL.replace(valid_json, invalid_json)).unwrap_err().to_string();
        assert!(message.contains(expected_fragment), "{invalid_json}: {message}");
    }
}
