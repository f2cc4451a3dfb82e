//! The IR itself: typed functions of structured statements, over expressions that have no loops.
//!
//! Lists are values: giving one to a variable copies it. Only a variable that is *shared* can be
//! changed by the function that it is passed to.

use base::error::Limit;
use base::{Int, Result};
use rules::expr::{self, Def};
use rules::interval::Interval;
use rules::operator::{Binary, Fold, Unary};
use rules::view::View;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

/// The error for a piece of the rules that has no lowered form.
pub fn refuse<T>(text: &'static str) -> Result<T> {
    Err(Limit::NoCodeFor(text).into())
}

#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    Nothing,
    Truth,
    Number,
    /// Numbers of 8 and of 32 bits, which only the cells of a memo are.
    Int8,
    Int32,
    Text,
    List(Arc<Type>),
    Tuple(Arc<[Type]>),
    /// From keys to values.
    Map(Arc<[Type; 2]>),
}

impl Type {
    pub fn list(self) -> Self {
        Self::List(self.into())
    }

    pub fn numbers() -> Self {
        Self::Number.list()
    }

    pub fn is_scalar(&self) -> bool {
        !matches!(self, Self::Text | Self::List(_) | Self::Tuple(_) | Self::Map(_))
    }

    /// Of a list.
    pub fn element(&self) -> Self {
        if let Self::List(element) = self { (**element).clone() } else { Self::Nothing }
    }
}

impl From<expr::Type> for Type {
    fn from(kind: expr::Type) -> Self {
        match kind {
            expr::Type::Number => Self::Number,
            expr::Type::Truth => Self::Truth,
            expr::Type::List | expr::Type::Grid => Self::numbers(),
        }
    }
}

/// A variable. Each is different from every other, whatever their names.
#[derive(Clone, Debug)]
pub struct Var(Arc<Declaration>);

#[derive(Debug)]
pub struct Declaration {
    /// The name that it would like.
    pub name: String,
    pub kind: Type,
    pub is_shared: bool,
    /// For a parameter: what its numbers are known to be.
    pub range: Interval,
}

impl Var {
    pub fn new(name: &str, kind: Type) -> Self {
        Self::within(name, kind, Interval::anything())
    }

    pub fn within(name: &str, kind: Type, range: Interval) -> Self {
        Self(Declaration { name: name.to_owned(), kind, is_shared: false, range }.into())
    }

    pub fn shared(name: &str, kind: Type) -> Self {
        let range = Interval::anything();
        Self(Declaration { name: name.to_owned(), kind, is_shared: true, range }.into())
    }

    pub fn op(&self) -> Op {
        Op::Var(self.clone())
    }

    pub fn set(&self, value: Op) -> Stmt {
        Stmt::Change(self.clone(), Change::Set, vec![value])
    }

    pub fn push(&self, item: Op) -> Stmt {
        Stmt::Change(self.clone(), Change::Push, vec![item])
    }

    pub fn has_any(&self) -> Op {
        Op::call("has_any", Type::Truth, [self.op()])
    }

    pub fn pop(&self) -> Op {
        Op::call("pop", self.kind.element(), [self.op()])
    }

    pub fn sort(&self) -> Stmt {
        Stmt::Change(self.clone(), Change::Sort, Vec::new())
    }

    pub fn accumulate(&self, fold: Fold, item: Op) -> Stmt {
        Stmt::Change(self.clone(), Change::Accumulate(fold), vec![item])
    }
}

impl std::ops::Deref for Var {
    type Target = Declaration;

    fn deref(&self) -> &Declaration {
        &self.0
    }
}

