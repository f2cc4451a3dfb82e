//! The values of expressions.

use super::syntax::{Expr, Item, Name, Repeated, Rules};
use std::rc::Rc;

const LONGEST_RANGE: i128 = 10_000;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    Number(i128),
    Truth(bool),
    List(Rc<Vec<i128>>),
}

use Value::{List, Number, Truth};

/// Why there is no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Failure {
    /// The rules are wrong, as when an index is out of range.
    Fault,
    Cycle,
    /// Beyond the naive solver, which says nothing about the game.
    TooLarge,
}

pub type Result<T> = std::result::Result<T, Failure>;

impl From<Vec<i128>> for Value {
    fn from(items: Vec<i128>) -> Self {
        List(items.into())
    }
}

impl Value {
    /// The elements of a list, or a number alone.
    pub fn numbers(&self) -> &[i128] {
        match self {
            Number(number) => std::slice::from_ref(number),
            List(items) => items,
            Truth(_) => panic!("a truth value holds no numbers"),
        }
    }
}

/// The value of every name. The rules never hide one name with another, except that the
/// arguments of a `def` hide those of its callers.
pub struct Scope<'a> {
    pub rules: &'a Rules<'a>,
    pub values: Vec<Value>,
    pub steps_left: u64,
}

impl<'a> Scope<'a> {
    pub fn new(rules: &'a Rules<'a>, steps: u64) -> Self {
        let values = vec![Truth(false); rules.names.len()];
        let mut scope = Self { rules, values, steps_left: steps };
        for (name, value) in &rules.params {
            scope.values[*name] = scope.value(value).unwrap();
        }
        scope
    }

    pub fn spend(&mut self, steps: u64) -> Result<()> {
        self.steps_left = self.steps_left.checked_sub(steps).ok_or(Failure::TooLarge)?;
        Ok(())
    }

    pub fn number(&mut self, expr: &Expr) -> Result<i128> {
        match self.value(expr)? {
            Number(number) => Ok(number),
            other => panic!("{other:?} is no number"),
        }
    }

    pub fn holds(&mut self, expr: &Expr) -> Result<bool> {
        match self.value(expr)? {
            Truth(holds) => Ok(holds),
            other => panic!("{other:?} is no truth value"),
        }
    }

    pub fn value(&mut self, expr: &Expr) -> Result<Value> {
        self.spend(1)?;
        Ok(match expr {
            Expr::Number(number) => Number(*number),
            Expr::Name(name) => self.values[*name].clone(),
            Expr::List(items) => self.flatten(items)?.into(),
            Expr::Not(operand) => Truth(!self.holds(operand)?),
            Expr::Binary("and", both) => Truth(self.holds(&both[0])? && self.holds(&both[1])?),
            Expr::Binary("or", both) => Truth(self.holds(&both[0])? || self.holds(&both[1])?),
            Expr::Binary(operator, both) => {
                operate(operator, self.value(&both[0])?, self.value(&both[1])?)?
            }
            Expr::If(parts) => {
                let branch = if self.holds(&parts[0])? { 1 } else { 2 };
                self.value(&parts[branch])?
            }
            Expr::Slice(parts) => {
                let list = self.value(&parts[0])?;
                let places = self.number(&parts[1])?..self.number(&parts[2])?;
                let kept = (0..).zip(list.numbers()).filter(|(at, _)| places.contains(at));
                kept.map(|(_, item)| *item).collect::<Vec<_>>().into()
            }
            Expr::Call { function, items, default } => match (self.flatten(items)?, default) {
                (items, Some(default)) if items.is_empty() => self.value(default)?,
                (items, _) => apply(function, items)?,
            },
            Expr::Def(def, arguments) => {
                let (names, body) = &self.rules.defs[*def];
                let mut values =
                    arguments.iter().map(|each| self.value(each)).collect::<Result<Vec<_>>>()?;
                self.swap(names, &mut values);
                let result = self.value(body);
                self.swap(names, &mut values);
                result?
            }
        })
    }

    fn swap(&mut self, names: &[Name], values: &mut [Value]) {
        for (name, value) in names.iter().zip(values) {
            std::mem::swap(&mut self.values[*name], value);
        }
    }

    /// The items in a row, with a list as its elements and a truth value as 0 or 1.
    fn flatten(&mut self, items: &[Item]) -> Result<Vec<i128>> {
        let mut row = Vec::new();
        for item in items {
            self.each(item, |scope, expr| {
                match scope.value(expr)? {
                    Truth(holds) => row.push(holds.into()),
                    other => row.extend(other.numbers()),
                }
                Ok(())
            })?;
        }
        Ok(row)
    }

