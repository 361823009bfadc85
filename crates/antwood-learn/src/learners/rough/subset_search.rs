//! The search, at one node of RSH2, for the subset of attributes to test.
//!
//! Subsets of one size are enumerated depth first, so that those with a common prefix share its partition.
//! For the last attribute, one pass of bit operations shows which of all the candidates give a pure block.

use std::cmp::Reverse;

use antwood_core::diagnostics::option;
use antwood_core::{Error, Result, message};
use rayon::prelude::*;

use crate::control::FitMonitor;
use crate::options::{FitOptions, Selection};
use crate::rough_sets::{
    Attribute, Case, ClassStatistics, ContingencyCounter, Partition, PartitionRefiner,
    compute_min_tasks_per_job, iter_class_runs, quantize_score,
};

const DEFAULT_MAX_SUBSETS: usize = 100_000;
/// Without a time limit, the search may read this many cases, plus [`EXTRA_PASSES`] over the table. With
/// noisy labels the length of the chain grows with the row count, so the work is quadratic in it.
const MAX_CASE_READS: usize = 500_000_000;
const EXTRA_PASSES: usize = 300;
/// Partitioning and sorting a node's cases takes about as long as this many passes over them.
const PASSES_PER_NODE: usize = 8;

/// The criteria that a block must meet to become part of a leaf.
#[derive(Clone, Copy)]
pub struct LeafCriteria {
    min_purity: f64,
    min_support: f64,
}

impl LeafCriteria {
    /// Accepts every block, for its majority class.
    pub const ACCEPT_ALL: Self = Self { min_purity: 0.0, min_support: 0.0 };

    pub fn from_options(options: &FitOptions) -> Self {
        // Any row meets a support of 1, however small its weight.
        let min_support = options.min_support.filter(|&row_count| row_count > 1).unwrap_or(0) as f64;
        Self { min_purity: options.purity.unwrap_or(1.0), min_support }
    }

    pub fn requires_pure_blocks(self) -> bool {
        self.min_purity >= 1.0
    }

    pub fn meets_min_purity(self, block: &ClassStatistics) -> bool {
        block.is_pure()
            || !self.requires_pure_blocks()
                && quantize_score(block.majority_weight / block.weight) >= quantize_score(self.min_purity)
    }

    pub fn accepts_block(self, block: &ClassStatistics) -> bool {
        block.weight >= self.min_support && self.meets_min_purity(block)
    }

    /// If this is false, no subset of `block` is accepted either.
    fn meets_min_support(self, block: &[Case]) -> bool {
        self.min_support == 0.0 || block.iter().map(|case| case.weight).sum::<f64>() >= self.min_support
    }
}

/// An attribute that a node may test.
#[derive(Clone, Copy)]
struct RankedAttribute<'a> {
    attribute: &'a Attribute,
    /// H(D|a) on the entire table.
    entropy: i64,
    /// The index of its word in the one-hot encoding, and its mask there, unless it has too many codes.
    bit_field: Option<(usize, u128)>,
}

/// A subset that has an accepted block. The minimum is the best.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct ScoredSubset {
    /// The fraction of the node's weight in accepted blocks, or 1 under [`Selection::First`].
    coverage: Reverse<i64>,
    entropy_sum: i64,
    ranks: Vec<usize>,
}

pub struct SubsetSearch<'a> {
    attributes: Vec<RankedAttribute<'a>>,
    /// By word and row, the one-hot encoding of the row's codes.
    one_hot_words: Vec<Vec<u128>>,
    options: &'a FitOptions,
    criteria: LeafCriteria,
    monitor: &'a FitMonitor<'a>,
    remaining_case_reads: usize,
    /// The number of nodes at which `max_subsets` left some subsets untried.
    pub capped_node_count: usize,
}

