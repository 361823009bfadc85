//! Finds the identical rows of a table, and sorts the distinct ones into a canonical order.

use std::ops::Range;

use antwood_core::{Column, Result, Table};
use rayon::prelude::*;

use super::hashing::{CellHasher, combine_hash, get_cell_key, hash_rows};
use super::targets::WeightedTargets;
use crate::options::FitOptions;

/// The rows of `targets`, partitioned by their features, group, time and target.
///
/// The order is pseudorandom. It does not depend on the order of the rows or columns, or on the class names.
pub struct DistinctRows<'a> {
    pub targets: &'a WeightedTargets,
    /// For the features and the group and time columns, in order of name.
    pub hashers: Vec<CellHasher<'a>>,
    /// By index into `targets`, the result of [`hash_rows`].
    pub row_hashes: Vec<u64>,
    /// Sort keys and indices into `targets`. Identical rows are adjacent, in ascending order of weight, so
    /// that the order of the table's rows cannot change the last bit of a sum.
    sorted_rows: Vec<(u64, usize)>,
    /// For each distinct row, its range in `sorted_rows`.
    ranges: Vec<Range<usize>>,
}

impl<'a> DistinctRows<'a> {
    pub fn new(
        table: &'a Table,
        features: &[&'a Column],
        targets: &'a WeightedTargets,
        options: &FitOptions,
    ) -> Result<Self> {
        let mut columns = features.to_vec();
        for name in options.iter_fold_columns() {
            columns.push(table.column(name)?);
        }
        columns.sort_unstable_by_key(|column| &column.name);
        columns.dedup_by_key(|column| &column.name);
        let hashers: Vec<CellHasher> = columns.iter().map(|column| CellHasher::new(column)).collect();
        let row_hashes = hash_rows(&hashers, &targets.rows);

        // A class index depends on the class names, so it is not part of the key.
        let (values, is_classification) = (&targets.values, targets.kind().is_classification());
        let compute_key = |(index, &hash): (usize, &u64)| {
            (combine_hash(hash, if is_classification { 0 } else { values[index].to_bits() }), index)
        };
        let mut sorted_rows: Vec<(u64, usize)> = row_hashes.iter().enumerate().map(compute_key).collect();
        sorted_rows.par_sort_unstable_by_key(|&(key, _)| key);
        let are_identical = |&(_, a): &(u64, usize), &(_, b): &(u64, usize)| {
            let get_key = |column: &Column, index: usize| get_cell_key(&column.values, targets.rows[index]);
            values[a] == values[b] && columns.iter().all(|column| get_key(column, a) == get_key(column, b))
        };
        let compare_rows = |&(_, a): &(u64, usize), &(_, b): &(u64, usize)| {
            values[a].total_cmp(&values[b]).then(targets.weights[a].total_cmp(&targets.weights[b]))
        };
        let lengths: Vec<usize> = sorted_rows
            .par_chunk_by_mut(|a, b| a.0 == b.0)
            .flat_map_iter(|bucket| {
                bucket.sort_unstable_by(compare_rows);
                bucket.chunk_by(are_identical).map(<[_]>::len)
            })
            .collect();
        let mut end = 0;
        let to_range = |length: usize| {
            end += length;
            end - length..end
        };
        let ranges = lengths.into_iter().map(to_range).collect();
        let mut distinct_rows = Self { targets, hashers, row_hashes, sorted_rows, ranges };
        if is_classification {
            distinct_rows.sort_classes_by_contents();
        }
        Ok(distinct_rows)
    }

    /// Orders the rows that differ only in their class, by a hash of all rows of each class.
    fn sort_classes_by_contents(&mut self) {
        let Self { targets, sorted_rows, ranges, .. } = self;
        let get_key = |range: &Range<usize>| sorted_rows[range.start].0;
        if ranges.array_windows().all(|[a, b]| get_key(a) != get_key(b)) {
            return;
        }
        let get_class = |range: &Range<usize>| targets.get_class(sorted_rows[range.start].1);
        // The first hash omits the weights, so that weighted and repeated rows have the same order.
        let mut class_hashes = vec![(0_u64, 0_u64); targets.class_count()];
        for range in &*ranges {
            let weight: f64 =
                sorted_rows[range.clone()].iter().map(|&(_, index)| targets.weights[index]).sum();
            let (unweighted, weighted) = &mut class_hashes[get_class(range)];
            *unweighted = unweighted.wrapping_add(get_key(range));
            *weighted = weighted.wrapping_add(combine_hash(get_key(range), weight.to_bits()));
        }
        for bucket in ranges.chunk_by_mut(|a, b| get_key(a) == get_key(b)) {
            bucket.sort_by_key(|range| class_hashes[get_class(range)]);
        }
    }

    pub fn distinct_count(&self) -> usize {
        self.ranges.len()
    }

    /// The indices into `targets` of the rows that equal the distinct row at `position`.
    pub fn iter_indices(&self, position: usize) -> impl ExactSizeIterator<Item = usize> {
        self.sorted_rows[self.ranges[position].clone()].iter().map(|&(_, index)| index)
    }

    /// The first of [`Self::iter_indices`].
    pub fn get_first_index(&self, position: usize) -> usize {
        self.sorted_rows[self.ranges[position].start].1
    }

    /// One row for each distinct row, with the total weight and counts.
    pub fn merge_rows(&self) -> WeightedTargets {
        let targets = self.targets;
        let mut merged =
            targets.select_rows((0..self.distinct_count()).map(|position| self.get_first_index(position)));
        for position in 0..self.distinct_count() {
            for index in self.iter_indices(position).skip(1) {
                merged.weights[position] += targets.weights[index];
                merged.frequency_counts[position] += targets.frequency_counts[index];
                merged.row_counts[position] += targets.row_counts[index];
            }
        }
        merged
    }
}
