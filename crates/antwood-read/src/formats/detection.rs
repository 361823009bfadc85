//! Detecting the format from the contents, so that a pipe works like a file.

use std::io::{self, Read};

use antwood_core::{Error, Result};

use super::delimited::DelimitedFile;
use super::{Format, arff};
use crate::limits;
use crate::source::{Input, ReadContext, TextInput, is_gzipped, open_decompressed};

/// Detects the format of `input`, and opens the table in it.
pub(crate) fn open_format(input: &Input, context: &ReadContext) -> Result<Box<dyn Format>> {
    let convert_error = |cause: io::Error| context.create_read_error(&cause);
    let reject_format = |description: &str| {
        Err(Error::data(format!("this is {description}, which cannot be read; save the table as CSV"))
            .at(context.source))
    };
    let mut magic = Vec::new();
    open_decompressed(input, context).take(8).read_to_end(&mut magic).map_err(convert_error)?;
    // The binary formats need random access.
    let open_seekable = || match is_gzipped(input) {
        true => Input::spool(open_decompressed(input, context)).map_err(convert_error),
        false => Ok(input.clone()),
    };
    let has_parquet_trailer = || {
        let input = open_seekable()?;
        Ok::<_, Error>(input.read_bytes_at(input.size() - 4, 4).map_err(convert_error)? == b"PAR1")
    };
    match magic[..] {
        // A Parquet file continues with a page header or its footer, unlike text with a column named PAR1.
        [b'P', b'A', b'R', b'1', next_byte, ..] if next_byte == 0x15 || has_parquet_trailer()? => {
            #[cfg(feature = "parquet")]
            return Ok(Box::new(super::arrow::ParquetFile::open(open_seekable()?, context)?));
            #[cfg(not(feature = "parquet"))]
            reject_format("a Parquet file in a build without the parquet feature")
        }
        [b'A', b'R', b'R', b'O', b'W', b'1', 0, 0] | [0xff, 0xff, 0xff, 0xff, ..] => {
            #[cfg(feature = "parquet")]
            return Ok(Box::new(super::arrow::IpcFile::open(open_seekable()?, context)?));
            #[cfg(not(feature = "parquet"))]
            reject_format("an Arrow file in a build without the parquet feature")
        }
        [b'P', b'K', 3, 4, ..] => {
            #[cfg(feature = "xlsx")]
            return Ok(Box::new(super::xlsx::read_workbook(open_seekable()?, context)?));
            #[cfg(not(feature = "xlsx"))]
            reject_format("a workbook in a build without the xlsx feature")
        }
        [0xd0, 0xcf, 0x11, 0xe0, ..] => reject_format("an old .xls workbook or one with a password"),
        [0x28, 0xb5, 0x2f, 0xfd, ..]
        | [0xfd, b'7', b'z', ..]
        | [b'B', b'Z', b'h', _, b'1', b'A', b'Y', ..] => {
            reject_format("a file compressed with something other than gzip")
        }
        _ => open_text_format(TextInput::new(input.clone(), &magic, context)?, context),
    }
}

/// Examines ever longer prefixes of `text`, until one determines its format and layout.
fn open_text_format(text: TextInput, context: &ReadContext) -> Result<Box<dyn Format>> {
    let mut prefix_bytes = context.batch_bytes.unwrap_or(1 << 15);
    loop {
        let (prefix, is_complete) = text.read_prefix(prefix_bytes, context)?;
        match arff::is_arff(&prefix) {
            Some(true) => {
                return Ok(Box::new(arff::read_arff(&text.read_prefix(usize::MAX, context)?.0, context)?));
            }
            None if !is_complete => {}
            _ => {
                if let Some(file) = DelimitedFile::open(&text, &prefix, is_complete, context)? {
                    return Ok(Box::new(file));
                }
            }
        }
        limits::check_row_size(prefix_bytes).map_err(|error| error.at(context.source))?;
        prefix_bytes *= 4;
    }
}
