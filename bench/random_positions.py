"""Seeded positions of a random game, within its limits.

Search gives out at a size that differs from game to game, and from one direction of growth to
another. So positions come in several series, each of which grows in one direction.
"""

from dataclasses import dataclass
from random import Random

from random_games import LARGEST_NUMBER, Kind, Shape

POSITIONS_IN_A_SERIES = 200


@dataclass(frozen=True)
class Position:
    numbers: tuple[int, ...] = ()
    array: tuple[int, ...] = ()
    word: str = ""

    def __str__(self) -> str:
        """The position as `nimwit solve` reads it."""
        return " ".join(map(str, [*self.numbers, *self.array, self.word])).strip()

    def as_case(self) -> str:
        """The position in the game's `input` format."""
        if not self.array:
            return str(self)
        return " ".join(map(str, [*self.numbers, len(self.array), *self.array]))

    def length(self) -> int:
        return len(self.array) + len(self.word)

    def largest(self) -> int:
        return max([*self.numbers, *self.array], default=0)


def growing(first: int, last: int) -> list[int]:
    """Sizes whose logarithms grow ever faster, so that most are small enough to search."""
    shares = (step / (POSITIONS_IN_A_SERIES - 1) for step in range(POSITIONS_IN_A_SERIES))
    return [round(first * (last / first) ** share**1.5) for share in shares]


def scattered(dice: Random, length: int, low: int, high: int) -> list[int]:
    return [dice.randint(low, high) for _ in range(length)]


def repetitive(dice: Random, length: int, low: int, high: int) -> list[int]:
    """Periodic, in runs, ordered or mirrored."""
    items = scattered(dice, length, low, high)
    period = dice.randint(2, 5)
    cuts = [dice.randrange(length) for _ in range(dice.randint(1, 5))]
    patterns = [
        [items[i % period] for i in range(length)],
        [items[sum(cut < i for cut in cuts) % length] for i in range(length)],
        sorted(items, reverse=dice.random() < 0.5),
        [items[min(i, length - 1 - i)] for i in range(length)],
    ]
    return dice.choice(patterns)


def nearly_constant(dice: Random, length: int, low: int, high: int) -> list[int]:
    items = [dice.choice([low, dice.randint(low, high)])] * length
    for _ in range(dice.randint(1, 4)):
        items[dice.randrange(length)] = dice.randint(low, high)
    return items


PATTERNS = [scattered, repetitive, nearly_constant]


def array_series(dice: Random, shape: Shape) -> list[list[Position]]:
    def position(length: int, high: int) -> Position:
        bounds = scattered(dice, len(shape.bounds), 1, high + 1)
        array = dice.choice([scattered, *PATTERNS])(dice, length, shape.least, high)
        return Position(tuple(bounds), tuple(array))

    return [
        [position(length, dice.randint(2, 3)) for length in growing(6, 100)],
        [position(dice.randint(1, 4), high) for high in growing(8, 10_000)],
        [position(length, 2 * length) for length in growing(4, 40)],
    ]


def word_series(dice: Random, shape: Shape) -> list[list[Position]]:
    def position(indices: list[int]) -> Position:
        return Position(word="".join(shape.letters[index] for index in indices))

    last = len(shape.letters) - 1
    return [
        [position(pattern(dice, length, 0, last)) for length in growing(9, 200)]
        for pattern in PATTERNS
    ]


def number_series(dice: Random, shape: Shape) -> list[list[Position]]:
    count = len(shape.piles) + len(shape.bounds)

    def all_large(size: int) -> list[int]:
        return scattered(dice, count, 1, size)

    def one_large(size: int) -> list[int]:
        numbers = scattered(dice, count, shape.least, 12)
        numbers[dice.randrange(len(shape.piles))] = dice.randint(size // 2, size)
        return numbers

    def near_round(size: int) -> list[int]:
        """Close to each other, or to a power or a square, where rules have their exceptions."""
        root = int(size**0.5)
        centre = dice.choice([size, root * root, 1 << (size.bit_length() - 1)])
        return [centre // dice.choice([1, 1, 2]) + dice.randint(-2, 2) for _ in range(count)]

    def position(numbers: list[int]) -> Position:
        lows = [shape.least] * len(shape.piles) + [1] * len(shape.bounds)
        pairs = zip(numbers, lows, strict=True)
        return Position(tuple(min(max(number, low), LARGEST_NUMBER) for number, low in pairs))

    first, last = {1: (100, 10**7), 2: (30, 30_000), 3: (12, 3000)}[count]
    return [
        [position(all_large(size)) for size in growing(first, last)],
        [position(one_large(size)) for size in growing(first, LARGEST_NUMBER)],
        [position(near_round(size)) for size in growing(first, last)],
    ]


def random_series(seed: int, shape: Shape) -> list[list[Position]]:
    draw = {Kind.ARRAYS: array_series, Kind.WORDS: word_series, Kind.NUMBERS: number_series}
    return draw[shape.kind](Random(f"positions {seed}"), shape)
