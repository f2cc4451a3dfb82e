//! Search for the answer itself, as a method that the scheduler weighs against seeking a rule.

use super::{Knowledge, Method};
use base::Result;
use base::budget::Meter;
use base::error::Recover;
use search::Search;

/// `job` is called until it is done, so it must keep its own progress.
pub struct Searching<T, Job> {
    job: Job,
    /// The answer, or the obstacle that ended the search.
    pub result: Option<Result<T>>,
    /// Whether memory may be held for earlier questions, and can be had by forgetting them.
    may_forget: bool,
}

impl<T, Job: FnMut(&mut Search) -> Result<T>> Searching<T, Job> {
    pub fn new(job: Job, may_forget: bool) -> Self {
        Self { job, result: None, may_forget }
    }
}

impl<T, Job: FnMut(&mut Search) -> Result<T>> Method for Searching<T, Job> {
    fn is_ready(&self, _: &Knowledge) -> bool {
        self.result.is_none()
    }

    fn step(&mut self, known: &mut Knowledge, _: &Meter) -> Result<()> {
        let result = (self.job)(&mut known.search).or_obstacle()?;
        // Free a failed search's memory, which the other methods may need.
        let try_again =
            result.is_err() && known.forget_searches() && std::mem::take(&mut self.may_forget);
        if !try_again {
            self.result = Some(result);
        }
        Ok(())
    }
}
