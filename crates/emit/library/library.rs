// What an emitted Rust program may use. A line `//: NAME ...` starts a section, which is copied into
// a program that uses one of those names. A program gives each constant its own value.

//: HashMap
use std::collections::HashMap;
//: writeln
use std::io::Write;
//: ---

//: Number
type Number = i64;

//: wide_Number
type Number = i128;

//: div_floor /
fn div_floor(x: Number, d: Number) -> Number {
    if d < 0 { (-x).div_euclid(-d) } else { x.div_euclid(d) }
}

//: mod_floor %
fn mod_floor(x: Number, d: Number) -> Number {
    if d < 0 { -(-x).rem_euclid(d) } else { x.rem_euclid(d) }
}

//: power **
fn power(x: Number, e: Number) -> Number {
    if e <= 1 { if e == 0 { 1 } else { x } } else { power(x * x, e / 2) * power(x, e % 2) }
}

//: shifted_up <<
fn shifted_up(x: Number, by: Number) -> Number {
    x << by
}

//: shifted_down >>
fn shifted_down(x: Number, by: Number) -> Number {
    x >> by.min((Number::BITS - 1).into())
}

//: divides
fn divides(d: Number, x: Number) -> bool {
    if d == 0 { x == 0 } else { x % d == 0 }
}

//: gcd
fn gcd(a: Number, b: Number) -> Number {
    if b == 0 { a.abs() } else { gcd(b, a % b) }
}

//: lowbit
fn lowbit(x: Number) -> Number {
    x & -x
}

//: trailing_zeros
fn trailing_zeros(x: Number) -> Number {
    if x == 0 { 0 } else { x.trailing_zeros().into() }
}

//: bit_length
fn bit_length(x: Number) -> Number {
    (Number::BITS - x.leading_zeros()).into()
}

//: popcount
fn popcount(x: Number) -> Number {
    x.count_ones().into()
}

//: isqrt
fn isqrt(x: Number) -> Number {
    let root = if x < 2 { x } else { 2 * isqrt(x / 4) + 1 };
    root - Number::from(root * root > x)
}

//: is_square
fn is_square(x: Number) -> bool {
    x >= 0 && isqrt(x) * isqrt(x) == x
}

//: is_power_of_two
fn is_power_of_two(x: Number) -> bool {
    x > 0 && x & (x - 1) == 0
}

//: is_prime
fn is_prime(x: Number) -> bool {
    x > 1 && (2..).take_while(|d: &Number| d * d <= x).all(|d| x % d != 0)
}

//: slice
fn slice(list: &[Number], start: Number, end: Number) -> &[Number] {
    let end = end.min(list.len() as Number);
    &list[start.min(end) as usize..end as usize]
}

//: sorted
fn sorted(list: &[Number]) -> Vec<Number> {
    let mut list = list.to_vec();
    list.sort();
    list
}

//: backwards
fn backwards(list: &[Number]) -> Vec<Number> {
    list.iter().rev().copied().collect()
}

//: distinct
fn distinct(list: &[Number]) -> Vec<Number> {
    let mut list = sorted(list);
    list.dedup();
    list
}

//: gaps
fn gaps(list: &[Number]) -> Vec<Number> {
    list.windows(2).map(|pair| pair[1] - pair[0]).collect()
}

//: runs
fn runs(list: &[Number]) -> Vec<Number> {
    let mut lengths = Vec::new();
    for i in 0..list.len() {
        if i == 0 || list[i] != list[i - 1] {
            lengths.push(0);
        }
        *lengths.last_mut().unwrap() += 1;
    }
    lengths
}

//: runs_of
fn runs_of(list: &[Number], x: Number) -> Vec<Number> {
    list.split(|&y| y != x).map(|run| run.len() as Number).filter(|&length| length > 0).collect()
}

//: counts
fn counts(list: &[Number]) -> Vec<Number> {
    runs(&sorted(list))
}

//: prime_factors
fn prime_factors(x: Number) -> Vec<Number> {
    let (mut found, mut x, mut d) = (Vec::new(), x.abs(), 2);
    while d * d <= x {
        while x % d == 0 {
            found.push(d);
            x /= d;
        }
        d += 1 + d % 2;
    }
    found.extend(Some(x).filter(|&x| x > 1));
    found
}

