//! Which conditions of a column satisfy the minimum leaf size and the monotonic constraint at one node.

use crate::kernels::{BinPositions, Histogram, MAX_NUMERIC_BINS};
use crate::learners::ant::alternating::optimizer::RAMP_WEIGHT_MARGIN;
use crate::learners::ant::binning::BinnedColumn;

/// Prefix sums of a value per bin, which give its sum under any ramp in constant time.
struct PrefixSums {
    /// Over the bins below each index: the value, and the value times the bin's position.
    sums: [[f64; 2]; MAX_NUMERIC_BINS + 1],
    missing_value: f64,
}

impl PrefixSums {
    fn new(positions: &BinPositions, get_value: impl Fn(usize) -> f64) -> Self {
        let mut sums = [[0.0; 2]; MAX_NUMERIC_BINS + 1];
        for bin in 0..positions.bin_count {
            let ([sum, moment], value) = (sums[bin], get_value(bin));
            sums[bin + 1] = [sum + value, moment + value * positions.get_position(bin)];
        }
        Self { sums, missing_value: get_value(positions.bin_count) }
    }

    /// `Σ gate × value`, for the ramp from bin `from` to bin `to`.
    fn compute_gated_sum(
        &self,
        positions: &BinPositions,
        from: usize,
        to: usize,
        missing_goes_right: bool,
    ) -> f64 {
        let [sum, moment] = [0, 1].map(|order| self.sums[to][order] - self.sums[from + 1][order]);
        let (start, end) = (positions.get_position(from), positions.get_position(to));
        let interior_sum = (moment - sum * start) / (end - start);
        let missing_sum = if missing_goes_right { self.missing_value } else { 0.0 };
        interior_sum + self.sums[positions.bin_count][0] - self.sums[to][0] + missing_sum
    }
}

/// The constraints on a split of one column at one node.
pub struct SplitFeasibility {
    /// The weight of the node's rows in each bin. All 0 unless `min_child_weight` is positive.
    bin_weights: Vec<f64>,
    total_weight: f64,
    min_child_weight: f64,
    /// The sign that the split's coefficient must have, or 0 for either.
    required_sign: f64,
}

impl SplitFeasibility {
    pub fn new(
        column: &BinnedColumn,
        path_weights: &[f32],
        weights: &[f32],
        min_child_weight: f64,
        required_sign: f64,
    ) -> Self {
        let mut bin_weights = vec![0.0; column.get_missing_bin() + 1];
        if min_child_weight > 0.0 {
            for ((&bin, &path_weight), &weight) in column.bins.iter().zip(path_weights).zip(weights) {
                bin_weights[usize::from(bin)] += f64::from(path_weight * weight);
            }
        }
        Self { total_weight: bin_weights.iter().sum(), bin_weights, min_child_weight, required_sign }
    }

    fn has_large_enough_children(&self, right_weight: f64, margin: f64) -> bool {
        right_weight.min(self.total_weight - right_weight) >= self.min_child_weight * margin
    }

    pub fn is_subset_feasible(&self, bins: &mut dyn Iterator<Item = u32>) -> bool {
        self.has_large_enough_children(bins.map(|bin| self.bin_weights[bin as usize]).sum(), 1.0)
    }

    /// A predicate on a ramp's `from`, `to` and `missing_goes_right` that is true if the ramp is feasible.
    pub fn create_ramp_filter(
        &self,
        positions: &BinPositions,
        histogram: Histogram,
    ) -> impl Fn(usize, usize, bool) -> bool {
        let [total_gradient, total_hessian]: [f64; 2] = [0, 1].map(|order| {
            (0..=positions.bin_count).map(|bin| f64::from(histogram.get_sums(bin, 0)[order])).sum()
        });
        let mean_gradient = total_gradient / total_hessian.max(1e-30);
        // Under a ramp, these sum to a positive number if its Newton step has the required sign.
        let signed_residuals = PrefixSums::new(positions, |bin| {
            let [gradient, hessian] = histogram.get_sums(bin, 0).map(f64::from);
            self.required_sign * (hessian * mean_gradient - gradient)
        });
        let weights = PrefixSums::new(positions, |bin| self.bin_weights[bin]);
        move |from, to, missing_goes_right| {
            let compute_sum =
                |sums: &PrefixSums| sums.compute_gated_sum(positions, from, to, missing_goes_right);
            let margin = if to > from + 1 { RAMP_WEIGHT_MARGIN } else { 1.0 };
            compute_sum(&signed_residuals) >= 0.0
                && self.has_large_enough_children(compute_sum(&weights), margin)
        }
    }
}
