//! Split conditions on binned columns, which the search uses.

use std::sync::Arc;

use super::binning::BinnedColumn;
use super::candidate_tree::CandidateTree;

pub type BinnedTree = CandidateTree<BinnedCondition>;

/// A set of bins, in ascending order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct BinSet(Arc<[u16]>);

impl BinSet {
    pub fn contains(&self, bin: usize) -> bool {
        self.0.binary_search(&(bin as u16)).is_ok()
    }

    pub fn iter(&self) -> impl Iterator<Item = usize> {
        self.0.iter().copied().map(usize::from)
    }
}

impl FromIterator<usize> for BinSet {
    fn from_iter<I: IntoIterator<Item = usize>>(bins: I) -> Self {
        let mut bins: Arc<[u16]> = bins.into_iter().map(|bin| bin as u16).collect();
        Arc::make_mut(&mut bins).sort_unstable();
        Self(bins)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum BinnedPredicate {
    /// Rises from 0 at bin `from` to 1 at bin `to`. Between adjacent bins it is a crisp threshold.
    Ramp { from: usize, to: usize, missing_goes_right: bool },
    /// The bins that go right. For a numeric column that is always just the bin of missing values.
    BinSubset(BinSet),
}

#[derive(Clone, Debug, PartialEq)]
pub struct BinnedCondition {
    /// An index into the binned columns.
    pub column: usize,
    pub predicate: BinnedPredicate,
}

impl BinnedCondition {
    /// The fraction of a row that goes right, for each bin of its column.
    pub fn compute_bin_gates(&self, columns: &[BinnedColumn]) -> Vec<f32> {
        let column = &columns[self.column];
        let mut gates = vec![0.0; column.bin_count()];
        match (&self.predicate, column.get_positions()) {
            (&BinnedPredicate::Ramp { from, to, missing_goes_right }, Some(positions)) => {
                gates[to..].fill(1.0);
                (from + 1..to).for_each(|bin| gates[bin] = positions.compute_membership(from, to, bin));
                gates[column.get_missing_bin()] = f32::from(missing_goes_right);
            }
            (BinnedPredicate::Ramp { .. }, None) => unreachable!("a ramp is on a numeric column"),
            (BinnedPredicate::BinSubset(bins), _) => bins.iter().for_each(|bin| gates[bin] = 1.0),
        }
        gates
    }
}

#[derive(Clone, Debug)]
pub struct SplitCandidate {
    pub condition: BinnedCondition,
    /// The estimated reduction in loss minus `penalty`, in nats.
    pub penalized_gain: f32,
    pub penalty: f32,
    /// Whether the children of an existing split must be swapped when it takes this condition.
    pub is_inverted: bool,
}
