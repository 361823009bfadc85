//! Weights, missing values, numeric columns, limits and invalid input.

use std::sync::Mutex;
use std::sync::atomic::AtomicBool;

use antwood_core::diagnostics::OptionSyntax;
use antwood_core::{Categories, Column, CutShort, ErrorKind, Model, Table, Test, Values};
use antwood_learn::{Control, ReduceOptions, RoughSets};

use crate::tables::{build_table, generate_grid, generate_monk, generate_random_rows, generate_tic_tac_toe};
use crate::{LEARNERS, count_errors, fit_model, parse_options, predict_classes, reduce_table, try_fit};

const MISSING: f64 = f64::NAN;

/// `columns`, with a class of one character for each row.
fn create_labelled_table(columns: impl Into<Vec<Column>>, classes: &str) -> Table {
    let classes =
        Column::categories("class", (0..classes.len()).map(|row_index| &classes[row_index..=row_index]));
    Table::new([columns.into(), vec![classes]].concat()).unwrap()
}

fn create_x_column(numbers: &[f64]) -> [Column; 1] {
    [Column::numbers("x", numbers.iter().copied())]
}

#[test]
fn tiny_numeric_tables_fit_perfectly() {
    let dates = Column::new("x", Values::Dates(vec![0.0, 0.0, 86_400.0, 86_400.0]));
    for table in [
        create_labelled_table(create_x_column(&[0.0, 0.0, 1e-8, 1e-8]), "aabb"),
        create_labelled_table(create_x_column(&[20240103.0, 20240103.0, 20240104.0, 20240104.0]), "aabb"),
        create_labelled_table(create_x_column(&[0.1, 0.1, 0.1_f64.next_up(), 0.1_f64.next_up()]), "aabb"),
        create_labelled_table(create_x_column(&[0.0, MISSING, MISSING, 2.0, 3.0]), "aaabb"),
        create_labelled_table(create_x_column(&[-0.0, MISSING, MISSING, -2.0, -3.0]), "aaabb"),
        create_labelled_table(create_x_column(&[0.0, 0.0, 0.0, MISSING, MISSING]), "aaabb"),
        create_labelled_table(create_x_column(&[f64::NEG_INFINITY, -1e300, 1e300, f64::INFINITY]), "abab"),
        create_labelled_table(create_x_column(&Vec::from_iter((0..12).map(f64::from))), "aaaabbbbaaaa"),
        create_labelled_table(
            [Column::numbers("p", [0.0, 0.0, 1.0, 1.0]), Column::numbers("q", [0.0, 1.0, 0.0, 1.0])],
            "abba",
        ),
        create_labelled_table([dates], "aabb"),
    ] {
        for learner in LEARNERS {
            assert_eq!(count_errors(&fit_model(&table, learner), &table), 0, "{learner} on {table:?}");
        }
    }
}

#[test]
fn thresholds_are_short_decimals_and_inclusive_upper_bounds() {
    for learner in LEARNERS {
        let model =
            fit_model(&create_labelled_table(create_x_column(&[0.1, 0.1, 0.3, 0.3]), "aabb"), learner);
        let near_threshold =
            Table::new(create_x_column(&[0.2_f64.next_down(), 0.2, 0.2_f64.next_up()]).into()).unwrap();
        assert_eq!(predict_classes(&model, &near_threshold).concat(), "aab");
    }
}

#[test]
fn ordered_categories_keep_their_order() {
    let levels = ["low", "middle", "unused", "high"].map(String::from).into();
    let codes = vec![3, 0, 1, Categories::MISSING, 3];
    let grades = Values::Categories(Categories { levels, codes, ordered: true, ..Categories::default() });
    let table = create_labelled_table([Column::new("grade", grades)], "baacb");
    assert!(LEARNERS.iter().all(|learner| count_errors(&fit_model(&table, learner), &table) == 0));
    let model = fit_model(&table, "learner=id3");
    let first_gate = model.nodes()[0].splits[0].branches[0].gate.single().unwrap();
    assert_eq!(first_gate.test, Test::In(vec!["low".to_owned()]));
}

#[test]
fn every_row_reaches_exactly_one_leaf() {
    let mut rows = generate_random_rows(60, 3, 4);
    let build_numeric_column = |rows: &[(Vec<u8>, u8)]| {
        Column::numbers("x", rows.iter().map(|row| f64::from(row.0[0] + row.0[1] % 2)))
    };
    let build_mixed_table = |rows: &[_]| {
        Table::new([&build_table(rows).columns()[1..], &[build_numeric_column(rows)]].concat()).unwrap()
    };
    let training_table = build_mixed_table(&rows);
    rows.extend(generate_grid(&[7; 3], |_| 0));
    let create_missing_column = |name| Column::numbers(name, [MISSING]);
    for new_table in
        [build_mixed_table(&rows), Table::new(["2", "3", "x"].map(create_missing_column).into()).unwrap()]
    {
        for learner in LEARNERS {
            let (model, mut leaf_weights) =
                (fit_model(&training_table, learner), vec![0.0; new_table.rows()]);
            let add_leaf_weights = |node: usize, rows: std::ops::Range<usize>, path_weights: &[f64]| {
                if model.nodes()[node].splits.is_empty() {
                    rows.zip(path_weights).for_each(|(row, path_weight)| leaf_weights[row] += path_weight);
                }
            };
            model.route(&new_table, add_leaf_weights).unwrap();
            assert!(model.conditions() > 2 && leaf_weights.iter().all(|&total| total == 1.0), "{learner}");
        }
    }
}

