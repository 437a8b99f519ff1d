"""The canonical records of clusters that exist only as proposals, as rows of value numbers.

As in the paper, each attribute takes the centroid of the cluster's values: the one that is most
like all the others. A curator's rules for exported values play no part in what is merged.
"""

from dataclasses import dataclass

import numpy as np

from resolver.core.arrays import Ints, offsets
from resolver.core.compiled import inner, kernel
from resolver.matching.comparing.encoding import Encoded
from resolver.matching.comparing.sketches import SKETCH, overlap, overlaps, sketch
from resolver.matching.comparing.values import Values

# Of a larger cluster, this many records are drawn.
MOST_RECORDS = 12
# This many values show whether a column varies within an entity. It is constant if their mean
# likeness to the centroid is high. It varies if that is low, and a small share of them equal it.
LEAST_VALUES, HIGH, LOW, SMALL_SHARE = 4, 0.8, 0.5, 0.2


@dataclass(frozen=True, eq=False)
class Canonicalizer:
    table: Encoded
    id_rank: Ints | None = None
    """If given, a cluster is represented by its record that comes first here instead."""

    @property
    def most_records(self) -> int | None:
        return MOST_RECORDS if self.id_rank is None else None

    def __call__(self, group: Ints, rows: Ints, count: int) -> Ints:
        """One row of values for each of `count` groups, given each record's group, ascending."""
        table = self.table
        if self.id_rank is not None:
            order = np.lexsort((self.id_rank[rows], group))
            return table.codes[rows[order[np.diff(group[order], prepend=-1) > 0]]]
        sizes = np.bincount(group, minlength=count)
        chosen = np.full((count, table.codes.shape[1]), -1, np.int32)
        most = sizes.max(initial=0)
        held, bits = np.zeros((2, most), np.int32), np.zeros((most, SKETCH), np.uint64)
        _choose(
            table.values, table.codes[rows].astype(np.int32), offsets(sizes), held, bits, chosen
        )
        return chosen

    def in_common(self, group: Ints, rows: Ints, count: int) -> Ints:
        """The same, but blank in the columns that vary within a group while another is constant.

        Those describe the records and not their entity, as titles do an author's papers.
        """
        chosen = self(group, rows, count)
        if self.id_rank is not None:
            return chosen
        codes, large = self.table.codes[rows], np.bincount(group)[group] >= LEAST_VALUES
        row, column = np.nonzero((codes >= 0) & large[:, None])
        values, centroids = codes[row, column], chosen[group[row], column]
        held, equal, total = (
            np.bincount(group[row] * codes.shape[1] + column, it, chosen.size).reshape(chosen.shape)
            for it in (None, values == centroids, overlaps(self.table.values, values, centroids))
        )
        # The centroid is one of the values, and is left out of the mean.
        likeness = np.where(held >= LEAST_VALUES, (total - 1) / np.maximum(held - 1, 1), np.nan)
        varies = (likeness < LOW) & ((equal == 1) | (equal < SMALL_SHARE * held))
        chosen[varies & (likeness >= HIGH).any(axis=1, keepdims=True)] = -1
        return chosen


@inner
def _centroid(values: Values, distinct: Ints, counts: Ints, bits: Ints) -> int:
    """Of equally central values the longest wins, and then the first in the alphabet."""
    for at in range(len(distinct)):
        sketch(values, distinct[at], bits[at])
    best = (-1, 0, 0)
    for at in range(len(distinct)):
        value, likeness = int(distinct[at]), 0
        for other in range(len(distinct)):
            likeness += counts[other] * int(1000 * overlap(bits[at], bits[other]))
        length = values.gaps[values.first_word[value + 1]] - values.gaps[values.first_word[value]]
        if (likeness, length, -value) > best:
            best = (likeness, length, -value)
    return -best[2]


@kernel
def _choose(values: Values, codes: Ints, starts: Ints, held: Ints, bits: Ints, out: Ints) -> None:
    distinct, counts = held[0], held[1]
    for group in range(len(out)):
        for column in range(codes.shape[1]):
            kinds = total = top = 0
            for value in codes[starts[group] : starts[group + 1], column]:
                if value >= 0:
                    at, distinct[kinds], counts[kinds] = 0, value, 0
                    while distinct[at] != value:
                        at += 1
                    counts[at], kinds, total = counts[at] + 1, max(kinds, at + 1), total + 1
                    top = at if counts[at] > counts[top] else top
            if total and 2 * counts[top] > total:
                out[group, column] = distinct[top]
            elif total:
                out[group, column] = _centroid(values, distinct[:kinds], counts, bits)
