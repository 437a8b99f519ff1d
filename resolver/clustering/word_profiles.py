"""Entities compared by the words that their records hold, and by how many hold each.

A word that nearly all of an entity's records hold belongs to the entity; one that a single record
holds is that record's own. No pair of records can show the difference.
"""

import numpy as np

from resolver.clustering.proposals import Proposals
from resolver.core.arrays import Floats, Ints, offsets
from resolver.core.compiled import inner, kernel, prefetch
from resolver.matching.comparing.values import Hashes, Values, Weights
from resolver.matching.scoring.scorer import PairScorer

MOST_RECORDS, MOST_WORDS_OF_VALUE, MOST_WORDS = 10, 24, 1000
_SLOTS = 2048
# Sums over one side's words. A word's core weight is the chance that two of its records hold it.
_LENGTH, _SQUARE, _TIGHT, _CORE, _CORE_HELD, _LACKED, _RAREST_LACKED, _TURNS_LACKED = range(8)
_PRODUCT, _SHARED, _RAREST_SHARED, _SUMS = range(8, 12)
# What is kept of each word while a proposal is counted.
_COLUMN, _LAST_RECORD, _HOLDERS = range(3)


def word_profiles(scorer: PairScorer, proposals: Proposals) -> dict[str, Floats]:
    """Each feature by name, with one value a proposal."""
    sides = np.stack([proposals.left, proposals.right], axis=1)
    smaller_first = np.argsort(proposals.sizes[sides], axis=1, kind="stable")
    run, rows = proposals.records(np.take_along_axis(sides, smaller_first, 1).ravel(), MOST_RECORDS)
    table, importance = scorer.comparer.table, scorer.rates.importance
    sums = np.zeros((sides.size, _SUMS), dtype=np.float32)
    _compare(
        table.values,
        scorer.comparer.weights,
        table.codes[rows].astype(np.int32),
        offsets(np.bincount(run, minlength=sides.size)),
        np.sqrt(importance / importance.max(initial=1e-6)).astype(np.float32),
        np.full(_SLOTS, -1, dtype=np.int32),
        np.zeros(MOST_WORDS, dtype=np.int32),
        np.zeros(MOST_WORDS, dtype=np.uint64),
        np.zeros((MOST_WORDS, 2), dtype=np.float32),
        np.zeros((MOST_WORDS, _HOLDERS + 2), dtype=np.int32),
        np.zeros((2, len(importance)), dtype=np.int32),
        sums,
    )
    smaller, larger = sums[::2].T + 1e-6, sums[1::2].T + 1e-6
    alike = smaller[_PRODUCT] / np.sqrt(smaller[_LENGTH] * larger[_LENGTH])
    features = {
        "cosine": smaller[_PRODUCT] / np.sqrt(smaller[_SQUARE] * larger[_SQUARE]),
        "between records": alike,
        "shared": np.log1p(smaller[_SHARED] / 4),
        "rarest shared": smaller[_RAREST_SHARED] / 6,
    }
    for side, own in (("smaller", smaller), ("larger", larger)):
        tight = own[_TIGHT] / own[_LENGTH]
        features |= {
            f"{side}: within": tight,
            f"{side}: between against within": np.log((alike + 0.02) / (tight + 0.02)),
            f"{side}: core held by the other": own[_CORE_HELD] / own[_CORE],
            f"{side}: core lacked": np.log1p(own[_LACKED] / 4),
            f"{side}: rarest core lacked": own[_RAREST_LACKED] / 6,
            f"{side}: core lacked takes turns": own[_TURNS_LACKED],
        }
    return {f"entities' words: {name}": found for name, found in features.items()}


@inner
def _slot(slots: Ints, keys: Hashes, key: np.uint64) -> int:
    slot = int(np.int64(key >> np.uint64(40))) & (_SLOTS - 1)
    while slots[slot] >= 0 and keys[slots[slot]] != key:
        slot = (slot + 1) & (_SLOTS - 1)
    return slot


@inner
def _add_up(worth: Floats, words: Ints, filled: Ints, side: int, out: Floats) -> None:
    """Sum over the words of one side. Only the records that fill a word's column have a say."""
    for at in range(len(words)):
        ours, theirs = words[at, _HOLDERS + side], words[at, _HOLDERS + 1 - side]
        if not ours:
            continue
        column, weight = words[at, _COLUMN], worth[at, 0]
        here, there = max(filled[side, column], ours), max(filled[1 - side, column], theirs)
        share, other = ours / here, theirs / max(there, 1)
        core = share * (ours - 1) / (here - 1) if here > 1 else 1.0
        if not there:
            continue
        out[_LENGTH] += weight * weight * share
        out[_SQUARE] += weight * weight * share * share
        out[_TIGHT] += weight * weight * core
        out[_CORE] += weight * core
        out[_CORE_HELD] += weight * core * np.sqrt(other)
        lacked = core * (1 - other) * (1 - other) * (1 - 0.5 / here) * (1 - 0.5 / there)
        out[_LACKED] += weight * lacked
        out[_RAREST_LACKED] = max(out[_RAREST_LACKED], weight * lacked)
        out[_TURNS_LACKED] = max(out[_TURNS_LACKED], worth[at, 1] * lacked)
        out[_PRODUCT] += weight * weight * share * other
        out[_SHARED] += weight * share * other
        out[_RAREST_SHARED] = max(out[_RAREST_SHARED], weight * share * other)


@kernel
def _compare(
    values: Values,
    weights: Weights,
    codes: Ints,
    starts: Ints,
    importance: Floats,
    slots: Ints,
    used: Ints,
    keys: Hashes,
    worth: Floats,
    words: Ints,
    filled: Ints,
    sums: Floats,
) -> None:
    last = len(codes) - 1
    for first in range(0, len(sums), 2):
        count = 0
        for side in range(2):
            for column in range(codes.shape[1]):
                filled[side, column] = 0
            for row in range(starts[first + side], starts[first + side + 1]):
                for column in range(codes.shape[1]):
                    later, soon = (
                        codes[min(row + 4, last), column],
                        codes[min(row + 2, last), column],
                    )
                    prefetch(values.first_word, later)
                    prefetch(values.word_hash, values.first_word[soon])
                    value = codes[row, column]
                    if value < 0:
                        continue
                    filled[side, column] += 1
                    begin, end = values.first_word[value], values.first_word[value + 1]
                    for word in range(begin, min(end, begin + MOST_WORDS_OF_VALUE)):
                        slot = _slot(slots, keys, values.word_hash[word])
                        if slots[slot] < 0:
                            if count >= MOST_WORDS // 2 * (side + 1):
                                continue
                            slots[slot], used[count], keys[count] = (
                                count,
                                slot,
                                values.word_hash[word],
                            )
                            scale = weights.damping[value] * importance[column]
                            worth[count, 0] = weights.word[word] * scale
                            worth[count, 1] = weights.turns[word]
                            words[count, _COLUMN], words[count, _LAST_RECORD] = column, -1
                            words[count, _HOLDERS] = words[count, _HOLDERS + 1] = 0
                            count += 1
                        own = words[slots[slot]]
                        own[_HOLDERS + side] += own[_LAST_RECORD] != row
                        own[_LAST_RECORD] = row
        for side in range(2):
            _add_up(worth, words[:count], filled, side, sums[first + side])
        for slot in used[:count]:
            slots[slot] = -1
