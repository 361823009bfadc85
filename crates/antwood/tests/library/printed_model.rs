//! What a reader needs from a printed model: one risk, yes and no, thresholds, and numbers that add up.

use serde_json::{Value, json};

use crate::handmade_models::*;
use crate::*;

fn format_file(file: &Value) -> String {
    to_text(&load_model(file))
}

#[test]
fn binary_tree_shows_one_risk_with_events_over_rows() {
    let expected = "\
y: tree with 2 conditions

all  [ill in 133 of 2,500 rows]
├─ dose is low (≤ 43.5; fuzzy from 39 to 48) → well (risk 0.042%)  [1 of 2,000]
└─ dose is high (> 43.5; fuzzy from 39 to 48)  [132 of 500]
   ├─ smoker is no → well (risk 15.3%)  [60 of 400]
   └─ smoker is yes → ill (risk 70.4%)  [72 of 100]

Risk is the probability of ill. Counts show how many training rows are ill.
A leaf's value is that of its rows, shrunk more the fewer they are.
A row inside a fuzzy range blends both sides in proportion.
For smoker, 0 is no and 1 is yes; any other number is yes if > 0.
Unless a branch says otherwise, a missing value or new category takes the one with more rows.

On held-out rows its skill is about 21%; its black-box teacher has 24%.
";
    assert_eq!(format_file(&build_binary_tree_file()), expected);
    for output in render_all_views(&load_model(&build_binary_tree_file())) {
        assert_contains(&output, &["risk 0.042%", "60 of 400", "≤ 43.5", "smoker is yes", "about 21%"]);
        assert!(!output.contains("wholly"), "{output}");
    }
}

#[test]
fn positive_class_is_the_chosen_the_true_or_the_rarer_one() {
    let find_positive_class = |classes: [&str; 2], positive: Option<usize>| {
        let mut file = build_binary_tree_file();
        file["target"] = json!({"name": "y", "classes": classes, "positive": positive});
        load_model(&file).find_positive_class().unwrap()
    };
    assert_eq!(find_positive_class(["a", "b"], None), 0);
    assert_eq!(find_positive_class(["a", "b"], Some(1)), 1);
    assert_eq!(find_positive_class(["no", "yes"], Some(0)), 0);
    for classes in [["no", "yes"], ["False", "True"], ["0", "1"], ["-1", "1"]] {
        assert_eq!(find_positive_class(classes, None), 1, "{classes:?}");
    }
    assert_eq!(find_positive_class(["Yes", "no"], None), 0);
}

#[test]
fn show_takes_another_positive_class() {
    let show_text = |file: Value, class: &str| {
        let options = ShowOptions { positive: Some(class.to_owned()), ..ShowOptions::default() };
        show(&load_model(&file), &options).map_or_else(|error| error.to_string(), |shown| shown.to_text())
    };
    assert_contains(&show_text(build_binary_tree_file(), "well"), &["well (risk 99.958%)  [1,999 of 2,000]"]);
    assert_contains(
        &show_text(build_binary_tree_file(), "sick"),
        &["takes \"ill\" or \"well\", not \"sick\""],
    );
    assert_contains(&show_text(build_multiclass_tree_file(), "mild"), &["only for a model of two classes"]);
}

#[test]
fn rows_and_weight_are_printed_separately() {
    let expected = [
        "[ill in 133 of 2,500 rows, weight 4,801: 1.4% ill]",
        "[72 of 100, weight 92: 39.1% ill]",
        "counts are not",
    ];
    assert_contains(&format_file(&build_weighted_tree_file()), &expected);
    for output in render_all_views(&load_model(&build_weighted_tree_file())) {
        assert_contains(&output, &["72 of 100", "weight 92"]);
    }
}

#[test]
fn leaves_print_every_value_that_a_blend_needs() {
    let expected = [
        "→ none (84.28%; mild 15.3%, severe 0.42%)  [none in 1,692 of 2,000]",
        "→ severe (69.8%; mild 30.2%)",
    ];
    assert_contains(&format_file(&build_multiclass_tree_file()), &expected);
    let mut file = build_regression_tree_file();
    assert_contains(&format_file(&file), &["→ 1012.34  [2,000 rows, mean 1012.33]", "its R² is about 21%"]);
    file["nodes"][1]["contribution"] = json!([1012.0 + 1.0 / 3.0]);
    assert_contains(&format_file(&file), &["→ 1012.33  ["]);
}

