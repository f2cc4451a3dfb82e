//! Every operation against arithmetic, in each kind of numeration.

use super::*;
use base::Int;
use base::budget::Meter;
use fastrand::Rng;
use std::rc::Rc;

const TRACKS: [Track; 3] = [Track(1), Track(4), Track(9)];
const NUMERATIONS: [Numeration; 6] = [
    Numeration::BINARY,
    Numeration::Base(3),
    Numeration::Base(10),
    Numeration::FIBONACCI,
    Numeration::Recurrence(2, 1),
    Numeration::Recurrence(2, 2),
];
/// Quantified numbers stay below this, so that the naive side can try them all.
const BOUND: i64 = 12;

type Naive = Rc<dyn Fn([i64; 3]) -> bool>;

fn below(track: usize, bound: i64) -> Sentence {
    Sentence::below(&TRACKS[track].into(), &Int::of(bound).into())
}

fn random(rng: &mut Rng, depth: u8, numeration: Numeration) -> (Sentence, Naive) {
    let [a, b, c] = [(); 3].map(|()| rng.usize(..3));
    match rng.u8(..if depth == 0 { 4 } else { 9 }) {
        2 if numeration == Numeration::BINARY => {
            let (table, op): (u8, fn(i64, i64) -> i64) = [
                (0b1000, (|a, b| a & b) as fn(i64, i64) -> i64),
                (0b0110, |a, b| a ^ b),
                (0b0010, |a, b| a & !b),
            ][rng.usize(..3)];
            (
                Form::Bitwise(table, [a, b, c].map(|i| TRACKS[i])).into(),
                Rc::new(move |v| op(v[a], v[b]) == v[c]),
            )
        }
        3 if numeration == Numeration::BINARY => {
            (Form::Lowbit([TRACKS[a], TRACKS[b]]).into(), Rc::new(move |v| v[a] & -v[a] == v[b]))
        }
        0..4 => {
            let factors = [(); 3].map(|()| rng.i64(-2..=2));
            let constant = rng.i64(-20..=20);
            let equal = rng.bool();
            let form = (0..3).fold(Linear::from(Int::of(constant)), |sum, i| {
                sum.plus_times(&factors[i].into(), &TRACKS[i].into())
            });
            let value =
                move |v: [i64; 3]| constant + (0..3).map(|i| factors[i] * v[i]).sum::<i64>();
            let compare = if equal { Sentence::equal } else { Sentence::at_most };
            (
                compare(&form, &Linear::default()),
                Rc::new(move |v| value(v) == 0 || (!equal && value(v) < 0)),
            )
        }
        kind => {
            let (left, first) = random(rng, depth - 1, numeration);
            let (right, second) = random(rng, depth - 1, numeration);
            match kind {
                4 => (left.not(), Rc::new(move |v| !first(v))),
                5 => (left.and(&right), Rc::new(move |v| first(v) && second(v))),
                6 => (Sentence::any([left, right]), Rc::new(move |v| first(v) || second(v))),
                _ => {
                    let with = move |mut v: [i64; 3], value| {
                        v[a] = value;
                        v
                    };
                    let sentence = Sentence::exists(&[TRACKS[a]], below(a, BOUND).and(&left));
                    (sentence, Rc::new(move |v| (0..BOUND).any(|value| first(with(v, value)))))
                }
            }
        }
    }
}

fn holds(set: &Automaton, runner: &Runner, tuple: [i64; 3]) -> bool {
    let on =
        |track: &Track| Int::of(tuple[TRACKS.iter().position(|listed| listed == track).unwrap()]);
    runner.holds(&set.tracks.iter().map(on).collect::<Vec<_>>(), &Meter::ample()).unwrap()
}

#[test]
fn digits_round_trip() {
    let meter = Meter::ample();
    let mut rng = Rng::with_seed(1);
    for numeration in Numeration::all() {
        for number in (0..128).map(|shift| Int::from(rng.u128(..) >> shift)) {
            let digits = numeration.digits(&number, &meter).unwrap();
            let worth = numeration
                .places()
                .zip(&digits)
                .map(|(place, &digit)| &place * &Int::of(digit.into()));
            assert_eq!(worth.fold(Int::ZERO, |sum, next| &sum + &next), number);
            assert_eq!(numeration.value(&digits, &meter).unwrap(), number);
            assert!(
                digits.windows(2).all(|pair| numeration.allows(pair[1].into(), pair[0].into()))
            );
        }
    }
}

