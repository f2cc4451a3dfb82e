"""Seeded random games in the style of contest problems.

Every move lowers the measure of its kind of game, so every game ends. A measure is compared in
dictionary order:

    arrays      the sum, the length, the sum of i * p[i]
    multisets   the sum, the length, the sum of squares
    words       the length, the word
    numbers     the sum, the variables in order

The rules are defined at every state, also outside the limits. Moves rely on the language not to
offer a result that has a negative number.
"""

import re
from dataclasses import dataclass, field, replace
from enum import Enum
from random import Random

LARGEST_NUMBER = 10**9
EACH_INDEX = "i in 0..len(p)"
EACH_NEIGHBOUR = "i in 0..len(p) - 1"
EACH_PAIR = f"{EACH_INDEX}, j in i + 1..len(p)"
WITHOUT_ONE = "p[..i] + p[i + 1..]"
WITHOUT_PAIR = "p[..i] + p[i + 1..j] + p[j + 1..]"


class Kind(Enum):
    ARRAYS = "arrays and multisets"
    WORDS = "words"
    NUMBERS = "numbers"


@dataclass(frozen=True, kw_only=True)
class Shape:
    """What a position gives: some numbers, and then perhaps an array `p` or a word `s`."""

    kind: Kind
    # Numbers that moves change.
    piles: tuple[str, ...] = ()
    # A number `k` that no move changes, if the game has one.
    bounds: tuple[str, ...] = ()
    # The least starting value of a pile or of an array's element.
    least: int = 0
    is_sorted: bool = False
    letters: str = ""

    def givens(self) -> str:
        names = [*self.piles, *self.bounds]
        if self.kind is Kind.ARRAYS:
            names.append("p[] sorted" if self.is_sorted else "p[]")
        if self.kind is Kind.WORDS:
            names.append(f's[] of "{self.letters}"')
        return ", ".join(names)

    def problem(self) -> list[str]:
        limits = ["1 <= t <= 1e4"]
        limits += [f"{self.least} <= {pile} <= {LARGEST_NUMBER}" for pile in self.piles]
        limits += [f"1 <= {bound} <= {LARGEST_NUMBER}" for bound in self.bounds]
        layout = [*self.piles, *self.bounds]
        if self.kind is Kind.ARRAYS:
            limits += ["1 <= n <= 1e5", f"min(p) >= {self.least}", f"max(p) <= {LARGEST_NUMBER}"]
            layout += ["n / p[n]"]
        if self.kind is Kind.WORDS:
            limits += ["1 <= len(s) <= 1e5"]
            layout += ["s"]
        return [
            f"limits {' and '.join(limits)}",
            f'input "t: {" ".join(layout)}"',
            'output "win", "lose"',
        ]


@dataclass(frozen=True)
class Game:
    shape: Shape
    rules: str


@dataclass
class Move:
    name: str
    choices: str
    result: str
    conditions: list[str] = field(default_factory=list)
    # A positive number that a game may remember of the move, such as its amount or its place.
    mark: str = "1"
    # The second part of a move that splits the position into a sum.
    other_part: str | None = None

    def declaration(self, number: int) -> str:
        text = f"move {self.name}{number}"
        if self.choices:
            text += f"({self.choices})"
        if self.conditions:
            text += f" if {' and '.join(self.conditions)}"
        text += f" {{ {self.result} }}"
        return f"{text} + {{ {self.other_part} }}" if self.other_part else text


def sometimes(dice: Random, chance: float, conditions: list[str]) -> list[str]:
    """One of the conditions, or none."""
    return [dice.choice(conditions)] if dice.random() < chance else []


def small_set(dice: Random) -> str:
    members = sorted(dice.sample(range(1, 8), dice.randint(1, 3)))
    return f"{{{', '.join(map(str, members))}}}"


