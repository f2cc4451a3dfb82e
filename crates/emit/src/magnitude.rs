//! How large the numbers in a program can get. Bounds are floating-point intervals.

use automata::Numeration;
use base::Int;
use rules::expr::{Array, Def, Domain, Expr, Items, List, Loop, Type};
use rules::model::{Extent, Move, Rules};
use rules::operator::{Binary, Fold, Unary};
use rules::problem::{Quantity, Sizes};
use rules::view::View;

/// The longest `p[]` array that a program is right for, where the limits do not say.
pub(super) const LONGEST_ARRAY: usize = 1_000_000;
/// Inputs that no limit bounds go up to this power of ten, which words of 64 bits hold.
pub(super) const MOST_DIGITS: u32 = 18;
/// The share of a word's range that may be used. The rest covers rounding in the bounds.
const MARGIN: f64 = 0.99;
/// No program has the memory to nest more calls.
const MOST_STEPS: f64 = 2147483648.0;
/// Widening begins after so many iterations. Within the second, an argument
/// that grows as Fibonacci numbers do meets any bound on it.
const ROUNDS_OF_PLAY: usize = 5;
const ROUNDS_OF_CALLS: usize = 200;
/// How many nodes are looked at. Calls could make that exponential.
const FUEL: usize = 1_000_000;

/// The words that a program computes with, and the inputs for which they do not overflow.
#[derive(Clone)]
pub(super) struct Room {
    /// 128 bits, in place of 64.
    pub(super) is_wide: bool,
    /// False if even those are too few.
    pub(super) fits_words: bool,
    /// Inputs that the limits do not bound go up to ten to this power.
    pub(super) digits: u32,
    pub(super) widest_shift: f64,
    /// How many digits the automata of winning moves read.
    pub(super) places: usize,
    /// The variables with no known bound in play, each with the one that the program checks.
    pub(super) ceilings: Vec<(usize, Bound)>,
}

/// On a number, or on each element of a list and on its length.
#[derive(Clone, Copy, PartialEq)]
pub struct Bound {
    pub low: f64,
    pub high: f64,
    pub length: f64,
}

const ANYTHING: Bound =
    Bound { low: f64::NEG_INFINITY, high: f64::INFINITY, length: f64::INFINITY };
const ZERO: Bound = Bound { low: 0.0, high: 0.0, length: 0.0 };

impl Bound {
    fn between(low: f64, high: f64) -> Self {
        if low.is_nan() || high.is_nan() { ANYTHING } else { Self { low, high, length: 0.0 } }
    }

    fn hull(self, other: Self) -> Self {
        Self {
            low: self.low.min(other.low),
            high: self.high.max(other.high),
            length: self.length.max(other.length),
        }
    }

    /// Each end that has moved goes all the way. A state has no negative number.
    fn widened(self, next: Self) -> Self {
        let end = |old: f64, new: f64, farthest: f64| if new == old { old } else { farthest };
        Self {
            low: end(self.low, next.low, 0.0),
            high: end(self.high, next.high, f64::INFINITY),
            length: end(self.length, next.length, f64::INFINITY),
        }
    }

    /// Where long numbers nearly cancel, the error of rounding them is no longer small beside the rest.
    fn plus(self, other: Self) -> Self {
        let end = |a: f64, b: f64, outwards: f64| {
            let is_doubtful = a.abs() >= 2f64.powi(53) && (a + b).abs() < a.abs() / 1024.0;
            if is_doubtful { a + b + outwards * a.abs() * 1e-12 } else { a + b }
        };
        Self::between(end(self.low, other.low, -1.0), end(self.high, other.high, 1.0))
    }

    fn size(self) -> f64 {
        self.low.abs().max(self.high.abs())
    }

    /// Up to a size, and as far below 0 unless it is natural.
    fn of_size(size: f64, is_natural: bool) -> Self {
        Self::between(if is_natural { 0.0 } else { -size }, size)
    }

    fn times(self, other: Self) -> Self {
        // Nothing times infinity is still nothing.
        let product = |a: f64, b: f64| if a == 0.0 || b == 0.0 { 0.0 } else { a * b };
        let corners = [self.low, self.high]
            .into_iter()
            .flat_map(|a| [other.low, other.high].map(|b| product(a, b)));
        corners.map(|corner| Self::between(corner, corner)).reduce(Self::hull).unwrap_or(ANYTHING)
    }

