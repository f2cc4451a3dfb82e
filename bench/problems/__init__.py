"""The known solution and the seeded tests of each game in tests/problems.

Nothing here reads a game file or runs nimwit, so the expected answers are independent of both.
"""

from typing import Any

from . import arrays, heaps, multisets, numbers, searches, words
from .problem import Problem

PROBLEMS: dict[str, Problem[Any]] = {
    problem.name: problem
    for kind in [numbers, heaps, arrays, multisets, words, searches]
    for problem in kind.PROBLEMS
}
