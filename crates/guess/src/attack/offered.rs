//! Move coverage: which kinds of move the tested positions have offered.

use super::Flaw;
use super::local::{LocalResult, examine};
use automata::{Compiler, Numeration, Sentence};
use base::budget::{Meter, Work};
use base::error::Recover;
use base::{Int, Result};
use kernel::{Rule, Scope};
use logic::{Encoding, slot_tracks};
use rules::{Rules, StartingStates};
use rustc_hash::FxHashSet;
use std::sync::Arc;
use strategy::Walk;

/// By kind of move.
pub(super) struct MoveCoverage(Vec<bool>);

impl MoveCoverage {
    pub(super) fn none(rules: &Rules) -> Self {
        Self(vec![false; rules.moves.len()])
    }

    pub(super) fn missing(&self) -> impl Iterator<Item = usize> + use<> {
        (0..self.0.len()).filter(|&kind| !self.0[kind]).collect::<Vec<_>>().into_iter()
    }

    pub(super) fn mark(&mut self, kinds: &[usize]) {
        kinds.iter().for_each(|&kind| self.0[kind] = true);
    }

    /// Looks for each missing kind at one state, for a while.
    pub(super) fn mark_at(
        &mut self,
        rules: &Arc<Rules>,
        state: &[Int],
        allowance: Work,
        meter: &Meter,
    ) -> Result<()> {
        meter.tick(self.0.len() / 8)?;
        for kind in self.missing() {
            let has_move = || {
                let mut walk = Walk::new(rules.clone(), state, meter)?;
                walk.keep_only(kind);
                walk.advance(|_| Ok(true), meter)
            };
            self.0[kind] = meter.attempt(allowance, has_move).unless_faulty()? == Some(Some(true));
        }
        Ok(())
    }

    /// Looks for the missing kinds at some searched states, and at all that play reaches from them.
    pub(super) fn mark_below<'a>(
        &mut self,
        rules: &Arc<Rules>,
        roots: impl Iterator<Item = &'a [Int]>,
        meter: &Meter,
    ) -> Result<()> {
        let mut waiting: Vec<Vec<Int>> = roots.map(<[Int]>::to_vec).collect();
        let mut seen = FxHashSet::default();
        let mut missing = self.missing().count();
        let explore = || {
            while let Some(state) = waiting.pop().filter(|_| missing > 0) {
                let mut walk = Walk::new(rules.clone(), &state, meter)?;
                while walk.advance(|_| Ok(true), meter)? {
                    if let Some(kind) = walk.kind().filter(|&kind| !self.0[kind]) {
                        self.0[kind] = true;
                        missing -= 1;
                    }
                    for (part, _) in walk.result().parts() {
                        meter.tick(8 + part.len())?;
                        meter.afford(2 * seen.len() * (48 + size_of_val(part)))?;
                        if seen.insert(part.to_vec()) {
                            waiting.push(part.to_vec());
                        }
                    }
                }
            }
            Ok(())
        };
        meter.attempt(policy::UNOFFERED_MOVES, explore).unless_faulty().map(drop)
    }

    /// Looks for the missing kinds at the starting positions of a searched box.
    pub(super) fn mark_in_box(
        &mut self,
        rules: &Arc<Rules>,
        most: &Int,
        meter: &Meter,
    ) -> Result<()> {
        let explore = || {
            let mut states = StartingStates::new(rules.clone(), most, None, meter)?;
            while let Some(state) = states.next(meter)?.filter(|_| self.0.contains(&false)) {
                self.mark_at(rules, state, policy::ONE_PROBE, meter)?;
            }
            Ok(())
        };
        meter.attempt(policy::UNOFFERED_MOVES, explore).unless_faulty().map(drop)
    }

    /// Has automata show that each missing kind is never legal, or else tests the rule where it starts.
    pub(super) fn seek_the_rest(&mut self, rule: &Rule, meter: &Meter) -> Result<Option<Flaw>> {
        let Some(first) = self.missing().next() else { return Ok(None) };
        let encode = || Encoding::new(rule.rules(), Numeration::BINARY, meter);
        let Some(encoding) = meter.attempt(policy::UNOFFERED_MOVES, encode)? else {
            return Ok(Some(Flaw::MoveUntested(first)));
        };
        for kind in self.missing() {
            match meter.attempt(policy::UNOFFERED_MOVES, || where_legal(&encoding, kind, meter))? {
                Some(None) => continue,
                Some(Some(state)) if matches!(rule.scope(), Scope::EveryState) => {
                    match examine(rule, &state, meter)? {
                        LocalResult::Wrong => return Ok(Some(Flaw::BreaksRules(state))),
                        LocalResult::Untestable => {}
                        _ => self.mark_at(rule.rules(), &state, policy::ONE_PROBE, meter)?,
                    }
                }
                _ => {}
            }
            if !self.0[kind] {
                return Ok(Some(Flaw::MoveUntested(kind)));
            }
        }
        Ok(None)
    }
}

/// A small state at which a kind of move may be legal. `None` if it never is.
fn where_legal(encoding: &Encoding, kind: usize, meter: &Meter) -> Result<Option<Vec<Int>>> {
    let templates = encoding.templates.iter().filter(|template| template.kind == kind);
    let legal =
        Sentence::any(templates.map(|template| template.legal.for_some(&template.tracks()).may));
    let set =
        Compiler::new(encoding.numeration).compile(&encoding.playing.may.and(&legal), meter)?;
    set.witness_on(&slot_tracks(encoding.rules.width), meter)
}
