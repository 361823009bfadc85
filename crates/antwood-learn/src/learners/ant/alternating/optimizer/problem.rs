//! The data and the objective of an optimization.

use crate::constraints::Constraints;
use crate::kernels::{RowVector, SimdDispatcher};
use crate::learners::ant::objective::Objective;
use crate::loss::{EncodedTargets, LossInputs};

/// `Columns` holds the features, either binned or raw.
pub struct Problem<'a, Columns: ?Sized> {
    pub dispatcher: SimdDispatcher,
    pub columns: &'a Columns,
    pub targets: &'a EncodedTargets,
    /// The number of table rows that each row stands for.
    pub counts: &'a RowVector,
    pub objective: Objective,
    pub constraints: &'a Constraints,
    /// The minimum count of a node.
    pub min_leaf_rows: f64,
}

// Deriving these would require `Columns: Copy`.
impl<Columns: ?Sized> Clone for Problem<'_, Columns> {
    fn clone(&self) -> Self {
        *self
    }
}
impl<Columns: ?Sized> Copy for Problem<'_, Columns> {}

impl<'a, Columns: ?Sized> Problem<'a, Columns> {
    pub fn get_loss_inputs(&self) -> LossInputs<'a> {
        self.targets.with_weights(&self.targets.weights)
    }

    /// The minimum difference in the objective that exceeds rounding error.
    pub fn get_objective_tolerance(&self) -> f64 {
        Objective::compute_tolerance(self.targets.total_weight)
    }
}
