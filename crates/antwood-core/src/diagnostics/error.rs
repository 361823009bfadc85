//! The error type of every antwood crate.

use std::fmt::{self, Display};

use super::{Message, OptionSyntax};
use crate::message;

/// The result of any fallible operation in antwood.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The cause of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// An option is unknown, out of range or does not apply.
    Usage,
    /// The contents of a table or a model file are invalid.
    Data,
    /// An I/O operation failed, with the kind that the operating system reported.
    Io(std::io::ErrorKind),
}

/// An error, whose message gives the location and a hint. It refers to options by their field names.
#[derive(Clone, Debug)]
pub struct Error {
    kind: ErrorKind,
    message: Message,
}

impl Error {
    /// An error in the options.
    pub fn usage(message: impl Into<Message>) -> Self {
        Self { kind: ErrorKind::Usage, message: message.into() }
    }

    /// An error in a table or a model file.
    pub fn data(message: impl Into<Message>) -> Self {
        Self { kind: ErrorKind::Data, message: message.into() }
    }

    /// An I/O error during `action`, such as "read loans.csv".
    pub fn io(action: impl Display, cause: &std::io::Error) -> Self {
        Self { kind: ErrorKind::Io(cause.kind()), message: message!("cannot {action}: {cause}") }
    }

    /// The same error, prefixed with `location`.
    #[must_use]
    pub fn at(self, location: impl Into<Message>) -> Self {
        Self { message: message!(location, ": ", self.message), ..self }
    }

    /// The same error, followed by `hint`.
    #[must_use]
    pub fn and(self, hint: impl Into<Message>) -> Self {
        Self { message: message!(self.message, "; ", hint), ..self }
    }

    /// The cause.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The message, to be embedded in another without losing its option references.
    #[doc(hidden)]
    pub fn into_message(self) -> Message {
        self.message
    }

    /// The message, with each option in `syntax`.
    #[doc(hidden)]
    pub fn format(&self, syntax: OptionSyntax) -> String {
        self.message.format(syntax)
    }
}

impl Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.format(OptionSyntax::default()))
    }
}

impl std::error::Error for Error {}
