//! Split conditions, their gain, and the choice of thresholds, level subsets and term labels.

mod condition;
mod gain;
mod level_subsets;
mod term_labels;
mod thresholds;

pub use condition::{Condition, get_term_monotonic_sign};
pub use gain::{Criterion, GainEvaluator, GatedGradientSums};
pub use level_subsets::LevelSubsetFinder;
pub use term_labels::{get_antonyms, label_ramp_sides};
pub use thresholds::{ThresholdInterval, ThresholdRounder, get_decimal_exponent, round_to_power_of_ten};
