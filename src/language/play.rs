//! Making a move that someone names, or saying which rule it breaks.

use super::model::{self, Choice, Rules};
use super::moves::Odometer;
use super::source::suggestion;
use super::successor::{Breach, Successor};
use super::{Env, Move, Position, Values};
use crate::budget::Meter;
use crate::input::quoted;
use crate::{Error, Int, Result};

impl Position {
    /// The move with this name and these choices in a part of the sum, counted from 0.
    /// The error for an illegal one says which rule it breaks.
    ///
    /// ```
    /// use nimwit::{Game, Int};
    ///
    /// let position = Game::builtin("one-to-three")?.position("10")?;
    /// let played = position.play(0, "take", &[Int::from(2)])?;
    /// assert_eq!(position.after(&played)?.parts(), [[Int::from(8)]]);
    /// assert!(position.play(0, "take", &[Int::from(4)]).is_err());
    /// # Ok::<(), nimwit::Error>(())
    /// ```
    pub fn play(&self, part: usize, name: &str, choices: &[Int]) -> Result<Move> {
        let state =
            self.parts.get(part).ok_or_else(|| Error::input("the position has no such part"))?;
        let (rules, meter, mut odometer) = (
            self.game.rules_of_width(state.len())?,
            self.game.reading_meter(),
            Odometer::default(),
        );
        odometer.env.load(state);
        if let Some(outcome) = rules.stop(&mut odometer.env, &meter)? {
            return Err(Error::input(format!("`{outcome} if` has stopped the game there")));
        }
        let names = rules.moves.iter().map(|kind| &*kind.name);
        let mut result = Err(Error::input(format!(
            "there is no move {}{}",
            quoted(name),
            suggestion(name, names)
        )));
        // Several kinds of move may share a name.
        for kind in rules.moves.iter().filter(|kind| kind.name == name) {
            result = result.or_else(|_| try_move(&rules, kind, choices, &mut odometer, &meter));
        }
        result.map(|played| Move { part, ..played })
    }
}

fn usage(kind: &model::Move) -> String {
    let each = |choice: &Choice| {
        format!(" {}{}", choice.name, if choice.elements.is_some() { "[0] ..." } else { "" })
    };
    kind.name.clone() + &kind.choices.iter().map(each).collect::<String>()
}

impl super::Game {
    /// How each kind of move is written: its name, then its choices, as in `triple i x`.
    pub fn move_forms(&self) -> Vec<String> {
        self.any_rules().moves.iter().map(usage).collect()
    }
}

fn try_move(
    rules: &Rules,
    kind: &model::Move,
    choices: &[Int],
    odometer: &mut Odometer,
    meter: &Meter,
) -> Result<Move> {
    let (mut given, mut to) = (choices.iter(), Successor::default());
    let pick = |choice: &Choice, values: &Values, _: &mut Env| match (given.next(), values) {
        (Some(value), _) if !values.holds(value) => Err(Error::input(format!(
            "{} is {}, but {}",
            choice.name,
            value.brief(),
            allowed(values)
        ))),
        (value, _) => Ok(value.cloned()),
    };
    if !odometer.force(kind, pick, meter)? || given.next().is_some() {
        return Err(Error::input(format!("write it as `{}`", usage(kind))));
    }
    let rule = |clause: &model::Clause| {
        rules.source.slice(clause.span).split_whitespace().collect::<Vec<_>>().join(" ")
    };
    let cause = match to
        .play(rules, kind, &mut odometer.env, meter)
        .map_err(|error| odometer.locate(rules, kind, error))?
    {
        None => return Ok(Move::new(&kind.name, odometer.chosen(kind), &to)),
        Some(Breach::Guard(guard)) => format!("it breaks the condition `{}`", rule(guard)),
        Some(Breach::Negative(slot)) => format!("it would make {} negative", rules.slot_name(slot)),
        Some(Breach::Require(clause)) => format!("its result breaks `require {}`", rule(clause)),
    };
    Err(Error::input(cause))
}

fn allowed(values: &Values) -> String {
    match values {
        Values::Range { next, last } if next <= last => {
            format!("it must be in {}..={}", next.brief(), last.brief())
        }
        Values::List(members, _) if !members.is_empty() => {
            format!("it must be in {{{}}}", model::brief_list(members))
        }
        _ => "no value is allowed here".to_owned(),
    }
}
