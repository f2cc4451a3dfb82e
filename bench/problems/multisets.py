"""Problems whose case is an array in which order does not matter."""

from collections import Counter
from math import gcd

from .dice import Dice
from .nimbers import xor
from .problem import BILLION, MILLION, Layout, Problem, counted, every_list


def wins_no_equal(piles: list[int]) -> bool:
    """If there is a first move at all, play goes on until the piles are 0, 1, ..., n - 1."""
    sizes = set(piles)
    if len(sizes) < len(piles):
        repeated, _ = Counter(piles).most_common(1)[0]
        if len(sizes) < len(piles) - 1 or repeated == 0 or repeated - 1 in sizes:
            return False
    return (sum(piles) - sum(range(len(piles)))) % 2 == 1


def draw_no_equal(dice: Dice) -> list[int]:
    """Distinct piles, often with a repeat, and at times with a reason that it cannot be undone."""
    count = dice.length(1, 100_000)
    piles = dice.ascending(count, 0, BILLION)
    if count >= 4:
        at = dice.randrange(count - 3)
        a, b = piles[at : at + 2]
        twins, blocked = [a, a], [a, a, max(a - 1, 0)]
        repeats = dice.choice([[], [], twins, twins, twins, blocked, [a, a, a], [a, a, b, b]])
        piles[at : at + len(repeats)] = repeats
    return dice.mixed(piles)


def wins_differences(members: list[int]) -> bool:
    """Play ends with every multiple of the gcd up to the largest member."""
    moves = max(members) // gcd(*members) - len(members)
    return moves % 2 == 1


def draw_differences(dice: Dice) -> list[int]:
    factor = dice.choice([1, 2, dice.any_magnitude(1, MILLION)])
    multiples = dice.ascending(dice.length(2, 100), 1, BILLION // factor)
    return dice.mixed([factor * multiple for multiple in multiples])


def draw_half(dice: Dice) -> list[int]:
    """Mostly the smallest pile comes just often enough to lose, or once too seldom."""
    half = dice.length(1, 25)
    smallest = dice.number(1, 49)
    copies = dice.choice([half, half + 1, dice.randint(1, 2 * half)])
    return dice.mixed(dice.numbers(2 * half - copies, smallest + 1, 50) + [smallest] * copies)


def draw_cards(dice: Dice) -> list[int]:
    """Pairs of cards, with at most two odd ones out."""
    highest = dice.choice([25, 100_000])
    cards = 2 * dice.numbers(dice.length(1, 50_000), 1, highest)
    last = cards.pop()
    return dice.mixed(cards + dice.choice([[last], [last], [], [dice.number(1, highest)]]))


def draw_chalkboard(dice: Dice) -> list[int]:
    numbers = dice.numbers(dice.length(1, 1000), 0, 65_535)
    at, value = dice.nim_move(numbers)
    numbers[at] = value
    return numbers


PROBLEMS = (
    Problem[list[int]](
        name="no-equal-piles",
        wins=wins_no_equal,
        draw=draw_no_equal,
        edges=[
            *every_list([0, 1], 2),
            # A repeat that cannot be undone, with the sum of either parity.
            *(
                [*stuck, last]
                for stuck in ([0, 0], [3, 3, 3], [4, 4, 3], [2, 2, 6, 6])
                for last in (8, 9)
            ),
            [4, 4, 0],
            [4, 4, 1],
            *([BILLION, BILLION, BILLION - below] for below in (1, 2, 3)),
            *([*range(99_999), last] for last in (99_999, 100_000)),
            *([0, 0, *range(3, 100_000), last] for last in (100_000, 100_001)),
        ],
        write=counted,
        replies=("sjfnb", "cslnb"),
    ),
    Problem[list[int]](
        name="add-a-difference",
        wins=wins_differences,
        draw=draw_differences,
        edges=[
            [2, 1],
            [3, 9],
            [6, 4],
            # No two of these have the gcd of all three.
            [15, 6, 10],
            [30, 12, 20],
            *([BILLION, other] for other in (1, 512, BILLION // 2, BILLION - 1)),
            [*range(1, 101)],
        ],
        write=counted,
        replies=("Alice", "Bob"),
    ),
    Problem[list[int]](
        name="half-the-piles",
        wins=lambda piles: piles.count(min(piles)) <= len(piles) // 2,
        draw=draw_half,
        edges=[
            [1, 1],
            [2, 1],
            [50, 50],
            *([low] * n + [50] * (50 - n) for low in (1, 49) for n in (1, 25, 26, 50)),
        ],
        write=counted,
        replies=("Alice", "Bob"),
    ),
    Problem[list[int]](
        name="card-and-all-smaller",
        wins=lambda cards: any(copies % 2 == 1 for copies in Counter(cards).values()),
        draw=draw_cards,
        edges=[
            *every_list([1, 2], 2),
            [5, 1, 5],
            # These have a xor of 0 without being pairs.
            [3, 2, 1],
            [7, 4, 2, 1],
            [8, 8, 7, 4, 2, 1],
            [100_000] * 100_000,
            [100_000] * 99_999 + [1],
            [*range(1, 100_001)],
        ],
        write=counted,
        replies=("Conan", "Agasa"),
    ),
    Problem[list[int]](
        name="chalkboard-xor",
        wins=lambda numbers: len(numbers) % 2 == 0 or xor(numbers) == 0,
        draw=draw_chalkboard,
        edges=[*every_list(range(4), 3), *([x] * n for x in (0, 65_535) for n in (999, 1000))],
        write=counted,
        replies=("true", "false"),
        layout=Layout.COUNT_FIRST,
        most_cases=100,
    ),
)
