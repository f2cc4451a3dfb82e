"""Problems whose known solution is a table."""

from functools import cache
from itertools import product

from .dice import Dice, Size
from .nimbers import mex
from .problem import Layout, Pair, Problem, spaced

# The stones in the pile, and the amounts that a move may take, ascending.
StonesCase = tuple[int, list[int]]

LONGEST_SIDE = 200


@cache
def wins_race(case: Pair) -> bool:
    """Backward induction over the sets of used numbers.

    A million sets one by one are too slow in Python, so each set is one bit of a large integer:
    the set whose members are the bits of s is bit s.
    """
    largest, goal = case
    if goal <= largest:
        return True
    if goal > sum(range(largest + 1)):
        return False
    # below[t] has the sets whose total is less than t, and lacking[i] the sets without i + 1.
    below = [0] + [1] * goal
    lacking: list[int] = []
    for i in range(largest):
        width = 2**i
        below = [sets | below[max(t - i - 1, 0)] << width for t, sets in enumerate(below)]
        lacking = [sets | sets << width for sets in lacking] + [2**width - 1]
    won = 0
    for _ in range(largest):
        lost, won = ~won, 0
        for i, sets in enumerate(lacking):
            won |= below[goal] & sets & (lost >> 2**i)
    return won % 2 == 1


def draw_race(dice: Dice) -> Pair:
    choices = {Size.SMALL: range(1, 8), Size.MEDIUM: range(8, 17), Size.FULL: range(19, 21)}
    largest = dice.choice(choices[dice.size])
    return largest, dice.randint(largest, sum(range(largest + 1)) + 1)


@cache
def sheet_values() -> list[list[int]]:
    """By width and height. A cut that leaves a strip of width 1 loses, so it is not a move."""
    values = [[0] * (LONGEST_SIDE + 1) for _ in range(LONGEST_SIDE + 1)]
    for width in range(2, LONGEST_SIDE + 1):
        for height in range(2, width + 1):
            cuts = {
                strips[cut] ^ strips[side - cut]
                for strips, side in [(values[width], height), (values[height], width)]
                for cut in range(2, side // 2 + 1)
            }
            values[width][height] = values[height][width] = mex(cuts)
    return values


def won_piles(most: int, amounts: list[int]) -> set[int]:
    won: set[int] = set()
    for pile in range(most):
        if pile not in won:
            won.update(pile + amount for amount in amounts)
    return won


def draw_stones(dice: Dice) -> StonesCase:
    """Few piles are lost when there are many amounts, so half are the last lost one."""
    amounts = dice.ascending(dice.length(1, 100), 1, dice.choice([250, 4000, 50_000]))
    most = min(dice.ceiling(1, 100_000) + 2 * amounts[-1], 100_000)
    won = won_piles(most, amounts)
    last_lost = max(pile for pile in range(most + 1) if pile not in won)
    return dice.choice([most, max(last_lost, amounts[-1])]), amounts


PROBLEMS = (
    Problem[Pair](
        name="race-without-repeats",
        wins=wins_race,
        draw=draw_race,
        edges=[
            # Goals that the first move reaches or just misses, and goals that need every number.
            *(
                (largest, goal)
                for largest in (1, 4, 5, 10, 19, 20)
                for total in [sum(range(largest + 1))]
                for goal in (0, largest, largest + 1, total - 1, total, total + 1)
            ),
            (18, 79),
            (20, 152),
            (20, 300),
        ],
        write=spaced,
        replies=("true", "false"),
        layout=Layout.COUNT_FIRST,
        most_cases=10,
    ),
    Problem[Pair](
        name="cut-out-a-square",
        wins=lambda sheet: sheet_values()[sheet[0]][sheet[1]] > 0,
        draw=lambda dice: (dice.number(2, LONGEST_SIDE), dice.number(2, LONGEST_SIDE)),
        edges=[
            *product([*range(2, 14), *range(LONGEST_SIDE - 5, LONGEST_SIDE + 1)], repeat=2),
            *product([2, 3], range(14, LONGEST_SIDE - 5)),
        ],
        write=spaced,
        replies=("WIN", "LOSE"),
        layout=Layout.UNTIL_THE_END,
        most_cases=1000,
    ),
    Problem[StonesCase](
        name="stones-from-a-set",
        wins=lambda case: case[0] in won_piles(*case),
        draw=draw_stones,
        edges=[
            (1, [1]),
            (5, [2, 3]),
            (99_999, [1]),
            *((100_000, [amount]) for amount in (1, 50_000, 50_001, 100_000)),
            *((stones, [*range(1, 101)]) for stones in (101 * 990, 100_000)),
        ],
        write=lambda case: f"{len(case[1])} {case[0]}\n{spaced(case[1])}",
        replies=("First", "Second"),
    ),
)
