//! Finds a number of the state that the others determine, by a quantity that every move conserves.
//!
//! So `turn` may follow from `l + r`, and a stone that has absorbed the others may be a prefix sum.

use crate::linear::{Affine, Facts};
use crate::survey::Site;
use ir::{Op, Stmt, Type, Var};
use rules::operator::Binary;

/// With more terms, the combinations are too many to try.
const MOST_TERMS: usize = 7;

pub(crate) struct Derived {
    /// Its index in the state.
    pub(crate) at: usize,
    /// In the other variables, and in what is known where the table is made.
    pub(crate) value: Op,
    /// That may include a conserved quantity, which this defines.
    pub(crate) constant: Option<Stmt>,
}

/// `sums` are the prefix sums that the moves read.
pub(crate) fn derived(
    level: &Facts,
    state: &[Var],
    sums: &[Var],
    has_turn: bool,
    [starts, moves]: [&[Site]; 2],
) -> Option<Derived> {
    let numbers = (0..state.len()).filter(|&at| state[at].kind == Type::Number);
    numbers.clone().find_map(|at| {
        let is_turn = at == 0 && has_turn;
        let others = numbers
            .clone()
            .filter(|&other| other != at && (other != 0 || !has_turn))
            .map(|other| state[other].op());
        let mut terms: Vec<_> = others.clone().collect();
        terms.extend(
            sums.iter()
                .filter(|_| !is_turn)
                .flat_map(|sums| others.clone().map(|it| sums.op().at(it))),
        );
        terms.truncate(MOST_TERMS);
        let at_site = |site: &Site, op: &Op| site.form_at(state, op);
        let changes = |op: &Op| {
            moves.iter().map(|site| &at_site(site, op) - &site.facts.affine(op)).collect::<Vec<_>>()
        };
        let (own, of_terms): (_, Vec<_>) =
            (changes(&state[at].op()), terms.iter().map(changes).collect());
        let own = if is_turn { flips(moves, &own, &state[0])? } else { own };
        let sum = conserving(&own, &of_terms, is_turn)?.into_iter().zip(&terms);
        let sum = sum.fold(Op::number(0), |sum, (sign, term)| match sign {
            0 => sum,
            1 => sum.plus(term.clone()),
            _ => sum.minus(term.clone()),
        });
        // The quantity must be the same at every start, and known before any.
        let conserved = state[at].op().minus(sum.clone());
        let constant = at_site(starts.first()?, &conserved);
        let is_same = |site: &Site| site.facts.proves(&at_site(site, &conserved).equals(&constant));
        let code = level.code(&constant).filter(|code| {
            starts.iter().all(is_same) && super::safety::is_safe(level, &[], code)
        })?;
        let holder = Var::new(&format!("{}_offset", state[at].name), Type::Number);
        let (value, constant) = if code.size() > 3 {
            (sum.plus(holder.op()), Some(Stmt::Let(holder, code)))
        } else {
            (sum.plus(code), None)
        };
        Some(Derived {
            at,
            value: if is_turn { value.with(Binary::BitAnd, 1) } else { value },
            constant,
        })
    })
}

impl Site {
    /// The form of an expression about a state, at the one that is asked for.
    pub(crate) fn form_at(&self, state: &[Var], op: &Op) -> Affine {
        self.facts.form(&self.facts.canonical_with(op, state, &self.state))
    }
}

/// For each move, 1 if it passes the turn and 0 if it keeps it.
fn flips(moves: &[Site], changes: &[Affine], turn: &Var) -> Option<Vec<Affine>> {
    let flip = |(site, change): (&Site, &Affine)| {
        let turn = site.facts.affine(&turn.op());
        let ways = [Affine::of(0), (-&(&turn + &turn)).plus(1)];
        ways.iter()
            .position(|way| site.facts.proves(&change.equals(way)))
            .map(|at| Affine::of(at as i128))
    };
    moves.iter().zip(changes).map(flip).collect()
}

/// The fewest signs for some terms, such that each move changes their sum as it does a number, or
/// with `is_parity` only by as much modulo 2.
fn conserving(own: &[Affine], terms: &[Vec<Affine>], is_parity: bool) -> Option<Vec<i128>> {
    let base: usize = if is_parity { 2 } else { 3 };
    let signs_of = |code: usize| {
        (0..terms.len())
            .map(|at| [0, 1, -1][code / base.pow(at as u32) % base])
            .collect::<Vec<i128>>()
    };
    let conserves = |signs: &Vec<i128>| {
        own.iter().enumerate().all(|(step, own)| {
            let mut each = signs.iter().zip(terms);
            each.try_fold(own.clone(), |rest, (sign, term)| rest.combined(1, &term[step], -sign))
                .is_some_and(|rest| {
                    let mut numbers = rest.terms.iter().map(|term| term.1).chain([rest.constant]);
                    numbers.all(|number| if is_parity { number % 2 == 0 } else { number == 0 })
                })
        })
    };
    (1..base.pow(terms.len() as u32))
        .map(signs_of)
        .filter(conserves)
        .min_by_key(|signs| signs.iter().filter(|&&it| it != 0).count())
}