//: divisors
/// The divisors of x from `first` to `last`, ascending. Each up to the square root gives two.
fn divisors(x: Number, first: Number, last: Number) -> Vec<Number> {
    if x == 0 {
        return (first..=last).collect();
    }
    let small = (1..=last).take_while(|d| d * d <= x.abs()).filter(|d| x % d == 0);
    let all = small.flat_map(|d| [d, x.abs() / d]);
    distinct(&all.filter(|d| (first..=last).contains(d)).collect::<Vec<_>>())
}

//: combinations
/// Every list whose elements lie between those of these two.
fn combinations(firsts: &[Number], lasts: &[Number]) -> Vec<Vec<Number>> {
    let mut found = vec![Vec::new()];
    for (&first, &last) in firsts.iter().zip(lasts) {
        for list in std::mem::take(&mut found) {
            found.extend((first..=last).map(|x| [&list[..], &[x]].concat()));
        }
    }
    found
}

//: packed
/// A number that tells a list from every other.
fn packed(list: &[Number], base: Number) -> Number {
    list.iter().fold(0, |number, x| number * base + x + 1)
}

//: mex
fn mex(values: &[Number]) -> Number {
    let mut seen = vec![false; values.len() + 1];
    for &value in values.iter().filter(|&&value| (value as usize) < values.len()) {
        seen[value as usize] = true;
    }
    seen.iter().take_while(|&&seen| seen).count() as Number
}

//: read_number
fn read_number<'a>(fields: &mut impl Iterator<Item = &'a str>) -> Number {
    let field = fields.next().expect("the input ends too soon");
    field.parse().ok().filter(|_| !field.starts_with(['+', '-'])).expect("cannot read a number")
}

//: read_list
fn read_list<'a>(fields: &mut impl Iterator<Item = &'a str>, length: Number) -> Vec<Number> {
    (0..length).map(|_| read_number(fields)).collect()
}

//: ALPHABET
/// A letter is held as its place here.
const ALPHABET: &str = "";

//: read_word
/// An empty word is blank, or in quotes.
fn read_word(
    fields: &mut std::iter::Peekable<std::str::SplitWhitespace>,
    is_empty: bool,
) -> Vec<Number> {
    if is_empty && fields.peek() != Some(&"\"\"") {
        return Vec::new();
    }
    let word = fields.next().expect("the input ends too soon");
    let word = word.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(word);
    let place = |letter| ALPHABET.chars().position(|known| known == letter);
    word.chars().map(|letter| place(letter).expect("cannot read a word") as Number).collect()
}

//: read_line
fn read_line<'a>(lines: &mut impl Iterator<Item = &'a str>, separators: &str) -> Vec<Number> {
    let line = lines.next().unwrap().replace(|c| separators.contains(c), " ");
    let fields = &mut line.split_whitespace();
    (0..fields.clone().count()).map(|_| read_number(fields)).collect()
}

//: PACKED
/// Each character holds six bits of a table, as its place among the digits.
const PACKED: &str = "";

//: unpacked
fn unpacked(index: Number, bits: Number) -> Number {
    let digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let digit = digits.find(char::from(PACKED.as_bytes()[(index * bits / 6) as usize])).unwrap();
    digit as Number >> (index * bits % 6) & ((1 << bits) - 1)
}

//: BASE
/// The places of a numeral are worth 1 and BASE, and then each is a sum of the last two by FACTORS.
const BASE: Number = 2;

//: FACTORS
static FACTORS: &[Number] = &[2, 0];

//: add_place
fn add_place(places: &mut Vec<Number>) {
    places.push(FACTORS[0] * places[places.len() - 1] + FACTORS[1] * places[places.len() - 2]);
}

//: columns
/// The digits of some numbers side by side, the lowest first. The largest place that fits is taken first.
fn columns(numbers: &[Number]) -> Vec<usize> {
    let mut places = vec![1, BASE];
    while numbers.iter().any(|&number| places[places.len() - 1] <= number) {
        add_place(&mut places);
    }
    let (mut found, mut weight) = (vec![0; places.len() - 1], 1);
    for &(mut rest) in numbers {
        for (column, &place) in found.iter_mut().zip(&places).rev() {
            while rest >= place {
                rest -= place;
                *column += weight;
            }
        }
        weight *= BASE as usize;
    }
    found
}

