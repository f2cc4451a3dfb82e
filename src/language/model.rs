//! A checked game.

use super::expr::{Array, Domain, Expr, Loop};
use super::layout::Layout;
use super::source::{Source, Span};
use crate::error::{Meaning, Misuse, NoValues, Place};
use crate::{Int, Outcome, Question, Result};
use std::sync::Arc;

/// The most numbers in one state.
pub(super) const WIDEST: usize = 1_000_000;

/// The rules, at one length of the `p[]` array if there is one. Every length shares the
/// declarations; only the last four fields differ.
#[derive(Clone, Debug)]
pub(crate) struct Rules {
    pub(crate) source: Arc<Source>,
    pub(crate) variables: Arc<[Variable]>,
    pub(crate) requires: Arc<[Clause]>,
    pub(crate) stops: Arc<[(Outcome, Clause)]>,
    pub(crate) misere: bool,
    pub(crate) moves: Arc<[Move]>,
    /// Of the `p[]` array.
    pub(crate) length: Option<usize>,
    pub(crate) layout: Layout,
    /// How many numbers a state has.
    pub(crate) width: usize,
    /// The slots that a position gives, in order.
    pub(crate) given: Vec<usize>,
}

#[derive(Clone, Debug)]
pub(crate) struct Variable {
    pub(crate) name: String,
    pub(crate) span: Span,
    pub(crate) extent: Extent,
    /// `None` for a given variable.
    pub(crate) start: Option<Clause>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Extent {
    Scalar,
    Fixed(usize),
    /// As long as the position makes it.
    Free,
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
    /// They are the first locals, in order.
    pub(crate) choices: Vec<Choice>,
    pub(crate) guard: Option<Clause>,
    pub(crate) parts: Vec<Part>,
}

#[derive(Clone, Debug)]
pub(crate) struct Choice {
    pub(crate) name: String,
    pub(crate) local: usize,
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
    pub(crate) variable: usize,
    /// For an array.
    pub(crate) index: Option<Expr>,
    pub(crate) value: Expr,
    pub(crate) loops: Vec<Loop>,
}

impl Extent {
    /// How many numbers it holds, unless that is up to the position.
    pub(crate) fn length(self) -> Option<usize> {
        match self {
            Extent::Scalar => Some(1),
            Extent::Fixed(length) => Some(length),
            Extent::Free => None,
        }
    }
}

impl Variable {
    pub(crate) fn is_array(&self) -> bool {
        self.extent != Extent::Scalar
    }

    pub(crate) fn is_given(&self) -> bool {
        self.start.is_none()
    }
}

impl Rules {
    /// The same rules, laid out for a `p[]` array of this length.
    pub(super) fn at_length(&self, length: usize) -> Result<Rules> {
        let lengths =
            self.variables.iter().map(|variable| variable.extent.length().unwrap_or(length));
        let layout = Layout::new(lengths);
        let mut given = Vec::new();
        for (index, variable) in self.variables.iter().enumerate() {
            if layout.slots(index).end > WIDEST {
                return Err(self.source.error(variable.span, Meaning::TooWide { most: WIDEST }));
            }
            if variable.is_given() {
                given.extend(layout.slots(index));
            }
        }
        Ok(Rules {
            source: self.source.clone(),
            variables: self.variables.clone(),
            requires: self.requires.clone(),
            stops: self.stops.clone(),
            misere: self.misere,
            moves: self.moves.clone(),
            length: self.has_free_array().then_some(length),
            width: layout.width(),
            layout,
            given,
        })
    }

    /// Whether both come from one reading of one game, perhaps at different lengths.
    pub(crate) fn is_same_game(&self, other: &Rules) -> bool {
        Arc::ptr_eq(&self.source, &other.source) && Arc::ptr_eq(&self.requires, &other.requires)
    }

    pub(crate) fn has_free_array(&self) -> bool {
        self.variables.iter().any(|variable| variable.extent == Extent::Free)
    }

    /// Why the game has no Grundy values and no sums, if it has none.
    pub(crate) fn without_values(&self) -> Option<NoValues> {
        if self.misere {
            return Some(NoValues::Misere);
        }
        self.stops.iter().any(|(outcome, _)| *outcome == Outcome::Win).then_some(NoValues::WinIf)
    }

    /// Refuses to ask for Grundy values in a game that has none.
    pub(crate) fn admit(&self, question: Question) -> Result<()> {
        match (question, self.without_values()) {
            (Question::Grundy, Some(why)) => Err(Misuse::GrundyWithout(why).into()),
            _ => Ok(()),
        }
    }

