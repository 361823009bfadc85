//! Distributed fitting, with any engine that can map over the partitions of a table.
//!
//! [`fit`] runs on the driver, and passes a few [`Request`]s to the engine in sequence. For each, the
//! engine aggregates every partition's batches into a [`Summary`], and returns the serialised summaries.
//! The driver never collects the table, unless it has no more rows than a sample.
//!
//! ```
//! use antwood::cluster::{Request, Summary};
//! use antwood::{Control, FitOptions, Frame, ReadOptions, Result, Values};
//!
//! let read_partition = |index: u32| -> Result<Frame> {
//!     let doses = (0..5000).map(|row| f64::from(index * 5000 + row));
//!     let mut frame = Frame::new("doses", 5000);
//!     frame.push("harm", Values::Numbers(doses.clone().map(|dose| f64::from(dose > 12_345.0)).collect()))?;
//!     frame.push("dose", Values::Numbers(doses.collect()))?;
//!     Ok(frame)
//! };
//! let read_options = ReadOptions::default();
//! let options = FitOptions { sample_rows: Some(1000), ..FitOptions::default() };
//! let engine = |request: &Request| {
//!     let aggregate_partition = |index| {
//!         let mut summary = Summary::new(&request.bytes, &read_options, index)?;
//!         summary.add(read_partition(index)?)?;
//!         summary.into_bytes()
//!     };
//!     (0..4).map(aggregate_partition).collect()
//! };
//! let fitted = antwood::cluster::fit(engine, &read_options, "harm", &options, Control::default())?;
//! assert!(antwood::to_text(&fitted.model).contains("dose > 12345"));
//! # Ok::<(), antwood::Error>(())
//! ```

use antwood_learn::{PartialAggregate, ScanRequest, run_on_thread_pool};
use antwood_read::{ParseFormats, Sample, SampleSize, StratumTotals, TableReader};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::options::Options;
use crate::training::{fit_table_or_sample, get_roles, get_sample_size, run_scan};
use crate::{Control, Error, FitOptions, Fitted, Frame, ReadOptions, Result, Roles};

/// One pass over all partitions.
pub struct Request {
    /// The serialised task, to pass to [`Summary::new`] on each partition.
    pub bytes: Vec<u8>,
    /// The columns that the batches must have, or `None` for all.
    pub columns: Option<Vec<String>>,
}

/// The columns that stratify a sample.
#[derive(Clone, Serialize, Deserialize)]
struct StratumColumns {
    target: String,
    weight: Option<String>,
    count: Option<String>,
}

impl StratumColumns {
    fn to_roles(&self) -> Roles<'_> {
        Roles {
            target: Some(&self.target),
            weight: self.weight.as_deref(),
            count: self.count.as_deref(),
            ..Roles::default()
        }
    }
}

#[derive(Serialize, Deserialize)]
enum Task {
    /// Counting first lets each partition send only its fraction of the sample.
    Count(StratumColumns),
    Sample(StratumColumns, SampleSize, StratumTotals),
    Scan(Box<ScanRequest>, ParseFormats),
}

/// A [`Task`] with its partial result.
enum Accumulator {
    Count(StratumColumns, StratumTotals),
    Sample(StratumColumns, Box<Sample>),
    Scan(Box<ScanRequest>, ParseFormats, PartialAggregate),
}

/// One partition's aggregate for a [`Request`]. Its memory does not grow with the row count.
pub struct Summary {
    accumulator: Accumulator,
    read_options: ReadOptions,
    partition_index: u32,
    row_count: u64,
}

fn create_serialization_error(cause: impl std::fmt::Display) -> Error {
    Error::data(format!(
        "a message between machines is unreadable ({cause}); run the same antwood version on all of them"
    ))
}

fn deserialize_summary<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    postcard::from_bytes(bytes).map_err(create_serialization_error)
}

