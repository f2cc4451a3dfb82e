//! The contest's input and output, in batches laid out as a structure of arrays, with branchless
//! printing.

use super::{SPANS, winning_amounts};
use crate::cases::BATCH;
use crate::decimal::{Converter, WIDTH};
use crate::stream::{Answerer, LONGEST_LINE, answer_all};
use base::Result;
use base::error::ContestLine;
use base::input::Lines;
use fearless_simd::{Level, dispatch, prelude::*, u8x32};
use std::io::{Read, Write};

/// Positions solved side by side.
const LANES: usize = 32;
/// Room for five long numbers and their punctuation.
const LONGEST_MOVE: usize = 112;

/// Answers one position a line with its winning moves, as `{0, 0, 0, 14, 0, 0, 6, 6, 6, 0}`.
///
/// It streams in constant memory, and flushes the answers to whatever it has read.
/// At a bad line it fails, after writing the answers before it.
pub fn judge(input: impl Read + Send, mut output: impl Write + Send) -> Result<()> {
    judge_with(Level::new(), input, &mut output)
}

fn judge_with(
    level: Level,
    input: impl Read + Send,
    output: &mut (impl Write + Send),
) -> Result<()> {
    answer_all::<5, Answers>(level, &mut Lines::new(input, LONGEST_LINE), |block| {
        output.write_all(block.answers)?;
        Ok(output.flush()?)
    })
}

/// Marks the last move of a position, beside the index of its span.
const LAST: u8 = 0x80;
/// The span given to a position with no winning move.
const NO_MOVE: usize = SPANS.len();

/// The winning moves of a batch as one list, which is printed with few branches to mispredict.
struct Answers {
    level: Level,
    amounts: Vec<u64>,
    spans: Vec<u8>,
    count: usize,
    digits: Vec<u8>,
    converter: Converter,
}

impl Answerer<5> for Answers {
    const EXPECTED: ContestLine = ContestLine::FivePiles;

    fn new(level: Level) -> Self {
        let most = BATCH * SPANS.len() + 2;
        Self {
            level,
            amounts: vec![0; most],
            spans: vec![0; most],
            count: 0,
            digits: vec![0; (most + 2) * WIDTH],
            converter: Converter::default(),
        }
    }

    fn answer(&mut self, cases: &[[u64; 5]], text: &mut Vec<u8>, at: usize) -> usize {
        dispatch!(self.level, _ => self.solve(cases));
        text.resize(text.len().max(at + (self.count + 1) * LONGEST_MOVE), 0);
        dispatch!(self.level, simd => self.print(simd, text, at))
    }
}

impl Answers {
    #[inline(always)]
    fn solve(&mut self, batch: &[[u64; 5]]) {
        let list = &mut self.amounts[..];
        let spans = &mut self.spans[..];
        let mut count = 0;
        for positions in batch.chunks(LANES) {
            let mut piles = [[0; LANES]; 5];
            for (lane, position) in positions.iter().enumerate() {
                for (row, &pile) in piles.iter_mut().zip(position) {
                    row[lane] = pile;
                }
            }
            let amounts = winning_amounts(&piles);
            for lane in 0..positions.len().min(LANES) {
                let before = count;
                for (span, row) in amounts.iter().enumerate() {
                    // Always written, and kept only if it is a move.
                    list[count] = row[lane];
                    spans[count] = span as u8;
                    count += usize::from(row[lane] != 0);
                }
                if count == before {
                    spans[count] = NO_MOVE as u8;
                    count += 1;
                }
                spans[count - 1] |= LAST;
            }
        }
        self.count = count;
        self.converter.write(&list[..count], &mut self.digits);
    }

    /// Every copy has a fixed length, and `at` moves on by only the part that is wanted.
    #[inline(always)]
    fn print(&self, simd: impl Simd, text: &mut [u8], mut at: usize) -> usize {
        const ZEROS: &[u8; 16] = b"0, 0, 0, 0, 0, 0";
        const ZERO_WIDTH: usize = "0, ".len();
        let mut first = true;
        for (index, &marked) in self.spans[..self.count].iter().enumerate() {
            text[at] = b'{';
            at += usize::from(first);
            if let Some(piles) = SPANS.get(usize::from(marked & !LAST)) {
                let digits = &self.digits[index * WIDTH..][..2 * WIDTH + 8];
                let significant = u8x32::from_slice(simd, &digits[..32]).simd_gt(b'0');
                let zeros = (significant.to_bitmask().trailing_zeros() as usize).min(WIDTH);
                text[at..][..16].copy_from_slice(ZEROS);
                at += ZERO_WIDTH * piles.start;
                for _ in piles.clone() {
                    text[at..][..32].copy_from_slice(&digits[zeros..][..32]);
                    at += WIDTH - zeros + 2;
                    text[at - 2..][..2].copy_from_slice(b", ");
                }
                text[at..][..16].copy_from_slice(ZEROS);
                at += ZERO_WIDTH * (5 - piles.end);
            } else {
                at += 2;
            }
            // The last two bytes become a separator, or the end of the line.
            first = marked & LAST != 0;
            text[at - 2..][..2].copy_from_slice(&[*b", ", *b"}\n"][usize::from(first)]);
        }
        at
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::five_pile::find_winning_moves;

    #[test]
    fn the_vector_and_portable_paths_print_what_the_library_finds() {
        let mut rng = fastrand::Rng::with_seed(3);
        let mut positions = vec![[u64::MAX; 5]; 2 * BATCH];
        positions.extend((0..20_001).map(|i| [(); 5].map(|()| rng.u64(..) >> (i % 64))));
        let line = |numbers: &[u64]| format!("{numbers:?}\n").replace('[', "{").replace(']', "}");
        let input: String = positions.iter().map(|piles| line(piles)).collect();
        let expected: String = positions.iter().map(|&p| line(&find_winning_moves(p))).collect();
        for level in [Level::new(), Level::baseline(), Level::fallback()] {
            let mut output = Vec::new();
            judge_with(level, input.as_bytes(), &mut output).unwrap();
            assert!(output == expected.as_bytes(), "{level:?}");
        }
    }
}
