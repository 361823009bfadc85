//! `antwood decide`.

use crate::*;

fn set_up_example(example: &str) -> TestDirectory {
    let (directory, root) = (TestDirectory::new(), env!("CARGO_MANIFEST_DIR"));
    directory
        .write_file("d.toml", fs::read(format!("{root}/../../examples/decisions/{example}.toml")).unwrap());
    directory
}

#[track_caller]
fn assert_near(actual: &Value, expected: f64, tolerance: f64) {
    assert!((actual.as_f64().unwrap() - expected).abs() <= tolerance, "{actual} is not {expected}");
}

#[test]
fn json_matches_the_published_values() {
    for (example, expected_value) in
        [("solomon", 1.0), ("oil-wildcatter", 22.5), ("goferbroke", 123.0), ("shale-gas", 1477.0)]
    {
        assert_near(
            &set_up_example(example).run_and_parse_json("decide d.toml")["value"],
            expected_value,
            1e-9,
        );
    }
    assert_near(
        &set_up_example("migraine").run_and_parse_json("decide d.toml")["strategies"][1]["icer"],
        29_363.02,
        0.005,
    );
}

#[test]
fn options_override_variables_and_the_decision_rule() {
    let directory = set_up_example("goferbroke");
    assert_near(&directory.run_and_parse_json("decide d.toml --set p_oil=0.5")["value"], 300.0, 1e-9);
    assert_near(&directory.run_and_parse_json("decide d.toml --rule maximin")["value"], 90.0, 0.0);
    assert_eq!(
        directory.run_and_parse_json("decide d.toml --risk-tolerance -50")["alternatives"][1]["chosen"],
        true
    );
    assert!(directory.run_and_get_stdout("decide d.toml --vary drill_cost=0:300").contains("drill_cost"));
    directory.assert_fails("decide d.toml --set p_oil", 2, &["such as price=90"]);
    directory.assert_fails("decide d.toml --set p_oil=2", 1, &["d.toml, line", "from 0 to 1"]);
    directory.assert_fails("decide absent.toml", 1, &["cannot read absent.toml"]);
}

#[test]
fn the_output_extension_selects_the_format() {
    let directory = set_up_example("goferbroke");
    for (arguments, name, expected_picture_count) in
        [("", "a.svg", 1), ("", "a.html", 4), ("--picture risk", "b.html", 1)]
    {
        assert!(
            directory
                .run_and_get_stdout(&format!("decide d.toml -o {name} {arguments}"))
                .contains("Best: survey first")
        );
        assert_eq!(directory.read_file(name).matches("<svg").count(), expected_picture_count);
    }
    directory.assert_fails("decide d.toml -o d.toml", 2, &["would overwrite an input"]);
    directory.assert_fails("decide d.toml -o a.pdf", 2, &[".svg, .png or .html"]);
    directory.assert_fails("decide d.toml -o a.svg --picture plane", 2, &["two criteria"]);
}

#[test]
fn a_decision_file_can_reference_an_evaluation_report() {
    let directory = TestDirectory::new();
    let report = directory.run_and_get_stdout("evaluate penguins.csv --target species --learner cart --json");
    fs::create_dir(directory.path().join("in")).unwrap();
    directory.write_file("in/report.json", &report);
    let decision = "chance.bird = { Gentoo = 0.5, Adelie = 0.5, Chinstrap = 0 }
        test.model = { of = 'bird', report = 'report.json' }
        decision.plan.ask = { observe = 'model' }";
    directory.write_file("in/d.toml", decision);
    let report: Value = serde_json::from_str(&report).unwrap();
    let confusion: Vec<Vec<f64>> = serde_json::from_value(report["confusion"].clone()).unwrap();
    let compute_gentoo_rate = |actual: usize| confusion[actual][2] / confusion[actual].iter().sum::<f64>();
    let result = &directory.run_and_parse_json("decide in/d.toml")["tests"][0]["results"][0];
    assert_near(
        &result["probability"]["value"],
        0.5 * (compute_gentoo_rate(0) + compute_gentoo_rate(2)),
        1e-12,
    );
    directory.write_file("in/report.json", "{}");
    directory.assert_fails("decide in/d.toml", 1, &["line 2", "JSON report of"]);
}

#[test]
fn the_dialog_reads_answers_from_a_pipe() {
    let directory = set_up_example("goferbroke");
    let run_dialog = |answers| directory.run_with_input("decide d.toml --interactive --json", answers);
    let final_state: Value = serde_json::from_str(&run_dialog("no\r\nsell\r\n").stdout).unwrap();
    assert_eq!((&final_state["value"], &final_state["history"][0]["given_up"]), (&90.0.into(), &23.0.into()));
    assert_eq!(run_dialog("no\n").exit_code, Some(1));
}
