//! The decision table: attributes, and the rows with their duplicates merged.

use std::collections::HashMap;

use rayon::prelude::*;

use super::attribute::Attribute;
use super::contingency::{ClassStatistics, ContingencyCounter, quantize_score};
use super::partition::{Case, Partition, PartitionRefiner, has_multiple_cases, iter_class_runs};
use crate::data::WeightedTargets;

/// The number of steps that justifies a job for another thread.
const MIN_STEPS_PER_JOB: usize = 50_000;

/// A row is identified by its index in the [`WeightedTargets`], and an attribute by its index here.
pub struct DecisionTable {
    pub attributes: Vec<Attribute>,
    /// Every row, in class order.
    pub rows: Vec<Case>,
    /// One case for each distinct pair of attribute values and class, in class order.
    pub cases: Vec<Case>,
    /// The blocks of two or more rows that agree on every attribute.
    pub indiscernible: Partition,
    /// By row, an identifier of the class distribution of its block over all attributes. It is the class if
    /// the block is pure, and otherwise at least `class_count`.
    pub distribution_ids: Vec<u32>,
    pub class_count: u32,
    pub total_weight: f64,
}

impl DecisionTable {
    pub fn new(attributes: Vec<Attribute>, targets: &WeightedTargets) -> Self {
        let create_case =
            |(row, &weight)| Case { row: row as u32, class: targets.get_class(row) as u32, weight };
        let rows = targets.weights.iter().enumerate().map(create_case).collect();
        Self::from_rows(attributes, rows, targets.class_count() as u32)
    }

    /// `rows` must be in order of [`Case::row`].
    fn from_rows(attributes: Vec<Attribute>, mut rows: Vec<Case>, class_count: u32) -> Self {
        let mut distribution_ids: Vec<u32> = rows.iter().map(|case| case.class).collect();
        // The first of some duplicate rows gets their total weight, and the others get 0.
        let mut merged_weights: Vec<f64> = rows.iter().map(|case| case.weight).collect();
        rows.sort_by_key(|case| case.class);
        let indiscernible = PartitionRefiner::default().refine_by_all(
            Partition::from_block(&rows),
            &attributes,
            has_multiple_cases,
        );
        let (mut ids_by_distribution, mut distribution) = (HashMap::new(), Vec::new());
        for block in indiscernible.iter_blocks() {
            let statistics = ClassStatistics::from_cases(block);
            distribution.clear();
            for duplicates in iter_class_runs(block) {
                let weight = duplicates
                    .iter()
                    .map(|case| std::mem::take(&mut merged_weights[case.row as usize]))
                    .sum();
                merged_weights[duplicates[0].row as usize] = weight;
                distribution.push((duplicates[0].class, quantize_score(weight / statistics.weight)));
            }
            if !statistics.is_pure() {
                let id = ids_by_distribution.get(&distribution).copied().unwrap_or_else(|| {
                    let new_id = class_count + ids_by_distribution.len() as u32;
                    ids_by_distribution.insert(distribution.clone(), new_id);
                    new_id
                });
                block.iter().for_each(|case| distribution_ids[case.row as usize] = id);
            }
        }
        let merged = rows.iter().map(|case| Case { weight: merged_weights[case.row as usize], ..*case });
        let cases: Vec<Case> = merged.filter(|case| case.weight > 0.0).collect();
        let total_weight = ClassStatistics::from_cases(&cases).weight;
        Self { attributes, rows, cases, indiscernible, distribution_ids, class_count, total_weight }
    }

    /// The consistent table in which rows that agree on every attribute all have their majority class.
    pub fn with_majority_classes(self) -> Self {
        if self.is_consistent() {
            return self;
        }
        let mut rows = self.rows;
        rows.sort_unstable_by_key(|case| case.row);
        for block in self.indiscernible.iter_blocks() {
            let majority_class = ClassStatistics::from_cases(block).majority_class;
            block.iter().for_each(|case| rows[case.row as usize].class = majority_class);
        }
        Self::from_rows(self.attributes, rows, self.class_count)
    }

    /// Whether rows that agree on every attribute always have the same class.
    pub fn is_consistent(&self) -> bool {
        self.distribution_ids.iter().all(|&id| id < self.class_count)
    }

    /// The number of blocks over all attributes, including those of one row.
    pub fn block_count(&self) -> usize {
        self.rows.len() - self.indiscernible.cases().len() + self.indiscernible.block_count()
    }

    pub fn iter_attributes<'a>(&'a self, indices: &'a [usize]) -> impl Iterator<Item = &'a Attribute> {
        indices.iter().map(|&index| &self.attributes[index])
    }

    /// For each attribute in `candidates`, the quantized class entropy of `partition` refined by it.
    pub fn compute_conditional_entropies(&self, partition: &Partition, candidates: &[usize]) -> Vec<i64> {
        let compute_entropy = |counter: &mut ContingencyCounter, &index: &usize| {
            let mut weighted_entropy = 0.0;
            counter.visit_refined_blocks(partition, &self.attributes[index], |block| {
                weighted_entropy += block.compute_weighted_entropy();
            });
            quantize_score(weighted_entropy / self.total_weight)
        };
        let candidates =
            candidates.par_iter().with_min_len(compute_min_tasks_per_job(partition.cases().len()));
        candidates.map_init(ContingencyCounter::default, compute_entropy).collect()
    }

    /// The quantized H(D|a) of each attribute a.
    pub fn compute_attribute_entropies(&self) -> Vec<i64> {
        let all_attributes = Vec::from_iter(0..self.attributes.len());
        self.compute_conditional_entropies(&Partition::from_block(&self.cases), &all_attributes)
    }
}

/// The minimum number of tasks in a parallel job, if each takes `steps_per_task`.
pub fn compute_min_tasks_per_job(steps_per_task: usize) -> usize {
    MIN_STEPS_PER_JOB / steps_per_task.max(1) + 1
}
