//! Proposes the thresholds to evaluate at a node, from coarse to fine, by Bayesian optimization.
//!
//! A coarse grid on each node ordering is evaluated first. Between two evaluated points, the cost of the best
//! tree is modelled as a Brownian bridge, and the next point maximizes the probability of improving on the
//! best cost so far (Kushner's rule). An interval is pruned if the rows that all its splits route alike
//! already cost more than the best.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::node_data::{NodeData, SplitPoint};
use crate::data::combine_hash;

/// The result of evaluating a split.
#[derive(Clone, Copy, Default)]
pub struct SplitCosts {
    /// The cost of the best tree that has this split at its root.
    pub total: f32,
    /// The minimum cost of the rows that fail the split, and of those that pass.
    pub children: [f32; 2],
}

#[derive(Clone, Copy)]
struct Observation {
    point: SplitPoint,
    costs: SplitCosts,
}

/// One end of an interval of unevaluated splits.
#[derive(Clone, Copy)]
struct Endpoint {
    length: usize,
    /// Its cost minus the target cost, which is positive.
    excess_cost: f32,
}

pub struct ThresholdSearch<'a> {
    data: &'a NodeData,
    /// Only this many of the first node orderings are searched.
    ordering_count: usize,
    observations: Vec<Observation>,
    best_cost: f32,
    /// The cost if the node's split sends every row to one side, as it does at both ends of an ordering.
    unsplit_cost: f32,
    /// The cost of a typical error.
    unit_cost: f32,
}

impl<'a> ThresholdSearch<'a> {
    pub fn new(data: &'a NodeData, max_orderings: usize, unit_cost: f32) -> Self {
        let ordering_count = max_orderings.min(data.ordering_count());
        Self {
            data,
            ordering_count,
            observations: Vec::new(),
            best_cost: f32::INFINITY,
            unsplit_cost: 0.0,
            unit_cost,
        }
    }

    /// About `grid_size` evenly spaced splits of each node ordering, offset by `seed`. A short one gets fewer.
    pub fn propose_grid(&self, grid_size: usize, seed: u64) -> Vec<SplitPoint> {
        let reward_count = self.data.rewards.len();
        let step = reward_count.div_ceil(grid_size);
        let mut points = Vec::new();
        for node_ordering in 0..self.ordering_count {
            let entry_count = self.data.get_entries(node_ordering).len();
            let offset = step / 4 + combine_hash(seed, node_ordering as u64) as usize % (step / 2 + 1);
            for length in (offset..entry_count).step_by(step) {
                points.extend(self.find_nearest_split(node_ordering, length, 0, entry_count + 1));
            }
            if entry_count <= offset || 8 * entry_count < 7 * reward_count {
                points.push(SplitPoint { node_ordering, length: entry_count });
            }
        }
        points.dedup();
        points
    }

    /// The valid split nearest to `length` that is strictly between `lower_bound` and `upper_bound`.
    fn find_nearest_split(
        &self,
        node_ordering: usize,
        length: usize,
        lower_bound: usize,
        upper_bound: usize,
    ) -> Option<SplitPoint> {
        let entries = self.data.get_entries(node_ordering);
        let upper_bound = upper_bound.min(entries.len() + 1);
        if upper_bound - lower_bound < 2 {
            return None;
        }
        let length = length.clamp(lower_bound + 1, upper_bound - 1);
        let rank = entries[length - 1].rank;
        if entries.get(length).is_none_or(|next| next.rank != rank) {
            return Some(SplitPoint { node_ordering, length });
        }
        let tie_start = lower_bound + entries[lower_bound..length].partition_point(|entry| entry.rank < rank);
        let tie_end = length + entries[length..].partition_point(|entry| entry.rank == rank);
        let in_bounds =
            [tie_start, tie_end].into_iter().filter(|&end| lower_bound < end && end < upper_bound);
        in_bounds.min_by_key(|end| end.abs_diff(length)).map(|length| SplitPoint { node_ordering, length })
    }

