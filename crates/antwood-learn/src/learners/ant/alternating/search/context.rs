//! What all the ants of one stage share.

use crate::learners::ant::alternating::optimizer::Problem;
use crate::learners::ant::binned_condition::SplitCandidate;
use crate::learners::ant::binning::BinnedColumn;
use crate::learners::ant::colony::ColonyConfig;

#[derive(Clone, Copy)]
pub struct SearchContext<'a> {
    pub problem: Problem<'a, [BinnedColumn]>,
    pub max_conditions: usize,
    pub max_depth: usize,
    pub colony: ColonyConfig<'a>,
}

impl SearchContext<'_> {
    pub fn should_stop(&self) -> bool {
        self.colony.should_stop()
    }

    /// Whether `candidate` is on one of `allowed_features`. `None` allows all.
    pub fn is_allowed(&self, candidate: &SplitCandidate, allowed_features: Option<&[usize]>) -> bool {
        allowed_features.is_none_or(|features| {
            features.contains(&self.problem.columns[candidate.condition.column].feature)
        })
    }
}
