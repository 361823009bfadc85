//! Finds the best ramp over a numeric column's bins, from one histogram.
//!
//! A ramp is 0 up to the bin `from`, 1 from the bin `from + width` on, and linear between, so a crisp
//! threshold is a ramp of width 1. Each lane holds one `from`, and the width grows by a bin per iteration.
//! Distances are measured from the lane's own start: prefix sums of squares would suffer catastrophic
//! cancellation on a skewed column.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;

use super::{Histogram, LANES, SimdBlock, kernel};
use crate::split::{Criterion, GatedGradientSums};

/// The maximum bin count of a numeric column, excluding the bin for missing values.
pub const MAX_NUMERIC_BINS: usize = 32;
const PADDED_BIN_COUNT: usize = MAX_NUMERIC_BINS + LANES;
/// The variants of one ramp. In their index, bit 0 sends missing values right and bit 1 inverts the ramp.
const VARIANT_COUNT: usize = 4;

/// The positions of a numeric column's bins, and the ramp widths to scan.
#[derive(Clone, Debug)]
pub struct BinPositions {
    /// Strictly increasing, including the padding.
    positions: [f32; PADDED_BIN_COUNT],
    /// Excludes the bin for missing values, whose index it is.
    pub bin_count: usize,
    /// Bit `w` is set if ramps of width `w` are candidates.
    width_mask: u32,
}

impl BinPositions {
    /// `positions` must be ascending and of moderate magnitude. Any that are too close are moved apart.
    pub fn new(positions: &[f32], width_mask: u32) -> Self {
        let mut padded = [0.0_f32; PADDED_BIN_COUNT];
        let mut min_position = f32::MIN;
        for (bin, element) in padded.iter_mut().enumerate() {
            *element = positions.get(bin).map_or(min_position + 1.0, |position| position.max(min_position));
            min_position = *element + 1e-5 * element.abs().max(1e-3);
        }
        Self { positions: padded, bin_count: positions.len(), width_mask }
    }

    /// Whether any ramp wider than a crisp threshold is a candidate.
    pub fn is_fuzzy(&self) -> bool {
        self.width_mask >> 2 != 0
    }

    #[inline(always)]
    fn has_width(&self, width: usize) -> bool {
        self.width_mask >> width & 1 == 1
    }

    pub fn get_position(&self, bin: usize) -> f64 {
        f64::from(self.positions[bin])
    }

    /// The membership of `bin` in the ramp from bin `from` to bin `to`.
    pub fn compute_membership(&self, from: usize, to: usize, bin: usize) -> f32 {
        let start = self.positions[from];
        ((self.positions[bin] - start) / (self.positions[to] - start)).clamp(0.0, 1.0)
    }
}

/// Which ramps a scan may choose, and which it favours.
#[derive(Clone, Copy)]
pub struct RampScanOptions<'a> {
    /// The amount added to the gain of a ramp, by width.
    pub width_credits: &'a [f32; MAX_NUMERIC_BINS],
    /// A predicate on a ramp's `from`, `to` and `missing_goes_right`. `None` accepts every ramp.
    pub is_feasible: Option<&'a dyn Fn(usize, usize, bool) -> bool>,
}

/// The result of a scan.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BestRamp {
    /// Includes the width credit.
    pub gain: f32,
    pub from: usize,
    pub to: usize,
    /// Whether missing values have membership 1.
    pub missing_goes_right: bool,
    /// Whether the best gate is one minus the ramp. Only [`Criterion::ReplaceGate`] distinguishes the two.
    pub is_inverted: bool,
}

/// Scratch space for scans: the gains by block of start bins, width and variant.
pub struct RampScanScratch(Box<[[[SimdBlock; VARIANT_COUNT]; MAX_NUMERIC_BINS]; MAX_NUMERIC_BINS / LANES]>);

impl Default for RampScanScratch {
    fn default() -> Self {
        Self(Box::new([[[SimdBlock::default(); VARIANT_COUNT]; MAX_NUMERIC_BINS]; MAX_NUMERIC_BINS / LANES]))
    }
}

#[inline(always)]
fn load_window<S: Simd>(simd: S, values: &[f32; PADDED_BIN_COUNT], start: usize) -> f32x16<S> {
    f32x16::from_slice(simd, &values[start..start + LANES])
}

