//! The fuzzer's instrumentation. A *watch* is a subexpression of the rules or of a formula, or a
//! branch distance, closed over its loops so that it has one value at a position and the choices of
//! a move.

use base::budget::Meter;
use base::{Int, Result};
use rules::expr::{Array, Def, Items, List, Loop};
use rules::model::Move;
use rules::operator::{Binary, Fold, Unary};
use rules::{Expr, Rules, Type};
use std::sync::Arc;

/// Rules with more subexpressions than this cannot all be followed.
const MOST_WATCHES: usize = 600;
/// Of the operands of one `and` or `or`, so many are each made to decide it.
const MOST_DECIDING: usize = 8;
/// Values up to this are told apart, and larger ones only by their length.
pub(super) const SMALL: i64 = 256;

pub(super) struct Watch {
    pub(super) expr: Expr,
    /// The kind of move whose choices it reads, if it reads any.
    pub(super) kind: Option<usize>,
    /// Whether it is piecewise linear, so that its values follow from the sizes of the numbers.
    pub(super) is_linear: bool,
    pub(super) is_condition: bool,
    /// Whether the rules turn on each of its values, which may be rare: it is a condition, or a count of bits or the like.
    pub(super) has_cases: bool,
    /// For a condition that [`may_hide`], the truth values that some test must give it.
    pub(super) goals: Vec<i64>,
    /// The kind of move that it stands in, if any.
    pub(super) origin: Option<usize>,
}

impl Watch {
    /// The class of a value. Values of one class are taken to be as good as each other for a test.
    pub(super) fn class_of(&self, value: &Int) -> i64 {
        let (exact, bits_per_class) = if self.is_linear { (2, 4) } else { (SMALL, 1) };
        value.small().filter(|value| (-exact..=exact).contains(value)).unwrap_or_else(|| {
            let size = SMALL + 1 + (value.bit_length() / bits_per_class) as i64;
            if value.is_negative() { -size } else { size }
        })
    }
}

/// What stands around a subexpression, and gives its locals their values.
#[derive(Clone, Copy)]
enum Binder<'a> {
    Loops(&'a [Loop]),
    Call(&'a Arc<Def>, &'a [Expr]),
}

struct Collector<'a> {
    watches: Vec<Watch>,
    binders: Vec<Binder<'a>>,
    kind: Option<usize>,
    is_in_rules: bool,
    meter: &'a Meter,
}

/// `None` if there are too many.
pub(super) fn collect(
    rules: &Rules,
    formula: Option<&Expr>,
    meter: &Meter,
) -> Result<Option<Vec<Watch>>> {
    let (watches, binders) = (Vec::new(), Vec::new());
    let mut collector = Collector { watches, binders, kind: None, is_in_rules: true, meter };
    let starts = rules.variables.iter().filter_map(|variable| variable.start.as_ref());
    for clause in rules.stops.iter().map(|(_, clause)| clause).chain(starts) {
        collector.visit(&clause.expr)?;
    }
    for (index, kind) in rules.moves.iter().enumerate() {
        collector.kind = Some(index);
        collector.visit_move(kind)?;
    }
    // `require` holds at every position, and the formula's own cases are the `BranchCoverage`.
    (collector.kind, collector.is_in_rules) = (None, false);
    for expr in rules.requires.iter().map(|clause| &clause.expr).chain(formula) {
        collector.visit(expr)?;
    }
    Ok(Some(collector.watches).filter(|watches| watches.len() <= MOST_WATCHES))
}

impl<'a> Collector<'a> {
    fn visit_move(&mut self, kind: &'a Move) -> Result<()> {
        for choice in &kind.choices {
            let loops = choice.elements.as_ref().map_or(&[][..], |(_, loops)| loops);
            self.visit_within(loops, choice.domain.expressions())?;
        }
        kind.guard.iter().try_for_each(|guard| self.visit(&guard.expr))?;
        for part in &kind.parts {
            self.visit_within(&part.loops, part.copies.iter().collect())?;
            self.binders.push(Binder::Loops(&part.loops));
            for each in &part.assignments {
                self.visit_within(&each.loops, each.index.iter().chain([&each.value]).collect())?;
            }
            self.binders.pop();
        }
        Ok(())
    }

