//! Writes the part of `main` that reads a file in a problem's format.

use super::expression::Code;
use super::loops::{Turns, Write};
use super::names::mentions;
use super::phrases::{self, Phrase};
use super::reading::{Main, OWN_LOCAL};
use super::writer::{Writer, refuse};
use base::Result;
use rules::expr::Type;
use rules::model::Extent;
use rules::operator::Binary;
use rules::problem::{Format, Head, Item, Length};

const NUMBER: Phrase = Phrase(["read_number()", "read_number(fields)", "read_number(fields)"]);
const LIST: Phrase = Phrase(["read_list($IT)", "read_list(fields, $IT)", "read_list(fields, $IT)"]);
const WORD: Phrase = Phrase(["read_word($IT)", "read_word(fields, $IT)", "read_word(fields, $IT)"]);
const FIELDS: Phrase = Phrase([
    "",
    "fields = []\n",
    "let text = std::io::read_to_string(std::io::stdin()).unwrap();\nlet fields = &mut text.split_whitespace().peekable();\n",
]);
const HAS_FIELD: Phrase = Phrase(["has_field()", "has_field(fields)", "fields.peek().is_some()"]);
const UNTIL_END: Phrase =
    Phrase(["while (has_field())", "while has_field(fields)", "while fields.peek().is_some()"]);
const EACH_COUNTED_CASE: Phrase = Phrase([
    "for (Number case_number = 1; case_number <= $CASES; case_number++)",
    "for $CASE in range(1, $CASES + 1)",
    "for $CASE in 1..=$CASES",
]);

impl<'m> Main<'m> {
    pub(super) fn read_file(&self, writer: &mut Writer<'m>, format: &Format) -> Result<()> {
        let reads = !format.case.is_empty();
        if reads {
            writer.need("has_field")?;
            writer.put(FIELDS.text(writer.language));
        }
        let counts: Vec<_> = format.counts.iter().map(|count| writer.fresh(&[count])).collect();
        let file = File { main: self, format, counts };
        file.read(writer, &format.opening, &mut |writer| match format.head {
            Head::One => {
                let body = writer.body(|writer| file.read_case(writer))?;
                if mentions(&body, "case_number") {
                    writer.declare("case_number", Type::Number, "1", false);
                }
                writer.put(&body);
                Ok(())
            }
            Head::Counted(count) => {
                let body = writer.body(|writer| file.read_case(writer))?;
                let case = writer.introduced("case_number", &body);
                let words = [("CASE", &*case), ("CASES", &file.counts[count])];
                writer.under(&writer.say(EACH_COUNTED_CASE, &words), &body);
                Ok(())
            }
            Head::ToEnd | Head::ToZeros => {
                self.each_case(writer, UNTIL_END, &mut |writer| file.read_case(writer))
            }
        })?;
        if reads && matches!(format.head, Head::One | Head::Counted(_)) {
            writer.fail_if(
                HAS_FIELD.text(writer.language),
                "the input goes on after the last case",
            )?;
        }
        Ok(())
    }
}

/// The reading of a file in a format.
struct File<'f, 'm> {
    main: &'f Main<'m>,
    format: &'f Format,
    /// The names of its counts.
    counts: Vec<String>,
}

