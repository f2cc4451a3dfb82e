//! Compiles statements.

use super::builder::{Pin, Turns};
use super::lists::width;
use super::ranges::ANY;
use super::{Binding, Compiler};
use crate::code::{ABSENT, Instruction, Library, Operand, Pure, Register, Width};
use ir::{Block, Change, Op, Primitive, Stmt, Type, Uses, Var};
use rules::operator::{Binary, Fold, Unary};

/// A branch with more nodes pays for itself, since it may seldom be taken.
const LARGEST_UNPAID: usize = 16;
/// What a printed program takes to add to a list, and to come to the next bit.
const STEPS_PER_PUSH: u32 = 5;
const STEPS_PER_BIT: u32 = 12;
/// The highest bit whose mask fits a word.
const HIGHEST_BIT: i64 = 61;

/// A longer chain of calls is taken for a recursion.
const DEEPEST_CALLS: usize = 3;

type Turn<'a> = &'a dyn Fn(&mut Compiler, Operand) -> Option<()>;

impl Compiler<'_> {
    pub(super) fn block(&mut self, block: &[Stmt]) -> Option<()> {
        let outer = self.scope.len();
        block.iter().try_for_each(|stmt| self.stmt(stmt))?;
        self.scope.truncate(outer);
        Some(())
    }

    fn branch(&mut self, block: &[Stmt]) -> Option<()> {
        let mut nodes = 0;
        block.iter().for_each(|stmt| stmt.walk(&mut |_| nodes += 1));
        let outer = (nodes > LARGEST_UNPAID).then(|| self.builder.new_tick(false));
        self.block(block)?;
        outer.into_iter().for_each(|tick| self.builder.resume_tick(tick));
        Some(())
    }

    fn stmt(&mut self, stmt: &Stmt) -> Option<()> {
        match stmt {
            Stmt::Let(var, value) => {
                let is_constant = matches!(value, Op::Numbers(_))
                    && !var.is_shared
                    && !self.changed.contains(var);
                let value = if is_constant {
                    self.operand(value)?
                } else {
                    self.table(var, value).or_else(|| self.owned(value))?
                };
                self.bind(var, value);
            }
            Stmt::Declare(var) => {
                let binding = if var.kind.is_scalar() {
                    Binding::Variable(self.builder.new_variable())
                } else {
                    Binding::Value(self.library(Library::Make { children: 0 }, &var.kind, []))
                };
                self.scope.push((var.clone(), binding));
            }
            Stmt::Change(var, change, operands) => self.change(var, *change, operands)?,
            Stmt::Do(Op::Apply(Primitive::Call(name, _), it)) if &**name == "return_if_known" => {
                let (operands, has_list) = (self.operands(it)?, !it[1].kind().is_scalar());
                let value = self.library(Library::Find { has_list }, &Type::Number, operands);
                let (absent, past) = (self.builder.constant(ABSENT), self.builder.new_label());
                self.builder.branch(Binary::Eq, value, absent, past);
                self.give(value);
                self.builder.place(past);
            }
            Stmt::Do(op) => drop(self.operand(op)?),
            Stmt::If(condition, then, otherwise) => self.choose(condition, |this, holds| {
                this.branch(if holds { then } else { otherwise })
            })?,
            Stmt::For(var, members, body) => self.each(var, members, body)?,
            Stmt::While(condition, body) => {
                let again = self.builder.open_loop(&self.variables_of(body), true);
                self.jump_if(condition, false, self.builder.exit()?)?;
                self.block(body)?;
                self.builder.jump(again);
                self.builder.close_loop();
            }
            Stmt::Scope(body) => self.block(body)?,
            Stmt::Break => self.builder.jump(self.builder.exit()?),
            Stmt::Return(value) | Stmt::Cutoff(value) => {
                // The caller of a function that is not inlined makes its own copy.
                let result =
                    if self.inlined.is_empty() { self.operand(value)? } else { self.owned(value)? };
                self.give(result);
            }
            Stmt::GiveUp => self.builder.add(Instruction::Fail),
            Stmt::Yield(_) | Stmt::Offer(_) | Stmt::Assume(_) => return None,
        }
        Some(())
    }

    fn give(&mut self, value: Operand) {
        if let Some(inlined) = self.inlined.last() {
            self.builder.assign(inlined.result, value);
            self.builder.jump(inlined.end);
        } else {
            self.builder.pass(Pin::Parameter(0), value);
            self.builder.add(Instruction::Return);
        }
    }

    fn change(&mut self, var: &Var, change: Change, operands: &[Op]) -> Option<()> {
        let (mut it, mut kind) = (self.operands(operands)?, var.kind.clone());
        let mut list = match (self.binding(var)?, change) {
            (Binding::Value(list), _) => list,
            (Binding::Variable(variable), _) => {
                if let Change::Accumulate(fold) = change {
                    let total = self.builder.read(variable);
                    it[0] = self.combine(fold, total, it[0])?;
                }
                self.builder.assign(variable, it[0]);
                return Some(());
            }
        };
        if (change, it.len()) == (Change::Store, 3) || (change, it.len()) == (Change::Push, 2) {
            (list, kind) = (self.load(Width::Eight, list, it.remove(0)), kind.element());
        }
        let function = match (change, &kind) {
            (Change::Store, Type::Map(both)) => Library::Insert { has_list: !both[0].is_scalar() },
            (Change::Store, _) => {
                self.store(width(&kind.element()), list, it[0], it[1]);
                return Some(());
            }
            (Change::Push, _) if kind.element().is_scalar() => {
                self.builder.charge(STEPS_PER_PUSH);
                self.builder.add(Instruction::Push(list, it[0]));
                return Some(());
            }
            (Change::Push, _) => Library::Push,
            (Change::Set, _) => Library::Assign,
            (Change::Sort, _) => Library::Sort,
            (Change::Accumulate(_), _) => return None,
        };
        self.library(function, &Type::Nothing, [vec![list], it].concat());
        Some(())
    }

    /// Those in scope that some statements change.
    fn variables_of(&self, body: &[Stmt]) -> Vec<Register> {
        let changed = Uses::of(body).changed;
        let variables = self.scope.iter().filter_map(|(var, binding)| match binding {
            Binding::Variable(variable) if changed.contains(var) => Some(*variable),
            _ => None,
        });
        variables.collect()
    }

    fn visit(&mut self, var: &Var, member: Operand, body: &[Stmt]) -> Option<()> {
        self.bind(var, member);
        self.block(body)?;
        self.scope.pop().map(drop)
    }

    /// Whether some statements have a loop or a recursion, perhaps in a function that they call.
    fn may_repeat(&self, body: &[Stmt], calls: usize) -> bool {
        let calls_loop = |op: &Op| match op {
            Op::Apply(Primitive::Call(name, _), _) => {
                match self.functions.iter().find(|it| it.name == *name) {
                    Some(function) => {
                        calls == DEEPEST_CALLS || self.may_repeat(&function.body, calls + 1)
                    }
                    None => &**name == "least_unstamped",
                }
            }
            _ => false,
        };
        body.iter().any(|stmt| {
            stmt.contains(&|it| matches!(it, Stmt::For(..) | Stmt::While(..)))
                || stmt.has(calls_loop)
        })
    }

    /// `turn` gets the counter, and compiles the body.
    fn count(&mut self, turns: Turns, body: &[Stmt], turn: Turn) -> Option<()> {
        let [plain, past] = [(); 2].map(|()| self.builder.new_label());
        self.builder.branch(turns.test.opposite()?, turns.first, turns.end, past);
        self.builder.arrive(plain);
        let changed = self.variables_of(body);
        let counter = self.builder.open_count(&changed, turns);
        if !self.may_repeat(body, 0) {
            self.builder.version(counter, turns, plain);
        }
        turn(self, counter.into())?;
        if self.builder.close_count(counter, turns) {
            self.builder.jump(past);
            self.builder.place(plain);
            let counter = self.builder.open_count(&changed, turns);
            turn(self, counter.into())?;
            self.builder.close_count(counter, turns);
        }
        self.builder.place(past);
        Some(())
    }

    /// From 0, and without the end.
    pub(super) fn count_up_to(&mut self, end: Operand, body: &[Stmt], turn: Turn) -> Option<()> {
        let [first, step] = [0, 1].map(|it| self.builder.constant(it));
        self.count(Turns { first, step, test: Binary::Lt, end }, body, turn)
    }

    fn each(&mut self, var: &Var, members: &Op, body: &[Stmt]) -> Option<()> {
        use Primitive as P;
        let Op::Apply(kind @ (P::Range { .. } | P::Descending | P::Stride), it) = members else {
            let list = self.operand(members)?;
            let length = self.length(list);
            return self.count_up_to(length, body, &|this, index| {
                let member = this.load(Width::Eight, list, index);
                this.visit(var, member, body)
            });
        };
        let [one, minus_one] = [1, -1].map(|it| self.builder.constant(it));
        let it = self.operands(it)?;
        let (first, end) = (it[0], it[1]);
        let (step, test) = match *kind {
            P::Range { is_inclusive } => {
                let has_mask =
                    self.builder.range(first)[0] >= 0 && self.builder.range(end)[1] <= HIGHEST_BIT;
                if let Some(test) = BitTest::of(var, body).filter(|_| has_mask) {
                    let end =
                        if is_inclusive { self.builder.binary(Binary::Add, end, one) } else { end };
                    return self.each_bit(var, [first, end], test);
                }
                (one, if is_inclusive { Binary::Le } else { Binary::Lt })
            }
            P::Descending => (minus_one, Binary::Ge),
            _ => {
                // What is known of a counter rests on its going up.
                self.builder.check(it[2], [1, i64::MAX]);
                (it[2], Binary::Le)
            }
        };
        self.count(Turns { first, step, test, end }, body, &|this, member| {
            this.visit(var, member, body)
        })
    }

    /// Goes straight from one wanted bit to the next, from a first place up to an end.
    fn each_bit(&mut self, var: &Var, [first, end]: [Operand; 2], test: BitTest) -> Option<()> {
        let [zero, one, flips] =
            [0, 1, if test.is_set { 0 } else { -1 }].map(|it| self.builder.constant(it));
        let (set, code) = (self.operand(test.set)?, &mut self.builder);
        let (exit, left) = (code.new_label(), code.new_variable());
        code.branch(Binary::Ge, first, end, exit);
        let places = [code.range(first)[0], code.range(end)[1].saturating_sub(1)];
        let [lowest, above] = [first, end].map(|place| code.binary(Binary::Shl, one, place));
        let (mask, wanted) =
            (code.binary(Binary::Sub, above, lowest), code.binary(Binary::BitXor, set, flips));
        let bits = code.binary(Binary::BitAnd, wanted, mask);
        code.assign(left, bits);
        code.branch(Binary::Eq, bits, zero, exit);
        let (changed, code) =
            ([self.variables_of(&test.rest), vec![left]].concat(), &mut self.builder);
        let again = code.open_loop(&changed, false);
        let bits = code.read(left);
        let member = code.result(places, |to| Instruction::Unary(Unary::TrailingZeros, to, bits));
        let below = code.pure(Pure::Sub, bits, one, ANY);
        let rest = code.pure(Pure::And, bits, below, ANY);
        code.assign(left, rest);
        code.charge(STEPS_PER_BIT);
        self.visit(var, member, &test.rest)?;
        self.builder.add(Instruction::Branch(Binary::Ne, left.into(), zero, again));
        self.builder.close_loop();
        self.builder.place(exit);
        Some(())
    }
}

