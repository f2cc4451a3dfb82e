//! Codeforces gym 105336 K, the sand game.
//!
//! There is one pile of `n`, and Alice moves first. Each take is at most `k` and divides every
//! earlier take, and whoever takes the last wins. Every function here is right for every `u64`.
//!
//! ```
//! use nimwit::contest::sand::{self, Player};
//!
//! assert_eq!(sand::winner(4, 3), Player::Bob);
//! assert_eq!(sand::winning_takes(12, 100).collect::<Vec<_>>(), [4, 12]);
//! ```

use super::cases::{any_line, is_blank};
use super::stream::{Answerer, Block, LONGEST_LINE, answer_all};
use base::error::{ContestLine, Reading};
use base::input::Lines;
use base::{Error, Result};
use fearless_simd::Level;
use std::fmt;
use std::io::{Read, Write};

/// One of the two players.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Player {
    /// The one who moves first.
    Alice,
    /// The one who moves second.
    Bob,
}

impl fmt::Display for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

fn lowbit(n: u64) -> u64 {
    n & n.wrapping_neg()
}

/// Alice wins exactly when `0 < lowbit(n) <= k`.
pub fn winner(n: u64, k: u64) -> Player {
    if n > 0 && lowbit(n) <= k { Player::Alice } else { Player::Bob }
}

/// How many first takes win.
pub fn winning_take_count(n: u64, k: u64) -> u64 {
    n.min(k).checked_div(lowbit(n)).map_or(0, |multiples| multiples.div_ceil(2))
}

/// The first takes that win, lazily and in ascending order: the odd multiples of `lowbit(n)`.
pub fn winning_takes(n: u64, k: u64) -> WinningTakes {
    WinningTakes { lowbit: lowbit(n), indices: 0..winning_take_count(n, k) }
}

/// The iterator of [`winning_takes`]. Skipping with `nth` takes constant time.
#[derive(Clone, Debug)]
pub struct WinningTakes {
    lowbit: u64,
    indices: std::ops::Range<u64>,
}

impl Iterator for WinningTakes {
    type Item = u64;

    fn next(&mut self) -> Option<u64> {
        self.nth(0)
    }

    fn nth(&mut self, skipped: usize) -> Option<u64> {
        self.indices.nth(skipped).map(|index| (2 * index + 1) * self.lowbit)
    }

    fn last(mut self) -> Option<u64> {
        self.next_back()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.indices.size_hint()
    }
}

impl DoubleEndedIterator for WinningTakes {
    fn next_back(&mut self) -> Option<u64> {
        self.indices.next_back().map(|index| (2 * index + 1) * self.lowbit)
    }
}

/// Reads `T` and then `T` lines `n k`, and writes `Alice` or `Bob` for each.
///
/// It streams in constant memory, and flushes the answers to whatever it has read.
/// At a bad line it fails, after writing the answers before it.
pub fn judge(input: impl Read + Send, mut output: impl Write + Send) -> Result<()> {
    const HEADER: ContestLine = ContestLine::CaseCount;
    let mut lines = Lines::new(input, LONGEST_LINE);
    let total = loop {
        let empty = || Error::from(Reading::WrongFields { expected: HEADER, found: 0 }).at_line(1);
        let (number, line) = lines.next_line()?.ok_or_else(empty)?;
        if let Some([total]) = any_line(line.as_bytes(), HEADER).map_err(|e| e.at_line(number))? {
            break total;
        }
    };
    let mut answered = 0;
    answer_all::<2, Winners>(Level::new(), &mut lines, |block| {
        // The index of the block's first case beyond `total`, if it has one.
        let remaining = total - answered;
        let surplus = (block.cases > remaining).then_some(remaining as usize);
        let answers = block.answers.split_inclusive(|&byte| byte == b'\n');
        let due = match surplus {
            Some(count) => answers.take(count).map(<[u8]>::len).sum(),
            None => block.answers.len(),
        };
        output.write_all(&block.answers[..due])?;
        output.flush()?;
        answered += block.cases;
        surplus.map_or(Ok(()), |index| {
            Err(Error::from(Reading::MoreCases { stated: total }).at_line(line_of(&block, index)))
        })
    })?;
    if answered < total {
        let fewer = Reading::FewerCases { stated: total, found: answered };
        return Err(Error::from(fewer).at_line(lines.number()));
    }
    Ok(())
}

/// The line on which a block's case stands.
fn line_of(block: &Block, case: usize) -> u64 {
    let text = String::from_utf8_lossy(block.lines);
    let numbered = (block.first_line..).zip(text.lines());
    let mut cases = numbered.filter(|(_, line)| !is_blank(line));
    cases.nth(case).map_or(block.first_line, |(number, _)| number)
}

struct Winners;

impl Answerer<2> for Winners {
    const EXPECTED: ContestLine = ContestLine::SandCase;

    fn new(_: Level) -> Self {
        Self
    }

    fn answer(&mut self, cases: &[[u64; 2]], text: &mut Vec<u8>, mut at: usize) -> usize {
        text.resize(text.len().max(at + 8 * cases.len()), 0);
        for &[n, k] in cases {
            // Eight bytes are always copied, which needs no branch. The next answer covers the padding.
            let alice = usize::from(winner(n, k) == Player::Alice);
            text[at..at + 8].copy_from_slice([b"Bob\n    ", b"Alice\n  "][alice]);
            at += ["Bob\n".len(), "Alice\n".len()][alice];
        }
        at
    }
}