def amounts(dice: Random, pile: str, others: list[str]) -> tuple[str, list[str]]:
    """A choice of a positive `x` to take from the pile, and its conditions."""
    low = dice.randint(2, 4)
    anything = f"x in 1..={pile}"
    special = ["x % 2 == 1", "is_square(x)", "is_power_of_two(x)", "is_prime(x)"]
    special += [f"x divides {pile}", f"x divides {pile} and x < {pile}", f"gcd(x, {pile}) == 1"]
    options: list[tuple[str, list[str]]] = [
        (anything, []),
        (anything, [dice.choice(special)]),
        ("x in {1}", []),
        (f"x in {small_set(dice)}", []),
        (f"x in 1..={dice.randint(2, 6)}", []),
        (f"x in {low}..={low + dice.randint(1, 5)}", []),
        (f"x in 1..={pile} / {dice.randint(2, 3)}", []),
    ]
    for other in others:
        dependent = [
            (f"x in 1..=min({pile}, {other})", []),
            (f"x in {{{other}}}", ["x > 0"]),
            (f"x in {{1, {other}}}", ["x > 0"]),
            (anything, [f"{other} divides x"]),
            (anything, [f"x >= {other}"]),
            (anything, [f"x != {other}"]),
        ]
        options += dice.sample(dependent, 3)
    return dice.choice(options)


def properties(dice: Random, value: str) -> list[str]:
    return [
        f"{value} % 2 == {dice.randrange(2)}",
        f"{value} % 3 {dice.choice(['==', '!='])} {dice.randrange(3)}",
        f"{value} {dice.choice(['>', '<='])} {dice.randint(2, 12)}",
    ]


def relation(dice: Random, left: str, right: str, signs: str = "== != < <= > >=") -> str:
    comparisons = [f"{left} {sign} {right}" for sign in signs.split()]
    return dice.choice(
        [
            *comparisons,
            f"({left} + {right}) % 2 == 0",
            f"({left} + {right}) % 2 == 1",
            f"abs({left} - {right}) <= {dice.randint(1, 3)}",
            f"{left} + {right} > {dice.randint(2, 9)}",
        ]
    )


def merged(dice: Random, left: str, right: str) -> str:
    """A number that is at most the sum of the two."""
    calls = [f"{function}({left}, {right})" for function in ["min", "max", "gcd", "xor"]]
    total = f"{left} + {right}"
    return dice.choice([*calls, total, total, f"abs({left} - {right})", f"({total}) / 2"])


def division(dice: Random, pile: str, choices: list[str]) -> Move:
    divisor = dice.choice(["{2}", "{2}", "{3}", "{2, 3}", f"2..={dice.randint(4, 9)}"])
    conditions = [f"{pile} > 0", *sometimes(dice, 0.4, [f"d divides {pile}"])]
    if dice.random() < 0.25:
        divisor = f"2..={pile}"
        conditions = [f"d divides {pile}", *sometimes(dice, 0.7, ["is_prime(d)", "d % 2 == 1"])]
    choice = ", ".join([*choices, f"d in {divisor}"])
    return Move("divide", choice, f"{pile} = {pile} / d", conditions, "d")


def element_guards(dice: Random, shape: Shape) -> list[str]:
    guards = [*properties(dice, "p[i]"), "p[i] == max(p)", "p[i] < max(p)", "p[i] > min(p)"]
    guards += ["p[i] == min([v for v in p if v > 0], default = 0)"]
    guards += [f"(sum(p) - p[i]) % 2 == {dice.randrange(2)}", "count(v == p[i] for v in p) == 1"]
    if not shape.is_sorted:
        guards += ["i in {0, len(p) - 1}", "all(v == 0 for v in p[..i])", "(p[i] + i) % 2 == 0"]
        guards += [f"(i == 0 or {relation(dice, 'p[i - 1]', 'p[i]')})"]
    return guards + [f"p[i] >= {bound}" for bound in shape.bounds]