    /// Visits the body in each round of its loops that passes the filter.
    pub fn each<T>(
        &mut self,
        repeated: &Repeated<T>,
        mut visit: impl FnMut(&mut Self, &T) -> Result<()>,
    ) -> Result<()> {
        self.rounds(&repeated.loops, &mut |scope| match &repeated.filter {
            Some(filter) if !scope.holds(filter)? => Ok(()),
            _ => visit(scope, &repeated.body),
        })
    }

    fn rounds(
        &mut self,
        loops: &[(Name, Expr)],
        visit: &mut impl FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let Some(((name, domain), inner)) = loops.split_first() else { return visit(self) };
        let outer = self.values[*name].clone();
        for &item in self.value(domain)?.numbers() {
            self.values[*name] = Number(item);
            self.rounds(inner, visit)?;
        }
        self.values[*name] = outer;
        Ok(())
    }
}

pub fn distinct(mut items: Vec<i128>) -> Vec<i128> {
    items.sort();
    items.dedup();
    items
}

pub fn place(index: i128, items: &[i128]) -> Result<usize> {
    usize::try_from(index).ok().filter(|&at| at < items.len()).ok_or(Failure::Fault)
}

fn operate(operator: &str, left: Value, right: Value) -> Result<Value> {
    Ok(match (operator, left, right) {
        ("==", left, right) => Truth(left == right),
        ("!=", left, right) => Truth(left != right),
        (_, Number(a), Number(b)) => return operate_on_numbers(operator, a, b),
        ("+", List(p), List(q)) => [&p[..], &q[..]].concat().into(),
        ("in", Number(item), List(p)) => Truth(p.contains(&item)),
        ("[]", List(p), Number(index)) => Number(p[place(index, &p)?]),
        other => panic!("no meaning for {other:?}"),
    })
}

fn operate_on_numbers(operator: &str, a: i128, b: i128) -> Result<Value> {
    // Numbers stay far enough below 2^127 that no sum of a list overflows.
    let checked = |result: Option<i128>| {
        result.filter(|number| number.abs() < 1 << 120).ok_or(Failure::TooLarge).map(Number)
    };
    let remainder = || (a % b + b) % b;
    Ok(match operator {
        "+" => checked(a.checked_add(b))?,
        "-" => checked(a.checked_sub(b))?,
        "*" => checked(a.checked_mul(b))?,
        "**" => checked(a.checked_pow(b.try_into().map_err(|_| Failure::Fault)?))?,
        "/" | "%" if b == 0 => return Err(Failure::Fault),
        "/" => Number((a - remainder()) / b),
        "%" => Number(remainder()),
        "<<" => checked(a.checked_mul(1 << b))?,
        ">>" => Number(a >> b),
        "^" => Number(a ^ b),
        "&" => Number(a & b),
        "|" => Number(a | b),
        "<" => Truth(a < b),
        "<=" => Truth(a <= b),
        ">" => Truth(a > b),
        ">=" => Truth(a >= b),
        "divides" => Truth(b.checked_rem(a).unwrap_or(b) == 0),
        ".." | "..=" if b - a > LONGEST_RANGE => return Err(Failure::TooLarge),
        ".." => (a..b).collect::<Vec<_>>().into(),
        "..=" => (a..=b).collect::<Vec<_>>().into(),
        _ => panic!("no meaning for `{operator}`"),
    })
}

fn gcd(a: i128, b: i128) -> i128 {
    if b == 0 { a.abs() } else { gcd(b, a % b) }
}

fn apply(function: &str, mut items: Vec<i128>) -> Result<Value> {
    Ok(match function {
        "len" => Number(items.len() as i128),
        "sum" | "count" => Number(items.iter().sum()),
        "xor" => Number(items.iter().fold(0, |all, item| all ^ item)),
        "gcd" => Number(items.into_iter().fold(0, gcd)),
        "min" => Number(items.into_iter().min().ok_or(Failure::Fault)?),
        "max" => Number(items.into_iter().max().ok_or(Failure::Fault)?),
        "all" => Truth(!items.contains(&0)),
        "any" => Truth(items.contains(&1)),
        "abs" => Number(items[0].abs()),
        "bit_length" => Number((i128::BITS - items[0].leading_zeros()).into()),
        "lowbit" => Number(items[0] & -items[0]),
        "isqrt" | "popcount" if items[0] < 0 => return Err(Failure::Fault),
        "isqrt" => Number(items[0].isqrt()),
        "popcount" => Number(items[0].count_ones().into()),
        "is_square" => Truth(items[0] >= 0 && items[0].isqrt().pow(2) == items[0]),
        "is_prime" => Truth(items[0] > 1 && (2..=items[0].isqrt()).all(|d| items[0] % d != 0)),
        "is_power_of_two" => Truth(items[0] > 0 && items[0].count_ones() == 1),
        "{}" => distinct(items).into(),
        "reversed" => items.into_iter().rev().collect::<Vec<_>>().into(),
        "sorted" => {
            items.sort();
            items.into()
        }
        _ => panic!("no meaning for `{function}`"),
    })
}
