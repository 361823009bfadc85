//! The output and exit codes of `fit`, `predict`, `evaluate` and `describe`.

use crate::*;

#[test]
fn the_readme_example_matches_the_output() {
    let (directory, readme) = (TestDirectory::new(), include_str!("../../../../README.md"));
    let tree = directory.run_and_get_stdout("fit penguins.csv --target species -o model.json");
    assert!(readme.replace("\r\n", "\n").contains(&tree), "the README should show:\n{tree}");
    assert_eq!(directory.run_and_get_stdout("show model.json"), tree);
    assert_eq!(directory.run_and_get_stdout("show model.json --json"), directory.read_file("model.json"));
}

#[test]
fn fit_reports_its_size_as_json() {
    let report = TestDirectory::new()
        .run_and_parse_json("fit penguins.csv --target species --learner cart --max-conditions 3");
    assert_eq!(["conditions", "nodes", "leaves"].map(|key| report[key].as_u64().unwrap()), [3, 7, 4]);
    assert!(report["fit_seconds"].as_f64().unwrap() > 0.0);
}

#[test]
fn predict_writes_a_class_and_sorted_probabilities_for_each_row() {
    let directory = TestDirectory::new();
    directory.run_and_get_stdout("fit penguins.csv --target species -o model.json");
    let predictions = directory.run_and_get_stdout("predict model.json penguins.csv");
    assert_eq!(predictions.lines().next(), Some("prediction,p_Adelie,p_Chinstrap,p_Gentoo"));
    let correct_rows = predictions
        .lines()
        .zip(PENGUINS.lines())
        .filter(|(predicted, actual)| predicted.split(',').next() == actual.split(',').next());
    assert!(predictions.lines().count() == 345 && correct_rows.count() > 330);
    assert_eq!(
        (
            directory.run_and_get_stdout("predict model.json penguins.csv -o out.csv"),
            directory.read_file("out.csv")
        ),
        (String::new(), predictions)
    );
}

#[test]
fn predict_needs_only_the_used_columns_and_counts_unseen_values() {
    let directory = TestDirectory::new();
    directory.write_file(
        "train.csv",
        "unused,colour,y\n1,red,5.5\n2,red,5.5\n1,red,5.5\n1,blue,1.5\n2,blue,1.5\n",
    );
    directory.write_file("new.csv", "id,colour\n007,Blue\n008,green\n009,mauve\n");
    directory.run_and_get_stdout("fit train.csv --target y -o model.json");
    let output = directory.run("predict model.json new.csv --carry id");
    assert_eq!(output.stdout, "id,prediction\n007,1.5\n008,5.5\n009,5.5\n");
    assert!(output.stderr.contains("\"colour\" has 2 unseen values"), "{}", output.stderr);
    directory.assert_fails("predict model.json penguins.csv", 1, &["penguins.csv", "no column \"colour\""]);
}

#[test]
fn predict_uses_the_missing_tokens_from_training() {
    let directory = TestDirectory::new();
    directory.write_file("data.csv", "x,y\n-999,high\n1,low\n2,low\n3,high\n");
    directory.run_and_get_stdout("fit data.csv --target y --missing -999 -o model.json");
    assert!(
        directory
            .run_and_get_stdout("predict model.json data.csv")
            .lines()
            .nth(1)
            .unwrap()
            .starts_with("high,")
    );
}

#[test]
fn evaluate_reports_the_learner_and_the_constant_baseline() {
    let directory = TestDirectory::new();
    let report = directory.run_and_parse_json("evaluate penguins.csv --target species --folds 3");
    assert!(report["accuracy"].as_f64().unwrap() > 0.9 && report["folds"].as_array().unwrap().len() == 3);
    assert_eq!(report["constant"]["accuracy"], 152.0 / 344.0);
    assert!(
        directory
            .run_and_get_stdout("evaluate penguins.csv --target body_mass_g --learner cart")
            .contains("RMSE")
    );
}

