//! Reuses the histograms of the previous boosting iteration.
//!
//! An iteration reweights only the rows of one node. Integer sums are exact, so adding those rows' deltas to
//! a cached histogram gives the same bits as summing all its rows again.

use std::collections::HashMap;

use super::bins::{BinnedFeatures, retain_members};
use super::booster::Booster;
use super::tree::CountedRowSet;
use crate::kernels::RowSet;

/// The memory for the deltas and the histograms. A histogram that exceeds it is rebuilt in every iteration.
const MAX_CACHE_BYTES: usize = 256 << 20;

pub struct HistogramCache<'a> {
    features: &'a BinnedFeatures<'a>,
    /// The maximum number of cached histograms.
    pub capacity: usize,
    /// The histograms of the previous iteration that have not been updated, by the id of their row set.
    stale_histograms: HashMap<usize, Vec<i64>>,
    /// The histograms of this iteration.
    current_histograms: HashMap<usize, Vec<i64>>,
    /// During an iteration, the change of each statistic since the previous one. Between iterations, the
    /// statistics themselves, which saves a second buffer.
    deltas: Vec<i64>,
    /// The rows that have a nonzero delta.
    changed_rows: RowSet,
    row_buffer: Vec<u32>,
    /// The number of rows that have been added to histograms.
    #[cfg(test)]
    pub accumulated_row_count: usize,
}

impl<'a> HistogramCache<'a> {
    pub fn new(features: &'a BinnedFeatures<'a>, booster: &impl Booster) -> Self {
        let histogram_bytes = features.slot_count() * booster.statistic_count() * size_of::<i64>();
        Self {
            features,
            capacity: MAX_CACHE_BYTES.saturating_sub(size_of_val(booster.statistics())) / histogram_bytes,
            stale_histograms: HashMap::new(),
            current_histograms: HashMap::new(),
            deltas: Vec::new(),
            changed_rows: RowSet::new(booster.statistics().len() / booster.statistic_count()),
            row_buffer: Vec::new(),
            #[cfg(test)]
            accumulated_row_count: 0,
        }
    }

    /// Computes the deltas since the last call of [`Self::end_iteration`].
    pub fn begin_iteration(&mut self, booster: &impl Booster) {
        for (row, deltas) in self.deltas.chunks_exact_mut(booster.statistic_count()).enumerate() {
            let mut has_changed = false;
            for (delta, statistic) in deltas.iter_mut().zip(booster.get_row_statistics(row as u32)) {
                *delta = statistic - *delta;
                has_changed |= *delta != 0;
            }
            self.changed_rows.set(row, has_changed);
        }
    }

    /// Records the statistics, and evicts the histograms that this iteration did not use.
    pub fn end_iteration(&mut self, booster: &impl Booster) {
        self.stale_histograms = std::mem::take(&mut self.current_histograms);
        if self.capacity > 0 {
            booster.statistics().clone_into(&mut self.deltas);
        }
    }

    /// Overwrites `histogram` with the sums of the statistics of `rows` in each slot.
    pub fn fill_histogram(&mut self, booster: &impl Booster, rows: &CountedRowSet, histogram: &mut Vec<i64>) {
        rows.set.collect_rows(&mut self.row_buffer);
        let (mut sums, statistics) = match self.stale_histograms.remove(&rows.id) {
            Some(sums) => {
                retain_members(&mut self.row_buffer, &self.changed_rows);
                (sums, &self.deltas[..])
            }
            None => (vec![0; self.features.slot_count() * booster.statistic_count()], booster.statistics()),
        };
        self.features.add_to_histogram(booster, statistics, &self.row_buffer, &mut sums);
        #[cfg(test)]
        {
            self.accumulated_row_count += self.row_buffer.len();
        }
        if self.stale_histograms.len() + self.current_histograms.len() < self.capacity {
            sums.clone_into(histogram);
            self.current_histograms.insert(rows.id, sums);
        } else {
            *histogram = sums;
        }
    }
}
