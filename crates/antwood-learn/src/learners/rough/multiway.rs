//! Trees with a branch per value. ID3 (Quinlan, "Induction of decision trees", 1986) splits on the attribute
//! of minimum conditional entropy. HACRs (Wei and others, 2002) splits on the one with the largest positive
//! region, and breaks ties by conditional entropy. Further ties go to the earlier column.
//!
//! Departures from the papers: a value that no row at a node has gets no branch, and follows the branch with
//! the most rows. A missing value is an ordinary value. Numeric columns are discretized first, and adjacent
//! intervals of one class share a branch. A subtree that corrects no training error is pruned.

use std::cmp::Reverse;
use std::collections::VecDeque;

use antwood_core::diagnostics::Warnings;
use antwood_core::{Gate, MAX_DEPTH, Model, Result, Test};
use rayon::prelude::*;

use super::preprocessing::build_decision_table;
use super::tree::MultiwayTree;
use crate::algorithm::{Algorithm, Capabilities, FitContext};
use crate::data::WeightedTargets;
use crate::rough_sets::{
    Attribute, Case, ClassStatistics, ContingencyCounter, DecisionTable, Domain, Partition, PartitionRefiner,
    compute_min_tasks_per_job, quantize_score,
};

/// The fraction of the time limit at which growth stops. Building a model of that many nodes takes the rest.
const GROWTH_DEADLINE: f64 = 0.5;

const CAPABILITIES: Capabilities =
    Capabilities { options: &["max_depth"], ..Capabilities::GREEDY_CLASSIFIER };

/// The `hacrs` learner.
pub struct Hacrs;

impl Algorithm for Hacrs {
    fn capabilities(&self) -> Capabilities {
        CAPABILITIES
    }

    fn fit(&self, context: FitContext, _: &mut Warnings) -> Result<Model> {
        fit_tree(context, SplitCriterion::PositiveRegion)
    }
}

/// The `id3` learner.
pub struct Id3;

impl Algorithm for Id3 {
    fn capabilities(&self) -> Capabilities {
        CAPABILITIES
    }

    fn fit(&self, context: FitContext, _: &mut Warnings) -> Result<Model> {
        fit_tree(context, SplitCriterion::InformationGain)
    }
}

/// How a node chooses its attribute.
#[derive(Clone, Copy, PartialEq, Eq)]
enum SplitCriterion {
    /// The minimum conditional entropy.
    InformationGain,
    /// The maximum weight in pure branches, and then the minimum conditional entropy.
    PositiveRegion,
}

fn fit_tree(context: FitContext, criterion: SplitCriterion) -> Result<Model> {
    let FitContext { options, monitor, .. } = context;
    let table = &build_decision_table(context);
    let case_row_counts = &count_rows_by_case(table, &context.training_set.targets);
    let (mut tree, mut refiner) = (MultiwayTree::new(table), PartitionRefiner::default());
    // Breadth first, so that a fit which stops early has its most useful splits.
    let mut pending = VecDeque::from([(0, 0, table.cases.clone())]);
    while let Some((node, depth, cases)) = pending.pop_front() {
        let (statistics, partition) = (tree.get_statistics(node), Partition::from_block(&cases));
        let can_split = !statistics.is_pure() && depth < options.max_depth.unwrap_or(MAX_DEPTH);
        if can_split && monitor.should_stop(GROWTH_DEADLINE) {
            break;
        }
        let attribute = can_split.then(|| choose_attribute(table, &partition, statistics.weight, criterion));
        let Some(attribute) = attribute.flatten() else {
            monitor.advance_progress(statistics.weight / table.total_weight);
            continue;
        };
        let branches = split_cases(&mut refiner, partition, attribute);
        debug_assert!(branches.len() > 1, "an attribute that varies must split an impure node");
        for (gate, branch) in build_gates(&branches, attribute, case_row_counts).into_iter().zip(branches) {
            pending.push_back((tree.add_branch(node, gate.into(), &branch.cases), depth + 1, branch.cases));
        }
    }
    tree.prune();
    tree.into_model(table, context)
}

/// By [`Case::row`], numbers whose sum over the cases of a node is its number of table rows.
fn count_rows_by_case(table: &DecisionTable, targets: &WeightedTargets) -> Vec<f64> {
    let mut row_counts = targets.row_counts.clone();
    // Indiscernible rows reach the same nodes, and the first of them is always a case.
    for block in table.indiscernible.iter_blocks() {
        let total = block.iter().map(|case| std::mem::take(&mut row_counts[case.row as usize])).sum();
        row_counts[block[0].row as usize] = total;
    }
    row_counts
}

