//! Quantizes each feature to a bin per row. The search runs on bins; final thresholds use raw values.

use antwood_core::{Categories, Term, Values};
use rayon::prelude::*;

use crate::algorithm::FitContext;
use crate::data::{
    FeatureValues, TrainingSet, WeightedTargets, count_level_observations, get_min_level_rows,
    sort_indices_by_weight, sort_rows_by_value,
};
use crate::kernels::{BinPositions, MAX_NUMERIC_BINS};
use crate::split::{ThresholdRounder, get_term_monotonic_sign};

/// A crisp threshold is a ramp of width 1.
const CRISP_WIDTH_MASK: u32 = 1 << 1;
/// The widths to scan, in bins. Wide ramps of similar width are nearly identical, so most are skipped.
const RAMP_WIDTHS: [u32; 12] = [2, 3, 4, 5, 6, 8, 10, 13, 16, 20, 25, 30];
/// The maximum number of levels with a bin each. Two more bins hold the rare levels and the missing values.
const MAX_LEVELS: usize = u16::MAX as usize - 1;
/// Bin centers are clipped to this many robust spreads from the median, so that sums over ramps stay finite.
const MAX_BIN_POSITION: f64 = 1e4;

/// The values in one bin.
#[derive(Clone, Copy, Debug)]
pub struct BinRange {
    pub min: f64,
    /// Their weighted median, clipped if it is extreme.
    pub center: f64,
    pub max: f64,
}

/// What the bins of a column represent.
#[derive(Clone, Debug)]
pub enum BinMapper {
    /// Ranges of a number.
    Ranges { positions: BinPositions, rounder: ThresholdRounder, ranges: Vec<BinRange> },
    /// Degrees of membership in a term that the user declared. Its only ramp is the term itself.
    Memberships { positions: BinPositions, term: Term },
    /// The level code of each bin. The next bin pools the rare levels, and the last holds missing values.
    Levels { codes: Vec<u32> },
}

/// One feature, or one of its declared terms, in bins.
#[derive(Clone, Debug)]
pub struct BinnedColumn {
    pub feature: usize,
    pub mapper: BinMapper,
    /// The bin of each row.
    pub bins: Vec<u16>,
}

impl BinnedColumn {
    /// The bin of missing values, which is the last.
    pub fn get_missing_bin(&self) -> usize {
        match &self.mapper {
            BinMapper::Ranges { positions, .. } | BinMapper::Memberships { positions, .. } => {
                positions.bin_count
            }
            BinMapper::Levels { codes } => codes.len() + 1,
        }
    }

    pub fn bin_count(&self) -> usize {
        self.get_missing_bin() + 1
    }

    /// The positions of its bins, unless they are levels.
    pub fn get_positions(&self) -> Option<&BinPositions> {
        match &self.mapper {
            BinMapper::Ranges { positions, .. } | BinMapper::Memberships { positions, .. } => Some(positions),
            BinMapper::Levels { .. } => None,
        }
    }

    /// 1 if the bin index increases with the feature's value, -1 if it decreases, and otherwise 0.
    pub fn get_monotonic_sign(&self) -> f64 {
        match &self.mapper {
            BinMapper::Ranges { .. } => 1.0,
            BinMapper::Memberships { term, .. } => get_term_monotonic_sign(term),
            BinMapper::Levels { .. } => 0.0,
        }
    }

    /// The same column, restricted to `rows`.
    pub fn take_rows(&self, rows: &[usize]) -> Self {
        Self {
            feature: self.feature,
            mapper: self.mapper.clone(),
            bins: rows.iter().map(|&row| self.bins[row]).collect(),
        }
    }
}

