//! The basis functions of one column in the additive model.
//!
//! All coefficients have one L2 penalty, so a function's scale is its prior standard deviation. A numeric
//! column has a line and cosines of its rank that shrink as a random walk's do, which favours smooth curves.

use std::f64::consts::PI;

use crate::learners::ant::binning::BinnedColumn;

/// The prior standard deviation of the line's rise over the column's range.
const LINE_SCALE: f64 = 4.0;
/// That of the first cosine's amplitude. The k-th has a k-th of it.
const COSINE_SCALE: f64 = 0.4;
const COSINE_COUNT: usize = 8;
/// That of the difference between missing and other values. A level's effect has 1.
const MISSING_SCALE: f64 = 1.5;

/// Centered functions of a column's bins, which are orthogonal or nearly so.
pub struct ColumnBasis {
    /// The fraction of the weight in each bin.
    bin_fractions: Vec<f32>,
    /// Each function's value at each bin. `None` stands for an indicator of each bin.
    functions: Option<Vec<Vec<f32>>>,
    /// Each function's variance.
    pub variances: Vec<f32>,
}

fn compute_covariance(fractions: &[f64], left: &[f64], right: &[f64]) -> f64 {
    fractions.iter().zip(left).zip(right).map(|((fraction, left), right)| fraction * left * right).sum()
}

/// `lanes += factor × addends`.
fn add_scaled(lanes: &mut [f32], factor: f32, addends: &[f32]) {
    for (lanes, addends) in lanes.as_chunks_mut::<4>().0.iter_mut().zip(addends.as_chunks::<4>().0) {
        *lanes = std::array::from_fn(|lane| lanes[lane] + factor * addends[lane]);
    }
}

impl ColumnBasis {
    pub fn new(column: &BinnedColumn, bin_weights: &[f64]) -> Self {
        let total_weight: f64 = bin_weights.iter().sum();
        let fractions: Vec<f64> = bin_weights.iter().map(|weight| weight.max(0.0) / total_weight).collect();
        let to_singles = |values: &[f64]| -> Vec<f32> { values.iter().map(|&value| value as f32).collect() };
        let Some(positions) = column.get_positions().filter(|positions| positions.bin_count > 1) else {
            return Self {
                bin_fractions: to_singles(&fractions),
                functions: None,
                variances: to_singles(&fractions),
            };
        };
        let (missing_bin, mut fraction_below) = (positions.bin_count, 0.0);
        let compute_rank = |fraction: &f64| {
            fraction_below += fraction;
            (fraction_below - fraction / 2.0) / (1.0 - fractions[missing_bin]).max(1e-9)
        };
        let ranks: Vec<f64> = fractions[..missing_bin].iter().map(compute_rank).collect();
        let range = positions.get_position(missing_bin - 1) - positions.get_position(0);
        let tabulate = |function: &dyn Fn(usize) -> f64| -> Vec<f64> {
            (0..missing_bin).map(function).chain([0.0]).collect()
        };
        let line = tabulate(&|bin| LINE_SCALE * positions.get_position(bin) / range);
        let cosines = (1..=COSINE_COUNT.min(missing_bin - 1)).map(|order| {
            tabulate(&|bin| COSINE_SCALE / order as f64 * libm::cos(PI * order as f64 * ranks[bin]))
        });

        // Gram-Schmidt, starting from the constant.
        let mut functions = vec![vec![1.0; missing_bin + 1]];
        let mut variances = vec![1.0];
        for mut function in [tabulate(&|_| MISSING_SCALE), line].into_iter().chain(cosines) {
            for (earlier, variance) in functions.iter().zip(&variances) {
                let factor = compute_covariance(&fractions, &function, earlier) / variance;
                function.iter_mut().zip(earlier).for_each(|(value, earlier)| *value -= factor * earlier);
            }
            let variance = compute_covariance(&fractions, &function, &function);
            if variance > 1e-7 {
                functions.push(function);
                variances.push(variance);
            }
        }
        let functions = Some(functions[1..].iter().map(|function| to_singles(function)).collect());
        Self { bin_fractions: to_singles(&fractions), functions, variances: to_singles(&variances[1..]) }
    }

    /// Sets `gradient`, which has a cell per function, from the cells of the gradient's `histogram`.
    pub fn project_gradient(&self, histogram: &[f32], totals: &[f32], gradient: &mut [f32]) {
        let width = totals.len();
        let Some(functions) = &self.functions else {
            gradient.copy_from_slice(histogram);
            let cells = gradient.chunks_exact_mut(width).zip(&self.bin_fractions);
            return cells.for_each(|(cell, fraction)| add_scaled(cell, -fraction, totals));
        };
        gradient.fill(0.0);
        for (cell, function) in gradient.chunks_exact_mut(width).zip(functions) {
            histogram
                .chunks_exact(width)
                .zip(function)
                .for_each(|(sums, &value)| add_scaled(cell, value, sums));
        }
    }

    /// Adds the functions, times their `coefficients`, to `bin_cells` and `offsets`.
    pub fn evaluate(&self, coefficients: &[f32], bin_cells: &mut [f32], offsets: &mut [f32]) {
        let width = offsets.len();
        let Some(functions) = &self.functions else {
            add_scaled(bin_cells, 1.0, coefficients);
            let cells = coefficients.chunks_exact(width).zip(&self.bin_fractions);
            return cells.for_each(|(cell, fraction)| add_scaled(offsets, -fraction, cell));
        };
        for (cell, function) in coefficients.chunks_exact(width).zip(functions) {
            bin_cells
                .chunks_exact_mut(width)
                .zip(function)
                .for_each(|(sums, &value)| add_scaled(sums, value, cell));
        }
    }
}
