"""Problems whose case is one or two numbers."""

from functools import cache
from itertools import product
from math import isqrt

from .dice import Dice
from .nimbers import mex
from .problem import BILLION, MILLION, Layout, Pair, Problem, spaced

LARGEST_WIZARD = 10**18
LARGEST_TARGET = 2**32 - 2
# Between the two piles of a lost Wythoff position, where neither is above a billion.
LARGEST_DIFFERENCE = 381_966_011
# No larger heap of Grundy's game is lost, far beyond the million that the problem asks about.
LAST_LOST_SPLIT = 1222


def wins_one_two_k(case: Pair) -> bool:
    n, k = case
    if k % 3 == 0:
        n %= k + 1
        return n % 3 > 0 or n == k
    return n % 3 > 0


def draw_one_two_k(dice: Dice) -> Pair:
    """Mostly a k that 3 divides, and often an n where the period starts again."""
    k = dice.any_magnitude(3, BILLION)
    k = dice.choice([k, k // 3 * 3, k // 3 * 3])
    n = dice.number(0, BILLION)
    at_the_seam = abs(n // (k + 1) * (k + 1) + dice.randint(-4, 3))
    return dice.choice([n, min(at_the_seam, BILLION)]), k


@cache
def is_prime(n: int) -> bool:
    return n > 1 and all(n % divisor for divisor in range(2, isqrt(n) + 1))


def wins_odd_divisor(n: int) -> bool:
    twos = n & -n
    odd = n // twos
    if odd == 1:
        return n == 2
    return twos != 2 or not is_prime(odd)


def draw_odd_divisor(dice: Dice) -> int:
    """Twice a prime, and the numbers that a careless test would take for that."""

    def prime_up_to(high: int) -> int:
        n = dice.randint(2, max(high, 2))
        while not is_prime(n):
            n -= 1
        return n

    high = dice.ceiling(50, BILLION)
    factor = prime_up_to(isqrt(high // 2))
    twice_a_prime = 2 * prime_up_to(high // 2)
    others = [
        4 * prime_up_to(high // 4),
        2 * factor * factor,
        2 * factor * prime_up_to(high // 2 // factor),
        2 ** dice.randrange(high.bit_length()),
        dice.number(1, BILLION),
    ]
    return twice_a_prime if dice.random() < 0.4 else dice.choice(others)


@cache
def lost_splits() -> list[int]:
    values = [0]
    for heap in range(1, LAST_LOST_SPLIT + 1):
        parts = range(heap // 2 + 1, heap)
        values.append(mex({values[part] ^ values[heap - part] for part in parts}))
    return [heap for heap, value in enumerate(values) if heap > 0 and value == 0]


def draw_unequal_split(dice: Dice) -> int:
    if dice.random() < 0.4:
        return dice.number(1, MILLION)
    return dice.choice(lost_splits()) + dice.choice([0, 0, 0, 1])


def wins_wizards(case: Pair) -> bool:
    small, large = min(case), max(case)
    if small == 0:
        return False
    quotient, remainder = divmod(large, small)
    if wins_wizards((remainder, small)):
        return quotient % (small + 1) % 2 == 0
    return True


def draw_wizards(dice: Dice) -> Pair:
    """Half are built up from their quotients, for long chains that test the modulus."""
    a, b = dice.any_magnitude(0, LARGEST_WIZARD), dice.number(0, LARGEST_WIZARD)
    if dice.random() < 0.5:
        a, b = 0, dice.randint(1, 6)
        while True:
            quotient = dice.randint(1, 3) + dice.choice([0, 0, b - 1, 2 * b])
            if quotient * b + a > dice.ceiling(0, LARGEST_WIZARD):
                break
            a, b = b, quotient * b + a
    return dice.choice([(a, b), (b, a)])


def fibonacci_pairs(most: int) -> list[Pair]:
    pairs = [(1, 2)]
    while sum(pairs[-1]) <= most:
        pairs.append((pairs[-1][1], sum(pairs[-1])))
    return pairs


def wythoff_pair(difference: int, shift: int = 0) -> Pair:
    """The lost position with this difference, with `shift` added to both piles."""
    small = (isqrt(5 * difference**2) + difference) // 2 + shift
    return small, small + difference


def wins_wythoff(case: Pair) -> bool:
    return (min(case), max(case)) != wythoff_pair(max(case) - min(case))


def draw_wythoff(dice: Dice) -> Pair:
    if dice.random() < 0.15:
        return dice.number(0, BILLION), dice.number(0, BILLION)
    a, b = wythoff_pair(dice.number(1, LARGEST_DIFFERENCE - 1), dice.choice([-1, 0, 0, 1]))
    return dice.choice([(a, b), (b, a)])


def wins_multiplying(n: int) -> bool:
    power = 1
    while 18 * power < n:
        power *= 18
    return n <= 9 * power


PROBLEMS = (
    Problem[Pair](
        name="one-two-k",
        wins=wins_one_two_k,
        draw=draw_one_two_k,
        edges=[
            *product(range(25), range(3, 10)),
            *product([0, *range(BILLION - 5, BILLION + 1)], [3, *range(BILLION - 4, BILLION + 1)]),
        ],
        write=spaced,
        replies=("Alice", "Bob"),
        layout=Layout.COUNT_FIRST,
        most_cases=100,
    ),
    Problem[int](
        name="merge-equal-numbers",
        wins=lambda n: n >= 5,
        draw=lambda dice: dice.number(2, dice.choice([4, 100])),
        edges=range(2, 101),
        write=str,
        replies=("Alice", "Bob"),
        layout=Layout.COUNT_FIRST,
        most_cases=99,
    ),
    Problem[int](
        name="odd-divisor-or-decrement",
        wins=wins_odd_divisor,
        draw=draw_odd_divisor,
        edges=[
            *range(1, 128),
            *(2**power + step for power in range(7, 30) for step in (-1, 0, 1, 2)),
            # Carmichael numbers, high powers, and the largest square of a prime that fits.
            *(2 * odd for odd in (561, 1729, 3**18, 5**12, 22_349**2)),
            BILLION,
        ],
        write=str,
        replies=("Ashishgup", "FastestFinger"),
        layout=Layout.COUNT_FIRST,
        most_cases=100,
    ),
    Problem[int](
        name="unequal-split",
        wins=lambda n: n not in lost_splits(),
        draw=draw_unequal_split,
        edges=[*range(1, 4000), MILLION - 1, MILLION],
        write=str,
        replies=("first", "second"),
        layout=Layout.COUNT_FIRST,
        most_cases=100_000,
    ),
    Problem[Pair](
        name="wizards-numbers",
        wins=wins_wizards,
        draw=draw_wizards,
        edges=[
            *product(range(50), range(50)),
            *product([*range(10), LARGEST_WIZARD], range(LARGEST_WIZARD - 9, LARGEST_WIZARD + 1)),
            *fibonacci_pairs(LARGEST_WIZARD),
        ],
        write=spaced,
        replies=("First", "Second"),
        layout=Layout.COUNT_FIRST,
        most_cases=10_000,
    ),
    Problem[Pair](
        name="one-pile-or-both",
        wins=wins_wythoff,
        draw=draw_wythoff,
        edges=[
            *product([*range(20), BILLION], [*range(20), BILLION]),
            # A Fibonacci number times the golden ratio is almost whole, which defeats floats.
            *(
                wythoff_pair(difference, shift)
                for _, difference in fibonacci_pairs(LARGEST_DIFFERENCE)
                for shift in (-1, 0, 1)
            ),
        ],
        write=spaced,
        replies=("1", "0"),
        layout=Layout.UNTIL_THE_END,
        most_cases=1000,
    ),
    Problem[int](
        name="multiply-to-reach",
        wins=wins_multiplying,
        draw=lambda dice: dice.choice([dice.number, dice.any_magnitude])(2, LARGEST_TARGET),
        edges=[
            *range(2, 20),
            *(
                factor * 18**power + step
                for power, factor, step in product(range(1, 8), (1, 2, 9), (-1, 0, 1))
                if factor * 18**power < LARGEST_TARGET
            ),
            *range(2**31 - 1, 2**31 + 2),
            LARGEST_TARGET,
        ],
        write=str,
        replies=("Stan wins.", "Ollie wins."),
        layout=Layout.UNTIL_THE_END,
        most_cases=1000,
    ),
    Problem[int](
        name="coin-circle",
        wins=lambda n: n < 3,
        draw=lambda dice: dice.number(1, dice.choice([2, MILLION])),
        edges=[*range(1, 250), MILLION - 1, MILLION],
        write=str,
        replies=("Alice", "Bob"),
        layout=Layout.UNTIL_ZERO,
        most_cases=1000,
    ),
)
