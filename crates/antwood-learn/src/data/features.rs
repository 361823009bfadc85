//! Selects the features among a table's columns: the inputs that vary, without duplicates.

use std::cmp::Reverse;
use std::collections::HashMap;

use antwood_core::{Column, Table};
use rayon::prelude::*;

use super::hashing::{combine_hash, get_cell_key};
use super::targets::WeightedTargets;
use crate::options::FitOptions;

/// Which of several identical columns is kept, if the options constrain none of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ColumnPrecedence {
    FirstInTable,
    FirstByName,
}

pub struct Features<'a> {
    /// In the table's order.
    pub columns: Vec<&'a Column>,
    /// The name of each dropped duplicate, with the index in `columns` of the identical column.
    pub duplicates: Vec<(String, usize)>,
}

impl<'a> Features<'a> {
    /// The features of `table` at the rows of `targets`.
    pub fn select(
        table: &'a Table,
        targets: &WeightedTargets,
        options: &FitOptions,
        precedence: ColumnPrecedence,
    ) -> Self {
        let rows = &targets.rows;
        let is_input = |column: &&Column| options.is_input_column(&column.name, &targets.target);
        let is_varying = |column: &&Column| {
            let first_key = get_cell_key(&column.values, rows[0]);
            rows.iter().any(|&row| get_cell_key(&column.values, row) != first_key)
        };
        let candidates: Vec<&Column> = table.columns().iter().filter(is_input).filter(is_varying).collect();
        let mut order: Vec<usize> = (0..candidates.len()).collect();
        order.sort_by_cached_key(|&index| {
            let name = &candidates[index].name;
            let constraints = (options.require.contains(name), options.has_monotonic_constraint(name));
            (Reverse(constraints), (precedence == ColumnPrecedence::FirstByName).then_some(name))
        });
        let originals = find_original_columns(&candidates, &order, rows);
        let (kept, dropped): (Vec<usize>, Vec<usize>) =
            (0..candidates.len()).partition(|&index| originals[index] == index);
        let describe_duplicate = |index: usize| {
            (candidates[index].name.clone(), kept.partition_point(|&other| other < originals[index]))
        };
        Self {
            duplicates: dropped.into_iter().map(describe_duplicate).collect(),
            columns: kept.iter().map(|&index| candidates[index]).collect(),
        }
    }
}

/// For each of `columns`, the index of the first in `order` that is identical to it in `rows`.
fn find_original_columns<'a>(columns: &[&'a Column], order: &[usize], rows: &[usize]) -> Vec<usize> {
    let iter_keys = |column: &'a Column| rows.iter().map(|&row| get_cell_key(&column.values, row));
    let hash_column = |column| {
        iter_keys(column).zip(0..).fold(0_u64, |sum, (key, index)| sum.wrapping_add(combine_hash(index, key)))
    };
    let hashes: Vec<u64> = columns.par_iter().map(|&column| hash_column(column)).collect();
    let are_identical = |a: &'a Column, b: &'a Column| {
        a.values.kind() == b.values.kind() && a.terms == b.terms && iter_keys(a).eq(iter_keys(b))
    };
    let mut originals_by_hash: HashMap<u64, Vec<usize>> = HashMap::new();
    let mut originals: Vec<usize> = (0..columns.len()).collect();
    for &index in order {
        let earlier = originals_by_hash.entry(hashes[index]).or_default();
        match earlier.iter().find(|&&other| are_identical(columns[other], columns[index])) {
            Some(&original) => originals[index] = original,
            None => earlier.push(index),
        }
    }
    originals
}
