//! Writes expressions out with some choices known, and with their loops unrolled.
//!
//! `None` means that this cannot be done. It also stands for a spent budget, so the caller must
//! ask the meter before it draws any conclusion.

use base::Int;
use base::budget::Meter;
use rules::expr::{Array, Domain, Expr, Items, Loop};
use rules::model::Rules;
use rules::operator::Fold;
use rules::{Env, element_at};

/// The most members of a domain that are listed.
const MOST_MEMBERS: usize = 512;
/// The most turns of loops, and the most nodes of expressions, that one unroller writes out.
const MOST_TURNS: usize = 20_000;
const MOST_NODES: usize = 100_000;
const STEPS_PER_NODE: usize = 16;

#[derive(Clone)]
pub(super) struct Unroller<'a> {
    rules: &'a Rules,
    meter: &'a Meter,
    /// By local, the values of the choices and loop variables that are known.
    known: Vec<(usize, Int)>,
    /// By local, the indices and values of each array choice.
    arrays: Vec<(usize, Vec<(Int, Int)>)>,
    /// Every number that has been chosen, in order.
    pub(super) picks: Vec<Int>,
    turns: usize,
    nodes: usize,
}

impl<'a> Unroller<'a> {
    pub(super) fn new(rules: &'a Rules, meter: &'a Meter) -> Self {
        Self {
            rules,
            meter,
            known: Vec::new(),
            arrays: Vec::new(),
            picks: Vec::new(),
            turns: 0,
            nodes: 0,
        }
    }

    pub(super) fn start_array(&mut self, local: usize) {
        self.arrays.push((local, Vec::new()));
    }

    /// Fixes a choice. If it is the array choice that was started last, fixes its next element.
    pub(super) fn choose(&mut self, local: usize, value: &Int) {
        self.picks.push(value.clone());
        match self.arrays.last_mut() {
            Some((bound_local, elements)) if *bound_local == local => {
                elements.push((elements.len().into(), value.clone()));
            }
            _ => self.known.push((local, value.clone())),
        }
    }

    pub(super) fn constant(&mut self, expr: &Expr) -> Option<Int> {
        match self.unroll(expr)? {
            Expr::Const(constant) => Some(constant),
            _ => None,
        }
    }

    /// An unrolled expression that is never an error.
    pub(super) fn infallible(&mut self, expr: &Expr) -> Option<Expr> {
        self.unroll(expr).filter(|expr| !expr.may_fail())
    }

    pub(super) fn members(&mut self, domain: &Domain) -> Option<Vec<Int>> {
        let members: Vec<Int> = match domain {
            Domain::Constants(members) => members.iter().take(MOST_MEMBERS + 1).cloned().collect(),
            Domain::Range(first, last) => {
                let first = self.constant(first)?.small()?;
                let last = self.constant(last)?.small()?;
                (first..=last).take(MOST_MEMBERS + 1).map(Int::of).collect()
            }
            Domain::When(filter) => match self.unroll(filter)? {
                Expr::Truth(holds) => vec![Int::ONE; holds.into()],
                _ => return None,
            },
            Domain::Set(_) | Domain::List(_) => return None,
        };
        self.meter.tick(members.len()).ok()?;
        (members.len() <= MOST_MEMBERS).then_some(members)
    }

    /// Runs `body` for each turn of the loops.
    pub(super) fn each(
        &mut self,
        loops: &[Loop],
        body: &mut dyn FnMut(&mut Self) -> Option<()>,
    ) -> Option<()> {
        let Some((outer, inner)) = loops.split_first() else { return body(self) };
        for member in self.members(&outer.domain)? {
            self.turns += 1;
            if self.turns > MOST_TURNS {
                return None;
            }
            self.known.push((outer.local, member));
            self.each(inner, body)?;
            self.known.pop();
        }
        Some(())
    }

