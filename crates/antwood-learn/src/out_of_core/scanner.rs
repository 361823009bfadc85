//! The scans that a learner can run on all rows.

use antwood_core::{ColumnSpec, Error, Model, Result};

use super::scan::{PartialAggregate, ScanKind, ScanRequest};
use super::{FullDataStatistics, ThresholdWindow};
use crate::constraints::{Breakpoint, DecisionBoundary};
use crate::data::PlausibleRange;
use crate::split::ThresholdInterval;

/// A learner's access to the full table.
pub struct FullDataScanner<'a> {
    /// Runs a request on every row, and merges the results.
    pub scan_table: &'a mut (dyn FnMut(&ScanRequest) -> Result<PartialAggregate> + Send),
    pub target: ColumnSpec,
    pub weight: Option<ColumnSpec>,
    pub count: Option<ColumnSpec>,
    /// The values that a numeric target may have, as the sample suggests.
    pub plausible_range: Option<PlausibleRange>,
    /// The mean and standard deviation of a numeric target in the sample.
    pub standardization: (f64, f64),
    /// Converts a weight in the full table to the scale of the sample's training weights.
    pub weight_scale: f64,
    /// Converts a weight in the full table to units that sum to its effective sample size.
    pub rows_per_weight: f64,
}

impl FullDataScanner<'_> {
    fn run_scan(&mut self, model: &Model, kind: ScanKind) -> Result<PartialAggregate> {
        let request = ScanRequest {
            model: model.clone(),
            target: self.target.clone(),
            weight: self.weight.clone(),
            count: self.count.clone(),
            plausible_range: self.plausible_range,
            standardization: self.standardization,
            kind,
        };
        (self.scan_table)(&request)
    }

    /// The candidate intervals for the threshold in each of `windows`.
    pub fn scan_threshold_intervals(
        &mut self,
        model: &Model,
        windows: &[ThresholdWindow],
    ) -> Result<Vec<Vec<ThresholdInterval>>> {
        let histograms =
            self.run_scan(model, ScanKind::ThresholdWindows(windows.to_vec()))?.window_histograms;
        Ok(windows
            .iter()
            .zip(&histograms)
            .map(|(window, histogram)| window.list_intervals(histogram))
            .collect())
    }

    /// The rows' breakpoints at `boundary`, with their weights divided by `mean_weight`.
    pub fn scan_breakpoints(
        &mut self,
        model: &Model,
        boundary: DecisionBoundary,
        mean_weight: f64,
    ) -> Result<Vec<Breakpoint>> {
        let breakpoints = self.run_scan(model, ScanKind::DecisionBreakpoints(boundary))?.breakpoints;
        Ok(breakpoints.into_scaled_list(1.0 / mean_weight))
    }

    pub fn scan_statistics(&mut self, model: &Model) -> Result<FullDataStatistics> {
        let statistics = self.run_scan(model, ScanKind::NodeStatistics)?.statistics;
        if statistics.nodes.len() != model.nodes().len() {
            return Err(Error::data("a later pass found no rows; do not modify the table during a fit"));
        }
        Ok(statistics)
    }
}
