//! Search with the rules compiled to closures on machine words, and a hash table of packed states.
//!
//! It recurses, as a program written for the one game would. Where that would go too deep, or its
//! turn ends, it notes the states that are open and later takes them up from the deepest. Whatever
//! does not fit (a long number, an error in the rules, a cycle) is left to the reference search.

mod explore;
mod lists;
mod loops;
mod machine;
mod memo;
mod numbers;
mod program;
mod results;
mod slots;
mod subsets;

use super::ending::Ending;
use base::budget::{Lease, Meter};
use base::{Int, Question, Result};
use explore::Explorer;
use machine::{Halt, Machine};
use memo::{Entry, Memo};
use program::Program;
use rules::expr::Items;
use rules::operator::Fold;
use rules::{Expr, Rules};
use rustc_hash::FxHashMap;
use std::sync::Arc;
use subsets::Root;

const STEPS_PER_NODE: usize = 12;
const BYTES_PER_NODE: usize = 160;
/// About what a context takes beside its numbers.
const BYTES_PER_CONTEXT: usize = 112;
/// The reference search works out a fold within a loop once, which wins on states longer than this.
const LONG_STATE: usize = 2000;

pub(super) struct Compiled {
    rules: Arc<Rules>,
    question: Question,
    program: Program,
    memo: Memo,
    ending: Ending,
    /// A number for each set of values of the variables that no move changes.
    contexts: FxHashMap<Vec<i64>, u64>,
    /// The state that was last asked for, and its context.
    root: (Vec<Int>, u64),
    /// The states that are to be taken up again, the next one last. Each is followed by its length.
    waiting: Vec<i64>,
    /// How many states wait, and the most that ever have.
    depth: usize,
    deepest: usize,
    lease: Lease,
    waiting_lease: Lease,
}

/// Compiled search as a trial of a program that is written out. Like that, it always stops at the first win.
pub struct Rehearsal(Option<Compiled>);

impl Rehearsal {
    pub fn new(rules: Arc<Rules>, question: Question, meter: &Meter) -> Result<Self> {
        let mut compiled = Compiled::new(rules, question, meter)?;
        compiled.iter_mut().for_each(|compiled| compiled.ending.assume());
        Ok(Self(compiled))
    }

    /// False where only the reference search could go on.
    pub fn run(&mut self, state: &[Int], meter: &Meter) -> Result<bool> {
        Ok(self
            .0
            .as_mut()
            .map(|compiled| compiled.value(state, meter))
            .transpose()?
            .flatten()
            .is_some())
    }

    pub fn states(&self) -> usize {
        self.0.as_ref().map_or(0, |compiled| compiled.memo.len())
    }

