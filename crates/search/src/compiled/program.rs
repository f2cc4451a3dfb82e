//! A whole game, compiled.

use super::loops::{Domain, Loops, steps_for};
use super::machine::{Machine, Register};
use super::numbers::{Compiler, Name, Operand, Scope};
use base::Outcome;
use rules::BitTest;
use rules::expr::{self, Expr};
use rules::model::{self, Rules};

/// The most assignments of a move that is played in the registers.
pub(super) const MOST_IN_PLACE: usize = 4;

pub(super) struct Program {
    pub(super) variables: Vec<Variable>,
    /// How many registers, from the first, must be put aside while another state is expanded.
    pub(super) live_registers: usize,
    pub(super) stops: Vec<(Outcome, Operand)>,
    pub(super) moves: Vec<Move>,
    /// Its conditions read the state from these registers.
    pub(super) requires: Vec<Operand>,
    result_registers: Vec<Register>,
    pub(super) misere: bool,
    pub(super) letters: i64,
    /// The work of looking at a state, apart from its moves.
    pub(super) steps: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Variable {
    pub(super) is_array: bool,
    /// Whether some move assigns to it.
    pub(super) changes: bool,
}

pub(super) struct Move {
    /// The conditions that need no choice.
    pub(super) conditions: Vec<Operand>,
    pub(super) choices: Vec<Choice>,
    pub(super) result: MoveResult,
    /// The work of making its result.
    pub(super) steps: usize,
}

pub(super) enum MoveResult {
    /// One part, in which these few variables get new numbers.
    InPlace(Vec<(Register, Operand)>),
    Parts(Vec<Part>),
}

pub(super) struct Choice {
    pub(super) register: Register,
    pub(super) values: Values,
    /// The conditions that can be tested once it is made.
    pub(super) conditions: Vec<Operand>,
    /// The work of trying a few values.
    pub(super) steps: usize,
}

pub(super) enum Values {
    Named(Operand),
    Among(Domain),
    /// The bits of a number that are set, or those that are clear, in a range.
    Bits {
        set: Register,
        are_clear: bool,
        range: Domain,
    },
    /// The divisors of a number, in a range.
    Dividing {
        multiple: Operand,
        range: Domain,
    },
    Array {
        index: Operand,
        loops: Loops,
        among: Domain,
    },
}

pub(super) struct Part {
    pub(super) assignments: Vec<Assignment>,
    /// The arrays that it changes.
    pub(super) arrays: Vec<ChangedArray>,
    pub(super) copies: Operand,
    pub(super) loops: Loops,
}

pub(super) enum Assignment {
    Number { variable: usize, value: Operand },
    List { variable: usize, value: Operand },
    Element { variable: usize, index: Operand, value: Operand, loops: Loops },
}

pub(super) struct ChangedArray {
    pub(super) variable: usize,
    /// Whether it is changed by elements, and so must be copied first.
    pub(super) is_edited: bool,
    pub(super) is_sorted: bool,
    pub(super) is_word: bool,
    pub(super) length: Option<usize>,
}

impl Program {
    /// `None` if the rules cannot be compiled.
    pub(super) fn new(rules: &Rules) -> Option<Self> {
        let count = rules.variables.len();
        let mut compiler = Compiler::new(count)?;
        let mut variables: Vec<_> = rules
            .variables
            .iter()
            .map(|variable| Variable { is_array: variable.is_array(), changes: false })
            .collect();
        for assignment in rules.moves.iter().flat_map(model::Move::assignments) {
            variables[assignment.variable].changes = true;
        }
        let stops = rules
            .stops
            .iter()
            .map(|(outcome, clause)| Some((*outcome, compiler.operand(&clause.expr)?)));
        let stops = stops.collect::<Option<_>>()?;
        let moves = rules
            .moves
            .iter()
            .map(|kind| compiler.kind_of_move(rules, kind))
            .collect::<Option<_>>()?;
        let live_registers = compiler.registers_used();

        compiler.scope = Scope::Result;
        let results = (0..count).map(|variable| compiler.register(Name::Variable(variable)));
        let result_registers = results.collect::<Option<_>>()?;
        let requires = rules.requires.iter().map(|clause| compiler.operand(&clause.expr));
        Some(Self {
            variables,
            live_registers,
            stops,
            moves,
            requires: requires.collect::<Option<_>>()?,
            result_registers,
            misere: rules.misere,
            letters: rules.alphabet.len() as i64,
            steps: steps_for(rules.stops.iter().map(|(_, clause)| &clause.expr), 1)
                + rules.moves.len(),
        })
    }

