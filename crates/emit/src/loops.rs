//! Translates loops: into comprehensions in Python, and otherwise into statements before the
//! expression. Where a condition may keep a loop from running, it goes into a block of its own.

use super::Language::{Cpp, Python, Rust};
use super::expression::{Code, Holding};
use super::phrases::{self, Phrase};
use super::writer::{Writer, indented};
use base::{Int, Result};
use rules::expr::{Array, Domain, Expr, Items, List, Loop, Type};
use rules::operator::{Binary, Fold, Unary, binding};

/// Writes the statements of a block.
pub(super) type Write<'w, 'a> = &'w mut dyn FnMut(&mut Writer<'a>) -> Result<()>;

/// A local that no expression of the rules has.
const SPARE_LOCAL: usize = 600;

/// What a loop runs over.
pub(super) enum Turns {
    /// The first number, and the last or else the one after it.
    Range {
        first: Code,
        end: Code,
        is_included: bool,
    },
    List(Code),
}

/// Whether working an expression out takes more than a few steps.
fn is_costly(expr: &Expr) -> bool {
    match (expr, expr.as_list()) {
        (Expr::Fold(fold, items), _) => {
            !matches!((fold, items), (Fold::Len, Items::Array(_)) | (_, Items::List(_)))
        }
        (_, Some(list)) => !matches!(list, List::Of(Items::Array(_) | Items::List(_))),
        _ => false,
    }
}

/// Of no elements, this fails in Python, and elsewhere is a number too large to reckon with.
fn needs_an_element(expr: &Expr) -> bool {
    matches!(expr, Expr::Fold(Fold::Min | Fold::Max, items) if !matches!(items, Items::OrElse(_) | Items::List(_)))
}

/// Whether its code neither fails nor takes long, so that it may be run where the rules would not.
/// `indices` are the loop variables that run over the indices of an array.
fn is_harmless(expr: &Expr, indices: &[(usize, Array)]) -> bool {
    let mut indices = indices.to_vec();
    if let Some(Items::Each(_, loops)) = expr.items() {
        for Loop { local, domain } in loops {
            match (domain, domain.as_below()) {
                (_, Some((first, Expr::Fold(Fold::Len, Items::Array(array)))))
                    if first.as_constant() >= Some(Int::ZERO) =>
                {
                    indices.push((*local, *array));
                }
                (Domain::Range(..), _) => return false,
                _ => {}
            }
        }
    }
    let is_harmless_itself = match expr {
        Expr::Element(array, index) => indices
            .iter()
            .any(|(local, indexed)| indexed == array && **index == Expr::Local(*local)),
        Expr::Index(_) | Expr::Call(..) | Expr::Recur(..) => false,
        Expr::Binary(op, both) if op.may_fail() => both[1].as_constant() > Some(Int::ZERO),
        Expr::Fold(Fold::Sum, _) | Expr::Binary(Binary::Add | Binary::Sub | Binary::Mul, _) => {
            !expr.contains(&needs_an_element)
        }
        Expr::Unary(op, _) => !op.refuses_negatives() && *op != Unary::IsPrime,
        _ => true,
    };
    is_harmless_itself && expr.operands().into_iter().all(|operand| is_harmless(operand, &indices))
}

impl<'a> Writer<'a> {
    /// As [`Self::code`], at the start of a statement. What a loop inside it would work out again
    /// and again is worked out first.
    pub(super) fn value(&mut self, expr: &Expr) -> Result<Code> {
        self.work_out_ahead(expr, false)?;
        self.code(expr)
    }

    fn work_out_ahead(&mut self, expr: &Expr, is_in_loop: bool) -> Result<()> {
        let has_loop = matches!(expr.items(), Some(Items::Each(..)));
        for operand in expr.operands() {
            self.work_out_ahead(operand, is_in_loop || has_loop)?;
        }
        let is_bound = |local: usize| self.scope.locals.get(local).is_some_and(Option::is_some);
        let is_new = self.scope.known.iter().all(|(known, _)| known != expr);
        let may_fail = |part: &Expr| {
            self.language == Python
                && needs_an_element(part)
                && self.scope.known.iter().all(|(known, _)| known != part)
        };
        if !(is_in_loop
            && is_costly(expr)
            && is_new
            && expr.free_locals().into_iter().all(is_bound)
            && is_harmless(expr, &[])
            && !expr.operands().into_iter().any(|operand| operand.contains(&may_fail)))
        {
            return Ok(());
        }
        // The loop may have no turns, as when the array is empty.
        let code = match expr {
            Expr::Fold(fold, items) if self.language == Python && needs_an_element(expr) => {
                self.total(*fold, &Items::OrElse((items.clone(), Expr::number(0)).into()))?
            }
            _ => self.code(expr)?,
        };
        let name = if let Expr::Fold(fold, _) = expr { total_name(*fold) } else { "elements" };
        let code = self.named(name, code, expr.kind());
        self.scope.known.push((expr.clone(), code));
        Ok(())
    }

