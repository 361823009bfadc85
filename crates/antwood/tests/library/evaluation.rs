//! Cross-validation, confidence intervals and learner comparison.

use rand::seq::SliceRandom;

use crate::*;

fn build_fold_options(fold_count: usize) -> EvaluateOptions {
    EvaluateOptions { folds: Some(fold_count), ..EvaluateOptions::default() }
}

fn evaluate_with_options(
    table: &Table,
    settings: &str,
    evaluate_options: &EvaluateOptions,
) -> Result<Evaluation> {
    evaluate(table, "y", &parse_options(settings), evaluate_options, Control::default())
}

fn cross_validate(table: &Table, settings: &str, fold_count: usize) -> Result<Evaluation> {
    evaluate_with_options(table, settings, &build_fold_options(fold_count))
}

fn compare_learners(table: &Table, settings: &str) -> Result<Comparison> {
    compare(
        table,
        "y",
        &parse_options(settings),
        &build_fold_options(3),
        &CompareOptions::default(),
        Control::default(),
    )
}

fn get_accuracy(scores: &Scores) -> f64 {
    scores[&Measure::Accuracy]
}

fn is_in_interval(interval: Interval, value: f64) -> bool {
    (interval.low..=interval.high).contains(&value)
}

/// A feature `x` from 0 to 100, and a target that is class 1 with probability `x / 100`.
fn generate_risk_table(seed: u64, row_count: usize) -> Table {
    let mut rng = create_rng(seed);
    let x = sample_uniform(&mut rng, row_count);
    build_table([
        build_numeric_column("x", &x),
        build_binary_target(row_count, |row| rng.random_bool(x[row] / 100.0)),
    ])
}

#[test]
fn folds_are_stratified() {
    let evaluation = cross_validate(&build_table([build_binary_target(100, |row| row < 20)]), "", 5).unwrap();
    assert!(evaluation.folds.iter().all(|fold| fold.rows == 20 && get_accuracy(&fold.scores) == 0.8));
    let log_loss = evaluation.constant[&Measure::LogLoss];
    assert!((log_loss + 0.8 * 0.8_f64.ln() + 0.2 * 0.2_f64.ln()).abs() < 1e-12);
}

#[test]
fn overfitted_model_scores_at_chance_level_even_with_weights() {
    let mut rng = create_rng(1);
    let noise_table = build_table([
        build_numeric_column("x", &sample_uniform(&mut rng, 600)),
        build_binary_target(600, |_| rng.random()),
        build_numeric_column("w", &[9.0; 600]),
    ]);
    assert!(
        get_accuracy(&cross_validate(&noise_table, "learner=cart max_depth=99 weight=w", 5).unwrap().scores)
            < 0.58
    );
}

#[test]
fn leave_one_out_errors_match_the_analytic_values() {
    // Each row is predicted by the mean of the other two: errors of 4.5, 0 and 4.5.
    let scores =
        cross_validate(&build_table([build_numeric_column("y", &[0.5, 3.5, 6.5])]), "", 3).unwrap().scores;
    let [rmse, mae, r2] = [Measure::Rmse, Measure::Mae, Measure::R2].map(|metric| scores[&metric]);
    assert!((rmse - 13.5_f64.sqrt()).abs() + (mae - 3.0).abs() + (r2 + 1.25).abs() < 1e-9);
}

#[test]
fn model_beats_the_baseline_with_scores_independent_of_thread_count() {
    let table = generate_mixed_table(2, 300, false);
    let evaluation = cross_validate(&table, "threads=1", 3).unwrap();
    assert!(get_accuracy(&evaluation.scores) > get_accuracy(&evaluation.constant) + 0.1);
    assert_eq!(evaluation, cross_validate(&table, "threads=4", 3).unwrap());
}

#[test]
fn single_row_class_is_scored_as_misclassified() {
    let x: Vec<f64> = (0..61).map(|row| f64::from(row / 30)).collect();
    let table = build_table([
        build_numeric_column("x", &x),
        build_class_target(&("a".repeat(30) + &"b".repeat(30) + "c")),
    ]);
    assert_eq!(get_accuracy(&cross_validate(&table, "", 5).unwrap().scores), 60.0 / 61.0);
    assert!(cross_validate(&table, "", 62).unwrap_err().to_string().contains("lower `folds`"));
}

