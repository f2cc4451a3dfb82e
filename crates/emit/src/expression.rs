//! Translates an expression, keeping the meaning of `/`, `%` and precedence.
//!
//! The code has the expression's value wherever that has one. Whatever has no such form is refused.

use super::Language::{Cpp, Python, Rust};
use super::helpers::helper;
use super::phrases::{self, Phrase};
use super::readers::reader;
use super::writer::{Writer, quoted, refuse};
use base::{Int, Result};
use rules::expr::{Array, Domain, Expr, Items, Type};
use rules::operator::{Binary, Fold, Unary, binding};

/// The widest shift that a machine word of either size takes as the rules do.
const WIDEST_SHIFT: f64 = 62.0;

#[derive(Clone, Default)]
pub(super) struct Code {
    pub(super) text: String,
    pub(super) binding: u8,
    /// Its type comes from literals alone, so C++ and Rust would compute with it in 32 bits.
    pub(super) is_literal: bool,
    /// It is not negative, or it is a list with no negative element.
    pub(super) is_natural: bool,
    pub(super) holding: Holding,
}

/// How Rust holds a list.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Holding {
    /// As a slice. Anything but a list counts as this too.
    #[default]
    Borrowed,
    Variable,
    Temporary,
}

impl Code {
    pub(super) fn new(text: String, binding: u8) -> Self {
        Self { text, binding, ..Self::default() }
    }

    pub(super) fn atom(text: impl Into<String>) -> Self {
        Self::new(text.into(), binding::ATOM)
    }

    pub(super) fn natural(name: impl Into<String>) -> Self {
        Self::atom(name).natural_if(true)
    }

    pub(super) fn natural_if(self, is_natural: bool) -> Self {
        Self { is_natural, ..self }
    }

    pub(super) fn held(self, holding: Holding) -> Self {
        Self { holding, ..self }
    }

    /// In brackets, unless it binds at least as tightly as `least`.
    pub(super) fn operand(&self, least: u8) -> String {
        if self.binding < least { format!("({})", self.text) } else { self.text.clone() }
    }
}

