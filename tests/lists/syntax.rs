//! Reads rules into a tree. It panics on a mistake, since it is only given sound rules.

/// The operators between numbers, from the loosest binding to the tightest.
const LEVELS: [&[&str]; 6] = [&["|"], &["^"], &["&"], &["<<", ">>"], &["+", "-"], &["*", "/", "%"]];
const COMPARISONS: [&str; 7] = ["==", "!=", "<", "<=", ">", ">=", "divides"];
const LONG_SYMBOLS: [&str; 11] =
    ["..=", "..", "**", "<<", ">>", "<=", ">=", "==", "!=", "+=", "-="];

/// An index into [`Rules::names`].
pub type Name = usize;

#[derive(Clone)]
pub enum Expr<'a> {
    Number(i128),
    Name(Name),
    List(Vec<Item<'a>>),
    Not(Box<Expr<'a>>),
    /// Indexing is the operator `[]`, and ranges are operators that give lists.
    Binary(&'a str, Box<[Expr<'a>; 2]>),
    If(Box<[Expr<'a>; 3]>),
    Slice(Box<[Expr<'a>; 3]>),
    /// A set is a call of the function `{}`.
    Call {
        function: &'a str,
        items: Vec<Item<'a>>,
        default: Option<Box<Expr<'a>>>,
    },
    /// An index into [`Rules::defs`], and the arguments.
    Def(usize, Vec<Expr<'a>>),
}

/// `BODY for x in DOMAIN … if FILTER`, where there may be no loops.
#[derive(Clone)]
pub struct Repeated<'a, T> {
    pub body: T,
    pub loops: Vec<(Name, Expr<'a>)>,
    pub filter: Option<Expr<'a>>,
}

pub type Item<'a> = Repeated<'a, Expr<'a>>;

pub enum Shape<'a> {
    Number,
    Fixed(Expr<'a>),
    Free,
}

pub struct Variable<'a> {
    pub name: Name,
    pub shape: Shape<'a>,
    pub is_sorted: bool,
    pub is_word: bool,
    pub start: Option<Expr<'a>>,
}

pub enum Binding<'a> {
    Named(Expr<'a>),
    Choice(Expr<'a>),
    ArrayChoice(Item<'a>),
}

pub struct Assignment<'a> {
    pub name: Name,
    pub index: Option<Expr<'a>>,
    pub value: Expr<'a>,
}

pub struct Part<'a> {
    pub assignments: Vec<Repeated<'a, Assignment<'a>>>,
    pub copies: Option<Expr<'a>>,
}

pub struct Kind<'a> {
    pub name: &'a str,
    pub bindings: Vec<(Name, Binding<'a>)>,
    pub guard: Option<Expr<'a>>,
    pub parts: Vec<Repeated<'a, Part<'a>>>,
}

#[derive(Default)]
pub struct Rules<'a> {
    pub names: Vec<&'a str>,
    pub alphabet: &'a str,
    pub params: Vec<(Name, Expr<'a>)>,
    pub defs: Vec<(Vec<Name>, Expr<'a>)>,
    pub variables: Vec<Variable<'a>>,
    pub requires: Vec<Expr<'a>>,
    /// Whether the player to move wins, and when.
    pub stops: Vec<(bool, Expr<'a>)>,
    pub is_misere: bool,
    pub kinds: Vec<Kind<'a>>,
}

impl<'a> Rules<'a> {
    pub fn parse(text: &'a str) -> Self {
        let tokens = tokens(text);
        // A letter may be used before its alphabet is declared.
        let alphabet = tokens.windows(2).find(|pair| pair[0] == "of" && pair[1].starts_with('"'));
        let alphabet = alphabet.map_or("", |pair| pair[1].trim_matches('"'));
        let rules = Rules { alphabet, ..Rules::default() };
        let mut parser = Parser { tokens, at: 0, def_names: Vec::new(), rules };
        while !parser.peek(0).is_empty() {
            parser.declaration();
        }
        parser.rules
    }

    pub fn splits(&self) -> bool {
        let is_plural =
            |part: &Repeated<Part>| part.body.copies.is_some() || !part.loops.is_empty();
        self.kinds.iter().any(|kind| kind.parts.len() > 1 || kind.parts.iter().any(is_plural))
    }

    pub fn allows_sums(&self) -> bool {
        self.stops.iter().all(|(wins, _)| !wins)
    }

    pub fn has_values(&self) -> bool {
        self.allows_sums() && !self.is_misere
    }

    pub fn letters(&self, word: &str) -> Vec<i128> {
        word.chars().map(|letter| self.alphabet.find(letter).unwrap() as i128).collect()
    }
}

fn tokens(text: &str) -> Vec<&str> {
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_';
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        let length = match first {
            '#' => rest.find('\n').unwrap_or(rest.len()),
            '"' | '\'' => rest[1..].find(first).unwrap() + 2,
            _ if is_in_word(first) => rest.find(|c| !is_in_word(c)).unwrap_or(rest.len()),
            _ => LONG_SYMBOLS.iter().find(|long| rest.starts_with(**long)).map_or(1, |s| s.len()),
        };
        if first != '#' {
            tokens.push(&rest[..length]);
        }
        rest = rest[length..].trim_start();
    }
    tokens
}

fn binary<'a>(operator: &'a str, left: Expr<'a>, right: Expr<'a>) -> Expr<'a> {
    Expr::Binary(operator, Box::new([left, right]))
}

struct Parser<'a> {
    tokens: Vec<&'a str>,
    at: usize,
    def_names: Vec<&'a str>,
    rules: Rules<'a>,
}

impl<'a> Parser<'a> {
    /// Empty at the end.
    fn peek(&self, ahead: usize) -> &'a str {
        self.tokens.get(self.at + ahead).unwrap_or(&"")
    }

    fn take(&mut self) -> &'a str {
        self.at += 1;
        self.tokens[self.at - 1]
    }

    fn take_one_of(&mut self, tokens: &[&str]) -> Option<&'a str> {
        tokens.contains(&self.peek(0)).then(|| self.take())
    }

    fn skip(&mut self, token: &str) -> bool {
        self.take_one_of(&[token]).is_some()
    }

    fn expect(&mut self, token: &str) {
        assert!(self.skip(token), "expected `{token}` at {:?}", &self.tokens[self.at..]);
    }

    fn expr_after(&mut self, token: &str) -> Expr<'a> {
        self.expect(token);
        self.expr()
    }

    fn name(&mut self) -> Name {
        let name = self.take();
        let names = &mut self.rules.names;
        names.iter().position(|known| *known == name).unwrap_or_else(|| {
            names.push(name);
            names.len() - 1
        })
    }

    fn until<T>(&mut self, close: &str, mut item: impl FnMut(&mut Self) -> T) -> Vec<T> {
        let mut items = Vec::new();
        while !self.skip(close) {
            items.push(item(self));
            self.skip(",");
        }
        items
    }

    fn repeated<T>(&mut self, body: T) -> Repeated<'a, T> {
        let mut loops = Vec::new();
        while self.skip("for") {
            let name = self.name();
            self.expect("in");
            loops.push((name, self.domain()));
        }
        let filter = (!loops.is_empty() && self.skip("if")).then(|| self.expr());
        Repeated { body, loops, filter }
    }

    fn declaration(&mut self) {
        match self.take() {
            "param" => {
                let name = self.name();
                self.expect("=");
                let value = self.domain();
                self.rules.params.push((name, value));
            }
            "def" => {
                let name = self.take();
                self.def_names.push(name);
                self.expect("(");
                let def = (self.until(")", Self::name), self.expr_after("="));
                self.rules.defs.push(def);
            }
            "state" | "," => {
                let variable = self.variable();
                self.rules.variables.push(variable);
            }
            "require" => {
                let condition = self.expr();
                self.rules.requires.push(condition);
            }
            "ending" => self.rules.is_misere = self.take() == "misere",
            result @ ("win" | "lose") => {
                let condition = self.expr_after("if");
                self.rules.stops.push((result == "win", condition));
            }
            "move" => {
                let kind = self.kind();
                self.rules.kinds.push(kind);
            }
            // These three never change who wins.
            "limits" => drop(self.expr()),
            "input" => self.at += 1,
            "output" => self.at += 3,
            other => panic!("`{other}` starts no declaration"),
        }
    }

    fn variable(&mut self) -> Variable<'a> {
        let name = self.name();
        let shape = if self.skip("[") {
            self.until("]", Self::expr).pop().map_or(Shape::Free, Shape::Fixed)
        } else {
            Shape::Number
        };
        let is_sorted = self.skip("sorted");
        let is_word = self.skip("of") && self.take().starts_with('"');
        Variable { name, shape, is_sorted, is_word, start: self.skip("=").then(|| self.expr()) }
    }

    fn kind(&mut self) -> Kind<'a> {
        let name = self.take();
        let bindings = if self.skip("(") { self.until(")", Self::binding) } else { Vec::new() };
        let guard = self.skip("if").then(|| self.expr());
        let mut parts = vec![self.part()];
        while self.skip("+") {
            parts.push(self.part());
        }
        Kind { name, bindings, guard, parts }
    }

    fn binding(&mut self) -> (Name, Binding<'a>) {
        let name = self.name();
        let binding = match self.take() {
            "=" => Binding::Named(self.expr()),
            "in" => Binding::Choice(self.domain()),
            _ => {
                self.until("]", Self::name);
                self.expect("in");
                let domain = self.domain();
                Binding::ArrayChoice(self.repeated(domain))
            }
        };
        (name, binding)
    }

    fn part(&mut self) -> Repeated<'a, Part<'a>> {
        self.expect("{");
        let assignments = self.until("}", Self::assignment);
        let copies = self.skip("*").then(|| self.atom());
        self.repeated(Part { assignments, copies })
    }

    fn assignment(&mut self) -> Repeated<'a, Assignment<'a>> {
        let name = self.name();
        let index = if self.skip("[") { self.until("]", Self::expr).pop() } else { None };
        let old = match &index {
            Some(index) => binary("[]", Expr::Name(name), index.clone()),
            None => Expr::Name(name),
        };
        let value = match self.take() {
            "=" => self.expr(),
            change => binary(&change[..1], old, self.expr()),
        };
        self.repeated(Assignment { name, index, value })
    }

    fn domain(&mut self) -> Expr<'a> {
        if self.skip("{") {
            return Expr::Call {
                function: "{}",
                items: self.until("}", Self::item),
                default: None,
            };
        }
        let first = self.arithmetic(0);
        match self.take_one_of(&["..", "..="]) {
            Some(range) => binary(range, first, self.arithmetic(0)),
            None => first,
        }
    }

    fn expr(&mut self) -> Expr<'a> {
        if self.skip("if") {
            return Expr::If(
                [self.expr(), self.expr_after("then"), self.expr_after("else")].into(),
            );
        }
        let mut either = self.conjunction();
        while self.skip("or") {
            either = binary("or", either, self.conjunction());
        }
        either
    }

    fn conjunction(&mut self) -> Expr<'a> {
        let mut both = self.comparison();
        while self.skip("and") {
            both = binary("and", both, self.comparison());
        }
        both
    }

    fn comparison(&mut self) -> Expr<'a> {
        if self.skip("not") {
            return Expr::Not(self.comparison().into());
        }
        let mut left = self.arithmetic(0);
        if self.skip("in") {
            return binary("in", left, self.domain());
        }
        if self.skip("not") {
            self.expect("in");
            return Expr::Not(binary("in", left, self.domain()).into());
        }
        let mut links = Vec::new();
        while let Some(operator) = self.take_one_of(&COMPARISONS) {
            let right = self.arithmetic(0);
            links.push(binary(operator, left, right.clone()));
            left = right;
        }
        links.into_iter().reduce(|chain, link| binary("and", chain, link)).unwrap_or(left)
    }

    fn arithmetic(&mut self, level: usize) -> Expr<'a> {
        let Some(operators) = LEVELS.get(level) else { return self.power() };
        let mut left = self.arithmetic(level + 1);
        // `+ {` starts the next part of a split.
        while self.peek(1) != "{"
            && let Some(operator) = self.take_one_of(operators)
        {
            left = binary(operator, left, self.arithmetic(level + 1));
        }
        left
    }

    fn power(&mut self) -> Expr<'a> {
        if self.skip("-") {
            return binary("-", Expr::Number(0), self.power());
        }
        let mut base = self.atom();
        while self.skip("[") {
            let from = if self.peek(0) == ".." { Expr::Number(0) } else { self.expr() };
            base = if self.skip("..") {
                let to = if self.peek(0) == "]" { Expr::Number(i128::MAX) } else { self.expr() };
                Expr::Slice([base, from, to].into())
            } else {
                binary("[]", base, from)
            };
            self.expect("]");
        }
        if self.skip("**") { binary("**", base, self.power()) } else { base }
    }

    fn atom(&mut self) -> Expr<'a> {
        if self.skip("(") {
            return self.until(")", Self::expr).remove(0);
        }
        if self.skip("[") {
            return Expr::List(self.until("]", Self::item));
        }
        if self.peek(0).starts_with('\'') {
            let letter = self.take().trim_matches('\'');
            return Expr::Number(self.rules.letters(letter)[0]);
        }
        if self.peek(0).starts_with(|c: char| c.is_ascii_digit()) {
            let literal = self.take();
            let (digits, zeros) = literal.split_once('e').unwrap_or((literal, "0"));
            let scale = 10i128.pow(zeros.parse().unwrap());
            return Expr::Number(digits.parse::<i128>().unwrap() * scale);
        }
        if self.peek(1) == "(" { self.call() } else { Expr::Name(self.name()) }
    }

    fn item(&mut self) -> Item<'a> {
        let body = self.expr();
        self.repeated(body)
    }

    fn call(&mut self) -> Expr<'a> {
        let function = self.take();
        self.expect("(");
        if let Some(def) = self.def_names.iter().position(|name| *name == function) {
            return Expr::Def(def, self.until(")", Self::expr));
        }
        let mut items = Vec::new();
        let mut default = None;
        self.until(")", |parser| {
            if parser.peek(1) == "=" {
                parser.expect("default");
                default = Some(parser.expr_after("=").into());
            } else {
                items.push(parser.item());
            }
        });
        Expr::Call { function, items, default }
    }
}
