//! The values of every state in a box.

use super::Search;
use crate::budget::{Lease, Meter};
use crate::language::Env;
use crate::{ErrorKind, Int, Result};

/// Every state whose numbers are below `side`, in dictionary order.
pub(crate) struct Table {
    pub(crate) width: usize,
    pub(crate) side: usize,
    pub(crate) values: Vec<u32>,
    _lease: Lease,
}

impl Table {
    /// The value of a state that breaks a `require`.
    pub(crate) const ABSENT: u32 = u32::MAX;

    pub(crate) fn new(
        search: &mut Search,
        side: usize,
        grundy: bool,
        meter: &Meter,
    ) -> Result<Self> {
        let (rules, mut env) = (search.rules().clone(), Env::default());
        let cells = side.saturating_pow(rules.width as u32);
        let _lease = Lease::of(cells.saturating_mul(4), meter)?;
        let mut table =
            Self { width: rules.width, side, values: Vec::with_capacity(cells), _lease };
        let mut state = vec![Int::ZERO; rules.width];
        search.expect(&(side - 1).into(), grundy, meter)?;
        for cell in 0..cells {
            meter.tick(rules.width)?;
            table.state(cell, &mut state);
            env.load(&state);
            let exists = match rules.broken_require(&mut env, meter) {
                Err(error) if error.kind() == ErrorKind::Input => false,
                broken => broken?.is_none(),
            };
            table.values.push(if exists {
                search.value(&state, grundy, meter)?
            } else {
                Self::ABSENT
            });
        }
        Ok(table)
    }

    /// Writes the state of a cell.
    pub(crate) fn state(&self, mut cell: usize, state: &mut [Int]) {
        for number in state.iter_mut().rev() {
            (*number, cell) = ((cell % self.side).into(), cell / self.side);
        }
    }

    /// Whether `value_of` agrees at every state: on the value, or only on whether it is 0.
    pub(crate) fn agrees(
        &self,
        grundy: bool,
        mut value_of: impl FnMut(&[Int]) -> Result<Int>,
        meter: &Meter,
    ) -> Result<bool> {
        let mut state = vec![Int::ZERO; self.width];
        for (cell, &value) in
            self.values.iter().enumerate().rev().filter(|cell| *cell.1 != Self::ABSENT)
        {
            meter.tick(self.width)?;
            self.state(cell, &mut state);
            if value_of(&state)? != if grundy { value } else { value.min(1) }.into() {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
