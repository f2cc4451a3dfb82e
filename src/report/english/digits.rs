//! An automaton in a form that can be read: a regular expression, by state elimination, or a table.

use crate::Question;
use base::OrderBy;
use kernel::{Form, Rule};
use std::collections::BTreeMap;

const MOST_STATES: usize = 40;
const MOST_COLUMNS: usize = 32;
const LONGEST_PATTERN: usize = 72;

/// A regular expression. The empty one matches no digits.
#[derive(Clone, Default)]
struct Pattern {
    text: String,
    has_bar: bool,
}

impl Pattern {
    fn then(&self, next: &Self) -> Self {
        let part = |it: &Self| if it.has_bar { format!("({})", it.text) } else { it.text.clone() };
        Self { text: part(self) + &part(next), has_bar: false }
    }

    fn or(&self, other: &Self) -> Self {
        Self { text: format!("{}|{}", self.text, other.text), has_bar: true }
    }

    fn repeated(&self) -> Self {
        let text = if self.text.len() == 1 {
            format!("{}*", self.text)
        } else {
            format!("({})*", self.text)
        };
        Self { text, has_bar: false }
    }
}

/// The words of digits, from the highest, that an automaton on one number accepts with no leading 0.
/// States are taken out one at a time, the least connected first.
fn regular_expression(next: &[Vec<usize>], accepting: &[bool]) -> Option<String> {
    let (top, end) = (next.len(), next.len() + 1);
    let mut edges: BTreeMap<(usize, usize), Pattern> = BTreeMap::new();
    let add = |edges: &mut BTreeMap<_, Pattern>, ends, pattern: Pattern| {
        let both = edges.get(&ends).map_or(pattern.clone(), |old| old.or(&pattern));
        edges.insert(ends, both);
    };
    // The automaton reads the lowest digit first, so every edge is turned round.
    add(&mut edges, (0, end), Pattern::default());
    for (from, row) in next.iter().enumerate() {
        for (digit, &to) in row.iter().enumerate() {
            let pattern = Pattern { text: digit.to_string(), has_bar: false };
            if accepting[to] && digit > 0 {
                add(&mut edges, (top, from), pattern.clone());
            }
            add(&mut edges, (to, from), pattern);
        }
    }
    let mut left: Vec<usize> = (0..next.len()).collect();
    while !left.is_empty() {
        let count = |is_it: &dyn Fn(usize, usize) -> bool| {
            edges.keys().filter(|&&(a, b)| a != b && is_it(a, b)).count()
        };
        left.order_by(|&state| count(&|a, _| a == state) * count(&|_, b| b == state));
        let state = left.remove(0);
        let around = edges.remove(&(state, state)).map_or(Pattern::default(), |it| it.repeated());
        let (touching, others): (Vec<_>, Vec<_>) =
            edges.into_iter().partition(|((a, b), _)| *a == state || *b == state);
        edges = others.into_iter().collect();
        for ((from, _), into) in touching.iter().filter(|((_, b), _)| *b == state) {
            for ((_, to), out) in touching.iter().filter(|((a, _), _)| *a == state) {
                add(&mut edges, (*from, *to), into.then(&around).then(out));
            }
        }
        if edges.values().any(|pattern| pattern.text.len() > 20 * LONGEST_PATTERN) {
            return None;
        }
    }
    edges
        .remove(&(top, end))
        .map(|pattern| pattern.text)
        .filter(|text| text.len() <= LONGEST_PATTERN)
}

/// `None` unless the rule is a small automaton.
pub(super) fn pattern(rule: &Rule) -> Option<String> {
    let Form::Automaton(set, ..) = rule.form() else { return None };
    let rules = rule.rules();
    let next = set.table(MOST_COLUMNS * set.states()).filter(|_| set.states() <= MOST_STATES)?;
    let mut names: Vec<_> = (0..rules.width).map(|slot| rules.slot_name(slot)).collect();
    let numeration = set.numeration;
    if let ([name], Question::Outcome) = (&names[..], rule.question())
        && let Some(pattern) = regular_expression(&next, &set.accepting)
    {
        let zero = if set.accepting[0] { "is 0 or " } else { "" };
        return Some(format!(
            "The player to move loses exactly when {name} {zero}has {numeration} digits that match:\n    {pattern}"
        ));
    }
    let mut meaning = "the position is lost";
    if rule.question() == Question::Grundy {
        names.push("g".into());
        meaning = "g is the Grundy value";
    }
    let arity = numeration.arity();
    let label = |column: usize| {
        (0..names.len() as u32)
            .map(|track| (column / arity.pow(track) % arity).to_string())
            .collect::<String>()
    };
    let width = names.len().max(2) + 1;
    let mut text = format!(
        "Start in state 0, and read one digit of each of {} at a time, the lowest first. It ends in a state with * exactly when {meaning}:\n         ",
        names.join(", ")
    );
    text.extend((0..next[0].len()).map(|column| format!("{:>width$}", label(column))));
    for (state, row) in next.iter().enumerate() {
        text += &format!("\n    {state:>2}{} |", if set.accepting[state] { '*' } else { ' ' });
        text.extend(row.iter().map(|to| format!("{to:>width$}")));
    }
    Some(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_reads_from_the_highest_digit() {
        // The numbers that end in an odd number of zeros.
        let next = [vec![1, 2], vec![0, 3], vec![2, 2], vec![3, 3]];
        let pattern = regular_expression(&next, &[false, false, false, true]).unwrap();
        assert_eq!(pattern, "(1|1(0|1)*1)(00)*0");
    }
}
