//! The SIMD kernel of the depth-two solver: the best split of each child, for 32 root splits at once.
//!
//! Each root split has a lane. One pass over a node ordering adds every reward to the lanes of the root
//! splits that it passes, and the failing side's sums follow by subtraction. All sums are integers, so the
//! result is the same on every processor. In a pair of values, side 0 fails the root split and side 1 passes.

use fearless_simd::prelude::*;
use fearless_simd::{Level, i16x32, mask16x32};

use super::node_data::{Entry, NodeData};

pub const LANE_COUNT: usize = 32;
/// The maximum number of classes that a scan distinguishes.
pub const MAX_CLASSES: usize = 32;

/// A reward in 16 bits. The absolute amounts at a node must sum to less than 2^15.
#[derive(Clone, Copy, Default)]
pub struct QuantizedReward {
    /// A bit for each root split that it passes.
    pub lane_mask: u32,
    /// With two classes, it is negated for class 0.
    pub amount: i16,
    pub class: u8,
    /// Whether the original reward is positive.
    pub is_positive: bool,
}

/// By lane, the reward that one child of the root split collects.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LaneScores {
    /// If it made no errors.
    pub max_reward: [i16; LANE_COUNT],
    /// As a leaf.
    pub leaf_reward: [i16; LANE_COUNT],
    /// With at most one split.
    pub split_reward: [i16; LANE_COUNT],
    /// The node ordering of that split, modulo 2^16.
    pub split_ordering: [i16; LANE_COUNT],
}

/// The prefix lengths at which a scan tries to split each node ordering.
#[derive(Default)]
pub struct CandidatePositions {
    lengths: Vec<u32>,
    /// By node ordering, the end of its range in `lengths`.
    ends: Vec<usize>,
}

impl CandidatePositions {
    /// Positions at least `stride` entries apart, and the end, of each of the first `ordering_count` node
    /// orderings. None is inside a run of rewards of one class and sign, since one end of the run is as good.
    pub fn new(data: &NodeData, rewards: &[QuantizedReward], ordering_count: usize, stride: usize) -> Self {
        let mut lengths = Vec::with_capacity(data.entry_count() / stride + ordering_count);
        let mut ends = Vec::new();
        let get_label = |entry: &Entry| {
            let reward = &rewards[entry.reward_index as usize];
            (reward.class, reward.is_positive)
        };
        for entries in (0..ordering_count).map(|node_ordering| data.get_entries(node_ordering)) {
            let mut length = stride;
            let last_rank = entries[entries.len() - 1].rank;
            while length < entries.len() && entries[length - 1].rank != last_rank {
                let current = &entries[length - 1];
                let has_same_rank = |entry: &&Entry| entry.rank == current.rank;
                let has_same_label = |entry: &&Entry| get_label(entry) == get_label(current);
                length += entries[length..].iter().take_while(has_same_rank).count();
                if entries[..length]
                    .iter()
                    .rev()
                    .take_while(has_same_rank)
                    .all(|entry| has_same_label(&entry))
                {
                    let run_end = length + entries[length..].iter().take_while(has_same_label).count();
                    let Some(next) = entries.get(run_end) else { break };
                    length = run_end
                        - entries[..run_end].iter().rev().take_while(|entry| entry.rank == next.rank).count();
                }
                lengths.push(length as u32);
                length += stride;
            }
            lengths.push(entries.len() as u32);
            ends.push(lengths.len());
        }
        Self { lengths, ends }
    }

    fn iter_by_ordering(&self) -> impl Iterator<Item = &[u32]> {
        self.ends.iter().scan(0, |start, &end| Some(&self.lengths[std::mem::replace(start, end)..end]))
    }
}

/// The scores of the failing child and of the passing child of each lane's root split.
pub fn scan_lanes(
    simd_level: Level,
    data: &NodeData,
    positions: &CandidatePositions,
    rewards: &[QuantizedReward],
    class_count: usize,
) -> [LaneScores; 2] {
    fearless_simd::dispatch!(simd_level, simd => match class_count {
        ..=2 => scan_orderings(simd, data, positions, rewards, BinaryAccumulator::new(simd, rewards)),
        _ => scan_orderings(simd, data, positions, rewards, MulticlassAccumulator::new(simd, rewards, class_count)),
    })
}

