//! Claims that follow from a theorem: advice on how to win, and a period.

use super::{Form, Repetition, Statement, SymbolicRegion, Theorem};
use automata::{Compiler, Sentence};
use base::budget::Meter;
use base::{Int, Question, Result};
use logic::{Encoding, Number, Truth, slot_track, slot_tracks};
use rules::operator::Binary;
use rules::{Advice, Bounds};
use std::sync::Arc;

/// What came of trying to derive a claim.
pub enum Corollary {
    Holds(Theorem),
    /// A state at which it may be false.
    Doubtful(Vec<Int>),
    Undecided,
}

impl Theorem {
    /// That from each won start of a region, unless the game is over, some legal move follows the
    /// advice, and each one that does leaves a lost position.
    pub fn bears_out(&self, advice: &Advice, bounds: &Bounds, meter: &Meter) -> Result<Corollary> {
        let rules = self.rule().rules();
        let Some((_, predicate)) =
            SymbolicRegion::of_rule(self.rule(), Question::Outcome, bounds, meter)?
        else {
            return Ok(Corollary::Undecided);
        };
        let numeration = predicate.numeration();
        let advised = predicate.encoding(&Arc::new(advice.followed_in(rules)), meter)?;
        let mut encoder = advised.encoder(meter)?;
        let state: Vec<Number> = slot_tracks(rules.width).into_iter().map(Number::from).collect();
        let mut asked = vec![
            advised.playing.clone(),
            encoder.is_start(rules)?,
            predicate.loses(&state, &mut encoder)?.not(),
        ];
        asked.extend(
            bounds.condition.as_ref().map(|condition| encoder.truth(condition)).transpose()?,
        );
        for (most, &slot) in
            bounds.most.iter().flat_map(|most| rules.given.iter().map(move |slot| (most, slot)))
        {
            asked.push(encoder.compare(Binary::Le, &state[slot], &most.clone().into())?);
        }
        if predicate.question() == Question::Grundy {
            asked.push(Number::from(slot_track(rules.width)).is_zero());
        }
        let has_move = |encoding: &Encoding| {
            Truth::any(encoding.templates.iter().map(|it| it.legal.for_some(&it.tracks())))
        };
        let can_move = if rules.misere {
            has_move(&Encoding::new(rules, numeration, meter)?)
        } else {
            true.into()
        };
        let mut failures = vec![can_move.and(&has_move(&advised).not()).may];
        for (template, wins) in
            advised.templates.iter().zip(predicate.reaches(&advised, &mut encoder)?)
        {
            failures.push(template.legal.and(&wins.not()).for_some(&template.tracks()).may);
        }
        failures.extend(advised.hazards.iter().map(|(reached, ..)| reached.clone()));
        let asked = Truth::all(asked).may.and(&encoder.facts_of_divisions());
        let faults = encoder.hazards.iter().map(|(reached, _)| reached.clone());
        let mut compiler = Compiler::new(numeration);
        for failure in failures.iter().map(|failure| asked.and(failure)).chain(faults) {
            if let Some(state) =
                compiler.compile(&failure, meter)?.witness_on(&slot_tracks(rules.width), meter)?
            {
                return Ok(Corollary::Doubtful(state));
            }
        }
        Ok(Corollary::Holds(self.implying(Statement::Advice(advice.clone(), bounds.clone()))))
    }

    /// In a game whose state is any one number, that the answer to a question repeats.
    pub fn repeats(
        &self,
        claimed: Repetition,
        question: Question,
        meter: &Meter,
    ) -> Result<Corollary> {
        let (rule, rules) = (self.rule(), self.rule().rules());
        let is_plain =
            !rules.has_starting_values() && rules.requires.is_empty() && rules.length.is_none();
        if rules.width != 1 || !is_plain || rule.is_narrowed() {
            return Ok(Corollary::Undecided);
        }
        let holds = || Corollary::Holds(self.implying(Statement::Period(claimed, question)));
        if let Form::Period(values) = rule.form()
            && let Some(known) = values.repetition()
        {
            // Past both preperiods, each side of the claim has the known period.
            let value = |heap: Int| rule.value(&[heap], question, meter);
            for offset in 0..known.preperiod.saturating_sub(claimed.preperiod) + known.period {
                let heap = &Int::from(claimed.preperiod) + &offset.into();
                if value(heap.clone())? != value(&heap + &claimed.period.into())? {
                    return Ok(Corollary::Doubtful(vec![heap]));
                }
            }
            return Ok(holds());
        }
        let Some(predicate) = rule.predicate(question, meter)? else {
            return Ok(Corollary::Undecided);
        };
        let encoding = Encoding::new(rules, predicate.numeration(), meter)?;
        let mut encoder = encoding.encoder(meter)?;
        let heap = [Number::from(slot_track(0))];
        let later =
            [encoder.arithmetic(Binary::Add, &heap[0], &Int::from(claimed.period).into())?];
        let differs = match question {
            Question::Outcome => predicate
                .loses(&heap, &mut encoder)?
                .agrees(&predicate.loses(&later, &mut encoder)?)
                .not(),
            Question::Grundy => {
                let [before, after] =
                    [predicate.value(&heap, &mut encoder)?, predicate.value(&later, &mut encoder)?];
                encoder.compare(Binary::Ne, &before, &after)?
            }
        };
        let is_late =
            Sentence::at_most(&Int::from(claimed.preperiod).into(), &slot_track(0).into());
        let set =
            Compiler::new(predicate.numeration()).compile(&is_late.and(&differs.may), meter)?;
        Ok(set.witness_on(&slot_tracks(1), meter)?.map_or_else(holds, Corollary::Doubtful))
    }
}
