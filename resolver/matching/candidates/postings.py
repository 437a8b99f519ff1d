"""An index of which records share which keys.

A record's keys are its words, its whole values, pairs of its commoner words and, where that is
affordable, its trigrams.
"""

from typing import NamedTuple

import numpy as np

from resolver.core.arrays import Floats, Ints, expand, offsets, scramble, stable_order
from resolver.core.compiled import kernel, prefetch
from resolver.matching.comparing.encoding import Encoded
from resolver.matching.comparing.values import Hashes, Values, Weights

# A word in more records than this is also paired with the record's other common words.
COMMON, PAIRED_WORDS = 40, 5
# Trigram keys serve the records with the fewest words first, up to this many keys.
TRIGRAM_KEYS = 1_500_000


class Shared(NamedTuple):
    """The holders of each key that two records share, key after key, and how many each has."""

    holders: Ints
    sizes: Ints


class Postings(NamedTuple):
    """Who holds each key, and which keys each record holds, the rarest first."""

    holders: Ints
    first_holder: Ints
    keys: Ints
    first_key: Ints
    worth: Floats


def terms(table: Encoded) -> tuple[Ints, Hashes]:
    """Each record's words, and those of its values that say more than their words do."""
    values, codes = table.values, np.ascontiguousarray(table.codes, np.int32)
    whole = (values.word_counts > 1) | (np.diff(values.bounds) <= 5)
    counts = np.append(values.word_counts + whole, 0)[codes].sum(axis=1)
    keys = np.empty(counts.sum(), dtype=np.uint64)
    _list_terms(codes, values, table.value_keys() * whole, keys)
    return np.repeat(np.arange(len(codes), dtype=np.int32), counts), keys


@kernel
def _list_terms(codes: Ints, values: Values, whole: Hashes, keys: Hashes) -> None:
    count, last = 0, len(codes) - 1
    for row in range(len(codes)):
        for column in range(codes.shape[1]):
            later, soon = codes[min(row + 4, last), column], codes[min(row + 2, last), column]
            prefetch(values.first_word, later)
            prefetch(whole, later)
            prefetch(values.word_hash, values.first_word[soon])
            value = codes[row, column]
            if value < 0:
                continue
            for word in range(values.first_word[value], values.first_word[value + 1]):
                keys[count], count = values.word_hash[word], count + 1
            if whole[value]:
                keys[count], count = whole[value], count + 1


def _shared(count: int, rows: Ints, keys: Hashes) -> Shared:
    """Sort out which records hold which keys. The keys are overwritten."""
    mask = np.uint64((1 << count.bit_length()) - 1)
    keys &= ~mask
    np.bitwise_or(keys, rows, out=keys, dtype=np.uint64, casting="unsafe")
    keys.sort()
    holders, sizes = np.empty(len(keys), np.int32), np.empty(len(keys) // 2, np.int64)
    held, shared = _list_holders(keys, mask, holders, sizes)
    return Shared(holders[:held], sizes[:shared])


@kernel
def _list_holders(packed: Hashes, mask: np.uint64, holders: Ints, sizes: Ints) -> tuple[int, int]:
    start = end = shared = 0
    for at in range(len(packed)):
        if at == 0 or packed[at] != packed[at - 1]:
            holders[end], end = packed[at] & mask, end + 1
        if at + 1 == len(packed) or (packed[at] ^ packed[at + 1]) > mask:
            if end - start > 1:
                sizes[shared], shared, start = end - start, shared + 1, end
            end = start
    return end, shared


def _by_record(count: int, shared: Shared) -> tuple[Ints, Ints]:
    """The keys of each record, rarest first, and where each record's begin."""
    keys, sizes = np.empty(len(shared.holders), np.int32), np.zeros(count, np.int32)
    np.add.at(sizes, shared.holders, np.int32(1))
    first_key = offsets(sizes)
    rarest = stable_order(shared.sizes)
    _deal(shared.holders, offsets(shared.sizes), rarest, first_key.copy(), keys)
    return keys, first_key


@kernel
def _deal(holders: Ints, first_holder: Ints, order: Ints, place: Ints, keys: Ints) -> None:
    """Give each key, in this order, to its holders. `place` is where a record's next one goes."""
    for rank, key in enumerate(order):
        later, soon = order[min(rank + 8, len(order) - 1)], order[min(rank + 4, len(order) - 1)]
        prefetch(holders, first_holder[later])
        prefetch(place, holders[first_holder[soon]])
        prefetch(place, holders[first_holder[soon] + 1])
        for holder in holders[first_holder[key] : first_holder[key + 1]]:
            keys[place[holder]] = key
            place[holder] += 1


def _paired(count: int, words: Shared) -> tuple[Ints, Hashes]:
    """Keys for pairs of each record's rarest common terms."""
    holders, sizes = words
    common = sizes > COMMON
    keys, first = _by_record(count, Shared(holders[np.repeat(common, sizes)], sizes[common]))
    held = np.minimum(np.diff(first), PAIRED_WORDS)
    rows = np.repeat(np.arange(count, dtype=np.int32), held * (held - 1) // 2)
    pairs = np.empty(len(rows), dtype=np.uint64)
    _pair(keys, first, scramble(np.arange(common.sum())), pairs)
    return rows, pairs


@kernel
def _pair(keys: Ints, first: Ints, hashes: Hashes, pairs: Hashes) -> None:
    count = 0
    for row in range(len(first) - 1):
        for later in range(first[row], min(first[row + 1], first[row] + PAIRED_WORDS)):
            for earlier in range(first[row], later):
                pairs[count], count = hashes[keys[earlier]] + hashes[keys[later]], count + 1


def _trigram_keys(table: Encoded, weights: Weights) -> tuple[Ints, Hashes]:
    bounds = weights.bounds
    lengths = np.append(np.minimum(np.diff(bounds) - 1, 100), 0)
    needs = lengths.astype(np.uint8)[table.codes].sum(axis=1, dtype=np.int64)
    served = np.sort(needs)[np.cumsum(np.sort(needs)) <= TRIGRAM_KEYS * table.share]
    chosen = np.flatnonzero(needs <= served.max(initial=0))[: 2 * len(served)]
    rows, values = table.take(chosen).cells()
    run, place = expand(lengths[values])
    trigrams = weights.trigrams[bounds[values][run] + 1 + place]
    return chosen[rows][run[trigrams > 0]], scramble(trigrams[trigrams > 0])


def shared_words(table: Encoded) -> tuple[Shared, Shared]:
    """The terms that records share, and the pairs of common terms."""
    words = _shared(len(table), *terms(table))
    return words, _shared(len(table), *_paired(len(table), words))


def shared_trigrams(table: Encoded, weights: Weights) -> Shared:
    return _shared(len(table), *_trigram_keys(table, weights))


def with_worth(count: int, words: Shared, pairs: Shared, trigrams: Shared) -> tuple[Shared, Floats]:
    """All the keys that `count` records share, and what sharing each is worth."""
    parts = words, pairs, trigrams
    shared = Shared(*map(np.concatenate, zip(*parts, strict=True)))
    share = np.repeat([1.0, 0.4, 0.3], [len(part.sizes) for part in parts])
    return shared, (share * np.log((count + 1) / shared.sizes)).astype(np.float32)


def postings(count: int, shared: Shared, worth: Floats) -> Postings:
    """The postings of `count` records that share these keys."""
    return Postings(shared.holders, offsets(shared.sizes), *_by_record(count, shared), worth)