    fn parts(self) -> [f64; 3] {
        [-self.low, self.high, self.length]
    }
}

pub(crate) fn as_float(number: &Int) -> f64 {
    let beyond = if number.is_negative() { f64::NEG_INFINITY } else { f64::INFINITY };
    i128::try_from(number).map_or(beyond, |number| number as f64)
}

/// Bounds that `step` keeps, or that it exceeds by so little each time that no program gets past them.
fn settled(mut bounds: Vec<Bound>, mut step: impl FnMut(&[Bound]) -> Vec<Bound>) -> Vec<Bound> {
    let mut advance = |bounds: &[Bound]| -> (Vec<Bound>, Vec<[f64; 3]>) {
        let next: Vec<_> =
            bounds.iter().zip(step(bounds)).map(|(old, new)| old.hull(new)).collect();
        let growth = |(old, new): (&Bound, &Bound)| {
            std::array::from_fn(|at| (new.parts()[at] - old.parts()[at]).max(0.0))
        };
        let growths = bounds.iter().zip(&next).map(growth).collect();
        (next, growths)
    };
    let mut growths = Vec::new();
    for _ in 0..ROUNDS_OF_CALLS {
        let before = bounds.clone();
        (bounds, growths) = advance(&bounds);
        if bounds == before {
            return bounds;
        }
    }
    for (bound, [down, up, longer]) in bounds.iter_mut().zip(&growths) {
        *bound = Bound {
            low: bound.low - down * MOST_STEPS,
            high: bound.high + up * MOST_STEPS,
            length: bound.length + longer * MOST_STEPS,
        };
    }
    let (_, later) = advance(&bounds);
    let is_steady = later
        .iter()
        .flatten()
        .zip(growths.iter().flatten())
        .all(|(later, earlier)| *later <= 2.0 * earlier);
    if is_steady { bounds } else { vec![ANYTHING; bounds.len()] }
}

/// It ignores the conditions within an expression that has loops, since some loops are run outside theirs.
pub struct Magnitudes<'a> {
    rules: &'a Rules,
    pub variables: Vec<Bound>,
    locals: Vec<Bound>,
    /// In the body of a `def`: the arguments of its own calls so far, and then its result.
    recursion: Vec<Bound>,
    /// The greatest size so far, including those of intermediate results.
    pub peak: f64,
    /// The greatest number that is factored, or tested for being prime, by trial division.
    pub factored: f64,
    /// The most calls that are open at once, of a `def` that counts an argument up or down.
    pub nested_calls: f64,
    widest_shift: f64,
    digits: u32,
    fuel: usize,
}

impl<'a> Magnitudes<'a> {
    /// For the given variables. One that the limits do not bound goes up to ten to the power `digits`.
    pub fn new(rules: &'a Rules, sizes: &Sizes, any_length: bool, digits: u32) -> Self {
        let bound = |(index, variable): (usize, &rules::model::Variable)| {
            let size = sizes.of(Quantity::Value(index));
            let length = match variable.extent {
                Extent::Free if any_length => sizes.of(Quantity::Length).up_to(LONGEST_ARRAY).1,
                _ => rules.layout.slots(index).len(),
            };
            let high = size.most.as_ref().map_or(10f64.powi(digits as i32), as_float);
            if variable.is_given() {
                Bound { low: as_float(&size.least), high, length: length as f64 }
            } else {
                ZERO
            }
        };
        let variables: Vec<_> = rules.variables.iter().enumerate().map(bound).collect();
        let counts = sizes.greatest_count().map(as_float);
        let peak = variables.iter().map(|bound| bound.high).chain(counts).fold(0.0, f64::max);
        Self {
            rules,
            variables,
            locals: Vec::new(),
            recursion: Vec::new(),
            peak,
            factored: 0.0,
            nested_calls: 0.0,
            digits,
            widest_shift: 0.0,
            fuel: FUEL,
        }
    }

    /// Gives the other variables their starting values.
    pub fn start(&mut self) {
        for (index, variable) in self.rules.variables.iter().enumerate() {
            if let Some(start) = &variable.start {
                let bound = self.of(&start.expr);
                let length = variable.extent.length().map_or(bound.length, |length| length as f64);
                self.variables[index] = Bound { length, ..bound };
            }
        }
    }

