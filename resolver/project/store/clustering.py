"""Which entity each record is in. A run stores all of it; an edit stores the rows it touched."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from operator import or_

import numpy as np
import pandas as pd

from resolver.core.arrays import Floats, Ints
from resolver.project.store.parts import Arrays, pack

# For this many entities, a comparison each is quicker than a look-up for every record.
_FEW = 6


@dataclass(frozen=True, eq=False)
class Clustering:
    """Per record: its entity's number, its confidence, and its entity's disagreement."""

    entity: Ints
    confidence: Floats
    disagreement: Floats

    @classmethod
    def alone(cls, count: int, first_number: int = 1) -> "Clustering":
        """Records that no run has seen: each its own entity, with no confidence to state."""
        numbers = np.arange(first_number, first_number + count, dtype=np.int32)
        return cls(numbers, np.full(count, np.nan), np.zeros(count, dtype=np.float32))

    def pack(self, rows: Ints | None = None) -> bytes:
        """The stored form; with `rows`, that of a patch to those rows."""
        return pack(
            **({} if rows is None else {"row": rows.astype(np.int32)}),
            entity=self.entity.astype(np.int32),
            confidence=np.round(self.confidence.astype(np.float64), 4),
            disagreement=self.disagreement.astype(np.float32),
        )

    def patched(self, count: int, patches: Iterable[Arrays]) -> "Clustering":
        """A copy with `count` rows and the patches applied in order. They cover any new rows."""
        columns = {
            name: np.pad(getattr(self, name), (0, count - len(self.entity)))
            for name in ("entity", "confidence", "disagreement")
        }
        for patch in patches:
            for name, column in columns.items():
                column[patch["row"]] = patch[name]
        return Clustering(**columns)

    def take(self, rows: Ints) -> "Clustering":
        return Clustering(self.entity[rows], self.confidence[rows], self.disagreement[rows])

    def certain(self) -> "Clustering":
        return Clustering(self.entity, np.ones(len(self.entity)), self.disagreement)

    @cached_property
    def sizes(self) -> Ints:
        """Records by entity number; 0 for a number that is not in use."""
        return np.bincount(self.entity, minlength=1)

    @cached_property
    def numbers(self) -> Ints:
        """The entities, in order."""
        return np.flatnonzero(self.sizes)

    @cached_property
    def entity_confidence(self) -> Floats:
        """By entity number: the confidence of the least certain record."""
        lowest = np.full(len(self.sizes), np.inf)
        np.minimum.at(lowest, self.entity, np.fmin(self.confidence, np.inf))
        return np.where(lowest < np.inf, lowest, np.nan)

    @cached_property
    def entity_disagreement(self) -> Floats:
        by_number = np.zeros(len(self.sizes), dtype=np.float32)
        by_number[self.entity] = self.disagreement
        return by_number

    def has(self, number: int) -> bool:
        return 0 <= number < len(self.sizes) and bool(self.sizes[number])

    def entity_of(self, row: int) -> int:
        return int(self.entity[row])

    def members(self, numbers: Sequence[int] | Ints) -> Ints:
        """The rows of these entities, in the table's order."""
        if 0 < len(numbers) <= _FEW:
            return np.flatnonzero(reduce(or_, (self.entity == int(it) for it in numbers)))
        wanted = np.zeros(len(self.sizes), dtype=bool)
        wanted[np.asarray(numbers, dtype=np.int64)] = True
        return np.flatnonzero(wanted[self.entity])


def disagreement(cells: pd.DataFrame, labels: Ints) -> Floats:
    """Per record, the share of its entity's filled cells that are not their column's commonest."""
    groups, distinct = pd.factorize(labels)
    filled, agreeing = np.zeros((2, len(distinct)))
    for name in cells:
        present = (cells[name] != "").to_numpy()
        codes, values = pd.factorize(cells[name])
        width = max(len(values), 1)
        keys, counts = np.unique((groups * width + codes)[present], return_counts=True)
        commonest = np.zeros(len(distinct), dtype=counts.dtype)
        np.maximum.at(commonest, keys // width, counts)
        agreeing += commonest
        filled += np.bincount(groups[present], minlength=len(distinct))
    return np.asarray((filled - agreeing) / np.maximum(filled, 1), dtype=np.float32)[groups]


def evenly(items: Ints, most: int) -> Ints:
    """At most this many of the items, evenly spaced."""
    return items[:: max(-(-len(items) // most), 1)]
