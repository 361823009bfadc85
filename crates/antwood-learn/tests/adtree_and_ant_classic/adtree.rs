//! Recorded predictions of Weka 3.6.14, and the departures from it.

use std::convert::identity;

use antwood_core::{Column, Link, Table, Test};

use crate::{
    append_column, assert_fit_error, create_patient_table, create_table, fit_model, list_branch_tests,
    mark_ordered, parse_categories, predict_classes, try_fit,
};

/// The rows whose probability of the first class was recorded. If the table has missing values, three of
/// these rows have one.
const RECORDED_ROWS: [usize; 5] = [0, 3, 5, 38, 77];

/// The probability that Weka's `ADTree` gives, which is the logistic function of half the log odds.
fn convert_to_adtree_probability(probability: f64) -> f64 {
    1.0 / (1.0 + (1.0 / probability - 1.0).sqrt())
}

fn assert_matches_weka(
    table: &Table,
    settings: &str,
    condition_count: usize,
    probabilities: [f64; 5],
    convert_probability: fn(f64) -> f64,
) {
    let model = fit_model(table, settings);
    let predictions = model.predict(table).unwrap();
    assert_eq!(model.conditions(), condition_count, "{settings}");
    for (row, expected) in RECORDED_ROWS.into_iter().zip(probabilities) {
        let actual = convert_probability(predictions.output(row)[0]);
        assert!((actual - expected).abs() < 1e-9, "{settings}, row {row}: got {actual}, expected {expected}");
    }
}

#[test]
fn adtree_matches_weka_in_every_search_mode() {
    for (search, condition_count, probabilities) in [
        ("all", 12, [0.7201300110, 0.5758064869, 0.9567659662, 0.5758064869, 0.6027448078]),
        ("heaviest", 12, [0.6582877636, 0.4600032514, 0.9515147207, 0.6064334210, 0.5289433900]),
        ("z-pure", 12, [0.6582877636, 0.4600032514, 0.9515147207, 0.6064334210, 0.5289433900]),
        ("random", 12, [0.6827916375, 0.4919479688, 0.9197278561, 0.6683153991, 0.5242320632]),
    ] {
        let settings = format!("learner=adtree iterations=12 seed=7 search={search}");
        assert_matches_weka(
            &create_patient_table(2, true),
            &settings,
            condition_count,
            probabilities,
            convert_to_adtree_probability,
        );
    }
}

#[test]
fn ladtree_matches_weka_without_missing_values() {
    for (class_count, condition_count, probabilities) in [
        (2, 8, [0.6340147261, 0.0126593053, 0.6340147261, 0.1940111051, 0.1410684975]),
        (3, 8, [0.0712159335, 0.0057627587, 0.0712159335, 0.0268063001, 0.1092779792]),
    ] {
        assert_matches_weka(
            &create_patient_table(class_count, false),
            "learner=ladtree iterations=8",
            condition_count,
            probabilities,
            identity,
        );
    }
}

/// Two groups of 1,000 rows. The class `b` has 10% of those at `x` = 1, and 70% of those at 2.
fn create_grouped_table() -> Table {
    let classes = [("a", 900), ("b", 100), ("a", 300), ("b", 700)].map(|(class, count)| class.repeat(count));
    create_table(&[[1.0; 1000], [2.0; 1000]].concat(), &classes.concat())
}

#[test]
fn probabilities_are_class_proportions() {
    let table = create_grouped_table();
    for learner in ["adtree", "ladtree"] {
        for (iteration_count, expected) in [(0, [0.4, 0.4]), (10, [0.1, 0.7])] {
            let model = fit_model(&table, &format!("learner={learner} iterations={iteration_count}"));
            let predictions = model.predict(&table).unwrap();
            for (row, expected) in [0, 1000].into_iter().zip(expected) {
                let actual = predictions.output(row)[1];
                assert!((actual - expected).abs() < 1e-3, "{learner}: got {actual}, expected {expected}");
            }
        }
    }
}

#[test]
fn costs_select_class_with_lowest_expected_cost() {
    // At a probability of 10%, `b` is the cheaper prediction only if missing it costs over 9.
    for learner in ["adtree", "ladtree"] {
        for (cost, expected) in [(8, "ab"), (10, "bb")] {
            let model = fit_model(&create_grouped_table(), &format!("learner={learner} cost=b:a={cost}"));
            assert_eq!(predict_classes(&model, &create_table(&[1.0, 2.0], "ab")), expected, "{learner}");
        }
    }
}