#[test]
fn shuffled_labels_score_at_chance_level() {
    let original = generate_risk_table(3, 900);
    let mut permutation: Vec<usize> = (0..900).collect();
    permutation.shuffle(&mut create_rng(4));
    let shuffled_target = original.take(&permutation).column("y").unwrap().clone();
    let shuffled = build_table([original.column("x").unwrap().clone(), shuffled_target]);
    for settings in ["", "shape=alternating", "learner=adtree", "learner=cart max_depth=30"] {
        let Evaluation { scores, .. } = cross_validate(&shuffled, settings, 3).unwrap();
        for metric in [Measure::Auc, Measure::BalancedAccuracy] {
            assert!((scores[&metric] - 0.5).abs() < 0.05, "{settings}: {scores:?}");
        }
        assert!(cross_validate(&original, settings, 3).unwrap().scores[&Measure::Auc] > 0.6);
    }
    assert!(get_accuracy(&cross_validate(&shuffled, "learner=cart max_depth=30", 3).unwrap().training) > 0.9);
    let is_inconclusive =
        |table| compare_learners(table, "learner=cart").unwrap().to_text().contains("no model is clearly");
    assert!(is_inconclusive(&shuffled) && !is_inconclusive(&original));
}

#[test]
fn grouped_folds_prevent_leakage_between_rows_of_a_patient() {
    let mut rng = create_rng(5);
    let (heights, is_ill) = (sample_uniform(&mut rng, 100), [(); 100].map(|()| rng.random()));
    let visits = build_table([
        Column::numbers("patient", (0..600).map(|row| f64::from(row / 6))),
        Column::numbers("height", (0..600).map(|row| heights[row / 6])),
        Column::numbers("visit", (0..600).map(|row| f64::from(row % 6))),
        build_binary_target(600, |row| is_ill[row / 6]),
    ]);
    let settings = "learner=cart max_depth=99";
    assert!(get_accuracy(&cross_validate(&visits, settings, 5).unwrap().scores) > 0.95);
    let grouped_options = EvaluateOptions { group: Some("patient".into()), ..build_fold_options(5) };
    let Evaluation { intervals, stability, folds, .. } =
        evaluate_with_options(&visits, settings, &grouped_options).unwrap();
    // The interval width reflects the 100 groups, not the 600 rows.
    let interval = intervals[&Measure::Accuracy];
    assert!(is_in_interval(interval, 0.5) && interval.high - interval.low > 0.18, "{interval:?}");
    assert_eq!(stability, [ColumnUse { column: "height".into(), models: 5, roots: 5 }]);
    assert!(folds.iter().all(|fold| (114..=126).contains(&fold.rows)));
}

#[test]
fn time_ordered_folds_expose_concept_drift() {
    let x: Vec<f64> = (0..300).map(|row| f64::from(row % 2)).collect();
    let days = Column::numbers("day", (0..300).map(|row| f64::from(row / 10)));
    let table = build_table([
        days,
        build_numeric_column("x", &x),
        build_binary_target(300, |row| (row % 2 == 0) == (row < 200)),
    ]);
    let time_options = EvaluateOptions { time: Some("day".into()), ..build_fold_options(2) };
    let folds = evaluate_with_options(&table, "learner=cart", &time_options).unwrap().folds;
    let fold_results: Vec<_> =
        folds.iter().map(|fold| (fold.training_rows, fold.rows, get_accuracy(&fold.scores))).collect();
    assert_eq!(fold_results, [(100, 100, 1.0), (200, 100, 0.0)]);
}

#[test]
fn confidence_intervals_have_nominal_coverage() {
    let generate_weighted_table = |seed, row_count| {
        let weights =
            sample_uniform(&mut create_rng(seed + 1000), row_count).into_iter().map(|weight| weight * weight);
        append_column(&generate_risk_table(seed, row_count), Column::numbers("w", weights))
    };
    let model = fit_model(&generate_risk_table(0, 500), "learner=cart max_conditions=3 cost=1:0=3");
    let test_columns = TestColumns { weight: Some("w".into()), ..TestColumns::default() };
    let population_scores =
        evaluate_model(&model, &generate_risk_table(1, 100_000), &TestColumns::default()).unwrap().scores;
    let sample_intervals: Vec<_> = (2..402)
        .map(|seed| {
            evaluate_model(&model, &generate_weighted_table(seed, 400), &test_columns).unwrap().intervals
        })
        .collect();
    for (metric, value) in population_scores {
        let covered_count =
            sample_intervals.iter().filter(|intervals| is_in_interval(intervals[&metric], value)).count();
        assert!((364..=396).contains(&covered_count), "{metric:?}: {covered_count} of 400");
    }
}

