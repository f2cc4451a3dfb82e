//! Partial evaluation: unrolls the IR of a kind of move, for states of one width, into templates
//! that have no loops, lists or variables. They read the state by [`Primitive::Slot`].
//!
//! `None` within this file means that this cannot be done, or that the budget is spent.

use super::lower::{Lowering, Target, Trying};
use super::tree::{Change, Op, Primitive, Stmt, Type, Var};
use base::budget::Meter;
use base::{Int, Result};
use rules::model::{Move, Part};
use rules::operator::{Binary, Fold};
use rules::view::View;
use rules::{Expr, Rules};
use rustc_hash::FxHashMap;

/// The most turns of one loop, and the most nodes that are written out in all.
const MOST_TURNS: usize = 512;
const MOST_NODES: usize = 1_000_000;
const STEPS_PER_NODE: usize = 4;

/// A kind of move, with its choices fixed but perhaps for the last.
#[derive(Clone, Default)]
pub struct Template {
    /// The numbers that are chosen, in order.
    pub picks: Vec<Int>,
    /// The first and the last value of the choice that is left free.
    pub free: Option<[Op; 2]>,
    /// It is legal where these hold, if its parts also meet `require`.
    pub conditions: Vec<Op>,
    /// Each part's state.
    pub parts: Vec<Vec<Op>>,
}

/// A template for each way to choose, in order, if there are at most `most`. With `is_last_free`,
/// the last choice must be a range.
pub fn templates(
    rules: &Rules,
    kind: &Move,
    is_last_free: bool,
    most: usize,
    meter: &Meter,
) -> Result<Option<Vec<Template>>> {
    if !kind.parts.iter().all(Part::is_single) {
        return Ok(None);
    }
    let rules = &Rules { requires: [].into(), ..rules.clone() };
    let value = |this: &mut Lowering| Ok(Primitive::ValueOf(Type::Number).of(&*this.state));
    let visit = |this: &mut Lowering, _: &Move, value| {
        this.add(Stmt::Yield(value));
        Ok(())
    };
    let trying = Trying { value: &value, visit: &visit, is_in_order: true };
    let mut unroller = Unroller { is_last_free, most, ..Unroller::new(rules, meter) };
    let is_done = unroller.run(|this| this.each_of_kind(kind, trying))?;
    let is_as_asked = unroller.found.iter().all(|found| found.free.is_some() == is_last_free);
    Ok((is_done && is_as_asked).then_some(unroller.found))
}

/// The same for an expression about the state.
pub fn unrolled(rules: &Rules, expr: &Expr, meter: &Meter) -> Result<Option<Op>> {
    let mut unroller = Unroller::new(rules, meter);
    let is_done = unroller.run(|this| this.value(expr).map(|it| this.add(Stmt::Return(it))))?;
    Ok(unroller.returned.filter(|_| is_done))
}

impl Op {
    /// False only where its form shows that it is never an error.
    pub fn may_fail(&self) -> bool {
        let Op::Apply(primitive, operands) = self else { return false };
        let is_positive = |operand: &Op| matches!(operand, Op::Number(it) if *it > Int::ZERO);
        operands.iter().any(Op::may_fail)
            || match primitive {
                Primitive::Unary(op) => op.refuses_negatives(),
                Primitive::Binary(op) | Primitive::Native(op) => {
                    op.may_fail() && !is_positive(&operands[1])
                }
                Primitive::Element | Primitive::Call(..) => true,
                Primitive::Digit(_) | Primitive::WithDigit(_) => true,
                _ => false,
            }
    }

    /// The value of unrolled code at a state. A truth value is 0 or 1.
    pub fn evaluate(&self, state: &[Int], meter: &Meter) -> Result<Int> {
        let value = |operand: &Op| operand.evaluate(state, meter);
        let (primitive, operands) = match self {
            Op::Number(number) => return Ok(number.clone()),
            Op::Apply(Primitive::Slot(slot), _) => return Ok(state[*slot].clone()),
            Op::Apply(primitive, operands) => (primitive, operands),
            _ => return Ok(Int::of((*self == Op::Truth(true)).into())),
        };
        meter.tick(1)?;
        let mut result = value(&operands[0])?;
        match primitive {
            Primitive::Unary(op) => op.apply(&result, meter),
            Primitive::Binary(op) => op.apply(&result, &value(&operands[1])?, meter),
            Primitive::IsNatural => Ok(Int::of((!result.is_negative()).into())),
            Primitive::Select => value(&operands[if result.is_zero() { 2 } else { 1 }]),
            Primitive::Fold(fold) => {
                for operand in &operands[1..] {
                    if !fold.stops_at(&result) {
                        result = fold.combine(result, value(operand)?, meter)?;
                    }
                }
                Ok(result)
            }
            _ => unreachable!("unrolled code has no other primitive"),
        }
    }
}

