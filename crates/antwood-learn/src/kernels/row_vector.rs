//! Per-row values in aligned blocks of single-precision lanes.

use std::ops::{Deref, DerefMut};

use bytemuck::{Pod, Zeroable};
use fearless_simd::f32x16;
use fearless_simd::prelude::*;

/// The number of rows that a kernel processes at once.
pub const LANES: usize = 16;

/// A value for each of [`LANES`] rows, aligned to a cache line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct SimdBlock(pub(super) [f32; LANES]);

impl SimdBlock {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> f32x16<S> {
        f32x16::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, value: f32x16<S>) {
        value.store_array(&mut self.0);
    }
}

/// A value for each row, padded to complete blocks. Padding rows have weight 0, so they affect no sum.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RowVector {
    pub blocks: Vec<SimdBlock>,
}

impl RowVector {
    pub fn filled(row_count: usize, value: f32) -> Self {
        Self { blocks: vec![SimdBlock([value; LANES]); row_count.div_ceil(LANES)] }
    }

    pub fn from_values(values: impl ExactSizeIterator<Item = f32>) -> Self {
        let mut vector = Self::filled(values.len(), 0.0);
        vector.iter_mut().zip(values).for_each(|(element, value)| *element = value);
        vector
    }

    /// Copies `other`, reusing the allocation.
    pub fn copy_from(&mut self, other: &Self) {
        self.blocks.clone_from(&other.blocks);
    }

    pub fn sum(&self) -> f64 {
        let mut sums = [0.0; LANES];
        for block in &self.blocks {
            sums.iter_mut().zip(block.0).for_each(|(sum, value)| *sum += f64::from(value));
        }
        sums.iter().sum()
    }
}

impl Deref for RowVector {
    type Target = [f32];

    fn deref(&self) -> &[f32] {
        bytemuck::cast_slice(&self.blocks)
    }
}

impl DerefMut for RowVector {
    fn deref_mut(&mut self) -> &mut [f32] {
        bytemuck::cast_slice_mut(&mut self.blocks)
    }
}

/// The first and second derivative of each row's weighted loss, per output.
#[derive(Clone, Debug)]
pub struct Derivatives {
    pub gradients: Vec<RowVector>,
    pub hessians: Vec<RowVector>,
}

impl Derivatives {
    pub fn new(row_count: usize, output_count: usize) -> Self {
        let zeros = vec![RowVector::filled(row_count, 0.0); output_count];
        Self { gradients: zeros.clone(), hessians: zeros }
    }
}
