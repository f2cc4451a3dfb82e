//! Writes search itself: a recursion over the moves, with a memo of some form.

use super::Language::{self, Cpp, Python, Rust};
use super::expression::{Code, Holding};
use super::moves::Trying;
use super::names::{mentions, variable_name};
use super::phrases::{self, Phrase};
use super::writer::Writer;
use super::{Function, function_name};
use base::{Outcome, Question, Result};
use rules::expr::{Expr, Type};
use rules::model::{Extent, Variable};
use rules::operator::{Binary, Unary};

/// How a written-out search keeps its values.
#[derive(Clone)]
pub struct SearchPlan {
    pub question: Question,
    /// The variables that tell its states apart. The others do not change, or follow from these.
    pub key: Vec<usize>,
    pub memo: Memo,
    /// Whether play may be longer than [`most_nested`].
    pub is_deep: bool,
    /// How many states a hash map may hold, where more may be reached. It is then emptied.
    pub capacity: Option<usize>,
}

impl SearchPlan {
    fn gives(&self) -> Type {
        if self.question == Question::Grundy { Type::Number } else { Type::Truth }
    }
}

#[derive(Clone, PartialEq)]
pub enum Memo {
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
pub struct Digit {
    /// How many values it has.
    pub side: usize,
    /// For a list, the base whose digits from 1 up are its elements.
    pub base: Option<usize>,
}

/// How many positions may be open at once. Python allows 1,000 calls, and each position takes two.
pub fn most_nested(language: Language) -> usize {
    if language == Python { 200 } else { 1000 }
}

/// The pieces of code for one form of memo.
struct MemoPhrases {
    kind: Phrase,
    empty: Phrase,
    /// Returns the value of a state, if that is known.
    find: Phrase,
    /// Keeps `value`, and returns it.
    store: Phrase,
}

const TABLE: MemoPhrases = MemoPhrases {
    kind: Phrase(["std::vector<$SMALL>", "list", "Vec<$VALUE>"]),
    empty: Phrase(["{}", "[]", "Vec::new()"]),
    find: Phrase([
        "while (Number(memo.size()) <= $KEY) memo.push_back(search($NEXT));\nreturn memo[$KEY];\n",
        "while len(memo) <= $KEY:\n    memo.append(search($NEXT))\nreturn memo[$KEY]\n",
        "while memo.len() as Number <= $KEY {\n    let next = memo.len() as Number;\n    let value = search($NEXT);\n    memo.push(value);\n}\nreturn memo[$KEY as usize];\n",
    ]),
    store: Phrase([""; 3]),
};

const DENSE: MemoPhrases = MemoPhrases {
    kind: Phrase(["std::vector<$SMALL>", "list", "Vec<$SMALL>"]),
    empty: Phrase(["Memo($CELLS, -1)", "array(\"$SMALL\", [-1]) * $CELLS", "vec![-1; $CELLS]"]),
    find: Phrase([
        "auto& known = memo[$KEY];\nif (known >= 0) return known;\n",
        "key = $KEY\nif memo[key] >= 0:\n    return memo[key]$READ\n",
        "let key = $KEY;\nif memo[key] >= 0 {\n    return memo[key]$READ;\n}\n",
    ]),
    store: Phrase([
        "known = value;\nreturn value;\n",
        "memo[key] = value\nreturn value\n",
        "memo[key] = value as $SMALL;\nreturn value;\n",
    ]),
};

const MAP: MemoPhrases = MemoPhrases {
    kind: Phrase(["$MAP<$KEYS, $VALUE>", "dict", "std::collections::HashMap<$KEYS, $VALUE>"]),
    empty: Phrase(["{}", "{}", "Memo::new()"]),
    find: Phrase([
        "Memo::key_type key{$KEY};\nauto known = memo.find(key);\nif (known != memo.end()) return known->second;\n",
        "key = ($KEY)\nif key in memo:\n    return memo[key]\n",
        "let key = $KEY;\nif let Some(&known) = memo.get(&key) {\n    return known;\n}\n",
    ]),
    store: Phrase([
        "memo[key] = value;\nreturn value;\n",
        "memo[key] = value\nreturn value\n",
        "memo.insert(key, value);\nreturn value;\n",
    ]),
};

const FORGET: Phrase = Phrase([
    "if (memo.size() >= $MOST) memo.clear();\n",
    "if len(memo) >= $MOST:\n    memo.clear()\n",
    "if memo.len() >= $MOST {\n    memo.clear();\n}\n",
]);

const SEARCH: Phrase = Phrase([
    "$VALUE value = search($ARGUMENTS);\n",
    "value = search($ARGUMENTS)\n",
    "let value = search($ARGUMENTS);\n",
]);

/// Once a state is put off, so is each open one, and what they return means nothing.
const SEARCH_OR_PUT_OFF: Phrase = Phrase([
    "if (!put_off.empty()) return $NOTHING;
$VALUE value = depth < $MOST ? search($ARGUMENTS) : $NOTHING;
if (depth == $MOST || !put_off.empty()) {
    put_off.emplace_back($KEPT);
    return $NOTHING;
}
",
    "if put_off:
    return $NOTHING
value = search($ARGUMENTS) if depth < $MOST else $NOTHING
if depth == $MOST or put_off:
    put_off.append(($KEPT))
    return $NOTHING
",
    "if !put_off.is_empty() {
    return $NOTHING;
}
let value = if depth < $MOST { search($ARGUMENTS) } else { $NOTHING };
if depth == $MOST || !put_off.is_empty() {
    put_off.push(($KEPT));
    return $NOTHING;
}
",
]);

