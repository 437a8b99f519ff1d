"""The merges that are refused, however alike the two sides are otherwise."""

import numpy as np
from scipy.sparse import csr_array

from resolver.clustering.proposals import Proposals
from resolver.core.arrays import Bools, Ints
from resolver.text.joining.chains import ChainTable
from resolver.text.joining.sparse import dots, summing


class Clashes:
    """Tests of a batch of proposed merges. Two sides that share a long name never clash."""

    def __init__(self, chains: ChainTable, proposals: Proposals) -> None:
        clusters, members = proposals.records(np.arange(len(proposals.sizes)))
        self._adding = summing(clusters, members, (len(proposals.sizes), chains.count))
        self._chains, self._left, self._right = chains, proposals.left, proposals.right
        self._distinct = self._counts("long name")[0] == 0

    def of_identity(self) -> Bools:
        """Two first names, two genders, or two numbers in names: "Panes 7" and "Panes 8"."""
        first_names = self._disjoint("first name", "first name form")
        others = self._disjoint("gender") | self._disjoint("name digits")
        return np.asarray(self._distinct & (first_names | others))

    def of_wording(self) -> Bools:
        """Opposite modifiers, two weekdays, "A and B" with one thing, a place and its namesake, or
        two organisations whose names share a word while each has a word of its own."""
        opposite = (self._counts("opposites")[0] > 0) & self._disjoint("opposite")
        namesake = (self._counts("place word")[0] > 0) & self._disjoint("place")
        shared, fewer = self._counts("organisation word")
        rival = (shared > 0) & (shared < fewer) & (self._counts("name")[0] == 0)
        lists = np.diff(self._bag("conjunction").indptr) > 0
        part = (lists[self._left] != lists[self._right]) & self._disjoint("number")
        clash = opposite | self._disjoint("day") | part | namesake | rival
        return np.asarray(self._distinct & clash)

    def _bag(self, field: str) -> csr_array:
        return (self._adding @ self._chains.bags[field]).sorted_indices()

    def _counts(self, field: str, other: str | None = None) -> tuple[Ints, Ints]:
        """How many terms the sides share, and how many the side with fewer has.

        With `other`, each side's terms are sought in that field of the other side.
        """
        bag, left, right = self._bag(field), self._left, self._right
        held = self._bag(other) if other else bag
        shared = dots(bag, held, left, right)[1]
        if other:
            shared += dots(bag, held, right, left)[1]
        sizes = np.diff(bag.indptr)
        return shared, np.minimum(sizes[left], sizes[right])

    def _disjoint(self, field: str, other: str | None = None) -> Bools:
        shared, fewer = self._counts(field, other)
        return np.asarray((fewer > 0) & (shared == 0))
