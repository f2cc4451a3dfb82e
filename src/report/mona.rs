//! A base-2 proof in WS1S, for the MONA prover to confirm.
//!
//! A number is the set of the places of its one bits.

use super::english::failure;
use crate::{Game, Int, Question, Result};
use automata::{Automaton, Edge, Form, Linear, Sentence, Target, Track};
use base::budget::Meter;
use emit::comment_lines;
use kernel::{Obligation, Rule};
use logic::slot_track;
use rules::Rules;
use rustc_hash::FxHashMap;
use std::sync::Arc;

const ARITHMETIC: &str = "\
pred add(var2 X, var2 Y, var2 Z) = ex2 C: 0 notin C & all1 i:
  (i + 1 in C <=> (i in X & i in Y) | (i in C & (i in X | i in Y))) & (i in Z <=> (i in X <=> (i in Y <=> i in C)));
pred atmost(var2 X, var2 Y) = X = Y | ex1 i: i in Y & i notin X & all1 j: j > i => (j in X <=> j in Y);
pred lowbit(var2 X, var2 Y) = all1 i: i in Y <=> (i in X & all1 j: j < i => j notin X);
";

/// The obligations of one rule, with the rules that they speak of.
pub(crate) struct Lemmas {
    pub(crate) rule: Arc<Rule>,
    pub(crate) rules: Arc<Rules>,
    pub(crate) obligations: Vec<Obligation>,
}

/// MONA reads ASCII only, and no comment of more than 8 KB.
fn comment(text: &str) -> String {
    const LONGEST_LINE: usize = 1000;
    let mut wrapped = String::new();
    for line in text.lines() {
        for (index, c) in line.chars().enumerate() {
            if index > 0 && index % LONGEST_LINE == 0 {
                wrapped.push('\n');
            }
            wrapped.push(if c.is_ascii() { c } else { '?' });
        }
        wrapped.push('\n');
    }
    comment_lines("#", &wrapped)
}

pub(crate) fn mona(game: &Game, parts: &[Lemmas], meter: &Meter) -> Result<String> {
    let settings: String =
        game.settings().iter().map(|(name, value)| format!("with {name} = {value}\n")).collect();
    let header = format!(
        "A proof by nimwit, for MONA to confirm: it prints \"Formula is valid\".\n\n{}\n{settings}\n\
         A number is the set of the places of its one bits.",
        game.text().trim_end(),
    );
    let text = format!("{}ws1s;\n\n{ARITHMETIC}\n", comment(&header));
    let mut writer = Writer { text, named: FxHashMap::default(), sets: Vec::new(), meter };
    let mut statements = String::new();
    for part in parts {
        statements += &format!("\n{}", comment(&part.legend()));
        for Obligation { sentence, failure: what, .. } in &part.obligations {
            if !sentence.is(false) {
                let never = comment(&format!("Never: {}.", failure(&part.rules, what)));
                let body = exists(&names(sentence.free()), &writer.formula(sentence)?);
                statements += &format!("{never}~({body}) &\n");
            }
        }
    }
    Ok(format!("{}{statements}true;\n", writer.text))
}

impl Lemmas {
    fn legend(&self) -> String {
        let (rules, is_grundy) = (&self.rules, self.rule.question() == Question::Grundy);
        let meanings = (0..rules.width).map(|slot| rules.slot_name(slot));
        let meanings = meanings.chain(is_grundy.then(|| "the Grundy value".to_owned()));
        let each =
            meanings.enumerate().map(|(slot, it)| format!("{} is {it}", name(slot_track(slot))));
        let rule = match self.rule.as_formula() {
            Some(formula) => format!("The rule is `{}`", self.rule.rules().notation(formula)),
            None if is_grundy => {
                "The rule holds for each position with its Grundy value".to_owned()
            }
            None => "The rule holds for the lost positions".to_owned(),
        };
        format!("{}.\n{rule}.", each.collect::<Vec<_>>().join(", "))
    }
}

fn name(track: Track) -> String {
    format!("V{}_{}", track.0 >> 24, track.0 & 0xFF_FFFF)
}

fn names(tracks: &[Track]) -> Vec<String> {
    tracks.iter().copied().map(name).collect()
}

fn parameters(names: &[String]) -> String {
    names.iter().map(|name| format!("var2 {name}")).collect::<Vec<_>>().join(", ")
}

fn exists(names: &[String], body: &str) -> String {
    if names.is_empty() { body.to_owned() } else { format!("ex2 {}: {body}", names.join(", ")) }
}

