"""The aggregations of the paper's section 6.2, which turn comparisons into cluster features.

Comparisons come one row a pair and one column an extractor. NaN means that the extractor does
not apply to the pair, and such a pair counts neither for nor against.
"""

from collections.abc import Sequence

import numpy as np

from resolver.core.arrays import Floats, Ints
from resolver.core.compiled import kernel

BOOLEAN = ("for all", "exists", "average", "majority", "minority", "relevant")
REAL = ("average", "max", "min")
BINS = (0.25, 0.5, 0.75, 0.9)


def _summary(groups: Ints, values: Floats, count: int) -> tuple[Floats, Floats, Floats]:
    """Average, max and min for each of `count` groups; NaN for none."""
    total, seen = np.zeros((2, count, values.shape[1]), dtype=np.float32)
    most, least = np.full((2, *total.shape), np.nan, dtype=np.float32)
    rows = np.ascontiguousarray(values, np.float32)
    _add_up(groups.astype(np.int64), rows, total, seen, most, least)
    return total / np.where(seen > 0, seen, np.nan), most, least


@kernel
def _add_up(
    groups: Ints, values: Floats, total: Floats, seen: Floats, most: Floats, least: Floats
) -> None:
    for row in range(len(groups)):
        for column in range(values.shape[1]):
            value, at = values[row, column], (groups[row], column)
            if not np.isnan(value):
                most[at] = max(most[at], value) if seen[at] else value
                least[at] = min(least[at], value) if seen[at] else value
                total[at] += value
                seen[at] += 1


def booleans(groups: Ints, values: Floats, count: int) -> Floats:
    """One row for each of `count` groups, as `boolean_names` lists them."""
    average, most, least = _summary(groups, values, count)
    minority = (average > 0) & (average < 0.5)
    parts = [least == 1, most == 1, np.nan_to_num(average), average > 0.5, minority, average >= 0]
    return np.hstack(parts, dtype=np.float32)


def reals(groups: Ints, values: Floats, count: int, bins: Sequence[float] = BINS) -> Floats:
    """One row for each of `count` groups, as `real_names` lists them."""
    summary = np.hstack(_summary(groups, values, count))
    parts = [np.nan_to_num(summary), *(summary >= edge for edge in bins)]
    return np.hstack(parts, dtype=np.float32)


def boolean_names(extractors: Sequence[str]) -> list[str]:
    """The names of the columns of `booleans`."""
    return [f"{name}: {how}" for how in BOOLEAN for name in extractors]


def real_names(extractors: Sequence[str], bins: Sequence[float] = BINS) -> list[str]:
    """The names of the columns of `reals`."""
    plain = [f"{name}: {how}" for how in REAL for name in extractors]
    return plain + [f"{name} >= {edge:g}" for edge in bins for name in plain]
