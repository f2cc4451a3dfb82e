//! Translates an expression, keeping the meaning of `/`, `%` and precedence.
//!
//! The code has the expression's value wherever that has one. Whatever has no such form is refused.

use super::Language::{self, Cpp, Python, Rust};
use super::loops::{LoopRange, Total};
use super::phrases;
use super::sign::{is_natural, is_positive};
use crate::error::Limit;
use crate::language::expr::{Array, Domain, Expr, Items};
use crate::language::model::Rules;
use crate::language::operator::{Binary, Fold, Unary, binding};
use crate::{Int, Result};

#[derive(Clone)]
pub(super) struct Code {
    pub(super) text: String,
    binding: u8,
    /// Its type comes from literals alone, so C++ and Rust would compute with it in 32 bits.
    is_literal: bool,
}

impl Code {
    fn new(text: String, binding: u8) -> Self {
        Self { text, binding, is_literal: false }
    }

    pub(super) fn atom(text: impl Into<String>) -> Self {
        Self::new(text.into(), binding::ATOM)
    }

    /// In brackets, unless it binds at least as tightly as `least`.
    fn operand(&self, least: u8) -> String {
        if self.binding < least { format!("({})", self.text) } else { self.text.clone() }
    }
}

pub(super) fn refuse<T>(text: &'static str) -> Result<T> {
    Err(Limit::NoCodeFor(text).into())
}

/// A name that is safe in every target. A letter stays, and a word gets a `_`, which no keyword,
/// macro or helper ends in.
pub(super) fn safe_name(rules: &Rules, variable: usize) -> String {
    let name = &rules.variables[variable].name;
    let is_plain = name.starts_with(|c: char| c.is_ascii_lowercase())
        && name.bytes().all(|b| b.is_ascii_lowercase() || b.is_ascii_digit());
    match name.len() {
        _ if !is_plain => format!("given_{variable}"),
        1 => name.clone(),
        _ => format!("{name}_"),
    }
}

pub(super) struct Translator<'a> {
    pub(super) rules: &'a Rules,
    pub(super) language: Language,
    /// The definitions of the functions that the code calls.
    pub(super) helpers: Vec<&'static str>,
    /// The loops that must run before the code.
    pub(super) statements: String,
    pub(super) totals: Vec<Total>,
    /// The loop whose body is being translated.
    pub(super) scope: Option<LoopRange>,
}

impl<'a> Translator<'a> {
    pub(super) fn new(rules: &'a Rules, language: Language) -> Self {
        Self {
            rules,
            language,
            helpers: Vec::new(),
            statements: String::new(),
            totals: Vec::new(),
            scope: None,
        }
    }

    pub(super) fn code(&mut self, expr: &Expr) -> Result<Code> {
        match expr {
            Expr::Const(number) => Ok(self.constant(number)),
            Expr::Truth(true) => Ok(Code::atom(phrases::TRUE.text(self.language))),
            Expr::Truth(false) => Ok(Code::atom(phrases::FALSE.text(self.language))),
            Expr::Variable(variable) => self.name(*variable).map(Code::atom),
            Expr::Local(local) => self.loop_variable(*local),
            Expr::Element(array, index) => self.element(*array, index),
            Expr::Unary(op, operand) => self.unary(*op, operand),
            Expr::Binary(op, both) => self.binary(*op, &both[0], &both[1]),
            Expr::Chain(first, links) => self.chain(first, links),
            Expr::In(member, domain) => self.membership(member, domain),
            Expr::If(parts) => self.conditional(parts),
            Expr::Fold(Fold::Len, Items::Array(array)) => {
                let array = self.array_name(*array)?;
                Ok(self.cast(phrases::LENGTH.fill(self.language, &[("ARRAY", &array)])))
            }
            Expr::Fold(fold, Items::List(items)) => self.list(*fold, items),
            Expr::Fold(fold, items) => self.total(*fold, items),
            Expr::Index(_) | Expr::List(_) => refuse("[]"),
            Expr::Call(..) | Expr::Recur(..) => refuse("def"),
        }
    }

    fn constant(&self, number: &Int) -> Code {
        let text = number.to_string();
        if !is_short(number) {
            return self.cast(phrases::LONG_LITERAL.fill(self.language, &[("VALUE", &text)]));
        }
        let binding = if number.is_negative() { binding::MINUS } else { binding::ATOM };
        Code { text, binding, is_literal: true }
    }

