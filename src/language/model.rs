//! A checked game, for one length of its array, with every name turned into a slot.
//!
//! A state is its variables' numbers in the order of declaration. They fill the first slots;
//! choices and loop variables use those after.

use super::operator::{Binary, Fold, Unary};
use super::source::{Source, Span};
use crate::{Error, Int, Outcome, Result};
use std::ops::Range;
use std::sync::Arc;

#[derive(Clone, Debug)]
pub(crate) struct Rules {
    pub(crate) source: Arc<Source>,
    pub(crate) variables: Vec<Variable>,
    /// How many numbers a state has.
    pub(crate) width: usize,
    /// The slots that a position gives, in order.
    pub(crate) given: Vec<usize>,
    pub(crate) requires: Vec<Clause>,
    pub(crate) stops: Vec<(Outcome, Clause)>,
    pub(crate) misere: bool,
    pub(crate) moves: Vec<Move>,
}

#[derive(Clone, Debug)]
pub(crate) struct Variable {
    pub(crate) name: String,
    pub(crate) slots: Range<usize>,
    pub(crate) is_array: bool,
    /// `None` for a given variable.
    pub(crate) start: Option<Clause>,
}

/// An expression, and where it was written.
#[derive(Clone, Debug)]
pub(crate) struct Clause {
    pub(crate) expr: Expr,
    pub(crate) span: Span,
}

#[derive(Clone, Debug)]
pub(crate) struct Move {
    pub(crate) name: String,
    pub(crate) span: Span,
    pub(crate) choices: Vec<Choice>,
    pub(crate) guard: Option<Clause>,
    pub(crate) parts: Vec<Part>,
}

#[derive(Clone, Debug)]
pub(crate) struct Choice {
    pub(crate) name: String,
    /// For an array, the slot is only its name.
    pub(crate) slot: usize,
    pub(crate) domain: Domain,
    /// For an array: the index of each element, for each turn of the loops.
    pub(crate) elements: Option<(Expr, Vec<Loop>)>,
    /// A number that every legal positive value divides.
    pub(crate) multiple: Option<Expr>,
}

#[derive(Clone, Debug)]
pub(crate) struct Part {
    pub(crate) assignments: Vec<Assignment>,
    pub(crate) copies: Option<Expr>,
}

