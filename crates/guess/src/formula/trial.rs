//! Validation of a fitted formula: held-out examples, attack, and a description-length test of the
//! evidence.

use super::Formula;
use super::points::Point;
use super::target::{Coverage, EXAMPLES_PER_LENGTH, FITTED_LENGTHS, Target};
use crate::attack::Attack;
use crate::examples::Examples;
use crate::{Flaw, Reach, Tested};
use base::budget::Meter;
use base::error::Recover;
use base::outcome::Tally;
use base::{Int, Result};
use kernel::Rule;
use rules::problem::{Quantity, Sizes};
use rules::{Constants, Rules};
use std::collections::BTreeSet;
use std::sync::Arc;

/// A formula is tested on this many times as many examples as it was fitted to.
const HELD_OUT_FACTOR: usize = 10;
/// A formula for every length is tested on this many examples at each of the next two lengths.
const HELD_OUT_PER_LENGTH: usize = 100;
/// A formula for every length is attacked at each length up to this, and then at `LONGER_LENGTHS`.
const ATTACKED_LENGTHS: usize = 12;
const LONGER_LENGTHS: [usize; 4] = [15, 16, 24, 41];
/// A constant of the rules up to this is tried as a length too, and so is its double, for a period.
const LONGEST_ATTACKED: usize = 300;
/// The least number of positions, beyond those fitted, that a conjecture must be right at.
const LEAST_PREDICTED: usize = 200;
/// Where search gets to only a few positions, there must be so many for each unit of the formula's
/// size, and they must go so many times as far as its constants.
const POSITIONS_PER_SIZE: usize = 5;
const BEYOND_CONSTANTS: i64 = 4;
/// So many of the examples that refute a formula are kept for the next.
const COUNTEREXAMPLES_KEPT: usize = 8;
/// The evidence must hold this many bits for each unit of the formula's size.
const BITS_PER_SIZE: usize = 2;

pub(super) struct Trial<'a> {
    pub(super) target: &'a Target,
    pub(super) formula: &'a Formula,
    pub(super) fitted: &'a [Examples],
    pub(super) least_length: usize,
    /// For random positions that no earlier formula has met.
    pub(super) seed: u64,
}

/// A flaw, and the formula as a rule for the length at which it shows.
pub(super) struct TrialFlaw {
    pub(super) rule: Arc<Rule>,
    pub(super) flaw: Flaw,
    /// Further examples at which it is wrong.
    pub(super) counterexamples: Vec<Examples>,
}

impl TrialFlaw {
    fn new(rule: Arc<Rule>, flaw: Flaw) -> Self {
        Self { rule, flaw, counterexamples: Vec::new() }
    }
}

/// Of the examples that fill boxes, and were not drawn at random.
fn smallest(groups: &[Examples]) -> Tally {
    groups
        .iter()
        .filter(|group| group.complete_to.is_some())
        .fold(Tally::default(), |sum, group| sum.plus(group.tally()))
}

/// About how many bits it takes to say which positions have the rarer outcome.
fn bits_of_evidence(tally: Tally) -> usize {
    let rarer = tally.won.min(tally.lost) + 1;
    rarer * (1 + (tally.total() / rarer).max(1).ilog2() as usize)
}

/// How often a Grundy value differs from that of the example before. Each is worth a bit.
fn surprises(groups: &[Examples]) -> usize {
    let pairs = groups.iter().flat_map(|group| group.list.windows(2));
    pairs.filter(|pair| pair[0].value.nimber() != pair[1].value.nimber()).count()
}

