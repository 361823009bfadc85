//! Unbiased subsampling of the rows whose derivatives are small (minimal variance sampling, as in CatBoost).
//!
//! Once a tree fits well, most rows add almost nothing to a histogram. A row whose magnitude is below a
//! threshold is sampled with probability `magnitude / threshold`, and weighted by the inverse of that.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16};

use super::{BlockedSum, Derivatives, LANES, RowSet, RowVector, SimdBlock, kernel};

/// The fractional part of the golden ratio in 32 bits. Its multiples form a low-discrepancy sequence, which
/// can replace random numbers because the rows are shuffled.
const GOLDEN_RATIO_INCREMENT: i32 = 0x9e37_79b9_u32 as i32;

/// The parameters of the sampling. A row's magnitude is `|gradient| + hessian_scale × Hessian`.
#[derive(Clone, Copy, Debug)]
pub struct GradientSampling {
    /// The threshold, as a fraction of the magnitude-weighted mean magnitude. At 0, every row with a
    /// nonzero magnitude is sampled.
    pub relative_threshold: f32,
    /// The score change at which a Hessian is compared with a gradient.
    pub hessian_scale: f32,
}

/// The rows of one node.
#[derive(Clone, Copy)]
pub struct NodeRows<'a> {
    /// The factors of `derivatives`. `None` if those already include the path weights.
    pub path_weights: Option<&'a RowVector>,
    pub weights: &'a RowVector,
    pub derivatives: &'a Derivatives,
}

kernel! {
    /// Sets `sampled_rows` to the sample, and `sampling_weights` to each row's inverse inclusion probability.
    pub fn sample_rows_by_gradient(
        simd,
        rows: NodeRows,
        sampling: GradientSampling,
        sampled_rows: &mut RowSet,
        sampling_weights: &mut RowVector,
    ) {
        // The first pass leaves the magnitudes in `sampling_weights`.
        let one = f32x16::splat(simd, 1.0);
        sampling_weights.blocks.resize(rows.weights.blocks.len(), SimdBlock::default());
        let (mut sum, mut square_sum) = (BlockedSum::new(simd), BlockedSum::new(simd));
        let blocks = sampling_weights.blocks.iter_mut().zip(&rows.weights.blocks);
        for (block, (output, weight)) in blocks.enumerate() {
            let path_weight = match rows.path_weights {
                Some(path_weights) => path_weights.blocks[block].load(simd),
                None => one,
            };
            let mut magnitude = f32x16::splat(simd, 0.0);
            for (gradients, hessians) in rows.derivatives.gradients.iter().zip(&rows.derivatives.hessians) {
                magnitude += gradients.blocks[block].load(simd).abs()
                    + hessians.blocks[block].load(simd) * path_weight * sampling.hessian_scale;
            }
            magnitude *= path_weight;
            output.store(magnitude);
            sum.add(magnitude);
            // Below this, squares would be subnormal numbers, which are slow.
            let magnitude = magnitude.max(1e-15);
            square_sum.add(magnitude * magnitude / weight.load(simd).max(1.0));
        }
        let threshold =
            sampling.relative_threshold * (square_sum.get_total() / sum.get_total().max(1e-9)) as f32;

        sampled_rows.reset(sampling_weights.len());
        let mut sequence =
            i32x16::from_fn(simd, #[inline(always)] |lane| GOLDEN_RATIO_INCREMENT.wrapping_mul(lane as i32));
        for (block, output) in sampling_weights.blocks.iter_mut().enumerate() {
            let magnitude = output.load(simd);
            let uniform = sequence.to_float::<f32x16<S>>().abs() * 0.5_f32.powi(31);
            sampled_rows.insert_block(block, magnitude.simd_gt(uniform * threshold).to_bitmask());
            output.store((f32x16::splat(simd, threshold) / magnitude.max(1e-30)).max(1.0));
            sequence += GOLDEN_RATIO_INCREMENT.wrapping_mul(LANES as i32);
        }
    }
}
