//! Linear combinations, dot products and Gram matrices of row vectors, for scores and Newton steps.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;
use rayon::prelude::*;

use super::{RowVector, SimdBlock, SimdDispatcher, kernel};

/// Blocks per tile, so that one tile of every vector stays in the L1 cache.
const TILE_BLOCKS: usize = 32;
/// The minimum number of blocks that justifies a task on another thread.
const MIN_BLOCKS_PER_TASK: usize = 6000;

/// The number of parallel tasks for a computation that reads `block_count` blocks. No result depends on it.
fn choose_task_count(block_count: usize) -> usize {
    if block_count < 2 * MIN_BLOCKS_PER_TASK {
        1
    } else {
        rayon::current_num_threads().min(block_count / MIN_BLOCKS_PER_TASK)
    }
}

impl SimdDispatcher {
    /// `sum = Σ coefficients[i] × vectors[i]`.
    pub fn compute_linear_combination(
        self,
        vectors: &[&RowVector],
        coefficients: &[f64],
        sum: &mut RowVector,
    ) {
        match choose_task_count(vectors.len() * sum.blocks.len()) {
            1 => self.combine_chunk(vectors, coefficients, 0, &mut sum.blocks),
            task_count => {
                let chunk_length = sum.blocks.len().div_ceil(task_count);
                sum.blocks.par_chunks_mut(chunk_length).enumerate().for_each(|(index, chunk)| {
                    self.combine_chunk(vectors, coefficients, index * chunk_length, chunk);
                });
            }
        }
    }

    /// `products[i] = vectors[i] · other`.
    pub fn compute_dot_products(self, vectors: &[&RowVector], other: &RowVector, products: &mut [f64]) {
        match choose_task_count(vectors.len() * other.blocks.len()) {
            1 => self.compute_dot_products_serially(vectors, other, products),
            task_count => {
                let chunk_length = vectors.len().div_ceil(task_count).next_multiple_of(4);
                let chunks = vectors.par_chunks(chunk_length).zip(products.par_chunks_mut(chunk_length));
                chunks.for_each(|(vectors, products)| {
                    self.compute_dot_products_serially(vectors, other, products);
                });
            }
        }
    }
}

kernel! {
    /// The chunk of a linear combination that begins at `start_block`.
    fn combine_chunk(
        simd,
        vectors: &[&RowVector],
        coefficients: &[f64],
        start_block: usize,
        chunk: &mut [SimdBlock],
    ) {
        let (groups, remainder) = chunk.as_chunks_mut::<4>();
        let remainder_start = start_block + groups.len() * 4;
        for (index, group) in groups.iter_mut().enumerate() {
            combine_blocks(simd, vectors, coefficients, start_block + index * 4, group);
        }
        for (index, block) in remainder.iter_mut().enumerate() {
            combine_blocks(simd, vectors, coefficients, remainder_start + index, std::array::from_mut(block));
        }
    }
}

#[inline(always)]
fn combine_blocks<S: Simd, const N: usize>(
    simd: S,
    vectors: &[&RowVector],
    coefficients: &[f64],
    start_block: usize,
    output: &mut [SimdBlock; N],
) {
    let mut sums = [f32x16::splat(simd, 0.0); N];
    for (vector, &coefficient) in vectors.iter().zip(coefficients) {
        for (sum, block) in sums.iter_mut().zip(&vector.blocks[start_block..start_block + N]) {
            *sum += block.load(simd) * coefficient as f32;
        }
    }
    for (block, sum) in output.iter_mut().zip(sums) {
        block.store(sum);
    }
}

kernel! {
    /// `sum += factor × vector`.
    pub fn add_scaled(simd, vector: &RowVector, factor: f32, sum: &mut RowVector) {
        for (sum, block) in sum.blocks.iter_mut().zip(&vector.blocks) {
            sum.store(sum.load(simd) + block.load(simd) * factor);
        }
    }
}