#[test]
fn describe_shows_each_column() {
    let text =
        TestDirectory::new().run_and_get_stdout("describe penguins.csv --target species --ignore year");
    let find_row = |name: &str| {
        text.lines()
            .find(|line| line.starts_with(name))
            .unwrap()
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(find_row("bill_length_mm"), "bill_length_mm number input 2 164 32.1 to 59.6");
    assert_eq!(find_row("sex"), "sex category input 11 2 male (168), female (165)");
    assert!(find_row("year").contains("left out"));
    let report = TestDirectory::new()
        .run_and_parse_json("describe penguins.csv --column-type *=category --column-type year=number");
    assert_eq!([2, 7].map(|index| report["columns"][index]["read_as"].clone()), ["category", "number"]);
}

#[test]
fn encoding_separator_and_standard_input_do_not_change_the_model() {
    let directory = TestDirectory::new();
    let european_csv =
        format!("Field notes\r\n\r\n{}", PENGUINS.replace(',', ";").replace('.', ",").replace('\n', "\r\n"));
    directory.write_file(
        "european.csv",
        european_csv
            .encode_utf16()
            .fold(vec![0xff, 0xfe], |bytes, unit| [bytes, unit.to_le_bytes().into()].concat()),
    );
    let expected = directory.run_and_get_stdout("fit penguins.csv --target species");
    assert_eq!(directory.run_and_get_stdout("fit european.csv --target species"), expected);
    let input = fs::File::open(directory.path().join("penguins.csv")).unwrap();
    assert_eq!(
        directory.build_command("fit - --target species").stdin(input).output().unwrap().stdout,
        expected.as_bytes()
    );
}

#[test]
fn schema_terms_and_arff_weights_are_passed_to_the_learner() {
    let directory = TestDirectory::new();
    directory.write_file("terms.toml", "[columns.flipper_length_mm]\nterms.finny = { rises = [190, 225] }\n");
    let tree = directory
        .run_and_get_stdout("fit penguins.csv --target body_mass_g --schema terms.toml --ignore species");
    assert!(tree.contains("flipper_length_mm is finny (≥ 207.5; fuzzy from 190 to 225)"), "{tree}");
    let cart_output = directory.run("fit penguins.csv --target species --schema terms.toml --learner cart");
    assert!(cart_output.stderr.contains("does not use the declared terms"), "{}", cart_output.stderr);
    directory.write_file("weighted.arff", "@relation r\n@attribute y {a, b}\n@data\na\na\nb, {8}\n");
    for (arguments, expected_row_count) in [("", 3.0), ("--count instance_weight", 10.0)] {
        let summary = directory.run_and_parse_json(&format!("fit weighted.arff --target y {arguments}"));
        assert!(
            summary["rows"] == expected_row_count && summary["text"].as_str().unwrap().contains("all → b")
        );
    }
    assert_eq!(directory.run_and_parse_json("reduce weighted.arff --target y")["rows"], 10.0);
    assert!(
        directory
            .run_and_get_stdout("fit weighted.arff --target y --ignore instance_weight")
            .contains("b in 1 of 3 rows")
    );
}

#[test]
fn data_errors_exit_with_1_and_usage_errors_with_2() {
    let directory = TestDirectory::new();
    directory.write_file("typo.csv", PENGUINS.replacen("39.5", "3q.5", 1));
    directory.write_file("weights.csv", "x,w,y\n1,1,a\n2,-1,b\n");
    directory.assert_fails(
        "fit typo.csv --target species",
        1,
        &["typo.csv, line 3", "bill_length_mm", "3q.5"],
    );
    directory.assert_fails(
        "fit weights.csv --target y --weight w",
        1,
        &["weights.csv, line 3, column \"w\""],
    );
    directory.assert_fails("fit absent.csv --target species", 1, &["absent.csv"]);
    directory.assert_fails("fit penguins.csv --target speces", 1, &["did you mean \"species\""]);
    directory.assert_fails("show penguins.csv", 1, &["not an antwood model"]);
    directory.assert_fails("fit penguins.csv", 2, &["--target"]);
    directory.assert_fails("fit penguins.csv --target year", 2, &["--task"]);
    directory.assert_fails(
        "fit penguins.csv --target species --max-depth deep",
        2,
        &["--max-depth", "takes an integer"],
    );
    directory.assert_fails(
        "fit penguins.csv --target species --learner cart --crisp",
        2,
        &["--crisp", "cart"],
    );
}

#[test]
fn notes_count_the_rows_of_all_batches() {
    let directory = TestDirectory::new();
    directory.write_file("train.csv", format!("c,y\n{}", "a,p\nb,q\n".repeat(9)));
    directory.run_and_get_stdout("fit train.csv --target y --learner cart -o model.json");
    let build_rows = |cell: &str| format!("{cell},{}\n", "-".repeat(1000)).repeat(600);
    directory
        .write_file("new.csv", format!("c,filler\n{}", ["a", "new", "", "newer"].map(build_rows).concat()));
    let notes = directory.run("predict model.json new.csv").stderr;
    assert!(
        notes.contains("1,200 unseen values, such as \"new\"") && notes.contains("600 missing values"),
        "{notes}"
    );
    assert_eq!(notes.lines().count(), 2);
}
