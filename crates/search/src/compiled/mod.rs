//! Memoised depth-first search, with the IR compiled to instructions on machine words.
//!
//! It recurses, as a program written for the one game would. Where that would go too deep, or its
//! turn ends, the states stay open and are later taken up from the deepest. Whatever does not fit
//! (a long number, an error in the rules, a cycle) is left to the reference search.

mod expressions;
mod machine;
mod memo;
mod slots;
mod statements;
mod subsets;

use super::termination::Termination;
use base::budget::{Lease, Meter};
use base::{Int, Question, Result};
use ir::{Function, Lowering, Target, algebra, simplify};
use machine::{Halt, Machine, Program, Progress, Storage};
use memo::{Entry, Memo};
use rules::Rules;
use rustc_hash::FxHashMap;
use std::sync::Arc;
use subsets::Root;

const STEPS_PER_NODE: usize = 12;
const BYTES_PER_NODE: usize = 400;
/// Taller expressions would take too much of the stack to compile.
const TALLEST: usize = 64;
/// About what a context takes beside its numbers.
const BYTES_PER_CONTEXT: usize = 112;

pub(super) struct Compiled {
    rules: Arc<Rules>,
    program: Program,
    progress: Progress,
    /// A number for each set of values of the variables that no move changes.
    contexts: FxHashMap<Vec<i64>, u64>,
    /// The state that was last asked for.
    root: Vec<Int>,
    /// The most states that have been left open at once.
    deepest: usize,
    lease: Lease,
    open_lease: Lease,
}

/// `None` if the rules cannot be lowered or compiled.
fn program(rules: &Rules, question: Question) -> Option<Program> {
    let (algebra, mut lowering) =
        (algebra(rules.misere, question), Lowering::new(rules, Target::Search));
    let recurrence = lowering.recurrence(algebra, false).ok()?;
    let body = recurrence.body(algebra);
    lowering.functions.push(Function::new("search", recurrence.state, algebra.kind(), body));
    lowering.functions.iter_mut().for_each(|function| simplify(function, false));
    let changes: Vec<_> = (0..rules.variables.len()).map(|index| rules.changes(index)).collect();
    statements::compile(&lowering.functions, &changes)
}

impl Compiled {
    /// `None` if the rules cannot be compiled.
    pub(super) fn new(
        rules: Arc<Rules>,
        question: Question,
        meter: &Meter,
    ) -> Result<Option<Self>> {
        let mut lease = Lease::default();
        for expr in rules.expressions_of_play().chain(rules.requires.iter().map(|it| &it.expr)) {
            meter.tick(STEPS_PER_NODE * expr.size())?;
            if expr.height() > TALLEST || lease.add(BYTES_PER_NODE * expr.size(), meter).is_err() {
                return Ok(None);
            }
        }
        let is_wide = |kind: &rules::model::Move| kind.choices.len() > TALLEST;
        if rules.moves.iter().any(is_wide) || rules.variables.len() > machine::REGISTERS {
            return Ok(None);
        }
        Ok(program(&rules, question).map(|program| Self {
            progress: Progress {
                memo: Memo::new(&rules, question),
                termination: Termination::new(rules.clone()),
                context: 0,
                open: Vec::new(),
                depth: 0,
                storage: Storage::default(),
            },
            rules,
            program,
            contexts: FxHashMap::default(),
            root: Vec::new(),
            deepest: 0,
            lease,
            open_lease: Lease::default(),
        }))
    }

    /// The variables that moves change, or else the others, with each array after its length.
    /// `None` if a number is too long.
    fn words(&self, state: &[Int], are_changing: bool) -> Option<Vec<i64>> {
        let (layout, mut words) = (self.rules.layout_of(state), Vec::new());
        for (index, variable) in self.program.variables.iter().enumerate() {
            if variable.changes == are_changing {
                words.extend(variable.is_array.then(|| layout.slots(index).len() as i64));
                for number in &state[layout.slots(index)] {
                    words.push(number.small()?);
                }
            }
        }
        Some(words)
    }

    /// The value, if it takes no search.
    pub(super) fn known(&mut self, state: &[Int]) -> Option<u32> {
        let context = *self.contexts.get(&self.words(state, false)?)?;
        let changing = self.words(state, true)?;
        let key = self.progress.memo.key(context, &changing);
        if let Entry::Value(value) = self.progress.memo.get(key) { Some(value) } else { None }
    }

    /// `None` if the reference search must do it. When the budget ends, the next call for the same
    /// state goes on from there.
    pub(super) fn value(&mut self, state: &[Int], meter: &Meter) -> Result<Option<u32>> {
        if self.root != state {
            self.close_all();
        }
        let Some((constants, changing)) = self.words(state, false).zip(self.words(state, true))
        else {
            return Ok(None);
        };
        if self.progress.open.is_empty() {
            self.start(state, &constants, changing, meter)?;
        }
        self.work_off(&constants, meter)?;
        self.close_all();
        Ok(self.known(state))
    }

    fn start(
        &mut self,
        state: &[Int],
        constants: &[i64],
        changing: Vec<i64>,
        meter: &Meter,
    ) -> Result<()> {
        if !self.contexts.contains_key(constants) {
            self.lease.add(BYTES_PER_CONTEXT + size_of_val(constants), meter)?;
            self.contexts.insert(constants.to_vec(), self.contexts.len() as u64);
        }
        let Progress { memo, context, open, depth, .. } = &mut self.progress;
        *context = self.contexts[constants];
        state.clone_into(&mut self.root);
        memo.prepare(&self.rules, &Root { state, words: &changing, context: *context }, meter)?;
        let key = memo.key(*context, &changing);
        if memo.get(key) == Entry::Unknown {
            open.extend(changing.iter().copied().chain([changing.len() as i64]));
            *depth = 1;
        }
        Ok(())
    }

    /// Finds the value of each open state, until the machine halts for good.
    fn work_off(&mut self, constants: &[i64], meter: &Meter) -> Result<()> {
        let mut machine = Machine::new(&self.program, &mut self.progress, meter);
        machine.load(|_, at| constants[at], false);
        while machine.is_running() && machine.progress.depth > 0 {
            let bottom = machine.progress.open.len();
            machine.expand(None);
            if matches!(machine.halt, Some(Halt::TooDeep | Halt::Spent(_))) {
                self.deepest = self.deepest.max(machine.progress.depth);
                self.open_lease.cover(2 * size_of_val(&*machine.progress.open), meter)?;
            }
            if machine.halt.take_if(|halt| matches!(halt, Halt::TooDeep)).is_some() {
                // A cycle never ends, so it always gets too deep, and comes back to this state.
                let key = machine.progress.key_before(bottom);
                machine.progress.memo.set(key, Entry::Waiting, meter)?;
            }
        }
        if let Some(Halt::Spent(error)) = machine.halt { Err(error) } else { Ok(()) }
    }

    /// Gives up a search that was paused.
    fn close_all(&mut self) {
        let progress = &mut self.progress;
        while progress.depth > 0 {
            let key = progress.key_before(progress.open.len());
            if progress.memo.get(key) == Entry::Waiting {
                let forgotten = progress.memo.set(key, Entry::Unknown, &Meter::unlimited());
                forgotten.expect("an entry that exists takes no memory");
            }
            progress.close_latest();
        }
        if progress.storage.is_large() || self.deepest > 0 {
            (progress.open, progress.storage, self.open_lease) = Default::default();
        }
    }
}
