"""Problems whose case is a word."""

import re
from functools import cache
from itertools import product
from math import isqrt
from string import ascii_lowercase

from .dice import Dice
from .nimbers import mex, xor
from .problem import Layout, Problem


def every_word(letters: str, longest: int) -> list[str]:
    return ["".join(word) for n in range(1, longest + 1) for word in product(letters, repeat=n)]


def lead_of_a(word: str) -> int:
    """How many more moves A has than B. No move changes what the other player can do."""
    return len(re.findall("(?=AAA)", word)) - len(re.findall("(?=BBB)", word))


def draw_flanked(dice: Dice) -> str:
    """A long word ends in one run that brings the lead near 0, and in letters that nobody takes."""
    length = dice.length(1, 100_000)
    if length < 20:
        return dice.word(length, "AB", 0.6)
    word = dice.word(length - 3 * isqrt(length), "AB", 0.5) + "AB"
    excess = lead_of_a(word) - dice.randint(-1, 2)
    word += "A" + "B" * (excess + 2) if excess > 0 else "A" * (2 - excess) + "B"
    return (word + "AB" * length)[:length]


def wins_palindrome(word: str) -> bool:
    unpaired = sum(word.count(letter) % 2 for letter in ascii_lowercase)
    return unpaired % 2 == 1 or unpaired == 0


def draw_palindrome(dice: Dice) -> str:
    length = dice.length(1, 1000)
    # The count of unpaired letters has the parity of the length.
    counts = range(length % 2, min(length, 26) + 1, 2)
    unpaired = dice.sample(ascii_lowercase, dice.choice(counts[: dice.choice([2, 14])]))
    paired = dice.choices(ascii_lowercase, k=(length - len(unpaired)) // 2)
    return "".join(dice.mixed(unpaired + 2 * paired))


@cache
def dawsons_kayles(run: int) -> int:
    sides = ((left, run - 2 - left) for left in range(run // 2))
    return mex({dawsons_kayles(left) ^ dawsons_kayles(right) for left, right in sides})


PROBLEMS = (
    Problem[str](
        name="delete-unequal-pair",
        wins=lambda word: min(word.count("0"), word.count("1")) % 2 == 1,
        draw=lambda dice: dice.word(dice.length(1, 100), "01", dice.random()),
        edges=[
            *every_word("01", 7),
            *(("1" * ones).ljust(100, "0") for ones in range(101)),
            *("10" * pairs for pairs in (49, 50)),
        ],
        write=str,
        replies=("DA", "NET"),
        layout=Layout.COUNT_FIRST,
        most_cases=1000,
    ),
    Problem[str](
        name="remove-flanked-letter",
        wins=lambda word: lead_of_a(word) > 0,
        draw=draw_flanked,
        edges=[
            # The long words are at both ends, so that no file passes the total length.
            "A" * 100_000,
            "B" * 100_000,
            *every_word("AB", 7),
            "AAAAAABBBABBBABBB",
            "AAABAAABAAABBBBB",
            *("B" * count + "A" * 50_000 for count in (49_999, 50_000)),
        ],
        write=str,
        replies=("true", "false"),
        layout=Layout.COUNT_FIRST,
        most_cases=100,
        total_length=300_000,
    ),
    Problem[str](
        name="palindrome-letters",
        wins=wins_palindrome,
        draw=draw_palindrome,
        edges=[
            *every_word("az", 2),
            "xyz",
            "xyxy",
            "xyzx",
            ascii_lowercase[:25],
            *(ascii_lowercase * copies for copies in (1, 37, 38)),
            *("a" * 999 + last for last in "az"),
        ],
        write=str,
        replies=("First", "Second"),
    ),
    Problem[str](
        name="flip-two-pluses",
        wins=lambda word: xor(dawsons_kayles(len(run)) for run in word.split("-")) > 0,
        draw=lambda dice: dice.word(dice.length(1, 60), "+-", dice.choice([0.5, 0.75, 0.9, 0.96])),
        edges=[
            *(sign * length for sign in "+-" for length in range(1, 61)),
            *(("+" * left + "-").ljust(60, "+") for left in range(30)),
        ],
        write=str,
        replies=("true", "false"),
        layout=Layout.COUNT_FIRST,
        most_cases=100,
    ),
)
