//! Counts the large allocations that are held against a budget.

use super::{Budget, Meter, Remainder};
use crate::Result;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// The bytes in big integers. They move freely between owners, so they are counted for the process.
pub(crate) static BIG_BYTES: AtomicUsize = AtomicUsize::new(0);

/// A budget with the memory held against it, which outlives single questions.
#[derive(Clone)]
pub struct Account(Arc<Holdings>);

struct Holdings {
    budget: Budget,
    leased: AtomicUsize,
}

impl Account {
    pub fn new(budget: Budget) -> Self {
        Self(Arc::new(Holdings { budget, leased: AtomicUsize::new(0) }))
    }

    pub(super) fn budget(&self) -> &Budget {
        &self.0.budget
    }

    /// The meter for a new question.
    pub fn meter(&self) -> Meter {
        self.resume(Remainder { time: self.budget().time, work: self.budget().work })
    }

    /// For work that is bounded by the input and by memory alone.
    pub fn untimed(&self) -> Meter {
        self.resume(Remainder { time: std::time::Duration::MAX, work: super::Work::MAX })
    }

    /// The meter for the rest of a question.
    pub fn resume(&self, remainder: Remainder) -> Meter {
        Meter::new(self.clone(), remainder)
    }

    pub(super) fn memory_left(&self) -> usize {
        // A quarter is left for what is not counted: small things, and the allocator's own waste.
        let held = self.0.leased.load(Relaxed) + BIG_BYTES.load(Relaxed);
        (self.budget().bytes / 4 * 3).saturating_sub(held)
    }
}

/// Memory held against an account until this is dropped.
#[derive(Default)]
pub struct Lease {
    account: Option<Account>,
    bytes: usize,
}

impl Lease {
    pub fn of(bytes: usize, meter: &Meter) -> Result<Self> {
        let mut lease = Self::default();
        lease.cover(bytes, meter)?;
        Ok(lease)
    }

    /// Grows to at least `bytes`. Call it before allocating them.
    #[inline]
    pub fn cover(&mut self, bytes: usize, meter: &Meter) -> Result<()> {
        if bytes > self.bytes {
            meter.afford(bytes - self.bytes)?;
            let account = self.account.get_or_insert_with(|| meter.account().clone());
            account.0.leased.fetch_add(bytes - self.bytes, Relaxed);
            self.bytes = bytes;
        }
        Ok(())
    }

    /// Grows by `bytes`.
    pub fn add(&mut self, bytes: usize, meter: &Meter) -> Result<()> {
        self.cover(self.bytes.saturating_add(bytes), meter)
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        if let Some(account) = &self.account {
            account.0.leased.fetch_sub(self.bytes, Relaxed);
        }
    }
}