impl<'a> SubsetSearch<'a> {
    /// `attributes` are paired with their entropies, in ascending order of entropy. The table has
    /// `case_count` cases.
    pub fn new(
        attributes: Vec<(&'a Attribute, i64)>,
        case_count: usize,
        options: &'a FitOptions,
        monitor: &'a FitMonitor<'a>,
    ) -> Self {
        const WORD_BITS: usize = u128::BITS as usize;
        let criteria = LeafCriteria::from_options(options);
        let (mut one_hot_words, mut used_bits) = (Vec::<Vec<u128>>::new(), WORD_BITS);
        let mut encode_attribute = |attribute: &Attribute| {
            if used_bits + attribute.code_count() > WORD_BITS {
                one_hot_words.push(vec![0; attribute.codes.len()]);
                used_bits = 0;
            }
            let (word_index, first_bit) = (one_hot_words.len() - 1, used_bits);
            for (word, &code) in one_hot_words[word_index].iter_mut().zip(&attribute.codes) {
                *word |= 1 << (first_bit + code as usize);
            }
            used_bits += attribute.code_count();
            (word_index, u128::MAX >> (WORD_BITS - attribute.code_count()) << first_bit)
        };
        let create_ranked_attribute = |(attribute, entropy): (&'a Attribute, i64)| {
            let has_bit_field = criteria.requires_pure_blocks() && attribute.code_count() <= WORD_BITS;
            RankedAttribute {
                attribute,
                entropy,
                bit_field: has_bit_field.then(|| encode_attribute(attribute)),
            }
        };
        let attributes = attributes.into_iter().map(create_ranked_attribute).collect();
        let remaining_case_reads =
            options.time_limit.map_or(MAX_CASE_READS + EXTRA_PASSES * case_count, |_| usize::MAX);
        Self {
            attributes,
            one_hot_words,
            options,
            criteria,
            monitor,
            remaining_case_reads,
            capped_node_count: 0,
        }
    }

    /// The attributes to test on `cases`, unless no subset has an accepted block.
    pub fn choose_attributes(&mut self, cases: &[Case]) -> Result<Option<Vec<&'a Attribute>>> {
        self.consume_case_reads(PASSES_PER_NODE * cases.len())?;
        self.attributes.retain(|ranked| !ranked.attribute.is_constant_in(cases));
        let (attribute_count, partition) = (self.attributes.len(), Partition::from_block(cases));
        let min_size = self.options.min_attributes.unwrap_or(1).min(attribute_count).max(1);
        let max_size = self.options.max_attributes.unwrap_or(attribute_count).min(attribute_count);
        let mut subset_budget = self.options.max_subsets.unwrap_or(DEFAULT_MAX_SUBSETS);
        let (mut best, mut is_capped) = (None, false);
        for size in min_size..=max_size {
            if best.is_some() || self.monitor.should_stop(1.0) {
                break;
            }
            // A size that exceeds the budget gets half of it, for subsets of the best ranked attributes.
            let is_within_budget = count_subsets(attribute_count, size) <= subset_budget.max(1);
            let is_within_half = |&pool_size: &usize| count_subsets(pool_size, size) <= subset_budget / 2;
            let pool_size = if is_within_budget {
                attribute_count
            } else {
                (size..attribute_count).take_while(is_within_half).last().unwrap_or(size)
            };
            is_capped |= !is_within_budget;
            subset_budget = subset_budget.saturating_sub(count_subsets(pool_size, size));
            // Subsets that differ only in their last attribute share a pass, unless blocks may be impure.
            let shared_count = usize::from(self.criteria.requires_pure_blocks());
            let pass_count = count_subsets(pool_size - shared_count, size - shared_count);
            self.consume_case_reads(cases.len().saturating_mul(pass_count))?;
            best = self.find_best_subset(&partition, &self.attributes[..pool_size], size);
        }
        self.capped_node_count += usize::from(is_capped);
        Ok(best.map(|subset| subset.ranks.iter().map(|&rank| self.attributes[rank].attribute).collect()))
    }

    fn consume_case_reads(&mut self, read_count: usize) -> Result<()> {
        let Some(remaining) = self.remaining_case_reads.checked_sub(read_count) else {
            return Err(Error::data(message!(
                "the rsh2 learner would exceed its limit of 500 million rows read, as it does on long tables \
                 with noisy labels; set ",
                option("time_limit"),
                ", lower ",
                option("max_attributes"),
                ", or use ",
                option("learner").with_value("id3"),
                " or ",
                option("learner").with_value("cart")
            )));
        };
        self.remaining_case_reads = remaining;
        Ok(())
    }

    /// The best subset of `size` attributes from `pool`. `partition` has the node's cases as its one block.
    fn find_best_subset(
        &self,
        partition: &Partition,
        pool: &[RankedAttribute],
        size: usize,
    ) -> Option<ScoredSubset> {
        let node_weight = ClassStatistics::from_cases(partition.cases()).weight;
        let create_enumerator = || SubsetEnumerator::new(self, pool, size, node_weight);
        if size == 1 {
            let mut enumerator = create_enumerator();
            enumerator.try_last_attributes(partition, 0);
            return enumerator.best;
        }
        // There is one task for each first attribute.
        let task_count = pool.len() - size + 1;
        let steps_per_task =
            partition.cases().len().saturating_mul(count_subsets(pool.len() - 1, size - 1)) / task_count;
        (0..task_count)
            .into_par_iter()
            .with_min_len(compute_min_tasks_per_job(steps_per_task))
            .fold(create_enumerator, |mut enumerator, first_rank| {
                enumerator.extend_prefix(partition, first_rank);
                enumerator
            })
            .filter_map(|enumerator| enumerator.best)
            .min()
    }
}

/// The binomial coefficient of `pool_size` and `subset_size`, saturating at `usize::MAX`.
fn count_subsets(pool_size: usize, subset_size: usize) -> usize {
    let add_element = |count: usize, size: usize| Some(count.checked_mul(pool_size - size)? / (size + 1));
    (0..subset_size.min(pool_size - subset_size)).try_fold(1, add_element).unwrap_or(usize::MAX)
}

