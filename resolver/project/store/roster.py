"""Rows and positions.

The file names a record by its position, which never changes and is never given to another. In
memory, the records that a step has are its rows: numbered from 0 in the order of their positions,
without the removed ones. Only the store sees positions.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from resolver.core.arrays import Ints
from resolver.core.links import Links

Dated = tuple[tuple[int, Ints], ...]
"""Steps, oldest first, each with some positions."""


@dataclass(frozen=True, eq=False)
class Roster:
    """`end` is the first position that is not in use."""

    end: int
    removals: Dated = ()
    revisions: Dated = ()
    """The records that got other cells."""
    rematches: Dated = ()
    """Those of them whose earlier scores and index entries no longer hold."""

    @cached_property
    def positions(self) -> Ints:
        """Each row's position."""
        return np.flatnonzero(self.removed_at == 0)

    @cached_property
    def revised_at(self) -> Ints:
        """By position, the step that wrote the record's present cells; 0 for its first."""
        return self._latest(self.revisions)

    @cached_property
    def removed_at(self) -> Ints:
        """By position, the step that removed the record; 0 if none did."""
        return self._latest(self.removals)

    def positions_of(self, rows: Ints) -> Ints:
        """These rows' positions. Rows past the last are records that the next step adds."""
        return _continued(self.positions, self.end, rows) if self.removals else rows

    def rows_of(self, positions: Ints) -> Ints:
        """The reverse of `positions_of`, with -1 for a removed record."""
        if not self.removals:
            return positions
        return _continued(self._rows, len(self.positions), positions)

    def unchanged_rows(self, positions: Ints, step: int) -> Ints:
        """As `rows_of`, and -1 too for a record whose evidence has changed since a step."""
        rows = self.rows_of(positions)
        if not self.rematches or self.rematches[-1][0] <= step:
            return rows
        return np.where(self._rematched_at[positions] > step, -1, rows)

    def links(self, stored: Links, step: int) -> Links:
        """Those pairs of positions, scored at a step, that still hold; as pairs of rows."""
        if not self.removals and not self.rematches:
            return stored
        left, right = (self.unchanged_rows(it, step) for it in (stored.left, stored.right))
        return Links(left, right, stored.probability).take((left >= 0) & (right >= 0))

    def spread(self, by_row: NDArray[Any], gap: object = 0) -> NDArray[Any]:
        """One item for each position, given one for each row."""
        if not self.removals:
            return by_row
        by_position = np.full(self.end, gap, dtype=by_row.dtype)
        by_position[self.positions] = by_row
        return by_position

    @cached_property
    def _rows(self) -> Ints:
        return self.spread(np.arange(len(self.positions)), -1)

    @cached_property
    def _rematched_at(self) -> Ints:
        return self._latest(self.rematches)

    def _latest(self, dated: Dated) -> Ints:
        steps = np.zeros(self.end, dtype=np.int32)
        for step, positions in dated:
            steps[positions] = step
        return steps


def _continued(table: Ints, following: int, keys: Ints) -> Ints:
    """`table[keys]`, where keys past its end give `following`, `following + 1` and so on."""
    past = keys - len(table)
    return np.where(past < 0, table[np.minimum(keys, len(table) - 1)], following + past)
