//! The statistics of each row that a leaf sums, and the loss of a leaf with such sums.

use crate::kernels::{RowVector, choose_cell_width};
use crate::learners::ant::objective::Objective;
use crate::loss::{EncodedTargets, Loss};

/// For each row, a cell: its count, and then its sums as `loss/means.rs` defines them.
pub struct RowCells {
    pub cells: Vec<f32>,
    /// The floats per cell, including padding.
    pub width: usize,
    /// The floats per cell that are sums.
    pub sum_count: usize,
}

impl RowCells {
    /// `weighted_values` has a vector per output.
    pub fn new(counts: &RowVector, weights: &RowVector, weighted_values: &[RowVector]) -> Self {
        let width = choose_cell_width(2 + weighted_values.len());
        let mut cells = vec![0.0; counts.len() * width];
        for (lane, values) in [counts, weights].into_iter().chain(weighted_values).enumerate() {
            cells.chunks_exact_mut(width).zip(values.iter()).for_each(|(cell, &value)| cell[lane] = value);
        }
        Self { cells, width, sum_count: 1 + weighted_values.len() }
    }

    pub fn from_targets(counts: &RowVector, targets: &EncodedTargets) -> Self {
        let apply_weights = |values: &RowVector| {
            RowVector::from_values(
                values.iter().zip(targets.weights.iter()).map(|(value, weight)| value * weight),
            )
        };
        let outputs = targets.loss.select_mean_outputs(&targets.values);
        Self::new(counts, &targets.weights, &outputs.iter().map(apply_weights).collect::<Vec<_>>())
    }

    pub fn get_count(&self, row: u32) -> f32 {
        self.cells[row as usize * self.width]
    }

    pub fn get_sums(&self, row: u32) -> &[f32] {
        &self.cells[row as usize * self.width + 1..][..self.sum_count]
    }

    /// The total count of `rows`.
    pub fn count_rows(&self, rows: &[u32]) -> f64 {
        rows.iter().map(|&row| f64::from(self.get_count(row))).sum()
    }

    /// The total sums of `rows`.
    pub fn sum_rows(&self, rows: &[u32]) -> Vec<f64> {
        let mut totals = Vec::with_capacity(self.width);
        for part in 0..self.width / 4 {
            let (cells, mut sums) = (self.cells.as_chunks::<4>().0, [0.0; 4]);
            for &row in rows {
                let cell = cells[row as usize * (self.width / 4) + part];
                (0..4).for_each(|lane| sums[lane] += f64::from(cell[lane]));
            }
            totals.extend(sums);
        }
        totals[1..=self.sum_count].to_vec()
    }
}

/// The loss of a leaf that predicts the mean of its rows and of a prior, which is its L2 penalty.
#[derive(Clone)]
pub struct LeafLoss {
    pub loss: Loss,
    /// The sums of the prior's pseudo-rows.
    pub prior_sums: Vec<f64>,
    /// The loss of those under their own mean, so that a leaf with that mean has no penalty.
    pub prior_loss: f64,
    pub error_penalty: f64,
    pub dispersion: f64,
}

impl LeafLoss {
    /// The prior has the mean of `prior_sums`, and the weight of the L2 regularization.
    pub fn new(loss: Loss, prior_sums: &[f64], objective: &Objective) -> Self {
        let unit_sums: Vec<f64> = prior_sums.iter().map(|sum| sum / prior_sums[0]).collect();
        let prior_sums: Vec<f64> = unit_sums.iter().map(|sum| sum * objective.l2_regularization).collect();
        let prior_loss = loss.compute_group_loss(&prior_sums, &unit_sums[1..], objective.error_penalty);
        Self {
            loss,
            prior_sums,
            prior_loss,
            error_penalty: objective.error_penalty,
            dispersion: objective.dispersion,
        }
    }

    /// `sums` plus those of the prior.
    pub fn add_prior(&self, sums: &[f64]) -> Vec<f64> {
        sums.iter().zip(&self.prior_sums).map(|(sum, prior)| sum + prior).collect()
    }

    /// The prediction with the minimum penalized loss.
    pub fn compute_prediction(&self, sums: &[f64]) -> Vec<f64> {
        let sums = self.add_prior(sums);
        sums[1..].iter().map(|sum| sum / sums[0].max(f64::MIN_POSITIVE)).collect()
    }

    /// The penalized loss under `prediction`, in nats.
    pub fn compute_loss(&self, sums: &[f64], prediction: &[f64]) -> f64 {
        (self.loss.compute_group_loss(&self.add_prior(sums), prediction, self.error_penalty)
            - self.prior_loss)
            / self.dispersion
    }
}

/// The `rows` that go left, and those that go right, each in their order.
pub fn partition_rows(rows: &[u32], goes_right: impl Fn(usize) -> bool) -> [Vec<u32>; 2] {
    let (mut left, mut right) = (vec![0; rows.len()], vec![0; rows.len()]);
    let mut right_count = 0;
    // Both stores are unconditional, since a branch would be mispredicted.
    for (index, &row) in rows.iter().enumerate() {
        (left[index - right_count], right[right_count]) = (row, row);
        right_count += usize::from(goes_right(row as usize));
    }
    left.truncate(rows.len() - right_count);
    right.truncate(right_count);
    [left, right]
}