impl<'m> File<'_, 'm> {
    fn length(&self, length: Length) -> String {
        match length {
            Length::Fixed(length) => length.to_string(),
            Length::Count(count) => self.counts[count].clone(),
            Length::Variable(variable) => self.main.name(variable),
        }
    }

    /// Reads some items, and then writes what uses them. One that nothing uses gets no name.
    fn read(&self, writer: &mut Writer<'m>, items: &[Item], then: Write<'_, 'm>) -> Result<()> {
        let Some((item, rest)) = items.split_first() else { return then(writer) };
        let (variable, reader, value) = match (item, self.main.solution.heap) {
            (Item::Break, _) => return self.read(writer, rest, then),
            (Item::Count(_) | Item::Number(_), _) => {
                (item.variable(), "read_number", NUMBER.text(writer.language).to_owned())
            }
            (&Item::Word(variable, _), _) => {
                let is_empty = match self.format.length_before(item) {
                    Some(length) => format!("{} == 0", self.length(length)),
                    None => phrases::FALSE.text(writer.language).to_owned(),
                };
                (Some(variable), "read_word", writer.say(WORD, &[("IT", &is_empty)]))
            }
            (&Item::Array(variable, length), _) | (&Item::Parts(_, length), Some(variable)) => {
                (Some(variable), "read_list", writer.say(LIST, &[("IT", &self.length(length))]))
            }
            (Item::Parts(..), None) => return refuse("(a k /)[n]"),
        };
        writer.need(reader)?;
        // The line of zeros that ends a file is no case, so it is not checked as one.
        let is_case = self.format.head != Head::ToZeros || !self.format.first_line().contains(item);
        let later = writer.body(|writer| {
            if is_case {
                self.check_length(writer, item)?;
            }
            self.read(writer, rest, then)
        })?;
        match (variable, item) {
            (Some(variable), _) if mentions(&later, &self.main.name(variable)) => {
                self.main.declare(writer, variable, &value);
                if is_case {
                    self.main.check_variable(writer, variable)?;
                }
            }
            (None, &Item::Count(count)) if mentions(&later, &self.counts[count]) => {
                writer.declare(&self.counts[count], Type::Number, &value, false);
            }
            _ => writer.statement(&value),
        }
        writer.put(&later);
        Ok(())
    }

    /// An array must have the length that the rules fix, and a word the one that the file states.
    /// A count before a word may be anything else, but a search's memo relies on it.
    fn check_length(&self, writer: &mut Writer, item: &Item) -> Result<()> {
        let Some(variable) = item.variable() else { return Ok(()) };
        let rules = self.main.solution.game.any_rules();
        let declared = &rules.variables[variable];
        let stated = match item {
            Item::Word(..) if self.main.value.memo.is_some() => self.format.length_before(item),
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
            let real = writer.length_of(&Code::atom(self.main.name(variable)));
            let is_wrong = writer.infix(Binary::Ne, real, Code::atom(self.length(length)));
            writer.fail_if(&is_wrong.text, &format!("{} has the wrong length", declared.name))?;
        }
        Ok(())
    }

    fn read_case(&self, writer: &mut Writer<'m>) -> Result<()> {
        let (first_line, rest) = self.format.case.split_at(self.format.first_line().len());
        self.read(writer, first_line, &mut |writer| {
            if self.format.head == Head::ToZeros {
                self.stop_at_zeros(writer, first_line)?;
                for item in first_line {
                    let Some(variable) = item.variable() else { continue };
                    self.main.check_variable(writer, variable)?;
                    self.check_length(writer, item)?;
                }
            }
            let sum = rest
                .iter()
                .position(|item| matches!(item, Item::Parts(..)))
                .filter(|_| self.main.solution.heap.is_none());
            match sum {
                Some(at) => self.read(writer, &rest[..at], &mut |writer| {
                    self.read_sum(writer, &rest[at + 1..])
                }),
                None => self.read(writer, rest, &mut |writer| self.main.answer(writer)),
            }
        })
    }

    fn stop_at_zeros(&self, writer: &mut Writer<'m>, first_line: &[Item]) -> Result<()> {
        let mut tests = Vec::new();
        for item in first_line {
            match *item {
                Item::Count(count) => tests.push(format!("{} == 0", self.counts[count])),
                Item::Number(variable) => tests.push(format!("{} == 0", self.main.name(variable))),
                Item::Array(variable, _) => {
                    let all_zeros = Phrase([
                        "$IT == List($IT.size())",
                        "not any($IT)",
                        "$IT.iter().all(|&element| element == 0)",
                    ]);
                    tests.push(writer.say(all_zeros, &[("IT", &self.main.name(variable))]));
                }
                _ => return refuse("zeros:"),
            }
        }
        writer.when(
            &tests.join(Phrase([" && ", " and ", " && "]).text(writer.language)),
            |writer| {
                writer.statement("break");
                Ok(())
            },
        )
    }

    /// The parts are added up as they are read, unless they are needed again or more comes after them.
    fn read_sum(&self, writer: &mut Writer<'m>, after: &[Item]) -> Result<()> {
        let Some((items, count)) = self.format.parts() else { return Ok(()) };
        let variables: Vec<_> = items.iter().filter_map(Item::variable).collect();
        let turns = Turns::Range {
            first: Code::atom("0"),
            end: Code::atom(self.length(count)),
            is_included: false,
        };
        if self.main.moves.is_none() && after.iter().all(|item| *item == Item::Break) {
            let total = self.main.start_sum(writer, &variables);
            writer.each_turn(&[], OWN_LOCAL, &turns, &mut |writer| {
                self.read(writer, items, &mut |writer| {
                    self.main.add_part(writer, &total, &variables)
                })
            })?;
            return self.main.finish_sum(writer, total, &variables, &mut |_, _| Ok(()));
        }
        let kept = self.keep_parts(writer, items, &variables, &turns)?;
        let mut again = |writer: &mut Writer<'m>, write: Write<'_, 'm>| {
            writer.each_turn(&[], OWN_LOCAL, &turns, &mut |writer| {
                let at = writer.subscript(&rules::Expr::Local(OWN_LOCAL))?;
                for (&variable, list) in variables.iter().zip(&kept) {
                    writer.scope.variables[variable].text = format!("{list}[{at}]");
                }
                write(writer)
            })
        };
        self.read(writer, after, &mut |writer| {
            let total = self.main.start_sum(writer, &variables);
            again(writer, &mut |writer| self.main.add_part(writer, &total, &variables))?;
            self.main.finish_sum(writer, total, &variables, &mut again)
        })
    }

    /// Reads the parts into a list for each of their variables, and gives the names of those.
    fn keep_parts(
        &self,
        writer: &mut Writer<'m>,
        items: &[Item],
        variables: &[usize],
        turns: &Turns,
    ) -> Result<Vec<String>> {
        let mut kept = Vec::new();
        for &variable in variables {
            let declared = &self.main.solution.rules.variables[variable];
            let name = writer.fresh(&[&format!("every_{}", declared.name)]);
            let kind = writer.type_name(declared.kind());
            let empty = Phrase([
                "std::vector<$TYPE> $NAME",
                "$NAME = []",
                "let mut $NAME: Vec<$TYPE> = Vec::new()",
            ]);
            writer.statement(&writer.say(empty, &[("TYPE", kind), ("NAME", &name)]));
            kept.push(name);
        }
        writer.each_turn(&[], OWN_LOCAL, turns, &mut |writer| {
            self.read(writer, items, &mut |writer| {
                for (&variable, list) in variables.iter().zip(&kept) {
                    writer.statement(&writer.say(
                        phrases::PUSH,
                        &[("LIST", list), ("ITEM", &self.main.name(variable))],
                    ));
                }
                Ok(())
            })
        })?;
        Ok(kept)
    }
}
