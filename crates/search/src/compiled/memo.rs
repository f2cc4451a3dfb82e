//! The values that compiled search has found, by packed state.
//!
//! A state is packed into bits, each number after its own length, so no bounds need be known ahead.
//! Most fit one word together with their value. The others lie in a row of their own.

use super::slots::{Slots, hash};
use super::subsets::{Root, Subsets, set_variable};
use base::budget::{Lease, Meter};
use base::error::Limit;
use base::{Question, Result};
use rules::Rules;

/// The bits that say how many bits a number has.
const LENGTH_BITS: u32 = 6;

/// What is recorded for a state.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Entry {
    Unknown,
    /// Search has left it to come back to.
    Waiting,
    Value(u32),
}

impl Entry {
    #[inline]
    fn code(self) -> u64 {
        match self {
            Entry::Unknown => 0,
            Entry::Waiting => 1,
            Entry::Value(value) => u64::from(value) + 2,
        }
    }

    #[inline]
    fn of(code: u64) -> Self {
        match code {
            0 => Entry::Unknown,
            1 => Entry::Waiting,
            _ => Entry::Value((code - 2) as u32),
        }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Key {
    /// A place in the table of subsets.
    Subset(u64),
    Short(u64),
    /// The words that [`Memo::key`] last packed.
    Long,
}

pub(super) struct Memo {
    /// For each variable that moves change, whether it is an array.
    are_arrays: Vec<bool>,
    /// Each is a key above the code of its entry.
    short: Slots,
    /// Each is half of a key's hash, above the place in `rows` of its words. Its code is before them.
    long: Slots,
    rows: Vec<u64>,
    /// For a game that keeps a set in a number: its place among the changing variables, and
    /// the table for the latest root.
    set_variable: Option<usize>,
    subsets: Option<Subsets>,
    /// How many entries have been recorded.
    recorded: usize,
    packed: Vec<u64>,
    lease: Lease,
}

/// Writes numbers into words, from the lowest bit.
struct Packer<'a> {
    full: &'a mut Vec<u64>,
    word: u64,
    used: u32,
}

impl Packer<'_> {
    /// `value` has at most `bits` bits, and those are fewer than 64.
    #[inline(always)]
    fn put(&mut self, value: u64, bits: u32) {
        self.word |= value << self.used;
        self.used += bits;
        if self.used >= u64::BITS {
            self.full.push(self.word);
            self.used -= u64::BITS;
            self.word = value >> (bits - self.used);
        }
    }

    #[inline(always)]
    fn put_number(&mut self, number: u64) {
        let bits = u64::BITS - number.leading_zeros();
        self.put(bits.into(), LENGTH_BITS);
        self.put(number, bits);
    }

    #[inline]
    fn put_list(&mut self, list: &[i64]) {
        let bits = i64::BITS - list.iter().fold(0, |all, number| all | number).leading_zeros();
        self.put_number(list.len() as u64);
        self.put(bits.into(), LENGTH_BITS);
        for &number in list {
            self.put(number as u64, bits);
        }
    }
}

impl Memo {
    pub(super) fn new(rules: &Rules, question: Question) -> Self {
        let changing = (0..rules.variables.len()).filter(|&index| rules.changes(index));
        Self {
            are_arrays: changing.map(|index| rules.variables[index].is_array()).collect(),
            short: Slots::new(if question == Question::Grundy { 16 } else { 2 }),
            set_variable: set_variable(rules),
            subsets: None,
            recorded: 0,
            long: Slots::new(u32::BITS),
            rows: Vec::new(),
            packed: Vec::new(),
            lease: Lease::default(),
        }
    }

    /// Makes a table of subsets for a root, if that suits it and the present one does not.
    pub(super) fn prepare(&mut self, rules: &Rules, root: &Root, meter: &Meter) -> Result<()> {
        let Some(set) = self.set_variable else { return Ok(()) };
        if self
            .subsets
            .as_ref()
            .is_some_and(|table| table.place(root.context, root.words).is_some())
        {
            return Ok(());
        }
        self.subsets = None;
        self.subsets = Subsets::new(rules, set, root, self.short.low_bits, meter)?;
        Ok(())
    }

    pub(super) fn len(&self) -> usize {
        self.recorded
    }

    pub(super) fn can_hold(&self, value: u32) -> bool {
        Entry::Value(value).code() >> self.short.low_bits == 0
    }

    /// Of the variables that moves change, each array after its length. `context` stands for the others.
    #[inline(always)]
    pub(super) fn key(&mut self, context: u64, state: &[i64]) -> Key {
        if let Some(place) = self.subsets.as_ref().and_then(|table| table.place(context, state)) {
            return Key::Subset(place);
        }
        self.packed_key(context, state)
    }

    #[inline(never)]
    fn packed_key(&mut self, context: u64, mut state: &[i64]) -> Key {
        self.packed.clear();
        let mut packer = Packer { full: &mut self.packed, word: 0, used: 0 };
        // No key is 0, which would look like a free slot.
        packer.put_number(context + 1);
        for &is_array in &self.are_arrays {
            let (first, elements);
            (first, state) = (state[0], &state[1..]);
            if is_array {
                (elements, state) = state.split_at(first as usize);
                packer.put_list(elements);
            } else {
                packer.put_number(first as u64);
            }
        }
        let Packer { word, used, .. } = packer;
        if self.packed.is_empty() && used + self.short.low_bits <= u64::BITS {
            return Key::Short(word);
        }
        self.packed.push(word);
        Key::Long
    }

    #[inline(always)]
    pub(super) fn get(&self, key: Key) -> Entry {
        Entry::of(match key {
            Key::Subset(place) => self.subsets.as_ref().map_or(0, |table| table.get(place)),
            Key::Short(key) => self.short.get(key, |_| true),
            Key::Long => self.code_of_long().map_or(0, |place| self.rows[place]),
        })
    }

    fn tag_of_long(&self) -> u64 {
        self.packed.iter().fold(0, |so_far, word| hash(so_far ^ word)) >> u32::BITS
    }

    /// Where the code is. No packed state begins with another, so a row that begins with these words is theirs.
    fn code_of_long(&self) -> Option<usize> {
        let is_it = |place: u64| self.rows[place as usize..].starts_with(&self.packed);
        (self.long.get(self.tag_of_long(), is_it) as usize).checked_sub(1)
    }

    #[inline]
    pub(super) fn set(&mut self, key: Key, entry: Entry, meter: &Meter) -> Result<()> {
        self.recorded += 1;
        match (key, &mut self.subsets) {
            (Key::Subset(place), Some(table)) => table.set(place, entry.code()),
            (Key::Short(key), _) => self.short.set(key, entry.code(), |_| true, meter)?,
            _ => self.set_long(entry, meter)?,
        }
        Ok(())
    }

    fn set_long(&mut self, entry: Entry, meter: &Meter) -> Result<()> {
        if let Some(place) = self.code_of_long() {
            self.rows[place] = entry.code();
            return Ok(());
        }
        let place = u32::try_from(self.rows.len() + 1).map_err(|_| Limit::TooManyPositions)?;
        self.lease.add(size_of::<u64>() * (1 + self.packed.len()), meter)?;
        self.long.set(self.tag_of_long(), place.into(), |_| false, meter)?;
        self.rows.push(entry.code());
        self.rows.extend_from_slice(&self.packed);
        Ok(())
    }
}