    /// What must be known of the positions after a move, to answer a question before it.
    pub(crate) fn inductive(&self, question: Question) -> Question {
        if self.splits() { Question::Grundy } else { question }
    }

    pub(crate) fn splits(&self) -> bool {
        self.moves.iter().any(Move::splits)
    }

    pub(crate) fn has_starting_values(&self) -> bool {
        self.given.len() < self.width
    }

    /// The conditions of `win if` and `lose if`, and every expression of every move.
    pub(crate) fn expressions_of_play(&self) -> impl Iterator<Item = &Expr> {
        let stops = self.stops.iter().map(|(_, clause)| &clause.expr);
        stops.chain(self.moves.iter().flat_map(Move::expressions))
    }

    /// The array that a variable is.
    pub(crate) fn array(&self, variable: usize) -> Array {
        Array::State { variable, length: self.variables[variable].extent.length() }
    }

    /// The expression that reads a slot of the state, at this length only.
    pub(crate) fn reading(&self, slot: usize) -> Expr {
        let variable = self.layout.variable_at(slot);
        if !self.variables[variable].is_array() {
            return Expr::Variable(variable);
        }
        let slots = self.layout.slots(variable);
        let array = Array::State { variable, length: Some(slots.len()) };
        Expr::Element(array, Expr::Const((slot - slots.start).into()).into())
    }

    pub(crate) fn slot_name(&self, slot: usize) -> String {
        let index = self.layout.variable_at(slot);
        let variable = &self.variables[index];
        if variable.is_array() {
            format!("{}[{}]", variable.name, slot - self.layout.first_slot(index))
        } else {
            variable.name.clone()
        }
    }

    /// A state for a message, such as `n = 4, p = [1, 2]`.
    pub(crate) fn describe(&self, state: &[Int]) -> String {
        self.describe_with(state, brief_list)
    }

    /// A state as the place of an error.
    pub(crate) fn place(&self, state: &[Int]) -> Place {
        Place::State(self.describe(state))
    }

    pub(super) fn describe_with(&self, state: &[Int], list: fn(&[Int]) -> String) -> String {
        let each = self.variables.iter().enumerate().map(|(index, variable)| {
            let numbers = list(&state[self.layout.slots(index)]);
            let numbers = if variable.is_array() { format!("[{numbers}]") } else { numbers };
            format!("{} = {numbers}", variable.name)
        });
        each.collect::<Vec<_>>().join(", ")
    }
}

pub(super) fn brief_list(numbers: &[Int]) -> String {
    const MOST_SHOWN: usize = 20;
    let mut shown: Vec<_> = numbers.iter().take(MOST_SHOWN).map(Int::brief).collect();
    if numbers.len() > MOST_SHOWN {
        shown.push("...".into());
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

    pub(crate) fn assignments(&self) -> impl Iterator<Item = &Assignment> {
        self.parts.iter().flat_map(|part| &part.assignments)
    }

    /// Its choices' domains, and those of its loops.
    pub(crate) fn domains(&self) -> impl Iterator<Item = &Domain> {
        let chosen = self.choices.iter().map(|choice| &choice.domain);
        chosen.chain(self.loops().map(|each| &each.domain))
    }

    fn loops(&self) -> impl Iterator<Item = &Loop> {
        let arrays = self.choices.iter().filter_map(|choice| choice.elements.as_ref());
        let of_choices = arrays.flat_map(|(_, loops)| loops);
        of_choices.chain(self.assignments().flat_map(|assignment| &assignment.loops))
    }

    /// Every expression in it, without those inside others.
    pub(crate) fn expressions(&self) -> Vec<&Expr> {
        let mut all: Vec<&Expr> = self.guard.iter().map(|guard| &guard.expr).collect();
        all.extend(self.choices.iter().flat_map(|choice| choice.domain.expressions()));
        all.extend(self.assignments().map(|assignment| &assignment.value));
        all.extend(self.shaping_expressions());
        all
    }

    /// The expressions that decide what it chooses, what it assigns to and how many parts it makes.
    pub(crate) fn shaping_expressions(&self) -> Vec<&Expr> {
        let mut all: Vec<&Expr> =
            self.parts.iter().filter_map(|part| part.copies.as_ref()).collect();
        let arrays = self.choices.iter().filter_map(|choice| choice.elements.as_ref());
        all.extend(arrays.map(|(index, _)| index));
        all.extend(self.assignments().filter_map(|assignment| assignment.index.as_ref()));
        all.extend(self.loops().flat_map(|each| each.domain.expressions()));
        all
    }
}
