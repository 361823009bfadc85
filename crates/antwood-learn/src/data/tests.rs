//! The invariants of a training set, on which the learners rely.

use std::collections::HashMap;

use antwood_core::diagnostics::Warnings;
use antwood_core::{Column, Table};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::*;
use crate::options::FitOptions;

fn build_training_set(columns: Vec<Column>, options: &FitOptions) -> TrainingSet {
    let table = Table::new(columns).unwrap();
    let targets = WeightedTargets::read(&table, "y", options, &mut Warnings::default()).unwrap();
    TrainingSet::new(&table, &targets, options).unwrap()
}

/// A column of integers below `limit`.
fn generate_integers(name: &str, seed: u64, row_count: usize, limit: u32) -> Column {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    Column::numbers(name, (0..row_count).map(|_| f64::from(rng.random_range(0..limit))))
}

/// Two continuous features, and a random binary target.
fn generate_noise_columns(row_count: usize) -> Vec<Column> {
    [("a", 1 << 30), ("b", 1 << 30), ("y", 2)]
        .into_iter()
        .zip(0..)
        .map(|((name, limit), seed)| generate_integers(name, seed, row_count, limit))
        .collect()
}

fn repeat_rows(columns: Vec<Column>, get_multiplicity: impl Fn(usize) -> usize) -> Vec<Column> {
    let table = Table::new(columns).unwrap();
    table
        .take(&Vec::from_iter((0..table.rows()).flat_map(|row| vec![row; get_multiplicity(row)])))
        .into_columns()
}

fn build_weighted_set(get_weight: impl Fn(u32) -> f64) -> TrainingSet {
    let columns =
        [generate_noise_columns(200), vec![Column::numbers("w", (0..200).map(get_weight))]].concat();
    build_training_set(columns, &FitOptions { weight: Some("w".into()), ..FitOptions::default() })
}

fn sum_weights(training_set: &TrainingSet) -> f64 {
    training_set.targets.weights.iter().sum()
}

/// The fold of each row of `targets`, none of which may be divided.
fn list_folds(targets: &WeightedTargets, fold_count: usize) -> Vec<usize> {
    let folds = StratifiedFolds::new(targets, fold_count);
    let find_fold = |index| (0..fold_count).find(|&fold| folds.split_weight(index, fold)[0] == 0.0).unwrap();
    (0..targets.rows.len()).map(find_fold).collect()
}

#[test]
fn weights_sum_to_the_effective_sample_size() {
    // Kish: (100 × 1 + 100 × 3)² / (100 × 1² + 100 × 3²).
    let training_set = build_weighted_set(|row| [1000.0, 3000.0][row as usize % 2]);
    assert!((sum_weights(&training_set) - 160.0).abs() < 1e-9);
    assert_eq!(training_set.targets.frequency_counts, [1; 200]);
}

#[test]
fn scaled_weights_have_the_same_bits() {
    let weight_functions: [fn(u32) -> f64; 3] =
        [|_| 10.0, |row| f64::from(row % 5 + 3), |row| f64::from(row + 2).sqrt()];
    for get_weight in weight_functions {
        let expected = build_weighted_set(get_weight).targets.weights;
        for scale in [1.001, 1e-7, 3e200] {
            assert_eq!(build_weighted_set(|row| get_weight(row) * scale).targets.weights, expected);
        }
    }
}

#[test]
fn copies_are_the_weight_of_one_observation() {
    let weighted = build_weighted_set(|row| f64::from(row % 3 + 1)).targets;
    let columns = repeat_rows(generate_noise_columns(200), |row| row % 3 + 1);
    let repeated = build_training_set(columns, &FitOptions::default()).targets;
    assert_eq!(repeated.row_counts.iter().sum::<f64>(), 399.0);
    assert_eq!((repeated.weights, repeated.frequency_counts), (weighted.weights, weighted.frequency_counts));
}

#[test]
fn chance_collisions_keep_their_counts() {
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    for row_count in [60, 600, 6000] {
        let latent: Vec<u32> = (0..row_count).map(|_| rng.random_range(0..1296)).collect();
        let build_column = |name: String, get_cell: &mut dyn FnMut(u32) -> bool| {
            Column::numbers(name, latent.iter().map(|&value| f64::from(get_cell(value))))
        };
        let target = build_column("y".into(), &mut |value| value % 2 == 0);
        let independent =
            (0..8).map(|seed| generate_integers(&format!("x{seed}"), seed, row_count, 2)).collect();
        let correlated = (0..14)
            .map(|index| {
                build_column(format!("x{index}"), &mut |value| (value % 2 == 0) ^ rng.random_bool(0.05))
            })
            .collect();
        let one_hot = (0..24)
            .map(|index| {
                build_column(format!("x{index}"), &mut |value| value / 6_u32.pow(index / 6) % 6 == index % 6)
            })
            .collect();
        for (case, features) in [independent, correlated, one_hot].into_iter().enumerate() {
            let training_set =
                build_training_set([features, vec![target.clone()]].concat(), &FitOptions::default());
            assert_eq!(sum_weights(&training_set), row_count as f64, "case {case}");
        }
    }
}

#[test]
fn coarse_table_that_was_doubled_has_its_original_counts() {
    let columns = vec![generate_integers("a", 0, 500, 30), generate_integers("y", 1, 500, 2)];
    let [original, doubled] = [1, 2].map(|multiplicity| {
        build_training_set(repeat_rows(columns.clone(), |_| multiplicity), &FitOptions::default())
    });
    assert_eq!(doubled.targets.frequency_counts, original.targets.frequency_counts);
    assert_eq!(doubled.targets.weights, original.targets.weights);
}

