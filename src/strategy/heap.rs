//! A rule for one heap: a table of Grundy values, which may go on for ever by a period.

use crate::budget::Meter;
use crate::heaps::Values;
use crate::kernel::Period;
use crate::language::model::Rules;
use crate::language::{Env, Odometer, Successor};
use crate::search::{Line, Sloped, lines_of};
use crate::{Error, Int, Move, Result};
use std::sync::Arc;

/// Heaps compared between looks at the budget.
const RUN: usize = 1 << 16;

pub(crate) struct HeapRule {
    rules: Arc<Rules>,
    values: Values,
    /// The preperiod and the period. Without them, only the heaps in `values` have a value.
    pub(crate) repeats: Option<(usize, usize)>,
    /// For each kind of move, if it leaves parts that grow or shrink by one with its last choice.
    lines: Vec<Option<Vec<Line>>>,
}

/// The moves of one line from one heap: at step `s`, each part is `base + slope * s`.
#[derive(Clone, Default)]
struct Stretch {
    parts: Vec<(Int, i64)>,
    first: Int,
    steps: Int,
    /// The steps that are not legal.
    holes: Vec<Int>,
}

impl HeapRule {
    pub(crate) fn searched(rules: Arc<Rules>, values: Values, meter: &Meter) -> Self {
        let gentle = |line: &Line| line.parts.iter().all(|part| part[0].slope.abs() <= 1);
        let lines = rules
            .moves
            .iter()
            .map(|kind| lines_of(&rules, kind, meter).filter(|lines| lines.iter().all(gentle)))
            .collect();
        Self { rules, values, repeats: None, lines }
    }

    pub(crate) fn periodic(rules: Arc<Rules>, period: &Period, meter: &Meter) -> Self {
        Self {
            repeats: Some((period.preperiod(), period.period())),
            ..Self::searched(rules, period.values().clone(), meter)
        }
    }

    /// The values before the period and one round of it, with the period.
    pub(crate) fn table(&self) -> Option<(Vec<u32>, usize)> {
        self.repeats.map(|(preperiod, period)| {
            ((0..preperiod + period).map(|heap| self.values.get(heap)).collect(), period)
        })
    }

    /// A stored heap with the same value.
    fn reduced(&self, heap: &Int) -> Result<usize> {
        let within = heap.index().filter(|&heap| heap < self.values.len());
        let folded = || {
            self.repeats.and_then(|(preperiod, period)| {
                Some(preperiod + (heap - &preperiod.into()).div_mod(&period.into())?.1.index()?)
            })
        };
        within
            .or_else(folded)
            .ok_or_else(|| Error::unsettled("the heap is larger than those searched"))
    }

    pub(super) fn value(&self, heap: &Int) -> Result<Int> {
        Ok(self.values.get(self.reduced(heap)?).into())
    }

    /// How many heaps from 0 to `most` are lost.
    pub(crate) fn lost_up_to(&self, most: &Int, meter: &Meter) -> Result<Int> {
        let all =
            Stretch { parts: vec![(Int::ZERO, 1)], steps: most + &Int::ONE, ..Stretch::default() };
        self.count_steps(&all, &Int::ZERO, meter)
    }

    fn stretch(&self, line: &Line, heap: &Int, meter: &Meter) -> Result<Stretch> {
        let (mut env, mut holes) = (Env::default(), Vec::new());
        env.load(std::slice::from_ref(heap));
        let Some((first, last)) = line.range(&mut env, &mut holes, meter)? else {
            return Ok(Stretch::default());
        };
        let part = |state: &Vec<Sloped>| {
            Ok((
                &state[0].base.at(&mut env, meter)? + &(&first * &state[0].slope.into()),
                state[0].slope,
            ))
        };
        let parts: Vec<(Int, i64)> = line.parts.iter().map(part).collect::<Result<_>>()?;
        let (mut steps, mut holes): (_, Vec<_>) =
            (&(&last - &first) + &Int::ONE, holes.iter().map(|hole| hole - &first).collect());
        // Every heap exists, except perhaps the empty one.
        env.load(&[Int::ZERO]);
        if self.rules.broken_require(&mut env, meter)?.is_some() {
            holes.extend(
                parts
                    .iter()
                    .filter(|part| part.1 != 0)
                    .map(|(base, slope)| base * &(-slope).into()),
            );
            steps = if parts.contains(&(Int::ZERO, 0)) { Int::ZERO } else { steps };
        }
        holes.retain(|hole| !hole.is_negative() && *hole < steps);
        holes.sort();
        holes.dedup();
        Ok(Stretch { parts, first, steps, holes })
    }

    /// Visits the steps in `from..to` that reach `target`, holes included, until `visit` returns false.
    fn scan(
        &self,
        stretch: &Stretch,
        from: &Int,
        to: &Int,
        target: &Int,
        mut visit: impl FnMut(&Int, usize) -> bool,
        meter: &Meter,
    ) -> Result<()> {
        let (Ok(target), mut from, mut going) = (u32::try_from(target), from.clone(), true) else {
            return Ok(());
        };
        let mut longest = 64;
        while going && from < *to {
            let (mut count, mut heaps) =
                ((to - &from).index().map_or(longest, |left| left.min(longest)), Vec::new());
            for (base, slope) in &stretch.parts {
                let real = base + &(&from * &(*slope).into());
                let heap = self.reduced(&real)?;
                // A run stays inside the table, and one that stands for larger heaps inside the period.
                let floor = if real == heap.into() {
                    0
                } else {
                    self.repeats.map_or(0, |repeats| repeats.0)
                };
                count = count
                    .min([heap - floor + 1, count, self.values.len() - heap][(slope + 1) as usize]);
                heaps.push((heap, *slope));
            }
            meter.tick(16 + count / 8)?;
            self.values.each_match(&heaps, count, target, |step| {
                going = visit(&from, step);
                going
            });
            (from, longest) = (&from + &count.into(), RUN.min(2 * longest));
        }
        Ok(())
    }

