//! Invariant inference: guesses the inductive sets that a proof for every length needs.
//!
//! Each is built up a step at a time. A total that counts or adds would grow for ever, so it is
//! *widened*: replaced by every number that the same few tests cannot tell from it.

use automata::{Automaton, Compiler, Form, Linear, Numeration, Sentence, Track};
use base::budget::Meter;
use base::error::Limit;
use base::{Int, Result};
use kernel::{
    Closure, EveryLength, Invariants, Join, Measure, Objection, Partner, Theorem, Total, Window,
};
use logic::{Encoder, Number, Truth, slot_track, slot_tracks};
use rules::operator::Binary;
use rules::{Constants, Expr, Rules};
use std::sync::Arc;

const MOST_ROUNDS: usize = 40;
const LONGEST_PERIOD: i64 = 12;

/// The tests on a growing total.
#[derive(Clone, Copy)]
struct Widening {
    /// Numbers below this are told apart.
    exact: i64,
    period: i64,
    /// Whether the scan follows all the totals together, or each by itself.
    joins_totals: bool,
    /// With its own total over the whole array, and with the other totals.
    compares_whole: bool,
    compares_totals: bool,
}

/// The theorem for arrays of at least `least_length` elements, or the last objection to it.
pub fn prove_every_length(
    rules: &Rules,
    formula: &Expr,
    least_length: usize,
    meter: &Meter,
) -> Result<Result<Theorem, Objection>> {
    let mut argument = match EveryLength::new(rules, formula, least_length, meter)? {
        Ok(argument) => argument,
        Err(objection) => return Ok(Err(objection)),
    };
    let period = period_of(argument.window());
    let ranking = likely_measures(rules, argument.window(), meter)?;
    let has_pairs = argument.window().cases.iter().any(|case| case.size() == 2);
    let partners = [Partner::Previous, Partner::Greatest];
    let coarsest = Widening {
        exact: 2,
        period,
        joins_totals: false,
        compares_whole: false,
        compares_totals: false,
    };
    let mut objection = None;
    for widening in [
        coarsest,
        Widening { joins_totals: true, ..coarsest },
        Widening { joins_totals: true, compares_totals: true, ..coarsest },
        Widening {
            exact: 4,
            period,
            joins_totals: true,
            compares_whole: true,
            compares_totals: true,
        },
    ] {
        let every_total: Vec<_> = (0..argument.window().totals.len()).collect();
        let Some(summaries) =
            widening.close(&argument.summaries(), argument.window(), &every_total, meter)?
        else {
            continue;
        };
        if let Err(found) = argument.check_summaries(&summaries)? {
            objection = Some(found);
            continue;
        }
        for &partner in &partners[..1 + usize::from(has_pairs)] {
            let prefixes = argument.idle_prefixes(&summaries, partner)?;
            let groups = if widening.joins_totals {
                vec![every_total.clone()]
            } else {
                apart(argument.window())
            };
            let closed = |totals: &Vec<usize>| {
                widening.close(&prefixes, argument.window(), totals, meter).transpose()
            };
            let idle = groups.iter().filter_map(closed).collect::<Result<_>>()?;
            let (summaries, ranking) = (summaries.clone(), ranking.clone());
            match argument.conclude(Invariants { summaries, partner, idle, ranking })? {
                Ok(theorem) => return Ok(Ok(theorem)),
                Err(found) => objection = Some(found),
            }
        }
    }
    objection.map(Err).ok_or_else(|| Limit::AutomatonTooLarge.into())
}

/// Each total but the length by itself. Ties need their extreme.
fn apart(window: &Window) -> Vec<Vec<usize>> {
    let group = |(total, Total { join, .. }): (usize, &Total)| match *join {
        Join::Ties(extreme) => vec![extreme, total],
        _ => vec![total],
    };
    window.totals.iter().enumerate().skip(1).map(group).collect()
}

/// A common multiple of the small numbers that the formula and the rules take remainders by.
fn period_of(window: &Window) -> i64 {
    let mut period = 1;
    for expr in window.rules.expressions_of_play().chain([&window.formula]) {
        expr.walk(&mut |part| {
            let modulus = match part {
                Expr::Binary(Binary::Mod, both) => both[1].as_constant(),
                Expr::Binary(Binary::Divides, both) => both[0].as_constant(),
                Expr::Binary(Binary::BitAnd, both) => {
                    both[1].as_constant().map(|it| &it + &Int::ONE)
                }
                _ => None,
            };
            if let Some(modulus) = modulus.and_then(|it| it.small()).filter(|&it| it > 0) {
                let mut multiples = (period..=LONGEST_PERIOD).step_by(period as usize);
                period = multiples.find(|multiple| multiple % modulus == 0).unwrap_or(period);
            }
        });
    }
    period
}

/// Each total that adds, and each number that moves change, going down or up.
fn likely_measures(rules: &Rules, window: &Window, meter: &Meter) -> Result<Vec<Measure>> {
    let places = window.places;
    let is_changed = |variable: &usize| *variable != places.elements[0] && rules.changes(*variable);
    let numbers: Vec<_> = (0..rules.variables.len()).filter(is_changed).collect();
    // The array's own order comes last, and needs no help unless other numbers change.
    let sums = (0..window.totals.len())
        .filter(|&it| window.totals[it].join == Join::Sum && !numbers.is_empty());
    let ceiling = &Constants::of_rules(rules, meter)?.0.pop_last().unwrap_or_default() + &Int::ONE;
    let mut measures = Vec::new();
    for slot in sums.map(|total| places.whole(total)).chain(numbers.iter().copied()) {
        for (weight, constant) in [(1, Int::ZERO), (-1, ceiling.clone())] {
            let weights =
                (0..window.rules.width).map(|it| if it == slot { weight } else { 0 }).collect();
            measures.push(Measure { weights, constant });
        }
    }
    Ok(measures)
}

