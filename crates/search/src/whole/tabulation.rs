//! Runs the schedules that `emit` prints on our own machine, for one case's data.
//!
//! The program makes one table for a region of starts, and then answers questions about them and
//! about their options. A start outside the region takes a new program, for a wider one. Whatever
//! does not fit (a long number, an error in the rules, a cycle) is left to the reference search.

use base::budget::{Lease, Meter, Turn};
use base::error::Recover;
use base::{Int, Result};
use ir::{Algebra, Asking, Lowering, Op, Primitive, Stmt, Target, Trying, Type, Var, command};
use machine::{Machine, Program, Stop, Value};
use rules::interval::End;
use rules::operator::Binary;
use rules::{Grid, Rules};
use rustc_hash::FxHashMap;
use schedule::{Method, Wishes, schedules};
use std::sync::Arc;

/// A table that is counted to take more steps takes turns with a recursion, and is not tried at all beyond the second.
const QUICK_STEPS: f64 = 2e9;
const HOPELESS_STEPS: f64 = 1e12;
/// About what a reported value takes beside its state.
const BYTES_PER_REPORT: usize = 100;

pub(super) struct Tabulation {
    rules: Arc<Rules>,
    algebra: &'static dyn Algebra,
    /// The start that the program was made for. Its lists are those of the whole region.
    origin: Vec<Value>,
    /// For each variable that is a number, its least and its greatest value at a start, and in play.
    region: Vec<[i64; 2]>,
    in_play: Vec<Option<[i64; 2]>>,
    /// The programs that take turns, and those to try if one fails, the best last.
    running: Vec<Run>,
    waiting: Vec<Arc<Program>>,
    /// The latest question, if its options have not been asked for.
    latest: Option<Vec<Value>>,
    reported: Reports,
}

/// A program that is being run. When a budget ends, it may be left busy with an old question.
struct Run {
    machine: Machine,
    /// Whether it waits for a question, and whether it has been given the present one.
    is_idle: bool,
    has_question: bool,
    start: Vec<Value>,
}

impl Run {
    fn new(program: Arc<Program>) -> Self {
        Self {
            machine: Machine::new(program),
            is_idle: false,
            has_question: false,
            start: Vec::new(),
        }
    }
}

#[derive(Default)]
struct Reports {
    values: FxHashMap<Vec<Value>, i64>,
    lease: Lease,
}

impl Reports {
    fn add(&mut self, state: Vec<Value>, value: i64, meter: &Meter) -> Result<()> {
        let words: usize = state
            .iter()
            .map(|it| if let Value::List(list) = it { 4 + list.len() } else { 4 })
            .sum();
        self.values.insert(state, value);
        self.lease.add(BYTES_PER_REPORT + size_of::<i64>() * words, meter)?;
        meter.tick(words)
    }
}

fn value_of(kind: rules::Type, numbers: &[Int]) -> Option<Value> {
    let words = |numbers: &[Int]| numbers.iter().map(Int::small).collect::<Option<Vec<_>>>();
    Some(match kind {
        rules::Type::Grid => {
            Value::Grid(Grid::of(numbers).rows().map(words).collect::<Option<_>>()?)
        }
        rules::Type::List => Value::List(words(numbers)?),
        _ => Value::Number(numbers[0].small()?),
    })
}

/// Code that has a value from the machine's caller, with what is known of it. A number is written out.
fn given(code: &mut Lowering, name: &str, value: &Value, request: Op) -> Op {
    let (length, cells, width) = match value {
        Value::Number(number) => return Op::number(*number),
        Value::List(list) => (list.len(), list.clone(), None),
        Value::Grid(rows) => (rows.len(), rows.concat(), Some(rows.first().map_or(0, Vec::len))),
    };
    let list = code.define(name, request).op();
    code.add(Stmt::Assume(list.clone().length().with(Binary::Eq, length)));
    width.into_iter().for_each(|width| {
        code.add(Stmt::Assume(
            Primitive::Rows { are_equal: true }.of([list.clone(), Op::number(width)]),
        ))
    });
    code.assume_between(
        &list,
        [cells.iter().min(), cells.iter().max()].map(|end| Op::number(*end.unwrap_or(&0))),
    );
    code.add(Stmt::Do(Primitive::Input { is_checked: false }.of([list.clone()])));
    list
}

impl Tabulation {
    pub(super) fn new(rules: Arc<Rules>, algebra: &'static dyn Algebra) -> Self {
        let (origin, region, in_play, running, waiting, latest, reported) = Default::default();
        Self { rules, algebra, origin, region, in_play, running, waiting, latest, reported }
    }

