//! The minimum-error learner (`objective=error`), which minimizes the training error.

use std::collections::{BTreeSet, HashMap};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::*;

fn fit_min_error(table: &Table, settings: &str) -> Model {
    fit_model(table, &format!("objective=error {settings}"))
}

/// Reference solver that enumerates every tree. A set of rows is a bit mask.
struct BruteForceSolver {
    /// For each distinct predicate, the rows that satisfy it.
    predicate_masks: BTreeSet<u32>,
    /// The cost of each prediction, indexed by `[row][class]`.
    costs: Vec<Vec<u64>>,
    /// The results of `find_optimum`, keyed by its arguments.
    cache: HashMap<(u32, usize, usize), (u64, usize)>,
}

impl BruteForceSolver {
    fn new(features: &[Column], costs: Vec<Vec<u64>>) -> Self {
        let build_mask = |predicate: &dyn Fn(usize) -> bool| {
            (0..costs.len()).map(|row| u32::from(predicate(row)) << row).sum()
        };
        let mut predicate_masks: BTreeSet<u32> = BTreeSet::new();
        for column in features {
            let missing_mask: u32 = build_mask(&|row| column.values.is_missing(row));
            let masks: Vec<u32> = match &column.values {
                Values::Categories(categories) => (0..1_u32 << categories.levels.len())
                    .map(|level_set| {
                        build_mask(&|row| {
                            level_set.checked_shr(categories.codes[row]).is_some_and(|bits| bits & 1 == 1)
                        })
                    })
                    .collect(),
                Values::Numbers(values) => {
                    values.iter().map(|&threshold| build_mask(&|row| values[row] <= threshold)).collect()
                }
                _ => unreachable!("features are numeric or categorical"),
            };
            predicate_masks.extend(masks.into_iter().flat_map(|mask| [mask, mask | missing_mask]));
        }
        Self { predicate_masks, costs, cache: HashMap::new() }
    }

    /// The lexicographic minimum of `(cost, condition_count)` over all trees on `row_mask` within the limits.
    fn find_optimum(&mut self, row_mask: u32, max_depth: usize, max_conditions: usize) -> (u64, usize) {
        let max_conditions = max_conditions.min((1 << max_depth) - 1);
        if let Some(&cached) = self.cache.get(&(row_mask, max_depth, max_conditions)) {
            return cached;
        }
        let iter_rows = || self.costs.iter().enumerate().filter(|(row, _)| row_mask >> row & 1 == 1);
        let leaf_costs =
            (0..self.costs[0].len()).map(|class| iter_rows().map(|(_, costs)| costs[class]).sum());
        let mut best = (leaf_costs.min().unwrap(), 0);
        if max_conditions > 0 && best.0 > 0 {
            for left_mask in
                self.predicate_masks.iter().map(|mask| mask & row_mask).collect::<BTreeSet<u32>>()
            {
                for left_budget in 0..max_conditions {
                    let left = self.find_optimum(left_mask, max_depth - 1, left_budget);
                    let right = self.find_optimum(
                        row_mask - left_mask,
                        max_depth - 1,
                        max_conditions - 1 - left_budget,
                    );
                    best = best.min((left.0 + right.0, 1 + left.1 + right.1));
                }
            }
        }
        self.cache.insert((row_mask, max_depth, max_conditions), best);
        best
    }
}

#[test]
fn cost_and_size_match_the_brute_force_optimum_on_small_tables() {
    const ROW_COUNT: usize = 28;
    for seed in 0..70 {
        let mut rng = create_rng(seed);
        let mut sample_integers =
            |upper_bound: usize| (0..ROW_COUNT).map(|_| rng.random_range(0..upper_bound)).collect::<Vec<_>>();
        let features = [
            Column::numbers("dense", sample_integers(12).iter().map(|&value| value as f64 / 4.0)),
            Column::numbers(
                "with_missing",
                sample_integers(5).iter().map(|&value| [f64::NAN, -1.0, 2.0, 3.0, 9.0][value]),
            ),
            Column::numbers(
                "sparse",
                sample_integers(8)
                    .iter()
                    .map(|&value| [-2.0, -1.0, 5.0].get(value).map_or(0.0, |&nonzero| nonzero)),
            ),
            Column::categories(
                "group",
                sample_integers(4).iter().map(|&level| ["p", "q", "r"].get(level).copied()),
            ),
        ];
        let class_count = 2 + seed as usize % 3;
        let mut labels = sample_integers(class_count);
        labels[..class_count].iter_mut().zip(0..).for_each(|(class, index)| *class = index);
        let weights: Vec<u64> = sample_integers(if seed % 2 == 0 { 1 } else { 9 })
            .iter()
            .map(|&extra| 1 + extra as u64)
            .collect();
        let class_names = ["a", "b", "c", "d"];
        let mut columns = features.to_vec();
        columns.push(Column::numbers("w", weights.iter().map(|&weight| weight as f64)));
        columns.push(Column::categories("y", labels.iter().map(|&class| class_names[class])));
        let table = Table::new(columns).unwrap();

        let (max_depth, max_conditions) =
            [(1, 1), (2, 2), (2, 3), (3, 7), (3, 4), (3, 3), (3, 7)][seed as usize % 7];
        let mut options = parse_options(&format!(
            "objective=error weight=w max_depth={max_depth} max_conditions={max_conditions}"
        ));
        if seed % 5 < 2 {
            options.cost = vec![Cost::new("a", "b", 4.0), Cost::new("b", "a", (seed % 5 * 2) as f64)];
        }
        let model = fit(&table, "y", &options, Control::default()).unwrap().model;

        let get_cost =
            |row: usize, class: usize| weights[row] * model.target().cost(labels[row], class) as u64;
        let predicted = model.classify(&table).unwrap().0;
        let total_cost: u64 = (0..ROW_COUNT).map(|row| get_cost(row, predicted[row] as usize)).sum();
        let costs =
            (0..ROW_COUNT).map(|row| (0..class_count).map(|class| get_cost(row, class)).collect()).collect();
        let expected = BruteForceSolver::new(&features, costs).find_optimum(
            (1 << ROW_COUNT) - 1,
            max_depth,
            max_conditions,
        );
        assert_eq!((total_cost, model.conditions()), expected, "seed {seed}\n{}", to_text(&model));
        assert!(model.depth() <= max_depth);
    }
}

