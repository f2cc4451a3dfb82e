//! How large the numbers in a formula can get.

use crate::language::expr::{Array, Expr, Items, Type};
use crate::language::model::{Extent, Rules};
use crate::language::operator::{Binary, Fold, Unary};

/// The longest `p[]` array that a program for any length is right for.
pub(super) const LONGEST_ARRAY: usize = 1_000_000;
/// Programs read their input into words of 64 bits, which hold this power of ten.
pub(super) const MOST_DIGITS: u32 = 18;
/// The share of a word's range that may be used. The rest covers rounding in the bounds.
const MARGIN: f64 = 0.99;

/// The words that a program computes with, and the inputs for which they do not overflow.
#[derive(Clone, Copy)]
pub(super) struct Room {
    /// 128 bits, in place of 64.
    pub(super) is_wide: bool,
    /// Inputs go up to ten to this power.
    pub(super) digits: u32,
}

/// The most room that there is for a formula, in the narrower word if that does as well.
pub(super) fn room(formula: &Expr, rules: &Rules, any_length: bool) -> Option<Room> {
    let fits = |room: &Room| {
        let input = 10f64.powi(room.digits as i32);
        let mut bounds = Magnitudes { rules, any_length, input, index: 0.0, peak: 0.0 };
        bounds.of(formula);
        bounds.peak < MARGIN * if room.is_wide { i128::MAX as f64 } else { i64::MAX as f64 }
    };
    let narrow = Room { is_wide: false, digits: MOST_DIGITS };
    let wide = (0..=MOST_DIGITS).rev().map(|digits| Room { is_wide: true, digits });
    std::iter::once(narrow).chain(wide).find(fits)
}

/// Bounds on absolute values. They ignore conditions, since loops are run outside theirs.
struct Magnitudes<'a> {
    rules: &'a Rules,
    any_length: bool,
    input: f64,
    /// Of the innermost loop variable, which is the only one that a translated loop reads.
    index: f64,
    /// The greatest bound so far, including those of intermediate results.
    peak: f64,
}

impl Magnitudes<'_> {
    fn of(&mut self, expr: &Expr) -> f64 {
        let bound = match expr {
            Expr::Const(number) => {
                number.small().map_or(f64::INFINITY, |small| small.unsigned_abs() as f64)
            }
            Expr::Variable(_) => self.input,
            Expr::Local(_) => self.index,
            Expr::Element(_, index) => {
                self.of(index);
                self.input
            }
            _ if expr.kind() == Type::Truth => {
                self.greatest(expr.operands());
                1.0
            }
            Expr::Unary(op, operand) => of_unary(*op, self.of(operand)),
            Expr::Binary(op, both) => of_binary(*op, self.of(&both[0]), self.of(&both[1])),
            Expr::If(_) => self.greatest(expr.operands()),
            Expr::Fold(Fold::Sum, Items::List(terms)) => {
                terms.iter().map(|term| self.of(term)).sum()
            }
            Expr::Fold(fold, items) => self.of_fold(*fold, items),
            _ => f64::INFINITY,
        };
        self.peak = self.peak.max(bound);
        bound
    }

    fn greatest<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) -> f64 {
        exprs.into_iter().map(|expr| self.of(expr)).fold(0.0, f64::max)
    }

    fn of_fold(&mut self, fold: Fold, items: &Items) -> f64 {
        let (count, item) = match items {
            Items::List(items) => (items.len() as f64, self.greatest(items)),
            Items::Array(array) => (self.length(*array), self.input),
            Items::Each(item, loops) => {
                let last = self.greatest(loops.iter().flat_map(|each| each.domain.expressions()));
                let outer = std::mem::replace(&mut self.index, last);
                let item = self.of(item);
                self.index = outer;
                (last + 1.0, item)
            }
            Items::Elements(_) | Items::OrElse(_) => return f64::INFINITY,
        };
        match fold {
            Fold::Sum => count * item,
            Fold::Count | Fold::Len => count,
            Fold::Xor => power_of_two_above(item),
            Fold::Min | Fold::Max | Fold::Gcd => item,
            _ => f64::INFINITY,
        }
    }

    fn length(&self, array: Array) -> f64 {
        let Array::State { variable, .. } = array else { return f64::INFINITY };
        if self.any_length && self.rules.variables[variable].extent == Extent::Free {
            return LONGEST_ARRAY as f64;
        }
        self.rules.layout.slots(variable).len() as f64
    }
}

fn of_unary(op: Unary, operand: f64) -> f64 {
    match op {
        Unary::Neg | Unary::Abs | Unary::Isqrt | Unary::Lowbit => operand,
        Unary::TrailingZeros | Unary::BitLength | Unary::Popcount => i128::BITS.into(),
        _ => f64::INFINITY,
    }
}

fn of_binary(op: Binary, left: f64, right: f64) -> f64 {
    match op {
        Binary::Add | Binary::Sub => left + right,
        Binary::Mul => left * right,
        Binary::Div => left,
        Binary::Mod => right,
        Binary::BitAnd | Binary::BitOr | Binary::BitXor => power_of_two_above(left.max(right)),
        _ => f64::INFINITY,
    }
}

fn power_of_two_above(number: f64) -> f64 {
    (number.max(1.0).log2().floor() + 1.0).exp2()
}
