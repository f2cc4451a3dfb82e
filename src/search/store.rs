//! Numbers the states that a search meets, at one machine word for each of their numbers.

use crate::budget::{Lease, Meter};
use crate::{Error, Int, Result};
use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::hash::BuildHasher;

#[derive(Default)]
pub(super) struct Store {
    width: usize,
    /// The states in a row. A long number is a negative word: the complement of its place in `long`.
    words: Vec<i64>,
    long: Vec<Int>,
    long_places: FxHashMap<Int, i64>,
    ids: HashTable<u32>,
    key: Vec<i64>,
    lease: Lease,
}

impl Store {
    pub(super) fn new(width: usize) -> Self {
        Self { width, ..Self::default() }
    }

    pub(super) fn len(&self) -> usize {
        self.ids.len()
    }

    /// The id of a state of machine words, if it has one.
    pub(super) fn find(&mut self, state: &[Int]) -> Option<usize> {
        self.key.clear();
        self.key.extend(state.iter().map_while(Int::small));
        (self.key.len() == self.width).then(|| self.find_key().ok())?
    }

    /// The id of `key`, or else its hash.
    #[inline]
    fn find_key(&self) -> Result<usize, u64> {
        let (width, hash) = (self.width, FxBuildHasher.hash_one(&self.key));
        let row = |id: &u32| &self.words[*id as usize * width..][..width];
        let found = self.ids.find(hash, |id| row(id).iter().zip(&self.key).all(|(a, b)| a == b));
        found.map(|&id| id as usize).ok_or(hash)
    }

    /// The state's id. New states get 0, 1, 2 and so on.
    #[inline]
    pub(super) fn id(&mut self, state: &[Int], meter: &Meter) -> Result<usize> {
        self.key.clear();
        for number in state {
            let word = number.small().map_or_else(|| self.long_word(number, meter), Ok)?;
            self.key.push(word);
        }
        self.find_key().or_else(|hash| self.insert(hash, meter))
    }

    fn insert(&mut self, hash: u64, meter: &Meter) -> Result<usize> {
        let (width, id) = (self.width, self.len());
        let short_id =
            u32::try_from(id).map_err(|_| Error::unsettled("too many positions to search"))?;
        // Each state also pays for its value, and for the table's old and new halves as it doubles.
        self.lease.add(8 * width + 24, meter)?;
        if id == self.ids.capacity() {
            meter.afford_time(40.0 * id as f64)?;
        }
        self.words.extend_from_slice(&self.key);
        let rehash =
            |id: &u32| FxBuildHasher.hash_one(&self.words[*id as usize * width..][..width]);
        self.ids.insert_unique(hash, short_id, rehash);
        Ok(id)
    }

    #[cold]
    fn long_word(&mut self, number: &Int, meter: &Meter) -> Result<i64> {
        meter.tick(number.words())?;
        if let Some(&word) = self.long_places.get(number) {
            return Ok(word);
        }
        self.lease.add(112, meter)?;
        let word = !(self.long.len() as i64);
        self.long.push(number.clone());
        self.long_places.insert(number.clone(), word);
        Ok(word)
    }

    pub(super) fn state(&self, id: usize) -> Vec<Int> {
        let number =
            |&word: &i64| if word < 0 { self.long[!word as usize].clone() } else { Int::of(word) };
        self.words[id * self.width..][..self.width].iter().map(number).collect()
    }
}