    /// In how many ways a first move can be tried.
    pub fn first_moves(&mut self) -> f64 {
        self.start();
        let starts = self.variables.clone();
        self.rules.moves.iter().map(|kind| self.choose(kind, &starts)).sum()
    }

    /// Widens the variables to every state that play reaches from the starts. Those with no bound
    /// get a ceiling, which holds only if the program checks it.
    pub fn play(&mut self) -> Vec<(usize, Bound)> {
        self.start();
        let (starts, before) = (self.variables.clone(), (self.peak, self.factored));
        let mut states = starts.clone();
        for round in 0.. {
            let next = self.assigned(&states, &states);
            if next == states {
                break;
            }
            let widened = states.iter().zip(&next).map(|(old, new)| old.widened(*new));
            states = if round < ROUNDS_OF_PLAY { next.clone() } else { widened.collect() };
        }
        // Narrowing: a guard may bound what widening gave up on.
        for _ in 0..ROUNDS_OF_PLAY {
            states = self.assigned(&states, &starts);
        }
        let ceilings = self.ceilings(&states, &starts);
        for &(variable, ceiling) in &ceilings {
            states[variable] = ceiling;
        }
        (self.peak, self.factored) = before;
        self.after_a_move(&states);
        self.variables = states;
        ceilings
    }

    /// A number that moves only add to gets room for the longest game, and any other all there is.
    fn ceilings(&mut self, states: &[Bound], starts: &[Bound]) -> Vec<(usize, Bound)> {
        const FAR: f64 = 1e15;
        const LONGEST_GAME: f64 = 1e8;
        let capped = |bound: &Bound, high: f64| Bound {
            high: if bound.high.is_finite() { bound.high } else { high },
            length: if bound.length.is_finite() { bound.length } else { LONGEST_ARRAY as f64 },
            ..*bound
        };
        let far: Vec<_> = states.iter().map(|bound| capped(bound, FAR)).collect();
        let beyond = self.assigned(&far, &far);
        let open = (0..states.len()).filter(|&variable| far[variable] != states[variable]);
        let ceiling = |variable: usize| {
            let (start, growth) = (starts[variable].high, beyond[variable].high - FAR);
            let high = match growth < LONGEST_GAME {
                true => start + growth.max(1.0) * LONGEST_GAME,
                false => start.max(10f64.powi(2 * self.digits as i32)),
            };
            (variable, capped(&states[variable], high))
        };
        open.map(ceiling).collect()
    }

    pub(super) fn after_a_move(&mut self, states: &[Bound]) {
        self.variables = self.assigned(states, states);
        let rules = self.rules;
        for clause in rules.requires.iter().chain(rules.stops.iter().map(|(_, clause)| clause)) {
            self.of(&clause.expr);
        }
    }

    /// `base`, widened to all that a move from `states` assigns.
    fn assigned(&mut self, states: &[Bound], base: &[Bound]) -> Vec<Bound> {
        let mut after = base.to_vec();
        for kind in self.rules.moves.iter() {
            self.choose(kind, states);
            for part in &kind.parts {
                self.enter(&part.loops);
                self.hull(&part.copies);
                for assignment in &part.assignments {
                    self.enter(&assignment.loops);
                    self.hull(&assignment.index);
                    let value = self.of(&assignment.value);
                    let length = if assignment.replaces() { value.length } else { 0.0 };
                    let value = Bound { low: value.low.max(0.0), length, ..value };
                    after[assignment.variable] = after[assignment.variable].hull(value);
                }
            }
        }
        after
    }

    /// Notes a number that the program holds.
    pub(super) fn meet(&mut self, size: f64) {
        self.peak = self.peak.max(size);
    }

    /// How many digits a number has. Reading them takes the next place, and sums of places.
    pub(super) fn places_for(&mut self, number: f64, numeration: Numeration) -> usize {
        let places = numeration.places().map(|place| as_float(&place));
        let (count, next) = places
            .enumerate()
            .find(|(_, place)| *place > number || place.is_infinite())
            .unwrap_or_default();
        self.meet(if numeration == Numeration::BINARY { next } else { 3.0 * next });
        count
    }

