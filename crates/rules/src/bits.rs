//! Sets that are held in the bits of a number.

use super::expr::{Array, Domain, Expr, Items, List, Loop};
use super::model::{Choice, Clause, Extent, Move, Rules};
use super::operator::{Binary, Fold, Unary};
use base::{Int, Result};

/// `(set >> bit) & 1 == 0`, `set & (1 << bit) != 0` and their like.
pub struct BitTest<'a> {
    pub set: &'a Expr,
    pub bit: &'a Expr,
    pub holds_if_clear: bool,
}

impl<'a> BitTest<'a> {
    pub fn of(condition: &'a Expr) -> Option<Self> {
        if let Expr::Unary(Unary::Not, denied) = condition {
            return Self::of(denied)
                .map(|test| Self { holds_if_clear: !test.holds_if_clear, ..test });
        }
        let Expr::Binary(op @ (Binary::Eq | Binary::Ne), sides) = condition else { return None };
        let [Expr::Binary(Binary::BitAnd, masked), right] = &**sides else { return None };
        let (zero, one) = (Expr::number(0), Expr::number(1));
        let (set, bit) = match &**masked {
            [Expr::Binary(Binary::Shr, shift), mask]
                if *mask == one && (*right == zero || *right == one) =>
            {
                (&shift[0], &shift[1])
            }
            [set, Expr::Binary(Binary::Shl, shift)] if shift[0] == one && *right == zero => {
                (set, &shift[1])
            }
            _ => return None,
        };
        Some(Self { set, bit, holds_if_clear: (*op == Binary::Eq) == (*right == zero) })
    }
}

fn bit(place: &Expr) -> Expr {
    Expr::binary(Binary::Shl, Expr::number(1), place.clone())
}

/// Rewrites one array, which never holds a number twice, as a number.
struct Packing {
    variable: usize,
    list: Expr,
}

impl Packing {
    fn has(&self, member: &Expr) -> Expr {
        let shifted = Expr::binary(Binary::Shr, Expr::Variable(self.variable), member.clone());
        Expr::binary(
            Binary::Eq,
            Expr::binary(Binary::BitAnd, shifted, Expr::number(1)),
            Expr::number(1),
        )
    }

    /// `None` if it looks at the array in any way but for membership and length.
    fn expr(&self, expr: &Expr, choices: &[Choice]) -> Option<Expr> {
        let packed = expr.replace(&|part| match part {
            Expr::In(member, domain)
                if **domain == Domain::List(self.list.clone())
                    && self.is_natural(member, choices) =>
            {
                Some(self.has(member))
            }
            Expr::Fold(Fold::Len, items) if items.clone().into_list() == self.list => {
                Some(Expr::unary(Unary::Popcount, Expr::Variable(self.variable)))
            }
            _ => None,
        });
        let reads_list = |part: &Expr| matches!(part.array(), Some(Array::State { variable, .. }) if variable == self.variable);
        (!packed.contains(&reads_list)).then_some(packed)
    }

    fn is_natural(&self, expr: &Expr, choices: &[Choice]) -> bool {
        let Expr::Local(local) = expr else { return expr.as_constant() >= Some(Int::ZERO) };
        match choices.get(*local).map(|choice| &choice.domain) {
            Some(Domain::Range(first, _)) => first.as_constant() >= Some(Int::ZERO),
            Some(Domain::Constants(members)) => members.first() >= Some(&Int::ZERO),
            domain => domain == Some(&Domain::List(self.list.clone())),
        }
    }

    /// For `[]` and `[x for x in a..=b]`.
    fn start(&self, list: &Expr) -> Option<Expr> {
        match list.as_list()? {
            List::Of(Items::List(items)) if items.is_empty() => Some(Expr::number(0)),
            List::Of(Items::Each(item, loops)) => match &loops[..] {
                [Loop { local, domain: Domain::Range(first, _) }]
                    if **item == Expr::Local(*local) && self.is_natural(first, &[]) =>
                {
                    Some(Expr::Fold(Fold::Xor, Items::Each(bit(item).into(), loops.clone())))
                }
                _ => None,
            },
            _ => None,
        }
    }

