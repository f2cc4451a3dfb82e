//! Cuts a game into independent pieces, or fixes variables that no move changes.
//!
//! A *piece* is a game of its own on some of the variables, or on one element of an array. Each
//! move of the whole is a move in one piece, and is legal exactly when it is legal there. Pieces
//! share only numbers that no move changes.

use crate::language::expr::{Array, Domain, Items, Loop};
use crate::language::model::{Clause, Move, Variable};
use crate::language::operator::{Binary, Fold};
use crate::language::{Expr, Layout, Rules};
use crate::{Int, Result};
use std::collections::BTreeSet;
use std::sync::Arc;

/// Past so many variables, a game is not cut.
const MOST_VARIABLES: usize = 100;

/// Where a variable of a piece gets its numbers in the whole.
#[derive(Clone, Copy, PartialEq)]
enum Input {
    Variable(usize),
    Element(usize),
    Index,
    Length(usize),
}

pub(crate) struct Piece {
    rules: Arc<Rules>,
    inputs: Vec<Input>,
    /// The array that has one copy of this piece for each element.
    array: Option<usize>,
    /// For each of its kinds of move: that of the whole, and which choice there is the index.
    kinds: Vec<(usize, Option<usize>)>,
}

/// The pieces of a game. They are the same for every length of its array, unless variables are fixed.
pub(crate) struct Decomposition {
    whole: Arc<Rules>,
    pieces: Vec<Piece>,
    /// Variables with their values. If there are any, the one piece is all the rest of the game.
    fixed: Vec<(usize, Int)>,
}

impl Piece {
    pub(crate) fn rules(&self) -> &Arc<Rules> {
        &self.rules
    }

    pub(crate) fn array(&self) -> Option<usize> {
        self.array
    }

    pub(crate) fn kinds(&self) -> &[(usize, Option<usize>)] {
        &self.kinds
    }

    pub(crate) fn copies(&self, layout: &Layout) -> usize {
        self.array.map_or(1, |array| layout.slots(array).len())
    }

