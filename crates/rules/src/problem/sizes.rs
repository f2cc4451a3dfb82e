//! How large each thing in a test file can be, by the comparisons in `limits`, followed through.
//!
//! Every position within the limits is within these sizes. What cannot be followed is left unbounded.

use super::intervals::implied_bound;
use super::{Head, Length, Problem};
use crate::expr::{Array, Domain, Expr, Items, Loop, Type};
use crate::interval::{End, Interval};
use crate::operator::{Binary, Fold};
use crate::{Env, Rules};
use base::Int;
use base::budget::Meter;

/// A bound passes through at most so many comparisons.
const ROUNDS: usize = 8;
/// The work of one constant, such as `2 ** 60`.
const CONSTANT: u64 = 10_000;
/// Longer sums and products are not followed, since they could grow without end.
const MOST_BITS: usize = 4096;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Size {
    pub least: Int,
    pub most: Option<Int>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Quantity {
    /// A number, or every element of an array.
    Value(usize),
    /// Of the `p[]` array.
    Length,
    Count(usize),
}

#[derive(Clone)]
pub struct Sizes {
    values: Vec<Size>,
    length: Size,
    counts: Vec<Size>,
    /// Each says that its first side, plus 0 or 1, is at most its second. In these, an array as a
    /// list stands for every one of its elements.
    comparisons: std::sync::Arc<Vec<(Expr, i64, Expr)>>,
    /// Whether the limits give these in so many words.
    has_least_length: bool,
    has_least_parts: bool,
    pub cases: Size,
    pub parts: Size,
}

impl Size {
    pub fn exactly(number: Int) -> Self {
        Self { least: number.clone(), most: Some(number) }
    }

    pub fn interval(&self) -> Interval {
        Interval {
            low: End::At(self.least.clone()),
            high: self.most.clone().map_or(End::Above, End::At),
        }
    }

    /// Both ends, with `usual` for an upper one that is missing.
    pub fn up_to(&self, usual: usize) -> (usize, usize) {
        let least = self.least.index().unwrap_or(usize::MAX);
        (
            least,
            self.most.as_ref().map_or(usual, |most| most.index().unwrap_or(usize::MAX)).max(least),
        )
    }
}

/// Adds the comparisons that a condition implies.
fn collect(
    condition: &Expr,
    whole_length: &dyn Fn(&Expr, Array) -> bool,
    all: &mut Vec<(Expr, i64, Expr)>,
) {
    let mut compare = |left: &Expr, op: Binary, right: &Expr| {
        if matches!(op, Binary::Le | Binary::Lt | Binary::Eq) {
            all.push((left.clone(), (op == Binary::Lt).into(), right.clone()));
        }
        if matches!(op, Binary::Ge | Binary::Gt | Binary::Eq) {
            all.push((right.clone(), (op == Binary::Gt).into(), left.clone()));
        }
    };
    match condition {
        Expr::Binary(op, both) => compare(&both[0], *op, &both[1]),
        Expr::Chain(first, links) => {
            let lefts = [&**first].into_iter().chain(links.iter().map(|(_, right)| right));
            lefts.zip(links).for_each(|(left, (op, right))| compare(left, *op, right));
        }
        Expr::In(member, domain) => match &**domain {
            Domain::Range(first, last) => {
                compare(first, Binary::Le, member);
                compare(member, Binary::Le, last);
            }
            Domain::Constants(members) if !members.is_empty() => {
                compare(&Expr::Const(members[0].clone()), Binary::Le, member);
                compare(member, Binary::Le, &Expr::Const(members[members.len() - 1].clone()));
            }
            _ => {}
        },
        Expr::Fold(Fold::All, Items::List(parts)) => {
            parts.iter().for_each(|part| collect(part, whole_length, all))
        }
        Expr::Fold(Fold::All, Items::Each(body, loops)) => {
            // An inner loop may have no turns, and then says nothing of the element.
            let is_loop = |part: &Expr| matches!(part, Expr::Fold(Fold::All, Items::Each(..)));
            if let [each] = &loops[..]
                && !body.contains(&is_loop)
            {
                let mut inner = Vec::new();
                collect(&for_every_element(body, each, whole_length), whole_length, &mut inner);
                // An array may be empty, and then this says nothing of any other number.
                let is_element = |side: &Expr| side.as_whole().is_some();
                all.extend(
                    inner
                        .into_iter()
                        .filter(|(left, _, right)| is_element(left) != is_element(right)),
                );
            }
        }
        _ => {}
    }
}

/// The body of a loop over a whole array, with the array in the place of its element.
fn for_every_element(
    body: &Expr,
    each: &Loop,
    whole_length: &dyn Fn(&Expr, Array) -> bool,
) -> Expr {
    let variable = Expr::Local(each.local);
    body.replace(&|expr| match (expr, &each.domain) {
        (_, Domain::List(list)) if *expr == variable && list.as_whole().is_some() => {
            Some(list.clone())
        }
        (Expr::Element(array, index), Domain::Range(first, last))
            if **index == variable && *first == Expr::number(0) && whole_length(last, *array) =>
        {
            Some(Expr::whole(*array))
        }
        _ => None,
    })
}

impl Sizes {
    pub fn new(problem: &Problem, rules: &Rules, meter: &Meter) -> base::Result<Self> {
        let length_of = |array: Array| match array {
            Array::State { length: Some(length), .. } => Expr::Const(length.into()),
            _ => Expr::Fold(Fold::Len, Items::Array(array)),
        };
        let mut conditions: Vec<Expr> =
            problem.limits.iter().map(|limit| limit.expr.clone()).collect();
        let mut lengths = Vec::new();
        if let Some(format) = problem.format() {
            conditions.extend(format.ties(rules));
            for count in 0..format.counts.len() {
                lengths.extend(
                    format
                        .array_counted_by(count)
                        .map(|array| (Expr::Local(count), rules.array(array))),
                );
            }
        }
        conditions.extend(
            lengths
                .iter()
                .map(|(count, array)| Expr::binary(Binary::Eq, count.clone(), length_of(*array))),
        );
        let is_last_index = |last: &Expr, array: Array| {
            let counts = lengths
                .iter()
                .filter(|(_, counted)| *counted == array)
                .map(|(count, _)| count.clone());
            counts
                .chain([length_of(array)])
                .any(|length| *last == Expr::binary(Binary::Sub, length, Expr::number(1)))
        };
        let mut comparisons = Vec::new();
        for condition in conditions {
            meter.tick(64 * condition.size())?;
            collect(&with_constants(&condition, meter), &is_last_index, &mut comparisons);
        }
        meter.ensure()?;
        let value = |variable: &crate::model::Variable| Size {
            least: Int::ZERO,
            most: variable.is_word.then(|| (rules.alphabet.len() - 1).into()),
        };
        let mut sizes = Self {
            values: rules.variables.iter().map(value).collect(),
            length: Size::default(),
            counts: vec![Size::default(); problem.counts()],
            comparisons: comparisons.into(),
            has_least_length: false,
            has_least_parts: false,
            cases: Size::default(),
            parts: Size::exactly(Int::ONE),
        };
        sizes.follow_through();
        for limit in &problem.limits {
            sizes.bound_by_intervals(&limit.expr, rules, meter);
        }
        meter.ensure()?;
        let has_floor = |quantity| {
            sizes.comparisons.iter().any(|(left, _, right)| {
                left.as_constant().is_some() && sizes.quantity(right, &[]) == Some(quantity)
            })
        };
        let is_floored = |length| match length {
            Length::Fixed(_) | Length::Computed(_) | Length::Rest => false,
            Length::Count(count) => has_floor(Quantity::Count(count)),
            Length::Variable(variable) => has_floor(Quantity::Value(variable)),
        };
        let format = problem.format();
        let of_array = format.and_then(|format| {
            let array = rules.free_array()?;
            format.length_before(format.items().find(|item| item.variable() == Some(array))?)
        });
        (sizes.has_least_length, sizes.has_least_parts) = (
            has_floor(Quantity::Length) || of_array.is_some_and(is_floored),
            format.and_then(|format| format.parts()).is_some_and(|(_, count)| is_floored(count)),
        );
        if let Some(format) = problem.format() {
            sizes.cases = match format.head {
                Head::One => Size::exactly(Int::ONE),
                Head::Counted(count) => sizes.counts[count].clone(),
                Head::Given(_) | Head::ToEnd | Head::ToZeros => Size::default(),
            };
            sizes.parts = match format.parts() {
                None | Some((_, Length::Computed(_) | Length::Rest)) => sizes.parts,
                Some((_, Length::Fixed(parts))) => Size::exactly(parts.into()),
                Some((_, Length::Count(count))) => sizes.counts[count].clone(),
                Some((_, Length::Variable(variable))) => sizes.values[variable].clone(),
            };
        }
        Ok(sizes)
    }

    /// Bounds the numbers and counts that one limit reads, where comparisons have not.
    fn bound_by_intervals(&mut self, limit: &Expr, rules: &Rules, meter: &Meter) {
        if limit.reads_variable(|variable| rules.variables[variable].is_array()) {
            return;
        }
        let values = (0..rules.width).map(|slot| Quantity::Value(rules.layout.variable_at(slot)));
        let slots: Vec<_> = values.chain((0..self.counts.len()).map(Quantity::Count)).collect();
        for (slot, &quantity) in slots.iter().enumerate() {
            let is_read = match quantity {
                Quantity::Value(variable) => limit.reads_variable(|read| read == variable),
                _ => limit.reads_local(|read| Quantity::Count(read) == quantity),
            };
            if is_read && self.of(quantity).most.is_none() {
                let ranges = slots.iter().map(|&each| self.of(each).interval()).collect();
                self.of_mut(quantity).most = implied_bound(limit, rules, ranges, slot, meter);
                self.follow_through();
            }
        }
    }

    /// Whether a comparison keeps a variable from being negative.
    pub(super) fn has_floor(&self, variable: usize) -> bool {
        self.comparisons.iter().any(|(left, gap, right)| {
            self.quantity(right, &[Fold::Min]) == Some(Quantity::Value(variable))
                && self.end(left, false).is_some_and(|least| least >= Int::of(-gap))
        })
    }

    /// The least length of the array that is asked about. Unless the limits speak of lengths, the empty one is not.
    pub fn least_length(&self) -> usize {
        let (least, most) = self.of(Quantity::Length).up_to(usize::MAX);
        if most == usize::MAX && !self.has_least_length { least.max(1) } else { least }
    }

    /// The greatest bound on any count of the format.
    pub fn greatest_count(&self) -> Option<&Int> {
        self.counts.iter().filter_map(|count| count.most.as_ref()).max()
    }

    pub fn of(&self, quantity: Quantity) -> &Size {
        match quantity {
            Quantity::Value(variable) => &self.values[variable],
            Quantity::Length => &self.length,
            Quantity::Count(count) => &self.counts[count],
        }
    }

    fn of_mut(&mut self, quantity: Quantity) -> &mut Size {
        match quantity {
            Quantity::Value(variable) => &mut self.values[variable],
            Quantity::Length => &mut self.length,
            Quantity::Count(count) => &mut self.counts[count],
        }
    }

    /// For the game in which one variable, moved to the end, is an array of all the parts.
    pub fn on_many_heaps(&self, heap: usize) -> Self {
        let mut sizes =
            Self { length: self.parts.clone(), comparisons: Default::default(), ..self.clone() };
        sizes.has_least_length = self.has_least_parts;
        sizes.values[heap..].rotate_left(1);
        sizes
    }

    /// Settles one quantity, and narrows the others to suit.
    pub fn fix(&mut self, quantity: Quantity, number: Int) {
        *self.of_mut(quantity) = Size::exactly(number);
        self.follow_through();
    }

    fn follow_through(&mut self) {
        let comparisons = self.comparisons.clone();
        for _ in 0..ROUNDS {
            let mut has_changed = false;
            for (left, gap, right) in comparisons.iter() {
                let gap = Int::of(*gap);
                // That every element lies below something says nothing of that, if there may be none.
                let speaks = |this: &Self, side: &Expr| {
                    side.as_whole().is_none() || !this.length.least.is_zero()
                };
                if let Some(most) = self.end(right, true).filter(|_| speaks(self, right)) {
                    has_changed |= self.cap(left, &most - &gap);
                }
                if let Some(least) = self.end(left, false).filter(|_| speaks(self, left)) {
                    has_changed |= self.floor(right, &least + &gap);
                }
            }
            if !has_changed {
                break;
            }
        }
    }

    /// The quantity that an expression is, or that is every element of its array.
    fn quantity(&self, expr: &Expr, folds: &[Fold]) -> Option<Quantity> {
        match (expr, expr.items()) {
            (&Expr::Variable(variable), _) => Some(Quantity::Value(variable)),
            (&Expr::Local(count), _) if count < self.counts.len() => Some(Quantity::Count(count)),
            (Expr::Fold(Fold::Len, _), Some(Items::Array(Array::State { length: None, .. }))) => {
                Some(Quantity::Length)
            }
            (Expr::Fold(fold, _), _) if !folds.contains(fold) => None,
            (_, Some(&Items::Array(Array::State { variable, .. }))) => {
                Some(Quantity::Value(variable))
            }
            _ => None,
        }
    }

    /// The greatest value of an expression, or else the least, if that is known.
    fn end(&self, expr: &Expr, greatest: bool) -> Option<Int> {
        if let Some(quantity) = self
            .quantity(expr, &[Fold::Min, Fold::Max])
            .filter(|_| !matches!(expr, Expr::Fold(_, Items::OrElse(_))))
        {
            let Size { least, most } = self.of(quantity);
            return if greatest { most.clone() } else { Some(least.clone()) };
        }
        let is_natural =
            |operand: &Expr| self.end(operand, false).is_some_and(|least| !least.is_negative());
        let end = match expr {
            Expr::Const(constant) => return Some(constant.clone()),
            Expr::Binary(op, both) => {
                let [a, b] = &**both;
                let is_inverse = matches!(op, Binary::Sub | Binary::Div);
                let (left, right) = (self.end(a, greatest)?, self.end(b, greatest != is_inverse)?);
                match op {
                    Binary::Add => &left + &right,
                    Binary::Sub => &left - &right,
                    Binary::Mul if both.iter().all(|side| side.size() < 8 && is_natural(side)) => {
                        &left * &right
                    }
                    Binary::Div if b.as_constant() > Some(Int::ZERO) => left.div_mod(&right)?.0,
                    _ => return None,
                }
            }
            _ => return None,
        };
        (end.bit_length() <= MOST_BITS).then_some(end)
    }

    /// Takes it that an expression is at most `most`. True if that is news.
    fn cap(&mut self, expr: &Expr, most: Int) -> bool {
        if let Some(quantity) = self.quantity(expr, &[Fold::Max, Fold::Sum]) {
            let size = self.of_mut(quantity);
            let is_news = size.most.as_ref().is_none_or(|old| most < *old);
            if is_news {
                size.most = Some(most);
            }
            return is_news;
        }
        let mut is_news = false;
        match expr {
            Expr::Fold(Fold::Max, Items::List(items)) => {
                items.iter().for_each(|item| is_news |= self.cap(item, most.clone()));
            }
            Expr::Binary(op @ (Binary::Add | Binary::Mul), both) => {
                for (one, other) in [(&both[0], &both[1]), (&both[1], &both[0])] {
                    let rest = self.end(other, false).and_then(|least| match op {
                        Binary::Add => Some(&most - &least),
                        _ if least > Int::ZERO && !most.is_negative() => {
                            Some(most.div_mod(&least)?.0)
                        }
                        _ => None,
                    });
                    is_news |= rest.is_some_and(|rest| self.cap(one, rest));
                }
            }
            _ => {}
        }
        is_news
    }

    fn floor(&mut self, expr: &Expr, least: Int) -> bool {
        if let Expr::Fold(Fold::Min, Items::List(items)) = expr {
            return items.iter().filter(|item| self.floor(item, least.clone())).count() > 0;
        }
        let Some(quantity) = self.quantity(expr, &[Fold::Min]) else { return false };
        let size = self.of_mut(quantity);
        let is_news = least > size.least;
        if is_news {
            size.least = least;
        }
        is_news
    }
}

/// With each number that reads nothing worked out.
fn with_constants(condition: &Expr, meter: &Meter) -> Expr {
    condition.replace(&|expr| {
        let closed = Some(expr).filter(|expr| expr.kind() == Type::Number && expr.is_closed())?;
        meter.attempt(CONSTANT, || Env::default().value(closed, meter)).ok()?.map(Expr::Const)
    })
}
