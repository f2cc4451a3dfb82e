//! Finds the lines of a kind of move, by writing its expressions out for each of its earlier choices.

use super::lines::{Line, Sloped, Term};
use crate::Int;
use crate::budget::Meter;
use crate::language::model::{Array, Domain, Expr, Items, Loop, Move, Rules};
use crate::language::{Env, element_at};

const MOST_LINES: usize = 512;
/// The most turns of loops that are written out.
const MOST_TURNS: usize = 20_000;

/// Writes expressions out with some slots known, and their loops unrolled.
#[derive(Clone, Default)]
struct Unroller {
    known: Vec<(usize, Int)>,
    arrays: Vec<(usize, Vec<(Int, Int)>)>,
    picks: Vec<Int>,
    turns: usize,
}

impl Unroller {
    fn constant(&mut self, expr: &Expr, meter: &Meter) -> Option<Int> {
        if let Expr::Const(constant) = self.unroll(expr, meter)? { Some(constant) } else { None }
    }

    fn members(&mut self, domain: &Domain, meter: &Meter) -> Option<Vec<Int>> {
        match domain {
            Domain::Constants(members) => Some(members.to_vec()),
            Domain::Range(first, last) => Some(
                (self.constant(first, meter)?.small()?..=self.constant(last, meter)?.small()?)
                    .take(MOST_LINES + 1)
                    .map(Int::of)
                    .collect(),
            ),
            Domain::Set(_) => None,
        }
        .filter(|members| members.len() <= MOST_LINES)
    }

    fn each(
        &mut self,
        loops: &[Loop],
        meter: &Meter,
        body: &mut dyn FnMut(&mut Self) -> Option<()>,
    ) -> Option<()> {
        let Some((outer, inner)) = loops.split_first() else { return body(self) };
        self.members(&outer.domain, meter)?.into_iter().try_for_each(|member| {
            self.turns = Some(self.turns + 1).filter(|&turns| turns <= MOST_TURNS)?;
            self.known.push((outer.slot, member));
            self.each(inner, meter, body)?;
            self.known.pop().map(drop)
        })
    }

    fn elements(&self, array: &Array) -> Option<Vec<(Int, Expr)>> {
        Some(match array {
            Array::State(slots) => {
                (0usize..).map(Int::from).zip(slots.clone().map(Expr::Slot)).collect()
            }
            Array::Chosen(slot) => self
                .arrays
                .iter()
                .find(|own| own.0 == *slot)?
                .1
                .iter()
                .map(|(at, value)| (at.clone(), Expr::Const(value.clone())))
                .collect(),
        })
    }

    fn unroll(&mut self, expr: &Expr, meter: &Meter) -> Option<Expr> {
        meter.tick(4).ok()?;
        let unrolled = match expr {
            Expr::Const(_) => return Some(expr.clone()),
            Expr::Slot(slot) => {
                return Some(
                    self.known
                        .iter()
                        .rfind(|own| own.0 == *slot)
                        .map_or(expr.clone(), |own| Expr::Const(own.1.clone())),
                );
            }
            Expr::Element(array, index) => {
                return element_at(&self.elements(array)?, &self.constant(index, meter)?).cloned();
            }
            Expr::Unary(op, operand) => Expr::Unary(*op, self.unroll(operand, meter)?.into()),
            Expr::Binary(op, both) => {
                Expr::binary(*op, self.unroll(&both[0], meter)?, self.unroll(&both[1], meter)?)
            }
            Expr::Chain(first, links) => Expr::Chain(
                self.unroll(first, meter)?.into(),
                links
                    .iter()
                    .map(|(op, right)| Some((*op, self.unroll(right, meter)?)))
                    .collect::<Option<_>>()?,
            ),
            Expr::In(member, domain) => Expr::In(
                self.unroll(member, meter)?.into(),
                Domain::Constants(self.members(domain, meter)?.into()).into(),
            ),
            Expr::If(parts) => match self.unroll(&parts[0], meter)? {
                Expr::Const(holds) => {
                    return self.unroll(&parts[if holds.is_zero() { 2 } else { 1 }], meter);
                }
                condition => Expr::If(
                    [condition, self.unroll(&parts[1], meter)?, self.unroll(&parts[2], meter)?]
                        .into(),
                ),
            },
            Expr::Fold(fold, items) => {
                let mut all = Vec::new();
                let mut take = |this: &mut Self, item: &Expr| {
                    this.unroll(item, meter).map(|item| all.push(item))
                };
                match items {
                    Items::List(items) => items.iter().try_for_each(|item| take(self, item))?,
                    Items::Each(item, loops) => {
                        self.each(loops, meter, &mut |this| take(this, item))?
                    }
                    Items::Array(array) => {
                        all.extend(self.elements(array)?.into_iter().map(|element| element.1))
                    }
                }
                Expr::Fold(*fold, Items::List(all))
            }
        };
        if unrolled.reads(&(0..usize::MAX)) {
            Some(unrolled)
        } else {
            Env::default().value(&unrolled, meter).ok().map(Expr::Const)
        }
    }

