//! TopCoder 16635, FivePileSpecial.
//!
//! A move takes the same positive amount from one pile, three adjacent piles or all five,
//! and a player with no move loses. Every function here is right for every `u64`.
//!
//! ```
//! use nimwit::contest::five_pile;
//!
//! let moves = five_pile::find_winning_moves([0, 11, 14, 19, 0]);
//! assert_eq!(moves, [0, 0, 0, 14, 0, 0, 6, 6, 6, 0]);
//! ```

mod judge;

use base::Outcome;
pub use judge::judge;
use std::ops::Range;

/// The piles that a move can take from, in the contest's order.
const SPANS: [Range<usize>; 9] = [0..1, 1..2, 2..3, 3..4, 4..5, 0..3, 1..4, 2..5, 0..5];

/// A move: the same amount from each of some adjacent piles.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Move {
    /// The piles it takes from, counted from 0.
    pub piles: Range<usize>,
    /// How much it takes from each of them.
    pub amount: u64,
}

impl Move {
    /// How much it takes from each of the five piles.
    pub fn takes(&self) -> [u64; 5] {
        std::array::from_fn(|pile| if self.piles.contains(&pile) { self.amount } else { 0 })
    }
}

/// The Grundy value: the exclusive or of the piles.
pub fn grundy(piles: [u64; 5]) -> u64 {
    piles.iter().fold(0, |sum, pile| sum ^ pile)
}

/// Whether the player to move wins.
pub fn outcome(piles: [u64; 5]) -> Outcome {
    Outcome::lost_if(grundy(piles) == 0)
}

/// Every winning move: single piles from left to right, then triples, then all five.
pub fn winning_moves(piles: [u64; 5]) -> Vec<Move> {
    let amounts = winning_amounts(&piles.map(|pile| [pile]));
    let moves = SPANS.into_iter().zip(amounts).map(|(piles, [amount])| Move { piles, amount });
    moves.filter(|found| found.amount > 0).collect()
}

/// The winning moves as the contest's `findWinningMoves` returns them: five numbers a move.
pub fn find_winning_moves(piles: [u64; 5]) -> Vec<u64> {
    winning_moves(piles).iter().flat_map(Move::takes).collect()
}

/// The winning amount for each span, or 0, in several positions at once: `piles[pile][position]`.
#[inline(always)]
fn winning_amounts<const LANES: usize>(piles: &[[u64; LANES]; 5]) -> [[u64; LANES]; 9] {
    [
        winning_amount::<LANES, 0, 1>(piles),
        winning_amount::<LANES, 1, 2>(piles),
        winning_amount::<LANES, 2, 3>(piles),
        winning_amount::<LANES, 3, 4>(piles),
        winning_amount::<LANES, 4, 5>(piles),
        winning_amount::<LANES, 0, 3>(piles),
        winning_amount::<LANES, 1, 4>(piles),
        winning_amount::<LANES, 2, 5>(piles),
        winning_amount::<LANES, 0, 5>(piles),
    ]
}

/// One amount modulo 2^64 leaves an exclusive or of 0. Flipping the amount wherever the
/// exclusive or is still set settles at least one more low bit each round, without a branch.
#[inline(always)]
fn winning_amount<const LANES: usize, const FROM: usize, const TO: usize>(
    piles: &[[u64; LANES]; 5],
) -> [u64; LANES] {
    let mut untouched = [0; LANES];
    for pile in piles[..FROM].iter().chain(&piles[TO..]) {
        for lane in 0..LANES {
            untouched[lane] ^= pile[lane];
        }
    }
    let mut amounts = [0u64; LANES];
    if TO - FROM == 1 {
        amounts = std::array::from_fn(|lane| piles[FROM][lane].wrapping_sub(untouched[lane]));
    }
    let mut unsettled = u64::from(TO - FROM > 1);
    while unsettled != 0 {
        unsettled = 0;
        for lane in 0..LANES {
            let mut sum = 0;
            // Several rounds for each test of the whole batch.
            for _ in 0..4 {
                sum = untouched[lane];
                for pile in &piles[FROM..TO] {
                    sum ^= pile[lane].wrapping_sub(amounts[lane]);
                }
                amounts[lane] ^= sum;
            }
            unsettled |= sum;
        }
    }
    for pile in &piles[FROM..TO] {
        for lane in 0..LANES {
            amounts[lane] = if amounts[lane] <= pile[lane] { amounts[lane] } else { 0 };
        }
    }
    amounts
}
