//! A whole game: which positions exist, which have stopped, and every move.

use super::expressions::Members;
use super::{Encoder, Scope, Truth, Value, slot_track, too_intricate};
use crate::automata::{Numeration, Sentence, Track};
use crate::budget::Meter;
use crate::language::model::{Choice, Expr, Items, Move, Part, Rules};
use crate::language::operator::{Binary, Fold, Unary};
use crate::{Int, Outcome, Result};
use std::sync::Arc;

const MOST_TEMPLATES: usize = 4096;

pub(crate) struct Encoding {
    pub(crate) rules: Arc<Rules>,
    pub(crate) numeration: Numeration,
    /// The state meets every `require`.
    pub(crate) exists: Truth,
    /// Each `win if` and `lose if`, where it is the first that matches.
    pub(crate) stops: Vec<(Outcome, Truth)>,
    /// The state exists and has not stopped.
    pub(crate) playing: Truth,
    pub(crate) templates: Vec<Template>,
    /// Each way in which a stop or a move may fail to evaluate, at a state that exists.
    pub(crate) hazards: Vec<(Sentence, String)>,
    serial: u32,
}

/// A kind of move, with some of its choices fixed. Each move of the game belongs to exactly one.
pub(crate) struct Template {
    pub(crate) kind: usize,
    /// How each number is chosen, in order.
    pub(crate) picks: Vec<Pick>,
    pub(crate) legal: Truth,
    /// Each part's state and number of copies.
    pub(crate) parts: Vec<(Vec<Value>, Value)>,
}

#[derive(Clone)]
pub(crate) enum Pick {
    Fixed(Int),
    /// The member of a set with this index.
    Member(usize),
    OnTrack(Track),
    /// The start of the range, plus the number on the track.
    Offset(Track),
}

impl Template {
    pub(crate) fn tracks(&self) -> Vec<Track> {
        let track = |pick: &Pick| {
            if let Pick::OnTrack(track) | Pick::Offset(track) = pick { Some(*track) } else { None }
        };
        self.picks.iter().filter_map(track).collect()
    }
}

/// A template with only its first choices made.
#[derive(Clone)]
struct Draft {
    scope: Scope,
    picks: Vec<Pick>,
    conditions: Vec<Truth>,
}

impl Encoding {
    pub(crate) fn new(rules: &Arc<Rules>, numeration: Numeration, meter: &Meter) -> Result<Self> {
        let mut encoder = Encoder::new(numeration, rules.width, meter)?;
        let exists = encoder.exists(rules)?;
        // A state at which `require` itself fails is no position; for a move's result it is a hazard below.
        encoder.hazards.clear();
        encoder.assume(&exists);
        let (mut playing, mut stops, mut hazards, mut templates) =
            (exists.clone(), Vec::new(), Vec::new(), Vec::new());
        let mut collect = |encoder: &mut Encoder, of: &str| {
            hazards.extend(
                encoder
                    .hazards
                    .drain(..)
                    .map(|(reached, what)| (reached, format!("{of} may {what}"))),
            );
        };
        for (outcome, clause) in &rules.stops {
            let holds = encoder.truth(&clause.expr)?;
            stops.push((*outcome, playing.and(&holds)));
            playing = playing.and(&holds.not());
            encoder.admit(&playing.may)?;
            encoder.assume(&holds.not());
            collect(&mut encoder, &format!("`{outcome} if`"));
        }
        let outside = encoder.scope.clone();
        for (index, kind) in rules.moves.iter().enumerate() {
            let mut drafts =
                vec![Draft { scope: outside.clone(), picks: Vec::new(), conditions: Vec::new() }];
            for choice in &kind.choices {
                drafts = encoder.choose(rules, kind, choice, drafts)?;
            }
            for draft in drafts {
                templates.extend(encoder.finish(rules, index, draft)?);
            }
            collect(&mut encoder, &format!("move `{}`", kind.name));
            if templates.len() > MOST_TEMPLATES {
                return Err(too_intricate());
            }
        }
        Ok(Self {
            rules: rules.clone(),
            numeration,
            exists,
            stops,
            playing,
            templates,
            hazards,
            serial: encoder.serial,
        })
    }

    /// An encoder whose new tracks differ from all those here.
    pub(crate) fn encoder<'a>(&self, meter: &'a Meter) -> Result<Encoder<'a>> {
        Ok(Encoder {
            serial: self.serial,
            ..Encoder::new(self.numeration, self.rules.width, meter)?
        })
    }
}

