//! The candidate splits, as presorted orderings of the rows.
//!
//! An *ordering* ranks some of the rows by one feature, and each of its prefixes is a split. That one form
//! covers thresholds, either direction for missing values, and category subsets. An ordering ends before its
//! column's dominant value, so a sparse or one-hot column takes time only for its other rows.

use std::sync::Arc;

use rayon::prelude::*;

use crate::data::{FeatureValues, TrainingSet, WeightedTargets, sort_indices_by_weight, sort_rows_by_value};

/// The rank of a code that is not in an ordering.
const UNRANKED: u32 = u32::MAX;
/// Up to this many levels, every subset of them is an ordering.
const MAX_EXHAUSTIVE_LEVELS: usize = 4;
/// This many of the most frequent levels each get a one-versus-rest ordering.
const MAX_ONE_VS_REST_LEVELS: usize = 24;
/// The levels are sorted by their proportion of each of this many of the most frequent classes.
const MAX_SORTING_CLASSES: usize = 4;

/// A column as integers: 0 for a missing value, and from 1 the rank of a number or the index of a level.
pub struct EncodedColumn {
    pub codes: Vec<u32>,
    /// One more than the maximum code.
    pub code_count: usize,
    is_categorical: bool,
}

impl EncodedColumn {
    /// Whether it may have level subsets that are a prefix of no ordering.
    pub fn has_unlisted_subsets(&self) -> bool {
        self.is_categorical && self.code_count > MAX_EXHAUSTIVE_LEVELS
    }
}

/// Maps a column's codes to ranks. Missing values are unranked unless `is_missing_first`.
enum RankMapping {
    /// The codes below `end_code`, in ascending order.
    Ascending { is_missing_first: bool, end_code: u32 },
    /// The codes above `end_code`, in descending order.
    Descending { is_missing_first: bool, end_code: u32 },
    /// The rank of each code.
    Explicit(Vec<u32>),
}

impl RankMapping {
    /// Gives the codes in each of `groups` one rank, in order.
    fn from_groups<'a>(code_count: usize, groups: impl IntoIterator<Item = &'a [usize]>) -> Self {
        let mut ranks = vec![UNRANKED; code_count];
        (0..).zip(groups).for_each(|(rank, group)| group.iter().for_each(|&code| ranks[code] = rank));
        Self::Explicit(ranks)
    }
}

pub struct RowOrdering {
    pub feature: usize,
    mapping: RankMapping,
    /// The rows that have a rank, in order of rank.
    pub rows: Vec<u32>,
}

impl RowOrdering {
    /// `rows` lists every row. For a numeric `column` it is in order of code, so sorting takes little time.
    fn new(feature: usize, mapping: RankMapping, column: &EncodedColumn, rows: &[u32]) -> Self {
        let ordering = Self { feature, mapping, rows: Vec::new() };
        let get_row_rank = |&row: &u32| ordering.get_rank(column.codes[row as usize]);
        let mut rows: Vec<u32> = rows.iter().copied().filter(|row| get_row_rank(row) != UNRANKED).collect();
        if matches!(ordering.mapping, RankMapping::Descending { .. }) {
            rows.reverse();
        }
        rows.sort_by_key(get_row_rank);
        Self { rows, ..ordering }
    }

    #[inline]
    pub fn get_rank(&self, code: u32) -> u32 {
        match self.mapping {
            RankMapping::Explicit(ref ranks) => ranks[code as usize],
            RankMapping::Ascending { is_missing_first: true, .. }
            | RankMapping::Descending { is_missing_first: true, .. }
                if code == 0 =>
            {
                0
            }
            RankMapping::Ascending { end_code, .. } if code != 0 && code < end_code => code,
            RankMapping::Descending { end_code, .. } if code > end_code => UNRANKED - code,
            _ => UNRANKED,
        }
    }
}

/// A split condition on a row's codes.
#[derive(Clone, Debug, PartialEq)]
pub enum Predicate {
    /// Passes the rows whose rank in `ordering` is at most `max_rank`.
    Prefix { ordering: usize, max_rank: u32 },
    /// Passes the rows whose code for `feature` is true in `code_mask`.
    Subset { feature: usize, code_mask: Arc<[bool]> },
}

pub struct PresortedColumns {
    /// By feature.
    pub columns: Vec<EncodedColumn>,
    pub orderings: Vec<RowOrdering>,
}