    /// An unrolled expression that is never an error.
    fn safe(&mut self, expr: &Expr, meter: &Meter) -> Option<Expr> {
        self.unroll(expr, meter).filter(|expr| !expr.may_fail())
    }

    /// `Some(None)` for a line that is plainly never legal.
    fn line(
        &mut self,
        rules: &Rules,
        kind: &Move,
        last: Option<(usize, &Domain)>,
        meter: &Meter,
    ) -> Option<Option<Line>> {
        let (mut line, x) = (
            Line { picks: self.picks.clone(), has_x: last.is_some(), ..Line::default() },
            last.map_or(usize::MAX - 1, |last| last.0),
        );
        let ends = match last {
            Some((_, Domain::Range(first, last))) => {
                Some((self.safe(first, meter)?, self.safe(last, meter)?))
            }
            Some(_) => return None,
            None => None,
        };
        let guard = kind
            .guard
            .as_ref()
            .map_or(Some(Expr::Const(Int::ONE)), |guard| self.safe(&guard.expr, meter))?;
        if guard == Expr::Const(Int::ZERO) {
            return Some(None);
        }
        for part in &kind.parts {
            let mut state: Vec<Option<Sloped>> = vec![None; rules.width];
            for assignment in &part.assignments {
                self.each(&assignment.loops, meter, &mut |this| {
                    let index = assignment
                        .index
                        .as_ref()
                        .map_or(Some(0), |index| this.constant(index, meter)?.index())?;
                    let value = Sloped::lead(
                        &this.safe(&assignment.value, meter)?,
                        &Expr::Const(Int::ZERO),
                        0,
                        x,
                    )?;
                    state[assignment.slots.clone().nth(index)?]
                        .replace(value)
                        .is_none()
                        .then_some(())
                })?;
            }
            let kept = |slot| Sloped { base: Term::slot(slot), slope: 0 };
            let state: Vec<_> = state
                .into_iter()
                .enumerate()
                .map(|(slot, value)| value.unwrap_or(kept(slot)))
                .collect();
            line.limits.extend(
                state
                    .iter()
                    .enumerate()
                    .filter(|(slot, value)| **value != kept(*slot))
                    .map(|(_, value)| value.clone()),
            );
            line.parts.push(part.copies.is_none().then_some(state)?);
        }
        if let Some((first, last)) = ends {
            line.limit(&first, 0, &Expr::Slot(x), x)?;
            line.limit(&Expr::Slot(x), 0, &last, x)?;
        }
        guard.conjuncts().iter().try_for_each(|condition| line.condition(condition, x))?;
        Some(Some(line))
    }
}

/// A kind of move as lines, in the order of its choices, if it is of that sort.
pub(crate) fn lines_of(rules: &Rules, kind: &Move, meter: &Meter) -> Option<Vec<Line>> {
    // A short constant range is taken value by value only if it is not linear.
    let last = kind
        .choices
        .last()
        .filter(|last| last.elements.is_none() && matches!(last.domain, Domain::Range(..)));
    last.and_then(|last| lines_with(rules, kind, Some((last.slot, &last.domain)), meter))
        .or_else(|| lines_with(rules, kind, None, meter))
}

fn lines_with(
    rules: &Rules,
    kind: &Move,
    last: Option<(usize, &Domain)>,
    meter: &Meter,
) -> Option<Vec<Line>> {
    let mut drafts = vec![Unroller::default()];
    for choice in &kind.choices[..kind.choices.len() - usize::from(last.is_some())] {
        let mut longer = Vec::new();
        for mut draft in drafts {
            // Each number to choose, with its index in an array, and the values that it may have.
            let mut numbers = Vec::new();
            match &choice.elements {
                None => numbers.push((None, draft.members(&choice.domain, meter)?)),
                Some((index, loops)) => {
                    draft.each(loops, meter, &mut |this| {
                        let index = this
                            .constant(index, meter)
                            .filter(|index| *index == numbers.len().into())?;
                        this.members(&choice.domain, meter)
                            .map(|members| numbers.push((Some(index), members)))
                    })?;
                    draft.arrays.push((choice.slot, Vec::new()));
                }
            }
            let mut own = vec![draft];
            for (index, members) in numbers {
                (longer.len() + own.len() * members.len() <= MOST_LINES).then_some(())?;
                let with = |draft: &Unroller, member: &Int| {
                    let mut draft = draft.clone();
                    draft.picks.push(member.clone());
                    match (&index, draft.arrays.last_mut()) {
                        (Some(index), Some(array)) => array.1.push((index.clone(), member.clone())),
                        _ => draft.known.push((choice.slot, member.clone())),
                    }
                    draft
                };
                own = own
                    .iter()
                    .flat_map(|draft| members.iter().map(|member| with(draft, member)))
                    .collect();
            }
            longer.extend(own);
        }
        drafts = longer;
    }
    drafts
        .into_iter()
        .map(|mut draft| draft.line(rules, kind, last, meter))
        .collect::<Option<Vec<_>>>()
        .map(|lines| lines.into_iter().flatten().collect())
}
