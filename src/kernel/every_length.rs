//! Proves a formula for every length of an array, by induction on its window.
//!
//! That no move joins two lost positions is a statement about a window, whose rest has the summary
//! of some array. That some move wins is shown by a scan. Call an element *idle* if no move wins
//! on it, alone or with one earlier element. Idle elements must be unable to add up to a summary
//! that needs a winning move.

use super::checker::Checker;
use super::closure::{Closure, member};
use super::induction::{can_be_inductive, is_set};
use super::obligations::{Demands, hazards};
use super::termination::Descent;
use super::{
    Claim, Evidence, Failure, Measure, Objection, Obligation, Rule, Scope, Theorem, Window,
};
use crate::automata::{Automaton, Linear, Numeration, Sentence, Track};
use crate::budget::Meter;
use crate::language::operator::Binary;
use crate::language::{Expr, Rules};
use crate::logic::{Encoder, Encoding, Number, Site, Truth, slot_track};
use crate::{Int, Question, Result};
use std::sync::Arc;

/// The earlier element that the scan tries each one with.
#[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Partner {
    Previous,
    Greatest,
}

/// How a move lowers the array, if it keeps every measure and the length.
#[derive(Clone, Copy)]
pub(crate) enum Order {
    Sum,
    FromFront,
    FromBack,
}

/// All that has to be guessed. The sets are on the tracks of the first slots.
#[derive(Clone)]
pub(crate) struct Invariants {
    pub(crate) summaries: Arc<Automaton>,
    pub(crate) partner: Partner,
    /// Each is closed by itself, so small ones will do that say a little each.
    pub(crate) idle: Vec<Arc<Automaton>>,
    pub(crate) ranking: Vec<Measure>,
}

pub(crate) struct SummaryProof {
    pub(crate) window: Arc<Window>,
    pub(crate) least_length: usize,
    pub(crate) invariants: Invariants,
    pub(crate) order: Order,
    pub(crate) obligations: Vec<Obligation>,
}

/// The argument for one formula, short of its invariants.
pub(crate) struct EveryLength<'a> {
    rule: Arc<Rule>,
    window: Arc<Window>,
    least_length: usize,
    encoding: Arc<Encoding>,
    encoder: Encoder<'a>,
    demands: Demands,
    /// What holds of the numbers that no move changes.
    steady: Sentence,
    /// By the size of a window: that its elements and its rest make up the whole.
    links: [Sentence; 3],
    /// Where the scan puts the next partner, and each total of the next prefix.
    next_partner: Track,
    next_prefix: Vec<Track>,
    /// Under the misère ending: whether a prefix may have a legal move, and the same of the next.
    has_move: [Track; 2],
    checker: Checker,
    meter: &'a Meter,
}

fn slot(variable: usize) -> Linear {
    slot_track(variable).into()
}

fn ascending(tracks: impl IntoIterator<Item = Track>) -> Vec<Track> {
    let mut tracks: Vec<_> = tracks.into_iter().collect();
    tracks.sort();
    tracks
}

impl<'a> EveryLength<'a> {
    /// For arrays of at least `least_length` elements. The rules may be at any length.
    pub(crate) fn new(
        rules: &Rules,
        formula: &Expr,
        least_length: usize,
        meter: &'a Meter,
    ) -> Result<Result<Self, Objection>> {
        let Some(window) = Window::new(rules, formula)? else {
            return Ok(Err(Failure::NoSummary.into()));
        };
        let claim = Claim::Formula(window.formula.clone(), window.rules.layout.clone());
        // Play must not leave the lengths that are spoken of.
        if !can_be_inductive(rules, claim.question()) || (rules.resizes && least_length > 0) {
            return Ok(Err(Failure::Malformed.into()));
        }
        let encoding = Arc::new(claim.encoding(&window.rules, meter)?);
        let mut encoder = encoding.encoder(meter)?;
        // What the demands assume of the whole must not be assumed of its parts.
        let demands = encoder.assuming(&true.into(), |it| Demands::new(&claim, &encoding, it))?;
        let conditions = rules.requires.iter().flat_map(|clause| clause.expr.conjuncts());
        let steady = Expr::all(conditions.filter(|it| rules.is_steady(it)).cloned().collect());
        let steady = encoder.truth(&steady)?.may;

        let places = window.places;
        let mut beside = |variable: usize| encoder.fresh(Some(slot_track(variable)));
        let next_partner = beside(places.elements[1])?;
        let next_prefix = (0..window.totals.len()).map(|total| beside(places.rest(total)));
        let next_prefix = next_prefix.collect::<Result<_>>()?;
        let has_move = [encoder.fresh(None)?, encoder.fresh(None)?];
        let shortest = Arc::new(rules.at_length(least_length)?);
        let mut argument = Self {
            rule: Rule::formula(shortest, Scope::EveryState, formula.clone()).into(),
            window: window.into(),
            least_length,
            checker: Checker::new(&encoding),
            encoding,
            encoder,
            demands,
            steady,
            links: [true, true, true].map(Sentence::from),
            next_partner,
            next_prefix,
            has_move,
            meter,
        };
        for size in 1..=2 {
            argument.links[size] = argument.adds_up(size, &argument.wholes())?;
        }
        Ok(Ok(argument))
    }

