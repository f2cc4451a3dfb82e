//! The canonical order of operands, so that what looks for a form need look for only one.
//!
//! Each expression is put in this order as it is read. A constant goes to the right, or in a
//! product to the left. A variable of the state goes before the rest of a sum or a bit operation,
//! and the target of an assignment before all else. Other operands stay as they were written.

use super::expr::{Array, Expr, Items, Type};
use super::operator::{Binary, Fold};
use base::OrderBy;

impl Expr {
    /// The same node with its own operands in order. `target` is what it is assigned to.
    pub(super) fn canonical(mut self, target: Option<&Expr>) -> Expr {
        let is_constant = |operand: &Expr| matches!(operand, Expr::Const(_));
        let rank = |operand: &Expr| match operand {
            _ if Some(operand) == target => 0,
            Expr::Variable(_) | Expr::Element(Array::State { .. }, _) => 1,
            Expr::Const(_) => 3,
            _ => 2,
        };
        match &mut self {
            Expr::Binary(op, both) => {
                let is_out_of_order = match *op {
                    Binary::Mul => is_constant(&both[1]) && !is_constant(&both[0]),
                    _ if op.gives() == Type::Truth => {
                        is_constant(&both[0]) && !is_constant(&both[1])
                    }
                    _ => rank(&both[0]) > rank(&both[1]),
                };
                if let Some(mirrored) = op.mirrored().filter(|_| is_out_of_order) {
                    *op = mirrored;
                    both.swap(0, 1);
                }
            }
            Expr::Fold(Fold::Min | Fold::Max, Items::List(items)) => items.order_by(is_constant),
            _ => {}
        }
        self
    }
}