impl PartialEq for Var {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Var {}

impl Hash for Var {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        Arc::as_ptr(&self.0).hash(hasher);
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Op {
    Number(Int),
    Truth(bool),
    Text(String),
    Numbers(Arc<[Int]>),
    Var(Var),
    Apply(Primitive, Vec<Op>),
    /// The numbers that some loops yield. Only Python has these.
    Generator(Block),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Primitive {
    Unary(Unary),
    Binary(Binary),
    /// Where bounds show that a machine's own operator gives what the rules mean.
    Native(Binary),
    /// Of two operands or more. `and` and `or` stop as soon as they are settled.
    Fold(Fold),
    /// A condition and two values, of which only one is evaluated.
    Select,
    /// A fold of a generator or a list, and perhaps its value where that is empty.
    Reduce(Fold),
    /// It lies beyond every number of a program, so that a least element can start from it.
    Infinity,
    /// That a number, or each element of a list, is not negative.
    IsNatural,
    /// That a number, or some element of a list, is greater than the second operand.
    Exceeds,

    ListOf,
    /// The list of what a generator yields.
    Collect,
    /// The list of so many copies of a value.
    Repeated,
    Element,
    Length,
    Contains,
    /// A list, a start and perhaps an end. They are not negative, and are clamped to the list.
    Slice,
    /// Of lists, or of texts.
    Join,
    Sorted,
    Reversed,
    View(View),
    /// What a loop runs over: a first number, and an end that it stops at or before.
    Range {
        is_inclusive: bool,
    },
    /// What a loop runs over: every list whose elements lie between those of two others.
    Product,
    /// Those of a number that lie between two ends, ascending.
    Divisors,
    /// The places between two ends at which a number has this bit.
    Bits(bool),
    Mex,
    Tuple,
    Field(usize),

    /// The value of the game in the state that its operands make.
    ValueOf(Type),
    /// A function of the program or of the target's library, and the type that it gives.
    Call(Arc<str>, Type),
    /// A `def` that is left to the reference evaluator.
    Evaluate(Arc<Def>),
    /// In unrolled code, a number of the state. The one after the last is the free choice.
    Slot(usize),
}

pub type Block = Vec<Stmt>;

#[derive(Clone, Debug, PartialEq)]
pub enum Stmt {
    Let(Var, Op),
    /// A variable that each branch of the next `If` sets.
    Declare(Var),
    Change(Var, Change, Vec<Op>),
    Do(Op),
    If(Op, Block, Block),
    For(Var, Op, Block),
    While(Op, Block),
    /// A block whose variables end with it.
    Scope(Block),
    Break,
    Return(Op),
    /// The value is settled. A search may return it, or go on to look for faults in the rules.
    Cutoff(Op),
    Yield(Op),
    /// The rules fail here, and the reference search must say how.
    GiveUp,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Change {
    Set,
    /// An index or a key, and a value.
    Store,
    Push,
    Sort,
    /// Takes in one more item. For `all` and `any`, none before it has settled the result.
    Accumulate(Fold),
}

#[derive(Clone, Debug)]
pub struct Function {
    pub name: Arc<str>,
    pub comment: String,
    pub parameters: Vec<Var>,
    pub gives: Type,
    pub body: Block,
}

impl Function {
    pub fn new(name: &str, parameters: Vec<Var>, gives: Type, body: Block) -> Self {
        Self { name: name.into(), comment: String::new(), parameters, gives, body }
    }
}

impl Primitive {
    pub fn of(self, operands: impl Into<Vec<Op>>) -> Op {
        Op::Apply(self, operands.into())
    }
}

impl Op {
    pub fn number(value: impl Into<Int>) -> Self {
        Self::Number(value.into())
    }

    pub fn text(text: &str) -> Self {
        Self::Text(text.to_owned())
    }

    pub fn call(name: &str, gives: Type, arguments: impl Into<Vec<Op>>) -> Self {
        Primitive::Call(name.into(), gives).of(arguments)
    }

    /// An empty list or map, or else 0 or `false`.
    pub fn empty(kind: Type) -> Self {
        match kind {
            Type::Number => Self::number(0),
            Type::Truth => Self::Truth(false),
            _ if kind == Type::numbers() => Self::Numbers([].into()),
            _ => Self::call("empty", kind, []),
        }
    }

    pub fn join(self, op: Binary, right: Op) -> Self {
        Primitive::Binary(op).of([self, right])
    }

    pub fn with(self, op: Binary, constant: impl Into<Int>) -> Self {
        self.join(op, Self::number(constant))
    }

    pub fn fold(fold: Fold, mut operands: Vec<Op>) -> Self {
        if fold == Fold::All {
            let conditions = operands.iter().flat_map(Op::conjuncts);
            operands = conditions.filter(|it| **it != Self::Truth(true)).cloned().collect();
        }
        match operands.len() {
            0 if fold.gives() == expr::Type::Truth => Self::Truth(fold == Fold::All),
            0 => Self::number(0),
            1 => operands.remove(0),
            _ => Primitive::Fold(fold).of(operands),
        }
    }

    pub fn negated(self) -> Self {
        match self {
            Self::Truth(holds) => Self::Truth(!holds),
            Self::Apply(Primitive::Unary(Unary::Not), mut only) => only.remove(0),
            Self::Apply(Primitive::Binary(op), both) if op.opposite().is_some() => {
                Primitive::Binary(op.opposite().unwrap_or(op)).of(both)
            }
            _ => Primitive::Unary(Unary::Not).of([self]),
        }
    }

    pub fn at(self, index: Op) -> Self {
        Primitive::Element.of([self, index])
    }

    pub fn length(self) -> Self {
        Primitive::Length.of([self])
    }

    /// Several values as one.
    pub fn tuple(mut fields: Vec<Op>) -> Self {
        if fields.len() == 1 { fields.remove(0) } else { Primitive::Tuple.of(fields) }
    }

    /// The statement that runs some others only where this holds.
    pub fn then(self, body: impl Into<Block>) -> Stmt {
        Stmt::If(self, body.into(), Vec::new())
    }

    /// The conditions that `and` joins at the top.
    pub fn conjuncts(&self) -> &[Op] {
        match self {
            Self::Apply(Primitive::Fold(Fold::All), conditions) => conditions,
            _ => std::slice::from_ref(self),
        }
    }

    pub fn kind(&self) -> Type {
        use Primitive::*;
        let (primitive, operands) = match self {
            Self::Number(_) => return Type::Number,
            Self::Truth(_) => return Type::Truth,
            Self::Text(_) => return Type::Text,
            Self::Numbers(_) | Self::Generator(_) => return Type::numbers(),
            Self::Var(var) => return var.kind.clone(),
            Self::Apply(primitive, operands) => (primitive, operands),
        };
        match primitive {
            Unary(op) => op.gives().into(),
            Binary(op) | Native(op) => op.gives().into(),
            Fold(fold) | Reduce(fold) => fold.gives().into(),
            Select => operands[1].kind(),
            Infinity | Length | Mex | Slot(_) => Type::Number,
            IsNatural | Exceeds | Contains => Type::Truth,
            ListOf | Repeated => operands[0].kind().list(),
            Element => operands[0].kind().element(),
            Join => operands[0].kind(),
            Collect | Slice | Sorted | Reversed | View(_) | Range { .. } | Divisors | Bits(_) => {
                Type::numbers()
            }
            Product => Type::numbers().list(),
            Tuple => Type::Tuple(operands.iter().map(Op::kind).collect()),
            Field(at) => match operands[0].kind() {
                Type::Tuple(fields) => fields[*at].clone(),
                _ => Type::Nothing,
            },
            ValueOf(gives) | Call(_, gives) => gives.clone(),
            Evaluate(def) => def.gives.into(),
        }
    }

    /// Visits it and every expression inside it.
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a Op)) {
        visit(self);
        match self {
            Self::Apply(_, operands) => operands.iter().for_each(|operand| operand.walk(visit)),
            Self::Generator(loops) => loops.iter().for_each(|stmt| stmt.walk(visit)),
            _ => {}
        }
    }

    /// Whether it applies a primitive that passes the test.
    pub fn applies(&self, test: impl Fn(&Primitive) -> bool) -> bool {
        let mut is_found = false;
        self.walk(&mut |op| is_found |= matches!(op, Op::Apply(primitive, _) if test(primitive)));
        is_found
    }

    /// How many nodes it has.
    pub fn size(&self) -> usize {
        let mut nodes = 0;
        self.walk(&mut |_| nodes += 1);
        nodes
    }
}

impl Stmt {
    /// Its own expressions, and the blocks directly inside it.
    pub fn parts(&self) -> (&[Op], [&[Stmt]; 2]) {
        use std::slice::from_ref;
        match self {
            Self::Let(_, op)
            | Self::Do(op)
            | Self::Return(op)
            | Self::Cutoff(op)
            | Self::Yield(op) => (from_ref(op), [&[]; 2]),
            Self::Change(_, _, operands) => (operands, [&[]; 2]),
            Self::If(condition, then, otherwise) => (from_ref(condition), [then, otherwise]),
            Self::For(_, op, body) | Self::While(op, body) => (from_ref(op), [body, &[]]),
            Self::Scope(body) => (&[], [body, &[]]),
            Self::Declare(_) | Self::Break | Self::GiveUp => (&[], [&[]; 2]),
        }
    }

    /// Visits every expression in it.
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a Op)) {
        let (ops, blocks) = self.parts();
        ops.iter().for_each(|op| op.walk(visit));
        blocks.into_iter().flatten().for_each(|stmt| stmt.walk(visit));
    }

    /// Whether it asks for the value of a state.
    pub fn follows_moves(&self) -> bool {
        let mut is_found = false;
        self.walk(&mut |op| is_found |= matches!(op, Op::Apply(Primitive::ValueOf(_), _)));
        is_found
    }
}
