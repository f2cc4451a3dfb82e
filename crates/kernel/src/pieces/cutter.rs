//! Rewrites rules of the whole as those of a piece.

use super::piece::{Input, Piece};
use base::{Int, Result};
use rules::expr::{Array, Domain, Items, Loop};
use rules::model::{Clause, Move, Variable};
use rules::operator::{Binary, Fold};
use rules::{Expr, Rules};
use std::collections::BTreeSet;

pub(super) struct Cutter<'a> {
    whole: &'a Rules,
    inputs: Vec<Input>,
    fixed: &'a [(usize, Int)],
    /// For a piece that is one element: its array, and the local that is its index just now.
    array: Option<usize>,
    index: Option<usize>,
    /// Whether something was read that lies outside the piece.
    has_failed: bool,
}

impl<'a> Cutter<'a> {
    /// For some changing variables, with all that their rules read. An array must change alone.
    pub(super) fn of_group(
        whole: &'a Rules,
        group: &BTreeSet<usize>,
        read: &BTreeSet<usize>,
    ) -> Option<Self> {
        let is_array = |variable: &usize| whole.variables[*variable].is_array();
        let array = group.first().copied().filter(|only| group.len() == 1 && is_array(only));
        let input = |&variable: &usize| match is_array(&variable) {
            true => (Some(variable) == array).then_some(Input::Element(variable)),
            false => Some(Input::Variable(variable)),
        };
        let inputs = read.iter().map(input).collect::<Option<_>>()?;
        Some(Self { whole, inputs, fixed: &[], array, index: None, has_failed: false })
    }

    /// For all the game but some variables, which become constants.
    pub(super) fn fixing(whole: &'a Rules, fixed: &'a [(usize, Int)]) -> Self {
        let is_kept = |variable: &usize| fixed.iter().all(|(other, _)| other != variable);
        let inputs = (0..whole.variables.len()).filter(is_kept).map(Input::Variable).collect();
        Self { whole, inputs, fixed, array: None, index: None, has_failed: false }
    }

    /// The variable of the piece for an input. Only an index and a length are added when they are first needed.
    fn variable(&mut self, input: Input) -> usize {
        self.inputs.iter().position(|known| *known == input).unwrap_or_else(|| {
            self.has_failed |= !matches!(input, Input::Index | Input::Length(_));
            self.inputs.push(input);
            self.inputs.len() - 1
        })
    }

    fn read(&mut self, input: Input) -> Expr {
        Expr::Variable(self.variable(input))
    }

    fn expr(&mut self, expr: &Expr) -> Expr {
        match (expr, expr.array()) {
            (&Expr::Variable(variable), _) => match self.fixed.iter().find(|it| it.0 == variable) {
                Some((_, value)) => Expr::Const(value.clone()),
                None => self.read(Input::Variable(variable)),
            },
            (Expr::Element(_, index), Some(Array::State { variable, .. }))
                if self.is_own_index(index) =>
            {
                self.read(Input::Element(variable))
            }
            (Expr::Fold(Fold::Len, Items::Array(_)), Some(Array::State { variable, .. }))
                if self.array == Some(variable) =>
            {
                self.read(Input::Length(variable))
            }
            (_, Some(Array::State { variable, length })) => {
                let variable = self.variable(Input::Variable(variable));
                expr.map(&mut |it| self.expr(it)).with_array(Array::State { variable, length })
            }
            _ => expr.map(&mut |operand| self.expr(operand)),
        }
    }

    fn is_own_index(&self, index: &Expr) -> bool {
        self.index.is_some_and(|local| *index == Expr::Local(local))
    }

    /// What a domain of indices is to one element: its own index, or nothing.
    fn own_index(&mut self, array: usize, margins: [usize; 2], is_read: bool) -> Domain {
        if margins == [0, 0] && !is_read {
            return Domain::Range(Expr::number(0), Expr::number(0));
        }
        let [front, back] = margins.map(|margin| Expr::Const(margin.into()));
        let index = self.read(Input::Index);
        let first = Expr::Fold(Fold::Max, Items::List(vec![index.clone(), front]));
        if margins[1] == 0 {
            return Domain::Range(first, index);
        }
        let last = self.read(Input::Length(array)).join(Binary::Sub, back).with(Binary::Sub, 1);
        Domain::Range(first, Expr::Fold(Fold::Min, Items::List(vec![index, last])))
    }