    /// The code itself if it is a name, or else a new variable that holds its value.
    pub(super) fn named(&mut self, wish: &str, code: Code, kind: Type) -> Code {
        if self.scope.taken.contains(&code.text) {
            return code;
        }
        let name = self.fresh(&[wish]);
        let code = if kind == Type::List { self.owned(code) } else { code };
        self.declare(&name, kind, &code.text, false);
        Code::atom(name).natural_if(code.is_natural).held(if kind == Type::List {
            Holding::Variable
        } else {
            Holding::Borrowed
        })
    }

    /// Writes the statements that return the value of an expression.
    pub(super) fn result(&mut self, expr: &Expr) -> Result<()> {
        let has_late_loop = |later: &[Expr]| later.iter().any(|part| part.contains(&is_costly));
        match expr {
            Expr::If(parts) if has_late_loop(&parts[1..]) || matches!(parts[2], Expr::If(_)) => {
                let test = self.value(&parts[0])?;
                self.when(&test.text, |this| this.result(&parts[1]))?;
                self.result(&parts[2])
            }
            Expr::Fold(fold @ (Fold::All | Fold::Any), Items::List(parts))
                if parts.len() > 1 && self.language != Python && has_late_loop(&parts[1..]) =>
            {
                let settled = *fold == Fold::Any;
                let test = self.value(&if settled {
                    parts[0].clone()
                } else {
                    Expr::unary(Unary::Not, parts[0].clone())
                })?;
                self.when(&test.text, |this| this.result(&Expr::Truth(settled)))?;
                self.result(&Expr::Fold(*fold, Items::List(parts[1..].to_vec())))
            }
            _ => {
                let code = self.value(expr)?;
                self.give(&if expr.kind() == Type::List { self.owned(code) } else { code }.text);
                Ok(())
            }
        }
    }

    /// Writes what happens only where all the conditions hold.
    pub(super) fn when_all(&mut self, conditions: &[Expr], write: Write<'_, 'a>) -> Result<()> {
        let Some(rest) = conditions.get(1..) else { return write(self) };
        let together =
            1 + rest.iter().take_while(|condition| !condition.contains(&is_costly)).count();
        let test = self.value(&Expr::all(conditions[..together].to_vec()))?;
        self.when(&test.text, |this| this.when_all(&conditions[together..], write))
    }

    pub(super) fn turns(&mut self, domain: &Domain, are_distinct: bool) -> Result<Turns> {
        Ok(match (domain, domain.as_below()) {
            (_, Some((first, end))) => {
                Turns::Range { first: self.code(first)?, end: self.code(end)?, is_included: false }
            }
            (Domain::Range(first, Expr::Const(last)), _) if self.language == Python => {
                Turns::Range {
                    first: self.code(first)?,
                    end: self.constant(&(last + &Int::ONE)),
                    is_included: false,
                }
            }
            (Domain::Range(first, last), _) => {
                Turns::Range { first: self.code(first)?, end: self.code(last)?, is_included: true }
            }
            _ => {
                Turns::List(self.members(domain, are_distinct || matches!(domain, Domain::Set(_)))?)
            }
        })
    }

    /// `body` is only looked at for whether it uses the variable.
    fn loop_header(&self, name: &str, turns: &Turns, body: &str) -> String {
        let introduced = self.introduced(name, body);
        match (turns, self.language) {
            (Turns::List(list), Cpp) => format!("for (Number {introduced} : {})", list.text),
            (Turns::List(list), Python) => format!("for {name} in {}", list.operand(binding::OR)),
            (Turns::List(list), Rust) => format!("for &{introduced} in {}", self.lent(list)),
            (Turns::Range { first, end, is_included }, Cpp) => {
                let below = if *is_included { "<=" } else { "<" };
                format!(
                    "for (Number {name} = {}; {name} {below} {}; {name}++)",
                    first.text,
                    end.operand(binding::SUM)
                )
            }
            (Turns::Range { first, end, is_included }, Python) => {
                let first =
                    if first.text == "0" { String::new() } else { format!("{}, ", first.text) };
                let end = if *is_included {
                    format!("{} + 1", end.operand(binding::SUM))
                } else {
                    end.text.clone()
                };
                format!("for {name} in range({first}{end})")
            }
            (Turns::Range { first, end, is_included }, Rust) => {
                let first =
                    if end.is_literal { self.widened(first.clone()) } else { first.clone() };
                let dots = if *is_included { "..=" } else { ".." };
                format!(
                    "for {introduced} in {}{dots}{}",
                    first.operand(binding::NOT),
                    end.operand(binding::NOT)
                )
            }
        }
    }

