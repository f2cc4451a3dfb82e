//! Skips the stretches of a wide domain that hold no legal move.
//!
//! A stretch is skipped only where intervals show that every choice in it is illegal, and that none
//! is an error.

use super::eval::{Env, element_at};
use super::interval::Interval;
use super::model::{Array, Domain, Expr, Items, Loop, Move, Rules};
use super::operator::{Binary, Fold};
use crate::budget::Meter;
use crate::{Int, Result};

/// Longer loops are not worth following.
const LONGEST_LOOP: usize = 4096;

/// The first value in `next..=last` that may be legal, or one past `last`, for the number chosen
/// at `at` (a choice and its element), with the earlier ones as in `env`.
pub(super) fn next_possible(
    rules: &Rules,
    kind: &Move,
    env: &Env,
    at: (usize, usize),
    (next, last): (&Int, &Int),
    meter: &Meter,
) -> Result<Int> {
    let barren = |from: &Int, to: &Int| -> Result<bool> {
        meter.tick(50 + rules.width + to.words())?;
        let mut ranges =
            Ranges::new(env.slots.iter().cloned().map(Interval::point).collect(), meter);
        let stretch = Interval::new(from.clone(), to.clone());
        Ok(ranges.surely_illegal(rules, kind, env, at, stretch) == Some(true))
    };
    if barren(next, last)? {
        return Ok(last + &Int::ONE);
    }
    // Gallop while that works, then close in.
    let (mut next, mut step, mut growing) = (next.clone(), Int::of(4), true);
    while next <= *last && !step.is_zero() {
        let end = (&next + &(&step - &Int::ONE)).min(last.clone());
        if barren(&next, &end)? {
            next = &end + &Int::ONE;
        } else {
            growing = false;
        }
        step = if growing { step.shifted_left(1) } else { step.shifted_right(1) };
    }
    Ok(next)
}

/// An [`Env`] of intervals. `None` from a method means that something may fail, or is unknown.
struct Ranges<'a> {
    slots: Vec<Interval>,
    chosen: Vec<(usize, Vec<(Int, Interval)>)>,
    meter: &'a Meter,
}

impl<'a> Ranges<'a> {
    fn new(slots: Vec<Interval>, meter: &'a Meter) -> Self {
        Self { slots, chosen: Vec::new(), meter }
    }

    fn set(&mut self, slot: usize, range: Interval) {
        self.slots.resize(self.slots.len().max(slot + 1), Interval::point(Int::ZERO));
        self.slots[slot] = range;
    }

    fn surely_illegal(
        &mut self,
        rules: &Rules,
        kind: &Move,
        env: &Env,
        at: (usize, usize),
        stretch: Interval,
    ) -> Option<bool> {
        for (number, choice) in kind.choices.iter().enumerate() {
            let range_of =
                |this: &mut Self, element: usize, fixed: Option<&Int>| match (number, element)
                    .cmp(&at)
                {
                    std::cmp::Ordering::Less => fixed.cloned().map(Interval::point),
                    std::cmp::Ordering::Equal => Some(stretch.clone()),
                    std::cmp::Ordering::Greater => this.hull(&choice.domain),
                };
            let Some((index, loops)) = &choice.elements else {
                let range = range_of(self, 0, env.slots.get(choice.slot))?;
                if range.low > range.high {
                    return Some(true);
                }
                self.set(choice.slot, range);
                continue;
            };
            self.chosen.push((choice.slot, Vec::new()));
            self.each(loops, &mut |this| {
                let index = this.range(index)?.only().filter(|index| !index.is_negative())?.clone();
                let so_far = &this.chosen.last()?.1;
                let element = element_at(so_far, &index).is_none().then_some(so_far.len())?;
                let range =
                    range_of(this, element, env.elements(choice.slot).get(element).map(|e| &e.1))?;
                (range.low <= range.high).then_some(())?;
                this.chosen.last_mut()?.1.push((index, range));
                Some(())
            })?;
        }
        if let Some(guard) = &kind.guard
            && self.range(&guard.expr)?.is_false()
        {
            return Some(true);
        }
        self.surely_illegal_result(rules, kind)
    }

    fn surely_illegal_result(&mut self, rules: &Rules, kind: &Move) -> Option<bool> {
        let (mut negative, mut broken, mut requires_sound) = (false, false, true);
        for part in &kind.parts {
            let mut state = self.slots[..rules.width].to_vec();
            let mut assigned = vec![false; rules.width];
            for assignment in &part.assignments {
                self.each(&assignment.loops, &mut |this| {
                    let index = assignment
                        .index
                        .as_ref()
                        .map_or(Some(0), |i| this.range(i)?.only()?.index())?;
                    let slot = assignment.slots.clone().nth(index)?;
                    state[slot] = this.range(&assignment.value)?;
                    (!std::mem::replace(&mut assigned[slot], true)).then_some(())
                })?;
            }
            let copies =
                part.copies.as_ref().map_or(Some(Interval::point(Int::ONE)), |c| self.range(c))?;
            let present = !copies.from(0)?.is_zero();
            negative |= present && state.iter().any(Interval::is_negative);
            let mut after = Ranges::new(state, self.meter);
            for clause in &rules.requires {
                match after.range(&clause.expr) {
                    Some(holds) => broken |= requires_sound && present && holds.is_false(),
                    None => requires_sound = false,
                }
            }
        }
        Some(negative || broken)
    }

    /// The least interval around a domain. Its ends are crossed if the domain is surely empty.
    fn hull(&mut self, domain: &Domain) -> Option<Interval> {
        match domain {
            Domain::Range(first, last) => {
                Some(Interval { low: self.range(first)?.low, high: self.range(last)?.high })
            }
            Domain::Constants(members) => {
                Some(Interval::new(members.first()?.clone(), members.last()?.clone()))
            }
            Domain::Set(members) => {
                members.iter().map(|m| self.range(m)).reduce(|a, b| Some(a?.hull(b?)))?
            }
        }
    }

