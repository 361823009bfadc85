//! Whether the branches of a split partition the rows, decided by evaluating representative values.

use super::gate::Gate;
use super::split::{Branch, BranchGate, Split};
use crate::schema::{ColumnKind, ColumnSpec};
use crate::table::{Categories, Values};

/// How the branches of a split divide the rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SplitCoverage {
    /// Every row takes exactly one branch.
    Partition,
    /// No row takes more than one branch, and some may take none.
    Partial,
    /// A row may take several branches, or a fraction of one.
    Overlapping,
}

/// One value from each interval or level group that the crisp `gates` distinguish, and a missing value.
fn build_representative_values<'a>(kind: &ColumnKind, gates: impl Iterator<Item = &'a Gate>) -> Values {
    if let ColumnKind::Category { .. } = kind {
        let mut levels: Vec<String> = gates.flat_map(|gate| gate.test.levels()).cloned().collect();
        levels.sort();
        levels.dedup();
        // The code `levels.len()` is an unseen level.
        let codes = (0..=levels.len() as u32).chain([Categories::MISSING]).collect();
        return Values::Categories(Categories { levels, codes, ..Categories::default() });
    }
    Values::Numbers(gates.flat_map(|gate| gate.test.cuts()).chain([f64::INFINITY, f64::NAN]).collect())
}

/// The gates that the conjunctions of a split apply to one column.
struct ColumnPredicates {
    /// For each conjunction, the index of its gate among the column's distinct gates.
    gate_indices: Vec<usize>,
    /// For each pair of distinct gates, whether some value passes both.
    intersects: Vec<Vec<bool>>,
    /// Whether every value passes exactly one distinct gate.
    is_partition: bool,
}

impl ColumnPredicates {
    /// `gates` yields the gate of each conjunction on a column of this `kind`.
    fn new<'a>(kind: &ColumnKind, gates: impl Iterator<Item = &'a Gate>) -> Self {
        let mut distinct_gates: Vec<&Gate> = Vec::new();
        let intern_gate = |gate| {
            distinct_gates.iter().position(|&other| other == gate).unwrap_or_else(|| {
                distinct_gates.push(gate);
                distinct_gates.len() - 1
            })
        };
        let gate_indices = gates.map(intern_gate).collect();
        let values = build_representative_values(kind, distinct_gates.iter().copied());
        let mut passed_gates_by_value = vec![Vec::new(); values.rows()];
        for (index, gate) in distinct_gates.iter().enumerate() {
            for (passed_gates, gate_value) in passed_gates_by_value.iter_mut().zip(gate.pass(&values)) {
                if gate_value > 0.0 {
                    passed_gates.push(index);
                }
            }
        }
        let mut intersects = vec![vec![false; distinct_gates.len()]; distinct_gates.len()];
        for passed_gates in &passed_gates_by_value {
            for &first in passed_gates {
                passed_gates.iter().for_each(|&second| intersects[first][second] = true);
            }
        }
        let is_partition = passed_gates_by_value.iter().all(|passed_gates| passed_gates.len() == 1);
        Self { gate_indices, intersects, is_partition }
    }

    /// Whether some value of this column satisfies both the `first` and the `second` conjunction.
    fn has_common_value(&self, first: usize, second: usize) -> bool {
        self.intersects[self.gate_indices[first]][self.gate_indices[second]]
    }
}

/// The coverage of `split`, which belongs to a model with these `columns`.
pub fn compute_split_coverage(columns: &[ColumnSpec], split: &Split) -> SplitCoverage {
    if split.branches.iter().any(|branch| branch.gate.is_fuzzy()) {
        return SplitCoverage::Overlapping;
    }
    if split.complements().is_some() {
        return SplitCoverage::Partition;
    }
    let iter_conjunctions = |branch: &Branch| {
        let child = branch.child;
        branch.gate.ways().into_iter().map(move |conjunction| (child, conjunction))
    };
    let (children, conjunctions): (Vec<usize>, Vec<Vec<Gate>>) =
        split.branches.iter().flat_map(iter_conjunctions).unzip();
    let build_predicates = |(position, name): (usize, &String)| {
        let column = columns.iter().find(|column| column.name == *name);
        let kind = &column.expect("a model lists the columns it tests").kind;
        ColumnPredicates::new(kind, conjunctions.iter().map(|conjunction| &conjunction[position]))
    };
    let predicates: Vec<ColumnPredicates> =
        split.columns().iter().enumerate().map(build_predicates).collect();
    let has_overlap = |first: usize, second: usize| {
        children[first] != children[second]
            && predicates.iter().all(|column| column.has_common_value(first, second))
    };
    if (0..conjunctions.len()).any(|first| (0..first).any(|second| has_overlap(first, second))) {
        return SplitCoverage::Overlapping;
    }
    let combination_count: f64 = predicates.iter().map(|column| column.intersects.len() as f64).product();
    let is_exhaustive =
        predicates.iter().all(|column| column.is_partition) && combination_count == conjunctions.len() as f64;
    let has_otherwise = split.branches.iter().any(|branch| branch.gate == BranchGate::Otherwise);
    if is_exhaustive || has_otherwise { SplitCoverage::Partition } else { SplitCoverage::Partial }
}
