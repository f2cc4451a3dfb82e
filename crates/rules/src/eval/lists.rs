//! Evaluates the expressions that make lists.

use super::Env;
use crate::expr::{Array, Expr, Items, List, Type};
use crate::view::sort;
use base::budget::{Lease, Meter};
use base::{Int, Result};
use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

/// A list of at most this many numbers is not counted against the budget by itself.
const UNCOUNTED: usize = 256;

/// The value of a list. Cloning is cheap.
#[derive(Clone, Default)]
pub struct Numbers(Arc<Builder>);

/// A list that is being made, within the budget.
#[derive(Default)]
struct Builder {
    numbers: Vec<Int>,
    lease: Lease,
    fingerprint: OnceLock<u64>,
}

impl Builder {
    fn reserve(&mut self, more: usize, meter: &Meter) -> Result<()> {
        let length = self.numbers.len() + more;
        if length > UNCOUNTED {
            // A vector that doubles may hold twice what it needs.
            self.lease.cover(2 * size_of::<Int>() * length, meter)?;
        }
        meter.tick(more)
    }

    fn extend(&mut self, numbers: &[Int], meter: &Meter) -> Result<()> {
        self.reserve(numbers.len(), meter)?;
        self.numbers.extend_from_slice(numbers);
        Ok(())
    }
}

impl Numbers {
    pub(crate) fn is(&self, other: &Numbers) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// Its hash, which is kept, since a `def` may pass one long list down many calls.
    pub(crate) fn fingerprint(&self) -> u64 {
        *self.0.fingerprint.get_or_init(|| rustc_hash::FxBuildHasher.hash_one(&self.0.numbers))
    }

    /// The memory that it may hold and has not counted.
    pub(crate) fn uncounted_bytes(&self) -> usize {
        size_of::<Builder>() + size_of::<Int>() * self.len().min(UNCOUNTED)
    }
}

impl Deref for Numbers {
    type Target = [Int];

    fn deref(&self) -> &[Int] {
        &self.0.numbers
    }
}

impl std::fmt::Debug for Numbers {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.numbers.fmt(f)
    }
}

/// An argument or a result. A truth value is a number.
#[derive(Clone, Debug)]
pub(crate) enum Datum {
    Number(Int),
    List(Numbers),
}

impl Datum {
    pub(crate) fn into_number(self) -> Int {
        if let Datum::Number(number) = self { number } else { Int::ZERO }
    }

    pub(crate) fn into_list(self) -> Numbers {
        if let Datum::List(list) = self { list } else { Numbers::default() }
    }

    pub(super) fn bytes(&self) -> usize {
        size_of::<Self>() + if let Datum::List(list) = self { list.uncounted_bytes() } else { 0 }
    }
}

impl PartialEq for Datum {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Datum::Number(a), Datum::Number(b)) => a == b,
            (Datum::List(a), Datum::List(b)) => a.is(b) || **a == **b,
            _ => false,
        }
    }
}

impl Eq for Datum {}

impl Hash for Datum {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        match self {
            Datum::Number(number) => number.hash(hasher),
            Datum::List(list) => hasher.write_u64(list.fingerprint()),
        }
    }
}

impl Env {
    /// The value of an expression whose type is a list.
    pub fn list(&mut self, expr: &Expr, meter: &Meter) -> Result<Numbers> {
        const STEPS_TO_ALLOCATE: usize = 4;
        meter.tick(STEPS_TO_ALLOCATE)?;
        if let Some(Array::Named(local)) = expr.as_whole() {
            return Ok(self.named(local).clone());
        }
        match expr {
            Expr::If(parts) => {
                let branch = if self.holds(&parts[0], meter)? { 1 } else { 2 };
                self.list(&parts[branch], meter)
            }
            Expr::List(list) if self.invariants.is_some() => {
                self.kept(expr, |env| env.made(list, meter).map(Datum::List)).map(Datum::into_list)
            }
            Expr::List(list) => self.made(list, meter),
            _ => Ok(self.call(expr, meter)?.into_list()),
        }
    }

    /// Looks at a list, without copying an array of the state.
    pub(crate) fn with_list<T>(
        &mut self,
        expr: &Expr,
        meter: &Meter,
        look: impl FnOnce(&[Int]) -> Result<T>,
    ) -> Result<T> {
        match expr.as_whole() {
            Some(Array::State { variable, .. }) => look(self.variable(variable)),
            _ => look(&self.list(expr, meter)?),
        }
    }

    fn made(&mut self, list: &List, meter: &Meter) -> Result<Numbers> {
        let mut made = Builder::default();
        self.make(list, &mut made, meter)?;
        Ok(Numbers(made.into()))
    }

    /// Fills `made`, which is empty.
    #[inline(never)]
    fn make(&mut self, list: &List, made: &mut Builder, meter: &Meter) -> Result<()> {
        match list {
            List::Of(Items::Array(Array::State { variable, .. })) => {
                made.extend(self.variable(*variable), meter)?;
            }
            List::Of(items) => self.each_item(items, meter, &mut |item| {
                made.reserve(1, meter)?;
                made.numbers.push(item);
                Ok(true)
            })?,
            List::Slice { list, start, end } => {
                let mut bound = |written: &Option<Expr>, open: usize| match written {
                    Some(written) => self.value(written, meter).map(|bound| clamped(&bound)),
                    None => Ok(open),
                };
                let (start, end) = (bound(start, 0)?, bound(end, usize::MAX)?);
                self.with_list(list, meter, |numbers| {
                    made.extend(numbers.get(start..end.min(numbers.len())).unwrap_or(&[]), meter)
                })?;
            }
            List::Join(lists) => {
                for list in lists {
                    self.with_list(list, meter, |numbers| made.extend(numbers, meter))?;
                }
            }
            List::Sorted(list) => {
                self.with_list(list, meter, |numbers| made.extend(numbers, meter))?;
                sort(&mut made.numbers, meter)?;
            }
            List::Reversed(list) => {
                self.with_list(list, meter, |numbers| made.extend(numbers, meter))?;
                made.numbers.reverse();
            }
            List::View(view, arguments) => {
                let (mut list, mut number) = (Numbers::default(), Int::ZERO);
                for argument in arguments {
                    match argument.kind() {
                        Type::List => list = self.list(argument, meter)?,
                        _ => number = self.value(argument, meter)?,
                    }
                }
                made.extend(&view.apply(&list, &number, meter)?, meter)?;
            }
        }
        Ok(())
    }
}

fn clamped(bound: &Int) -> usize {
    if bound.is_negative() { 0 } else { bound.index().unwrap_or(usize::MAX) }
}
