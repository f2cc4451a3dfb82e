//! Operations on numbers: algebraic simplification, and the choice between a checked and a pure one.

use super::{Builder, Fact, Operation};
use crate::code::{Instruction, Operand, Pure};
use crate::compile::ranges::{self, ANY, Range};
use rules::operator::{Binary, Unary};

/// What a printed program takes to divide by a variable.
const STEPS_PER_DIVISION: u32 = 10;

impl Builder {
    /// The operand, or the constant that it is known to be.
    fn resolved(&mut self, operand: Operand) -> (Operand, Range) {
        let range = self.range(operand);
        (if range[0] == range[1] { self.constant(range[0]) } else { operand }, range)
    }

    fn computed(&mut self, operation: Operation, [a, b]: [Operand; 2], range: Range) -> Operand {
        let known = self.recall(|fact| match fact {
            Fact::Computed(it, result) if it == (operation, a, b) => Some(result),
            _ => None,
        });
        let result = match (known, operation) {
            (Some(known), _) => return known,
            (_, Operation::Pure(_)) if range[0] == range[1] => return self.constant(range[0]),
            (_, Operation::Pure(op)) => self.placed(op, [a, b], range),
            (_, Operation::Checked(op)) => {
                self.result(range, |to| Instruction::Binary(op, to, a, b))
            }
        };
        self.learn(Fact::Computed((operation, a, b), result));
        result
    }

    /// For a caller that knows the result to be right, and in this range.
    pub(crate) fn pure(&mut self, op: Pure, a: Operand, b: Operand, range: Range) -> Operand {
        self.computed(Operation::Pure(op), [a, b], range)
    }

    pub(crate) fn binary(&mut self, op: Binary, a: Operand, b: Operand) -> Operand {
        let is_division = matches!(op, Binary::Div | Binary::Mod) && b.register().is_some();
        let is_slow = is_division || matches!(op, Binary::Divides | Binary::Pow);
        self.charge(if is_slow { STEPS_PER_DIVISION } else { 1 });
        self.simplified(op, a, b)
    }

    fn with(&mut self, a: Operand, op: Binary, constant: i64) -> Operand {
        let b = self.constant(constant);
        self.simplified(op, a, b)
    }

    fn simplified(&mut self, op: Binary, a: Operand, b: Operand) -> Operand {
        use Binary::*;
        let ((a, left), (b, right)) = (self.resolved(a), self.resolved(b));
        let (range, is_sure) = ranges::result(op, left, right);
        let [first, second] = [left, right].map(|[low, high]| (low == high).then_some(low));
        let decided = || self.decide(op, a, b).map(i64::from);
        if let Some(word) = first.zip(second).map_or_else(decided, |(a, b)| op.apply_small(a, b)) {
            return self.constant(word);
        }
        match (op, first, second, op.mirrored()) {
            (_, Some(_), None, Some(mirrored)) => return self.simplified(mirrored, b, a),
            (Add | Sub | Or | BitOr | BitXor | Shl | Shr, _, Some(0), _)
            | (Mul | Div, _, Some(1), _) => return a,
            (Ne, _, Some(0), _) | (Eq, _, Some(1), _) if left == [0, 1] => return a,
            (Pow, _, Some(2), _) => return self.simplified(Mul, a, a),
            (Pow, Some(2), ..) => {
                let one = self.constant(1);
                return self.simplified(Shl, one, b);
            }
            (Divides, ..) if left[0] > 0 => {
                let remainder = self.simplified(Mod, b, a);
                return self.with(remainder, Eq, 0);
            }
            (Div | Mod, _, Some(divisor @ 1..), _) => {
                if let Some(result) = self.without_division(op, a, divisor) {
                    return result;
                }
            }
            _ => {}
        }
        let pure = match op {
            Add => Some(Pure::Add),
            Sub => Some(Pure::Sub),
            Mul => Some(Pure::Mul),
            And | BitAnd => Some(Pure::And),
            Or | BitOr => Some(Pure::Or),
            BitXor => Some(Pure::Xor),
            Shl => Some(Pure::Shl),
            Shr => Some(Pure::Shr),
            _ => None,
        };
        match pure.filter(|_| is_sure) {
            Some(op) => self.reassociated(op, a, b, range),
            None => self.computed(Operation::Checked(op), [a, b], range),
        }
    }