    /// The number that a new list adds to the array or takes from it, and whether it adds it.
    fn change<'e>(&self, list: &'e Expr) -> Option<(&'e Expr, bool)> {
        match list.as_list()? {
            List::Join(lists) => match (&lists[0], lists.get(1..)?) {
                (old, [new]) if *old == self.list => match new.as_list()? {
                    List::Of(Items::List(added)) if added.len() == 1 => Some((&added[0], true)),
                    _ => None,
                },
                _ => None,
            },
            List::Of(Items::Each(item, loops)) => match &loops[..] {
                [
                    Loop { local, domain: Domain::List(old) },
                    Loop { domain: Domain::When(Expr::Binary(Binary::Ne, sides)), .. },
                ] if *old == self.list && **item == Expr::Local(*local) => {
                    let at = sides.iter().position(|side| side == &**item)?;
                    Some((&sides[1 - at], false))
                }
                _ => None,
            },
            _ => None,
        }
    }

    fn kind_of_move(&self, written: &Move) -> Option<Move> {
        let choices = &written.choices;
        let mut kind = written.clone();
        let mut conditions = Vec::new();
        for (at, choice) in kind.choices.iter_mut().enumerate() {
            if choice.domain == Domain::List(self.list.clone())
                && at + 1 == choices.len()
                && choice.elements.is_none()
            {
                choice.domain = Domain::below(
                    Expr::number(0),
                    Expr::unary(Unary::BitLength, Expr::Variable(self.variable)),
                );
                conditions.push(self.has(&Expr::Local(choice.local)));
            }
        }
        for condition in written.guard.iter().flat_map(|guard| guard.expr.conjuncts()) {
            conditions.push(self.expr(condition, choices)?);
        }
        for assignment in kind.parts.iter_mut().flat_map(|part| &mut part.assignments) {
            if assignment.variable != self.variable {
                assignment.value = self.expr(&assignment.value, choices)?;
                continue;
            }
            // A condition must show that the bit changes.
            let (member, is_added) =
                self.change(&assignment.value).filter(|_| assignment.index.is_none())?;
            let is_the_test = |test: BitTest| {
                *test.set == Expr::Variable(self.variable)
                    && test.bit == member
                    && test.holds_if_clear == is_added
            };
            conditions.iter().find(|condition| BitTest::of(condition).is_some_and(is_the_test))?;
            assignment.value =
                Expr::binary(Binary::BitXor, Expr::Variable(self.variable), bit(member));
        }
        kind.guard = (!conditions.is_empty())
            .then(|| Clause { expr: Expr::all(conditions), span: kind.span });
        kind.expressions()
            .into_iter()
            .all(|expr| self.expr(expr, &[]).as_ref() == Some(expr))
            .then_some(kind)
    }

    fn rules(&self, rules: &Rules) -> Option<Rules> {
        let clause = |clause: &Clause| {
            Some(Clause { expr: self.expr(&clause.expr, &[])?, span: clause.span })
        };
        let mut variables = rules.variables.to_vec();
        for (index, variable) in variables.iter_mut().enumerate() {
            let Some(start) = &mut variable.start else { continue };
            start.expr = if index == self.variable {
                self.start(&start.expr)?
            } else {
                self.expr(&start.expr, &[])?
            };
        }
        variables[self.variable].extent = Extent::Scalar;
        variables[self.variable].is_sorted = false;
        Some(Rules {
            variables: variables.into(),
            requires: rules.requires.iter().map(clause).collect::<Option<_>>()?,
            stops: rules
                .stops
                .iter()
                .map(|(outcome, stop)| Some((*outcome, clause(stop)?)))
                .collect::<Option<_>>()?,
            moves: rules.moves.iter().map(|kind| self.kind_of_move(kind)).collect::<Option<_>>()?,
            ..rules.clone()
        })
    }
}

impl Rules {
    /// The same game with a number for each array that starts as a set and only gains or loses
    /// members. `None` if there is no such array.
    pub fn with_sets_as_bits(&self) -> Result<Option<Rules>> {
        let mut packed: Option<Rules> = None;
        for (variable, declared) in self.variables.iter().enumerate() {
            if declared.extent == Extent::Free && !declared.is_given() && !declared.is_word {
                let packing = Packing { variable, list: Expr::whole(self.array(variable)) };
                packed = packing.rules(packed.as_ref().unwrap_or(self)).or(packed);
            }
        }
        packed.map(|rules| rules.at_length(self.length.unwrap_or(0))).transpose()
    }

    /// The variables that tell apart the states below any one position. The others do not change,
    /// or follow from a set of bits.
    pub fn memo_key(&self) -> Vec<usize> {
        let changes = |variable: usize| {
            self.moves.iter().flat_map(Move::assignments).any(|each| each.variable == variable)
        };
        let mut telling: Vec<_> =
            (0..self.variables.len()).filter(|&variable| changes(variable)).collect();
        for variable in telling.clone() {
            // Two sets may each follow from the other, and then one must stay.
            if self.follows_from_set(variable, &telling, &changes) {
                telling.retain(|&other| other != variable);
            }
        }
        telling
    }

    /// In a game whose one kind of move turns over bit `x` of one of `sets`, always the same way: whether
    /// it adds to a variable or takes from it an amount that depends only on `x`.
    fn follows_from_set(
        &self,
        variable: usize,
        sets: &[usize],
        changes: &dyn Fn(usize) -> bool,
    ) -> bool {
        let [kind] = &self.moves[..] else { return false };
        let value_of = |variable: usize| {
            let mut assignments = kind.assignments().filter(|each| each.variable == variable);
            assignments
                .next()
                .filter(|only| only.index.is_none() && only.loops.is_empty())
                .map(|only| &only.value)
        };
        let turns_over = |test: &BitTest| {
            let &Expr::Variable(set) = test.set else { return false };
            let other = if test.holds_if_clear {
                [Binary::BitOr, Binary::Add]
            } else {
                [Binary::BitXor, Binary::Sub]
            };
            let new = |op| Expr::binary(op, test.set.clone(), bit(test.bit));
            set != variable
                && sets.contains(&set)
                && other
                    .into_iter()
                    .chain([Binary::BitXor])
                    .any(|op| value_of(set) == Some(&new(op)))
        };
        let conditions = kind.guard.iter().flat_map(|guard| guard.expr.conjuncts());
        let Some(BitTest { bit: x @ &Expr::Local(local), .. }) =
            conditions.filter_map(BitTest::of).find(turns_over)
        else {
            return false;
        };
        let old = Expr::Variable(variable);
        let is_sum = |value: &Expr| {
            matches!(value, Expr::Binary(Binary::Add | Binary::Sub | Binary::BitXor, sides)
            if sides[0] == old && !sides[1].reads_variable(changes) && !sides[1].reads_local(|read| read != local))
        };
        // A bit's place is never negative, so the order of these does not matter either.
        let clamped = Expr::Fold(
            Fold::Max,
            Items::List(vec![Expr::binary(Binary::Sub, old.clone(), x.clone()), Expr::number(0)]),
        );
        !kind.splits() && value_of(variable).is_some_and(|value| is_sum(value) || *value == clamped)
    }
}
