"""Choose each record's partition, so that the records that may match are in the same one.

The holders of a key are linked by their sketches. The closest links then join records into groups,
as in Kruskal's method, and whole groups fill the partitions. Weak links would in the end connect
the whole table, so they cannot join two groups that are both large.
"""

import numpy as np

from resolver.core.arrays import Ints, offsets, scramble, stable_order
from resolver.core.compiled import inner, kernel
from resolver.matching.comparing.sketches import ones
from resolver.matching.comparing.values import Hashes
from resolver.partitions.sketching import BITS

LINK = np.dtype(
    [("left", np.uint32), ("right", np.uint32), ("draw", np.uint32), ("distance", np.uint8)]
)
"""Two rows, a hash of their content, and in how many bits their sketches differ."""
# A holder of a key is compared with this many of those before it.
WINDOW = 50
# The distances for a cosine of 0.7, which is a close link, and 0.25, beyond which there is none.
CLOSE, FARTHEST = (round(BITS * np.arccos(it) / np.pi) for it in (0.7, 0.25))
# A group of more records than this is large.
SMALL = 100


def links_among(entries: np.ndarray) -> np.ndarray:
    """A `LINK` from each entry to the closest earlier one with its key, so all are connected."""
    draws = scramble(sum(entries["sketch"].T[1:], entries["sketch"][:, 0]))
    # Like sketches begin alike, which brings them within one window.
    within = entries["sketch"][:, 0] >> 48 << 16 | draws >> 48
    order = np.argsort(entries["key"] >> 32 << 32 | within)
    entries, draws = entries.take(order), draws[order]
    keys, rows, sketches = entries["key"] >> 32, entries["row"], entries["sketch"].copy()
    nearest, distance = np.zeros(len(keys), np.int64), np.zeros(len(keys), np.int64)
    _nearest(keys, sketches, nearest, distance)
    linked = np.flatnonzero((distance <= FARTHEST) & (rows != rows[nearest]))
    links, others = np.empty(len(linked), LINK), nearest[linked]
    ends = rows[linked], rows[others]
    links["left"], links["right"] = np.minimum(*ends), np.maximum(*ends)
    links["draw"], links["distance"] = draws[linked] + draws[others], distance[linked]
    return links


@kernel
def _nearest(keys: Hashes, sketches: Hashes, nearest: Ints, distance: Ints) -> None:
    for at in range(len(keys)):
        distance[at], other = 64 * sketches.shape[1], at - 1
        while other >= max(at - WINDOW, 0) and keys[other] == keys[at]:
            apart = 0
            for word in range(sketches.shape[1]):
                apart += ones(sketches[at, word] ^ sketches[other, word])
            if apart < distance[at]:
                nearest[at], distance[at] = other, apart
            other -= 1


def closest_first(links: np.ndarray) -> np.ndarray:
    """The links in an order that follows their records' content, without repeats."""
    links = links.take(stable_order(links["distance"].astype(np.int64) << 32 | links["draw"]))
    fresh = np.ones(len(links), dtype=bool)
    fresh[1:] = (np.diff(links["left"]) != 0) | (np.diff(links["right"]) != 0)
    return links[fresh]


class Groups:
    """The groups of a table's rows, none of which has more than `most`."""

    def __init__(self, count: int, most: int) -> None:
        self._parent, self._sizes = np.arange(count, dtype=np.uint32), np.ones(count, np.uint32)
        self._most = most
        self.is_cut = False
        """Whether a close link was given up."""

    def join(self, links: np.ndarray) -> None:
        self.is_cut |= _join(links, self._parent, self._sizes, SMALL, self._most)

    def lots(self, hashes: Hashes, rows: int) -> Ints:
        """Each row's lot, which has about this many rows. Groups are dealt out by their content."""
        _flatten(self._parent)
        least = hashes.copy()
        np.minimum.at(least, self._parent, hashes)
        roots = np.flatnonzero(self._parent == np.arange(len(hashes), dtype=np.uint32))
        roots = roots[np.argsort(least[roots], kind="stable")]
        even = -(-len(hashes) // -(-len(hashes) // rows))
        number = np.zeros(len(hashes), np.int32)
        number[roots] = np.unique(offsets(self._sizes[roots])[:-1] // even, return_inverse=True)[1]
        return number[self._parent]


@inner
def _root(parent: Ints, row: np.uint32) -> np.uint32:
    while parent[row] != row:
        parent[row] = parent[parent[row]]
        row = parent[row]
    return row


@kernel
def _join(links: np.ndarray, parent: Ints, sizes: Ints, small: int, most: int) -> bool:
    is_cut = False
    for link in links:
        one, other = _root(parent, link["left"]), _root(parent, link["right"])
        if one == other:
            continue
        if sizes[one] < sizes[other]:
            one, other = other, one
        is_close = link["distance"] <= CLOSE
        if sizes[one] + sizes[other] > most:
            is_cut |= is_close
        elif is_close or sizes[other] <= small:
            parent[other] = one
            sizes[one] += sizes[other]
    return is_cut


@kernel
def _flatten(parent: Ints) -> None:
    for row in range(len(parent)):
        parent[row] = _root(parent, parent[row])
