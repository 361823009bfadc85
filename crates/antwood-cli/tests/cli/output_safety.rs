//! Existing files survive invalid arguments, failures and signals.

use crate::*;

#[test]
fn an_output_never_overwrites_an_input() {
    let directory = TestDirectory::new();
    directory.run_and_get_stdout("fit penguins.csv --target species -o model.json");
    directory.assert_fails("fit penguins.csv --target species -o ./penguins.csv", 2, &["overwrite"]);
    directory.assert_fails("predict model.json penguins.csv -o penguins.csv", 2, &["overwrite"]);
    directory.assert_fails(
        "fit penguins.csv --target species -o absent/model.json",
        1,
        &["absent/model.json"],
    );
    assert_eq!(directory.read_file("penguins.csv"), PENGUINS);
}

#[test]
fn a_failed_fit_preserves_the_existing_model() {
    let directory = TestDirectory::new();
    directory.write_file("model.json", "existing");
    directory.assert_fails("fit penguins.csv --target nothing -o model.json", 1, &["nothing"]);
    assert_eq!(directory.read_file("model.json"), "existing");
}

#[test]
fn a_closed_pipe_exits_without_an_error_and_the_model_is_still_saved() {
    let directory = TestDirectory::new();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = directory
        .build_command("fit penguins.csv --target species --ignore sex -o model.json")
        .stdout(writer)
        .output()
        .unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    assert!(directory.run_and_get_stdout("show model.json").contains("Adelie"));
}

#[cfg(unix)]
#[test]
fn a_long_fit_shows_progress_and_ctrl_c_keeps_both_models() {
    use std::io::{BufRead, BufReader};

    let directory = TestDirectory::new();
    directory.write_file("model.json", "existing");
    let rows: String = (0..9000_u32)
        .map(|row| format!("{},{},c{}\n", row % 97, row % 101, (row % 97 + row % 101) / 20))
        .collect();
    directory.write_file("long.csv", format!("a,b,y\n{rows}"));
    let mut child =
        directory.build_command("fit long.csv --target y --effort 1000 -o model.json").spawn().unwrap();
    let mut stderr_lines = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(stderr_lines.any(|line| line.starts_with("fitting: ")));
    assert!(
        Command::new("sh").arg("-c").arg(format!("kill -INT {}", child.id())).status().unwrap().success()
    );
    assert!(stderr_lines.any(|line| line.contains("model.interrupted.json")));
    assert!(child.wait().unwrap().success());
    assert_eq!(directory.read_file("model.json"), "existing");
    assert!(
        directory.run_and_get_stdout("show model.interrupted.json").contains("cut short by an interrupt")
    );
}

#[test]
fn a_fit_that_is_killed_at_any_time_leaves_a_complete_model_file() {
    let directory = TestDirectory::new();
    let rows: String =
        (0..20_000_u32).map(|row| format!("{},{},c{}\n", row % 97, row % 1009, row % 97 / 40)).collect();
    directory.write_file("long.csv", format!("a,b,y\n{rows}"));
    let fit_command = "fit long.csv --target y --sample-rows 1000 -o model.json";
    let start_time = std::time::Instant::now();
    directory.run_and_get_stdout(fit_command);
    let (fit_duration, new_model) = (start_time.elapsed(), directory.read_file("model.json"));
    directory.run_and_get_stdout("fit penguins.csv --target species -o model.json");
    let old_model = directory.read_file("model.json");
    for tenth in 0..12 {
        directory.write_file("model.json", &old_model);
        let mut child = directory.build_command(fit_command).spawn().unwrap();
        std::thread::sleep(fit_duration * tenth / 10);
        child.kill().unwrap();
        child.wait().unwrap();
        assert!([&old_model, &new_model].contains(&&directory.read_file("model.json")));
    }
}
