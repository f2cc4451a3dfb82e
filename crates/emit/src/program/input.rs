//! Lowers `main`, which reads the cases: a file in a problem's format, or else one position a line.

use super::cases::Cases;
use super::{command, fail_if};
use crate::solution::{Language, Solution};
use base::{Int, Result};
use ir::{LONGEST_ARRAY, Lowering, Op, Primitive, Stmt, Type, Var, Write, refuse};
use rules::model::{Extent, Variable};
use rules::operator::{Binary, Fold};
use rules::problem::{Format, Head, Item, Length, Quantity};

pub(super) fn read<'a>(code: &mut Lowering<'a>, cases: &Cases<'a>) -> Result<()> {
    let (solution, room) = (cases.context.solution, cases.context.room);
    code.add(command("open_output", []));
    if cases.context.language == Language::Python && !room.fits_words {
        code.add(command("allow_long_numbers", []));
    }
    if let Some(search) = &cases.search {
        let first = if search.outside_key.is_empty() {
            search.empty.clone()
        } else {
            Op::empty(search.memo.kind.clone())
        };
        code.add(Stmt::Let(search.memo.clone(), first));
    }
    let reader = Reader { cases, solution };
    match solution.format() {
        Some(format) => {
            let counts = format.counts.iter().map(|name| Var::new(name, Type::Number)).collect();
            File { reader, format: &format, counts }.read_all(code)
        }
        None => reader.read_lines(code),
    }
}

fn has_field() -> Op {
    Op::call("has_field", Type::Truth, [])
}

/// What reading any input takes. A `variable` here is an index among those of the game, whose order
/// may differ from that in the rules of the solution.
#[derive(Clone, Copy)]
struct Reader<'r, 'a> {
    cases: &'r Cases<'a>,
    solution: &'r Solution<'a>,
}

impl<'r, 'a> Reader<'r, 'a> {
    fn declared(self, variable: usize) -> &'r Variable {
        &self.solution.game.any_rules().variables[variable]
    }

    /// Its index in the rules of the solution.
    fn index(self, variable: usize) -> usize {
        let is_it = |own: &Variable| own.name == self.declared(variable).name;
        self.solution.rules.variables.iter().position(is_it).unwrap_or(variable)
    }

    fn declare(self, code: &mut Lowering, variable: usize, value: Op) {
        let Variable { name, is_sorted, .. } = self.declared(variable);
        code.state[self.index(variable)] = code.in_order(name, value, *is_sorted);
    }

    /// Checks what the program takes for granted of a variable, and the limits do not say.
    fn check(self, code: &mut Lowering, variable: usize, input: Op) {
        let Solution { game, rules, sizes, least_length, .. } = self.solution;
        let (index, context) = (self.index(variable), self.cases.context);
        let why = format!("{} is outside the range of this program", self.declared(variable).name);
        let has_words = context.language != Language::Python;
        if has_words && sizes.of(Quantity::Value(index)).most.is_none() {
            let most = Op::Number(Int::from(10u64.pow(context.room.digits)));
            fail_if(code, Primitive::Exceeds.of([input.clone(), most]), &why);
        }
        if rules.variables[index].extent != Extent::Free
            || !game.has_input() && game.length().is_some()
        {
            return;
        }
        let lengths = sizes.of(Quantity::Length);
        let is_short = game.has_input() && lengths.least < (*least_length).into();
        let tests = match game.length() {
            Some(length) => vec![Some((Binary::Ne, length))],
            None => vec![
                is_short.then_some((Binary::Lt, *least_length)),
                (has_words && lengths.most.is_none()).then_some((Binary::Gt, LONGEST_ARRAY)),
            ],
        };
        for (test, length) in tests.into_iter().flatten() {
            fail_if(code, input.clone().length().with(test, length), &why);
        }
    }

    /// The loop over the cases of an input that does not say how many it has.
    fn until_end(self, code: &mut Lowering<'a>, write: Write<'_, 'a>) -> Result<()> {
        code.add(Stmt::Let(self.cases.number.clone(), Op::number(1)));
        let mut body = code.block(write)?;
        body.push(self.cases.number.accumulate(Fold::Sum, Op::number(1)));
        code.add(Stmt::While(has_field(), body));
        Ok(())
    }

    /// For a game with no `input`: one position a line, or several heaps that are played as a sum.
    fn read_lines(self, code: &mut Lowering<'a>) -> Result<()> {
        let Solution { game, rules, least_length, .. } = self.solution;
        let separators = Op::text(if self.solution.adds_heaps() { ",()[]{}+" } else { ",()[]{}" });
        code.add(command("open_lines", []));
        self.until_end(code, &mut |code| {
            let numbers = code
                .define("numbers", Op::call("read_line", Type::numbers(), [separators.clone()]))
                .op();
            if let (true, Some((heap, declared))) =
                (self.solution.adds_heaps(), rules.given_variables().next())
            {
                self.check(code, heap, numbers.clone());
                return self.cases.answer_sum(code, &[heap], &|code, write| {
                    code.for_each(&declared.name, numbers.clone(), |code, number| {
                        code.state[heap] = number;
                        write(code)
                    })
                });
            }
            let (test, count) = match game.lacks_length() {
                true => (Binary::Lt, rules.given_outside_array() + least_length),
                false => (Binary::Ne, rules.given.len()),
            };
            if count > 0 {
                fail_if(code, numbers.clone().length().with(test, count), "wrong count of numbers");
            }
            for (index, variable) in rules.given_variables() {
                let places = rules.places_among_given(index, rules.given.len());
                let (numbers, start) = (numbers.clone(), Op::number(places.start));
                let value = match variable.extent {
                    Extent::Scalar => numbers.at(start),
                    _ if rules.given_variables().count() == 1 => numbers,
                    Extent::Free => Primitive::Slice.of([numbers, start]),
                    Extent::Fixed(_) => {
                        Primitive::Slice.of([numbers, start, Op::number(places.end)])
                    }
                };
                self.declare(code, index, value);
                self.check(code, index, code.state[index].clone());
            }
            self.cases.answer(code)
        })
    }
}

