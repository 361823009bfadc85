//! Feature contributions and counterfactuals. The Python tests run exported code in its target engines.

use crate::*;

fn build_single_row_table(x: f64) -> Table {
    build_table([build_numeric_column("x", &[x])])
}

fn get_numeric_values<'a>(table: &'a Table, name: &str) -> &'a [f64] {
    let Values::Numbers(values) = &table.column(name).unwrap().values else {
        panic!("{name} is not numeric")
    };
    values
}

#[test]
fn contributions_sum_to_the_score_and_counterfactuals_change_the_prediction() {
    let table = generate_mixed_table(1, 150, false);
    let multiclass_target = get_class_target(&table);
    let binary_target = build_binary_target(150, |row| multiclass_target.level(row) == Some("low"));
    let table = Table::new([&table.columns()[..4], &[binary_target]].concat()).unwrap();
    for learner in iter_all_learners() {
        let model = fit_model(&table, learner);
        let (reason_table, predictions) =
            (reasons(&model, &table, 9).unwrap().table, model.predict(&table).unwrap());
        for row in (0..150).step_by(13) {
            let explanation = explain(&model, &table, row).unwrap();
            let total_contribution: f64 = explanation.reasons.iter().map(|reason| reason.points).sum();
            assert!((explanation.start + total_contribution - explanation.score).abs() < 1e-9, "{learner}");
            assert_eq!(explanation.score, get_numeric_values(&reason_table, "score")[row]);
            let probability = explanation.probabilities[predictions.class(row).unwrap()];
            let implied_probability = if model.link() == Link::Shares {
                explanation.score
            } else {
                1.0 / (1.0 + (-explanation.score).exp())
            };
            assert!((implied_probability - probability).abs() < 1e-9, "{learner}: {}", explanation.text);

            assert!(!explanation.flips.is_empty(), "{learner}: {}", explanation.text);
            for counterfactual in &explanation.flips {
                let changed_columns = table.take(&[row]).into_columns().into_iter().map(|column| {
                    match counterfactual
                        .changes
                        .iter()
                        .find(|change| change.column == column.name)
                        .map(|change| &change.to)
                    {
                        None => column,
                        Some(Cell::Text(level)) => Column::categories(column.name, [level.as_str()]),
                        Some(&Cell::Number(number)) => build_numeric_column(&column.name, &[number]),
                        Some(Cell::Missing) => build_numeric_column(&column.name, &[f64::NAN]),
                    }
                });
                assert_eq!(
                    predict_classes(&model, &Table::new(changed_columns.collect()).unwrap()),
                    counterfactual.prediction
                );
                assert_ne!(Some(counterfactual.prediction.as_str()), predictions.class(row));
            }
        }
    }
}

#[test]
fn counterfactual_is_as_close_as_the_grid_search_result() {
    let table = generate_mixed_table(2, 400, false);
    for learner in BINARY_SPLIT_LEARNERS {
        let model = fit_model(&table, learner);
        for row in (0..400).step_by(44) {
            let (explanation, original_value) =
                (explain(&model, &table, row).unwrap(), get_numeric_values(&table, "a")[row]);
            let grid: Vec<f64> = (-200..1200).map(|step| f64::from(step) / 10.0).collect();
            let other_columns = table.take(&vec![row; grid.len()]).into_columns().into_iter().skip(1);
            let grid_table =
                Table::new(other_columns.chain([build_numeric_column("a", &grid)]).collect()).unwrap();
            let grid_predictions = model.predict(&grid_table).unwrap();
            let changes_prediction = |&index: &usize| {
                Cell::Text(grid_predictions.class(index).unwrap().to_owned()) != explanation.prediction
            };
            let grid_distance = (0..grid.len())
                .filter(changes_prediction)
                .map(|index| (grid[index] - original_value).abs())
                .reduce(f64::min);
            let actual_distance =
                explanation.flips.iter().find_map(|counterfactual| match &counterfactual.changes[..] {
                    [Change { column, to: Cell::Number(to), .. }] if column == "a" => {
                        Some((to - original_value).abs())
                    }
                    _ => None,
                });
            assert_eq!(actual_distance.is_some(), grid_distance.is_some(), "{learner}: {}", explanation.text);
            assert!(
                actual_distance
                    .zip(grid_distance)
                    .is_none_or(|(actual_distance, grid_distance)| actual_distance < grid_distance + 0.1),
                "{}",
                explanation.text
            );
        }
    }
}