    pub(crate) fn window(&self) -> &Window {
        &self.window
    }

    fn rests(&self) -> Vec<Track> {
        (0..self.window.totals.len()).map(|it| slot_track(self.window.places.rest(it))).collect()
    }

    fn wholes(&self) -> Vec<Track> {
        (0..self.window.totals.len()).map(|it| slot_track(self.window.places.whole(it))).collect()
    }

    /// The tracks of the game's own numbers and of the length, and then some more.
    fn beside_numbers(&self, more: &[Track]) -> Vec<Track> {
        let places = self.window.places;
        let numbers = (0..places.elements[1]).filter(|&variable| variable != places.elements[0]);
        ascending(numbers.chain([places.length]).map(slot_track).chain(more.iter().copied()))
    }

    /// That the rest and so many elements make the summary on these tracks.
    fn adds_up(&mut self, size: usize, tracks: &[Track]) -> Result<Sentence> {
        let (game, places) = (self.rule.rules(), self.window.places);
        let mut conditions = Vec::new();
        if game.variables[places.elements[0]].is_word {
            let letters = Int::from(game.alphabet.len()).into();
            conditions.extend(
                places.elements[..size].iter().map(|&it| Sentence::below(&slot(it), &letters)),
            );
        }
        for (total, &track) in self.window.summary_with(size).iter().zip(tracks) {
            let total = self.encoder.value(total)?;
            conditions.push(self.encoder.compare(Binary::Eq, &total, &track.into())?.may);
        }
        Ok(Sentence::all(conditions))
    }

    /// That every item has a value, and a natural one.
    fn item_obligation(&mut self) -> Result<Obligation> {
        self.encoder.hazards.clear();
        let mut faults = Vec::new();
        for total in &self.window.totals {
            let is_negative = total.item.clone().with(Binary::Lt, 0);
            faults
                .push(self.encoder.truth(&Expr::all(vec![total.filter.clone(), is_negative]))?.may);
        }
        faults.extend(self.encoder.hazards.drain(..).map(|(fault, _)| fault));
        let places = self.window.places;
        let is_index = Sentence::below(&slot(places.indices[0]), &slot(places.length));
        let premise =
            Sentence::all([self.steady.clone(), is_index, self.encoder.facts_of_divisions()]);
        Ok(Obligation::cautious(Failure::BadItem, premise.and(&Sentence::any(faults))))
    }

    fn is_empty(&self) -> Sentence {
        Sentence::all(
            self.rests().into_iter().map(|it| Sentence::equal(&it.into(), &Linear::default())),
        )
    }

    /// The summaries that some elements can have, at any indices.
    pub(crate) fn summaries(&self) -> Closure {
        let facts = self.encoder.facts_of_divisions();
        Closure {
            tracks: self.beside_numbers(&self.rests()),
            next: self.beside_numbers(&self.wholes()),
            start: self.is_empty(),
            step: Sentence::all([self.links[1].clone(), self.steady.clone(), facts]),
        }
    }

    /// What holds of the whole array.
    fn is_array(&self, summaries: &Arc<Automaton>) -> Sentence {
        let (places, least) = (self.window.places, Int::from(self.least_length).into());
        let mut items = self.window.totals.iter().flat_map(|total| [&total.filter, &total.item]);
        let reads_length = items.any(|item| item.reads_variable(|it| it == places.length));
        Sentence::all([
            member(summaries, &self.beside_numbers(&self.wholes())),
            Sentence::at_most(&least, &slot(places.whole(0))),
            if reads_length {
                Sentence::equal(&slot(places.length), &slot(places.whole(0)))
            } else {
                true.into()
            },
        ])
    }

    /// What holds of a window with so many elements. Where only some of it is used, the rest is soon quantified away.
    fn is_window(&self, size: usize, summaries: &Arc<Automaton>) -> Sentence {
        let places = self.window.places;
        let indices = places.indices[..size].iter();
        let mut conditions: Vec<_> =
            indices.map(|&index| Sentence::below(&slot(index), &slot(places.whole(0)))).collect();
        if size == 2 {
            conditions
                .push(Sentence::equal(&slot(places.indices[0]), &slot(places.indices[1])).not());
        }
        if size > 0 {
            conditions.extend([
                self.links[size].clone(),
                member(summaries, &self.beside_numbers(&self.rests())),
            ]);
        }
        Sentence::all(conditions)
    }

