//! Refines a threshold on all rows. The sample locates it within a window, which contains few rows.

use std::collections::BTreeMap;

use antwood_core::{BranchGate, Model, Result, Table, Test, Values};
use serde::{Deserialize, Serialize};

use crate::data::WeightedTargets;
use crate::loss::Loss;
use crate::split::ThresholdInterval;

/// The number of equal-width buckets in a window. It bounds a histogram's size for any row count.
const BUCKET_COUNT: f64 = 65_536.0;

/// The open interval from `low` to `high`, in which to search for the threshold of the split whose child
/// nodes are `children`.
#[derive(Clone, Serialize, Deserialize)]
pub struct ThresholdWindow {
    pub column: String,
    pub children: [usize; 2],
    pub low: f64,
    pub high: f64,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct WindowBucket {
    min_value: f64,
    max_value: f64,
    /// The loss of its rows if they are below the threshold, minus their loss if they are above it.
    loss_difference: f64,
}

/// The non-empty buckets of a window, by index.
#[derive(Default, Serialize, Deserialize)]
pub struct WindowHistogram(BTreeMap<u32, WindowBucket>);

impl WindowHistogram {
    fn add_bucket(&mut self, index: u32, bucket: WindowBucket) {
        let merge_bucket = |total: &mut WindowBucket| {
            total.min_value = total.min_value.min(bucket.min_value);
            total.max_value = total.max_value.max(bucket.max_value);
            total.loss_difference += bucket.loss_difference;
        };
        self.0.entry(index).and_modify(merge_bucket).or_insert(bucket);
    }

    pub fn merge(&mut self, other: Self) {
        other.0.into_iter().for_each(|(index, bucket)| self.add_bucket(index, bucket));
    }
}

impl ThresholdWindow {
    /// `table` has a row for each of `targets`. Residuals of a numeric target are divided by `target_std`.
    pub fn build_histogram(
        &self,
        model: &Model,
        table: &Table,
        targets: &WeightedTargets,
        target_std: f64,
    ) -> Result<WindowHistogram> {
        let mut histogram = WindowHistogram::default();
        let (Values::Numbers(values) | Values::Dates(values) | Values::Times(values)) =
            &table.column(&self.column)?.values
        else {
            return Ok(histogram);
        };
        let rows: Vec<usize> =
            (0..values.len()).filter(|&row| (self.low < values[row]) & (values[row] < self.high)).collect();
        if rows.is_empty() {
            return Ok(histogram);
        }
        let (window_table, loss) = (table.take(&rows), Loss::from_target_kind(targets.target.kind()));
        let compute_losses = |threshold: f64| -> Result<Vec<f64>> {
            let predictions = self.replace_threshold(model, threshold)?.predict(&window_table)?;
            let compute_loss = |(index, &row): (usize, &usize)| {
                loss.compute_row_loss(predictions.output(index), targets.values[row], target_std)
            };
            Ok(rows.iter().enumerate().map(compute_loss).collect())
        };
        let (losses_below, losses_above) = (compute_losses(self.high)?, compute_losses(self.low)?);
        for ((&row, loss_below), loss_above) in rows.iter().zip(losses_below).zip(losses_above) {
            let (value, loss_difference) = (values[row], targets.weights[row] * (loss_below - loss_above));
            // A row that does not reach the split must not affect its threshold.
            if loss_difference != 0.0 {
                // Halving first prevents overflow.
                let fraction = (value / 2.0 - self.low / 2.0) / (self.high / 2.0 - self.low / 2.0);
                let bucket = WindowBucket { min_value: value, max_value: value, loss_difference };
                histogram.add_bucket((fraction * BUCKET_COUNT) as u32, bucket);
            }
        }
        Ok(histogram)
    }

    /// A copy of `model` in which this window's split has `threshold`.
    fn replace_threshold(&self, model: &Model, threshold: f64) -> Result<Model> {
        let mut nodes = model.nodes().to_vec();
        let branches =
            nodes.iter_mut().flat_map(|node| &mut node.splits).flat_map(|split| &mut split.branches);
        for branch in branches.filter(|branch| self.children.contains(&branch.child)) {
            if let BranchGate::Single(gate) = &mut branch.gate
                && let Test::AtMost(old_threshold) | Test::Above(old_threshold) = &mut gate.test
            {
                *old_threshold = threshold;
            }
        }
        Model::new(
            model.target().clone(),
            model.link(),
            model.columns().to_vec(),
            nodes,
            model.provenance().clone(),
        )
    }

    /// The intervals between the buckets of `histogram` in ascending order, each with the loss of a threshold
    /// in it, relative to the first.
    pub fn list_intervals(&self, histogram: &WindowHistogram) -> Vec<ThresholdInterval> {
        let (mut intervals, mut low, mut loss) = (Vec::new(), self.low, 0.0);
        for bucket in histogram.0.values() {
            intervals.push(ThresholdInterval { low, high: bucket.min_value, loss });
            (low, loss) = (bucket.max_value, loss + bucket.loss_difference);
        }
        intervals.push(ThresholdInterval { low, high: self.high, loss });
        intervals
    }
}
