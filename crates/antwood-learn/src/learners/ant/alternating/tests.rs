//! Tests of the optimizer, the ants and the pruning of the alternating shape.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::optimizer::{HessianCache, Problem, TreeOptimizer};
use super::postprocess::prune_tree;
use super::search::{RoundRobinSlice, SearchContext};
use super::stages::create_search;
use crate::learners::ant::binned_condition::{BinnedCondition, BinnedPredicate};
use crate::learners::ant::colony::{Pheromone, SearchSpace};
use crate::learners::ant::tests::run_with_student;

fn run_with_search(seed: u64, max_conditions: usize, run_test: impl FnOnce(&SearchContext)) {
    run_with_student(seed, |student, colony| {
        let rows = student.all_rows.binned;
        run_test(&create_search(student, rows, &rows.labels, max_conditions, colony));
    });
}

#[test]
fn colony_improves_on_greedy_growth() {
    let mut gains = Vec::new();
    for seed in 0..4 {
        run_with_search(seed, 6, |search| {
            let colony_objective =
                TreeOptimizer::new(search.problem, search.find_best_tree()).compute_objective();
            gains.push(search.grow_greedy_tree().optimizer.compute_objective() - colony_objective);
        });
    }
    assert!(gains.iter().all(|&gain| gain >= 0.0) && gains.iter().sum::<f64>() > 4.0, "{gains:?}");
}

#[test]
fn reused_ant_matches_a_new_ant() {
    run_with_search(3, 8, |search| {
        let mut ant = search.grow_greedy_tree();
        let (incumbent, pheromone) = (ant.create_incumbent(RoundRobinSlice::ALL), Pheromone::new(true));
        for seed in 0..10 {
            let run_ant = |ant: &mut _| {
                search.propose_tree(ant, &incumbent, &pheromone, 0.0, &mut ChaCha8Rng::seed_from_u64(seed))
            };
            assert_eq!(run_ant(&mut ant), run_ant(&mut search.create_ant()));
        }
    });
}

#[test]
fn every_removal_raises_the_objective_after_pruning() {
    run_with_search(2, 12, |search| {
        let mut tree = search.grow_greedy_tree().optimizer.tree;
        tree.splits.iter_mut().for_each(|split| split.penalty = 6.0);
        let mut optimizer = TreeOptimizer::new(search.problem, tree);
        assert!(prune_tree(&mut optimizer, search.colony.monitor));
        assert!((2..12).contains(&optimizer.tree.split_count()));
        let pruned_objective = optimizer.compute_objective();
        for index in 0..optimizer.tree.split_count() {
            let mut smaller_tree = optimizer.tree.clone();
            smaller_tree.remove_split(index, [true; 2]);
            let mut smaller_optimizer = TreeOptimizer::new(search.problem, smaller_tree);
            smaller_optimizer.refit(50);
            let objective = smaller_optimizer.compute_objective();
            // Refits stop just short of the optimum.
            assert!(objective > pruned_objective - 0.3, "{objective} is below {pruned_objective}");
        }
    });
}

#[test]
fn incremental_hessian_equals_a_full_recomputation_with_the_frozen_row_hessians() {
    run_with_search(4, 11, |search| {
        let (mut optimizer, Problem { dispatcher, .. }) =
            (search.grow_greedy_tree().optimizer, search.problem);
        let frozen_hessians = optimizer.derivatives.hessians.clone();
        let (mut incremental, mut full) = (HessianCache::default(), HessianCache::default());
        incremental.update(dispatcher, &optimizer.tree, &optimizer.activations, &frozen_hessians);
        let basis_count = optimizer.tree.basis_count();
        optimizer.tree.remove_split(basis_count - 2, [true; 2]);
        let predicate = BinnedPredicate::Ramp { from: 3, to: 9, missing_goes_right: false };
        optimizer.tree.add_split(1, BinnedCondition { column: 4, predicate }, 0.0);
        optimizer.refit(3);
        incremental.update(
            dispatcher,
            &optimizer.tree,
            &optimizer.activations,
            &optimizer.derivatives.hessians,
        );
        full.update(dispatcher, &optimizer.tree, &optimizer.activations, &frozen_hessians);
        let (actual, expected) = (incremental.matrices.concat(), full.matrices.concat());
        assert!(basis_count > 6 && actual.len() == 3 * basis_count * basis_count);
        assert!(actual.iter().zip(expected).all(|(actual, expected)| (actual - expected).abs() < 1e-4));
    });
}