    fn each(
        &mut self,
        loops: &[Loop],
        body: &mut dyn FnMut(&mut Self) -> Option<()>,
    ) -> Option<()> {
        let Some((outer, inner)) = loops.split_first() else { return body(self) };
        let members: Vec<Int> = match &outer.domain {
            Domain::Range(first, last) => {
                let (first, last) =
                    (self.range(first)?.only()?.small()?, self.range(last)?.only()?.small()?);
                (first..=last).take(LONGEST_LOOP + 1).map(Int::of).collect()
            }
            Domain::Constants(members) => members.to_vec(),
            Domain::Set(_) => return None,
        };
        self.meter.tick(members.len()).ok().filter(|()| members.len() <= LONGEST_LOOP)?;
        members.into_iter().try_for_each(|member| {
            self.set(outer.slot, Interval::point(member));
            self.each(inner, body)
        })
    }

    fn array(&self, array: &Array) -> Option<Vec<(Int, Interval)>> {
        match array {
            Array::State(slots) => {
                self.meter.tick(slots.len()).ok()?;
                Some(
                    (0usize..)
                        .map(Int::from)
                        .zip(self.slots[slots.clone()].iter().cloned())
                        .collect(),
                )
            }
            Array::Chosen(slot) => {
                Some(self.chosen.iter().find(|array| array.0 == *slot)?.1.clone())
            }
        }
    }

    fn range(&mut self, expr: &Expr) -> Option<Interval> {
        let meter = self.meter;
        meter.tick(4).ok()?;
        match expr {
            Expr::Const(value) => Some(Interval::point(value.clone())),
            Expr::Slot(slot) => self.slots.get(*slot).cloned(),
            Expr::Element(array, index) => {
                let index = self.range(index)?;
                let (first, last) = (index.low.finite()?.index()?, index.high.finite()?.index()?);
                let elements = self.array(array)?;
                let mut each =
                    (first..=last).map(|index| element_at(&elements, &index.into()).cloned());
                let first = each.next()??;
                each.try_fold(first, |hull, next| Some(hull.hull(next?)))
            }
            Expr::Unary(op, operand) => self.range(operand)?.unary(*op, meter),
            Expr::Binary(op, both) => {
                self.range(&both[0])?.binary(*op, &self.range(&both[1])?, meter)
            }
            Expr::Chain(first, links) => {
                let (mut left, mut all) = (self.range(first)?, Interval::condition(true, true));
                for (op, right) in links {
                    let right = self.range(right)?;
                    all = all.min(left.binary(*op, &right, meter)?);
                    left = right;
                }
                Some(all)
            }
            Expr::In(member, domain) => self.membership(member, domain),
            Expr::If(parts) => match self.range(&parts[0])? {
                condition if condition.is_true() => self.range(&parts[1]),
                condition if condition.is_false() => self.range(&parts[2]),
                _ => Some(self.range(&parts[1])?.hull(self.range(&parts[2])?)),
            },
            Expr::Fold(fold, items) => self.fold(*fold, items),
        }
    }

    #[inline(never)]
    fn membership(&mut self, member: &Expr, domain: &Domain) -> Option<Interval> {
        let (member, meter) = (self.range(member)?, self.meter);
        let members = match domain {
            Domain::Range(first, last) => {
                let above = member.binary(Binary::Ge, &self.range(first)?, meter)?;
                return Some(above.min(member.binary(Binary::Le, &self.range(last)?, meter)?));
            }
            Domain::Constants(members) => members.iter().cloned().map(Interval::point).collect(),
            Domain::Set(members) => {
                members.iter().map(|m| self.range(m)).collect::<Option<Vec<_>>>()?
            }
        };
        meter.tick(members.len()).ok()?;
        let none = Interval::condition(false, false);
        members
            .iter()
            .try_fold(none, |any, next| Some(any.max(member.binary(Binary::Eq, next, meter)?)))
    }

    #[inline(never)]
    fn fold(&mut self, fold: Fold, items: &Items) -> Option<Interval> {
        let mut ranges = Vec::new();
        let mut take = |this: &mut Self, item: &Expr| {
            // After a value that settles `and` or `or`, the rest are never evaluated.
            if !ranges.last().and_then(Interval::only).is_some_and(|last| fold.stops_at(last)) {
                ranges.push(this.range(item)?);
            }
            (ranges.len() <= LONGEST_LOOP).then_some(())
        };
        match items {
            Items::List(items) => items.iter().try_for_each(|item| take(self, item))?,
            Items::Each(item, loops) => self.each(loops, &mut |this| take(this, item))?,
            Items::Array(array) => {
                ranges.extend(self.array(array)?.into_iter().map(|element| element.1))
            }
        }
        let mut all = fold.of_nothing().map(Interval::point).into_iter().chain(ranges);
        let first = all.next()?;
        all.try_fold(first, |so_far, next| match fold {
            Fold::Sum | Fold::Count => so_far.binary(Binary::Add, &next, self.meter),
            Fold::Len => so_far.binary(Binary::Add, &Interval::point(Int::ONE), self.meter),
            Fold::Xor => so_far.binary(Binary::BitXor, &next, self.meter),
            Fold::Min | Fold::All => Some(so_far.min(next)),
            Fold::Max | Fold::Any => Some(so_far.max(next)),
            Fold::Gcd => (so_far.from(0).and(next.from(0)).is_some())
                .then(|| so_far.hull(next).hull(Interval::point(Int::ZERO))),
        })
    }
}
