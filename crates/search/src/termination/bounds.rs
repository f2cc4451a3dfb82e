//! What the form of an atom shows about its value.

use super::facts::{Facts, length, minus, occurrences, of_member, plus};
use rules::expr::{Array, Domain, Expr, Items, List, Loop};
use rules::operator::{Binary, Fold, Unary};

/// The `v` of `y OP v` or `v OP y`, where `y` is the variable of a loop and `v` does not depend on it.
fn compared_with<'a>(condition: &'a Expr, op: Binary, each: &Loop) -> Option<&'a Expr> {
    let Expr::Binary(written, both) = condition else { return None };
    let variable = Expr::Local(each.local);
    let other = if both[0] == variable { &both[1] } else { &both[0] };
    (*written == op && both.contains(&variable) && !other.reads_local(|local| local >= each.local))
        .then_some(other)
}

impl Facts<'_> {
    /// The list that a name stands for.
    pub(super) fn unnamed<'e>(&'e self, list: &'e Expr) -> &'e Expr {
        match list.as_whole() {
            Some(Array::Named(local)) => {
                self.choices[local].named_value().map_or(list, |named| self.unnamed(named))
            }
            _ => list,
        }
    }

    /// Another expression with the same value, of which more is linear.
    pub(super) fn expanded(&self, atom: &Expr) -> Option<Expr> {
        match atom {
            Expr::Local(local) => self.choices.get(*local)?.named_value().cloned(),
            Expr::Fold(Fold::Len, items) => self.expanded_length(&items.clone().into_list()),
            Expr::Fold(Fold::Count, Items::Each(condition, loops)) => match &loops[..] {
                [each @ Loop { domain: Domain::List(list), .. }] => {
                    Some(occurrences(compared_with(condition, Binary::Eq, each)?, list))
                }
                _ => None,
            },
            Expr::Binary(op @ (Binary::BitOr | Binary::BitXor), both) => {
                let [a, b] = &**both;
                self.with_bit(*op, a, b).or_else(|| self.with_bit(*op, b, a))
            }
            _ => None,
        }
    }

    /// `set | (1 << x)` or `set ^ (1 << x)` as a sum, where a condition says what that bit is.
    fn with_bit(&self, op: Binary, set: &Expr, bit: &Expr) -> Option<Expr> {
        let Expr::Binary(Binary::Shl, shift) = bit else { return None };
        let of = |op, left: &Expr, right: &Expr| Expr::binary(op, left.clone(), right.clone());
        let (one, shifted) = (Expr::number(1), of(Binary::Shr, set, &shift[1]));
        let tests = [
            of(Binary::BitAnd, set, bit),
            of(Binary::BitAnd, &shifted, &one),
            of(Binary::Mod, &shifted, &Expr::number(2)),
        ];
        let is_tested = |test: &&Expr| {
            self.conditions.iter().any(|known| known.contains(&|part| part == *test))
        };
        let test = tests.iter().find(is_tested).filter(|_| shift[0] == one)?;
        if self.is_natural(&Expr::unary(Unary::Neg, test.clone())) {
            return Some(of(Binary::Add, set, bit));
        }
        (op == Binary::BitXor && self.is_at_least(test, 1)).then(|| minus(set, bit))
    }

    fn expanded_length(&self, list: &Expr) -> Option<Expr> {
        if self.unnamed(list) != list {
            return Some(length(self.unnamed(list)));
        }
        if let Expr::If(parts) = list {
            return Some(Expr::If([parts[0].clone(), length(&parts[1]), length(&parts[2])].into()));
        }
        match list.as_list()? {
            List::Of(Items::List(items)) => Some(Expr::Const(items.len().into())),
            List::Of(Items::Each(_, loops)) if loops.len() == 1 => self.turns(&loops[0].domain),
            List::Join(lists) => {
                Some(Expr::Fold(Fold::Sum, Items::List(lists.iter().map(length).collect())))
            }
            List::Sorted(list) | List::Reversed(list) => Some(length(list)),
            List::Slice { .. } => self.ends(list).map(|(_, start, end)| minus(&end, &start)),
            List::Of(_) | List::View(..) => None,
        }
    }

    /// The list that a slice is of, and its two ends, if neither is clamped.
    pub(super) fn ends<'e>(&self, slice: &'e Expr) -> Option<(&'e Expr, Expr, Expr)> {
        let List::Slice { list, start, end } = slice.as_list()? else { return None };
        let start = start.clone().unwrap_or(Expr::number(0));
        let end = end.clone().unwrap_or_else(|| length(list));
        let gaps = [start.clone(), minus(&end, &start), minus(&length(list), &end)];
        gaps.iter().all(|gap| self.is_natural(gap)).then_some((list, start, end))
    }

    /// How many turns a loop has.
    fn turns(&self, domain: &Domain) -> Option<Expr> {
        match domain {
            Domain::Range(first, last) => {
                Some(plus(&minus(last, first), 1)).filter(|count| self.is_natural(count))
            }
            Domain::List(list) => Some(length(list)),
            _ => None,
        }
    }

    /// The most elements that a list with one loop and a filter has.
    fn most_kept(&self, each: &Loop, filter: &Expr) -> Option<Expr> {
        let turns = self.turns(&each.domain)?;
        let left_out = filter.conjuncts().iter().find_map(|condition| {
            let value = compared_with(condition, Binary::Ne, each)?;
            match &each.domain {
                Domain::List(list) => Some(occurrences(value, list)),
                range => of_member(value, range)
                    .iter()
                    .all(|gap| self.is_natural(gap))
                    .then(|| Expr::number(1)),
            }
        });
        Some(minus(&turns, &left_out.unwrap_or(Expr::number(0))))
    }

    /// Expressions with the atom in them that are not negative.
    pub(super) fn bounds(&self, atom: &Expr) -> Vec<Expr> {
        let (mut least, mut most) = (Vec::new(), Vec::new());
        let zero = Expr::number(0);
        match atom {
            Expr::Element(Array::State { variable, .. }, _) => {
                least.push(zero);
                if self.rules.variables[*variable].is_word {
                    most.push(Expr::Const((self.rules.alphabet.len() - 1).into()));
                }
            }
            Expr::Variable(_) | Expr::Fold(Fold::Count | Fold::Gcd, _) => least.push(zero),
            Expr::Fold(_, Items::Array(Array::State { .. })) => least.push(zero),
            Expr::Unary(op, _) if op.is_never_negative() => least.push(zero),
            Expr::Fold(Fold::Len, items) => {
                least.push(zero);
                most.extend(self.most_elements(items));
            }
            Expr::Fold(Fold::Min, Items::List(items)) => most.extend_from_slice(items),
            Expr::Fold(Fold::Max, Items::List(items)) => least.extend_from_slice(items),
            Expr::Binary(op, both) => return self.bounds_of_binary(atom, *op, both),
            _ => {}
        }
        let above = least.iter().map(|least| minus(atom, least));
        above.chain(most.iter().map(|most| minus(most, atom))).collect()
    }

    fn most_elements(&self, items: &Items) -> Option<Expr> {
        match items {
            Items::Each(_, loops) => match &loops[..] {
                [each, Loop { domain: Domain::When(filter), .. }] => self.most_kept(each, filter),
                _ => None,
            },
            Items::Elements(slice) => match slice.as_list()? {
                List::Slice { list, .. } => Some(length(list)),
                _ => None,
            },
            _ => None,
        }
    }

    fn bounds_of_binary(&self, atom: &Expr, op: Binary, [a, b]: &[Expr; 2]) -> Vec<Expr> {
        let twice = |expr: &Expr| Expr::binary(Binary::Mul, Expr::number(2), expr.clone());
        if !self.is_natural(a) || !self.is_natural(b) {
            return Vec::new();
        }
        let mut bounds = vec![atom.clone()];
        match op {
            Binary::Div if self.is_at_least(b, 2) => bounds.push(minus(a, &twice(atom))),
            Binary::Shr if self.is_at_least(b, 1) => bounds.push(minus(a, &twice(atom))),
            Binary::Div | Binary::Shr => bounds.push(minus(a, atom)),
            Binary::Mod => bounds.extend([minus(a, atom), minus(&plus(b, -1), atom)]),
            Binary::BitAnd => bounds.extend([minus(a, atom), minus(b, atom)]),
            Binary::BitOr => bounds.extend([minus(atom, a), minus(atom, b)]),
            Binary::Shl => bounds.push(minus(atom, a)),
            Binary::Pow if self.is_at_least(a, 1) => bounds.push(plus(atom, -1)),
            Binary::Mul => {
                for (factor, other) in [(a, b), (b, a)] {
                    if self.is_at_least(factor, 2) {
                        bounds.push(minus(atom, &twice(other)));
                    } else if self.is_at_least(factor, 1) {
                        bounds.push(minus(atom, other));
                    }
                }
            }
            _ => {}
        }
        bounds
    }
}
