//! Shows that expressions are not negative, from what is known when a move is made.
//!
//! An expression is read as a linear form in *atoms*, which are the parts that are not linear. One
//! atom after another is then replaced by a bound on it. False may only mean that this failed.

use rules::expr::{Array, Domain, Expr, Items, List, Loop, Type};
use rules::model::{Choice, Rules};
use rules::operator::{Binary, Fold, Unary};
use rules::view::View;
use std::cell::Cell;

const DEEPEST: usize = 10;
/// How many forms one question may look at.
const FUEL: usize = 400;
const MOST_FACTS: usize = 64;

#[derive(Clone, Default)]
struct Form {
    constant: i64,
    /// No coefficient is 0.
    terms: Vec<(Expr, i64)>,
}

impl Form {
    fn coefficient(&self, atom: &Expr) -> i64 {
        self.terms
            .iter()
            .find(|(known, _)| known == atom)
            .map_or(0, |(_, coefficient)| *coefficient)
    }

    fn add_atom(&mut self, factor: i64, atom: &Expr) -> Option<()> {
        let sum = self.coefficient(atom).checked_add(factor)?;
        self.terms.retain(|(known, _)| known != atom);
        if sum != 0 {
            self.terms.push((atom.clone(), sum));
        }
        Some(())
    }

    fn add_form(&mut self, factor: i64, other: &Form) -> Option<()> {
        self.constant = self.constant.checked_add(other.constant.checked_mul(factor)?)?;
        other
            .terms
            .iter()
            .try_for_each(|(atom, each)| self.add_atom(each.checked_mul(factor)?, atom))
    }
}

#[derive(Clone)]
pub(super) struct Facts<'a> {
    pub(super) rules: &'a Rules,
    pub(super) choices: &'a [Choice],
    /// The conditions that hold, apart from those that are in `natural`.
    pub(super) conditions: Vec<Expr>,
    /// None of these is negative.
    natural: Vec<Form>,
    fuel: Cell<usize>,
    depth: Cell<usize>,
}

pub(super) fn minus(left: &Expr, right: &Expr) -> Expr {
    Expr::binary(Binary::Sub, left.clone(), right.clone())
}

pub(super) fn plus(left: &Expr, right: i64) -> Expr {
    if right == 0 {
        left.clone()
    } else {
        Expr::binary(Binary::Add, left.clone(), Expr::number(right))
    }
}

/// An atom for how often a value occurs in a list. It has no loop, so it is the same wherever it
/// is made, and it is never evaluated.
pub(super) fn occurrences(value: &Expr, list: &Expr) -> Expr {
    Expr::Fold(Fold::Count, Items::List(vec![value.clone(), list.clone()]))
}

pub(super) fn length(list: &Expr) -> Expr {
    match list.as_whole() {
        Some(Array::State { length: Some(length), .. }) => Expr::Const(length.into()),
        _ => Expr::Fold(Fold::Len, list.clone().into_items()),
    }
}

/// Expressions that are not negative for a member of a domain.
pub(super) fn of_member(member: &Expr, domain: &Domain) -> Vec<Expr> {
    let between = |first: &Expr, last: &Expr| vec![minus(member, first), minus(last, member)];
    match domain {
        Domain::Range(first, last) => between(first, last),
        Domain::Constants(members) if !members.is_empty() => between(
            &Expr::Const(members[0].clone()),
            &Expr::Const(members[members.len() - 1].clone()),
        ),
        Domain::List(list) if matches!(list.as_whole(), Some(Array::State { .. })) => {
            vec![member.clone()]
        }
        Domain::List(list) => match list.as_list() {
            Some(List::View(View::PrimeFactors, of)) => match of[0] {
                Expr::Variable(_) => between(&Expr::number(2), &of[0]),
                _ => vec![plus(member, -2)],
            },
            _ => Vec::new(),
        },
        _ => Vec::new(),
    }
}

impl<'a> Facts<'a> {
    pub(super) fn new(rules: &'a Rules, choices: &'a [Choice]) -> Self {
        let (fuel, depth) = (Cell::new(0), Cell::new(0));
        let mut facts =
            Self { rules, choices, conditions: Vec::new(), natural: Vec::new(), fuel, depth };
        // The loops of these have the same locals as the choices.
        for clause in
            rules.requires.iter().take(MOST_FACTS).filter(|clause| !clause.expr.has_loops())
        {
            facts.assume(&clause.expr, true);
        }
        for (_, clause) in
            rules.stops.iter().take(MOST_FACTS).filter(|(_, clause)| !clause.expr.has_loops())
        {
            facts.assume(&clause.expr, false);
        }
        for choice in choices.iter().filter(|choice| choice.elements.is_none()) {
            facts.assume_member(&Expr::Local(choice.local), &choice.domain);
        }
        facts
    }

