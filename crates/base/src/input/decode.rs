//! Turns a stream of bytes into UTF-8 whose lines end in `\n`.

use std::io::{self, Read};

/// How much is asked of the source at once: enough to hide the call, and still in cache.
const CHUNK: usize = 1 << 18;

enum Encoding {
    Unknown,
    Utf8,
    Utf16(Utf16),
}

/// `encoding_rs` would do this, but its tables for other encodings are a tenth of the playground.
struct Utf16 {
    unit: fn([u8; 2]) -> u16,
    /// The start of a character that the last chunk cut in two.
    pending: Vec<u8>,
}

impl Utf16 {
    fn decode(&mut self, bytes: &[u8], is_last: bool) -> String {
        self.pending.extend_from_slice(bytes);
        let mut units: Vec<u16> =
            self.pending.as_chunks().0.iter().copied().map(self.unit).collect();
        let lacks_partner = |unit: &mut u16| (0xD800..0xDC00).contains(unit);
        units.pop_if(lacks_partner);
        self.pending.drain(..2 * units.len());
        let mut text = String::from_utf16_lossy(&units);
        if is_last && !self.pending.is_empty() {
            text.push(char::REPLACEMENT_CHARACTER);
        }
        text
    }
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
            let text = decoder.decode(&space[..length], ended);
            length = text.len();
            space[..length].copy_from_slice(text.as_bytes());
        }
        if ended {
            // What was pending has been given, and must not be given again.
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

    /// Picks the encoding from the first bytes, and returns the length without its mark.
    fn detect(&mut self, space: &mut [u8], mut length: usize) -> io::Result<usize> {
        // One byte, or two of a UTF-8 mark, are too few to tell by.
        while matches!(space[..length], [_] | [0xEF, 0xBB]) {
            match self.read(&mut space[length..CHUNK])? {
                0 => break,
                more => length += more,
            }
        }
        let utf16 = |unit: fn([u8; 2]) -> u16| Encoding::Utf16(Utf16 { unit, pending: Vec::new() });
        // Without a mark, a zero byte beside the first character gives UTF-16 away.
        let (encoding, mark) = match space[..length] {
            [0xFF, 0xFE, ..] => (utf16(u16::from_le_bytes), 2),
            [0xFE, 0xFF, ..] => (utf16(u16::from_be_bytes), 2),
            [1..=0x7F, 0, ..] => (utf16(u16::from_le_bytes), 0),
            [0, 1..=0x7F, ..] => (utf16(u16::from_be_bytes), 0),
            [0xEF, 0xBB, 0xBF, ..] => (Encoding::Utf8, 3),
            _ => (Encoding::Utf8, 0),
        };
        self.encoding = encoding;
        space.copy_within(mark..length, 0);
        Ok(length - mark)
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn utf16_decodes_alike_wherever_it_is_cut() {
        let units = [0x61, 0xD83D, 0xDE00, 0x77F3, 0xD83D, 0xD83D, 0xDE00, 0xDE00, 0x62, 0xD83D];
        let bytes: Vec<u8> = units.into_iter().flat_map(u16::to_le_bytes).collect();
        for size in 1..=bytes.len() {
            let mut decoder = Utf16 { unit: u16::from_le_bytes, pending: Vec::new() };
            let text: String = bytes.chunks(size).map(|it| decoder.decode(it, false)).collect();
            assert_eq!(text + &decoder.decode(&[], true), String::from_utf16_lossy(&units));
        }
    }
}
