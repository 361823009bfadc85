//! The objective of both shapes, and all its constants. In nats, it is
//!
//! ```text
//! (loss + L2 penalty) / dispersion  +  Σ over conditions (condition penalty + noise × description length)
//! ```
//!
//! The loss is measured against the labels, or against their mixture with a teacher's predictions.

use std::sync::LazyLock;

use crate::options::FitOptions;

/// The default of the option `l2_regularization`, in rows.
const DEFAULT_L2_REGULARIZATION: f64 = 0.5;
/// The factor on that for an alternating tree, whose wide ramps need large coefficients.
const COEFFICIENT_L2_FACTOR: f64 = 0.05;
/// The default of the option `condition_penalty`, in nats.
const DEFAULT_CONDITION_PENALTY: f64 = 0.3;
/// The description length of a condition's values, to which those of its column and its test are added.
const VALUE_DESCRIPTION_LENGTH: f64 = 2.0;
/// The noise in a teacher's targets, relative to that in the labels.
pub const TEACHER_NOISE: f64 = 0.03;
/// The same among many levels, each of which a teacher estimates from few rows. It applies to the part of a
/// test's description length that exceeds [`SHORT_DESCRIPTION_LENGTH`].
const LEVEL_NOISE: f64 = 0.6;
/// About the description length of a threshold.
const SHORT_DESCRIPTION_LENGTH: f64 = 3.5;
/// What a misclassified row adds to a tree's log loss, times the square of the teacher's skill. Where classes
/// are nearly separable, log loss alone spends conditions on probabilities and gives up accuracy.
const MAX_ERROR_PENALTY: f64 = 2.5;
/// The labels' fraction in the targets, times the square root of the teacher's skill.
pub const MAX_LABEL_FRACTION: f64 = 0.5;
/// The held-out nats by which a teacher must beat a small tree and a constant, to be used.
pub const MIN_TEACHER_ADVANTAGE: f64 = 4.0;
/// The maximum increase in loss, in nats, that a rounder number may cause.
pub const ROUNDING_TOLERANCE: f64 = 0.3;

#[derive(Clone, Copy, Debug)]
pub struct Objective {
    /// In units of loss.
    pub l2_regularization: f64,
    /// In nats, as are the other penalties.
    pub condition_penalty: f64,
    /// What a misclassified row adds to the loss of a tree.
    pub error_penalty: f64,
    /// The factor on description lengths. On labels it is 1: the best of n conditions gains about ln n on
    /// pure noise.
    pub noise: f64,
    /// The part of a description length that all conditions share.
    base_description_length: f64,
    /// The amount of loss that equals one nat.
    pub dispersion: f64,
}

impl Objective {
    /// The objective for labels, on `column_count` columns.
    pub fn new(options: &FitOptions, column_count: usize, dispersion: f64) -> Self {
        Self {
            l2_regularization: options.l2_regularization.unwrap_or(DEFAULT_L2_REGULARIZATION) * dispersion,
            condition_penalty: options.condition_penalty.unwrap_or(DEFAULT_CONDITION_PENALTY),
            error_penalty: 0.0,
            noise: 1.0,
            base_description_length: VALUE_DESCRIPTION_LENGTH + libm::log(column_count.max(1) as f64),
            dispersion,
        }
    }

    /// The objective for the targets of a teacher that has this `skill`.
    pub fn for_teacher_targets(self, skill: f64) -> Self {
        Self { noise: TEACHER_NOISE, error_penalty: MAX_ERROR_PENALTY * skill * skill, ..self }
    }

    pub fn with_noise(self, noise: f64) -> Self {
        Self { noise, ..self }
    }

    pub fn with_l2_regularization(self, l2_regularization: f64) -> Self {
        Self { l2_regularization, ..self }
    }

    /// The objective of an alternating tree.
    pub fn for_coefficients(self) -> Self {
        self.with_l2_regularization(self.l2_regularization * COEFFICIENT_L2_FACTOR)
    }

    /// For a condition whose test has this `description_length`.
    fn compute_penalty(&self, description_length: f64) -> f64 {
        let excess_length = (description_length - SHORT_DESCRIPTION_LENGTH).max(0.0);
        self.condition_penalty
            + self.noise * (self.base_description_length + description_length - excess_length)
            + self.noise.max(LEVEL_NOISE) * excess_length
    }

    /// For widening a tree's threshold into a ramp, which prints one more value.
    pub fn compute_widening_penalty(&self) -> f64 {
        self.condition_penalty / 2.0 + self.noise * VALUE_DESCRIPTION_LENGTH
    }

    /// How much lower the penalty of a ramp of `width` is than that of a crisp threshold. A wider ramp has
    /// fewer distinct positions.
    pub fn compute_ramp_width_credit(&self, width: usize) -> f64 {
        self.noise * get_ln(width.max(1))
    }

    /// For a ramp over `width` of a column's `bin_count` bins. A crisp threshold has width 1.
    pub fn compute_ramp_penalty(&self, bin_count: usize, width: usize) -> f64 {
        self.compute_penalty(get_ln(bin_count.max(2) - 1)) - self.compute_ramp_width_credit(width)
    }

    /// For a subset of `subset_size` out of `level_count` levels.
    pub fn compute_subset_penalty(&self, subset_size: usize, level_count: usize) -> f64 {
        let ln_subset_count = get_ln_factorial(level_count)
            - get_ln_factorial(subset_size)
            - get_ln_factorial(level_count - subset_size);
        // Two levels have one split, whichever of them is in the subset.
        self.compute_penalty(if level_count <= 2 { 0.0 } else { ln_subset_count })
    }

    /// The minimum difference in the objective that exceeds rounding error, for rows of `total_weight`.
    pub fn compute_tolerance(total_weight: f64) -> f64 {
        1e-3 + 1e-6 * total_weight
    }
}

fn get_ln(count: usize) -> f64 {
    get_ln_factorial(count) - get_ln_factorial(count - 1)
}

fn get_ln_factorial(count: usize) -> f64 {
    static TABLE: LazyLock<[f64; 257]> = LazyLock::new(|| std::array::from_fn(compute_ln_factorial));
    TABLE.get(count).copied().unwrap_or_else(|| compute_ln_factorial(count))
}

fn compute_ln_factorial(count: usize) -> f64 {
    libm::lgamma(count as f64 + 1.0)
}