    /// About the most states that were open at once, if that was more than a few hundred.
    pub fn deepest(&self) -> usize {
        self.0.as_ref().map_or(0, |compiled| compiled.deepest)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Variables {
    Changing,
    Constant,
}

/// Some variables of the state in the registers, with each array after its length.
fn flatten(program: &Program, machine: &Machine, which: Variables) -> Vec<i64> {
    let changing = which == Variables::Changing;
    let mut numbers = Vec::new();
    for (variable, &word) in program.variables.iter().zip(&machine.registers) {
        if variable.changes == changing && variable.is_array {
            numbers.push(machine.list(word).len() as i64);
            numbers.extend_from_slice(machine.list(word));
        } else if variable.changes == changing {
            numbers.push(word);
        }
    }
    numbers
}

fn folds_within_loop(expr: &Expr) -> bool {
    let is_fold =
        |part: &Expr| matches!(part, Expr::Fold(fold, Items::Array(_)) if *fold != Fold::Len);
    expr.contains(
        &|part| matches!(part.items(), Some(Items::Each(body, _)) if body.contains(&is_fold)),
    )
}

impl Compiled {
    /// `None` if the rules cannot be compiled.
    pub(super) fn new(
        rules: Arc<Rules>,
        question: Question,
        meter: &Meter,
    ) -> Result<Option<Self>> {
        let mut lease = Lease::default();
        for expr in
            rules.expressions_of_play().chain(rules.requires.iter().map(|clause| &clause.expr))
        {
            let nodes = expr.size();
            meter.tick(STEPS_PER_NODE * nodes)?;
            lease.add(BYTES_PER_NODE * nodes, meter)?;
        }
        Ok(Program::new(&rules).map(|program| Self {
            memo: Memo::new(&rules, &program.variables, question),
            ending: Ending::new(rules.clone()),
            rules,
            question,
            program,
            contexts: FxHashMap::default(),
            root: (Vec::new(), 0),
            waiting: Vec::new(),
            depth: 0,
            deepest: 0,
            lease,
            waiting_lease: Lease::default(),
        }))
    }

    /// Puts a state in the registers. `None` if a number is too long, or the machine halts.
    fn load(&self, state: &[Int], machine: &mut Machine) -> Option<()> {
        if state.len() > LONG_STATE && self.rules.expressions_of_play().any(folds_within_loop) {
            return None;
        }
        let layout = self.rules.layout_of(state);
        for (index, variable) in self.program.variables.iter().enumerate() {
            let numbers = &state[layout.slots(index)];
            machine.registers[index] = if variable.is_array {
                machine.push_list(&numbers.iter().map(Int::small).collect::<Option<Vec<_>>>()?)
            } else {
                numbers[0].small()?
            };
        }
        machine.is_running().then_some(())
    }

    /// Puts the last waiting state in the registers, over the root. It says where that begins.
    fn load_waiting(&self, machine: &mut Machine) -> Option<usize> {
        let (&length, rest) = self.waiting.split_last()?;
        let start = rest.len() - length as usize;
        let mut numbers = &rest[start..];
        for (index, variable) in
            self.program.variables.iter().enumerate().filter(|(_, each)| each.changes)
        {
            let (&first, after) = numbers.split_first()?;
            let elements;
            (elements, numbers) =
                after.split_at(if variable.is_array { first as usize } else { 0 });
            machine.registers[index] =
                if variable.is_array { machine.push_list(elements) } else { first };
        }
        Some(start)
    }

    fn entry(&mut self, context: u64, machine: &Machine) -> Entry {
        let key = self.memo.key(context, machine);
        self.memo.get(key)
    }

    fn record(&mut self, entry: Entry, machine: &Machine) -> Result<()> {
        let key = self.memo.key(self.root.1, machine);
        self.memo.set(key, entry, machine.meter)
    }

    /// The value, if it takes no search.
    pub(super) fn known(&mut self, state: &[Int]) -> Option<u32> {
        let meter = Meter::unlimited();
        let mut machine = Machine::new(&meter);
        self.load(state, &mut machine)?;
        let context = *self.contexts.get(&flatten(&self.program, &machine, Variables::Constant))?;
        if let Entry::Value(value) = self.entry(context, &machine) { Some(value) } else { None }
    }

    /// `None` if the reference search must do it. When the budget ends, the next call for the same
    /// state goes on from there.
    pub(super) fn value(&mut self, state: &[Int], meter: &Meter) -> Result<Option<u32>> {
        let mut machine = Machine::new(meter);
        if self.root.0 != state {
            self.forget_waiting();
        }
        if self.load(state, &mut machine).is_some() {
            self.start(state, &machine)?;
            self.work_off(&mut machine)?;
        }
        match machine.halt {
            Some(Halt::Spent(error)) => Err(error),
            _ => {
                self.forget_waiting();
                Ok(self.known(state))
            }
        }
    }

    /// Makes the state in the registers the root, unless it is already.
    fn start(&mut self, state: &[Int], machine: &Machine) -> Result<()> {
        if !self.waiting.is_empty() {
            return Ok(());
        }
        let constants = flatten(&self.program, machine, Variables::Constant);
        if !self.contexts.contains_key(&constants) {
            self.lease.add(BYTES_PER_CONTEXT + size_of_val(&*constants), machine.meter)?;
        }
        let next = self.contexts.len() as u64;
        let context = *self.contexts.entry(constants).or_insert(next);
        self.root = (state.to_vec(), context);
        let root = Root { state, words: &machine.registers, context };
        self.memo.prepare(&self.rules, &root, machine.meter)?;
        if self.entry(self.root.1, machine) == Entry::Unknown {
            self.push_waiting(&flatten(&self.program, machine, Variables::Changing));
        }
        Ok(())
    }

    fn push_waiting(&mut self, state: &[i64]) {
        self.waiting.extend_from_slice(state);
        self.waiting.push(state.len() as i64);
        self.depth += 1;
        self.deepest = self.deepest.max(self.depth);
    }

    /// Finds the value of each waiting state, until the machine halts for good.
    fn work_off(&mut self, machine: &mut Machine) -> Result<()> {
        let root_lists = machine.lists.len();
        while let Some(start) = self.load_waiting(machine).filter(|_| machine.is_running()) {
            let mut explorer = Explorer {
                program: &self.program,
                question: self.question,
                memo: &mut self.memo,
                ending: &mut self.ending,
                context: self.root.1,
                results: Default::default(),
                nesting: 0,
                spare: Vec::new(),
                left_open: Vec::new(),
            };
            let value = explorer.value(machine);
            let left_open = explorer.left_open;
            match machine.halt.take() {
                None => {
                    self.record(Entry::Value(value), machine)?;
                    self.waiting.truncate(start);
                    self.depth -= 1;
                }
                Some(Halt::TooDeep) => {
                    // A cycle never ends, so it always gets too deep, and comes back to this state.
                    self.record(Entry::Waiting, machine)?;
                    self.put_off(left_open, machine.meter)?;
                }
                Some(halt @ Halt::Spent(_)) => {
                    self.put_off(left_open, machine.meter)?;
                    machine.halt = Some(halt);
                }
                unfit => machine.halt = unfit,
            }
            machine.lists.truncate(root_lists);
        }
        Ok(())
    }

    fn put_off(&mut self, states: Vec<Vec<i64>>, meter: &Meter) -> Result<()> {
        for state in states.iter().rev() {
            self.waiting_lease
                .cover(2 * size_of::<i64>() * (self.waiting.len() + state.len()), meter)?;
            self.push_waiting(state);
        }
        Ok(())
    }

    /// Gives up a search that was paused.
    fn forget_waiting(&mut self) {
        let meter = Meter::unlimited();
        let mut machine = Machine::new(&meter);
        while let Some(start) = self.load_waiting(&mut machine) {
            if self.entry(self.root.1, &machine) == Entry::Waiting {
                self.record(Entry::Unknown, &machine)
                    .expect("an entry that exists takes no memory");
            }
            self.waiting.truncate(start);
            machine.lists.clear();
        }
        self.waiting = Vec::new();
        self.depth = 0;
        self.waiting_lease = Lease::default();
    }
}
