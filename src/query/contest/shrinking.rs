//! Test-case shrinking: makes a case smaller while a solution still disagrees with it, until search can decide it.

use super::{Case, Examiner};
use crate::{Basis, Int, Question, Region, Result, Solver};
use base::OrderBy;
use base::budget::Meter;
use base::error::Recover;
use guess::Parts;
use std::ops::Range;

/// The most stretches that a list is cut into at once.
const MOST_STRETCHES: usize = 16;

/// About the most numbers in the cases that are tried at once.
const NUMBERS_PER_RUN: usize = 50_000;

/// Runs a solution on a file of cases, and gives the index of the first that it fails on.
type FirstFault<'a> = &'a mut dyn FnMut(&[Case]) -> Result<Option<usize>>;

/// `count` places cut into one stretch, then two, then four, as far as is worth it. Where there are
/// many, a few ever shorter stretches at either end follow.
fn stretches(count: usize) -> Vec<Range<usize>> {
    let mut all = Vec::new();
    let mut length = count;
    while length > 0 {
        if count.div_ceil(length) <= MOST_STRETCHES {
            all.extend((0..count).step_by(length).map(|start| start..count.min(start + length)));
        } else {
            all.extend([0..length, count - length..count]);
        }
        length = if length == 1 { 0 } else { length.div_ceil(2) };
    }
    all
}

/// One way to make a case smaller.
enum Change {
    /// A position that the rule points to, by its given numbers.
    To(Vec<Int>),
    DropParts(Range<usize>),
    /// In one part, these places.
    DropElements(usize, Range<usize>),
    /// A stretch of the numbers that are above their least, each of which keeps its low bits or its high ones.
    Lower {
        numbers: Range<usize>,
        keep: Keep,
    },
}

#[derive(Clone, Copy)]
enum Keep {
    LowBits(usize),
    Half,
    AllButOne,
}

impl Keep {
    fn of(self, number: &Int) -> Int {
        match self {
            Keep::LowBits(bits) => number & &Int::from((1usize << bits) - 1),
            Keep::Half => number.shifted_right(1),
            Keep::AllButOne => number - &Int::ONE,
        }
    }
}

impl Change {
    /// How many numbers or parts it touches.
    fn reach(&self) -> usize {
        match self {
            Change::To(given) => given.len(),
            Change::DropParts(stretch)
            | Change::DropElements(_, stretch)
            | Change::Lower { numbers: stretch, .. } => stretch.len(),
        }
    }
}