impl Summary {
    /// The empty aggregate for `request`, on the partition at `partition_index`.
    pub fn new(request: &[u8], read_options: &ReadOptions, partition_index: u32) -> Result<Self> {
        let accumulator = match serde_json::from_slice(request).map_err(create_serialization_error)? {
            Task::Count(columns) => Accumulator::Count(columns, StratumTotals::default()),
            Task::Sample(columns, sample_size, totals) => {
                Accumulator::Sample(columns, Box::new(Sample::new(sample_size, Some(totals))))
            }
            Task::Scan(scan, parse_formats) => {
                Accumulator::Scan(scan, parse_formats, PartialAggregate::default())
            }
        };
        Ok(Self { accumulator, read_options: read_options.clone(), partition_index, row_count: 0 })
    }

    /// Aggregates the partition's next `batch`, on one thread.
    pub fn add(&mut self, batch: Frame) -> Result<()> {
        let (read_options, row_offset) = (&self.read_options, self.row_count);
        self.row_count += batch.rows() as u64;
        match &mut self.accumulator {
            Accumulator::Count(columns, totals) => totals.add(batch, read_options, &columns.to_roles()),
            Accumulator::Sample(columns, sample) => {
                sample.add(batch, read_options, &columns.to_roles(), self.partition_index, row_offset)
            }
            Accumulator::Scan(scan, parse_formats, aggregate) => {
                let mut reader =
                    TableReader::from_frame(batch, read_options)?.with_parse_formats(parse_formats);
                run_on_thread_pool(Some(1), || run_scan(scan, &mut reader))
                    .map(|partial| aggregate.merge(partial))
            }
        }
    }

    /// Serialises the aggregate, for the engine to return to the driver.
    pub fn into_bytes(self) -> Result<Vec<u8>> {
        match self.accumulator {
            Accumulator::Count(_, totals) => postcard::to_vec(&totals).map_err(create_serialization_error),
            Accumulator::Sample(_, sample) => sample.to_bytes(),
            Accumulator::Scan(_, _, aggregate) => {
                postcard::to_vec(&aggregate).map_err(create_serialization_error)
            }
        }
    }
}

/// Fits a model as [`fit_from`](crate::fit_from) does, in two to five passes. For each, `engine` returns
/// the bytes of every partition's [`Summary`], in partition order.
pub fn fit(
    mut engine: impl FnMut(&Request) -> Result<Vec<Vec<u8>>> + Send,
    read_options: &ReadOptions,
    target: &str,
    options: &FitOptions,
    control: Control,
) -> Result<Fitted> {
    options.check()?;
    let mut run_task = |task: Task, columns| {
        engine(&Request { bytes: serde_json::to_vec(&task).map_err(create_serialization_error)?, columns })
    };
    let stratum_columns = StratumColumns {
        target: target.to_owned(),
        weight: options.weight.clone(),
        count: options.count.clone(),
    };

    // A read option can name any column, and the reader rejects an unknown name. So the count reads all
    // columns if any such option is set.
    let StratumColumns { target: target_name, weight, count } = &stratum_columns;
    let required_columns = (read_options.given().is_empty())
        .then(|| [target_name].into_iter().chain(weight).chain(count).cloned().collect());
    let mut totals = StratumTotals::default();
    for bytes in run_task(Task::Count(stratum_columns.clone()), required_columns)? {
        totals.merge(deserialize_summary(&bytes)?);
    }

    let mut sample = Sample::new(get_sample_size(options), Some(totals.clone()));
    for bytes in run_task(Task::Sample(stratum_columns, get_sample_size(options), totals), None)? {
        sample.merge(Sample::from_bytes(&bytes)?)?;
    }
    let reading = sample.into_reading(read_options, &get_roles(target, options))?;

    fit_table_or_sample(&reading, target, options, control, &mut |scan| {
        let required_columns = scan.get_required_columns().into_iter().map(|column| column.name).collect();
        let task = Task::Scan(Box::new(scan.clone()), reading.parse_formats.clone());
        let mut aggregate = PartialAggregate::default();
        for bytes in run_task(task, Some(required_columns))? {
            aggregate.merge(deserialize_summary(&bytes)?);
        }
        Ok(aggregate)
    })
}
