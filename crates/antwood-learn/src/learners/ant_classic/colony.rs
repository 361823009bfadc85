//! Steps 1, 2, 3 and 7: the search graph of one target term, and the ants that build paths in it.

use rand::Rng;

use super::hyperparameters::Hyperparameters;
use super::membership_matrix::MembershipMatrix;
use super::pheromone::PheromoneTrails;
use super::tree::{Literal, Tree};
use crate::kernels::RowVector;

pub struct Colony {
    /// The target term, or class, that its paths try to identify.
    class: usize,
    /// The fraction of the row weight in that class.
    pub class_frequency: f64,
    /// Indexed by [`Literal::to_index`].
    pub trails: PheromoneTrails,
}

impl Colony {
    pub fn new(matrix: &MembershipMatrix, class: usize, parameters: &Hyperparameters) -> Self {
        let class_memberships = &matrix.target_memberships[class];
        let class_frequency = class_memberships.sum();
        // The heuristic is the fraction of the class that a literal covers: Σ min(literal, class) / Σ class.
        let compute_coverage = |index| {
            let overlaps = (matrix.iter_memberships(Literal::from_index(index)))
                .zip(matrix.weights.iter())
                .zip(class_memberships.iter())
                .map(|((membership, weight), &in_class)| f64::from(in_class.min(membership * weight)));
            overlaps.sum::<f64>() / class_frequency.max(f64::MIN_POSITIVE)
        };
        let trails =
            PheromoneTrails::new((0..matrix.literal_count()).map(compute_coverage).collect(), parameters);
        Self { class, class_frequency, trails }
    }

    /// Starts `ant_count` ants at one random term or its inverse, and overlays their paths. `path_weights`
    /// is a scratch buffer.
    pub fn build_tree(
        &self,
        matrix: &MembershipMatrix,
        parameters: &Hyperparameters,
        ant_count: usize,
        path_weights: &mut RowVector,
        rng: &mut impl Rng,
    ) -> Tree {
        let (mut tree, mut path) = (Tree::default(), Vec::with_capacity(parameters.max_path_length));
        let Some(root) = self.sample_next_literal(matrix, &[], rng) else { return tree };
        for _ in 0..ant_count {
            let start = self
                .trails
                .sample_choice(root.get_index_pair().into_iter(), rng)
                .map_or(root, Literal::from_index);
            self.build_path(matrix, parameters, start, &mut path, path_weights, rng);
            tree.overlay_path(&mut path, parameters.size_limits, rng);
        }
        tree
    }

    /// Sets `path` to that of an ant that begins at `start`. `path_weights` is a scratch buffer.
    pub fn build_path(
        &self,
        matrix: &MembershipMatrix,
        parameters: &Hyperparameters,
        start: Literal,
        path: &mut Vec<Literal>,
        path_weights: &mut RowVector,
        rng: &mut impl Rng,
    ) {
        path.clear();
        path_weights.fill(1.0);
        let mut next_literal = Some(start);
        while let Some(literal) = next_literal {
            path.push(literal);
            if path.len() == parameters.max_path_length {
                break;
            }
            (path_weights.iter_mut().zip(matrix.iter_memberships(literal)))
                .for_each(|(path_weight, membership)| *path_weight *= membership);
            let mut covered_weights = [0.0; 2];
            matrix.dispatcher.compute_dot_products(
                &[&matrix.target_memberships[self.class], &matrix.weights],
                path_weights,
                &mut covered_weights,
            );
            let [class_weight, total_weight] = covered_weights;
            if class_weight >= parameters.purity * total_weight
                || class_weight < parameters.min_coverage * self.class_frequency
            {
                break;
            }
            next_literal = self.sample_next_literal(matrix, path, rng);
        }
    }

    /// A random literal of a variable that `path` does not use.
    fn sample_next_literal(
        &self,
        matrix: &MembershipMatrix,
        path: &[Literal],
        rng: &mut impl Rng,
    ) -> Option<Literal> {
        let get_variable = |literal: Literal| matrix.terms[literal.term].variable;
        let is_allowed = |&index: &usize| {
            path.iter().all(|&used| get_variable(used) != get_variable(Literal::from_index(index)))
        };
        self.trails
            .sample_choice((0..matrix.literal_count()).filter(is_allowed), rng)
            .map(Literal::from_index)
    }
}
