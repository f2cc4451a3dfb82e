//! A sequence of choices, as a value that `proptest` can shrink.
//!
//! Its own vectors lose one element at a time. A subexpression is a run of choices, which must go
//! all at once for the rest to keep their meaning.

use proptest::prelude::Rng;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRng;
use std::ops::Range;

/// More than any test reads.
const LENGTH: usize = 4096;
/// Runs up to this long are tried at every place, and longer ones only end to end.
const SHORT_RUN: usize = 12;

/// A run of bytes, and the byte that takes its place, if any.
type Edit = (Range<usize>, Option<u8>);

#[derive(Default)]
pub(crate) struct Choices {
    /// The smallest sequence that is known to fail, and the one on trial.
    failing: Vec<u8>,
    current: Vec<u8>,
    /// Those left in this round, the next one last.
    edits: Vec<Edit>,
    /// Whether this round has shrunk it, so that another is worth while.
    has_shrunk: bool,
}

impl Choices {
    pub(crate) fn random(rng: &mut TestRng) -> Self {
        let mut current = vec![0; LENGTH];
        rng.fill_bytes(&mut current);
        Self { current, ..Self::default() }
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        &self.current
    }

    /// Puts the next smaller sequence on trial. False if there is none.
    fn propose(&mut self) -> bool {
        loop {
            if self.edits.is_empty() && std::mem::take(&mut self.has_shrunk) {
                self.edits = edits(self.failing.len());
            }
            let Some((run, byte)) = self.edits.pop() else { break };
            let Some(old) = self.failing.get(run.clone()) else { continue };
            if old.len() > 1 || byte < Some(old[0]) {
                self.current.clone_from(&self.failing);
                self.current.splice(run, byte);
                return true;
            }
        }
        self.current.clone_from(&self.failing);
        false
    }
}

/// From the last: long runs, and then short runs and lower bytes at each place, from the end.
fn edits(length: usize) -> Vec<Edit> {
    let mut edits = Vec::new();
    for at in 0..length {
        edits.extend([192, 128, 64, 32].map(|byte| (at..at + 1, Some(byte))));
        for run in (1..=SHORT_RUN).map(|size| at..at + size) {
            edits.extend([(run.clone(), Some(0)), (run, None)]);
        }
    }
    for size in (SHORT_RUN.ilog2() + 1..LENGTH.ilog2()).map(|power| 1 << power) {
        edits.extend((0..length).step_by(size).map(|at| (at..at + size, None)));
    }
    edits
}

impl ValueTree for Choices {
    type Value = Vec<u8>;

    fn current(&self) -> Vec<u8> {
        self.current.clone()
    }

    /// The runner calls this after a failure.
    fn simplify(&mut self) -> bool {
        self.failing.clone_from(&self.current);
        self.has_shrunk = true;
        self.propose()
    }

    /// And this after a pass.
    fn complicate(&mut self) -> bool {
        self.propose()
    }
}
