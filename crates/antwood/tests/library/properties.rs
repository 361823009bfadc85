//! Determinism, and property-based tests of model invariants.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{
    BINARY_SPLIT_LEARNERS, Column, Model, Table, fit_model, generate_mixed_table, iter_learner_task_pairs,
    to_text,
};

#[test]
fn model_is_independent_of_thread_count_and_row_order() {
    for (learner, is_regression) in iter_learner_task_pairs() {
        let table = generate_mixed_table(1, 500, is_regression);
        let expected = fit_model(&table, &format!("{learner} seed=7 threads=1"));
        for thread_count in [2, 5] {
            assert_eq!(fit_model(&table, &format!("{learner} seed=7 threads={thread_count}")), expected);
        }
        let permutation: Vec<usize> = (0..500).map(|row| row * 37 % 500).collect();
        assert_eq!(fit_model(&table.take(&permutation), &format!("{learner} seed=7")), expected);
    }
}

fn generate_edge_case_number() -> impl Strategy<Value = f64> {
    let extremes = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, f64::MAX, f64::MIN, 5e-324, -0.0, 1e300];
    prop_oneof![
        3 => -9.0..9.0,
        3 => (0..4).prop_map(f64::from),
        1 => prop::sample::select(extremes.to_vec()),
        1 => any::<f64>(),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 300,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn any_table_yields_a_valid_model(
        // Each row is (a, b, level index of c, class index, weight index).
        rows in prop::collection::vec(
            (generate_edge_case_number(), generate_edge_case_number(), 0..5_usize, 0..3_usize, 0..4_usize),
            1..90,
        ),
        learner in prop::sample::select(&BINARY_SPLIT_LEARNERS[..]),
        is_regression: bool,
        weights in prop::sample::select(vec![[1.0; 4], [1.0, 2.0, 1e6, 1e12], [0.5, 1e-200, 3.0, 1e200]]),
    ) {
        let get_class = |row: &(f64, f64, usize, usize, usize)| if row.0 > 1.0 { 0 } else { row.3 };
        let table = Table::new(vec![
            Column::numbers("a", rows.iter().map(|row| row.0)),
            Column::numbers("b", rows.iter().map(|row| row.1)),
            Column::categories("c", rows.iter().map(|row| ["p", "P", " p", "missing"].get(row.2).copied())),
            Column::numbers("w", rows.iter().map(|row| weights[row.4])),
            if is_regression {
                Column::numbers("y", rows.iter().map(|row| [-1e250, 0.5, 7.25][get_class(row)]))
            } else {
                Column::categories("y", rows.iter().map(|row| ["u", "v", "w"][get_class(row)]))
            },
        ]).unwrap();
        let task = if is_regression { "regression" } else { "classification" };
        let model = fit_model(&table, &format!("{learner} weight=w task={task}"));
        prop_assert_eq!(&Model::from_json(model.to_json()).unwrap(), &model);
        prop_assert!(model.nodes().iter().all(|node| node.training.rows > 0.0), "{}", to_text(&model));
        let predictions = model.predict(&table).unwrap();
        for row in 0..table.rows() {
            let total: f64 = predictions.output(row).iter().sum();
            let is_valid = if is_regression { total.is_finite() } else { (total - 1.0).abs() < 1e-9 };
            prop_assert!(is_valid);
        }
    }
}
