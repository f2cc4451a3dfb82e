"""Random parts of a test case, scaled to the size of its test."""

from enum import Enum
from random import Random
from typing import TypeVar

from .nimbers import xor

Item = TypeVar("Item")


class Size(Enum):
    SMALL = "small"
    MEDIUM = "medium"
    FULL = "full"


class Dice(Random):
    """Methods take the problem's own limits, both inclusive, and narrow them to the size."""

    def __init__(self, seed: str, *, size: Size, longest: int | None) -> None:
        """`longest` is one case's share of a limit on the sum of the lengths in a file."""
        super().__init__(seed)
        self.size = size
        self.longest = longest

    def ceiling(self, low: int, high: int) -> int:
        if self.size is Size.SMALL:
            return min(high, low + 12)
        if self.size is Size.MEDIUM:
            return min(high, low + 15 + int((high - low) ** 0.55))
        return high

    def number(self, low: int, high: int) -> int:
        """Uniform, except that the largest value comes up often."""
        high = self.ceiling(low, high)
        return high if self.randrange(25) == 0 else self.randint(low, high)

    def any_magnitude(self, low: int, high: int) -> int:
        """A number whose count of digits is about uniform."""
        span = self.ceiling(low, high) - low
        return low + self.randint(0, min(span, 2 ** self.randint(0, span.bit_length())))

    def numbers(self, count: int, low: int, high: int) -> list[int]:
        return self.choices(range(low, self.ceiling(low, high) + 1), k=count)

    def ascending(self, count: int, low: int, high: int) -> list[int]:
        """Distinct numbers."""
        high = min(high, self.ceiling(low, high) + count)
        return sorted(self.sample(range(low, high + 1), count))

    def length(self, low: int, high: int) -> int:
        """At full size the longest or one less, since a length's parity can decide a game."""
        high = min(high, self.longest or high)
        if self.size is Size.FULL:
            return max(low, high - (self.randrange(3) == 0))
        if self.size is Size.SMALL:
            return self.randint(low, min(high, low + 6))
        return self.number(low, high)

    def word(self, length: int, letters: str, share: float) -> str:
        """A word over two letters, with about this share of the first."""
        return "".join(self.choices(letters, [share, 1 - share], k=length))

    def mixed(self, items: list[Item]) -> list[Item]:
        return self.sample(items, len(items))

    def nim_move(self, values: list[int]) -> tuple[int, int]:
        """An index and a value that is no higher than the one there.

        Large random heaps are almost never lost. Half of these moves leave a xor of 0, a quarter
        miss that by one stone, and the rest change nothing.
        """
        total = xor(values)
        at = self.choice([i for i, value in enumerate(values) if value ^ total <= value])
        level = values[at] ^ total
        return at, self.choice([level, level, max(level - 1, 0), values[at]])
