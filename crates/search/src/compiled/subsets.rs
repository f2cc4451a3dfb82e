//! A table with a place for each subset, for a game that keeps a set of used things in the bits of a number.
//!
//! Such a game's other numbers, such as a running total, mostly follow from the set. They are
//! predicted from what each bit adds, and only a state that is as predicted has a place here. So a
//! poor prediction costs speed and nothing else. The table is far smaller than a hash table of the
//! same states, and stays in the cache.

use base::budget::{Lease, Meter};
use base::error::Recover;
use base::{Int, Result};
use rules::expr::Expr;
use rules::model::Move;
use rules::operator::Binary;
use rules::{Cursor, Rules, Successor};

/// With fewer bits a hash table is as good, and is shared by all the positions that are asked about.
const BITS: std::ops::RangeInclusive<u32> = 14..=28;
/// The work of looking at the first position's moves.
const LOOKING: u64 = 20_000;
/// It may take one part in so many of the memory that is left.
const MEMORY_SHARE: usize = 8;

/// By each byte of the set and then by its value, what that adds to a number.
type Weights = [[i64; 256]; 4];

pub(super) struct Subsets {
    context: u64,
    /// The variable that is the set, and a bound on it.
    set: usize,
    end: u64,
    others: Vec<(usize, Weights)>,
    code_bits: u32,
    codes: Vec<u64>,
    _lease: Lease,
}

/// Among the variables that moves change, the place of one whose new value has `1 << x` or `2 ** x`
/// in it. `None` if an array changes.
pub(super) fn set_variable(rules: &Rules) -> Option<usize> {
    let is_bit = |expr: &Expr| match expr {
        Expr::Binary(Binary::Shl, both) => both[0] == Expr::number(1),
        Expr::Binary(Binary::Pow, both) => both[0] == Expr::number(2),
        _ => false,
    };
    let mut assignments = rules.moves.iter().flat_map(Move::assignments);
    if rules
        .moves
        .iter()
        .flat_map(Move::assignments)
        .any(|each| rules.variables[each.variable].is_array())
    {
        return None;
    }
    assignments
        .find(|assignment| assignment.value.contains(&is_bit))
        .map(|assignment| (0..assignment.variable).filter(|&other| rules.changes(other)).count())
}

/// The states after the first few moves, as the number of each variable that moves change.
fn neighbours(rules: &Rules, root: &[Int], meter: &Meter) -> Result<Vec<Vec<Int>>> {
    let layout = rules.layout_of(root);
    let changing = (0..rules.variables.len()).filter(|&variable| rules.changes(variable));
    let slots: Vec<_> = changing.map(|variable| layout.first_slot(variable)).collect();
    let mut found = Vec::new();
    let look = || {
        let (mut cursor, mut to) = (Cursor::default(), Successor::default());
        cursor.start(rules, root);
        while cursor.advance(rules, &mut to, meter)? {
            for (state, _) in to.parts() {
                found.push(slots.iter().map(|&slot| state[slot].clone()).collect());
            }
        }
        Ok(())
    };
    meter.attempt(LOOKING, look).unless_faulty()?;
    Ok(found)
}

/// A position from which search starts.
pub(super) struct Root<'a> {
    pub(super) state: &'a [Int],
    /// Its variables that moves change.
    pub(super) words: &'a [i64],
    pub(super) context: u64,
}

impl Subsets {
    /// For the states below a root.
    pub(super) fn new(
        rules: &Rules,
        set: usize,
        root: &Root,
        code_bits: u32,
        meter: &Meter,
    ) -> Result<Option<Self>> {
        let others: Vec<_> = (0..root.words.len()).filter(|&other| other != set).collect();
        let first = root.words[set];
        let mut all_bits = first;
        let mut by_bit = vec![[0; u32::BITS as usize]; others.len()];
        for neighbour in neighbours(rules, root.state, meter)? {
            let word = |variable: usize| neighbour[variable].small().unwrap_or(i64::MAX);
            all_bits |= word(set);
            let changed = word(set) ^ first;
            if let (1, Ok(bit)) = (changed.count_ones(), u32::try_from(changed)) {
                let sign = if first & changed == 0 { 1 } else { -1 };
                for (weights, &other) in by_bit.iter_mut().zip(&others) {
                    weights[bit.ilog2() as usize] = sign * (word(other) - root.words[other]);
                }
            }
        }
        let bits = i64::BITS - all_bits.leading_zeros();
        if !BITS.contains(&bits)
            || (code_bits as usize) << (bits - 3) > meter.memory_left() / MEMORY_SHARE
        {
            return Ok(None);
        }
        let bytes = (code_bits as usize) << (bits - 3);
        let predictor = |(&other, by_bit): (&usize, &[i64; 32])| {
            let mut weights = tabulated(by_bit);
            let offset = root.words[other].wrapping_sub(predicted(&weights, first as u32));
            weights[0].iter_mut().for_each(|weight| *weight = weight.wrapping_add(offset));
            (other, weights)
        };
        meter.tick(size_of::<Weights>() / 8 * (1 + others.len()))?;
        Ok(Some(Self {
            _lease: Lease::of(bytes + size_of::<Weights>() * others.len(), meter)?,
            context: root.context,
            set,
            end: 1 << bits,
            others: others.iter().zip(&by_bit).map(predictor).collect(),
            code_bits,
            codes: vec![0; bytes / size_of::<u64>()],
        }))
    }

    /// The first bit of a state's code, if it has a place.
    #[inline(always)]
    pub(super) fn place(&self, context: u64, state: &[i64]) -> Option<u64> {
        let set = state[self.set] as u64;
        let is_predicted =
            |(other, weights): &(usize, Weights)| state[*other] == predicted(weights, set as u32);
        (context == self.context && set < self.end && self.others.iter().all(is_predicted))
            .then(|| set * u64::from(self.code_bits))
    }

    #[inline(always)]
    pub(super) fn get(&self, place: u64) -> u64 {
        self.codes[(place / 64) as usize] >> (place % 64) & ((1 << self.code_bits) - 1)
    }

    #[inline(always)]
    pub(super) fn set(&mut self, place: u64, code: u64) {
        self.codes[(place / 64) as usize] ^= (self.get(place) ^ code) << (place % 64);
    }
}

fn tabulated(by_bit: &[i64; 32]) -> Weights {
    std::array::from_fn(|byte| {
        std::array::from_fn(|value| {
            let bits = (0..8).filter(|bit| value >> bit & 1 == 1);
            bits.fold(0i64, |sum, bit| sum.wrapping_add(by_bit[8 * byte + bit]))
        })
    })
}

#[inline(always)]
fn predicted(weights: &Weights, set: u32) -> i64 {
    (0..4).fold(0, |sum, byte| weights[byte][(set >> (8 * byte) & 255) as usize].wrapping_add(sum))
}
