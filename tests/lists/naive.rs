//! Solves a position by following every move.

use super::eval::{Failure, Result, Scope, Value};
use super::moves::{Move, State};
use super::syntax::Rules;
use rustc_hash::FxHashMap;

/// The recursion has to fit the stack of a test's thread.
const LONGEST_GAME: usize = 1000;

pub struct Solution {
    pub wins: bool,
    pub grundy: Option<usize>,
    pub winning_moves: Vec<Shown>,
    /// How many states, and misère sums of them, can be reached.
    pub reached: usize,
    pub steps: u64,
}

/// A move in terms that the library has too.
#[derive(Debug, PartialEq)]
pub struct Shown {
    pub part: usize,
    pub name: String,
    pub with: Vec<(String, i128)>,
    pub to: Vec<(String, usize)>,
}

/// `None` if the position breaks a `require`. A step is about one operator.
pub fn solve(rules: &Rules, position: &str, steps: u64) -> Result<Option<Solution>> {
    let mut scope = Scope::new(rules, steps);
    let Some(parts) = scope.position(position)? else { return Ok(None) };
    let mut graph =
        Graph { scope, ids: FxHashMap::default(), nodes: Vec::new(), sums: FxHashMap::default() };
    let ids = parts.iter().map(|part| graph.visit(part, 0)).collect::<Result<Vec<_>>>()?;
    let is_misere_sum = rules.is_misere && (ids.len() > 1 || rules.splits());
    let wins = |graph: &mut Graph, sum: Vec<Id>| {
        if is_misere_sum { graph.wins_misere(sum) } else { Ok(graph.value(&sum) != 0) }
    };
    let mut winning_moves = Vec::new();
    for (part, state) in parts.iter().enumerate() {
        let results = graph.nodes[ids[part]].results.clone();
        if results.is_empty() {
            continue;
        }
        for (played, result) in graph.scope.moves(state)?.iter().zip(results) {
            if !wins(&mut graph, replace(&ids, part, &result))? {
                winning_moves.push(show(rules, part, played));
            }
        }
    }
    let grundy = rules.has_values().then(|| graph.value(&ids));
    let wins = wins(&mut graph, ids)?;
    let reached = graph.nodes.len() + graph.sums.len();
    let steps = steps - graph.scope.steps_left;
    Ok(Some(Solution { wins, grundy, winning_moves, reached, steps }))
}

/// An index into [`Graph::nodes`].
type Id = usize;

struct Node {
    /// For each move, the parts that it leaves.
    results: Vec<Vec<Id>>,
    /// The Grundy value. In a game that has none, 0 still means that the part alone is lost.
    value: usize,
}

struct Graph<'a> {
    scope: Scope<'a>,
    /// `None` for the states on the path that is being followed.
    ids: FxHashMap<State, Option<Id>>,
    nodes: Vec<Node>,
    sums: FxHashMap<Vec<Id>, bool>,
}

impl Graph<'_> {
    fn visit(&mut self, state: &State, depth: usize) -> Result<Id> {
        if let Some(id) = self.ids.get(state) {
            return id.ok_or(Failure::Cycle);
        }
        if depth > LONGEST_GAME {
            return Err(Failure::TooLarge);
        }
        self.ids.insert(state.clone(), None);
        let node = match self.scope.stop(state)? {
            Some(wins) => Node { results: Vec::new(), value: wins.into() },
            None => self.expand(state, depth)?,
        };
        self.ids.insert(state.clone(), Some(self.nodes.len()));
        self.nodes.push(node);
        Ok(self.nodes.len() - 1)
    }

    fn expand(&mut self, state: &State, depth: usize) -> Result<Node> {
        let mut results = Vec::new();
        for played in self.scope.moves(state)? {
            let mut result = Vec::new();
            for (part, copies) in &played.parts {
                result.extend(std::iter::repeat_n(self.visit(part, depth + 1)?, *copies));
            }
            results.push(result);
        }
        let values: Vec<_> = results.iter().map(|result| self.value(result)).collect();
        let least = usize::from(self.scope.rules.is_misere && results.is_empty());
        let value = (least..).find(|value| !values.contains(value)).unwrap();
        Ok(Node { results, value })
    }

    fn value(&self, sum: &[Id]) -> usize {
        sum.iter().fold(0, |value, &id| value ^ self.nodes[id].value)
    }

    /// Whoever has no move in any part wins, unless one part stands alone and `lose if` stops it.
    fn wins_misere(&mut self, mut sum: Vec<Id>) -> Result<bool> {
        let is_over = |id: &Id| self.nodes[*id].results.is_empty();
        if sum.iter().all(is_over) {
            return Ok(sum.len() != 1 || self.value(&sum) != 0);
        }
        // Two parts with no move are as much company as any more.
        sum.sort_by_key(|id| (is_over(id), *id));
        sum.truncate(sum.partition_point(|id| !is_over(id)) + 2);
        if let Some(&wins) = self.sums.get(&sum) {
            return Ok(wins);
        }
        let mut wins = false;
        for (part, &id) in sum.iter().enumerate() {
            for result in self.nodes[id].results.clone() {
                self.scope.spend(10 + sum.len() as u64)?;
                wins |= !self.wins_misere(replace(&sum, part, &result))?;
            }
        }
        self.sums.insert(sum, wins);
        Ok(wins)
    }
}

fn replace(sum: &[Id], part: usize, result: &[Id]) -> Vec<Id> {
    [&sum[..part], result, &sum[part + 1..]].concat()
}

fn show(rules: &Rules, part: usize, played: &Move) -> Shown {
    let mut with = Vec::new();
    for (name, value) in &played.chosen {
        let name = rules.names[*name];
        for (at, &number) in value.numbers().iter().enumerate() {
            let is_array = matches!(value, Value::List(_));
            with.push((if is_array { format!("{name}[{at}]") } else { name.to_owned() }, number));
        }
    }
    let to = played.parts.iter().map(|(state, copies)| (rules.describe(state), *copies)).collect();
    Shown { part, name: rules.kinds[played.kind].name.to_owned(), with, to }
}
