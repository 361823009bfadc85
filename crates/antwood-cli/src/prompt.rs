//! Interactive prompts, on a terminal or through a pipe.

use std::io::{self, Write};

use antwood::{Error, Result};

/// Writes `question` to standard error, and returns the trimmed answer, or `None` at the end of the input.
pub fn read_answer(question: &str) -> Result<Option<String>> {
    // The answer is read even if the question cannot be written.
    let _ = write!(io::stderr(), "{question} ");
    let answer = io::stdin().lines().next().transpose();
    Ok(answer.map_err(|cause| Error::io("read standard input", &cause))?.map(|line| line.trim().to_owned()))
}

/// Separates later output from the questions. Piped answers are not echoed, so their line is still open.
pub fn end_line() {
    let _ = writeln!(io::stderr());
}