const TAKE_UP: Phrase = Phrase([
    "// The stack is small, so deep positions are put off, and taken up again from the deepest.
Positions waiting, put_off;
waiting.emplace_back($KEPT);
while (true) {
    auto [$NAMES] = waiting.back();
    waiting.pop_back();
    $VALUE value = look_up(memo, put_off, 0$HELD);
    waiting.insert(waiting.end(), put_off.rbegin(), put_off.rend());
    put_off.clear();
    if (waiting.empty()) return value;
}
",
    "# The stack is small, so deep positions are put off, and taken up again from the deepest.
waiting = [($KEPT)]
while waiting:
    ($NAMES) = waiting.pop()
    put_off = []
    value = look_up(memo, put_off, 0$HELD)
    waiting += reversed(put_off)
return value
",
    "// The stack is small, so deep positions are put off, and taken up again from the deepest.
let (mut waiting, mut value) = (vec![($KEPT)], $NOTHING);
while let Some(($NAMES)) = waiting.pop() {
    let mut put_off = Vec::new();
    value = look_up(memo, &mut put_off, 0$HELD);
    waiting.extend(put_off.into_iter().rev());
}
return value;
",
]);

impl<'a> Writer<'a> {
    pub(super) fn memo_parameter(&self) -> &'static str {
        Phrase(["Memo& memo", "memo", "memo: &mut Memo"]).text(self.language)
    }

    fn every_variable(&self) -> Vec<usize> {
        (0..self.rules.variables.len()).collect()
    }

    /// A call with some arguments, and then the state in scope.
    fn call_on_state(&self, function: &str, first: &str) -> Code {
        let arguments = [vec![first.to_owned()], self.arguments(&self.every_variable())].concat();
        Code::natural(format!("{function}({})", arguments.join(", ")))
    }

    /// A call that gives the value of the state in scope.
    pub(super) fn searched_value(&self, question: Question) -> Code {
        self.call_on_state(function_name(question), "memo")
    }

    fn search_signature(&self, plan: &SearchPlan, name: &str, of: &[usize], body: &str) -> String {
        let mut parameters = vec![self.memo_parameter()];
        if plan.is_deep && matches!(name, "search" | "look_up") {
            let more = Phrase([
                "Positions& put_off, int depth",
                "put_off: list, depth: int",
                "put_off: &mut Positions, depth: usize",
            ]);
            parameters.push(more.text(self.language));
        }
        let mut parameters: Vec<_> = parameters.into_iter().map(str::to_owned).collect();
        if self.language == Rust && !mentions(body, "memo") {
            parameters[0].insert(0, '_');
        }
        parameters.extend(self.parameters(of, body));
        self.signature(name, &parameters, self.type_name(plan.gives()))
    }

    pub(super) fn search(&mut self, plan: &SearchPlan) -> Result<Function> {
        let (every, name) = (self.every_variable(), function_name(plan.question));
        let (look_up, empty) = self.memo(plan)?;
        let look_up = self.body(Self::check_ceilings)? + &look_up;
        let inner = if plan.is_deep { "look_up" } else { name };
        let moves = self.body(|this| this.value_by_moves(plan))?;
        if self.language == Cpp {
            self.define(self.search_signature(plan, inner, &every, &look_up) + ";");
        }
        self.define_function(&self.search_signature(plan, "search", &every, &moves), &moves);
        self.define_function(&self.search_signature(plan, inner, &every, &look_up), &look_up);
        if plan.is_deep {
            let body = self.say_deep(plan, TAKE_UP, "");
            self.define_function(&self.search_signature(plan, name, &every, &body), &body);
        }

        let given: Vec<_> = self.rules.given_variables().map(|(index, _)| index).collect();
        let mut function = Function { memo: Some(empty), ..Function::new(name, given.clone()) };
        if given.len() < every.len() {
            let body = self.body(|this| {
                this.at_start(|this| {
                    this.give(&this.searched_value(plan.question).text);
                    Ok(())
                })
            })?;
            self.define_function(&self.search_signature(plan, "answer", &given, &body), &body);
            function.name = "answer";
        }
        Ok(function)
    }

    fn check_ceilings(&mut self) -> Result<()> {
        for (index, ceiling) in self.room.ceilings.clone() {
            let (variable, code) =
                (&self.rules.variables[index], self.scope.variables[index].clone());
            let why = format!("{} has grown too large for this program", variable.name);
            self.fail_above(&code, variable.kind(), &(ceiling.high as u128).into(), &why)?;
            if variable.extent == Extent::Free {
                let most = (ceiling.length as u128).into();
                self.fail_above(&self.length_of(&code), Type::Number, &most, &why)?;
            }
        }
        Ok(())
    }

    /// The variables that a state which is put off must keep.
    fn changing(&self) -> impl Iterator<Item = (usize, &Variable)> {
        self.rules.variables.iter().enumerate().filter(|(index, _)| self.rules.changes(*index))
    }

    fn say_deep(&self, plan: &SearchPlan, phrase: Phrase, arguments: &str) -> String {
        let code = |index: usize| self.scope.variables[index].clone();
        let names = self.tuple(self.changing().map(|(index, _)| code(index).text));
        let kept = self.tuple(self.changing().map(|(index, it)| self.kept(code(index), it.kind())));
        let held = |(index, variable): (usize, &Variable)| {
            let is_copy = variable.is_array() && self.rules.changes(index);
            let code = if is_copy { code(index).held(Holding::Variable) } else { code(index) };
            format!(", {}", self.lent(&code))
        };
        let nothing = if plan.gives() == Type::Truth { phrases::FALSE } else { Phrase(["0"; 3]) };
        let words = [
            ("VALUE", self.type_name(plan.gives())),
            ("NOTHING", nothing.text(self.language)),
            ("MOST", &most_nested(self.language).to_string()),
            ("ARGUMENTS", arguments),
            ("NAMES", &names),
            ("KEPT", &kept),
            ("HELD", &self.rules.variables.iter().enumerate().map(held).collect::<String>()),
        ];
        self.say(phrase, &words)
    }

    /// Defines the memo's type, and gives the code that looks a state up and that of an empty memo.
    fn memo(&mut self, plan: &SearchPlan) -> Result<(String, String)> {
        let is_grundy = plan.question == Question::Grundy;
        let first = if plan.is_deep { "memo, put_off, depth + 1" } else { "memo" };
        let mut arguments = [vec![first.into()], self.arguments(&self.every_variable())].concat();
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
        let mut kinds: Vec<_> =
            plan.key.iter().map(|&it| self.rules.variables[it].kind()).collect();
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
        let (small, read) = match is_grundy {
            true => (Phrase(["int", "i", "i32"]), Phrase(["", "", ".into()"])),
            false => (Phrase(["signed char", "b", "i8"]), Phrase([" == 1"; 3])),
        };
        let words = [
            ("VALUE", self.type_name(plan.gives())),
            ("SMALL", small.text(self.language)),
            ("READ", read.text(self.language)),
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
        let search = match plan.memo {
            Memo::Table => String::new(),
            _ if plan.is_deep => {
                let types = self.tuple(self.changing().map(|(_, it)| self.type_name(it.kind())));
                let positions = Phrase([
                    "using Positions = std::vector<std::tuple<$TYPES>>;",
                    "",
                    "type Positions = Vec<($TYPES)>;",
                ]);
                self.define(self.say(positions, &[("TYPES", &types)]));
                self.say_deep(plan, SEARCH_OR_PUT_OFF, &all)
            }
            _ => self.say(SEARCH, &words),
        };
        let forget = plan.capacity.map(|most| self.say(FORGET, &[("MOST", &most.to_string())]));
        let store = forget.unwrap_or_default() + &self.say(phrases.store, &words);
        let look_up = self.say(phrases.find, &words) + &search + &store;
        Ok((look_up, self.say(phrases.empty, &words)))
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
        let value = |this: &mut Self| {
            Ok(match plan.is_deep {
                true => this.call_on_state("look_up", "memo, put_off, depth"),
                false => this.searched_value(plan.question),
            })
        };
        let trying = Trying { value: &value, is_in_order: false };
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
            let mex = self.call("mex", &[Code::atom("options").held(Holding::Variable)])?;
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
