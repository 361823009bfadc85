//! Training rows in bins, with their labels.

use super::binning::{BinMapper, BinnedColumn};
use crate::data::{WeightedTargets, sample_stratified};
use crate::kernels::{LANES, RowVector};
use crate::loss::EncodedTargets;
use crate::split::ThresholdRounder;

pub struct BinnedRows {
    pub columns: Vec<BinnedColumn>,
    pub labels: EncodedTargets,
    /// What each row adds to the size of a leaf.
    pub counts: RowVector,
    /// The rows after this many are synthetic copies of them, with no label, weight or count.
    pub labelled_count: usize,
}

impl BinnedRows {
    /// `counts` has an element per row of `targets`. `standardization` is the mean and standard deviation with
    /// which a numeric target is encoded.
    pub fn new(
        columns: Vec<BinnedColumn>,
        targets: &WeightedTargets,
        counts: &[f64],
        standardization: (f64, f64),
    ) -> Self {
        let counts = RowVector::from_values(counts.iter().map(|&count| count as f32));
        Self {
            columns,
            labels: EncodedTargets::new(targets, standardization),
            counts,
            labelled_count: targets.rows.len(),
        }
    }

    /// Extends the labels and counts to `copy_count` copies of the rows, which the columns already have.
    pub fn with_synthetic_rows(mut self, copy_count: usize) -> Self {
        self.labels.row_count *= copy_count + 1;
        for vector in self.labels.values.iter_mut().chain([&mut self.labels.weights, &mut self.counts]) {
            vector.blocks.resize(self.labels.row_count.div_ceil(LANES), Default::default());
        }
        self
    }

    /// A stratified sample of about `size` rows, and its targets, whose `rows` are indices into these.
    pub fn sample(&self, targets: &WeightedTargets, size: usize) -> (Self, WeightedTargets) {
        let (sample, effective_sample_ratio) = sample_stratified(targets, size);
        // The ratio of a row's two weights gives its inverse inclusion probability.
        let counts = sample.rows.iter().zip(&sample.weights).map(|(&row, weight)| {
            self.counts[row] * (weight / targets.weights[row] / effective_sample_ratio) as f32
        });
        let rows = Self {
            columns: self.columns.iter().map(|column| column.take_rows(&sample.rows)).collect(),
            labels: EncodedTargets::new(&sample, self.labels.score_transform),
            counts: RowVector::from_values(counts),
            labelled_count: sample.rows.len(),
        };
        (rows, sample)
    }

    pub fn list_rows(&self) -> Vec<u32> {
        (0..self.labels.row_count as u32).collect()
    }

    /// The rounder of `feature`, if it is binned by ranges.
    pub fn find_rounder(&self, feature: usize) -> Option<ThresholdRounder> {
        self.columns.iter().find_map(|column| match column.mapper {
            BinMapper::Ranges { rounder, .. } if column.feature == feature => Some(rounder),
            _ => None,
        })
    }
}