#[test]
fn sentences_agree_with_arithmetic() {
    let meter = Meter::ample();
    for (seed, numeration) in (0..160).zip(NUMERATIONS.into_iter().cycle()) {
        let mut rng = Rng::with_seed(seed);
        let (sentence, naive) = random(&mut rng, 2, numeration);
        let mut compiler = Compiler::new(numeration);
        let set = compiler.compile(&sentence, &meter).unwrap();
        assert!(set.ignores_padding());
        assert_eq!(
            set.witness(&meter)
                .unwrap()
                .is_some_and(|member| set.contains(&member, &meter).unwrap()),
            !set.is_empty()
        );
        assert!(
            set.not(&meter).unwrap().not(&meter).unwrap().and(&set, &meter).unwrap().same_as(&set)
        );
        let runner = Runner::new(set.clone(), false, &meter).unwrap();
        for round in 0..300 {
            let far = if round % 3 == 0 { rng.i64(0..1 << 58) } else { 0 };
            let tuple = [(); 3].map(|()| rng.i64(0..25) + far * rng.i64(0..3));
            assert_eq!(holds(&set, &runner, tuple), naive(tuple), "seed {seed} at {tuple:?}");
        }

        // With the middle number fixed, list the others, the last one first.
        let boxed = compiler
            .compile(&Sentence::all([sentence, below(0, 14), below(2, 23)]), &meter)
            .unwrap();
        let query = Query::new(&boxed, &[TRACKS[1]], &[TRACKS[2], TRACKS[0]], &meter).unwrap();
        let fixed = rng.i64(0..9);
        let all = (0..23).flat_map(|c| (0..14).map(move |a| [c, a]));
        let expected: Vec<_> = all.filter(|&[c, a]| naive([a, fixed, c])).collect();
        let solutions = query.solve(&[fixed.into()], &meter).unwrap().unwrap();
        let totals =
            (expected.len().into(), expected.iter().map(|pair| pair[1]).sum::<i64>().into());
        assert_eq!(solutions.count_and_sum(Some(1), &meter).unwrap(), totals, "seed {seed}");
        let drawn = solutions.draw(5, &mut rng, &meter).unwrap();
        assert_eq!(drawn.is_empty(), expected.is_empty());
        assert!(
            drawn.iter().all(|member| expected.iter().any(|pair| pair.map(Int::of) == member[..]))
        );
        let mut ascending = solutions.ascending();
        let listed = std::iter::from_fn(|| ascending.next(&meter).unwrap());
        assert!(listed.eq(expected.iter().map(|pair| pair.map(Int::of).to_vec())), "seed {seed}");

        // A lookup answers the first of these by its query, and the later ones by its table.
        let lookup = Lookup::new(&boxed, &[TRACKS[1]], &[TRACKS[2], TRACKS[0]], &meter).unwrap();
        for middle in (0..140).rev().map(|round| round % 35) {
            let all = (0..23).flat_map(|c| (0..14).map(move |a| [c, a]));
            let expected: Vec<_> = all.filter(|&[c, a]| naive([a, middle, c])).collect();
            let fixed = Fixed::new(vec![middle.into()], boxed.numeration, &meter).unwrap();
            assert_eq!(lookup.count(&fixed, &meter).unwrap(), Some(expected.len().into()));
            let mut members = lookup.members(&fixed, &meter).unwrap().unwrap();
            let listed = std::iter::from_fn(|| members.next(&meter).unwrap());
            assert!(listed.eq(expected.iter().map(|pair| pair.map(Int::of).to_vec())), "{seed}");
        }
    }
}

