//! CART compared with a reference implementation that tries every threshold.

use crate::*;

/// The Gini impurity of `classes`, multiplied by their count.
fn compute_weighted_gini(classes: &[usize]) -> f64 {
    let sum_of_squares: f64 =
        (0..3).map(|class| (classes.iter().filter(|&&label| label == class).count() as f64).powi(2)).sum();
    classes.len() as f64 - sum_of_squares / classes.len().max(1) as f64
}

/// The total weighted Gini impurity of the leaves of the greedy tree on `rows`.
fn compute_reference_impurity(
    columns: &[Vec<f64>],
    classes: &[usize],
    rows: &[usize],
    max_depth: usize,
) -> f64 {
    let compute_node_impurity =
        |rows: &[usize]| compute_weighted_gini(&rows.iter().map(|&row| classes[row]).collect::<Vec<_>>());
    let candidates = columns.iter().flat_map(|values| {
        rows.iter()
            .flat_map(move |&threshold_row| [(values, threshold_row, false), (values, threshold_row, true)])
    });
    let partition_rows =
        |(values, threshold_row, missing_goes_left): (&Vec<f64>, usize, bool)| -> (Vec<usize>, Vec<usize>) {
            rows.iter().partition(|&&row| {
                if values[row].is_nan() { missing_goes_left } else { values[row] <= values[threshold_row] }
            })
        };
    let compute_split_impurity =
        |(left, right): &(Vec<usize>, Vec<usize>)| compute_node_impurity(left) + compute_node_impurity(right);
    let best_split = candidates
        .map(partition_rows)
        .min_by(|a, b| compute_split_impurity(a).total_cmp(&compute_split_impurity(b)));
    match best_split.filter(|_| max_depth > 0) {
        Some((left, right)) => [left, right]
            .iter()
            .map(|child_rows| compute_reference_impurity(columns, classes, child_rows, max_depth - 1))
            .sum(),
        None => compute_node_impurity(rows),
    }
}

#[test]
fn gini_impurity_matches_the_reference_implementation() {
    const ROW_COUNT: usize = 160;
    for seed in 0..8 {
        let mut rng = create_rng(seed);
        let mut columns = [0; 3].map(|_| sample_uniform(&mut rng, ROW_COUNT));
        // Most rows have the same mid-range value, whose totals CART computes by subtraction.
        columns[seed as usize % 2]
            .iter_mut()
            .filter(|value| (15.0..85.0).contains(*value))
            .for_each(|value| *value = 50.0);
        let classes: Vec<usize> = (0..ROW_COUNT)
            .map(|row| (columns[0][row] + columns[1][row] + rng.random_range(0.0..100.0)) as usize / 100)
            .collect();
        columns[1].iter_mut().step_by(6).for_each(|value| *value = f64::NAN);
        let target = Column::categories("y", classes.iter().map(|&class| ["0", "1", "2"][class]));
        let table = build_table([
            build_numeric_column("a", &columns[0]),
            build_numeric_column("b", &columns[1]),
            build_numeric_column("c", &columns[2]),
            target,
        ]);
        let model = fit_model(&table, "learner=cart max_depth=2");
        let leaves = model.nodes().iter().filter(|node| node.splits.is_empty());
        let actual: f64 = leaves
            .map(|leaf| {
                leaf.training.rows
                    * (1.0 - leaf.contribution.iter().map(|proportion| proportion * proportion).sum::<f64>())
            })
            .sum();
        let expected = compute_reference_impurity(&columns, &classes, &(0..ROW_COUNT).collect::<Vec<_>>(), 2);
        assert!((actual - expected).abs() < 1e-9, "seed {seed}: {actual} is not {expected}");
    }
}

#[test]
fn splits_the_leaf_with_the_highest_gain_first() {
    let table = build_table([
        build_numeric_column("x", &[1.0, 2.0, 3.0, 4.0]),
        build_numeric_column("y", &[0.5, 1.5, 100.5, 120.5]),
    ]);
    let predictions = fit_model(&table, "learner=cart max_conditions=2").predict(&table).unwrap();
    assert_eq!([0, 1, 2, 3].map(|row| predictions.number(row).unwrap()), [1.0, 1.0, 100.5, 120.5]);
}
