//! Games on two piles, whose moves can be played one at a time, however large the piles are.

use super::eval::{Failure, Result, Scope, Value};
use super::moves::{Move, State};
use super::syntax::{Binding, Expr, Rules};
use std::collections::HashMap;
use std::ops::RangeInclusive;

pub struct TwoPiles<'a> {
    pub text: &'a str,
    rules: Rules<'a>,
    memo: HashMap<[i128; 2], Option<u64>>,
}

/// A move's kind and choices, and each part with its copies.
pub type Played = (usize, Vec<i128>, Vec<([i128; 2], i128)>);

fn state_of(piles: [i128; 2]) -> State {
    piles.map(Value::Number).into()
}

fn summary(found: &Move) -> Played {
    let chosen = found.chosen.iter().map(|(_, value)| value.numbers()[0]);
    let part = |(state, copies): &(State, usize)| {
        ([0, 1].map(|pile| state[pile].numbers()[0]), *copies as i128)
    };
    (found.kind, chosen.collect(), found.parts.iter().map(part).collect())
}

/// Here and below, `None` is an error in the rules.
fn unless_faulty<T>(result: Result<T>) -> Option<T> {
    result.inspect_err(|failure| assert_eq!(*failure, Failure::Fault)).ok()
}

impl<'a> TwoPiles<'a> {
    /// Every choice must be from a range with `..=`.
    pub fn new(text: &'a str) -> Self {
        Self { text, rules: Rules::parse(text), memo: HashMap::new() }
    }

    pub fn has_values(&self) -> bool {
        self.rules.has_values()
    }

    pub fn splits(&self) -> bool {
        self.rules.splits()
    }

    /// At a state, with the first choices of a kind of move made.
    fn scope(&self, piles: [i128; 2], kind: usize, chosen: &[i128]) -> Scope<'_> {
        let mut scope = Scope::new(&self.rules, u64::MAX);
        scope.load(&state_of(piles));
        for ((name, _), &number) in self.rules.kinds[kind].bindings.iter().zip(chosen) {
            scope.values[*name] = Value::Number(number);
        }
        scope
    }

    pub fn exists(&self, piles: [i128; 2]) -> Option<bool> {
        unless_faulty(Scope::new(&self.rules, u64::MAX).exists(&state_of(piles)))
    }

    /// Whether the game has stopped with a win.
    pub fn stopped(&self, piles: [i128; 2]) -> Option<Option<bool>> {
        unless_faulty(Scope::new(&self.rules, u64::MAX).stop(&state_of(piles)))
    }

    /// The values of the choice after some earlier ones.
    fn range(
        &self,
        piles: [i128; 2],
        kind: usize,
        earlier: &[i128],
    ) -> Option<RangeInclusive<i128>> {
        let (_, Binding::Choice(Expr::Binary("..=", ends))) =
            &self.rules.kinds[kind].bindings[earlier.len()]
        else {
            panic!("the choice is from no range")
        };
        let mut scope = self.scope(piles, kind, earlier);
        Some(unless_faulty(scope.number(&ends[0]))?..=unless_faulty(scope.number(&ends[1]))?)
    }

    /// The parts that a move leaves, or `Some(None)` if it is illegal.
    pub fn play(&self, piles: [i128; 2], kind: usize, chosen: &[i128]) -> Option<Option<Played>> {
        for (at, number) in chosen.iter().enumerate() {
            if !self.range(piles, kind, &chosen[..at])?.contains(number) {
                return Some(None);
            }
        }
        let (mut scope, mut tried) = (self.scope(piles, kind, chosen), Vec::new());
        unless_faulty(scope.choose(&state_of(piles), kind, chosen.len(), &mut tried))?;
        let Some(found) = tried.pop() else { return Some(None) };
        Some(unless_faulty(scope.is_offered(&found))?.then(|| summary(&found)))
    }

    /// The legal moves among the first `most` values of each choice.
    pub fn moves(&self, piles: [i128; 2], most: usize) -> Option<Vec<Played>> {
        let mut moves = Vec::new();
        for (index, kind) in self.rules.kinds.iter().enumerate() {
            let mut all = vec![vec![]];
            for _ in &kind.bindings {
                for earlier in std::mem::take(&mut all) {
                    let values = self.range(piles, index, &earlier)?.take(most);
                    all.extend(values.map(|value| [&earlier[..], &[value]].concat()));
                }
            }
            for chosen in all {
                moves.extend(self.play(piles, index, &chosen)?);
            }
        }
        Some(moves)
    }

    fn all_moves(&self, piles: [i128; 2]) -> Option<Vec<Played>> {
        let moves = Scope::new(&self.rules, u64::MAX).moves(&state_of(piles));
        Some(unless_faulty(moves)?.iter().map(summary).collect())
    }

    fn result(&mut self, played: &Played) -> Option<u64> {
        played.2.iter().try_fold(0, |sum, &(state, copies)| {
            Some(sum ^ (self.value(state)? * (copies % 2) as u64))
        })
    }

    /// The Grundy value. In a game that has none, 0 still means lost.
    pub fn value(&mut self, state: [i128; 2]) -> Option<u64> {
        if !self.memo.contains_key(&state) {
            let value = self.compute(state);
            self.memo.insert(state, value);
        }
        self.memo[&state]
    }

    fn compute(&mut self, state: [i128; 2]) -> Option<u64> {
        if let Some(win) = self.stopped(state)? {
            return Some(win.into());
        }
        let results: Vec<_> =
            self.all_moves(state)?.iter().map(|m| self.result(m)).collect::<Option<_>>()?;
        if self.rules.is_misere && results.is_empty() {
            Some(1)
        } else {
            (0..).find(|value| !results.contains(value))
        }
    }

    /// The moves to a result of this value.
    pub fn moves_to(&mut self, state: [i128; 2], target: u64) -> Vec<Played> {
        let moves =
            if self.stopped(state) == Some(None) { self.all_moves(state).unwrap() } else { vec![] };
        moves.into_iter().filter(|played| self.result(played) == Some(target)).collect()
    }
}

/// One of the library's moves, in the form used here.
pub fn played(found: &nimwit::Move) -> Played {
    let wide = |number: &nimwit::Int| i128::try_from(number).unwrap();
    let parts = found
        .to
        .iter()
        .map(|part| ([wide(&part.state[0]), wide(&part.state[1])], wide(&part.copies)));
    (
        found.name[1..].parse().unwrap(),
        found.with.iter().map(|choice| wide(&choice.1)).collect(),
        parts.collect(),
    )
}
