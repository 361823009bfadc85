//! `explain`, `ask` and `export`.

use crate::*;

fn set_up_model() -> TestDirectory {
    let directory = TestDirectory::new();
    directory.run_and_get_stdout(
        "fit penguins.csv --target species --learner cart --max-conditions 4 -o model.json",
    );
    directory
}

#[test]
fn reason_columns_follow_the_prediction_columns() {
    let directory = set_up_model();
    directory.run_and_get_stdout("explain model.json penguins.csv --carry year --top 2 -o reasons.csv");
    let (reasons, predictions) = (
        directory.read_file("reasons.csv"),
        directory.run_and_get_stdout("predict model.json penguins.csv --carry year"),
    );
    assert_eq!(reasons.lines().count(), 345);
    assert!(
        reasons
            .lines()
            .zip(predictions.lines())
            .all(|(reason_row, prediction_row)| reason_row.starts_with(prediction_row))
    );
    assert!(
        reasons
            .lines()
            .next()
            .unwrap()
            .ends_with("reason_1,points_1,reason_2,points_2,other_points,start,score")
    );

    let (all_rows, last_row) = (
        directory.run_and_parse_json("explain model.json penguins.csv"),
        directory.run_and_parse_json("explain model.json penguins.csv --row 344"),
    );
    assert_eq!(all_rows[343]["score"], last_row["score"]);
    assert_eq!(all_rows[343]["points_1"], last_row["reasons"][0]["points"]);
}

#[test]
fn csv_formulas_and_terminal_sequences_are_escaped() {
    let directory = TestDirectory::new();
    directory.write_file("unsafe.csv", format!("=cmd(),y\n{}", "\u{1b}[2J,@a()\nplain,+b()\n".repeat(3)));
    directory.run_and_get_stdout("fit unsafe.csv --target y --learner cart -o unsafe.json");
    let reasons = directory.run_and_get_stdout("explain unsafe.json unsafe.csv");
    assert!(reasons.lines().nth(1).unwrap().starts_with("'@a(),0,1,'=cmd() is "), "{reasons}");
    assert!(
        !(reasons + &directory.run_and_get_stdout("explain unsafe.json unsafe.csv --row 1"))
            .contains('\u{1b}')
    );
}

#[test]
fn ask_reads_answers_from_a_pipe() {
    let directory = set_up_model();
    let run_ask = |answers| directory.run_with_input("ask model.json --json --decimal comma", answers);
    let report: Value = serde_json::from_str(&run_ask("220,5\r\nbiscoe\r\n").stdout).unwrap();
    assert_eq!(report["prediction"], "Gentoo");
    assert_eq!(report["reasons"][0]["values"][0], 220.5);

    let incomplete = run_ask("220\n");
    assert!(incomplete.exit_code == Some(1) && incomplete.stdout.is_empty());
    assert!(incomplete.stderr.contains("ended before one for \"island\""));
}

#[test]
fn export_writes_to_a_file_or_to_standard_output() {
    let directory = set_up_model();
    directory
        .run_and_get_stdout("export model.json --to sql --dialect spark --table birds.seen -o model.sql");
    assert!(directory.read_file("model.sql").contains("FROM `birds`.`seen`"));
    assert!(directory.run_and_get_stdout("export model.json --to python").contains("def predict(row):"));
}

#[test]
fn invalid_arguments_fail_with_a_specific_error() {
    let directory = set_up_model();
    directory.assert_fails("explain model.json penguins.csv --row 0", 2, &["counting from 1"]);
    directory.assert_fails(
        "explain model.json penguins.csv --row 345",
        1,
        &["penguins.csv has only 344 rows"],
    );
    directory.assert_fails("explain model.json penguins.csv --row 1 --carry year", 2, &["--carry"]);
    directory.assert_fails("explain model.json penguins.csv -o penguins.csv", 2, &["overwrite an input"]);
    directory.assert_fails("export model.json --to sql -o model.json", 2, &["overwrite an input"]);
    directory.assert_fails("export model.json --to python --dialect spark", 2, &["only to SQL"]);
    directory.assert_fails("export model.json --to sql --table a..b", 2, &["--table"]);
    directory.assert_fails("export model.json --to sql --carry prediction", 1, &["--carry", "apart"]);
}

#[test]
fn predictions_do_not_depend_on_batch_boundaries() {
    let directory = set_up_model();
    let (header, body) = PENGUINS.split_once('\n').unwrap();
    // A wide column that no model reads makes a few rows fill several batches.
    let body = body.replace('\n', &format!(",{}\n", "-".repeat(1500)));
    directory.write_file("long.csv", format!("{header},filler\n{}", body.repeat(3)));
    for command in ["predict", "explain"] {
        let single_batch_output =
            directory.run_and_get_stdout(&format!("{command} model.json penguins.csv --carry year"));
        let (header, body) = single_batch_output.split_once('\n').unwrap();
        let mut process = directory.build_command(&format!("{command} model.json - --carry year"));
        let output =
            process.stdin(fs::File::open(directory.path().join("long.csv")).unwrap()).output().unwrap();
        assert!(String::from_utf8(output.stdout).unwrap() == format!("{header}\n{}", body.repeat(3)));
    }
    let (single_batch, multi_batch) = (
        directory.run_and_parse_json("explain model.json penguins.csv"),
        directory.run_and_parse_json("explain model.json long.csv"),
    );
    assert!(multi_batch.as_array().unwrap().chunks(344).eq([&single_batch.as_array().unwrap()[..]; 3]));
    assert_eq!(
        directory.run_and_get_stdout("explain model.json long.csv --row 1032"),
        directory.run_and_get_stdout("explain model.json penguins.csv --row 344")
    );
    directory.assert_fails("explain model.json long.csv --row 1033", 1, &["long.csv has only 1,032 rows"]);
    directory.write_file("empty.csv", header);
    assert_eq!(directory.run_and_get_stdout("explain model.json empty.csv --json"), "[]\n");
}
