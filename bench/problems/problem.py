"""A contest problem, and how its cases are dealt into test files."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import cycle, product
from typing import Generic, TypeVar

from .dice import Dice, Size

Case = TypeVar("Case")
Pair = tuple[int, int]

MILLION = 10**6
BILLION = 10**9
DRAWS_FOR_AN_OUTCOME = 100


class Layout(Enum):
    ONE_CASE = auto()
    COUNT_FIRST = auto()
    UNTIL_THE_END = auto()
    UNTIL_ZERO = auto()


@dataclass(frozen=True)
class Test:
    name: str
    given: str
    expected: str


@dataclass(frozen=True, kw_only=True)
class Problem(Generic[Case]):
    name: str
    # The known solution: whether the first player wins.
    wins: Callable[[Case], bool]
    # A random case. Both outcomes must come up at every size, since it is drawn until one does.
    draw: Callable[[Dice], Case]
    edges: Sequence[Case]
    write: Callable[[Case], str]
    # The lines for a win and for a loss, in which `{case}` counts from 1.
    replies: tuple[str, str]
    layout: Layout = Layout.ONE_CASE
    most_cases: int = 1
    # A limit on the sum of the lengths in a file, which the game files do not state.
    total_length: int | None = None

    def tests(self) -> Iterator[Test]:
        for number, (kind, cases) in enumerate(self.files(), 1):
            yield Test(f"{number} ({kind})", self.input_of(cases), self.output_of(cases))

    def files(self) -> Iterator[tuple[str, Sequence[Case]]]:
        """The edge cases, then random ones by size, which are won and lost in turns."""
        for start in range(0, len(self.edges), self.most_cases):
            yield "edge", self.edges[start : start + self.most_cases]
        outcomes = cycle([True, False])
        for size in Size:
            for index, count in enumerate(self.cases_in_each_file(size)):
                longest = self.total_length // count if self.total_length else None
                dice = Dice(f"{self.name} {size.value} {index}", size=size, longest=longest)
                cases = [self.draw_with_outcome(dice, next(outcomes)) for _ in range(count)]
                yield size.value, dice.mixed(cases)

    def cases_in_each_file(self, size: Size) -> list[int]:
        if self.layout is Layout.ONE_CASE:
            return [1] * {Size.SMALL: 24, Size.MEDIUM: 12, Size.FULL: 10}[size]
        if size is Size.SMALL:
            counts = [1, 20, 100, 200, 200]
        elif size is Size.MEDIUM:
            counts = [20, 50, 100]
        elif self.total_length:
            counts = [self.most_cases, 20, 3, 3, 1, 1, 1, 1]
        else:
            counts = [self.most_cases] * 3
        return [min(count, self.most_cases) for count in counts]

    def draw_with_outcome(self, dice: Dice, won: bool) -> Case:
        """Settles for the other outcome if this one does not come up."""
        for _ in range(DRAWS_FOR_AN_OUTCOME):
            case = self.draw(dice)
            if self.wins(case) == won:
                break
        return case

    def input_of(self, cases: Sequence[Case]) -> str:
        lines = [self.write(case) for case in cases]
        if self.layout is Layout.COUNT_FIRST:
            lines.insert(0, str(len(cases)))
        if self.layout is Layout.UNTIL_ZERO:
            lines.append("0")
        return "\n".join(lines) + "\n"

    def output_of(self, cases: Sequence[Case]) -> str:
        win, loss = self.replies
        replies = (win if self.wins(case) else loss for case in cases)
        return "".join(f"{reply.format(case=number)}\n" for number, reply in enumerate(replies, 1))


def spaced(numbers: Sequence[int]) -> str:
    return " ".join(map(str, numbers))


def counted(numbers: Sequence[int]) -> str:
    return f"{len(numbers)}\n{spaced(numbers)}"


def every_list(values: Sequence[int], longest: int) -> list[list[int]]:
    return [list(p) for length in range(1, longest + 1) for p in product(values, repeat=length)]
