//! How a run ends when it gives no answer.

use nimwit::ErrorKind;
use std::io;

pub type Result<T = ()> = std::result::Result<T, Failure>;

pub enum Failure {
    Library(nimwit::Error),
    /// Bad usage that only the command line can see.
    Usage(String),
    /// With what is still to be said about it, if anything.
    Unsettled(String),
    /// A claim or a certificate is false, and that has been printed.
    False,
}

impl Failure {
    pub fn is_broken_pipe(&self) -> bool {
        matches!(self, Self::Library(error) if error.kind() == ErrorKind::Io(io::ErrorKind::BrokenPipe))
    }

    pub fn is_bad_input(&self) -> bool {
        matches!(self, Self::Library(error) if error.kind() == ErrorKind::Input)
    }
}

impl From<nimwit::Error> for Failure {
    fn from(error: nimwit::Error) -> Self {
        Self::Library(error)
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Library(error.into())
    }
}
