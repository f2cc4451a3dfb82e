//! Writes the part of `main` that reads a file in a problem's format.

use super::Language::Cpp;
use super::expression::Code;
use super::loops::{Turns, Write};
use super::phrases::{self, Phrase};
use super::reading::{Main, OWN_LOCAL};
use super::writer::{Writer, mentions, quoted, refuse};
use crate::Result;
use crate::language::expr::Type;
use crate::language::problem::{Format, Head, Item, Length};

const READ_NUMBER: Phrase = Phrase([
    "Number read_number() {\n    long long number = 0;\n    std::cin >> number;\n    return number;\n}",
    "",
    "fn read_number<'a>(fields: &mut impl Iterator<Item = &'a str>) -> Number {\n    fields.next().unwrap().parse().unwrap()\n}",
]);
const READ_LONG_NUMBER: &str = "Number read_number() {\n    std::string digits;\n    std::cin >> digits;\n    Number number = 0;\n    for (char digit : digits) number = 10 * number + (digit - '0');\n    return number;\n}";
const READ_LIST: Phrase = Phrase([
    "List read_list(Number length) {\n    List list(length);\n    for (Number& element : list) element = read_number();\n    return list;\n}",
    "",
    "",
]);
const READ_WORD: Phrase = Phrase([
    "// A letter is held as its place in the alphabet.\nList read_word() {\n    std::string word, alphabet = $ALPHABET;\n    std::cin >> word;\n    List letters;\n    for (char letter : word) letters.push_back(alphabet.find(letter));\n    return letters;\n}",
    "",
    "/// A letter is held as its place in the alphabet.\nfn read_word<'a>(fields: &mut impl Iterator<Item = &'a str>) -> Vec<Number> {\n    let place = |letter| $ALPHABET.chars().position(|known| known == letter);\n    fields.next().unwrap().chars().filter_map(place).map(|place| place as Number).collect()\n}",
]);
const NUMBER: Phrase = Phrase(["read_number()", "int(fields.pop())", "read_number(fields)"]);
const LIST: Phrase = Phrase([
    "read_list($LENGTH)",
    "[int(fields.pop()) for _ in range($LENGTH)]",
    "(0..$LENGTH).map(|_| read_number(fields)).collect()",
]);
const WORD: Phrase = Phrase([
    "read_word()",
    "[$ALPHABET.index(letter) for letter in fields.pop().strip('\"')]",
    "read_word(fields)",
]);
const FIELDS: Phrase = Phrase([
    "",
    "fields = sys.stdin.read().split()[::-1]\n",
    "let text = std::io::read_to_string(std::io::stdin()).unwrap();\nlet fields = &mut text.split_whitespace().peekable();\n",
]);
const UNTIL_END: Phrase = Phrase([
    "while (std::cin >> std::ws && !std::cin.eof())",
    "while fields",
    "while fields.peek().is_some()",
]);

impl<'m> Main<'m> {
    pub(super) fn read_file(&self, writer: &mut Writer<'m>, format: &Format) -> Result<()> {
        if !format.case.is_empty() {
            writer.put(FIELDS.text(writer.language));
        }
        writer.scope.taken.push("case_number".into());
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
                let turns = Turns::Range {
                    first: Code::atom("1"),
                    end: Code::atom(&file.counts[count]),
                    is_included: true,
                };
                writer.scope.taken.retain(|name| name != "case_number");
                writer.each_turn(&["case_number"], OWN_LOCAL, &turns, &mut |writer| {
                    file.read_case(writer)
                })
            }
            Head::ToEnd | Head::ToZeros => {
                self.each_case(writer, UNTIL_END, &mut |writer| file.read_case(writer))
            }
        })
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
        let alphabet = quoted(&self.main.solution.game.alphabet(), writer.language);
        let (variable, value) = match (item, self.main.solution.heap) {
            (Item::Break, _) => return self.read(writer, rest, then),
            (Item::Count(_) | Item::Number(_), _) => {
                (item.variable(), NUMBER.text(writer.language).to_owned())
            }
            (&Item::Word(variable, _), _) => {
                (Some(variable), writer.say(WORD, &[("ALPHABET", &alphabet)]))
            }
            (&Item::Array(variable, length), _) | (&Item::Parts(_, length), Some(variable)) => {
                (Some(variable), writer.say(LIST, &[("LENGTH", &self.length(length))]))
            }
            (Item::Parts(..), None) => return refuse("(a k /)[n]"),
        };
        let later = writer.body(|writer| self.read(writer, rest, then))?;
        let mut read_number = READ_NUMBER;
        if writer.room.has_long_inputs {
            read_number.0[Cpp as usize] = READ_LONG_NUMBER;
        }
        for (name, reader) in [
            ("read_number", read_number),
            ("read_list", read_number),
            ("read_list", READ_LIST),
            ("read_word", READ_WORD),
        ] {
            if mentions(&value, name) {
                writer.define(writer.say(reader, &[("ALPHABET", &alphabet)]));
            }
        }
        match (variable, item) {
            (Some(variable), _) if mentions(&later, &self.main.name(variable)) => {
                self.main.declare(writer, variable, &value)
            }
            (None, &Item::Count(count)) if mentions(&later, &self.counts[count]) => {
                writer.declare(&self.counts[count], Type::Number, &value, false);
            }
            _ => writer.statement(&value.replace(".collect()", ".for_each(drop)")),
        }
        writer.put(&later);
        Ok(())
    }

    fn read_case(&self, writer: &mut Writer<'m>) -> Result<()> {
        let (first_line, rest) = self.format.case.split_at(self.format.first_line().len());
        self.read(writer, first_line, &mut |writer| {
            if self.format.head == Head::ToZeros {
                self.stop_at_zeros(writer, first_line)?;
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
                        "$IT.iter().all(|&x| x == 0)",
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
                let at = writer.subscript(&crate::language::Expr::Local(OWN_LOCAL))?;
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
            let name = writer
                .fresh(&[&format!("every_{}", self.main.name(variable).trim_end_matches('_'))]);
            let is_array = self.main.solution.rules.variables[variable].is_array();
            let kind = writer.type_name(if is_array { Type::List } else { Type::Number });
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
