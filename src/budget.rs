//! Time, memory, progress and cancelling.

use crate::error::Settled;
use crate::{Error, ErrorKind, Result};
use std::cell::{Cell, OnceCell};
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

const MEBIBYTE: usize = 1 << 20;
/// Steps between looks at the clock. A step is a few nanoseconds to a microsecond.
const STEPS_PER_CHECK: isize = 4096;
const REPORT_EVERY: Duration = Duration::from_millis(100);

/// The bytes in big integers. They move freely between owners, so they are counted for the process.
pub(crate) static BIG_BYTES: AtomicUsize = AtomicUsize::new(0);

type Watcher = Arc<dyn Fn(&Progress) -> bool + Send + Sync>;

/// What one question may spend: 10 seconds and 2048 MiB unless told.
#[derive(Clone)]
pub struct Budget {
    time: Duration,
    bytes: usize,
    watcher: Option<Watcher>,
}

impl Default for Budget {
    fn default() -> Self {
        Self { time: Duration::from_secs(10), bytes: 2048 * MEBIBYTE, watcher: None }
    }
}

impl Budget {
    /// Sets the time for each position or question.
    #[must_use]
    pub fn time(self, time: Duration) -> Self {
        // Longer ones would overflow the clock.
        Self { time: time.min(Duration::from_secs(u32::MAX.into())), ..self }
    }

    /// Sets the memory, in MiB.
    #[must_use]
    pub fn memory(self, mebibytes: usize) -> Self {
        Self { bytes: mebibytes.saturating_mul(MEBIBYTE), ..self }
    }

    /// Calls `watcher` about ten times a second during long work, on the thread that asked.
    /// When it returns false, the work ends with [`ErrorKind::Cancelled`].
    #[must_use]
    pub fn watch(self, watcher: impl Fn(&Progress) -> bool + Send + Sync + 'static) -> Self {
        Self { watcher: Some(Arc::new(watcher)), ..self }
    }
}

impl fmt::Debug for Budget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Budget({:?}, {} MiB)", self.time, self.bytes / MEBIBYTE)
    }
}

/// How far long work has got, as a phrase such as `1200 positions searched`.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    count: u64,
    what: &'static str,
}

impl fmt::Display for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.count, self.what)
    }
}

/// A budget with the memory held against it, which outlives single questions.
#[derive(Clone)]
pub(crate) struct Account(Arc<(Budget, AtomicUsize)>);

impl Account {
    pub(crate) fn new(budget: Budget) -> Self {
        Self(Arc::new((budget, AtomicUsize::new(0))))
    }

    /// Starts the clock for one question.
    pub(crate) fn meter(&self) -> Meter {
        self.meter_for(self.0.0.time)
    }

    /// Starts the clock for the rest of a question, which has `time` left.
    pub(crate) fn meter_for(&self, time: Duration) -> Meter {
        let (steps, progress) = (Cell::new(STEPS_PER_CHECK), Cell::new(None));
        Meter {
            account: self.clone(),
            time,
            deadline: OnceCell::new(),
            next_report: Cell::new(None),
            steps,
            progress,
        }
    }
}

/// Spends a budget. Every loop whose length the input decides calls [`Meter::tick`].
pub(crate) struct Meter {
    account: Account,
    time: Duration,
    /// The clock starts when it is first read, since reading it costs more than a quick answer.
    deadline: OnceCell<Instant>,
    next_report: Cell<Option<Instant>>,
    steps: Cell<isize>,
    progress: Cell<Option<Progress>>,
}

impl Meter {
    #[cfg(test)]
    pub(crate) fn ample() -> Self {
        Account::new(Budget::default().time(Duration::from_secs(3600))).meter()
    }

    fn budget(&self) -> &Budget {
        &self.account.0.0
    }

    /// The time of a whole question.
    pub(crate) fn whole_time(&self) -> Duration {
        self.budget().time
    }

    pub(crate) fn time_left(&self) -> Duration {
        let now = Instant::now();
        self.deadline.get_or_init(|| now + self.time).saturating_duration_since(now)
    }

    /// As [`Self::time_left`], without starting the clock.
    pub(crate) fn unspent(&self) -> Duration {
        if self.deadline.get().is_some() { self.time_left() } else { self.time }
    }

    pub(crate) fn memory_left(&self) -> usize {
        // A quarter is left for what is not counted: small things, and the allocator's own waste.
        (self.budget().bytes / 4 * 3)
            .saturating_sub(self.account.0.1.load(Relaxed) + BIG_BYTES.load(Relaxed))
    }