    /// Rust's `as` gets brackets wherever it is an operand.
    fn cast(&self, text: String) -> Code {
        Code::new(text, if self.language == Rust { binding::NOT } else { binding::ATOM })
    }

    fn widen(&self, literal: &Code) -> Code {
        Code::atom(phrases::WIDEN.fill(self.language, &[("VALUE", &literal.text)]))
    }

    /// A program is not told the variables that have starting values.
    fn name(&self, variable: usize) -> Result<String> {
        if !self.rules.variables[variable].is_given() {
            return refuse("state");
        }
        Ok(safe_name(self.rules, variable))
    }

    pub(super) fn array_name(&self, array: Array) -> Result<String> {
        match array {
            Array::State { variable, .. } => self.name(variable),
            _ => refuse("[]"),
        }
    }

    fn element(&mut self, array: Array, index: &Expr) -> Result<Code> {
        let is_constant = matches!(index, Expr::Const(number) if is_short(number));
        if (is_constant && !is_natural(index)) || !self.may_read(array, index) {
            return refuse("[]");
        }
        let array = self.array_name(array)?;
        let index = self.code(index)?;
        if self.language == Rust && !is_constant {
            let index = if index.is_literal { self.widen(&index) } else { index };
            return Ok(Code::atom(format!("{array}[{} as usize]", index.operand(binding::ATOM))));
        }
        Ok(Code::atom(format!("{array}[{}]", index.text)))
    }

    fn unary(&mut self, op: Unary, operand: &Expr) -> Result<Code> {
        if op.refuses_negatives() && !is_natural(operand) && !self.may_fail_here() {
            return refuse(op.text());
        }
        let operand = self.code(operand)?;
        let (sign, binding) = match op {
            Unary::Not if self.language == Python => ("not ", binding::NOT),
            Unary::Not => ("!", binding::MINUS),
            Unary::Neg => ("-", binding::MINUS),
            _ => return self.call(op.text(), &[operand]),
        };
        Ok(Code { text: format!("{sign}{}", operand.operand(binding::ATOM)), binding, ..operand })
    }

    pub(super) fn call(&mut self, function: &'static str, arguments: &[Code]) -> Result<Code> {
        let Some(helper) = phrases::helper(function) else { return refuse(function) };
        let helper = helper.text(self.language);
        if !helper.is_empty() && !self.helpers.contains(&helper) {
            self.helpers.push(helper);
        }
        let list: Vec<_> = arguments.iter().map(|argument| argument.text.as_str()).collect();
        let list = list.join(", ");
        Ok(Code::atom(match (self.language, function) {
            (Cpp, "min" | "max") => format!("std::{function}<Number>({list})"),
            (Cpp, "abs") => format!("absolute({list})"),
            (Rust, "min" | "max" | "abs" | "rem_euclid" | "div_euclid") => {
                format!("Number::{function}({list})")
            }
            _ => format!("{function}({list})"),
        }))
    }

    fn binary(&mut self, op: Binary, left: &Expr, right: &Expr) -> Result<Code> {
        if matches!(op, Binary::Div | Binary::Mod) {
            return self.division(op, left, right);
        }
        let left = self.code(left)?;
        let right = self.code(right)?;
        self.infix(op, left, right)
    }

    /// The rules round a quotient down, as Python does. C++ and Rust round it towards zero.
    fn division(&mut self, op: Binary, dividend: &Expr, divisor: &Expr) -> Result<Code> {
        // Rust does not compile a division by a literal 0, even in a branch that is never taken.
        if *divisor == Expr::number(0) || (!is_positive(divisor) && !self.may_fail_here()) {
            return refuse(op.text());
        }
        let left = self.code(dividend)?;
        let right = self.code(divisor)?;
        if self.language == Python || (is_natural(dividend) && is_natural(divisor)) {
            return self.infix(op, left, right);
        }
        let function = match op {
            Binary::Div if is_natural(divisor) => "div_euclid",
            Binary::Div => "div_floor",
            _ if is_natural(divisor) => "rem_euclid",
            _ => "mod_floor",
        };
        self.call(function, &[left, right])
    }

