"""Measures of two numbers or dates of one column, each one function under one name.

A measure is the same whichever value comes first, and lies between about 0 and 1.
docs/adding-a-comparison.md shows how to add one.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from resolver.core.arrays import Bools, Floats
from resolver.matching.comparing.encoding import DAYS_A_YEAR

# Two values can be this many powers of ten nearer than those of two random records.
POWERS = 4


@dataclass(frozen=True, eq=False)
class NumberPairs:
    """Pairs of numbers. A date is a number of days."""

    one: Floats
    other: Floats
    is_date: Bools
    spread: Floats
    """How far apart two different values of the pair's column usually are."""

    @cached_property
    def gap(self) -> Floats:
        return np.asarray(np.abs(self.one - self.other))


def near_in_ratio(pairs: NumberPairs) -> Floats:
    size = np.abs(pairs.one) + np.abs(pairs.other) + 1e-9
    return np.asarray(~pairs.is_date / (1 + 10 * pairs.gap / size))


def near_in_difference(pairs: NumberPairs) -> Floats:
    return np.asarray(1 / (1 + pairs.gap / np.where(pairs.is_date, 2 * DAYS_A_YEAR, 2)))


def numbers_differ(pairs: NumberPairs) -> Floats:
    return (pairs.gap > 0).astype(np.float32)


def near_in_days(pairs: NumberPairs) -> Floats:
    return np.asarray(pairs.is_date / (1 + pairs.gap / 14))


def nearer_than_chance(pairs: NumberPairs) -> Floats:
    powers = np.log10(pairs.spread / np.maximum(pairs.gap, pairs.spread / 10**POWERS))
    return np.asarray(np.maximum(powers, 0) / POWERS)


MEASURES: dict[str, Callable[[NumberPairs], Floats]] = {
    "near in ratio": near_in_ratio,
    "near in difference": near_in_difference,
    "numbers differ": numbers_differ,
    "near in days": near_in_days,
    "nearer than chance": nearer_than_chance,
}