#[test]
fn digits_are_the_greedy_ones_on_either_side_of_a_machine_word() {
    let (meter, mut rng) = (Meter::ample(), fastrand::Rng::with_seed(1));
    for (numeration, bits) in Numeration::all().flat_map(|it| (0..70).map(move |bits| (it, bits))) {
        let number = Int::from(rng.u128(..1 << bits));
        let places: Vec<Int> = numeration.places().take_while(|place| *place <= number).collect();
        let (mut rest, mut greedy) = (number.clone(), Vec::new());
        for place in places.iter().rev() {
            let digit;
            (digit, rest) = rest.div_mod(place).unwrap();
            greedy.insert(0, digit.index().unwrap() as u8);
        }
        assert_eq!(numeration.digits(&number, &meter).unwrap(), greedy);
        assert_eq!(numeration.value(&greedy, &meter).unwrap(), number);
    }
}

#[test]
fn projection_lets_the_removed_number_be_the_longest() {
    let meter = Meter::ample();
    let [x, y, _] = TRACKS.map(Linear::from);
    for numeration in NUMERATIONS {
        let far_above = Sentence::equal(&y, &x.times(&3.into()).offset(&1_000_000.into()));
        let mut compiler = Compiler::new(numeration);
        let never = Sentence::exists(&[TRACKS[1]], far_above.clone()).not();
        assert!(compiler.compile(&never, &meter).unwrap().is_empty());
        let set = compiler
            .compile(&far_above.and(&Sentence::below(&Int::of(6).into(), &x)), &meter)
            .unwrap();
        assert_eq!(
            set.witness(&meter).unwrap().map(|pair| &pair[1] - &(&pair[0] * &3.into())),
            Some(1_000_000.into())
        );
        assert!(
            Query::new(&set, &[], &TRACKS[..2], &meter)
                .unwrap()
                .solve(&[], &meter)
                .unwrap()
                .is_none()
        );
    }
}

#[test]
fn periodic_sequences() {
    let meter = Meter::ample();
    let mut rng = Rng::with_seed(2);
    for (preperiod, period) in [(0, 1), (0, 6), (1, 4), (23, 7)] {
        let values: Vec<_> = (0..preperiod + period).map(|_| rng.u32(..5)).collect();
        let runner = |tracks| {
            Runner::new(
                Automaton::periodic(&values, period, &TRACKS[..tracks], &meter).unwrap().into(),
                tracks == 2,
                &meter,
            )
        };
        let zeros = runner(1).unwrap();
        let function = runner(2).unwrap();
        for index in (0..60).map(|shift| rng.usize(..) >> shift).chain(0..50) {
            let value = values
                [if index < preperiod { index } else { preperiod + (index - preperiod) % period }];
            assert_eq!(function.value(&[index.into()], &meter).unwrap(), value.into());
            assert_eq!(zeros.holds(&[index.into()], &meter).unwrap(), value == 0);
        }
    }
}

#[test]
fn reading_backwards_gives_the_same_sets_and_the_same_answers() {
    let meter = Meter::ample();
    let (mut empty, mut solved) = (0, 0);
    for seed in 0..120 {
        let numeration =
            [Numeration::BINARY, Numeration::FIBONACCI, Numeration::Recurrence(2, 1)][seed % 3];
        let rng = &mut Rng::with_seed(seed as u64);
        let mut compiler = Compiler::new(numeration);
        let [body, other] = [(); 2].map(|()| random(rng, 1, numeration).0);
        let set = compiler.compile(&body, &meter).unwrap();
        let twice = set.backwards(&TRACKS[1..2], &meter).unwrap().forwards(&meter).unwrap();
        assert!(twice.same_as(&set.project(&TRACKS[1..2], &meter).unwrap()), "seed {seed}");

        let none = Sentence::exists(&TRACKS[1..], body).not();
        let sentence = Sentence::exists(&TRACKS[2..], other).and(&none);
        let solutions = compiler.compile(&sentence, &meter).unwrap();
        match compiler.solution(&sentence, &solutions.tracks, &meter).unwrap() {
            Some(numbers) => assert!(solutions.contains(&numbers, &meter).unwrap(), "seed {seed}"),
            None => assert!(solutions.is_empty(), "seed {seed}"),
        }
        *if solutions.is_empty() { &mut empty } else { &mut solved } += 1;
    }
    assert!(empty > 10 && solved > 10, "{empty} {solved}");
}
