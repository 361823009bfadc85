//! One scan of all rows: a request that maps each batch to an aggregate, and the merging of those.

use std::collections::HashMap;

use antwood_core::text::format::{format_value, quote_text};
use antwood_core::{ColumnSpec, Error, Model, Result, Table, TargetKind, Values};
use serde::{Deserialize, Serialize};

use super::statistics::FullDataStatistics;
use super::windows::{ThresholdWindow, WindowHistogram};
use crate::constraints::{DecisionBoundary, PooledBreakpoints};
use crate::data::{PlausibleRange, WeightColumns, WeightedTargets, check_target_magnitude};

/// An aggregation to run on every row of a table. It can be serialized as JSON, and sent to a worker.
#[derive(Clone, Serialize, Deserialize)]
pub struct ScanRequest {
    pub(super) model: Model,
    pub(super) target: ColumnSpec,
    pub(super) weight: Option<ColumnSpec>,
    pub(super) count: Option<ColumnSpec>,
    pub(super) plausible_range: Option<PlausibleRange>,
    /// The mean and standard deviation of a numeric target.
    pub(super) standardization: (f64, f64),
    pub(super) kind: ScanKind,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) enum ScanKind {
    /// The loss as a function of the threshold, within each window.
    ThresholdWindows(Vec<ThresholdWindow>),
    /// The weight, target sums and gradients at each node.
    NodeStatistics,
    /// The cost at which each row's predicted class changes.
    DecisionBreakpoints(DecisionBoundary),
}

/// The result of a [`ScanRequest`] on some rows. The default is the result on no rows.
#[derive(Default, Serialize, Deserialize)]
pub struct PartialAggregate {
    pub(super) window_histograms: Vec<WindowHistogram>,
    pub(super) statistics: FullDataStatistics,
    pub(super) breakpoints: PooledBreakpoints,
}

impl PartialAggregate {
    /// Adds `other`, which is the result of the same request on other rows.
    pub fn merge(&mut self, other: Self) {
        let histograms = &mut self.window_histograms;
        histograms.resize_with(histograms.len().max(other.window_histograms.len()), WindowHistogram::default);
        histograms.iter_mut().zip(other.window_histograms).for_each(|(total, other)| total.merge(other));
        self.statistics.merge(other.statistics);
        self.breakpoints.merge(other.breakpoints);
    }
}

impl ScanRequest {
    /// The columns that a batch must have.
    pub fn get_required_columns(&self) -> Vec<ColumnSpec> {
        self.model
            .columns()
            .iter()
            .chain([&self.target])
            .chain(&self.weight)
            .chain(&self.count)
            .cloned()
            .collect()
    }

    /// Runs the request on `batch`, skipping rows with a missing target or a weight or count of 0.
    pub fn aggregate_batch(&self, batch: &Table) -> Result<PartialAggregate> {
        let target_column = &batch.column(&self.target.name)?.values;
        let mut rows: Vec<usize> = (0..batch.rows()).filter(|&row| !target_column.is_missing(row)).collect();
        let mut aggregate = PartialAggregate::default();
        aggregate.statistics.missing_target_count = batch.rows() - rows.len();
        let [weight_name, count_name] =
            [&self.weight, &self.count].map(|spec| spec.as_ref().map(|spec| spec.name.as_str()));
        let weight_columns = WeightColumns::read(batch, weight_name, count_name, &mut rows)?;
        let values = self.read_target_values(batch, target_column, &rows)?;
        if rows.is_empty() {
            return Ok(aggregate);
        }
        let filtered_batch = (rows.len() < batch.rows()).then(|| batch.take(&rows));
        let (model, table) = (&self.model, filtered_batch.as_ref().unwrap_or(batch));
        let targets =
            &WeightedTargets::from_rows(model.target().clone(), &rows, &values, &weight_columns, 1.0);
        self.plausible_range.map_or(Ok(()), |range| range.check_targets(batch, targets))?;
        match &self.kind {
            ScanKind::ThresholdWindows(windows) => {
                let (_, target_std) = self.standardization;
                let histograms =
                    windows.iter().map(|window| window.build_histogram(model, table, targets, target_std));
                aggregate.window_histograms = histograms.collect::<Result<_>>()?;
            }
            ScanKind::NodeStatistics => {
                let statistics = FullDataStatistics::compute(model, table, targets, self.standardization)?;
                aggregate.statistics.merge(statistics);
            }
            ScanKind::DecisionBreakpoints(boundary) => {
                aggregate.breakpoints =
                    PooledBreakpoints::from_breakpoints(boundary.compute_breakpoints(model, table, targets)?);
            }
        }
        Ok(aggregate)
    }

    /// The number, or the class index, in `target_column` for each of `rows`.
    fn read_target_values(&self, batch: &Table, target_column: &Values, rows: &[usize]) -> Result<Vec<f64>> {
        let (name, target) = (&self.target.name, self.model.target());
        let find_class_index =
            |label: &str| target.classes.iter().position(|class| class == label).map(|index| index as f64);
        let create_unknown_class_error = |row: usize| {
            Error::data(format!("the first pass found no such class of {}", quote_text(name)))
                .and("do not modify the table during a fit")
                .at(batch.locate(row, name))
        };
        match target_column {
            Values::Categories(categories) => {
                let class_by_level: Vec<Option<f64>> =
                    categories.levels.iter().map(|level| find_class_index(level)).collect();
                let read_class = |&row: &usize| {
                    class_by_level[categories.codes[row] as usize]
                        .ok_or_else(|| create_unknown_class_error(row))
                };
                rows.iter().map(read_class).collect()
            }
            Values::Numbers(values) | Values::Dates(values) | Values::Times(values) => {
                if target.kind() == TargetKind::Regression {
                    check_target_magnitude(batch, name, values, rows)?;
                    return Ok(rows.iter().map(|&row| values[row]).collect());
                }
                let mut class_by_bits = HashMap::new();
                let read_class = |&row: &usize| {
                    // Adding 0 turns -0 into 0.
                    let class = class_by_bits.entry(values[row].to_bits()).or_insert_with(|| {
                        find_class_index(&format_value(&self.target.kind, values[row] + 0.0))
                    });
                    class.ok_or_else(|| create_unknown_class_error(row))
                };
                rows.iter().map(read_class).collect()
            }
        }
    }
}
