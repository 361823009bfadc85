//! Fits a table that is not held in memory. The search runs on a sample, and scans of all rows then
//! refine its thresholds, refit its values, count its nodes and tune its decision threshold.

use antwood_core::diagnostics::{Warnings, option};
use antwood_core::text::format::{format_count, quote_text};
use antwood_core::{Error, Model, Node, Provenance, Result, Table, TargetKind, message};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::session::FitSession;
use crate::constraints::{Constraints, MetricConstraints};
use crate::control::FitMonitor;
use crate::data::{
    PlausibleRange, WeightedTargets, apply_effective_sample_ratio, apply_inverse_probability_weights,
    format_dropped_rows_warning, get_min_level_rows, sample_stratified,
};
use crate::options::FitOptions;
use crate::out_of_core::{FullDataScanner, FullDataStatistics, PartialAggregate, ScanRequest};
use crate::registry::select_algorithm;

/// The maximum of rows times classes in the sample. With many classes, that is fewer rows than are read.
const MAX_SAMPLE_SCORES: usize = 4_000_000;
/// The batch size for scanning a table that is in memory.
const BATCH_ROW_COUNT: usize = 16_384;

/// A sample of a table, and a function that scans all its rows.
pub struct SampledTable<'a> {
    /// The sampled rows, which include every class.
    pub table: &'a Table,
    /// The probability with which each was sampled.
    pub inclusion_probabilities: &'a [f64],
    /// The number of rows in the full table.
    pub total_row_count: usize,
    /// Runs a request on every row, and merges the results.
    pub scan_table: &'a mut (dyn FnMut(&ScanRequest) -> Result<PartialAggregate> + Send),
}

pub fn has_too_many_scores(targets: &WeightedTargets, options: &FitOptions) -> bool {
    options.sample_rows.is_none()
        && targets.class_count() > 2
        && targets.rows.len() * targets.class_count() > MAX_SAMPLE_SCORES * 3 / 2
}

/// Fits a table that is in memory, but whose per-class scores would not be.
pub fn fit_table_in_batches(
    table: &Table,
    target: &str,
    options: &FitOptions,
    monitor: &FitMonitor,
    warnings: &mut Warnings,
) -> Result<Model> {
    let rows: Vec<usize> = (0..table.rows()).collect();
    let scan_table = &mut |request: &ScanRequest| {
        let batches = rows.par_chunks(BATCH_ROW_COUNT).map(|rows| request.aggregate_batch(&table.take(rows)));
        let mut total = PartialAggregate::default();
        batches.collect::<Result<Vec<_>>>()?.into_iter().for_each(|aggregate| total.merge(aggregate));
        Ok(total)
    };
    let sample = SampledTable {
        table,
        inclusion_probabilities: &vec![1.0; table.rows()],
        total_row_count: table.rows(),
        scan_table,
    };
    fit_sample(sample, target, options, monitor, warnings)
}

pub fn fit_sample(
    sample: SampledTable,
    target: &str,
    options: &FitOptions,
    monitor: &FitMonitor,
    warnings: &mut Warnings,
) -> Result<Model> {
    let (table, total_rows) = (sample.table, format_count(sample.total_row_count, "row"));
    let Some(algorithm) = select_algorithm(options).as_out_of_core() else {
        return Err(Error::usage(format!(
            "{total_rows} are too many to collect, and only the default learner and objective fit \
             out of core; use those, or take a sample first"
        )));
    };
    let (targets, effective_sample_ratio) = read_sample_targets(&sample, target, options)?;
    let sampled_rows = format_count(targets.rows.len(), "row");
    let add_sample_hint = |error: Error| {
        error.and(message!(
            "this was checked on a sample of {sampled_rows}, so a larger ",
            option("sample_rows"),
            " may help"
        ))
    };

    // `min_leaf` counts rows of the full table, so it is converted separately.
    let session_options = &FitOptions { min_leaf: None, ..options.clone() };
    let mut session = FitSession::with_converted_weights(table, &targets, session_options, monitor)
        .map_err(add_sample_hint)?;
    warnings.extend(
        session.training_set.copies_warning.take().map(|warning| message!("in the sample, ", warning)),
    );
    if let Some(min_leaf) = options.min_leaf {
        let estimated_row_count = targets.row_counts.iter().sum();
        session.constraints.set_min_leaf(min_leaf, estimated_row_count).map_err(add_sample_hint)?;
        add_min_leaf_margin(&mut session.constraints, targets.rows.len(), estimated_row_count, warnings);
    }
    let metric_constraints = MetricConstraints::from_options(&session.training_set.targets.target, options)?;
    if let Some(metric_constraints) = &metric_constraints {
        let model = session.fit(&mut Warnings::default()).map_err(add_sample_hint)?;
        let (_, cost_ratio) = session.refit_at_operating_point(metric_constraints, model)?;
        session.training_set.targets.target = metric_constraints.build_training_target(cost_ratio);
    }

    let get_spec = |name: &str| table.column(name).map(|column| column.spec(true));
    let training_targets = &session.training_set.targets;
    let mut scanner = FullDataScanner {
        scan_table: sample.scan_table,
        target: get_spec(target)?,
        weight: options.weight.as_deref().map(get_spec).transpose()?,
        count: options.count.as_deref().map(get_spec).transpose()?,
        plausible_range: PlausibleRange::estimate(&targets),
        standardization: training_targets.compute_standardization(),
        weight_scale: 1.0 / training_targets.weight_unit,
        rows_per_weight: 1.0 / training_targets.weight_unit / effective_sample_ratio,
    };
    let (model, mut statistics) = match session.find_degenerate_cause() {
        None => algorithm.fit_out_of_core(session.create_context(), &mut scanner)?,
        Some(_) => (session.fit(warnings)?, None),
    };
    if statistics.is_none() && !monitor.should_stop(1.0) {
        statistics = Some(scanner.scan_statistics(&model)?);
    }

    let (mut nodes, mut columns) = (model.nodes().to_vec(), model.columns().to_vec());
    if let Some(statistics) = &statistics {
        warnings.push(message!(
            "the search ran on a sample of {sampled_rows}; its tree was then refitted on all {total_rows}"
        ));
        warnings.extend(format_dropped_rows_warning(statistics.missing_target_count, target));
        replace_node_summaries(&mut nodes, model.target().kind(), statistics, &scanner);
        let min_level_rows = get_min_level_rows(&targets);
        columns = columns.iter().map(|spec| statistics.complete_column_spec(spec, min_level_rows)).collect();
    } else {
        warnings.push(message!(
            "the model is that of a sample of {sampled_rows}, with counts scaled up to all {total_rows}"
        ));
    }
    let provenance = Provenance {
        sampled_rows: Some(targets.rows.len() as u64),
        cut_short: monitor.get_stop_reason(),
        ..model.provenance().clone()
    };
    let mut model = Model::new(model.target().clone(), model.link(), columns, nodes, provenance)?;
    check_min_leaf(&model, options.min_leaf.unwrap_or(0))?;
    // A minimum sensitivity or precision is a guarantee, so this scan runs even after the time limit.
    if let Some(metric_constraints) = &metric_constraints {
        let mean_weight = targets.weight_unit / targets.compute_rows_per_weight();
        let breakpoints =
            scanner.scan_breakpoints(&model, metric_constraints.build_decision_boundary(), mean_weight)?;
        model = metric_constraints
            .tune_decision_threshold(&model, breakpoints, warnings)
            .map_err(add_sample_hint)?;
    }
    warnings.extend(session.describe_outcome(&model));
    Ok(model)
}

