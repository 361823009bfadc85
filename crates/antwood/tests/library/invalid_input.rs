//! Invalid input returns an error that states the cause and a fix.

use crate::*;

#[track_caller]
fn assert_error<T: std::fmt::Debug>(result: Result<T>, expected_kind: ErrorKind, expected_fragment: &str) {
    let error = result.unwrap_err();
    assert!(error.kind() == expected_kind && error.to_string().contains(expected_fragment), "{error:?}");
}

#[test]
fn rejects_out_of_range_unsupported_and_unknown_options() {
    let table = generate_mixed_table(1, 10, false);
    let cases = [
        ("learner=cart shape=alternating", "`shape` does not apply to the cart learner"),
        ("threads=0", "`threads` must be from 1"),
        ("time_limit=-1", "`time_limit` must be from 0"),
        ("effort=NaN", "`effort` must be from 0"),
        ("max_conditions=101", "at most 100"),
        ("ignore=y", "is the target"),
    ];
    for (settings, expected_fragment) in cases {
        assert_error(try_fit(&table, settings), ErrorKind::Usage, expected_fragment);
    }
    assert_error(FitOptions::default().set("colour", "red"), ErrorKind::Usage, "no option");
    assert_error(try_fit(&table, "ignore=grup"), ErrorKind::Data, "did you mean \"group\"?");
}

#[test]
fn rejects_invalid_weights() {
    let cases = [
        ([1.0, -2.0], "row 2, column \"w\": the weight is -2"),
        ([f64::NAN, 1.0], "is missing"),
        ([0.0, 0.0], "all weights are zero"),
    ];
    for (weights, expected_fragment) in cases {
        assert_error(
            try_fit(
                &build_table([build_numeric_column("w", &weights), build_class_target("01")]),
                "weight=w",
            ),
            ErrorKind::Data,
            expected_fragment,
        );
    }
}

#[test]
fn rejects_invalid_targets() {
    assert_error(
        try_fit(&build_table([build_numeric_column("y", &[f64::NAN])]), ""),
        ErrorKind::Data,
        "no row has a value",
    );
    assert_error(
        try_fit(&build_table([build_numeric_column("y", &[0.5, 1.5, f64::INFINITY])]), ""),
        ErrorKind::Data,
        "row 3",
    );
    assert_error(
        try_fit(&build_table([build_class_target("1a")]), "task=regression"),
        ErrorKind::Data,
        "\"a\" is a category",
    );
    let too_many_classes = build_table([Column::numbers("y", (0..1001).map(f64::from))]);
    assert_error(try_fit(&too_many_classes, "task=classification"), ErrorKind::Data, "limit of 1000 classes");
}

#[test]
fn ambiguous_integer_target_requires_an_explicit_task() {
    let ratings = build_table([build_numeric_column("y", &[1.0, 2.0, 10.0, 2.0])]);
    assert_error(try_fit(&ratings, ""), ErrorKind::Usage, "`task`");
    assert_eq!(fit_model(&ratings, "task=classification").target().classes, ["1", "2", "10"]);
    assert_eq!(fit_model(&ratings, "task=regression").link(), Link::Identity);
    assert_eq!(
        fit_model(&build_table([build_numeric_column("y", &[1.0, -0.0, 0.0])]), "").target().classes,
        ["0", "1"]
    );
}

#[test]
fn rejects_mismatched_and_duplicate_columns() {
    let model =
        fit_model(&build_table([build_numeric_column("x", &[0.0, 1.0]), build_class_target("01")]), "");
    assert_error(
        model.predict(&build_table([build_numeric_column("z", &[0.0])])),
        ErrorKind::Data,
        "no column \"x\"",
    );
    assert_error(
        model.predict(&build_table([Column::categories("x", ["a"])])),
        ErrorKind::Data,
        "holds categories",
    );
    assert_error(
        Table::new(vec![build_numeric_column("x", &[0.0]), build_class_target("01")]),
        ErrorKind::Data,
        "has 2 rows",
    );
    assert_error(
        Table::new(vec![build_class_target("0"), build_class_target("1")]),
        ErrorKind::Data,
        "two columns",
    );
}
