"""Problems whose case is an array in which order matters."""

from .dice import Dice
from .nimbers import xor
from .problem import BILLION, MILLION, Layout, Problem, counted, every_list


def wins_circle(piles: list[int]) -> bool:
    """With an even count each player keeps to their own piles, and the first to empty one loses."""
    first_emptied = piles.index(min(piles))
    return len(piles) % 2 == 1 or first_emptied % 2 == 1


def draw_circle(dice: Dice) -> list[int]:
    """The smallest pile often comes more than once."""
    count = dice.length(1, 50)
    piles = dice.numbers(count - min(dice.randrange(4), count - 1), 1, BILLION)
    return dice.mixed(piles + [min(piles)] * (count - len(piles)))


def paired_gaps(cells: list[int]) -> list[int]:
    """The free cells within each pair of chessmen, paired from the right. The edge is at 0."""
    descending = [*sorted(cells, reverse=True), 0]
    return [descending[i] - descending[i + 1] - 1 for i in range(0, len(cells), 2)]


def draw_chessmen(dice: Dice) -> list[int]:
    cells = dice.ascending(dice.length(1, 1000), 1, 10_000)[::-1]
    gaps = paired_gaps(cells)
    at, gap = dice.nim_move(gaps)
    cells[2 * at] -= gaps[at] - gap
    return dice.mixed(cells)


def draw_stairs(dice: Dice) -> list[int]:
    stairs = dice.numbers(dice.length(1, 200_000), 0, BILLION)
    if len(stairs) > 1:
        at, balls = dice.nim_move(stairs[1::2])
        stairs[2 * at + 1] = balls
    return stairs


def wins_not_the_same(piles: list[int]) -> bool:
    largest, total = max(piles), sum(piles)
    return largest > total - largest or total % 2 == 1


def draw_not_the_same(dice: Dice) -> list[int]:
    """Half have one pile that is about as large as the others together."""
    count = dice.length(1, 100)
    if dice.random() < 0.5:
        return dice.numbers(count, 1, 100)
    count = dice.randint(1, count)
    others = dice.numbers(count - 1, 1, 100 // count)
    return dice.mixed([*others, min(max(sum(others) + dice.randint(-2, 2), 1), 100)])


def draw_segments(dice: Dice) -> list[int]:
    """Even numbers, with no odd one or very few."""
    numbers = [n - n % 2 for n in dice.numbers(dice.length(1, MILLION), 0, BILLION)]
    for _ in range(dice.choice([0, 0, 0, 1, 2, 4])):
        numbers[dice.randrange(len(numbers))] = dice.number(0, BILLION - 1) | 1
    return numbers


def rising_length(numbers: list[int]) -> int:
    length = 1
    while length < len(numbers) and numbers[length - 1] < numbers[length]:
        length += 1
    return length


def wins_from_ends(numbers: list[int]) -> bool:
    return any(rising_length(end) % 2 == 1 for end in (numbers, numbers[::-1]))


def draw_ends(dice: Dice) -> list[int]:
    """A long rise from each end. They meet, or have noise between them."""
    count = dice.length(1, 200_000)
    noise = dice.choice([0, dice.randrange(count)])
    left = dice.randint(0, count - noise)
    rise = dice.ascending(left, 0, BILLION)
    fall = dice.ascending(count - noise - left, 0, BILLION)[::-1]
    return rise + dice.numbers(noise, 0, BILLION) + fall


PROBLEMS = (
    Problem[list[int]](
        name="circle-of-piles",
        wins=wins_circle,
        draw=draw_circle,
        edges=[
            *every_list([1, 2, 3, BILLION], 4),
            *([BILLION] * (50 - lower) + [BILLION - 1] * lower for lower in range(4)),
        ],
        write=counted,
        replies=("Mike", "Joe"),
        layout=Layout.COUNT_FIRST,
        most_cases=1000,
    ),
    Problem[list[int]](
        name="slide-chessmen",
        wins=lambda cells: xor(paired_gaps(cells)) > 0,
        draw=draw_chessmen,
        edges=[
            *(p for p in every_list([1, 2, 3, 9999, 10_000], 3) if len(set(p)) == len(p)),
            *([10_000, first, 5000] for first in (4999, 5001)),
            [10_000, 4000, 6000],
            *(list(range(first, first + n)) for first in (1, 9001) for n in (999, 1000)),
        ],
        write=counted,
        replies=("Georgia will win", "Bob will win"),
        layout=Layout.COUNT_FIRST,
        most_cases=20,
    ),
    Problem[list[int]](
        name="stair-game",
        wins=lambda stairs: xor(stairs[1::2]) > 0,
        draw=draw_stairs,
        edges=every_list([0, 1, BILLION], 6),
        write=counted,
        replies=("first", "second"),
        layout=Layout.COUNT_FIRST,
        # The limit is twice this, but then every case has one stair and is lost.
        most_cases=100_000,
        total_length=200_000,
    ),
    Problem[list[int]](
        name="not-the-same-pile",
        wins=wins_not_the_same,
        draw=draw_not_the_same,
        edges=[
            *every_list([1, 2, 3, 4, 98, 100], 3),
            *([1] * ones + [largest] for ones in (98, 99) for largest in (98, 99, 100)),
            [100] * 100,
        ],
        write=counted,
        replies=("T", "HL"),
        layout=Layout.COUNT_FIRST,
        most_cases=100,
    ),
    Problem[list[int]](
        name="odd-even-segments",
        wins=lambda numbers: any(n % 2 == 1 for n in numbers),
        draw=draw_segments,
        edges=[
            *every_list([0, 1], 3),
            [BILLION],
            [4, 3, 5, 2],
            [1] * MILLION,
            [0] * (MILLION - 1) + [1],
        ],
        write=counted,
        replies=("First", "Second"),
    ),
    Problem[list[int]](
        name="increasing-from-ends",
        wins=wins_from_ends,
        draw=draw_ends,
        edges=[
            *every_list([0, BILLION], 3),
            [1, 2, 2, 1],
            [1, 3, 3, 4, 2],
            [7, 8, 0, 4, 3],
            [1, 2, 3, 4, 2],
            [*range(200_000)],
            [*range(100_000), *reversed(range(100_000))],
        ],
        write=counted,
        replies=("Alice", "Bob"),
    ),
)
