//! Text output of the tree, rules and points views.

use crate::*;

/// A literal model file, so the tests that load it also check the file format.
const TREE_JSON: &str = r#"{
  "format": "antwood-model", "version": 1,
  "provenance": {"learner": "ant", "seed": 0, "size_validated": true, "cut_short": null},
  "target": {"name": "loan", "classes": ["bad", "good"]}, "link": "logistic",
  "columns": [
    {"name": "income", "kind": "number", "had_gaps": true},
    {"name": "job", "kind": {"category": {"levels": ["a, b", "fixed", "none"], "matching": "exact"}}, "had_gaps": false}
  ],
  "nodes": [
    {"training": {"rows": 1000, "shares": [0.3, 0.7]}, "splits": [{"branches": [
      {"gate": {"column": "income", "test": {"is": {"word": "low", "falls": {"from": 90, "to": 160}}}, "takes_missing": true}, "child": 1},
      {"gate": {"column": "income", "test": {"is": {"word": "high", "rises": {"from": 90, "to": 160}}}, "takes_missing": false}, "child": 2}]}]},
    {"training": {"rows": 400.4, "shares": [0.6, 0.4]}, "splits": [{"branches": [
      {"gate": {"column": "job", "test": {"in": ["none"]}, "takes_missing": false}, "child": 3},
      {"gate": {"column": "job", "test": {"not_in": ["none"]}, "takes_missing": true}, "child": 4}]}]},
    {"contribution": [2], "training": {"rows": 599.6, "shares": [0.1, 0.9]}},
    {"contribution": [-6], "training": {"rows": 100, "shares": [1, 0]}},
    {"contribution": [0.25], "training": {"rows": 300.4, "shares": [0.467, 0.533]}}
  ]
}"#;

