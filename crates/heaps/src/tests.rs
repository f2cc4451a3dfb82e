//! The kernels against the definition.

use super::*;
use base::budget::Meter;
use fastrand::Rng;
use fearless_simd::Level;

fn octal(digits: &[u8], unequal: bool) -> HeapGame {
    let with = |bit: u8| (0..digits.len()).filter(|&take| digits[take] & bit != 0).collect();
    HeapGame { clearing: with(1), shrinking: with(2), splitting: with(4), unequal }
}

fn naive(game: &HeapGame, length: usize) -> Vec<u32> {
    let mut values = Vec::<u32>::new();
    // By value: the last heap that reached it.
    let mut seen = vec![usize::MAX; 1 << 18];
    for heap in 0..length {
        if game.clearing.contains(&heap) {
            seen[0] = heap;
        }
        for take in game.shrinking.iter().filter(|&&take| take < heap) {
            seen[values[heap - take] as usize] = heap;
        }
        for total in game.splitting.iter().filter_map(|&take| heap.checked_sub(take)) {
            for part in (1..=total / 2).filter(|part| !game.unequal || 2 * part != total) {
                seen[(values[part] ^ values[total - part]) as usize] = heap;
            }
        }
        values.push(seen.iter().position(|&last| last != heap).unwrap() as u32);
    }
    values
}

fn compare(game: &HeapGame, length: usize, rng: &mut Rng) {
    let expected = naive(game, length);
    for level in [Level::new(), Level::fallback()] {
        let mut sequence = Sequence::with_level(game.clone(), level);
        while sequence.values().len() < length {
            let step = rng.choice([1, 37, 700, length]).unwrap();
            sequence.extend(length.min(sequence.values().len() + step), &Meter::ample()).unwrap();
        }
        let wrong = (0..length).find(|&heap| sequence.values().get(heap) != expected[heap]);
        assert_eq!(wrong, None, "{game:?} at {level:?}");
    }
}

#[test]
fn random_codes() {
    let mut rng = Rng::with_seed(1);
    for round in 0..120 {
        let mut digits = vec![if round % 7 == 0 { 4 } else { 0 }];
        digits.extend((0..rng.usize(1..6)).map(|_| rng.u8(..8)));
        let length = if round % 10 == 0 { 12_000 } else { 3500 };
        compare(&octal(&digits, round % 5 == 0), length, &mut rng);
    }
}

#[test]
fn long_random_codes() {
    let mut rng = Rng::with_seed(3);
    for round in 0..24 {
        let mut digits = vec![if round % 4 == 0 { 4 } else { 0 }];
        digits.extend((0..rng.usize(6..=64)).map(|_| rng.u8(..8)));
        let length = if round % 8 == 0 { 5000 } else { 1500 };
        compare(&octal(&digits, round % 3 == 0), length, &mut rng);
    }
}

#[test]
fn long_runs_of_each_kind() {
    let mut rng = Rng::with_seed(2);
    // Many rare heaps; none that pay; classes by parity; two takes that split; Grundy's game.
    for digits in [&[0, 6][..], &[0, 0, 0, 7], &[0, 1, 0, 6], &[0, 3, 7, 6], &[4]] {
        compare(&octal(digits, digits == [4]), 40_000, &mut rng);
    }
}

#[test]
fn values_widen_past_two_bytes() {
    let takes: Vec<_> = (1..=1 << 16).collect();
    let mut sequence = Sequence::new(HeapGame {
        clearing: takes.clone(),
        shrinking: takes,
        ..HeapGame::default()
    });
    sequence
        .adopt(Values(std::sync::Arc::new(values::Storage::Pairs((0..=u16::MAX - 9).collect()))));
    sequence.extend(65_540, &Meter::ample()).unwrap();
    assert_eq!(
        [65_535, 65_536, 65_537].map(|heap| sequence.values().get(heap)),
        [65_535, 65_536, 0]
    );
}
