//! Where each variable lies in a state.
//!
//! A state is its variables' numbers in the order of declaration, and a *slot* is a place in it.
//! While an expression is evaluated, the locals have the slots after the state's.

use super::expr::{Array, Expr};
use std::ops::Range;
use std::sync::Arc;

/// The first slot of each variable, and then the width of the state. Cloning is cheap.
#[derive(Clone, Debug)]
pub(crate) struct Layout(Arc<[usize]>);

impl Default for Layout {
    fn default() -> Self {
        static EMPTY: std::sync::LazyLock<Layout> = std::sync::LazyLock::new(|| Layout::new([]));
        EMPTY.clone()
    }
}

impl Layout {
    pub(super) fn new(lengths: impl IntoIterator<Item = usize>) -> Self {
        let mut starts = vec![0];
        for length in lengths {
            starts.push(length.saturating_add(starts[starts.len() - 1]));
        }
        Self(starts.into())
    }

    #[inline]
    pub(super) fn is(&self, other: &Layout) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// How many numbers a state has.
    #[inline]
    pub(crate) fn width(&self) -> usize {
        self.0[self.0.len() - 1]
    }

    #[inline]
    pub(crate) fn first_slot(&self, variable: usize) -> usize {
        self.0[variable]
    }

    #[inline]
    pub(crate) fn slots(&self, variable: usize) -> Range<usize> {
        self.0[variable]..self.0[variable + 1]
    }

    #[inline]
    pub(crate) fn local_slot(&self, local: usize) -> usize {
        self.width() + local
    }

    /// The variable that holds a slot of the state.
    pub(crate) fn variable_at(&self, slot: usize) -> usize {
        self.0.partition_point(|&start| start <= slot) - 1
    }

    /// The slot of the state that an expression names, if it is a variable or a fixed element.
    pub(crate) fn slot_of(&self, expr: &Expr) -> Option<usize> {
        match expr {
            Expr::Variable(variable) => Some(self.first_slot(*variable)),
            Expr::Element(Array::State { variable, .. }, index) => {
                self.slots(*variable).nth(index.as_constant()?.index()?)
            }
            _ => None,
        }
    }
}