#[test]
fn explained_path_matches_the_prediction_at_and_adjacent_to_a_threshold() {
    let table = build_table([build_numeric_column("x", &[0.1, 0.1, 0.3, 0.3]), build_class_target("aabb")]);
    for learner in iter_all_learners() {
        let model = fit_model(&table, learner);
        let gates =
            model.nodes().iter().flat_map(Node::branches).flat_map(|branch| branch.gate.ways()).flatten();
        for threshold in gates.flat_map(|gate| gate.test.cuts()) {
            for x in [threshold.next_down(), threshold, threshold.next_up()] {
                let input = build_single_row_table(x);
                let (explanation, class) =
                    (explain(&model, &input, 0).unwrap(), predict_classes(&model, &input));
                let condition = &explanation.reasons[0].conditions[0];
                assert_eq!(explanation.prediction, Cell::Text(class.clone()));
                if !model.nodes().iter().flat_map(Node::branches).any(|branch| branch.gate.is_fuzzy()) {
                    assert_eq!(condition.contains(['≤', '<']), class == "a", "{learner}: {condition}");
                    let model_text = to_text(&model);
                    assert!(
                        model_text.contains(condition) || model_text.contains("otherwise"),
                        "{learner}: {condition}"
                    );
                }
            }
        }
    }
}

#[test]
fn explanation_shows_the_branch_of_a_missing_value() {
    for (sign, expected_condition) in [(1.0, "x ≤ 1, or missing"), (-1.0, "x > -1, or missing")] {
        let table = build_table([
            build_numeric_column("x", &[0.0, f64::NAN, f64::NAN, 2.0 * sign, 3.0 * sign]),
            build_class_target("aaabb"),
        ]);
        for learner in BINARY_SPLIT_LEARNERS {
            let explanation = explain(&fit_model(&table, learner), &table, 1).unwrap();
            assert_eq!(explanation.prediction, Cell::Text("a".to_owned()));
            assert_eq!(explanation.reasons[0].values, [Cell::Missing]);
            assert_eq!(explanation.reasons[0].conditions, [expected_condition], "{learner}");
        }
    }
}

#[test]
fn explanation_text_matches_a_worked_example() {
    // 2 of 8 rows are approved: none of the 4 without a job, and half of the 4 with one.
    let jobs = Column::categories("job", ["none", "fixed"].map(|job| [job; 4]).concat());
    let table = build_table([
        jobs,
        build_numeric_column("income", &[30.0, 30.0, 30.0, 10.0, 30.0, 30.0, 10.0, 10.0]),
        build_class_target("nnnnyynn"),
    ]);
    let model = fit_model(&table, "learner=cart");
    let expected = "y: y (risk 100%)

   25.0%  at the start
  +50.0%  income is 30
            income > 20
  +25.0%  job is fixed
            job is not none
  ──────
  100.0%  risk of y

The smallest change that gives another prediction:
  income from 30 to 20 → n (risk 0%)
Or any one of these:
  job from fixed to none → n (risk 0%)
";
    assert_eq!(explain(&model, &table, 4).unwrap().text, expected);
    let expected_change = "income from 10 to 21";
    let explanation = explain(&model, &table, 3).unwrap();
    assert!(
        explanation.flips[0].changes.len() == 2 && explanation.text.contains(expected_change),
        "{}",
        explanation.text
    );
}

#[test]
fn costs_determine_the_explained_class_and_counterfactuals() {
    let table = build_table([
        build_numeric_column("x", &[[0.0; 10], [1.0; 10]].concat()),
        build_class_target("bbbggggggggggggggggg"),
    ]);
    let explanation = explain(&fit_model(&table, "learner=cart cost=b:g=5"), &table, 0).unwrap();
    assert_eq!(explanation.prediction, Cell::Text("b".to_owned()));
    assert!(explanation.text.contains("least expected cost") && explanation.flips[0].prediction == "g");
}

#[test]
fn constant_model_has_no_reasons_or_counterfactuals() {
    let table = build_table([build_numeric_column("x", &[5.0; 3]), build_class_target("abb")]);
    let explanation = explain(&fit_model(&table, ""), &table, 0).unwrap();
    assert!(
        explanation.reasons.is_empty() && explanation.flips.is_empty() && explanation.flips_are_exhaustive
    );
    assert_eq!(explanation.start, explanation.score);
}

#[test]
fn counterfactual_has_no_more_digits_than_the_threshold_and_the_input() {
    let table =
        build_table([build_numeric_column("x", &[30.0, 30.0, 36.0, 36.0]), build_class_target("aabb")]);
    for (learner, input, expected) in
        [("cart", 10.0, 34.0), ("cart", 9.5, 33.1), ("adtree", 48.0, 32.0), ("adtree", 1.0, 33.0)]
    {
        let explanation =
            explain(&fit_model(&table, &format!("learner={learner}")), &build_single_row_table(input), 0)
                .unwrap();
        assert_eq!(explanation.flips[0].changes[0].to, Cell::Number(expected), "{learner}");
    }

    let dates = Column::new("x", Values::Dates(vec![0.0, 0.0, 864_000.0, 864_000.0]));
    let table = build_table([dates, build_class_target("aabb")]);
    let text = explain(&fit_model(&table, "learner=cart"), &table, 0).unwrap().text;
    assert!(text.contains("x from 1970-01-01 to 1970-01-07 → b"), "{text}");
}
