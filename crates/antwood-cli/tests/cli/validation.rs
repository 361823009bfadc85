//! `antwood evaluate` and `antwood compare`.

use crate::*;

const CART_ARGUMENTS: &str = "penguins.csv --target species --learner cart";

fn set_up_model() -> TestDirectory {
    let directory = TestDirectory::new();
    directory.run_and_get_stdout(&format!("fit {CART_ARGUMENTS} --max-conditions 3 -o model.json"));
    directory
}

#[test]
fn the_report_has_every_section() {
    let text = TestDirectory::new()
        .run_and_get_stdout(&format!("evaluate {CART_ARGUMENTS} --cost Chinstrap:Adelie=5"));
    let expected_fragments = [
        "5 for \"Chinstrap\" predicted as \"Adelie\"",
        "training",
        "best constant",
        "sensitivity",
        "Confusion",
        "Calibration",
        "Stability",
    ];
    assert!(expected_fragments.iter().all(|fragment| text.contains(fragment)), "{text}");
}

#[test]
fn a_saved_models_scores_match_its_predictions() {
    let directory = set_up_model();
    let predictions = directory.run_and_get_stdout("predict model.json penguins.csv --carry species");
    let is_correct = |line: &&str| line.split(',').next() == line.split(',').nth(1);
    let report = directory.run_and_parse_json("evaluate penguins.csv --model model.json");
    assert_eq!(report["accuracy"], predictions.lines().filter(is_correct).count() as f64 / 344.0);

    directory
        .write_file("respelled.csv", PENGUINS.replace("Gentoo", " GENTOO").replacen("species", "truth", 1));
    let respelled_report =
        directory.run_and_parse_json("evaluate respelled.csv --model model.json --target truth");
    assert_eq!(respelled_report["confusion"], report["confusion"]);

    let two_class_lines: Vec<&str> = PENGUINS.lines().filter(|line| !line.contains("Adelie")).collect();
    directory.write_file("two.csv", two_class_lines.join("\n"));
    let two_class_report = directory.run_and_parse_json("evaluate two.csv --model model.json");
    assert!(
        two_class_report["confusion"][2] == report["confusion"][2]
            && two_class_report["per_class"][0]["sensitivity"].is_null()
    );
}

#[test]
fn an_unknown_class_is_named_in_the_error() {
    let directory = set_up_model();
    directory.write_file("new.csv", PENGUINS.replacen("Adelie", "Emperor", 2));
    let command = "evaluate new.csv --model model.json";
    directory.assert_fails(command, 1, &["line 2", "\"Emperor\" is not a class", "2 rows", "\"Chinstrap\""]);
    assert_eq!(directory.run_and_parse_json(&format!("{command} --missing Emperor"))["rows"], 342);
}

#[test]
fn an_identifier_column_can_group_rows_even_if_it_is_ignored() {
    let directory = TestDirectory::new();
    let rows_with_ids =
        PENGUINS.lines().skip(1).enumerate().map(|(row, line)| format!("bird{},{line}\n", row.min(340)));
    directory.write_file(
        "birds.csv",
        format!("id,{}\n{}", PENGUINS.lines().next().unwrap(), String::from_iter(rows_with_ids)),
    );
    let command = "evaluate birds.csv --target species --learner cart --group id";
    let report = directory.run_and_parse_json(command);
    assert!(report["stability"].as_array().unwrap().iter().all(|feature| feature["column"] != "id"));
    assert_eq!(report, directory.run_and_parse_json(&format!("{command} --ignore id")));
    assert_eq!(report, directory.run_and_parse_json(&command.replace("group id", "group ID")));
}

#[test]
fn fit_and_compare_take_a_group_and_a_time() {
    let directory = TestDirectory::new();
    let summary = directory.run_and_parse_json(&format!("fit {CART_ARGUMENTS} --group Island --time year"));
    assert!(summary["columns"].as_array().unwrap().iter().all(|name| name != "island" && name != "year"));
    let command = format!("compare {CART_ARGUMENTS} --group year --folds 2 --max-conditions 1");
    let text = directory.run_and_get_stdout(&command);
    assert!(text.contains("--max-conditions 1 --group year, the"), "{text}");
}

#[test]
fn compare_saves_the_recommended_model() {
    let directory = TestDirectory::new();
    let report = directory.run_and_parse_json(&format!(
        "compare {CART_ARGUMENTS} --folds 2 --also id3 --save best.json -o sizes.html"
    ));
    let recommended = &report["candidates"][report["recommended"].as_u64().unwrap() as usize];
    let limit = format!(
        "--{} {}",
        recommended["limited_by"].as_str().unwrap().replace('_', "-"),
        recommended["limit"]
    );
    let learner = recommended["learner"].as_str().unwrap();
    directory.run_and_get_stdout(&format!(
        "fit penguins.csv --target species --learner {learner} {limit} -o fit.json"
    ));
    assert_eq!(directory.read_file("best.json"), directory.read_file("fit.json"));
    assert!(directory.read_file("sizes.html").contains("id3"));
}

#[test]
fn invalid_arguments_fail_with_a_hint() {
    let directory = set_up_model();
    for (arguments, exit_code, fragment) in [
        ("evaluate penguins.csv", 2, "--target"),
        ("evaluate penguins.csv --model model.json --folds 3", 2, "--folds is for fitting"),
        ("evaluate penguins.csv --model model.json -o model.json", 2, "overwrite an input"),
        (&format!("evaluate {CART_ARGUMENTS} --group species"), 2, "is the target"),
        (&format!("evaluate {CART_ARGUMENTS} --group island"), 1, "3 groups cannot fill 5 folds"),
        (&format!("evaluate {CART_ARGUMENTS} --group iland"), 1, "did you mean \"island\""),
        (&format!("evaluate {CART_ARGUMENTS} --time island"), 1, "needs dates, times or numbers"),
        (&format!("evaluate {CART_ARGUMENTS} --time year --group island --folds 2"), 1, "nothing to fit on"),
        (&format!("compare {CART_ARGUMENTS} -o model.json"), 2, "--save writes the model"),
        (&format!("compare {CART_ARGUMENTS} --save penguins.csv"), 2, "penguins.csv would overwrite"),
        (&format!("compare {CART_ARGUMENTS} --measure rmse"), 2, "choose one of accuracy"),
    ] {
        directory.assert_fails(arguments, exit_code, &[fragment]);
    }
}

#[test]
fn compare_prints_the_recommended_options_as_flags() {
    let command = "compare penguins.csv --target species --learner ant --shape tree --crisp \
                   --max-conditions 1 --folds 2";
    let text = TestDirectory::new().run_and_get_stdout(command);
    assert!(text.contains("with --learner ant --shape tree --crisp --max-conditions 1, the"), "{text}");
}
