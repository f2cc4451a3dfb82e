//! Reads lines in bounded memory.

use super::line_ends::LineEnds;
use crate::error::Reading;
use crate::{Error, Result};
use std::io::Read;

/// The lines of a text in UTF-8, numbered from 1. Bytes that are not text become U+FFFD.
///
/// ```
/// let saved_on_windows = b"4\r\n5";
/// let mut lines = nimwit::input::Lines::new(&saved_on_windows[..], 1000);
/// assert_eq!(lines.next_line()?, Some((1, "4".to_owned())));
/// assert_eq!(lines.next_line()?, Some((2, "5".to_owned())));
/// assert_eq!(lines.next_line()?, None);
/// # Ok::<(), nimwit::Error>(())
/// ```
pub struct Lines<R> {
    source: LineEnds<R>,
    buffer: Vec<u8>,
    /// `buffer[start..whole]` holds unread whole lines, and `buffer[whole..end]` the start of one.
    start: usize,
    whole: usize,
    end: usize,
    ended: bool,
    number: u64,
    longest: usize,
}

impl<R: Read> Lines<R> {
    /// Reads from `source`. It stops with an error once it holds more than `longest` bytes of a line.
    pub fn new(source: R, longest: usize) -> Self {
        let source = LineEnds::new(source);
        let buffer = Vec::new();
        Self { source, buffer, start: 0, whole: 0, end: 0, ended: false, number: 0, longest }
    }

    /// The next line and its number, or `None` at the end.
    pub fn next_line(&mut self) -> Result<Option<(u64, String)>> {
        let text = self.whole_lines()?;
        let Some(length) = memchr::memchr(b'\n', text) else { return Ok(None) };
        let line = String::from_utf8(text[..length].to_vec());
        let line = line.unwrap_or_else(|bad| String::from_utf8_lossy(bad.as_bytes()).into_owned());
        self.start += length + 1;
        self.number += 1;
        Ok(Some((self.number, line)))
    }

    /// Whether the next line has to be waited for. Flush answers first, since a person may be typing.
    pub fn would_wait(&self) -> bool {
        self.start == self.whole
    }

    /// All unread whole lines, each with its `\n`. Empty only at the end.
    fn whole_lines(&mut self) -> Result<&[u8]> {
        while self.would_wait() && !self.ended {
            if self.start > 0 {
                self.buffer.copy_within(self.start..self.end, 0);
                self.end -= self.start;
                self.start = 0;
                self.whole = 0;
            }
            if self.end > self.longest {
                return Err(Error::from(Reading::LineTooLong { most: self.longest })
                    .at_line(self.number + 1));
            }
            let before = self.end;
            match self.source.fill(&mut self.buffer, before)? {
                Some(end) => self.end = end,
                None => {
                    self.ended = true;
                    if before > 0 {
                        self.buffer[before] = b'\n';
                        self.end += 1;
                    }
                }
            }
            if let Some(last) = memchr::memrchr(b'\n', &self.buffer[before..self.end]) {
                self.whole = before + last + 1;
            }
        }
        Ok(&self.buffer[self.start..self.whole])
    }

    /// Replaces `block` with [`Self::whole_lines`], which then count as read.
    #[doc(hidden)]
    pub fn take_whole_lines(&mut self, block: &mut Vec<u8>) -> Result<()> {
        block.clear();
        block.extend_from_slice(self.whole_lines()?);
        self.start = self.whole;
        self.number += memchr::memchr_iter(b'\n', block).count() as u64;
        Ok(())
    }

    /// The number of the last line read.
    #[doc(hidden)]
    pub fn number(&self) -> u64 {
        self.number
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Hands out a few bytes at a time, as a pipe may.
    struct Trickle<'a> {
        bytes: &'a [u8],
        rng: fastrand::Rng,
    }

    impl Read for Trickle<'_> {
        fn read(&mut self, space: &mut [u8]) -> std::io::Result<usize> {
            let length = self.rng.usize(1..5).min(space.len());
            self.bytes.read(&mut space[..length])
        }
    }

    #[test]
    fn every_ending_reads_alike_however_it_is_cut() {
        let expected = ["# 沙 🎲", "", "1 2", "3"];
        for (seed, ending) in (0..60).zip(["\n", "\r\n", "\r"].into_iter().cycle()) {
            let (text, rng) = (expected.join(ending), fastrand::Rng::with_seed(seed));
            let mut lines = Lines::new(Trickle { bytes: text.as_bytes(), rng }, 99);
            let read = std::iter::from_fn(|| lines.next_line().unwrap());
            assert_eq!(read.map(|(_, line)| line).collect::<Vec<_>>(), expected);
        }
    }

    #[test]
    fn an_endless_line_is_refused() {
        let error = Lines::new(std::io::repeat(b'1'), 1000).next_line().unwrap_err();
        assert_eq!(error.to_string(), "line 1: the line is longer than 1000 bytes");
    }
}
