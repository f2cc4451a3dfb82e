//! Finds a few numbers that settle the value of a position, such as the counts of odd and of even
//! elements. The game is then treated as one on those.

use super::points::{Point, numbers_at};
use super::vocabulary::Subject;
use base::Result;
use base::budget::Meter;
use rules::expr::{Domain, Items};
use rules::operator::{Binary, Fold};
use rules::{Expr, Rules};
use rustc_hash::FxHashMap;

/// A word with at most so many letters may be settled by the count of each.
const MOST_LETTERS: usize = 4;
/// On average, so many points must share their numbers.
const LEAST_SHARED: usize = 3;

/// The first list of numbers, among some plain ones, at which no two points differ in value.
pub(super) fn reduction(
    rules: &Rules,
    subject: Subject,
    points: &[Point],
    meter: &Meter,
) -> Result<Option<Vec<Expr>>> {
    let candidates = match (subject.numbers(rules), rules.free_array()) {
        (Some(numbers), _) => of_pair(&numbers),
        (None, Some(array)) if !subject.whole_state => {
            let scalars = rules
                .given_variables()
                .filter(|(_, it)| !it.is_array())
                .map(|(index, _)| Expr::Variable(index));
            let scalars: Vec<_> = scalars.collect();
            of_array(rules, array)
                .into_iter()
                .map(|counts| [counts, scalars.clone()].concat())
                .collect()
        }
        _ => Vec::new(),
    };
    for numbers in candidates {
        if settles(rules, &numbers, points, meter)? {
            return Ok(Some(numbers));
        }
    }
    Ok(None)
}

fn settles(rules: &Rules, numbers: &[Expr], points: &[Point], meter: &Meter) -> Result<bool> {
    let mut values = FxHashMap::default();
    for point in points {
        let Some(key) = numbers_at(rules, numbers, point, meter)? else { return Ok(false) };
        if *values.entry(key).or_insert(&point.value) != &point.value {
            return Ok(false);
        }
    }
    Ok(LEAST_SHARED * values.len() <= points.len())
}

/// One number that two make.
fn of_pair(numbers: &[Expr]) -> Vec<Vec<Expr>> {
    let [a, b] = numbers else { return Vec::new() };
    let square = |it: &Expr| it.clone().join(Binary::Mul, it.clone());
    let mut each =
        vec![a.clone().join(Binary::Add, b.clone()), a.clone().join(Binary::Mul, b.clone())];
    each.extend(
        [Fold::Min, Fold::Max, Fold::Gcd]
            .map(|fold| Expr::Fold(fold, Items::List(numbers.to_vec()))),
    );
    for (top, bottom) in [(a, b), (b, a)] {
        each.push(top.clone().join(Binary::Div, bottom.clone()));
        each.push(square(top).join(Binary::Div, square(bottom)));
    }
    each.into_iter().map(|number| vec![number]).collect()
}

/// The counts of the classes of some ways to divide elements, and a few folds that go together.
fn of_array(rules: &Rules, array: usize) -> Vec<Vec<Expr>> {
    let whole = Expr::whole(rules.array(array));
    let fold = |fold| whole.clone().folded(fold);
    let element = || whole.clone().at(Expr::Local(0));
    let count = |test: Expr| {
        Expr::Fold(
            Fold::Count,
            test.for_each(Domain::below(Expr::number(0), fold(Fold::Len)), None),
        )
    };
    let classes = |class: Expr, number: usize| {
        (0..number as i64).map(|it| count(class.clone().with(Binary::Eq, it))).collect()
    };
    let mut all: Vec<Vec<Expr>> = Vec::new();
    if rules.variables[array].is_word && rules.alphabet.len() <= MOST_LETTERS {
        return vec![classes(element(), rules.alphabet.len())];
    }
    all.extend([Fold::Sum, Fold::Max].map(|it| vec![fold(it), fold(Fold::Len)]));
    all.push(vec![fold(Fold::Sum), fold(Fold::Max)]);
    all.extend(
        (2..=4).map(|modulus| classes(element().with(Binary::Mod, modulus as i64), modulus)),
    );
    let [ones, larger] =
        [Binary::Eq, Binary::Gt].map(|relation| count(element().with(relation, 1)));
    all.push(vec![ones.clone(), larger]);
    all.push(vec![ones, fold(Fold::Sum), fold(Fold::Len)]);
    all
}
