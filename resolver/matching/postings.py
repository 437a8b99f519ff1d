"""An index of which records share which keys.

A record's keys are its words, its whole values, pairs of its commoner words and, where that is
affordable, its trigrams.
"""

from typing import NamedTuple

import numpy as np

from resolver.arrays import Floats, Ints, expand, offsets, scramble, stable_order
from resolver.matching.compiled import kernel, prefetch
from resolver.matching.encoding import Encoded
from resolver.matching.frequencies import Weights
from resolver.matching.values import Hashes, Values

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


def _sorted(count: int, rows: Ints, keys: Hashes) -> tuple[Ints, Ints]:
    """The holders of each key that two records share, key after key, and how many each has.

    The keys are overwritten.
    """
    mask = np.uint64((1 << count.bit_length()) - 1)
    keys &= ~mask
    keys |= rows.astype(np.uint32)
    keys.sort()
    holders, sizes = np.empty(len(keys), np.int32), np.empty(len(keys) // 2, np.int64)
    held, shared = _list_holders(keys, mask, holders, sizes)
    return holders[:held], sizes[:shared]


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


def _by_record(count: int, holders: Ints, sizes: Ints) -> tuple[Ints, Ints]:
    """The keys of each record, rarest first, and where each record's begin."""
    first_key = offsets(np.bincount(holders, minlength=count))
    keys = np.empty(len(holders), dtype=np.int32)
    _hand_out(holders, offsets(sizes), stable_order(sizes), first_key.copy(), keys)
    return keys, first_key


@kernel
def _hand_out(holders: Ints, first_holder: Ints, order: Ints, free: Ints, keys: Ints) -> None:
    for key in order:
        for at in range(first_holder[key], first_holder[key + 1]):
            prefetch(free, holders[min(at + 24, len(holders) - 1)])
            prefetch(keys, free[holders[min(at + 12, len(holders) - 1)]])
            keys[free[holders[at]]] = key
            free[holders[at]] += 1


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
    needs = lengths.astype(np.uint8)[table.codes].sum(axis=1, dtype=np.int64)
    served = np.sort(needs)[np.cumsum(np.sort(needs)) <= TRIGRAM_KEYS]
    chosen = np.flatnonzero(needs <= served.max(initial=0))[: 2 * len(served)]
    rows, values = table.take(chosen).cells()
    run, place = expand(lengths[values])
    trigrams = weights.trigrams[bounds[values][run] + 1 + place]
    return chosen[rows][run[trigrams > 0]], scramble(trigrams[trigrams > 0])


def postings(table: Encoded, weights: Weights) -> Postings:
    """The postings of these records."""
    count = len(table)
    words = _sorted(count, *terms(table))
    others = _paired(count, *words), _trigram_keys(table, weights)
    parts = [words, *(_sorted(count, *keys) for keys in others)]
    holders, sizes = (np.concatenate(arrays) for arrays in zip(*parts, strict=True))
    share = np.repeat([1.0, 0.4, 0.3], [len(own) for _, own in parts])
    worth = (share * np.log((count + 1) / sizes)).astype(np.float32)
    return Postings(holders, offsets(sizes), *_by_record(count, holders, sizes), worth)