    /// `None` if it has a grid or a long number.
    fn variables(&self, state: &[Int]) -> Option<Vec<Value>> {
        let layout = self.rules.layout_of(state);
        let each = self.rules.variables.iter().enumerate();
        each.map(|(at, it)| value_of(it.kind(), &state[layout.slots(at)]).filter(|_| !it.is_grid()))
            .collect()
    }

    fn datum(&self, slot: usize) -> Option<Value> {
        value_of(self.rules.declared(slot).kind(), self.rules.values.get(slot)?.numbers())
    }

    /// The value of a state, if the present program can be asked for it.
    pub(super) fn value(&mut self, state: &[Int], meter: &Meter) -> Result<Option<i64>> {
        let Some(state) = (!self.running.is_empty()).then(|| self.variables(state)).flatten()
        else {
            return Ok(None);
        };
        let is_within = |(at, value): (usize, &Value)| match value {
            Value::Number(number) => (self.region[at][0]..=self.region[at][1]).contains(number),
            list => *list == self.origin[at],
        };
        if !self.reported.values.contains_key(&state) {
            if state.iter().enumerate().all(is_within) {
                self.ask(&state, false, meter)?;
                self.latest = Some(state.clone());
            } else if let Some(latest) = self.latest.clone() {
                self.ask(&latest, true, meter)?;
                self.latest = None;
            }
        }
        Ok(self.reported.values.get(&state).copied())
    }

    /// Makes a program whose region has a state, if there is one.
    pub(super) fn cover(&mut self, state: &[Int], meter: &Meter) -> Result<()> {
        let Some(start) = self.variables(state) else { return Ok(()) };
        let is_alike = |(new, old): (&Value, &Value)| matches!(new, Value::Number(_)) || new == old;
        let is_widened = !self.origin.is_empty() && start.iter().zip(&self.origin).all(is_alike);
        let range = |(at, value): (usize, &Value)| match *value {
            Value::Number(number) if is_widened => self.widened(at, number),
            Value::Number(number) => [number; 2],
            _ => [0; 2],
        };
        let region = start.iter().enumerate().map(range).collect();
        *self = Self { region, origin: start, ..Self::new(self.rules.clone(), self.algebra) };
        self.plan(meter).or_obstacle().map(drop)
    }

    /// Later starts are likely to be those of play, or else to go on growing.
    fn widened(&self, variable: usize, number: i64) -> [i64; 2] {
        let has = |[least, most]: &[i64; 2]| (least..=most).contains(&&number);
        let ([least, most], twice) = (self.region[variable], number.saturating_mul(2));
        let [low, high] = [Some([least, most]), self.in_play[variable]]
            .into_iter()
            .flatten()
            .find(has)
            .unwrap_or([twice.min(0), twice.max(0)]);
        [least.min(low), most.max(high)]
    }

