//! How one kind of move changes each measure of the state.

use super::facts::{Facts, length, minus, plus};
use rules::expr::{Array, Domain, Expr, Items, List};
use rules::model::{Assignment, Move, Part, Rules};
use rules::operator::{Binary, Fold};

/// The most elements that a move may cut out of an array, for their sum to be followed.
const MOST_CUT: i64 = 8;

/// The `usize` is a variable.
#[derive(Clone, Copy)]
pub(super) enum Measure {
    /// A number, or the sum of an array.
    Sum(usize),
    Length(usize),
    /// An array of one length in dictionary order, read from its first element or from its last.
    FromFirst(usize),
    FromLast(usize),
    /// The sum of the whole state.
    Total,
}

#[derive(Clone, Copy, PartialEq, PartialOrd, Eq, Ord)]
pub(super) enum Trend {
    Unknown,
    NeverRises,
    Falls,
}

/// A kind of move, and one of the parts that it leaves.
pub(super) struct Step<'a> {
    pub(super) kind: &'a Move,
    part: &'a Part,
    pub(super) facts: Facts<'a>,
}

/// What a move takes from an array, by index, and what it puts in.
#[derive(Default)]
struct Exchange {
    indices: Vec<Expr>,
    added: Vec<Expr>,
    /// Whether each number that is added takes the place of the one that is taken.
    is_in_place: bool,
}

impl Measure {
    pub(super) fn all(rules: &Rules) -> Vec<Measure> {
        let mut all = vec![Measure::Total];
        for (index, variable) in rules.variables.iter().enumerate() {
            all.push(Measure::Sum(index));
            if variable.is_array() {
                all.push(Measure::Length(index));
            }
            if variable.is_array() && !variable.is_sorted {
                all.extend([Measure::FromFirst(index), Measure::FromLast(index)]);
            }
        }
        all
    }
}

fn sum(terms: Vec<Expr>) -> Expr {
    Expr::Fold(Fold::Sum, Items::List(terms))
}

/// Of a measure that rises by `rise`, or that falls by it if `sign` is -1.
fn trend_of(facts: &Facts, rise: Expr, sign: i64) -> Trend {
    let fall = Expr::binary(Binary::Mul, Expr::number(-sign), rise);
    if facts.is_at_least(&fall, 1) {
        Trend::Falls
    } else if facts.is_natural(&fall) {
        Trend::NeverRises
    } else {
        Trend::Unknown
    }
}

impl<'a> Step<'a> {
    /// `least` gives a number that a variable, or each of its elements, is never below.
    pub(super) fn all(rules: &'a Rules, least: &dyn Fn(usize) -> i64) -> Vec<Self> {
        let mut steps = Vec::new();
        for kind in rules.moves.iter() {
            let mut facts = Facts::new(rules, &kind.choices);
            let numbers = (0..rules.variables.len())
                .filter(|&variable| !rules.variables[variable].is_array())
                .map(|variable| (Expr::Variable(variable), variable));
            let members = kind.choices.iter().filter_map(|choice| match &choice.domain {
                Domain::List(list) if choice.elements.is_none() => match list.as_whole()? {
                    Array::State { variable, .. } => Some((Expr::Local(choice.local), variable)),
                    _ => None,
                },
                _ => None,
            });
            for (number, variable) in numbers.chain(members).filter(|(_, it)| least(*it) > 0) {
                facts.assume(&number.with(Binary::Ge, least(variable)), true);
            }
            kind.guard.iter().for_each(|guard| facts.assume(&guard.expr, true));
            let step = |part: &'a Part| Self { kind, part, facts: facts.within(&part.loops) };
            steps.extend(kind.parts.iter().map(step));
        }
        steps
    }

    pub(super) fn assignments(&self, variable: usize) -> impl Iterator<Item = &Assignment> {
        self.part.assignments.iter().filter(move |assignment| assignment.variable == variable)
    }

    fn element(&self, variable: usize, index: &Expr) -> Expr {
        Expr::Element(self.facts.rules.array(variable), index.clone().into())
    }

    pub(super) fn trend(&self, measure: Measure, sign: i64) -> Trend {
        let rise = match measure {
            Measure::Total => {
                let each = (0..self.facts.rules.variables.len())
                    .map(|variable| self.rise_of_sum(variable));
                each.collect::<Option<_>>().map(sum)
            }
            Measure::Sum(variable) => match self.rise_of_sum(variable) {
                None => return self.loose_trend_of_sum(variable, sign),
                rise => rise,
            },
            Measure::Length(variable) => {
                let old = length(&Expr::whole(self.facts.rules.array(variable)));
                let lists = self.assignments(variable).filter(|assignment| assignment.replaces());
                let rises = lists
                    .map(|list| list.loops.is_empty().then(|| minus(&length(&list.value), &old)));
                rises.collect::<Option<_>>().map(sum)
            }
            Measure::FromFirst(variable) => return self.trend_in_order(variable, 1, sign),
            Measure::FromLast(variable) => return self.trend_in_order(variable, -1, sign),
        };
        rise.map_or(Trend::Unknown, |rise| trend_of(&self.facts, rise, sign))
    }

