//! Translates a `def`. One that may call itself deeply becomes two loops, since a judge's stack is small.

use super::expression::{Code, Holding};
use super::names;
use super::phrases::Phrase;
use super::writer::{Scope, Writer, indented, refuse};
use base::{Int, Result};
use rules::expr::{Def, Expr, Items, Type};
use rules::operator::{Binary, Fold};
use std::sync::Arc;

/// The first loop lists the arguments of each call, and the second works back from the last.
const BY_LOOPS: Phrase = Phrase([
    "std::vector<std::tuple<$TYPES>> calls;
calls.emplace_back($FIRST);
while (true) {
    auto [$NAMES] = calls.back();
$NEXT
}
$TYPE result{};
for (; !calls.empty(); calls.pop_back()) {
    auto& [$NAMES] = calls.back();
    result = $STEP($ARGUMENTS, result);
}
return result;
",
    "calls = [($FIRST)]
while True:
    ($NAMES) = calls[-1]
$NEXT
result = None
for ($NAMES) in reversed(calls):
    result = $STEP($ARGUMENTS, result)
return result
",
    "let mut calls = vec![($FIRST)];
loop {
    let ($READ) = calls[calls.len() - 1].clone();
$NEXT
}
let mut result = <$TYPE>::default();
for ($NAMES) in calls.into_iter().rev() {
    result = $STEP($ARGUMENTS, $RESULT);
}
return result;
",
]);

/// When a body calls its own `def`, and with what.
struct OwnCall {
    condition: Expr,
    arguments: Vec<Expr>,
}

fn is_own_call(expr: &Expr) -> bool {
    matches!(expr, Expr::Recur(..))
}

/// How often one evaluation of a body may call its own `def`. A loop counts as twice.
fn most_own_calls(expr: &Expr) -> usize {
    let each: Vec<_> = expr.operands().into_iter().map(most_own_calls).collect();
    match (expr, expr.items()) {
        (Expr::If(_), _) => each[0] + each[1].max(each[2]),
        (_, Some(Items::Each(..))) => 2 * each.iter().sum::<usize>().min(1),
        _ => each.iter().sum::<usize>() + usize::from(is_own_call(expr)),
    }
}

/// For a body that makes at most one. `None` if it has none, or one that only some chains reach.
fn own_call(expr: &Expr) -> Option<OwnCall> {
    let operands = expr.operands();
    let Some(at) = operands.iter().position(|operand| operand.contains(&is_own_call)) else {
        let Expr::Recur(_, arguments) = expr else { return None };
        return Some(OwnCall { condition: Expr::Truth(true), arguments: arguments.clone() });
    };
    let OwnCall { condition, arguments } = own_call(operands[at])?;
    let earlier = operands[..at].iter().copied().cloned();
    let mut conditions = match expr {
        Expr::If(parts) if at == 1 && parts[2].contains(&is_own_call) => {
            let other = own_call(&parts[2])?;
            let either = |(a, b): (Expr, Expr)| {
                if a == b { a } else { Expr::If([parts[0].clone(), a, b].into()) }
            };
            return Some(OwnCall {
                condition: either((condition, other.condition)),
                arguments: arguments.into_iter().zip(other.arguments).map(either).collect(),
            });
        }
        Expr::If(parts) if at == 2 => vec![parts[0].clone().negated()],
        Expr::If(_) | Expr::Fold(Fold::All, _) => earlier.collect(),
        Expr::Fold(Fold::Any, _) => earlier.map(Expr::negated).collect(),
        Expr::Chain(..) if at > 1 => return None,
        Expr::Fold(_, Items::OrElse(_)) if at + 1 == operands.len() => return None,
        _ => Vec::new(),
    };
    conditions.push(condition);
    Some(OwnCall { condition: Expr::joined(Fold::All, conditions), arguments })
}

/// Whether each own call only divides its arguments, so that on machine words few calls can nest.
fn is_shallow(def: &Def) -> bool {
    let shrinks = |(local, argument): (usize, &Expr)| match argument {
        Expr::Binary(op @ (Binary::Div | Binary::Shr), both) => {
            let least = Int::of(if *op == Binary::Div { 2 } else { 1 });
            both[0] == Expr::Local(local) && both[1].as_constant() >= Some(least)
        }
        _ => *argument == Expr::Local(local),
    };
    !def.body.contains(&|expr| match expr {
        Expr::Recur(_, arguments) => !arguments.iter().enumerate().all(shrinks),
        Expr::Call(other, _) => def.is_recursive && other.is_recursive,
        _ => false,
    })
}

fn holding(kind: Type, of_list: Holding) -> Holding {
    if kind == Type::List { of_list } else { Holding::Borrowed }
}