//: NEXT
/// An automaton reads those. Here is each state's row of next states, and then whether it accepts.
static NEXT: &[Number] = &[0];

//: ACCEPTS
static ACCEPTS: &[Number] = &[0];

//: is_accepted
fn is_accepted(numbers: &[Number]) -> bool {
    let width = NEXT.len() / ACCEPTS.len();
    let step = |state: usize, column: usize| NEXT[state * width + column] as usize;
    ACCEPTS[columns(numbers).into_iter().fold(0, step)] == 1
}

//: accepted_value
/// The automaton accepts the numbers beside their value, so every value is followed at once.
/// Those that lead nowhere may wrap around, harmlessly.
fn accepted_value(numbers: &[Number]) -> Number {
    let wrapping = |number: Number| std::num::Wrapping(number as u64);
    let (input, width, base) = (columns(numbers), NEXT.len() / ACCEPTS.len(), BASE as usize);
    let mut values = std::collections::BTreeMap::from([(0, wrapping(0))]);
    let (mut worth, mut next_worth) = (wrapping(1), wrapping(BASE));
    for place in 0..=input.len() + ACCEPTS.len() {
        let column = input.get(place).unwrap_or(&0);
        for (state, value) in std::mem::take(&mut values) {
            if place >= input.len() && ACCEPTS[state] == 1 {
                return value.0 as Number;
            }
            for digit in 0..base {
                let next = NEXT[state * width + column + digit * width / base] as usize;
                values.insert(next, value + wrapping(digit as Number) * worth);
            }
        }
        let following = wrapping(FACTORS[0]) * next_worth + wrapping(FACTORS[1]) * worth;
        (worth, next_worth) = (next_worth, following);
    }
    0
}

//: NODES
/// For each kind of move, an automaton reads the position and the choices side by side, the lowest
/// digits first, and accepts the winning moves. A node holds the index of a number, and then where
/// each of its digits leads: to a node, or if that is negative, to the state `!edge`.
static NODES: &[Number] = &[0];

//: EDGES
static EDGES: &[Number] = &[0];

//: WINNING
static WINNING: &[Number] = &[0];

//: PLACES
const PLACES: Number = 0;

//: Walk
struct Walk {
    places: Vec<Number>,
    digits: Vec<Vec<Number>>,
    most: Number,
    found: Vec<Vec<Number>>,
    dead_ends: std::collections::HashSet<(usize, usize)>,
}

impl Walk {
    fn walk(&mut self, place: usize, state: usize, values: Vec<Number>) {
        if place == self.places.len() {
            return self.found.extend((WINNING[state] == 1).then_some(values));
        }
        let before = self.found.len();
        for mut way in 0..BASE.pow(values.len() as u32) {
            if self.found.len() as Number >= self.most || self.dead_ends.contains(&(place, state)) {
                return;
            }
            let (mut column, mut longer) = (self.digits[place].clone(), values.clone());
            for value in &mut longer {
                column.push(way % BASE);
                *value += way % BASE * self.places[place];
                way /= BASE;
            }
            let mut edge = EDGES[state];
            while edge >= 0 {
                edge = NODES[(edge + 1 + column[NODES[edge as usize] as usize]) as usize];
            }
            self.walk(place + 1, !edge as usize, longer);
        }
        if self.found.len() == before {
            self.dead_ends.insert((place, state));
        }
    }
}

//: solutions
/// The choices that an automaton accepts beside the known numbers, ascending, and at most `most`.
fn solutions(start: usize, known: &[Number], choices: usize, most: Number) -> Vec<Vec<Number>> {
    let mut places = vec![1, BASE];
    while (places.len() as Number) < PLACES {
        add_place(&mut places);
    }
    let mut digits = vec![Vec::new(); places.len()];
    for &(mut rest) in known {
        for (column, place) in digits.iter_mut().zip(&places).rev() {
            column.push(rest / place);
            rest %= place;
        }
    }
    let mut walk = Walk { places, digits, most, found: Vec::new(), dead_ends: Default::default() };
    walk.walk(0, start, vec![0; choices]);
    walk.found.sort();
    walk.found
}
