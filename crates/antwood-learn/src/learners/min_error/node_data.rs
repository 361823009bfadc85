//! The rewards that reach a node, sorted by every ordering.
//!
//! Splitting a node partitions each ordering stably, so nothing is sorted twice. A *node ordering* is the
//! part of a [`RowOrdering`](super::presorted::RowOrdering) that reaches the node. One that cannot split the
//! node is dropped, so node orderings have their own indices.

use super::presorted::{Predicate, PresortedColumns};
use super::rewards::{ClassReward, ClassTotals};
use super::tree::Tree;

#[derive(Clone, Copy, Default)]
pub struct Entry {
    /// An index into [`NodeData::rewards`].
    pub reward_index: u32,
    pub rank: u32,
}

/// The split that passes the first `length` entries of `node_ordering`. The default passes none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct SplitPoint {
    pub node_ordering: usize,
    pub length: usize,
}

struct NodeOrdering {
    /// An index into [`PresortedColumns::orderings`].
    source: usize,
    /// Its range in [`NodeData::entries`].
    start: usize,
    end: usize,
}

pub struct NodeData {
    pub rewards: Vec<ClassReward>,
    pub totals: ClassTotals,
    /// The entries of all node orderings, concatenated.
    entries: Vec<Entry>,
    orderings: Vec<NodeOrdering>,
}

impl NodeData {
    /// Sorts `rewards`, which are in order of row, by each ordering in `ordering_indices`.
    pub fn new(
        presorted: &PresortedColumns,
        ordering_indices: &[usize],
        rewards: Vec<ClassReward>,
        class_count: usize,
    ) -> Self {
        // By row, the index of its first reward.
        let mut row_offsets = vec![0_u32; presorted.columns[0].codes.len() + 1];
        rewards.iter().for_each(|reward| row_offsets[reward.row as usize + 1] += 1);
        (1..row_offsets.len()).for_each(|row| row_offsets[row] += row_offsets[row - 1]);
        let mut data = Self::from_rewards(rewards, class_count);
        for &source in ordering_indices {
            let (ordering, start) = (&presorted.orderings[source], data.entries.len());
            for &row in &ordering.rows {
                for reward_index in row_offsets[row as usize]..row_offsets[row as usize + 1] {
                    let rank = ordering.get_rank(presorted.columns[ordering.feature].codes[row as usize]);
                    data.entries.push(Entry { reward_index, rank });
                }
            }
            data.finish_ordering(source, start);
        }
        data
    }

    /// The result has no node orderings yet.
    fn from_rewards(rewards: Vec<ClassReward>, class_count: usize) -> Self {
        let mut totals = ClassTotals::new(class_count);
        rewards.iter().for_each(|reward| totals.add_reward(reward));
        Self { rewards, totals, entries: Vec::new(), orderings: Vec::new() }
    }

    /// Records the entries from `start` on as the node ordering for `source`.
    fn finish_ordering(&mut self, source: usize, start: usize) {
        let mut end = self.entries.len();
        if end > start && end - start == self.rewards.len() {
            // A prefix that passes every reward is not a split, so the last rank is dropped.
            let last_rank = self.entries[end - 1].rank;
            end = start + self.entries[start..end].partition_point(|entry| entry.rank < last_rank);
        }
        self.orderings.extend((end > start).then_some(NodeOrdering { source, start, end }));
        self.entries.truncate(end);
    }

    pub fn ordering_count(&self) -> usize {
        self.orderings.len()
    }

    pub fn get_entries(&self, node_ordering: usize) -> &[Entry] {
        let NodeOrdering { start, end, .. } = self.orderings[node_ordering];
        &self.entries[start..end]
    }

    /// The index of `node_ordering` in [`PresortedColumns::orderings`].
    pub fn get_source_ordering(&self, node_ordering: usize) -> usize {
        self.orderings[node_ordering].source
    }

    /// The number of entries in all node orderings, to which the time of a pass is proportional.
    pub fn entry_count(&self) -> usize {
        self.entries.len()
    }

    pub fn build_leaf(&self) -> Tree {
        Tree::new_leaf(&self.totals)
    }

    pub fn build_predicate(&self, SplitPoint { node_ordering, length }: SplitPoint) -> Predicate {
        let max_rank = self.get_entries(node_ordering)[length - 1].rank;
        Predicate::Prefix { ordering: self.get_source_ordering(node_ordering), max_rank }
    }

    /// Each entry's reward index, and the length of the prefix that it ends if that prefix is a valid split.
    pub fn iter_prefixes(&self, node_ordering: usize) -> impl Iterator<Item = (usize, Option<usize>)> {
        let entries = self.get_entries(node_ordering);
        entries.iter().zip(1..).map(|(entry, length)| {
            let is_last_of_rank = entries.get(length).is_none_or(|next: &Entry| next.rank != entry.rank);
            (entry.reward_index as usize, is_last_of_rank.then_some(length))
        })
    }

    /// The data of the rewards that fail `predicate` and of those that pass. Unless `keeps_orderings`, they
    /// can only build leaves.
    pub fn partition(
        &self,
        presorted: &PresortedColumns,
        predicate: &Predicate,
        keeps_orderings: bool,
    ) -> [Self; 2] {
        let mut child_rewards = [0; 2].map(|_| Vec::with_capacity(self.rewards.len()));
        // Each reward's side in the lowest bit, and its index on that side in the others.
        let mut destinations = Vec::with_capacity(self.rewards.len());
        for reward in &self.rewards {
            let side = usize::from(presorted.evaluate_predicate(predicate, reward.row));
            destinations.push((child_rewards[side].len() << 1 | side) as u32);
            child_rewards[side].push(*reward);
        }
        let mut children =
            child_rewards.map(|rewards| Self::from_rewards(rewards, self.totals.class_count()));
        if !keeps_orderings {
            return children;
        }
        let mut buffers = [0; 2].map(|_| vec![Entry::default(); self.rewards.len()]);
        for child in &mut children {
            child.entries.reserve((self.entry_count() / self.rewards.len().max(1) + 2) * child.rewards.len());
            child.orderings.reserve(self.ordering_count());
        }
        for node_ordering in 0..self.ordering_count() {
            let [failing, passing] = &mut buffers;
            let (entries, mut passing_count) = (self.get_entries(node_ordering), 0);
            for (index, entry) in entries.iter().enumerate() {
                // Writing to both sides avoids an unpredictable branch.
                let destination = destinations[entry.reward_index as usize];
                let entry = Entry { reward_index: destination >> 1, rank: entry.rank };
                (failing[index - passing_count], passing[passing_count]) = (entry, entry);
                passing_count += destination as usize & 1;
            }
            let child_entries = [&failing[..entries.len() - passing_count], &passing[..passing_count]];
            for (child, entries) in children.iter_mut().zip(child_entries) {
                let start = child.entries.len();
                child.entries.extend_from_slice(entries);
                child.finish_ordering(self.get_source_ordering(node_ordering), start);
            }
        }
        children
    }
}