def pile_moves(dice: Random, shape: Shape) -> list[Move]:
    """The moves that suit both arrays and multisets."""
    others = [*shape.bounds, *sometimes(dice, 0.4, ["len(p)", "min(p)", "max(p) - p[i]"])]
    amount, allowed = amounts(dice, "p[i]", others)
    shared, both_allow = amounts(dice, "min(p[i], p[j])", list(shape.bounds))
    guard = sometimes(dice, 0.5, element_guards(dice, shape))
    mark = "x" if shape.is_sorted else dice.choice(["x", "i + 1"])
    take = Move("take", f"{EACH_INDEX}, {amount}", "p[i] -= x", allowed + guard, mark)
    lower_all = "p = [if v >= x then v - x else v for v in p]"
    sweep = dice.choice(["v < p[i]", "v > p[i]", "v != p[i]", "v % 2 != p[i] % 2"])
    dropping = "p = p[..i] + [v for v in [p[i] - x] if v > 0] + p[i + 1..]"
    deletable = [dice.choice(element_guards(dice, shape))]
    return [
        take,
        take,
        Move("use", take.choices, dropping, ["x <= p[i]", *allowed, *guard], "x"),
        Move("both", f"{EACH_PAIR}, {shared}", "p[i] -= x, p[j] -= x", both_allow, "x"),
        Move("lower", take.choices, lower_all, ["x <= p[i]", *allowed], "x"),
        Move("delete", EACH_INDEX, f"p = {WITHOUT_ONE}", deletable, "p[i] + 1"),
        Move("sweep", EACH_INDEX, f"p = [v for v in p if {sweep}]", guard, "p[i] + 1"),
        division(dice, "p[i]", [EACH_INDEX]),
    ]


def array_move(dice: Random, shape: Shape) -> Move:
    amount, allowed = amounts(dice, "p[i]", list(shape.bounds))
    beside, beside_allows = amounts(dice, "p[i]", ["p[i + 1]", *shape.bounds])
    related = [relation(dice, "p[i]", "p[i + 1]")]
    perhaps_related = sometimes(dice, 0.6, related)
    step = dice.randint(1, 2)
    shift = f"p[i] -= x, p[i - {step}] += x"
    merge = f"p = p[..i] + [{merged(dice, 'p[i]', 'p[i + 1]')}] + p[i + 2..]"
    delete = dice.choice([WITHOUT_ONE, "p[..i] + p[i + 2..]"])
    at_an_end = ["i in {0, len(p) - 1}", *sometimes(dice, 0.8, element_guards(dice, shape))]
    front = "p = (if x == p[0] then [] else [p[0] - x]) + p[1..]"
    stretch = dice.choice(["0..=i", "i..len(p)", "i..min(i + 2, len(p))"])
    lower = f"p[j] -= x for j in {stretch}"
    cut_sum = [dice.choice(properties(dice, "sum(p[i..])"))]
    swap = "p[i] = p[i + 1], p[i + 1] = p[i]"
    ordered = [
        Move("shift", f"i in {step}..len(p), {amount}", shift, allowed, "x"),
        Move("take", f"{EACH_NEIGHBOUR}, {beside}", "p[i] -= x", beside_allows, "x"),
        Move("merge", EACH_NEIGHBOUR, merge, perhaps_related, "i + 1"),
        Move("delete", EACH_NEIGHBOUR, f"p = {delete}", related, "p[i] + 1"),
        Move("end", EACH_INDEX, f"p = {WITHOUT_ONE}", at_an_end, "p[i] + 1"),
        Move("front", f"i in 0..min(1, len(p)), {amount}", front, allowed, "x"),
        Move("stretch", f"{EACH_INDEX}, {amount}", lower, allowed, "x"),
        Move("cut", EACH_INDEX, "p = p[..i]", cut_sum, "len(p) - i"),
        Move("swap", EACH_NEIGHBOUR, swap, ["p[i] < p[i + 1]"], "i + 1"),
        Move("copy", EACH_NEIGHBOUR, "p[i] = p[i + 1]", ["p[i] > p[i + 1]"], "i + 1"),
    ]
    return dice.choice(pile_moves(dice, shape) + ordered)


