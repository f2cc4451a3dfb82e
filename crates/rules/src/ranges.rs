//! Evaluates expressions on intervals.

use super::data::Record;
use super::eval::{Env, element_at};
use super::expr::{Array, Domain, Expr, Items, Loop};
use super::interval::{End, Interval};
use super::layout::Layout;
use super::model::Rules;
use super::operator::{Binary, Fold};
use super::value::Datum;
use base::budget::Meter;
use base::{Int, Result};

/// Longer loops are not worth following.
const LONGEST_LOOP: usize = 4096;
const STEPS_PER_NODE: usize = 4;

/// An [`super::Env`] of intervals. `None` from a method means that something may fail, or is
/// unknown. It also stands for a spent budget, which the caller's next tick reports.
pub(super) struct Ranges<'a> {
    layout: &'a Layout,
    pub(super) slots: Vec<Interval>,
    /// By local, the indices and ranges of each array choice so far.
    pub(super) chosen: Vec<(usize, Vec<(Int, Interval)>)>,
    data: Option<&'a Record>,
    pub(super) meter: &'a Meter,
}

impl Rules {
    /// Whether intervals show that an expression has one value wherever no number is above `most`.
    /// It may read the choices of a kind of move.
    pub fn has_one_value(
        &self,
        expr: &Expr,
        kind: Option<usize>,
        most: Option<&Int>,
        meter: &Meter,
    ) -> bool {
        let high = most.cloned().map_or(End::Above, End::At);
        let slots = vec![Interval { low: End::At(Int::ZERO), high }; self.width];
        let mut ranges = Ranges::new(&self.layout, slots, meter);
        for choice in kind.iter().flat_map(|&kind| &self.moves[kind].choices) {
            let hull = choice.elements.is_none().then(|| ranges.hull(&choice.domain)).flatten();
            let Some(hull) = hull.filter(|hull| hull.low <= hull.high) else { return false };
            ranges.set(self.layout.local_slot(choice.local), hull);
        }
        ranges.range(expr).is_some_and(|it| it.only().is_some())
    }
}

impl<'a> Ranges<'a> {
    pub(super) fn new(layout: &'a Layout, slots: Vec<Interval>, meter: &'a Meter) -> Self {
        Self { layout, slots, chosen: Vec::new(), data: None, meter }
    }

    pub(super) fn of_points(env: &'a Env, meter: &'a Meter) -> Result<Self> {
        let Env { layout, slots, data, .. } = env;
        meter.tick(slots.len())?;
        // A move's result and an array's elements are copies of the same size.
        meter.afford(4 * size_of::<Interval>() * slots.len())?;
        let points = slots.iter().cloned().map(Interval::point).collect();
        Ok(Self { data: Some(data), ..Self::new(layout, points, meter) })
    }

    pub(super) fn set(&mut self, slot: usize, range: Interval) {
        self.slots.resize(self.slots.len().max(slot + 1), Interval::point(Int::ZERO));
        self.slots[slot] = range;
    }

    /// The least interval around a domain. Its ends are crossed if the domain is surely empty.
    pub(super) fn hull(&mut self, domain: &Domain) -> Option<Interval> {
        match domain {
            Domain::Range(first, last) => {
                Some(Interval { low: self.range(first)?.low, high: self.range(last)?.high })
            }
            Domain::Constants(members) => {
                Some(Interval::new(members.first()?.clone(), members.last()?.clone()))
            }
            Domain::Set(members) => self.ranges(members)?.into_iter().reduce(Interval::hull),
            Domain::List(list) => {
                let elements = self.array(&list.as_whole()?)?;
                elements.into_iter().map(|(_, range)| range).reduce(Interval::hull)
            }
            Domain::When(_) => None,
        }
    }

    fn ranges(&mut self, exprs: &[Expr]) -> Option<Vec<Interval>> {
        exprs.iter().map(|expr| self.range(expr)).collect()
    }

    /// Runs `body` for each turn of loops whose domains are known exactly.
    pub(super) fn each(
        &mut self,
        loops: &[Loop],
        body: &mut dyn FnMut(&mut Self) -> Option<()>,
    ) -> Option<()> {
        let Some((outer, inner)) = loops.split_first() else { return body(self) };
        let members: Vec<Int> = match &outer.domain {
            Domain::Range(first, last) => {
                let first = self.range(first)?.only()?.small()?;
                let last = self.range(last)?.only()?.small()?;
                (first..=last).take(LONGEST_LOOP + 1).map(Int::of).collect()
            }
            Domain::Constants(members) => members.to_vec(),
            Domain::Set(_) | Domain::List(_) | Domain::When(_) => return None,
        };
        self.meter.tick(members.len()).ok()?;
        if members.len() > LONGEST_LOOP {
            return None;
        }
        for member in members {
            self.set(self.layout.local_slot(outer.local), Interval::point(member));
            self.each(inner, body)?;
        }
        Some(())
    }

    fn array(&self, array: &Array) -> Option<Vec<(Int, Interval)>> {
        match array {
            Array::State { variable, .. } => {
                let elements = &self.slots[self.layout.slots(*variable)];
                self.meter.tick(elements.len()).ok()?;
                Some((0..elements.len()).map(Int::from).zip(elements.iter().cloned()).collect())
            }
            Array::Chosen(local) => {
                let (_, elements) = self.chosen.iter().find(|(array, _)| array == local)?;
                self.meter.tick(elements.len()).ok()?;
                Some(elements.clone())
            }
            Array::Named(_) => None,
        }
    }