    pub(super) fn room(&self) -> Room {
        Room {
            is_wide: self.peak >= MARGIN * i64::MAX as f64,
            fits_words: self.peak < MARGIN * i128::MAX as f64,
            digits: self.digits,
            widest_shift: self.widest_shift,
            places: 0,
            ceilings: Vec::new(),
        }
    }

    /// Bounds the choices of a legal move from some states, and says in how many ways they can be tried.
    fn choose(&mut self, kind: &Move, states: &[Bound]) -> f64 {
        self.variables = states.to_vec();
        for (_, clause) in self.rules.stops.iter() {
            self.assume(&clause.expr, false);
        }
        let mut ways = 1.0;
        for choice in &kind.choices {
            self.set(choice.local, ANYTHING);
            let elements = choice.elements.as_ref().map(|(_, loops)| self.enter(loops));
            let mut bound = match choice.named_value() {
                Some(value) => self.of(value),
                None => self.domain(&choice.domain),
            };
            ways *= match (&choice.multiple, elements) {
                _ if choice.is_named => 1.0,
                (Some(multiple), _) => self.factor(multiple).size().sqrt(),
                (_, elements) => bound.length.powf(elements.unwrap_or(1.0)),
            };
            bound.length = elements.unwrap_or(bound.length);
            self.set(choice.local, bound);
        }
        if let Some(guard) = &kind.guard {
            self.of(&guard.expr);
            self.assume(&guard.expr, true);
        }
        ways
    }

    /// Takes the upper bounds on variables and choices from a condition.
    fn assume(&mut self, condition: &Expr, holds: bool) {
        match condition {
            Expr::Fold(fold, Items::List(parts))
                if *fold == if holds { Fold::All } else { Fold::Any } =>
            {
                parts.iter().for_each(|part| self.assume(part, holds));
            }
            Expr::Binary(op, both) => {
                let (lesser, greater) = match if holds { Some(*op) } else { op.opposite() } {
                    Some(Binary::Lt | Binary::Le) => (&both[0], &both[1]),
                    Some(Binary::Gt | Binary::Ge) => (&both[1], &both[0]),
                    _ => return,
                };
                let high = self.of(greater).high;
                match *lesser {
                    Expr::Variable(variable) => {
                        self.variables[variable].high = self.variables[variable].high.min(high)
                    }
                    Expr::Local(local) => {
                        let Bound { low, high: before, .. } = self.locals[local];
                        self.locals[local].high = before.min(high).max(low);
                    }
                    _ => {}
                }
            }
            _ => {}
        }
    }

    fn factor(&mut self, number: &Expr) -> Bound {
        let bound = self.of(number);
        self.factored = self.factored.max(bound.size());
        bound
    }

    fn set(&mut self, local: usize, bound: Bound) {
        self.locals.resize(self.locals.len().max(local + 1), ANYTHING);
        self.locals[local] = bound;
    }

    /// Bounds the variables of some loops, and says how many turns they have.
    fn enter(&mut self, loops: &[Loop]) -> f64 {
        let each = |each: &Loop| {
            let members = self.domain(&each.domain);
            self.set(each.local, members);
            members.length
        };
        loops.iter().map(each).product()
    }

    fn domain(&mut self, domain: &Domain) -> Bound {
        match domain {
            Domain::Range(first, last) => {
                let (low, high) = (self.of(first).low, self.of(last).high);
                Bound { length: (high - low + 1.0).max(1.0), ..Bound::between(low, high.max(low)) }
            }
            Domain::Constants(members) => self.of(&Expr::constants(members)),
            Domain::Set(members) => self.items(&Items::List(members.clone())),
            Domain::List(list) => self.of(list),
            Domain::When(filter) => Bound { length: 1.0, ..self.of(filter) },
        }
    }

    fn array(&self, array: Array) -> Bound {
        match array {
            Array::State { variable, .. } => self.variables[variable],
            Array::Chosen(local) | Array::Named(local) => {
                self.locals.get(local).copied().unwrap_or(ANYTHING)
            }
        }
    }