def multiset_move(dice: Random, shape: Shape) -> Move:
    amount, allowed = amounts(dice, "p[j]", ["p[i]", *shape.bounds])
    related = [relation(dice, "p[i]", "p[j]", signs="== <")]
    perhaps_related = sometimes(dice, 0.6, related)
    merge = f"p = {WITHOUT_PAIR} + [{merged(dice, 'p[i]', 'p[j]')}]"
    levels = ["p[i] + x < p[j]", *allowed]
    split = f"p = {WITHOUT_ONE} + [x, p[i] - x - {dice.randint(1, 2)}]"
    unordered = [
        Move("take", f"{EACH_PAIR}, {amount}", "p[j] -= x", allowed, "x"),
        Move("level", f"{EACH_PAIR}, {amount}", "p[j] -= x, p[i] += x", levels, "x"),
        Move("merge", EACH_PAIR, merge, perhaps_related, "p[j] + 1"),
        Move("pair", EACH_PAIR, f"p = {WITHOUT_PAIR}", related, "p[j] + 1"),
        Move("copy", EACH_PAIR, "p[j] = p[i]", ["p[i] < p[j]"], "p[j]"),
        Move("split", f"{EACH_INDEX}, x in 1..p[i]", split, [], "x"),
    ]
    return dice.choice(pile_moves(dice, shape) + unordered)


def literal(word: str) -> str:
    """A list of letters. A string of one letter could also be read as that letter."""
    return f'"{word}"' if len(word) > 1 else str(list(word))


def rewriting(dice: Random, letters: str) -> Move:
    words: set[str] = set()
    while len(words) < 2 or max(map(len, words)) < 2:
        length = dice.randint(2, 3)
        lengths = [length, dice.choice([length, dice.randrange(length)])]
        words = {"".join(dice.choices(letters, k=size)) for size in lengths}
    new, old = sorted(words, key=lambda word: (len(word), word))
    end = f"i + {len(old)}"
    result = f"s = s[..i] + {literal(new)} + s[{end}..]"
    return Move("rewrite", "i in 0..len(s)", result, [f"s[i..{end}] == {literal(old)}"], "i + 1")


def word_move(dice: Random, shape: Shape) -> Move:
    letter = f"'{dice.choice(shape.letters)}'"
    sign = dice.choice(["==", "!=", "<", ">"])
    each, neighbours, inner = "i in 0..len(s)", "i in 0..len(s) - 1", "i in 1..len(s) - 1"
    without_one, without_two = "s = s[..i] + s[i + 1..]", "s = s[..i] + s[i + 2..]"
    related = [f"s[i] {sign} s[i + 1]"]
    flanked = [dice.choice([f"s[i - 1] {sign} s[i + 1]", f"s[i - 1] {sign} s[i] == s[i + 1]"])]
    guards = [f"s[i] == {letter}", f"s[i] != {letter}", "(s[i] + len(s)) % 2 == 0"]
    guards += ["count(v == s[i] for v in s) % 2 == 1", "2 * count(v == s[i] for v in s) >= len(s)"]
    guard = [dice.choice(guards)]
    perhaps_guard = sometimes(dice, 0.4, guard)
    at_an_end = ["i in {0, len(s) - 1}", dice.choice([*guards, f"s[0] {sign} s[len(s) - 1]"])]
    sizes = dice.choice([small_set(dice), "1..=2", "1..=3", "1..=len(s)", "2..=len(s)"])
    stretch, fits = f"{each}, x in {sizes}", "i + x <= len(s)"
    without_stretch = "s = s[..i] + s[i + x..]"
    run = [fits, "all(v == s[i] for v in s[i..i + x])", *perhaps_guard]
    whole_run = [*run, "(i == 0 or s[i - 1] != s[i])", "(i + x == len(s) or s[i + x] != s[i])"]
    contents = ["s[i..i + x] == reversed(s[i..i + x])", "s[i] != s[i + x - 1]"]
    contents += [f"count(v == {letter} for v in s[i..i + x]) % 2 == {dice.randrange(2)}"]
    special = [fits, dice.choice(contents)]
    outer = [fits, dice.choice(["i == 0", "(i == 0 or i + x == len(s))"]), dice.choice(contents)]
    flip = f"s[j] = {len(shape.letters) - 1} - s[j] for j in i..i + x"
    flippable = [fits, f"s[i] == '{shape.letters[-1]}'"]
    paint = f"s[j] = '{shape.letters[0]}' for j in i..i + x"
    paintable = [fits, f"all(v != '{shape.letters[0]}' for v in s[i..i + x])"]
    slide = "s[i] = s[i + x], s[i + x] = s[i]"
    merge = f"s = s[..i] + [(s[i] + s[i + 1]) % {len(shape.letters)}] + s[i + 2..]"
    half = "s = if i == 0 then s[..len(s) / 2] else s[len(s) - len(s) / 2..]"
    moves = [
        rewriting(dice, shape.letters),
        rewriting(dice, shape.letters),
        rewriting(dice, shape.letters),
        Move("delete", each, without_one, guard, "s[i] + 1"),
        Move("delete", neighbours, without_one, related, "s[i] + 1"),
        Move("delete", inner, without_one, flanked, "s[i] + 1"),
        Move("pair", neighbours, without_two, related, "s[i] + 1"),
        Move("merge", neighbours, merge, sometimes(dice, 0.8, related), "s[i] + 1"),
        Move("end", each, without_one, at_an_end, "s[i] + 1"),
        Move("halve", each, half, at_an_end, "s[i] + 1"),
        Move("run", stretch, without_stretch, run, "x"),
        Move(
            "block", f"{each}, x in {dice.randint(1, 2)}..=len(s)", without_stretch, whole_run, "x"
        ),
        Move("cut", stretch, without_stretch, special, "x"),
        Move("trim", stretch, without_stretch, outer, "x"),
        Move("flip", stretch, flip, flippable, "x"),
        Move("paint", stretch, paint, paintable, "x"),
        Move("slide", stretch, slide, ["i + x < len(s)", "s[i] > s[i + x]"], "x"),
    ]
    return dice.choice(moves)


