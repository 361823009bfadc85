//! Finds the best trees of depth at most two.
//!
//! A [`ThresholdSearch`] proposes root splits in batches, and [`scan_lanes`] scores each batch with 16-bit
//! rewards. That selects the root split and the node ordering of each child's split. The children's
//! thresholds and all costs are then computed from the exact rewards.

use std::cmp::Reverse;

use fearless_simd::Level;

use super::lane_scan::{CandidatePositions, LANE_COUNT, MAX_CLASSES, QuantizedReward, scan_lanes};
use super::node_data::{NodeData, SplitPoint};
use super::pareto_front::ParetoFront;
use super::rewards::ClassTotals;
use super::threshold_search::{SplitCosts, ThresholdSearch};
use super::tree::Tree;

/// A scan stores the indices of node orderings in 16 bits.
const MAX_NODE_ORDERINGS: usize = 1 << 16;

/// How many candidate splits the solver tries.
#[derive(Clone, Copy)]
pub struct SearchResolution {
    /// The maximum number of node orderings that the root may split on.
    pub max_root_orderings: usize,
    /// The number of evenly spaced root splits of each that are tried first.
    pub grid_size: usize,
    /// The number of scans that follow those of the grid.
    pub refinement_rounds: usize,
    /// The number of child splits that a scan tries on a node ordering which contains every reward.
    pub child_position_count: usize,
    /// Whether to also return trees that are smaller than the best.
    pub keeps_every_size: bool,
}

/// The structure that a scan selected, with its cost in quantized rewards.
#[derive(Clone, Copy, PartialEq)]
struct Candidate {
    cost: i32,
    root_split: SplitPoint,
    /// For each child, the node ordering of its split, if it has one.
    child_orderings: [Option<usize>; 2],
}

struct DepthTwoSolver<'a> {
    data: &'a NodeData,
    /// The classes that a leaf may predict. [`QuantizedReward::class`] is an index into them.
    classes: Vec<usize>,
    quantized_rewards: Vec<QuantizedReward>,
    /// The best candidates with at most one, two and three conditions.
    best_by_size: [Option<Candidate>; 3],
}

/// The best trees for `data` that have depth at most two and at most `max_conditions`.
pub fn solve_depth_two(
    simd_level: Level,
    data: &NodeData,
    max_conditions: usize,
    resolution: SearchResolution,
    seed: u64,
) -> ParetoFront {
    let mut front = ParetoFront::new(data.build_leaf());
    if max_conditions == 0 || front.get_best().cost == 0 || data.ordering_count() == 0 {
        return front;
    }
    let (max_conditions, reward_count) = (max_conditions.min(3), data.rewards.len() as f32);
    let mut solver = DepthTwoSolver::new(data);
    // At a low error rate single rows matter, and most positions are inside runs that are skipped anyway.
    let error_rate = front.get_best().cost as f32 / data.totals.max_reward as f32;
    let stride =
        ((3.0 * error_rate).min(1.0) * reward_count / resolution.child_position_count as f32).ceil().max(1.0);
    let ordering_count = data.ordering_count().min(MAX_NODE_ORDERINGS);
    let positions = CandidatePositions::new(data, &solver.quantized_rewards, ordering_count, stride as usize);
    let absolute_sum: i32 =
        solver.quantized_rewards.iter().map(|reward| i32::from(reward.amount.abs())).sum();
    let mut threshold_search =
        ThresholdSearch::new(data, resolution.max_root_orderings, absolute_sum as f32 / reward_count);
    let mut pending = vec![SplitPoint::default()];
    let mut scan_count = 1;
    if max_conditions > 1 {
        pending.extend(threshold_search.propose_grid(resolution.grid_size, seed));
        scan_count = pending.len().div_ceil(LANE_COUNT) + resolution.refinement_rounds;
    }
    for remaining_scans in (1..=scan_count).rev() {
        let mut batch: Vec<SplitPoint> = pending.drain(..pending.len().min(LANE_COUNT)).collect();
        if batch.is_empty() {
            let exploration = 0.3 * remaining_scans as f32 / resolution.refinement_rounds as f32;
            batch = threshold_search.propose_batch(LANE_COUNT, exploration);
        }
        if batch.is_empty() {
            break;
        }
        solver.evaluate_root_splits(simd_level, &positions, &batch, max_conditions, &mut threshold_search);
        if solver.best_by_size[..max_conditions.min(2)].iter().flatten().any(|candidate| candidate.cost == 0)
        {
            break;
        }
    }
    let mut candidates: Vec<Candidate> =
        solver.best_by_size[..max_conditions].iter().flatten().copied().collect();
    candidates.dedup_by_key(|candidate| candidate.cost);
    let first_kept = if resolution.keeps_every_size { 0 } else { candidates.len() - 1 };
    for &candidate in &candidates[first_kept..] {
        solver.insert_exact_trees(candidate, max_conditions, &mut front);
    }
    front
}

