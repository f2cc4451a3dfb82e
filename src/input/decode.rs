//! Turns a stream of bytes into UTF-8 whose lines end in `\n`.

use encoding_rs::{Decoder, UTF_16BE, UTF_16LE};
use std::io::{self, Read};

/// How much is asked of the source at once: enough to hide the call, and still in cache.
const CHUNK: usize = 1 << 18;
const UTF8_MARK: &[u8] = "\u{FEFF}".as_bytes();

enum Encoding {
    Unknown,
    Utf8,
    Utf16(Decoder),
}

/// Decodes a chunk at a time, and never waits for more than a whole line needs.
pub(super) struct Decoded<R> {
    source: R,
    encoding: Encoding,
    after_return: bool,
}

impl<R: Read> Decoded<R> {
    pub(super) fn new(source: R) -> Self {
        Self { source, encoding: Encoding::Unknown, after_return: false }
    }

    /// Writes more text at `buffer[start..]`, and returns where it ends, or `None` at the end.
    pub(super) fn fill(&mut self, buffer: &mut Vec<u8>, start: usize) -> io::Result<Option<usize>> {
        if buffer.len() < start + 2 * CHUNK {
            buffer.resize(start + 2 * CHUNK, 0);
        }
        let space = &mut buffer[start..];
        let mut length = self.read(&mut space[..CHUNK])?;
        let ended = length == 0;
        if matches!(self.encoding, Encoding::Unknown) {
            length = self.detect(space, length)?;
        }
        if let Encoding::Utf16(decoder) = &mut self.encoding {
            let raw = space[..length].to_vec();
            let (_, _, written, _) = decoder.decode_to_utf8(&raw, space, ended);
            length = written;
        }
        if ended {
            // A finished decoder must not be used again.
            self.encoding = Encoding::Utf8;
            if length == 0 {
                return Ok(None);
            }
        }
        Ok(Some(start + self.unify_line_ends(&mut space[..length])))
    }

    fn read(&mut self, space: &mut [u8]) -> io::Result<usize> {
        loop {
            match self.source.read(space) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                result => return result,
            }
        }
    }

    /// Picks the encoding from the first bytes, and returns the length without a UTF-8 mark.
    fn detect(&mut self, space: &mut [u8], mut length: usize) -> io::Result<usize> {
        // One byte, or two of a UTF-8 mark, are too few to tell by.
        while matches!(space[..length], [_] | [0xEF, 0xBB]) {
            match self.read(&mut space[length..CHUNK])? {
                0 => break,
                more => length += more,
            }
        }
        let utf16 = |order: &'static encoding_rs::Encoding| Encoding::Utf16(order.new_decoder());
        // Without a mark, a zero byte beside the first character gives UTF-16 away.
        self.encoding = match space[..length] {
            [0xFF, 0xFE, ..] | [1..=0x7F, 0, ..] => utf16(UTF_16LE),
            [0xFE, 0xFF, ..] | [0, 1..=0x7F, ..] => utf16(UTF_16BE),
            _ => Encoding::Utf8,
        };
        if space[..length].starts_with(UTF8_MARK) {
            space.copy_within(UTF8_MARK.len()..length, 0);
            length -= UTF8_MARK.len();
        }
        Ok(length)
    }

    /// Rewrites `\r\n` and a lone `\r` as `\n`, and returns the new length.
    fn unify_line_ends(&mut self, text: &mut [u8]) -> usize {
        let mut read = 0;
        let mut written = 0;
        while read < text.len() {
            if std::mem::take(&mut self.after_return) && text[read] == b'\n' {
                read += 1;
            }
            let found = memchr::memchr(b'\r', &text[read..]);
            let end = found.map_or(text.len(), |offset| read + offset + 1);
            if found.is_some() {
                text[end - 1] = b'\n';
                self.after_return = true;
            }
            if read != written {
                text.copy_within(read..end, written);
            }
            written += end - read;
            read = end;
        }
        written
    }
}