    /// By case, what holds wherever it is played.
    fn premises(&self, summaries: &Arc<Automaton>) -> Vec<Sentence> {
        let array = self.is_array(summaries).and(&self.encoder.facts_of_divisions());
        let by_size = [0, 1, 2].map(|size| array.and(&self.is_window(size, summaries)));
        self.window.cases.iter().map(|case| by_size[case.size()].clone()).collect()
    }

    /// That some move on a window of this size passes a test, which is given the index of its template.
    fn some_move(&self, size: usize, test: impl Fn(usize) -> Truth) -> Truth {
        let templates = self.encoding.templates.iter().enumerate();
        let of_size = templates.filter(|(_, it)| self.window.cases[it.kind].size() == size);
        Truth::any(of_size.map(|(index, template)| test(index).for_some(&template.tracks())))
    }

    /// That a window of this size has no move of the sort that is needed. Under the misère ending,
    /// a lost position needs some move too, of any sort.
    fn lacks_move(&self, size: usize) -> Sentence {
        let is_needed = |template: usize| {
            let legal = &self.encoding.templates[template].legal;
            self.demands.reaches[template].or(&self.needs_any_move().and(legal))
        };
        self.some_move(size, is_needed).not().may
    }

    fn needs_any_move(&self) -> Truth {
        self.demands.lost_in_play.and(&self.encoding.rules.misere.into())
    }

    /// That the whole needs a move, and has none that touches no element.
    fn needs_element(&self, summaries: &Arc<Automaton>) -> Sentence {
        let needs = self.demands.needs_move.or(&self.needs_any_move()).may;
        Sentence::all([
            self.is_array(summaries),
            needs,
            self.lacks_move(0),
            self.encoder.facts_of_divisions(),
        ])
    }

    /// For each whole that needs a move, the summaries of its prefixes of idle elements, with their
    /// partners. A prefix is on the tracks of the rest.
    pub(crate) fn idle_prefixes(
        &mut self,
        summaries: &Arc<Automaton>,
        partner: Partner,
    ) -> Result<Closure> {
        let places = self.window.places;
        let ([element, earlier], [index, earlier_index]) =
            (places.elements.map(slot), places.indices.map(slot));
        let mut step = vec![
            self.adds_up(1, &self.next_prefix.clone())?,
            Sentence::equal(&index, &slot(places.rest(0))),
        ];
        let is_idle = |size: usize| {
            let lacks = self.is_window(size, summaries).and(&self.lacks_move(size));
            self.encoder.for_some_state(&self.rests(), lacks)
        };
        step.extend([is_idle(1), self.encoder.facts_of_divisions()]);

        let mut whole = self.wholes();
        if self.rule.question() == Question::Grundy {
            whole.push(slot_track(self.window.rules.width));
        }
        let (mut tracks, mut next) =
            ([&whole[..], &self.rests()].concat(), [whole, self.next_prefix.clone()].concat());
        let mut start = self.needs_element(summaries).and(&self.is_empty());
        if self.window.cases.iter().any(|case| case.size() == 2) {
            let is_first = Sentence::equal(&index, &Linear::default());
            let (lies_so, takes_over) = match partner {
                Partner::Previous => {
                    (Sentence::equal(&earlier_index.offset(&Int::ONE), &index), true.into())
                }
                Partner::Greatest => {
                    (Sentence::below(&earlier_index, &index), Sentence::at_most(&earlier, &element))
                }
            };
            let is_idle_pair = self
                .encoder
                .for_some_state(&[slot_track(places.indices[1])], lies_so.and(&is_idle(2)));
            step.push(Sentence::any([is_first, is_idle_pair]));
            let becomes = |number: &Linear| Sentence::equal(&self.next_partner.into(), number);
            step.push(Sentence::any([
                takes_over.and(&becomes(&element)),
                takes_over.not().and(&becomes(&earlier)),
            ]));
            // The first element takes over from this 0, whichever partner is wanted.
            start = start.and(&Sentence::equal(&earlier, &Linear::default()));
            tracks.push(slot_track(places.elements[1]));
            next.push(self.next_partner);
        }
        if self.encoding.rules.misere {
            let [so_far, then] = self.has_move.map(Linear::from);
            let is_seen = self.may_move(summaries).and(&Sentence::equal(&then, &Int::ONE.into()));
            step.push(Sentence::any([Sentence::equal(&then, &so_far), is_seen]));
            start = start.and(&Sentence::equal(&so_far, &Linear::default()));
            tracks.push(self.has_move[0]);
            next.push(self.has_move[1]);
        }
        let (tracks, next) = (self.beside_numbers(&tracks), self.beside_numbers(&next));
        Ok(Closure { tracks, next, start, step: Sentence::all(step) })
    }