/// The binned columns, in an order that does not depend on the table's. Also, for each feature that is binned
/// by ranges, its non-missing rows in ascending order of value.
pub fn bin_features(context: FitContext, allows_ramps: bool) -> (Vec<BinnedColumn>, Vec<Vec<u32>>) {
    let FitContext { training_set, constraints, options, monitor, .. } = context;
    let bin_unless_stopped = |feature| {
        if monitor.should_stop(1.0) && !constraints.required_features.contains(&feature) {
            return Default::default();
        }
        let has_terms = !training_set.get_column(feature).terms.is_empty();
        bin_feature(training_set, feature, !options.crisp && (has_terms || allows_ramps))
    };
    let (mut columns, sorted_rows): (Vec<_>, Vec<_>) =
        (0..training_set.feature_count()).into_par_iter().map(bin_unless_stopped).unzip();
    // A term that rises and then falls cannot satisfy a monotonic constraint.
    let is_feasible = |column: &BinnedColumn| {
        column.get_monotonic_sign() != 0.0 || constraints.get_monotonic_sign(column.feature) == 0.0
    };
    let features = training_set.compute_canonical_feature_order().into_iter();
    (
        features.flat_map(|feature| std::mem::take(&mut columns[feature])).filter(is_feasible).collect(),
        sorted_rows,
    )
}

/// The binned columns of `feature`. If it is binned by ranges, also its non-missing rows in ascending order
/// of value.
pub fn bin_feature(
    training_set: &TrainingSet,
    feature: usize,
    is_fuzzy: bool,
) -> (Vec<BinnedColumn>, Vec<u32>) {
    let (column, weights) = (training_set.get_column(feature), &training_set.targets.weights);
    match training_set.get_feature_values(feature) {
        FeatureValues::Categories(categories) => {
            (vec![bin_by_level(feature, categories, &training_set.targets)], Vec::new())
        }
        FeatureValues::Numbers(values) if is_fuzzy && !column.terms.is_empty() => {
            (column.terms.iter().map(|term| bin_by_membership(feature, values, term)).collect(), Vec::new())
        }
        FeatureValues::Numbers(values) => {
            let sorted_rows = sort_rows_by_value(values);
            let (mut ranges, bins) = bin_by_quantile(values, &sorted_rows, weights);
            let is_ordinal = matches!(column.values, Values::Categories(_));
            let positions = compute_bin_positions(&mut ranges, is_fuzzy && !is_ordinal);
            let rounder = ThresholdRounder::for_column(&column.values, values);
            let mapper = BinMapper::Ranges { positions, rounder, ranges };
            (vec![BinnedColumn { feature, mapper, bins }], sorted_rows)
        }
    }
}

/// The consecutive sorted rows that have one value.
struct ValueRun {
    value: f64,
    weight: f64,
    row_count: usize,
}

fn collect_value_runs(values: &[f64], sorted_rows: &[u32], weights: &[f64]) -> Vec<ValueRun> {
    let mut runs: Vec<ValueRun> = Vec::new();
    for &row in sorted_rows {
        let (value, weight) = (values[row as usize], weights[row as usize]);
        match runs.last_mut() {
            Some(run) if run.value == value => {
                run.weight += weight;
                run.row_count += 1;
            }
            _ => runs.push(ValueRun { value, weight, row_count: 1 }),
        }
    }
    runs
}

/// Ranges of about equal weight, and each row's bin. `sorted_rows` has the non-missing rows.
fn bin_by_quantile(values: &[f64], sorted_rows: &[u32], weights: &[f64]) -> (Vec<BinRange>, Vec<u16>) {
    let runs = collect_value_runs(values, sorted_rows, weights);
    // A value with more than the mean bin weight gets its own bin, and the light values share the others.
    let mean_bin_weight = runs.iter().map(|run| run.weight).sum::<f64>() / MAX_NUMERIC_BINS as f64;
    let is_light = |run: &ValueRun| run.weight <= mean_bin_weight;
    let mut light_weight: f64 = runs.iter().filter(|run| is_light(run)).map(|run| run.weight).sum();
    let mut heavy_run_count = runs.iter().filter(|run| !is_light(run)).count();

    let (mut ranges, mut bins) = (Vec::new(), vec![u16::MAX; values.len()]);
    let (mut remaining_runs, mut remaining_rows) = (&runs[..], sorted_rows);
    while let [first, later_runs @ ..] = remaining_runs {
        let free_bin_count = MAX_NUMERIC_BINS - ranges.len();
        let target_weight = light_weight / free_bin_count.saturating_sub(heavy_run_count).max(1) as f64;
        let (mut bin_weight, mut run_count) = (first.weight, 1);
        for next in later_runs {
            let fits = is_light(first) && is_light(next) && bin_weight + next.weight / 2.0 <= target_weight;
            if free_bin_count > 1 && !(fits && remaining_runs.len() - run_count >= free_bin_count) {
                break;
            }
            bin_weight += next.weight;
            run_count += 1;
        }
        if is_light(first) {
            light_weight -= bin_weight;
        } else {
            heavy_run_count -= 1;
        }

        let (bin_runs, bin_rows);
        (bin_runs, remaining_runs) = remaining_runs.split_at(run_count);
        (bin_rows, remaining_rows) = remaining_rows.split_at(bin_runs.iter().map(|run| run.row_count).sum());
        bin_rows.iter().for_each(|&row| bins[row as usize] = ranges.len() as u16);
        let mut cumulative_weight = 0.0;
        let median = bin_runs.iter().find(|run| {
            cumulative_weight += run.weight;
            cumulative_weight >= bin_weight / 2.0
        });
        let center = median.unwrap_or(first).value.clamp(-1e300, 1e300);
        ranges.push(BinRange { min: first.value, center, max: bin_runs[run_count - 1].value });
    }
    // The rows that are still unassigned go in the bin of missing values.
    bins.iter_mut().for_each(|bin| *bin = (*bin).min(ranges.len() as u16));
    (ranges, bins)
}

