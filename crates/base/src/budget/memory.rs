//! Counts the large allocations that are held against a budget.

use super::Budget;
use crate::int::BIG_BYTES;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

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

    pub(super) fn leased(&self) -> &AtomicUsize {
        &self.0.leased
    }

    pub(super) fn memory_left(&self) -> usize {
        // A quarter is left for what is not counted: small things, and the allocator's own waste.
        let held = self.0.leased.load(Relaxed) + BIG_BYTES.load(Relaxed);
        (self.budget().bytes / 4 * 3).saturating_sub(held)
    }
}