    fn is_legal(&self, size: usize) -> Sentence {
        self.some_move(size, |template| self.encoding.templates[template].legal.clone()).may
    }

    /// That some move may be legal on the first element, alone or with any other.
    fn may_move(&self, summaries: &Arc<Automaton>) -> Sentence {
        let places = self.window.places;
        let others =
            [self.rests(), [places.elements[1], places.indices[1]].map(slot_track).into()].concat();
        Sentence::any([1, 2].map(|size| {
            self.encoder
                .for_some_state(&others, self.is_window(size, summaries).and(&self.is_legal(size)))
        }))
    }

    /// That idle elements make up no whole that needs a move.
    fn scan_obligation(&self, summaries: &Arc<Automaton>, idle: Sentence) -> Obligation {
        let pairs = self.rests().into_iter().zip(self.wholes());
        let is_complete =
            pairs.map(|(prefix, whole)| Sentence::equal(&prefix.into(), &whole.into()));
        let mut conditions: Vec<_> = [idle].into_iter().chain(is_complete).collect();
        conditions.push(self.needs_element(summaries));
        // Under the misère ending, a won position is excused if it has no move.
        if self.encoding.rules.misere {
            let is_seen = Sentence::below(&Linear::default(), &self.has_move[0].into());
            conditions.push(Sentence::any([is_seen, self.is_legal(0), self.needs_any_move().may]));
        }
        let fails = Sentence::all(conditions);
        let prefix = self.rests();
        Obligation::cautious(self.demands.no_move.clone(), Sentence::exists(&prefix, fails))
    }

    /// Checks all that rests on the summaries alone, but for the end of the game.
    pub(crate) fn check_summaries(
        &mut self,
        summaries: &Arc<Automaton>,
    ) -> Result<Result<Vec<Obligation>, Objection>> {
        let closure = self.summaries();
        if !self.fits(summaries, &closure)? {
            return Ok(Err(Failure::Malformed.into()));
        }
        let mut all = vec![self.item_obligation()?];
        all.extend(closure.obligations(summaries));
        let array = self.is_array(summaries).and(&self.encoder.facts_of_divisions());
        let premises = self.premises(summaries);
        let Demands { at_states, of_moves, .. } = &self.demands;
        for obligation in at_states.iter().chain(of_moves).cloned().chain(hazards(&self.encoding)) {
            let premise = match obligation.failure {
                Failure::LostToLost(case)
                | Failure::KeepsValue(case)
                | Failure::Hazard(Site::Move(case), _) => &premises[case],
                _ => &array,
            };
            all.push(obligation.given(premise));
        }
        let mut met = Vec::new();
        Ok(self.checker.meet_all(all, &mut met, self.meter)?.map_or(Ok(met), Err))
    }

    fn fits(&self, set: &Automaton, closure: &Closure) -> Result<bool> {
        Ok(set.numeration == Numeration::BINARY && is_set(set, closure.tracks.len(), self.meter)?)
    }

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
        let mut descent = Descent::new(&self.encoding, |case| premises[case].clone());
        let places = self.window.places;
        let mut of_whole = self.beside_numbers(&self.wholes());
        of_whole.retain(|track| *track != slot_track(places.length));
        for measure in &invariants.ranking {
            let mut weighed =
                measure.weights.iter().enumerate().filter(|(_, weight)| **weight != 0);
            if weighed
                .all(|(at, _)| at < self.window.rules.width && of_whole.contains(&slot_track(at)))
            {
                descent.extend(measure, &self.encoding, &mut self.checker, self.meter)?;
            }
        }
        // Sorting keeps only the sum.
        let is_sorted = self.rule.rules().variables[places.elements[0]].is_sorted;
        let orders = [Order::Sum, Order::FromFront, Order::FromBack];
        let mut objection = Failure::Malformed.into();
        for &order in &orders[..if is_sorted { 1 } else { 3 }] {
            let endless = descent.remaining_unless(|after| self.is_lower(order, after))?;
            let mut ends = Vec::new();
            let Some(found) = self.checker.meet_all(endless, &mut ends, self.meter)? else {
                met.extend(descent.met.into_iter().chain(ends));
                return Ok(Ok((descent.ranking, order)));
            };
            objection = found;
        }
        Ok(Err(objection))
    }

    /// The theorem, if the invariants bear the formula out. An objection speaks of the window.
    pub(crate) fn conclude(
        &mut self,
        mut invariants: Invariants,
    ) -> Result<Result<Theorem, Objection>> {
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
        Ok(Ok(Theorem::new(self.rule.clone(), Evidence::Summaries(proof))))
    }
}
