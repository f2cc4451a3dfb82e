//! The code that reads a table: a period, an automaton, or packed values.

use super::phrases::Phrase;

pub(super) const PERIOD: Phrase = Phrase([
    "// The Grundy values repeat with period $PERIOD from heap $PREPERIOD on.
const unsigned VALUES[$COUNT] = {\n$VALUES\n};

Number grundy(Number heap) {
    return VALUES[heap < $COUNT ? heap : $PREPERIOD + (heap - $PREPERIOD) % $PERIOD];
}",
    "# The Grundy values repeat with period $PERIOD from heap $PREPERIOD on.
VALUES = [\n$VALUES\n]


def grundy(heap: int) -> int:
    return VALUES[heap if heap < $COUNT else $PREPERIOD + (heap - $PREPERIOD) % $PERIOD]",
    "/// The Grundy values repeat with period $PERIOD from heap $PREPERIOD on.
static VALUES: [u32; $COUNT] = [\n$VALUES\n];

fn grundy(heap: Number) -> Number {
    let (preperiod, period) = ($PREPERIOD, $PERIOD);
    let at = if heap < preperiod { heap } else { preperiod + (heap - preperiod) % period };
    VALUES[at as usize].into()
}",
]);

pub(super) const TABLES: Phrase = Phrase([
    "// An automaton reads the digits of all the numbers side by side, the lowest first.
const int NEXT[$STATES][$COLUMNS] = {\n$ROWS\n};
const int ACCEPTS[$STATES] = {\n$FLAGS\n};",
    "# An automaton reads the digits of all the numbers side by side, the lowest first.
NEXT = [\n$ROWS\n]
ACCEPTS = [\n$FLAGS\n]",
    "/// An automaton reads the digits of all the numbers side by side, the lowest first.
static NEXT: [[usize; $COLUMNS]; $STATES] = [\n$ROWS\n];
static ACCEPTS: [u8; $STATES] = [\n$FLAGS\n];",
]);

pub(super) const BASE_DIGITS: Phrase = Phrase([
    "std::vector<int> digits(Number number) {
    std::vector<int> found;
    for (; number > 0; number /= $BASE) found.push_back(number % $BASE);
    return found;
}",
    "def digits(number: int) -> list:
    found = []
    while number > 0:
        number, digit = divmod(number, $BASE)
        found.append(digit)
    return found",
    "fn digits(mut number: Number) -> Vec<usize> {
    let mut found = Vec::new();
    while number > 0 {
        found.push((number % $BASE) as usize);
        number /= $BASE;
    }
    found
}",
]);

pub(super) const RECURRENCE_DIGITS: Phrase = Phrase([
    "// The places are worth $WORTHS and so on, and the largest that fits is taken first.
std::vector<int> digits(Number number) {
    List places = {1, $BASE};
    while (places.back() <= number) places.push_back($FOLLOWING);
    std::vector<int> found(places.size());
    for (int place = places.size() - 1; place >= 0; place--) {
        found[place] = number / places[place];
        number -= found[place] * places[place];
    }
    return found;
}",
    r#"def digits(number: int) -> list:
    """The places are worth $WORTHS and so on, and the largest that fits is taken first."""
    places = [1, $BASE]
    while places[-1] <= number:
        places.append($FOLLOWING)
    found = []
    for place in reversed(places):
        digit, number = divmod(number, place)
        found.append(digit)
    return found[::-1]"#,
    "/// The places are worth $WORTHS and so on, and the largest that fits is taken first.
fn digits(mut number: Number) -> Vec<usize> {
    let mut places: Vec<Number> = vec![1, $BASE];
    while places[places.len() - 1] <= number {
        places.push($FOLLOWING);
    }
    let mut found = vec![0; places.len()];
    for (digit, place) in found.iter_mut().zip(places).rev() {
        *digit = (number / place) as usize;
        number %= place;
    }
    found
}",
]);

