//! A mergeable sample.
//!
//! Each row has a key: a hash of the seed and its position, uniform in [0, 1), divided by its weight. The row
//! is sampled if its key is at most the rate of its class. Rates only decrease as rows arrive, so a row that
//! is dropped early could not be in the final sample, and the order of batches and merges does not matter.

use std::collections::BTreeMap;

use antwood_core::diagnostics::Warnings;
use antwood_core::{Error, Result};
use serde::{Deserialize, Serialize};

use super::{RowStrata, StratumTotals};
use crate::raw::{RawTable, RowPosition, SampleMetadata};
use crate::training::{Parallelism, build_training_table};
use crate::{Frame, ReadOptions, Reading, Roles};

/// The size and the seed of a sample.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SampleSize {
    /// The same seed samples the same rows.
    pub seed: u64,
    /// A table of at most this many rows is kept whole. Default: 25 million cells, clamped to between 10,000
    /// and 400,000 rows.
    pub row_count: Option<usize>,
}

impl SampleSize {
    /// The number of rows to sample from a table of `column_count` columns.
    pub(crate) fn resolve_row_count(&self, column_count: usize) -> usize {
        self.row_count.unwrap_or((25_000_000 / column_count.max(1)).clamp(10_000, 400_000))
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct SamplingKey {
    position: RowPosition,
    /// `None` if the weight is invalid.
    weight: Option<f64>,
    value: f64,
}

/// A sample in progress. The samples of a table's partitions can be merged.
///
/// A row's inclusion probability is its weight times a rate, capped at 1. The rate is the sample size divided
/// by the total weight of the rows with a target. It is higher for a rare class, so that each class keeps
/// about a quarter of an even split of the sample, or all of its rows. Every class keeps at least one row.
#[derive(Clone, Serialize, Deserialize)]
pub struct Sample {
    size: SampleSize,
    /// The totals of the rows that were added.
    running_totals: StratumTotals,
    /// The totals of the whole table, if they are known in advance.
    final_totals: Option<StratumTotals>,
    /// The rows that may be in the final sample.
    candidates: Option<RawTable>,
    /// One for each row of `candidates`.
    keys: Vec<SamplingKey>,
    target_index: Option<usize>,
    /// The minimum key of each class, whose row is always kept.
    min_key_by_class: BTreeMap<String, f64>,
    /// The minimum key among rows with an invalid weight. That row is kept for the learner to report.
    min_invalid_weight_key: f64,
    row_count_after_pruning: usize,
}

impl Sample {
    /// An empty sample. Given the `final_totals` of the whole table, a partition keeps only its own part.
    pub fn new(size: SampleSize, final_totals: Option<StratumTotals>) -> Self {
        Self {
            size,
            running_totals: StratumTotals::default(),
            final_totals,
            candidates: None,
            keys: Vec::new(),
            target_index: None,
            min_key_by_class: BTreeMap::new(),
            min_invalid_weight_key: f64::INFINITY,
            row_count_after_pruning: 0,
        }
    }

    /// Samples from a frame that starts at the 0-based row `first_row` of `partition`.
    pub fn add(
        &mut self,
        Frame(mut raw): Frame,
        options: &ReadOptions,
        roles: &Roles,
        partition: u32,
        first_row: u64,
    ) -> Result<()> {
        raw.row_numbers = (first_row + 1..)
            .take(raw.row_count)
            .map(|number| number.try_into().unwrap_or(u32::MAX))
            .collect();
        self.add_batch(&RowStrata::from_frame(&mut raw, options, roles)?, (partition, first_row), raw)
    }

    pub(crate) fn add_batch(
        &mut self,
        strata: &RowStrata,
        (partition, first_row): RowPosition,
        mut batch: RawTable,
    ) -> Result<()> {
        self.running_totals.add_strata(strata);
        self.target_index = strata.target_index;
        let stream = mix_bits(mix_bits(self.size.seed.wrapping_add(GOLDEN_GAMMA)) ^ u64::from(partition));
        let mut min_keys = vec![f64::INFINITY; strata.iter_class_names().count()];
        let compute_key = |row: usize| {
            let (partition_row, weight) = (first_row + row as u64, strata.get_weight(row));
            let uniform = (mix_bits(stream.wrapping_add(partition_row.wrapping_mul(GOLDEN_GAMMA))) >> 11)
                as f64
                / (1_u64 << 53) as f64;
            // Rows of zero weight sort last, but still have distinct keys.
            let value = uniform / weight.unwrap_or(0.0).max(1e-300);
            let min_key = if weight.is_some() {
                &mut min_keys[strata.get_class(row)]
            } else {
                &mut self.min_invalid_weight_key
            };
            *min_key = min_key.min(value);
            SamplingKey { position: (partition, partition_row), weight, value }
        };
        let mut keys: Vec<SamplingKey> = (0..batch.row_count).map(compute_key).collect();
        strata.iter_class_names().zip(min_keys).for_each(|(class, key)| self.update_min_key(class, key));
        self.drop_unsampled_rows(&mut batch, &mut keys, strata);
        self.append_candidates(batch, keys)
    }

    /// Adds the sample of other partitions, which must have the same size and seed.
    pub fn merge(&mut self, other: Self) -> Result<()> {
        if self.size != other.size {
            return Err(Error::usage("samples with different sizes or seeds cannot be merged"));
        }
        self.running_totals.merge(other.running_totals);
        self.target_index = self.target_index.or(other.target_index);
        self.min_invalid_weight_key = self.min_invalid_weight_key.min(other.min_invalid_weight_key);
        other.min_key_by_class.iter().for_each(|(class, &key)| self.update_min_key(class, key));
        other.candidates.map_or(Ok(()), |candidates| self.append_candidates(candidates, other.keys))
    }

    /// Serializes the sample for another process that runs the same version.
    pub fn to_bytes(mut self) -> Result<Vec<u8>> {
        self.prune_candidates();
        postcard::to_vec(&self).map_err(|cause| Error::data(format!("cannot serialize the sample: {cause}")))
    }

    /// Deserializes the result of [`to_bytes`](Self::to_bytes).
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let is_valid = |sample: &Self| {
            let row_count = sample.keys.len();
            sample.candidates.as_ref().map_or(row_count == 0 && sample.target_index.is_none(), |candidates| {
                candidates.row_count == row_count
                    && candidates.weight_index.is_none()
                    && sample.target_index.is_none_or(|index| index < candidates.columns.len())
                    && candidates.columns.iter().all(|column| column.cells.is_valid(row_count))
            })
        };
        postcard::from_bytes(bytes).ok().filter(is_valid).ok_or_else(|| {
            Error::data("these bytes are not a sample; run the same version of antwood on every machine")
        })
    }

    /// Types and screens the sampled rows, which are sorted by partition and row.
    pub fn into_reading(self, options: &ReadOptions, roles: &Roles) -> Result<Reading> {
        let (raw, metadata) = self.into_rows()?;
        build_training_table(raw, options, roles, metadata, Parallelism::Sequential)
    }

    /// The sampled rows, and their metadata unless they are the whole table.
    pub(crate) fn into_rows(mut self) -> Result<(RawTable, Option<SampleMetadata>)> {
        self.prune_candidates();
        let mut table = self.candidates.take().ok_or_else(|| Error::data("the table has no rows"))?;
        if !self.keys.is_sorted_by_key(|key| key.position) {
            let mut sorted_rows: Vec<usize> = (0..table.row_count).collect();
            sorted_rows.sort_by_key(|&row| self.keys[row].position);
            retain_rows(&mut table, &mut self.keys, &sorted_rows);
        }
        let metadata = self.get_size_if_exceeded(&table).map(|sample_size| {
            let (totals, strata) = (self.get_totals(), self.compute_strata(&table));
            let rates: Vec<_> = strata
                .iter_class_names()
                .map(|class| totals.compute_sampling_rates(class, sample_size))
                .collect();
            let compute_probability = |(row, key): (usize, &SamplingKey)| {
                let rate = rates[strata.get_class(row)][usize::from(strata.is_target_missing[row])];
                let probability = key.weight.unwrap_or(0.0) * rate;
                // A row of zero weight is in the sample only if it is always kept.
                if probability > 0.0 { probability.min(1.0) } else { 1.0 }
            };
            SampleMetadata {
                source_row_count: totals.row_count(),
                positions: self.keys.iter().map(|key| key.position).collect(),
                inclusion_probabilities: self.keys.iter().enumerate().map(compute_probability).collect(),
            }
        });
        Ok((table, metadata))
    }

    fn get_totals(&self) -> &StratumTotals {
        self.final_totals.as_ref().unwrap_or(&self.running_totals)
    }

    /// The sample size for the columns of `table`, if the source has more rows than that.
    fn get_size_if_exceeded(&self, table: &RawTable) -> Option<usize> {
        Some(self.size.resolve_row_count(table.columns.len()))
            .filter(|&size| self.get_totals().row_count() > size)
    }

    /// The classes of `candidates`. Their weights are already in the keys.
    fn compute_strata(&self, candidates: &RawTable) -> RowStrata {
        RowStrata::new(candidates, self.target_index, Vec::new())
    }

    fn update_min_key(&mut self, class: &str, key: f64) {
        if self.get_totals().is_stratified() && key.is_finite() {
            self.min_key_by_class
                .entry(class.to_owned())
                .and_modify(|min_key| *min_key = min_key.min(key))
                .or_insert(key);
        }
    }

    fn append_candidates(&mut self, batch: RawTable, keys: Vec<SamplingKey>) -> Result<()> {
        let sample_size = self.size.resolve_row_count(batch.columns.len());
        match &mut self.candidates {
            None => self.candidates = Some(batch),
            Some(candidates) if candidates.list_column_names() == batch.list_column_names() => {
                candidates.append(RawTable { warnings: Warnings::default(), ..batch })?;
            }
            Some(candidates) => {
                return Err(Error::data("its parts have different columns").at(&candidates.source));
            }
        }
        self.keys.extend(keys);
        // Pruning only after growth by a third amortizes its cost.
        if self.keys.len() / 4 > self.row_count_after_pruning.max(sample_size) / 3 {
            self.prune_candidates();
        }
        Ok(())
    }

    /// Drops the rows that were kept at rates that have since decreased.
    fn prune_candidates(&mut self) {
        if let Some(mut candidates) = self.candidates.take() {
            if self.get_size_if_exceeded(&candidates).is_some() {
                let (strata, mut keys) = (self.compute_strata(&candidates), std::mem::take(&mut self.keys));
                self.drop_unsampled_rows(&mut candidates, &mut keys, &strata);
                self.keys = keys;
            }
            (self.row_count_after_pruning, self.candidates) = (candidates.row_count, Some(candidates));
        }
    }

    fn drop_unsampled_rows(&self, table: &mut RawTable, keys: &mut Vec<SamplingKey>, strata: &RowStrata) {
        let Some(sample_size) = self.get_size_if_exceeded(table) else { return };
        let totals = self.get_totals();
        let compute_thresholds = |class| {
            let min_key = self.min_key_by_class.get(class).copied().filter(|_| totals.is_stratified());
            totals.compute_sampling_rates(class, sample_size).map(|rate| rate.max(min_key.unwrap_or(0.0)))
        };
        let thresholds: Vec<[f64; 2]> = strata.iter_class_names().map(compute_thresholds).collect();
        let is_sampled = |&row: &usize| match keys[row] {
            SamplingKey { weight: Some(_), value, .. } => {
                value <= thresholds[strata.get_class(row)][usize::from(strata.is_target_missing[row])]
            }
            SamplingKey { value, .. } => value == self.min_invalid_weight_key,
        };
        let sampled_rows: Vec<usize> = (0..table.row_count).filter(is_sampled).collect();
        if sampled_rows.len() < table.row_count {
            retain_rows(table, keys, &sampled_rows);
        }
    }
}

fn retain_rows(table: &mut RawTable, keys: &mut Vec<SamplingKey>, rows: &[usize]) {
    table.retain_rows(rows);
    *keys = rows.iter().map(|&row| keys[row]).collect();
}

/// The increment of SplitMix64, whose n-th output can be computed without the earlier ones.
const GOLDEN_GAMMA: u64 = 0x9e37_79b9_7f4a_7c15;

/// The output function of SplitMix64.
fn mix_bits(state: u64) -> u64 {
    let state = (state ^ state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let state = (state ^ state >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    state ^ state >> 31
}
