"""The canonical records of clusters that exist only as proposals, as rows of value numbers."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from resolver.arrays import Floats, Ints
from resolver.canonical.centroid import Costs, centroids, lowest, tally
from resolver.matching.encoding import Encoded
from resolver.tables.kinds import Kind


@dataclass(frozen=True, eq=False)
class Canonicalizer:
    """Chooses each column's centroid, or its most frequent value if it has few."""

    table: Encoded
    costs: Mapping[str, Costs]
    id_rank: Ints | None = None
    """If given, a cluster is represented by its record that comes first here instead."""

    def __call__(self, group: Ints, rows: Ints, count: int) -> Ints:
        """One row of values for each of `count` groups, given each record's group."""
        table, width = self.table, len(self.table.profiles)
        if self.id_rank is not None:
            order = np.lexsort((self.id_rank[rows], group))
            return table.codes[rows[order[np.diff(group[order], prepend=-1) > 0]]]
        cells = (group[:, None] * width + np.arange(width)).ravel()
        tallied = tally(cells, table.codes[rows].ravel(), np.ones(len(cells), dtype=np.int64))
        chosen = np.full(count * width, -1, dtype=np.int32)
        # The vote, with the centroid's ties: the longer value, then the first alphabetically.
        gaps, first = table.values.gaps, table.values.first_word
        length = gaps[first[tallied.codes + 1]] - gaps[first[tallied.codes]]
        key: Floats = -(tallied.counts * 1024 + length)
        voted = np.flatnonzero(lowest(tallied.groups, key))[::-1]
        chosen[tallied.groups[voted]] = tallied.codes[voted]
        _, distinct = tallied.runs()
        distinct = np.repeat(distinct, distinct)
        for costs, columns in self._by_costs().items():
            # Between two values, even costs make the centroid the vote.
            least = 3 if costs.insert == costs.delete and not costs.copy else 2
            own = tallied.where((distinct >= least) & np.isin(tallied.groups % width, columns))
            cell, local = np.unique(own.groups, return_inverse=True)
            weights = own.counts.astype(np.int64)
            if len(cell):
                chosen[cell] = centroids(local, own.codes, weights, table.texts, costs, len(cell))
        return chosen.reshape(count, width)

    def _by_costs(self) -> dict[Costs, list[int]]:
        columns: dict[Costs, list[int]] = {}
        for column, profile in enumerate(self.table.profiles):
            if profile.kind is not Kind.CATEGORY:
                columns.setdefault(self.costs.get(profile.name, Costs()), []).append(column)
        return columns
