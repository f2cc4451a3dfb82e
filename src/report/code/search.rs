//! Writes search itself: a recursion over the moves, with a memo of some form.

use super::Language::{Cpp, Python, Rust};
use super::expression::Code;
use super::moves::Trying;
use super::phrases::{self, Phrase};
use super::writer::{Writer, variable_name};
use super::{Function, function_name};
use crate::language::expr::{Expr, Type};
use crate::language::operator::{Binary, Unary};
use crate::{Outcome, Question, Result};

/// How a written-out search keeps its values.
#[derive(Clone)]
pub(crate) struct SearchPlan {
    pub(crate) question: Question,
    /// The variables that tell its states apart. The others do not change, or follow from these.
    pub(crate) key: Vec<usize>,
    pub(crate) memo: Memo,
    /// Whether it recurses too deeply for the usual stack.
    pub(crate) is_deep: bool,
}

#[derive(Clone, PartialEq)]
pub(crate) enum Memo {
    /// Filled from 0 up, for one number that every move lowers.
    Table,
    /// An array, at the number that the key packs into.
    Dense(Vec<Digit>),
    /// A hash map from that number.
    Packed(Vec<Digit>),
    Map,
}

/// One variable's share of a packed key.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Digit {
    /// How many values it has.
    pub(crate) side: usize,
    /// For a list, the base whose digits from 1 up are its elements.
    pub(crate) base: Option<usize>,
}

/// The pieces of code for one form of memo.
struct MemoPhrases {
    kind: Phrase,
    empty: Phrase,
    /// The body of the function that looks a state up.
    look_up: Phrase,
}

const TABLE: MemoPhrases = MemoPhrases {
    kind: Phrase(["std::vector<$SMALL>", "list", "Vec<$VALUE>"]),
    empty: Phrase(["{}", "[]", "Vec::new()"]),
    look_up: Phrase([
        "while (Number(memo.size()) <= $KEY) memo.push_back(search($NEXT));\nreturn memo[$KEY];\n",
        "while len(memo) <= $KEY:\n    memo.append(search($NEXT))\nreturn memo[$KEY]\n",
        "while memo.len() as Number <= $KEY {\n    let next = memo.len() as Number;\n    let value = search($NEXT);\n    memo.push(value);\n}\nreturn memo[$KEY as usize];\n",
    ]),
};

const DENSE: MemoPhrases = MemoPhrases {
    kind: Phrase(["std::vector<$SMALL>", "list", "Vec<$SMALL>"]),
    empty: Phrase(["Memo($CELLS, -1)", "[None] * $CELLS", "vec![-1; $CELLS]"]),
    look_up: Phrase([
        "auto& known = memo[$KEY];\nif (known < 0) known = search($ARGUMENTS);\nreturn known;\n",
        "key = $KEY\nif memo[key] is None:\n    memo[key] = search($ARGUMENTS)\nreturn memo[key]\n",
        "let key = $KEY;\nif memo[key] < 0 {\n    memo[key] = search($ARGUMENTS) as $SMALL;\n}\nreturn memo[key]$READ;\n",
    ]),
};

const MAP: MemoPhrases = MemoPhrases {
    kind: Phrase(["$MAP<$KEYS, $VALUE>", "dict", "std::collections::HashMap<$KEYS, $VALUE>"]),
    empty: Phrase(["{}", "{}", "Memo::new()"]),
    look_up: Phrase([
        "Memo::key_type key{$KEY};\nauto known = memo.find(key);\nif (known != memo.end()) return known->second;\nreturn memo[key] = search($ARGUMENTS);\n",
        "key = ($KEY)\nif key not in memo:\n    memo[key] = search($ARGUMENTS)\nreturn memo[key]\n",
        "let key = $KEY;\nif let Some(&known) = memo.get(&key) {\n    return known;\n}\nlet value = search($ARGUMENTS);\nmemo.insert(key, value);\nreturn value;\n",
    ]),
};

impl<'a> Writer<'a> {
    fn with_memo(&self, first: &str, rest: Vec<String>) -> Vec<String> {
        [first.to_owned()].into_iter().chain(rest).collect()
    }