/// Whether a choice is used where only a constant can be expressed well.
fn wants_constant(kind: &Move, slot: usize) -> bool {
    let reads = |expr: &Expr| expr.reads(&(slot..slot + 1));
    let delicate = |expr: &Expr| match expr {
        Expr::Element(_, index) => reads(index),
        Expr::Unary(op, operand) => {
            !matches!(op, Unary::Neg | Unary::Not | Unary::Abs) && reads(operand)
        }
        Expr::Binary(Binary::Mul, both) => {
            !both.iter().any(|side| matches!(side, Expr::Const(_))) && reads(expr)
        }
        Expr::Binary(Binary::Div | Binary::Mod | Binary::Shl | Binary::Shr, both) => {
            reads(&both[1])
        }
        Expr::Binary(Binary::Pow | Binary::Divides, _) | Expr::Fold(Fold::Gcd, _) => reads(expr),
        Expr::Fold(_, Items::Each(_, loops)) => {
            loops.iter().flat_map(|each| each.domain.expressions()).any(reads)
        }
        _ => false,
    };
    kind.shaping_expressions().into_iter().any(reads)
        || kind.expressions().iter().any(|expr| expr.contains(&delicate))
}

impl Encoder<'_> {
    /// Whether the state in the slots meets every `require`.
    pub(crate) fn exists(&mut self, rules: &Rules) -> Result<Truth> {
        let all = rules.requires.iter().map(|clause| clause.expr.clone()).collect();
        self.truth(&Expr::Fold(Fold::All, Items::List(all)))
    }

    fn choose(
        &mut self,
        rules: &Rules,
        kind: &Move,
        choice: &Choice,
        drafts: Vec<Draft>,
    ) -> Result<Vec<Draft>> {
        let eager = wants_constant(kind, choice.slot);
        let (mut done, crowded) = (Vec::new(), drafts.len() > 16);
        for draft in drafts {
            let Some((index, loops)) = &choice.elements else {
                done.extend(self.options(
                    choice,
                    draft,
                    if eager {
                        1024
                    } else if crowded {
                        1
                    } else {
                        4
                    },
                    None,
                    None,
                )?);
                continue;
            };
            self.scope = draft.scope.clone();
            let mut rows: Vec<(Int, Vec<Value>)> = Vec::new();
            self.each(loops, &mut |this| {
                let index = this.value(index)?.as_constant().cloned().ok_or_else(too_intricate)?;
                let faulty = index.is_negative() || rows.iter().any(|row| row.0 == index);
                this.hazard(&faulty.into(), "choose an element twice, or at a negative index")?;
                rows.push((
                    index,
                    loops.iter().map(|each| this.scope.slots[each.slot].clone()).collect(),
                ));
                if rows.len() > super::WIDEST { Err(too_intricate()) } else { Ok(()) }
            })?;
            let mut partial = vec![draft];
            partial[0].scope.chosen.push((choice.slot, Vec::new()));
            let array = rules.variables.iter().find(|variable| variable.is_array);
            for (index, values) in &rows {
                let near = array
                    .zip(index.index())
                    .and_then(|(array, index)| array.slots.clone().nth(index))
                    .map(slot_track);
                for mut draft in std::mem::take(&mut partial) {
                    self.scope = draft.scope;
                    loops
                        .iter()
                        .zip(values)
                        .for_each(|(each, value)| self.set(each.slot, value.clone()));
                    draft.scope = std::mem::take(&mut self.scope);
                    let most = if eager {
                        16
                    } else if rows.len() <= 6 {
                        2
                    } else {
                        1
                    };
                    partial.extend(self.options(choice, draft, most, Some(index), near)?);
                }
                if done.len() + partial.len() > MOST_TEMPLATES {
                    return Err(too_intricate());
                }
            }
            done.extend(partial);
        }
        if done.len() > MOST_TEMPLATES { Err(too_intricate()) } else { Ok(done) }
    }

    /// The ways to choose one more number. Up to `most` constants are taken one by one.
    fn options(
        &mut self,
        choice: &Choice,
        draft: Draft,
        most: usize,
        element: Option<&Int>,
        near: Option<Track>,
    ) -> Result<Vec<Draft>> {
        self.scope = draft.scope.clone();
        let members = self.members(&choice.domain)?;
        let mut options: Vec<(Pick, Value, Truth)> = Vec::new();
        match (members.constants(most), &members) {
            (Some(constants), _) => options.extend(
                constants.into_iter().map(|c| (Pick::Fixed(c.clone()), c.into(), true.into())),
            ),
            (None, Members::Range(first, last)) => {
                let (track, offset, value, within) = self.ranging(first, last, near)?;
                options.push((
                    if offset { Pick::Offset(track) } else { Pick::OnTrack(track) },
                    value,
                    within,
                ));
            }
            (None, Members::Set(all))
                if all.iter().all(|member| member.natural && member.as_constant().is_some()) =>
            {
                let track = self.fresh(near)?;
                options.push((
                    Pick::OnTrack(track),
                    track.into(),
                    self.is_among(&track.into(), &members)?,
                ));
            }
            (None, Members::Set(all)) => {
                for (index, member) in all.iter().enumerate() {
                    let repeated = self.is_among(member, &Members::Set(all[..index].to_vec()))?;
                    let pick =
                        member.as_constant().cloned().map_or(Pick::Member(index), Pick::Fixed);
                    options.push((pick, member.clone(), repeated.not()));
                }
            }
        }
        let mut drafts = Vec::new();
        for (pick, value, within) in options {
            self.scope = draft.scope.clone();
            self.lease.add(64 * (self.scope.slots.len() + draft.picks.len()), self.meter)?;
            self.admit(&within.may)?;
            self.assume(&within);
            match (element, self.scope.chosen.last_mut()) {
                (Some(index), Some((_, elements))) => elements.push((index.clone(), value)),
                _ => self.set(choice.slot, value),
            }
            let (picks, conditions) =
                ([&draft.picks[..], &[pick]].concat(), [&draft.conditions[..], &[within]].concat());
            drafts.push(Draft { scope: std::mem::take(&mut self.scope), picks, conditions });
        }
        Ok(drafts)
    }

    /// `None` for a template that is plainly never legal.
    fn finish(&mut self, rules: &Rules, index: usize, draft: Draft) -> Result<Option<Template>> {
        let (kind, Draft { scope, picks, mut conditions }) = (&rules.moves[index], draft);
        self.scope = scope;
        let mut demand = |this: &mut Self, condition: Truth| {
            this.assume(&condition);
            conditions.push(condition);
        };
        if let Some(guard) = &kind.guard {
            let holds = self.truth(&guard.expr)?;
            if holds.may.is(false) {
                return Ok(None);
            }
            demand(self, holds);
        }
        let parts =
            kind.parts.iter().map(|part| self.part(rules, part)).collect::<Result<Vec<_>>>()?;
        for (state, copies) in &parts {
            demand(
                self,
                copies.is_zero().or(&Truth::any(state.iter().map(Value::is_negative)).not()),
            );
        }
        for (state, copies) in &parts {
            let natural = state.iter().map(|number| number.clone().natural_if(true)).collect();
            let exists = self.assuming(&copies.is_zero().not(), |this| {
                this.at(natural, |this| this.exists(rules))
            })?;
            demand(self, copies.is_zero().or(&exists));
        }
        let legal = Truth::all(conditions);
        Ok((!legal.may.is(false)).then_some(Template { kind: index, picks, legal, parts }))
    }

    fn part(&mut self, rules: &Rules, part: &Part) -> Result<(Vec<Value>, Value)> {
        let mut state = self.scope.slots[..rules.width].to_vec();
        let mut assigned = vec![Truth::from(false); rules.width];
        for assignment in &part.assignments {
            self.each(&assignment.loops, &mut |this| {
                let index = assignment
                    .index
                    .as_ref()
                    .map_or(Ok(Int::ZERO.into()), |index| this.value(index))?;
                let which = this.which(&index, (0..assignment.slots.len()).map(Int::from))?;
                let value = this.value(&assignment.value)?;
                for (slot, here) in
                    assignment.slots.clone().zip(which).filter(|(_, here)| !here.may.is(false))
                {
                    this.hazard(&assigned[slot].and(&here), "assign to one place twice")?;
                    assigned[slot] = assigned[slot].or(&here);
                    this.admit(&assigned[slot].may)?;
                    state[slot] = this
                        .select(vec![(here.not(), state[slot].clone()), (here, value.clone())])?;
                }
                Ok(())
            })?;
        }
        let copies =
            part.copies.as_ref().map_or(Ok(Int::ONE.into()), |copies| self.value(copies))?;
        self.hazard(&copies.is_negative(), "make a negative number of copies")?;
        Ok((state, copies))
    }
}
