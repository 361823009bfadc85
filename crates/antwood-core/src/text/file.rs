//! Reading a TOML or JSON file as text, and errors that point into it.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::format::escape_control_characters;
use crate::diagnostics::{Error, Message, Result};

/// The decoded contents of a model, schema, decision or report file.
pub struct TextFile {
    /// The file name, unless the text came from memory.
    name: Option<String>,
    /// The text, without a byte order mark.
    pub text: String,
}

impl TextFile {
    /// Reads the file at `path`. It is an error if it has more than `max_bytes`.
    pub fn read(path: &Path, max_bytes: usize) -> Result<Self> {
        let (name, mut bytes) = (escape_control_characters(&path.to_string_lossy()), Vec::new());
        File::open(path)
            .and_then(|file| file.take((max_bytes as u64).saturating_add(1)).read_to_end(&mut bytes))
            .map_err(|cause| Error::io(format_args!("read {name}"), &cause))?;
        Self::decode(Some(name), &bytes, max_bytes)
    }

    /// Decodes `bytes` as UTF-8, or as the encoding that their byte order mark names.
    pub fn decode(name: Option<String>, bytes: &[u8], max_bytes: usize) -> Result<Self> {
        if bytes.len() > max_bytes {
            let name = name.as_deref().unwrap_or("the text");
            return Err(Error::data(format!("{name} is over the limit of {} MiB", max_bytes >> 20)));
        }
        let (text, _, had_errors) = encoding_rs::UTF_8.decode(bytes);
        let file = Self { name, text: text.into_owned() };
        // Neither TOML nor JSON allows NUL. A search for one character uses `memchr`, which suits large models.
        let invalid_offset = if had_errors {
            file.text.find(['\0', char::REPLACEMENT_CHARACTER])
        } else {
            file.text.find('\0')
        };
        match invalid_offset {
            Some(offset) => Err(file.create_error(offset, "this is not UTF-8 text; save the file as UTF-8")),
            None => Ok(file),
        }
    }

    /// The location of the byte at `offset`, such as `plan.toml, line 7`.
    pub fn format_location(&self, offset: usize) -> String {
        let line = 1 + self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
        self.name.as_ref().map_or_else(|| format!("line {line}"), |name| format!("{name}, line {line}"))
    }

    /// A data error at the byte `offset`.
    pub fn create_error(&self, offset: usize, message: impl Into<Message>) -> Error {
        Error::data(message).at(self.format_location(offset))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnostics::ErrorKind;

    fn decode_text(bytes: &[u8]) -> Result<String, String> {
        let file = TextFile::decode(Some("plan.toml".to_owned()), bytes, 1 << 20);
        file.map(|file| file.text).map_err(|error| error.to_string())
    }

    #[test]
    fn byte_order_mark_selects_the_encoding_and_is_removed() {
        for bytes in [&b"a\xc3\xa9"[..], b"\xef\xbb\xbfa\xc3\xa9", b"\xff\xfea\0\xe9\0", b"\xfe\xff\0a\0\xe9"]
        {
            assert_eq!(decode_text(bytes).unwrap(), "aé", "{bytes:?}");
        }
    }

    #[test]
    fn invalid_utf8_and_nul_are_reported_with_their_line() {
        for bytes in [&b"a\n\xe9\n"[..], b"a\n\0\n", b"a\n\0\n\xe9"] {
            let expected = "plan.toml, line 2: this is not UTF-8 text; save the file as UTF-8";
            assert_eq!(decode_text(bytes).unwrap_err(), expected, "{bytes:?}");
        }
        assert_eq!(decode_text("\u{fffd}".as_bytes()).unwrap(), "\u{fffd}");
    }

    #[test]
    fn location_omits_the_name_of_in_memory_text() {
        let file = TextFile::decode(None, b"a\nb\nc", usize::MAX).unwrap();
        assert_eq!(
            [0, 1, 2, 99].map(|offset| file.format_location(offset)),
            ["line 1", "line 1", "line 2", "line 3"]
        );
    }

    #[test]
    fn read_enforces_max_bytes_and_reports_io_errors() {
        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join("plan.toml");
        let error = TextFile::read(&path, usize::MAX).err().unwrap();
        assert_eq!(error.kind(), ErrorKind::Io(std::io::ErrorKind::NotFound));

        std::fs::write(&path, " ".repeat(2 << 20)).unwrap();
        assert_eq!(TextFile::read(&path, usize::MAX).unwrap().text.len(), 2 << 20);
        assert_eq!(TextFile::read(&path, 2 << 20).unwrap().text.len(), 2 << 20);
        let error = TextFile::read(&path, 1 << 20).err().unwrap();
        assert_eq!(error.to_string(), format!("{} is over the limit of 1 MiB", path.display()));
    }
}