    /// With the choice that is the index, if the piece is one element.
    fn kind_of_move(&mut self, kind: &Move) -> Option<(Move, Option<usize>)> {
        let Some(array) = self.array else {
            let mut cut = kind.map(&mut |expr| self.expr(expr));
            for assignment in cut.parts.iter_mut().flat_map(|part| &mut part.assignments) {
                assignment.variable = self.variable(Input::Variable(assignment.variable));
            }
            return Some((cut, None));
        };
        let [assignment] = &kind.parts[0].assignments[..] else { return None };
        let (Some(Expr::Local(local)), []) = (&assignment.index, &assignment.loops[..]) else {
            return None;
        };
        let (local, choice) = (*local, kind.choices.get(*local)?);
        let margins = self.whole.margins(array, &choice.domain)?;
        // Before the index is chosen, its local is a loop's. An error there needs no element.
        let is_harmless = |expr: &&Expr| !expr.may_fail() && !expr.has_loops();
        let mut earlier = kind.choices[..local].iter();
        let is_plain = earlier.all(|it| it.domain.expressions().iter().all(is_harmless));
        if !is_plain || kind.choices[..=local].iter().any(|it| it.elements.is_some()) {
            return None;
        }

        self.index = Some(local);
        let mut bare = kind.clone();
        bare.choices[local].domain = Domain::Set(Vec::new());
        bare.choices[local].multiple = None;
        bare.parts[0].assignments[0].index = None;
        bare.parts[0].assignments[0].variable = self.variable(Input::Element(array));
        let mut cut = bare.map(&mut |expr| self.expr(expr));
        let is_read = cut.expressions().iter().any(|expr| expr.reads_local(|it| it == local));
        cut.choices[local].domain = self.own_index(array, margins, is_read);
        Some((cut, Some(local)))
    }

    /// A condition on an array must be one on each of its elements.
    fn condition(&mut self, expr: &Expr) -> Option<Expr> {
        self.index = None;
        let Some(array) = self.array.filter(|&array| expr.reads_variable(|it| it == array)) else {
            return Some(self.expr(expr));
        };
        let Expr::Fold(Fold::All, Items::Each(item, loops)) = expr else { return None };
        let [Loop { local, domain }] = &loops[..] else { return None };
        let (item, domain) = if *domain == Domain::List(Expr::whole(self.whole.array(array))) {
            let element = self.read(Input::Element(array));
            (self.expr(item), Domain::Set(vec![element]))
        } else {
            self.index = Some(*local);
            let (item, margins) = (self.expr(item), self.whole.margins(array, domain)?);
            let is_read = item.reads_local(|it| it == *local);
            (item, self.own_index(array, margins, is_read))
        };
        Some(Expr::Fold(Fold::All, Items::Each(item.into(), vec![Loop { local: *local, domain }])))
    }

    /// A piece of a sum has no starting values, since its rule must hold for every state anyway.
    fn declaration(&mut self, input: Input) -> Variable {
        let whole = self.whole;
        let unused = |name: &str| {
            let mut names = (0..).map(|count| name.to_owned() + &"_".repeat(count));
            names.find(|name| whole.variables.iter().all(|it| it.name != *name)).unwrap_or_default()
        };
        match input {
            Input::Variable(variable) if !self.fixed.is_empty() => {
                let variable = &whole.variables[variable];
                let start = variable.start.as_ref().map(|it| it.map(&mut |expr| self.expr(expr)));
                Variable { start, ..variable.clone() }
            }
            Input::Variable(variable) | Input::Element(variable) => {
                Variable::number(whole.variables[variable].name.clone())
            }
            Input::Index => Variable::number(unused("index")),
            Input::Length(_) => Variable::number(unused("length")),
        }
    }

    pub(super) fn piece<'c>(
        &mut self,
        kinds: impl Iterator<Item = usize>,
        conditions: impl Iterator<Item = &'c Clause>,
    ) -> Result<Option<Piece>> {
        let whole = self.whole;
        let (mut moves, mut origins, mut requires) = (Vec::new(), Vec::new(), Vec::new());
        for kind in kinds {
            let Some((cut, index)) = self.kind_of_move(&whole.moves[kind]) else { return Ok(None) };
            moves.push(cut);
            origins.push((kind, index));
        }
        for clause in conditions {
            let Some(expr) = self.condition(&clause.expr) else { return Ok(None) };
            requires.push(Clause { expr, span: clause.span });
        }
        let stops = whole.stops.iter();
        let stops =
            stops.map(|(outcome, it)| (*outcome, it.map(&mut |expr| self.expr(expr)))).collect();
        // Sorting moves an element to another index.
        let is_sorted = self.array.is_some_and(|array| whole.variables[array].is_sorted);
        if self.has_failed
            || self.inputs.is_empty()
            || (is_sorted && self.inputs.contains(&Input::Index))
        {
            return Ok(None);
        }
        let variables = self.inputs.clone().into_iter().map(|it| self.declaration(it)).collect();
        let (moves, requires) = (moves.into(), requires.into());
        let rules = Rules { variables, moves, requires, stops, ..whole.clone() };
        let rules = rules.at_length(whole.length.unwrap_or(0))?.into();
        Ok(Some(Piece { rules, inputs: self.inputs.clone(), array: self.array, kinds: origins }))
    }
}
