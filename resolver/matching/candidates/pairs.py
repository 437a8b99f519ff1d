"""The candidate pairs of a table. Records that are identical once normalised share theirs."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from resolver.core.arrays import Bools, Floats, Ints, expand, offsets, scramble, stable_order
from resolver.core.links import Links, first_members
from resolver.matching.comparing.encoding import Encoded


@dataclass(frozen=True, eq=False)
class Copies:
    """Groups of identical records. A group is named by its first record, which stands for it."""

    first: Ints
    """Each record's group."""
    sizes: Ints
    """For a group's first record, the size of the group; 0 for the others."""

    @staticmethod
    def of(table: Encoded, exclusive: Ints) -> "Copies":
        """Group records by their values and, where it bars a match, by their source."""
        return Copies.of_groups(table.record_keys() ^ scramble(exclusive))

    @staticmethod
    def of_groups(keys: Ints) -> "Copies":
        """Group the records that have the same key."""
        group, _ = pd.factorize(keys)
        first = first_members(group)
        return Copies(first, np.bincount(first, minlength=len(first)))

    @cached_property
    def unit(self) -> float:
        """The size of the smallest groups: 2 in a table that has every row twice."""
        sizes = self.sizes[self.sizes > 0]
        return float(np.percentile(sizes, 2)) if len(sizes) else 1

    @cached_property
    def repeats(self) -> Floats:
        """Each group's size in that unit."""
        return np.maximum(self.sizes / self.unit, 1)

    def split(self, linked: Bools, kinds: Ints | None = None) -> "tuple[Copies, Ints]":
        """The groups with only the `linked` records and the first of the others in each.

        Also returns, for each record that is left out, that first other; -1 for those kept.
        With `kinds`, a group keeps the first of each kind.
        """
        count, alike = len(self.first), self.first
        if kinds is not None:
            alike = pd.factorize(alike * count + kinds)[0]
        leader = first_members(np.where(linked, count + np.arange(count), alike))
        kept = leader == np.arange(count)
        first = np.where(kept, self.first, count)
        return Copies(first, np.bincount(first, minlength=count + 1)[:count]), np.where(
            kept, -1, leader
        )

    def spread(self, links: Links) -> Links:
        """Turn links between groups into links between records, about as many as the records.

        A group's link to itself becomes a chain through it, and a link between two groups joins
        their first records, their second records, and so on for a few.
        """
        members, starts = stable_order(self.first), offsets(self.sizes)
        own = links.left == links.right
        left, right = self.sizes[links.left], self.sizes[links.right]
        run, place = expand(np.where(own, left - 1, np.minimum(np.maximum(left, right), 3)))
        return Links(
            members[starts[links.left][run] + place % left[run]],
            members[starts[links.right][run] + (place + own[run]) % right[run]],
            links.probability[run],
        )


@dataclass(frozen=True, eq=False)
class Pairs:
    """Distinct pairs of groups, `left <= right`, in order; a group of copies pairs with itself."""

    left: Ints
    right: Ints
    cosine: Floats
    copies: Copies
    exclusive: Ints
    """Each record's source where no source lists an entity twice; otherwise -1."""
    near_miss: Floats
    """For each record of an exclusive source, its highest cosine within that source; else 0."""

    def __len__(self) -> int:
        return len(self.left)

    @staticmethod
    def of(
        left: Ints, right: Ints, cosine: Floats, copies: Copies, exclusive: Ints, near_miss: Floats
    ) -> "Pairs":
        """Put pairs in order, once each, with the highest of their cosines."""
        keys = np.minimum(left, right).astype(np.int64) * len(exclusive) + np.maximum(left, right)
        order = stable_order(keys)
        keys, cosine = keys[order], cosine[order]
        del order
        first = np.flatnonzero(np.append(True, keys[1:] != keys[:-1])[: len(keys)])
        keys, cosine = keys[first], np.maximum.reduceat(cosine, first)
        return Pairs(*np.divmod(keys, len(exclusive)), cosine, copies, exclusive, near_miss)

    def find(self, left: Ints, right: Ints) -> Ints:
        """The position of the pair that stands for each of these pairs of records, or -1."""
        left, right = self.copies.first[left], self.copies.first[right]
        keys = np.minimum(left, right) * len(self.exclusive) + np.maximum(left, right)
        own = np.append(self.left * len(self.exclusive) + self.right, -1)
        places = np.searchsorted(own[:-1], keys)
        return np.where(own[places] == keys, places, -1)

    @cached_property
    def record_weights(self) -> Floats:
        """Weights under which records that are much alike count about once between them."""
        count, sizes = len(self.exclusive), self.copies.sizes
        alike = np.clip((self.cosine - 0.55) / 0.3, 0, 1) * (self.left != self.right)
        crowd = np.bincount(self.left, alike, count) + np.bincount(self.right, alike, count)
        # Copies still add up slowly: with few columns they may well be different entities.
        return np.asarray((sizes > 0) * (1 + np.log(self.copies.repeats) / 2) / (1 + crowd))

    @cached_property
    def searching(self) -> Bools:
        """The records that look for matches: each group's first, but no row of a lone reference."""
        return np.asarray((self.copies.sizes > 0) & searches(self.exclusive))


def searches(exclusive: Ints) -> Bools:
    """Which records search. Where only one source is exclusive, the others search it."""
    listed = exclusive[exclusive >= 0]
    return np.asarray((exclusive < 0) | (len(listed) > 0 and listed.min() < listed.max()))
