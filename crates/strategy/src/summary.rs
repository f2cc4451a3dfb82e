//! The summary of a real array, from which the state of any window follows in a few steps.

use base::budget::Meter;
use base::error::Recover;
use base::{Int, Result};
use kernel::{Join, Window};
use rules::{Env, Expr, Layout};

/// A window takes out at most two elements, so one of three extremes is left.
const EXTREMES_KEPT: usize = 3;

pub(super) struct Summary {
    elements: Vec<Int>,
    /// A state of the window that has no elements, and no rest, yet.
    base: Vec<Int>,
    /// By total: the share of each element.
    shares: Vec<Vec<Int>>,
    /// By total: its most extreme shares but 0, from the outermost on, each with how often it occurs.
    extremes: Vec<Vec<(Int, usize)>>,
}

fn extremes_of(join: Join, shares: &[Int]) -> Vec<(Int, usize)> {
    let mut kept: Vec<(Int, usize)> = Vec::new();
    for share in
        shares.iter().filter(|it| !it.is_zero() && matches!(join, Join::Greatest | Join::Least))
    {
        let place =
            kept.partition_point(
                |(held, _)| if join == Join::Least { held < share } else { held > share },
            );
        match kept.get_mut(place) {
            Some((held, count)) if held == share => *count += 1,
            _ => kept.insert(place, (share.clone(), 1)),
        }
        kept.truncate(EXTREMES_KEPT);
    }
    kept
}

impl Summary {
    pub(super) fn new(
        window: &Window,
        layout: &Layout,
        state: &[Int],
        meter: &Meter,
    ) -> Result<Self> {
        let places = window.places;
        let [array, variables] = places.elements;
        let elements = state[layout.slots(array)].to_vec();
        let mut base = vec![Int::ZERO; window.rules.width];
        for variable in (0..variables).filter(|&variable| variable != array) {
            base[variable] = state[layout.first_slot(variable)].clone();
        }
        base[places.length] = elements.len().into();

        let (mut env, mut shares) = (Env::at(&window.rules, &base), Vec::new());
        for total in &window.totals {
            let share = total.share(places, &Expr::Local(0), &Expr::Local(1));
            let share_of = |(index, element): (usize, &Int)| {
                env.set_local(0, index.into());
                env.set_local(1, element.clone());
                meter.tick(2).and_then(|()| env.value(&share, meter))
            };
            shares.push(elements.iter().enumerate().map(share_of).collect::<Result<Vec<_>>>()?);
        }
        let extremes = window
            .totals
            .iter()
            .zip(&shares)
            .map(|(it, shares)| extremes_of(it.join, shares))
            .collect();
        let mut summary = Self { elements, base, shares, extremes };
        for (at, total) in window.totals.iter().enumerate() {
            let shares = summary.shares[at].iter();
            summary.base[places.whole(at)] = match total.join {
                Join::Sum => Int::total(shares),
                Join::Xor => shares.fold(Int::ZERO, |sum, share| &sum ^ share),
                _ => summary.without(window, at, &[]),
            };
        }
        Ok(summary)
    }

    pub(super) fn length(&self) -> usize {
        self.elements.len()
    }

    /// A total over the elements at all but some indices.
    fn without(&self, window: &Window, total: usize, indices: &[usize]) -> Int {
        let taken = || indices.iter().map(|&index| &self.shares[total][index]);
        let left = |extreme: usize| {
            let remaining = |(held, count): &(Int, usize)| {
                (held.clone(), count - taken().filter(|it| *it == held).count())
            };
            self.extremes[extreme]
                .iter()
                .map(remaining)
                .find(|(_, count)| *count > 0)
                .unwrap_or_default()
        };
        let whole = || self.base[window.places.whole(total)].clone();
        match window.totals[total].join {
            Join::Sum => taken().fold(whole(), |sum, share| &sum - share),
            Join::Xor => taken().fold(whole(), |sum, share| &sum ^ share),
            Join::Greatest | Join::Least => left(total).0,
            Join::Ties(extreme) => left(extreme).1.into(),
        }
    }

    /// The case and the state of the window for a kind of move whose first choice is `first`.
    pub(super) fn window_at(
        &self,
        window: &Window,
        kind: usize,
        first: usize,
        meter: &Meter,
    ) -> Result<Option<(usize, Vec<Int>)>> {
        let mut env = Env::at(&window.rules, &self.base);
        env.set_local(0, first.into());
        let (mut touched, mut placement) = (Vec::new(), Vec::new());
        for index in &window.indices[kind] {
            // The proof shows that no move gets as far as an index that fails.
            let Some(index) = env.value(index, meter).unless_faulty()? else { return Ok(None) };
            let index = index.index().filter(|&index| index < self.length());
            touched.extend(index.filter(|index| !touched.contains(index)));
            placement.push(touched.iter().position(|&it| Some(it) == index));
        }
        let (places, mut state) = (window.places, self.base.clone());
        for (place, &index) in touched.iter().enumerate() {
            state[places.indices[place]] = index.into();
            state[places.elements[place]] = self.elements[index].clone();
        }
        for total in 0..window.totals.len() {
            state[places.rest(total)] = self.without(window, total, &touched);
        }
        let case = window.cases.iter().position(|it| it.kind == kind && it.placement == placement);
        Ok(case.map(|case| (case, state)))
    }
}