#[test]
fn alternating_points_point_toward_the_positive_class() {
    let mut file = build_alternating_file(false);
    let expected = [
        "start: -1.25  [ill in 25 of 100 rows]",
        "smoker is yes: +0.75",
        "log odds of ill: at least 0 means ill",
    ];
    assert_contains(&format_file(&file), &expected);
    let card = render_view(&load_model(&file), View::Points).to_text();
    assert_contains(&card, &["+0.75", "risk of ill  1.8%"]);

    // The same model, with one score per class.
    file["link"] = json!("softmax");
    for node in file["nodes"].as_array_mut().unwrap() {
        node["contribution"] = json!([0.5, node["contribution"][0].as_f64().unwrap() + 0.5]);
    }
    assert_contains(&format_file(&file), &expected);
}

#[test]
fn fractional_counts_add_up_as_printed() {
    // The ramp's branches have 10.5 of 60.5 rows and 14.5 of 39.5, which would each be rounded up.
    assert_contains(&format_file(&build_alternating_file(false)), &["[10 of 60]", "[15 of 40]"]);

    let model = fit_model(&generate_mixed_table(3, 300, false), "learner=ant-classic");
    let text = to_text(&model);
    // Each line's depth and its row count, which is the last number before any class proportions.
    let parse_line = |line: &str| {
        let statistics = line.rsplit_once("  [")?.1.split([':', ']']).next()?;
        let row_count = statistics.split(' ').rev().find_map(|word| word.parse::<u32>().ok())?;
        Some((line.chars().take_while(|character| "│├└─ ".contains(*character)).count() / 3, row_count))
    };
    let nodes: Vec<(usize, u32)> = text.lines().filter_map(parse_line).collect();
    assert!(model.nodes().iter().any(|node| node.training.rows.fract() != 0.0));
    assert_eq!(nodes.len(), model.nodes().len());
    for (index, &(depth, row_count)) in nodes.iter().enumerate() {
        let descendants = nodes[index + 1..].iter().take_while(|node| node.0 > depth);
        let sum = descendants.filter(|node| node.0 == depth + 1).map(|node| node.1).reduce(|a, b| a + b);
        assert!(sum.is_none_or(|sum| sum == row_count), "line {index}:\n{text}");
    }
}

#[test]
fn unrounded_points_keep_enough_digits_to_be_added() {
    for scale in [1e-7, 1.0, 1e5] {
        let mut file = build_alternating_file(true);
        file["target"]["range"] = Value::Null;
        for node in file["nodes"].as_array_mut().unwrap() {
            node["contribution"][0] = json!(node["contribution"][0].as_f64().unwrap() * scale / 7.0);
        }
        let (model, text) = (load_model(&file), format_file(&file));
        let parse_points = |line: &str| line.split_once(": ")?.1.split_once("  [")?.0.parse::<f64>().ok();
        let points: Vec<f64> = text.lines().filter_map(parse_points).collect();
        let prediction = model.predict(&build_patient_table(&[[0.0, 1.0]])).unwrap().output(0)[0];
        assert!(((points[0] + points[1] + points[4]) / prediction - 1.0).abs() < 1e-4, "{text}");
    }
}

#[test]
fn ramp_threshold_gives_a_tie_to_the_first_branch() {
    let format_root_split = |tests: [Value; 2], kind: &str| {
        let mut file = build_binary_tree_file();
        file["nodes"][0]["splits"][0] = build_split("dose", tests, 1);
        file["columns"][0]["kind"] = json!(kind);
        format_file(&file)
    };
    let build_terms = |from: f64, to: f64| {
        ["rises", "falls"].map(|key| json!({"is": {"word": key, key: {"from": from, "to": to}}}))
    };
    assert_contains(
        &format_root_split(build_terms(0.1, 0.2), "number"),
        &["rises (≥ 0.15;", "falls (< 0.15;"],
    );
    let expected = ["(≥ 1970-01-03; fuzzy from 1970-01-01 to 1970-01-05)"];
    assert_contains(&format_root_split(build_terms(0.0, 345_600.0), "date"), &expected);

    let term = json!({"word": "usual", "rises": {"from": 1, "to": 2}, "falls": {"from": 5, "to": 9}});
    let expected =
        ["is usual (≥ 1.5 and ≤ 7; fuzzy from 1 to 2 and from 5 to 9)", "is not usual (< 1.5 or > 7;"];
    assert_contains(&format_root_split([json!({"is": term}), json!({"is_not": term})], "number"), &expected);
}

#[test]
fn explanation_follows_the_printed_threshold_despite_rounding_error() {
    for (from, to, midpoint) in [(0.1, 0.3, 0.2), (0.1, 0.7, 0.4), (16.6, 19.0, 17.8), (0.7, 0.9, 0.8)] {
        let mut file = build_binary_tree_file();
        for (branch, key) in ["falls", "rises"].into_iter().enumerate() {
            file["nodes"][0]["splits"][0]["branches"][branch]["gate"]["test"]["is"][key] =
                json!({"from": from, "to": to});
        }
        let explanation = explain(&load_model(&file), &build_patient_table(&[[midpoint, 0.0]]), 0).unwrap();
        assert_contains(&explanation.text, &[&format!("dose is low (≤ {midpoint};")]);
    }
}

