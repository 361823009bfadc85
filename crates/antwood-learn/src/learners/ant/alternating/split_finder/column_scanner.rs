//! Finds the best condition of one column from its histogram.

use super::feasibility::SplitFeasibility;
use crate::kernels::{
    BinPositions, Histogram, MAX_NUMERIC_BINS, RampScanOptions, RampScanScratch, SimdDispatcher,
};
use crate::learners::ant::binned_condition::{BinnedCondition, BinnedPredicate, SplitCandidate};
use crate::learners::ant::binning::{BinMapper, BinnedColumn};
use crate::learners::ant::objective::Objective;
use crate::split::{Criterion, GatedGradientSums, LevelSubsetFinder};

/// The parameters that the scans of all columns at one node share.
pub struct ScanContext<'a> {
    dispatcher: SimdDispatcher,
    criterion: Criterion,
    objective: &'a Objective,
    /// The credit of a ramp by width, in units of loss.
    width_credits: [f32; MAX_NUMERIC_BINS],
}

impl<'a> ScanContext<'a> {
    pub fn new(dispatcher: SimdDispatcher, criterion: Criterion, objective: &'a Objective) -> Self {
        let width_credits = std::array::from_fn(|width| {
            (objective.compute_ramp_width_credit(width) * objective.dispersion) as f32
        });
        Self { dispatcher, criterion, objective, width_credits }
    }

    /// `gain` is in units of loss, and `penalty` in nats.
    fn create_candidate(
        &self,
        condition: BinnedCondition,
        gain: f64,
        penalty: f64,
        is_inverted: bool,
    ) -> SplitCandidate {
        let penalized_gain = (gain / self.objective.dispersion - penalty) as f32;
        SplitCandidate { condition, penalized_gain, penalty: penalty as f32, is_inverted }
    }
}

/// One column's histogram at the node.
#[derive(Clone, Copy)]
pub struct ColumnHistogram<'a> {
    pub column_index: usize,
    pub histogram: Histogram<'a>,
    /// `None` if no constraint applies.
    pub feasibility: Option<&'a SplitFeasibility>,
}

impl ColumnHistogram<'_> {
    fn is_bin_empty(&self, bin: usize) -> bool {
        (0..self.histogram.output_count).all(|output| self.histogram.get_sums(bin, output) == [0.0; 2])
    }

    fn is_subset_feasible(&self, bins: &mut dyn Iterator<Item = u32>) -> bool {
        self.feasibility.is_none_or(|feasibility| feasibility.is_subset_feasible(bins))
    }

    fn create_condition(&self, predicate: BinnedPredicate) -> BinnedCondition {
        BinnedCondition { column: self.column_index, predicate }
    }
}

/// Reusable buffers for scanning histograms.
#[derive(Default)]
pub struct ColumnScanner {
    ramp_scratch: RampScanScratch,
    subset_finder: LevelSubsetFinder,
}

impl ColumnScanner {
    pub fn find_best_candidate(
        &mut self,
        column: &BinnedColumn,
        input: ColumnHistogram,
        context: &ScanContext,
    ) -> Option<SplitCandidate> {
        let missing_bin = column.get_missing_bin();
        let (positions, is_declared_term) = match &column.mapper {
            BinMapper::Levels { .. } => return self.find_best_subset(input, missing_bin, context),
            BinMapper::Ranges { positions, .. } => (positions, false),
            BinMapper::Memberships { positions, .. } => (positions, true),
        };
        let ramp = self.find_best_ramp(input, positions, is_declared_term, context);
        let can_split_missing = !input.is_bin_empty(missing_bin)
            && input.is_subset_feasible(&mut [missing_bin as u32].into_iter());
        let missing_split = can_split_missing.then(|| evaluate_missing_split(input, missing_bin, context));
        // A tie goes to `missing_split`: a ramp that sends all non-missing values one way is the same split,
        // with a misleading description.
        ramp.into_iter().chain(missing_split).max_by(|a, b| a.penalized_gain.total_cmp(&b.penalized_gain))
    }

