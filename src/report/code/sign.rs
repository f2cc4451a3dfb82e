//! What the form of an expression shows about its sign, wherever it has a value.

use crate::Int;
use crate::language::expr::{Expr, Items};
use crate::language::operator::{Binary, Fold};

pub(super) fn is_natural(expr: &Expr) -> bool {
    match expr {
        Expr::Const(number) => !number.is_negative(),
        // A loop that does not start from 0 is never translated.
        Expr::Variable(_) | Expr::Element(..) | Expr::Local(_) => true,
        Expr::Unary(op, _) => op.is_never_negative(),
        Expr::Binary(Binary::Mod, both) => is_natural(&both[1]),
        Expr::Binary(op, both) => keeps_natural(*op) && both.iter().all(is_natural),
        Expr::If(parts) => parts[1..].iter().all(is_natural),
        Expr::Fold(Fold::Count | Fold::Len | Fold::Gcd, _) => true,
        Expr::Fold(Fold::Sum | Fold::Xor | Fold::Min | Fold::Max, items) => match items {
            Items::List(items) => items.iter().all(is_natural),
            Items::Array(_) => true,
            Items::Each(item, _) => is_natural(item),
            Items::Elements(_) | Items::OrElse(_) => false,
        },
        _ => false,
    }
}

fn keeps_natural(op: Binary) -> bool {
    use Binary::*;
    matches!(op, Add | Mul | Div | BitAnd | BitOr | BitXor)
}

pub(super) fn is_positive(expr: &Expr) -> bool {
    match expr {
        Expr::Const(number) => *number > Int::ZERO,
        Expr::Binary(Binary::Add, terms) => is_natural(expr) && terms.iter().any(is_positive),
        Expr::Fold(Fold::Sum, Items::List(terms)) => {
            is_natural(expr) && terms.iter().any(is_positive)
        }
        _ => false,
    }
}