/// The body of a loop that does nothing unless the counter's bit of a number is set, or is clear.
struct BitTest<'a> {
    set: &'a Op,
    is_set: bool,
    rest: Block,
}

impl<'a> BitTest<'a> {
    fn of(counter: &Var, body: &'a [Stmt]) -> Option<Self> {
        let operands = |op: &'a Op, wanted: Binary| {
            op.as_applied(&Primitive::Binary(wanted)).or(op.as_applied(&Primitive::Native(wanted)))
        };
        let [Stmt::If(condition, then, none)] = body else { return None };
        let (first, others) = condition.conjuncts().split_first().filter(|_| none.is_empty())?;
        let (is_equal, sides) =
            operands(first, Binary::Eq)
                .map(|it| (true, it))
                .or(operands(first, Binary::Ne).map(|it| (false, it)))?;
        let bit = operands(&sides[0], Binary::BitAnd).filter(|it| it[1] == Op::number(1))?;
        let [set @ Op::Var(var), place] = operands(&bit[0], Binary::Shr)? else { return None };
        let is_one = (0..2).position(|it| sides[1] == Op::number(it))? == 1;
        let rest = vec![Op::fold(Fold::All, others.to_vec()).then(then.clone())];
        let is_fixed = var != counter && !Uses::of(body).changed.contains(var);
        (*place == counter.op() && is_fixed).then_some(Self {
            set,
            is_set: is_equal == is_one,
            rest,
        })
    }
}
