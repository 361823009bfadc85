//! Reading a file, either whole or in batches, in memory that does not grow with its rows.

mod batch_scan;

use std::path::Path;

use antwood_core::diagnostics::option;
use antwood_core::options::Options;
use antwood_core::text::format::escape_control_characters;
use antwood_core::{ColumnSpec, Error, Result, Table, message};

use self::batch_scan::BatchScan;
use crate::formats::{Format, open_format};
use crate::infer::ExpectedColumn;
use crate::inference_batch::{build_inference_batch, find_passthrough_columns};
use crate::limits::DecompressionLimit;
use crate::raw::{RawTable, SampleMetadata};
use crate::sampling::{RowStrata, StratumColumns};
use crate::source::{Input, ReadContext};
use crate::training::{Parallelism, build_training_table};
use crate::{Frame, InferenceBatch, Output, ParseFormats, ReadOptions, Reading, Roles, Sample, SampleSize};

/// Reads the table at `path`, or on standard input if that is `-`.
///
/// The target and the weights are named as in `roles`, even if the file spells their names differently.
/// Ignored columns are never parsed. They are excluded from the table, and so are those that would make a
/// model overfit.
pub fn read_table(path: &Path, options: &ReadOptions, roles: &Roles) -> Result<Reading> {
    let raw = TableReader::open(path, options)?.read_all(&roles.list_expected_names(), false)?;
    build_training_table(raw, options, roles, None, Parallelism::ThreadPool)
}

/// Reads the columns in `specs`, each as the kind that its spec has, from the table at `path`, or on standard
/// input if that is `-`. The columns in `passthrough_names` are returned unparsed, and no other is parsed.
pub fn read_new_data(
    path: &Path,
    options: &ReadOptions,
    specs: &[ColumnSpec],
    passthrough_names: &[String],
) -> Result<InferenceBatch> {
    let raw =
        TableReader::open(path, options)?.read_all(&list_expected_names(specs, passthrough_names), true)?;
    build_inference_batch(raw, options, specs, passthrough_names)
}

/// A table that can be read in batches, any number of times.
///
/// Delimited text, Parquet and Arrow are read again in each pass; xlsx and ARFF are held in memory. A pipe is
/// spooled first, to a temporary file if it is long, since its last row can change how the first is parsed.
///
/// The first pass finds the header. After [`draw_sample`](Self::draw_sample), every pass yields the rows that
/// it counted, and parses their cells as it did.
///
/// ```no_run
/// use antwood_read::{ReadOptions, Roles, SampleSize, TableReader};
///
/// let mut reader = TableReader::open("flights.csv".as_ref(), &ReadOptions::default())?;
/// let roles = Roles { target: Some("late"), ..Roles::default() };
/// let sample = reader.draw_sample(&roles, SampleSize::default())?;
/// let mut total_row_count = 0;
/// reader.process_batches(&[], &[], |batch| Ok(batch.table.rows()), |row_count| {
///     total_row_count += row_count;
///     Ok(())
/// })?;
/// assert_eq!(total_row_count, sample.rows);
/// # Ok::<(), antwood_core::Error>(())
/// ```
pub struct TableReader {
    source: String,
    options: ReadOptions,
    /// `None` for a frame, whose `format` is set from the start.
    input: Option<Input>,
    format: Option<Box<dyn Format>>,
    keep_empty_rows: bool,
    parse_formats: ParseFormats,
    batch_bytes: Option<usize>,
}

impl TableReader {
    /// Opens the table at `path`, or on standard input if that is `-`.
    pub fn open(path: &Path, options: &ReadOptions) -> Result<Self> {
        let is_stdin = path == Path::new("-");
        let source = if is_stdin { "standard input".into() } else { path.to_string_lossy() };
        let reader = Self::new(escape_control_characters(&source), options)?;
        let input =
            Input::open(path).map_err(|cause| Error::io(format_args!("read {}", reader.source), &cause))?;
        Ok(Self { input: Some(input), ..reader })
    }

    /// A reader of the rows of a frame.
    pub fn from_frame(Frame(table): Frame, options: &ReadOptions) -> Result<Self> {
        let reader = Self::new(table.source.clone(), options)?;
        Ok(Self { format: Some(Box::new(table)), ..reader })
    }

    fn new(source: String, options: &ReadOptions) -> Result<Self> {
        options.check_ranges()?;
        if options.no_header && options.header_line.is_some() {
            return Err(Error::usage(message!(
                "give ",
                option("header_line"),
                " or ",
                option("no_header"),
                ", not both"
            )));
        }
        Ok(Self {
            source,
            options: options.clone(),
            input: None,
            format: None,
            keep_empty_rows: true,
            parse_formats: ParseFormats::default(),
            batch_bytes: None,
        })
    }

