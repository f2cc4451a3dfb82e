//! That a game on an array ends, at every length. With that, the theorem follows.

use super::{EveryLength, slot};
use crate::closure::member;
use crate::termination::Ranking;
use crate::{
    Evidence, Failure, Invariants, Measure, Objection, Obligation, Order, SummaryProof, Theorem,
};
use automata::Sentence;
use base::Result;
use logic::{Number, Truth, slot_track};

impl EveryLength<'_> {
    /// That a move leaves the array shorter, or else lower in an order.
    fn is_lower(&mut self, order: Order, after: &[Number]) -> Result<Truth> {
        let places = self.window.places;
        let encoder = &mut self.encoder;
        let mut change =
            |variable: usize| encoder.plus_times(&after[variable], -1, &slot(variable).into());
        let [first, second] = [change(places.elements[0])?, change(places.elements[1])?];
        let is_shorter = change(places.whole(0))?.is_negative();
        let leads = |a: &Number, b: &Number| a.is_negative().or(&a.is_zero().and(&b.is_negative()));
        let [index, other_index] = places.indices.map(slot);
        let first_leads = Truth::from(match order {
            Order::Sum => {
                return Ok(is_shorter.or(&encoder.plus_times(&first, 1, &second)?.is_negative()));
            }
            Order::FromFront => Sentence::below(&index, &other_index),
            Order::FromBack => Sentence::below(&other_index, &index),
        });
        let in_turn = [
            first_leads.and(&leads(&first, &second)),
            first_leads.not().and(&leads(&second, &first)),
        ];
        Ok(is_shorter.or(&Truth::any(in_turn)))
    }

    /// That the game ends: by measures of the whole, and then by the array itself.
    fn check_end(
        &mut self,
        invariants: &Invariants,
        met: &mut Vec<Obligation>,
    ) -> Result<Result<(Vec<Measure>, Order), Objection>> {
        let premises = self.premises(&invariants.summaries);
        let mut termination = Ranking::new(&self.encoding, |case| premises[case].clone());
        let places = self.window.places;
        let mut of_whole = self.beside_numbers(&self.wholes());
        of_whole.retain(|track| *track != slot_track(places.length));
        for measure in &invariants.ranking {
            let mut weighed =
                measure.weights.iter().enumerate().filter(|(_, weight)| **weight != 0);
            if weighed
                .all(|(at, _)| at < self.window.rules.width && of_whole.contains(&slot_track(at)))
            {
                termination.extend(measure, &self.encoding, &mut self.checker, self.meter)?;
            }
        }
        // Sorting keeps only the sum.
        let is_sorted = self.rule.rules().variables[places.elements[0]].is_sorted;
        let orders = [Order::Sum, Order::FromFront, Order::FromBack];
        let mut objection = Failure::Malformed.into();
        for &order in &orders[..if is_sorted { 1 } else { 3 }] {
            let endless = termination.remaining_unless(|after| self.is_lower(order, after))?;
            let mut ends = Vec::new();
            let Some(found) = self.checker.meet_all(endless, &mut ends, self.meter)? else {
                met.extend(termination.met.into_iter().chain(ends));
                return Ok(Ok((termination.ranking, order)));
            };
            objection = found;
        }
        Ok(Err(objection))
    }

    /// The theorem, if the invariants bear the formula out. An objection speaks of the window.
    pub fn conclude(&mut self, mut invariants: Invariants) -> Result<Result<Theorem, Objection>> {
        let Invariants { summaries, idle, partner, .. } = &invariants;
        let mut obligations = match self.check_summaries(summaries)? {
            Ok(met) => met,
            Err(objection) => return Ok(Err(objection)),
        };
        let closure = self.idle_prefixes(summaries, *partner)?;
        for set in idle {
            if !self.fits(set, &closure)? {
                return Ok(Err(Failure::Malformed.into()));
            }
        }
        let is_idle = Sentence::all(idle.iter().map(|set| member(set, &closure.tracks)));
        let scan = [self.scan_obligation(summaries, is_idle)].into_iter();
        let scan = scan.chain(idle.iter().flat_map(|set| closure.obligations(set)));
        if let Some(objection) = self.checker.meet_all(scan, &mut obligations, self.meter)? {
            return Ok(Err(objection));
        }
        let order;
        (invariants.ranking, order) = match self.check_end(&invariants, &mut obligations)? {
            Ok(end) => end,
            Err(objection) => return Ok(Err(objection)),
        };
        let (window, least_length) = (self.window.clone(), self.least_length);
        let proof = SummaryProof { window, least_length, invariants, order, obligations };
        let theorem = Theorem::new(self.rule.clone(), Evidence::Summaries(proof));
        Ok(Ok(theorem.at_lengths_from(Some(least_length))))
    }
}
