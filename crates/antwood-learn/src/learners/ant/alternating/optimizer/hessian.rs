//! The Hessian of the loss with respect to a tree's coefficients, cached between Newton steps.
//!
//! A full recomputation is quadratic in the tree's size. So a large tree freezes each row's Hessian for a
//! few steps, and recomputes only the entries of the splits that changed. The line search absorbs the error.

use super::activation_cache::ActivationCache;
use crate::kernels::{GramScratch, RowVector, SimdDispatcher};
use crate::learners::ant::alternating::gate_function::GateFunction;
use crate::learners::ant::candidate_tree::CandidateTree;

/// Up to this many bases, the matrices are always recomputed in full.
const MAX_UNCACHED_BASIS_COUNT: usize = 6;

#[derive(Default)]
pub struct HessianCache {
    /// Per output, the rows' Hessians at the last full recomputation.
    frozen_hessians: Vec<RowVector>,
    /// The version of each basis in `matrices`. Empty if nothing is cached.
    basis_versions: Vec<u64>,
    /// Per output, a square matrix over those bases.
    pub matrices: Vec<Vec<f64>>,
    previous_matrix: Vec<f64>,
    /// For each basis, its index in `previous_matrix` if it is unchanged.
    previous_indices: Vec<Option<usize>>,
    weighted_basis: RowVector,
    gram_scratch: GramScratch,
}

impl HessianCache {
    /// Makes the next update a full recomputation.
    pub fn clear(&mut self) {
        self.basis_versions.clear();
    }

    /// Updates `matrices` for `tree`. Only a full recomputation reads `row_hessians`.
    pub fn update<C: GateFunction>(
        &mut self,
        dispatcher: SimdDispatcher,
        tree: &CandidateTree<C>,
        activations: &ActivationCache<C>,
        row_hessians: &[RowVector],
    ) {
        let (previous_size, size) = (self.basis_versions.len(), tree.basis_count());
        let bases = &activations.get_bases(tree)[..size];
        let iter_versions = || {
            std::iter::once(0).chain(tree.splits.iter().map(|split| activations.get_split_version(split.id)))
        };
        let find_previous_index =
            |version| self.basis_versions.iter().position(|&previous| previous == version);
        self.previous_indices.clear();
        self.previous_indices.extend(iter_versions().map(find_previous_index));
        self.basis_versions.clear();
        self.basis_versions.extend(iter_versions());
        self.matrices.resize(row_hessians.len(), Vec::new());

        let changed_count = self.previous_indices.iter().filter(|index| index.is_none()).count();
        if size <= MAX_UNCACHED_BASIS_COUNT || 3 * changed_count >= size {
            self.frozen_hessians.resize(row_hessians.len(), RowVector::default());
            for ((frozen, current), matrix) in
                self.frozen_hessians.iter_mut().zip(row_hessians).zip(&mut self.matrices)
            {
                frozen.copy_from(current);
                dispatcher.compute_gram_matrix(bases, frozen, &mut self.gram_scratch, matrix);
            }
            return;
        }
        for (frozen, matrix) in self.frozen_hessians.iter().zip(&mut self.matrices) {
            std::mem::swap(matrix, &mut self.previous_matrix);
            matrix.resize(size * size, 0.0);
            for (basis, previous_row) in self.previous_indices.iter().enumerate() {
                let matrix_row = &mut matrix[basis * size..][..size];
                if let Some(previous_row) = previous_row {
                    for (entry, previous_column) in matrix_row.iter_mut().zip(&self.previous_indices) {
                        *entry = previous_column.map_or(0.0, |column| {
                            self.previous_matrix[previous_row * previous_size + column]
                        });
                    }
                } else {
                    dispatcher.multiply_elementwise(bases[basis], frozen, &mut self.weighted_basis);
                    dispatcher.compute_dot_products(bases, &self.weighted_basis, matrix_row);
                }
            }
            // The matrix is symmetric, so the recomputed rows give the missing columns.
            for basis in (0..size).filter(|&basis| self.previous_indices[basis].is_none()) {
                (0..size).for_each(|other| matrix[other * size + basis] = matrix[basis * size + other]);
            }
        }
    }
}
