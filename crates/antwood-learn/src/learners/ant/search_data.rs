//! The training set in the form that the search reads: binned, and either extended or sampled.

use antwood_core::Result;

use super::binned_rows::BinnedRows;
use super::binning::bin_features;
use super::budget::choose_sample_size;
use super::labels::{ClassOrder, cap_outliers};
use super::partition::BinMatrix;
use super::synthetic_rows::append_synthetic_rows;
use crate::algorithm::FitContext;
use crate::data::{TrainingSet, WeightedTargets, get_min_level_rows};

pub struct SearchData {
    pub class_order: ClassOrder,
    /// The training set's targets, with their outliers capped.
    pub capped_targets: WeightedTargets,
    /// The training set followed by synthetic rows, if there are any.
    pub extended_set: Option<TrainingSet>,
    /// For each feature that is binned by ranges, its non-missing rows in ascending order of value.
    pub sorted_rows: Vec<Vec<u32>>,
    pub all_rows: BinnedRows,
    /// The rows that the search runs on, if those are a sample.
    pub sample: Option<BinnedRows>,
    /// The targets of the labelled rows that it runs on. A sample's `rows` are indices into `all_rows`.
    pub search_targets: WeightedTargets,
    /// All columns of those rows.
    pub matrix: BinMatrix,
    /// The user's minimum count of a leaf, or else the one that hides individuals.
    pub min_leaf_rows: f64,
}

impl SearchData {
    /// Each row gets `copy_count` synthetic copies.
    pub fn new(context: FitContext, copy_count: usize, allows_ramps: bool) -> Result<Self> {
        let FitContext { training_set, constraints, options, dispatcher, .. } = context;
        let (class_order, capped_targets) =
            (ClassOrder::new(&training_set.targets), cap_outliers(&training_set.targets));
        let targets = class_order.encode_targets(&capped_targets);
        // The user's minimum counts table rows, and the default counts independent observations.
        let (counts, min_leaf_rows): (Vec<f64>, f64) = match constraints.min_leaf_fraction {
            0.0 => (
                targets.frequency_counts.iter().map(|&count| count as f64).collect(),
                get_min_level_rows(&targets) as f64,
            ),
            fraction => (targets.row_counts.clone(), fraction * targets.row_counts.iter().sum::<f64>()),
        };
        let extended_set =
            (copy_count > 0).then(|| append_synthetic_rows(training_set, copy_count)).transpose()?;
        let features = extended_set.as_ref().unwrap_or(training_set);
        let (columns, sorted_rows) =
            bin_features(FitContext { training_set: features, ..context }, allows_ramps);
        let standardization = capped_targets.compute_standardization();
        let all_rows =
            BinnedRows::new(columns, &targets, &counts, standardization).with_synthetic_rows(copy_count);
        let (sample, search_targets) = match choose_sample_size(&all_rows, options.sample_rows) {
            Some(size) if copy_count == 0 => {
                let (sample, sample_targets) = all_rows.sample(&targets, size);
                (Some(sample), sample_targets)
            }
            _ => (None, targets),
        };
        let BinnedRows { columns, labels, .. } = sample.as_ref().unwrap_or(&all_rows);
        let matrix = BinMatrix::new(dispatcher, columns, 0..columns.len(), labels.row_count);
        Ok(Self {
            class_order,
            capped_targets,
            extended_set,
            sorted_rows,
            all_rows,
            sample,
            search_targets,
            matrix,
            min_leaf_rows,
        })
    }

    pub fn get_search_rows(&self) -> &BinnedRows {
        self.sample.as_ref().unwrap_or(&self.all_rows)
    }
}