/// The sample's targets, weighted to its effective size, and the ratio of that size to the effective
/// size of the full table.
fn read_sample_targets(
    sample: &SampledTable,
    target: &str,
    options: &FitOptions,
) -> Result<(WeightedTargets, f64)> {
    let mut targets = WeightedTargets::read(sample.table, target, options, &mut Warnings::default())?;
    let probabilities: Vec<f64> =
        targets.rows.iter().map(|&row| sample.inclusion_probabilities[row]).collect();
    apply_inverse_probability_weights(&mut targets, &probabilities);
    let weight_convention = select_algorithm(options).capabilities().conventions.weights;
    let mut targets = weight_convention.convert_weights(&targets).into_owned();
    let effective_sample_ratio = apply_effective_sample_ratio(&mut targets, &probabilities);
    if !has_too_many_scores(&targets, options) {
        return Ok((targets, effective_sample_ratio));
    }
    let mut order: Vec<usize> = (0..targets.rows.len()).collect();
    order.shuffle(&mut ChaCha8Rng::seed_from_u64(0));
    let shuffled = targets.select_rows(order);
    let (subsample, subsample_ratio) =
        sample_stratified(&shuffled, MAX_SAMPLE_SCORES / targets.class_count());
    let rows = subsample.rows.iter().map(|&index| shuffled.rows[index]).collect();
    Ok((WeightedTargets { rows, ..subsample }, effective_sample_ratio * subsample_ratio))
}

/// Raises the minimum leaf size by four standard errors of a count in the sample, so that it holds for all
/// rows.
fn add_min_leaf_margin(
    constraints: &mut Constraints,
    sample_size: usize,
    total_row_count: f64,
    warnings: &mut Warnings,
) {
    let min_sampled_rows = constraints.min_leaf_fraction * sample_size as f64;
    constraints.min_leaf_fraction *= 1.0 + 4.0 / min_sampled_rows.sqrt() + 4.0 / min_sampled_rows;
    let leaf_size = format_count((constraints.min_leaf_fraction * total_row_count) as usize, "row");
    warnings.push(message!(
        "to guarantee ",
        option("min_leaf"),
        ", the search required leaves of about {leaf_size}; a larger ",
        option("sample_rows"),
        " narrows that margin"
    ));
}

/// Replaces the sample's training summaries with those of all rows.
fn replace_node_summaries(
    nodes: &mut [Node],
    target_kind: TargetKind,
    statistics: &FullDataStatistics,
    scanner: &FullDataScanner,
) {
    for (node, totals) in nodes.iter_mut().zip(&statistics.nodes) {
        node.training = totals.to_summary(target_kind, scanner.standardization);
    }
    if let [Node { contribution, training, .. }] = nodes {
        *contribution = training.outcome.as_output().to_vec();
    }
}

fn check_min_leaf(model: &Model, min_leaf: usize) -> Result<()> {
    if model.nodes()[1..].iter().all(|node| node.training.rows >= min_leaf as f64) {
        return Ok(());
    }
    let (name, rows) = (quote_text(&model.target().name), format_count(min_leaf, "row"));
    Err(Error::data(message!(
        "a leaf for {name} that was large enough in the sample has fewer than {rows} in the full \
         table; raise ",
        option("sample_rows")
    )))
}