    pub(super) fn range(&mut self, expr: &Expr) -> Option<Interval> {
        let meter = self.meter;
        meter.tick(STEPS_PER_NODE).ok()?;
        match expr {
            Expr::Const(value) => Some(Interval::point(value.clone())),
            Expr::Truth(holds) => Some(Interval::condition(*holds, *holds)),
            Expr::Variable(variable) => self.slots.get(self.layout.first_slot(*variable)).cloned(),
            Expr::Local(local) => self.slots.get(self.layout.local_slot(*local)).cloned(),
            Expr::Fold(Fold::Len, Items::Array(Array::State { variable, .. })) => {
                Some(Interval::point(self.layout.slots(*variable).len().into()))
            }
            Expr::Element(array, index) => match self.layout.slot_of(expr) {
                Some(slot) => Some(self.slots[slot].clone()),
                None => self.element(array, index),
            },
            Expr::Unary(op, operand) => self.range(operand)?.unary(*op, meter),
            Expr::Binary(op, both) => {
                self.range(&both[0])?.binary(*op, &self.range(&both[1])?, meter)
            }
            Expr::Chain(first, links) => {
                let mut left = self.range(first)?;
                let mut all = Interval::condition(true, true);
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
            Expr::Data(slot, _) => match self.data?.get(*slot)? {
                Datum::Number(number) => Some(Interval::point(number.clone())),
                Datum::List(_) => None,
            },
            Expr::Index(_) | Expr::List(_) | Expr::Call(..) | Expr::Recur(..) => None,
            Expr::Rows(_) | Expr::Apply(..) => None,
        }
    }

    #[inline(never)]
    fn element(&mut self, array: &Array, index: &Expr) -> Option<Interval> {
        let index = self.range(index)?;
        let first = index.low.finite()?.index()?;
        let last = index.high.finite()?.index()?;
        let elements = self.array(array)?;
        let mut hull: Option<Interval> = None;
        for index in first..=last {
            let element = element_at(&elements, &index.into())?.clone();
            hull = Some(match hull {
                Some(so_far) => so_far.hull(element),
                None => element,
            });
        }
        hull
    }

    #[inline(never)]
    fn membership(&mut self, member: &Expr, domain: &Domain) -> Option<Interval> {
        let meter = self.meter;
        let member = self.range(member)?;
        let members = match domain {
            Domain::Range(first, last) => {
                let above = member.binary(Binary::Ge, &self.range(first)?, meter)?;
                return Some(above.min(member.binary(Binary::Le, &self.range(last)?, meter)?));
            }
            Domain::Constants(members) => members.iter().cloned().map(Interval::point).collect(),
            Domain::Set(members) => self.ranges(members)?,
            Domain::List(list) => {
                self.array(&list.as_whole()?)?.into_iter().map(|(_, range)| range).collect()
            }
            Domain::When(_) => return None,
        };
        meter.tick(members.len()).ok()?;
        let mut any = Interval::condition(false, false);
        for next in &members {
            any = any.max(member.binary(Binary::Eq, next, meter)?);
        }
        Some(any)
    }

    #[inline(never)]
    fn fold(&mut self, fold: Fold, items: &Items) -> Option<Interval> {
        let mut ranges = Vec::new();
        let mut take = |this: &mut Self, item: &Expr| {
            // After a value that settles `and` or `or`, the rest are never evaluated.
            if !ranges.last().and_then(Interval::only).is_some_and(|last| fold.stops_at(last)) {
                ranges.push(this.range(item)?);
            }
            if ranges.len() > LONGEST_LOOP { None } else { Some(()) }
        };
        match items {
            Items::List(items) => items.iter().try_for_each(|item| take(self, item))?,
            Items::Each(item, loops) => self.each(loops, &mut |this| take(this, item))?,
            Items::Array(array) => {
                ranges.extend(self.array(array)?.into_iter().map(|(_, range)| range));
            }
            Items::Elements(_) | Items::OrElse(_) => return None,
        }
        let mut all = fold.of_nothing().map(Interval::point).into_iter().chain(ranges);
        let first = all.next()?;
        all.try_fold(first, |so_far, next| self.combine(fold, so_far, next))
    }

    fn combine(&self, fold: Fold, so_far: Interval, next: Interval) -> Option<Interval> {
        match fold {
            Fold::Sum | Fold::Count => so_far.binary(Binary::Add, &next, self.meter),
            Fold::Len => so_far.binary(Binary::Add, &Interval::point(Int::ONE), self.meter),
            Fold::Xor => so_far.binary(Binary::BitXor, &next, self.meter),
            Fold::Min | Fold::All => Some(so_far.min(next)),
            Fold::Max | Fold::Any => Some(so_far.max(next)),
            Fold::Gcd if so_far.from(0).is_some() && next.from(0).is_some() => {
                Some(so_far.hull(next).hull(Interval::point(Int::ZERO)))
            }
            _ => None,
        }
    }
}