impl<'a> DepthTwoSolver<'a> {
    fn new(data: &'a NodeData) -> Self {
        let class_totals = &data.totals.by_class;
        let (mut absolute_sum, mut bit_union) = (0, 0);
        for reward in &data.rewards {
            absolute_sum += reward.amount.abs();
            bit_union |= reward.amount;
        }
        let mut classes: Vec<usize> = (0..class_totals.len()).collect();
        classes.sort_by_key(|&class| Reverse(class_totals[class]));
        // Without negative rewards, a class that has no reward is never the best.
        let has_negative_reward = bit_union < 0;
        let viable_class_count = if has_negative_reward {
            class_totals.len()
        } else {
            class_totals.iter().filter(|&&total| total > 0).count()
        };
        classes.truncate(viable_class_count.clamp(2, MAX_CLASSES));
        let mut class_indices = vec![None; class_totals.len()];
        (0..).zip(&classes).for_each(|(index, &class)| class_indices[class] = Some(index));
        // Integer weights stay exact if they fit. Otherwise each remainder is carried forward in its class.
        let shift = bit_union.trailing_zeros().max((64 - absolute_sum.leading_zeros()).saturating_sub(15));
        let mut remainders = vec![0; class_totals.len()];
        let quantized_rewards = data.rewards.iter().map(|reward| {
            let Some(class) = class_indices[reward.class as usize] else { return QuantizedReward::default() };
            let remainder = &mut remainders[reward.class as usize];
            *remainder += reward.amount.abs();
            let magnitude = *remainder >> shift;
            *remainder -= magnitude << shift;
            let is_negated = (reward.amount < 0) != (classes.len() == 2 && class == 0);
            QuantizedReward {
                lane_mask: 0,
                amount: if is_negated { -magnitude } else { magnitude } as i16,
                class,
                is_positive: reward.amount > 0,
            }
        });
        Self { data, quantized_rewards: quantized_rewards.collect(), classes, best_by_size: [None; 3] }
    }

    /// Assigns a lane to each of the sorted `root_splits`, and updates the rewards' lane masks.
    fn assign_lanes(&mut self, root_splits: &[SplitPoint]) {
        self.quantized_rewards.iter_mut().for_each(|reward| reward.lane_mask = 0);
        let mut first_lane = 0;
        for points in root_splits.chunk_by(|a, b| a.node_ordering == b.node_ordering) {
            let entries = self.data.get_entries(points[0].node_ordering);
            let (mut lane_mask, mut start) = ((u32::MAX >> (LANE_COUNT - points.len())) << first_lane, 0);
            for point in points {
                for entry in &entries[start..point.length] {
                    self.quantized_rewards[entry.reward_index as usize].lane_mask |= lane_mask;
                }
                (lane_mask, start) = (lane_mask & (lane_mask - 1), point.length);
            }
            first_lane += points.len();
        }
    }