    fn write_main<'a>(&self, code: &mut Lowering<'a>) -> Result<()> {
        let (rules, request) = (code.rules, |name, kind: rules::Type, at: usize| {
            Op::call(name, kind.into(), [Op::number(at)])
        });
        code.asking =
            Some(Asking { algebra: self.algebra, parts: None, fields: Vec::new(), levels: 0 });
        for (slot, declared) in rules.declarations().skip(rules.variables.len()) {
            let Some(value) = self.datum(slot) else { continue };
            let value =
                given(code, &declared.name, &value, request("read_datum", declared.kind(), slot));
            code.fill(slot, value);
        }
        code.complete_data()?;
        let of_origin = |(at, it): (usize, &rules::model::Variable)| {
            given(code, &it.name, &self.origin[at], request("read_origin", it.kind(), at))
        };
        code.state = rules.variables.iter().enumerate().map(of_origin).collect();
        code.hold_state();
        code.mark_level();
        let report = |code: &mut Lowering<'a>| {
            let value = code
                .define("value", Primitive::ValueOf(self.algebra.kind()).of(code.components()))
                .op();
            code.add(command("report", [code.state.clone(), vec![value.clone()]].concat()));
            Ok(value)
        };
        let body = code.block(|code| {
            for (at, &[least, most]) in
                self.region.iter().enumerate().filter(|(_, [least, most])| least < most)
            {
                let number = Var::within(
                    &rules.variables[at].name,
                    Type::Number,
                    rules::interval::Interval::new(Int::of(least), Int::of(most)),
                );
                code.add(Stmt::Let(number.clone(), request("read_start", rules::Type::Number, at)));
                code.add(Stmt::Do(Primitive::Input { is_checked: false }.of([number.op()])));
                code.state[at] = number.op();
            }
            report(code)?;
            let is_playing: Vec<_> =
                rules.stops.iter().map(|(_, stop)| stop.expr.clone().negated()).collect();
            code.when(Op::call("wants_options", Type::Truth, []), &mut |code| {
                code.when_all(&is_playing, &mut |code| {
                    code.each_move(Trying {
                        value: &report,
                        visit: &|_, _, _| Ok(()),
                        is_in_order: false,
                    })
                })
            })
        })?;
        code.add(Stmt::While(Op::call("has_question", Type::Truth, []), body));
        Ok(())
    }

    fn plan(&mut self, meter: &Meter) -> Result<()> {
        let wishes = Wishes {
            target: Target::Machine,
            digits: 18,
            has_long_numbers: false,
            most_nested: f64::INFINITY,
            bytes: f64::INFINITY,
            bytes_per_number: 8.0,
            bytes_per_entry: 64.0,
            longest_play: &|_, _| f64::INFINITY,
            following: Vec::new(),
            has_options: true,
        };
        let mut all = schedules(
            &self.rules,
            self.algebra,
            &mut |code| self.write_main(code),
            &wishes,
            meter,
        )?;
        let room = meter.memory_left() as f64 / 2.0;
        all.retain(|it| {
            (it.bytes_per_state > 0.0 || it.bytes <= room)
                && (it.method.may_skip() || it.steps <= HOPELESS_STEPS)
        });
        all.sort_by(|a, b| a.steps.total_cmp(&b.steps));
        let Some(best) = all.first() else { return Ok(()) };
        let small = |end: &End| end.finite()?.small();
        let range = |it: &rules::model::Variable| {
            best.in_play
                .iter()
                .find(|(name, _)| *name == it.name)
                .and_then(|(_, range)| Some([small(&range.low)?, small(&range.high)?]))
        };
        self.in_play = self.rules.variables.iter().map(range).collect();
        let is_recursion = |method| {
            matches!(method, Method::Memo { .. } | Method::Retrograde { is_explored: true, .. })
        };
        let rival = all
            .iter()
            .position(|it| is_recursion(it.method))
            .filter(|&at| at > 0 && best.steps > QUICK_STEPS);
        rival.into_iter().for_each(|at| all[1..=at].rotate_right(1));
        self.waiting = all
            .iter()
            .rev()
            .filter_map(|it| machine::compile(&it.functions))
            .map(Arc::new)
            .collect();
        self.running = (0..=usize::from(rival.is_some()))
            .filter_map(|_| self.waiting.pop())
            .map(Run::new)
            .collect();
        Ok(())
    }

    /// The first program to answer is the one that is kept.
    fn ask(&mut self, start: &[Value], with_options: bool, meter: &Meter) -> Result<()> {
        self.reported = Reports::default();
        self.running.iter_mut().for_each(|run| run.has_question = false);
        while !self.running.is_empty() {
            match meter.turn(policy::TURN_OF_SCHEDULE, || self.serve(start, with_options, meter))? {
                Turn::Done(true) => {
                    self.running.truncate(1);
                    break;
                }
                Turn::Paused => self.running.rotate_left(1),
                Turn::Done(false) | Turn::Blocked(_) => {
                    drop(self.running.splice(..1, self.waiting.pop().map(Run::new)))
                }
            }
        }
        Ok(())
    }

    /// Runs the first program. True once it has answered, and false if it has failed.
    fn serve(&mut self, start: &[Value], with_options: bool, meter: &Meter) -> Result<bool> {
        loop {
            let run = &mut self.running[0];
            if std::mem::take(&mut run.is_idle) {
                run.has_question = true;
                run.start = start.into();
                run.machine.reply(Value::Number(1));
            }
            let Stop::Request(name, mut arguments) = run.machine.run(meter)? else {
                return Ok(false);
            };
            let at = if let Some(&Value::Number(at)) = arguments.first() { at as usize } else { 0 };
            let reply = match &*name {
                "report" => {
                    let Some(Value::Number(value)) = arguments.pop() else { return Ok(false) };
                    self.reported.add(arguments, value, meter)?;
                    continue;
                }
                "has_question" => {
                    run.is_idle = true;
                    if run.has_question {
                        return Ok(true);
                    }
                    continue;
                }
                "wants_options" => Value::Number((with_options && run.has_question).into()),
                "read_start" => run.start[at].clone(),
                "read_origin" => self.origin[at].clone(),
                _ => self.datum(at).unwrap_or(Value::Number(0)),
            };
            self.running[0].machine.reply(reply);
        }
    }
}