def number_move(dice: Random, shape: Shape, pile: str) -> Move:
    at = shape.piles.index(pile)
    rest = [*shape.piles[at + 1 :], *shape.piles[:at]]
    others = [*rest, *shape.bounds]
    amount, allowed = amounts(dice, pile, others)
    guards = properties(dice, pile) + [relation(dice, pile, other) for other in others]
    if rest:
        guards += [f"{pile} == {most}({', '.join(shape.piles)})" for most in ["min", "max"]]
    guard = sometimes(dice, 0.35, guards)
    own = dice.choice([f"{pile} % 10", f"lowbit({pile})", f"isqrt({pile})", f"popcount({pile})"])
    take = Move("take", amount, f"{pile} -= x", allowed + guard, "x")
    moves = [
        take,
        take,
        take,
        Move("own", f"x in {{{dice.randint(1, 3)}, {own}}}", take.result, ["x > 0", *guard], "x"),
        division(dice, pile, []),
    ]
    if rest:
        other = rest[0]
        times = dice.choice(["x", "x", "2 * x", "1"])
        earlier, later = sorted([pile, other])
        given, may_give = amounts(dice, earlier, [later, *shape.bounds])
        moves += [
            Move("both", amount, f"{pile} -= x, {other} -= {times}", allowed + guard, "x"),
            Move("give", given, f"{earlier} -= x, {later} += x", may_give, "x"),
            Move("trade", amount, f"{pile} -= 2 * x, {other} += x", allowed, "x"),
            Move("deal", f"x in 1..{other}", f"{pile} = x, {other} -= x", [f"{pile} > 0"], "x"),
        ]
    return dice.choice(moves)


def number_moves(dice: Random, shape: Shape) -> list[Move]:
    """One kind of move, usually for each pile alike."""
    piles = shape.piles if dice.random() < 0.75 else [dice.choice(shape.piles)]
    seed = dice.random()
    return [number_move(Random(seed), shape, pile) for pile in piles]


def splitting(dice: Random) -> Move:
    removed = dice.randint(0, 3)
    parts = f"x in 1..n - {removed}"
    conditions = sometimes(dice, 0.5, [*properties(dice, "x"), f"2 * x != n - {removed}"])
    return Move("split", parts, "n = x", conditions, other_part=f"n = n - x - {removed}")


