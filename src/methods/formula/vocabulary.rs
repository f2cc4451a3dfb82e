//! The words that formulas are built from: a game's variables, summaries of its arrays, and constants.

use super::Formula;
use crate::Result;
use crate::budget::Meter;
use crate::language::expr::{Array, Domain, Items, Loop};
use crate::language::model::Extent;
use crate::language::operator::{Binary, Fold, Unary};
use crate::language::{Constants, Expr, Rules};

/// The elements of an array that are words by themselves.
const MOST_ELEMENTS: usize = 8;

#[derive(Clone)]
pub(super) struct Vocabulary {
    pub(super) words: Vec<Formula>,
    /// Each with its size.
    pub(super) constants: Vec<(i32, usize)>,
    /// Whether it keeps to what automata can express.
    pub(super) is_provable: bool,
}

/// What a formula may speak of.
#[derive(Clone, Copy)]
pub(super) struct Subject {
    /// Only words that mean something for every length of the `p[]` array.
    pub(super) any_length: bool,
    /// The variables with starting values too.
    pub(super) whole_state: bool,
}

fn word(expr: Expr, size: usize) -> Formula {
    Formula { size, expr }
}

fn with(expr: Expr, op: Binary, constant: i64) -> Expr {
    Expr::binary(op, expr, Expr::number(constant))
}

/// Expressions about one array.
#[derive(Clone, Copy)]
struct ArrayTerms(Array);

impl ArrayTerms {
    fn whole(self, fold: Fold) -> Expr {
        Expr::Fold(fold, Items::Array(self.0))
    }

    fn at(self, index: Expr) -> Expr {
        Expr::Element(self.0, index.into())
    }

    /// A fold of `body` over the indices. The body is inside one loop, so `body` has local 0 for its index.
    fn each(self, fold: Fold, body: Expr) -> Expr {
        let domain = Domain::below(Expr::number(0), self.whole(Fold::Len));
        Expr::Fold(fold, Items::Each(body.into(), vec![Loop { local: 0, domain }]))
    }

    fn summaries(self) -> Vec<Formula> {
        use Binary::*;
        let index = || Expr::Local(0);
        let element = || self.at(index());
        let count = |condition| self.each(Fold::Count, condition);
        let sum = |body| self.each(Fold::Sum, body);
        let xor = |body| self.each(Fold::Xor, body);
        vec![
            word(self.whole(Fold::Xor), 1),
            word(self.whole(Fold::Sum), 1),
            word(self.whole(Fold::Max), 1),
            word(self.whole(Fold::Min), 1),
            word(self.whole(Fold::Gcd), 3),
            word(count(with(element(), Gt, 0)), 3),
            word(count(with(element(), Eq, 1)), 3),
            word(count(with(element(), Gt, 1)), 3),
            word(count(Expr::binary(Eq, element(), self.whole(Fold::Min))), 3),
            word(count(Expr::binary(Eq, element(), self.whole(Fold::Max))), 4),
            word(sum(with(element(), Mod, 2)), 3),
            word(sum(with(element(), Div, 2)), 4),
            word(sum(Expr::binary(Mul, index(), element())), 4),
            word(xor(with(element(), Add, 1)), 4),
            word(xor(with(element(), Div, 2)), 4),
            word(xor(with(element(), Mod, 3)), 4),
            word(xor(with(element(), Mod, 4)), 4),
            word(xor(Expr::unary(Unary::Lowbit, element())), 4),
            word(xor(Expr::unary(Unary::TrailingZeros, element())), 4),
            word(xor(Expr::binary(Mul, with(index(), Mod, 2), element())), 4),
            word(xor(Expr::binary(Mul, with(with(index(), Add, 1), Mod, 2), element())), 5),
        ]
    }
}

impl Vocabulary {
    /// `hint` is a number that the values suggest, such as their period.
    pub(super) fn new(
        rules: &Rules,
        subject: Subject,
        hint: Option<usize>,
        meter: &Meter,
    ) -> Result<Self> {
        let variables = rules
            .variables
            .iter()
            .enumerate()
            .filter(|(_, variable)| subject.whole_state || variable.is_given());
        let (arrays, scalars): (Vec<_>, Vec<_>) =
            variables.partition(|(_, variable)| variable.is_array());
        let scalars: Vec<Expr> =
            scalars.into_iter().map(|(index, _)| Expr::Variable(index)).collect();
        let mut words: Vec<_> = scalars.iter().map(|scalar| word(scalar.clone(), 1)).collect();
        if scalars.len() > 2 {
            let of_all = |fold| word(Expr::Fold(fold, Items::List(scalars.clone())), 3);
            words.extend([Fold::Xor, Fold::Sum, Fold::Min, Fold::Max].map(of_all));
        }
        for (index, variable) in arrays {
            let about = ArrayTerms(rules.array(index));
            let length = rules.layout.slots(index).len();
            if variable.extent == Extent::Free && (subject.any_length || !variable.is_given()) {
                words.extend(about.summaries());
                let last = with(about.whole(Fold::Len), Binary::Sub, 1);
                words.extend([
                    word(about.whole(Fold::Len), 1),
                    word(about.at(Expr::number(0)), 2),
                    word(about.at(last), 3),
                ]);
            } else if length > 0 {
                let size = if length <= 3 { 1 } else { 2 };
                words.extend(
                    (0..length.min(MOST_ELEMENTS))
                        .map(|at| word(about.at(Expr::Const(at.into())), size)),
                );
                words.extend(about.summaries());
            }
            for scalar in scalars.iter().take(2) {
                let remainder = Expr::binary(
                    Binary::Mod,
                    about.at(Expr::Local(0)),
                    with(scalar.clone(), Binary::Add, 1),
                );
                words.push(word(about.each(Fold::Xor, remainder), 4));
            }
        }
        Ok(Self { words, constants: constants(rules, hint, meter)?, is_provable: false })
    }

    /// The same without what automata cannot express.
    pub(super) fn provable(&self) -> Self {
        let is_opaque = |expr: &Expr| match expr {
            Expr::Fold(Fold::Gcd, _) | Expr::Unary(Unary::TrailingZeros, _) => true,
            Expr::Binary(Binary::Mod, both) => !both[1].is_closed(),
            _ => false,
        };
        let words =
            self.words.iter().filter(|word| !word.expr.contains(&is_opaque)).cloned().collect();
        Self { words, constants: self.constants.clone(), is_provable: true }
    }
}

/// Small numbers, and those that the rules suggest: their own, each plus one, and the least plus the greatest.
fn constants(rules: &Rules, hint: Option<usize>, meter: &Meter) -> Result<Vec<(i32, usize)>> {
    let of_rules = Constants::of_rules(rules, meter)?.0;
    let of_rules: Vec<i32> = of_rules
        .iter()
        .filter_map(|constant| constant.try_into().ok())
        .filter(|constant| (1..1 << 20).contains(constant))
        .collect();
    let mut all = Vec::new();
    if let Some(hint @ 4..) = hint.and_then(|hint| i32::try_from(hint).ok()) {
        all.push((hint, 1));
    }
    all.extend([(0, 1), (1, 1), (2, 1), (3, 1), (4, 2)]);
    all.extend(of_rules.iter().rev().take(4).flat_map(|&value| [(value, 2), (value + 1, 2)]));
    if let (Some(least), Some(greatest)) = (of_rules.first(), of_rules.last()) {
        all.push((least + greatest, 2));
    }
    all.extend((5..=12).map(|constant| (constant, 3)));
    Ok(all)
}
