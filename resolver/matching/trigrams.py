"""Whole records compared by their character trigrams, whichever column these stand in.

A record's trigrams are marked in a table of slots with a stamp that changes from record to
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


@inner
def slot(chars: Ints, at: int) -> int:
    """The slot of the trigram around this character."""
    mixed = np.int64(chars[at - 1]) * 1000003 + np.int64(chars[at])
    mixed = (mixed * 998244353 + np.int64(chars[at + 1])) * 0x2545F4914F6CDD1D
    return (mixed >> 40) & (SLOTS - 1)  # type: ignore[return-value]


@kernel
def count_trigrams(values: Values, uses: Floats, counts: Floats) -> None:
    """Add each value's uses to the slots of its trigrams."""
    for value in range(len(uses)):
        begin, end = values.first_word[value], values.first_word[value + 1]
        for at in range(values.gaps[begin] + 1, values.gaps[end]):
            if values.chars[at] != SPACE:
                counts[slot(values.chars, at)] += uses[value]


@inner
def _mark(
    values: Values,
    weights: "Weights",
    record: Ints,
    marks: Floats,
    side: int,
    stamp: float,
    other_stamp: float,
) -> tuple[float, float]:
    """Mark a record; return its squared length, and its product with the other side's record."""
    square = product = 0.0
    own, other = 2 * side, 2 - 2 * side
    for value in record:
        if value < 0:
            continue
        begin, end = values.first_word[value], values.first_word[value + 1]
        for at in range(values.gaps[begin] + 1, values.gaps[end]):
            if values.chars[at] == SPACE:
                continue
            place = slot(values.chars, at)
            weight = weights.trigram[place] * weights.damping[value]
            before = marks[place, own + 1] * (marks[place, own] == stamp)
            weight = max(weight, before)
            marks[place, own], marks[place, own + 1] = stamp, weight
            square += weight * weight - before * before
            shared = marks[place, other + 1] * (marks[place, other] == other_stamp)
            product += (weight - before) * shared
    return square, product


@inner
def _look_up(
    values: Values,
    weights: "Weights",
    record: Ints,
    marks: Floats,
    side: int,
    stamp: float,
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
            seen = total = 0.0
            for at in range(values.gaps[word] + 1, values.gaps[word + 1]):
                place = slot(values.chars, at)
                total += weights.trigram[place]
                seen += weights.trigram[place] * (marks[place, 2 * side] == stamp)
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
    left_stamp = left_square = 0.0
    first, second = np.int64(0), np.int64(1)
    for pair in range(len(left)):
        one, other, stamp = codes[left[pair]], codes[right[pair]], pair + 1.0
        if pair == 0 or left[pair] != left[pair - 1]:
            left_stamp = stamp
            left_square = _mark(values, weights, one, marks, first, stamp, -1.0)[0]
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
    marks = np.zeros((SLOTS, 4), dtype=np.float32)
    rows = np.ascontiguousarray(codes, np.int32), left.astype(np.int64), right.astype(np.int64)
    _compare(values, weights, *rows, marks, cosine, columns, sides)
    return cosine, columns, sides