    /// The same reader, with the `parse_formats` of a sample that was drawn elsewhere.
    #[must_use]
    pub fn with_parse_formats(self, parse_formats: &ParseFormats) -> Self {
        Self { parse_formats: parse_formats.clone(), ..self }
    }

    /// Overrides the batch size, for tests of batch boundaries.
    #[doc(hidden)]
    #[must_use]
    pub fn with_batch_bytes(self, batch_bytes: usize) -> Self {
        Self { batch_bytes: Some(batch_bytes.max(1)), ..self }
    }

    /// The table's name in messages.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// Reads the columns in `specs` and `passthrough_names` as [`read_new_data`] does, in at least one batch,
    /// and returns the notes on all batches.
    ///
    /// A few batches at a time are parsed and passed to `map_batch` on the current rayon pool, and
    /// `consume_result` receives the results in order. Batch boundaries do not depend on the thread count.
    pub fn process_batches<T: Send>(
        &mut self,
        specs: &[ColumnSpec],
        passthrough_names: &[String],
        map_batch: impl Fn(InferenceBatch) -> Result<T> + Sync,
        consume_result: impl FnMut(T) -> Result<()>,
    ) -> Result<Vec<String>> {
        if self.format.is_none() {
            self.open_table(&list_expected_names(specs, passthrough_names), true)?;
        }
        let (format, context, schema) =
            (self.get_format(), &self.create_context(&[]), self.build_normalized_schema());
        let mut expected = ExpectedColumn::find_all(&schema, &self.options, specs)?;
        let mut passthrough = find_passthrough_columns(&schema, passthrough_names)?;
        let text_indices =
            self.find_text_fallback_columns(passthrough.iter().map(|&(_, index)| index), context)?;
        let mut indices: Vec<&mut usize> = expected.iter_mut().map(|column| &mut column.index).collect();
        indices.extend(passthrough.iter_mut().map(|(_, index)| index));
        let column_indices = &project_indices(indices);

        let scan = BatchScan { format, context, schema: &schema, column_indices, expected: &expected };
        let map_raw_batch = |mut batch: RawTable, values| {
            for (column, index) in batch.columns.iter_mut().zip(column_indices) {
                if text_indices.contains(index) {
                    column.cells.convert_to_text();
                }
            }
            map_batch(InferenceBatch::new(batch, &expected, values, &passthrough)?)
        };
        let (row_warnings, column_warnings) = scan.run(&self.parse_formats, map_raw_batch, consume_result)?;
        let mut warnings = format.get_schema().warnings.clone();
        warnings.extend([row_warnings, schema.warnings, column_warnings].into_iter().flatten());
        Ok(warnings.to_notes(self.options.option_syntax))
    }

    /// Like [`process_batches`](Self::process_batches), where `map_batch` also returns a table, which is
    /// written to `output`.
    pub fn write_batches<T: Send>(
        &mut self,
        specs: &[ColumnSpec],
        passthrough_names: &[String],
        output: Output,
        map_batch: impl Fn(InferenceBatch) -> Result<(Table, T)> + Sync,
        mut consume_result: impl FnMut(T),
    ) -> Result<Vec<String>> {
        output.write_encoded_batches(|encoder, write_batch| {
            let encode_batch =
                |batch| map_batch(batch).map(|(table, result)| (encoder.encode_batch(table), result));
            self.process_batches(specs, passthrough_names, encode_batch, |(encoded, result)| {
                write_batch(encoded).map(|()| consume_result(result))
            })
        })
    }

    /// Reads a table of at most `size` rows as [`read_table`] does, and a [`Sample`] of a longer one. Either
    /// takes one pass.
    pub fn draw_sample(&mut self, roles: &Roles, size: SampleSize) -> Result<Reading> {
        self.open_table(&roles.list_expected_names(), false)?;
        let (context, schema) = (self.create_context(&[]), self.get_format().get_schema());
        // Only an in-memory table has a row count before it is read.
        let (raw, sample) =
            match (1..=size.resolve_row_count(schema.columns.len())).contains(&schema.row_count) {
                true => (self.get_format().read_all(&context)?, None),
                false => self.sample_rows(roles, size, &context)?,
            };
        let reading = build_training_table(
            normalize_columns(raw),
            &self.options,
            roles,
            sample,
            Parallelism::ThreadPool,
        )?;
        self.parse_formats = reading.parse_formats.clone();
        Ok(reading)
    }

