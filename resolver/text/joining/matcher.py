"""What a run found between mentions, kept to explain its result afterwards."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field, fields
from functools import cached_property

import numpy as np

from resolver.core.arrays import Bools, Floats
from resolver.pipeline import Explanation
from resolver.tables.records import Records

_BLOB = "mentions-1"

Join = tuple[str, str, float, str]
"""The ids of a mention of each chain, the probability, and the reason, which may be blank."""


@dataclass(frozen=True, eq=False)
class Matcher:
    """Answers for mentions what `resolver.pipeline.Matcher` answers for rows, by looking up."""

    mentions: dict[str, tuple[int, float]]
    """Each mention's chain and confidence, by its id."""
    made: list[Join]
    """The joins that make the run's entities."""
    others: list[Join]
    parted: dict[str, str] = field(default_factory=dict)
    """By id, the mentions that the run cut from their antecedents, each with the reason."""

    @staticmethod
    def load(get: Callable[[str], bytes | None]) -> "Matcher | None":
        """The matcher whose `dump` this is, or None if another release made the run."""
        stored = get(_BLOB)
        return None if stored is None else Matcher(**json.loads(stored))

    def dump(self) -> dict[str, bytes]:
        stored = {it.name: getattr(self, it.name) for it in fields(self)}
        return {_BLOB: json.dumps(stored).encode()}

    def explain(self, left: Records, right: Records) -> Explanation:
        """The strongest link between two sets of mentions."""
        if not all(it in self.mentions for side in (left, right) for it in side.ids):
            return Explanation(0.0, {}, "Resolve again to compare the documents that were added.")
        found = max(self._between(ours, theirs) for ours in left.ids for theirs in right.ids)
        return Explanation(found[0], {}, found[1][0].upper() + found[1][1:] + ".")

    def similarity(self, records: Records) -> Floats:
        """The probability of the direct link between each two mentions' chains, or 0."""
        ids = records.ids.tolist()
        return np.array(
            [[self._between(a, b)[0] if a != b else 1 for b in ids] for a in ids], float
        )

    def confidence(self, records: Records) -> Floats:
        """Each mention's confidence in the run."""
        return np.array([self.mentions.get(it, (-1, np.nan))[1] for it in records.ids], float)

    def suggest_split(self, records: Records) -> Bools:
        """The chain of the least certain mention; nothing if there is no other chain."""
        chains = np.array([self.mentions.get(it, (-1, 0))[0] for it in records.ids])
        leaving = chains == chains[np.argmin(self.confidence(records))]
        return np.asarray(leaving & ~leaving.all())

    def _between(self, left: str, right: str) -> tuple[float, str]:
        (ours, sure), (theirs, also) = (self.mentions.get(it, (-1, 0.0)) for it in (left, right))
        if ours == theirs >= 0:
            return min(sure, also), "they were linked into one chain of their document"
        unlinked = (0.0, "no direct link between them was found")
        return self._by_chains.get((min(ours, theirs), max(ours, theirs)), unlinked)

    @cached_property
    def _by_chains(self) -> dict[tuple[int, int], tuple[float, str]]:
        found = {}
        for left, right, probability, reason in (*self.others, *self.made):
            ours, theirs = sorted((self.mentions[left][0], self.mentions[right][0]))
            found[ours, theirs] = probability, reason or "they were compared within their story"
        return found