/// The target is the XOR of thresholds on three of the six features. The others are irrelevant.
fn generate_parity_table(row_count: usize) -> Table {
    let mut rng = create_rng(4);
    let values = [0; 6].map(|_| sample_uniform(&mut rng, row_count));
    let target = build_binary_target(row_count, |row| {
        (values[1][row] > 50.0) ^ (values[3][row] > 40.0) ^ (values[4][row] > 55.0)
    });
    let features =
        values.iter().zip(0..).map(|(values, index)| build_numeric_column(&format!("x{index}"), values));
    Table::new(features.chain([target]).collect()).unwrap()
}

#[test]
fn finds_the_minimal_parity_tree_that_greedy_search_misses() {
    let table = generate_parity_table(600);
    assert!(count_errors(&fit_model(&table, "learner=cart max_depth=3"), &table) > 100);
    for settings in ["max_depth=3", "max_depth=4", ""] {
        let model = fit_min_error(&table, settings);
        assert_eq!((count_errors(&model, &table), model.conditions()), (0, 7), "{settings}");
    }
}

#[test]
fn respects_size_limits_and_has_fewer_errors_than_cart() {
    let table = generate_mixed_table(1, 400, false);
    for (settings, max_conditions, max_depth) in [
        ("", 15, 15),
        ("max_depth=4", 15, 4),
        ("max_conditions=5", 5, 5),
        ("max_depth=4 max_conditions=9", 9, 4),
        ("max_depth=9 max_conditions=24", 24, 9),
    ] {
        let (min_error_model, cart_model) =
            (fit_min_error(&table, settings), fit_model(&table, &format!("learner=cart {settings}")));
        assert!(
            min_error_model.conditions() <= max_conditions && min_error_model.depth() <= max_depth,
            "{settings}"
        );
        assert!(count_errors(&min_error_model, &table) < count_errors(&cart_model, &table), "{settings}");
    }
    for settings in ["max_depth=0", "max_conditions=0"] {
        assert_eq!(fit_min_error(&table, settings).conditions(), 0);
    }
    assert!(
        count_errors(&fit_min_error(&table, "effort=0"), &table)
            < count_errors(&fit_model(&table, "learner=cart"), &table)
    );
}

#[test]
fn model_is_independent_of_thread_count() {
    let table = generate_mixed_table(2, 500, false);
    for settings in ["max_depth=4 seed=3", "max_conditions=8"] {
        let [single_threaded, multi_threaded] =
            [1, 3].map(|thread_count| fit_min_error(&table, &format!("{settings} threads={thread_count}")));
        assert_eq!(single_threaded.nodes(), multi_threaded.nodes());
    }
}

#[test]
fn zero_gain_split_is_pruned_despite_weight_rounding() {
    let columns = [
        build_numeric_column("x", &[1.0, 2.0, 2.0, 2.0]),
        build_numeric_column("z", &[0.0; 4]),
        build_class_target("abba"),
    ];
    let tied_table = append_column(&build_table(columns), build_numeric_column("w", &[0.7, 0.1, 0.2, 0.3]));
    assert_eq!(fit_min_error(&tied_table, "weight=w").conditions(), 0);
}

#[test]
fn zero_costs_yield_no_conditions() {
    let table = build_table([build_numeric_column("x", &[1.0, 2.0, 3.0, 4.0]), build_class_target("aabb")]);
    let cost = vec![Cost::new("a", "b", 0.0), Cost::new("b", "a", 0.0)];
    let zero_cost_options = FitOptions { cost, ..parse_options("objective=error") };
    assert_eq!(fit(&table, "y", &zero_cost_options, Control::default()).unwrap().model.conditions(), 0);
}

