//! Model files written by hand, so that tests of their output do not depend on a learner.

use serde_json::{Value, json};

use crate::*;

pub fn load_model(file: &Value) -> Model {
    Model::from_json(file.to_string()).unwrap()
}

/// A split of the column `dose`, whose children are at `first_child` and the next index.
fn build_ramp_split(from: f64, to: f64, first_child: usize) -> Value {
    let ramp = json!({"from": from, "to": to});
    build_split(
        "dose",
        [json!({"is": {"word": "low", "falls": ramp}}), json!({"is": {"word": "high", "rises": ramp}})],
        first_child,
    )
}

/// The first branch takes missing values.
pub fn build_split(column: &str, tests: [Value; 2], first_child: usize) -> Value {
    let build_branch = |index: usize| json!({"gate": {"column": column, "test": tests[index], "takes_missing": index == 0}, "child": first_child + index});
    json!({"branches": [build_branch(0), build_branch(1)]})
}

fn build_smoker_split(first_child: usize) -> Value {
    build_split("smoker", [json!({"at_most": 0}), json!({"above": 0})], first_child)
}

fn build_file(target: Value, link: &str, nodes: Value) -> Value {
    json!({
        "format": "antwood-model", "version": 2, "target": target, "link": link, "nodes": nodes,
        "provenance": {"learner": "ant", "seed": 0, "size_validated": true, "cut_short": null},
        "columns": [
            {"name": "dose", "kind": "number", "had_gaps": false},
            {"name": "smoker", "kind": "number", "had_gaps": false, "is_binary": true}
        ]
    })
}

/// A tree that counts rows by path: a ramp on `dose`, and `smoker` below its second branch. `outcomes` are
/// those of its five nodes, and `values` those of its three leaves.
fn build_tree_file(target: Value, outcomes: [Value; 5], values: [Value; 3]) -> Value {
    let (link, key) = if target["classes"].is_null() { ("identity", "mean") } else { ("shares", "shares") };
    let summarize = |node: usize, row_count: usize| json!({"rows": row_count, key: outcomes[node]});
    let nodes = json!([
        {"training": summarize(0, 2500), "splits": [build_ramp_split(39.0, 48.0, 1)]},
        {"training": summarize(1, 2000), "contribution": values[0]},
        {"training": summarize(2, 500), "splits": [build_smoker_split(3)]},
        {"training": summarize(3, 400), "contribution": values[1]},
        {"training": summarize(4, 100), "contribution": values[2]}
    ]);
    let mut file = build_file(target, link, nodes);
    file["provenance"]["counts_by_path"] = json!(true);
    file["provenance"]["held_out_skill"] = json!({"model": 0.212, "teacher": 0.238});
    file
}

/// Its first class, `ill`, is the rarer.
pub fn build_binary_tree_file() -> Value {
    let to_pair = |risk: f64| json!([risk, 1.0 - risk]);
    build_tree_file(
        json!({"name": "y", "classes": ["ill", "well"]}),
        [0.0532, 0.0005, 0.264, 0.15, 0.72].map(to_pair),
        [0.00042, 0.153, 0.704].map(to_pair),
    )
}

/// [`build_binary_tree_file`], as if each `ill` row had a weight of 0.5 and each other row 2.
pub fn build_weighted_tree_file() -> Value {
    let mut file = build_binary_tree_file();
    for (node, [ill, well]) in
        [[133.0, 2367.0], [1.0, 1999.0], [132.0, 368.0], [60.0, 340.0], [72.0, 28.0]].into_iter().enumerate()
    {
        let weight: f64 = 0.5 * ill + 2.0 * well;
        file["nodes"][node]["training"] = json!({
            "rows": ill + well, "weight": weight, "class_rows": [ill, well], "shares": [0.5 * ill / weight, 2.0 * well / weight]
        });
    }
    file
}

pub fn build_multiclass_tree_file() -> Value {
    build_tree_file(
        json!({"name": "y", "classes": ["mild", "none", "severe"]}),
        [
            [0.252, 0.708, 0.04],
            [0.15, 0.846, 0.004],
            [0.66, 0.156, 0.184],
            [0.75, 0.195, 0.055],
            [0.3, 0.0, 0.7],
        ]
        .map(|proportions| json!(proportions)),
        [json!([0.153, 0.8428, 0.0042]), json!([0.748, 0.197, 0.055]), json!([0.302, 0.0, 0.698])],
    )
}

/// Its values are large beside their spread.
pub fn build_regression_tree_file() -> Value {
    build_tree_file(
        json!({"name": "y"}),
        [1013.91467, 1012.33333, 1020.24, 1019.1, 1024.8].map(|mean| json!(mean)),
        [1012.34, 1019.08, 1024.67].map(|value| json!([value])),
    )
}

/// An alternating model whose root has a ramp on `dose` and a split on `smoker`.
pub fn build_alternating_file(is_regression: bool) -> Value {
    let build_node = |points: f64, row_count: f64, proportion: f64| {
        let (key, outcome) = if is_regression {
            ("mean", json!(proportion))
        } else {
            ("shares", json!([proportion, 1.0 - proportion]))
        };
        json!({"contribution": [points], "training": {"rows": row_count, key: outcome}})
    };
    let mut nodes = json!([
        build_node(1.25, 100.0, 0.25),
        build_node(0.8, 60.5, 10.5 / 60.5),
        build_node(-1.1, 39.5, 14.5 / 39.5),
        build_node(0.3, 80.0, 0.15),
        build_node(-0.75, 20.0, 0.65)
    ]);
    nodes[0]["splits"] = json!([build_ramp_split(20.0, 60.0, 1), build_smoker_split(3)]);
    if is_regression {
        build_file(json!({"name": "y", "range": [0, 2]}), "identity", nodes)
    } else {
        build_file(json!({"name": "y", "classes": ["ill", "well"]}), "logistic", nodes)
    }
}

pub fn build_patient_table(rows: &[[f64; 2]]) -> Table {
    let build_column = |name, index: usize| Column::numbers(name, rows.iter().map(|row| row[index]));
    build_table([build_column("dose", 0), build_column("smoker", 1)])
}

/// The text, the picture and the page of each view that `model` has.
pub fn render_all_views(model: &Model) -> Vec<String> {
    let views = [View::Tree, View::Outline, View::Rules]
        .into_iter()
        .chain(model.is_alternating().then_some(View::Points));
    let render_formats =
        |shown: Shown| [shown.to_text(), shown.to_picture().to_svg(), shown.to_page().unwrap().to_html()];
    views.flat_map(|view| render_formats(render_view(model, view))).collect()
}

#[track_caller]
pub fn assert_contains(text: &str, expected_fragments: &[&str]) {
    for fragment in expected_fragments {
        assert!(text.contains(fragment), "no {fragment:?} in:\n{text}");
    }
}
