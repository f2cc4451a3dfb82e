//! Holds memory against a budget, by RAII.

use super::{Account, Meter};
use crate::Result;
use std::sync::atomic::Ordering::Relaxed;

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
            account.leased().fetch_add(bytes - self.bytes, Relaxed);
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
            account.leased().fetch_sub(self.bytes, Relaxed);
        }
    }
}
