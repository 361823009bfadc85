//! Fits a model to a data source, out of core if the table is large.

use antwood_core::diagnostics::option;
use antwood_core::message;
use antwood_core::text::format::quote_text;
use antwood_learn::{PartialAggregate, SampledTable, ScanRequest, fit_out_of_core, run_on_thread_pool};
use antwood_read::{InferenceBatch, SampleSize, TableReader};

use crate::{Control, FitOptions, Fitted, ReadOptions, Reading, Result, Roles, Source, fit};

const ALL_ROWS: SampleSize = SampleSize { seed: 0, row_count: Some(usize::MAX) };

/// Reads `source` and fits a model to it with [`fit`].
///
/// The default learner does not load a large table into memory. It searches a sample, and then refits its
/// tree in up to three more passes over all rows.
pub fn fit_from(
    source: impl Source,
    read_options: &ReadOptions,
    target: &str,
    options: &FitOptions,
    control: Control,
) -> Result<Fitted> {
    options.check()?;
    let sample_size = if options.supports_out_of_core() { get_sample_size(options) } else { ALL_ROWS };
    let (mut reader, reading) = read_sample(source, read_options, target, options, sample_size)?;
    fit_table_or_sample(&reading, target, options, control, &mut |scan| run_scan(scan, &mut reader))
}

pub(crate) fn get_sample_size(options: &FitOptions) -> SampleSize {
    SampleSize { seed: options.seed.unwrap_or(0), row_count: options.sample_rows }
}

pub(crate) fn get_roles<'a>(target: &'a str, options: &'a FitOptions) -> Roles<'a> {
    Roles {
        target: Some(target),
        weight: options.weight.as_deref(),
        count: options.count.as_deref(),
        group: options.group.as_deref(),
        time: options.time.as_deref(),
        ignore: &options.ignore,
        detects_group: true,
    }
}

/// Returns the reader too, for later scans.
fn read_sample(
    source: impl Source,
    read_options: &ReadOptions,
    target: &str,
    options: &FitOptions,
    sample_size: SampleSize,
) -> Result<(TableReader, Reading)> {
    let mut reader = source.open(read_options)?;
    let reading =
        run_on_thread_pool(options.threads, || reader.draw_sample(&get_roles(target, options), sample_size))?;
    Ok((reader, reading))
}

/// `options` for the table in `reading`, which has no ignored columns, and may have the file's own weights and
/// a detected group column. Also returns the notes on reading it.
fn adapt_options(options: &FitOptions, reading: &Reading) -> (FitOptions, Vec<String>) {
    let (mut notes, mut group) = (reading.notes.clone(), reading.group.clone());
    if options.group.is_none() {
        // A constraint says that the column is a feature.
        group = group.filter(|name| !options.is_constrained_column(name));
        let describe_group = |name: &String| {
            let (quoted_name, use_option) = (quote_text(name), option("use_column").with_value(name));
            let note = message!(
                "column {quoted_name} identifies groups of rows, so it is no feature, and validation keeps \
                 each group in one fold; ",
                use_option,
                " uses it as a feature instead"
            );
            note.format(options.option_syntax)
        };
        notes.extend(group.as_ref().map(describe_group));
    }
    let (weight, time) = (reading.weight.clone(), reading.time.clone());
    (FitOptions { ignore: Vec::new(), weight, group, time, ..options.clone() }, notes)
}

/// Reads all rows of a training table, and returns it with the options that remain to be applied to it.
pub(crate) fn read_training_table(
    source: impl Source,
    read_options: &ReadOptions,
    target: &str,
    options: &FitOptions,
) -> Result<(Reading, FitOptions)> {
    let (_, mut reading) = read_sample(source, read_options, target, options, ALL_ROWS)?;
    let (options, notes) = adapt_options(options, &reading);
    reading.notes = notes;
    Ok((reading, options))
}

/// Fits the table in `reading`. If it is a sample, `scan_table` runs each scan over all rows.
pub(crate) fn fit_table_or_sample(
    reading: &Reading,
    target: &str,
    options: &FitOptions,
    control: Control,
    scan_table: &mut (dyn FnMut(&ScanRequest) -> Result<PartialAggregate> + Send),
) -> Result<Fitted> {
    let (options, notes) = adapt_options(options, reading);
    let (table, options) = (&reading.table, &options);
    let fitted = match &reading.chances {
        None => fit(table, target, options, control)?,
        Some(inclusion_probabilities) => {
            let sample =
                SampledTable { table, inclusion_probabilities, total_row_count: reading.rows, scan_table };
            fit_out_of_core(sample, target, options, control)?
        }
    };
    Ok(Fitted { notes: [notes, fitted.notes].concat(), ..fitted })
}

/// Aggregates every batch of `reader` for `scan`.
pub(crate) fn run_scan(scan: &ScanRequest, reader: &mut TableReader) -> Result<PartialAggregate> {
    let mut aggregate = PartialAggregate::default();
    let merge_partial = |partial| {
        aggregate.merge(partial);
        Ok(())
    };
    reader.process_batches(
        &scan.get_required_columns(),
        &[],
        |InferenceBatch { table, .. }| scan.aggregate_batch(&table),
        merge_partial,
    )?;
    Ok(aggregate)
}
