//! The `antwood` command. Results go to standard output; notes, progress and errors to standard error.

mod arguments;
mod commands;
mod decision_dialog;
mod flags;
mod json_records;
mod output;
mod output_path;
mod parser;
mod progress;
mod prompt;
mod report_output;

use std::ffi::OsString;
use std::io::{self, Write};
use std::sync::{Mutex, PoisonError};

use antwood::ErrorKind;

/// The exit code of a Rust program that panics.
const PANIC_EXIT_CODE: u8 = 101;

/// Runs the command with these `arguments`, of which the first is its name, and returns its exit code.
pub fn run(arguments: Vec<OsString>) -> u8 {
    // The readers turn a decoder's panic on a corrupt file into an error, so a panic is printed only if
    // it unwinds to here.
    static LAST_PANIC: Mutex<String> = Mutex::new(String::new());
    let lock_last_panic = || LAST_PANIC.lock().unwrap_or_else(PoisonError::into_inner);
    std::panic::set_hook(Box::new(move |panic| *lock_last_panic() = panic.to_string()));
    let error = match std::panic::catch_unwind(|| {
        parser::parse_arguments(arguments).unwrap_or_else(|error| error.exit()).run()
    }) {
        Ok(Ok(())) => return 0,
        Ok(Err(error)) => error,
        Err(_) => {
            let _ = writeln!(io::stderr(), "error: this is a bug in antwood, which {}", lock_last_panic());
            return PANIC_EXIT_CODE;
        }
    };
    let exit_code = match error.kind() {
        // The consumer closed the pipe early, as `head` does.
        ErrorKind::Io(io::ErrorKind::BrokenPipe) => return 0,
        ErrorKind::Data | ErrorKind::Io(_) => 1,
        ErrorKind::Usage => 2,
    };
    let _ = writeln!(io::stderr(), "error: {}", error.format(flags::FLAG_SYNTAX));
    exit_code
}
