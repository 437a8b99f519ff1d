"""The pairs worth comparing, found in near-linear time with no blocking rules.

Each record visits the other holders of its keys, rarest key first, until a budget is spent, and
keeps those whose trigram cosine is highest.
"""

from typing import NamedTuple

import numpy as np

from resolver.core.arrays import Bools, Floats, Ints
from resolver.core.compiled import inner, kernel, prefetch
from resolver.matching.candidates.postings import Postings
from resolver.matching.candidates.vectors import Vectors, cosines

# The cosine that a record's nearest neighbour needs, the next one, and so on to the last it keeps.
NEEDED = np.interp(np.arange(12), [0, 1, 2, 5, 12], [0.03, 0.12, 0.22, 0.3, 0.35])
# Sources may write everything differently, so that all cosines across them are low. There a record
# also keeps this many neighbours with this share of its best cosine, and those with most keys.
KEPT_ACROSS, SHARE_OF_BEST, KEPT_BY_KEYS = 6, 0.4, 2
# Visits for the whole table, and the least and most for one record.
VISITS, LEAST_VISITS, MOST_VISITS = 150_000_000, 300, 8000
# Likewise, how many of the records visited have their cosine worked out.
COSINES, LEAST_COSINES, MOST_COSINES = 1_000_000, 14, 60

Found = tuple[Ints, Ints, Floats]
"""Records, a neighbour of each, and their cosines."""


class Index(NamedTuple):
    """All that a search needs."""

    postings: Postings
    vectors: Vectors
    exclusive: Ints
    """Each record's source if that lists an entity once; otherwise -1."""
    owner: Ints
    """A record with several spellings has a row for each. This is each row's record."""


class _Visited(NamedTuple):
    """A hash table of the records that one record has visited, small enough to stay in cache."""

    records: Ints
    scores: Floats
    slots: Ints
    """The slots in use. There is room for as many as the budget of visits."""


class Query(NamedTuple):
    rows: Ints
    across: bool
    """Whether to search the records whose `exclusive` is not the row's, or those whose is."""
    nearest_only: bool = False
    share: float = 1
    """The share of its table that the index holds."""


def least_cosine(place: Ints, best: Floats, across: Bools | bool) -> Floats:
    """The cosine that a record's neighbour needs at this place, if its nearest has the `best`."""
    needed = np.append(NEEDED, np.inf)[np.minimum(place, len(NEEDED))]
    lowered = np.clip(SHARE_OF_BEST * best, NEEDED[0], needed)
    return np.where(across & (place < KEPT_ACROSS), lowered, needed)


def search(within: Index, query: Query) -> Found:
    """The nearest records of each row of the query, as (record, neighbour, cosine)."""
    rows, count = query.rows, len(within.exclusive) / query.share
    visits = int(np.clip(VISITS // count, LEAST_VISITS, MOST_VISITS))
    width = int(np.clip(COSINES // count, LEAST_COSINES, MOST_COSINES))
    if query.nearest_only:
        visits, width = max(visits // 4, LEAST_VISITS), width // 2
    found, room = np.full((len(rows), width), -1, dtype=np.int32), 8 << visits.bit_length()
    visited = _Visited(
        np.full(room, -1, np.int32), np.zeros(room, np.float32), np.zeros(visits, np.uint32)
    )
    _search(within, rows.astype(np.int64), query.across, visited, found)
    cosine = cosines(within.vectors, rows, found)
    order = np.argsort(-cosine, axis=1, kind="stable")[
        :, : 1 if query.nearest_only else len(NEEDED)
    ]
    ranked, kept = np.take_along_axis(cosine, order, axis=1), np.zeros(found.shape, dtype=bool)
    needed = least_cosine(np.arange(order.shape[1]), ranked[:, :1], query.across)
    np.put_along_axis(kept, order, ranked >= needed, axis=1)
    if query.across:
        kept[:, :KEPT_BY_KEYS] |= cosine[:, :KEPT_BY_KEYS] >= NEEDED[0]
    run, place = np.nonzero(kept)
    return rows[run], found[run, place], cosine[run, place]


@inner
def _fetch_ahead(postings: Postings, later: int, soon: int) -> None:
    for key in postings.keys[postings.first_key[later] : postings.first_key[later + 1]]:
        prefetch(postings.first_holder, key)
        prefetch(postings.worth, key)
    for key in postings.keys[postings.first_key[soon] : postings.first_key[soon + 1]]:
        prefetch(postings.holders, postings.first_holder[key])


@inner
def _visit(postings: Postings, row: int, enough: int, visited: _Visited) -> int:
    """Score the holders of a record's keys by what they share; return how many there are."""
    records, scores, slots = visited
    budget, count, mask = len(slots), np.uint64(0), np.uint64(len(records) - 1)
    for key in postings.keys[postings.first_key[row] : postings.first_key[row + 1]]:
        begin, end = postings.first_holder[key], postings.first_holder[key + 1]
        if end - begin > budget:
            if count >= enough:
                break
            # Nothing rarer is shared: visit the holders that sort next to this record.
            begin += max(0, (end - begin - budget) * row // (len(postings.first_key) - 1))
            end = begin + budget
        budget -= end - begin
        worth = postings.worth[key]
        for other in postings.holders[begin:end]:
            slot = np.uint64(other) * np.uint64(0x9E3779B1) >> np.uint64(12) & mask
            # The least of the two is above 0 only if another record has the slot.
            while min(records[slot] + 1, records[slot] ^ other) > 0:
                slot = (slot + np.uint64(1)) & mask
            slots[count] = slot
            count += np.uint64(records[slot] < 0)
            records[slot] = other
            scores[slot] += worth
    return int(count)


@kernel
def _search(within: Index, rows: Ints, across: bool, visited: _Visited, found: Ints) -> None:
    """Fill each row of `found` with the records that share most with that record."""
    postings, exclusive, owner = within.postings, within.exclusive, within.owner
    (records, scores, slots), last = visited, len(rows) - 1
    for each in range(len(rows)):
        _fetch_ahead(postings, rows[min(each + 2, last)], rows[min(each + 1, last)])
        row, best, kept, least = rows[each], found[each], 0, np.float32(0)
        used = slots[: _visit(postings, row, len(best), visited)]
        for slot in used:
            if scores[slot] <= least or owner[records[slot]] == owner[row]:
                continue
            if (exclusive[records[slot]] == exclusive[row]) == across:
                continue
            place = min(kept, len(best) - 1)
            while place > 0 and scores[best[place - 1]] < scores[slot]:
                best[place] = best[place - 1]
                place -= 1
            best[place], kept = slot, min(kept + 1, len(best))
            least = scores[best[-1]] if kept == len(best) else least
        for place in range(kept):
            best[place] = records[best[place]]
        for slot in used:
            records[slot], scores[slot] = -1, 0