impl Widening {
    /// A closed superset on the tracks of the first slots, if one is soon reached. It follows only some totals.
    fn close(
        self,
        closure: &Closure,
        window: &Window,
        followed: &[usize],
        meter: &Meter,
    ) -> Result<Option<Arc<Automaton>>> {
        let mut compiler = Compiler::new(Numeration::BINARY);
        let mut set_on = |tracks: &[Track], sentence: &Sentence| -> Result<Arc<Automaton>> {
            let every_track = Automaton::everything(Numeration::BINARY, tracks.to_vec(), meter)?;
            let set = compiler.compile(sentence, meter)?.and(&every_track, meter)?;
            Ok(set.moved_to(&slot_tracks(tracks.len())).ok_or(Limit::NoRelation)?.into())
        };
        // The numbers before widening take the `next` tracks of the growing totals.
        let grows = |total: &usize| matches!(window.totals[*total].join, Join::Sum | Join::Ties(_));
        let growing: Vec<_> = followed.iter().copied().filter(grows).collect();
        let ignored = (0..window.totals.len()).filter(|total| !followed.contains(total));
        let ignored: Vec<_> = ignored.map(|total| slot_track(window.places.rest(total))).collect();
        let pairs = closure.tracks.iter().zip(&closure.next);
        let (kept, kept_next): (Vec<Track>, Vec<Track>) =
            pairs.filter(|(own, _)| !ignored.contains(own)).unzip();
        let is_growing =
            |track: &Track| growing.iter().any(|&it| slot_track(window.places.rest(it)) == *track);
        let pairs = closure.tracks.iter().zip(&closure.next);
        let before: Vec<_> =
            pairs.map(|(own, next)| if is_growing(own) { *next } else { *own }).collect();
        let hidden: Vec<_> =
            before.iter().copied().filter(|it| !closure.tracks.contains(it)).collect();
        let is_alike = self.is_alike(window, &growing, &closure.tracks, &before, meter)?;

        let mut set = set_on(&closure.tracks, &closure.first_members(&kept))?;
        for _ in 0..MOST_ROUNDS {
            let image = set_on(&closure.next, &closure.image(&set, &kept_next))?;
            let widened = Sentence::from(Form::Member(image, before.clone())).and(&is_alike);
            let larger =
                set.or(&*set_on(&closure.tracks, &Sentence::exists(&hidden, widened))?, meter)?;
            if larger.same_as(&set) {
                return Ok(Some(set));
            }
            set = larger.into();
        }
        Ok(None)
    }

    /// That no test tells the growing totals on `tracks` from those on `before`.
    fn is_alike(
        self,
        window: &Window,
        growing: &[usize],
        tracks: &[Track],
        before: &[Track],
        meter: &Meter,
    ) -> Result<Sentence> {
        let places = window.places;
        let on = |list: &[Track], variable: usize| {
            tracks
                .iter()
                .position(|it| *it == slot_track(variable))
                .map(|at| Linear::from(list[at]))
        };
        let tests = |list: &[Track], total: usize| {
            let own = on(list, places.rest(total)).unwrap_or_default();
            let mut bounds: Vec<Linear> = (0..self.exact).map(|it| Int::of(it).into()).collect();
            let mut beside = |other: Option<Linear>, offsets: [i64; 2]| {
                bounds.extend(
                    other.iter().flat_map(|other| offsets.map(|it| other.offset(&Int::of(it)))),
                );
            };
            beside(on(list, places.whole(total)).filter(|_| self.compares_whole), [0, -1]);
            for (other, Total { join, .. }) in
                window.totals.iter().enumerate().filter(|_| self.compares_totals)
            {
                match join {
                    Join::Sum | Join::Ties(_) if other < total => {
                        beside(on(list, places.rest(other)), [0, -1])
                    }
                    // An extreme is held as 1 more than it is.
                    Join::Greatest if !window.totals[total].is_count() => {
                        beside(on(list, places.rest(other)), [-1, -2])
                    }
                    _ => {}
                }
            }
            bounds
                .iter()
                .map(|bound| Truth::from(Sentence::at_most(&own, bound)))
                .collect::<Vec<_>>()
        };
        // Its own tracks come after all that are in use.
        let mut encoder = Encoder::new(Numeration::BINARY, &window.rules.layout, meter)?;
        encoder.skip_tracks(tracks.iter().chain(before));
        let mut alike = Vec::new();
        for &total in growing {
            let [new, old] =
                [tracks, before].map(|list| on(list, places.rest(total)).unwrap_or_default());
            alike.push(encoder.compare(
                Binary::Divides,
                &Int::of(self.period).into(),
                &Number::from(new.minus(&old)),
            )?);
            alike.extend(
                tests(tracks, total)
                    .iter()
                    .zip(tests(before, total))
                    .map(|(new, old)| new.agrees(&old)),
            );
        }
        Ok(Truth::all(alike).may)
    }
}