/// The best attribute for a node whose cases are the one block of `partition`, unless all are constant there.
fn choose_attribute<'a>(
    table: &'a DecisionTable,
    partition: &Partition,
    node_weight: f64,
    criterion: SplitCriterion,
) -> Option<&'a Attribute> {
    let uses_positive_region = criterion == SplitCriterion::PositiveRegion;
    let score_attribute = |counter: &mut ContingencyCounter, (index, attribute): (usize, &Attribute)| {
        if attribute.is_constant_in(partition.cases()) {
            return None;
        }
        let (mut positive_weight, mut weighted_entropy) = (0.0, 0.0);
        counter.visit_refined_blocks(partition, attribute, |block| {
            positive_weight += if uses_positive_region && block.is_pure() { block.weight } else { 0.0 };
            weighted_entropy += block.compute_weighted_entropy();
        });
        let dependency = quantize_score(positive_weight / node_weight);
        Some((Reverse(dependency), quantize_score(weighted_entropy / node_weight), index))
    };
    let min_tasks = compute_min_tasks_per_job(partition.cases().len());
    let attributes = table.attributes.par_iter().enumerate().with_min_len(min_tasks);
    let (_, _, best_index) =
        attributes.map_init(ContingencyCounter::default, score_attribute).flatten_iter().min()?;
    Some(&table.attributes[best_index])
}

/// The cases of one branch, whose codes are from `first_code` to `last_code`.
struct BranchCases {
    first_code: u32,
    last_code: u32,
    statistics: ClassStatistics,
    cases: Vec<Case>,
}

impl BranchCases {
    fn get_pure_class(&self) -> Option<u32> {
        self.statistics.is_pure().then_some(self.statistics.majority_class)
    }
}

/// The branches of a split on `attribute`, in order of code.
fn split_cases(
    refiner: &mut PartitionRefiner,
    partition: Partition,
    attribute: &Attribute,
) -> Vec<BranchCases> {
    let partition = refiner.refine_by_all(partition, [attribute], |_| true);
    let create_branch = |block: &[Case]| {
        let (code, statistics) = (attribute.get_code(&block[0]), ClassStatistics::from_cases(block));
        BranchCases { first_code: code, last_code: code, statistics, cases: block.to_vec() }
    };
    let mut branches: Vec<BranchCases> = partition.iter_blocks().map(create_branch).collect();
    branches.sort_unstable_by_key(|branch| branch.first_code);
    if let Domain::Intervals(_) = attribute.domain {
        branches.dedup_by(|next, kept| {
            let can_merge = next.first_code != attribute.get_missing_code()
                && kept.get_pure_class().is_some()
                && kept.get_pure_class() == next.get_pure_class();
            if can_merge {
                kept.cases.append(&mut next.cases);
                (kept.last_code, kept.statistics) =
                    (next.last_code, ClassStatistics::from_cases(&kept.cases));
            }
            can_merge
        });
    }
    branches
}

/// A gate for each of `branches`, such that every value passes exactly one.
fn build_gates(branches: &[BranchCases], attribute: &Attribute, case_row_counts: &[f64]) -> Vec<Gate> {
    let missing_code = attribute.get_missing_code();
    let non_missing = &branches[..branches.partition_point(|branch| branch.first_code != missing_code)];
    let count_rows =
        |branch: &BranchCases| branch.cases.iter().map(|case| case_row_counts[case.row as usize]).sum();
    let row_counts: Vec<f64> = non_missing.iter().map(count_rows).collect();
    let default_index = (0..non_missing.len())
        .fold(0, |best, index| if row_counts[index] > row_counts[best] { index } else { best });
    // The empty intervals between two adjacent branches are divided between them.
    let get_start_code = |index: usize| match non_missing.get(index) {
        _ if index == 0 => 0,
        Some(branch) => (non_missing[index - 1].last_code + branch.first_code).div_ceil(2),
        None => missing_code,
    };
    let build_test = |index: usize| match &attribute.domain {
        _ if index == non_missing.len() => Test::Missing,
        _ if non_missing.len() == 1 => Test::Present,
        Domain::Intervals(_) => attribute.build_test(&[get_start_code(index), get_start_code(index + 1) - 1]),
        Domain::Levels(_) if index == default_index => {
            let codes = non_missing.iter().map(|branch| branch.first_code);
            let other_codes: Vec<u32> = codes.filter(|&code| code != non_missing[index].first_code).collect();
            attribute.build_test(&other_codes).inverse()
        }
        Domain::Levels(_) => attribute.build_test(&[non_missing[index].first_code]),
    };
    let missing_index = if non_missing.len() < branches.len() { non_missing.len() } else { default_index };
    let build_gate = |index| Gate {
        column: attribute.name.clone(),
        test: build_test(index),
        takes_missing: index == missing_index,
    };
    (0..branches.len()).map(build_gate).collect()
}
