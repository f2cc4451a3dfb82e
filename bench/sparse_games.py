"""Seeded games that follow a plain period, except where a rarely seen value comes into play.

Most exceptions lie far beyond search. A formula is shown false there by looking one move ahead:
it must call a position won exactly when some move leads to one that it calls lost.
"""

from dataclasses import dataclass
from math import prod
from random import Random

from random_games import Kind, Shape
from random_positions import Position

LARGEST = 10**18
MODULUS = 1_000_003
DRAWS = 400
DIGIT_SUM = "def digit_sum(n) = if n == 0 then 0 else n % 10 + digit_sum(n / 10)"


@dataclass(frozen=True)
class SparseGame:
    shape: Shape
    period: int
    stops: list[str]
    # Each is the choices and the condition of a move that takes `x`.
    moves: list[str]

    def text(self, state: str = "", first_stops: str = "", marking: str = "") -> str:
        take = "s = s[x..]" if self.shape.letters else "n -= x"
        moves = [f"move m{at}{move} {{ {take}{marking} }}" for at, move in enumerate(self.moves)]
        lines = [f"state {self.shape.givens()}{state}", first_stops, *self.stops, *moves]
        return "\n".join([DIGIT_SUM, *filter(None, lines), ""])

    @property
    def rules(self) -> str:
        size = "len(s) <= 1e5" if self.shape.letters else f"n <= {LARGEST}"
        given = "s" if self.shape.letters else "n"
        return f'{self.text()}limits 1 <= t <= 100 and 1 <= {size}\ninput "t: {given}"\n'

    def one_move_ahead(self, formula: str) -> str:
        """The game that ends after one move, as the formula says."""
        *definitions, wins = (part.strip() for part in formula.split(";"))
        stops = f"win if moved == 1 and ({wins})\nlose if moved == 1"
        return "\n".join([*definitions, self.text(", moved = 0", stops, ", moved = 1")])


def sparse_game(seed: int) -> SparseGame:
    dice = Random(f"sparse {seed}")
    is_word = seed % 5 == 4
    if is_word:
        shape, size = Shape(kind=Kind.WORDS, letters="AB"), "len(s)"
        counts = ["max(runs(s), default = 0)", "max(runs(s, 'B'), default = 0)", "len(runs(s))"]
    else:
        shape, size = Shape(kind=Kind.NUMBERS, piles=("n",)), "n"
        counts = ["popcount(n)", "trailing_zeros(n)", "len(prime_factors(n))"]
        counts += ["bit_length(n)", "digit_sum(n) / 4", "popcount(n ^ (n >> 1))"]
    count, rare = dice.choice(counts), dice.randint(18, 36)
    conditions = [f"{count} == {rare}", f"{count} >= {rare}"]
    if not is_word:
        conditions += [f"is_square(n) and bit_length(n) > {rare}"]
        conditions += [f"n % {MODULUS} == {dice.randrange(MODULUS)}"]
    condition, period = dice.choice(conditions), dice.randint(3, 7)
    fits = f"x <= {size}"
    match dice.randrange(3):
        case 0:
            moves = [f"(x in 1..{rare}) if {fits}", f"(x in {{{count}}}) if 0 < {fits}"]
            return SparseGame(shape, rare, [], moves)
        case 1:
            longer = f"(x in 1..={period}) if {fits} and (x < {period} or ({condition}))"
            return SparseGame(shape, period, [], [longer])
        case _:
            moves = [f"(x in 1..{period}) if {fits}"]
            return SparseGame(shape, period, [f"lose if {condition}"], moves)


def rare_positions(seed: int, game: SparseGame) -> list[Position]:
    """Those with many or few one-bits, factors or runs, and those that are squares or the like."""
    dice = Random(f"rare positions {seed}")
    if game.shape.letters:
        stretches = [unit * times for unit in ["A", "B", "AB"] for times in range(1, 80)]
        tails = ["".join(dice.choices("AB", k=length)) for length in range(8)]
        return [Position(word=stretch + tail) for stretch in stretches for tail in tails]
    numbers = []
    for _ in range(DRAWS):
        bits = dice.randint(18, 59)
        ones = sum(1 << place for place in dice.sample(range(bits), dice.randint(1, bits)))
        smooth = prod(dice.choices([2, 2, 2, 2, 2, 3], k=dice.randint(14, 40)))
        nines = int("".join(dice.choices("99998765", k=dice.randint(8, 18))))
        square = dice.getrandbits(bits // 2) ** 2
        round_ = (dice.getrandbits(12) | 1) << dice.randint(14, 40)
        numbers += [ones, ones - ones % game.period, nines, nines - nines % game.period]
        numbers += [smooth, smooth * game.period, square, round_, round_ * game.period]
    residues = [int(word.strip("()")) for word in game.text().split() if word.strip("()").isdigit()]
    numbers += [MODULUS * times + residue for times in range(16) for residue in residues]
    return [Position((number,)) for number in sorted(set(numbers)) if 1 <= number <= LARGEST]
