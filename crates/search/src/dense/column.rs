//! Arithmetic on many machine words at once.
//!
//! A column has one number for each *lane*, and knows bounds on them. The bounds show that a whole
//! operation cannot overflow, and often decide a comparison, with no look at any lane.

use rules::operator::Binary;

#[derive(Clone)]
pub(super) struct Column {
    pub(super) least: i64,
    pub(super) most: i64,
    pub(super) form: Form,
}

#[derive(Clone)]
pub(super) enum Form {
    /// `first + lane * step`
    Steps {
        first: i64,
        step: i64,
    },
    Numbers(Vec<i64>),
}

impl Column {
    /// The same number in every lane.
    pub(super) fn same(number: i64) -> Self {
        Self { least: number, most: number, form: Form::Steps { first: number, step: 0 } }
    }

    pub(super) fn of(numbers: Vec<i64>) -> Self {
        let least = numbers.iter().copied().min().unwrap_or(0);
        let most = numbers.iter().copied().max().unwrap_or(0);
        Self { least, most, form: Form::Numbers(numbers) }
    }

    /// The number, if every lane is known to have the same.
    pub(super) fn as_same(&self) -> Option<i64> {
        (self.least == self.most).then_some(self.least)
    }

    fn as_steps(&self) -> Option<(i64, i64)> {
        match self.form {
            Form::Steps { first, step } => Some((first, step)),
            Form::Numbers(_) => None,
        }
    }
}

/// How many lanes the columns have, at least one. `None` from a method means that some lane may
/// overflow or be an error.
#[derive(Clone, Copy)]
pub(super) struct Lanes(pub(super) usize);

impl Lanes {
    pub(super) fn steps(self, first: i64, step: i64) -> Option<Column> {
        let last = first.checked_add(step.checked_mul(self.0 as i64 - 1)?)?;
        let form = Form::Steps { first, step };
        Some(Column { least: first.min(last), most: first.max(last), form })
    }

    pub(super) fn numbers(self, column: Column) -> Vec<i64> {
        match column.form {
            Form::Steps { first, step } => (0..self.0 as i64).map(|at| first + at * step).collect(),
            Form::Numbers(numbers) => numbers,
        }
    }

    #[inline(always)]
    pub(super) fn apply(self, op: Binary, a: Column, b: Column) -> Option<Column> {
        use Binary::*;
        match (op, a.as_same(), b.as_same()) {
            (_, Some(a), Some(b)) => return op.apply_small(a, b).map(Column::same),
            (Add | Sub | Or, _, Some(0)) | (Mul | And, _, Some(1)) => return Some(a),
            (Add | Or, Some(0), _) | (Mul | And, Some(1), _) => return Some(b),
            (And, Some(0), _) | (And, _, Some(0)) => return Some(Column::same(0)),
            _ => {}
        }
        match (op, a.as_steps(), b.as_steps()) {
            (Add | Sub, Some(a), Some(b)) => {
                self.steps(op.apply_small(a.0, b.0)?, op.apply_small(a.1, b.1)?)
            }
            (Mul, Some((factor, 0)), Some((first, step)))
            | (Mul, Some((first, step)), Some((factor, 0))) => {
                self.steps(first.checked_mul(factor)?, step.checked_mul(factor)?)
            }
            _ => self.apply_by_lane(op, a, b),
        }
    }