/// One thread's state in the depth-first enumeration. A *rank* is an index into `pool`.
struct SubsetEnumerator<'a> {
    search: &'a SubsetSearch<'a>,
    pool: &'a [RankedAttribute<'a>],
    subset_size: usize,
    node_weight: f64,
    /// The ranks that have been chosen so far.
    prefix: Vec<usize>,
    best: Option<ScoredSubset>,
    partition_buffers: Vec<Partition>,
    /// By word, the result of [`find_pure_codes`].
    pure_code_masks: Vec<u128>,
    refiner: PartitionRefiner,
    counter: ContingencyCounter,
}

impl<'a> SubsetEnumerator<'a> {
    fn new(
        search: &'a SubsetSearch<'a>,
        pool: &'a [RankedAttribute<'a>],
        subset_size: usize,
        node_weight: f64,
    ) -> Self {
        let (prefix, best, partition_buffers, pure_code_masks, refiner, counter) = Default::default();
        Self {
            search,
            pool,
            subset_size,
            node_weight,
            prefix,
            best,
            partition_buffers,
            pure_code_masks,
            refiner,
            counter,
        }
    }

    /// The minimum entropy sum of a subset that continues the prefix with `next_rank`. Returns `None` if no
    /// such subset can improve on the best.
    fn compute_entropy_bound(&self, next_rank: usize) -> Option<i64> {
        let ranks = self.prefix.iter().copied().chain(next_rank..).take(self.subset_size);
        let bound = ranks.map(|rank| self.pool[rank].entropy).sum();
        let is_dominant =
            |best: &ScoredSubset| best.coverage.0 == quantize_score(1.0) && best.entropy_sum < bound;
        (!self.best.as_ref().is_some_and(is_dominant)).then_some(bound)
    }

    /// Tries the subsets that continue the prefix with `next_rank` and at least one more attribute.
    /// `partition` is that of the prefix.
    fn extend_prefix(&mut self, partition: &Partition, next_rank: usize) {
        if self.compute_entropy_bound(next_rank).is_none()
            || self.subset_size > 2 && self.search.monitor.should_stop(1.0)
        {
            return;
        }
        let (mut refined, criteria) =
            (self.partition_buffers.pop().unwrap_or_default(), self.search.criteria);
        let attribute = self.pool[next_rank].attribute;
        self.refiner
            .refine_into(partition, &mut refined, attribute, |block| criteria.meets_min_support(block));
        self.prefix.push(next_rank);
        match self.subset_size - self.prefix.len() {
            _ if refined.is_empty() => {}
            1 => self.try_last_attributes(&refined, next_rank + 1),
            remaining_count => (next_rank + 1..=self.pool.len() - remaining_count)
                .for_each(|rank| self.extend_prefix(&refined, rank)),
        }
        self.prefix.pop();
        self.partition_buffers.push(refined);
    }

    /// Tries each attribute from `min_rank` on as the last of the subset. `partition` is that of the prefix.
    fn try_last_attributes(&mut self, partition: &Partition, min_rank: usize) {
        let SubsetSearch { one_hot_words, criteria, options, .. } = self.search;
        self.pure_code_masks.clear();
        self.pure_code_masks.extend(one_hot_words.iter().map(|words| find_pure_codes(partition, words)));
        for (rank, RankedAttribute { attribute, bit_field, .. }) in
            self.pool.iter().enumerate().skip(min_rank)
        {
            if bit_field.is_some_and(|(word_index, mask)| self.pure_code_masks[word_index] & mask == 0) {
                continue;
            }
            let Some(entropy_sum) = self.compute_entropy_bound(rank) else { return };
            let mut covered_weight = 0.0;
            self.counter.visit_refined_blocks(partition, attribute, |block| {
                covered_weight += if criteria.accepts_block(block) { block.weight } else { 0.0 };
            });
            let ignores_coverage = options.selection == Some(Selection::First);
            let coverage = Reverse(quantize_score(if ignores_coverage {
                1.0
            } else {
                covered_weight / self.node_weight
            }));
            // Subsets are enumerated in rank order, so a tie goes to the earlier.
            let is_worse = |best: &ScoredSubset| (coverage, entropy_sum) < (best.coverage, best.entropy_sum);
            if covered_weight > 0.0 && self.best.as_ref().is_none_or(is_worse) {
                let ranks = [&self.prefix[..], &[rank]].concat();
                self.best = Some(ScoredSubset { coverage, entropy_sum, ranks });
            }
        }
    }
}

/// The mask of the codes that occur in exactly one class within some block. `words` has one word per row.
fn find_pure_codes(partition: &Partition, words: &[u128]) -> u128 {
    let find_in_block = |block: &[Case]| {
        let (mut in_any_class, mut in_multiple_classes) = (0, 0);
        for run in iter_class_runs(block) {
            let in_class = run.iter().fold(0, |mask, case| mask | words[case.row as usize]);
            in_multiple_classes |= in_any_class & in_class;
            in_any_class |= in_class;
        }
        in_any_class & !in_multiple_classes
    };
    partition.iter_blocks().map(find_in_block).fold(0, |mask, block_mask: u128| mask | block_mask)
}
