//! Numbers the states that a search meets, at one machine word for each of their numbers.

use base::budget::{Lease, Meter};
use base::error::Limit;
use base::{Int, Result};
use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::hash::BuildHasher;

/// What a state takes beside its words: its value, and its place in the table's old and new halves
/// while that doubles.
const BYTES_PER_STATE: usize = 24;
/// What a long number takes beside its digits, in the list and in the map.
const BYTES_PER_LONG_NUMBER: usize = 112;
const NANOSECONDS_TO_REHASH: f64 = 40.0;

/// The states, one after another. A long or negative number is a negative word: the complement of its place in `long`.
#[derive(Default)]
struct Rows {
    words: Vec<i64>,
    /// Of every state, unless they differ. Then `ends` says where each one does.
    width: Option<usize>,
    ends: Vec<usize>,
}

impl Rows {
    #[inline]
    fn row(&self, id: usize) -> &[i64] {
        match self.width {
            Some(width) => &self.words[id * width..][..width],
            None => &self.words[if id == 0 { 0 } else { self.ends[id - 1] }..self.ends[id]],
        }
    }
}

#[inline]
fn natural_word(number: &Int) -> Option<i64> {
    number.small().filter(|word| *word >= 0)
}

#[derive(Default)]
pub(super) struct Store {
    rows: Rows,
    long: Vec<Int>,
    long_places: FxHashMap<Int, i64>,
    ids: HashTable<u32>,
    /// The words of the state that is being looked up.
    key: Vec<i64>,
    lease: Lease,
}

impl Store {
    pub(super) fn new(width: Option<usize>) -> Self {
        Self { rows: Rows { width, ..Rows::default() }, ..Self::default() }
    }

    pub(super) fn len(&self) -> usize {
        self.ids.len()
    }

    /// The id of a state of machine words, if it has one.
    pub(super) fn find(&mut self, state: &[Int]) -> Option<usize> {
        self.key.clear();
        self.key.extend(state.iter().map_while(natural_word));
        if self.key.len() < state.len() {
            return None;
        }
        self.find_key(FxBuildHasher.hash_one(&self.key))
    }

    #[inline]
    fn find_key(&self, hash: u64) -> Option<usize> {
        // For rows this short, a loop is faster than the call that `==` makes.
        let is_key = |&id: &u32| {
            let row = self.rows.row(id as usize);
            row.len() == self.key.len() && row.iter().zip(&self.key).all(|(a, b)| a == b)
        };
        self.ids.find(hash, is_key).map(|&id| id as usize)
    }

    /// The state's id. New states get 0, 1, 2 and so on.
    #[inline]
    pub(super) fn id(&mut self, state: &[Int], meter: &Meter) -> Result<usize> {
        self.key.clear();
        for number in state {
            let word = match natural_word(number) {
                Some(word) => word,
                None => self.long_word(number, meter)?,
            };
            self.key.push(word);
        }
        let hash = FxBuildHasher.hash_one(&self.key);
        match self.find_key(hash) {
            Some(id) => Ok(id),
            None => self.insert(hash, meter),
        }
    }

    fn insert(&mut self, hash: u64, meter: &Meter) -> Result<usize> {
        let id = self.len();
        let short_id = u32::try_from(id).map_err(|_| Limit::TooManyPositions)?;
        self.lease.add(size_of_val(&*self.key) + BYTES_PER_STATE, meter)?;
        if id == self.ids.capacity() {
            meter.afford_time(NANOSECONDS_TO_REHASH * id as f64)?;
        }
        if self.rows.width.is_none() {
            self.lease.add(size_of::<usize>(), meter)?;
            self.rows.ends.push(self.rows.words.len() + self.key.len());
        }
        self.rows.words.extend_from_slice(&self.key);
        let rehash = |&id: &u32| FxBuildHasher.hash_one(self.rows.row(id as usize));
        self.ids.insert_unique(hash, short_id, rehash);
        Ok(id)
    }

    #[cold]
    fn long_word(&mut self, number: &Int, meter: &Meter) -> Result<i64> {
        meter.tick(number.words())?;
        if let Some(&word) = self.long_places.get(number) {
            return Ok(word);
        }
        self.lease.add(BYTES_PER_LONG_NUMBER, meter)?;
        let word = !(self.long.len() as i64);
        self.long.push(number.clone());
        self.long_places.insert(number.clone(), word);
        Ok(word)
    }

    /// The first number of a state, if that is a machine word.
    pub(super) fn first_word(&self, id: usize) -> i64 {
        self.rows.row(id)[0]
    }

    pub(super) fn state(&self, id: usize) -> Vec<Int> {
        let number =
            |&word: &i64| if word < 0 { self.long[!word as usize].clone() } else { Int::of(word) };
        self.rows.row(id).iter().map(number).collect()
    }
}