    fn hull<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) -> Bound {
        exprs.into_iter().map(|expr| self.of(expr)).reduce(Bound::hull).unwrap_or(ZERO)
    }

    fn items(&mut self, items: &Items) -> Bound {
        match items {
            Items::List(items) => Bound { length: items.len() as f64, ..self.hull(items) },
            Items::Array(array) => self.array(*array),
            Items::Elements(list) => self.of(list),
            Items::Each(item, loops) => Bound { length: self.enter(loops), ..self.of(item) },
            Items::OrElse(both) => self.items(&both.0).hull(self.of(&both.1)),
        }
    }

    pub fn of(&mut self, expr: &Expr) -> Bound {
        self.fuel = self.fuel.saturating_sub(1);
        let bound = match expr {
            _ if self.fuel == 0 => ANYTHING,
            Expr::Const(number) => Bound::between(as_float(number), as_float(number)),
            Expr::Variable(variable) => self.variables[*variable],
            Expr::Local(local) => self.array(Array::Named(*local)),
            Expr::Element(array, index) => {
                self.of(index);
                self.array(*array)
            }
            Expr::Index(both) => {
                self.of(&both[1]);
                self.of(&both[0])
            }
            Expr::Fold(Fold::Sum, Items::List(terms)) => terms.iter().fold(ZERO, |sum, term| {
                let term = self.of(term);
                self.binary(Binary::Add, sum, term)
            }),
            Expr::Fold(fold @ (Fold::Min | Fold::Max), Items::List(items)) => {
                let pick = if *fold == Fold::Min { f64::min } else { f64::max };
                let each = items.iter().map(|item| self.of(item));
                each.reduce(|a, b| Bound::between(pick(a.low, b.low), pick(a.high, b.high)))
                    .unwrap_or(ZERO)
            }
            Expr::Fold(fold, items) => of_fold(*fold, self.items(items)),
            Expr::Call(def, arguments) => self.call(def, arguments),
            Expr::Recur(_, arguments) => {
                for (at, argument) in arguments.iter().enumerate() {
                    self.recursion[at] = self.of(argument).hull(self.recursion[at]);
                }
                self.recursion[arguments.len()]
            }
            Expr::Unary(Unary::IsPrime, number) => {
                self.factor(number);
                Bound::between(0.0, 1.0)
            }
            _ if expr.kind() == Type::Truth => {
                self.hull(expr.operands());
                Bound::between(0.0, 1.0)
            }
            Expr::Unary(op, operand) => of_unary(*op, self.of(operand)),
            Expr::Binary(op, both) => {
                let (left, right) = (self.of(&both[0]), self.of(&both[1]));
                self.binary(*op, left, right)
            }
            Expr::If(parts) if !self.recursion.is_empty() && !expr.has_loops() => {
                self.of(&parts[0]);
                let [then, otherwise] =
                    [(&parts[1], true), (&parts[2], false)].map(|(branch, holds)| {
                        let locals = self.locals.clone();
                        self.assume(&parts[0], holds);
                        let bound = self.of(branch);
                        self.locals = locals;
                        bound
                    });
                then.hull(otherwise)
            }
            Expr::If(parts) => {
                self.of(&parts[0]);
                self.hull(&parts[1..])
            }
            Expr::List(list) => self.list(list),
            Expr::Truth(_) | Expr::Chain(..) | Expr::In(..) => Bound::between(0.0, 1.0),
        };
        self.peak = self.peak.max(bound.size());
        bound
    }

    fn list(&mut self, list: &List) -> Bound {
        match list {
            List::Of(items) => self.items(items),
            List::Slice { list, start, end } => {
                self.hull(start.iter().chain(end));
                self.of(list)
            }
            List::Join(lists) => {
                let each = lists.iter().map(|list| self.of(list));
                each.reduce(|a, b| Bound { length: a.length + b.length, ..a.hull(b) })
                    .unwrap_or(ZERO)
            }
            List::Sorted(list) | List::Reversed(list) => self.of(list),
            List::View(view, arguments) => {
                let first = match view {
                    View::PrimeFactors => self.factor(&arguments[0]),
                    _ => self.of(&arguments[0]),
                };
                self.hull(&arguments[1..]);
                let (low, high, length) = match view {
                    View::Distinct => return first,
                    View::Counts | View::Runs | View::RunsOf => (1.0, first.length, first.length),
                    View::Gaps => (first.low - first.high, first.high - first.low, first.length),
                    View::PrimeFactors => (2.0, first.size(), bits(first.size())),
                };
                Bound { length, ..Bound::between(low, high.max(low)) }
            }
        }
    }

    fn call(&mut self, def: &Def, arguments: &[Expr]) -> Bound {
        let first: Vec<_> =
            arguments.iter().map(|argument| self.of(argument)).chain([ZERO]).collect();
        let outer = (std::mem::take(&mut self.locals), std::mem::take(&mut self.recursion));
        let mut step = |bounds: &[Bound]| {
            self.locals = bounds[..arguments.len()].to_vec();
            self.recursion = bounds.to_vec();
            let result = self.of(&def.body);
            [&self.recursion[..arguments.len()], &[result]].concat()
        };
        let bounds = if def.is_recursive { settled(first, &mut step) } else { first };
        let result = step(&bounds)[arguments.len()];
        let counted = (0..arguments.len()).filter(|&at| is_counted(def, at));
        // A count upwards has no bound here, since only the `def`'s own test ends it.
        let ranges = counted.map(|at| bounds[at].high).filter(|high| high.is_finite());
        self.nested_calls = self.nested_calls.max(ranges.reduce(f64::min).unwrap_or(0.0));
        (self.locals, self.recursion) = outer;
        result
    }

    fn binary(&mut self, op: Binary, a: Bound, b: Bound) -> Bound {
        let is_natural = a.low >= 0.0 && b.low >= 0.0;
        if matches!(op, Binary::Shl | Binary::Shr) {
            self.widest_shift = self.widest_shift.max(b.high);
        }
        let bound = match op {
            Binary::Add => a.plus(b),
            Binary::Sub => a.plus(of_unary(Unary::Neg, b)),
            Binary::Mul => a.times(b),
            Binary::Div => Bound::of_size((a.size() / b.low.max(1.0)).ceil(), is_natural),
            Binary::Shr => Bound::of_size(a.size(), a.low >= 0.0),
            Binary::Mod if is_natural => Bound::between(0.0, a.high.min(b.high)),
            Binary::Mod => Bound::of_size(b.size(), b.low >= 0.0),
            Binary::Shl => Bound::of_size(a.size().max(1.0) * b.high.exp2(), a.low >= 0.0),
            Binary::Pow => Bound::of_size(a.size().powf(b.high.max(0.0)).max(1.0), a.low >= 0.0),
            Binary::BitAnd if is_natural => Bound::between(0.0, a.high.min(b.high)),
            _ => of_fold(Fold::Xor, a.hull(b)),
        };
        self.peak = self.peak.max(bound.size());
        bound
    }
}