    /// Scores `root_splits` in one scan, and records the results in `best_by_size` and `threshold_search`.
    fn evaluate_root_splits(
        &mut self,
        simd_level: Level,
        positions: &CandidatePositions,
        root_splits: &[SplitPoint],
        max_conditions: usize,
        threshold_search: &mut ThresholdSearch,
    ) {
        self.assign_lanes(root_splits);
        let scores =
            scan_lanes(simd_level, self.data, positions, &self.quantized_rewards, self.classes.len());
        for (lane, &root_split) in root_splits.iter().enumerate() {
            let get_child_cost = |side: usize, is_split: bool| {
                let child = &scores[side];
                i32::from(child.max_reward[lane])
                    - i32::from(if is_split { child.split_reward[lane] } else { child.leaf_reward[lane] })
            };
            let mut min_cost = i32::MAX;
            for is_split in [[false, false], [true, false], [false, true], [true, true]] {
                let condition_count =
                    usize::from(root_split.length > 0) + usize::from(is_split[0]) + usize::from(is_split[1]);
                // An empty root split sends every row to the failing side.
                if condition_count > max_conditions || root_split.length == 0 && is_split != [true, false] {
                    continue;
                }
                let cost = get_child_cost(0, is_split[0]) + get_child_cost(1, is_split[1]);
                min_cost = min_cost.min(cost);
                let eligible = self.best_by_size[condition_count - 1..].iter_mut();
                for best in eligible.filter(|best| best.is_none_or(|best| cost < best.cost)) {
                    let child_orderings = [0, 1].map(|side| {
                        is_split[side].then_some(scores[side].split_ordering[lane] as u16 as usize)
                    });
                    *best = Some(Candidate { cost, root_split, child_orderings });
                }
            }
            let children = [0, 1].map(|side| get_child_cost(side, true) as f32);
            threshold_search.record_costs(root_split, SplitCosts { total: min_cost as f32, children });
        }
    }

    /// Builds the trees of `candidate` from the exact rewards, and inserts them into `front`.
    fn insert_exact_trees(&mut self, candidate: Candidate, max_conditions: usize, front: &mut ParetoFront) {
        let Candidate { root_split, child_orderings, .. } = candidate;
        self.assign_lanes(&[root_split]);
        let mut child_totals = [0; 2].map(|_| ClassTotals::new(self.data.totals.class_count()));
        for (reward, quantized) in self.data.rewards.iter().zip(&self.quantized_rewards) {
            child_totals[quantized.lane_mask as usize].add_reward(reward);
        }
        let child_fronts = [0, 1].map(|side| {
            let mut child_front = ParetoFront::new(Tree::new_leaf(&child_totals[side]));
            if let Some(node_ordering) = child_orderings[side] {
                child_front.insert(self.find_best_child_split(side, node_ordering, &child_totals[side]));
            }
            child_front
        });
        match root_split.length {
            0 => front.merge(&child_fronts[0]),
            _ => front.insert_splits(&self.data.build_predicate(root_split), &child_fronts, max_conditions),
        }
    }

    /// The best split of `node_ordering` for the rewards on one `side` of the root split in lane 0. They
    /// sum to `totals`.
    fn find_best_child_split(&self, side: usize, node_ordering: usize, totals: &ClassTotals) -> Tree {
        let entries = self.data.get_entries(node_ordering);
        let (mut side_indices, mut side_count) = (vec![0; entries.len()], 0);
        for (index, entry) in entries.iter().enumerate() {
            side_indices[side_count] = index;
            side_count +=
                usize::from(self.quantized_rewards[entry.reward_index as usize].lane_mask as usize == side);
        }
        let side_indices = &side_indices[..side_count];
        let get_reward = |index: usize| &self.data.rewards[entries[index].reward_index as usize];
        let mut prefix_sums = vec![0; totals.class_count()];
        let (mut best_reward, mut best_length) = (i64::MIN, 0);
        for (&index, length) in side_indices.iter().zip(1..) {
            prefix_sums[get_reward(index).class as usize] += get_reward(index).amount;
            let (mut prefix_best, mut suffix_best) = (i64::MIN, i64::MIN);
            for &class in &self.classes {
                prefix_best = prefix_best.max(prefix_sums[class]);
                suffix_best = suffix_best.max(totals.by_class[class] - prefix_sums[class]);
            }
            if prefix_best + suffix_best > best_reward
                && side_indices
                    .get(length)
                    .is_none_or(|&next: &usize| entries[next].rank != entries[index].rank)
            {
                (best_reward, best_length) = (prefix_best + suffix_best, length);
            }
        }
        let passing_indices = &side_indices[..best_length];
        let Some(&last_index) = passing_indices.last() else { return Tree::new_leaf(totals) };
        let mut passing_totals = ClassTotals::new(totals.class_count());
        passing_indices.iter().for_each(|&index| passing_totals.add_reward(get_reward(index)));
        let leaves = [totals.subtract(&passing_totals), passing_totals].map(|totals| Tree::new_leaf(&totals));
        Tree::new_split(
            self.data.build_predicate(SplitPoint { node_ordering, length: last_index + 1 }),
            leaves,
        )
    }
}
