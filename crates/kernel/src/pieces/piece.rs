//! One component of a disjunctive sum, and where its state lies in that of the whole.

use base::Int;
use rules::expr::{Domain, Items};
use rules::model::Variable;
use rules::operator::Fold;
use rules::{Expr, Layout, Rules};
use std::sync::Arc;

/// Where a variable of a piece gets its numbers in the whole.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Input {
    Variable(usize),
    Element(usize),
    Index,
    Length(usize),
}

pub struct Piece {
    pub(super) rules: Arc<Rules>,
    pub(super) inputs: Vec<Input>,
    /// The array that has one copy of this piece for each element.
    pub(super) array: Option<usize>,
    /// For each of its kinds of move: that of the whole, and which choice there is the index.
    pub(super) kinds: Vec<(usize, Option<usize>)>,
}

impl Piece {
    pub fn rules(&self) -> &Arc<Rules> {
        &self.rules
    }

    pub fn array(&self) -> Option<usize> {
        self.array
    }

    pub fn kinds(&self) -> &[(usize, Option<usize>)] {
        &self.kinds
    }

    pub fn copies(&self, layout: &Layout) -> usize {
        self.array.map_or(1, |array| layout.slots(array).len())
    }

    /// The state of one copy, within a state of the whole.
    pub fn state<T: Clone + From<Int>>(&self, layout: &Layout, whole: &[T], copy: usize) -> Vec<T> {
        let mut state = Vec::with_capacity(self.rules.width);
        for &input in &self.inputs {
            match input {
                Input::Variable(variable) => {
                    state.extend_from_slice(&whole[layout.slots(variable)])
                }
                Input::Element(array) => state.push(whole[layout.first_slot(array) + copy].clone()),
                Input::Index => state.push(Int::from(copy).into()),
                Input::Length(array) => state.push(Int::from(layout.slots(array).len()).into()),
            }
        }
        state
    }

    /// The exclusive or of an expression about the piece over all its copies, as one about the whole.
    pub(crate) fn lifted(&self, whole: &Rules, expr: &Expr) -> Option<Expr> {
        let has_arrays = self.rules.variables.iter().any(Variable::is_array);
        // The index is local 0, which a loop of the expression would use too.
        if has_arrays || (self.array.is_some() && expr.has_loops()) {
            return None;
        }
        let length = |array| Expr::Fold(Fold::Len, Items::Array(whole.array(array)));
        let each = expr.replace(&|part| match part {
            &Expr::Variable(own) => Some(match self.inputs[own] {
                Input::Variable(variable) => Expr::Variable(variable),
                Input::Element(array) => Expr::Element(whole.array(array), Expr::Local(0).into()),
                Input::Index => Expr::Local(0),
                Input::Length(array) => length(array),
            }),
            _ => None,
        });
        let Some(array) = self.array else { return Some(each) };
        let is_element = matches!(&each, Expr::Element(_, index) if **index == Expr::Local(0));
        let items = match is_element {
            true => Items::Array(whole.array(array)),
            false => each.for_each(Domain::below(Expr::number(0), length(array)), None),
        };
        Some(Expr::Fold(Fold::Xor, items))
    }
}
