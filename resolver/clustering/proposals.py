"""Proposed merges of clusters: what the agglomerator hands to a scorer."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from resolver.core.arrays import Bools, Floats, Ints, expand, offsets, stable_order
from resolver.core.links import Links


@dataclass(frozen=True, eq=False)
class Edges:
    """Pairs of clusters (`left < right`), each with a summary of the links between them."""

    left: Ints
    right: Ints
    count: Ints
    total: Floats
    best: Floats
    worst: Floats
    link: Ints
    """The position of the most probable link."""

    def __len__(self) -> int:
        return len(self.left)

    def take(self, which: Ints | Bools) -> "Edges":
        """The edges at these positions, or under this mask."""
        return Edges(*(array[which] for array in vars(self).values()))

    @staticmethod
    def of(links: Links) -> "Edges":
        """The edges between records that are each still a cluster of their own."""
        each, chance = np.arange(len(links)), links.probability
        return Edges(links.left, links.right, np.ones_like(each), chance, chance, chance, each)

    def contracted(self, cluster: Ints) -> "Edges":
        """The edges that remain when each cluster `i` becomes part of `cluster[i]`."""
        left, right = cluster[self.left], cluster[self.right]
        keys = np.minimum(left, right).astype(np.int64) * len(cluster) + np.maximum(left, right)
        order = np.flatnonzero(left != right)
        order = order[stable_order(keys[order])]
        starts = np.flatnonzero(np.diff(keys[order], prepend=-1))
        best, sizes = self.best[order], np.diff(starts, append=len(order))
        tops = np.flatnonzero(best == np.maximum.reduceat(best, starts).repeat(sizes))
        first = order[tops[np.searchsorted(tops, starts)]]
        return Edges(
            keys[first] // len(cluster),
            keys[first] % len(cluster),
            np.add.reduceat(self.count[order], starts),
            np.add.reduceat(self.total[order], starts),
            self.best[first],
            np.minimum.reduceat(self.worst[order], starts),
            self.link[first],
        )


@dataclass(frozen=True, eq=False)
class Proposals:
    """Merges to score. Proposal `i` would join the clusters `left[i]` and `right[i]`.

    Cluster `c` holds the records `members[starts[c]:starts[c + 1]]`, in ascending order.
    """

    members: Ints
    starts: Ints
    left: Ints
    right: Ints
    edges: Edges

    def __len__(self) -> int:
        return len(self.left)

    @cached_property
    def sizes(self) -> Ints:
        """How many records each cluster holds."""
        return np.diff(self.starts)

    @property
    def average_link(self) -> Floats:
        """The mean probability of each merge's links, in which a missing link counts as 0.

        The search keeps few candidates for a record, so only some links can be called missing: a
        record of the smaller cluster should link to half of the larger, or of three of its records.
        """
        sizes = self.sizes[np.stack([self.left, self.right])]
        expected = sizes.min(axis=0) * np.minimum(sizes.max(axis=0), 3) / 2
        return np.asarray(self.edges.total / np.maximum(self.edges.count, expected))

    @staticmethod
    def of(labels: Ints, edges: Edges) -> "Proposals":
        """One proposal for each edge between the clusters that `labels` (all < len) describes."""
        involved = np.zeros(len(labels), dtype=bool)
        involved[edges.left] = involved[edges.right] = True
        number = np.cumsum(involved) - 1
        rows = np.flatnonzero(involved[labels])
        cluster = number[labels[rows]]
        members = rows[stable_order(cluster)]
        starts = offsets(np.bincount(cluster))
        return Proposals(members, starts, number[edges.left], number[edges.right], edges)

    def take(self, which: Ints) -> "Proposals":
        """The proposals at these positions."""
        left, right = self.left[which], self.right[which]
        return replace(self, left=left, right=right, edges=self.edges.take(which))

    def records(self, clusters: Ints, most: int | None = None) -> tuple[Ints, Ints]:
        """The records of these clusters, at most `most` of each, evenly spread.

        Returns, for each record, its cluster's position in `clusters`, and the record.
        """
        sizes = self.sizes[clusters]
        taken = sizes if most is None else np.minimum(sizes, most)
        run, place = expand(taken)
        return run, self.members[self.starts[clusters][run] + place * sizes[run] // taken[run]]

    def cross_pairs(self, most: int | None = None) -> tuple[Ints, Ints, Ints]:
        """Pairs of one record from each side, as (proposal, left record, right record).

        A proposal with more than `most` pairs gives that many, spread over both its sides.
        """
        wide, tall = self.sizes[self.left], self.sizes[self.right]
        taken = wide * tall if most is None else np.minimum(wide * tall, most)
        run, place = expand(taken)
        whole = (taken == wide * tall)[run]
        wide, tall, taken = wide[run], tall[run], taken[run]
        across = np.where(whole, place // tall, place * wide // taken)
        down = np.where(whole | (tall < taken), place % tall, (2 * place + 1) * tall // (2 * taken))
        left, right = self.starts[self.left][run], self.starts[self.right][run]
        return run, self.members[left + across], self.members[right + down]


Scorer = Callable[[Proposals], Floats]
"""The log-odds that each proposal joins two parts of one entity.

A proposal's score must depend on its two clusters alone, not on the rest of the batch.
"""
