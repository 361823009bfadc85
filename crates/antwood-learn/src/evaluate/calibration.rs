//! The calibration curve: mean predictions against mean outcomes, in quantile bins.

use antwood_core::TargetKind;
use serde::Serialize;

use super::prediction_set::PredictionSet;

const MAX_BIN_COUNT: usize = 10;
/// A smaller bin would be too noisy, and would come close to disclosing an individual row.
const MIN_BIN_SIZE: usize = 10;

/// A calibration bin: rows with consecutive predictions. Rows with equal predictions are in the same bin.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Band {
    /// The number of rows.
    pub rows: usize,
    /// Their mean prediction.
    pub predicted: f64,
    /// The fraction of them that are in the class, or for regression the mean of their target.
    pub observed: f64,
}

/// A calibration curve.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Calibration {
    /// For a binary target, the minority class, whose probability is binned. With more classes, the
    /// probability of each row's predicted class is binned.
    pub class: Option<String>,
    /// Up to ten bins with about equal numbers of rows, in ascending order of prediction.
    pub bands: Vec<Band>,
}

impl Calibration {
    pub(super) fn from_predictions(predictions: &PredictionSet) -> Self {
        let targets = &predictions.targets;
        let class_weights = targets.compute_class_weights();
        let minority_class =
            (targets.kind() == TargetKind::Binary).then(|| usize::from(class_weights[1] <= class_weights[0]));
        let get_binned_class = |row: usize| minority_class.unwrap_or(predictions.predicted_classes[row]);
        let get_outcome = |row: usize| match targets.kind() {
            TargetKind::Regression => targets.values[row],
            _ => f64::from(targets.get_class(row) == get_binned_class(row)),
        };
        let get_count = |&(_, row): &(f64, usize)| targets.frequency_counts[row] as usize;
        let count_rows = |rows: &[(f64, usize)]| rows.iter().map(get_count).sum::<usize>();
        let summarize_bin = |rows: &[(f64, usize)]| {
            let total_weight: f64 = rows.iter().map(|&(_, row)| targets.weights[row]).sum();
            let normalize_weight = |row: usize| targets.weights[row] / total_weight;
            Band {
                rows: count_rows(rows),
                predicted: rows.iter().map(|&(predicted, row)| predicted * normalize_weight(row)).sum(),
                observed: rows.iter().map(|&(_, row)| get_outcome(row) * normalize_weight(row)).sum(),
            }
        };
        let sorted_rows =
            predictions.sort_rows_by_key(|row| predictions.get_output(row, get_binned_class(row)));
        let (mut bins, mut remaining) = (Vec::new(), &sorted_rows[..]);
        while !remaining.is_empty() {
            let bin_size = count_rows(remaining).div_ceil(MAX_BIN_COUNT - bins.len()).max(MIN_BIN_SIZE);
            let mut cumulative_count = 0;
            let fills_bin = |row: &&(f64, usize)| {
                cumulative_count += get_count(row);
                cumulative_count >= bin_size
            };
            let &(max_prediction, _) =
                remaining.iter().find(fills_bin).unwrap_or(&remaining[remaining.len() - 1]);
            let end =
                remaining.partition_point(|(predicted, _)| predicted.total_cmp(&max_prediction).is_le());
            let end = if count_rows(&remaining[end..]) < MIN_BIN_SIZE { remaining.len() } else { end };
            bins.push(summarize_bin(&remaining[..end]));
            remaining = &remaining[end..];
        }
        Self { class: minority_class.map(|class| targets.target.classes[class].clone()), bands: bins }
    }
}
