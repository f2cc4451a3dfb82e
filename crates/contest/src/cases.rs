//! Parses a judge's input, a fixed count of numbers on each line: a SIMD fast path, and a general
//! one.

use super::decimal::{Converter, WIDTH};
use base::error::{ContestLine, Reading};
use base::input::{fields, plain};
use base::{Error, Result};
use fearless_simd::{Level, dispatch, prelude::*, u8x32, u8x64};

/// The most cases in a batch: few enough that every step stays in the fastest cache.
pub(super) const BATCH: usize = 256;
/// How much of the text the fast path may look at.
const WINDOW: usize = 160;
/// Room for the line ends that are written past a full batch.
const SPARE_ENDS: usize = 128;

pub(super) struct Cases<const N: usize> {
    level: Level,
    line_ends: Vec<usize>,
    digits: Vec<u8>,
    converter: Converter,
    batch: Vec<[u64; N]>,
}

impl<const N: usize> Cases<N> {
    pub(super) fn new(level: Level) -> Self {
        Self {
            level,
            line_ends: vec![0; BATCH + SPARE_ENDS],
            digits: vec![0; BATCH * N * WIDTH + WINDOW],
            converter: Converter::default(),
            batch: vec![[0; N]; BATCH],
        }
    }

    /// Hands the cases of whole lines to `answer` in batches, up to the first bad line.
    pub(super) fn read(
        &mut self,
        text: &[u8],
        first_line: u64,
        expected: ContestLine,
        mut answer: impl FnMut(&[[u64; N]]),
    ) -> Result<()> {
        let mut at = 0;
        while at < text.len() {
            let (length, count, failure) =
                dispatch!(self.level, simd => self.read_batch(simd, &text[at..], expected));
            answer(&self.batch[..count]);
            at += length;
            if let Some(error) = failure {
                let before = memchr::memchr_iter(b'\n', &text[..at]).count();
                return Err(error.at_line(first_line + before as u64));
            }
        }
        Ok(())
    }

    /// Returns the bytes and cases read, and the fault of the line that stopped it.
    #[inline(always)]
    fn read_batch(
        &mut self,
        simd: impl Simd,
        text: &[u8],
        expected: ContestLine,
    ) -> (usize, usize, Option<Error>) {
        let mut at = 0;
        let mut count = 0;
        let mut failure = None;
        let all_digits = &mut self.digits[..];
        // With the ends known first, the processor works on several lines at once.
        for &end in find_line_ends(simd, text, &mut self.line_ends) {
            let digits = &mut all_digits[count * N * WIDTH..];
            if fast_line::<N>(simd, &text[at..], digits).is_some() {
                count += 1;
            } else {
                match any_line::<N>(&text[at..end], expected) {
                    Ok(Some(case)) => {
                        self.converter.write(&case, digits);
                        count += 1;
                    }
                    Ok(None) => {}
                    Err(error) => {
                        failure = Some(error);
                        break;
                    }
                }
            }
            at = end + 1;
        }
        self.converter.read(all_digits, self.batch[..count].as_flattened_mut());
        (at, count, failure)
    }
}

/// Where the first lines of `text` end, at most a batch of them.
#[inline(always)]
fn find_line_ends<'a>(simd: impl Simd, text: &[u8], ends: &'a mut [usize]) -> &'a [usize] {
    let (chunks, tail) = text.as_chunks::<64>();
    let mut last = [0; 64];
    last[..tail.len()].copy_from_slice(tail);
    let mut count = 0;
    for (index, chunk) in chunks.iter().chain([&last]).enumerate() {
        let mut found = u8x64::from_slice(simd, chunk).simd_eq(b'\n').to_bitmask();
        let total = count + found.count_ones() as usize;
        // Four at a time, needed or not, so that the branch is easy to predict.
        loop {
            for end in &mut ends[count..count + 4] {
                *end = 64 * index + found.trailing_zeros() as usize;
                found &= found.wrapping_sub(1);
            }
            count += 4;
            if found == 0 {
                break;
            }
        }
        count = total;
        if count >= BATCH {
            break;
        }
    }
    &ends[..count.min(BATCH)]
}

/// Copies out the digits of a line as programs write it.
/// Such a line has one kind of gap, no leading zeros, numbers below 10^19, and perhaps braces.
#[inline(always)]
fn fast_line<const N: usize>(simd: impl Simd, text: &[u8], digits: &mut [u8]) -> Option<()> {
    let text = text.first_chunk::<WINDOW>()?;
    let digits = digits.first_chunk_mut::<WINDOW>()?;
    let braced = text[0] == b'{';
    let mut at = usize::from(braced);
    // The first gap sets the kind: its byte, and whether a space follows that.
    let mut gap = 0;
    let mut wide = false;
    for index in 0..N {
        if index == 1 {
            gap = text[at];
            if !matches!(gap, b' ' | b',' | b'\t') {
                return None;
            }
            wide = text[at + 1] == b' ';
        }
        if index > 0 {
            if text[at] != gap || (wide && text[at + 1] != b' ') {
                return None;
            }
            at += 1 + usize::from(wide);
        }
        let bytes = u8x32::from_slice(simd, text.get(at..at + 32)?);
        let length = (bytes - b'0').simd_gt(9).to_bitmask().trailing_zeros() as usize;
        if !(1..20).contains(&length) || (text[at] == b'0' && length > 1) {
            return None;
        }
        // What spills past this number's place is covered by the next one's zeros.
        digits[index * WIDTH..][..WIDTH].fill(b'0');
        bytes.store_slice(&mut digits[(index + 1) * WIDTH - length..][..32]);
        at += length;
    }
    let ends_here = if braced { text.get(at..at + 2)? == b"}\n" } else { text[at] == b'\n' };
    ends_here.then_some(())
}

/// The numbers of any line, or `None` for a blank one.
pub(super) fn any_line<const N: usize>(
    line: &[u8],
    expected: ContestLine,
) -> Result<Option<[u64; N]>> {
    let line = String::from_utf8_lossy(line);
    let line = plain(&line);
    if is_blank(&line) {
        return Ok(None);
    }
    let numbers = fields(&line)?.into_iter().map(number).collect::<Result<Vec<u64>>>()?;
    let found = numbers.len();
    let miscounted = |_| Reading::WrongFields { expected, found }.into();
    numbers.try_into().map(Some).map_err(miscounted)
}

/// A spreadsheet saves an empty row as its separators.
pub(super) fn is_blank(line: &str) -> bool {
    plain(line).trim_matches([' ', ',', ';']).is_empty()
}

fn number(field: &str) -> Result<u64> {
    field.parse().map_err(|_| Reading::NotPlainDigits(field.to_owned()).into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tidy_line_means_what_the_general_reader_says() {
        let pieces =
            ["1", "20", "000", "234", "9999999999999999999", " ", " ", ",", ", ", "{", "}"];
        let mut rng = fastrand::Rng::with_seed(2);
        let mut taken = 0;
        for _ in 0..200_000 {
            let line: String = (0..rng.usize(3..8)).map(|_| rng.choice(pieces).unwrap()).collect();
            let padded = format!("{line}\n{:WINDOW$}", "");
            let mut digits = [0; WINDOW];
            let simd = fearless_simd::Fallback::new();
            if fast_line::<3>(simd, padded.as_bytes(), &mut digits).is_some() {
                let mut case = [0; 3];
                Converter::default().read(&digits, &mut case);
                assert_eq!(
                    any_line(line.as_bytes(), ContestLine::SandCase).unwrap(),
                    Some(case),
                    "{line}"
                );
                taken += 1;
            }
        }
        assert!(taken > 100);
    }
}