pub(super) const COLUMNS: Phrase = Phrase([
    "std::vector<int> columns(const List& numbers) {
    std::vector<int> found;
    int weight = 1;
    for (Number number : numbers) {
        std::vector<int> own = digits(number);
        found.resize(std::max(found.size(), own.size()));
        for (size_t place = 0; place < own.size(); place++) found[place] += weight * own[place];
        weight *= $BASE;
    }
    return found;
}",
    "def columns(numbers: list) -> list:
    found = []
    for track, number in enumerate(numbers):
        own = digits(number)
        found += [0] * (len(own) - len(found))
        for place, digit in enumerate(own):
            found[place] += digit * $BASE**track
    return found",
    "fn columns(numbers: &[Number]) -> Vec<usize> {
    let mut found = Vec::new();
    for (track, &number) in numbers.iter().enumerate() {
        let own = digits(number);
        found.resize(found.len().max(own.len()), 0);
        for (column, digit) in found.iter_mut().zip(own) {
            *column += digit * usize::pow($BASE, track as u32);
        }
    }
    found
}",
]);

pub(super) const RUN_FOR_OUTCOME: Phrase = Phrase([
    "// It accepts the lost positions.
bool wins(const List& numbers) {
    int state = 0;
    for (int column : columns(numbers)) state = NEXT[state][column];
    return !ACCEPTS[state];
}",
    r#"def wins(numbers: list) -> bool:
    """The automaton accepts the lost positions."""
    state = 0
    for column in columns(numbers):
        state = NEXT[state][column]
    return not ACCEPTS[state]"#,
    "/// It accepts the lost positions.
fn wins(numbers: &[Number]) -> bool {
    ACCEPTS[columns(numbers).into_iter().fold(0, |state, column| NEXT[state][column])] == 0
}",
]);

pub(super) const BASE_GROWTH: Phrase =
    Phrase(["next_worth * $BASE", "next_worth * $BASE", "next_worth * Wrapping($BASE)"]);
pub(super) const RECURRENCE_GROWTH: Phrase = Phrase([
    "$EARLIER * worth + $LAST * next_worth",
    "$EARLIER * worth + $LAST * next_worth",
    "Wrapping($EARLIER) * worth + Wrapping($LAST) * next_worth",
]);

