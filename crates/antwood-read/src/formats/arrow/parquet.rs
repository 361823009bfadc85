//! Parquet files, of which only the selected columns are decoded.

use std::io::BufReader;

use antwood_core::{Error, Result};
use bytes::Bytes;
use parquet::arrow::ProjectionMask;
use parquet::arrow::arrow_reader::{
    ArrowReaderMetadata, ArrowReaderOptions, ParquetRecordBatchReaderBuilder,
};
use parquet::errors::ParquetError;
use parquet::file::metadata::{ParquetMetaDataReader, RowGroupMetaData};
use parquet::file::reader::{ChunkReader, Length};

use super::{RecordConverter, TEXT_OPTIONS, convert_schema, is_64_bit_integer};
use crate::formats::{Batches, Format};
use crate::limits::MAX_NESTING_DEPTH;
use crate::raw::RawTable;
use crate::source::{Input, ReadContext};

const FORMAT_NAME: &str = "Parquet";
/// Few enough rows that a record batch of the longest cells still fits in memory.
const RECORD_BATCH_ROWS: usize = 256;

pub(in crate::formats) struct ParquetFile {
    input: Input,
    footer: ArrowReaderMetadata,
    raw_schema: RawTable,
}

impl ParquetFile {
    pub fn open(input: Input, context: &ReadContext) -> Result<Self> {
        context.reject_options(FORMAT_NAME, TEXT_OPTIONS)?;
        context.catch_decoder_panic(FORMAT_NAME, || {
            let convert_error = |cause: ParquetError| context.create_decode_error(FORMAT_NAME, cause);
            let footer = ParquetMetaDataReader::new().parse_and_finish(&input).map_err(convert_error)?;
            let leaves = footer.file_metadata().schema_descr().columns();
            if leaves.iter().any(|leaf| leaf.path().parts().len() > MAX_NESTING_DEPTH) {
                let message =
                    format!("a column is nested more than {MAX_NESTING_DEPTH} deep; flatten or remove it");
                return Err(Error::data(message).at(context.source));
            }
            let footer = ArrowReaderMetadata::try_new(footer.into(), ArrowReaderOptions::new())
                .map_err(convert_error)?;
            let sum_row_groups = |get_size: fn(&RowGroupMetaData) -> i64| {
                let groups = footer.metadata().row_groups().iter();
                groups.fold(0_usize, |sum, group| sum.saturating_add(get_size(group) as usize))
            };
            let (row_count, column_count) =
                (sum_row_groups(|group| group.num_rows()), footer.schema().fields().len());
            context.check_decoded_bytes(sum_row_groups(|group| group.total_byte_size()))?;
            context.check_decoded_cells(row_count, column_count)?;
            Ok(Self { input, raw_schema: convert_schema(footer.schema(), context)?, footer })
        })
    }
}

impl Format for ParquetFile {
    fn get_schema(&self) -> &RawTable {
        &self.raw_schema
    }

    fn has_text_fallback(&self, column_index: usize) -> bool {
        is_64_bit_integer(self.footer.schema().field(column_index))
    }

    fn read_batches<'a>(
        &'a self,
        context: &'a ReadContext,
        column_indices: &'a [usize],
    ) -> Result<Batches<'a>> {
        let converter = RecordConverter {
            raw_schema: &self.raw_schema,
            schema: self.footer.schema(),
            column_indices,
            format_name: FORMAT_NAME,
            context,
        };
        let builder =
            ParquetRecordBatchReaderBuilder::new_with_metadata(self.input.clone(), self.footer.clone());
        let projection = ProjectionMask::roots(builder.parquet_schema(), converter.list_supported_indices());
        let builder = builder.with_projection(projection).with_batch_size(RECORD_BATCH_ROWS);
        let records = context.catch_decoder_panic(FORMAT_NAME, || {
            builder.build().map_err(|cause| context.create_decode_error(FORMAT_NAME, cause))
        })?;
        Ok(converter.convert_to_batches(records))
    }
}

impl Length for Input {
    fn len(&self) -> u64 {
        self.size()
    }
}

impl ChunkReader for Input {
    type T = BufReader<Self>;

    fn get_read(&self, start: u64) -> Result<Self::T, ParquetError> {
        Ok(BufReader::new(self.with_position(start)))
    }

    fn get_bytes(&self, start: u64, length: usize) -> Result<Bytes, ParquetError> {
        Ok(self.read_bytes_at(start, length)?.into())
    }
}