    fn apply_by_lane(self, op: Binary, a: Column, b: Column) -> Option<Column> {
        use Binary::*;
        let are_short = a.least.min(b.least) >= 0 && a.most.max(b.most) <= u32::MAX.into();
        let (least, most) = match op {
            // These take their extremes where their operands do.
            Add | Sub | Mul | Lt | Le | Gt | Ge => {
                let mut bounds = (i64::MAX, i64::MIN);
                for (x, y) in
                    [(a.least, b.least), (a.least, b.most), (a.most, b.least), (a.most, b.most)]
                {
                    let corner = op.apply_small(x, y)?;
                    bounds = (bounds.0.min(corner), bounds.1.max(corner));
                }
                bounds
            }
            Eq | Ne | And | Or => (0, 1),
            Mod if are_short && b.least > 0 => (0, b.most - 1),
            BitAnd if are_short => (0, a.most.min(b.most)),
            BitOr | BitXor if are_short => (0, (2 << (a.most | b.most | 1).ilog2()) - 1),
            _ => {
                let mut fails = false;
                let numbers = self.zip(a, b, |x, y| {
                    let result = op.apply_small(x, y);
                    fails |= result.is_none();
                    result.unwrap_or(0)
                });
                return (!fails).then(|| Column::of(numbers));
            }
        };
        // Each arm is a loop of its own, which the compiler can vectorise.
        let numbers = match op {
            _ if least == most => return Some(Column::same(least)),
            Add => self.zip(a, b, |x, y| x + y),
            Sub => self.zip(a, b, |x, y| x - y),
            // Vectors multiply 32-bit numbers far faster than longer ones.
            Mul if are_short => {
                self.zip(a, b, |x, y| (u64::from(x as u32) * u64::from(y as u32)) as i64)
            }
            Mul => self.zip(a, b, |x, y| x * y),
            Lt => self.zip(a, b, |x, y| (x < y).into()),
            Le => self.zip(a, b, |x, y| (x <= y).into()),
            Gt => self.zip(a, b, |x, y| (x > y).into()),
            Ge => self.zip(a, b, |x, y| (x >= y).into()),
            Eq => self.zip(a, b, |x, y| (x == y).into()),
            Ne => self.zip(a, b, |x, y| (x != y).into()),
            And | BitAnd => self.zip(a, b, |x, y| x & y),
            Or | BitOr => self.zip(a, b, |x, y| x | y),
            BitXor => self.zip(a, b, |x, y| x ^ y),
            Mod => self.zip(a, b, |x, y| (x as u32 % y as u32).into()),
            _ => return None,
        };
        Some(Column { least, most, form: Form::Numbers(numbers) })
    }

    pub(super) fn min(self, a: Column, b: Column) -> Column {
        let (least, most) = (a.least.min(b.least), a.most.min(b.most));
        Column { least, most, form: Form::Numbers(self.zip(a, b, i64::min)) }
    }

    pub(super) fn max(self, a: Column, b: Column) -> Column {
        let (least, most) = (a.least.max(b.least), a.most.max(b.most));
        Column { least, most, form: Form::Numbers(self.zip(a, b, i64::max)) }
    }

    /// Lane by lane, `if_so` where the condition holds and `if_not` elsewhere.
    pub(super) fn select(self, condition: Column, if_so: Column, if_not: Column) -> Column {
        if let Some(holds) = condition.as_same() {
            return if holds != 0 { if_so } else { if_not };
        }
        let (least, most) = (if_so.least.min(if_not.least), if_so.most.max(if_not.most));
        let numbers = match if_not.as_same() {
            Some(other) => {
                self.zip(condition, if_so, |holds, number| if holds != 0 { number } else { other })
            }
            None => {
                let mut numbers = self.numbers(if_so);
                let others = self.numbers(condition).into_iter().zip(self.numbers(if_not));
                for (number, (holds, other)) in numbers.iter_mut().zip(others) {
                    *number = if holds != 0 { *number } else { other };
                }
                numbers
            }
        };
        Column { least, most, form: Form::Numbers(numbers) }
    }

    #[inline(always)]
    fn zip(self, a: Column, b: Column, mut combine: impl FnMut(i64, i64) -> i64) -> Vec<i64> {
        match (a.as_steps(), b.as_steps()) {
            (Some((a, a_step)), Some((b, b_step))) => {
                (0..self.0 as i64).map(|at| combine(a + at * a_step, b + at * b_step)).collect()
            }
            (_, Some((y, 0))) => self.numbers(a).into_iter().map(|x| combine(x, y)).collect(),
            (Some((x, 0)), _) => self.numbers(b).into_iter().map(|y| combine(x, y)).collect(),
            (_, Some((first, step))) => {
                let lanes = self.numbers(a).into_iter().zip(0..);
                lanes.map(|(x, at)| combine(x, first + at * step)).collect()
            }
            _ => self
                .numbers(a)
                .into_iter()
                .zip(self.numbers(b))
                .map(|(x, y)| combine(x, y))
                .collect(),
        }
    }
}
