//! The colony's memory of conditions, and of which column follows which, as in Ant Colony System.
//!
//! The best tree deposits pheromone, so that an ant which rebuilds a subtree tends to reuse its parts. An
//! ant that fails depletes the pheromone of its first choice, so that the next ants try another.

use std::collections::BTreeMap;

use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use crate::learners::ant::binned_condition::{BinnedCondition, BinnedPredicate};

/// The fraction of its distance from 1 that a level loses after each ant. The best tree deposits as much, so
/// its levels approach 2.
const EVAPORATION: f32 = 0.05;
/// The factor on the levels of a first choice that failed.
const DEPLETION_FACTOR: f32 = 0.3;

/// A condition at a node.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Trail {
    /// The column of the split above the node, and the side that the node is on. `None` for the root.
    parent: Option<(usize, usize)>,
    column: usize,
    /// The bin at the middle of a ramp, or the first of a subset.
    bin: usize,
}

impl Trail {
    pub fn new(parent: Option<(usize, usize)>, condition: &BinnedCondition) -> Self {
        let bin = match &condition.predicate {
            &BinnedPredicate::Ramp { from, to, .. } => from.midpoint(to),
            BinnedPredicate::BinSubset(bins) => bins.iter().next().unwrap_or(0),
        };
        Self { parent, column: condition.column, bin }
    }

    fn get_keys(self) -> [Key; 2] {
        let parent = self.parent.map_or(0, |(column, side)| 2 * column + side + 1);
        [2 * self.bin, 2 * parent + 1].map(|index| (self.column as u64) << 32 | index as u64)
    }
}

/// A column in the high bits. The low bits are even for one of its conditions, and odd for a parent.
type Key = u64;

#[derive(Clone)]
pub struct Pheromone {
    /// A missing level is 1.
    levels: BTreeMap<Key, f32>,
    /// If false, all levels stay 1. That serves only to measure the benefit of the pheromone.
    is_enabled: bool,
}

impl Pheromone {
    pub fn new(is_enabled: bool) -> Self {
        Self { levels: BTreeMap::new(), is_enabled }
    }

    /// The levels of its condition and of its parent-child pair.
    pub fn get_levels(&self, trail: Trail) -> [f64; 2] {
        trail.get_keys().map(|key| self.levels.get(&key).map_or(1.0, |&level| level.into()))
    }

    /// The highest level of any condition on `column`.
    pub fn get_column_level(&self, column: usize) -> f64 {
        let keys = (column as u64) << 32..(column as u64 + 1) << 32;
        self.levels.range(keys).map(|(_, &level)| level).fold(1.0, f32::max).into()
    }

    /// Moves every level toward 1, and those of the best tree's `trails` toward the maximum.
    pub fn deposit(&mut self, trails: &[Trail]) {
        self.levels.values_mut().for_each(|level| *level += EVAPORATION * (1.0 - *level));
        let mut keys: Vec<Key> =
            trails.iter().flat_map(|trail| trail.get_keys()).filter(|_| self.is_enabled).collect();
        keys.sort_unstable();
        keys.dedup();
        keys.into_iter().for_each(|key| *self.levels.entry(key).or_insert(1.0) += EVAPORATION);
    }

    pub fn deplete(&mut self, trail: Trail) {
        for key in trail.get_keys().into_iter().filter(|_| self.is_enabled) {
            *self.levels.entry(key).or_insert(1.0) *= DEPLETION_FACTOR;
        }
    }
}

/// Samples one of `weighted_items`, with a probability that is proportional to its weight.
pub fn sample_by_weight<T>(
    weighted_items: impl Iterator<Item = (T, f64)>,
    rng: &mut ChaCha8Rng,
) -> Option<T> {
    let items: Vec<(T, f64)> = weighted_items.collect();
    let mut remaining_weight = rng.random::<f64>() * items.iter().map(|(_, weight)| weight).sum::<f64>();
    let found = items.into_iter().find(|(_, weight)| {
        remaining_weight -= weight;
        remaining_weight < 0.0
    });
    found.map(|(item, _)| item)
}
