//! Partitions rows without dividing a group or a point in time.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::targets::WeightedTargets;

/// Sets of rows that must stay in one fold, as indices into the targets.
pub struct Blocks(Vec<Vec<usize>>);

impl Blocks {
    /// The rows with equal `keys`, in order of first appearance. A row without a key is a block of its own.
    pub fn from_keys(keys: impl IntoIterator<Item = Option<u64>>) -> Self {
        let (mut blocks, mut block_by_key) = (Vec::new(), HashMap::new());
        for (index, key) in keys.into_iter().enumerate() {
            let block = key.map_or(blocks.len(), |key| *block_by_key.entry(key).or_insert(blocks.len()));
            if block == blocks.len() {
                blocks.push(Vec::new());
            }
            blocks[block].push(index);
        }
        Self(blocks)
    }

    /// The rows with equal `times`, in ascending order of time.
    pub fn from_times(times: &[f64]) -> Self {
        let mut indices: Vec<usize> = (0..times.len()).collect();
        indices.sort_by(|&a, &b| times[a].total_cmp(&times[b]));
        Self(indices.chunk_by(|&a, &b| times[a] == times[b]).map(<[usize]>::to_vec).collect())
    }

    pub fn block_count(&self) -> usize {
        self.0.len()
    }

    /// For each row, what `get_value` returns for the index and the rows of its block.
    pub fn broadcast_to_rows<T: Copy + Default>(&self, get_value: impl Fn(usize, &[usize]) -> T) -> Vec<T> {
        let mut row_values = vec![T::default(); self.0.iter().map(Vec::len).sum()];
        for (block, members) in self.0.iter().enumerate() {
            let value = get_value(block, members);
            members.iter().for_each(|&index| row_values[index] = value);
        }
        row_values
    }

    fn count_observations(&self, targets: &WeightedTargets) -> Vec<u64> {
        self.0
            .iter()
            .map(|members| members.iter().map(|&index| targets.frequency_counts[index]).sum())
            .collect()
    }

    /// Assigns each block, in descending order of size, to the fold that has the smallest fractions of its
    /// classes so far. Ties go to the smaller fold. Returns each row's fold.
    pub fn assign_stratified_folds(&self, targets: &WeightedTargets, fold_count: usize) -> Vec<usize> {
        let (block_sizes, class_sizes) =
            (self.count_observations(targets), targets.count_class_observations());
        let mut order: Vec<usize> = (0..self.block_count()).collect();
        order.sort_by_key(|&block| Reverse(block_sizes[block]));
        let mut class_fractions = vec![vec![0.0; class_sizes.len()]; fold_count];
        let (mut fold_sizes, mut block_folds) = (vec![0; fold_count], vec![0; self.block_count()]);
        for block in order {
            let iter_fractions = || {
                self.0[block].iter().map(|&index| {
                    let class = targets.get_class(index);
                    (class, targets.frequency_counts[index] as f64 / class_sizes[class])
                })
            };
            let compute_load = |fold: usize| -> f64 {
                iter_fractions().map(|(class, fraction)| class_fractions[fold][class] * fraction).sum()
            };
            let fold = (0..fold_count)
                .map(|fold| (compute_load(fold), fold_sizes[fold], fold))
                .min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)))
                .map_or(0, |(_, _, fold)| fold);
            iter_fractions().for_each(|(class, fraction)| class_fractions[fold][class] += fraction);
            block_folds[block] = fold;
            fold_sizes[fold] += block_sizes[block];
        }
        self.broadcast_to_rows(|block, _| block_folds[block])
    }

    /// Divides the blocks, in order, into `period_count` non-empty periods of about equal size. Returns each
    /// row's period.
    pub fn assign_periods(&self, targets: &WeightedTargets, period_count: usize) -> Vec<usize> {
        let block_periods = split_into_periods(&self.count_observations(targets), period_count as u64);
        self.broadcast_to_rows(|block, _| block_periods[block])
    }
}

/// The period of each block, given their sizes.
fn split_into_periods(block_sizes: &[u64], period_count: u64) -> Vec<usize> {
    let (mut period, mut period_size, mut unassigned_size) = (0, 0, block_sizes.iter().sum::<u64>());
    let assign_period = |(block, &size): (usize, &u64)| {
        let later_period_count = period_count - 1 - period;
        let is_full =
            (2 * period_size + size) * (later_period_count + 1) > 2 * (period_size + unassigned_size);
        let is_needed_later = (block_sizes.len() - block) as u64 == later_period_count;
        if period_size > 0 && later_period_count > 0 && (is_full || is_needed_later) {
            (period, period_size) = (period + 1, 0);
        }
        period_size += size;
        unassigned_size -= size;
        period as usize
    };
    block_sizes.iter().enumerate().map(assign_period).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn periods_have_equal_sizes_where_ties_allow() {
        assert_eq!(split_into_periods(&[1; 8], 4), [0, 0, 1, 1, 2, 2, 3, 3]);
        assert_eq!(split_into_periods(&[90, 1, 1, 1, 1], 3), [0, 1, 1, 2, 2]);
        assert_eq!(split_into_periods(&[1, 1, 1, 90], 3), [0, 0, 1, 2]);
    }
}