    /// Whether a state meets every `require`.
    #[inline]
    pub(super) fn admits(
        &self,
        state: impl Fn(&Machine, usize) -> i64,
        machine: &mut Machine,
    ) -> bool {
        for (variable, &register) in self.result_registers.iter().enumerate() {
            machine.set(register, state(machine, variable));
        }
        self.requires.iter().all(|condition| condition.read(machine) != 0)
    }
}

/// For each condition of a move's guard, how many choices are made before it is tested. It goes
/// before a choice only if that cannot hide an error or bring one about.
fn schedule(kind: &model::Move) -> Vec<(usize, &Expr)> {
    let may_fail = |choice: &model::Choice| {
        choice.elements.is_some() || choice.domain.expressions().into_iter().any(Expr::may_fail)
    };
    let mut level = kind.choices.iter().rposition(may_fail).map_or(0, |last| last + 1);
    let mut scheduled = Vec::new();
    for condition in kind.guard.iter().flat_map(|guard| guard.expr.conjuncts()) {
        let is_needed = |choice: &model::Choice| {
            condition.may_fail() || condition.reads_local(|local| local == choice.local)
        };
        level = level.max(kind.choices.iter().rposition(is_needed).map_or(0, |last| last + 1));
        scheduled.push((level, condition));
    }
    scheduled
}

impl Compiler {
    fn kind_of_move(&mut self, rules: &Rules, kind: &model::Move) -> Option<Move> {
        const TRIES_PER_TICK: usize = 4;
        let scheduled = schedule(kind);
        let at =
            |level: usize| scheduled.iter().filter(move |each| each.0 == level).map(|each| each.1);
        let mut choices = Vec::new();
        for (index, choice) in kind.choices.iter().enumerate() {
            let next =
                kind.choices.get(index + 1).into_iter().flat_map(|next| next.domain.expressions());
            choices.push(Choice {
                register: self.register(Name::Local(choice.local))?,
                values: self.values(choice, at(index + 1).next())?,
                conditions: at(index + 1)
                    .map(|condition| self.operand(condition))
                    .collect::<Option<_>>()?,
                steps: steps_for(at(index + 1).chain(next), TRIES_PER_TICK) / 2 + 1,
            });
        }
        let values = kind.assignments().map(|assignment| &assignment.value);
        let requires = rules.requires.iter().map(|clause| &clause.expr);
        let first = kind.choices.first().into_iter().flat_map(|first| first.domain.expressions());
        Some(Move {
            conditions: at(0).map(|condition| self.operand(condition)).collect::<Option<_>>()?,
            choices,
            result: self.result(rules, &kind.parts)?,
            steps: steps_for(values.chain(requires).chain(first).chain(at(0)), 1)
                + kind.parts.len(),
        })
    }

    /// `condition` is the first that is tested once the choice is made.
    fn values(&mut self, choice: &model::Choice, condition: Option<&Expr>) -> Option<Values> {
        if let Some(value) = choice.named_value() {
            return self.operand(value).map(Values::Named);
        }
        let among = match &choice.domain {
            expr::Domain::List(list) => Domain::Distinct(self.operand(list)?),
            domain => self.domain(domain)?,
        };
        Some(match (&choice.elements, &choice.multiple, among) {
            (Some((index, loops)), _, among) => Values::Array {
                index: self.operand(index)?,
                loops: self.loops(loops, [index])?,
                among,
            },
            (None, Some(multiple), range @ Domain::Range(..)) => {
                Values::Dividing { multiple: self.operand(multiple)?, range }
            }
            (None, _, among) => match (condition.and_then(BitTest::of), among) {
                (
                    Some(BitTest { set: &Expr::Variable(set), bit, holds_if_clear }),
                    range @ Domain::Range(..),
                ) if *bit == Expr::Local(choice.local) => Values::Bits {
                    set: self.register(Name::Variable(set))?,
                    are_clear: holds_if_clear,
                    range,
                },
                (_, among) => Values::Among(among),
            },
        })
    }

    fn result(&mut self, rules: &Rules, written: &[model::Part]) -> Option<MoveResult> {
        let mut parts: Vec<_> =
            written.iter().map(|part| self.part(rules, part)).collect::<Option<_>>()?;
        let is_plain =
            |part: &Part| part.arrays.is_empty() && part.assignments.len() <= MOST_IN_PLACE;
        if !matches!((written, &parts[..]), ([written], [part]) if written.is_single() && is_plain(part))
        {
            return Some(MoveResult::Parts(parts));
        }
        let in_place = parts.remove(0).assignments.into_iter().map(|assignment| match assignment {
            Assignment::Number { variable, value } => Some((variable as Register, value)),
            _ => None,
        });
        in_place.collect::<Option<_>>().map(MoveResult::InPlace)
    }

    fn part(&mut self, rules: &Rules, part: &model::Part) -> Option<Part> {
        let mut assignments = Vec::new();
        let mut arrays: Vec<ChangedArray> = Vec::new();
        for written in &part.assignments {
            let variable = written.variable;
            let value = self.operand(&written.value)?;
            assignments.push(match &written.index {
                Some(index) => {
                    let loops = self.loops(&written.loops, [index, &written.value])?;
                    Assignment::Element { variable, index: self.operand(index)?, value, loops }
                }
                // That may well assign a variable twice, which the reference search reports.
                None if !written.loops.is_empty()
                    || part
                        .assignments
                        .iter()
                        .filter(|other| other.variable == variable)
                        .count()
                        > 1 =>
                {
                    return None;
                }
                None if written.replaces() => Assignment::List { variable, value },
                None => Assignment::Number { variable, value },
            });
            let declared = &rules.variables[variable];
            if declared.is_array() && arrays.iter().all(|array| array.variable != variable) {
                arrays.push(ChangedArray {
                    variable,
                    is_edited: written.index.is_some(),
                    is_sorted: declared.is_sorted,
                    is_word: declared.is_word,
                    length: declared.extent.length(),
                });
            }
        }
        let copies = match &part.copies {
            Some(copies) => self.operand(copies)?,
            None => Operand::Constant(1),
        };
        let body = part.assignments.iter().map(|assignment| &assignment.value).chain(&part.copies);
        Some(Part { assignments, arrays, copies, loops: self.loops(&part.loops, body)? })
    }
}
