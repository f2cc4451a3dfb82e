//! Writes an expression in the rules language, with few brackets.

use crate::language::expr::{Array, Domain, Expr, Items};
use crate::language::model::Rules;
use crate::language::operator::{Binary, Unary, binding};

impl Rules {
    /// Text that reads back as an expression with the same value.
    pub(crate) fn notation(&self, expr: &Expr) -> String {
        Writer { rules: self }.expr(expr)
    }
}

struct Writer<'a> {
    rules: &'a Rules,
}

impl Writer<'_> {
    /// `i`, `j`, `i1` and so on, leaving out the names of variables.
    fn local(&self, local: usize) -> String {
        let names = ["i", "j"].map(String::from).into_iter().chain((1..).map(|n| format!("i{n}")));
        let is_free =
            |name: &String| self.rules.variables.iter().all(|variable| variable.name != *name);
        names.filter(is_free).nth(local).unwrap_or_default()
    }

    fn array(&self, array: &Array) -> String {
        match array {
            Array::State { variable, .. } => self.rules.variables[*variable].name.clone(),
            Array::Chosen(local) => self.local(*local),
        }
    }

    fn expr(&self, expr: &Expr) -> String {
        if let Some((op, operands)) = expr.as_series() {
            let links = operands[1..].iter().map(|operand| match (op, operand) {
                (Binary::Add, Expr::Unary(Unary::Neg, inner)) => (Binary::Sub, &**inner),
                _ => (op, operand),
            });
            return self.series(expr.binding(), &operands[0], links);
        }
        match expr {
            Expr::Const(number) => number.to_string(),
            Expr::Truth(holds) => if *holds { "0 == 0" } else { "0 != 0" }.into(),
            Expr::Variable(variable) => self.rules.variables[*variable].name.clone(),
            Expr::Local(local) => self.local(*local),
            Expr::Element(array, index) => format!("{}[{}]", self.array(array), self.expr(index)),
            Expr::Unary(Unary::Not, operand) => {
                format!("not {}", self.operand(operand, binding::NOT))
            }
            Expr::Unary(Unary::Neg, operand) => {
                format!("-{}", self.operand(operand, binding::MINUS))
            }
            Expr::Unary(function, operand) => {
                format!("{}({})", function.text(), self.expr(operand))
            }
            Expr::Binary(op, both) => self.series(op.binding(), &both[0], [(*op, &both[1])]),
            Expr::Chain(first, links) => self.series(
                binding::COMPARISON,
                first,
                links.iter().map(|(op, right)| (*op, right)),
            ),
            Expr::In(member, domain) => {
                format!("{} in {}", self.operand(member, binding::BIT_OR), self.domain(domain))
            }
            Expr::If(parts) => {
                let [test, then, otherwise] = parts.each_ref().map(|part| self.expr(part));
                format!("if {test} then {then} else {otherwise}")
            }
            Expr::Fold(fold, items) => format!("{}({})", fold.text(), self.items(items)),
        }
    }

    /// In brackets, unless it binds at least as tightly as `least`.
    fn operand(&self, expr: &Expr, least: u8) -> String {
        if expr.binding() < least { format!("({})", self.expr(expr)) } else { self.expr(expr) }
    }

    /// Operands joined by operators that all bind as `own` does.
    fn series<'e>(
        &self,
        strength: u8,
        first: &Expr,
        links: impl IntoIterator<Item = (Binary, &'e Expr)>,
    ) -> String {
        let least = |operand: &Expr| match (strength, operand.binding()) {
            // These three need no brackets, but are misread without them.
            (binding::COMPARISON, binding::BIT_OR..=binding::BIT_AND) => binding::ATOM,
            (binding::BIT_OR..=binding::SHIFT, _) => binding::MINUS,
            (binding::OR, binding::AND) => binding::ATOM,
            (binding::OR | binding::AND, _) => strength,
            _ => strength + 1,
        };
        let goes_on = first.binding() == strength
            && !matches!(strength, binding::COMPARISON | binding::POWER);
        let mut text = self.operand(first, if goes_on { strength } else { least(first) });
        for (op, operand) in links {
            // The parser refuses `10 ^ 6`, which is more likely meant as a power.
            let looks_like_power = op == Binary::BitXor
                && matches!(operand, Expr::Const(_))
                && text
                    .rsplit(' ')
                    .next()
                    .is_some_and(|last| last.bytes().all(|b| b.is_ascii_digit()));
            let least = if looks_like_power { u8::MAX } else { least(operand) };
            text += &format!(" {} {}", op.text(), self.operand(operand, least));
        }
        text
    }

    fn list(&self, items: &[Expr]) -> String {
        items.iter().map(|item| self.expr(item)).collect::<Vec<_>>().join(", ")
    }

    fn items(&self, items: &Items) -> String {
        match items {
            Items::List(items) => self.list(items),
            Items::Array(array) => self.array(array),
            Items::Each(item, loops) => {
                let mut text = self.expr(item);
                for each in loops {
                    text += &format!(
                        " for {} in {}",
                        self.local(each.local),
                        self.domain(&each.domain)
                    );
                }
                text
            }
        }
    }

    fn domain(&self, domain: &Domain) -> String {
        let end = |expr: &Expr| self.operand(expr, binding::BIT_OR);
        if let Some((first, beyond)) = domain.as_below() {
            return format!("{}..{}", end(first), end(beyond));
        }
        match domain {
            Domain::Range(first, last) => format!("{}..={}", end(first), end(last)),
            Domain::Set(members) => format!("{{{}}}", self.list(members)),
            Domain::Constants(members) => {
                let members: Vec<_> = members.iter().map(ToString::to_string).collect();
                format!("{{{}}}", members.join(", "))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::budget::Meter;
    use crate::language::{Env, Type, random};
    use crate::{Argument, Game, Int};

    #[test]
    fn what_is_written_reads_back_with_the_same_value_at_every_length() {
        let (game, meter) = (Game::parse("state p[]").unwrap(), Meter::ample());
        let read = |text: &str| game.expression(Argument::Claim, text, Type::Truth, &meter);
        for seed in 0..3000 {
            let typed = random::condition(&mut fastrand::Rng::with_seed(seed), 2);
            let expr = read(&typed).unwrap();
            let written = game.any_rules().notation(&expr);
            let again = read(&written).unwrap_or_else(|error| panic!("{typed}\n{error}"));
            for state in [&[3, 1][..], &[0, 7, 2], &[12, 5, 1, 1]] {
                let state: Vec<_> = state.iter().map(|&number| Int::of(number)).collect();
                let mut env = Env::at(&game.rules_of_length(state.len()).unwrap(), &state);
                let [before, after] = [&expr, &again].map(|expr| env.value(expr, &meter).ok());
                assert_eq!(before, after, "{typed} as {written}");
            }
        }
    }
}