impl Writer<'_> {
    pub(super) fn code(&mut self, expr: &Expr) -> Result<Code> {
        if let Some((_, known)) =
            self.scope.known.iter().rfind(|(worked_out, _)| worked_out == expr)
        {
            return Ok(known.clone());
        }
        match expr {
            Expr::Const(number) => Ok(self.constant(number)),
            Expr::Truth(holds) => {
                Ok(Code::atom(self.say(if *holds { phrases::TRUE } else { phrases::FALSE }, &[])))
            }
            Expr::Variable(variable) => Ok(self.scope.variables[*variable].clone()),
            Expr::Local(local) => self.array(Array::Named(*local)),
            Expr::Element(array, index) => self.element(&Expr::whole(*array), index),
            Expr::Index(both) => self.element(&both[0], &both[1]),
            Expr::Unary(op, operand) => self.unary(*op, operand),
            Expr::Binary(op, both) => self.binary(*op, &both[0], &both[1]),
            Expr::Chain(first, links) => self.chain(first, links),
            Expr::In(member, domain) => self.membership(member, domain),
            Expr::If(parts) => self.conditional(parts),
            Expr::Fold(Fold::Len, items) => self.length(&items.clone().into_list()),
            Expr::Fold(fold, Items::List(items)) => self.series(*fold, items),
            Expr::Fold(fold, items) => self.total(*fold, items),
            Expr::List(list) => self.list(list),
            Expr::Call(def, arguments) => self.call_def(Some(def), arguments, def.gives),
            Expr::Recur(gives, arguments) => self.call_def(None, arguments, *gives),
        }
    }

    /// For an operand that is evaluated only if those before it say so.
    fn guarded(&mut self, expr: &Expr) -> Result<Code> {
        let outer = std::mem::replace(&mut self.scope.is_guarded, true);
        let code = self.code(expr);
        self.scope.is_guarded = outer;
        code
    }

    pub(super) fn array(&self, array: Array) -> Result<Code> {
        match array {
            Array::State { variable, .. } => Ok(self.scope.variables[variable].clone()),
            Array::Chosen(local) | Array::Named(local) => {
                self.scope.locals.get(local).cloned().flatten().map_or(refuse("for"), Ok)
            }
        }
    }

    pub(super) fn constant(&self, number: &Int) -> Code {
        /// Python compiles no longer literal.
        const MOST_DIGITS: usize = 4000;
        let text = number.to_string();
        let chunk = Int::from(10u64.pow(18));
        let code = if let (Cpp, None, Some((high, low))) =
            (self.language, number.small(), number.div_mod(&chunk))
        {
            // C++ has no literals of 128 bits.
            let high = self.infix(Binary::Mul, self.constant(&high), self.constant(&chunk));
            self.infix(Binary::Add, high, self.constant(&low))
        } else if text.len() > MOST_DIGITS {
            Code::atom(format!("int(\"{text}\")"))
        } else if number.abs() > Int::of(i32::MAX.into()) {
            self.cast(self.say(phrases::LONG_LITERAL, &[("VALUE", &text)]))
        } else {
            Code {
                is_literal: true,
                ..Code::new(text, if number.is_negative() { binding::MINUS } else { binding::ATOM })
            }
        };
        code.natural_if(!number.is_negative())
    }

    /// Rust's `as` gets brackets wherever it is an operand.
    pub(super) fn cast(&self, text: String) -> Code {
        Code::new(text, if self.language == Rust { binding::NOT } else { binding::ATOM })
    }

    pub(super) fn widened(&self, code: Code) -> Code {
        if !code.is_literal || self.language == Python {
            return code;
        }
        Code::atom(self.say(phrases::WIDEN, &[("VALUE", &code.text)])).natural_if(code.is_natural)
    }

    /// Code for the place of an element, which Rust wants as a `usize`.
    pub(super) fn subscript(&mut self, index: &Expr) -> Result<String> {
        let code = self.code(index)?;
        Ok(match index {
            Expr::Const(constant) if constant.is_negative() => return refuse("[]"),
            _ if self.language != Rust || (code.is_literal && code.binding == binding::ATOM) => {
                code.text
            }
            _ => format!("{} as usize", self.widened(code).operand(binding::ATOM)),
        })
    }

    fn element(&mut self, list: &Expr, index: &Expr) -> Result<Code> {
        let list = self.code(list)?;
        Ok(Code::atom(format!("{}[{}]", list.operand(binding::ATOM), self.subscript(index)?))
            .natural_if(list.is_natural))
    }

    pub(super) fn not(&self, operand: Code) -> Code {
        let (sign, binding) =
            if self.language == Python { ("not ", binding::NOT) } else { ("!", binding::MINUS) };
        Code::new(format!("{sign}{}", operand.operand(binding::ATOM)), binding)
    }

    fn unary(&mut self, op: Unary, operand: &Expr) -> Result<Code> {
        if let (Unary::Not, Expr::Binary(comparison, both)) = (op, operand)
            && let Some(opposite) = comparison.opposite()
        {
            return self.binary(opposite, &both[0], &both[1]);
        }
        let operand = self.code(operand)?;
        match op {
            Unary::Not => Ok(self.not(operand)),
            Unary::Neg => {
                let text = format!("-{}", operand.operand(binding::ATOM));
                Ok(Code { is_literal: operand.is_literal, ..Code::new(text, binding::MINUS) })
            }
            _ => Ok(self.call(op.text(), &[operand])?.natural_if(op.is_never_negative())),
        }
    }

    /// Adds the definition of a function, after those that it calls.
    pub(super) fn need(&mut self, function: &'static str) -> Result<()> {
        let find = |name: &str| helper(name).or_else(|| reader(name));
        let Some(phrase) = find(function) else { return refuse(function) };
        let source = phrase.text(self.language);
        for before in source.split('(') {
            let called = before.rsplit(|c: char| !c.is_alphanumeric() && !"_.".contains(c)).next();
            if let Some(called) = called.filter(|&name| name != function && find(name).is_some()) {
                self.need(called)?;
            }
        }
        let words = [
            ("GREATEST", if source.contains("$GREATEST") { self.greatest_number() } else { "" }),
            ("ALPHABET", &quoted(&self.rules.alphabet.text(), self.language)),
            ("SEPARATORS", self.separators),
        ];
        self.define(self.say(phrase, &words));
        Ok(())
    }

    /// It lies beyond every number that the program meets.
    pub(super) fn greatest_number(&mut self) -> &'static str {
        if self.language != Cpp || !self.room.is_wide {
            return Phrase(["LLONG_MAX", "", "Number::MAX"]).text(self.language);
        }
        self.define(
            "const Number HUGE_NUMBER = (Number(1) << 126) - 1 + (Number(1) << 126);".into(),
        );
        "HUGE_NUMBER"
    }

    pub(super) fn call(&mut self, function: &'static str, arguments: &[Code]) -> Result<Code> {
        self.need(function)?;
        let list =
            arguments.iter().map(|argument| self.lent(argument)).collect::<Vec<_>>().join(", ");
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
        // Rust does not compile a division by a literal 0 or a negative shift, even where it is never run.
        let divides = matches!(op, Binary::Div | Binary::Mod);
        let is_always_wrong =
            |constant: Int| if divides { constant.is_zero() } else { constant.is_negative() };
        if op.may_fail() && right.as_constant().is_some_and(is_always_wrong) {
            return refuse(op.text());
        }
        let is_list = left.kind() == Type::List;
        let (left, right) = (self.code(left)?, self.code(right)?);
        let is_natural = left.is_natural && right.is_natural;
        let code = match op {
            _ if is_list && self.language == Rust => {
                self.infix(op, self.as_slice(&left), self.as_slice(&right))
            }
            Binary::Divides => self.call("divides", &[left, right])?,
            _ if self.language == Python => self.infix(op, left, right),
            // The rules round a quotient down, as Python does. C++ and Rust round it towards zero.
            Binary::Div if !is_natural => self
                .call(if right.is_natural { "div_euclid" } else { "div_floor" }, &[left, right])?,
            Binary::Mod if !is_natural => {
                let is_natural = right.is_natural;
                return Ok(self
                    .call(if is_natural { "rem_euclid" } else { "mod_floor" }, &[left, right])?
                    .natural_if(is_natural));
            }
            Binary::Pow => self.call("power", &[left, right])?,
            Binary::Shr if self.room.widest_shift > WIDEST_SHIFT => {
                self.call("shifted_down", &[left, right])?
            }
            Binary::Shl if !left.is_natural => {
                let power = self.infix(op, self.constant(&Int::ONE), right);
                self.infix(Binary::Mul, left, power)
            }
            _ => self.infix(op, left, right),
        };
        Ok(code.natural_if(is_natural && op != Binary::Sub))
    }

    pub(super) fn infix(&self, op: Binary, mut left: Code, right: Code) -> Code {
        let symbol = match op {
            Binary::Div if self.language == Python => "//",
            Binary::And if self.language != Python => "&&",
            Binary::Or if self.language != Python => "||",
            _ => op.text(),
        };
        if right.is_literal || op.binding() == binding::SHIFT {
            left = self.widened(left);
        }
        // The three languages differ on bit operations and comparisons, so those get brackets.
        let strength = op.binding();
        let least = match strength {
            binding::OR => binding::NOT + 1,
            binding::AND if self.language == Python => binding::NOT,
            binding::COMPARISON => binding::SUM,
            binding::BIT_OR..=binding::SHIFT => binding::MINUS,
            _ => strength + 1,
        };
        let goes_on =
            left.binding == strength && !matches!(strength, binding::COMPARISON | binding::POWER);
        let text = format!(
            "{} {symbol} {}",
            left.operand(if goes_on { strength } else { least }),
            right.operand(least)
        );
        Code::new(text, strength)
            .natural_if(left.is_natural && right.is_natural && op != Binary::Sub)
    }

    fn chain(&mut self, first: &Expr, links: &[(Binary, Expr)]) -> Result<Code> {
        if self.language == Python && links.iter().all(|(op, _)| *op != Binary::Divides) {
            let mut text = self.code(first)?.operand(binding::SUM);
            for (op, right) in links {
                text += &format!(" {} {}", op.text(), self.code(right)?.operand(binding::SUM));
            }
            return Ok(Code::new(text, binding::COMPARISON));
        }
        let lefts = [first].into_iter().chain(links.iter().map(|(_, right)| right));
        let comparisons: Vec<_> = lefts
            .zip(links)
            .map(|(left, (op, right))| Expr::binary(*op, left.clone(), right.clone()))
            .collect();
        self.series(Fold::All, &comparisons)
    }

    /// A fold of items that are written out.
    fn series(&mut self, fold: Fold, items: &[Expr]) -> Result<Code> {
        let Some((first, rest)) = items.split_first() else {
            let Some(value) = fold.of_nothing() else { return refuse(fold.text()) };
            return self.code(&Expr::constant(value, fold.gives()));
        };
        if fold == Fold::Count {
            let one_or_none =
                |item: &Expr| Expr::If([item.clone(), Expr::number(1), Expr::number(0)].into());
            return self.series(Fold::Sum, &items.iter().map(one_or_none).collect::<Vec<_>>());
        }
        let mut so_far = self.code(first)?;
        if fold == Fold::Gcd && rest.is_empty() {
            return Ok(self.call("abs", &[so_far])?.natural_if(true));
        }
        for item in rest {
            let (op, item) = match (fold.infix(), item) {
                (Some(Binary::Add), Expr::Unary(Unary::Neg, term)) => (Some(Binary::Sub), &**term),
                (op, _) => (op, item),
            };
            let item =
                if fold.gives() == Type::Truth { self.guarded(item)? } else { self.code(item)? };
            so_far = match op {
                Some(op) => self.infix(op, so_far, item),
                None => self.combined(fold, so_far, item)?,
            };
        }
        Ok(so_far)
    }

    /// `min`, `max` or `gcd` of two.
    pub(super) fn combined(&mut self, fold: Fold, a: Code, b: Code) -> Result<Code> {
        let is_natural = match fold {
            Fold::Min => a.is_natural && b.is_natural,
            Fold::Max => a.is_natural || b.is_natural,
            _ => true,
        };
        Ok(self.call(fold.text(), &[a, b])?.natural_if(is_natural))
    }

    fn membership(&mut self, member: &Expr, domain: &Domain) -> Result<Code> {
        const MOST_COMPARED: usize = 2;
        let list = match domain {
            Domain::Range(first, last) => {
                return self
                    .chain(first, &[(Binary::Le, member.clone()), (Binary::Le, last.clone())]);
            }
            Domain::Constants(members) if members.len() <= MOST_COMPARED => {
                let is_it = |each: &Int| {
                    Expr::binary(Binary::Eq, member.clone(), Expr::Const(each.clone()))
                };
                return self.series(Fold::Any, &members.iter().map(is_it).collect::<Vec<_>>());
            }
            _ => self.members(domain, false)?,
        };
        let member = self.code(member)?;
        Ok(match self.language {
            Cpp => self.call("contains", &[list, member])?,
            Python => Code::new(
                format!("{} in {}", member.operand(binding::SUM), list.operand(binding::SUM)),
                binding::COMPARISON,
            ),
            Rust => Code::atom(format!(
                "{}.contains(&{})",
                list.operand(binding::ATOM),
                member.operand(binding::ATOM)
            )),
        })
    }

    fn conditional(&mut self, [test, then, otherwise]: &[Expr; 3]) -> Result<Code> {
        let is_list = then.kind() == Type::List;
        let test = self.code(test)?;
        let (mut then, mut otherwise) = (self.guarded(then)?, self.guarded(otherwise)?);
        if is_list {
            (then, otherwise) = (self.owned(then), self.owned(otherwise));
        }
        let [bracketed_test, bracketed_then] = [&test, &then].map(|code| code.operand(binding::OR));
        let text = match self.language {
            Cpp => format!("{bracketed_test} ? {bracketed_then} : {}", otherwise.text),
            Python => format!("{bracketed_then} if {bracketed_test} else {}", otherwise.text),
            Rust if otherwise.text.starts_with("if ") && otherwise.binding == binding::IF => {
                format!("if {} {{ {} }} else {}", test.text, then.text, otherwise.text)
            }
            Rust => format!("if {} {{ {} }} else {{ {} }}", test.text, then.text, otherwise.text),
        };
        Ok(Code {
            text,
            binding: binding::IF,
            is_literal: then.is_literal && otherwise.is_literal,
            is_natural: then.is_natural && otherwise.is_natural,
            holding: then.holding,
        })
    }
}