#[test]
fn quadratic_searches_have_iteration_limit() {
    let table = create_patient_table(2, true);
    for learner in ["learner=adtree", "learner=ladtree"] {
        assert!(fit_model(&table, &format!("{learner} iterations=1000")).conditions() > 50, "{learner}");
        assert_fit_error(&table, &format!("{learner} iterations=1001"), "`iterations` is 1001, but");
        assert!(try_fit(&table, &format!("{learner} iterations=1001 time_limit=0")).is_ok());
    }
    assert_fit_error(&table, "learner=adtree iterations=1001 search=heaviest", "at most 1000");
    assert!(try_fit(&table, "learner=adtree iterations=1001 search=random").is_ok());
}

#[test]
fn repeated_test_is_merged() {
    let table = create_table(&[1.0, 1.0, 2.0, 2.0], "aabb");
    for learner in ["adtree", "ladtree"] {
        let [one_round, three_rounds] = [1, 3]
            .map(|round_count| fit_model(&table, &format!("learner={learner} iterations={round_count}")));
        assert_eq!(three_rounds.conditions(), 1);
        assert!(three_rounds.nodes()[2].contribution[0] > one_round.nodes()[2].contribution[0]);
    }
}

#[test]
fn missing_value_takes_neither_branch() {
    let model = fit_model(&create_table(&[1.0, 2.0, 3.0, 4.0], "abbb"), "learner=adtree");
    let probability = model.predict(&create_table(&[f64::NAN], "a")).unwrap().output(0)[1];
    // The root's proportion, with 1 added to each class.
    assert!((probability - 4.0 / 6.0).abs() < 1e-15);
}

#[test]
fn adtree_does_not_rescale_fractional_weights() {
    let table = create_table(&[1.0, 2.0, 3.0], "abb");
    let fit_with_weights = |weights: [f64; 3]| {
        try_fit(&append_column(&table, Column::numbers("w", weights)), "learner=adtree weight=w").unwrap()
    };
    let root = fit_with_weights([2.5, 10.0, 20.25]).model.nodes()[0].contribution[0];
    assert!((root - (31.25_f64 / 3.5).ln()).abs() < 1e-14);
    assert!(fit_with_weights([0.001; 3]).notes[0].contains("scale the weights"));
    assert_eq!(predict_classes(&fit_with_weights([1e300; 3]).model, &table), "abb");
}

#[test]
fn value_at_midpoint_is_routed_as_in_weka() {
    // The first midpoint is exact, the second is rounded up to 0.15000000000000002, and the third down.
    for (low, high, middle, class) in [(1.0, 2.0, 1.5, "b"), (0.1, 0.2, 0.15, "a"), (0.1, 0.7, 0.4, "b")] {
        let model = fit_model(&create_table(&[low, high], "ab"), "learner=adtree");
        assert_eq!(predict_classes(&model, &create_table(&[middle], "a")), class);
        let threshold = if class == "a" { middle } else { middle.next_down() };
        assert_eq!(list_branch_tests(&model), [Test::AtMost(threshold), Test::Above(threshold)]);
    }
}

#[test]
fn growth_stops_when_no_test_has_gain() {
    let fitted =
        try_fit(&create_table(&[1.0, 1.0, 1.0, 2.0, 2.0, 2.0], "abbabb"), "learner=ladtree").unwrap();
    assert_eq!((fitted.model.conditions(), fitted.model.link()), (0, Link::Shares));
    assert_eq!(fitted.model.nodes()[0].contribution, [1.0 / 3.0, 2.0 / 3.0]);
    let separable = create_table(&[1.0, 2.0, 3.0, 4.0, 5.0, 6.0], "aabbcc");
    assert_eq!(
        predict_classes(&fit_model(&separable, "learner=ladtree iterations=1000"), &separable),
        "aabbcc"
    );
}

#[test]
fn ordered_categories_are_split_between_adjacent_levels() {
    let size = mark_ordered(parse_categories("size", "smlx"));
    let model = fit_model(
        &Table::new(vec![size, parse_categories("y", "aabb")]).unwrap(),
        "learner=adtree iterations=1",
    );
    let create_subset_test = |levels: [&str; 2]| Test::In(levels.map(str::to_owned).to_vec());
    assert_eq!(list_branch_tests(&model), [create_subset_test(["s", "m"]), create_subset_test(["l", "x"])]);
}

#[test]
fn unsupported_targets_and_options_are_rejected_with_hints() {
    let three_classes = create_patient_table(3, false);
    assert_fit_error(&three_classes, "learner=adtree", "`learner` = \"ladtree\"");
    assert_fit_error(&three_classes, "learner=ladtree max_conditions=3", "with `iterations`");
    assert_fit_error(&three_classes, "learner=ladtree search=random", "`search` does not apply");
    let regression_table =
        Table::new(vec![Column::numbers("x", [1.0, 2.0]), Column::numbers("y", [0.5, 1.5])]).unwrap();
    for settings in ["learner=adtree", "learner=ladtree"] {
        assert_fit_error(
            &regression_table,
            settings,
            r#"or use `learner` = "ant" with `shape` = "alternating""#,
        );
    }
}