    fn pay_for_nodes(&mut self, count: usize) -> Option<()> {
        self.nodes += count;
        if self.nodes > MOST_NODES {
            return None;
        }
        self.meter.tick(STEPS_PER_NODE * count).ok()
    }

    fn unroll(&mut self, expr: &Expr) -> Option<Expr> {
        self.pay_for_nodes(1)?;
        let unrolled = match expr {
            Expr::Const(_) | Expr::Truth(_) | Expr::Variable(_) => return Some(expr.clone()),
            Expr::Local(local) => {
                return Some(
                    match self.known.iter().rfind(|(bound_local, _)| bound_local == local) {
                        Some((_, value)) => Expr::Const(value.clone()),
                        None => expr.clone(),
                    },
                );
            }
            Expr::Element(array, index) => {
                let index = self.constant(index)?;
                return self.element(*array, &index);
            }
            Expr::Unary(op, operand) => Expr::Unary(*op, self.unroll(operand)?.into()),
            Expr::Binary(op, both) => {
                Expr::binary(*op, self.unroll(&both[0])?, self.unroll(&both[1])?)
            }
            Expr::Chain(first, links) => {
                let first = self.unroll(first)?;
                let links = links.iter().map(|(op, right)| Some((*op, self.unroll(right)?)));
                Expr::Chain(first.into(), links.collect::<Option<_>>()?)
            }
            Expr::In(member, domain) => {
                let member = self.unroll(member)?;
                let members = self.members(domain)?;
                self.pay_for_nodes(members.len())?;
                Expr::In(member.into(), Domain::Constants(members.into()).into())
            }
            Expr::If(parts) => {
                let [condition, then, otherwise] = &**parts;
                match self.unroll(condition)? {
                    Expr::Truth(holds) => return self.unroll(if holds { then } else { otherwise }),
                    open => Expr::If([open, self.unroll(then)?, self.unroll(otherwise)?].into()),
                }
            }
            Expr::Fold(Fold::Len, Items::Array(array)) => Expr::Const(self.length(*array)?.into()),
            Expr::Fold(fold, items) => Expr::Fold(*fold, Items::List(self.items(items)?)),
            Expr::Index(_) | Expr::List(_) | Expr::Call(..) | Expr::Recur(..) => return None,
        };
        if !unrolled.is_closed() {
            return Some(unrolled);
        }
        let value = Env::default().value(&unrolled, self.meter).ok()?;
        Some(Expr::constant(value, unrolled.kind()))
    }

    fn items(&mut self, items: &Items) -> Option<Vec<Expr>> {
        match items {
            Items::List(items) => items.iter().map(|item| self.unroll(item)).collect(),
            Items::Each(item, loops) => {
                let mut all = Vec::new();
                self.each(loops, &mut |this| {
                    all.push(this.unroll(item)?);
                    Some(())
                })?;
                Some(all)
            }
            Items::Array(array) => {
                let length = self.length(*array)?;
                self.pay_for_nodes(length)?;
                (0..length).map(|index| self.element(*array, &index.into())).collect()
            }
            Items::Elements(_) | Items::OrElse(_) => None,
        }
    }

    fn chosen(&self, local: usize) -> Option<&[(Int, Int)]> {
        let (_, elements) = self.arrays.iter().find(|(bound_local, _)| *bound_local == local)?;
        Some(elements)
    }

    fn length(&self, array: Array) -> Option<usize> {
        Some(match array {
            Array::State { variable, .. } => self.rules.layout.slots(variable).len(),
            Array::Chosen(local) => self.chosen(local)?.len(),
            Array::Named(_) => return None,
        })
    }

    fn element(&self, array: Array, index: &Int) -> Option<Expr> {
        Some(match array {
            Array::State { variable, .. } => {
                self.rules.reading(self.rules.layout.slots(variable).nth(index.index()?)?)
            }
            Array::Chosen(local) => Expr::Const(element_at(self.chosen(local)?, index)?.clone()),
            Array::Named(_) => return None,
        })
    }
}
