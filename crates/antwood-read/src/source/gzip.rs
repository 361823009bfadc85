//! Transparent gzip decompression, within the decompression limit.

use std::io::{self, BufReader, Read};

use antwood_core::Error;

use super::{Input, ReadContext};
use crate::limits::DecompressionLimit;

pub(crate) fn is_gzipped(input: &Input) -> bool {
    input.read_bytes_at(0, 2).is_ok_and(|magic| magic == b"\x1f\x8b")
}

/// The bytes of `input`, decompressed if they are gzipped.
pub(crate) fn open_decompressed(input: &Input, context: &ReadContext) -> Box<dyn Read + Send> {
    if !is_gzipped(input) {
        return Box::new(input.clone());
    }
    let decoder = flate2::bufread::MultiGzDecoder::new(BufReader::with_capacity(1 << 16, input.clone()));
    Box::new(LimitedDecoder {
        decoder,
        total_bytes: 0,
        limit: context.limit,
        source: context.source.to_owned(),
    })
}

/// Its I/O errors wrap an [`Error`], which [`ReadContext::create_read_error`] extracts.
struct LimitedDecoder<R> {
    decoder: R,
    total_bytes: usize,
    limit: DecompressionLimit,
    source: String,
}

impl<R: Read> Read for LimitedDecoder<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let wrap_error =
            |cause| io::Error::other(Error::io(format_args!("decompress {}", self.source), &cause));
        let byte_count = self.decoder.read(buffer).map_err(wrap_error)?;
        self.total_bytes += byte_count;
        self.limit.check_bytes(self.total_bytes).map_err(|error| io::Error::other(error.at(&self.source)))?;
        Ok(byte_count)
    }
}
