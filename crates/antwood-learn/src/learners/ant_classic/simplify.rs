//! Step 8: a second ant search, which prunes the best tree.
//!
//! At each split an ant keeps both edges, or removes one or both. A split that loses one edge is replaced by
//! the subtree on the other. Finally edges are removed greedily, in ascending order of pheromone, while the
//! penalized quality does not fall.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::colony::Colony;
use super::hyperparameters::Hyperparameters;
use super::membership_matrix::MembershipMatrix;
use super::pheromone::PheromoneTrails;
use super::scorer::TreeScorer;
use super::search::SEARCH_FRACTION;
use super::tree::{Split, Tree, get_child_node};
use crate::algorithm::FitContext;

const ITERATION_COUNT: usize = 15;
const ANT_COUNT: usize = 10;
/// The heuristic of each choice that removes an edge. Keeping a split of average pheromone has 1.
const REMOVAL_HEURISTIC: f64 = 0.125;

/// Which edges of a split are kept.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum KeptEdges {
    Both,
    Neither,
    /// Only the edge of the term's inverse.
    Negative,
    /// Only the edge of the term.
    Positive,
}

const CHOICES: [KeptEdges; 4] =
    [KeptEdges::Both, KeptEdges::Neither, KeptEdges::Negative, KeptEdges::Positive];

/// A choice for each split, and the scores of the pruned tree.
struct Pruning {
    choices: Vec<KeptEdges>,
    condition_count: usize,
    quality: f64,
    /// `quality` minus the penalty for the conditions.
    penalized_quality: f64,
}

impl Pruning {
    fn iter_trail_indices(&self) -> impl Iterator<Item = usize> {
        self.choices.iter().enumerate().map(|(split_index, &choice)| get_trail_index(split_index, choice))
    }

    /// A tie in penalized quality goes to the smaller tree, and then to `self`.
    fn select_better(self, other: Self) -> Self {
        let is_other_better = other.penalized_quality > self.penalized_quality
            || other.penalized_quality == self.penalized_quality
                && other.condition_count < self.condition_count;
        if is_other_better { other } else { self }
    }
}

fn get_trail_index(split_index: usize, choice: KeptEdges) -> usize {
    split_index * CHOICES.len() + choice as usize
}

pub fn simplify_tree(
    context: FitContext,
    matrix: &MembershipMatrix,
    parameters: &Hyperparameters,
    tree: &Tree,
    colonies: &[Colony],
) -> Tree {
    let (monitor, split_count) = (context.monitor, tree.splits.len());
    let mut scorer = TreeScorer::new(matrix);
    let mut evaluate_choices = |choices: Vec<KeptEdges>| {
        let pruned = prune_tree(tree, &choices);
        let (condition_count, quality) = (pruned.splits.len(), scorer.compute_quality(&pruned));
        let penalized_quality = quality - parameters.condition_penalty * condition_count as f64;
        Pruning { choices, condition_count, quality, penalized_quality }
    };
    let mut trails = PheromoneTrails::new(compute_heuristic(tree, colonies), parameters);
    let mut rng = ChaCha8Rng::seed_from_u64(context.get_seed());
    let mut best = evaluate_choices(vec![KeptEdges::Both; split_count]);
    for _ in (0..ITERATION_COUNT).take_while(|_| !monitor.should_stop(1.0)) {
        let mut sample_edges = |split_index| {
            let trail_indices = CHOICES.iter().map(|&choice| get_trail_index(split_index, choice));
            trails
                .sample_choice(trail_indices, &mut rng)
                .map_or(KeptEdges::Both, |index| CHOICES[index % CHOICES.len()])
        };
        let prunings =
            (0..ANT_COUNT).map(|_| evaluate_choices((0..split_count).map(&mut sample_edges).collect()));
        let iteration_best = prunings.reduce(Pruning::select_better).expect("ANT_COUNT is positive");
        trails.record_solution(iteration_best.iter_trail_indices(), iteration_best.quality);
        best = best.select_better(iteration_best);
        trails.deposit_elite(best.iter_trail_indices(), parameters.elitism * best.quality);
        trails.update_pheromone(parameters);
    }

    let mut removal_order: Vec<usize> = (0..split_count).collect();
    let get_pheromone = |split_index: usize| trails.pheromone[get_trail_index(split_index, KeptEdges::Both)];
    removal_order.sort_by(|&a, &b| get_pheromone(a).total_cmp(&get_pheromone(b)));
    loop {
        let previous_count = best.condition_count;
        for &split_index in removal_order.iter().take_while(|_| !monitor.should_stop(1.0)) {
            for &choice in &CHOICES[1..] {
                let mut choices = best.choices.clone();
                choices[split_index] = choice;
                best = best.select_better(evaluate_choices(choices));
            }
        }
        if best.condition_count >= previous_count {
            monitor.advance_progress(1.0 - SEARCH_FRACTION);
            return prune_tree(tree, &best.choices);
        }
    }
}

/// The heuristic of each trail. That of keeping a split is proportional to the pheromone of its term and
/// the inverse, averaged over `colonies`.
fn compute_heuristic(tree: &Tree, colonies: &[Colony]) -> Vec<f64> {
    let compute_pheromone = |split: &Split| -> f64 {
        let literal_indices = split.literal.get_index_pair();
        let sum_pheromone = |colony: &Colony| {
            literal_indices.iter().map(|&index| colony.trails.pheromone[index]).sum::<f64>()
        };
        colonies.iter().map(|colony| colony.class_frequency * sum_pheromone(colony)).sum()
    };
    let mean_pheromone = tree.splits.iter().map(compute_pheromone).sum::<f64>() / tree.splits.len() as f64;
    let compute_split_heuristic = |split| {
        CHOICES.map(|choice| match choice {
            KeptEdges::Both => compute_pheromone(split) / mean_pheromone,
            _ => REMOVAL_HEURISTIC,
        })
    };
    tree.splits.iter().flat_map(compute_split_heuristic).collect()
}

/// Applies one of `choices` to each split of `tree`.
pub fn prune_tree(tree: &Tree, choices: &[KeptEdges]) -> Tree {
    let mut pruned = Tree::default();
    // By node of `tree`, its index in `pruned`, unless it is removed.
    let mut new_nodes = vec![None; tree.node_count()];
    new_nodes[0] = Some(0);
    for (index, (split, &choice)) in tree.splits.iter().zip(choices).enumerate() {
        let Some(node) = new_nodes[split.node] else { continue };
        match choice {
            KeptEdges::Both => {
                for is_positive in [false, true] {
                    new_nodes[get_child_node(index, is_positive)] =
                        Some(get_child_node(pruned.splits.len(), is_positive));
                }
                pruned.splits.push(Split { node, literal: split.literal });
            }
            KeptEdges::Negative | KeptEdges::Positive => {
                new_nodes[get_child_node(index, choice == KeptEdges::Positive)] = Some(node);
            }
            KeptEdges::Neither => {}
        }
    }
    pruned
}
