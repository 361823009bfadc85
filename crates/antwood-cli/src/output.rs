//! Writes results to standard output, and warnings to standard error.

use std::io::{self, Write};
use std::path::Path;

use antwood::{Error, Explanation, Output, Result};
use serde::Serialize;

pub fn print_notes(notes: &[String]) {
    for note in notes {
        // A failure to write a note must not prevent the result from being written.
        let _ = writeln!(io::stderr(), "note: {note}");
    }
}

pub fn print_text(text: &str) -> Result<()> {
    write_stdout(|stdout| stdout.write_all(text.as_bytes()))
}

pub fn print_json(value: &impl Serialize) -> Result<()> {
    write_stdout(|stdout| {
        serde_json::to_writer_pretty(&mut *stdout, value)?;
        writeln!(stdout)
    })
}

pub fn print_explanation(explanation: &Explanation, as_json: bool) -> Result<()> {
    print_notes(&explanation.notes);
    if as_json { print_json(explanation) } else { print_text(&explanation.text) }
}

/// Calls `write_rows` with the file at `path`, or else with standard output, and prints the notes that it
/// returns.
pub fn write_table(
    path: Option<&Path>,
    write_rows: impl FnOnce(Output) -> Result<Vec<String>>,
) -> Result<()> {
    let mut stdout = io::stdout();
    write_rows(path.map_or(Output::Csv(&mut stdout), Output::File)).map(|notes| print_notes(&notes))
}

/// Calls `write` with a buffered standard output, and flushes it.
pub fn write_stdout(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut stdout = io::BufWriter::with_capacity(1 << 16, io::stdout().lock());
    write(&mut stdout)
        .and_then(|()| stdout.flush())
        .map_err(|cause| Error::io("write to standard output", &cause))
}
