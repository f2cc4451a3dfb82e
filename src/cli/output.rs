//! Standard output, buffered, and the progress line on standard error.

use super::failure::{Failure, Result};
use nimwit::Progress;
use serde::Serialize;
use std::io::{self, IsTerminal, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// The most bytes that are held back before they are written.
const MOST_PENDING: usize = 1 << 16;
/// Progress is not shown for this many reports, so that quick work does not flicker.
const QUIET_REPORTS: usize = 3;

struct Screen {
    pending: Vec<u8>,
    /// The width of the progress line that is showing.
    progress: usize,
    reports: usize,
}

static SCREEN: Mutex<Screen> = Mutex::new(Screen { pending: Vec::new(), progress: 0, reports: 0 });

fn screen() -> MutexGuard<'static, Screen> {
    SCREEN.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Screen {
    fn show_progress(&mut self, text: &str) {
        if self.progress > 0 || !text.is_empty() {
            let width = self.progress;
            let _ = write!(io::stderr(), "\r{text:width$}\r");
            self.progress = text.len();
        }
    }

    fn flush(&mut self) -> Result {
        self.show_progress("");
        io::stdout().write_all(&self.pending).map_err(failure)?;
        self.pending.clear();
        io::stdout().flush().map_err(failure)
    }
}

pub fn failure(error: io::Error) -> Failure {
    nimwit::Error::from(error).at("standard output").into()
}

pub fn write(text: &str) -> Result {
    let mut screen = screen();
    screen.pending.extend_from_slice(text.as_bytes());
    if screen.pending.len() > MOST_PENDING {
        screen.flush()?;
    }
    Ok(())
}

/// Prints a line.
macro_rules! say {
    ($($format:tt)*) => { $crate::output::write(&(format!($($format)*) + "\n")) };
}
pub(crate) use say;

/// Prints a line of JSON.
pub fn json(value: &impl Serialize) -> Result {
    let mut line = String::new();
    push_json(&mut line, value)?;
    write(&(line + "\n"))
}

/// It writes in place, since a batch prints millions of values.
pub fn push_json(text: &mut String, value: &impl Serialize) -> Result {
    let mut bytes = std::mem::take(text).into_bytes();
    serde_json::to_writer(&mut bytes, value).map_err(io::Error::from)?;
    *text = String::from_utf8(bytes).map_err(io::Error::other)?;
    Ok(())
}

pub fn flush() -> Result {
    screen().flush()
}

/// Prints a line on standard error, after whatever was printed before it.
pub fn warn(message: &str) {
    let _ = screen().flush();
    let _ = writeln!(io::stderr(), "{message}");
}

/// Watches long work. Answers in hand are printed, rather than held back while it goes on.
pub fn watch(progress: &Progress) -> bool {
    let mut screen = screen();
    // A failure here comes back at the next write.
    let _ = screen.flush();
    screen.reports += 1;
    if screen.reports > QUIET_REPORTS && io::stderr().is_terminal() {
        screen.show_progress(&format!("{progress}..."));
    }
    true
}