    /// What is known in each turn of some loops.
    pub(super) fn within(&self, loops: &[Loop]) -> Self {
        let mut facts = self.clone();
        for each in loops {
            facts.assume_member(&Expr::Local(each.local), &each.domain);
        }
        facts
    }

    fn assume_member(&mut self, member: &Expr, domain: &Domain) {
        match domain {
            Domain::When(condition) => self.assume(condition, true),
            Domain::List(list) => self.assume_natural(&plus(&occurrences(member, list), -1)),
            _ => {}
        }
        for bound in of_member(member, domain) {
            self.assume_natural(&bound);
        }
    }

    fn assume_natural(&mut self, expr: &Expr) {
        if self.natural.len() < MOST_FACTS {
            self.natural.extend(self.form(expr));
        }
    }

    pub(super) fn assume(&mut self, condition: &Expr, holds: bool) {
        match (condition, holds) {
            (Expr::Unary(Unary::Not, inner), _) => self.assume(inner, !holds),
            (Expr::Fold(Fold::All, Items::List(parts)), true)
            | (Expr::Fold(Fold::Any, Items::List(parts)), false) => {
                parts.iter().take(MOST_FACTS).for_each(|part| self.assume(part, holds));
            }
            (Expr::Chain(first, links), true) => {
                let mut left = &**first;
                for (op, right) in links {
                    self.assume_comparison(*op, left, right, true);
                    left = right;
                }
            }
            (Expr::In(member, domain), true) => self.assume_member(member, domain),
            (Expr::Binary(op, both), _) if both[0].kind() == Type::Number => {
                self.assume_comparison(*op, &both[0], &both[1], holds);
            }
            (Expr::Binary(Binary::Eq, both), true) => self.assume_same_letters(both),
            _ => {}
        }
    }

    /// From `s[i..i + 2] == "AB"`, that `s[i]` is `'A'` and `s[i + 1]` is `'B'`.
    fn assume_same_letters(&mut self, [left, right]: &[Expr; 2]) {
        use rules::expr::List;
        if let (
            Some(List::Slice { list, start: Some(start), .. }),
            Some(List::Of(Items::List(items))),
        ) = (left.as_list(), right.as_list())
            && let Some(array) = list.as_whole()
            && self.is_natural(start)
        {
            for (offset, item) in (0..).zip(items.iter().take(MOST_FACTS)) {
                self.assume_comparison(
                    Binary::Eq,
                    &Expr::Element(array, plus(start, offset).into()),
                    item,
                    true,
                );
            }
            let length = Expr::Fold(Fold::Len, Items::Array(array));
            if !items.is_empty() {
                self.assume_natural(&minus(&length, &plus(start, items.len() as i64)));
            }
        }
    }

    fn assume_comparison(&mut self, op: Binary, left: &Expr, right: &Expr, holds: bool) {
        use Binary::*;
        let (excess, lack) = (minus(left, right), minus(right, left));
        match (op, holds) {
            (Ge, true) | (Lt, false) => self.assume_natural(&excess),
            (Le, true) | (Gt, false) => self.assume_natural(&lack),
            (Gt, true) | (Le, false) => self.assume_natural(&plus(&excess, -1)),
            (Lt, true) | (Ge, false) => self.assume_natural(&plus(&lack, -1)),
            // A proper divisor is at most half.
            (Divides, true) if self.is_natural(left) && self.is_at_least(&lack, 1) => {
                self.assume_natural(&minus(&lack, left))
            }
            (Eq, true) | (Ne, false) => {
                [excess, lack].iter().for_each(|gap| self.assume_natural(gap))
            }
            (Ne, true) | (Eq, false) => {
                if let Some(gap) = [excess, lack].iter().find(|gap| self.is_natural(gap)) {
                    self.assume_natural(&plus(gap, -1));
                }
            }
            _ => {}
        }
        let comparison = Expr::binary(op, left.clone(), right.clone());
        self.conditions.push(if holds { comparison } else { Expr::unary(Unary::Not, comparison) });
    }

    fn form(&self, expr: &Expr) -> Option<Form> {
        let mut form = Form::default();
        self.add(&mut form, 1, expr).map(|()| form)
    }

