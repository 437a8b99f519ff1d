"""Whether a record's attributes go together, as a first name does with a gender.

The table itself says which columns depend on each other, and which values go together.
"""

from dataclasses import dataclass
from itertools import permutations

import numpy as np

from resolver.core.arrays import Floats, Ints, scramble
from resolver.matching.comparing.counts import Counts
from resolver.matching.comparing.encoding import Encoded
from resolver.matching.comparing.values import Hashes

MOST_COLUMNS, MOST_DEPENDENCIES = 10, 3
SAMPLED_RECORDS, COUNTED_RECORDS = 2000, 200_000
LEAST_NATS = 0.1


@dataclass(frozen=True, eq=False)
class Cohesion:
    """Counts of values, and of pairs of values, for the columns that foretell another."""

    dependencies: Ints
    """Rows of (given column, foretold column)."""
    counts: Counts
    records: float

    @staticmethod
    def of(table: Encoded, weights: Floats) -> "Cohesion":
        """Learn from a table whose records have these weights."""
        rows = np.flatnonzero(weights > 0)
        rows = rows[np.argsort(scramble(rows))[:COUNTED_RECORDS]]
        codes, weights = table.codes[rows], weights[rows]
        filled = np.argsort(-(codes >= 0).sum(axis=0), kind="stable")[:MOST_COLUMNS]
        few = _keys(table, codes[:SAMPLED_RECORDS]), weights[:SAMPLED_RECORDS]
        tried = np.array(list(permutations(filled, 2)), dtype=np.int64).reshape(-1, 2)
        gain = np.array(
            [_counted(it[None], *few)._of_keys(*few[0].T[it[:, None]]).mean() for it in tried]
        )
        best = np.argsort(-gain, kind="stable")[:MOST_DEPENDENCIES]
        return _counted(tried[best[gain[best] >= LEAST_NATS]], _keys(table, codes), weights)

    def __call__(self, table: Encoded, codes: Ints) -> Floats:
        """For rows of a table's values, the mean pointwise mutual information of their pairs."""
        return self._of_keys(*_keys(table, codes.T[self.dependencies.T]))

    def keys_of(self, table: Encoded) -> Hashes:
        """Every key that these records would add to the counts."""
        given, foretold = _keys(table, table.codes.T[self.dependencies.T])
        return np.concatenate([given, foretold, _together(given, foretold)], axis=None)

    def _of_keys(self, given: Hashes, foretold: Hashes) -> Floats:
        # The entity itself was counted, and is no evidence for itself.
        alone, other, both = (
            np.maximum(self.counts[it] - 1.5, 0)
            for it in (given, foretold, _together(given, foretold))
        )
        rate = (other + 1) / (self.records + 1)
        gain = np.log((both + 2 * rate) / (alone + 2) / rate) * ((given != 0) & (foretold != 0))
        return np.asarray(np.clip(gain, -3, 3).sum(axis=0) / max(len(self.dependencies), 1))


def _keys(table: Encoded, codes: Ints) -> Hashes:
    """The key of each cell's value, or 0 for a blank."""
    keys = np.zeros(codes.shape, dtype=np.uint64)
    keys[codes >= 0] = table.value_keys(codes[codes >= 0])
    return keys


def _together(given: Hashes, foretold: Hashes) -> Hashes:
    return scramble(given) + foretold


def _counted(dependencies: Ints, keys: Hashes, weights: Floats) -> Cohesion:
    pairs = _together(keys[:, dependencies[:, 0]], keys[:, dependencies[:, 1]])
    counted = np.hstack([keys[:, np.unique(dependencies)], pairs])
    counts = Counts.of(counted.ravel(), np.repeat(weights, counted.shape[1]))
    return Cohesion(dependencies, counts, float(weights.sum()))