    fn loop_variable(&mut self, wishes: &[&str], local: usize, turns: &Turns) -> String {
        let (usual, is_natural) = match turns {
            Turns::Range { first, .. } => (["i", "j"], first.is_natural),
            Turns::List(list) => (["x", "y"], list.is_natural),
        };
        let name = self.fresh(if wishes.is_empty() { &usual } else { wishes });
        self.bind(local, Code::atom(&name).natural_if(is_natural));
        name
    }

    /// One loop, whose variable is a local and has one of the names wished for, if there are any.
    pub(super) fn each_turn(
        &mut self,
        wishes: &[&str],
        local: usize,
        turns: &Turns,
        write: Write<'_, 'a>,
    ) -> Result<()> {
        let (body, name) = self.apart(|this| {
            let name = this.loop_variable(wishes, local, turns);
            write(this).map(|()| name)
        })?;
        self.under(&self.loop_header(&name, turns, &body), &body);
        Ok(())
    }

    /// A loop over some lists.
    pub(super) fn under_each_list(&mut self, name: &str, all: &str, body: &str) {
        let header =
            Phrase(["for (const List& $NAME : $ALL)", "for $NAME in $ALL", "for $NAME in $ALL"]);
        self.under(
            &self.say(header, &[("NAME", &self.introduced(name, body)), ("ALL", all)]),
            body,
        );
    }

    /// With `leave`, each loop ends as soon as that holds.
    pub(super) fn each(
        &mut self,
        loops: &[Loop],
        leave: Option<&Code>,
        write: Write<'_, 'a>,
    ) -> Result<()> {
        let Some((outer, inner)) = loops.split_first() else { return write(self) };
        if let Domain::When(filter) = &outer.domain {
            return self.when_all(filter.conjuncts(), &mut |this| this.each(inner, leave, write));
        }
        let turns = self.turns(&outer.domain, false)?;
        self.each_turn(&[], outer.local, &turns, &mut |this| {
            this.each(inner, leave, write)?;
            leave.iter().try_for_each(|leave| {
                this.when(&leave.text, |this| {
                    this.statement("break");
                    Ok(())
                })
            })
        })
    }

    /// In Python, `item for x in …`.
    fn comprehension(&mut self, item: &Expr, loops: &[Loop]) -> Result<Code> {
        let (_, code) = self.apart(|this| {
            let mut clauses = String::new();
            for Loop { local, domain } in loops {
                clauses += &if let Domain::When(filter) = domain {
                    format!(" if {}", this.code(filter)?.operand(binding::OR))
                } else {
                    let turns = this.turns(domain, false)?;
                    let name = this.loop_variable(&[], *local, &turns);
                    format!(" {}", this.loop_header(&name, &turns, &name))
                };
            }
            let item = this.code(item)?;
            Ok(Code::atom(item.text + &clauses).natural_if(item.is_natural))
        })?;
        Ok(code)
    }

    /// Code for the variable that `write` leaves a result in.
    fn by_statements(
        &mut self,
        kind: Type,
        is_harmless: bool,
        write: impl FnOnce(&mut Self) -> Result<Code>,
    ) -> Result<Code> {
        if is_harmless || !self.scope.is_guarded {
            let outer = std::mem::take(&mut self.scope.is_guarded);
            let code = write(self);
            self.scope.is_guarded = outer;
            return code;
        }
        let (body, code) = self.apart(write)?;
        let words =
            [("BODY", &*indented(&body)), ("NAME", &code.text), ("TYPE", self.type_name(kind))];
        let text = self.say(
            Phrase(["[&]() -> $TYPE {\n$BODY    return $NAME;\n}()", "", "{\n$BODY    $NAME\n}"]),
            &words,
        );
        let holding = if kind == Type::List { Holding::Temporary } else { Holding::Borrowed };
        Ok(Code::new(text, if self.language == Rust { binding::IF } else { binding::ATOM })
            .natural_if(code.is_natural)
            .held(holding))
    }

    pub(super) fn collected(&mut self, item: &Expr, loops: &[Loop]) -> Result<Code> {
        if self.language == Python {
            let items = self.comprehension(item, loops)?;
            return Ok(Code { text: format!("[{}]", items.text), ..items });
        }
        self.by_statements(Type::List, false, |this| {
            let name = this.fresh(&["elements"]);
            this.declare(&name, Type::List, &this.say(phrases::EMPTY_LIST, &[]), true);
            let mut is_natural = true;
            this.each(loops, None, &mut |this| {
                let item = this.value(item)?;
                is_natural = item.is_natural;
                this.statement(&this.say(phrases::PUSH, &[("LIST", &name), ("ITEM", &item.text)]));
                Ok(())
            })?;
            Ok(Code::atom(name).natural_if(is_natural).held(Holding::Variable))
        })
    }

