//! Chooses a new condition for one split with the rest of the tree fixed, as in TAO (tree alternating
//! optimization).

use super::SearchContext;
use crate::kernels::RowVector;
use crate::learners::ant::alternating::gate_function::GateFunction;
use crate::learners::ant::alternating::optimizer::{GateLossApproximation, TreeOptimizer};
use crate::learners::ant::alternating::split_finder::SplitFinder;
use crate::learners::ant::binned_condition::{BinnedCondition, BinnedPredicate, BinnedTree, SplitCandidate};
use crate::learners::ant::binning::BinMapper;

/// The gain, in nats, that a refit can be expected to add after a condition is replaced.
const REFIT_GAIN_MARGIN: f64 = 3.0;
const MAX_NEWTON_STEPS: usize = 2;

/// Reusable buffers for proposing replacements.
#[derive(Default)]
pub struct SplitReoptimizer {
    gate_loss: Option<GateLossApproximation>,
    split_finder: SplitFinder,
    candidates: Vec<SplitCandidate>,
    gate: RowVector,
}

impl SplitReoptimizer {
    /// The best condition on one of `columns` for the split at `index`. `None` if that is its current
    /// condition, or is unlikely to lower the objective.
    pub fn propose_replacement(
        &mut self,
        search: &SearchContext,
        optimizer: &TreeOptimizer<BinnedCondition>,
        index: usize,
        columns: &[usize],
    ) -> Option<SplitCandidate> {
        if search.should_stop() {
            return None;
        }
        let (problem, split) = (&optimizer.problem, &optimizer.tree.splits[index]);
        let gate_loss = self.gate_loss.get_or_insert_with(|| GateLossApproximation::new(problem.targets));
        gate_loss.approximate_gate_loss(optimizer, index);
        let candidates = &mut self.candidates;
        self.split_finder.find_split_candidates(
            optimizer,
            split.node,
            Some(&gate_loss.derivatives),
            columns,
            candidates,
        );
        let allowed_features = optimizer.list_allowed_features(Some(index), false);
        candidates.retain(|candidate| search.is_allowed(candidate, allowed_features.as_deref()));
        // A tie goes to the lowest column index, whichever column an ant sampled first.
        let max_gain = candidates.iter().map(|candidate| candidate.penalized_gain).fold(f32::MIN, f32::max);
        let tolerance = problem.get_objective_tolerance();
        let best =
            candidates.iter().find(|candidate| f64::from(max_gain - candidate.penalized_gain) <= tolerance);
        let best = best.filter(|best| best.condition != split.condition)?.clone();

        // The gain is an estimate, and one exact pass costs far less than a refit that ends in rejection.
        self.gate.copy_from(&optimizer.activations.get_split(split.id).gate);
        let current_loss = gate_loss.compute_exact_loss(optimizer, index, &self.gate);
        best.condition.evaluate_gate(problem.columns, &mut self.gate);
        if best.is_inverted {
            self.gate.iter_mut().for_each(|gate| *gate = 1.0 - *gate);
        }
        let new_loss = gate_loss.compute_exact_loss(optimizer, index, &self.gate);
        let objective_increase = (new_loss - current_loss) / optimizer.problem.objective.dispersion
            + f64::from(best.penalty - split.penalty);
        (objective_increase < REFIT_GAIN_MARGIN || optimizer.count_violations() > 0).then_some(best)
    }
}

/// Gives the split at `index` the condition of `candidate`, if that lowers the objective. A tie goes to the
/// lower column index. `backup` is scratch space.
pub fn try_replace_condition(
    optimizer: &mut TreeOptimizer<BinnedCondition>,
    backup: &mut BinnedTree,
    index: usize,
    candidate: SplitCandidate,
) {
    let tolerance = optimizer.problem.get_objective_tolerance();
    let has_lower_column = candidate.condition.column < optimizer.tree.splits[index].condition.column;
    let max_increase = if has_lower_column { tolerance } else { -tolerance };
    optimizer.try_change(backup, max_increase, MAX_NEWTON_STEPS, |tree| {
        tree.splits[index].condition = candidate.condition;
        tree.splits[index].penalty = candidate.penalty;
        if candidate.is_inverted {
            tree.swap_children(index);
        }
    });
}

/// Widens the ramp of the split at `index` if that lowers the objective, and returns whether it did. A
/// replacement seldom does, since it keeps the coefficient fixed, and a wider ramp needs a larger one.
pub fn try_widen_ramp(
    optimizer: &mut TreeOptimizer<BinnedCondition>,
    backup: &mut BinnedTree,
    index: usize,
) -> bool {
    let (problem, BinnedCondition { column, predicate }) =
        (optimizer.problem, optimizer.tree.splits[index].condition.clone());
    let (BinnedPredicate::Ramp { from, to, missing_goes_right }, BinMapper::Ranges { positions, .. }) =
        (predicate, &problem.columns[column].mapper)
    else {
        return false;
    };
    let extension = (to - from) / 4 + 2;
    let (new_from, new_to) = (from.saturating_sub(extension), (to + extension).min(positions.bin_count - 1));
    positions.is_fuzzy()
        && new_to - new_from > to - from
        && optimizer.try_change(backup, -problem.get_objective_tolerance(), MAX_NEWTON_STEPS, |tree| {
            let split = &mut tree.splits[index];
            split.condition.predicate =
                BinnedPredicate::Ramp { from: new_from, to: new_to, missing_goes_right };
            split.penalty =
                problem.objective.compute_ramp_penalty(positions.bin_count, new_to - new_from) as f32;
        })
}