    /// Runs part of the work for at most `time`.
    pub(crate) fn within<T>(
        &self,
        time: Duration,
        work: impl FnOnce(&Meter) -> Result<T>,
    ) -> Result<T> {
        let part = self.account.meter_for(time.min(self.time_left()));
        part.time_left();
        part.next_report.set(self.next_report.get());
        let result = work(&part);
        self.next_report.set(part.next_report.get());
        self.progress.set(part.progress.get().or(self.progress.get()));
        result
    }

    /// As [`Self::within`], with `None` for work that was not settled.
    pub(crate) fn attempt<T>(
        &self,
        time: Duration,
        work: impl FnOnce(&Meter) -> Result<T>,
    ) -> Result<Option<T>> {
        Ok(self.within(time, work).settled()?.ok())
    }

    /// Records how far the work has got, for the watcher and for the message if it runs out.
    #[inline]
    pub(crate) fn note(&self, count: usize, what: &'static str) {
        self.progress.set(Some(Progress { count: count as u64, what }));
    }

    #[inline]
    pub(crate) fn tick(&self, steps: usize) -> Result<()> {
        self.steps.set(self.steps.get() - steps as isize);
        if self.steps.get() < 0 { self.check() } else { Ok(()) }
    }

    #[cold]
    pub(crate) fn check(&self) -> Result<()> {
        self.steps.set(STEPS_PER_CHECK);
        let now = Instant::now();
        let due = self.next_report.get().unwrap_or(now + REPORT_EVERY);
        self.next_report.set(Some(if now >= due { now + REPORT_EVERY } else { due }));
        if let Some(watcher) = self.budget().watcher.as_ref().filter(|_| now >= due)
            && !watcher(&self.progress.get().unwrap_or(Progress { count: 0, what: "results" }))
        {
            return Err(Error::new(ErrorKind::Cancelled, "cancelled"));
        }
        if self.time_left().is_zero() {
            return Err(self.out_of_time());
        }
        self.afford(1)
    }

    /// Refuses one step that cannot be interrupted, if it would take longer than is left.
    pub(crate) fn afford_time(&self, nanoseconds: f64) -> Result<()> {
        if nanoseconds > 1e6 && nanoseconds > self.time_left().as_nanos() as f64 {
            return Err(self.out_of_time());
        }
        self.tick((nanoseconds / 10.0) as usize)
    }

    /// Refuses to go on unless this much more memory is free.
    pub(crate) fn afford(&self, bytes: usize) -> Result<()> {
        if bytes <= self.memory_left() {
            return Ok(());
        }
        Err(self.spent(format_args!("{} MiB", self.budget().bytes / MEBIBYTE), "--memory"))
    }

    pub(crate) fn out_of_time(&self) -> Error {
        let (whole, is_part) = (self.budget().time, self.time < self.budget().time / 4);
        self.spent(
            format_args!("{}{} s", if is_part { "its share of " } else { "" }, whole.as_secs_f64()),
            "--time",
        )
    }

    fn spent(&self, limit: fmt::Arguments, flag: &str) -> Error {
        let far = self.progress.get().map(|progress| format!(", with {progress}"));
        Error::unsettled(format!(
            "not settled within {limit}{}; raise {flag}",
            far.unwrap_or_default()
        ))
    }
}

/// Memory held against an account until this is dropped.
#[derive(Default)]
pub(crate) struct Lease {
    account: Option<Account>,
    bytes: usize,
}

impl Lease {
    pub(crate) fn of(bytes: usize, meter: &Meter) -> Result<Self> {
        let mut lease = Self::default();
        lease.cover(bytes, meter)?;
        Ok(lease)
    }

    /// Grows to at least `bytes`. Call it before allocating them.
    #[inline]
    pub(crate) fn cover(&mut self, bytes: usize, meter: &Meter) -> Result<()> {
        if bytes > self.bytes {
            meter.afford(bytes - self.bytes)?;
            let account = self.account.get_or_insert_with(|| meter.account.clone());
            account.0.1.fetch_add(bytes - self.bytes, Relaxed);
            self.bytes = bytes;
        }
        Ok(())
    }

    /// Grows by `bytes`.
    pub(crate) fn add(&mut self, bytes: usize, meter: &Meter) -> Result<()> {
        self.cover(self.bytes.saturating_add(bytes), meter)
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        if let Some(account) = &self.account {
            account.0.1.fetch_sub(self.bytes, Relaxed);
        }
    }
}
