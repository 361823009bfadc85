//! Decoding bytes to UTF-8, and counting lines.

use std::io::{self, BufRead, BufReader, Read};

use antwood_core::diagnostics::option;
use antwood_core::text::format::quote_text;
use antwood_core::{Error, Result, message};
use encoding_rs::{Decoder, DecoderResult, Encoding, UTF_8};
use memchr::memchr_iter;

use super::{Input, ReadContext, open_decompressed};

/// An input of text in a known encoding.
#[derive(Clone)]
pub(crate) struct TextInput {
    input: Input,
    encoding: &'static Encoding,
    bom_length: usize,
}

impl TextInput {
    /// A byte order mark in `prefix` takes precedence over the `encoding` option. The default is UTF-8.
    pub fn new(input: Input, prefix: &[u8], context: &ReadContext) -> Result<Self> {
        let find_encoding = |name: &str| {
            Encoding::for_label_no_replacement(name.as_bytes()).ok_or_else(|| {
                Error::usage(message!(
                    option("encoding"),
                    " takes a name such as windows-1252 or utf-16le, not ",
                    quote_text(name)
                ))
            })
        };
        let stated_encoding = context.options.encoding.as_deref().map(find_encoding).transpose()?;
        let (encoding, bom_length) =
            Encoding::for_bom(prefix).unwrap_or((stated_encoding.unwrap_or(UTF_8), 0));
        Ok(Self { input, encoding, bom_length })
    }

    /// A reader of the text as UTF-8, which the caller must [validate](Self::validate_utf8).
    pub fn open_reader(&self, context: &ReadContext) -> Result<Box<dyn Read + Send>> {
        let mut reader = open_decompressed(&self.input, context);
        reader
            .read_exact(&mut [0; 3][..self.bom_length])
            .map_err(|cause| context.create_read_error(&cause))?;
        if self.encoding == UTF_8 {
            return Ok(reader);
        }
        let decoder = Some(self.encoding.new_decoder_without_bom_handling());
        let reader = BufReader::with_capacity(1 << 16, reader);
        Ok(Box::new(Transcoder { reader, decoder, decoded: io::Cursor::default() }))
    }

    /// `bytes` as text. They start on `first_line`, which locates an error.
    pub fn validate_utf8<'a>(
        &self,
        bytes: &'a [u8],
        first_line: u32,
        context: &ReadContext,
    ) -> Result<&'a str> {
        simdutf8::compat::from_utf8(bytes).map_err(|error| {
            let (name, example) = (self.encoding.name(), option("encoding").with_value("windows-1252"));
            let line = first_line.saturating_add(count_line_breaks(&bytes[..error.valid_up_to()]));
            Error::data(message!("this is not {name} text; name its encoding, as in ", example))
                .at(context.format_line_location(line))
        })
    }

    /// The complete lines in the first `max_bytes`, and whether they are the whole text.
    pub fn read_prefix(&self, max_bytes: usize, context: &ReadContext) -> Result<(String, bool)> {
        let mut bytes = Vec::new();
        let result = self.open_reader(context)?.take(max_bytes as u64).read_to_end(&mut bytes);
        let is_complete = result.map_err(|cause| context.create_read_error(&cause))? < max_bytes;
        if bytes.iter().take(4).any(|&byte| byte == 0) {
            let [little_endian, big_endian] =
                ["utf-16le", "utf-16be"].map(|name| option("encoding").with_value(name));
            let message =
                message!("this is not UTF-8 text; if it is UTF-16, give ", little_endian, " or ", big_endian);
            return Err(Error::data(message).at(context.format_line_location(1)));
        }
        if !is_complete {
            bytes.truncate(memchr::memrchr2(b'\r', b'\n', &bytes).map_or(0, |end| end + 1));
        }
        Ok((self.validate_utf8(&bytes, 1, context)?.to_owned(), is_complete))
    }
}

/// Converts another encoding to UTF-8. Malformed input ends the output with 0xff, which is never valid
/// UTF-8, so that validation reports it with its line.
struct Transcoder<R> {
    reader: R,
    /// `None` after the end of the input or an error.
    decoder: Option<Decoder>,
    decoded: io::Cursor<Vec<u8>>,
}

impl<R: BufRead> Read for Transcoder<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.decoded.fill_buf()?.is_empty()
            && let Some(decoder) = &mut self.decoder
        {
            let (bytes, mut decoded) = (self.reader.fill_buf()?, vec![0; 1 << 17]);
            let is_last = bytes.is_empty();
            let (result, read_count, written_count) =
                decoder.decode_to_utf8_without_replacement(bytes, &mut decoded, is_last);
            self.reader.consume(read_count);
            decoded.truncate(written_count);
            let is_malformed = matches!(result, DecoderResult::Malformed(..));
            decoded.extend(is_malformed.then_some(0xff));
            self.decoded = io::Cursor::new(decoded);
            self.decoder.take_if(|_| is_last || is_malformed);
        }
        self.decoded.read(buffer)
    }
}

/// The number of line breaks in `text`, each of which is LF, CR LF or CR.
pub(crate) fn count_line_breaks(text: &[u8]) -> u32 {
    if text.len() < 32 {
        let is_line_break = |&index: &usize| {
            text[index] == b'\n' || text[index] == b'\r' && text.get(index + 1) != Some(&b'\n')
        };
        return (0..text.len()).filter(is_line_break).count() as u32;
    }
    let bare_returns = memchr_iter(b'\r', text).filter(|index| text.get(index + 1) != Some(&b'\n'));
    (memchr_iter(b'\n', text).count() + bare_returns.count()) as u32
}