/// Clips the extreme centers of `ranges`, and standardizes all of them to fit single precision.
fn compute_bin_positions(ranges: &mut [BinRange], is_fuzzy: bool) -> BinPositions {
    let get_quantile = |fraction: f64| {
        ranges.get((fraction * ranges.len() as f64) as usize).map_or(0.0, |range| range.center)
    };
    let (median, spread) =
        (get_quantile(0.5), (get_quantile(0.7) - get_quantile(0.25)).max(f64::MIN_POSITIVE));
    let standardize_center = |range: &mut BinRange| {
        range.center =
            range.center.clamp(median - MAX_BIN_POSITION * spread, median + MAX_BIN_POSITION * spread);
        ((range.center - median) / spread) as f32
    };
    let positions: Vec<f32> = ranges.iter_mut().map(standardize_center).collect();
    let widths: &[u32] = if is_fuzzy { &RAMP_WIDTHS } else { &[] };
    BinPositions::new(&positions, widths.iter().fold(CRISP_WIDTH_MASK, |mask, width| mask | 1 << width))
}

fn bin_by_membership(feature: usize, values: &[f64], term: &Term) -> BinnedColumn {
    const LAST_BIN: usize = MAX_NUMERIC_BINS - 1;
    let compute_bin = |&value: &f64| {
        if value.is_nan() {
            LAST_BIN as u16 + 1
        } else {
            (term.membership(value) * LAST_BIN as f64).round() as u16
        }
    };
    let positions: [f32; MAX_NUMERIC_BINS] = std::array::from_fn(|bin| bin as f32);
    let mapper = BinMapper::Memberships {
        positions: BinPositions::new(&positions, 1 << LAST_BIN),
        term: term.clone(),
    };
    BinnedColumn { feature, mapper, bins: values.iter().map(compute_bin).collect() }
}

/// A level with too few rows to be named is pooled with the other rare ones.
fn bin_by_level(feature: usize, categories: &Categories, targets: &WeightedTargets) -> BinnedColumn {
    let level_count = categories.levels.len();
    // Missing values get the index `level_count`.
    let to_index = |code: u32| level_count.min(code as usize);
    let counts: Vec<f64> =
        count_level_observations(categories, targets).into_iter().map(|count| count as f64).collect();
    let min_count = get_min_level_rows(targets) as f64;
    let frequent_levels = sort_indices_by_weight(&counts)
        .into_iter()
        .take(MAX_LEVELS)
        .filter(|&level| counts[level] >= min_count);
    let codes: Vec<u32> = frequent_levels.map(|code| code as u32).collect();
    let mut bin_by_index = vec![codes.len() as u16; level_count + 1];
    bin_by_index[level_count] += 1;
    codes.iter().zip(0..=u16::MAX).for_each(|(&code, bin)| bin_by_index[code as usize] = bin);
    BinnedColumn {
        feature,
        bins: categories.codes.iter().map(|&code| bin_by_index[to_index(code)]).collect(),
        mapper: BinMapper::Levels { codes },
    }
}