/// Whether each own call of a `def` adds a constant to an argument, or takes one from it.
fn is_counted(def: &Def, at: usize) -> bool {
    let is_step = |argument: &Expr| {
        matches!(argument, Expr::Binary(Binary::Add | Binary::Sub, both)
            if both[0] == Expr::Local(at) && both[1].as_constant().is_some())
    };
    let is_other = |expr: &Expr| matches!(expr, Expr::Recur(_, own) if !is_step(&own[at]));
    def.is_recursive && !def.body.contains(&is_other)
}

fn of_unary(op: Unary, operand: Bound) -> Bound {
    let most = match op {
        Unary::Neg => return Bound::between(-operand.high, -operand.low),
        Unary::Abs | Unary::Lowbit => operand.size(),
        Unary::Isqrt => operand.size().sqrt().ceil(),
        Unary::TrailingZeros | Unary::BitLength | Unary::Popcount => bits(operand.size()),
        _ => return ANYTHING,
    };
    Bound::between(0.0, most)
}

fn of_fold(fold: Fold, items: Bound) -> Bound {
    match fold {
        Fold::Sum => items.times(Bound::between(0.0, items.length)),
        Fold::Count | Fold::Len => Bound::between(0.0, items.length),
        Fold::Xor if items.low >= 0.0 => {
            let beyond = bits(items.high).exp2();
            Bound::between(0.0, (beyond - 1.0).min(beyond.next_down()))
        }
        Fold::Xor => Bound::of_size(bits(items.size()).exp2(), false),
        Fold::Gcd => Bound::between(0.0, items.size()),
        Fold::Min | Fold::Max | Fold::All | Fold::Any => items,
    }
}

/// How many bits a number has.
fn bits(number: f64) -> f64 {
    if number >= u128::MAX as f64 {
        return number.log2() + 1.0;
    }
    (number as u128).checked_ilog2().map_or(0, |log| log + 1).into()
}
