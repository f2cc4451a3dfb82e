//! Infers an automaton by state merging, from a list of all its members within a square.
//!
//! As from a table, a prefix is merged into the first earlier one with the same suffixes. Here a
//! set of suffixes is known by the sum of their hashes.

use automata::{Automaton, Numeration};
use base::Result;
use base::budget::{Lease, Meter};
use logic::slot_tracks;
use rustc_hash::FxHashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

/// The state of the prefixes that nothing continues.
const DEAD: usize = 1;
/// A state needs so many members to bear it out.
const MEMBERS_PER_STATE: usize = 3;

/// A member as columns of digits, with no zeros at the end.
struct Word {
    columns: Vec<usize>,
    /// Of what is left after each number of columns.
    hashes: Vec<u64>,
}

impl Word {
    fn new(member: [usize; 2], numeration: Numeration, meter: &Meter) -> Result<Self> {
        let [first, second] = [
            numeration.digits(&member[0].into(), meter)?,
            numeration.digits(&member[1].into(), meter)?,
        ];
        let digit =
            |digits: &[u8], place: usize| usize::from(digits.get(place).copied().unwrap_or(0));
        let column = |place| digit(&first, place) + numeration.arity() * digit(&second, place);
        let columns: Vec<_> = (0..first.len().max(second.len())).map(column).collect();
        meter.tick(16 + 4 * columns.len())?;
        let hash =
            |read: usize| BuildHasherDefault::<DefaultHasher>::new().hash_one(&columns[read..]);
        Ok(Self { hashes: (0..=columns.len()).map(hash).collect(), columns })
    }
}

/// Some columns, as the words that begin with them.
struct Prefix<'a> {
    depth: usize,
    words: Vec<&'a Word>,
}

impl Prefix<'_> {
    /// Of its suffixes of at most so many columns.
    fn signature(&self, columns: usize) -> u64 {
        let short = self.words.iter().filter(|word| word.columns.len() <= self.depth + columns);
        short.map(|word| word.hashes[self.depth.min(word.columns.len())]).fold(0, u64::wrapping_add)
    }

    fn extend(&self, column: usize) -> Self {
        let goes_on = |word: &&Word| word.columns.get(self.depth).copied().unwrap_or(0) == column;
        Self { depth: self.depth + 1, words: self.words.iter().copied().filter(goes_on).collect() }
    }
}

/// The guess, if the walk closes before the members run out.
pub(super) fn learn(
    members: &[[usize; 2]],
    side: usize,
    numeration: Numeration,
    meter: &Meter,
) -> Result<Option<Automaton>> {
    let digits = numeration.places().take_while(|place| *place <= side.into()).count() - 1;
    let _lease = Lease::of(members.len() * (128 + 32 * digits), meter)?;
    let words = members
        .iter()
        .map(|&member| Word::new(member, numeration, meter))
        .collect::<Result<Vec<_>>>()?;
    let columns = numeration.arity().pow(2);
    let mut states = vec![
        Prefix { depth: 0, words: words.iter().collect() },
        Prefix { depth: 0, words: Vec::new() },
    ];
    // For each state and column in turn, the state that it leads to.
    let mut next = Vec::new();
    for depth in 1..digits {
        let mut first_with = FxHashMap::from_iter([(0, DEAD)]);
        for (index, state) in states.iter().enumerate() {
            meter.tick(2 + state.words.len() / 4)?;
            first_with.entry(state.signature(digits - depth)).or_insert(index);
        }
        for transition in next.len()..states.len() * columns {
            let from = &states[transition / columns];
            meter.tick(4 + from.words.len() / 4)?;
            let prefix = from.extend(transition % columns);
            let state = *first_with.entry(prefix.signature(digits - depth)).or_insert(states.len());
            next.push(state);
            if state == states.len() {
                states.push(prefix);
            }
        }
        if states.len() * MEMBERS_PER_STATE > members.len() {
            break;
        }
        if next.len() == states.len() * columns {
            let transition = |state: usize, column: usize| next[state * columns + column];
            let accepts = |state: usize| states[state].signature(0) != 0;
            return Automaton::of_table(numeration, &slot_tracks(2), transition, accepts, meter)?
                .canonical(meter)
                .map(Some);
        }
    }
    Ok(None)
}