#[test]
fn costs_determine_the_baseline_class_and_the_ranking_metric() {
    let imbalanced = build_table([
        build_numeric_column("x", &sample_uniform(&mut create_rng(6), 100)),
        build_binary_target(100, |row| row < 20),
    ]);
    let evaluation = cross_validate(&imbalanced, "learner=cart cost=1:0=5", 5).unwrap();
    assert_eq!((evaluation.constant_class.as_deref(), evaluation.constant[&Measure::Cost]), (Some("1"), 0.8));
    let confusion = &evaluation.confusion;
    assert_eq!(evaluation.scores[&Measure::Cost], (confusion[0][1] + 5.0 * confusion[1][0]) / 100.0);
    for (settings, expected_metric) in
        [("cost=1:0=5", Measure::Cost), ("balanced=true", Measure::Cost), ("", Measure::Accuracy)]
    {
        assert_eq!(
            compare_learners(&imbalanced, &format!("learner=cart {settings}")).unwrap().measure,
            expected_metric
        );
    }
}

#[test]
fn extreme_targets_yield_finite_scores() {
    let x = sample_uniform(&mut create_rng(7), 40);
    let table =
        build_table([build_numeric_column("x", &x), Column::numbers("y", x.iter().map(|x| x * 1e297))]);
    let evaluation = cross_validate(&table, "learner=cart", 4).unwrap();
    assert!(evaluation.scores[&Measure::R2] > 0.9 && evaluation.scores[&Measure::Rmse] < 1e299);
    assert_eq!(evaluation.intervals.len(), 3);
}

#[test]
fn recommended_model_is_the_smallest_within_one_standard_error() {
    let table = generate_mixed_table(8, 200, false);
    let comparison = compare_learners(&table, "max_conditions=5 effort=0.2 threads=1").unwrap();
    assert_eq!(comparison, compare_learners(&table, "max_conditions=5 effort=0.2 threads=3").unwrap());
    let (reference, candidates) = comparison.candidates.split_last().unwrap();
    let (best, recommended) = (&candidates[comparison.best], &candidates[comparison.recommended]);
    let min_accuracy = get_accuracy(&best.scores) - best.standard_error;
    assert!(reference.is_ceiling && get_accuracy(&recommended.scores) >= min_accuracy);
    for candidate in candidates {
        assert!(get_accuracy(&candidate.scores) <= get_accuracy(&best.scores));
        assert!(
            candidate.conditions >= recommended.conditions || get_accuracy(&candidate.scores) < min_accuracy
        );
        assert!(Some(candidate.model.conditions()) <= candidate.recipe.limit);
    }
}

#[test]
fn comparison_candidate_matches_evaluate_and_fit() {
    let table = generate_mixed_table(9, 150, true);
    let comparison = compare_learners(&table, "learner=cart max_conditions=4").unwrap();
    let limits: Vec<_> =
        comparison.candidates.iter().filter_map(|candidate| candidate.recipe.limit).collect();
    assert_eq!((comparison.measure, &limits[..]), (Measure::Rmse, &[1, 2, 3, 4, 40][..]));
    let (candidate, settings) = (&comparison.candidates[2], "learner=cart max_conditions=3");
    let evaluation = cross_validate(&table, settings, 3).unwrap();
    assert_eq!((&candidate.scores, &candidate.training), (&evaluation.scores, &evaluation.training));
    assert_eq!(candidate.model, fit_model(&table, settings));
}

#[test]
fn boosted_candidates_match_fit_at_each_iteration_count() {
    let table = generate_risk_table(11, 150);
    for learner in ["adtree", "ladtree"] {
        let comparison = compare_learners(&table, &format!("learner={learner} max_conditions=5")).unwrap();
        for (candidate, iteration_count) in comparison.candidates.iter().zip([1, 2, 3, 5]) {
            assert_eq!(
                candidate.model,
                fit_model(&table, &format!("learner={learner} iterations={iteration_count}"))
            );
        }
    }
}

#[test]
fn comparison_skips_learners_that_do_not_support_an_option() {
    let table = generate_risk_table(10, 60);
    let Comparison { candidates, notes, .. } =
        compare_learners(&table, "max_conditions=2 max_depth=1").unwrap();
    let families: Vec<&str> = candidates.iter().map(|candidate| candidate.family.as_str()).collect();
    // Only an alternating tree can have a second condition at depth 1.
    assert_eq!(
        families,
        ["ant tree", "ant crisp tree", "ant alternating", "ant alternating", "cart", "ceiling"]
    );
    assert_eq!(notes, ["left out adtree, which does not take `max_depth`"]);
    assert_eq!(compare_learners(&table, "learner=cart effort=2").unwrap_err().kind(), ErrorKind::Usage);
    let task_error = compare_learners(&generate_mixed_table(1, 60, true), "learner=adtree").unwrap_err();
    assert!(task_error.to_string().contains("predicts classes"));
}