impl Trial<'_> {
    pub(super) fn run(&self, meter: &Meter) -> Result<Result<Tested, TrialFlaw>> {
        let Trial { target, formula, fitted, .. } = *self;
        let first = self.rule(&fitted[0].rules);
        let held_out = self.held_out(meter)?;
        let counterexamples = self.counterexamples(&held_out, meter)?;
        if let Some(group) = counterexamples.first() {
            let (rule, flaw) = (self.rule(&group.rules), Flaw::WrongAt(group.list[0].clone()));
            return Ok(Err(TrialFlaw { rule, flaw, counterexamples }));
        }

        let mut attack =
            Attack::new(first.rules(), Some(&formula.expr), target.regressions.clone(), meter)?;
        for group in fitted.iter().chain(&held_out) {
            attack.note_examples(&group.rules, &group.list, meter)?;
        }
        for rules in self.attacked(&attack)? {
            let is_own = |group: &&Examples| group.rules.width == rules.width;
            let searched = fitted
                .iter()
                .chain(&held_out)
                .filter(is_own)
                .filter_map(|group| group.complete_to.clone());
            let allowance =
                if target.rules.is_some() { policy::ATTACK } else { policy::ATTACK_PER_LENGTH };
            let rule = self.rule(&rules);
            if let Some(flaw) =
                attack.run(&rule, &searched.max().unwrap_or_default(), allowance, meter)?
            {
                return Ok(Err(TrialFlaw::new(rule, flaw)));
            }
        }

        let gap = match (attack.gap_in_formula(), &target.rules) {
            (Some(gap), _) => Some(gap),
            (None, Some(_)) => attack.gap_in_rules(&first, meter)?,
            (None, None) => attack.gap_in_rules_of_any_length(&first, meter)?,
        };
        let tested = self.tested(&held_out, &attack);
        let all = tested.searched.plus(tested.attacked);
        let has_predicted = all.total().saturating_sub(smallest(fitted).total()) >= LEAST_PREDICTED;
        let is_thin = !(has_predicted || self.is_plain_for_few(&tested, meter)?)
            || bits_of_evidence(all).max(surprises(fitted)) < BITS_PER_SIZE * formula.size
            || (target.rules.is_none() && attack.longest < self.longest_needed(meter)?);
        Ok(match gap {
            Some(flaw) => Err(TrialFlaw::new(first, flaw)),
            None if is_thin => Err(TrialFlaw::new(first, Flaw::TooLittleEvidence(all))),
            None => Ok(tested),
        })
    }

    /// For a game whose one number starts a large position, so that search gets to only a few.
    fn is_plain_for_few(&self, tested: &Tested, meter: &Meter) -> Result<bool> {
        let (rules, Reach::Box(most)) = (&self.fitted[0].rules, &tested.reach) else {
            return Ok(false);
        };
        let mut constants = Constants::default();
        constants.add(&self.formula.expr, meter)?;
        Ok(rules.has_starting_values()
            && self.target.coverage != Coverage::Play
            && tested.searched.total() >= POSITIONS_PER_SIZE * self.formula.size
            && constants.0.iter().all(|constant| constant * &Int::of(BEYOND_CONSTANTS) <= *most))
    }

    /// Tests must go beyond the lengths whose smallest positions were fitted, unless the limits do not.
    fn longest_needed(&self, meter: &Meter) -> Result<usize> {
        let game = &self.target.game;
        let sizes = Sizes::new(game.problem(), game.any_rules(), meter)?;
        let is_limited = self.target.coverage == Coverage::Limits;
        let longest =
            if is_limited { sizes.of(Quantity::Length).up_to(usize::MAX).1 } else { usize::MAX };
        Ok(longest.min(FITTED_LENGTHS + 1))
    }

    fn counterexamples(&self, groups: &[Examples], meter: &Meter) -> Result<Vec<Examples>> {
        let mut found = Vec::new();
        for Examples { rules, list, .. } in groups {
            let mut wrong = Examples::none(rules.clone());
            for example in list {
                if wrong.list.len() < COUNTEREXAMPLES_KEPT
                    && !Point::from(example).is_fitted_by(rules, &self.formula.expr, meter)?
                {
                    wrong.push(example.clone(), meter)?;
                }
            }
            found.extend((!wrong.list.is_empty()).then_some(wrong));
        }
        Ok(found)
    }

    fn rule(&self, rules: &Arc<Rules>) -> Arc<Rule> {
        self.target.rule(rules.clone(), &self.formula.expr)
    }

    fn held_out(&self, meter: &Meter) -> Result<Vec<Examples>> {
        let mut groups = self.next_smallest(meter)?;
        // A formula that is tested against the rules at any size needs less of search.
        let is_thorough =
            self.fitted[0].rules.has_starting_values() || self.fitted[0].rules.splits();
        groups.extend(self.target.survey(self.seed, is_thorough, meter)?);
        groups.retain(|group| group.rules.length.is_none_or(|length| length >= self.least_length));
        Ok(groups)
    }

    /// Examples of larger boxes, which hold the fitted ones, and of longer arrays.
    fn next_smallest(&self, meter: &Meter) -> Result<Vec<Examples>> {
        if let Some(rules) = &self.target.rules {
            let starts = self.fitted[0].list.len()
                / if self.target.coverage == Coverage::Play { 2 } else { 1 };
            let wanted = HELD_OUT_FACTOR * starts;
            return Ok(vec![self.target.examples(rules.clone(), wanted, true, meter)?]);
        }
        let mut groups = Vec::new();
        for length in self.least_length..=FITTED_LENGTHS + 2 {
            let wanted = if length <= FITTED_LENGTHS {
                HELD_OUT_FACTOR * EXAMPLES_PER_LENGTH
            } else {
                HELD_OUT_PER_LENGTH
            };
            let rules = self.target.game.rules_of_length(length)?;
            let examples = self.target.examples(rules, wanted, true, meter).unless_faulty()?;
            groups.extend(examples.filter(|examples| !examples.list.is_empty()));
        }
        Ok(groups)
    }

    /// The rules at each length that is attacked.
    fn attacked(&self, attack: &Attack) -> Result<Vec<Arc<Rules>>> {
        if let Some(rules) = &self.target.rules {
            return Ok(vec![rules.clone()]);
        }
        let mut lengths: BTreeSet<usize> =
            (self.least_length..=ATTACKED_LENGTHS).chain(LONGER_LENGTHS).collect();
        let constants = attack
            .constants()
            .filter_map(Int::index)
            .filter(|&constant| constant <= LONGEST_ATTACKED);
        for constant in constants.rev().take(2) {
            lengths.extend((0..3).flat_map(|more| [constant + more, 2 * constant + more]));
        }
        // An earlier formula may have failed at the longest fitted length, and this one may only have patched that.
        let longest = self.fitted.iter().filter_map(|group| group.rules.length).max().unwrap_or(0);
        lengths.extend([longest + 2, 2 * longest]);
        lengths
            .range(self.least_length..)
            .map(|&length| self.target.game.rules_of_length(length))
            .collect()
    }

    fn tested(&self, held_out: &[Examples], attack: &Attack) -> Tested {
        let (reach, searched) = match (&self.target.rules, held_out) {
            (Some(_), [larger, ..]) => {
                let larger = if larger.list.len() >= self.fitted[0].list.len() {
                    larger
                } else {
                    &self.fitted[0]
                };
                (Reach::Box(larger.complete_to.clone().unwrap_or_default()), larger.tally())
            }
            _ => {
                // Each larger box holds the fitted one, so only those are counted.
                let boxes = || held_out.iter().filter(|group| group.complete_to.is_some());
                let searched = boxes().filter_map(|group| group.rules.length).collect();

                (Reach::Lengths { searched, longest: attack.longest }, smallest(held_out))
            }
        };
        let drawn = held_out.iter().filter(|group| group.complete_to.is_none());
        let attacked = drawn.fold(attack.tally, |sum, group| sum.plus(group.tally()));
        Tested { reach, searched, attacked, largest: attack.largest.clone() }
    }
}
