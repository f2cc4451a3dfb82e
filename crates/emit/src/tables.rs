//! Writes the rules that are tables: an automaton, a period, or the values of a whole box.

use super::table_phrases as phrases;
use super::writer::Writer;
use super::{Function, Language, function_name};
use automata::Numeration;
use base::{Int, Question, Result};
use rules::Rules;
use rules::expr::{Domain, Expr, Items, List, Type};
use rules::operator::{Binary, Unary};

/// So many positions of the rarer outcome are listed, and so many Grundy values are written out.
const MOST_EXCEPTIONS: usize = 200;
const MOST_LISTED_VALUES: usize = 1000;
const DIGITS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
const BITS_PER_DIGIT: u32 = 6;
const DIGITS_PER_LINE: usize = 1000;

/// The value of every position within the limits.
pub struct BoxOfValues {
    /// Each given variable, with its least value and how many it has.
    pub axes: Vec<(usize, i64, usize)>,
    /// In dictionary order. `None` outside the limits.
    pub values: Vec<Option<u32>>,
}

/// The place of a state in dictionary order, for axes as in [`BoxOfValues`].
pub(super) fn index_in_box(axes: impl Iterator<Item = (usize, i64, usize)>) -> Expr {
    let mut index = None;
    for (variable, least, side) in axes {
        let mut offset = Expr::Variable(variable);
        if least != 0 {
            offset = Expr::binary(Binary::Sub, offset, Expr::number(least));
        }
        let scaled = |earlier| Expr::binary(Binary::Mul, earlier, Expr::Const(side.into()));
        index = Some(
            index
                .map(scaled)
                .map_or(offset.clone(), |earlier| Expr::binary(Binary::Add, earlier, offset)),
        );
    }
    index.unwrap_or(Expr::number(0))
}

/// Lists that, when joined, hold the numbers of some variables.
pub(super) fn numbers_of(rules: &Rules, variables: &[usize]) -> Vec<Expr> {
    let is_array = |variable: &usize| rules.variables[*variable].is_array();
    let runs = variables.chunk_by(|a, b| !is_array(a) && !is_array(b));
    let list = |run: &[usize]| match run {
        [array] if is_array(array) => Expr::whole(rules.array(*array)),
        _ => Expr::list(List::Of(Items::List(run.iter().copied().map(Expr::Variable).collect()))),
    };
    runs.map(list).collect()
}

impl BoxOfValues {
    /// The same as a formula with a short list in it, if there is one.
    pub fn as_formula(&self, question: Question) -> Option<Expr> {
        let (index, first) = match self.axes[..] {
            [(only, least, _)] => (Expr::Variable(only), least),
            _ => (index_in_box(self.axes.iter().copied()), 0),
        };
        if question == Question::Grundy {
            let values = Some(&self.values).filter(|values| values.len() <= MOST_LISTED_VALUES)?;
            let values: Vec<Int> = values.iter().map(|value| value.unwrap_or(0).into()).collect();
            return Some(Expr::Index(
                [Expr::constants(&values), index_in_box(self.axes.iter().copied())].into(),
            ));
        }
        let among = |is_won: bool| {
            let places = (first..)
                .zip(&self.values)
                .filter(|(_, value)| value.is_some_and(|value| (value > 0) == is_won));
            places.map(|(place, _)| Int::of(place)).take(MOST_EXCEPTIONS + 1).collect::<Vec<_>>()
        };
        let (won, lost) = (among(true), among(false));
        let is_among =
            |places: Vec<Int>| Expr::In(index.into(), Domain::Constants(places.into()).into());
        match won.len().min(lost.len()) {
            rarer if rarer > MOST_EXCEPTIONS => None,
            rarer if rarer == won.len() => Some(is_among(won)),
            _ => Some(Expr::unary(Unary::Not, is_among(lost))),
        }
    }

    /// The bits for each value, if several of them fit a digit exactly.
    pub fn bits(&self) -> Option<u32> {
        let greatest = self.values.iter().flatten().max().copied().unwrap_or(0);
        [1, 2, 3, BITS_PER_DIGIT].into_iter().find(|bits| greatest >> bits == 0)
    }

    /// About how long it is when it is packed.
    pub fn bytes(&self) -> usize {
        self.values.len() * self.bits().unwrap_or(2 * BITS_PER_DIGIT) as usize
            / BITS_PER_DIGIT as usize
    }
}

