//! The values that compiled search has found, by packed state.
//!
//! A state is packed into bits, each number after its own length, so no bounds need be known ahead.
//! Most fit one word together with their value. The others lie in a row of their own.

use super::machine::Machine;
use super::program::Variable;
use crate::budget::{Lease, Meter};
use crate::error::Limit;
use crate::{Question, Result};
use hashbrown::HashTable;

/// The bits that say how many bits a number has.
const LENGTH_BITS: u32 = 6;
const NANOSECONDS_TO_REHASH: f64 = 10.0;

/// What is recorded for a state.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Entry {
    Unknown,
    /// Search has left it to come back to.
    Waiting,
    Value(u32),
}

impl Entry {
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
    Short(u64),
    /// The words that [`Memo::key`] last packed.
    Long,
}

pub(super) struct Memo {
    /// The indices of the variables that moves change, and whether each is an array.
    changing: Vec<(usize, bool)>,
    /// Each is a key above the code of its entry, which has `code_bits`.
    short: HashTable<u64>,
    code_bits: u32,
    /// Each is half of a key's hash, above the place in `rows` of its code and then its words.
    long: HashTable<u64>,
    rows: Vec<u64>,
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

#[inline]
fn hash(key: u64) -> u64 {
    let product = u128::from(key) * 0x9E37_79B9_7F4A_7C15;
    product as u64 ^ (product >> 64) as u64
}

impl Memo {
    pub(super) fn new(variables: &[Variable], question: Question) -> Self {
        let changing = variables.iter().enumerate().filter(|(_, variable)| variable.changes);
        Self {
            changing: changing.map(|(index, variable)| (index, variable.is_array)).collect(),
            short: HashTable::new(),
            code_bits: if question == Question::Grundy { 16 } else { 2 },
            long: HashTable::new(),
            rows: Vec::new(),
            packed: Vec::new(),
            lease: Lease::default(),
        }
    }

    pub(super) fn len(&self) -> usize {
        self.short.len() + self.long.len()
    }

    pub(super) fn can_hold(&self, value: u32) -> bool {
        Entry::Value(value).code() >> self.code_bits == 0
    }

    /// `context` stands for the variables that no move changes.
    #[inline(always)]
    pub(super) fn key(&mut self, context: u64, state: &[i64], machine: &Machine) -> Key {
        self.packed.clear();
        let mut packer = Packer { full: &mut self.packed, word: 0, used: 0 };
        packer.put_number(context);
        for &(variable, is_array) in &self.changing {
            if is_array {
                packer.put_list(machine.list(state[variable]));
            } else {
                packer.put_number(state[variable] as u64);
            }
        }
        let Packer { word, used, .. } = packer;
        if self.packed.is_empty() && used + self.code_bits <= u64::BITS {
            return Key::Short(word);
        }
        self.packed.push(word);
        Key::Long
    }

    #[inline(always)]
    pub(super) fn get(&self, key: Key) -> Entry {
        let code = match key {
            Key::Short(key) => {
                let found = self.short.find(hash(key), |entry| entry >> self.code_bits == key);
                found.map(|entry| entry & ((1 << self.code_bits) - 1))
            }
            Key::Long => self.place_of_long().map(|place| self.rows[place]),
        };
        code.map_or(Entry::Unknown, Entry::of)
    }

    fn tag_of_long(&self) -> u64 {
        self.packed.iter().fold(0, |so_far, word| hash(so_far ^ word)) >> 32
    }

    /// No packed state begins with another, so a row that begins with these words is theirs.
    fn place_of_long(&self) -> Option<usize> {
        let tag = self.tag_of_long();
        let is_it = |&entry: &u64| {
            entry >> 32 == tag && self.rows[entry as u32 as usize + 1..].starts_with(&self.packed)
        };
        self.long.find(hash(tag), is_it).map(|&entry| entry as u32 as usize)
    }

    #[inline]
    pub(super) fn set(&mut self, key: Key, entry: Entry, meter: &Meter) -> Result<()> {
        let Key::Short(key) = key else { return self.set_long(entry, meter) };
        let bits = self.code_bits;
        let word = key << bits | entry.code();
        if let Some(old) = self.short.find_mut(hash(key), |old| old >> bits == key) {
            *old = word;
            return Ok(());
        }
        if self.short.len() == self.short.capacity() {
            self.afford_doubling(self.short.len(), meter)?;
        }
        self.short.insert_unique(hash(key), word, |old| hash(old >> bits));
        Ok(())
    }

    fn set_long(&mut self, entry: Entry, meter: &Meter) -> Result<()> {
        if let Some(place) = self.place_of_long() {
            self.rows[place] = entry.code();
            return Ok(());
        }
        let place = u32::try_from(self.rows.len()).map_err(|_| Limit::TooManyPositions)?;
        if self.long.len() == self.long.capacity() {
            self.afford_doubling(self.long.len(), meter)?;
        }
        self.lease.add(size_of::<u64>() * (1 + self.packed.len()), meter)?;
        self.rows.push(entry.code());
        self.rows.extend_from_slice(&self.packed);
        let tag = self.tag_of_long();
        self.long.insert_unique(hash(tag), tag << 32 | u64::from(place), |old| hash(old >> 32));
        Ok(())
    }

    /// For a table that is full. Its old half is held until the new one is filled.
    #[cold]
    fn afford_doubling(&mut self, entries: usize, meter: &Meter) -> Result<()> {
        const BYTES_PER_ENTRY: usize = 11;
        meter.afford(2 * BYTES_PER_ENTRY * entries)?;
        meter.afford_time(NANOSECONDS_TO_REHASH * entries as f64)?;
        self.lease.add(BYTES_PER_ENTRY * entries, meter)
    }
}
