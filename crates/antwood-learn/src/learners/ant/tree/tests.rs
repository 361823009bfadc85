//! Tests of the split scan, the ants and the leaf values of the tree shape.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::growth::TreeGrower;
use super::leaf_values::compute_leaf_predictions;
use super::model_conversion::round_probabilities;
use super::routed_tree::LeafTargets;
use super::stages::TreeSearch;
use crate::learners::ant::binned_condition::{BinnedCondition, BinnedPredicate};
use crate::learners::ant::candidate_tree::CandidateTree;
use crate::learners::ant::colony::run_colony;
use crate::learners::ant::partition::{LeafLoss, ScanBuffers, Subtree};
use crate::learners::ant::tests::run_with_student;
use crate::loss::Loss;

/// Calls `run_test` with a grower of up to 6 conditions, and a single leaf.
fn run_with_grower(seed: u64, error_penalty: f64, run_test: impl FnOnce(&TreeGrower, Subtree)) {
    run_with_student(seed, |student, colony| {
        let rows = student.all_rows.binned;
        let mut targets = LeafTargets::new(student, &rows.counts, &rows.labels);
        targets.leaf_loss.error_penalty = error_penalty;
        TreeSearch { student, max_conditions: 6, colony }.run_with_grower(
            rows,
            &student.data.matrix,
            &targets,
            |grower| {
                run_test(
                    grower,
                    Subtree::from_root(
                        grower.scanner.scan_root(rows.list_rows(), &mut ScanBuffers::default()),
                    ),
                );
            },
        );
    });
}

#[test]
fn best_candidates_match_an_exhaustive_search_on_the_rows() {
    for error_penalty in [0.0, 2.0] {
        run_with_grower(0, error_penalty, |grower, root| {
            let scanner = grower.scanner;
            let compute_loss = |rows: &Vec<u32>| {
                let sums = scanner.cells.sum_rows(rows);
                scanner.leaf_loss.compute_loss(&sums, &scanner.leaf_loss.compute_prediction(&sums))
            };
            let tree = grower.grow_greedy_tree(&root, &mut ScanBuffers::default());
            assert!(tree.iter_nodes().count() == 13 && root.node.candidates.len() == 5);
            for (node, candidate) in tree.iter_nodes().flat_map(|subtree| {
                subtree.node.candidates.iter().map(|candidate| (&subtree.node, candidate))
            }) {
                let compute_gain = |from| {
                    let predicate = BinnedPredicate::Ramp { from, to: from + 1, missing_goes_right: false };
                    let children =
                        scanner.partition(&node.rows, &BinnedCondition { predicate, ..candidate.condition });
                    let gain = compute_loss(&node.rows) - children.iter().map(compute_loss).sum::<f64>();
                    children.iter().all(|rows| rows.len() >= 5).then_some(gain)
                };
                let expected = (0..31).filter_map(compute_gain).fold(f64::MIN, f64::max);
                assert!(
                    (f64::from(candidate.penalized_gain + candidate.penalty) - expected).abs() < 0.01,
                    "{candidate:?}, {expected}"
                );
            }
        });
    }
}

#[test]
fn colony_improves_on_greedy_growth() {
    let mut gains = Vec::new();
    for seed in 0..4 {
        run_with_grower(seed, 0.0, |grower, root| {
            let greedy = grower.score_tree(grower.grow_greedy_tree(&root, &mut ScanBuffers::default()));
            gains.push(greedy.objective - run_colony(grower, grower.colony, greedy).objective);
        });
    }
    assert!(gains.iter().all(|&gain| gain >= 0.0) && gains.iter().sum::<f64>() > 4.0, "{gains:?}");
}

/// If every split is on one increasing column, the leaves have a total order. Isotonic regression then has
/// a closed form: the maximum over starts of the minimum over ends of a range's mean.
#[test]
fn monotonic_leaves_match_the_closed_form_of_isotonic_regression() {
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    let leaf_loss = LeafLoss {
        loss: Loss::SQUARED,
        prior_sums: vec![0.0; 2],
        prior_loss: 0.0,
        error_penalty: 0.0,
        dispersion: 1.0,
    };
    for _ in 0..50 {
        let (mut tree, mut leaves) = (CandidateTree::new(&[0.0], 7), vec![0]);
        for _ in 0..7 {
            let index = rng.random_range(0..leaves.len());
            let id = tree.add_split(leaves[index], (), 0.0);
            leaves.splice(index..=index, [2 * id + 1, 2 * id + 2]);
        }
        let sums: Vec<Vec<f64>> =
            (0..15).map(|_| vec![rng.random_range(5.0..50.0), rng.random_range(-9.0..9.0)]).collect();
        let compute_mean = |leaves: &[usize]| {
            let [weight, sum] = [0, 1].map(|lane| leaves.iter().map(|&leaf| sums[leaf][lane]).sum::<f64>());
            sum / weight
        };
        let predictions = compute_leaf_predictions(&tree, &sums, &leaf_loss, |()| 1.0);
        assert!(leaves.is_sorted_by_key(|&leaf| predictions[leaf][0]));
        for (index, &leaf) in leaves.iter().enumerate() {
            let compute_min = |start: usize| {
                (index..8).map(|end| compute_mean(&leaves[start..=end])).fold(f64::MAX, f64::min)
            };
            assert!(
                (predictions[leaf][0] - (0..=index).map(compute_min).fold(f64::MIN, f64::max)).abs() < 1e-6
            );
        }
    }
}

#[test]
fn rounding_keeps_the_most_probable_class_and_a_sum_of_one() {
    assert_eq!(round_probabilities(&[0.1534, 0.846_18, 0.000_42], -3), [0.153, 0.8466, 0.0004]);
    let many_classes: Vec<f64> = (0..60).map(|class| if class == 0 { 14.0 } else { 10.0 } / 604.0).collect();
    for probabilities in [&[0.3338, 0.3336, 0.3326][..], &many_classes] {
        let rounded = round_probabilities(probabilities, -3);
        assert!(rounded[1..].iter().all(|&other| other < rounded[0]), "{rounded:?}");
        assert!((rounded.iter().sum::<f64>() - 1.0).abs() < 1e-12);
    }
}
