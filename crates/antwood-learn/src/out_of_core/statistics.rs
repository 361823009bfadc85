//! Statistics of a model's nodes and columns over all rows.

use std::collections::{BTreeMap, BTreeSet};

use antwood_core::text::matching::Matcher;
use antwood_core::{ColumnKind, ColumnSpec, Model, Predictions, Result, Table, Values};
use serde::{Deserialize, Serialize};

use crate::builder::{NodeTotals, compute_dot_product};
use crate::data::{WeightedTargets, count_level_observations};
use crate::loss::Loss;

/// The maximum number of levels per column that are recorded in addition to the sample's.
const MAX_NEW_LEVELS: usize = 1000;

#[derive(Default, Serialize, Deserialize)]
pub struct FullDataStatistics {
    /// The number of rows whose target is missing.
    pub missing_target_count: usize,
    pub nodes: Vec<NodeTotals>,
    /// Per node and output, the gradient of the total loss with respect to the node's contribution.
    pub node_gradients: Vec<Vec<f64>>,
    /// The columns that have missing values here, but not in the sample.
    columns_with_missing: BTreeSet<String>,
    /// By column, the levels that the model does not list, each with its number of rows.
    new_levels: BTreeMap<String, BTreeMap<String, u64>>,
}

impl FullDataStatistics {
    /// `table` has a row for each of `targets`. `standardization` is the mean and standard deviation with
    /// which a numeric target is encoded.
    pub fn compute(
        model: &Model,
        table: &Table,
        targets: &WeightedTargets,
        standardization: (f64, f64),
    ) -> Result<Self> {
        let predictions = model.predict(table)?;
        let loss = Loss::from_target_kind(targets.target.kind());
        let (output_count, (_, target_std)) = (loss.output_count(targets.class_count()), standardization);
        let compute_gradient = |row: usize, output: usize| {
            targets.weights[row]
                * loss.compute_row_gradient(predictions.output(row), targets.values[row], target_std, output)
        };
        let row_gradients: Vec<Vec<f64>> = (0..output_count)
            .map(|output| (0..table.rows()).map(|row| compute_gradient(row, output)).collect())
            .collect();
        let mut node_gradients = vec![vec![0.0; output_count]; model.nodes().len()];
        let nodes = NodeTotals::compute_by_node(
            model,
            table,
            targets,
            standardization,
            |node, rows, path_weights| {
                for (sum, gradients) in node_gradients[node].iter_mut().zip(&row_gradients) {
                    *sum += compute_dot_product(path_weights, &gradients[rows.clone()]);
                }
            },
        )?;

        let mut statistics = Self { nodes, node_gradients, ..Self::default() };
        for spec in model.columns() {
            statistics.record_column(spec, table, targets, &predictions)?;
        }
        Ok(statistics)
    }

    /// Records the missing values and levels that `table` has in the column, and `spec` does not.
    fn record_column(
        &mut self,
        spec: &ColumnSpec,
        table: &Table,
        targets: &WeightedTargets,
        predictions: &Predictions,
    ) -> Result<()> {
        let values = &table.column(&spec.name)?.values;
        if !spec.had_gaps && (0..table.rows()).any(|row| values.is_missing(row)) {
            self.columns_with_missing.insert(spec.name.clone());
        }
        if let (Values::Categories(categories), ColumnKind::Category { levels, matching }) =
            (values, &spec.kind)
            && predictions.unseen().iter().any(|unseen| unseen.column == spec.name)
        {
            let (matcher, level_counts) =
                (Matcher::new(levels, *matching), count_level_observations(categories, targets));
            let new_levels = (categories.levels.iter().zip(level_counts))
                .filter(|&(level, count)| count > 0 && matcher.find(level).is_none())
                .map(|(level, count)| (level.clone(), count));
            self.new_levels.insert(spec.name.clone(), new_levels.collect());
        }
        Ok(())
    }

    pub fn merge(&mut self, other: Self) {
        self.missing_target_count += other.missing_target_count;
        if self.nodes.is_empty() {
            (self.nodes, self.node_gradients) = (other.nodes, other.node_gradients);
        } else {
            self.nodes.iter_mut().zip(&other.nodes).for_each(|(totals, other)| totals.merge(other));
            let gradients =
                self.node_gradients.iter_mut().flatten().zip(other.node_gradients.iter().flatten());
            gradients.for_each(|(sum, other)| *sum += other);
        }
        self.columns_with_missing.extend(other.columns_with_missing);
        for (column, other_levels) in other.new_levels {
            let levels = self.new_levels.entry(column).or_default();
            other_levels.into_iter().for_each(|(level, count)| *levels.entry(level).or_default() += count);
            while levels.len() > MAX_NEW_LEVELS {
                levels.pop_last();
            }
        }
    }

    /// The sample's `spec`, extended with the missing values of all rows, and with their levels that have at
    /// least `min_level_rows` rows.
    pub fn complete_column_spec(&self, spec: &ColumnSpec, min_level_rows: u64) -> ColumnSpec {
        let mut spec = spec.clone();
        spec.had_gaps |= self.columns_with_missing.contains(&spec.name);
        if let ColumnKind::Category { levels, .. } = &mut spec.kind {
            let new_levels = self.new_levels.get(&spec.name).into_iter().flatten();
            levels.extend(
                new_levels.filter(|&(_, &count)| count >= min_level_rows).map(|(level, _)| level.clone()),
            );
        }
        spec
    }
}
