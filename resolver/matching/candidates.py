"""The pairs worth comparing, found in near-linear time with no blocking rules.

Each record has keys: its words, its whole values, pairs of its commoner words and, where that
is affordable, its trigrams. It visits the other holders of its keys, rarest key first, until a
budget is spent, and keeps those whose trigram cosine is highest. Records that are identical
once normalised search once between them.
"""

from typing import NamedTuple

import numpy as np

from resolver.arrays import Floats, Ints, expand, offsets, ranks, scramble
from resolver.matching.compiled import kernel
from resolver.matching.encoding import Encoded
from resolver.matching.frequencies import Weights
from resolver.matching.trigrams import coverage
from resolver.matching.values import Hashes, Values

NEIGHBOURS = 12
# Visits for the whole table, and the least and most for one record.
VISITS, LEAST_VISITS, MOST_VISITS = 150_000_000, 300, 8000
# Likewise, how many of the records visited have their cosine worked out.
COSINES, LEAST_COSINES, MOST_COSINES = 1_000_000, 14, 60
# A word in more records than this is also paired with the record's other common words.
COMMON, PAIRED_WORDS = 40, 5
# Trigram keys serve the records with the fewest words first, up to this many keys.
TRIGRAM_KEYS = 1_500_000


class Postings(NamedTuple):
    """Who holds each key, and which keys each record holds, the rarest first."""

    holders: Ints
    first_holder: Ints
    keys: Ints
    first_key: Ints
    worth: Floats


def terms(table: Encoded) -> tuple[Ints, Hashes]:
    """Each record's words, and those of its values that say more than their words do."""
    rows, values = table.cells()
    run, words = table.words_of(values)
    lengths = np.diff(table.values.bounds)
    whole = ((table.values.word_counts > 1) | (lengths <= 5))[values]
    return (
        np.concatenate([rows[run], rows[whole]]),
        np.concatenate([table.values.word_hash[words], table.value_keys()[values[whole]]]),
    )


def _sorted(count: int, rows: Ints, keys: Hashes) -> tuple[Ints, Ints]:
    """The holders of each key that two records share, key after key, and how many each has."""
    mask = np.uint64((1 << count.bit_length()) - 1)
    packed = keys & ~mask | rows.astype(np.uint64)
    packed.sort()
    packed = packed[np.diff(packed, prepend=~packed[:1]) != 0]
    starts = np.flatnonzero(np.diff(packed & ~mask, prepend=mask) != 0)
    sizes = np.diff(starts, append=len(packed))
    return (packed[np.repeat(sizes > 1, sizes)] & mask).astype(np.int32), sizes[sizes > 1]


def _by_record(count: int, holders: Ints, sizes: Ints) -> tuple[Ints, Ints]:
    """The keys of each record, rarest first, and where each record's begin."""
    rarest = np.argsort(sizes, kind="stable")
    rank = np.empty(len(sizes), dtype=np.int64)
    rank[rarest] = np.arange(len(sizes))
    packed = holders.astype(np.int64) << 32 | np.repeat(rank, sizes)
    packed.sort()
    first_key = offsets(np.bincount(holders, minlength=count))
    return rarest.astype(np.int32)[packed & 0xFFFFFFFF], first_key


def _paired(count: int, holders: Ints, sizes: Ints) -> tuple[Ints, Hashes]:
    """Keys for pairs of each record's rarest common terms."""
    common = sizes > COMMON
    keys, first = _by_record(count, holders[np.repeat(common, sizes)], sizes[common])
    hashes, held = scramble(np.arange(common.sum())), np.diff(first)
    rows, pairs = [], []
    for later in range(1, PAIRED_WORDS):
        able = np.flatnonzero(held > later)
        for earlier in range(later):
            rows.append(able.astype(np.int32))
            pairs.append(hashes[keys[first[able] + earlier]] + hashes[keys[first[able] + later]])
    return np.concatenate(rows), np.concatenate(pairs)


