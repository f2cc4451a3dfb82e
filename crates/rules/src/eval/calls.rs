//! Evaluates calls of a `def`, with a bounded depth of the machine's stack.
//!
//! A `def` that calls itself remembers its results. A call that would nest too deeply is put off:
//! the calls around it are given up, it is worked out from the top, and they are made again.

use super::Env;
use crate::expr::{Def, Expr};
use crate::value::Datum;
use base::Result;
use base::budget::{Lease, Meter};
use base::error::{Cause, Fault, Limit};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// How deeply the bodies of the calls on the machine's stack may nest, all together.
const MOST_NESTING: usize = 192;
/// The most calls of one `def` that may wait for each other.
const DEEPEST: usize = 1_000_000;
const STEPS_PER_CALL: usize = 12;
/// About what a remembered call takes, beside its lists.
const BYTES_PER_CALL: usize = 160;

/// The calls that one `def` has made of itself, below one call from outside.
pub(crate) struct Recursion {
    def: Arc<Def>,
    /// `None` for a call that has begun and has no result yet.
    results: FxHashMap<Vec<Datum>, Option<Datum>>,
    /// The calls that have begun, the outermost first.
    waiting: Vec<Vec<Datum>>,
    lease: Lease,
}

impl Env {
    /// The result of an [`Expr::Call`] or an [`Expr::Recur`].
    #[inline(never)]
    pub(crate) fn call(&mut self, call: &Expr, meter: &Meter) -> Result<Datum> {
        let mut arguments = Vec::new();
        for argument in call.operands() {
            arguments.push(self.datum(argument, meter)?);
        }
        meter.tick(STEPS_PER_CALL + arguments.len())?;
        match call {
            Expr::Call(def, _) if def.is_recursive => self.recurse(def, arguments, meter),
            Expr::Call(def, _) => self.frame(def, &arguments).datum(&def.body, meter),
            _ => self.call_again(arguments, meter),
        }
    }

    /// The value of an expression of any type.
    pub fn datum(&mut self, expr: &Expr, meter: &Meter) -> Result<Datum> {
        if expr.kind().is_compound() {
            self.list(expr, meter).map(Datum::List)
        } else {
            self.value(expr, meter).map(Datum::Number)
        }
    }

    /// Where the body of a call from here is evaluated.
    fn frame(&self, def: &Def, arguments: &[Datum]) -> Env {
        let mut frame = Env { nesting: self.nesting + def.height, ..Env::of(&self.data) };
        for (local, argument) in arguments.iter().enumerate() {
            match argument.clone() {
                Datum::Number(number) => frame.set_local(local, number),
                Datum::List(list) => frame.set_named(local, list),
            }
        }
        frame
    }

    /// A call, from outside, of a `def` that calls itself.
    fn recurse(&self, def: &Arc<Def>, arguments: Vec<Datum>, meter: &Meter) -> Result<Datum> {
        let mut recursion = Some(Box::new(Recursion {
            def: def.clone(),
            results: FxHashMap::from_iter([(arguments.clone(), None)]),
            waiting: vec![arguments],
            lease: Lease::default(),
        }));
        loop {
            match self.finish_innermost(&mut recursion, meter) {
                Ok(result) if recursion.as_ref().is_none_or(|calls| calls.waiting.is_empty()) => {
                    return Ok(result);
                }
                Err(error) if !matches!(error.reason(), Cause::CallPutOff) => return Err(error),
                _ => {}
            }
        }
    }

    /// A call that a `def` makes of itself.
    fn call_again(&mut self, arguments: Vec<Datum>, meter: &Meter) -> Result<Datum> {
        let recursion = self.recursion.as_mut().expect("only the body of a `def` calls it again");
        let name = || recursion.def.name.clone();
        match recursion.results.get(&arguments) {
            Some(Some(result)) => return Ok(result.clone()),
            Some(None) => return Err(Fault::EndlessCall(name()).into()),
            None if recursion.waiting.len() >= DEEPEST => {
                return Err(Limit::CallsTooDeep { name: name(), most: DEEPEST }.into());
            }
            None => {}
        }
        let bytes = 2 * arguments.iter().map(Datum::bytes).sum::<usize>();
        recursion.lease.add(BYTES_PER_CALL + bytes, meter)?;
        recursion.results.insert(arguments.clone(), None);
        recursion.waiting.push(arguments);
        if self.nesting > MOST_NESTING {
            return Err(Cause::CallPutOff.into());
        }
        let mut recursion = self.recursion.take();
        let result = self.finish_innermost(&mut recursion, meter);
        self.recursion = recursion;
        result
    }

    /// Works out the call that began last, and remembers its result.
    fn finish_innermost(
        &self,
        recursion: &mut Option<Box<Recursion>>,
        meter: &Meter,
    ) -> Result<Datum> {
        let calls = recursion.as_ref().expect("a call has begun");
        let def = calls.def.clone();
        let mut frame = self.frame(&def, &calls.waiting[calls.waiting.len() - 1]);
        frame.recursion = recursion.take();
        let result = frame.datum(&def.body, meter);
        *recursion = frame.recursion;
        if let (Ok(result), Some(calls)) = (&result, recursion) {
            calls.lease.add(result.bytes(), meter)?;
            calls.results.extend(calls.waiting.pop().map(|call| (call, Some(result.clone()))));
        }
        result
    }
}
