//! Draws programs that end soon, and whose numbers come near the edges that the compiler reasons about.

use base::Int;
use fastrand::Rng;
use ir::{Block, Function, Op, Primitive, Stmt, Type, Var, command};
use rules::operator::{Binary, Fold, Unary};

/// Of each list at the start.
const LENGTH: i64 = 64;
const EDGES: [i64; 8] =
    [127, -128, 1 << 31, -(1 << 31), (1 << 50) - 1, 1 << 62, i64::MAX, i64::MIN];

struct Writer {
    rng: Rng,
    /// The numbers in scope, and those of them that may be changed.
    numbers: Vec<Var>,
    mutable: Vec<Var>,
    /// The first is constant, and the last can grow.
    lists: Vec<Var>,
    /// Those that may be called, each of which takes the lists and two numbers.
    callable: Vec<&'static str>,
    loops: usize,
    may_return: bool,
}

fn number(value: i64) -> Op {
    Op::Number(Int::of(value))
}

/// The compiler knows nothing of its value.
fn hidden(op: Op) -> Op {
    Op::call("echo", Type::Number, [op])
}

fn clamped(op: Op, least: i64, most: i64) -> Op {
    Op::fold(Fold::Max, vec![Op::fold(Fold::Min, vec![op, number(most)]), number(least)])
}

impl Writer {
    fn new(seed: u64) -> Self {
        let kinds = [Type::Int8, Type::Int32, Type::Number, Type::Int32, Type::Number];
        let tables = kinds.map(|kind| Var::shared("table", kind.list()));
        let lists = [Var::new("data", Type::numbers())].into_iter().chain(tables).collect();
        let (numbers, mutable, callable) = Default::default();
        Self {
            rng: Rng::with_seed(seed),
            numbers,
            mutable,
            lists,
            callable,
            loops: 0,
            may_return: false,
        }
    }

    fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.rng.usize(..items.len())].clone()
    }

    /// The fifth has a length that the compiler does not know.
    fn make_lists(&mut self) -> Block {
        let most = self.pick(&[100, 1 << 20, 1 << 20, 1 << 30, 1 << 40, 1 << 62]);
        let data = (0..LENGTH).map(|_| Int::of(self.rng.i64(-most..most))).collect();
        let table = |(at, list): (usize, &Var)| {
            let length = if at == 3 { hidden(number(LENGTH)) } else { number(LENGTH) };
            let item = Op::call("narrow", list.kind.element(), [number(at as i64 % 2)]);
            Stmt::Let(list.clone(), Primitive::Repeated.of([item, length]))
        };
        let tables = self.lists[1..].iter().enumerate().map(table);
        [Stmt::Let(self.lists[0].clone(), Op::Numbers(data))].into_iter().chain(tables).collect()
    }

    fn print_lists(&self) -> Block {
        let index = Var::new("i", Type::Number);
        let print = |list: &Var| command("print", [list.op().at(index.op())]);
        vec![Stmt::For(
            index.clone(),
            number(0).until(number(LENGTH)),
            self.lists.iter().map(print).collect(),
        )]
    }

    fn leaf(&mut self) -> Op {
        match self.rng.u32(..60) {
            0 => number(self.pick(&EDGES)),
            1..20 => number(self.rng.i64(-3..12)),
            _ if self.numbers.is_empty() => hidden(number(self.rng.i64(-9..40))),
            // The latest are likelier.
            _ => self.numbers
                [self.rng.usize(..self.numbers.len()).max(self.rng.usize(..self.numbers.len()))]
            .op(),
        }
    }

    fn index(&mut self) -> Op {
        let (leaf, other) = (self.leaf(), self.leaf());
        match self.rng.u32(..30) {
            0 => leaf,
            1 => leaf.join(Binary::Sub, other),
            2..15 => clamped(leaf, 3, 50).with(Binary::Sub, self.rng.i32(-9..4)),
            _ => self.op(1).with(self.pick(&[Binary::Mod, Binary::BitAnd]), 63),
        }
    }

    fn op(&mut self, depth: usize) -> Op {
        use Binary::*;
        let Some(below) = depth.checked_sub(1) else { return self.leaf() };
        let (a, b) = (self.op(below), self.op(below / 2));
        match self.rng.u32(..24) {
            0..8 => a.join(self.pick(&[Add, Add, Sub, Sub, Mul, BitAnd, BitOr, BitXor]), b),
            8..10 => a.with(self.pick(&[Mul, Add, Sub, Div, Mod, Shr]), self.rng.i32(1..9)),
            10 => a.join(
                self.pick(&[Div, Mod, Shl, Shr, Pow]),
                clamped(b, self.pick(&[1, 1, 1, -1]), self.pick(&[3, 3, 9, 70])),
            ),
            11..13 => Op::fold(self.pick(&[Fold::Min, Fold::Max, Fold::Gcd]), vec![a, b]),
            13 => {
                let op = self.pick(&Unary::functions().chain([Unary::Neg]).collect::<Vec<_>>());
                Primitive::Unary(op).of([Op::fold(Fold::Max, vec![a, number(0)])])
            }
            14 => self.test(below).choosing(a, b),
            15 => self.test(below),
            16..19 => self.pick(&self.lists.clone()).op().at(self.index()),
            19 if !self.callable.is_empty() && self.loops < 2 => {
                let name = self.pick(&self.callable.clone());
                self.call(name, clamped(a, 0, 3), b)
            }
            20 => {
                let at = self.pick(&[0, 3, 5]);
                self.lists[at].op().length()
            }
            _ => a,
        }
    }

    fn call(&self, name: &str, a: Op, b: Op) -> Op {
        Op::call(
            name,
            Type::Number,
            self.lists.iter().map(Var::op).chain([a, b]).collect::<Vec<_>>(),
        )
    }

    fn test(&mut self, depth: usize) -> Op {
        use Binary::*;
        match self.rng.u32(..8) {
            0 | 1 if depth > 0 => Op::fold(
                self.pick(&[Fold::All, Fold::Any]),
                vec![self.test(depth - 1), self.test(depth - 1)],
            ),
            _ => self
                .op(depth / 2)
                .join(self.pick(&[Eq, Ne, Lt, Le, Gt, Ge, Lt, Ge, Divides]), self.leaf()),
        }
    }

    fn block(&mut self, depth: usize) -> Block {
        let (numbers, mutable) = (self.numbers.len(), self.mutable.len());
        let block = (0..self.rng.usize(1..4 + depth)).flat_map(|_| self.stmt(depth)).collect();
        self.numbers.truncate(numbers);
        self.mutable.truncate(mutable);
        block
    }

    fn each(&mut self, depth: usize) -> Block {
        let (counter, most) = (
            Var::new("i", Type::Number),
            if self.loops == 0 && !self.may_return { 50 } else { self.pick(&[4, 6, 36]) },
        );
        let (first, last) = (
            clamped(self.leaf(), self.pick(&[0, 0, -2]), 3),
            clamped(self.op(1).with(Binary::Add, most / 2), -1, most),
        );
        let members = match self.rng.u32(..6) {
            0 => Primitive::Descending.of([last, first]),
            1 => Primitive::Stride.of([first, last, clamped(self.leaf(), 1, 3)]),
            2 if self.loops == 0 && !self.may_return => self.lists[0].op(),
            3 => first.until(last),
            _ => first.through(last),
        };
        let set = Var::new("set", Type::Number);
        let begin = Stmt::Let(set.clone(), self.op(1));
        self.numbers.push(counter.clone());
        self.loops += 1;
        let mut body = self.block(depth);
        self.loops -= 1;
        self.numbers.pop();
        if self.rng.u32(..5) == 0 {
            let bit = set.op().join(Binary::Shr, counter.op()).with(Binary::BitAnd, 1);
            body =
                vec![bit.with(self.pick(&[Binary::Eq, Binary::Ne]), self.rng.i32(0..2)).then(body)];
        }
        vec![begin, Stmt::For(counter, members, body)]
    }

    fn stmt(&mut self, depth: usize) -> Block {
        vec![match self.rng.u32(..20) {
            0..4 => {
                let (var, value) = (Var::new("x", Type::Number), self.op(2));
                self.mutable.extend(self.rng.bool().then(|| var.clone()));
                self.numbers.push(var.clone());
                Stmt::Let(var, value)
            }
            4..7 if !self.mutable.is_empty() => {
                match (self.pick(&self.mutable.clone()), self.op(2)) {
                    (var, value) if self.rng.bool() => var.set(value.with(Binary::Mod, 1000)),
                    (var, _) if self.rng.bool() => var.set(self.leaf()),
                    (var, value) => var.accumulate(
                        self.pick(&[Fold::Sum, Fold::Max, Fold::Min, Fold::Xor]),
                        value,
                    ),
                }
            }
            7..9 => {
                let (list, index, value) =
                    (self.pick(&self.lists.clone()[1..]), self.index(), self.op(2));
                list.store(
                    index,
                    if self.rng.u32(..9) > 0 { value.with(Binary::Mod, 100) } else { value },
                )
            }
            9 => self.lists[5].clone().push(self.op(1)),
            10..13 if depth > 0 => {
                let (test, then) = (self.test(2), self.block(depth - 1));
                Stmt::If(
                    test,
                    then,
                    if self.rng.bool() { self.block(depth - 1) } else { Vec::new() },
                )
            }
            13..16 if depth > 0 && self.loops < 2 => return self.each(depth - 1),
            16 if depth > 0 && self.loops < 2 => {
                let left = Var::new("left", Type::Number);
                let begin = Stmt::Let(left.clone(), clamped(self.leaf(), 0, 5));
                self.numbers.push(left.clone());
                self.loops += 1;
                let body =
                    [vec![left.accumulate(Fold::Sum, number(-1))], self.block(depth - 1)].concat();
                self.loops -= 1;
                return vec![begin, Stmt::While(left.op().with(Binary::Gt, 0), body)];
            }
            17 if self.loops > 0 => self.test(1).then([Stmt::Break]),
            18 if self.may_return => self.test(1).then([Stmt::Return(self.op(1))]),
            _ => command("print", [self.op(2)]),
        }]
    }

    /// One called `search` calls itself, with a first number that is less.
    fn function(&mut self, name: &'static str) -> Function {
        let own = ["depth", "n"].map(|name| Var::new(name, Type::Number));
        (self.numbers, self.mutable, self.may_return) = (own.to_vec(), Vec::new(), true);
        let mut body = Vec::from_iter((0..3).flat_map(|_| self.stmt(1)));
        for _ in (0..2).filter(|_| name == "search") {
            let (result, next) = (Var::new("result", Type::Number), self.leaf());
            let deeper = self.call(name, own[0].op().with(Binary::Sub, 1), next);
            body.push(Stmt::Let(
                result.clone(),
                own[0].op().with(Binary::Gt, 0).choosing(deeper, number(1)),
            ));
            self.numbers.push(result);
        }
        body.push(Stmt::Return(self.op(2)));
        (self.numbers, self.mutable, self.may_return) = Default::default();
        self.callable.push(name);
        Function::new(name, [&self.lists[..], &own].concat(), Type::Number, body)
    }
}

