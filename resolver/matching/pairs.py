"""The candidate pairs of a table. Records that are identical once normalised share theirs."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from resolver.arrays import Floats, Ints, expand, offsets, scramble
from resolver.joint.links import Links
from resolver.matching.encoding import Encoded


@dataclass(frozen=True, eq=False)
class Copies:
    """Groups of identical records. A group is named by its first record, which stands for it."""

    first: Ints
    """Each record's group."""
    sizes: Ints
    """For a group's first record, the size of the group; 0 for the others."""

    @staticmethod
    def of(table: Encoded, barred: Ints) -> "Copies":
        """Group records by their values and, where it bars a match, by their source."""
        return Copies.of_groups(table.record_keys() ^ scramble(barred))

    @staticmethod
    def of_groups(keys: Ints) -> "Copies":
        """Group the records that have the same key."""
        group, _ = pd.factorize(keys)
        first = np.unique(group, return_index=True)[1][group]
        return Copies(first, np.bincount(first, minlength=len(first)))

    def spread(self, links: Links) -> Links:
        """Turn links between groups into links between records, about as many as the records.

        A group's link to itself becomes a chain through it, and a link between two groups joins
        their first records, their second records, and so on for a few.
        """
        members, starts = np.argsort(self.first, kind="stable"), offsets(self.sizes)
        own = links.left == links.right
        fewer = np.minimum(self.sizes[links.left], self.sizes[links.right])
        run, place = expand(np.where(own, fewer - 1, np.minimum(fewer, 3)))
        return Links(
            members[starts[links.left][run] + place],
            members[starts[links.right][run] + place + own[run]],
            links.probability[run],
        )


@dataclass(frozen=True, eq=False)
class Pairs:
    """Distinct pairs of groups, `left <= right`, in order; a group of copies pairs with itself."""

    left: Ints
    right: Ints
    cosine: Floats
    copies: Copies
    barred: Ints
    """Each record's source where no source lists an entity twice; otherwise -1."""

    def __len__(self) -> int:
        return len(self.left)

    @staticmethod
    def of(left: Ints, right: Ints, cosine: Floats, copies: Copies, barred: Ints) -> "Pairs":
        """Put pairs in order, once each."""
        keys = np.minimum(left, right).astype(np.int64) * len(barred) + np.maximum(left, right)
        keys, first = np.unique(keys, return_index=True)
        return Pairs(keys // len(barred), keys % len(barred), cosine[first], copies, barred)

    def find(self, left: Ints, right: Ints) -> Ints:
        """The position of the pair that stands for each of these pairs of records, or -1."""
        low, high = np.sort(self.copies.first[np.stack([left, right])], axis=0)
        keys = np.append(self.left * len(self.barred) + self.right, -1)
        places = np.searchsorted(keys[:-1], low * len(self.barred) + high)
        return np.where(keys[places] == low * len(self.barred) + high, places, -1)

    def record_weights(self) -> Floats:
        """Weights under which records that are much alike count about once between them."""
        count, sizes = len(self.barred), self.copies.sizes
        alike = np.clip((self.cosine - 0.55) / 0.3, 0, 1) * (self.left != self.right)
        crowd = np.bincount(self.left, alike, count) + np.bincount(self.right, alike, count)
        # Copies still add up slowly: with few columns they may well be different entities.
        return np.asarray((sizes > 0) * (1 + np.log(np.maximum(sizes, 1)) / 2) / (1 + crowd))