#[derive(Clone, Debug)]
pub(crate) struct Assignment {
    /// The slots of the variable, and the index for an array.
    pub(crate) slots: Range<usize>,
    pub(crate) index: Option<Expr>,
    pub(crate) value: Expr,
    pub(crate) loops: Vec<Loop>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Loop {
    pub(crate) slot: usize,
    pub(crate) domain: Domain,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Domain {
    /// Both ends included.
    Range(Expr, Expr),
    Set(Vec<Expr>),
    /// Ascending, without repeats.
    Constants(Arc<[Int]>),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Array {
    State(Range<usize>),
    /// An array choice, by its slot.
    Chosen(usize),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Expr {
    Const(Int),
    Slot(usize),
    Element(Array, Box<Expr>),
    Unary(Unary, Box<Expr>),
    /// Never `and` or `or`, which are folds.
    Binary(Binary, Box<[Expr; 2]>),
    /// Two or more comparisons.
    Chain(Box<Expr>, Vec<(Binary, Expr)>),
    In(Box<Expr>, Box<Domain>),
    If(Box<[Expr; 3]>),
    Fold(Fold, Items),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Items {
    List(Vec<Expr>),
    Array(Array),
    Each(Box<Expr>, Vec<Loop>),
}

impl Rules {
    /// Why the game has no Grundy values and no sums, if it has none.
    pub(crate) fn without_values(&self) -> Option<&'static str> {
        if self.misere {
            Some("`ending misere`")
        } else {
            self.stops.iter().any(|stop| stop.0 == Outcome::Win).then_some("`win if`")
        }
    }

    /// Refuses what needs Grundy values, in a game that has none.
    pub(crate) fn need_values(&self, what: &str) -> Result<()> {
        self.without_values().map_or(Ok(()), |why| {
            Err(Error::input(format!(
                "{what} need the normal ending and no `win if`, and this game has {why}"
            )))
        })
    }

    pub(crate) fn splits(&self) -> bool {
        self.moves.iter().any(Move::splits)
    }

    pub(crate) fn has_starting_values(&self) -> bool {
        self.given.len() < self.width
    }

    /// The absolute value of every constant in a condition or a move, in ascending order.
    pub(crate) fn constants(&self) -> Vec<Int> {
        let found = std::cell::RefCell::new(std::collections::BTreeSet::new());
        let clauses = self
            .requires
            .iter()
            .chain(self.stops.iter().map(|stop| &stop.1))
            .map(|clause| &clause.expr);
        for expr in clauses.chain(self.moves.iter().flat_map(Move::expressions)) {
            expr.contains(&|part| {
                found.borrow_mut().extend(if let Expr::Const(constant) = part {
                    Some(constant.abs())
                } else {
                    None
                });
                false
            });
        }
        found.into_inner().into_iter().collect()
    }

    pub(crate) fn slot_name(&self, slot: usize) -> String {
        match self.variables.iter().find(|variable| variable.slots.contains(&slot)) {
            Some(array) if array.is_array => {
                format!("{}[{}]", array.name, slot - array.slots.start)
            }
            Some(scalar) => scalar.name.clone(),
            None => String::new(),
        }
    }

    /// A state for a message, such as `n = 4, p = [1, 2]`.
    pub(crate) fn describe(&self, state: &[Int]) -> String {
        self.describe_with(state, brief_list)
    }

    pub(super) fn describe_with(&self, state: &[Int], list: fn(&[Int]) -> String) -> String {
        let each = self.variables.iter().map(|variable| {
            let numbers = list(&state[variable.slots.clone()]);
            let numbers = if variable.is_array { format!("[{numbers}]") } else { numbers };
            format!("{} = {numbers}", variable.name)
        });
        each.collect::<Vec<_>>().join(", ")
    }
}

pub(super) fn brief_list(numbers: &[Int]) -> String {
    let mut shown: Vec<_> = numbers.iter().take(21).map(Int::brief).collect();
    if let Some(last) = shown.get_mut(20) {
        *last = "...".into();
    }
    shown.join(", ")
}

impl Move {
    pub(crate) fn splits(&self) -> bool {
        self.parts.len() > 1 || self.parts.iter().any(|part| part.copies.is_some())
    }

    /// Whether some choice is found by factoring.
    pub(crate) fn takes_divisors(&self) -> bool {
        self.choices.iter().any(|choice| choice.multiple.is_some())
    }

    /// Every expression in it, without those inside others.
    pub(crate) fn expressions(&self) -> Vec<&Expr> {
        let mut all: Vec<&Expr> = self.guard.iter().map(|guard| &guard.expr).collect();
        all.extend(self.choices.iter().flat_map(|choice| choice.domain.expressions()));
        for part in &self.parts {
            all.extend(part.assignments.iter().map(|assignment| &assignment.value));
        }
        all.extend(self.shaping_expressions());
        all
    }

    /// The expressions that decide what it chooses, what it assigns to and how many parts it makes.
    pub(crate) fn shaping_expressions(&self) -> Vec<&Expr> {
        let arrays = self.choices.iter().filter_map(|choice| choice.elements.as_ref());
        let arrays = arrays.map(|(index, loops)| (Some(index), loops));
        let assignments = self.parts.iter().flat_map(|part| &part.assignments);
        let indexed = arrays.chain(assignments.map(|each| (each.index.as_ref(), &each.loops)));
        let mut all: Vec<&Expr> =
            self.parts.iter().filter_map(|part| part.copies.as_ref()).collect();
        for (index, loops) in indexed {
            all.extend(
                index.into_iter().chain(loops.iter().flat_map(|each| each.domain.expressions())),
            );
        }
        all
    }
}

impl Domain {
    pub(crate) fn expressions(&self) -> Vec<&Expr> {
        match self {
            Domain::Range(first, last) => vec![first, last],
            Domain::Set(members) => members.iter().collect(),
            Domain::Constants(_) => Vec::new(),
        }
    }
}

impl Expr {
    pub(crate) fn binary(op: Binary, left: Expr, right: Expr) -> Expr {
        if let (Expr::Const(a), Expr::Const(b)) = (&left, &right)
            && let Some(folded) = a.small().zip(b.small()).and_then(|(a, b)| op.apply_small(a, b))
        {
            return Expr::Const(Int::of(folded));
        }
        Expr::Binary(op, Box::new([left, right]))
    }

    /// Whether `test` holds for this expression or one inside it.
    pub(crate) fn contains(&self, test: &impl Fn(&Expr) -> bool) -> bool {
        let inner: Vec<&Expr> = match self {
            Expr::Const(_) | Expr::Slot(_) | Expr::Fold(_, Items::Array(_)) => Vec::new(),
            Expr::Element(_, only) | Expr::Unary(_, only) => vec![only],
            Expr::Binary(_, both) => both.iter().collect(),
            Expr::Chain(first, rest) => rest.iter().map(|link| &link.1).chain([&**first]).collect(),
            Expr::In(member, domain) => {
                domain.expressions().into_iter().chain([&**member]).collect()
            }
            Expr::If(parts) => parts.iter().collect(),
            Expr::Fold(_, Items::List(items)) => items.iter().collect(),
            Expr::Fold(_, Items::Each(item, loops)) => {
                loops.iter().flat_map(|each| each.domain.expressions()).chain([&**item]).collect()
            }
        };
        test(self) || inner.into_iter().any(|expr| expr.contains(test))
    }

    /// Whether it may read one of these slots.
    pub(crate) fn reads(&self, slots: &Range<usize>) -> bool {
        self.contains(&|expr| match expr {
            Expr::Slot(slot) => slots.contains(slot),
            Expr::Element(array, _) | Expr::Fold(_, Items::Array(array)) => match array {
                Array::State(own) => own.start < slots.end && slots.start < own.end,
                Array::Chosen(slot) => slots.contains(slot),
            },
            _ => false,
        })
    }

    /// False only where its form shows that evaluating it is never an error.
    pub(crate) fn may_fail(&self) -> bool {
        self.contains(&|expr| match expr {
            Expr::Element(..) => true,
            Expr::Unary(op, _) => op.refuses_negatives(),
            Expr::Binary(
                Binary::Div | Binary::Mod | Binary::Shl | Binary::Shr | Binary::Pow,
                both,
            ) => !matches!(&both[1], Expr::Const(right) if *right > Int::ZERO),
            Expr::Fold(Fold::Min | Fold::Max, items) => match items {
                Items::List(items) => items.is_empty(),
                Items::Array(Array::State(slots)) => slots.is_empty(),
                _ => true,
            },
            _ => false,
        })
    }

    /// The conditions that `and` joins at the top, in order.
    pub(crate) fn conjuncts(&self) -> &[Expr] {
        match self {
            Expr::Fold(Fold::All, Items::List(conditions)) => conditions,
            _ => std::slice::from_ref(self),
        }
    }
}
