//! Loop-invariant code motion as the evaluator runs: it keeps what a loop would work out again and again, such as `min(p)` in `count(x == min(p) for x in p)`.

use super::Env;
use crate::expr::Expr;
use crate::value::Datum;
use base::Result;

/// Where the state and the data have at most so many numbers, that is quicker than looking it up.
const SHORT_STATE: usize = 24;

/// By the address of each costly expression that the loop has met: its value, unless that varies.
pub(crate) type Invariants = Vec<(usize, Option<Datum>)>;

impl Env {
    /// Runs a loop. What it keeps is dropped when the outermost one ends, since the state may then change.
    pub(crate) fn looping<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> T {
        if self.invariants.is_some() || self.layout.width().max(self.data.longest()) <= SHORT_STATE
        {
            return run(self);
        }
        self.invariants = Some(Vec::new());
        let result = run(self);
        self.invariants = None;
        result
    }

    /// The value of an expression inside [`Self::looping`].
    #[inline(never)]
    pub(crate) fn kept(
        &mut self,
        expr: &Expr,
        evaluate: impl FnOnce(&mut Self) -> Result<Datum>,
    ) -> Result<Datum> {
        let address = std::ptr::from_ref(expr).addr();
        match self.invariants.iter().flatten().find(|(known, _)| *known == address) {
            Some((_, Some(value))) => Ok(value.clone()),
            Some((_, None)) => evaluate(self),
            None => {
                let value = evaluate(self)?;
                let kept = expr.free_locals().is_empty().then(|| value.clone());
                self.invariants.iter_mut().for_each(|all| all.push((address, kept.clone())));
                Ok(value)
            }
        }
    }
}
