//! Translates a synthesised formula, keeping the meaning of `/`, `%` and precedence.

use super::Language::{self, Cpp, Python, Rust};
use super::magnitude::{is_natural, is_natural_series};
use super::phrases::{self, Phrase};
use crate::language::operator::{Binary, Unary, binding};
use crate::language::syntax::{Domain, Expr, Loop, Shape};

/// Text, and how tightly it binds.
type Code = (String, u8);

pub(super) struct Translator {
    language: Language,
    /// Each variable of the formula with its name in the program.
    names: Vec<(String, String)>,
    pub(super) used: Vec<String>,
    pub(super) helpers: Vec<Phrase>,
    /// The loops that come before the result, and for each its formula and the variable that it fills.
    pub(super) statements: String,
    totals: Vec<(String, String)>,
}

fn atom(text: String) -> Code {
    (text, binding::ATOM)
}

fn at_least((text, own): Code, least: u8) -> String {
    if own < least { format!("({text})") } else { text }
}

impl Translator {
    pub(super) fn new(language: Language, names: Vec<(String, String)>) -> Self {
        Self {
            language,
            names,
            used: Vec::new(),
            helpers: Vec::new(),
            statements: String::new(),
            totals: Vec::new(),
        }
    }

    pub(super) fn result(&mut self, formula: &Expr) -> String {
        self.code(formula).0
    }

    /// The only other names in a formula are its loop variables.
    fn name(&mut self, name: &str) -> Option<String> {
        self.used.push(name.to_owned());
        self.names.iter().find(|own| own.0 == name).map(|own| own.1.clone())
    }

    fn call(&mut self, function: &str, arguments: &[Code]) -> Code {
        let helper =
            phrases::helper(function).filter(|helper| !helper.fill(self.language, &[]).is_empty());
        self.helpers.extend(helper.filter(|helper| !self.helpers.contains(helper)));
        let list = arguments.iter().map(|argument| &*argument.0).collect::<Vec<_>>().join(", ");
        atom(match (self.language, function) {
            (Cpp, "min" | "max") => format!("std::{function}<Number>({list})"),
            (Rust, "min" | "max" | "abs" | "rem_euclid" | "div_euclid") => {
                format!("Number::{function}({list})")
            }
            (Cpp, "abs") => format!("absolute({list})"),
            _ => format!("{function}({list})"),
        })
    }

    fn binary(&mut self, op: Binary, left: Code, right: Code, natural: bool) -> Code {
        // Every divisor in a formula is positive, so Euclid's division rounds down too.
        let symbol = match (op, self.language) {
            (Binary::Div, Python) => "//",
            (Binary::Div | Binary::Mod, Cpp | Rust) if !natural => {
                return self.call(
                    if op == Binary::Div { "div_euclid" } else { "rem_euclid" },
                    &[left, right],
                );
            }
            (Binary::And, Cpp | Rust) => "&&",
            (Binary::Or, Cpp | Rust) => "||",
            _ => op.text(),
        };
        // The three languages differ on bit operations and comparisons, so those get brackets.
        let own = op.binding();
        let least = match own {
            binding::OR => binding::NOT,
            binding::COMPARISON => binding::SUM,
            binding::BIT_OR..=binding::SHIFT => binding::MINUS,
            _ => own + 1,
        };
        let left = if left.1 == own && own != binding::COMPARISON {
            left.0
        } else {
            at_least(left, least)
        };
        (format!("{left} {symbol} {}", at_least(right, least)), own)
    }

    fn join(&mut self, op: Binary, parts: Vec<Code>) -> Code {
        parts
            .into_iter()
            .reduce(|left, right| self.binary(op, left, right, true))
            .unwrap_or_default()
    }

