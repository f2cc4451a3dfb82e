//! The order in which numerations get tables to learn from.

use crate::automata::Numeration;

/// Each numeration with its handicap: how many times smaller its table is than base 2's at its turn.
/// Bases 4, 8 and 9 describe the same sets as 2 and 3.
const TURNS: [(Numeration, usize); 7] = [
    (Numeration::BINARY, 1),
    (Numeration::Fibonacci, 4),
    (Numeration::Base(3), 4),
    (Numeration::Base(5), 8),
    (Numeration::Base(6), 8),
    (Numeration::Base(7), 8),
    (Numeration::Base(10), 8),
];
/// Base 2 goes first on small tables, since its rules are the easiest to use and to confirm.
const SMALL: usize = 1 << 10;
const MOST_CELLS: usize = 1 << 24;

/// One attempt: learn from every state whose numbers have at most `digits` digits.
#[derive(Clone, Copy)]
pub(crate) struct Round {
    pub(crate) numeration: Numeration,
    pub(crate) digits: usize,
    /// How many numbers have so few digits.
    pub(crate) side: usize,
}

/// Every round for states of `width` numbers, the cheapest first.
pub(super) fn rounds(width: usize) -> Vec<Round> {
    let mut rounds = Vec::new();
    for (numeration, handicap) in TURNS {
        for (digits, side) in numeration.places().enumerate().skip(2) {
            let Some(side) = side.index() else { break };
            let cells = side.saturating_pow(width.clamp(1, 64) as u32);
            if cells > MOST_CELLS {
                break;
            }
            rounds.push((cells.max(SMALL) * handicap, Round { numeration, digits, side }));
        }
    }
    rounds.sort_by_key(|(cost, _)| *cost);
    rounds.into_iter().map(|(_, round)| round).collect()
}