impl Writer<'_> {
    /// With no `def`, it is the one that is being written.
    pub(super) fn call_def(
        &mut self,
        def: Option<&Arc<Def>>,
        arguments: &[Expr],
        gives: Type,
    ) -> Result<Code> {
        let name = match (def, &self.scope.function) {
            (Some(def), _)
                if def.parameters.is_empty() && !def.body.has_loops() && !def.is_recursive =>
            {
                return self.code(&def.body);
            }
            (Some(def), _) => self.function_for(def)?,
            (None, Some(own)) => own.clone(),
            (None, None) => return Ok(Code::atom("result")),
        };
        let arguments =
            arguments.iter().map(|argument| self.code(argument)).collect::<Result<Vec<_>>>()?;
        let arguments: Vec<_> = arguments.iter().map(|argument| self.lent(argument)).collect();
        Ok(Code::atom(format!("{name}({})", arguments.join(", ")))
            .held(holding(gives, Holding::Temporary)))
    }

    fn function_for(&mut self, def: &Arc<Def>) -> Result<String> {
        if let Some((_, name)) = self.defs.iter().find(|(written, _)| *written == Arc::as_ptr(def))
        {
            return Ok(name.clone());
        }
        // The rules remember a `def`'s own results. Code that did not could take exponential time.
        if most_own_calls(&def.body) > 1 {
            return refuse("def");
        }
        // No helper has a name that ends so, and neither has the C library.
        let stem = if names::is_plain(&def.name) { &def.name } else { "def" };
        let mut name = format!("{stem}_at");
        if self.defs.iter().any(|(_, other)| *other == name) {
            name += &self.defs.len().to_string();
        }
        self.defs.push((Arc::as_ptr(def), name.clone()));
        if !def.is_recursive || (is_shallow(def) && self.room.fits_words) {
            self.define_def(def, &name, Some(&name), |this, _| this.result(&def.body))?;
            return Ok(name);
        }
        let Some(next) = own_call(&def.body).filter(|_| !def.parameters.is_empty()) else {
            return refuse("def");
        };
        let step = format!("{name}_step");
        self.define_def(def, &step, None, |this, _| this.result(&def.body))?;
        self.define_def(def, &name, Some(&name), |this, names| {
            this.by_loops(def, names, &next, &step)
        })?;
        Ok(name)
    }

    /// A function with the parameters of a `def`. Its own calls go to `own`, or else their value
    /// is one more parameter.
    fn define_def(
        &mut self,
        def: &Def,
        name: &str,
        own: Option<&str>,
        write: impl FnOnce(&mut Self, &[String]) -> Result<()>,
    ) -> Result<()> {
        let (body, names) = self.apart(|this| {
            this.scope = Scope { function: own.map(str::to_owned), ..Scope::default() };
            let names: Vec<_> =
                def.parameters.iter().map(|(parameter, _)| this.fresh(&[parameter])).collect();
            this.bind_parameters(def, &names, Holding::Borrowed);
            write(this, &names).map(|()| names)
        })?;
        let kinds = def.parameters.iter().map(|(_, kind)| *kind);
        let typed = names.iter().map(String::as_str).zip(kinds);
        let parameters: Vec<_> = typed
            .chain(own.is_none().then_some(("result", def.gives)))
            .map(|(name, kind)| self.parameter(name, kind, &body))
            .collect();
        self.define_function(&self.signature(name, &parameters, self.type_name(def.gives)), &body);
        Ok(())
    }

    fn bind_parameters(&mut self, def: &Def, names: &[String], of_lists: Holding) -> Vec<Code> {
        let mut codes = Vec::new();
        for (local, (name, &(_, kind))) in names.iter().zip(&def.parameters).enumerate() {
            codes.push(Code::atom(name).held(holding(kind, of_lists)));
            self.bind_named(local, codes[local].clone(), kind);
        }
        codes
    }

    fn by_loops(&mut self, def: &Def, names: &[String], next: &OwnCall, step: &str) -> Result<()> {
        let kinds: Vec<_> = def.parameters.iter().map(|(_, kind)| *kind).collect();
        let kept = |this: &Self, codes: Vec<Code>| {
            this.tuple(codes.into_iter().zip(&kinds).map(|(code, kind)| this.kept(code, *kind)))
        };
        let first = self.bind_parameters(def, names, Holding::Borrowed);
        let first = kept(self, first);
        let held = self.bind_parameters(def, names, Holding::Variable);
        let go_on = self.body(|this| {
            let is_last = this.value(&next.condition.clone().negated())?;
            this.when(&is_last.text, |this| {
                this.statement("break");
                Ok(())
            })?;
            let arguments = next.arguments.iter().map(|argument| this.value(argument));
            let arguments = arguments.collect::<Result<_>>()?;
            let push =
                Phrase(["calls.emplace_back($IT)", "calls.append(($IT))", "calls.push(($IT))"]);
            this.statement(&this.say(push, &[("IT", &kept(this, arguments))]));
            Ok(())
        })?;
        let go_on = indented(&go_on);
        let result = Code::atom("result").held(holding(def.gives, Holding::Variable));
        let words = [
            ("TYPES", &*self.tuple(kinds.iter().map(|kind| self.type_name(*kind)))),
            ("FIRST", &first),
            ("NAMES", &self.tuple(names)),
            ("READ", &self.tuple(names.iter().map(|name| self.introduced(name, &go_on)))),
            ("NEXT", go_on.trim_end()),
            ("TYPE", self.type_name(def.gives)),
            ("STEP", step),
            ("ARGUMENTS", &held.iter().map(|code| self.lent(code)).collect::<Vec<_>>().join(", ")),
            ("RESULT", &self.lent(&result)),
        ];
        self.put(&self.say(BY_LOOPS, &words));
        Ok(())
    }
}
