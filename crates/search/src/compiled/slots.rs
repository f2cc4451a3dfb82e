//! A hash table of single words, with linear probing.
//!
//! Search waits for memory more than for anything else. A lookup here reads one place, where
//! `hashbrown` reads its control bytes and then the entry.

use base::Result;
use base::budget::{Lease, Meter};

const FIRST_SLOTS: usize = 64;
const NANOSECONDS_TO_REHASH: f64 = 5.0;

/// An entry is a key above some low bits. It is never 0, which marks a free slot.
pub(super) struct Slots {
    entries: Vec<u64>,
    pub(super) low_bits: u32,
    len: usize,
    lease: Lease,
}

#[inline]
pub(super) fn hash(key: u64) -> u64 {
    let product = u128::from(key) * 0x9E37_79B9_7F4A_7C15;
    (product as u64 ^ (product >> 64) as u64).wrapping_mul(0xD6E8_FEB8_6659_FD93)
}

impl Slots {
    pub(super) fn new(low_bits: u32) -> Self {
        Self { entries: vec![0; FIRST_SLOTS], low_bits, len: 0, lease: Lease::default() }
    }

    /// The slot with this key whose low bits pass the test, or else the free one where it would go.
    #[inline(always)]
    fn slot(&self, key: u64, is_it: impl Fn(u64) -> bool) -> usize {
        // The high bits of the hash place a key, so doubling the table writes it in order.
        let mut slot = (hash(key) >> (u64::BITS - self.entries.len().ilog2())) as usize;
        loop {
            let entry = self.entries[slot];
            if entry == 0 || (entry >> self.low_bits == key && is_it(self.low(entry))) {
                return slot;
            }
            slot = (slot + 1) & (self.entries.len() - 1);
        }
    }

    #[inline(always)]
    fn low(&self, entry: u64) -> u64 {
        entry & ((1 << self.low_bits) - 1)
    }

    /// The low bits of the entry with this key that passes the test, or 0.
    #[inline(always)]
    pub(super) fn get(&self, key: u64, is_it: impl Fn(u64) -> bool) -> u64 {
        self.low(self.entries[self.slot(key, is_it)])
    }

    /// Replaces the low bits of the entry with this key that passes the test, or adds an entry.
    #[inline]
    pub(super) fn set(
        &mut self,
        key: u64,
        low: u64,
        is_it: impl Fn(u64) -> bool,
        meter: &Meter,
    ) -> Result<()> {
        let mut slot = self.slot(key, &is_it);
        if self.entries[slot] == 0 {
            if self.len >= self.entries.len() / 4 * 3 {
                self.double(meter)?;
                slot = self.slot(key, is_it);
            }
            self.len += 1;
        }
        self.entries[slot] = key << self.low_bits | low;
        Ok(())
    }

    #[cold]
    fn double(&mut self, meter: &Meter) -> Result<()> {
        let lease = Lease::of(2 * size_of_val(&*self.entries), meter)?;
        meter.afford_time(NANOSECONDS_TO_REHASH * self.entries.len() as f64)?;
        let doubled = vec![0; 2 * self.entries.len()];
        for entry in std::mem::replace(&mut self.entries, doubled) {
            if entry != 0 {
                let slot = self.slot(entry >> self.low_bits, |_| false);
                self.entries[slot] = entry;
            }
        }
        self.lease = lease;
        Ok(())
    }
}
