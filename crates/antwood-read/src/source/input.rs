//! The bytes of a file or a pipe, shared by several concurrent readers.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

/// A pipe is buffered in memory up to this size, and in a temporary file beyond it.
const MAX_IN_MEMORY_BYTES: usize = 16 << 20;

trait ReadSeek: Read + Seek + Send {}

impl<T: Read + Seek + Send> ReadSeek for T {}

/// A reader whose clones each have their own position.
#[derive(Clone)]
pub(crate) struct Input {
    stream: Arc<Mutex<dyn ReadSeek>>,
    /// Fixed on opening, so that every pass over a growing file reads the same rows.
    size: u64,
    position: u64,
}

impl Input {
    /// The file at `path`, or standard input for `-`.
    pub fn open(path: &Path) -> io::Result<Self> {
        if path == Path::new("-") {
            return Self::spool(io::stdin().lock());
        }
        let file = File::open(path)?;
        match file.metadata()? {
            metadata if metadata.is_file() && metadata.len() > 0 => Ok(Self::new(file, metadata.len())),
            _ => Self::spool(file),
        }
    }

    /// Copies `pipe`, which can be read only once, to seekable storage.
    pub fn spool(mut pipe: impl Read) -> io::Result<Self> {
        let mut spool =
            io::BufWriter::with_capacity(1 << 16, tempfile::spooled_tempfile(MAX_IN_MEMORY_BYTES));
        let size = io::copy(&mut pipe, &mut spool)?;
        Ok(Self::new(spool.into_inner()?, size))
    }

    fn new(stream: impl ReadSeek + 'static, size: u64) -> Self {
        Self { stream: Arc::new(Mutex::new(stream)), size, position: 0 }
    }

    pub fn size(&self) -> u64 {
        self.size
    }

    pub fn with_position(&self, position: u64) -> Self {
        Self { position, ..self.clone() }
    }

    /// Reads exactly `length` bytes at offset `start`. Nothing is allocated if the range is out of bounds.
    pub fn read_bytes_at(&self, start: u64, length: usize) -> io::Result<Vec<u8>> {
        if start.saturating_add(length as u64) > self.size {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        let mut bytes = vec![0; length];
        self.with_position(start).read_exact(&mut bytes)?;
        Ok(bytes)
    }
}

impl Read for Input {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let max_bytes = self.size.saturating_sub(self.position).min(buffer.len() as u64) as usize;
        let mut stream = self.stream.lock().unwrap_or_else(PoisonError::into_inner);
        stream.seek(SeekFrom::Start(self.position))?;
        let byte_count = stream.read(&mut buffer[..max_bytes])?;
        if byte_count == 0 && max_bytes > 0 {
            return Err(io::Error::other("it became shorter while it was read"));
        }
        self.position += byte_count as u64;
        Ok(byte_count)
    }
}

impl Seek for Input {
    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        let position = match target {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(offset) => self.size.checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
