//! The ways of looking at a list, for folds to run over. Each is an order, perhaps a function of
//! that, and perhaps the reverse of that.

use super::Formula;
use rules::expr::{Domain, Items, List, Loop};
use rules::operator::{Binary, Fold, Unary};
use rules::{Expr, view::View};

/// A word with at most so many letters gets views and patterns for each.
const FEW_LETTERS: i64 = 3;

/// A list whose views are wanted.
pub(super) struct Source {
    pub(super) list: Formula,
    pub(super) is_sorted: bool,
    /// For a word, the size of the alphabet.
    pub(super) letters: Option<i64>,
}

#[derive(Clone)]
pub(super) struct Viewed {
    pub(super) list: Formula,
    /// Whether an earlier view has the same elements, so that only their places are new.
    pub(super) is_reordered: bool,
    /// If its elements are letters, the size of the alphabet.
    pub(super) letters: Option<i64>,
}

fn reversed(list: &Expr) -> Expr {
    Expr::list(List::Reversed(list.clone()))
}

/// For each binary place, how many elements have a 1 there.
fn columns(list: &Expr) -> Expr {
    let digit = Expr::Local(1).join(Binary::Shr, Expr::Local(0)).with(Binary::Mod, 2);
    let each =
        Items::Each(digit.into(), vec![Loop { local: 1, domain: Domain::List(list.clone()) }]);
    let greatest =
        Expr::Fold(Fold::Max, Items::OrElse((list.clone().into_items(), Expr::number(0)).into()));
    let places = Domain::below(Expr::number(0), Expr::unary(Unary::BitLength, greatest));
    Expr::list(List::Of(Expr::Fold(Fold::Sum, each).for_each(places, None)))
}

impl Source {
    pub(super) fn views(&self) -> Vec<Viewed> {
        let mut views = Vec::new();
        let mut add = |list: Expr, size: usize, is_reordered: bool, keeps_letters: bool| {
            let list = Formula::new(list, self.list.size + size);
            views.push(Viewed {
                list,
                is_reordered,
                letters: self.letters.filter(|_| keeps_letters),
            });
        };
        let whole = &self.list.expr;
        let (ascending, sorting) = match self.is_sorted {
            true => (whole.clone(), 0),
            false => (Expr::list(List::Sorted(whole.clone())), 1),
        };
        add(whole.clone(), 0, false, true);
        add(reversed(whole), 1, true, true);
        add(whole.clone().viewed(View::Counts), 1, false, false);
        let distinct = whole.clone().viewed(View::Distinct);
        add(distinct.clone(), 2, false, true);
        let last = whole.clone().folded(Fold::Len).with(Binary::Sub, 1);
        for (start, end) in [(Some(Expr::number(1)), None), (None, Some(last))] {
            add(Expr::list(List::Slice { list: whole.clone(), start, end }), 2, false, true);
        }
        if !self.is_sorted {
            add(whole.clone().viewed(View::Runs), 1, false, false);
            for order in [whole.clone(), reversed(whole)] {
                add(
                    order.viewed(View::Gaps),
                    1 + usize::from(self.letters.is_some()),
                    false,
                    false,
                );
            }
            for value in 0..self.letters.filter(|&letters| letters <= FEW_LETTERS).unwrap_or(2) {
                let runs = List::View(View::RunsOf, vec![whole.clone(), Expr::number(value)]);
                let (runs, size) = (Expr::list(runs), if self.letters.is_some() { 1 } else { 2 });
                add(runs.clone(), size, false, false);
                add(reversed(&Expr::list(List::Sorted(runs))), size + 1, true, false);
            }
            for rest in [0, 1] {
                let is_its_turn = Expr::Local(0).with(Binary::Mod, 2).with(Binary::Eq, rest);
                let indices = Domain::below(Expr::number(0), whole.clone().folded(Fold::Len));
                add(
                    Expr::list(List::Of(
                        whole.clone().at(Expr::Local(0)).for_each(indices, Some(is_its_turn)),
                    )),
                    2,
                    false,
                    true,
                );
            }
        }
        if self.letters.is_some() {
            return views;
        }
        if !self.is_sorted {
            add(ascending.clone(), 1, true, false);
            add(reversed(&ascending), 2, true, false);
        }
        add(columns(whole), 2, false, false);
        add(reversed(&distinct), 3, true, false);
        add(reversed(&whole.clone().viewed(View::Counts)), 3, true, false);
        let from_zero =
            |list: &Expr| Expr::list(List::Join(vec![Expr::constants(&[0.into()]), list.clone()]));
        for (order, size) in [
            (ascending.clone(), 1 + sorting),
            (from_zero(&ascending), 2 + sorting),
            (from_zero(&distinct), 3),
        ] {
            let gaps = order.viewed(View::Gaps);
            add(gaps.clone(), size, false, false);
            add(reversed(&gaps), size + 1, true, false);
        }
        views
    }

    /// Counts over windows: of the places that differ from their mirror image, and of each short word.
    pub(super) fn windows(&self) -> Vec<Formula> {
        let (whole, size) = (&self.list.expr, self.list.size);
        let length = || whole.clone().folded(Fold::Len);
        let count = |test: Expr, end: Expr| {
            Expr::Fold(Fold::Count, test.for_each(Domain::below(Expr::number(0), end), None))
        };
        let at = |offset: i64| whole.clone().at(Expr::Local(0).with(Binary::Add, offset));
        let mirror =
            whole.clone().at(length().with(Binary::Sub, 1).join(Binary::Sub, Expr::Local(0)));
        let unlike_mirror = count(at(0).join(Binary::Ne, mirror), length().with(Binary::Div, 2));
        let mut words = Vec::new();
        if !self.is_sorted {
            words.push(Formula::new(unlike_mirror, size + 3));
        }
        let Some(letters) = self.letters.filter(|&letters| letters <= FEW_LETTERS) else {
            return words;
        };
        for width in [2, 3] {
            for word in 0..letters.pow(width) {
                let letter = |place: u32| {
                    at(place.into()).with(Binary::Eq, word / letters.pow(place) % letters)
                };
                let matches = Expr::all((0..width).map(letter).collect());
                let end = length().with(Binary::Sub, i64::from(width) - 1);
                words.push(Formula::new(count(matches, end), size + width as usize));
            }
        }
        words
    }
}