    /// Visits the domains of some loops, and then what they run over.
    fn visit_within(&mut self, loops: &'a [Loop], body: Vec<&'a Expr>) -> Result<()> {
        let domains = loops.iter().map(|each| each.domain.expressions());
        for (depth, exprs) in domains.chain([body]).enumerate() {
            self.binders.push(Binder::Loops(&loops[..depth]));
            exprs.into_iter().try_for_each(|expr| self.visit(expr))?;
            self.binders.pop();
        }
        Ok(())
    }

    fn visit(&mut self, expr: &'a Expr) -> Result<()> {
        if expr.is_closed() || self.watches.len() > MOST_WATCHES {
            return Ok(());
        }
        if expr.kind() != Type::List {
            self.add(expr, self.is_in_rules)?;
        }
        for measure in measures(expr) {
            self.add(&measure, self.is_in_rules && expr.kind() == Type::List)?;
        }
        if let Expr::Call(def, arguments) = expr {
            self.binders.push(Binder::Call(def, arguments));
            self.visit(&def.body)?;
            self.binders.pop();
        }
        match expr.items() {
            Some(Items::Each(item, loops)) => self.visit_within(loops, vec![item]),
            _ => expr.operands().into_iter().try_for_each(|operand| self.visit(operand)),
        }
    }

    /// Within a loop, its least and its greatest value are watched.
    fn add(&mut self, inner: &Expr, must_cover: bool) -> Result<()> {
        let is_linear = !inner.contains(&|node| !is_linear(node));
        let is_condition = inner.kind() == Type::Truth;
        let is_count = inner.contains(&is_sparse) && !inner.contains(&runs_over_array);
        let is_in_recursion =
            self.binders.iter().any(|it| matches!(it, Binder::Call(def, _) if def.is_recursive));
        let needs_goal =
            must_cover && is_condition && inner.contains(&may_hide) && !is_in_recursion;
        let bound = |fold| self.binders.iter().rfold(inner.clone(), |expr, it| it.bind(expr, fold));
        let least = bound(Fold::Min);
        // No two calls of different `def`s are equal, even if they were made alike.
        let has_loops = self.binders.iter().any(|it| matches!(it, Binder::Loops([_, ..])));
        let greatest = if has_loops { bound(Fold::Max) } else { least.clone() };
        for (expr, goal) in [(least, 0), (greatest, 1)] {
            self.meter.tick(4 * expr.size() + self.watches.len())?;
            let kind = self.kind.filter(|_| !expr.free_locals().is_empty());
            let found = self.watches.iter().position(|it| it.kind == kind && it.expr == expr);
            let at = found.unwrap_or(self.watches.len());
            if found.is_none() {
                let (has_cases, goals, origin) = (false, Vec::new(), self.kind);
                self.watches.push(Watch {
                    expr,
                    kind,
                    is_linear,
                    is_condition,
                    has_cases,
                    goals,
                    origin,
                });
            }
            let watch = &mut self.watches[at];
            watch.has_cases |= must_cover && (is_condition || is_count);
            watch.goals.extend(needs_goal.then_some(goal));
        }
        Ok(())
    }
}

impl Binder<'_> {
    /// An expression that may stand outside it.
    fn bind(self, inner: Expr, fold: Fold) -> Expr {
        match self {
            Binder::Loops(loops) => {
                let free = inner.free_locals();
                if loops.iter().all(|each| !free.contains(&each.local)) {
                    return inner;
                }
                Expr::Fold(fold, Items::Each(inner.into(), loops.to_vec()))
            }
            Binder::Call(def, arguments) => {
                let part = Def::new(&def.name, def.parameters.clone(), calling(def, &inner));
                Expr::Call(part.into(), arguments.to_vec())
            }
        }
    }
}

/// A part of the body of a `def`, whose calls of itself are now calls of that `def`.
fn calling(def: &Arc<Def>, part: &Expr) -> Expr {
    match part.map(&mut |operand| calling(def, operand)) {
        Expr::Recur(_, arguments) => Expr::Call(def.clone(), arguments),
        other => other,
    }
}