/// A number or a truth value is a list of one.
type Values = Vec<Op>;

struct Unroller<'a> {
    rules: &'a Rules,
    meter: &'a Meter,
    is_last_free: bool,
    most: usize,
    /// Each variable's value, and how many conditions its declaration is under.
    variables: FxHashMap<Var, (Values, usize)>,
    /// The choices and the conditions that lead to the present statement.
    path: Template,
    found: Vec<Template>,
    returned: Option<Op>,
    nodes: usize,
}

fn is_constant(op: &Op) -> bool {
    matches!(op, Op::Number(_) | Op::Truth(_))
}

fn constant(value: Int, kind: &Type) -> Op {
    if *kind == Type::Truth { Op::Truth(!value.is_zero()) } else { Op::Number(value) }
}

fn index(op: &Op) -> Option<usize> {
    if let Op::Number(number) = op { number.index() } else { None }
}

fn is_infinite(op: &Op) -> bool {
    op.applies(|primitive| *primitive == Primitive::Infinity)
}

/// Whether a block has a loop over a choice.
fn chooses(block: &[Stmt]) -> bool {
    block.iter().any(|stmt| match stmt {
        Stmt::For(..) => stmt.follows_moves(),
        _ => stmt.parts().1.into_iter().any(chooses),
    })
}

impl<'a> Unroller<'a> {
    fn new(rules: &'a Rules, meter: &'a Meter) -> Self {
        Self {
            rules,
            meter,
            is_last_free: false,
            most: 0,
            variables: FxHashMap::default(),
            path: Template::default(),
            found: Vec::new(),
            returned: None,
            nodes: 0,
        }
    }

