"""Arithmetic on Grundy values."""

from collections.abc import Iterable


def xor(values: Iterable[int]) -> int:
    total = 0
    for value in values:
        total ^= value
    return total


def mex(values: set[int]) -> int:
    least = 0
    while least in values:
        least += 1
    return least