    fn find_best_ramp(
        &mut self,
        input: ColumnHistogram,
        positions: &BinPositions,
        is_declared_term: bool,
        context: &ScanContext,
    ) -> Option<SplitCandidate> {
        let &ScanContext { dispatcher, criterion, objective, .. } = context;
        let width_credits = if is_declared_term { &[0.0; MAX_NUMERIC_BINS] } else { &context.width_credits };
        let ramp_filter =
            input.feasibility.map(|feasibility| feasibility.create_ramp_filter(positions, input.histogram));
        let options =
            RampScanOptions { width_credits, is_feasible: ramp_filter.as_ref().map(|filter| filter as _) };
        let ramp = dispatcher.find_best_ramp(
            positions,
            input.histogram,
            criterion,
            options,
            &mut self.ramp_scratch,
        )?;
        let (mut from, width) = (ramp.from, ramp.to - ramp.from);
        if width == 1 && input.feasibility.is_none() {
            // The middle of a run of empty bins generalizes best.
            from += (ramp.to..positions.bin_count - 1).take_while(|&bin| input.is_bin_empty(bin)).count() / 2;
        }
        let penalty = if is_declared_term {
            objective.compute_ramp_penalty(2, 1)
        } else {
            objective.compute_ramp_penalty(positions.bin_count, width)
        };
        let predicate =
            BinnedPredicate::Ramp { from, to: from + width, missing_goes_right: ramp.missing_goes_right };
        let gain = f64::from(ramp.gain - width_credits[width]);
        Some(context.create_candidate(input.create_condition(predicate), gain, penalty, ramp.is_inverted))
    }

    fn find_best_subset(
        &mut self,
        input: ColumnHistogram,
        missing_bin: usize,
        context: &ScanContext,
    ) -> Option<SplitCandidate> {
        let (histogram, &ScanContext { criterion, objective, .. }) = (input.histogram, context);
        self.subset_finder.reset(histogram.output_count);
        for bin in 0..=missing_bin {
            let sums =
                (0..histogram.output_count).map(|output| histogram.get_sums(bin, output).map(f64::from));
            self.subset_finder.add_level(bin as u32, sums);
        }
        let level_count = self.subset_finder.level_count();
        let compute_penalty = |subset_size| objective.compute_subset_penalty(subset_size, level_count);
        let compute_loss_penalty = |subset_size| compute_penalty(subset_size) * objective.dispersion;
        let (penalized_gain, bins) =
            self.subset_finder
                .find_best_subset(criterion, compute_loss_penalty, |bins| input.is_subset_feasible(bins))?;
        let predicate = BinnedPredicate::BinSubset(bins.iter().map(|&bin| bin as usize).collect());
        let penalty = compute_penalty(bins.len());
        let gain = penalized_gain + penalty * objective.dispersion;
        Some(context.create_candidate(input.create_condition(predicate), gain, penalty, false))
    }
}

/// The candidate that separates the missing values from all others.
fn evaluate_missing_split(
    input: ColumnHistogram,
    missing_bin: usize,
    context: &ScanContext,
) -> SplitCandidate {
    let (mut gain, mut inverted_gain) = (0.0, 0.0);
    for output in 0..input.histogram.output_count {
        let get_sums = |bin| input.histogram.get_sums(bin, output).map(f64::from);
        let totals = (0..=missing_bin)
            .map(get_sums)
            .fold([0.0; 2], |totals, sums| [totals[0] + sums[0], totals[1] + sums[1]]);
        let evaluator = context.criterion.create_evaluator(totals, |value| value);
        let missing_sums = GatedGradientSums::from_crisp_sums(get_sums(missing_bin));
        gain += evaluator.compute_gain(missing_sums);
        inverted_gain += evaluator.compute_inverse_gain(missing_sums);
    }
    let is_inverted = context.criterion == Criterion::ReplaceGate && inverted_gain > gain;
    let gain = if is_inverted { inverted_gain } else { gain };
    let condition = input.create_condition(BinnedPredicate::BinSubset([missing_bin].into_iter().collect()));
    context.create_candidate(condition, gain, context.objective.compute_ramp_penalty(2, 1), is_inverted)
}