pub(super) const RUN_FOR_VALUE: Phrase = Phrase([
    "// It accepts the numbers beside their Grundy value, so every value is followed at once.
// Those that lead nowhere may wrap around, harmlessly.
Number grundy(const List& numbers) {
    std::vector<int> input = columns(numbers);
    std::map<int, unsigned long long> values = {{0, 0}};
    unsigned long long worth = 1, next_worth = $BASE;
    for (size_t place = 0; place <= input.size() + $STATES; place++) {
        std::map<int, unsigned long long> longer;
        int column = place < input.size() ? input[place] : 0;
        for (auto [state, value] : values) {
            if (place >= input.size() && ACCEPTS[state]) return value;
            for (int digit = 0; digit < $BASE; digit++) {
                longer[NEXT[state][column + digit * $COLUMNS / $BASE]] = value + digit * worth;
            }
        }
        values = longer;
        worth = std::exchange(next_worth, $GROWTH);
    }
    return 0;
}",
    r#"def grundy(numbers: list) -> int:
    """The automaton accepts the numbers beside their value, so every value is followed at once."""
    given = columns(numbers)
    values, worth, next_worth = {0: 0}, 1, $BASE
    for place, column in enumerate(given + [0] * ($STATES + 1)):
        longer = {}
        for state, value in values.items():
            if place >= len(given) and ACCEPTS[state]:
                return value
            for digit in range($BASE):
                longer[NEXT[state][column + digit * $COLUMNS // $BASE]] = value + digit * worth
        values, worth, next_worth = longer, next_worth, $GROWTH
    return 0"#,
    "/// It accepts the numbers beside their Grundy value, so every value is followed at once.
/// Those that lead nowhere may wrap around, harmlessly.
fn grundy(numbers: &[Number]) -> Number {
    use std::{collections::BTreeMap, num::Wrapping};
    let input = columns(numbers);
    let mut values = BTreeMap::from([(0, Wrapping(0u64))]);
    let (mut worth, mut next_worth) = (Wrapping(1), Wrapping($BASE));
    for place in 0..=input.len() + $STATES {
        let column = input.get(place).unwrap_or(&0);
        for (state, value) in std::mem::take(&mut values) {
            if place >= input.len() && ACCEPTS[state] == 1 {
                return value.0 as Number;
            }
            for digit in 0..$BASE {
                let next = NEXT[state][column + digit * $COLUMNS / $BASE];
                values.insert(next, value + Wrapping(digit as u64) * worth);
            }
        }
        (worth, next_worth) = (next_worth, $GROWTH);
    }
    0
}",
]);

pub(super) const PACKED: Phrase = Phrase([
    "// Each character holds $PER values of $BITS bits, as its place among the digits.
const std::string DIGITS = \"$DIGITS\";
const char PACKED[] =\n$LINES;

Number unpacked(Number index) {
    return DIGITS.find(PACKED[index / $PER]) >> (index % $PER * $BITS) & $MASK;
}",
    "# Each character holds $PER values of $BITS bits, as its place among the digits.
DIGITS = \"$DIGITS\"
PACKED = (\n$LINES\n)


def unpacked(index: int) -> int:
    return DIGITS.index(PACKED[index // $PER]) >> (index % $PER * $BITS) & $MASK",
    "/// Each character holds $PER values of $BITS bits, as its place among the digits.
const DIGITS: &str = \"$DIGITS\";
const PACKED: &str = concat!(\n$LINES\n);

fn unpacked(index: Number) -> Number {
    let digit = DIGITS.find(char::from(PACKED.as_bytes()[(index / $PER) as usize])).unwrap();
    digit as Number >> (index % $PER * $BITS) & $MASK
}",
]);

/// `$NEXT` is the place after those in `places`.
pub(super) const SOLUTIONS: Phrase = Phrase([
    "// For each kind of move, an automaton reads the position and the choices side by side, the lowest
// digits first, and accepts the winning moves. A node holds the index of a number, and then where
// each of its digits leads: to a node, or if that is negative, to the state `~edge`.
const int NODES[][$WIDTH] = {\n$NODES\n};
const int EDGES[] = {\n$EDGES\n};
const int WINNING[] = {\n$FLAGS\n};

// The choices that an automaton accepts beside the known numbers, ascending, and at most `most`.
std::vector<List> solutions(int start, const List& known, int choices, size_t most) {
    List places = {1, $SECOND};
    while (places.size() < $PLACES) places.push_back($NEXT);
    std::vector<std::vector<int>> columns(places.size(), std::vector<int>(known.size() + choices));
    for (size_t track = 0; track < known.size(); track++) {
        Number rest = known[track];
        for (size_t place = places.size(); place-- > 0; rest %= places[place]) columns[place][track] = rest / places[place];
    }
    std::vector<List> found;
    std::set<std::pair<size_t, int>> dead_ends;
    auto walk = [&](auto& walk, size_t place, int state, const List& values) -> void {
        if (place == places.size()) {
            if (WINNING[state]) found.push_back(values);
            return;
        }
        if (dead_ends.count({place, state})) return;
        size_t before = found.size();
        int ways = 1;
        for (int choice = 0; choice < choices; choice++) ways *= $BASE;
        for (int way = 0; way < ways && found.size() < most; way++) {
            List longer = values;
            for (int choice = 0, rest = way; choice < choices; choice++, rest /= $BASE) {
                columns[place][known.size() + choice] = rest % $BASE;
                longer[choice] += rest % $BASE * places[place];
            }
            int edge = EDGES[state];
            while (edge >= 0) edge = NODES[edge][1 + columns[place][NODES[edge][0]]];
            walk(walk, place + 1, ~edge, longer);
        }
        if (found.size() == before) dead_ends.insert({place, state});
    };
    walk(walk, 0, start, List(choices));
    std::sort(found.begin(), found.end());
    return found;
}",
    r#"# For each kind of move, an automaton reads the position and the choices side by side, the lowest
# digits first, and accepts the winning moves. A node holds the index of a number, and then where
# each of its digits leads: to a node, or if that is negative, to the state `~edge`.
NODES = [
$NODES
]
EDGES = [
$EDGES
]
WINNING = [
$FLAGS
]


def solutions(start: int, known: list, choices: int, most: int) -> list:
    """The choices that an automaton accepts beside the known numbers, ascending, at most `most`."""
    places = [1, $SECOND]
    # A choice that was longer still could be made longer without end.
    while len(places) <= $STATES or places[-1 - $STATES] <= max(known, default=0):
        places.append($NEXT)
    columns = []
    for place in reversed(places):
        columns.insert(0, [number // place for number in known])
        known = [number % place for number in known]
    found, dead_ends, stack = [], set(), [(0, start, [0] * choices, None)]
    while stack and len(found) < most:
        place, state, values, found_before = stack.pop()
        if found_before == len(found):
            dead_ends.add((place, state))
        elif place == len(places):
            found += [values] * WINNING[state]
        elif found_before is None and (place, state) not in dead_ends:
            stack.append((place, state, values, len(found)))
            for way in reversed([*product(range($BASE), repeat=choices)]):
                column, edge = [*columns[place], *way], EDGES[state]
                while edge >= 0:
                    edge = NODES[edge][1 + column[NODES[edge][0]]]
                longer = [x + digit * places[place] for x, digit in zip(values, way)]
                stack.append((place + 1, ~edge, longer, None))
    return sorted(found)"#,
    "/// For each kind of move, an automaton reads the position and the choices side by side, the lowest
/// digits first, and accepts the winning moves. A node holds the index of a number, and then where
/// each of its digits leads: to a node, or if that is negative, to the state `!edge`.
static NODES: &[[i32; $WIDTH]] = &[\n$NODES\n];
static EDGES: &[i32] = &[\n$EDGES\n];
static WINNING: &[u8] = &[\n$FLAGS\n];

struct Walk {
    places: Vec<Number>,
    columns: Vec<Vec<Number>>,
    most: usize,
    found: Vec<Vec<Number>>,
    dead_ends: std::collections::HashSet<(usize, usize)>,
}

impl Walk {
    fn walk(&mut self, place: usize, state: usize, values: Vec<Number>) {
        if place == self.places.len() {
            return self.found.extend((WINNING[state] == 1).then_some(values));
        }
        let before = self.found.len();
        for mut way in 0..Number::pow($BASE, values.len() as u32) {
            if self.found.len() >= self.most || self.dead_ends.contains(&(place, state)) {
                return;
            }
            let (mut column, mut longer) = (self.columns[place].clone(), values.clone());
            for value in &mut longer {
                column.push(way % $BASE);
                *value += way % $BASE * self.places[place];
                way /= $BASE;
            }
            let mut edge = EDGES[state];
            while let Some(node) = NODES.get(edge as usize) {
                edge = node[1 + column[node[0] as usize] as usize];
            }
            self.walk(place + 1, !edge as usize, longer);
        }
        if self.found.len() == before {
            self.dead_ends.insert((place, state));
        }
    }
}

/// The choices that an automaton accepts beside the known numbers, ascending, and at most `most`.
fn solutions(start: usize, known: &[Number], choices: usize, most: usize) -> Vec<Vec<Number>> {
    let mut places: Vec<Number> = vec![1, $SECOND];
    while places.len() < $PLACES {
        places.push($NEXT);
    }
    let mut columns = vec![Vec::new(); places.len()];
    for &(mut rest) in known {
        for (column, place) in columns.iter_mut().zip(&places).rev() {
            column.push(rest / place);
            rest %= place;
        }
    }
    let mut walk = Walk { places, columns, most, found: Vec::new(), dead_ends: Default::default() };
    walk.walk(0, start, vec![0; choices]);
    walk.found.sort();
    walk.found
}",
]);
pub(super) const NEXT_PLACE: Phrase =
    Phrase(["places.back() * $BASE", "places[-1] * $BASE", "places[places.len() - 1] * $BASE"]);
pub(super) const NEXT_IN_RECURRENCE: Phrase = Phrase([
    "$LAST * places.back() + $EARLIER * places[places.size() - 2]",
    "$LAST * places[-1] + $EARLIER * places[-2]",
    "$LAST * places[places.len() - 1] + $EARLIER * places[places.len() - 2]",
]);
