//! Writes the body of `main`: it reads the cases, and prints an answer to each.

use super::Language::{Cpp, Python, Rust};
use super::expression::{Code, Holding};
use super::loops::{Turns, Write};
use super::magnitude::LONGEST_ARRAY;
use super::names::{mentions, variable_name};
use super::phrases::{self, Phrase};
use super::winning::NO_MOVES;
use super::writer::{Writer, quoted};
use super::{Function, PrintedMoves, Solution};
use base::{Int, Question, Result};
use rules::expr::Type;
use rules::model::{Extent, Variable};
use rules::operator::{Binary, binding};
use rules::problem::{CASE_NUMBER, Quantity};

/// The locals of `main`'s own loops, which no expression reads.
pub(super) const OWN_LOCAL: usize = 0;

const PRINT: Phrase = Phrase([
    "std::cout << $LINE << '\\n'",
    "print($LINE)",
    "writeln!(output, \"{}\", $LINE).unwrap()",
]);

const EACH_LINE: Phrase = Phrase([
    "for (std::string line; std::getline(std::cin, line);)",
    "for line in sys.stdin",
    "for line in std::io::stdin().lines().map(Result::unwrap)",
]);
const NUMBERS_OF_LINE: Phrase = Phrase([
    "if (line.find_first_not_of(\" \\t\\r\") == line.npos) continue;\nList numbers = numbers_in(line);\n",
    "if not line.strip():\n    continue\nnumbers = numbers_in(line)\n",
    "if line.trim().is_empty() {\n    continue;\n}\nlet numbers = numbers_in(&line);\n",
]);
const LONG_NUMBERS_IN_PYTHON: &str =
    "if hasattr(sys, \"set_int_max_str_digits\"):\n    sys.set_int_max_str_digits(0)\n";
const SOME_NUMBERS: Phrase = Phrase([
    "{numbers.begin() + $FROM, numbers.begin() + $TO}",
    "numbers[$FROM:$TO]",
    "numbers[$FROM..$TO].to_vec()",
]);
const OTHER_NUMBERS: Phrase = Phrase([
    "{numbers.begin() + $FROM, numbers.end()}",
    "numbers[$FROM:]",
    "numbers[$FROM..].to_vec()",
]);

/// The functions that `main` calls.
pub(super) struct Main<'m> {
    pub(super) solution: &'m Solution<'m>,
    pub(super) value: Function,
    pub(super) moves: Option<Function>,
    /// The variables whose change calls for a new memo.
    pub(super) outside_key: Vec<usize>,
}

impl<'m> Main<'m> {
    pub(super) fn name(&self, variable: usize) -> String {
        variable_name(&self.solution.game.any_rules().variables[variable])
    }

    pub(super) fn write(&self, writer: &mut Writer<'m>) -> Result<()> {
        for (code, variable) in
            writer.scope.variables.iter_mut().zip(self.solution.rules.variables.iter())
        {
            if variable.is_array() {
                code.holding = Holding::Variable;
            }
        }
        if writer.language == Python && !writer.room.fits_words {
            writer.put(LONG_NUMBERS_IN_PYTHON);
        }
        if let Some(empty) = &self.value.memo {
            let empty = if self.outside_key.is_empty() {
                empty
            } else {
                Phrase(["{}", "None", "Memo::default()"]).text(writer.language)
            };
            writer.statement(&writer.say(
                Phrase(["Memo memo = $IT", "memo = $IT", "let memo: &mut Memo = &mut $IT"]),
                &[("IT", empty)],
            ));
        }
        match self.solution.format() {
            Some(format) => self.read_file(writer, &format),
            None => self.read_lines(writer),
        }
    }

    /// The loop over the cases. They are counted only if the output says their numbers.
    pub(super) fn each_case(
        &self,
        writer: &mut Writer<'m>,
        header: Phrase,
        write: Write<'_, 'm>,
    ) -> Result<()> {
        let body = writer.body(write)?;
        if !mentions(&body, "case_number") {
            writer.under(header.text(writer.language), &body);
            return Ok(());
        }
        writer.declare("case_number", Type::Number, "1", true);
        let step = writer.body(|this| {
            this.statement("case_number += 1");
            Ok(())
        })?;
        writer.under(header.text(writer.language), &(body + &step));
        Ok(())
    }