    /// False if the code cannot be unrolled.
    fn run(&mut self, write: impl FnOnce(&mut Lowering<'a>) -> Result<()>) -> Result<bool> {
        let mut lowering = Lowering::new(self.rules, Target::Unrolling);
        self.meter.tick(STEPS_PER_NODE * self.rules.width)?;
        for (variable, var) in lowering.new_state().into_iter().enumerate() {
            let slots = self.rules.layout.slots(variable).map(|slot| Primitive::Slot(slot).of([]));
            self.variables.insert(var, (slots.collect(), 0));
        }
        let is_done = lowering.block(write).ok().and_then(|block| self.block(&block)).is_some();
        self.meter.tick(STEPS_PER_NODE * lowering.nodes)?;
        Ok(is_done)
    }

    fn pay_for(&mut self, values: &[Op]) -> Option<()> {
        let nodes = values.iter().map(Op::size).sum::<usize>();
        self.nodes += nodes;
        let is_short =
            self.nodes > MOST_NODES || self.nodes * size_of::<Op>() > self.meter.memory_left() / 4;
        self.meter.tick(nodes).ok().filter(|()| !is_short)
    }

    /// A value that may be an error is kept as a condition, so that it is evaluated even if it is not used.
    fn declare(&mut self, var: &Var, values: Values) {
        let strict = values.iter().filter(|value| value.may_fail());
        self.path
            .conditions
            .extend(strict.map(|value| value.clone().join(Binary::Eq, value.clone())));
        self.variables.insert(var.clone(), (values, self.path.conditions.len()));
    }

    fn block(&mut self, block: &[Stmt]) -> Option<()> {
        let (conditions, found) = (self.path.conditions.len(), self.found.len());
        block.iter().try_for_each(|stmt| self.stmt(stmt))?;
        // No template would hold the error.
        let is_lost = self.found.len() == found
            && self.path.conditions[conditions..].iter().any(Op::may_fail);
        self.path.conditions.truncate(conditions);
        (!is_lost).then_some(())
    }

    fn stmt(&mut self, stmt: &Stmt) -> Option<()> {
        match stmt {
            Stmt::Let(var, op) => self.values(op).map(|values| self.declare(var, values))?,
            Stmt::Declare(var) => self.declare(var, Vec::new()),
            Stmt::Change(var, change, operands) => self.change(var, *change, operands)?,
            Stmt::Scope(body) => self.block(body)?,
            // `all` and `any` are unrolled to operators that stop early by themselves.
            Stmt::If(_, then, _) if then[..] == [Stmt::Break] => {}
            Stmt::If(condition, then, otherwise) => match self.scalar(condition)? {
                Op::Truth(holds) => self.block(if holds { then } else { otherwise })?,
                open => {
                    let (outer, found) = (self.path.conditions.len(), self.found.len());
                    for (condition, body) in
                        [(open.clone(), then), (open.clone().negated(), otherwise)]
                    {
                        self.path.conditions.extend_from_slice(condition.conjuncts());
                        self.block(body)?;
                        self.path.conditions.truncate(outer);
                    }
                    if self.found.len() == found && open.may_fail() {
                        return None;
                    }
                }
            },
            Stmt::For(var, members, body) => self.each(var, members, body, stmt.follows_moves())?,
            Stmt::Yield(sum) => {
                let mut states = Vec::new();
                sum.walk(&mut |op| {
                    if let Op::Apply(Primitive::ValueOf(_), state) = op {
                        states.push(state);
                    }
                });
                let parts =
                    states.into_iter().map(|state| self.joined(state)).collect::<Option<_>>()?;
                self.pay_for(&self.path.conditions.clone())
                    .filter(|()| self.found.len() < self.most)?;
                self.found.push(Template { parts, ..self.path.clone() });
            }
            Stmt::Return(op) => self.returned = Some(self.scalar(op)?),
            _ => return None,
        }
        Some(())
    }

    fn each(&mut self, var: &Var, members: &Op, body: &[Stmt], is_choice: bool) -> Option<()> {
        let turns: Vec<Values> = match members {
            Op::Apply(Primitive::Range { is_inclusive }, ends) => {
                let last = ends[1].clone();
                let last =
                    self.scalar(&if *is_inclusive { last } else { last.with(Binary::Sub, 1) })?;
                let ends = [self.scalar(&ends[0])?, last];
                if is_choice && self.is_last_free && !chooses(body) {
                    let (may_fail, found) = (ends.iter().any(Op::may_fail), self.found.len());
                    self.path.free = Some(ends);
                    self.declare(var, vec![Primitive::Slot(self.rules.width).of([])]);
                    return self.block(body).filter(|()| !may_fail || self.found.len() > found);
                }
                product(&ends[..1], &ends[1..])?
            }
            Op::Apply(Primitive::Product, ends) => {
                product(&self.values(&ends[0])?, &self.values(&ends[1])?)?
            }
            _ => self.values(members)?.into_iter().map(|member| vec![member]).collect(),
        };
        for turn in turns {
            let picks = self.path.picks.len();
            for pick in turn.iter().filter(|_| is_choice) {
                let Op::Number(pick) = pick else { return None };
                self.path.picks.push(pick.clone());
            }
            self.pay_for(&turn).filter(|()| !turn.iter().any(Op::may_fail))?;
            self.declare(var, turn);
            self.block(body)?;
            self.path.picks.truncate(picks);
        }
        Some(())
    }

    /// Under conditions that its declaration is not under, a number changes only where they hold.
    fn change(&mut self, var: &Var, change: Change, operands: &[Op]) -> Option<()> {
        let mut new = self.joined(operands)?;
        let (mut values, depth) = self.variables.remove(var)?;
        let condition = Op::fold(Fold::All, self.path.conditions[depth..].to_vec());
        let is_sure = condition == Op::Truth(true);
        let or_else = |new: Op, old: Op| {
            if is_sure { new } else { Primitive::Select.of([condition, new, old]) }
        };
        match change {
            Change::Store if is_sure => {
                *values.get_mut(index(&new[0])?).filter(|old| !old.may_fail())? = new.pop()?;
            }
            Change::Push if is_sure && !new.iter().any(Op::may_fail) => values.append(&mut new),
            Change::Set if is_sure || (values.is_empty() && var.kind.is_scalar()) => values = new,
            Change::Set if var.kind.is_scalar() => {
                values = vec![or_else(new.pop()?, values.pop()?)]
            }
            Change::Accumulate(_) if is_sure && is_infinite(&values[0]) => values = new,
            Change::Accumulate(fold) if is_sure || fold.of_nothing().is_some() => {
                let nothing = constant(fold.of_nothing().unwrap_or_default(), &var.kind);
                let (fold, item) = match (fold, new.pop()?) {
                    (Fold::Count, holds) => {
                        (Fold::Sum, Primitive::Select.of([holds, Op::number(1), Op::number(0)]))
                    }
                    other => other,
                };
                let mut operands = match values.pop()? {
                    Op::Apply(Primitive::Fold(same), operands) if same == fold => operands,
                    total => vec![total],
                };
                operands.push(self.folded(or_else(item, nothing))?);
                values = vec![self.applied(&Primitive::Fold(fold), operands)?];
            }
            _ => return None,
        }
        self.variables.insert(var.clone(), (values, depth));
        Some(())
    }

    fn scalar(&mut self, op: &Op) -> Option<Op> {
        self.values(op)?.pop()
    }

    fn joined(&mut self, ops: &[Op]) -> Option<Values> {
        Some(ops.iter().map(|op| self.values(op)).collect::<Option<Vec<_>>>()?.concat())
    }

    fn values(&mut self, op: &Op) -> Option<Values> {
        use Primitive as P;
        let values = match op {
            Op::Number(_) | Op::Truth(_) => vec![op.clone()],
            Op::Numbers(numbers) if numbers.len() <= MOST_TURNS => {
                numbers.iter().cloned().map(Op::Number).collect()
            }
            Op::Var(var) => self.variables.get(var)?.0.clone(),
            Op::Apply(primitive, operands) => match (primitive, &operands[..]) {
                (P::ListOf | P::Join, _) => {
                    self.joined(operands).filter(|all| !all.iter().any(Op::may_fail))?
                }
                (P::View(View::Distinct), [list]) => {
                    self.values(list).filter(|all| all.len() < 2)?
                }
                (P::Length, [list]) => vec![Op::number(self.values(list)?.len())],
                (P::Element, [list, at]) => {
                    let at = index(&self.scalar(at)?)?;
                    match list {
                        Op::Var(var) => vec![self.variables.get(var)?.0.get(at)?.clone()],
                        _ => vec![self.values(list)?.get(at)?.clone()],
                    }
                }
                (P::Contains, [list, member]) => {
                    let member = self.scalar(member).filter(|member| !member.may_fail())?;
                    self.for_each(Fold::Any, list, &|each| {
                        (P::Binary(Binary::Eq), vec![member.clone(), each])
                    })?
                }
                (P::IsNatural, [list]) => {
                    self.for_each(Fold::All, list, &|each| (P::IsNatural, vec![each]))?
                }
                (P::Select, [condition, then, otherwise]) => match self.scalar(condition)? {
                    Op::Truth(holds) => self.values(if holds { then } else { otherwise })?,
                    _ if !then.kind().is_scalar() => return None,
                    open => vec![P::Select.of([open, self.scalar(then)?, self.scalar(otherwise)?])],
                },
                (P::Unary(_) | P::Binary(_) | P::Fold(_) | P::Infinity, _)
                    if operands.iter().all(|operand| operand.kind().is_scalar()) =>
                {
                    let operands = self.joined(operands)?;
                    vec![self.applied(primitive, operands)?]
                }
                _ => return None,
            },
            _ => return None,
        };
        self.pay_for(&values).map(|()| values)
    }

    /// A test of each element of a list, joined by `and` or `or`.
    fn for_each(
        &mut self,
        fold: Fold,
        list: &Op,
        test: &dyn Fn(Op) -> (Primitive, Values),
    ) -> Option<Values> {
        let tests = self.values(list)?.into_iter().map(test);
        let tests = tests
            .map(|(primitive, operands)| self.applied(&primitive, operands))
            .collect::<Option<_>>()?;
        Some(vec![self.applied(&Primitive::Fold(fold), tests)?])
    }

    /// With constants folded.
    fn applied(&self, primitive: &Primitive, mut operands: Values) -> Option<Op> {
        let op = match primitive {
            // That is how code asks whether a least element has been found.
            Primitive::Binary(_) if is_infinite(&operands[1]) => {
                Op::Truth(is_infinite(&operands[0]))
            }
            Primitive::IsNatural if matches!(operands[0], Op::Apply(Primitive::Slot(slot), _) if slot < self.rules.width) => {
                Op::Truth(true)
            }
            Primitive::Fold(fold @ (Fold::All | Fold::Any)) => {
                let settling = Op::Truth(*fold == Fold::Any);
                operands.retain(|operand| !is_constant(operand) || *operand == settling);
                if operands.contains(&settling) && !operands.iter().any(Op::may_fail) {
                    settling
                } else {
                    Op::fold(*fold, operands)
                }
            }
            _ => primitive.clone().of(operands),
        };
        self.folded(op)
    }

    fn folded(&self, op: Op) -> Option<Op> {
        match &op {
            Op::Apply(_, operands) if !operands.is_empty() && operands.iter().all(is_constant) => {
                Some(constant(op.evaluate(&[], self.meter).ok()?, &op.kind()))
            }
            _ => Some(op),
        }
    }
}

/// Every list whose elements lie between those of two lists of constants, in dictionary order.
fn product(firsts: &[Op], lasts: &[Op]) -> Option<Vec<Values>> {
    let mut lists = vec![Vec::new()];
    for ends in firsts.iter().zip(lasts) {
        let (Op::Number(first), Op::Number(last)) = ends else { return None };
        let members = (first.small()?..=last.small()?).map(Op::number);
        let longer = lists
            .iter()
            .flat_map(|list| members.clone().map(|member| [&list[..], &[member]].concat()));
        lists = longer.take(MOST_TURNS + 1).collect();
        if lists.len() > MOST_TURNS || firsts.len() > MOST_TURNS {
            return None;
        }
    }
    Some(lists)
}
