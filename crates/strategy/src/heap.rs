//! The moves to a value in a game on one heap, from a table of its values.

use super::progression::Progression;
use super::walk::Walk;
use base::budget::{Lease, Meter};
use base::{Int, Result};
use kernel::HeapValues;
use rules::Move;
use rules::Rules;
use search::{Line, lines_of};
use std::sync::Arc;

/// For each kind of move, its lines, if the heaps that it leaves grow or shrink by one with its last choice.
pub struct HeapLines {
    rules: Arc<Rules>,
    lines: Vec<Option<Vec<Line>>>,
    _lease: Lease,
}

/// How far the moves of one kind have been listed.
pub(super) struct Place {
    kind: usize,
    line: usize,
    step: Int,
}

impl HeapLines {
    pub fn new(rules: Arc<Rules>, meter: &Meter) -> Result<Self> {
        let is_gentle = |line: &Line| line.parts.iter().all(|part| part[0].slope.abs() <= 1);
        let mut lease = Lease::default();
        let mut lines = Vec::new();
        for kind in rules.moves.iter() {
            lines.push(
                lines_of(&rules, kind, &mut lease, meter)?
                    .filter(|lines| lines.iter().all(is_gentle))
                    .filter(|_| kind.choices.iter().all(|choice| !choice.is_named)),
            );
        }
        Ok(Self { rules, lines, _lease: lease })
    }

    pub(super) fn rules(&self) -> &Arc<Rules> {
        &self.rules
    }

    /// The moves of a line from one heap, if there are any, and the last choice of the first of them.
    fn progression<'a>(
        &self,
        table: &'a HeapValues,
        line: &Line,
        heap: &Int,
        meter: &Meter,
    ) -> Result<Option<(Progression<'a>, Int)>> {
        let state = std::slice::from_ref(heap);
        let mut holes = Vec::new();
        let Some((first, last)) = line.range(state, &mut holes, meter)? else { return Ok(None) };
        let steps = &(&last - &first) + &Int::ONE;
        let mut holes: Vec<Int> = holes.iter().map(|hole| hole - &first).collect();
        let mut heaps = Vec::new();
        for part in line.parts.iter().map(|part| &part[0]) {
            heaps.push((&part.base.at(state, meter)? + &(&first * &part.slope.into()), part.slope));
        }
        // Every heap exists, except perhaps the empty one.
        if !self.rules.exists(&[Int::ZERO], meter)? {
            if heaps.contains(&(Int::ZERO, 0)) {
                return Ok(None);
            }
            let moving = heaps.iter().filter(|(_, slope)| *slope != 0);
            holes.extend(moving.map(|(base, slope)| base * &(-slope).into()));
        }
        holes.retain(|hole| !hole.is_negative() && *hole < steps);
        holes.sort();
        holes.dedup();
        Ok(Some((Progression { table, heaps, steps, holes }, first)))
    }

    /// How many moves of a kind reach the value, or `None` if they have to be tried one by one.
    pub(super) fn count(
        &self,
        table: &HeapValues,
        kind: usize,
        heap: &Int,
        target: &Int,
        meter: &Meter,
    ) -> Result<Option<Int>> {
        let Some(lines) = &self.lines[kind] else { return Ok(None) };
        let mut total = Int::ZERO;
        for line in lines {
            meter.tick(16)?;
            if let Some((progression, _)) = self.progression(table, line, heap, meter)? {
                total = &total + &progression.count(target, meter)?;
            }
        }
        Ok(Some(total))
    }

    /// `None` if the moves of this kind have to be tried one by one.
    pub(super) fn first_place(&self, kind: usize) -> Option<Place> {
        self.lines[kind].as_ref().map(|_| Place { kind, line: 0, step: Int::ZERO })
    }

    /// The next move of a kind that reaches the value.
    pub(super) fn next(
        &self,
        table: &HeapValues,
        place: &mut Place,
        walk: &mut Walk,
        heap: &Int,
        target: &Int,
        meter: &Meter,
    ) -> Result<Option<Move>> {
        let lines = self.lines[place.kind].as_deref().unwrap_or_default();
        while let Some(line) = lines.get(place.line) {
            meter.tick(16)?;
            let found = match self.progression(table, line, heap, meter)? {
                Some((progression, first)) => {
                    progression.next(&place.step, target, meter)?.map(|step| (first, step))
                }
                None => None,
            };
            let Some((first, step)) = found else {
                place.line += 1;
                place.step = Int::ZERO;
                continue;
            };
            place.step = &step + &Int::ONE;
            let mut picks = line.picks.iter().cloned().chain([&first + &step]);
            if walk.force(|_, _, _| Ok(picks.next()), meter)? {
                return Ok(Some(walk.current()));
            }
        }
        Ok(None)
    }
}
