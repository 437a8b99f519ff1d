"""A small table for each record that is looked up, so that each is placed as if it had come alone.

A pair's score reads its neighbours. So every record gets its own copy of the records near it, and
no pair leads from one such table to another.
"""

from dataclasses import dataclass

import numpy as np

from resolver.core.arrays import Bools, Ints, expand, offsets, ranks, scramble, stable_order
from resolver.core.links import Links
from resolver.matching.candidates.pairs import Copies, Pairs
from resolver.matching.candidates.search import NEEDED, least_cosine
from resolver.matching.candidates.vectors import cosines, vectors
from resolver.matching.comparing.comparisons import Comparer
from resolver.matching.scoring.scored import ALL_COMPARED

# How many of an entity's records stand for it, beside those that the index found.
RECORDS_PER_ENTITY = 20


@dataclass(frozen=True, eq=False)
class Surroundings:
    """Small tables end to end. Each has its entities, and last the record that is looked up."""

    asker: Ints
    """For each place, the record whose table it is in."""
    row: Ints
    entity: Ints
    """-1 for the record itself."""

    @staticmethod
    def of(labels: Ints, asking: Ints, neighbours: Ints, needed: Bools) -> "Surroundings":
        """Known rows have these `labels`. Record `asking[i]`, which follows them, found a row.

        An entity is never shown without its `needed` rows.
        """
        count = len(labels)
        numbers, own = np.unique(labels, return_inverse=True)
        sizes, members = np.bincount(own), stable_order(own)
        asker, cluster = np.divmod(np.unique(asking * len(numbers) + own[neighbours]), len(numbers))
        taken = np.minimum(sizes[cluster], RECORDS_PER_ENTITY)
        run, place = expand(taken)
        spread = members[offsets(sizes)[cluster][run] + place * sizes[cluster][run] // taken[run]]
        keys = [asker[run] * (count + 1) + spread, asking * (count + 1) + neighbours]
        held = np.bincount(own[needed], minlength=len(sizes))
        run, place = expand(held[cluster])
        keys.append(
            asker[run] * (count + 1) + members[needed[members]][offsets(held)[cluster][run] + place]
        )
        asker, row = np.divmod(
            np.unique(np.concatenate([*keys, asking * (count + 1) + count])), count + 1
        )
        return Surroundings(
            asker, np.where(row < count, row, count + asker), np.append(labels, -1)[row]
        )

    def take(self, which: Bools) -> "Surroundings":
        return Surroundings(self.asker[which], self.row[which], self.entity[which])

    def pieces(self) -> list["Surroundings"]:
        """Whole tables, few enough at a time that no screen is fitted to their pairs."""
        ends = np.cumsum(np.bincount(self.asker))
        piece = (ends // (ALL_COMPARED // (2 * len(NEEDED))))[self.asker]
        return [self.take(piece == it) for it in np.unique(piece)]

    def pairs(self, comparer: Comparer, exclusive: Ints) -> Pairs:
        """In each table, the pairs that a run's search would keep and that bear on its record."""
        table, filled = comparer.table, (comparer.table.codes >= 0).any(axis=1)
        copies = Copies.of_groups(table.record_keys() ^ scramble(exclusive) ^ scramble(~self.asker))
        every = self._all_pairs(comparer, np.flatnonzero((copies.sizes > 0) & filled))
        left, right, cosine = every.left, every.right, every.probability

        barred = (exclusive[left] >= 0) & (exclusive[left] == exclusive[right])
        near_miss = np.asarray((exclusive >= 0) & (copies.sizes > 1), dtype=np.float32)
        np.maximum.at(near_miss, left[barred], cosine[barred])
        left, right, cosine = left[~barred], right[~barred], cosine[~barred]
        across, best = exclusive[left] != exclusive[right], np.zeros(2 * len(table), np.float32)
        np.maximum.at(best, search := 2 * left + across, cosine)
        kept = cosine >= least_cosine(ranks(search, cosine), best[search], across)

        concerned = np.zeros(len(table), dtype=bool)
        concerned[copies.first[self.entity < 0]] = True
        direct = kept & (concerned[left] | concerned[right])
        concerned[left[direct]] = concerned[right[direct]] = True
        kept &= concerned[left] | concerned[right]
        twice = np.flatnonzero((copies.sizes > 1) & (exclusive < 0) & concerned & filled)
        left, right = np.append(left[kept], twice), np.append(right[kept], twice)
        cosine = np.append(cosine[kept], np.ones(len(twice), np.float32))
        return Pairs.of(left, right, cosine, copies, exclusive, near_miss)

    def _all_pairs(self, comparer: Comparer, rows: Ints) -> Links:
        """Every two of these rows in one table, in both orders, with their best cosine."""
        owner, spelled = comparer.table.take(rows).spelled_out()
        order = stable_order(owner)
        owner, codes = rows[owner[order]], spelled.codes[order]
        sizes = np.bincount(self.asker[owner], minlength=self.asker.max() + 1)
        one, place = expand(sizes[self.asker[owner]])
        other = offsets(sizes)[self.asker[owner]][one] + place
        one, other = (it[owner[one] != owner[other]] for it in (one, other))
        found = cosines(vectors(codes, comparer.weights), one, other[:, None].astype(np.int32))
        keys, pair = np.unique(owner[one] * len(self.row) + owner[other], return_inverse=True)
        best = np.zeros(len(keys), np.float32)
        np.maximum.at(best, pair, found[:, 0])
        return Links(*np.divmod(keys, len(self.row)), best)
