//! Arrow's IPC file and stream formats.

use std::io::BufReader;

use antwood_core::Result;
use arrow_array::RecordBatchReader;
use arrow_ipc::reader::{FileReader, StreamReader};
use arrow_ipc::{root_as_footer, root_as_message};
use arrow_schema::SchemaRef;

use super::{RecordConverter, TEXT_OPTIONS, convert_schema, is_64_bit_integer};
use crate::formats::{Batches, Format};
use crate::raw::RawTable;
use crate::source::{Input, ReadContext};

const FORMAT_NAME: &str = "Arrow";

pub(in crate::formats) struct IpcFile {
    input: Input,
    schema: SchemaRef,
    raw_schema: RawTable,
}

impl IpcFile {
    pub fn open(input: Input, context: &ReadContext) -> Result<Self> {
        context.reject_options(FORMAT_NAME, TEXT_OPTIONS)?;
        let size = compute_decompressed_size(&input)
            .ok_or_else(|| context.create_decode_error(FORMAT_NAME, "it is truncated"))?;
        context.check_decoded_bytes(size)?;
        let schema = open_record_reader(&input, None, context)?.schema();
        Ok(Self { input, raw_schema: convert_schema(&schema, context)?, schema })
    }
}

impl Format for IpcFile {
    fn get_schema(&self) -> &RawTable {
        &self.raw_schema
    }

    fn has_text_fallback(&self, column_index: usize) -> bool {
        is_64_bit_integer(self.schema.field(column_index))
    }

    fn read_batches<'a>(
        &'a self,
        context: &'a ReadContext,
        column_indices: &'a [usize],
    ) -> Result<Batches<'a>> {
        let converter = RecordConverter {
            raw_schema: &self.raw_schema,
            schema: &self.schema,
            column_indices,
            format_name: FORMAT_NAME,
            context,
        };
        Ok(converter.convert_to_batches(open_record_reader(
            &self.input,
            Some(converter.list_supported_indices()),
            context,
        )?))
    }
}

fn is_file_format(input: &Input) -> bool {
    read_array_at(input, 0) == Some(*b"ARROW1")
}

fn open_record_reader(
    input: &Input,
    projection: Option<Vec<usize>>,
    context: &ReadContext,
) -> Result<Box<dyn RecordBatchReader + Send>> {
    context.catch_decoder_panic(FORMAT_NAME, || {
        let bytes = BufReader::new(input.clone());
        let records = match is_file_format(input) {
            true => FileReader::try_new(bytes, projection).map(|reader| Box::new(reader) as _),
            false => StreamReader::try_new(bytes, projection).map(|reader| Box::new(reader) as _),
        };
        records.map_err(|cause| context.create_decode_error(FORMAT_NAME, cause))
    })
}

fn read_array_at<const N: usize>(input: &Input, start: u64) -> Option<[u8; N]> {
    input.read_bytes_at(start, N).ok()?.try_into().ok()
}

/// The decompressed size that the messages declare, which the library would allocate unchecked. `None` if a
/// message extends past the end of `input`.
fn compute_decompressed_size(input: &Input) -> Option<usize> {
    let mut total_bytes = 0_usize;
    if is_file_format(input) {
        let footer_end = input.size().checked_sub(10)?;
        let length = u32::from_le_bytes(read_array_at(input, footer_end)?);
        let footer = input.read_bytes_at(footer_end.checked_sub(length.into())?, length as usize).ok()?;
        let footer = root_as_footer(&footer).ok()?;
        for block in [footer.dictionaries(), footer.recordBatches()].into_iter().flatten().flatten() {
            let body_offset = (block.offset() as u64).checked_add(block.metaDataLength() as u64)?;
            body_offset.checked_add(block.bodyLength() as u64).filter(|&end| end <= input.size())?;
            total_bytes = total_bytes
                .saturating_add(measure_message(input, block.offset() as u64, Some(body_offset))?.0);
        }
        return Some(total_bytes);
    }
    let mut start = 0;
    while start < input.size() && read_array_at(input, start) != Some(*b"\xff\xff\xff\xff\0\0\0\0") {
        let (size, end) = measure_message(input, start, None)?;
        (total_bytes, start) = (total_bytes.saturating_add(size), end);
    }
    Some(total_bytes)
}

/// The decompressed size of the message at offset `start`, and its end offset. Its body follows it, unless a
/// footer gives `body_offset`.
fn measure_message(input: &Input, start: u64, body_offset: Option<u64>) -> Option<(usize, u64)> {
    let start = if read_array_at(input, start)? == [0xff; 4] { start + 4 } else { start };
    let length = u32::from_le_bytes(read_array_at(input, start)?);
    let message = input.read_bytes_at(start + 4, length as usize).ok()?;
    let (message, body_offset) =
        (root_as_message(&message).ok()?, body_offset.unwrap_or(start + 4 + u64::from(length)));
    let end = body_offset.checked_add(message.bodyLength() as u64).filter(|&end| end <= input.size())?;
    let batch = message.header_as_record_batch().or_else(|| message.header_as_dictionary_batch()?.data());
    let Some(batch) = batch.filter(|batch| batch.compression().is_some()) else {
        return Some((message.bodyLength() as usize, end));
    };
    // A compressed buffer starts with its decompressed length, or with -1 if it is stored uncompressed.
    let size =
        batch.buffers()?.iter().filter(|buffer| buffer.length() > 0).try_fold(0_usize, |sum, buffer| {
            let length =
                i64::from_le_bytes(read_array_at(input, body_offset.checked_add(buffer.offset() as u64)?)?);
            Some(sum.saturating_add(length.max(buffer.length()) as usize))
        })?;
    Some((size, end))
}