def _trigram_keys(table: Encoded, weights: Weights) -> tuple[Ints, Hashes]:
    bounds = weights.bounds
    lengths = np.append(np.minimum(np.diff(bounds) - 1, 100), 0)
    needs = lengths[table.codes].sum(axis=1)
    served = np.sort(needs)[np.cumsum(np.sort(needs)) <= TRIGRAM_KEYS]
    chosen = np.flatnonzero(needs <= served.max(initial=0))[: 2 * len(served)]
    rows, values = table.take(chosen).cells()
    run, place = expand(lengths[values])
    trigrams = weights.trigrams[bounds[values][run] + 1 + place]
    return chosen[rows][run[trigrams > 0]], scramble(trigrams[trigrams > 0])


def index(table: Encoded, weights: Weights) -> Postings:
    """The postings of these records."""
    count = len(table)
    words = _sorted(count, *terms(table))
    others = _paired(count, *words), _trigram_keys(table, weights)
    parts = [words, *(_sorted(count, *keys) for keys in others)]
    holders, sizes = (np.concatenate(arrays) for arrays in zip(*parts, strict=True))
    share = np.repeat([1.0, 0.4, 0.3], [len(own) for _, own in parts])
    worth = (share * np.log((count + 1) / sizes)).astype(np.float32)
    return Postings(holders, offsets(sizes), *_by_record(count, holders, sizes), worth)


@kernel
def _visit(
    postings: Postings, barred: Ints, rows: Ints, score: Floats, met: Ints, found: Ints
) -> None:
    """Fill each row of `found` with the records that share most with that record."""
    for each in range(len(rows)):
        row, budget, count = rows[each], len(met), 0
        for key in postings.keys[postings.first_key[row] : postings.first_key[row + 1]]:
            begin, end = postings.first_holder[key], postings.first_holder[key + 1]
            if end - begin > budget:
                if count >= found.shape[1]:
                    break
                # Nothing rarer is shared: visit the holders that sort next to this record.
                begin += max(0, (end - begin - budget) * row // len(score))
                end = begin + budget
            budget -= end - begin
            for other in postings.holders[begin:end]:
                met[count] = other
                count += score[other] == 0
                score[other] += postings.worth[key]
        best, kept = found[each], 0
        for other in met[:count]:
            if kept == len(best) and score[other] <= score[best[kept - 1]]:
                continue
            if other == row or (barred[row] >= 0 and barred[other] == barred[row]):
                continue
            place = min(kept, len(best) - 1)
            while place > 0 and score[best[place - 1]] < score[other]:
                best[place] = best[place - 1]
                place -= 1
            best[place], kept = other, min(kept + 1, len(best))
        for other in met[:count]:
            score[other] = 0


class Index(NamedTuple):
    """All that a search needs."""

    postings: Postings
    values: Values
    weights: Weights
    codes: Ints
    barred: Ints
    """Records with the same number here, other than -1, are never paired."""


def search(within: Index, rows: Ints) -> tuple[Ints, Ints, Floats]:
    """The nearest records of each of these, as (record, neighbour, cosine)."""
    count = len(within.codes)
    visits = int(np.clip(VISITS // count, LEAST_VISITS, MOST_VISITS))
    width = int(np.clip(COSINES // count, LEAST_COSINES, MOST_COSINES))
    found = np.full((len(rows), width), -1, dtype=np.int32)
    scratch = np.zeros(count, dtype=np.float32), np.zeros(visits, dtype=np.int32)
    _visit(within.postings, within.barred.astype(np.int64), rows.astype(np.int64), *scratch, found)
    run, place = np.nonzero(found >= 0)
    left, right = rows[run], found[run, place]
    cosine = coverage(within.values, within.weights, within.codes, left, right, False)[0]
    keep = worth_comparing(run, cosine)
    return left[keep], right[keep], cosine[keep]


def worth_comparing(record: Ints, cosine: Floats) -> Ints:
    """The positions of each record's best neighbours: the lower their rank, the more alike."""
    place = ranks(record, cosine)
    needed = np.interp(place, [0, 1, 2, 5, NEIGHBOURS], [0.03, 0.12, 0.22, 0.3, 0.35])
    return np.flatnonzero((place < NEIGHBOURS) & (cosine >= needed))
