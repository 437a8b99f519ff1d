"""From encoded records to their candidate pairs."""

from collections.abc import Callable

import numpy as np

from resolver.core.arrays import Bools, Floats, Ints
from resolver.core.threads import both
from resolver.core.workers import Workers
from resolver.matching.candidates.pairs import Copies, Pairs, searches
from resolver.matching.candidates.postings import (
    Shared,
    postings,
    shared_trigrams,
    shared_words,
    with_worth,
)
from resolver.matching.candidates.search import Found, Index, Query, search
from resolver.matching.candidates.vectors import Vectors, vectors
from resolver.matching.comparing.encoding import Encoded
from resolver.matching.comparing.values import Weights

RECORDS_PER_TASK = 2500
MOST_TASKS = 200


def _index(table: Encoded, weigh: Callable[[], Weights], exclusive: Ints, owner: Ints) -> Index:
    """An index of these rows. Their words are indexed while they are weighed."""

    def by_trigram() -> tuple[Shared, Vectors]:
        weights = weigh()
        return shared_trigrams(table, weights), vectors(table.codes, weights)

    (words, pairs), (trigrams, compared) = both(lambda: shared_words(table), by_trigram)
    shared, worth = with_worth(len(table), words, pairs, trigrams)
    del words, pairs, trigrams
    held = postings(len(table), shared, worth)
    return Index(held, compared, exclusive.astype(np.int32), owner.astype(np.int32))


def find_pairs(
    table: Encoded,
    weigh: Callable[[], Weights],
    exclusive: Ints,
    workers: Workers,
    copies: Copies | None = None,
) -> Pairs:
    """The candidate pairs of these records, and the near misses within exclusive sources."""
    copies = copies or Copies.of(table, exclusive)
    left, right, cosine, near_miss = _neighbours(table, weigh, exclusive, workers, copies)
    return Pairs.of(left, right, cosine, copies, exclusive, near_miss)


def _neighbours(
    table: Encoded, weigh: Callable[[], Weights], exclusive: Ints, workers: Workers, copies: Copies
) -> tuple[Ints, Ints, Floats, Floats]:
    """What each record finds, and its near miss. The index is freed before these are sorted."""
    records = np.flatnonzero((copies.sizes > 0) & (table.codes >= 0).any(axis=1))
    mixed = table.spellings is not None and table.spellings.mixes_scripts(table.column)
    owner, spelled = table.take(records).spelled_out(romanised=mixed)
    owner = records[owner].astype(np.int32)
    index, free = _index(spelled, weigh, exclusive[owner], owner), exclusive[owner] < 0

    def nearest(asking: Bools, across: bool, nearest_only: bool = False) -> list[Found]:
        tasks = min(-(-asking.sum() // RECORDS_PER_TASK), MOST_TASKS)
        chunks = np.array_split(np.flatnonzero(asking), tasks) if tasks else []
        found = workers.map(
            search, index, [Query(it, across, nearest_only, table.share) for it in chunks]
        )
        return [(owner[left], owner[right], cosine) for left, right, cosine in found]

    repeated = records[(copies.sizes[records] > 1) & (exclusive[records] < 0)].astype(np.int32)
    found: list[Found] = [(repeated, repeated, np.ones(len(repeated), dtype=np.float32))]
    found += nearest(free, across=False)
    found += nearest(searches(exclusive)[owner] & ~free.all(), across=True)
    near_miss = np.asarray((exclusive >= 0) & (copies.sizes > 1), dtype=np.float32)
    for listed, _, cosine in nearest(~free, across=False, nearest_only=True):
        np.maximum.at(near_miss, listed, cosine)
    left, right, cosine = (np.concatenate(arrays) for arrays in zip(*found, strict=True))
    return left, right, cosine, near_miss