#[test]
fn thresholds_are_rounded_and_ordered_levels_stay_contiguous() {
    let fit_root_predicate = |values: Values| {
        let table = build_table([Column::new("x", values), build_class_target("aabb")]);
        list_predicates(&fit_min_error(&table, ""))[0].clone()
    };
    assert_eq!(fit_root_predicate(Values::Numbers(vec![1.5, 42.78, 43.21561, 77.0])), Test::Above(43.0));
    let timestamps = [18_990.0, 19_000.0, 19_008.0, 19_020.0].map(|day| day * 86_400.0);
    assert_eq!(fit_root_predicate(Values::Dates(timestamps.into())), Test::Above(19_004.0 * 86_400.0));

    // Only adjacent levels can be grouped, so isolating the middle level takes two conditions.
    let Values::Categories(mut sizes) = Column::categories("x", ["1 low", "2 mid", "3 high"]).values else {
        panic!("the column is not categorical")
    };
    sizes.ordered = true;
    let ordered_table = build_table([Column::new("x", Values::Categories(sizes)), build_class_target("aba")]);
    let model = fit_min_error(&ordered_table, "");
    assert_eq!((predict_classes(&model, &ordered_table), model.conditions()), ("aba".to_owned(), 2));
}

#[test]
fn each_branch_selects_its_own_subset_of_a_high_cardinality_feature() {
    let mut rng = create_rng(5);
    let level_names: Vec<String> = (0..40).map(|level| format!("level {level}")).collect();
    let codes: Vec<usize> = (0..2000).map(|_| rng.random_range(0..40)).collect();
    let x = sample_uniform(&mut rng, 2000);
    let target =
        build_binary_target(2000, |row| codes[row].is_multiple_of(if x[row] > 50.0 { 2 } else { 3 }));
    let table = build_table([
        Column::categories("kind", codes.iter().map(|&level| &*level_names[level])),
        build_numeric_column("x", &x),
        target,
    ]);
    assert_eq!(count_errors(&fit_min_error(&table, "max_depth=2"), &table), 0);
}

#[test]
fn each_class_gets_a_leaf_when_the_class_count_exceeds_the_sweep_capacity() {
    let class_names: Vec<String> = (0..40).map(|class| format!("class {class}")).collect();
    let table = build_table([
        Column::numbers("x", (0..200).map(f64::from)),
        Column::categories("y", (0..200).map(|row| &*class_names[row / 5])),
    ]);
    let model = fit_min_error(&table, "max_conditions=39");
    assert_eq!(count_errors(&model, &table), 0);
}

#[test]
fn large_table_is_sampled_but_thresholds_are_exact() {
    let table = generate_parity_table(32_000);
    let fitted = try_fit(&table, "objective=error max_depth=3").unwrap();
    assert!(fitted.notes[0].contains("sample"), "{:?}", fitted.notes);
    assert_eq!(count_errors(&fitted.model, &table), 0);
}

#[test]
fn finds_the_informative_features_of_a_wide_table() {
    let mut rng = create_rng(6);
    let values: Vec<Vec<f64>> = (0..400).map(|_| sample_uniform(&mut rng, 200)).collect();
    let target = build_binary_target(200, |row| {
        if values[390][row] > 50.0 { values[7][row] > 30.0 } else { values[200][row] > 75.0 }
    });
    let features =
        values.iter().zip(0..).map(|(values, index)| build_numeric_column(&format!("x{index}"), values));
    let table = Table::new(features.chain([target]).collect()).unwrap();
    assert_eq!(count_errors(&fit_min_error(&table, "max_depth=2"), &table), 0);
}

#[test]
fn reports_progress_and_returns_a_usable_tree_when_stopped() {
    let table = generate_mixed_table(3, 500, false);
    let baseline_error_count = count_errors(&fit_min_error(&table, "max_depth=0"), &table);
    let timed_out_model = fit_min_error(&table, "time_limit=0");
    assert_eq!(timed_out_model.provenance().cut_short, Some(CutShort::TimeLimit));
    assert!(count_errors(&timed_out_model, &table) < baseline_error_count / 2);

    for (stop_fraction, stop_reason) in [(2.0, None), (0.3, Some(CutShort::Interrupted))] {
        let (stop, last_fraction) = (AtomicBool::new(false), Mutex::new(0.0));
        let record_progress = |fraction: f64| {
            *last_fraction.lock().unwrap() = fraction;
            stop.fetch_or(fraction > stop_fraction, Ordering::Relaxed);
        };
        let control = Control { stop: Some(&stop), progress: Some(&record_progress) };
        let model = fit(&table, "y", &parse_options("objective=error threads=1"), control).unwrap().model;
        assert_eq!(model.provenance().cut_short, stop_reason);
        assert!(count_errors(&model, &table) < baseline_error_count / 2);
        assert!(stop_reason.is_some() || *last_fraction.lock().unwrap() > 0.99);
    }
}

#[test]
fn rejects_regression_and_alternating_trees() {
    for (is_regression, settings, expected_fragment) in
        [(true, "", "holds numbers"), (false, "shape=alternating", "does not support `shape`")]
    {
        let table = generate_mixed_table(1, 60, is_regression);
        let error = try_fit(&table, &format!("objective=error {settings}")).unwrap_err();
        assert!(error.kind() == ErrorKind::Usage && error.to_string().contains(expected_fragment), "{error}");
    }
}
