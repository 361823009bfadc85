//! The rates of stratified sampling, for the reader's sample and the learners' alike.

/// Together, the classes are guaranteed one sampled row in this many, divided evenly.
const RESERVED_ROW_RATIO: usize = 4;

/// The lowest inclusion probability per unit of weight for a class of total weight `class_weight`, in a
/// sample of `sample_size` rows. It replaces the overall rate where that would undersample a rare class.
pub fn compute_min_sampling_rate(sample_size: usize, class_count: usize, class_weight: f64) -> f64 {
    sample_size as f64 / (RESERVED_ROW_RATIO * class_count) as f64 / class_weight
}
