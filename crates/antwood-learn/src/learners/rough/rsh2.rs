//! RSH2 (Hu and Zhang, 2007): reduce the attributes with CEBARKNC and rank them by H(D|a). Then test the
//! smallest subset that has a pure block, send the pure blocks to one leaf per class, and repeat on the
//! remaining rows. The tree is a chain of such tests.
//!
//! Departures from the paper:
//! - Of the smallest subsets, the default is the one that covers the most rows. The paper takes the first.
//! - The minimum purity and support, the limits on a subset's size and the cap on the search are additions.
//! - Rows that agree on every attribute but not on the class get their majority class, unless `purity` is
//!   below 1. They could otherwise never be covered, and discretization creates many of them.
//! - Where no rows remain, the leaf of maximum weight is the "otherwise" branch, and so receives unseen
//!   combinations.
//! - A missing value is an ordinary value, and numeric columns are discretized first.

use std::collections::BTreeMap;

use antwood_core::diagnostics::{Warnings, option};
use antwood_core::text::format::format_count;
use antwood_core::{BranchGate, Error, Model, Result, message};

use super::combinations::build_combinations;
use super::preprocessing::build_decision_table;
use super::subset_search::{LeafCriteria, SubsetSearch};
use super::tree::MultiwayTree;
use crate::algorithm::{Algorithm, Capabilities, FitContext};
use crate::rough_sets::{
    Attribute, Case, ClassStatistics, DecisionTable, Partition, PartitionRefiner, ReductCriterion,
    ReductFinder,
};

/// The fraction of the time limit after which no more attributes are eliminated.
const REDUCTION_DEADLINE: f64 = 0.6;

/// The `rsh2` learner.
pub struct Rsh2;

impl Algorithm for Rsh2 {
    fn capabilities(&self) -> Capabilities {
        Capabilities {
            options: &[
                "selection",
                "min_attributes",
                "max_attributes",
                "purity",
                "min_support",
                "max_subsets",
            ],
            ..Capabilities::GREEDY_CLASSIFIER
        }
    }

    fn fit(&self, context: FitContext, warnings: &mut Warnings) -> Result<Model> {
        let options = context.options;
        if options.max_attributes.is_some() && options.min_attributes > options.max_attributes {
            let (min_option, max_option) = (option("min_attributes"), option("max_attributes"));
            return Err(Error::usage(message!(min_option, " is more than ", max_option, "; lower it")));
        }
        let (table, criteria) = (build_decision_table(context), LeafCriteria::from_options(options));
        let table = if criteria.requires_pure_blocks() { table.with_majority_classes() } else { table };
        grow_chain(&table, context, criteria, warnings)?.into_model(&table, context)
    }
}

fn grow_chain(
    table: &DecisionTable,
    FitContext { options, monitor, .. }: FitContext,
    criteria: LeafCriteria,
    warnings: &mut Warnings,
) -> Result<MultiwayTree> {
    let entropies = table.compute_attribute_entropies();
    let should_stop = &|| monitor.should_stop(REDUCTION_DEADLINE);
    let mut reduct =
        ReductFinder::new(table, ReductCriterion::Entropy, should_stop).eliminate_backward(&entropies);
    reduct.sort_by_key(|&index| entropies[index]);
    let ranked_attributes =
        reduct.iter().map(|&index| (&table.attributes[index], entropies[index])).collect();
    let mut search = SubsetSearch::new(ranked_attributes, table.cases.len(), options, monitor);

    let mut cases = table.cases.clone();
    let (mut tree, mut node, mut refiner) = (MultiwayTree::new(table), 0, PartitionRefiner::default());
    let mut is_stopped = false;
    while !is_stopped && !criteria.meets_min_purity(&ClassStatistics::from_cases(&cases)) {
        let (attributes, criteria) = match search.choose_attributes(&cases)? {
            Some(attributes) => (attributes, criteria),
            None if monitor.get_stop_reason().is_some() => {
                // A truncated chain would predict one class for all remaining rows, so add one more split.
                is_stopped = true;
                (Vec::from_iter(find_min_entropy_attribute(table, &cases, &reduct)), LeafCriteria::ACCEPT_ALL)
            }
            None => break,
        };
        let partition =
            refiner.refine_by_all(Partition::from_block(&cases), attributes.iter().copied(), |_| true);
        let (leaves, remaining_cases) = assign_blocks_to_leaves(&partition, criteria);
        if leaves.is_empty() {
            break;
        }
        for blocks in leaves {
            let gate =
                BranchGate::AnyOf(build_combinations(&attributes, blocks.iter().map(|block| &block[0])));
            let leaf = tree.add_branch(node, gate, &sort_by_class(blocks.concat()));
            monitor.advance_progress(tree.get_statistics(leaf).weight / table.total_weight);
        }
        cases = sort_by_class(remaining_cases);
        node = tree.add_branch(node, BranchGate::Otherwise, &cases);
    }
    monitor.advance_progress(ClassStatistics::from_cases(&cases).weight / table.total_weight);
    if search.capped_node_count > 0 {
        let nodes = format_count(search.capped_node_count, "node");
        warnings.push(message!(
            "the search reached its cap at {nodes} and tried only the best ranked columns there; ",
            option("max_subsets"),
            " raises the cap"
        ));
    }
    Ok(tree)
}

/// The first of `candidates` that has the minimum conditional entropy on `cases`.
fn find_min_entropy_attribute<'a>(
    table: &'a DecisionTable,
    cases: &[Case],
    candidates: &'a [usize],
) -> Option<&'a Attribute> {
    let entropies = table.compute_conditional_entropies(&Partition::from_block(cases), candidates);
    let best = entropies.iter().zip(table.iter_attributes(candidates)).min_by_key(|&(entropy, _)| entropy);
    best.map(|(_, attribute)| attribute)
}

/// The accepted blocks of each leaf, and the cases that take the "otherwise" branch.
fn assign_blocks_to_leaves(partition: &Partition, criteria: LeafCriteria) -> (Vec<Vec<&[Case]>>, Vec<Case>) {
    // The weight and the blocks of each class's leaf.
    let mut leaves = BTreeMap::<u32, (f64, Vec<&[Case]>)>::new();
    let mut remaining_cases = Vec::new();
    for block in partition.iter_blocks() {
        let statistics = ClassStatistics::from_cases(block);
        if criteria.accepts_block(&statistics) {
            let (weight, blocks) = leaves.entry(statistics.majority_class).or_default();
            *weight += statistics.weight;
            blocks.push(block);
        } else {
            remaining_cases.extend_from_slice(block);
        }
    }
    if remaining_cases.is_empty()
        && let Some((&class, _)) = leaves.iter().rev().max_by(|(_, a), (_, b)| a.0.total_cmp(&b.0))
        && let Some((_, blocks)) = leaves.remove(&class)
    {
        remaining_cases = blocks.concat();
    }
    (leaves.into_values().map(|(_, blocks)| blocks).collect(), remaining_cases)
}

fn sort_by_class(mut cases: Vec<Case>) -> Vec<Case> {
    cases.sort_unstable_by_key(|case| (case.class, case.row));
    cases
}