/// Sums rewards by lane. Both methods return a vector for each side.
trait RewardAccumulator<S: Simd> {
    fn compute_leaf_rewards(&self) -> [i16x32<S>; 2];

    /// The maximum reward of a split of `entries` at one of `lengths`.
    fn compute_split_rewards(
        &mut self,
        simd: S,
        entries: &[Entry],
        lengths: &[u32],
        rewards: &[QuantizedReward],
    ) -> [i16x32<S>; 2];
}

#[inline(always)]
fn scan_orderings<S: Simd>(
    simd: S,
    data: &NodeData,
    positions: &CandidatePositions,
    rewards: &[QuantizedReward],
    mut accumulator: impl RewardAccumulator<S>,
) -> [LaneScores; 2] {
    let leaf_rewards = accumulator.compute_leaf_rewards();
    let (mut best_rewards, mut best_orderings) = (leaf_rewards, [i16x32::splat(simd, 0); 2]);
    for (node_ordering, lengths) in positions.iter_by_ordering().enumerate() {
        let split_rewards =
            accumulator.compute_split_rewards(simd, data.get_entries(node_ordering), lengths, rewards);
        for side in 0..2 {
            let is_better = split_rewards[side].simd_gt(best_rewards[side]);
            best_orderings[side] =
                is_better.select(i16x32::splat(simd, node_ordering as i16), best_orderings[side]);
            best_rewards[side] = best_rewards[side].max(split_rewards[side]);
        }
    }
    let (mut passing_sum, mut total) = (i16x32::splat(simd, 0), 0);
    for reward in rewards {
        let positive_amount = reward.amount.abs() * i16::from(reward.is_positive);
        passing_sum = add_to_lanes(simd, passing_sum, reward.lane_mask, positive_amount);
        total += positive_amount;
    }
    let max_rewards = [-passing_sum + total, passing_sum];
    let mut scores = [LaneScores::default(); 2];
    for side in 0..2 {
        scores[side] = LaneScores {
            max_reward: max_rewards[side].to_array(),
            leaf_reward: leaf_rewards[side].to_array(),
            split_reward: best_rewards[side].to_array(),
            split_ordering: best_orderings[side].to_array(),
        };
    }
    scores
}

#[inline(always)]
fn add_to_lanes<S: Simd>(simd: S, sums: i16x32<S>, lane_mask: u32, amount: i16) -> i16x32<S> {
    mask16x32::from_bitmask(simd, lane_mask.into()).select(sums + amount, sums)
}

/// With two classes only the *margin* matters: the reward of class 1 minus that of class 0. The best split
/// is at the prefix of maximum or minimum margin.
struct BinaryAccumulator<S: Simd> {
    /// By side, the reward of class 0.
    base_rewards: [i16x32<S>; 2],
    /// By side.
    margins: [i16x32<S>; 2],
}

impl<S: Simd> BinaryAccumulator<S> {
    #[inline(always)]
    fn new(simd: S, rewards: &[QuantizedReward]) -> Self {
        let zero = i16x32::splat(simd, 0);
        let (mut passing_base, mut passing_margin, mut total_base, mut total_margin) = (zero, zero, 0, 0);
        for &QuantizedReward { lane_mask, amount, class, .. } in rewards {
            let base_amount = amount * (i16::from(class) - 1);
            passing_base = add_to_lanes(simd, passing_base, lane_mask, base_amount);
            passing_margin = add_to_lanes(simd, passing_margin, lane_mask, amount);
            (total_base, total_margin) = (total_base + base_amount, total_margin + amount);
        }
        Self {
            base_rewards: [-passing_base + total_base, passing_base],
            margins: [-passing_margin + total_margin, passing_margin],
        }
    }
}

impl<S: Simd> RewardAccumulator<S> for BinaryAccumulator<S> {
    #[inline(always)]
    fn compute_leaf_rewards(&self) -> [i16x32<S>; 2] {
        [self.base_rewards[0] + self.margins[0].max(0), self.base_rewards[1] + self.margins[1].max(0)]
    }

