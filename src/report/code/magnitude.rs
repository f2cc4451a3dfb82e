//! How large the numbers in a formula can get, and whether they can be negative.

use crate::language::operator::{Binary, Unary, binding};
use crate::language::syntax::{Expr, Shape};

/// Whether machine words of 128 bits are needed, and up to what power of ten nothing then overflows.
pub(super) fn room(formula: &Expr, longest_array: usize) -> Option<(bool, u32)> {
    let fits = |digits: u32, bits: i32| {
        let mut peak = 0.0;
        bound(formula, 10f64.powi(digits as i32), longest_array as f64, &mut peak);
        peak < 0.99 * 2f64.powi(bits - 1)
    };
    if fits(18, 64) {
        Some((false, 18))
    } else {
        (0..=18).rev().find(|&digits| fits(digits, 128)).map(|digits| (true, digits))
    }
}

/// A bound on the absolute value. `peak` rises to the greatest that is met on the way.
fn bound(expr: &Expr, input: f64, length: f64, peak: &mut f64) -> f64 {
    let mut of = |inner: &Expr| bound(inner, input, length, peak);
    let own = match &expr.shape {
        Shape::Number(number) => {
            number.small().map_or(f64::INFINITY, |small| small.unsigned_abs() as f64)
        }
        Shape::Name(_) | Shape::Element(..) => input,
        Shape::Prefix(_, only) | Shape::In(only, _) => of(only),
        Shape::If(parts) => parts.iter().map(of).fold(0.0, f64::max),
        Shape::Series(first, rest) => {
            let (mut left, mut highest) = (of(first), 0.0);
            for (op, right) in rest {
                let right = of(right);
                left = match op {
                    Binary::Add | Binary::Sub => left + right,
                    Binary::Mul => left * right,
                    Binary::Div => left,
                    Binary::Mod => right,
                    Binary::BitAnd | Binary::BitOr | Binary::BitXor => above(left.max(right)),
                    _ if op.binding() <= binding::COMPARISON => 1.0,
                    _ => f64::INFINITY,
                };
                highest = left.max(highest);
            }
            *peak = peak.max(highest);
            left
        }
        Shape::Call(name, arguments, _) => {
            let largest = arguments.iter().map(of).fold(0.0, f64::max);
            match &*name.text {
                "sum" => largest * length.max(arguments.len() as f64),
                "count" | "len" => length,
                "xor" => above(largest),
                "trailing_zeros" | "bit_length" | "popcount" => 128.0,
                _ => largest,
            }
        }
    };
    *peak = peak.max(own);
    own
}

/// A power of two that is greater.
fn above(number: f64) -> f64 {
    (number.max(1.0).log2().floor() + 1.0).exp2()
}

/// Whether its form shows that it is never negative.
pub(super) fn is_natural(expr: &Expr) -> bool {
    match &expr.shape {
        Shape::Prefix(op, _) => *op == Unary::Not,
        Shape::Series(first, rest) => is_natural_series(first, rest),
        Shape::If(parts) => parts[1..].iter().all(is_natural),
        Shape::Call(name, arguments, _) => {
            Unary::named(&name.text).is_some() || arguments.iter().all(is_natural)
        }
        _ => true,
    }
}

pub(super) fn is_natural_series(first: &Expr, rest: &[(Binary, Expr)]) -> bool {
    rest.iter().fold(is_natural(first), |left, (op, right)| {
        *op != Binary::Sub && is_natural(right) && (left || *op == Binary::Mod)
    })
}
