//! The one error type of the library.

use std::{fmt, io};

/// A result whose error is this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What sort of thing went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// Rules, a position or an option is wrong.
    Input,
    /// The question is sound, but was not settled within the budget.
    Unsettled,
    /// The caller asked for the work to stop.
    Cancelled,
    /// Reading or writing failed.
    Io(io::ErrorKind),
}

/// A failure, with a message for a person.
// Boxed so that results stay small in the evaluator's loops.
#[derive(Clone, Debug)]
pub struct Error(Box<(ErrorKind, String)>);

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new((kind, message.into())))
    }

    pub(crate) fn input(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Input, message)
    }

    pub(crate) fn unsettled(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Unsettled, message)
    }

    /// What sort of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.0.0
    }

    /// The same error, with the place where it happened put first.
    #[must_use]
    pub fn at(self, place: impl fmt::Display) -> Self {
        Self::new(self.kind(), format!("{place}: {self}"))
    }

    /// Adds the place to a fault in the input. A spent budget is no fault of where it ran out.
    #[cold]
    pub(crate) fn if_input(self, place: impl FnOnce() -> String) -> Self {
        if self.kind() == ErrorKind::Input { self.at(place()) } else { self }
    }

    pub(crate) fn at_line(self, line: u64) -> Self {
        self.at(format_args!("line {line}"))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.1)
    }
}

impl std::error::Error for Error {}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::new(ErrorKind::Io(error.kind()), error.to_string())
    }
}

pub(crate) trait Settled<T> {
    /// Sets a spent budget apart from the errors that must end the work.
    fn settled(self) -> Result<Result<T>>;
}

impl<T> Settled<T> for Result<T> {
    fn settled(self) -> Result<Result<T>> {
        match self {
            Err(error) if error.kind() != ErrorKind::Unsettled => Err(error),
            result => Ok(result),
        }
    }
}