#[test]
fn only_a_column_of_0_and_1_reads_no_and_yes() {
    let format_tree = |values: [f64; 4]| {
        to_text(&fit_model(
            &build_table([build_numeric_column("x", &values), build_class_target("aabb")]),
            "learner=cart",
        ))
    };
    assert_contains(
        &format_tree([0.0, 0.0, 1.0, 1.0]),
        &["x is no", "x is yes", "any other number is yes if > 0"],
    );
    assert_contains(&format_tree([0.0, 0.0, 1.0, f64::NAN]), &["x is yes, or missing"]);
    assert!(!format_tree([0.0, 0.0, 1.0, 2.0]).contains("yes"));

    // With two thresholds, yes and no would not determine the route of 0.25.
    let mut file = build_binary_tree_file();
    file["nodes"][0]["splits"][0] =
        build_split("smoker", [json!({"at_most": 0.5}), json!({"above": 0.5})], 1);
    assert_contains(&format_file(&file), &["smoker > 0.5", "smoker ≤ 0 "]);
}

#[test]
fn explanation_sums_to_the_risk_and_proposes_only_no_or_yes() {
    let mut file = build_binary_tree_file();
    file["nodes"][2]["splits"][0] =
        build_split("smoker", [json!({"at_most": 0.5}), json!({"above": 0.5})], 3);
    let explanation = explain(&load_model(&file), &build_patient_table(&[[50.0, 0.0]]), 0).unwrap();
    let expected = "\
y: well (risk 15.3%)

    5.3%  at the start
  -11.0%  smoker is no
  +21.0%  dose is 50
            dose is high (> 43.5; fuzzy from 39 to 48)
  ──────
   15.3%  risk of ill

The smallest change that gives another prediction:
  smoker from no to yes → ill (risk 70.4%)
";
    assert_eq!(explanation.text, expected);
    assert_eq!(explanation.flips[0].changes[0].to, Cell::Number(1.0));

    let explanation =
        explain(&load_model(&build_alternating_file(false)), &build_patient_table(&[[0.0, 2.0]]), 0).unwrap();
    assert_contains(
        &explanation.text,
        &["-1.250  at the start", "+0.750  smoker is 2", "smoker is yes", "-1.300  log odds of ill"],
    );
}

#[test]
fn ask_and_the_page_offer_no_and_yes() {
    let model = load_model(&build_binary_tree_file());
    let (mut answers, mut transcript) = (["50", "maybe", " Yes "].into_iter(), Vec::new());
    let explanation = ask(&model, &ReadOptions::default(), |question| {
        transcript.extend(question.remarks.into_iter().chain([question.text]));
        Ok(answers.next().map(String::from))
    });
    assert_contains(&transcript.join("\n"), &["smoker (no, yes)?", "type yes or no"]);
    assert_contains(&explanation.unwrap().text, &["y: ill (risk 70.4%)"]);
    let html = render_view(&model, View::Tree).to_page().unwrap().to_html();
    assert_contains(&html, &["<option>no</option>", "<option>yes</option>", r#"["0","1",null]"#]);
}

#[test]
fn hint_needs_both_an_absolute_and_a_relative_deficit() {
    let format_hint = |mut file: Value, model: f64, teacher: f64| {
        file["provenance"]["held_out_skill"] = json!({"model": model, "teacher": teacher});
        format_fit_hint(&load_model(&file), &FitOptions::default())
    };
    assert_eq!(format_hint(build_binary_tree_file(), 0.01, 0.05), None);
    assert_eq!(format_hint(build_binary_tree_file(), 0.82, 0.9), None);
    assert_contains(
        &format_hint(build_binary_tree_file(), -0.02, 0.04).unwrap(),
        &["`shape` = \"alternating\""],
    );
    assert_contains(&format_hint(build_alternating_file(false), 0.5, 0.6).unwrap(), &["`max_conditions`"]);
}

#[test]
fn fit_summary_has_the_skills_and_the_hint() {
    let mut file = build_weighted_tree_file();
    file["provenance"]["held_out_skill"] = json!({"model": -0.004, "teacher": 0.25});
    let fitted = Fitted { model: load_model(&file), notes: Vec::new(), seconds: 0.0 };
    let summary = json!(FitSummary::new(&fitted, &FitOptions::default()));
    assert_eq!(summary["held_out_skill"], file["provenance"]["held_out_skill"]);
    assert_eq!([&summary["rows"], &summary["weight"]], [2500.0, 4800.5]);
    assert!(summary["hint"].is_string() && summary["notes"] == json!([]));
    assert_contains(summary["text"].as_str().unwrap(), &["skill is about 0%;"]);
}
