//! What is known about a game at one length of its array, and how to spend a budget on a state.

use super::finding::Finding;
use super::formulas::Formulas;
use super::hunt::Hunt;
use super::seek::Seeker;
use super::{Basis, Question};
use crate::budget::Meter;
use crate::error::Settled;
use crate::heaps::Sequence;
use crate::kernel::heap_game;
use crate::language::model::Rules;
use crate::search::Search;
use crate::strategy::{HeapRule, Rule};
use crate::{Error, ErrorKind, Int, Result};
use std::sync::Arc;
use std::time::Duration;

/// The search that is tried, over a whole batch, before a rule is sought.
const FIRST_SEARCH: Duration = Duration::from_millis(150);
/// A search among numbers of more bits than this ends only if the game is sparse, and then soon.
const HUGE_BITS: usize = 26;

/// A value and where it came from: a rule, or else search.
pub(super) type Valued = (Int, Option<Arc<Finding>>);

pub(super) struct Engine {
    pub(super) rules: Arc<Rules>,
    pub(super) search: Search,
    formulas: Arc<Formulas>,
    /// For outcomes, and for Grundy values.
    seekers: [Option<Seeker>; 2],
    /// For a take-and-break game, which needs no seekers.
    hunt: Option<Hunt>,
    searched_for: Duration,
    /// Whether a long search has ended well, and left its states behind.
    answered: bool,
    /// The least largest number of a state that search has failed on, with a conjecture in hand.
    out_of_reach: Option<Int>,
}

impl Engine {
    pub(super) fn new(rules: Arc<Rules>, formulas: Arc<Formulas>, meter: &Meter) -> Result<Self> {
        let mut search = Search::new(rules.clone());
        search.heaps = heap_game(&rules, meter)?.map(Sequence::new);
        let hunt = search.heaps.as_ref().map(|_| Hunt::default());
        Ok(Self {
            search,
            rules,
            formulas,
            seekers: [None, None],
            hunt,
            searched_for: Duration::ZERO,
            answered: false,
            out_of_reach: None,
        })
    }

    pub(super) fn admit(&self, question: Question) -> Result<()> {
        if question == Question::Grundy { self.rules.need_values("Grundy values") } else { Ok(()) }
    }

    /// The best rule so far that answers the question.
    pub(super) fn finding(&self, question: Question) -> Option<&Arc<Finding>> {
        if let Some(hunt) = &self.hunt {
            return hunt.finding.as_ref();
        }
        let seekers = self.seekers[usize::from(question == Question::Grundy)..].iter().rev();
        seekers
            .filter_map(|seeker| seeker.as_ref()?.finding.as_ref())
            .max_by_key(|finding| finding.basis())
    }

    pub(super) fn proved(&self, question: Question) -> Option<&Arc<Finding>> {
        self.finding(question).filter(|finding| finding.basis() == Basis::Proved)
    }

    fn seeker_index(&self, question: Question) -> usize {
        usize::from(question == Question::Grundy || self.rules.splits())
    }

    /// The time for seeking a rule that is left of `share` of a whole budget, over all questions.
    fn allowance(&self, question: Question, share: f64, meter: &Meter) -> Option<Duration> {
        let seeker = self.seekers[self.seeker_index(question)].as_ref();
        let left = meter
            .whole_time()
            .mul_f64(share)
            .saturating_sub(seeker.map_or(Duration::ZERO, |seeker| seeker.spent));
        let left = left.min(meter.time_left().mul_f64(0.9));
        (self.proved(question).is_none()
            && !seeker.is_some_and(Seeker::is_done)
            && left > meter.whole_time() / 100)
            .then_some(left)
    }

    pub(super) fn seeker(&mut self, question: Question) -> &mut Seeker {
        let index = self.seeker_index(question);
        self.seekers[index].get_or_insert_with(|| {
            Seeker::new(self.rules.clone(), self.formulas.clone(), index == 1)
        })
    }

    /// Seeks a rule for about `turn`. An error is a fault in the rules, at some state that a table holds.
    pub(super) fn seek(
        &mut self,
        question: Question,
        share: f64,
        turn: Duration,
        meter: &Meter,
    ) -> Result<()> {
        if self.hunt.is_some() {
            let time = meter.time_left().mul_f64(share).min(turn);
            return meter.attempt(time, |meter| self.extend_heaps(usize::MAX, meter)).map(drop);
        }
        self.seeker(question);
        let index = self.seeker_index(question);
        match (self.allowance(question, share, meter), &mut self.seekers[index]) {
            (Some(allowed), Some(seeker)) => {
                meter.within(allowed, |meter| seeker.run(&mut self.search, turn, meter))
            }
            _ => Ok(()),
        }
    }

    /// As [`Self::seek`], where a fault at some other state is no reason to refuse this one.
    pub(super) fn seek_quietly(
        &mut self,
        question: Question,
        share: f64,
        turn: Duration,
        meter: &Meter,
    ) -> Result<()> {
        match self.seek(question, share, turn, meter) {
            Err(error) if error.kind() == ErrorKind::Input => {
                self.seeker(question).give_up();
                Ok(())
            }
            result => result,
        }
    }

