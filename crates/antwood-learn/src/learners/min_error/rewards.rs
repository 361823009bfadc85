//! Reduces row weights and misclassification costs to one problem: maximize the total reward.
//!
//! A row's reward for a class is its weight times the cost that predicting this class saves, relative to the
//! median cost over all classes. An error that costs more than the median has a negative reward, and zero
//! rewards are omitted. Rewards are integers, so that sums are exact in any order.

use crate::data::WeightedTargets;

/// The absolute rewards sum to at most 2 to this power.
const TOTAL_BITS: i32 = 60;

/// A tree collects `amount` if it predicts `class` for `row`.
#[derive(Clone, Copy, Default)]
pub struct ClassReward {
    pub row: u32,
    pub class: u32,
    pub amount: i64,
}

/// The rewards of the rows of `targets`, in order. `get_training_row` maps their indices to training rows.
pub fn compute_rewards(
    targets: &WeightedTargets,
    get_training_row: impl Fn(usize) -> usize,
) -> Vec<ClassReward> {
    let class_count = targets.class_count();
    let compute_savings = |actual: usize| -> Vec<(u32, f64)> {
        let costs = (0..class_count).map(|predicted| targets.target.cost(actual, predicted));
        let mut sorted_costs: Vec<f64> = costs.clone().collect();
        let median_cost = *sorted_costs.select_nth_unstable_by(class_count / 2, f64::total_cmp).1;
        (0..).zip(costs.map(|cost| median_cost - cost)).filter(|&(_, saving)| saving != 0.0).collect()
    };
    let savings: Vec<_> = (0..class_count).map(compute_savings).collect();
    let iter_amounts = || {
        targets.weights.iter().enumerate().flat_map(|(index, weight)| {
            savings[targets.get_class(index)]
                .iter()
                .map(move |&(class, saving)| (index, class, weight * saving))
        })
    };
    let total: f64 = iter_amounts().map(|(.., amount)| amount.abs()).sum();
    // Scaling by a power of two keeps integer weights in exact proportion.
    let total_exponent = (total.to_bits() >> 52) as i32 - 1022;
    let scale = 2_f64.powi((TOTAL_BITS - total_exponent).min(1000));
    iter_amounts()
        .map(|(index, class, amount)| ClassReward {
            row: get_training_row(index) as u32,
            class,
            amount: (amount * scale).round() as i64,
        })
        .collect()
}

/// The maximum difference that rounding can introduce between two equal costs.
pub fn compute_rounding_tolerance(rewards: &[ClassReward]) -> i64 {
    rewards.len() as i64 + (1 << (TOTAL_BITS - 51))
}

/// The sums of the rewards of some rows.
#[derive(Clone)]
pub struct ClassTotals {
    pub by_class: Vec<i64>,
    /// The sum of the positive rewards, which a tree without errors would collect.
    pub max_reward: i64,
}

impl ClassTotals {
    pub fn new(class_count: usize) -> Self {
        Self { by_class: vec![0; class_count], max_reward: 0 }
    }

    pub fn class_count(&self) -> usize {
        self.by_class.len()
    }

    #[inline]
    pub fn add_reward(&mut self, reward: &ClassReward) {
        self.by_class[reward.class as usize] += reward.amount;
        self.max_reward += reward.amount.max(0);
    }

    /// The totals of the rows that are not in `subset`.
    pub fn subtract(&self, subset: &Self) -> Self {
        let by_class = self.by_class.iter().zip(&subset.by_class).map(|(total, part)| total - part).collect();
        Self { by_class, max_reward: self.max_reward - subset.max_reward }
    }
}