    pub(super) fn memo_parameter(&self) -> &'static str {
        Phrase(["Memo& memo", "memo", "memo: &mut Memo"]).text(self.language)
    }

    /// A call that gives the value of the state in scope.
    pub(super) fn searched_value(&self, plan: &SearchPlan) -> Code {
        let every: Vec<_> = (0..self.rules.variables.len()).collect();
        let arguments = self.with_memo("memo", self.arguments(&every));
        Code::natural(format!("{}({})", function_name(plan.question), arguments.join(", ")))
    }

    pub(super) fn search(&mut self, plan: &SearchPlan) -> Result<Function> {
        let every: Vec<_> = (0..self.rules.variables.len()).collect();
        let gives = self.type_name(if plan.question == Question::Grundy {
            Type::Number
        } else {
            Type::Truth
        });
        let signature = |this: &Self, name: &str, variables: &[usize], body: &str| {
            let memo = if super::writer::mentions(body, "memo") {
                this.memo_parameter()
            } else {
                &this.memo_parameter().replace("memo:", "_memo:")
            };
            this.signature(name, &this.with_memo(memo, this.parameters(variables, body)), gives)
        };
        let (look_up, empty) = self.memo(plan, gives)?;
        let name = function_name(plan.question);
        let moves = self.body(|this| this.value_by_moves(plan))?;
        if self.language == Cpp {
            self.define(signature(self, name, &every, &look_up) + ";");
        }
        self.define_function(&signature(self, "search", &every, &moves), &moves);
        self.define_function(&signature(self, name, &every, &look_up), &look_up);

        let given: Vec<_> = self.rules.given_variables().map(|(index, _)| index).collect();
        let mut function = Function { memo: Some(empty), ..Function::new(name, given.clone()) };
        if given.len() < every.len() {
            let body = self.body(|this| {
                this.at_start(|this| {
                    this.give(&this.searched_value(plan).text);
                    Ok(())
                })
            })?;
            self.define_function(&signature(self, "answer", &given, &body), &body);
            function.name = "answer";
        }
        Ok(function)
    }

    /// Defines the memo's type, and gives the code that looks a state up and that of an empty memo.
    fn memo(&mut self, plan: &SearchPlan, value: &str) -> Result<(String, String)> {
        let is_grundy = plan.question == Question::Grundy;
        let every: Vec<_> = (0..self.rules.variables.len()).collect();
        let mut arguments = self.with_memo("memo", self.arguments(&every));
        let all = arguments.join(", ");
        let (phrases, key, cells) = match &plan.memo {
            Memo::Table => {
                arguments[1 + plan.key[0]] =
                    Phrase(["memo.size()", "len(memo)", "next"]).text(self.language).into();
                (TABLE, variable_name(&self.rules.variables[plan.key[0]]), 0)
            }
            Memo::Dense(digits) => {
                let key = self.packed_key(plan, digits)?;
                let key = if self.language == Rust { format!("({key}) as usize") } else { key };
                (DENSE, key, digits.iter().map(|digit| digit.side).product())
            }
            Memo::Packed(digits) => (MAP, self.packed_key(plan, digits)?, 0),
            Memo::Map => (MAP, self.map_key(plan), 0),
        };
        let is_array = |variable: &usize| self.rules.variables[*variable].is_array();
        let kind = |key| if is_array(key) { Type::List } else { Type::Number };
        let mut kinds: Vec<_> = plan.key.iter().map(kind).collect();
        if matches!(plan.memo, Memo::Packed(_)) {
            kinds = vec![Type::Number];
        }
        let is_hashed = kinds == [Type::Number] && !self.room.is_wide;
        let types: Vec<_> = kinds.into_iter().map(|kind| self.type_name(kind)).collect();
        let keys = match (&types[..], self.language) {
            ([only], _) => (*only).to_owned(),
            (_, Cpp) => format!("std::tuple<{}>", types.join(", ")),
            _ => format!("({})", types.join(", ")),
        };
        let small =
            if is_grundy { Phrase(["int", "", "i32"]) } else { Phrase(["signed char", "", "i8"]) };
        let words = [
            ("VALUE", value),
            ("SMALL", small.text(self.language)),
            ("READ", if is_grundy { ".into()" } else { " == 1" }),
            ("MAP", if is_hashed { "std::unordered_map" } else { "std::map" }),
            ("KEYS", &keys),
            ("KEY", &key),
            ("CELLS", &cells.to_string()),
            ("ARGUMENTS", &all),
            ("NEXT", &arguments.join(", ")),
        ];
        let kind = self.say(phrases.kind, &words);
        self.define(
            self.say(Phrase(["using Memo = $KIND;", "", "type Memo = $KIND;"]), &[("KIND", &kind)]),
        );
        Ok((self.say(phrases.look_up, &words), self.say(phrases.empty, &words)))
    }

    fn packed_key(&mut self, plan: &SearchPlan, digits: &[Digit]) -> Result<String> {
        let mut key: Option<Code> = None;
        for (&variable, digit) in plan.key.iter().zip(digits) {
            let mut own_digit = self.scope.variables[variable].clone();
            if let Some(base) = digit.base {
                own_digit = self.call("packed", &[own_digit, self.constant(&base.into())])?;
            }
            let shifted =
                key.map(|key| self.infix(Binary::Mul, key, self.constant(&digit.side.into())));
            key =
                Some(shifted.map_or(own_digit.clone(), |shifted| {
                    self.infix(Binary::Add, shifted, own_digit)
                }));
        }
        Ok(key.map_or("0".into(), |key| key.text))
    }

    fn map_key(&self, plan: &SearchPlan) -> String {
        let part = |&index: &usize| {
            let variable = &self.rules.variables[index];
            let copied = if variable.is_array() {
                Phrase(["$NAME", "tuple($NAME)", "$NAME.to_vec()"])
            } else {
                Phrase(["$NAME"; 3])
            };
            self.say(copied, &[("NAME", &variable_name(variable))])
        };
        let parts = plan.key.iter().map(part).collect::<Vec<_>>().join(", ");
        if self.language == Rust && plan.key.len() != 1 { format!("({parts})") } else { parts }
    }

    /// The body of the function that finds a state's value from those after its moves.
    fn value_by_moves(&mut self, plan: &SearchPlan) -> Result<()> {
        let is_grundy = plan.question == Question::Grundy;
        for (outcome, clause) in self.rules.stops.iter() {
            let value =
                if is_grundy { Expr::number(0) } else { Expr::Truth(*outcome == Outcome::Win) };
            self.when_all(clause.expr.conjuncts(), &mut |this| this.result(&value))?;
        }
        let trying = Trying { value: &|this| Ok(this.searched_value(plan)), is_in_order: false };
        if is_grundy {
            self.declare(
                "options",
                Type::List,
                &self.say(phrases::EMPTY_LIST, &[]),
                !self.rules.moves.is_empty(),
            );
            self.each_move(&trying, &mut |this, _, value| {
                this.statement(
                    &this.say(phrases::PUSH, &[("LIST", "options"), ("ITEM", &value.text)]),
                );
                Ok(())
            })?;
            let mex = self
                .call("mex", &[Code::atom("options").held(super::expression::Holding::Variable)])?;
            self.give(&mex.text);
            return Ok(());
        }
        let is_stuck = self.fresh(&["is_stuck"]);
        let misere = self.rules.misere;
        if misere {
            self.declare(&is_stuck, Type::Truth, phrases::TRUE.text(self.language), true);
        }
        self.each_move(&trying, &mut |this, _, wins| {
            this.when(&this.not(wins).text, |this| this.result(&Expr::Truth(true)))?;
            if misere {
                this.statement(&format!("{is_stuck} = {}", phrases::FALSE.text(this.language)));
            }
            Ok(())
        })?;
        self.give(if misere { &is_stuck } else { phrases::FALSE.text(self.language) });
        Ok(())
    }

    /// That no `win if` or `lose if` holds.
    pub(super) fn is_playing(&self) -> Vec<Expr> {
        self.rules
            .stops
            .iter()
            .map(|(_, clause)| Expr::unary(Unary::Not, clause.expr.clone()))
            .collect()
    }

    /// Whether a value is the one that a winning move must leave.
    pub(super) fn is_target(&self, value: Code, question: Question) -> Code {
        if question == Question::Grundy {
            self.infix(Binary::Eq, value, Code::atom("target"))
        } else {
            self.not(value)
        }
    }
}

/// For a language whose recursion is bounded unless it is told otherwise.
pub(super) fn recursion_limit(language: super::Language) -> &'static str {
    if language == Python { "sys.setrecursionlimit(10**7)\n" } else { "" }
}