kernel! {
    /// The ramp with the maximum gain, summed over the outputs and including its width credit.
    pub fn find_best_ramp(
        simd,
        bin_positions: &BinPositions,
        histogram: Histogram,
        criterion: Criterion,
        options: RampScanOptions,
        scratch: &mut RampScanScratch,
    ) -> Option<BestRamp> {
        let zero = f32x16::splat(simd, 0.0);
        let bin_count = bin_positions.bin_count.min(MAX_NUMERIC_BINS);
        let max_width = bin_positions.width_mask.checked_ilog2()? as usize;
        let has_missing =
            (0..histogram.output_count).any(|output| histogram.get_sums(bin_count, output) != [0.0; 2]);
        let scans_inverted = criterion == Criterion::ReplaceGate;
        let block_count = bin_count.saturating_sub(1).div_ceil(LANES);

        for output in 0..histogram.output_count {
            let (mut gradients, mut hessians) = ([0.0; PADDED_BIN_COUNT], [0.0; PADDED_BIN_COUNT]);
            let (mut suffix_gradients, mut suffix_hessians) = (gradients, hessians);
            let mut non_missing = [0.0_f32; 2];
            for bin in (0..bin_count).rev() {
                [gradients[bin], hessians[bin]] = histogram.get_sums(bin, output);
                non_missing = [non_missing[0] + gradients[bin], non_missing[1] + hessians[bin]];
                [suffix_gradients[bin], suffix_hessians[bin]] = non_missing;
            }
            let missing = histogram.get_sums(bin_count, output);
            let totals = [f64::from(non_missing[0] + missing[0]), f64::from(non_missing[1] + missing[1])];
            let evaluator = criterion
                .create_evaluator(totals, #[inline(always)] |value| f32x16::splat(simd, value as f32));
            let missing = [f32x16::splat(simd, missing[0]), f32x16::splat(simd, missing[1])];

            for (block, gains) in scratch.0[..block_count].iter_mut().enumerate() {
                let start = block * LANES;
                let origin = load_window(simd, &bin_positions.positions, start);
                // Sums over the bins strictly inside the ramp, with the distance from `origin` as the gate.
                let mut interior =
                    GatedGradientSums { gradient: zero, hessian: zero, squared_gate_hessian: zero };
                for width in 1..(bin_count - start).min(max_width + 1) {
                    let end = start + width;
                    let distance = load_window(simd, &bin_positions.positions, end) - origin;
                    if bin_positions.has_width(width) {
                        let scale = f32x16::splat(simd, 1.0) / distance;
                        let sums = GatedGradientSums {
                            gradient: interior.gradient * scale,
                            hessian: interior.hessian * scale,
                            squared_gate_hessian: interior.squared_gate_hessian * scale * scale,
                        }
                        .add_crisp_sums([
                            load_window(simd, &suffix_gradients, end),
                            load_window(simd, &suffix_hessians, end),
                        ]);
                        let gains = &mut gains[width];
                        for variant in 0..=usize::from(has_missing) {
                            let sums = if variant == 1 { sums.add_crisp_sums(missing) } else { sums };
                            let previous_gain = if output == 0 { zero } else { gains[variant].load(simd) };
                            gains[variant].store(previous_gain + evaluator.compute_gain(sums));
                            if scans_inverted {
                                gains[2 + variant].store(evaluator.compute_inverse_gain(sums));
                            }
                        }
                    }
                    let weighted_hessian = load_window(simd, &hessians, end) * distance;
                    interior.gradient += load_window(simd, &gradients, end) * distance;
                    interior.hessian += weighted_hessian;
                    interior.squared_gate_hessian += weighted_hessian * distance;
                }
            }
        }

        // Each lane keeps its best gain, and that ramp's width, variant and start packed into an integer.
        let lane_indices = f32x16::from_fn(simd, #[inline(always)] |lane| lane as f32);
        let (mut best_gains, mut best_codes) = (f32x16::splat(simd, f32::MIN), zero);
        let scanned_variants = [true, has_missing, scans_inverted, has_missing && scans_inverted];
        for (block, gains) in scratch.0[..block_count].iter().enumerate() {
            let start = block * LANES;
            let widths = 1..(bin_count - start).min(max_width + 1);
            for width in widths.filter(|&width| bin_positions.has_width(width)) {
                let is_in_range = lane_indices.simd_lt((bin_count - start - width) as f32);
                for (variant, is_scanned) in scanned_variants.into_iter().enumerate() {
                    if !is_scanned {
                        continue;
                    }
                    let mut gain = gains[width][variant].load(simd) + options.width_credits[width];
                    if let Some(is_feasible) = options.is_feasible {
                        let (mut lane_gains, missing_goes_right) = (SimdBlock::default(), variant & 1 == 1);
                        lane_gains.store(gain);
                        for (from, lane_gain) in (start..bin_count - width).zip(&mut lane_gains.0) {
                            if !is_feasible(from, from + width, missing_goes_right) {
                                *lane_gain = f32::MIN;
                            }
                        }
                        gain = lane_gains.load(simd);
                    }
                    let is_better = is_in_range & gain.simd_gt(best_gains);
                    best_gains = is_better.select(gain, best_gains);
                    let code = (width * VARIANT_COUNT + variant) * MAX_NUMERIC_BINS + start;
                    best_codes = is_better.select(lane_indices + code as f32, best_codes);
                }
            }
        }
        let gain = best_gains.reduce_max();
        // Ties go to the narrowest ramp, and then to the lowest.
        let tied_codes = best_gains.simd_eq(gain).select(best_codes, f32x16::splat(simd, f32::MAX));
        let code = tied_codes.reduce_min() as usize;
        let (from, width_and_variant) = (code % MAX_NUMERIC_BINS, code / MAX_NUMERIC_BINS);
        let (variant, width) = (width_and_variant % VARIANT_COUNT, width_and_variant / VARIANT_COUNT);
        let (missing_goes_right, is_inverted) = (variant & 1 == 1, variant >= 2);
        let ramp = BestRamp { gain, from, to: from + width, missing_goes_right, is_inverted };
        (gain > f32::MIN).then_some(ramp)
    }
}
