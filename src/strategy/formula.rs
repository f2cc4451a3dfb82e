//! A rule that is an expression over the given variables.

use crate::automata::{Automaton, Numeration, Sentence};
use crate::budget::Meter;
use crate::kernel::Candidate;
use crate::language::model::{Clause, Expr, Rules};
use crate::language::operator::Binary;
use crate::language::{Env, Type};
use crate::logic::{slot_track, slot_tracks};
use crate::{Error, ErrorKind, Game, Int, Result};
use std::sync::Arc;

/// The Grundy value of a starting position, or whether it is won.
#[derive(Clone)]
pub(crate) struct Formula {
    pub(crate) text: String,
    pub(crate) expr: Expr,
    pub(crate) grundy: bool,
}

impl Formula {
    /// Messages call the text by `name`.
    pub(crate) fn read(
        game: &Game,
        rules: &Rules,
        name: &str,
        text: &str,
        grundy: bool,
        meter: &Meter,
    ) -> Result<Self> {
        let expr = game.expression(
            rules,
            name,
            text,
            if grundy { Type::Number } else { Type::Truth },
            meter,
        )?;
        Ok(Self { text: text.to_owned(), expr, grundy })
    }

    pub(crate) fn evaluate(&self, state: &[Int], meter: &Meter) -> Result<Int> {
        meter.tick(state.len())?;
        let mut env = Env::default();
        env.load(state);
        env.value(&self.expr, meter)
    }

    /// Where a guessed formula fails, the fault is not the user's.
    pub(super) fn value(&self, state: &[Int], meter: &Meter) -> Result<Int> {
        let none = || Error::unsettled(format!("the formula `{}` gives no value here", self.text));
        match self.evaluate(state, meter) {
            Err(error) if error.kind() == ErrorKind::Input => Err(none()),
            Ok(value) if value.is_negative() => Err(none()),
            result => result,
        }
    }

    /// The game in which only moves to `target` are legal, so that wide domains are narrowed to them.
    pub(super) fn only_moves_to(&self, rules: &Arc<Rules>, target: &Int) -> Result<Arc<Rules>> {
        if rules.has_starting_values() {
            return Err(Error::unsettled("the formula speaks only of starting positions"));
        }
        let mut narrowed = Rules::clone(rules);
        let expr = Expr::binary(Binary::Eq, self.expr.clone(), Expr::Const(target.clone()));
        narrowed
            .requires
            .extend((!rules.splits()).then_some(Clause { expr, span: Default::default() }));
        Ok(Arc::new(narrowed))
    }

    /// The formula as an automaton over whole states, if it has an exact one in base 2.
    pub(crate) fn candidate(&self, rules: &Rules, meter: &Meter) -> Result<Option<Candidate>> {
        if rules.has_starting_values() {
            return Ok(None);
        }
        let mut starting = super::Starting::new(rules, Numeration::BINARY, None, None, meter)?;
        let value = starting.encoder.value(&self.expr)?;
        let target = if self.grundy { slot_track(rules.width).into() } else { Default::default() };
        let holds = starting.inside.and(&value.satisfies(|form| Sentence::equal(form, &target)));
        if !value.is_exact() {
            return Ok(None);
        }
        let every_track = Automaton::everything(
            Numeration::BINARY,
            slot_tracks(rules.width + usize::from(self.grundy)),
            meter,
        )?;
        Ok(Some(Candidate {
            set: starting.compile(&holds.may)?.and(&every_track, meter)?.into(),
            grundy: self.grundy,
        }))
    }
}
