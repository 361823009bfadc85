//! Converts a tree's conditions from bins to raw values, and labels its learned ramps.

use antwood_core::{Categories, Ramp, Term, Test};

use super::binned_condition::{BinnedCondition, BinnedPredicate, BinnedTree};
use super::binning::{BinMapper, BinnedColumn};
use super::candidate_tree::CandidateTree;
use crate::data::{FeatureValues, TrainingSet};
use crate::split::{Condition, ThresholdRounder, label_ramp_sides};

/// The rows are shuffled, so this many suffice to estimate the fraction of them below a ramp.
const MAX_ROWS_FOR_LABELS: usize = 20_000;

/// The test for a `ramp` that the search found. It is labelled once its ends are final.
pub fn create_ramp_test(ramp: Ramp) -> Test {
    Test::Is(Term { word: String::new(), rises: Some(ramp), falls: None })
}

/// The ramp of `condition`, if the search found it. `None` for a term that the user declared.
pub fn get_learned_ramp(training_set: &TrainingSet, condition: &Condition) -> Option<Ramp> {
    match &condition.gate.test {
        Test::Is(term) if training_set.get_column(condition.feature).terms.is_empty() => term.rises,
        _ => None,
    }
}

/// A copy of `condition`, with a label for each side if it is a learned ramp.
pub fn label_learned_ramp(training_set: &TrainingSet, condition: &Condition) -> Condition {
    let mut labelled = condition.clone();
    if let Some(ramp) = get_learned_ramp(training_set, condition)
        && let FeatureValues::Numbers(values) = training_set.get_feature_values(condition.feature)
    {
        let sum_weights = |is_included: &dyn Fn(f64) -> bool| -> f64 {
            let rows = values.iter().zip(&training_set.targets.weights).take(MAX_ROWS_FOR_LABELS);
            rows.filter(|&(&value, _)| is_included(value)).map(|(_, weight)| weight).sum()
        };
        let fraction_below = sum_weights(&|value| value < ramp.from.midpoint(ramp.to))
            / sum_weights(&|value| !value.is_nan()).max(f64::MIN_POSITIVE);
        let column = training_set.get_column(condition.feature);
        let [left_test, right_test] = label_ramp_sides(&column.name, &column.values, ramp, fraction_below);
        (labelled.inverse_test, labelled.gate.test) = (Some(left_test), right_test);
    }
    labelled
}

/// The same tree on raw values.
pub fn unbin_tree(
    tree: &BinnedTree,
    columns: &[BinnedColumn],
    training_set: &TrainingSet,
) -> CandidateTree<Condition> {
    let mut tree = tree.clone();
    // The pooled rare levels are too many to list, so a subset that contains them becomes its complement.
    for index in 0..tree.split_count() {
        let BinnedCondition { column, predicate } = &mut tree.splits[index].condition;
        let column = &columns[*column];
        if let (BinnedPredicate::BinSubset(bins), BinMapper::Levels { codes }) =
            (predicate.clone(), &column.mapper)
            && bins.contains(codes.len())
        {
            let complement = (0..=column.get_missing_bin()).filter(|&bin| !bins.contains(bin));
            *predicate = BinnedPredicate::BinSubset(complement.collect());
            tree.swap_children(index);
        }
    }
    tree.map_conditions(|condition| {
        unbin_predicate(condition.predicate.clone(), &columns[condition.column], training_set)
    })
}

fn unbin_predicate(
    predicate: BinnedPredicate,
    column: &BinnedColumn,
    training_set: &TrainingSet,
) -> Condition {
    let (test, takes_missing) =
        match (predicate, &column.mapper, training_set.get_feature_values(column.feature)) {
            (
                BinnedPredicate::BinSubset(bins),
                BinMapper::Levels { codes },
                FeatureValues::Categories(categories),
            ) => {
                let bin_codes = codes
                    .iter()
                    .copied()
                    .enumerate()
                    .chain([(column.get_missing_bin(), Categories::MISSING)]);
                let codes: Vec<u32> =
                    bin_codes.filter(|&(bin, _)| bins.contains(bin)).map(|(_, code)| code).collect();
                return Condition::from_level_codes(training_set, column.feature, categories, &codes);
            }
            (BinnedPredicate::Ramp { missing_goes_right, .. }, BinMapper::Memberships { term, .. }, _) => {
                (Test::Is(term.clone()), missing_goes_right)
            }
            (
                BinnedPredicate::Ramp { from, to, missing_goes_right },
                BinMapper::Ranges { rounder, ranges, .. },
                _,
            ) => {
                let ramp = Ramp { from: ranges[from].center, to: ranges[to].center };
                let test = if to > from + 1 && ramp.is_sound() {
                    create_ramp_test(round_ramp_ends(ramp, *rounder))
                } else {
                    Test::Above(rounder.choose_threshold(ranges[from].max, ranges[from + 1].min))
                };
                (test, missing_goes_right)
            }
            _ => (Test::Missing, true),
        };
    Condition::new(training_set, column.feature, test, takes_missing)
}

/// Rounds each end of `ramp` by at most 3% of its width, which barely affects the loss.
fn round_ramp_ends(ramp: Ramp, rounder: ThresholdRounder) -> Ramp {
    let width = ramp.to - ramp.from;
    let round_end = |end: f64| {
        rounder
            .iter_roundings(end, 3.0 * width)
            .find(|rounded| (rounded - end).abs() <= 0.03 * width)
            .unwrap_or(end)
    };
    Ramp { from: round_end(ramp.from), to: round_end(ramp.to) }
}
