"""Whole records compared by their character trigrams, whichever column these stand in.

A record's trigrams are marked in a table with a stamp that changes from record to
record, so the table never needs clearing and a pair costs only the length of its text.
"""

from typing import TYPE_CHECKING

import numpy as np

from resolver.arrays import Floats, Ints
from resolver.matching.compiled import inner, kernel
from resolver.matching.values import SPACE, Values

if TYPE_CHECKING:
    from resolver.matching.frequencies import Weights

SLOTS = 1 << 18
# What `coverage` finds out about the words of one record, looking for them in the other.
SIDE = (
    "found",
    "missing",
    "rarest found",
    "rarest missing",
    "best code",
    "worst code",
    "numbers found",
    "numbers missing",
    "covered",
)
FOUND, MISSING, RAREST_FOUND, RAREST_MISSING, BEST_CODE, WORST_CODE = range(6)
NUMBERS_FOUND, NUMBERS_MISSING, COVERED = range(6, 9)


@kernel
def _hash(chars: Ints, slots: Ints) -> None:
    for at in range(1, len(chars) - 1):
        if chars[at] != SPACE:
            mixed = np.int64(chars[at - 1]) * 1000003 + np.int64(chars[at])
            mixed = (mixed * 998244353 + np.int64(chars[at + 1])) * 0x2545F4914F6CDD1D
            slots[at] = max(int((mixed >> 40) & (SLOTS - 1)), 1)


def trigram_slots(values: Values) -> Ints:
    """For each character, the slot that the trigram around it hashes to; 0 for a space."""
    slots = np.zeros(len(values.chars), dtype=np.uint32)
    _hash(values.chars, slots)
    return slots


@inner
def _mark(
    values: Values,
    weights: "Weights",
    record: Ints,
    marks: Floats,
    side: np.int64,
    stamp: np.float32,
    other_stamp: np.float32,
) -> tuple[float, float]:
    """Mark a record; return its squared length, and its product with the other side's record."""
    square = product = np.float32(0)
    own, other = np.uint64(2 * side), np.uint64(2 - 2 * side)
    own_weight, other_weight = np.uint64(2 * side + 1), np.uint64(3 - 2 * side)
    for value in record:
        if value < 0:
            continue
        damping = weights.damping[value]
        for place in weights.trigrams[weights.bounds[value] + 1 : weights.bounds[value + 1]]:
            before = marks[place, own_weight] * np.float32(marks[place, own] == stamp)
            weight = max(weights.trigram[place] * damping, before)
            marks[place, own], marks[place, own_weight] = stamp, weight
            square += (weight - before) * (weight + before)
            shared = marks[place, other_weight] * np.float32(marks[place, other] == other_stamp)
            product += (weight - before) * shared
    return float(square), float(product)


@inner
def _look_up(
    values: Values,
    weights: "Weights",
    record: Ints,
    marks: Floats,
    side: np.int64,
    stamp: np.float32,
    columns: Floats,
    summary: Floats,
) -> None:
    """Look for each word of a record among the marks of the given side."""
    all_seen = all_total = 0.0
    for column in range(len(record)):
        value = record[column]
        if value < 0:
            continue
        value_seen = value_total = 0.0
        damping = weights.damping[value]
        for word in range(values.first_word[value], values.first_word[value + 1]):
            seen = total = np.float32(0)
            for place in weights.trigrams[values.gaps[word] + 1 : values.gaps[word + 1]]:
                total += weights.trigram[place]
                seen += weights.trigram[place] * np.float32(marks[place, 2 * side] == stamp)
            share, information = seen / total, weights.word[word] * damping
            value_seen += share * weights.word[word]
            value_total += weights.word[word]
            digits, length = values.word_digits[word], values.gaps[word + 1] - values.gaps[word] - 1
            if share > 0.99:
                summary[FOUND] += information
                summary[RAREST_FOUND] = max(summary[RAREST_FOUND], information)
                summary[NUMBERS_FOUND] += information * (digits > 0)
            elif share < 0.4 or digits > 0:
                summary[MISSING] += information
                summary[RAREST_MISSING] = max(summary[RAREST_MISSING], information)
                summary[NUMBERS_MISSING] += information * (digits > 0)
            if length >= 4 and 0 < digits < length:
                summary[BEST_CODE] = max(summary[BEST_CODE], share * share * weights.word[word])
                summary[WORST_CODE] = max(summary[WORST_CODE], (1 - share) * information)
        columns[column] = value_seen / value_total
        all_seen += value_seen * damping * damping
        all_total += value_total * damping * damping
    summary[COVERED] = all_seen / max(all_total, 1e-9)


@kernel
def _compare(
    values: Values,
    weights: "Weights",
    codes: Ints,
    left: Ints,
    right: Ints,
    marks: Floats,
    cosine: Floats,
    columns: Floats,
    sides: Floats,
) -> None:
    left_stamp, left_square, never = np.float32(0), 0.0, np.float32(-1)
    # Typed, or numba would compile each helper once for each constant.
    first, second = np.int64(0), np.int64(1)
    for pair in range(len(left)):
        one, other, stamp = codes[left[pair]], codes[right[pair]], np.float32(pair + 1)
        if pair == 0 or left[pair] != left[pair - 1]:
            left_stamp = stamp
            left_square = _mark(values, weights, one, marks, first, stamp, never)[0]
        square, product = _mark(values, weights, other, marks, second, stamp, left_stamp)
        cosine[pair] = product / max(np.sqrt(left_square * square), 1e-9)
        if len(sides):
            _look_up(values, weights, one, marks, second, stamp, columns[pair, 0], sides[pair, 0])
            _look_up(
                values, weights, other, marks, first, left_stamp, columns[pair, 1], sides[pair, 1]
            )


def coverage(
    values: Values, weights: "Weights", codes: Ints, left: Ints, right: Ints, detailed: bool = True
) -> tuple[Floats, Floats, Floats]:
    """Compare fewer than 2**24 pairs of rows of `codes`, fastest with equal `left` together.

    Returns the TF-IDF cosine of each pair and, if `detailed`, for each pair and side, how much
    of each column's value is found anywhere in the other record, and the summary `SIDE`.
    """
    count = len(left) if detailed else 0
    cosine = np.empty(len(left), dtype=np.float32)
    columns = np.zeros((count, 2, codes.shape[1]), dtype=np.float32)
    sides = np.zeros((count, 2, len(SIDE)), dtype=np.float32)
    marks = np.zeros((len(weights.trigram), 4), dtype=np.float32)
    rows = np.ascontiguousarray(codes, np.int32), left.astype(np.int64), right.astype(np.int64)
    _compare(values, weights, *rows, marks, cosine, columns, sides)
    return cosine, columns, sides