    fn rise_of_sum(&self, variable: usize) -> Option<Expr> {
        if !self.facts.rules.variables[variable].is_array() {
            let rise = |new: &Assignment| {
                new.loops.is_empty().then(|| minus(&new.value, &Expr::Variable(variable)))
            };
            return self.assignments(variable).map(rise).collect::<Option<_>>().map(sum);
        }
        let Exchange { indices, added, .. } = self.exchange(variable)?;
        let taken = indices.iter().map(|index| self.element(variable, index)).collect();
        Some(minus(&sum(added), &sum(taken)))
    }

    /// For an array that is changed in a loop, or of which only some elements are kept.
    fn loose_trend_of_sum(&self, variable: usize, sign: i64) -> Trend {
        let of_one = |assignment: &Assignment| match &assignment.index {
            Some(index) => {
                let rise = minus(&assignment.value, &self.element(variable, index));
                trend_of(&self.facts.within(&assignment.loops), rise, sign).min(Trend::NeverRises)
            }
            None if sign > 0 && self.only_keeps(variable, &assignment.value) => Trend::NeverRises,
            None => Trend::Unknown,
        };
        self.assignments(variable).map(of_one).min().unwrap_or(Trend::NeverRises)
    }

    /// Whether a list has only elements of an array, each at most once.
    fn only_keeps(&self, variable: usize, list: &Expr) -> bool {
        let whole = Expr::whole(self.facts.rules.array(variable));
        match self.facts.unnamed(list).as_list() {
            Some(List::Slice { list, .. }) => *list == whole,
            Some(List::Of(Items::Each(item, loops))) => {
                **item == Expr::Local(loops[0].local)
                    && loops[0].domain == Domain::List(whole)
                    && loops[1..].iter().all(|each| matches!(each.domain, Domain::When(_)))
            }
            _ => false,
        }
    }

    /// The element nearest the end from which the array is read decides, if it changes.
    fn trend_in_order(&self, variable: usize, direction: i64, sign: i64) -> Trend {
        let Some(Exchange { indices, added, is_in_place: true }) = self.exchange(variable) else {
            return Trend::Unknown;
        };
        let changes = indices.iter().zip(&added);
        let trends: Vec<_> = changes
            .map(|(index, new)| {
                trend_of(&self.facts, minus(new, &self.element(variable, index)), sign)
            })
            .collect();
        let is_no_later = |a: &Expr, b: &Expr| {
            self.facts.is_natural(&if direction > 0 { minus(b, a) } else { minus(a, b) })
        };
        let decides = |at: usize| {
            let is_harmless = |other: usize| {
                trends[other] != Trend::Unknown || is_no_later(&indices[at], &indices[other])
            };
            trends[at] == Trend::Falls && (0..trends.len()).all(is_harmless)
        };
        if (0..trends.len()).any(decides) {
            return Trend::Falls;
        }
        trends.into_iter().min().unwrap_or(Trend::NeverRises)
    }

    /// `None` unless the move changes a few elements of an array that can be named.
    fn exchange(&self, variable: usize) -> Option<Exchange> {
        let mut exchange = Exchange { is_in_place: true, ..Exchange::default() };
        for assignment in self.assignments(variable) {
            match &assignment.index {
                _ if !assignment.loops.is_empty() => return None,
                Some(index) => {
                    exchange.indices.push(index.clone());
                    exchange.added.push(assignment.value.clone());
                }
                None => return self.splice(variable, &assignment.value),
            }
        }
        Some(exchange)
    }

    /// For a list such as `p[..i] + [x] + p[i + 2..]`, whose slices are in order and leave short gaps.
    fn splice(&self, variable: usize, list: &Expr) -> Option<Exchange> {
        let whole = Expr::whole(self.facts.rules.array(variable));
        let list = self.facts.unnamed(list);
        let pieces = if let Some(List::Join(pieces)) = list.as_list() {
            &pieces[..]
        } else {
            std::slice::from_ref(list)
        };
        let mut exchange = Exchange { is_in_place: true, ..Exchange::default() };
        let mut next = Expr::number(0);
        let cut_up_to = |exchange: &mut Exchange, next: &Expr, end: &Expr| {
            let gap = self
                .facts
                .constant(&minus(end, next))
                .filter(|gap| (0..=MOST_CUT).contains(gap))?;
            exchange.indices.extend((0..gap).map(|offset| plus(next, offset)));
            exchange.is_in_place &= exchange.indices.len() == exchange.added.len();
            Some(())
        };
        for piece in pieces {
            if let Some(List::Of(Items::List(items))) = piece.as_list() {
                exchange.added.extend_from_slice(items);
                continue;
            }
            let (_, start, end) = match *piece == whole {
                true => (piece, Expr::number(0), length(&whole)),
                false => self.facts.ends(piece).filter(|(of, ..)| **of == whole)?,
            };
            cut_up_to(&mut exchange, &next, &start)?;
            next = end;
        }
        cut_up_to(&mut exchange, &next, &length(&whole)).map(|()| exchange)
    }
}