    /// The steps between which every part is in the period, and the period, if that is longer than a round of it.
    fn middle(&self, stretch: &Stretch) -> Option<(Int, Int, Int)> {
        let (preperiod, period) =
            self.repeats.map(|(preperiod, period)| (Int::from(preperiod), Int::from(period)))?;
        let (mut from, mut to) = (Int::ZERO, stretch.steps.clone());
        for (base, slope) in &stretch.parts {
            match slope {
                1 => from = from.max(&preperiod - base),
                -1 => to = to.min(&(base - &preperiod) + &Int::ONE),
                _ => {}
            }
        }
        (&to - &from > period).then_some((from, to, period))
    }

    fn count_between(
        &self,
        stretch: &Stretch,
        from: &Int,
        to: &Int,
        target: &Int,
        meter: &Meter,
    ) -> Result<Int> {
        let mut count = 0u64;
        let tally = |_: &Int, _| {
            count += 1;
            true
        };
        self.scan(stretch, from, to, target, tally, meter).map(|()| count.into())
    }

    fn count_steps(&self, stretch: &Stretch, target: &Int, meter: &Meter) -> Result<Int> {
        let between = |from: &Int, to: &Int| self.count_between(stretch, from, to, target, meter);
        let all = match self.middle(stretch) {
            None => between(&Int::ZERO, &stretch.steps)?,
            Some((from, to, period)) => {
                let rounds = (&to - &from).div_mod(&period).unwrap_or_default().0;
                let ends = &between(&Int::ZERO, &from)?
                    + &between(&(&from + &(&rounds * &period)), &stretch.steps)?;
                &ends + &(&rounds * &between(&from, &(&from + &period))?)
            }
        };
        stretch
            .holes
            .iter()
            .try_fold(all, |all, hole| Ok(&all - &between(hole, &(hole + &Int::ONE))?))
    }

    /// The first step from `from` on that reaches `target`, holes included.
    fn next_step(
        &self,
        stretch: &Stretch,
        from: &Int,
        target: &Int,
        meter: &Meter,
    ) -> Result<Option<Int>> {
        // A whole round of the period without one means that the middle has no more.
        let ranges = match self.middle(stretch) {
            Some((start, end, period)) if *from < end => vec![
                (from.clone(), (from.max(&start) + &period).min(end.clone())),
                (end, stretch.steps.clone()),
            ],
            _ => vec![(from.clone(), stretch.steps.clone())],
        };
        let mut found = None;
        for (from, to) in ranges {
            if found.is_none() {
                self.scan(
                    stretch,
                    &from,
                    &to,
                    target,
                    |run, step| found.replace(run + &step.into()).is_some(),
                    meter,
                )?;
            }
        }
        Ok(found)
    }

    /// How many moves of a kind reach the value, or `None` if they have to be tried one by one.
    pub(super) fn count(
        &self,
        kind: usize,
        heap: &Int,
        target: &Int,
        meter: &Meter,
    ) -> Result<Option<Int>> {
        let add = |total: Int, line: &Line| {
            Ok(&total + &self.count_steps(&self.stretch(line, heap, meter)?, target, meter)?)
        };
        self.lines[kind].as_ref().map(|lines| lines.iter().try_fold(Int::ZERO, add)).transpose()
    }

    pub(super) fn place(&self, kind: usize) -> Option<Place> {
        self.lines[kind].as_ref().map(|_| Place { kind, line: 0, step: Int::ZERO })
    }

    /// The next move of a kind that reaches the value.
    pub(super) fn next(
        &self,
        place: &mut Place,
        heap: &Int,
        target: &Int,
        meter: &Meter,
    ) -> Result<Option<Move>> {
        let (kind, mut odometer, mut to) =
            (&self.rules.moves[place.kind], Odometer::default(), Successor::default());
        odometer.env.load(std::slice::from_ref(heap));
        while let Some(line) =
            self.lines[place.kind].as_ref().and_then(|lines| lines.get(place.line))
        {
            let stretch = self.stretch(line, heap, meter)?;
            let Some(step) = self.next_step(&stretch, &place.step, target, meter)? else {
                (place.line, place.step) = (place.line + 1, Int::ZERO);
                continue;
            };
            place.step = &step + &Int::ONE;
            let mut picks = line.picks.iter().cloned().chain([&stretch.first + &step]);
            if odometer.force(kind, |_, _, _| Ok(picks.next()), meter)?
                && to.play(&self.rules, kind, &mut odometer.env, meter)?.is_none()
            {
                return Ok(Some(Move::new(&kind.name, odometer.chosen(kind), &to)));
            }
        }
        Ok(None)
    }
}

/// How far the moves of one kind have been listed.
pub(super) struct Place {
    kind: usize,
    line: usize,
    step: Int,
}