    /// For a game with no `input`: one position a line, or several heaps that are played as a sum.
    fn read_lines(&self, writer: &mut Writer<'m>) -> Result<()> {
        let Solution { game, rules, .. } = self.solution;
        writer.need("numbers_in")?;
        self.each_case(writer, EACH_LINE, &mut |writer| {
            writer.put(NUMBERS_OF_LINE.text(writer.language));
            let numbers = Code::natural("numbers").held(Holding::Variable);
            if let (true, Some((heap, _))) =
                (self.solution.adds_heaps(), rules.given_variables().next())
            {
                let mut each_heap = |writer: &mut Writer<'m>, write: Write<'_, 'm>| {
                    writer.scope.taken.retain(|name| *name != self.name(heap));
                    writer.each_turn(
                        &[&rules.variables[heap].name],
                        OWN_LOCAL,
                        &Turns::List(numbers.clone()),
                        &mut |writer| {
                            writer.scope.variables[heap] =
                                writer.array(rules::expr::Array::Named(OWN_LOCAL))?;
                            write(writer)
                        },
                    )
                };
                self.check(writer, heap, &numbers, Type::List)?;
                let total = self.start_sum(writer, &[heap]);
                each_heap(writer, &mut |writer| self.add_part(writer, &total, &[heap]))?;
                return self.finish_sum(writer, total, &[heap], &mut each_heap);
            }
            let (test, count) = match game.lacks_length() {
                true => (Binary::Lt, rules.given_outside_array() + self.solution.least_length),
                false => (Binary::Ne, rules.given.len()),
            };
            if count > 0 {
                let count = writer.constant(&count.into());
                let is_wrong = writer.infix(test, writer.length_of(&numbers), count);
                writer.fail_if(&is_wrong.text, "wrong count of numbers")?;
            }
            let answer = writer.body(|writer| self.answer(writer))?;
            for (index, variable) in
                rules.given_variables().filter(|(index, _)| mentions(&answer, &self.name(*index)))
            {
                let places = rules.places_among_given(index, rules.given.len());
                let phrase = match variable.extent.length() {
                    _ if !variable.is_array() => Phrase(["numbers[$FROM]"; 3]),
                    None => OTHER_NUMBERS,
                    Some(_) => SOME_NUMBERS,
                };
                let value = writer.say(
                    phrase,
                    &[("FROM", &places.start.to_string()), ("TO", &places.end.to_string())],
                );
                self.declare(writer, index, &value);
                self.check_variable(writer, index)?;
            }
            writer.put(&answer);
            Ok(())
        })
    }

    fn kind(&self, variable: usize) -> Type {
        let is_array = self.solution.game.any_rules().variables[variable].is_array();
        if is_array || self.solution.heap == Some(variable) { Type::List } else { Type::Number }
    }

    pub(super) fn declare(&self, writer: &mut Writer, variable: usize, value: &str) {
        let declared = &self.solution.game.any_rules().variables[variable];
        let name = self.name(variable);
        writer.declare(&name, self.kind(variable), value, declared.is_sorted);
        if declared.is_sorted {
            writer.statement(&writer.say(phrases::SORT, &[("LIST", &name)]));
        }
    }

    pub(super) fn check_variable(&self, writer: &mut Writer, variable: usize) -> Result<()> {
        self.check(writer, variable, &Code::natural(self.name(variable)), self.kind(variable))
    }

    /// Checks what the program takes for granted of a variable of the game, and the limits do not say.
    fn check(&self, writer: &mut Writer, variable: usize, input: &Code, kind: Type) -> Result<()> {
        let Solution { game, rules, sizes, least_length, .. } = self.solution;
        let is_it = |(_, own): &(usize, &Variable)| variable_name(own) == self.name(variable);
        let Some((index, declared)) = rules.given_variables().find(is_it) else { return Ok(()) };
        let why = format!("{} is outside the range of this program", declared.name);
        let has_words = writer.language != Python;
        if has_words && sizes.of(Quantity::Value(index)).most.is_none() {
            writer.fail_above(input, kind, &Int::from(10u64.pow(writer.room.digits)), &why)?;
        }
        if declared.extent != Extent::Free || !game.has_input() && game.length().is_some() {
            return Ok(());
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
            let length = writer.constant(&length.into());
            writer.fail_if(&writer.infix(test, writer.length_of(input), length).text, &why)?;
        }
        Ok(())
    }

    /// Empties the memo, if it may hold the values of another game.
    fn renew_memo(&self, writer: &mut Writer, is_due: bool) {
        if let Some(empty) =
            self.value.memo.as_ref().filter(|_| is_due && !self.outside_key.is_empty())
        {
            writer.statement(
                &writer.say(Phrase(["memo = $IT", "memo = $IT", "*memo = $IT"]), &[("IT", empty)]),
            );
        }
    }

    /// Whether the parts of a sum, which give these variables, cannot share a memo.
    fn do_parts_differ(&self, of_each_part: &[usize]) -> bool {
        let is_own = |variable: &usize| {
            of_each_part.contains(variable) || !self.solution.rules.is_constant(*variable)
        };
        self.outside_key.iter().any(is_own)
    }

    /// Answers a case of one part, whose variables have been read.
    pub(super) fn answer(&self, writer: &mut Writer<'m>) -> Result<()> {
        self.renew_memo(writer, true);
        let value = self.value.call(writer)?;
        self.print(writer, value)?;
        let Some(moves) = &self.moves else { return Ok(()) };
        let call = moves.call_with(writer, Some("0"))?.text;
        writer.statement(
            &writer.say(
                Phrase(["auto moves = $IT", "moves = $IT", "let moves = $IT"]),
                &[("IT", &call)],
            ),
        );
        self.print_moves(writer);
        Ok(())
    }

    pub(super) fn start_sum(&self, writer: &mut Writer, of_each_part: &[usize]) -> String {
        self.renew_memo(writer, !self.do_parts_differ(of_each_part));
        let total = writer.fresh(&["nim_sum"]);
        writer.declare(&total, Type::Number, "0", true);
        total
    }

    pub(super) fn add_part(
        &self,
        writer: &mut Writer<'m>,
        total: &str,
        of_each_part: &[usize],
    ) -> Result<()> {
        self.renew_memo(writer, self.do_parts_differ(of_each_part));
        let value = self.value.call(writer)?;
        writer.statement(&format!("{total} ^= {}", value.text));
        Ok(())
    }

    /// `again` goes over the parts once more, to find the moves.
    pub(super) fn finish_sum(
        &self,
        writer: &mut Writer<'m>,
        total: String,
        of_each_part: &[usize],
        again: &mut dyn FnMut(&mut Writer<'m>, Write<'_, 'm>) -> Result<()>,
    ) -> Result<()> {
        self.print(writer, Code::atom(&total))?;
        let Some(moves) = &self.moves else { return Ok(()) };
        writer.statement(NO_MOVES.text(writer.language));
        writer.declare("part", Type::Number, "0", true);
        again(writer, &mut |writer| {
            writer.statement("part += 1");
            let wanted = match self.solution.printed {
                PrintedMoves::One => Phrase([
                    "$SUM != 0 && moves.empty()",
                    "$SUM != 0 and not moves",
                    "$SUM != 0 && moves.is_empty()",
                ]),
                _ => Phrase(["$SUM != 0"; 3]),
            };
            writer.when(&writer.say(wanted, &[("SUM", &total)]), |writer| {
                self.renew_memo(writer, self.do_parts_differ(of_each_part));
                let target = format!("{total} ^ {}", self.value.call(writer)?.text);
                writer.declare("target", Type::Number, &target, false);
                let call = moves.call_with(writer, Some("target"))?.text;
                let add = Phrase([
                    "for (auto& move : $IT) moves.push_back($PART + \": \" + move)",
                    "moves += [f\"{part}: {move}\" for move in $IT]",
                    "moves.extend($IT.iter().map(|text| format!(\"{part}: {text}\")))",
                ]);
                let part = writer.decimal("part")?;
                writer.statement(&writer.say(add, &[("IT", &call), ("PART", &part)]));
                Ok(())
            })
        })?;
        self.print_moves(writer);
        Ok(())
    }

    fn print(&self, writer: &mut Writer, value: Code) -> Result<()> {
        let line = match (self.solution.asked, self.solution.question) {
            (Question::Grundy, _) => value,
            (_, Question::Grundy) => {
                let wins = writer.infix(Binary::Ne, value, Code::atom("0"));
                self.verdict(writer, wins)?
            }
            _ => self.verdict(writer, value)?,
        };
        let line = if writer.language == Cpp { line.operand(binding::SUM) } else { line.text };
        writer.statement(&writer.say(PRINT, &[("LINE", &line)]));
        Ok(())
    }

    fn verdict(&self, writer: &mut Writer, wins: Code) -> Result<Code> {
        let language = writer.language;
        let lines = self.solution.game.output().unwrap_or(["win", "lose"]);
        let is_numbered = lines.iter().any(|line| line.contains(CASE_NUMBER));
        let number = if is_numbered { writer.decimal("case_number")? } else { String::new() };
        let [win, lose] = lines.map(|line| {
            let pieces: Vec<_> =
                line.split(CASE_NUMBER).map(|piece| quoted(piece, language)).collect();
            match language {
                _ if !is_numbered => pieces.concat(),
                Cpp if pieces.len() == 1 => format!("std::string({})", pieces[0]),
                Cpp | Python => pieces.join(&format!(" + {number} + ")),
                Rust => format!("[{}].join({number})", pieces.join(", ")),
            }
        });
        let test = if language == Rust { wins.text } else { wins.operand(binding::OR) };
        let choice = Phrase([
            "$TEST ? $WIN : $LOSE",
            "$WIN if $TEST else $LOSE",
            "if $TEST { $WIN } else { $LOSE }",
        ]);
        let words = [("TEST", &*test), ("WIN", &win), ("LOSE", &lose)];
        Ok(Code::new(writer.say(choice, &words), binding::IF))
    }

    fn print_moves(&self, writer: &mut Writer) {
        if self.solution.printed == PrintedMoves::All {
            let count = Phrase(["moves.size()", "len(moves)", "moves.len()"]).text(writer.language);
            writer.statement(&writer.say(PRINT, &[("LINE", count)]));
        }
        let each = Phrase([
            "for (auto& move : moves) std::cout << move << '\\n';\n",
            "for move in moves:\n    print(move)\n",
            "for text in moves {\n    writeln!(output, \"{text}\").unwrap();\n}\n",
        ]);
        writer.put(each.text(writer.language));
    }
}