/// The automaton as a predicate: it has an accepting run, whose states are spelled by the sets `Q`.
fn predicate(set: &Automaton, index: usize) -> String {
    let bits: Vec<_> =
        (0..=(set.states() - 1).max(1).ilog2()).map(|bit| format!("Q{bit}")).collect();
    let (numbers, all) = (names(&set.tracks), [names(&set.tracks), bits.clone()].concat());
    let is = |state: usize, at: &str| {
        let each = bits.iter().enumerate().map(|(bit, set)| {
            format!("{at} {} {set}", if state >> bit & 1 == 1 { "in" } else { "notin" })
        });
        format!("({})", each.collect::<Vec<_>>().join(" & "))
    };
    let follow = |edge: Edge| match edge.target() {
        Target::State(state) => is(state, "i + 1"),
        Target::Node(node) => format!("node{index}_{node}(i, {})", all.join(", ")),
    };
    let mut text = String::new();
    for node in 0..set.diagram.len() {
        let (track, branches) = set.diagram.node(node);
        let (track, zero, one) = (name(track), follow(branches[0]), follow(branches[1]));
        text += &format!(
            "pred node{index}_{node}(var1 i, {}) = (i notin {track} & {zero}) | (i in {track} & {one});\n",
            parameters(&all)
        );
    }
    let steps: Vec<_> = (0..set.states())
        .map(|state| format!("({} & {})", is(state, "i"), follow(set.transitions[state])))
        .collect();
    let accepted: String = (0..set.states())
        .filter(|&state| set.accepting[state])
        .map(|state| format!(" | {}", is(state, "end")))
        .collect();
    let ended: String = numbers.iter().map(|number| format!(" & i notin {number}")).collect();
    text + &format!(
        "pred set{index}({}) = ex1 end: (all1 i: i >= end => true{ended}) & ex2 {}: {} &\n  (all1 i: i < end => {}) &\n  (false{accepted});\n",
        parameters(&numbers),
        bits.join(", "),
        is(0, "0"),
        steps.join(" |\n    "),
    )
}

struct Writer<'a> {
    text: String,
    /// By identity, the call of each sentence that has a predicate of its own.
    named: FxHashMap<usize, String>,
    /// The automata that have a predicate.
    sets: Vec<Arc<Automaton>>,
    meter: &'a Meter,
}

impl Writer<'_> {
    fn formula(&mut self, sentence: &Sentence) -> Result<String> {
        if let Some(call) = self.named.get(&sentence.identity()) {
            return Ok(call.clone());
        }
        self.meter.tick(16)?;
        let parts = sentence
            .form()
            .parts()
            .iter()
            .map(|part| self.formula(part))
            .collect::<Result<Vec<_>>>()?;
        let body = match sentence.form() {
            Form::Constant(holds) => return Ok(holds.to_string()),
            Form::Member(set, tracks) => {
                let index =
                    self.sets.iter().position(|it| Arc::ptr_eq(it, set)).unwrap_or_else(|| {
                        self.text += &predicate(set, self.sets.len());
                        self.sets.push(set.clone());
                        self.sets.len() - 1
                    });
                return Ok(format!("set{index}({})", names(tracks).join(", ")));
            }
            Form::Lowbit(tracks) => return Ok(format!("lowbit({})", names(tracks).join(", "))),
            Form::Not(_) => return Ok(format!("~({})", parts[0])),
            Form::Compare { form, equal } => self.comparison(form, *equal)?,
            Form::Bitwise(table, tracks) => {
                let [a, b, result] = tracks.map(name);
                let side = |bit: u8| if bit == 0 { "notin" } else { "in" };
                let ones = (0..4)
                    .filter(|at| table >> at & 1 == 1)
                    .map(|at| format!(" | (i {} {a} & i {} {b})", side(at & 1), side(at & 2)));
                format!("all1 i: i in {result} <=> (false{})", ones.collect::<String>())
            }
            Form::All(_) => parts.join(" & "),
            Form::Any(_) => parts.join(" | "),
            Form::Exists(bound, _) => exists(&names(bound), &parts[0]),
        };
        let (predicate, free) = (format!("part{}", self.named.len()), names(sentence.free()));
        self.text += &format!("pred {predicate}({}) = {body};\n", parameters(&free));
        Ok(self
            .named
            .entry(sentence.identity())
            .or_insert(format!("{predicate}({})", free.join(", ")))
            .clone())
    }

    /// Each side is a sum of shifted sets, added up one at a time.
    fn comparison(&self, form: &Linear, equal: bool) -> Result<String> {
        let ones = |number: &Int| -> Result<Vec<String>> {
            let digits = number.abs().digits(2, self.meter)?.into_iter().enumerate();
            Ok(digits.filter(|digit| digit.1 == 1).map(|(place, _)| place.to_string()).collect())
        };
        let mut text = String::new();
        let mut opened = 0;
        let mut totals = Vec::new();
        for negative in [false, true] {
            let mut terms = Vec::new();
            for (track, coefficient) in
                form.terms.iter().filter(|term| term.1.is_negative() == negative)
            {
                let shifted = |place: String| {
                    if place == "0" { name(*track) } else { format!("{} + {place}", name(*track)) }
                };
                terms.extend(ones(coefficient)?.into_iter().map(shifted));
            }
            if !form.constant.is_zero() && form.constant.is_negative() == negative {
                terms.push(format!("{{{}}}", ones(&form.constant)?.join(", ")));
            }
            let add = |total: String, term: String| {
                opened += 1;
                text += &format!("ex2 S{opened}: add({total}, {term}, S{opened}) & ");
                format!("S{opened}")
            };
            totals.push(terms.into_iter().reduce(add).unwrap_or("empty".to_owned()));
        }
        Ok(if equal {
            format!("{text}{} = {}", totals[0], totals[1])
        } else {
            format!("{text}atmost({}, {})", totals[0], totals[1])
        })
    }
}
