//! The decision procedure for Büchi arithmetic: from a sentence to the automaton of the tuples that
//! satisfy it. Quantifiers are removed by bucket elimination, in minimum-degree order.

use super::automaton::{Automaton, ascending};
use super::diagram::Track;
use super::linear::Linear;
use super::logic::{Form, Sentence};
use super::numeration::Numeration;
use super::reversal::MsdFirst;
use base::Result;
use base::budget::Meter;
use base::error::Limit;
use base::{Int, OrderBy};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// The operations recurse once for each track.
const MOST_TRACKS: usize = 400;

const MOST_TRACKS_BACKWARDS: usize = 2;

/// The parts that `All` joins at the top, however they are nested.
fn conjuncts(sentence: &Sentence) -> Vec<&Sentence> {
    match sentence.form() {
        Form::All(parts) => parts.iter().flat_map(conjuncts).collect(),
        _ => vec![sentence],
    }
}

pub struct Compiler {
    numeration: Numeration,
    /// By identity. The sentence is kept so that its identity stays its own.
    compiled: FxHashMap<usize, (Sentence, Arc<Automaton>)>,
    /// By the form with its tracks renumbered, since the same few comparisons recur on many tracks.
    comparisons: FxHashMap<(Linear, bool), Automaton>,
    /// As `compiled`.
    backwards: FxHashMap<usize, (Sentence, MsdFirst)>,
}

impl Compiler {
    pub fn new(numeration: Numeration) -> Self {
        Self {
            numeration,
            compiled: FxHashMap::default(),
            comparisons: FxHashMap::default(),
            backwards: FxHashMap::default(),
        }
    }

    /// The numbers on some tracks of a short solution, if there is any.
    pub fn solution(
        &mut self,
        sentence: &Sentence,
        tracks: &[Track],
        meter: &Meter,
    ) -> Result<Option<Vec<Int>>> {
        // In a recurrence, that there are no two such numbers can take millions of states to read
        // from the lowest digit, and only hundreds from the highest.
        let is_recurrence = matches!(self.numeration, Numeration::Recurrence(..));
        let may_be_hard = is_recurrence && sentence.free().len() <= MOST_TRACKS_BACKWARDS;
        let is_hard = |part: &&Sentence| matches!(part.not().form(), Form::Exists(bound, _) if bound.len() == 2);
        let parts = if may_be_hard { conjuncts(sentence) } else { Vec::new() };
        let (hard, easy): (Vec<_>, Vec<_>) = parts.into_iter().partition(is_hard);
        if hard.is_empty() {
            return self.compile(sentence, meter)?.witness_on(tracks, meter);
        }
        let denied: Vec<_> = hard.into_iter().map(Sentence::not).collect();
        for claim in &denied {
            if let (Form::Exists(bound, body), false) =
                (claim.form(), self.backwards.contains_key(&claim.identity()))
            {
                let set = self.compile(body, meter)?.backwards(bound, meter)?;
                self.backwards.insert(claim.identity(), (claim.clone(), set));
            }
        }
        let well_formed = Automaton::everything(self.numeration, sentence.free().to_vec(), meter)?;
        let rest = self
            .compile(&Sentence::all(easy.into_iter().cloned()), meter)?
            .and(&well_formed, meter)?;
        let denied: Vec<_> =
            denied.iter().map(|claim| &self.backwards[&claim.identity()].1).collect();
        rest.backwards(&[], meter)?.witness_outside(&denied, tracks, meter)
    }

    /// The automaton may lack free tracks of the sentence, if they make no difference.
    pub fn compile(&mut self, sentence: &Sentence, meter: &Meter) -> Result<Arc<Automaton>> {
        meter.tick(30)?;
        if let Some((_, automaton)) = self.compiled.get(&sentence.identity()) {
            return Ok(automaton.clone());
        }
        if sentence.free().len() > MOST_TRACKS {
            return Err(Limit::TooManyTracks.into());
        }
        let automaton = match sentence.form() {
            Form::Not(inner) => Arc::new(self.compile(inner, meter)?.not(meter)?),
            Form::All(parts) => self.join(parts, true, meter)?,
            Form::Any(parts) => self.join(parts, false, meter)?,
            Form::Exists(bound, body) => self.eliminate(bound, body, meter)?,
            atom => {
                let automaton = self.atom(atom, meter)?;
                meter.tick(automaton.diagram.len() / 2)?;
                Arc::new(automaton)
            }
        };
        self.compiled.insert(sentence.identity(), (sentence.clone(), automaton.clone()));
        Ok(automaton)
    }

