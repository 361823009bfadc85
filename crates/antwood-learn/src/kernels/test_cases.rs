//! Random inputs for testing a kernel on every instruction set that this processor supports.

use std::ops::Range;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{RowVector, SimdDispatcher};

/// Sizes on both sides of a block, a word of a bit set and a tile.
const ROW_COUNTS: [usize; 6] = [1, 16, 37, 130, 531, 4200];

#[derive(Clone)]
pub struct TestCase {
    pub dispatcher: SimdDispatcher,
    pub row_count: usize,
    pub rng: ChaCha8Rng,
}

pub fn iter_test_cases() -> impl Iterator<Item = TestCase> {
    SimdDispatcher::detect_all().into_iter().flat_map(|dispatcher| {
        ROW_COUNTS.map(|row_count| TestCase {
            dispatcher,
            row_count,
            rng: ChaCha8Rng::seed_from_u64(row_count as u64),
        })
    })
}

impl TestCase {
    pub fn generate_vector(&mut self, range: Range<f32>) -> RowVector {
        RowVector::from_values((0..self.row_count).map(|_| self.rng.random_range(range.clone())))
    }

    pub fn generate_vectors(&mut self, count: usize, range: Range<f32>) -> Vec<RowVector> {
        (0..count).map(|_| self.generate_vector(range.clone())).collect()
    }

    /// Values from 0 to 1, a third of them at each end.
    pub fn generate_gate(&mut self) -> RowVector {
        let values = self.generate_vector(-1.0..2.0);
        RowVector::from_values(values[..self.row_count].iter().map(|value| value.clamp(0.0, 1.0)))
    }

    pub fn create_zeros(&self) -> RowVector {
        RowVector::filled(self.row_count, 0.0)
    }

    pub fn sum_rows(&self, get_value: impl Fn(usize) -> f64) -> f64 {
        (0..self.row_count).map(get_value).sum()
    }
}

#[track_caller]
pub fn assert_close(actual: impl Into<f64>, expected: impl Into<f64>, tolerance: f64) {
    let (actual, expected) = (actual.into(), expected.into());
    assert!(
        (actual - expected).abs() <= tolerance * (1.0 + expected.abs()),
        "expected {expected}, got {actual}"
    );
}

/// The element at `row` of each of `vectors`.
pub fn get_row(vectors: &[RowVector], row: usize) -> Vec<f64> {
    vectors.iter().map(|vector| f64::from(vector[row])).collect()
}