    /// Records an evaluation. A `point` of length 0 gives the cost of not splitting the node.
    pub fn record_costs(&mut self, point: SplitPoint, costs: SplitCosts) {
        self.best_cost = self.best_cost.min(costs.total);
        if point.length == 0 {
            self.unsplit_cost = costs.total;
        } else {
            self.observations.push(Observation { point, costs });
        }
    }

    /// At most `batch_size` more splits, sorted. There are none once every interval is exhausted or pruned.
    /// More `exploration` lowers the target cost, which favours wide intervals over those of low cost.
    pub fn propose_batch(&mut self, batch_size: usize, exploration: f32) -> Vec<SplitPoint> {
        self.observations.sort_by_key(|observation| observation.point);
        let target_cost = self.best_cost
            - 0.5 * self.unit_cost
            - exploration * (self.best_cost * self.unit_cost).max(0.0).sqrt();
        let mut intervals = Vec::with_capacity(self.observations.len() * 2 + 2 * batch_size);
        self.collect_open_intervals(target_cost, &mut intervals);
        // The probability of reaching the target falls as the score rises. The bits of positive floats sort
        // as the floats do, so one integer holds the score and then the interval's index.
        let compute_priority = |index: usize, [lower, upper]: [Endpoint; 2]| {
            let score = lower.excess_cost / (upper.length - lower.length) as f32 * upper.excess_cost;
            Reverse(u64::from(score.to_bits()) << 32 | index as u64)
        };
        let mut queue: BinaryHeap<_> =
            intervals.iter().enumerate().map(|(index, &(_, ends))| compute_priority(index, ends)).collect();
        let mut points = Vec::with_capacity(batch_size);
        while points.len() < batch_size
            && let Some(Reverse(priority)) = queue.pop()
        {
            let (node_ordering, [lower, upper]) = intervals[priority as u32 as usize];
            let width = (upper.length - lower.length) as f32;
            let fraction = (lower.excess_cost / (lower.excess_cost + upper.excess_cost)).clamp(0.25, 0.75);
            let length = lower.length + (fraction * width + 0.5) as usize;
            let Some(point) = self.find_nearest_split(node_ordering, length, lower.length, upper.length)
            else {
                continue;
            };
            points.push(point);
            // Until the point is evaluated, its cost is interpolated linearly.
            let excess_cost = lower.excess_cost
                + (upper.excess_cost - lower.excess_cost) * ((point.length - lower.length) as f32 / width);
            let middle = Endpoint { length: point.length, excess_cost };
            for ends in [[lower, middle], [middle, upper]] {
                queue.push(compute_priority(intervals.len(), ends));
                intervals.push((node_ordering, ends));
            }
        }
        points.sort_unstable();
        points
    }

    /// Appends the node ordering and the ends of each interval that is neither empty nor pruned. The
    /// observations must be sorted.
    fn collect_open_intervals(&self, target_cost: f32, intervals: &mut Vec<(usize, [Endpoint; 2])>) {
        let to_endpoint = |Observation { point, costs }| Endpoint {
            length: point.length,
            excess_cost: costs.total - target_cost,
        };
        for observations in self.observations.chunk_by(|a, b| a.point.node_ordering == b.point.node_ordering)
        {
            let node_ordering = observations[0].point.node_ordering;
            let create_sentinel = |length, children| Observation {
                point: SplitPoint { node_ordering, length },
                costs: SplitCosts { total: self.unsplit_cost, children },
            };
            let mut lower = create_sentinel(0, [self.unsplit_cost, 0.0]);
            let last =
                create_sentinel(self.data.get_entries(node_ordering).len() + 1, [0.0, self.unsplit_cost]);
            for &upper in observations.iter().chain([&last]) {
                let cost_bound = lower.costs.children[1] + upper.costs.children[0];
                if upper.point.length - lower.point.length > 1 && cost_bound <= self.best_cost {
                    intervals.push((node_ordering, [lower, upper].map(to_endpoint)));
                }
                lower = upper;
            }
        }
    }
}