kernel! {
    /// `product[row] = left[row] × right[row]`. Resizes `product`.
    pub fn multiply_elementwise(simd, left: &RowVector, right: &RowVector, product: &mut RowVector) {
        product.blocks.resize(left.blocks.len(), SimdBlock::default());
        for ((product, left), right) in product.blocks.iter_mut().zip(&left.blocks).zip(&right.blocks) {
            product.store(left.load(simd) * right.load(simd));
        }
    }
}

kernel! {
    /// `products[i] = vectors[i] · other`, on one thread.
    fn compute_dot_products_serially(simd, vectors: &[&RowVector], other: &RowVector, products: &mut [f64]) {
        products.fill(0.0);
        for (tile, other) in other.blocks.chunks(8 * TILE_BLOCKS).enumerate() {
            for (vectors, products) in vectors.chunks(4).zip(products.chunks_mut(4)) {
                let sums = compute_four_dot_products(simd, vectors, tile * 8 * TILE_BLOCKS, other);
                for (product, sum) in products.iter_mut().zip(sums) {
                    *product += f64::from(sum.reduce_sum());
                }
            }
        }
    }
}

/// Four independent accumulators hide the latency of each. With fewer `vectors`, the last is repeated.
#[inline(always)]
fn compute_four_dot_products<S: Simd>(
    simd: S,
    vectors: &[&RowVector],
    start_block: usize,
    other: &[SimdBlock],
) -> [f32x16<S>; 4] {
    let get_tile =
        |index: usize| &vectors[index.min(vectors.len() - 1)].blocks[start_block..start_block + other.len()];
    let tiles = [get_tile(0), get_tile(1), get_tile(2), get_tile(3)];
    let mut sums = [f32x16::splat(simd, 0.0); 4];
    for (block, other) in other.iter().enumerate() {
        let other = other.load(simd);
        for (sum, tile) in sums.iter_mut().zip(tiles) {
            *sum += tile[block].load(simd) * other;
        }
    }
    sums
}

/// Scratch space for [`SimdDispatcher::compute_gram_matrix`]: per-lane sums of the packed lower triangle.
#[derive(Default)]
pub struct GramScratch(Vec<SimdBlock>);

kernel! {
    /// Fills the square `matrix` with `Σ vectors[i] × vectors[j] × weights`, summed over the rows.
    pub fn compute_gram_matrix(
        simd,
        vectors: &[&RowVector],
        weights: &RowVector,
        scratch: &mut GramScratch,
        matrix: &mut Vec<f64>,
    ) {
        let size = vectors.len();
        let get_row_offset = |i: usize| i * (i + 1) / 2;
        scratch.0.clear();
        scratch.0.resize(get_row_offset(size), SimdBlock::default());
        let mut weighted = [SimdBlock::default(); TILE_BLOCKS];
        for (tile, weights) in weights.blocks.chunks(TILE_BLOCKS).enumerate() {
            let (weighted, start_block) = (&mut weighted[..weights.len()], tile * TILE_BLOCKS);
            for (i, vector) in vectors.iter().enumerate() {
                let blocks = &vector.blocks[start_block..];
                for ((weighted, weight), block) in weighted.iter_mut().zip(weights).zip(blocks) {
                    weighted.store(weight.load(simd) * block.load(simd));
                }
                let triangle_row = &mut scratch.0[get_row_offset(i)..][..=i];
                for (others, totals) in vectors[..=i].chunks(4).zip(triangle_row.chunks_mut(4)) {
                    let sums = compute_four_dot_products(simd, others, start_block, weighted);
                    for (total, sum) in totals.iter_mut().zip(sums) {
                        total.store(total.load(simd) + sum);
                    }
                }
            }
        }
        matrix.resize(size * size, 0.0);
        for i in 0..size {
            for j in 0..=i {
                let total = f64::from(scratch.0[get_row_offset(i) + j].load(simd).reduce_sum());
                (matrix[i * size + j], matrix[j * size + i]) = (total, total);
            }
        }
    }
}
