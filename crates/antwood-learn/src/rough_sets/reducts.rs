//! The core, and the two entropy reducts of Wang, Yu and Yang ("Decision table reduction based on
//! conditional information entropy", 2002).
//!
//! Departure from the paper: entropies are not compared to test whether a set of attributes is sufficient.
//! H(D|B) = H(D|C) exactly when no block of B contains rows whose blocks of C have different class
//! distributions. That test has no rounding error, and a block that passes it is never examined again.

use std::cmp::Reverse;

use super::StopCheck;
use super::decision_table::DecisionTable;
use super::partition::{Case, Partition, PartitionRefiner, has_multiple_cases};

/// What a subset of the attributes must preserve. The two differ only if the table is inconsistent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReductCriterion {
    PositiveRegion,
    Entropy,
}

/// Finds sets of attributes that have no *conflicts*: blocks that contain rows which must be discerned.
pub struct ReductFinder<'a> {
    pub table: &'a DecisionTable,
    pub refiner: PartitionRefiner,
    /// Once this returns true, no more attributes are dropped or added.
    pub should_stop: StopCheck<'a>,
    /// Distribution identifiers are clamped to this, so that all greater ones compare equal.
    max_distribution_id: u32,
}

impl<'a> ReductFinder<'a> {
    pub fn new(table: &'a DecisionTable, criterion: ReductCriterion, should_stop: StopCheck<'a>) -> Self {
        let max_distribution_id = match criterion {
            ReductCriterion::PositiveRegion => table.class_count,
            ReductCriterion::Entropy => u32::MAX,
        };
        Self { table, refiner: PartitionRefiner::default(), should_stop, max_distribution_id }
    }

    fn create_conflict_predicate(&self) -> impl Fn(&[Case]) -> bool + use<'a> {
        let (ids, max_id) = (&self.table.distribution_ids, self.max_distribution_id);
        let get_id = move |case: &Case| ids[case.row as usize].min(max_id);
        move |block| block.iter().skip(1).any(|case| get_id(case) != get_id(&block[0]))
    }

    /// The conflicts of `attributes`.
    pub fn find_conflicts(&mut self, attributes: &[usize]) -> Partition {
        let is_conflict = self.create_conflict_predicate();
        let cases = if is_conflict(&self.table.cases) { &self.table.cases[..] } else { &[] };
        self.refine_conflicts(Partition::from_block(cases), attributes)
    }

    /// The conflicts that remain of `conflicts` once `attributes` are added.
    pub fn refine_conflicts(&mut self, conflicts: Partition, attributes: &[usize]) -> Partition {
        let is_conflict = self.create_conflict_predicate();
        self.refiner.refine_by_all(conflicts, self.table.iter_attributes(attributes), is_conflict)
    }

    /// The attributes that are indispensable even if all the others are kept.
    pub fn find_core(&mut self) -> Vec<usize> {
        let conflicts = self.find_conflicts(&[]);
        self.find_indispensable(conflicts, &Vec::from_iter(0..self.table.attributes.len()), false)
    }

    /// CEBARKNC: drops each dispensable attribute, the least informative first. `entropies` has the H(D|a)
    /// of each attribute.
    pub fn eliminate_backward(&mut self, entropies: &[i64]) -> Vec<usize> {
        let mut elimination_order = Vec::from_iter(0..entropies.len());
        elimination_order.sort_by_key(|&index| Reverse(entropies[index]));
        let conflicts = self.find_conflicts(&[]);
        let mut reduct = self.find_indispensable(conflicts, &elimination_order, true);
        reduct.sort_unstable();
        reduct
    }

    /// Those of `candidates` without which a conflict remains, given the `conflicts` of all the attributes
    /// that are not candidates. If `drops_dispensable`, each is removed as soon as it proves dispensable.
    ///
    /// Bisecting m candidates takes m log m refinements, where omitting each in turn would take m².
    fn find_indispensable(
        &mut self,
        conflicts: Partition,
        candidates: &[usize],
        drops_dispensable: bool,
    ) -> Vec<usize> {
        if conflicts.is_empty() {
            return Vec::new();
        }
        if candidates.len() <= 1 || (self.should_stop)() {
            return candidates.to_vec();
        }
        let (first_half, second_half) = candidates.split_at(candidates.len() / 2);
        let without_first_half = self.refine_conflicts(conflicts.clone(), second_half);
        let mut indispensable = self.find_indispensable(without_first_half, first_half, drops_dispensable);
        let without_second_half =
            self.refine_conflicts(conflicts, if drops_dispensable { &indispensable } else { first_half });
        indispensable.extend(self.find_indispensable(without_second_half, second_half, drops_dispensable));
        indispensable
    }

    /// CEBARKCC: adds to `core` the attribute of minimum conditional entropy, and then of minimum block
    /// count, until no conflict remains.
    pub fn select_forward(&mut self, core: &[usize]) -> Vec<usize> {
        let (mut selected, mut conflicts) = (core.to_vec(), self.find_conflicts(core));
        while !conflicts.is_empty() && !(self.should_stop)() {
            let unused: Vec<usize> =
                (0..self.table.attributes.len()).filter(|index| !selected.contains(index)).collect();
            let entropies = self.table.compute_conditional_entropies(&conflicts, &unused);
            let min_entropy = entropies.iter().min();
            let tied = unused.iter().zip(&entropies).filter(|&(_, entropy)| Some(entropy) == min_entropy);
            let tied = tied.map(|(&index, _)| index).collect();
            let Some(best) = self.break_tie_by_block_count(&selected, tied) else { break };
            selected.push(best);
            conflicts = self.refine_conflicts(conflicts, &[best]);
        }
        selected.sort_unstable();
        selected
    }

    /// The first of `candidates` that adds the fewest blocks to those of `selected`, but at least one. Where
    /// only a pair of attributes reduces the entropy, one that splits no block ties with them, but is useless.
    fn break_tie_by_block_count(&mut self, selected: &[usize], candidates: Vec<usize>) -> Option<usize> {
        if let [only_candidate] = candidates[..] {
            return Some(only_candidate);
        }
        let (table, all_cases) = (self.table, Partition::from_block(&self.table.cases));
        let partition =
            self.refiner.refine_by_all(all_cases, table.iter_attributes(selected), has_multiple_cases);
        let mut refined = Partition::default();
        candidates.into_iter().min_by_key(|&index| {
            self.refiner.refine_into(&partition, &mut refined, &table.attributes[index], |_| true);
            (refined.block_count() == partition.block_count(), refined.block_count())
        })
    }
}