#[test]
fn integer_weights_equal_repeated_rows_in_any_order() {
    let rows = generate_random_rows(90, 4, 3);
    let numbers = Column::numbers(
        "x",
        rows.iter().zip(0..).map(|(row, row_index)| f64::from(row.1 * 9 + row_index % 17)),
    );
    let unweighted = Table::new([build_table(&rows).columns(), &[numbers]].concat()).unwrap();
    let weights = Column::numbers("w", (0..90).map(|row| f64::from(row % 4)));
    let weighted = Table::new([unweighted.columns(), &[weights]].concat()).unwrap();
    let repeated = unweighted.take(&Vec::from_iter((0..90).rev().flat_map(|row| vec![row; row % 4])));
    for learner in LEARNERS.into_iter().chain(["learner=rsh2 purity=0.8 min_support=4"]) {
        let models = [fit_model(&weighted, &format!("{learner} weight=w")), fit_model(&repeated, learner)];
        let [actual, expected] = models.map(|model| model.predict(&repeated).unwrap());
        assert_eq!(actual, expected);
    }
    let clear_inexact_fields =
        |reduction| antwood_learn::Reduction { seconds: 0.0, conditional_entropy: 0.0, ..reduction };
    assert_eq!(
        clear_inexact_fields(reduce_table(&weighted, "weight=w")),
        clear_inexact_fields(reduce_table(&repeated, ""))
    );
}

#[test]
fn thread_count_does_not_change_model() {
    let table = build_table(&generate_random_rows(1500, 14, 2));
    for learner in LEARNERS.into_iter().chain(["learner=rsh2 selection=first max_subsets=200"]) {
        assert_eq!(
            fit_model(&table, &format!("{learner} threads=1")),
            fit_model(&table, &format!("{learner} threads=3"))
        );
    }
}

#[test]
fn high_cardinality_column_is_searched() {
    let table = build_table(&generate_grid(&[200, 2], |row| {
        u8::from(row[0] % 3 == 0 || row[0] > 150 && row[1] == 1)
    }));
    let model = fit_model(&table, "learner=rsh2");
    assert_eq!((model.conditions(), count_errors(&model, &table)), (2, 0));
}

#[test]
fn long_chain_round_trips_through_json() {
    let table = build_table(&generate_random_rows(3000, 8, 4));
    let model = fit_model(&table, "learner=rsh2 selection=first");
    assert!(model.nodes().len() - model.leaves() > antwood_core::MAX_DEPTH);
    assert_eq!(Model::from_json(model.to_json()).unwrap(), model);
}

#[test]
fn caps_are_reported() {
    let has_note = |notes: &[String], fragment| notes.iter().any(|note| note.contains(fragment));
    let table = build_table(&generate_tic_tac_toe());
    assert!(has_note(&try_fit(&table, "learner=rsh2 max_subsets=10").unwrap().notes, "`max_subsets`"));
    assert!(try_fit(&table, "learner=rsh2").unwrap().notes.is_empty());
    let capped = reduce_table(&table, "max_reducts=8");
    assert!(!capped.all_reducts_complete && has_note(&capped.notes, "`max_reducts`"));
    assert!(capped.all_reducts.iter().all(|reduct| reduct.len() == 8));
}

#[test]
fn reduction_notes_use_option_syntax() {
    let option_syntax =
        OptionSyntax { format_option: |reference| reference.name.to_uppercase(), ..OptionSyntax::default() };
    let options = ReduceOptions { option_syntax, ..parse_options("max_reducts=8") };
    let reduction =
        antwood_learn::reduce(&build_table(&generate_tic_tac_toe()), "class", &options, Control::default())
            .unwrap();
    assert!(
        reduction.notes.iter().any(|note| note.contains("; MAX_REDUCTS raises it")),
        "{:?}",
        reduction.notes
    );
}

#[test]
fn limits_are_enforced_and_progress_reaches_one() {
    let table = build_table(&generate_monk(2));
    for learner in LEARNERS {
        let model = fit_model(&table, &format!("{learner} time_limit=0"));
        assert_eq!((model.provenance().cut_short, model.conditions()), (Some(CutShort::TimeLimit), 0));
        let progress = Mutex::new(0.0);
        let control =
            Control { stop: None, progress: Some(&|fraction| *progress.lock().unwrap() = fraction) };
        antwood_learn::fit(&table, "class", &parse_options(learner), control).unwrap();
        assert!(*progress.lock().unwrap() > 0.999);
    }
    assert_eq!(fit_model(&build_table(&generate_monk(3)), "learner=rsh2 time_limit=0").conditions(), 1);
    assert_eq!(fit_model(&build_table(&generate_monk(3)), "learner=id3 max_depth=2").depth(), 2);
}