    #[inline(always)]
    fn compute_split_rewards(
        &mut self,
        simd: S,
        entries: &[Entry],
        lengths: &[u32],
        rewards: &[QuantizedReward],
    ) -> [i16x32<S>; 2] {
        let zero = i16x32::splat(simd, 0);
        let (mut max_margins, mut min_margins) = ([zero; 2], [zero; 2]);
        let (mut passing_margin, mut total_margin, mut start) = (zero, 0, 0);
        for &length in lengths {
            for entry in &entries[start..length as usize] {
                let reward = &rewards[entry.reward_index as usize];
                passing_margin = add_to_lanes(simd, passing_margin, reward.lane_mask, reward.amount);
                total_margin += reward.amount;
            }
            start = length as usize;
            let failing_margin = i16x32::splat(simd, total_margin) - passing_margin;
            max_margins = [max_margins[0].max(failing_margin), max_margins[1].max(passing_margin)];
            min_margins = [min_margins[0].min(failing_margin), min_margins[1].min(passing_margin)];
        }
        let mut split_rewards = self.base_rewards;
        for side in 0..2 {
            split_rewards[side] += max_margins[side].max(self.margins[side] - min_margins[side]);
        }
        split_rewards
    }
}

struct MulticlassAccumulator<S: Simd> {
    class_count: usize,
    /// By class and side, the sum of all rewards.
    totals: [[i16x32<S>; 2]; MAX_CLASSES],
    /// By class, the sum over the current prefix on the passing side, and on both sides.
    passing_prefix_sums: [i16x32<S>; MAX_CLASSES],
    prefix_sums: [i16; MAX_CLASSES],
}

impl<S: Simd> MulticlassAccumulator<S> {
    #[inline(always)]
    fn new(simd: S, rewards: &[QuantizedReward], class_count: usize) -> Self {
        let zero = i16x32::splat(simd, 0);
        let mut accumulator = Self {
            class_count,
            totals: [[zero; 2]; MAX_CLASSES],
            passing_prefix_sums: [zero; MAX_CLASSES],
            prefix_sums: [0; MAX_CLASSES],
        };
        for reward in rewards {
            accumulator.add_reward(simd, reward);
        }
        for class in 0..class_count {
            let passing_sum = accumulator.passing_prefix_sums[class];
            accumulator.totals[class] = [-passing_sum + accumulator.prefix_sums[class], passing_sum];
        }
        accumulator
    }

    #[inline(always)]
    fn add_reward(&mut self, simd: S, reward: &QuantizedReward) {
        let class = usize::from(reward.class) % MAX_CLASSES;
        self.passing_prefix_sums[class] =
            add_to_lanes(simd, self.passing_prefix_sums[class], reward.lane_mask, reward.amount);
        self.prefix_sums[class] += reward.amount;
    }
}

impl<S: Simd> RewardAccumulator<S> for MulticlassAccumulator<S> {
    #[inline(always)]
    fn compute_leaf_rewards(&self) -> [i16x32<S>; 2] {
        let mut best = self.totals[0];
        for totals in &self.totals[1..self.class_count] {
            best = [best[0].max(totals[0]), best[1].max(totals[1])];
        }
        best
    }

    #[inline(always)]
    fn compute_split_rewards(
        &mut self,
        simd: S,
        entries: &[Entry],
        lengths: &[u32],
        rewards: &[QuantizedReward],
    ) -> [i16x32<S>; 2] {
        let min_rewards = [i16x32::splat(simd, i16::MIN); 2];
        self.passing_prefix_sums[..self.class_count].fill(i16x32::splat(simd, 0));
        self.prefix_sums.fill(0);
        let (mut best, mut start) = (min_rewards, 0);
        for &length in lengths {
            for entry in &entries[start..length as usize] {
                self.add_reward(simd, &rewards[entry.reward_index as usize]);
            }
            start = length as usize;
            let (mut prefix_best, mut suffix_best) = (min_rewards, min_rewards);
            for class in 0..self.class_count.min(MAX_CLASSES) {
                let passing_sum = self.passing_prefix_sums[class];
                let sums = [i16x32::splat(simd, self.prefix_sums[class]) - passing_sum, passing_sum];
                for side in 0..2 {
                    prefix_best[side] = prefix_best[side].max(sums[side]);
                    suffix_best[side] = suffix_best[side].max(self.totals[class][side] - sums[side]);
                }
            }
            best =
                [best[0].max(prefix_best[0] + suffix_best[0]), best[1].max(prefix_best[1] + suffix_best[1])];
        }
        best
    }
}
