//! The class statistics for each value of an attribute: entropy, purity and majority class in one pass.

use std::sync::LazyLock;

use super::attribute::Attribute;
use super::partition::{Case, Partition, iter_class_runs};

/// `score` as an integer, so that scores which agree to nine decimals compare equal.
pub fn quantize_score(score: f64) -> i64 {
    (score * 1e9).round() as i64
}

/// `weight × log2(weight)`. A block's entropy times its weight is this term for the block, minus the sum of
/// the terms for its classes.
#[inline]
pub fn compute_x_log2_x(weight: f64) -> f64 {
    fn compute_directly(weight: f64) -> f64 {
        if weight > 0.0 { weight * libm::log2(weight) } else { 0.0 }
    }
    // Most blocks are a few rows of weight 1.
    static LOOKUP_TABLE: LazyLock<[f64; 256]> =
        LazyLock::new(|| std::array::from_fn(|count| compute_directly(count as f64)));
    let count = weight as u8;
    if f64::from(count) == weight { LOOKUP_TABLE[usize::from(count)] } else { compute_directly(weight) }
}

/// A summary of the class distribution of some cases.
#[derive(Clone, Copy, Debug, Default)]
pub struct ClassStatistics {
    pub weight: f64,
    /// The class of maximum weight. A tie goes to the first.
    pub majority_class: u32,
    pub majority_weight: f64,
    class_count: u32,
    /// The sum of [`compute_x_log2_x`] over the classes, except the one that was added last.
    earlier_term_sum: f64,
    last_class_weight: f64,
}

impl ClassStatistics {
    /// `cases` must be in class order.
    pub fn from_cases(cases: &[Case]) -> Self {
        let mut statistics = Self::default();
        for run in iter_class_runs(cases) {
            statistics.add_class(run[0].class, run.iter().map(|case| case.weight).sum());
        }
        statistics
    }

    #[inline]
    fn add_class(&mut self, class: u32, weight: f64) {
        self.earlier_term_sum += compute_x_log2_x(self.last_class_weight);
        self.last_class_weight = weight;
        self.weight += weight;
        self.class_count += 1;
        if weight > self.majority_weight {
            (self.majority_class, self.majority_weight) = (class, weight);
        }
    }

    pub fn is_pure(&self) -> bool {
        self.class_count <= 1
    }

    /// The weight that predicting the majority class misclassifies.
    pub fn get_error_weight(&self) -> f64 {
        self.weight - self.majority_weight
    }

    /// The class entropy in bits, times the weight.
    #[inline]
    pub fn compute_weighted_entropy(&self) -> f64 {
        if self.is_pure() {
            0.0
        } else {
            compute_x_log2_x(self.weight) - self.earlier_term_sum - compute_x_log2_x(self.last_class_weight)
        }
    }
}

/// Reusable buffers for counting classes by code, in time that is linear in the number of cases and
/// independent of the number of codes.
#[derive(Default)]
pub struct ContingencyCounter {
    codes: Vec<u32>,
    /// By code. All are empty between blocks.
    statistics: Vec<ClassStatistics>,
    /// By code, the weight in the current class.
    class_weights: Vec<f64>,
    /// The distinct codes so far in the current block, and in its current class.
    block_codes: Vec<u32>,
    class_codes: Vec<u32>,
}

impl ContingencyCounter {
    /// Calls `visit` with the statistics of each block that refining `partition` by `attribute` would give.
    #[inline]
    pub fn visit_refined_blocks(
        &mut self,
        partition: &Partition,
        attribute: &Attribute,
        mut visit: impl FnMut(&ClassStatistics),
    ) {
        let Self { codes, statistics, class_weights, block_codes, class_codes } = self;
        let code_count = attribute.code_count().max(statistics.len());
        statistics.resize(code_count, ClassStatistics::default());
        class_weights.resize(code_count, 0.0);
        block_codes.resize(code_count + 1, 0);
        class_codes.resize(code_count + 1, 0);
        attribute.gather_codes(partition.cases(), codes);
        let mut codes = codes.iter();
        // Each code is always written to its list, but counted only if new, to avoid an unpredictable branch.
        for block in partition.iter_blocks() {
            let mut block_code_count = 0;
            for run in iter_class_runs(block) {
                let mut class_code_count = 0;
                for (case, &code) in run.iter().zip(&mut codes) {
                    class_codes[class_code_count] = code;
                    class_code_count += usize::from(class_weights[code as usize] == 0.0);
                    class_weights[code as usize] += case.weight;
                }
                for &code in &class_codes[..class_code_count] {
                    let code_statistics = &mut statistics[code as usize];
                    block_codes[block_code_count] = code;
                    block_code_count += usize::from(code_statistics.class_count == 0);
                    code_statistics
                        .add_class(run[0].class, std::mem::take(&mut class_weights[code as usize]));
                }
            }
            for &code in &block_codes[..block_code_count] {
                visit(&std::mem::take(&mut statistics[code as usize]));
            }
        }
    }
}