    /// The rows of a sample, with the column names and the warnings that the whole table would have.
    fn sample_rows(
        &self,
        roles: &Roles,
        size: SampleSize,
        context: &ReadContext,
    ) -> Result<(RawTable, Option<SampleMetadata>)> {
        let (format, schema) = (self.get_format(), &self.build_normalized_schema());
        let StratumColumns { target_index, weights } = StratumColumns::find(schema, &self.options, roles)?;
        let column_indices = &schema.list_column_indices();
        let scan = BatchScan { format, context, schema, column_indices, expected: &weights };
        let (mut sample, mut row_count) = (Sample::new(size, None), 0);
        let stratify_batch =
            |batch, weight_columns| Ok((RowStrata::new(&batch, target_index, weight_columns), batch));
        let add_batch = |(strata, batch): (RowStrata, RawTable)| {
            let first_row = row_count;
            row_count += batch.row_count as u64;
            sample.add_batch(&strata, (0, first_row), batch)
        };
        let (row_warnings, _) = scan.run(&ParseFormats::default(), stratify_batch, add_batch)?;
        let (mut raw, metadata) = sample.into_rows()?;
        raw.warnings = format.get_schema().warnings.clone();
        raw.warnings.extend(row_warnings);
        for (column, source_column) in raw.columns.iter_mut().zip(&format.get_schema().columns) {
            column.name.clone_from(&source_column.name);
        }
        Ok((raw, metadata))
    }

    /// Reads all rows and columns.
    fn read_all(mut self, expected_names: &[&str], keep_empty_rows: bool) -> Result<RawTable> {
        self.open_table(expected_names, keep_empty_rows)?;
        Ok(normalize_columns(self.get_format().read_all(&self.create_context(&[]))?))
    }

    /// Those of `column_indices` that are numeric but fall back to text in some batch. A passthrough column
    /// needs the same type in all batches.
    fn find_text_fallback_columns(
        &self,
        column_indices: impl Iterator<Item = usize>,
        context: &ReadContext,
    ) -> Result<Vec<usize>> {
        let (format, mut text_indices) = (self.get_format(), Vec::new());
        for index in column_indices.filter(|&index| format.has_text_fallback(index)) {
            let is_text = |batch: &RawTable| batch.columns[0].as_text().is_some();
            let first_text_batch =
                format.read_batches(context, &[index])?.find(|batch| batch.as_ref().map_or(true, is_text));
            text_indices.extend(first_text_batch.transpose()?.map(|_| index));
        }
        Ok(text_indices)
    }

    /// Detects the format and the header.
    fn open_table(&mut self, expected_names: &[&str], keep_empty_rows: bool) -> Result<()> {
        self.keep_empty_rows = keep_empty_rows;
        if let Some(input) = &self.input {
            self.format = Some(open_format(input, &self.create_context(expected_names))?);
        }
        Ok(())
    }

    fn get_format(&self) -> &dyn Format {
        self.format.as_deref().expect("every pass starts by opening the table")
    }

    /// The columns under their normalized names, without rows, and with only the warnings about the names.
    fn build_normalized_schema(&self) -> RawTable {
        let source_schema = self.get_format().get_schema();
        let mut schema = source_schema.take_batch(&source_schema.list_column_indices(), &[]);
        schema.normalize_names();
        schema
    }

    fn create_context<'a>(&'a self, expected_names: &'a [&'a str]) -> ReadContext<'a> {
        let file_size = self.input.as_ref().and_then(|input| input.size().try_into().ok());
        ReadContext {
            source: &self.source,
            options: &self.options,
            expected_names,
            keep_empty_rows: self.keep_empty_rows,
            limit: DecompressionLimit::from_file_size(file_size.unwrap_or(usize::MAX)),
            batch_bytes: self.batch_bytes,
        }
    }
}

fn list_expected_names<'a>(specs: &'a [ColumnSpec], passthrough_names: &'a [String]) -> Vec<&'a str> {
    specs.iter().map(|spec| &spec.name).chain(passthrough_names).map(String::as_str).collect()
}

fn normalize_columns(mut table: RawTable) -> RawTable {
    table.drop_padding_columns();
    table.normalize_names();
    table
}

/// Returns the distinct `indices` in ascending order, and replaces each by its position in that projection.
fn project_indices(indices: Vec<&mut usize>) -> Vec<usize> {
    let mut projection: Vec<usize> = indices.iter().map(|index| **index).collect();
    projection.sort_unstable();
    projection.dedup();
    indices.into_iter().for_each(|index| *index = projection.partition_point(|projected| projected < index));
    projection
}