#[test]
fn tree_view_matches_the_expected_text() {
    let model = Model::from_json(TREE_JSON).unwrap();
    let expected = "\
loan: tree with 2 conditions

all  [bad in 300 of 1,000 rows]
├─ income is low (falls from 90 to 160), or missing  [240 of 400]
│  ├─ job is none → bad (risk 99.75%)  [100 of 100]
│  └─ job in {\"a, b\", fixed} → good (risk 43.8%)  [140 of 300]
└─ income is high (rises from 90 to 160) → good (risk 11.9%)  [60 of 600]
";
    assert!(to_text(&model).starts_with(expected), "{}", to_text(&model));
    // At the ramp's midpoint, the log odds are the mean of -6 and 2.
    let predictions = model
        .predict(&build_table([
            build_numeric_column("income", &[125.0]),
            Column::categories("job", ["none"]),
        ]))
        .unwrap();
    assert!((predictions.output(0)[1] - 1.0 / (1.0 + 2.0_f64.exp())).abs() < 1e-15);
}

#[test]
fn missing_value_routing_to_the_minority_branch_is_printed() {
    let text = to_text(&Model::from_json(TREE_JSON.replace("\"rows\": 100,", "\"rows\": 350,")).unwrap());
    assert!(text.contains("job is not none, or missing"), "{text}");
}

#[test]
fn alternating_tree_prints_its_contributions() {
    let text = to_text(&Model::from_json(build_alternating_tree_json()).unwrap());
    assert!(
        text.contains("start: -0.5")
            && text.contains("(2) job is none: +6")
            && text.contains("log odds of bad"),
        "{text}"
    );
}

#[test]
fn date_thresholds_print_in_iso_format() {
    let timestamps = [19_782.0, 19_783.0].map(|day| day * 86_400.0);
    let text = to_text(&fit_model(
        &build_table([Column::new("opened", Values::Dates(timestamps.into())), build_class_target("01")]),
        "",
    ));
    assert!(text.contains("opened > 2024-02-29"), "{text}");
}

#[test]
fn control_characters_in_names_are_escaped() {
    let text = to_text(&fit_model(
        &build_table([
            Column::categories("x\x1b[2J", ["a\nb", "c\u{202e}", "c\u{202e}"]),
            build_class_target("011"),
        ]),
        "",
    ));
    assert!(!text.contains(['\x1b', '\u{202e}']) && text.contains("a\\nb"), "{text}");
}

fn render_text(model: &Model, view: View) -> String {
    render_view(model, view).to_text()
}

/// [`TREE_JSON`] with a contribution at the root, which makes it an alternating tree.
fn build_alternating_tree_json() -> String {
    TREE_JSON
        .replace("{\"training\": {\"rows\": 1000", "{\"contribution\": [0.5], \"training\": {\"rows\": 1000")
}

#[test]
fn rules_view_lists_the_full_path_of_each_leaf() {
    let expected = "\
loan: tree with 2 conditions

1. if   income is low (falls from 90 to 160), or missing
   and  job is none
   then bad (risk 99.75%)  [100 of 100]
2. if   income is low (falls from 90 to 160), or missing
   and  job in {\"a, b\", fixed} *
   then good (risk 43.8%)  [140 of 300]
3. if   income is high (rises from 90 to 160)
   then good (risk 11.9%)  [60 of 600]
";
    let rules = render_text(&Model::from_json(TREE_JSON).unwrap(), View::Rules);
    assert!(
        rules.starts_with(expected) && rules.ends_with("* Also met by a missing value or a new category.\n"),
        "{rules}"
    );
}

#[test]
fn rule_merges_thresholds_on_one_column_into_an_interval() {
    let table = build_table([Column::numbers("x", (1..=9).map(f64::from)), build_class_target("aaabbbccc")]);
    let rules = render_text(&fit_model(&table, "learner=cart"), View::Rules);
    assert!(rules.contains("if   3 < x ≤ 6") && !rules.contains("and  "), "{rules}");
}

#[test]
fn points_view_aligns_its_columns() {
    let expected = "\
loan: alternating tree with 2 conditions

                                                     points           training
   start                                              -0.50  300 of 1,000 rows
1  income is low (falls from 90 to 160), or missing   +0.00         240 of 400
   income is high (rises from 90 to 160)              -2.00          60 of 600
2  only if income is low (falls from 90 to 160), or missing
     job is none                                      +6.00         100 of 100
     job in {\"a, b\", fixed} *                         -0.25         140 of 300

total          -4    -3     -2     -1    0      1      2      3      4
risk of bad  1.8%  4.7%  11.9%  26.9%  50%  73.1%  88.1%  95.3%  98.2%
";
    let scorecard = render_text(&Model::from_json(build_alternating_tree_json()).unwrap(), View::Points);
    assert!(scorecard.starts_with(expected), "{scorecard}");
}

#[test]
fn every_view_states_the_costs_and_constraints() {
    let json = build_alternating_tree_json().replace("\"good\"]}", "\"good\"], \"costs\": [[0, 4], [1, 0]]}");
    let json =
        json.replace("\"seed\": 0,", "\"seed\": 0, \"constraints\": [\"More income never hurts.\\u001b\"],");
    let model = Model::from_json(json).unwrap();
    for view in [View::Tree, View::Rules, View::Points] {
        let renderer = render_view(&model, view);
        for output in
            [renderer.to_text(), renderer.to_picture().to_svg(), renderer.to_page().unwrap().to_html()]
        {
            let expected_fragments = [
                "good when the truth is bad costs 4",
                "bad if the risk is at least 20%",
                "-1.386",
                "never hurts.\\u{1b}",
            ];
            assert!(expected_fragments.iter().all(|fragment| output.contains(fragment)), "{output}");
        }
    }
}

#[test]
fn multiclass_costs_are_summarized() {
    let table = build_table([Column::numbers("x", (0..6).map(f64::from)), build_class_target("aaabbc")]);
    let fit_and_format = |settings| to_text(&fit_model(&table, &format!("learner=cart {settings}")));
    assert!(
        fit_and_format("cost=c:a=9")
            .contains("Costs: predicting a when the truth is c costs 9; any other error costs 1.")
    );
    assert!(
        fit_and_format("balanced=true")
            .contains("costs 0.6667 when the truth is a; 2 when the truth is c; any other")
    );
    assert!(!fit_and_format("").contains("Costs"));
}

#[test]
fn fuzzy_leaf_that_deviates_from_its_training_proportions_is_flagged() {
    assert!(!to_text(&Model::from_json(TREE_JSON).unwrap()).contains("wholly"));
    let text = to_text(&Model::from_json(TREE_JSON.replace("[0.1, 0.9]", "[0.4, 0.6]")).unwrap());
    assert!(text.contains("one predicts 11.9% bad where its rows are 40%"), "{text}");
}