impl Examiner<'_> {
    /// Each number of a case that is above its least: its part, its place and that least.
    fn above_least(&self, parts: &Parts) -> Vec<(usize, usize, Int)> {
        let rules = self.solver.game().any_rules();
        let mut found = Vec::new();
        for (index, part) in parts.iter().enumerate() {
            let changeable = self.changeable(part);
            for (variable, _) in rules.given_variables() {
                let places = rules.places_among_given(variable, part.len());
                let (least, _) = self.drawer.range(&self.drawer.sizes, variable);
                if parts.len() == 1 || changeable.contains(&places.start) {
                    found.extend(
                        places
                            .filter(|&place| part[place] > least)
                            .map(|place| (index, place, least.clone())),
                    );
                }
            }
        }
        found
    }

    fn changes(&self, parts: &Parts, numbers: usize) -> Vec<Change> {
        let rules = self.solver.game().any_rules();
        let mut changes: Vec<_> =
            stretches(parts.len()).into_iter().skip(1).map(Change::DropParts).collect();
        // Lowering comes before cutting, since a fault may need the whole length.
        for keep in
            [Keep::LowBits(0), Keep::LowBits(1), Keep::LowBits(4), Keep::Half, Keep::AllButOne]
        {
            changes.extend(
                stretches(numbers).into_iter().map(|numbers| Change::Lower { numbers, keep }),
            );
        }
        for (index, part) in
            parts.iter().enumerate().take(MOST_STRETCHES).filter(|_| rules.length.is_some())
        {
            let first = rules.given_outside_array();
            let shifted = |stretch: Range<usize>| first + stretch.start..first + stretch.end;
            changes.extend(
                stretches(part.len() - first)
                    .into_iter()
                    .map(|each| Change::DropElements(index, shifted(each))),
            );
        }
        changes.order_by(|change| std::cmp::Reverse(change.reach()));
        changes
    }

    /// The case, with a searched answer if search can give one.
    fn decided(&self, case: Case, meter: &Meter) -> Result<Case> {
        let Some(states) =
            self.drawer.states(&case.parts, meter)?.filter(|_| case.basis == Basis::Conjectured)
        else {
            return Ok(case);
        };
        Ok(self.searched(&case.parts, &states, policy::DECIDING_A_CASE, meter)?.unwrap_or(case))
    }

    /// The case after a change, unless that is no case or its answer is out of reach.
    fn changed(
        &self,
        case: &Case,
        change: Change,
        above_least: &[(usize, usize, Int)],
        meter: &Meter,
    ) -> Result<Option<Case>> {
        let mut parts = case.parts.clone();
        match change {
            Change::To(given) => parts = vec![given],
            Change::DropParts(stretch) => drop(parts.drain(stretch)),
            Change::DropElements(part, stretch) => drop(parts[part].drain(stretch)),
            Change::Lower { numbers, keep } => {
                for (part, place, least) in &above_least[numbers] {
                    let number = &mut parts[*part][*place];
                    *number = least + &keep.of(&(&*number - least));
                }
            }
        }
        let Some(states) = self.drawer.states(&parts, meter)?.filter(|_| parts != case.parts)
        else {
            return Ok(None);
        };
        match self.by_rule(&parts, &states, meter)? {
            None => self.searched(&parts, &states, policy::SMALL_CASE, meter),
            by_rule => Ok(by_rule),
        }
    }

    /// A smaller case that a solution fails on. One run tries as many as a file may hold.
    fn smaller(&self, case: &Case, first_fault: FirstFault, meter: &Meter) -> Result<Option<Case>> {
        let above_least = self.above_least(&case.parts);
        let most_cases = self.drawer.sizes.cases.up_to(usize::MAX).1;
        let per_file = (NUMBERS_PER_RUN / case.size().0.max(1)).clamp(1, most_cases.max(1));
        // A fault at lost positions is seldom kept by a blind change, since those are rare.
        let (game, mut sampled) = (self.solver.game(), Vec::new());
        if let Some(mut sampler) = self.sampler(meter)? {
            sampled = sampler.below(&game.start(case.parts[0].clone(), meter)?, meter)?;
        }
        let sampled = sampled.iter().map(|state| Change::To(game.any_rules().given_of(state)));
        let mut changes = sampled.chain(self.changes(&case.parts, above_least.len())).peekable();
        while changes.peek().is_some() {
            let mut file = Vec::new();
            for change in changes.by_ref().take(per_file) {
                file.extend(self.changed(case, change, &above_least, meter)?);
            }
            let at = if file.is_empty() { None } else { first_fault(&file)? };
            // It must fail alone too, and not for what came before it.
            if let Some(found) = at.and_then(|at| file.get(at..=at))
                && (at == Some(0) || first_fault(found)?.is_some())
            {
                return Ok(found.first().cloned());
            }
        }
        Ok(None)
    }
}

impl Solver {
    /// Shrinks a case of [`Self::test_files`] that a solution fails on, while the budget lasts.
    /// `first_fault` runs the solution on a file of cases, and gives the index of the first that it
    /// fails on. The result has a searched answer if search can give one, so where the rule was
    /// wrong, the solution may agree with it after all.
    pub fn shrink_case(
        &self,
        mut case: Case,
        region: &Region,
        mut first_fault: impl FnMut(&[Case]) -> Result<Option<usize>>,
    ) -> Result<Case> {
        let meter = &self.meter();
        let question = if case.grundy.is_some() { Question::Grundy } else { Question::Outcome };
        self.game().write_input(std::slice::from_ref(&case))?;
        let bounds = region.read(self.game(), meter)?;
        let mut examiner = Examiner::new(self, &bounds, question, meter)?;
        if case.basis != Basis::Searched {
            examiner.rule = self.case_rule(question, policy::RULE_FOR_PROBLEM, meter)?.ok();
        }
        let meter = &self.meter();
        while let Some(smaller) =
            examiner.smaller(&case, &mut first_fault, meter).unless_unsettled()?.flatten()
        {
            case = smaller;
        }
        let decided = examiner.decided(case.clone(), &self.meter()).unless_unsettled()?;
        Ok(decided.unwrap_or(case))
    }
}
