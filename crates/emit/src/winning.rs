//! Writes the function that lists winning moves.

use super::Language::{Cpp, Python, Rust};
use super::expression::Code;
use super::moves::Trying;
use super::names::mentions;
use super::phrases::{self, Phrase};
use super::tables::{numbers_of, wrapped};
use super::writer::{Writer, refuse};
use super::{Body, Function, PrintedMoves, table_phrases};
use automata::{Edge, Target};
use base::{Question, Result};
use rules::expr::{Array, Expr, Items, List, Type};
use rules::model::Move;
use strategy::WinningChoices;

/// How a program finds its winning moves.
pub enum MoveFinder {
    /// It tries each, and asks for the value of the result.
    Trying,
    Automata(WinningChoices),
}

const MOVES: Phrase = Phrase(["std::vector<std::string>", "list", "Vec<String>"]);
pub(super) const NO_MOVES: Phrase = Phrase([
    "std::vector<std::string> moves",
    "moves = []",
    "let mut moves: Vec<String> = Vec::new()",
]);

impl Writer<'_> {
    /// Defines `find_moves`, which takes the given variables and then the value that a move must leave.
    pub(super) fn find_moves(
        &mut self,
        finder: &MoveFinder,
        printed: PrintedMoves,
        rule: (&Body, &Function),
        question: Question,
    ) -> Result<Function> {
        let (body, function) = rule;
        let code = self.body(|this| {
            this.at_start(|this| {
                this.statement(NO_MOVES.text(this.language));
                match finder {
                    MoveFinder::Trying => this.try_each_move(printed, body, function, question)?,
                    MoveFinder::Automata(choices) => this.follow_automata(choices, printed)?,
                }
                this.give("moves");
                Ok(())
            })
        })?;
        let given: Vec<_> = self.rules.given_variables().map(|(index, _)| index).collect();
        let mut parameters = self.parameters(&given, &code);
        let memo = function.memo.clone().filter(|_| mentions(&code, "memo"));
        if memo.is_some() {
            parameters.insert(0, self.memo_parameter().to_owned());
        }
        parameters.push(self.parameter("target", Type::Number, &code));
        self.define_function(
            &self.signature("find_moves", &parameters, MOVES.text(self.language)),
            &code,
        );
        Ok(Function { memo, ..Function::new("find_moves", given) })
    }

    fn add_move(&mut self, kind: &Move, choices: &[String], printed: PrintedMoves) -> Result<()> {
        let text = self.move_text(&kind.name, choices)?;
        self.statement(&self.say(phrases::PUSH, &[("LIST", "moves"), ("ITEM", &text)]));
        if printed == PrintedMoves::One {
            self.give("moves");
        }
        Ok(())
    }

    fn try_each_move(
        &mut self,
        printed: PrintedMoves,
        body: &Body,
        function: &Function,
        question: Question,
    ) -> Result<()> {
        let value = |this: &mut Self| match body {
            Body::Search(plan) => Ok(this.searched_value(plan.question)),
            _ => function.call(this),
        };
        self.when_all(&self.is_playing(), &mut |this| {
            this.each_move(
                &Trying { value: &value, is_in_order: true },
                &mut |this, kind, value| {
                    let mut choices = Vec::new();
                    for choice in kind.choices.iter().filter(|choice| !choice.is_named) {
                        if choice.elements.is_some() {
                            return refuse("x[i] in");
                        }
                        choices.push(this.array(Array::Named(choice.local))?.text);
                    }
                    this.when(&this.is_target(value, question).text, |this| {
                        this.add_move(kind, &choices, printed)
                    })
                },
            )
        })
    }

    fn follow_automata(&mut self, winning: &WinningChoices, printed: PrintedMoves) -> Result<()> {
        let starts = self.define_automata(winning);
        let every: Vec<_> = (0..self.rules.variables.len()).collect();
        let mut known = numbers_of(self.rules, &every);
        if winning.question == Question::Grundy {
            self.bind(0, Code::natural("target"));
            known.push(Expr::list(List::Of(Items::List(vec![Expr::Local(0)]))));
        }
        let known = self.join(&known)?;
        let known = self.named("position", known, Type::List);
        let most = match (printed, self.language) {
            (PrintedMoves::One, _) => "1",
            (_, Cpp) => "-1",
            (_, Python) => "sys.maxsize",
            (_, Rust) => "usize::MAX",
        };
        let name = self.fresh(&["chosen"]);
        for (kind, start) in self.rules.moves.iter().zip(starts) {
            let count = kind.choices.iter().filter(|choice| !choice.is_named).count();

            let choices: Vec<_> = (0..count).map(|at| format!("{name}[{at}]")).collect();
            let body = self.body(|this| this.add_move(kind, &choices, printed))?;
            let all = format!("solutions({start}, {}, {count}, {most})", self.lent(&known));
            self.under_each_list(&name, &all, &body);
        }
        Ok(())
    }

    /// Lays the automata end to end, and says at which state each starts.
    fn define_automata(&mut self, winning: &WinningChoices) -> Vec<usize> {
        let (mut nodes, mut edges, mut flags, mut starts) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for (set, tracks) in &winning.kinds {
            let (first_node, first_state) = (nodes.len(), edges.len());
            let edge = |edge: &Edge| match edge.target() {
                Target::Node(node) => (first_node + node).to_string(),
                Target::State(state) => format!("-{}", first_state + state + 1),
            };
            for node in 0..set.diagram.len() {
                let (track, branches) = set.diagram.node(node);
                let index = tracks.iter().position(|&known| known == track).unwrap_or(0);
                let row: Vec<_> =
                    [index.to_string()].into_iter().chain(branches.iter().map(edge)).collect();
                nodes.push(self.say(phrases::ROW, &[("ITEMS", &row.join(", "))]));
            }
            edges.extend(set.transitions.iter().map(edge));
            flags.extend(set.accepting.iter().map(|&accepts| u8::from(accepts).to_string()));
            starts.push(first_state);
        }
        let base = winning.numeration.arity();
        // C++ has no empty arrays.
        nodes.push(self.say(phrases::ROW, &[("ITEMS", &vec!["0"; 1 + base].join(", "))]));

        let longest = winning.kinds.iter().map(|(set, _)| set.accepting.len()).max();
        let words = [
            ("NODES", &*wrapped(nodes.into_iter())),
            ("EDGES", &wrapped(edges.into_iter())),
            ("FLAGS", &wrapped(flags.into_iter())),
            ("WIDTH", &(1 + base).to_string()),
            ("BASE", &base.to_string()),
            ("SECOND", &base.to_string()),
            ("NEXT", &self.next_place(winning.numeration)),
            ("PLACES", &self.room.places.to_string()),
            ("STATES", &longest.unwrap_or(0).to_string()),
        ];
        self.define(self.say(table_phrases::SOLUTIONS, &words));
        starts
    }
}
