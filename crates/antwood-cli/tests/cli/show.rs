//! `antwood show`.

use crate::*;

fn set_up_model(options: &str) -> TestDirectory {
    let directory = TestDirectory::new();
    directory.run_and_get_stdout(&format!(
        "fit penguins.csv --target species --max-conditions 2 {options} -o model.json"
    ));
    directory
}

#[test]
fn the_output_extension_selects_the_format() {
    let directory = set_up_model("");
    for (name, expected_prefix) in
        [("a.svg", &b"<svg "[..]), ("a.PNG", b"\x89PNG"), ("a.html", b"<!doctype html>")]
    {
        assert_eq!(directory.run_and_get_stdout(&format!("show model.json -o {name}")), "");
        assert!(fs::read(directory.path().join(name)).unwrap().starts_with(expected_prefix), "{name}");
    }
    directory.run_and_get_stdout("show model.json --direction right -o b.svg");
    assert_ne!(directory.read_file("a.svg"), directory.read_file("b.svg"));
}

#[test]
fn rules_and_points_are_printed_or_drawn() {
    let directory = set_up_model("--shape alternating");
    assert!(directory.run_and_get_stdout("show model.json --view rules").contains("1. always"));
    assert!(
        directory.run_and_get_stdout("show model.json --view points").contains("Adelie  Chinstrap  Gentoo")
    );
    directory.run_and_get_stdout("show model.json --view points -o card.svg");
    assert!(directory.read_file("card.svg").contains(">condition<"));
}

#[test]
fn usage_errors_write_no_file() {
    let directory = set_up_model("");
    directory.write_file("model.svg", directory.read_file("model.json"));
    directory.assert_fails("show model.json -o a.pdf", 2, &[".svg, .png or .html"]);
    directory.assert_fails("show model.svg -o model.svg", 2, &["overwrite an input"]);
    directory.assert_fails("show model.json --view points -o a.svg", 2, &["alternating", "rules"]);
    directory.assert_fails(
        "show model.json --view rules --direction down -o a.svg",
        2,
        &["only for the tree"],
    );
    directory.assert_fails("show model.json --direction down", 2, &["-o"]);
    directory.assert_fails("show model.json --positive Adelie", 2, &["--positive", "two classes"]);
    directory.assert_fails("show model.json --json -o a.svg", 2, &["--json"]);
    assert_eq!(fs::read_dir(directory.path()).unwrap().count(), 3);
}