    fn code(&mut self, expr: &Expr) -> Code {
        match &expr.shape {
            Shape::Number(number) => atom(number.to_string()),
            Shape::Name(name) => atom(self.name(name).unwrap_or("index".to_owned())),
            Shape::Element(array, index) => {
                let (array, index) = (self.name(&array.text).unwrap_or_default(), self.code(index));
                let cast = self.language == Rust && index.0.parse::<usize>().is_err();
                atom(if cast {
                    format!("{array}[{} as usize]", at_least(index, binding::ATOM))
                } else {
                    format!("{array}[{}]", index.0)
                })
            }
            Shape::Prefix(op, operand) => {
                let (sign, own) = match (op, self.language) {
                    (Unary::Not, Python) => ("not ", binding::NOT),
                    (Unary::Not, _) => ("!", binding::MINUS),
                    _ => ("-", binding::MINUS),
                };
                (format!("{sign}{}", at_least(self.code(operand), binding::ATOM)), own)
            }
            Shape::Series(first, rest) if expr.binding() == binding::COMPARISON => {
                let lefts = [&**first].into_iter().chain(rest.iter().map(|link| &link.1));
                let link = |(left, (op, right)): (&Expr, &(Binary, Expr))| {
                    let (left, right) = (self.code(left), self.code(right));
                    self.binary(*op, left, right, true)
                };
                let links = lefts.zip(rest).map(link).collect();
                self.join(Binary::And, links)
            }
            Shape::Series(first, rest) => {
                rest.iter().enumerate().fold(self.code(first), |left, (at, (op, right))| {
                    let (natural, right) = (
                        is_natural_series(first, &rest[..at]) && is_natural(right),
                        self.code(right),
                    );
                    self.binary(*op, left, right, natural)
                })
            }
            Shape::In(member, domain) => {
                let (member, Domain::Set(members)) = (self.code(member), &**domain) else {
                    unreachable!("formulas test only sets")
                };
                let members: Vec<_> = members.iter().map(|member| self.code(member)).collect();
                let listed =
                    |gap| members.iter().map(|member| &*member.0).collect::<Vec<_>>().join(gap);
                match self.language {
                    Python => (
                        format!("{} in {{{}}}", at_least(member, binding::SUM), listed(", ")),
                        binding::COMPARISON,
                    ),
                    Rust => atom(format!("matches!({}, {})", member.0, listed(" | "))),
                    Cpp => self.call("is_among", &[member, atom(format!("{{{}}}", listed(", ")))]),
                }
            }
            Shape::If(parts) => {
                let [test, then, otherwise] = [0, 1, 2].map(|at| self.code(&parts[at]));
                let chained = otherwise.1 == binding::IF;
                let text = match self.language {
                    Cpp => format!(
                        "{} ? {} : {}",
                        at_least(test, binding::OR),
                        at_least(then, binding::OR),
                        otherwise.0
                    ),
                    Python => format!(
                        "{} if {} else {}",
                        at_least(then, binding::OR),
                        at_least(test, binding::OR),
                        otherwise.0
                    ),
                    Rust if chained => {
                        format!("if {} {{ {} }} else {}", test.0, then.0, otherwise.0)
                    }
                    Rust => format!("if {} {{ {} }} else {{ {} }}", test.0, then.0, otherwise.0),
                };
                (text, binding::IF)
            }
            Shape::Call(function, arguments, loops) => {
                self.function(expr, &function.text, arguments, loops)
            }
        }
    }

    fn function(
        &mut self,
        whole: &Expr,
        function: &str,
        arguments: &[Expr],
        loops: &[Loop],
    ) -> Code {
        match (arguments, loops) {
            ([array], []) if function == "len" => {
                let array = self.code(array).0;
                // Rust's cast gets brackets wherever it is an operand.
                (
                    phrases::LENGTH.fill(self.language, &[("ARRAY", &array)]),
                    if self.language == Rust { binding::NOT } else { binding::ATOM },
                )
            }
            ([only], _) if Unary::named(function).is_none() => {
                self.total(whole, function, only, loops.first())
            }
            _ => {
                let mut codes: Vec<_> =
                    arguments.iter().map(|argument| self.code(argument)).collect();
                let first = codes.remove(0);
                if codes.is_empty() {
                    self.call(function, &[first])
                } else {
                    codes
                        .into_iter()
                        .fold(first, |so_far, next| self.call(function, &[so_far, next]))
                }
            }
        }
    }

    /// A summary of an array, which a loop before the result leaves in a variable.
    fn total(&mut self, whole: &Expr, function: &str, item: &Expr, each: Option<&Loop>) -> Code {
        if let Some((_, name)) = self.totals.iter().find(|total| total.0 == whole.to_string()) {
            return atom(name.clone());
        }
        let (header, array, item) = match each.map(|each| &each.domain) {
            Some(Domain::Range { end, .. }) => {
                (phrases::EACH_INDEX, self.code(end).0, self.code(item))
            }
            _ => (phrases::EACH_ELEMENT, self.code(item).0, atom("element".to_owned())),
        };
        let earlier = self.totals.iter().filter(|total| total.1.starts_with(function)).count();
        let name = format!(
            "{function}_of_all{}",
            if earlier == 0 { String::new() } else { (earlier + 1).to_string() }
        );
        let step = match function {
            "sum" => format!("{name} += {}", item.0),
            "xor" => format!("{name} ^= {}", item.0),
            "count" if self.language == Rust => format!("{name} += Number::from({})", item.0),
            "count" => format!("{name} += {}", item.0),
            _ => format!("{name} = {}", self.call(function, &[atom(name.clone()), item]).0),
        };
        let start = if function == "min" { format!("{array}[0]") } else { "0".to_owned() };
        let header = header.fill(self.language, &[("ARRAY", &array)]);
        self.statements += &phrases::TOTAL.fill(
            self.language,
            &[("NAME", &name), ("START", &start), ("HEADER", &header), ("STEP", &step)],
        );
        self.totals.push((whole.to_string(), name.clone()));
        atom(name)
    }
}
