//! Invariants of all three learners.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use antwood_core::{Column, CutShort, Table, Test};
use antwood_learn::{Control, fit};
use proptest::array::uniform6;
use proptest::collection::vec;
use proptest::prelude::*;

use crate::{
    append_column, create_patient_table, create_table, fit_model, list_branch_tests, mark_ordered,
    parse_options, predict_classes,
};

const LEARNERS: [&str; 3] = ["learner=adtree", "learner=ladtree", "learner=ant-classic"];

#[test]
fn any_two_numbers_can_be_separated() {
    let pairs = [
        (0.0, 1e-8),
        (20_240_103.0, 20_240_104.0),
        (1.0, 1.0_f64.next_up()),
        (0.0, 5e-324),
        (f64::MIN, f64::MAX),
        (f64::NEG_INFINITY, 3.0),
        (3.0, f64::INFINITY),
    ];
    for (low, high) in pairs {
        let table = create_table(&[low, low, high, high], "aabb");
        for learner in LEARNERS {
            assert_eq!(
                predict_classes(&fit_model(&table, learner), &table),
                "aabb",
                "{learner} on {low} and {high}"
            );
        }
    }
}

#[test]
fn constant_column_with_missing_values_splits_on_missingness() {
    let table = create_table(&[0.0, 0.0, 0.0, f64::NAN, f64::NAN], "aaabb");
    for learner in LEARNERS {
        let model = fit_model(&table, learner);
        assert_eq!(predict_classes(&model, &table), "aaabb", "{learner}");
        assert!(list_branch_tests(&model).contains(&Test::Missing), "{learner}");
    }
}

#[test]
fn first_of_two_equivalent_columns_is_used() {
    let table = append_column(&create_table(&[0.0, 1.0], "ab"), Column::numbers("equivalent", [0.0, 5.0]));
    for (learner, seed) in LEARNERS.into_iter().flat_map(|learner| (0..6).map(move |seed| (learner, seed))) {
        let model = fit_model(&table, &format!("{learner} seed={seed}"));
        assert!(
            model.column("x").is_some() && model.column("equivalent").is_none(),
            "{learner}, seed {seed}"
        );
    }
}

#[test]
fn integer_weights_equal_repeated_rows_in_any_order() {
    let table = create_patient_table(2, true);
    let weighted = append_column(&table, Column::numbers("w", (0..120).map(|row| f64::from(row % 4))));
    let repeated_rows: Vec<usize> = (0..120).rev().flat_map(|row| vec![row; row % 4]).collect();
    for learner in LEARNERS {
        assert_eq!(
            fit_model(&weighted, &format!("{learner} weight=w")).predict(&table).unwrap(),
            fit_model(&table.take(&repeated_rows), learner).predict(&table).unwrap()
        );
    }
}

#[test]
fn thread_count_does_not_change_model() {
    // Enough rows for histograms to be built in parallel, and for the ants to take a sample.
    let iter_rows = || (0..45_000_u64).map(|row| (row * 7919 % 45_007, row * row % 101));
    let table = Table::new(vec![
        Column::numbers("u", iter_rows().map(|(u, _)| u as f64)),
        Column::numbers("v", iter_rows().map(|(_, v)| v as f64)),
        Column::categories("y", iter_rows().map(|(u, v)| if u / 450 + u % 31 > v + 15 { "a" } else { "b" })),
    ])
    .unwrap();
    for learner in LEARNERS {
        let [one_thread, three_threads] = [1, 3]
            .map(|thread_count| fit_model(&table, &format!("{learner} iterations=4 threads={thread_count}")));
        assert!(one_thread.conditions() > 0);
        assert_eq!(one_thread, three_threads);
    }
}

#[test]
fn stopped_fit_is_valid_and_records_stop_reason() {
    let table = create_patient_table(2, true);
    for learner in LEARNERS {
        let timed_out = fit_model(&table, &format!("{learner} time_limit=0"));
        assert_eq!(
            (timed_out.conditions(), timed_out.provenance().cut_short),
            (0, Some(CutShort::TimeLimit))
        );

        let stop = AtomicBool::new(false);
        let stop_halfway = |fraction: f64| stop.store(fraction > 0.45, Ordering::Relaxed);
        let control = Control { stop: Some(&stop), progress: Some(&stop_halfway) };
        let interrupted = fit(&table, "y", &parse_options(learner), control).unwrap().model;
        assert!(interrupted.conditions() > 0);
        assert_eq!(interrupted.provenance().cut_short, Some(CutShort::Interrupted));
    }
}

#[test]
fn progress_reaches_one() {
    for learner in LEARNERS {
        let last_progress = Mutex::new(0.0);
        let record_progress = |fraction: f64| *last_progress.lock().unwrap() = fraction;
        fit(
            &create_patient_table(2, true),
            "y",
            &parse_options(learner),
            Control { stop: None, progress: Some(&record_progress) },
        )
        .unwrap();
        assert!(*last_progress.lock().unwrap() > 0.999, "{learner}");
    }
}

/// Each cell of `rows` selects one of eight values, most of them extreme.
fn assert_outputs_are_finite(rows: &[[usize; 6]]) {
    let numbers = [f64::NAN, f64::NEG_INFINITY, f64::MIN, -0.0, 5e-324, 0.1, f64::MAX, f64::INFINITY];
    let weights = [1e-300, 1e-9, 0.3, 1.0, 1.0, 2.0, 1e9, 1e300];
    let target_values = [-1e300, -2.5, 0.0, 0.0, 1e-300, 0.1, 7.0, 1e300];
    let select_numbers = |name, values: [f64; 8], column_index: usize| {
        Column::numbers(name, rows.iter().map(|row| values[row[column_index]]))
    };
    let select_levels = |name, column_index: usize| {
        Column::categories(
            name,
            rows.iter().map(|row| ["p", "q", "r", "s", "t"].get(row[column_index]).copied()),
        )
    };
    let ordered = mark_ordered(select_levels("ordered", 1));
    let inputs = Table::new(vec![
        select_numbers("x", numbers, 0),
        ordered,
        select_levels("c", 2),
        select_numbers("w", weights, 3),
    ])
    .unwrap();
    let classification =
        append_column(&inputs, Column::categories("y", rows.iter().map(|row| ["a", "b"][row[4] % 2])));
    let regression = (
        append_column(&inputs, select_numbers("y", target_values, 5)),
        "learner=ant-classic task=regression",
    );
    for (table, settings) in
        LEARNERS.map(|learner| (classification.clone(), learner)).into_iter().chain([regression])
    {
        for weight in ["", "weight=w"] {
            let predictions =
                fit_model(&table, &format!("{settings} {weight} iterations=8")).predict(&table).unwrap();
            assert!((0..rows.len()).flat_map(|row| predictions.output(row)).all(|output| output.is_finite()));
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 256, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn extreme_values_give_finite_outputs(rows in vec(uniform6(0..8_usize), 1..25)) {
        assert_outputs_are_finite(&rows);
    }
}