/// The reading of a file in a format.
struct File<'r, 'a> {
    reader: Reader<'r, 'a>,
    format: &'r Format,
    counts: Vec<Var>,
}

impl<'a> File<'_, 'a> {
    fn read_all(&self, code: &mut Lowering<'a>) -> Result<()> {
        let (reads, number) = (!self.format.case.is_empty(), &self.reader.cases.number);
        if reads {
            code.add(command("open_fields", []));
        }
        self.read(code, &self.format.opening)?;
        match self.format.head {
            Head::One => {
                code.add(Stmt::Let(number.clone(), Op::number(1)));
                self.read_case(code)?;
            }
            Head::Counted(count) => {
                let all = Primitive::Range { is_inclusive: true }
                    .of([Op::number(1), self.counts[count].op()]);
                let body = code.block(|code| self.read_case(code))?;
                code.add(Stmt::For(number.clone(), all, body));
            }
            Head::Given(_) => return refuse("input"),
            Head::ToEnd | Head::ToZeros => {
                return self.reader.until_end(code, &mut |code| self.read_case(code));
            }
        }
        if reads {
            fail_if(code, has_field(), "the input goes on after the last case");
        }
        Ok(())
    }

    fn value(&self, code: &Lowering, variable: usize) -> Op {
        code.state[self.reader.index(variable)].clone()
    }

    fn length(&self, code: &Lowering, length: Length) -> Op {
        match length {
            Length::Fixed(length) => Op::number(length),
            Length::Count(count) => self.counts[count].op(),
            Length::Variable(variable) => self.value(code, variable),
            Length::Computed(_) | Length::Rest => unreachable!("the format is a simple one"),
        }
    }

    fn read(&self, code: &mut Lowering, items: &[Item]) -> Result<()> {
        items
            .iter()
            .try_for_each(|item| self.read_unchecked(code, item).map(|()| self.check(code, item)))
    }

    fn read_unchecked(&self, code: &mut Lowering, item: &Item) -> Result<()> {
        let number = Op::call("read_number", Type::Number, []);
        let (variable, value) = match (item, self.reader.solution.heap) {
            (Item::Break, _) => return Ok(()),
            (&Item::Count(count), _) => {
                code.add(Stmt::Let(self.counts[count].clone(), number));
                return Ok(());
            }
            (&Item::Number(variable), _) => (variable, number),
            (&Item::Word(variable, _), _) => {
                let is_empty = |length| self.length(code, length).with(Binary::Eq, 0);
                let is_empty = self.format.length_before(item).map_or(Op::Truth(false), is_empty);
                (variable, Op::call("read_word", Type::numbers(), [is_empty]))
            }
            (&Item::Array(variable, length), _) | (&Item::Parts(_, length), Some(variable)) => {
                (variable, Op::call("read_list", Type::numbers(), [self.length(code, length)]))
            }
            _ => return refuse("(a k /)[n]"),
        };
        self.reader.declare(code, variable, value);
        Ok(())
    }

    /// An array must also have the length that the rules fix, and a word the one that the file
    /// states. A count before a word may be anything else, but a search's memo relies on it.
    fn check(&self, code: &mut Lowering, item: &Item) {
        let heap = self.reader.solution.heap.filter(|_| matches!(item, Item::Parts(..)));
        let Some(variable) = item.variable().or(heap) else { return };
        let (declared, value) = (self.reader.declared(variable), self.value(code, variable));
        self.reader.check(code, variable, value.clone());
        let stated = match item {
            Item::Word(..) if self.reader.cases.search.is_some() => self.format.length_before(item),
            Item::Word(_, length) => *length,
            _ => None,
        };
        let fixed = match (declared.extent, item.length()) {
            (Extent::Fixed(length), read)
                if declared.is_word || read != Some(Length::Fixed(length)) =>
            {
                Some(Length::Fixed(length))
            }
            _ => None,
        };
        for length in stated.into_iter().chain(fixed) {
            let is_wrong = value.clone().length().join(Binary::Ne, self.length(code, length));
            fail_if(code, is_wrong, &format!("{} has the wrong length", declared.name));
        }
    }

    fn read_case(&self, code: &mut Lowering<'a>) -> Result<()> {
        let mut rest = &self.format.case[..];
        if self.format.head == Head::ToZeros {
            let first_line = self.format.first_line();
            self.read_unless_zeros(code, first_line)?;
            rest = &rest[first_line.len()..];
        }
        let sum = rest.iter().position(|item| matches!(item, Item::Parts(..)));
        match (sum.filter(|_| self.reader.solution.heap.is_none()), self.format.parts()) {
            (Some(at), Some((items, count))) => {
                self.read(code, &rest[..at])?;
                self.read_sum(code, items, count, &rest[at + 1..])
            }
            _ => self.read(code, rest).and_then(|()| self.reader.cases.answer(code)),
        }
    }

    /// The line of zeros that ends a file is no case, so it is not checked as one.
    fn read_unless_zeros(&self, code: &mut Lowering, first_line: &[Item]) -> Result<()> {
        let mut are_zero = Vec::new();
        for item in first_line {
            self.read_unchecked(code, item)?;
            are_zero.push(match *item {
                Item::Count(count) => self.counts[count].op().with(Binary::Eq, 0),
                Item::Number(variable) => self.value(code, variable).with(Binary::Eq, 0),
                Item::Array(variable, _) => {
                    Primitive::Exceeds.of([self.value(code, variable), Op::number(0)]).negated()
                }
                _ => return refuse("zeros:"),
            });
        }
        code.add(Op::fold(Fold::All, are_zero).then([Stmt::Break]));
        first_line.iter().for_each(|item| self.check(code, item));
        Ok(())
    }

    /// The parts are added up as they are read, unless they are needed again or more comes after them.
    fn read_sum(
        &self,
        code: &mut Lowering<'a>,
        items: &[Item],
        count: Length,
        after: &[Item],
    ) -> Result<()> {
        let (cases, variables) =
            (self.reader.cases, items.iter().filter_map(Item::variable).collect::<Vec<_>>());
        let all =
            Primitive::Range { is_inclusive: false }.of([Op::number(0), self.length(code, count)]);
        let read_each = |code: &mut Lowering<'a>, write: Write<'_, 'a>| {
            code.for_each("i", all.clone(), |code, _| {
                self.read(code, items).and_then(|()| write(code))
            })
        };
        if cases.moves.is_none() && after.iter().all(|item| *item == Item::Break) {
            return cases.answer_sum(code, &variables, &read_each);
        }
        let mut list_for = |&variable: &usize| {
            let declared = self.reader.declared(variable);
            code.define(
                &format!("every_{}", declared.name),
                Op::empty(Type::from(declared.kind()).list()),
            )
        };
        let lists: Vec<_> = variables.iter().map(&mut list_for).collect();
        read_each(code, &mut |code| {
            variables
                .iter()
                .zip(&lists)
                .for_each(|(&variable, list)| code.add(list.push(self.value(code, variable))));
            Ok(())
        })?;
        self.read(code, after)?;
        cases.answer_sum(code, &variables, &|code, write| {
            code.for_each("i", all.clone(), |code, at| {
                for (&variable, list) in variables.iter().zip(&lists) {
                    code.state[variable] = list.op().at(at.clone());
                }
                write(code)
            })
        })
    }
}