    /// The state of one copy, within a state of the whole.
    pub(crate) fn state<T: Clone + From<Int>>(
        &self,
        layout: &Layout,
        whole: &[T],
        copy: usize,
    ) -> Vec<T> {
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
    pub(super) fn lifted(&self, whole: &Rules, expr: &Expr) -> Option<Expr> {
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

impl Decomposition {
    pub(crate) fn whole(&self) -> &Arc<Rules> {
        &self.whole
    }

    pub(crate) fn pieces(&self) -> &[Piece] {
        &self.pieces
    }

    pub(crate) fn fixed(&self) -> &[(usize, Int)] {
        &self.fixed
    }

    /// `None` unless the game is plainly a sum of smaller ones.
    pub(crate) fn of_sum(whole: &Arc<Rules>) -> Result<Option<Self>> {
        let has_words = whole.variables.iter().any(|variable| variable.is_word);
        let is_plain = whole.stops.is_empty() && !whole.misere && !whole.splits() && !whole.resizes;
        if has_words || !is_plain || whole.variables.len() > MOST_VARIABLES {
            return Ok(None);
        }
        let conditions: Vec<Clause> = whole
            .requires
            .iter()
            .flat_map(|clause| {
                clause.expr.conjuncts().iter().map(|expr| Clause { expr: expr.clone(), ..*clause })
            })
            .collect();
        let by_moves: Vec<_> = whole.moves.iter().map(used_by).collect();
        let by_conditions: Vec<_> = conditions.iter().map(|it| read_by([&it.expr])).collect();
        let changed: BTreeSet<_> =
            (0..whole.variables.len()).filter(|&it| whole.changes(it)).collect();
        // A move that changes nothing would belong to no piece.
        if by_moves.iter().any(|used| used.is_disjoint(&changed)) {
            return Ok(None);
        }

        let uses = || by_moves.iter().chain(&by_conditions);
        let groups = linked(uses().map(|used| used & &changed));
        if groups.len() == 1 && groups[0].iter().all(|&it| !whole.variables[it].is_array()) {
            return Ok(None);
        }
        let mut pieces = Vec::new();
        for group in &groups {
            let is_own = |used: &&BTreeSet<usize>| !used.is_disjoint(group);
            let variables: BTreeSet<_> = uses().filter(is_own).flatten().copied().collect();
            let kinds = (0..whole.moves.len()).filter(|&kind| is_own(&&by_moves[kind]));
            let kept = conditions
                .iter()
                .zip(&by_conditions)
                .filter(|(_, read)| read.is_subset(&variables));
            let Some(mut cutter) = Cutter::of_group(whole, group, &variables) else {
                return Ok(None);
            };
            let piece = cutter.piece(kinds, kept.map(|(condition, _)| condition))?;
            let Some(piece) = piece else { return Ok(None) };
            pieces.push(piece);
        }
        Ok((!pieces.is_empty()).then(|| Self { whole: whole.clone(), pieces, fixed: Vec::new() }))
    }

    /// The game with constants in the place of some single numbers that no move changes.
    pub(crate) fn fixing(whole: &Arc<Rules>, fixed: Vec<(usize, Int)>) -> Result<Option<Self>> {
        let is_steady = |(variable, _): &(usize, Int)| whole.is_steady(&Expr::Variable(*variable));
        if whole.resizes || fixed.is_empty() || !fixed.iter().all(is_steady) {
            return Ok(None);
        }
        let is_kept = |variable: &usize| fixed.iter().all(|(other, _)| other != variable);
        let inputs = (0..whole.variables.len()).filter(is_kept).map(Input::Variable).collect();
        let mut cutter =
            Cutter { whole, inputs, fixed: &fixed, array: None, index: None, has_failed: false };
        let piece = cutter.piece(0..whole.moves.len(), whole.requires.iter())?;
        Ok(piece.map(|piece| Self { whole: whole.clone(), pieces: vec![piece], fixed }))
    }
}

/// The variables that some expressions read.
fn read_by<'a>(expressions: impl IntoIterator<Item = &'a Expr>) -> BTreeSet<usize> {
    let mut read = BTreeSet::new();
    for expr in expressions {
        expr.walk(&mut |part| {
            if let (&Expr::Variable(variable), _) | (_, Some(Array::State { variable, .. })) =
                (part, part.array())
            {
                read.insert(variable);
            }
        });
    }
    read
}

fn used_by(kind: &Move) -> BTreeSet<usize> {
    let mut used = read_by(kind.expressions());
    used.extend(kind.assignments().map(|assignment| assignment.variable));
    used
}

/// Joins the sets that overlap, and puts the rest in order.
fn linked(sets: impl Iterator<Item = BTreeSet<usize>>) -> Vec<BTreeSet<usize>> {
    let mut groups: Vec<BTreeSet<usize>> = Vec::new();
    for set in sets.filter(|set| !set.is_empty()) {
        let (apart, touching): (Vec<_>, Vec<_>) =
            groups.into_iter().partition(|group| group.is_disjoint(&set));
        groups = apart;
        groups.push(touching.into_iter().flatten().chain(set).collect());
    }
    groups.sort();
    groups
}

/// Rewrites rules of the whole as those of a piece.
struct Cutter<'a> {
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
    fn of_group(whole: &'a Rules, group: &BTreeSet<usize>, read: &BTreeSet<usize>) -> Option<Self> {
        let is_array = |variable: &usize| whole.variables[*variable].is_array();
        let array = group.first().copied().filter(|only| group.len() == 1 && is_array(only));
        let input = |&variable: &usize| match is_array(&variable) {
            true => (Some(variable) == array).then_some(Input::Element(variable)),
            false => Some(Input::Variable(variable)),
        };
        let inputs = read.iter().map(input).collect::<Option<_>>()?;
        Some(Self { whole, inputs, fixed: &[], array, index: None, has_failed: false })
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

    fn piece<'c>(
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
