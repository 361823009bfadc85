//! Writing tables, a batch at a time.

mod delimited;
#[cfg(feature = "parquet")]
mod parquet;

use std::io::{self, Write};
use std::path::Path;

use antwood_core::{Error, Result, Table, write_atomically};

/// Extensions that imply a format other than delimited text.
const NON_DELIMITED_EXTENSIONS: &[&str] = &[
    "arff", "arrow", "avro", "bz2", "db", "feather", "gz", "htm", "html", "ipc", "json", "jsonl", "ndjson",
    "ods", "orc", "parquet", "pdf", "png", "pq", "sqlite", "svg", "xls", "xlsb", "xlsm", "xlsx", "xml", "xz",
    "zip", "zst",
];

/// The destination of a table. In delimited text, a cell that a spreadsheet would run as a formula gets a
/// leading apostrophe.
pub enum Output<'a> {
    /// A file, which is replaced only on success: TSV or Parquet if the extension says so, otherwise CSV.
    File(&'a Path),
    /// A stream of comma-separated UTF-8.
    Csv(&'a mut dyn Write),
    /// A callback that receives the rows in order, in at least one batch.
    Batches(&'a mut dyn FnMut(Table) -> Result<()>),
}

/// The part of writing that can run in parallel across batches.
#[derive(Clone, Copy)]
pub(crate) enum BatchEncoder {
    /// With this separator.
    Delimited(u8),
    Identity,
}

pub(crate) struct EncodedBatch {
    /// Without rows, if they are in `text`.
    table: Table,
    text: Vec<u8>,
}

impl BatchEncoder {
    pub fn encode_batch(self, table: Table) -> EncodedBatch {
        match self {
            Self::Delimited(separator) => {
                EncodedBatch { text: delimited::format_rows(&table, separator), table: table.take(&[]) }
            }
            Self::Identity => EncodedBatch { table, text: Vec::new() },
        }
    }
}

type BatchSink<'a> = &'a mut dyn FnMut(EncodedBatch) -> Result<()>;

impl Output<'_> {
    /// Writes all of `table`.
    pub fn write(self, table: Table) -> Result<()> {
        self.write_encoded_batches(|encoder, write_batch| write_batch(encoder.encode_batch(table)))
    }

    /// Writes the batches that `produce_batches` encodes and passes to its sink. There must be at least one.
    pub(crate) fn write_encoded_batches<T>(
        self,
        produce_batches: impl FnOnce(BatchEncoder, BatchSink) -> Result<T>,
    ) -> Result<T> {
        let path = match self {
            Self::Batches(consume_batch) => {
                return produce_batches(BatchEncoder::Identity, &mut |batch| consume_batch(batch.table));
            }
            Self::Csv(output) => {
                return write_delimited(
                    output,
                    b',',
                    &|cause| Error::io("write the output", &cause),
                    produce_batches,
                );
            }
            Self::File(path) => path,
        };
        let convert_error = |cause: io::Error| Error::io(format_args!("write {}", path.display()), &cause);
        match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
            "tsv" | "tab" => {
                replace_file(path, |output| write_delimited(output, b'\t', &convert_error, produce_batches))
            }
            #[cfg(feature = "parquet")]
            "parquet" | "pq" => replace_file(path, |output| {
                let mut writer = self::parquet::ParquetWriter::new(output);
                let result = produce_batches(BatchEncoder::Identity, &mut |batch| {
                    writer.write_batch(&batch.table).map_err(convert_error)
                })?;
                writer.finish().map(|()| result).map_err(convert_error)
            }),
            extension if NON_DELIMITED_EXTENSIONS.contains(&extension) => Err(Error::usage(format!(
                "cannot write {} as .{extension}; name a .csv, .tsv or .parquet file",
                path.display()
            ))),
            _ => replace_file(path, |output| write_delimited(output, b',', &convert_error, produce_batches)),
        }
    }
}

fn write_delimited<T>(
    output: &mut dyn Write,
    separator: u8,
    convert_error: &dyn Fn(io::Error) -> Error,
    produce_batches: impl FnOnce(BatchEncoder, BatchSink) -> Result<T>,
) -> Result<T> {
    let mut is_first_batch = true;
    let result = produce_batches(BatchEncoder::Delimited(separator), &mut |batch| {
        if std::mem::take(&mut is_first_batch) {
            output.write_all(&delimited::format_header(&batch.table, separator)).map_err(convert_error)?;
        }
        output.write_all(&batch.text).map_err(convert_error)
    })?;
    output.flush().map(|()| result).map_err(convert_error)
}

/// Like [`write_atomically`], but preserves the error of `write_contents`, which may come from reading.
fn replace_file<T>(
    path: &Path,
    write_contents: impl FnOnce(&mut (dyn Write + Send)) -> Result<T>,
) -> Result<T> {
    let mut result = None;
    let write_result = write_atomically(path, |output| match result.insert(write_contents(output)) {
        Ok(_) => Ok(()),
        Err(_) => Err(io::ErrorKind::Other.into()),
    });
    let result = result.transpose()?;
    write_result.map(|()| result.expect("a successful write has called `write_contents`"))
}