fn main(body: Block) -> Function {
    Function::new("main", Vec::new(), Type::Nothing, body)
}

pub(super) fn any(seed: u64) -> Vec<Function> {
    let mut writer = Writer::new(seed);
    let mut functions = vec![writer.function("helper"), writer.function("search")];
    functions.push(main(
        [writer.make_lists(), writer.block(3), writer.block(3), writer.print_lists()].concat(),
    ));
    functions
}

/// Loops that fill cells from others at a fixed distance, which may be in the same table or outside any.
pub(super) fn rows(seed: u64) -> Vec<Function> {
    let mut writer = Writer::new(seed);
    let (mut body, lists) = (writer.make_lists(), writer.lists.clone());
    for _ in 0..4 {
        let [index, shift] = ["i", "shift"].map(|name| Var::new(name, Type::Number));
        let (target, rng) = (writer.pick(&lists[1..4]), &mut writer.rng.fork());
        let mut place = || match rng.u32(..8) {
            0 => index.op().join(Binary::Add, shift.op()),
            1 => number(50).join(Binary::Sub, index.op()),
            _ => index.op().with(Binary::Add, rng.i32(-4..=4)),
        };
        let mut value = lists[0].op().at(place());
        for _ in 0..writer.rng.u32(1..4) {
            let cell =
                writer.pick(&[&target, &target, &lists[0], &lists[1], &lists[3]]).op().at(place());
            let other = writer.pick(&[cell.clone(), cell.clone(), cell, shift.op(), number(7)]);
            value = match writer.rng.u32(..3) {
                0 => Op::fold(writer.pick(&[Fold::Min, Fold::Max]), vec![value, other]),
                1 => value.join(writer.pick(&[Binary::Add, Binary::Sub]), other),
                _ => value.join(
                    writer.pick(&[Binary::Sub, Binary::BitAnd, Binary::BitOr, Binary::BitXor]),
                    other,
                ),
            };
        }
        let value = if target == lists[1] { value.with(Binary::BitAnd, 63) } else { value };
        let last = clamped(hidden(number(writer.rng.i64(2..61))), 0, 100);
        let members =
            if writer.rng.bool() { number(4).through(last) } else { number(4).until(last) };
        body.push(Stmt::Let(shift.clone(), clamped(hidden(number(writer.rng.i64(-4..5))), -9, 9)));
        body.push(Stmt::For(index.clone(), members, vec![target.store(place(), value)]));
    }
    vec![main([body, writer.print_lists()].concat())]
}
