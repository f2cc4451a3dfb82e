//! Prints syntax as text that parses back to it, with few brackets.

use super::operator::{Binary, Unary, binding};
use super::parser::parse_expression;
use super::source::Source;
use super::syntax::{Domain, Expr, Loop, Shape};
use crate::Result;
use crate::budget::Meter;
use std::fmt::{self, Display, Formatter};

pub(crate) fn read_syntax(text: &str, meter: &Meter) -> Result<Expr> {
    parse_expression(&Source::new("formula", text), meter)
}

/// An expression again, without needless brackets.
pub(crate) fn tidy(text: &str, meter: &Meter) -> Result<String> {
    let mut expr = read_syntax(text, meter)?;
    expr.flatten();
    Ok(expr.to_string())
}

impl Expr {
    /// Merges `(a + b) - c` and `a or (b or c)` into one series each.
    fn flatten(&mut self) {
        let own = self.binding();
        match &mut self.shape {
            Shape::Series(first, rest) => {
                first.flatten();
                rest.iter_mut().for_each(|link| link.1.flatten());
                if let Some((op, last)) = rest
                    .last()
                    .cloned()
                    .filter(|(_, last)| own <= binding::AND && last.binding() == own)
                    && let Shape::Series(inner, more) = last.shape
                {
                    rest.splice(rest.len() - 1.., [(op, *inner)].into_iter().chain(more));
                }
                if first.binding() == own
                    && !matches!(own, binding::COMPARISON | binding::POWER)
                    && let Shape::Series(inner, more) = first.shape.clone()
                {
                    *first = inner;
                    rest.splice(..0, more);
                }
            }
            Shape::Prefix(_, only) | Shape::In(only, _) => only.flatten(),
            Shape::If(parts) => parts.iter_mut().for_each(Expr::flatten),
            Shape::Call(_, arguments, _) => arguments.iter_mut().for_each(Expr::flatten),
            Shape::Number(_) | Shape::Name(_) | Shape::Element(..) => {}
        }
    }

    pub(crate) fn binding(&self) -> u8 {
        match &self.shape {
            Shape::If(_) => binding::IF,
            Shape::Prefix(Unary::Not, _) => binding::NOT,
            Shape::Prefix(..) => binding::MINUS,
            Shape::Number(number) if number.is_negative() => binding::MINUS,
            Shape::In(..) => binding::COMPARISON,
            Shape::Series(_, rest) => rest.first().map_or(binding::IF, |(op, _)| op.binding()),
            _ => binding::ATOM,
        }
    }

    fn write(&self, least: u8, f: &mut Formatter<'_>) -> fmt::Result {
        if self.binding() < least { write!(f, "({self})") } else { self.fmt(f) }
    }

    fn write_series(
        &self,
        first: &Expr,
        rest: &[(Binary, Expr)],
        f: &mut Formatter<'_>,
    ) -> fmt::Result {
        // These need no brackets, but are misread without them.
        let tighter = |operand: &Expr| match (self.binding(), operand.binding()) {
            (binding::COMPARISON, binding::BIT_OR..=binding::BIT_AND) => binding::ATOM,
            (binding::BIT_OR..=binding::SHIFT, _) => binding::MINUS,
            (binding::OR, binding::AND) => binding::ATOM,
            (own, _) => own + 1,
        };
        first.write(tighter(first), f)?;
        let mut before = first;
        for (op, operand) in rest {
            write!(f, " {} ", op.text())?;
            let looks_like_power = *op == Binary::BitXor
                && matches!((&before.shape, &operand.shape), (Shape::Number(_), Shape::Number(_)));
            operand.write(if looks_like_power { u8::MAX } else { tighter(operand) }, f)?;
            before = operand;
        }
        Ok(())
    }
}

fn write_list(items: &[Expr], f: &mut Formatter<'_>) -> fmt::Result {
    let mut items = items.iter();
    items.next().map_or(Ok(()), |first| first.fmt(f))?;
    items.try_for_each(|item| write!(f, ", {item}"))
}

impl Display for Expr {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match &self.shape {
            Shape::Number(number) => write!(f, "{number}"),
            Shape::Name(name) => f.write_str(name),
            Shape::Element(array, index) => write!(f, "{}[{index}]", array.text),
            Shape::Prefix(op, operand) => {
                f.write_str(if *op == Unary::Not { "not " } else { "-" })?;
                operand.write(self.binding(), f)
            }
            Shape::Series(first, rest) => self.write_series(first, rest, f),
            Shape::In(member, domain) => {
                member.write(binding::BIT_OR, f)?;
                write!(f, " in {domain}")
            }
            Shape::If(parts) => write!(f, "if {} then {} else {}", parts[0], parts[1], parts[2]),
            Shape::Call(name, arguments, loops) => {
                write!(f, "{}(", name.text)?;
                write_list(arguments, f)?;
                for Loop { name, domain } in loops {
                    write!(f, " for {} in {domain}", name.text)?;
                }
                f.write_str(")")
            }
        }
    }
}

impl Display for Domain {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Domain::Range { start, end, inclusive } => {
                start.write(binding::BIT_OR, f)?;
                f.write_str(if *inclusive { "..=" } else { ".." })?;
                end.write(binding::BIT_OR, f)
            }
            Domain::Set(members) => {
                f.write_str("{")?;
                write_list(members, f)?;
                f.write_str("}")
            }
            Domain::Named(name) => f.write_str(&name.text),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::syntax::Name;
    use super::*;
    use fastrand::Rng;

    fn name(text: &str) -> Name {
        Name { text: text.into(), ..Name::default() }
    }

    fn random(rng: &mut Rng, depth: u8) -> Expr {
        let (kind, op) =
            (rng.u8(..if depth == 0 { 2 } else { 14 }), *rng.choice(Binary::ALL).unwrap());
        let (number, inclusive) = (rng.u32(..9), rng.bool());
        let mut next = || random(rng, depth - 1);
        Expr::from(match kind {
            0 => Shape::Number(number.into()),
            1 => Shape::Name("n".into()),
            2 => Shape::Element(name("p"), next().into()),
            3 => Shape::Prefix(if inclusive { Unary::Not } else { Unary::Neg }, next().into()),
            4 => Shape::If([next(), next(), next()].into()),
            5 => Shape::In(
                next().into(),
                Domain::Range { start: next(), end: next(), inclusive }.into(),
            ),
            6 => Shape::Call(name("min"), vec![next(), next()], vec![]),
            7 => {
                let domain = Domain::Set(vec![next(), next()]);
                Shape::Call(name("sum"), vec![next()], vec![Loop { name: name("i"), domain }])
            }
            8 if op != Binary::Pow => {
                Shape::Series(next().into(), vec![(op, next()), (op, next())])
            }
            _ => Shape::Series(next().into(), vec![(op, next())]),
        })
    }

    /// The tree without its spans.
    fn outline(expr: &Expr) -> String {
        let text = format!("{expr:?}");
        text.split("Span {").map(|piece| piece.split_once('}').map_or(piece, |p| p.1)).collect()
    }

    #[test]
    fn printing_and_parsing_round_trip() {
        let mut rng = Rng::with_seed(1);
        for _ in 0..5000 {
            let expr = random(&mut rng, 3);
            let text = expr.to_string();
            let parsed = parse_expression(&Source::new("test", &text), &Meter::ample()).unwrap();
            assert_eq!(outline(&parsed), outline(&expr), "{text}");
            assert_eq!(parsed.to_string(), text);
        }
    }
}