    fn add(&self, form: &mut Form, factor: i64, expr: &Expr) -> Option<()> {
        match expr {
            Expr::Const(constant) => {
                form.constant =
                    form.constant.checked_add(constant.small()?.checked_mul(factor)?)?;
                Some(())
            }
            Expr::Unary(Unary::Neg, operand) => self.add(form, factor.checked_neg()?, operand),
            Expr::Fold(Fold::Sum, Items::List(terms)) => {
                terms.iter().try_for_each(|term| self.add(form, factor, term))
            }
            Expr::Binary(op @ (Binary::Add | Binary::Sub), both) => {
                self.add(form, factor, &both[0])?;
                self.add(
                    form,
                    if *op == Binary::Add { factor } else { factor.checked_neg()? },
                    &both[1],
                )
            }
            Expr::Binary(Binary::Mul, both) => match &**both {
                [Expr::Const(by), other] | [other, Expr::Const(by)] => {
                    self.add(form, by.small()?.checked_mul(factor)?, other)
                }
                _ => form.add_atom(factor, expr),
            },
            _ => match self.deeper(|| self.expanded(expr)).flatten() {
                Some(same) => self.deeper(|| self.add(form, factor, &same))?,
                None => form.add_atom(factor, expr),
            },
        }
    }

    /// The value of an expression, if its form shows that it is a constant.
    pub(super) fn constant(&self, expr: &Expr) -> Option<i64> {
        self.form(expr).filter(|form| form.terms.is_empty()).map(|form| form.constant)
    }

    pub(super) fn is_natural(&self, expr: &Expr) -> bool {
        self.form(expr).is_some_and(|form| self.shows_natural(&form))
    }

    pub(super) fn is_at_least(&self, expr: &Expr, least: i64) -> bool {
        self.is_natural(&plus(expr, -least))
    }

    /// `None` once a question has taken too much. A new question gets new fuel.
    fn deeper<T>(&self, work: impl FnOnce() -> T) -> Option<T> {
        let depth = self.depth.get();
        if depth == 0 {
            self.fuel.set(FUEL);
        }
        self.fuel.set(self.fuel.get().checked_sub(1).filter(|_| depth < DEEPEST)?);
        self.depth.set(depth + 1);
        let result = work();
        self.depth.set(depth);
        Some(result)
    }

    fn shows_natural(&self, form: &Form) -> bool {
        // The bounds on a choice speak of earlier ones, and those on any atom of its operands.
        let rank = |(atom, _): &&(Expr, i64)| {
            let latest =
                (0..self.choices.len()).rfind(|&local| atom.reads_local(|read| read == local));
            (latest, atom.size())
        };
        let Some((atom, coefficient)) = form.terms.iter().max_by_key(rank) else {
            return form.constant >= 0;
        };
        self.deeper(|| {
            self.by_bounds(form, atom, *coefficient) || self.by_cases(form, atom, *coefficient)
        }) == Some(true)
    }

    /// Takes away a multiple of a fact in which the atom has the same sign.
    fn by_bounds(&self, form: &Form, atom: &Expr, coefficient: i64) -> bool {
        let without_atom = |fact: &Form| {
            let scale = fact
                .coefficient(atom)
                .checked_mul(coefficient.signum())
                .filter(|&scale| scale > 0)?;
            // An integer is not negative if a multiple of it is above minus that multiple.
            let mut rest = Form { constant: scale - 1, terms: Vec::new() };
            rest.add_form(scale, form)?;
            rest.add_form(coefficient.checked_abs()?.checked_neg()?, fact).map(|()| rest)
        };
        let is_enough =
            |fact: &Form| without_atom(fact).is_some_and(|rest| self.shows_natural(&rest));
        self.natural.iter().any(is_enough)
            || self
                .bounds(atom)
                .iter()
                .filter_map(|bound| self.form(bound))
                .any(|fact| is_enough(&fact))
    }

    /// Puts in each value that the atom may have.
    fn by_cases(&self, form: &Form, atom: &Expr, coefficient: i64) -> bool {
        let holds_with = |facts: &Facts, value: &Expr| {
            let mut case = form.clone();
            case.terms.retain(|(other, _)| other != atom);
            facts.add(&mut case, coefficient, value).is_some() && facts.shows_natural(&case)
        };
        match atom {
            Expr::Fold(Fold::Min | Fold::Max, Items::List(values)) => {
                values.iter().all(|value| holds_with(self, value))
            }
            Expr::If(parts) => {
                [(true, &parts[1]), (false, &parts[2])].into_iter().all(|(holds, value)| {
                    let mut facts = self.clone();
                    facts.assume(&parts[0], holds);
                    let is_shown = holds_with(&facts, value);
                    self.fuel.set(facts.fuel.get());
                    is_shown
                })
            }
            Expr::Local(local) => match self.choices.get(*local).map(|choice| &choice.domain) {
                Some(Domain::Set(values)) => values.iter().all(|value| holds_with(self, value)),
                _ => false,
            },
            _ => false,
        }
    }
}