    /// A fold of a list or of a loop.
    pub(super) fn total(&mut self, fold: Fold, whole: &Items) -> Result<Code> {
        let (items, default) =
            if let Items::OrElse(both) = whole { (&both.0, Some(&both.1)) } else { (whole, None) };
        if self.language == Python {
            return self.total_in_python(fold, items, default);
        }
        let over_list;
        let (item, loops) = match items {
            Items::Each(item, loops) => (&**item, &loops[..]),
            _ => {
                over_list =
                    [Loop { local: SPARE_LOCAL, domain: Domain::List(items.clone().into_list()) }];
                (&Expr::Local(SPARE_LOCAL), &over_list[..])
            }
        };
        let is_harmless = is_harmless(&Expr::Fold(fold, whole.clone()), &[]);
        self.by_statements(fold.gives(), is_harmless, |this| {
            let total = Code::atom(this.fresh(&[total_name(fold)]));
            let start = this.start_of(fold)?;
            this.declare(&total.text, fold.gives(), &start, true);
            let leave = match fold {
                Fold::All => Some(this.not(total.clone())),
                Fold::Any => Some(total.clone()),
                _ => None,
            };
            let mut is_natural = true;
            this.each(loops, leave.as_ref(), &mut |this| {
                let item = this.value(item)?;
                is_natural = item.is_natural || matches!(fold, Fold::Count | Fold::Gcd);
                this.add_to_total(fold, &total, item)
            })?;
            if let Some(default) = default {
                this.when(&format!("{} == {start}", total.text), |this| {
                    let default = this.value(default)?;
                    is_natural &= default.is_natural;
                    this.statement(&format!("{} = {}", total.text, default.text));
                    Ok(())
                })?;
            }
            Ok(total.natural_if(is_natural))
        })
    }

    fn start_of(&mut self, fold: Fold) -> Result<String> {
        Ok(match fold.of_nothing() {
            Some(start) => self.code(&Expr::constant(start, fold.gives()))?.text,
            None if fold == Fold::Min => self.greatest_number().into(),
            None => format!("-{}", self.greatest_number()),
        })
    }

    fn add_to_total(&mut self, fold: Fold, total: &Code, item: Code) -> Result<()> {
        let (sign, value) = match fold {
            Fold::Sum => ("+=", item.text),
            Fold::Xor => ("^=", item.text),
            Fold::Count => ("+=", self.say(phrases::COUNTED, &[("VALUE", &item.text)])),
            Fold::All | Fold::Any => ("=", item.text),
            _ => ("=", self.combined(fold, total.clone(), item)?.text),
        };
        self.statement(&format!("{} {sign} {value}", total.text));
        Ok(())
    }

    fn total_in_python(
        &mut self,
        fold: Fold,
        items: &Items,
        default: Option<&Expr>,
    ) -> Result<Code> {
        let code = match items {
            Items::Each(item, loops) => self.comprehension(item, loops)?,
            _ => self.code(&items.clone().into_list())?,
        };
        let bracketed = if matches!(items, Items::Each(..)) {
            format!("({})", code.text)
        } else {
            code.operand(binding::ATOM)
        };
        let mut is_natural = code.is_natural || matches!(fold, Fold::Count | Fold::Gcd);
        let text = match (fold, default) {
            (_, Some(default)) => {
                let default_code = self.code(default)?;
                is_natural &= default_code.is_natural;
                match default.may_fail() {
                    true => format!("{}([*{bracketed}] or [{}])", fold.text(), default_code.text),
                    false => format!("{}({bracketed}, default={})", fold.text(), default_code.text),
                }
            }
            (Fold::Gcd, _) => format!("reduce(gcd, {bracketed}, 0)"),
            (Fold::Count, _) => format!("sum({})", code.text),
            _ => {
                if fold == Fold::Xor {
                    self.need("xor")?;
                }
                format!("{}({})", fold.text(), code.text)
            }
        };
        Ok(Code::atom(text).natural_if(is_natural))
    }
}

fn total_name(fold: Fold) -> &'static str {
    match fold.infix() {
        Some(Binary::And | Binary::Or) => "holds",
        Some(Binary::BitXor) => "nim_sum",
        _ if fold == Fold::Min => "least",
        _ if fold == Fold::Max => "greatest",
        _ if fold == Fold::Gcd => "common",
        _ if fold == Fold::Count => "count",
        _ => "total",
    }
}