    // Not inlined, to keep the frames of the recursion in `compile` small.
    #[inline(never)]
    fn atom(&mut self, atom: &Form, meter: &Meter) -> Result<Automaton> {
        let binary = self.numeration == Numeration::BINARY;
        let automaton = match atom {
            Form::Constant(holds) => Some(Automaton::constant(self.numeration, *holds, meter)?),
            Form::Compare { form, equal } => {
                let terms = (0..).map(Track).zip(form.terms.values().cloned()).collect();
                let key = (Linear { terms, constant: form.constant.clone() }, *equal);
                if !self.comparisons.contains_key(&key) {
                    let automaton = Automaton::comparing(self.numeration, &key.0, *equal, meter)?;
                    self.comparisons.insert(key.clone(), automaton);
                }
                self.comparisons[&key].moved_to(&ascending(form.terms.keys().copied()))
            }
            Form::Bitwise(table, tracks) if binary => {
                Some(Automaton::bitwise(*table, *tracks, meter)?)
            }
            Form::Lowbit(tracks) if binary => Some(Automaton::lowbit(*tracks, meter)?),
            Form::Member(set, tracks) if set.numeration == self.numeration => set.moved_to(tracks),
            _ => None,
        };
        automaton.ok_or_else(|| Limit::NoRelation.into())
    }

    fn join(&mut self, parts: &[Sentence], all: bool, meter: &Meter) -> Result<Arc<Automaton>> {
        let mut joined: Option<Arc<Automaton>> = None;
        for part in parts {
            let next = self.compile(part, meter)?;
            let so_far = match joined {
                None => next,
                Some(so_far) if all => Arc::new(so_far.and(&next, meter)?),
                Some(so_far) => Arc::new(so_far.or(&next, meter)?),
            };
            if all && so_far.is_empty() {
                return Ok(so_far);
            }
            joined = Some(so_far);
        }
        match joined {
            Some(joined) => Ok(joined),
            None => Ok(Arc::new(Automaton::constant(self.numeration, all, meter)?)),
        }
    }

    /// Removes one track at a time, and joins only the conditions that mention it first.
    fn eliminate(
        &mut self,
        bound: &[Track],
        body: &Sentence,
        meter: &Meter,
    ) -> Result<Arc<Automaton>> {
        if let Form::Any(parts) = body.form() {
            let each: Vec<_> =
                parts.iter().map(|part| Sentence::exists(bound, part.clone())).collect();
            return self.join(&each, false, meter);
        }
        let mut open = vec![body];
        let mut factors = Vec::new();
        while let Some(sentence) = open.pop() {
            meter.tick(1)?;
            match sentence.form() {
                Form::All(parts) if sentence.free().iter().any(|track| bound.contains(track)) => {
                    open.extend(parts.iter().rev())
                }
                _ => factors.push(self.compile(sentence, meter)?.trimmed()),
            }
        }
        self.eliminate_from(bound.to_vec(), factors, meter)
    }

    #[inline(never)]
    fn eliminate_from(
        &self,
        mut bound: Vec<Track>,
        mut factors: Vec<Arc<Automaton>>,
        meter: &Meter,
    ) -> Result<Arc<Automaton>> {
        loop {
            // The track with the fewest neighbours goes first, which keeps the products narrow.
            let neighbours = |track: &Track| {
                let mentioning = factors.iter().filter(|factor| factor.tracks.contains(track));
                ascending(mentioning.flat_map(|factor| &factor.tracks).copied()).len()
            };
            meter.tick(bound.len() * factors.len())?;
            let Some(at) = (0..bound.len()).rev().min_by_key(|&at| neighbours(&bound[at])) else {
                return self.intersection(factors, meter);
            };
            let track = bound.remove(at);
            // A condition that adds no track joins in too, since it can only narrow the set.
            let mentioning = factors.iter().filter(|factor| factor.tracks.contains(&track));
            let near = ascending(mentioning.flat_map(|factor| &factor.tracks).copied());
            let is_chosen = |it: &Track| *it == track || bound.contains(it);
            let (mentioning, others) = factors.into_iter().partition(|factor| {
                factor.tracks.iter().all(|it| near.contains(it))
                    && factor.tracks.iter().any(is_chosen)
            });
            factors = others;
            let joined = self.intersection(mentioning, meter)?;
            factors.push(Arc::new(joined.project(&[track], meter)?).trimmed());
        }
    }

    /// Joins the smallest factors first.
    fn intersection(
        &self,
        mut factors: Vec<Arc<Automaton>>,
        meter: &Meter,
    ) -> Result<Arc<Automaton>> {
        factors.order_by(|factor| factor.states());
        let mut factors = factors.into_iter();
        let Some(mut joined) = factors.next() else {
            return Ok(Arc::new(Automaton::constant(self.numeration, true, meter)?));
        };
        for factor in factors {
            joined = Arc::new(joined.and(&factor, meter)?);
        }
        Ok(joined)
    }
}