def random_shape(dice: Random, kind: Kind) -> Shape:
    least = dice.randrange(2)
    if kind is Kind.WORDS:
        return Shape(kind=kind, letters=dice.choice(["AB", "01", "ABC"]))
    if kind is Kind.ARRAYS:
        bounds = ("k",) if dice.random() < 0.15 else ()
        return Shape(kind=kind, bounds=bounds, least=least, is_sorted=dice.random() < 0.5)
    piles = dice.choice([("n",), ("n",), ("a", "b"), ("a", "b"), ("a", "b", "c")])
    bounds = ("k",) if len(piles) < 3 and dice.random() < 0.3 else ()
    return Shape(kind=kind, piles=piles, bounds=bounds, least=least)


def random_moves(dice: Random, shape: Shape) -> list[list[Move]]:
    """The moves, grouped by their kind."""
    count = dice.choices([1, 2, 3], [3, 5, 2] if len(shape.piles) == 1 else [6, 3, 1])[0]
    if shape.kind is Kind.NUMBERS:
        return [number_moves(dice, shape) for _ in range(count)]
    draw = word_move
    if shape.kind is Kind.ARRAYS:
        draw = multiset_move if shape.is_sorted else array_move
    return [[draw(dice, shape)] for _ in range(count)]


def stopping_condition(dice: Random, shape: Shape) -> str:
    small = dice.randint(1, 5)
    if shape.kind is Kind.ARRAYS:
        conditions = [f"sum(p) <= {small}", "count(v > 0 for v in p) <= 1", "0 in p", "xor(p) == 0"]
        conditions += ["all(v == p[0] for v in p)", "all(v % 2 == 0 for v in p)"]
    elif shape.kind is Kind.WORDS:
        conditions = [f"len(s) <= {small}", "s == reversed(s)", "s == sorted(s)"]
        conditions += ["all(v == s[0] for v in s)", f"s[..2] == {literal(shape.letters[:2])}"]
    else:
        first, total = shape.piles[0], " + ".join(shape.piles)
        conditions = [f"{total} <= {small}", f"{first} == {small}", f"is_square({total})"]
        conditions += [f"({total}) % {small + 4} == 0"]
        for other in [*shape.piles[1:], *shape.bounds]:
            conditions += [f"{first} == {other}", f"min({first}, {other}) == 0"]
    return dice.choice(conditions)


def add_turn(groups: list[list[Move]]) -> None:
    """Gives each player a kind of move, or where there is one kind, the marks of one parity."""
    for player, group in enumerate(groups):
        for move in group:
            move.result += ", turn = 1 - turn"
            if len(groups) == 1:
                move.conditions.append(f"({move.mark} + turn) % 2 == 1")
            elif player < 2:
                move.conditions.append(f"turn == {player}")


def add_last_move(dice: Random, groups: list[list[Move]]) -> None:
    """Restricts each move by the mark of the one before it."""
    comparison = dice.choice(["!= last", "!= last", ">= last", "<= last", "<= 2 * last"])
    for group in groups:
        for move in group:
            move.result += f", last = {move.mark}"
            move.conditions.append(f"(last == 0 or {move.mark} {comparison})")


def random_game(seed: int) -> Game:
    dice = Random(f"game {seed}")
    shape = random_shape(dice, list(Kind)[seed % len(Kind)])
    groups = random_moves(dice, shape)
    memory = dice.choices(["", "turn", "last"], [8, 1, 1])[0]
    if memory == "turn":
        add_turn(groups)
    if memory == "last":
        add_last_move(dice, groups)
    lines = []
    ending = dice.choices(["normal", "misere", "win", "lose"], [14, 3, 2, 2])[0]
    if ending == "misere":
        lines.append("ending misere")
    elif ending != "normal":
        lines.append(f"{ending} if {stopping_condition(dice, shape)}")
    elif shape.piles == ("n",) and not memory and dice.random() < 0.25:
        groups.append([splitting(dice)])
    moves = [move for group in groups for move in group]
    lines += [move.declaration(number) for number, move in enumerate(moves, 1)]
    if not any(re.search(r"\bk\b", line) for line in lines):
        shape = replace(shape, bounds=())
    state = f"state {shape.givens()}" + (f", {memory} = 0" if memory else "")
    return Game(shape, "\n".join([f"# Random game {seed}.", state, *lines, *shape.problem(), ""]))