impl Writer<'_> {
    pub(super) fn formula(&mut self, formula: &Expr, question: Question) -> Result<Function> {
        if formula.reads_variable(|variable| !self.rules.variables[variable].is_given()) {
            return super::writer::refuse("state");
        }
        let body = self.body(|this| this.result(formula))?;
        let read = (0..self.rules.variables.len())
            .filter(|&variable| formula.reads_variable(|read| read == variable));
        Ok(self.rule_function(read.collect(), question, &body))
    }

    fn rule_function(&mut self, variables: Vec<usize>, question: Question, body: &str) -> Function {
        let gives =
            self.type_name(if question == Question::Grundy { Type::Number } else { Type::Truth });
        self.define_function(
            &self.signature(function_name(question), &self.parameters(&variables, body), gives),
            body,
        );
        Function::new(function_name(question), variables)
    }

    pub(super) fn packed(&mut self, table: &BoxOfValues, question: Question) -> Result<Function> {
        let bits = table.bits().ok_or(base::error::Limit::TableTooLarge)?;
        let per_digit = (BITS_PER_DIGIT / bits) as usize;
        let digit = |values: &[Option<u32>]| {
            DIGITS.as_bytes()
                [values.iter().rfold(0, |digit, value| digit << bits | value.unwrap_or(0)) as usize]
                as char
        };
        let digits: Vec<char> = table.values.chunks(per_digit).map(digit).collect();
        let comma = if self.language == Language::Rust { "," } else { "" };
        let lines: Vec<_> = digits
            .chunks(DIGITS_PER_LINE)
            .map(|line| format!("    \"{}\"{comma}", String::from_iter(line)))
            .collect();
        let words = [
            ("LINES", &*lines.join("\n")),
            ("DIGITS", DIGITS),
            ("PER", &per_digit.to_string()),
            ("BITS", &bits.to_string()),
            ("MASK", &((1 << bits) - 1).to_string()),
        ];
        self.define(self.say(phrases::PACKED, &words));
        let index = self.code(&index_in_box(table.axes.iter().copied()))?;
        let test = if question == Question::Grundy { "" } else { " != 0" };
        let body = self.body(|this| {
            this.give(&format!("unpacked({}){test}", index.text));
            Ok(())
        })?;
        Ok(self.rule_function(table.axes.iter().map(|axis| axis.0).collect(), question, &body))
    }

    /// The worth of the place after all those in `places`.
    pub(super) fn next_place(&self, numeration: Numeration) -> String {
        let is_base = matches!(numeration, Numeration::Base(_));
        self.with_factors(
            if is_base { phrases::NEXT_PLACE } else { phrases::NEXT_IN_RECURRENCE },
            numeration,
        )
    }

    fn with_factors(&self, phrase: super::phrases::Phrase, numeration: Numeration) -> String {
        let [last, earlier] =
            if let Numeration::Recurrence(a, b) = numeration { [a, b] } else { [0, 0] };
        let [base, last, earlier] =
            [numeration.arity(), last.into(), earlier.into()].map(|it| it.to_string());
        let text = self.say(phrase, &[("BASE", &base), ("LAST", &last), ("EARLIER", &earlier)]);
        text.replace("Wrapping(1) * ", "").replace("1 * ", "")
    }

    pub(super) fn automaton(
        &mut self,
        numeration: Numeration,
        next: &[Vec<usize>],
        accepting: &[bool],
        question: Question,
    ) -> Function {
        let (to_digits, growth) = match numeration {
            Numeration::Recurrence(..) => (phrases::RECURRENCE_DIGITS, phrases::RECURRENCE_GROWTH),
            Numeration::Base(_) => (phrases::BASE_DIGITS, phrases::BASE_GROWTH),
        };
        let worths: Vec<_> = numeration.places().take(5).map(|worth| worth.to_string()).collect();
        let run = if question == Question::Grundy {
            phrases::RUN_FOR_VALUE
        } else {
            phrases::RUN_FOR_OUTCOME
        };
        let base = numeration.arity().to_string();
        let row = |targets: &Vec<usize>| {
            let targets: Vec<_> = targets.iter().map(usize::to_string).collect();
            self.say(super::phrases::ROW, &[("ITEMS", &targets.join(", "))])
        };
        let words = [
            ("ROWS", &*wrapped(next.iter().map(row))),
            ("FLAGS", &wrapped(accepting.iter().map(|&accepts| u8::from(accepts).to_string()))),
            ("STATES", &next.len().to_string()),
            ("COLUMNS", &next.first().map_or(0, Vec::len).to_string()),
            ("BASE", &base),
            ("GROWTH", &self.with_factors(growth, numeration)),
            ("WORTHS", &worths.join(", ")),
            ("FOLLOWING", &self.next_place(numeration)),
        ];
        for phrase in [phrases::TABLES, to_digits, phrases::COLUMNS, run] {
            self.define(self.say(phrase, &words));
        }
        let given = self.rules.given_variables().map(|(index, _)| index).collect();
        Function { takes_one_list: true, ..Function::new(function_name(question), given) }
    }

    pub(super) fn period(&mut self, values: &[u32], period: usize) -> Function {
        let words = [
            ("VALUES", &*wrapped(values.iter().map(u32::to_string))),
            ("COUNT", &values.len().to_string()),
            ("PERIOD", &period.to_string()),
            ("PREPERIOD", &(values.len() - period).to_string()),
        ];
        self.define(self.say(phrases::PERIOD, &words));
        Function::new(function_name(Question::Grundy), vec![0])
    }
}

/// Items apart by commas, in indented lines that fit a screen.
pub(super) fn wrapped(items: impl Iterator<Item = String>) -> String {
    const INDENT: &str = "   ";
    const WIDTH: usize = 96;
    let mut text = String::new();
    let mut line = INDENT.to_owned();
    for item in items {
        if line != INDENT && line.len() + item.len() > WIDTH {
            text += &line;
            text.push('\n');
            line = INDENT.to_owned();
        }
        line += &format!(" {item},");
    }
    text + &line
}
