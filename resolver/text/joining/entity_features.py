"""The features of a merge that compare entities: each side's canonical name and its type."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from resolver.clustering.proposals import Proposals
from resolver.core.arrays import Bools, Floats, Ints
from resolver.text.joining.likeness import Overlap
from resolver.text.joining.sparse import summing
from resolver.text.joining.usage import Usage

SIGNS = {
    "the same canonical name": 1,
    "unlike canonical names": -1,
    "different types": -1,
    "mentions that do not fit": -1,
}
"""The features, each with the sign that its weight must have."""
AGAINST = 1 / 3
"""A merge is refused if this share of one side's names is known not to be the other side."""


class _Entity(NamedTuple):
    canonical: int
    counts: dict[int, int]
    """How many mentions have each name."""


class EntityNames:
    """The names in each chain, and so in any cluster of chains."""

    def __init__(self, usage: Usage, labels: Ints) -> None:
        """`labels` gives each mention's chain."""
        self.usage = usage
        named, count = usage.of_mention >= 0, int(labels.max(initial=-1)) + 1
        self._counts = summing(labels[named], usage.of_mention[named], (count, len(usage.keys)))
        self._words = np.array([len(it.split()) for it in usage.keys], np.int64)
        held = self._counts.tocoo()
        order = np.lexsort((held.data, self._words[held.col]))
        self.fullest: Ints = np.full(count, -1)
        """Each chain's name of most words, or -1."""
        self.fullest[held.row[order]] = held.col[order]

    def kinds_held(self) -> Bools:
        """For each chain: whether it has a name, and whether it has one of several words."""
        words = np.append(self._words, 0)[self.fullest]
        return np.column_stack([words > 0, words > 1])

    def compare(self, proposals: Proposals) -> tuple[dict[str, Floats], Bools]:
        """The features, all 0 unless both sides have a name, and the merges to refuse."""
        clusters, members = proposals.records(np.arange(len(proposals.sizes)))
        counts = (
            summing(clusters, members, (len(proposals.sizes), len(self.fullest))) @ self._counts
        )
        named = np.diff(counts.indptr) > 0
        which = np.flatnonzero(named[proposals.left] & named[proposals.right])
        entities = {}
        for cluster in np.union1d(proposals.left[which], proposals.right[which]).tolist():
            own = slice(*counts.indptr[cluster : cluster + 2])
            chains = proposals.members[slice(*proposals.starts[cluster : cluster + 2])]
            uses = dict(zip(counts.indices[own].tolist(), counts.data[own].tolist(), strict=True))
            entities[cluster] = _Entity(self._canonical(chains), uses)
        rows = np.zeros((len(proposals), len(SIGNS) + 1))
        for at in which.tolist():
            rows[at] = self._compared(entities[proposals.left[at]], entities[proposals.right[at]])
        return dict(zip(SIGNS, rows.T, strict=False)), rows[:, -1] > 0

    def _canonical(self, chains: Ints) -> int:
        """The fullest name of most chains, or for a person the commonest full name with it."""
        votes = Counter[int](it for it in self.fullest[chains].tolist() if it >= 0)
        commonest, *others = sorted(votes, key=lambda it: (-votes[it], -self._words[it], it))
        if self.usage.is_full_name(commonest):
            return commonest
        fuller = (it for it in others if self.usage.is_full_name(it))
        return next((it for it in fuller if self.usage.fits(commonest, it)), commonest)

    def _compared(self, ours: _Entity, theirs: _Entity) -> tuple[float, ...]:
        usage, names = self.usage, (ours.canonical, theirs.canonical)
        overlap = usage.overlap(*names)
        if overlap is Overlap.SAME:
            return 1, 0, 0, 0, False
        misfits, different = [], bool(usage.apart(*names))
        for side, name in ((ours, theirs.canonical), (theirs, ours.canonical)):
            misfits.append(sum(n for it, n in side.counts.items() if not usage.fits(it, name)))
            against = sum(n for it, n in side.counts.items() if usage.apart(it, name))
            different |= against >= AGAINST * sum(side.counts.values())
        types = {usage.types[it] for it in names} - {""}
        return 0, overlap is Overlap.NONE, len(types) > 1, np.log1p(min(misfits)), different