    /// Gives seeking a rule and `work` longer and longer turns, until `work` is done, a rule is
    /// proved, or seeking is over. `work` must keep what it finds, as search does.
    pub(super) fn race<T>(
        &mut self,
        question: Question,
        mut work: impl FnMut(&mut Search, &Meter) -> Result<T>,
        meter: &Meter,
    ) -> Result<Option<T>> {
        const SHARE: f64 = 0.3;
        let mut turn = FIRST_SEARCH;
        while turn < meter.whole_time().max(2 * FIRST_SEARCH)
            && self.allowance(question, SHARE, meter).is_some()
        {
            self.seek_quietly(question, SHARE, turn, meter)?;
            turn *= 2;
            if self.allowance(question, SHARE, meter).is_some()
                && let Some(done) = meter.attempt(turn, |meter| work(&mut self.search, meter))?
            {
                return Ok(Some(done));
            }
        }
        Ok(None)
    }

    /// For a take-and-break game: works until `length` heaps are known, or a period is proved.
    pub(super) fn extend_heaps(&mut self, length: usize, meter: &Meter) -> Result<()> {
        let (Some(hunt), Some(heaps)) = (&mut self.hunt, &mut self.search.heaps) else {
            return Ok(());
        };
        hunt.extend(&self.rules, heaps, length, meter)
    }

    /// For a take-and-break game, the heaps searched so far.
    pub(super) fn searched_heaps(&self, meter: &Meter) -> Option<Arc<Rule>> {
        let values = self.search.heaps.as_ref()?.values().clone();
        Some(Arc::new(Rule::Heap(HeapRule::searched(self.rules.clone(), values, meter))))
    }

    fn by_rule(
        finding: &Arc<Finding>,
        state: &[Int],
        question: Question,
        meter: &Meter,
    ) -> Result<Valued> {
        let value = match question {
            Question::Outcome => Int::of((!finding.rule.is_lost(state, meter)?).into()),
            Question::Grundy => finding.rule.value(state, meter)?,
        };
        Ok((value, Some(finding.clone())))
    }

    /// The value of a state. For [`Question::Outcome`] only whether it is 0 has meaning.
    pub(super) fn value(
        &mut self,
        state: &[Int],
        question: Question,
        exact: bool,
        meter: &Meter,
    ) -> Result<Valued> {
        let grundy = question == Question::Grundy;
        if self.hunt.is_some() {
            self.extend_heaps(state[0].index().map_or(usize::MAX, |heap| heap + 1), meter)?;
        }
        if let Some(finding) = self.proved(question) {
            return Self::by_rule(finding, state, question, meter);
        }
        if let Some(value) = self.search.known(state, grundy) {
            return Ok((value.into(), None));
        }
        let largest = state.iter().max().cloned().unwrap_or_default();
        let huge = largest.bit_length() > HUGE_BITS;
        let first = (FIRST_SEARCH / if huge { 16 } else { 1 })
            .min(meter.whole_time() / 10)
            .saturating_sub(self.searched_for);
        if !first.is_zero() {
            let before = meter.time_left();
            let found = meter.attempt(first, |meter| self.search.value(state, grundy, meter))?;
            self.searched_for += before.saturating_sub(meter.time_left());
            if let Some(value) = found {
                return Ok((value.into(), None));
            }
        }
        if huge {
            self.seek_quietly(question, 0.8, Duration::MAX, meter)?;
        } else if let Some(value) =
            self.race(question, |search, meter| search.value(state, grundy, meter), meter)?
        {
            return Ok((value.into(), None));
        }
        let finding = self.finding(question).cloned();
        match &finding {
            Some(finding) if finding.basis() == Basis::Proved => {
                return Self::by_rule(finding, state, question, meter);
            }
            Some(conjecture) if !exact => {
                if self.out_of_reach.as_ref().is_none_or(|least| largest < *least) {
                    let patience = if huge { FIRST_SEARCH } else { meter.time_left() / 2 };
                    if let Some(value) =
                        meter.attempt(patience, |meter| self.search.value(state, grundy, meter))?
                    {
                        return Ok((value.into(), None));
                    }
                    self.out_of_reach =
                        Some(if huge { Int::ONE.shifted_left(HUGE_BITS) } else { largest });
                }
                return Self::by_rule(conjecture, state, question, meter);
            }
            _ => {}
        }
        let mut searched = self.search.value(state, grundy, meter).settled()?;
        // The memory may have gone on other positions.
        if searched.is_err()
            && !meter.time_left().is_zero()
            && std::mem::take(&mut self.answered)
            && self.search.forget()
        {
            searched = self.search.value(state, grundy, meter).settled()?;
        }
        self.answered |= searched.is_ok();
        let searched = searched.map_err(|error| {
            Error::unsettled(match finding {
                Some(_) => format!("{error}\nA rule fits the small positions but is not proved, and only exact answers were asked for."),
                None => format!("{error}\nNo rule was found that fits the small positions; `nimwit table` shows them."),
            })
        });
        Ok((searched?.into(), None))
    }
}