    /// An operand as another plus a constant.
    pub(crate) fn as_sum(&mut self, operand: Operand) -> (Operand, i64) {
        match operand.register() {
            Some(register) => self.registers[register as usize].sum.unwrap_or((operand, 0)),
            None => (self.constant(0), self.range(operand)[0]),
        }
    }

    /// A constant is added last, so that the indices of neighbouring cells share the rest of their work.
    fn reassociated(&mut self, op: Pure, a: Operand, b: Operand, range: Range) -> Operand {
        let ((x, first), (y, second), zero) = (self.as_sum(a), self.as_sum(b), self.constant(0));
        let (binary, y) = match op {
            Pure::Add => (Binary::Add, y),
            Pure::Sub if x != zero => (Binary::Sub, y),
            Pure::Mul if y == zero && b != zero => (Binary::Mul, b),
            _ => return self.pure(op, a, b, range),
        };
        let (rest, is_sure) = ranges::result(binary, self.range(x), self.range(y));
        let rest =
            if y == zero { x } else { self.pure(op, x, y, if is_sure { rest } else { ANY }) };
        let (mut result, constant) = (rest, op.apply(first, second));
        if constant != 0 {
            let added = self.constant(constant);
            result = self.pure(Pure::Add, rest, added, range);
            result
                .register()
                .into_iter()
                .for_each(|it| self.registers[it as usize].sum = Some((rest, constant)));
        }
        self.narrow(result, range);
        result
    }

    /// A quotient or a remainder by a positive constant.
    fn without_division(&mut self, op: Binary, a: Operand, divisor: i64) -> Option<Operand> {
        let [least, most] = self.range(a);
        if divisor.count_ones() == 1 {
            return Some(match op {
                Binary::Div => self.with(a, Binary::Shr, divisor.ilog2().into()),
                _ => self.with(a, Binary::BitAnd, divisor - 1),
            });
        }
        let [multiplier, shift] = (least >= 0).then(|| ranges::reciprocal(divisor, most))??;
        let product = self.with(a, Binary::Mul, multiplier);
        let quotient = self.with(product, Binary::Shr, shift);
        if op == Binary::Div {
            return Some(quotient);
        }
        let whole = self.with(quotient, Binary::Mul, divisor);
        Some(self.pure(Pure::Sub, a, whole, [0, most.min(divisor - 1)]))
    }

    /// `op` is [`Pure::Min`] or [`Pure::Max`].
    pub(crate) fn extreme(&mut self, op: Pure, a: Operand, b: Operand) -> Operand {
        self.charge(1);
        let (beats, left, right) =
            (if op == Pure::Min { Binary::Le } else { Binary::Ge }, self.range(a), self.range(b));
        match (self.decide(beats, a, b), self.decide(beats, b, a)) {
            (Some(true), _) => a,
            (_, Some(true)) => b,
            _ => self.pure(op, a, b, [0, 1].map(|end| op.apply(left[end], right[end]))),
        }
    }

    pub(crate) fn unary(&mut self, op: Unary, a: Operand) -> Operand {
        let (zero, [least, most]) = (self.constant(0), self.range(a));
        let bits = ranges::bit_length(most.max(0));
        let (range, steps) = match op {
            Unary::Neg => return self.binary(Binary::Sub, zero, a),
            Unary::Not => return self.binary(Binary::Eq, a, zero),
            Unary::Abs => {
                let opposite = self.binary(Binary::Sub, zero, a);
                let size = self.extreme(Pure::Max, a, opposite);
                self.narrow(size, [0, i64::MAX]);
                return size;
            }
            Unary::Popcount | Unary::TrailingZeros | Unary::BitLength => {
                ([0, bits.into()], 1 + bits / 4)
            }
            Unary::Isqrt => ([0, most.max(0).isqrt()], 3 * bits),
            _ if op.gives() == rules::Type::Truth => ([0, 1], 1),
            _ if op.never_grows() => ([0, most.max(least.saturating_neg())], 1),
            _ => (ANY, 1),
        };
        self.charge(steps);
        self.result(range, |to| Instruction::Unary(op, to, a))
    }
}