impl PresortedColumns {
    pub fn new(training_set: &TrainingSet) -> Self {
        let presort_feature = |feature| {
            let (column, mappings, rows) = match training_set.get_feature_values(feature) {
                FeatureValues::Numbers(numbers) => encode_numbers(numbers),
                FeatureValues::Categories(categories) => {
                    let codes = categories.codes.iter().map(|code| code.wrapping_add(1)).collect();
                    let column = EncodedColumn {
                        codes,
                        code_count: categories.levels.len() + 1,
                        is_categorical: true,
                    };
                    let mappings = build_level_mappings(&column, &training_set.targets);
                    (column, mappings, (0..training_set.row_count() as u32).collect())
                }
            };
            let orderings =
                mappings.into_iter().map(|mapping| RowOrdering::new(feature, mapping, &column, &rows));
            let orderings: Vec<RowOrdering> =
                orderings.filter(|ordering| !ordering.rows.is_empty()).collect();
            (column, orderings)
        };
        let (columns, orderings): (_, Vec<_>) =
            (0..training_set.feature_count()).into_par_iter().map(presort_feature).unzip();
        Self { columns, orderings: orderings.into_iter().flatten().collect() }
    }

    pub fn get_feature(&self, predicate: &Predicate) -> usize {
        match *predicate {
            Predicate::Prefix { ordering, .. } => self.orderings[ordering].feature,
            Predicate::Subset { feature, .. } => feature,
        }
    }

    #[inline]
    pub fn evaluate_predicate(&self, predicate: &Predicate, row: u32) -> bool {
        let code = self.columns[self.get_feature(predicate)].codes[row as usize];
        match predicate {
            Predicate::Prefix { ordering, max_rank } => self.orderings[*ordering].get_rank(code) <= *max_rank,
            Predicate::Subset { code_mask, .. } => code_mask[code as usize],
        }
    }
}

/// The codes of a numeric column, its rank mappings, and its rows in order of code.
fn encode_numbers(numbers: &[f64]) -> (EncodedColumn, Vec<RankMapping>, Vec<u32>) {
    let non_missing_rows = sort_rows_by_value(numbers);
    let mut codes = vec![0; numbers.len()];
    // The dominant value is the mode, if more than a quarter of the rows have it.
    let (mut max_code, mut dominant_code, mut dominant_count) = (0, None, numbers.len() / 4);
    for equal_rows in non_missing_rows.chunk_by(|&a, &b| numbers[a as usize] == numbers[b as usize]) {
        max_code += 1;
        equal_rows.iter().for_each(|&row| codes[row as usize] = max_code);
        if equal_rows.len() > dominant_count {
            (dominant_code, dominant_count) = (Some(max_code), equal_rows.len());
        }
    }
    let mut rows: Vec<u32> = (0..numbers.len() as u32).filter(|&row| codes[row as usize] == 0).collect();
    let missing_directions: &[bool] = if rows.is_empty() { &[false] } else { &[false, true] };
    rows.extend(non_missing_rows);
    let end_code = dominant_code.unwrap_or(max_code);
    let mut mappings = Vec::new();
    for &is_missing_first in missing_directions {
        mappings.push(RankMapping::Ascending { is_missing_first, end_code });
        mappings
            .extend((end_code < max_code).then_some(RankMapping::Descending { is_missing_first, end_code }));
    }
    (EncodedColumn { codes, code_count: max_code as usize + 1, is_categorical: false }, mappings, rows)
}

/// The rank mappings of a categorical column, in which a missing value is one more level.
fn build_level_mappings(column: &EncodedColumn, targets: &WeightedTargets) -> Vec<RankMapping> {
    let code_count = column.code_count;
    let sum_weights_by_code = |only_class: Option<usize>| {
        let mut weights = vec![0.0; code_count];
        for (row, &code) in column.codes.iter().enumerate() {
            if only_class.is_none_or(|class| class == targets.get_class(row)) {
                weights[code as usize] += targets.weights[row];
            }
        }
        weights
    };
    let weights = sum_weights_by_code(None);
    let mut levels = sort_indices_by_weight(&weights);
    if levels.len() <= MAX_EXHAUSTIVE_LEVELS {
        // A subset and its complement are the same split, so no subset contains the most frequent level.
        let map_subset = |mask: usize| {
            let indices = (1..levels.len()).filter(|index| mask >> (index - 1) & 1 == 1);
            let subset: Vec<usize> = indices.map(|index| levels[index]).collect();
            RankMapping::from_groups(code_count, [&subset[..]])
        };
        return (1..1 << (levels.len() - 1)).map(map_subset).collect();
    }
    let singletons = levels.chunks(1).take(MAX_ONE_VS_REST_LEVELS);
    let mut mappings: Vec<RankMapping> =
        singletons.map(|singleton| RankMapping::from_groups(code_count, [singleton])).collect();
    let sorting_class_count = if targets.class_count() == 2 { 1 } else { MAX_SORTING_CLASSES };
    for class in
        sort_indices_by_weight(&targets.compute_class_weights()).into_iter().take(sorting_class_count)
    {
        let class_weights = sum_weights_by_code(Some(class));
        levels.sort_by(|&a, &b| (class_weights[a] / weights[a]).total_cmp(&(class_weights[b] / weights[b])));
        mappings.push(RankMapping::from_groups(code_count, levels[..levels.len() - 1].chunks(1)));
    }
    mappings
}
