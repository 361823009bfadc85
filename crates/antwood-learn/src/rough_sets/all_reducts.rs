//! Enumerates every reduct: each minimal set of attributes that preserves the positive region.
//!
//! The reducts are the minimal hitting sets of the entries of the discernibility matrix. That matrix is
//! quadratic in the rows, so it is never built. A candidate that intersects the entries known so far is
//! tested on the table. If it fails, it yields one more minimal entry, and the candidates are updated.

use super::partition::Partition;
use super::reducts::ReductFinder;

/// The work budget for each requested reduct, in cases refined.
const WORK_PER_REDUCT: usize = 20_000;
/// Approximately how many pairs of candidates are compared in the time that it takes to refine one case.
const COMPARISONS_PER_CASE: usize = 8;

/// A set of attributes outside the core.
#[derive(Default)]
struct AttributeSet {
    /// In ascending order.
    attributes: Vec<usize>,
    /// Bit `attribute % 64` of each attribute, which rejects most subset tests quickly.
    signature: u64,
}

impl AttributeSet {
    fn with_attribute(&self, attribute: usize) -> Self {
        let mut attributes = self.attributes.clone();
        attributes.insert(attributes.partition_point(|&other| other < attribute), attribute);
        Self { attributes, signature: self.signature | 1 << (attribute % 64) }
    }

    fn intersects(&self, entry: &[usize]) -> bool {
        entry.iter().any(|attribute| self.attributes.contains(attribute))
    }

    fn is_subset(&self, other: &Self) -> bool {
        self.signature & !other.signature == 0
            && self.attributes.iter().all(|attribute| other.attributes.contains(attribute))
    }
}

/// At most `max_reducts` reducts, shortest first, and whether there are no others.
pub fn find_all_reducts(
    mut finder: ReductFinder,
    core: &[usize],
    max_reducts: usize,
) -> (Vec<Vec<usize>>, bool) {
    let mut found = Vec::new();
    let is_complete = max_reducts > 0 && enumerate_reducts(&mut finder, core, max_reducts, &mut found);
    let mut reducts: Vec<Vec<usize>> = found.iter().map(|set| [core, &set.attributes].concat()).collect();
    reducts.iter_mut().for_each(|reduct| reduct.sort_unstable());
    reducts.sort_unstable_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
    (reducts, is_complete)
}

/// Adds each reduct, without `core`, to `found`. Returns whether it finished within its limits.
fn enumerate_reducts(
    finder: &mut ReductFinder,
    core: &[usize],
    max_reducts: usize,
    found: &mut Vec<AttributeSet>,
) -> bool {
    let work_budget = max_reducts.saturating_mul(WORK_PER_REDUCT);
    let core_conflicts = finder.find_conflicts(core);
    let mut candidates = vec![AttributeSet::default()];
    while let Some(candidate) = candidates.pop() {
        // A core without conflicts is the only reduct, and takes no more work.
        if found.len() >= max_reducts
            || is_budget_exhausted(finder, work_budget) && !core_conflicts.is_empty()
        {
            return false;
        }
        let conflicts = finder.refine_conflicts(core_conflicts.clone(), &candidate.attributes);
        if conflicts.is_empty() {
            found.push(candidate);
            continue;
        }
        let Some(entry) = find_minimal_entry(finder, conflicts, work_budget) else { return false };
        candidates.push(candidate);
        let (intersecting, disjoint): (Vec<_>, Vec<_>) =
            candidates.into_iter().partition(|set| set.intersects(&entry));
        let kept_count = found.len() + intersecting.len();
        finder.refiner.work +=
            disjoint.len() * entry.len() * (kept_count / COMPARISONS_PER_CASE + 1) + kept_count;
        if is_budget_exhausted(finder, work_budget) {
            return false;
        }
        let extended =
            disjoint.iter().flat_map(|set| entry.iter().map(|&attribute| set.with_attribute(attribute)));
        let is_minimal =
            |set: &AttributeSet| !found.iter().chain(&intersecting).any(|kept| kept.is_subset(set));
        let extended: Vec<AttributeSet> = extended.filter(is_minimal).collect();
        candidates = intersecting;
        candidates.extend(extended);
    }
    true
}

fn is_budget_exhausted(finder: &ReductFinder, work_budget: usize) -> bool {
    finder.refiner.work > work_budget || (finder.should_stop)()
}

/// The attributes on which some pair in `conflicts` differs, such that no pair differs on only a proper
/// subset of them. Returns `None` if the work exceeds `work_budget`.
fn find_minimal_entry(
    finder: &mut ReductFinder,
    mut conflicts: Partition,
    work_budget: usize,
) -> Option<Vec<usize>> {
    let mut entry = Vec::new();
    for attribute in 0..finder.table.attributes.len() {
        if is_budget_exhausted(finder, work_budget) {
            return None;
        }
        let remaining = finder.refine_conflicts(conflicts.clone(), &[attribute]);
        if remaining.is_empty() {
            entry.push(attribute);
        } else {
            conflicts = remaining;
        }
    }
    Some(entry)
}
