"""The two contest problems, in closed form."""

from collections.abc import Iterable

from . import _native
from .errors import InputError


def _words(numbers: Iterable[int], count: int) -> list[int]:
    words = list(numbers)
    if len(words) != count or not all(0 <= word < 2**64 for word in words):
        raise InputError(f"expected {count} numbers from 0 to 2**64 - 1")
    return words


def find_winning_moves(piles: Iterable[int]) -> list[int]:
    """TopCoder's FivePileSpecial: every winning move, as five numbers each."""
    return _native.five_pile_moves(_words(piles, 5))


def sand_winner(n: int, k: int) -> str:
    """Codeforces gym 105336 K: "Alice" or "Bob"."""
    return _native.sand_winner(*_words([n, k], 2))
