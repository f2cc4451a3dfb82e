"""Problems whose case is a sum of heaps."""

from functools import cache
from math import isqrt

from .dice import Dice
from .nimbers import xor
from .problem import BILLION, MILLION, Layout, Pair, Problem, counted, every_list, spaced

# The fewest and the most stones that a move takes, and the heaps.
RangeCase = tuple[int, int, list[int]]


@cache
def fraction_value(stones: int, k: int) -> int:
    """Taking `stones // k + 1` keeps the value, until k divides the heap."""
    while True:
        quotient, remainder = divmod(stones, k)
        if remainder == 0:
            return quotient
        moves_until_the_quotient_falls = (remainder + quotient) // (quotient + 1)
        stones -= moves_until_the_quotient_falls * (quotient + 1)


def draw_fractions(dice: Dice) -> list[Pair]:
    sizes = dice.numbers(dice.length(1, 200), 1, BILLION)
    piles = [(stones, dice.any_magnitude(1, BILLION)) for stones in sizes]
    at, value = dice.nim_move([fraction_value(*pile) for pile in piles])
    _, k = piles[at]
    piles[at] = max(value * k, 1), k
    return piles


@cache
def prime_factor_counts() -> list[int]:
    """With multiplicity, for every height of a tower."""
    counts = [0] * (MILLION + 1)
    for n in range(2, MILLION + 1):
        if counts[n] == 0:
            # The last prime to reach a multiple is its largest, so the cofactor's count is final.
            for cofactor in range(1, MILLION // n + 1):
                counts[n * cofactor] = counts[cofactor] + 1
    return counts


def draw_towers(dice: Dice) -> list[int]:
    towers = dice.numbers(dice.length(1, 100), 1, MILLION)
    at, value = dice.nim_move([prime_factor_counts()[height] for height in towers])
    if value != prime_factor_counts()[towers[at]]:
        towers[at] = 2**value
    return towers


def range_values(case: RangeCase) -> list[int]:
    fewest, most, heaps = case
    return [heap % (fewest + most) // fewest for heap in heaps]


def draw_range(dice: Dice) -> RangeCase:
    fewest, most = sorted(dice.any_magnitude(1, BILLION) for _ in range(2))
    heaps = dice.numbers(dice.length(1, 200_000), 1, BILLION)
    values = range_values((fewest, most, heaps))
    at, value = dice.nim_move(values)
    heaps[at] = max(heaps[at] - (values[at] - value) * fewest, 1)
    return fewest, most, heaps


@cache
def most_distinct_takes(heap: int) -> int:
    """The largest j for which 1 + 2 + ... + j fits in the heap, which is its Grundy value."""
    return (isqrt(1 + 8 * heap) - 1) // 2


def draw_no_repeats(dice: Dice) -> list[int]:
    heaps = dice.numbers(dice.length(1, MILLION), 1, 60)
    at, value = dice.nim_move([most_distinct_takes(heap) for heap in heaps])
    heaps[at] = min(max(value * (value + 1) // 2 + dice.randint(0, value), 1), 60)
    return heaps


def wins_misere_nim(heaps: list[int]) -> bool:
    if all(heap == 1 for heap in heaps):
        return len(heaps) % 2 == 0
    return xor(heaps) > 0


def draw_misere_nim(dice: Dice) -> list[int]:
    """A third are all ones or nearly so, where misere play differs from normal play."""
    count = dice.length(1, 100)
    if dice.randrange(3) == 0:
        others = [dice.any_magnitude(2, BILLION)] * min(count, dice.choice([0, 0, 1, 2]))
        return dice.mixed(others + [1] * (count - len(others)))
    heaps = dice.numbers(count, 1, BILLION)
    at, value = dice.nim_move(heaps)
    heaps[at] = max(value, 1)
    return heaps


# A k near the square root of the heap takes the most steps.
SLOWEST_FRACTIONS = [(BILLION - 1 - i % 7, 31_610 + i % 7) for i in range(200)]

PROBLEMS = (
    Problem[list[Pair]](
        name="take-a-fraction",
        wins=lambda piles: xor(fraction_value(*pile) for pile in piles) > 0,
        draw=draw_fractions,
        edges=[
            *([(stones, k)] for stones in (1, BILLION - 1, BILLION) for k in (1, 2, BILLION)),
            [(BILLION, 1)] * 200,
            SLOWEST_FRACTIONS,
            SLOWEST_FRACTIONS[:100] * 2,
        ],
        write=lambda piles: "\n".join([str(len(piles)), *map(spaced, piles)]),
        replies=("Takahashi", "Aoki"),
    ),
    Problem[list[int]](
        name="tower-breakers",
        wins=lambda towers: xor(prime_factor_counts()[height] for height in towers) > 0,
        draw=draw_towers,
        edges=[
            *every_list([1, 2, 6, 8, 2**12, 2**19, 3 * 2**18, 997**2, 999_983, MILLION], 2),
            [2**16, 2**15, 3],
            [2**16, 8, 2**19],
            [1] * 100,
            [MILLION] * 99,
            [MILLION] * 100,
        ],
        write=counted,
        replies=("1", "2"),
        layout=Layout.COUNT_FIRST,
        most_cases=100,
    ),
    Problem[list[int]](
        name="take-one-to-three",
        wins=lambda heaps: xor(heaps) % 4 > 0,
        draw=lambda dice: dice.numbers(dice.length(1, 200_000), 1, BILLION),
        edges=every_list([*range(1, 9), BILLION - 1, BILLION], 3),
        write=counted,
        replies=("first", "second"),
        layout=Layout.COUNT_FIRST,
        most_cases=200_000,
        total_length=200_000,
    ),
    Problem[RangeCase](
        name="take-l-to-r",
        wins=lambda case: xor(range_values(case)) > 0,
        draw=draw_range,
        edges=[
            *((3, 8, [heap]) for heap in (2, 3, 10, 11, 13, 14)),
            (3, 8, [4, 7, 9]),
            *((1, 1, [heap]) for heap in (1, 2)),
            *((1, most, [BILLION]) for most in (BILLION - 1, BILLION)),
            *((BILLION, BILLION, [heap]) for heap in (BILLION - 1, BILLION)),
            (700_000_000, BILLION, [700_000_000, BILLION]),
            (1, BILLION, [BILLION] * 200_000),
        ],
        write=lambda case: f"{len(case[2])} {case[0]} {case[1]}\n{spaced(case[2])}",
        replies=("First", "Second"),
    ),
    Problem[list[int]](
        name="no-repeated-take",
        wins=lambda heaps: xor(map(most_distinct_takes, heaps)) > 0,
        draw=draw_no_repeats,
        edges=[
            [1],
            [60],
            # Either side of each triangular number, where the value steps up.
            *([j * (j + 1) // 2, j * (j + 1) // 2 + step] for j in (2, 9, 10) for step in (-1, 1)),
            [3, 35, 55],
            [3, 36, 55],
            [60] * MILLION,
        ],
        write=lambda heaps: f"{len(heaps)}\n" + "\n".join(map(str, heaps)),
        replies=("NO", "YES"),
    ),
    Problem[list[int]](
        name="misere-nim",
        wins=wins_misere_nim,
        draw=draw_misere_nim,
        edges=[*every_list([1, 2, 3, BILLION], 4), [1] * 99, [1] * 100, [1] * 99 + [2]],
        write=counted,
        replies=("Case {case}: Alice", "Case {case}: Bob"),
        layout=Layout.COUNT_FIRST,
        most_cases=200,
    ),
)
