//! Scans a table of heap values along arithmetic progressions, and jumps over the rounds of its period.

use base::budget::Meter;
use base::{Int, Result};
use kernel::{HeapValues, Repetition};
use std::ops::{ControlFlow, Range};

/// Heaps are compared in runs that grow from the first length to the second.
const SHORTEST_RUN: usize = 64;
const LONGEST_RUN: usize = 1 << 16;

/// Some heaps that change together: at step `s`, each is `base + slope * s`, with a slope of -1, 0 or 1.
pub(super) struct Progression<'a> {
    pub(super) table: &'a HeapValues,
    pub(super) heaps: Vec<(Int, i64)>,
    pub(super) steps: Int,
    /// The steps that do not count.
    pub(super) holes: Vec<Int>,
}

impl Progression<'_> {
    /// At how many steps the heaps' values have the exclusive or `target`.
    pub(super) fn count(&self, target: &Int, meter: &Meter) -> Result<Int> {
        let between = |from: &Int, to: &Int| -> Result<Int> {
            let mut count = 0u64;
            let add = |_: &Int, _| {
                count += 1;
                ControlFlow::Continue(())
            };
            self.scan(from.clone()..to.clone(), target, add, meter)?;
            Ok(count.into())
        };
        let mut total = match self.periodic_middle() {
            None => between(&Int::ZERO, &self.steps)?,
            Some((middle, period)) => {
                let (rounds, _) =
                    (&middle.end - &middle.start).div_mod(&period).unwrap_or_default();
                let before = between(&Int::ZERO, &middle.start)?;
                let each_round = between(&middle.start, &(&middle.start + &period))?;
                let after = between(&(&middle.start + &(&rounds * &period)), &self.steps)?;
                &(&before + &after) + &(&rounds * &each_round)
            }
        };
        for hole in &self.holes {
            total = &total - &between(hole, &(hole + &Int::ONE))?;
        }
        Ok(total)
    }

    /// The first step from `from` on that reaches `target`, holes included.
    pub(super) fn next(&self, from: &Int, target: &Int, meter: &Meter) -> Result<Option<Int>> {
        // A whole round of the period without one means that the middle has no more.
        let ranges = match self.periodic_middle() {
            Some((middle, period)) if *from < middle.end => {
                let round_end = (from.max(&middle.start) + &period).min(middle.end.clone());
                vec![from.clone()..round_end, middle.end..self.steps.clone()]
            }
            _ => vec![from.clone()..self.steps.clone()],
        };
        let mut found = None;
        for range in ranges {
            let keep = |run: &Int, offset: usize| {
                found = Some(run + &offset.into());
                ControlFlow::Break(())
            };
            self.scan(range, target, keep, meter)?;
            if found.is_some() {
                break;
            }
        }
        Ok(found)
    }

    /// The steps at which every heap is in the period, and the period, if those are more than a round of it.
    fn periodic_middle(&self) -> Option<(Range<Int>, Int)> {
        let Repetition { preperiod, period } = self.table.repetition()?;
        let (preperiod, period) = (Int::from(preperiod), Int::from(period));
        let mut middle = Int::ZERO..self.steps.clone();
        for (base, slope) in &self.heaps {
            match slope {
                1 => middle.start = middle.start.max(&preperiod - base),
                -1 => middle.end = middle.end.min(&(base - &preperiod) + &Int::ONE),
                _ => {}
            }
        }
        (&middle.end - &middle.start > period).then_some((middle, period))
    }

    /// Visits the steps that reach `target`, holes included, each as the start of a run and an offset.
    fn scan(
        &self,
        mut steps: Range<Int>,
        target: &Int,
        mut visit: impl FnMut(&Int, usize) -> ControlFlow<()>,
        meter: &Meter,
    ) -> Result<()> {
        let Ok(target) = u32::try_from(target) else { return Ok(()) };
        let values = self.table.values();
        let mut longest = SHORTEST_RUN;
        let mut going = true;
        while going && steps.start < steps.end {
            let mut count =
                (&steps.end - &steps.start).index().map_or(longest, |left| left.min(longest));
            let mut stored = Vec::new();
            for (base, slope) in &self.heaps {
                let real = base + &(&steps.start * &(*slope).into());
                let heap = self.table.stored(&real)?;
                // A run stays inside the table, and one that stands for larger heaps inside the period.
                let floor = match self.table.repetition() {
                    Some(repetition) if real != heap.into() => repetition.preperiod,
                    _ => 0,
                };
                match slope {
                    1 => count = count.min(values.len() - heap),
                    -1 => count = count.min(heap - floor + 1),
                    _ => {}
                }
                stored.push((heap, *slope));
            }
            meter.tick(16 + count / 8)?;
            values.each_match(&stored, count, target, |offset| {
                going = visit(&steps.start, offset).is_continue();
                going
            });
            steps.start = &steps.start + &count.into();
            longest = LONGEST_RUN.min(2 * longest);
        }
        Ok(())
    }
}
