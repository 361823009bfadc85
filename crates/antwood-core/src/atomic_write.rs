//! Atomic file replacement: a failed write leaves the previous file intact.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use atomic_write_file::AtomicWriteFile;

use crate::{Error, Result};

/// Replaces the file at `path` with the output of `write`. On failure, the file is unchanged.
pub fn write_atomically(
    path: &Path,
    write: impl FnOnce(&mut (dyn Write + Send)) -> io::Result<()>,
) -> Result<()> {
    let write_buffered = |file: &mut File| {
        let mut writer = BufWriter::new(file);
        write(&mut writer)?;
        writer.flush()
    };
    // Renaming over a device, a pipe or a symlink would replace it instead of writing to it.
    let result = if fs::metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
        File::create(path).and_then(|mut file| write_buffered(&mut file))
    } else {
        AtomicWriteFile::open(fs::canonicalize(path).unwrap_or_else(|_| path.to_owned()))
            .and_then(|mut file| write_buffered(file.as_file_mut()).and_then(|()| file.commit()))
    };
    result.map_err(|cause| Error::io(format_args!("write {}", path.display()), &cause))
}
