//! The closed forms against the contests' cases and against brute force from the rules.

use nimwit::Outcome;
use nimwit::contest::sand::Player::{Alice, Bob};
use nimwit::contest::{five_pile, sand};
use std::collections::HashMap;

const SPANS: [(usize, usize); 9] =
    [(0, 1), (1, 2), (2, 3), (3, 4), (4, 5), (0, 3), (1, 4), (2, 5), (0, 5)];

fn takes((from, to): (usize, usize), amount: u64) -> [u64; 5] {
    std::array::from_fn(|i| if (from..to).contains(&i) { amount } else { 0 })
}

fn after(piles: [u64; 5], takes: [u64; 5]) -> [u64; 5] {
    std::array::from_fn(|i| piles[i] - takes[i])
}

#[test]
fn five_pile_matches_brute_force() {
    let mut values: HashMap<[u64; 5], u64> = HashMap::new();
    for index in 0..9u64.pow(5) {
        let piles = [4, 3, 2, 1, 0].map(|place| index / 9u64.pow(place) % 9);
        let most = |(from, to): (usize, usize)| *piles[from..to].iter().min().unwrap();
        let moves: Vec<_> =
            SPANS.iter().flat_map(|&span| (1..=most(span)).map(move |x| takes(span, x))).collect();
        let reached: Vec<_> = moves.iter().map(|&m| values[&after(piles, m)]).collect();
        let value = (0..).find(|value| !reached.contains(value)).unwrap();
        let winning = moves.iter().zip(&reached).filter(|m| *m.1 == 0).flat_map(|m| *m.0);
        assert_eq!(five_pile::find_winning_moves(piles), winning.collect::<Vec<_>>());
        assert_eq!(five_pile::grundy(piles), value);
        assert_eq!(five_pile::outcome(piles) == Outcome::Lose, value == 0);
        values.insert(piles, value);
    }
}

#[test]
fn five_pile_matches_the_bit_by_bit_method_at_full_size() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..20_000 {
        let piles = [(); 5].map(|()| match rng.u8(..4) {
            0 => u64::MAX - rng.u64(..3),
            1 => 1 << rng.u32(..64),
            _ => rng.u64(..),
        });
        let mut expected = Vec::new();
        for span in SPANS {
            let mut x = 0;
            for bit in 0..64 {
                let left = piles.iter().zip(takes(span, x)).map(|(p, t)| p.wrapping_sub(t));
                x |= left.fold(0, |sum, pile| sum ^ pile) & 1 << bit;
            }
            if x > 0 && piles[span.0..span.1].iter().all(|&pile| x <= pile) {
                assert_eq!(five_pile::outcome(after(piles, takes(span, x))), Outcome::Lose);
                expected.extend(takes(span, x));
            }
        }
        assert_eq!(five_pile::find_winning_moves(piles), expected);
    }
}

/// The winning takes, given every earlier take as a set of bits.
fn sand_takes(n: u64, k: u64, history: u128, memo: &mut HashMap<(u64, u128), bool>) -> Vec<u64> {
    let legal = |x: &u64| (1..128).all(|old| history >> old & 1 == 0 || old % x == 0);
    let mut winning = Vec::new();
    for x in (1..=n.min(k)).filter(legal) {
        let next = (n - x, history | 1 << x);
        if !memo.contains_key(&next) {
            let lost = sand_takes(next.0, k, next.1, memo).is_empty();
            memo.insert(next, lost);
        }
        winning.extend(memo[&next].then_some(x));
    }
    winning
}

#[test]
fn sand_matches_brute_force_with_the_whole_history() {
    for k in 0..=66 {
        let mut memo = HashMap::new();
        for n in 0..=66 {
            let expected = sand_takes(n, k, 0, &mut memo);
            assert_eq!(sand::winning_takes(n, k).collect::<Vec<_>>(), expected, "{n} {k}");
            assert_eq!(sand::winning_take_count(n, k), expected.len() as u64);
            assert_eq!(sand::winner(n, k) == Bob, expected.is_empty());
        }
    }
}

#[test]
fn sand_contest_cases() {
    let alice = [(2, 3), (5, 1), (1, 1), (10, 5), (5, 3), (7, 10), (10, 100), (999_999_999, 1)];
    assert_eq!(alice.map(|(n, k)| sand::winner(n, k)), [Alice; 8]);
    assert_eq!([(4, 3), (2, 1), (10, 1), (6, 1)].map(|(n, k)| sand::winner(n, k)), [Bob; 4]);
    assert_eq!(sand::winning_take_count(10u64.pow(18) + 1, 10u64.pow(18)), 5 * 10u64.pow(17));
    assert_eq!(sand::winning_take_count(u64::MAX, u64::MAX), 1 << 63);
    assert_eq!(sand::winning_takes(u64::MAX, u64::MAX).last(), Some(u64::MAX));
}

#[test]
fn sand_takes_leave_a_lost_position_at_full_size() {
    let mut rng = fastrand::Rng::with_seed(2);
    for _ in 0..20_000 {
        let (n, k) = (rng.u64(..) << rng.u32(..64), rng.u64(..) >> rng.u32(..64));
        let wins = |x: u64| x == n || (n - x).trailing_zeros() > x.trailing_zeros();
        let takes = sand::winning_takes(n, k);
        let ends: Vec<_> = takes.clone().take(2).chain(takes.clone().rev().take(2)).collect();
        assert!(ends.iter().all(|&x| (1..=n.min(k)).contains(&x) && wins(x)));
        if n.min(k) > 0 {
            let x = rng.u64(1..=n.min(k));
            let index = (x >> n.trailing_zeros()) / 2;
            assert_eq!(takes.clone().nth(index as usize) == Some(x), wins(x));
        }
    }
}