#[test]
fn orders_folds_and_samples_ignore_the_seed_column_order_and_class_names() {
    let describe_training_set = |class_names: [&str; 3], is_reversed: bool, seed: u64| {
        // The classes have equal weights, and many rows differ only in their class.
        let mut columns = vec![
            generate_integers("b", 0, 900, 40),
            generate_integers("a", 1, 900, 9),
            generate_integers("copy of a", 1, 900, 9),
            Column::categories("y", (0..900).map(|row| class_names[row % 3])),
        ];
        if is_reversed {
            columns.reverse();
        }
        let training_set =
            build_training_set(columns, &FitOptions { seed: Some(seed), ..FitOptions::default() });
        let targets = &training_set.targets;
        let to_position =
            |class: usize| class_names.iter().position(|name| *name == targets.target.classes[class]);
        let (folds, (sample, _)) = (StratifiedFolds::new(targets, 4), sample_stratified(targets, 200));
        let describe_row = |index| (to_position(targets.get_class(index)), folds.split_weight(index, 1));
        let features = training_set.compute_canonical_feature_order().into_iter();
        (
            Vec::from_iter(features.map(|feature| training_set.get_column(feature).clone())),
            Vec::from_iter(targets.compute_canonical_class_order().into_iter().map(to_position)),
            Vec::from_iter((0..targets.rows.len()).map(describe_row)),
            (sample.rows, sample.weights),
        )
    };
    let expected = describe_training_set(["p", "q", "r"], false, 0);
    assert_eq!(Vec::from_iter(expected.0.iter().map(|column| &column.name)), ["a", "b"]);
    assert!(describe_training_set(["r", "p", "q"], true, 1) == expected);
    assert!(describe_training_set(["q", "p", "a"], false, 2) == expected);
}

#[test]
fn most_frequent_class_is_last() {
    let columns = vec![Column::categories("y", ["a", "a", "a", "b", "c", "c"])];
    assert_eq!(
        build_training_set(columns, &FitOptions::default()).targets.compute_canonical_class_order(),
        [1, 2, 0]
    );
}

#[test]
fn inner_folds_keep_groups_whole_and_periods_contiguous() {
    let role_columns = vec![
        Column::numbers("g", (0..2000).map(|row| f64::from(row / 10))),
        Column::numbers("t", (0..2000).map(|row| f64::from(row / 7))),
    ];
    for (has_group, has_time) in [(true, false), (false, true), (true, true)] {
        let options = FitOptions {
            group: has_group.then(|| "g".into()),
            time: has_time.then(|| "t".into()),
            ..FitOptions::default()
        };
        let training_set =
            build_training_set([generate_noise_columns(2000), role_columns.clone()].concat(), &options);
        assert_eq!(["g", "t"].map(|name| training_set.find_feature(name).is_none()), [has_group, has_time]);
        let all_rows = &training_set.targets;
        let mut sample = sample_stratified(all_rows, 500).0;
        sample.rows.iter_mut().for_each(|row| *row = all_rows.rows[*row]);
        for targets in [all_rows, &sample] {
            let mut row_folds: Vec<(usize, usize)> =
                targets.rows.iter().copied().zip(list_folds(targets, 4)).collect();
            row_folds.sort_unstable();
            let mut fold_by_group = HashMap::new();
            let is_whole =
                |&(row, fold): &(usize, usize)| *fold_by_group.entry(row / 10).or_insert(fold) == fold;
            assert!(!has_group || row_folds.iter().all(is_whole));
            assert_eq!(row_folds.is_sorted_by_key(|&(_, fold)| fold), has_time);
            let count_rows = |fold| row_folds.iter().filter(|&&(_, other)| other == fold).count();
            assert!((0..4).all(|fold| count_rows(fold) * 5 > row_folds.len()));
        }
    }
}

#[test]
fn frequencies_are_divided_with_sampling_noise_and_exact_strata() {
    for count in [40, 4000] {
        let mut targets = WeightedTargets::empty(antwood_core::Target::default());
        (0..500).for_each(|row| targets.push(row, 0.0, count as f64, count));
        let folds = StratifiedFolds::new(&targets, 4);
        assert!((0..500).all(|index| folds.iter_parts(index).map(|(_, part)| part).sum::<u64>() == count));
        let held_out: Vec<f64> = (0..500).map(|index| folds.count_held_out(index, 2) as f64).collect();
        assert_eq!(held_out.iter().sum::<f64>(), 125.0 * count as f64);
        let variance = held_out.iter().map(|part| (part - count as f64 / 4.0).powi(2)).sum::<f64>() / 500.0;
        let binomial_variance = count as f64 * 3.0 / 16.0;
        assert!((0.8..1.25).contains(&(variance / binomial_variance)), "{variance}");
    }
}

#[test]
fn balanced_costs_come_from_the_training_rows() {
    let table = Table::new(vec![Column::categories("y", ["a", "a", "a", "b", "b", "b", "c"])]).unwrap();
    let options = &FitOptions { balanced: true, ..FitOptions::default() };
    let targets = WeightedTargets::read(&table, "y", options, &mut Warnings::default()).unwrap();
    let training_set = TrainingSet::new(&table, &targets.select_rows(0..4), options).unwrap();
    assert_eq!(
        training_set.targets.target.costs,
        [[0.0, 2.0 / 3.0, 2.0 / 3.0], [2.0, 0.0, 2.0], [1.0, 1.0, 0.0]]
    );
}