#[test]
fn rsh2_enforces_read_limit_unless_time_limit_is_set() {
    let table = build_table(&generate_random_rows(25_000, 30, 2));
    let message = try_fit(&table, "learner=rsh2 min_attributes=9").unwrap_err().to_string();
    assert!(message.contains("500 million") && message.contains("`time_limit`"), "{message}");
    let time_limited = fit_model(&table, "learner=rsh2 min_attributes=9 time_limit=0.3");
    assert_eq!(time_limited.provenance().cut_short, Some(CutShort::TimeLimit));
}

#[test]
fn interrupted_reduction_is_an_error() {
    let control = Control { stop: Some(&AtomicBool::new(true)), progress: None };
    // Enumerating all the reducts of this table would take hours.
    let (table, options) =
        (build_table(&generate_random_rows(300, 60, 2)), parse_options("max_reducts=10000000"));
    let error = antwood_learn::reduce(&table, "class", &options, control).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Io(std::io::ErrorKind::Interrupted));
}

#[test]
fn node_statistics_match_routed_rows() {
    let table = build_table(&generate_random_rows(400, 5, 3));
    let Values::Categories(classes) = &table.column("class").unwrap().values else { panic!("no classes") };
    for settings in
        LEARNERS.into_iter().chain(["learner=rsh2 purity=0.8 min_support=3", "learner=id3 max_depth=3"])
    {
        let model = fit_model(&table, settings);
        let class_names = &model.target().classes;
        let mut counts = vec![vec![0.0; class_names.len()]; model.nodes().len()];
        let count_classes = |node: usize, rows: std::ops::Range<usize>, path_weights: &[f64]| {
            for (row, path_weight) in rows.zip(path_weights) {
                counts[node]
                    [class_names.iter().position(|name| classes.level(row) == Some(name)).unwrap()] +=
                    path_weight;
            }
        };
        model.route(&table, count_classes).unwrap();
        assert!(counts.len() > 5, "{settings}");
        for (node, counts) in model.nodes().iter().zip(counts) {
            let row_count: f64 = counts.iter().sum();
            let proportions: Vec<f64> = counts.iter().map(|count| count / row_count).collect();
            assert_eq!(
                (node.training.rows, node.training.outcome.as_output()),
                (row_count, &proportions[..]),
                "{settings}"
            );
        }
    }
}

#[test]
fn split_that_corrects_no_error_is_pruned() {
    let table =
        create_labelled_table([Column::categories("c", ["p", "p", "p", "q", "q", "q", "q"])], "aabaaab");
    assert_eq!(LEARNERS.map(|learner| fit_model(&table, learner).conditions()), [0; 3]);
}

#[test]
fn duplicate_and_constant_columns_count_in_reducts() {
    let table = create_labelled_table(
        [Column::numbers("a", [0.0, 1.0]), Column::numbers("b", [0.0, 5.0]), Column::numbers("c", [5.0; 2])],
        "pq",
    );
    let reduction = reduce_table(&table, "");
    assert_eq!((reduction.columns.len(), reduction.core.len()), (3, 0));
    assert_eq!(reduction.all_reducts, [["a"], ["b"]]);
    assert_eq!(reduce_table(&table, "only=b only=c").core, ["b"]);
    assert!(LEARNERS.iter().all(|learner| fit_model(&table, learner).columns()[0].name == "a"));
}

#[test]
fn numbers_can_be_read_as_categories() {
    let table =
        create_labelled_table(create_x_column(&Vec::from_iter((0..40).map(f64::from))), &"ab".repeat(20));
    assert_eq!((reduce_table(&table, "").blocks, reduce_table(&table, "as_categories=true").blocks), (1, 40));
}

#[test]
fn invalid_requests_give_errors_with_hints() {
    let regression_table =
        Table::new(vec![Column::numbers("x", [1.0, 2.0]), Column::numbers("class", [0.5, 7.25])]).unwrap();
    for learner in LEARNERS {
        assert!(
            try_fit(&regression_table, learner)
                .unwrap_err()
                .to_string()
                .contains("`task` = \"classification\"")
        );
    }
    let get_error = |settings| {
        RoughSets::new(&regression_table, "class", &parse_options::<ReduceOptions>(settings)).err().unwrap()
    };
    assert!(get_error("").to_string().contains("`as_categories`"));
    assert_eq!(get_error("as_categories=true only=class").kind(), ErrorKind::Usage);
    let min_above_max =
        try_fit(&build_table(&generate_monk(1)), "learner=rsh2 min_attributes=3 max_attributes=2");
    assert_eq!(min_above_max.unwrap_err().kind(), ErrorKind::Usage);
    let sets = RoughSets::new(&build_table(&generate_monk(1)), "class", &ReduceOptions::default()).unwrap();
    assert!(sets.blocks(&["7"]).is_err() && sets.approximation(&["1"], "maybe").is_err());
}
