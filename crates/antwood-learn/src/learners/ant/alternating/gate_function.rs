//! What the optimizer needs from a split condition, whether on bins or on raw values.

use crate::data::TrainingSet;
use crate::kernels::RowVector;
use crate::learners::ant::binned_condition::{BinnedCondition, BinnedPredicate};
use crate::learners::ant::binning::BinnedColumn;
use crate::split::Condition;

/// A condition that gives each row a gate: the fraction of the row that goes to the right child.
pub trait GateFunction: Clone + PartialEq {
    /// The data that it is evaluated on.
    type Columns: ?Sized;

    fn evaluate_gate(&self, columns: &Self::Columns, gate: &mut RowVector);

    fn get_feature(&self, columns: &Self::Columns) -> usize;

    /// 1 if the gate increases with the feature's value, -1 if it decreases, and otherwise 0.
    fn get_monotonic_sign(&self, columns: &Self::Columns) -> f64;

    /// Whether the final model's gate will differ slightly from this one.
    fn is_bin_approximation(&self) -> bool;
}

impl GateFunction for BinnedCondition {
    type Columns = [BinnedColumn];

    fn evaluate_gate(&self, columns: &[BinnedColumn], gate: &mut RowVector) {
        let bin_gates = self.compute_bin_gates(columns);
        for (gate, &bin) in gate.iter_mut().zip(&columns[self.column].bins) {
            *gate = bin_gates[usize::from(bin)];
        }
    }

    fn get_feature(&self, columns: &[BinnedColumn]) -> usize {
        columns[self.column].feature
    }

    fn get_monotonic_sign(&self, columns: &[BinnedColumn]) -> f64 {
        match self.predicate {
            BinnedPredicate::Ramp { .. } => columns[self.column].get_monotonic_sign(),
            BinnedPredicate::BinSubset(_) => 0.0,
        }
    }

    fn is_bin_approximation(&self) -> bool {
        matches!(self.predicate, BinnedPredicate::Ramp { from, to, .. } if to > from + 1)
    }
}

impl GateFunction for Condition {
    type Columns = TrainingSet;

    fn evaluate_gate(&self, training_set: &TrainingSet, gate: &mut RowVector) {
        self.evaluate_rows(training_set, None, gate, |gate, membership| *gate = membership as f32);
    }

    fn get_feature(&self, _: &TrainingSet) -> usize {
        self.feature
    }

    fn get_monotonic_sign(&self, _: &TrainingSet) -> f64 {
        self.get_monotonic_sign()
    }

    fn is_bin_approximation(&self) -> bool {
        false
    }
}