    fn infix(&self, op: Binary, mut left: Code, right: Code) -> Result<Code> {
        use Binary::*;
        let symbol = match op {
            Div if self.language == Python => "//",
            And if self.language != Python => "&&",
            Or if self.language != Python => "||",
            And | Or | Eq | Ne | Lt | Le | Gt | Ge => op.text(),
            BitOr | BitXor | BitAnd | Add | Sub | Mul | Div | Mod => op.text(),
            _ => return refuse(op.text()),
        };
        if left.is_literal && right.is_literal && self.language != Python {
            left = self.widen(&left);
        }
        // The three languages differ on bit operations and comparisons, so those get brackets.
        let strength = op.binding();
        let least = match strength {
            binding::OR => binding::NOT,
            binding::COMPARISON => binding::SUM,
            binding::BIT_OR..=binding::SHIFT => binding::MINUS,
            _ => strength + 1,
        };
        let goes_on = left.binding == strength && strength != binding::COMPARISON;
        let left = left.operand(if goes_on { strength } else { least });
        Ok(Code::new(format!("{left} {symbol} {}", right.operand(least)), strength))
    }

    fn chain(&mut self, first: &Expr, links: &[(Binary, Expr)]) -> Result<Code> {
        let mut comparisons = Vec::new();
        let mut left = first;
        for (op, right) in links {
            comparisons.push(Expr::binary(*op, left.clone(), right.clone()));
            left = right;
        }
        self.list(Fold::All, &comparisons)
    }

    fn list(&mut self, fold: Fold, items: &[Expr]) -> Result<Code> {
        let Some((first, rest)) = items.split_first() else {
            let Some(value) = fold.of_nothing() else { return refuse(fold.text()) };
            return self.code(&Expr::constant(value, fold.gives()));
        };
        let mut so_far = self.code(first)?;
        match (fold, fold.infix()) {
            (_, Some(op)) => {
                for item in rest {
                    let (op, item) = match (op, item) {
                        (Binary::Add, Expr::Unary(Unary::Neg, term)) => (Binary::Sub, &**term),
                        _ => (op, item),
                    };
                    let item = self.code(item)?;
                    so_far = self.infix(op, so_far, item)?;
                }
            }
            (Fold::Gcd, _) if rest.is_empty() => so_far = self.call("abs", &[so_far])?,
            (Fold::Min | Fold::Max | Fold::Gcd, _) => {
                for item in rest {
                    let item = self.code(item)?;
                    so_far = self.call(fold.text(), &[so_far, item])?;
                }
            }
            _ => return refuse(fold.text()),
        }
        Ok(so_far)
    }

    fn membership(&mut self, member: &Expr, domain: &Domain) -> Result<Code> {
        let members: Option<Vec<Int>> = match domain {
            Domain::Constants(members) => Some(members.to_vec()),
            Domain::Set(members) => members.iter().map(Expr::as_constant).collect(),
            _ => None,
        };
        let members = members.unwrap_or_default();
        if members.is_empty() || !members.iter().all(is_short) {
            return refuse("in");
        }
        let members: Vec<_> = members.iter().map(Int::to_string).collect();
        let set = format!("{{{}}}", members.join(", "));
        let member = self.code(member)?;
        Ok(match self.language {
            Cpp => self.call("is_among", &[member, Code::atom(set)])?,
            Python => {
                Code::new(format!("{} in {set}", member.operand(binding::SUM)), binding::COMPARISON)
            }
            Rust => Code::atom(format!("matches!({}, {})", member.text, members.join(" | "))),
        })
    }

    fn conditional(&mut self, [test, then, otherwise]: &[Expr; 3]) -> Result<Code> {
        let test = self.code(test)?;
        let then = self.code(then)?;
        let otherwise = self.code(otherwise)?;
        let [bracketed_test, bracketed_then] = [&test, &then].map(|code| code.operand(binding::OR));
        let text = match self.language {
            Cpp => format!("{bracketed_test} ? {bracketed_then} : {}", otherwise.text),
            Python => format!("{bracketed_then} if {bracketed_test} else {}", otherwise.text),
            Rust if otherwise.binding == binding::IF => {
                format!("if {} {{ {} }} else {}", test.text, then.text, otherwise.text)
            }
            Rust => format!("if {} {{ {} }} else {{ {} }}", test.text, then.text, otherwise.text),
        };
        Ok(Code { text, binding: binding::IF, is_literal: then.is_literal && otherwise.is_literal })
    }
}

/// Whether a number and its negation fit the 32 bits that a literal has by default.
fn is_short(number: &Int) -> bool {
    number.abs() <= Int::of(i32::MAX.into())
}