/// Expressions that say how near a condition is to changing (its branch distance), or how far a list goes.
fn measures(expr: &Expr) -> Vec<Expr> {
    let distance = |left: &Expr, op: Binary, right: &Expr| match op {
        Binary::Divides => Expr::binary(Binary::Mod, right.clone(), left.clone()),
        _ => Expr::binary(Binary::Sub, left.clone(), right.clone()),
    };
    match expr {
        Expr::Binary(op, both) if op.gives() == Type::Truth && both[0].kind() == Type::Number => {
            vec![distance(&both[0], *op, &both[1])]
        }
        Expr::Chain(first, links) => {
            let lefts = [&**first].into_iter().chain(links.iter().map(|(_, right)| right));
            let pairs = lefts.zip(links).filter(|(left, _)| left.kind() == Type::Number);
            pairs.map(|(left, (op, right))| distance(left, *op, right)).collect()
        }
        Expr::Unary(Unary::IsSquare, number) => {
            let root = Expr::unary(Unary::Isqrt, (**number).clone());
            vec![distance(number, Binary::Eq, &Expr::binary(Binary::Pow, root, Expr::number(2)))]
        }
        Expr::Fold(fold @ (Fold::All | Fold::Any), items) => {
            let operands = expr.as_series().map_or(&[][..], |(_, operands)| operands);
            // That one operand alone decides the result, as in modified condition/decision coverage.
            let decides = |alone: usize| {
                let each = operands.iter().cloned().enumerate().map(|(at, operand)| {
                    let holds = (at == alone) == (*fold == Fold::Any);
                    if holds { operand } else { Expr::unary(Unary::Not, operand) }
                });
                Expr::all(each.collect())
            };
            let deciding = (0..operands.len().min(MOST_DECIDING)).map(decides);
            deciding.chain([Expr::Fold(Fold::Count, items.clone())]).collect()
        }
        Expr::List(list) if matches!(**list, List::View(..)) => {
            [Fold::Len, Fold::Max].map(|fold| Expr::Fold(fold, expr.clone().into_items())).into()
        }
        _ => Vec::new(),
    }
}

/// Of the node itself.
fn is_linear(node: &Expr) -> bool {
    use Binary::*;
    match node {
        Expr::Binary(Mul, both) => both.iter().any(Expr::is_closed),
        Expr::Binary(Div, both) => both[1].is_closed(),
        Expr::Binary(op, _) => matches!(op, Add | Sub) || op.opposite().is_some(),
        Expr::Chain(_, links) => links.iter().all(|(op, _)| op.opposite().is_some()),
        Expr::Fold(fold, _) => {
            matches!(fold, Fold::Sum | Fold::Min | Fold::Max | Fold::Len | Fold::All | Fold::Any)
        }
        _ => !is_sparse(node),
    }
}

/// Whether it is a test that may hold, or fail, only at positions that are hard to find. An inequality
/// between two things that vary is not: if steering cannot tip it, it is most likely a law, such as `gcd(a, b) <= a`.
fn may_hide(node: &Expr) -> bool {
    use Binary::*;
    let is_test = match node {
        Expr::Binary(Lt | Le | Gt | Ge, both) => both.iter().any(Expr::is_closed),
        Expr::Unary(Unary::Not, _) | Expr::Fold(Fold::All | Fold::Any, _) => false,
        _ => node.kind() == Type::Truth,
    };
    is_test && node.contains(&|part| !is_linear(part))
}

/// Whether the node is a function that may first take a small value at a huge number.
fn is_sparse(node: &Expr) -> bool {
    match node {
        Expr::Unary(op, _) => !matches!(op, Unary::Neg | Unary::Not | Unary::Abs),
        Expr::List(list) => matches!(**list, List::View(..)),
        _ => matches!(node, Expr::Call(..) | Expr::Recur(..)),
    }
}

fn runs_over_array(node: &Expr) -> bool {
    matches!(node.items(), Some(Items::Array(Array::State { .. } | Array::Named(_))))
}
