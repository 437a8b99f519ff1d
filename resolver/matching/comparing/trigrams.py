"""Whole records compared by their character trigrams, whichever column these stand in.

A record's trigrams are marked in a table with a stamp that changes from record to
record, so the table never needs clearing and a pair costs only the length of its text.
"""

import numpy as np

from resolver.core.arrays import Floats, Ints
from resolver.core.compiled import inner, kernel, prefetch
from resolver.matching.comparing.values import SPACE, UNSPACED, Values, Weights

SLOT_BITS = 18
SLOTS = 1 << SLOT_BITS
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
    "recurring missing",
    "turns missing",
)
FOUND = SIDE.index("found")
MISSING = SIDE.index("missing")
RAREST_FOUND = SIDE.index("rarest found")
RAREST_MISSING = SIDE.index("rarest missing")
BEST_CODE = SIDE.index("best code")
WORST_CODE = SIDE.index("worst code")
NUMBERS_FOUND = SIDE.index("numbers found")
NUMBERS_MISSING = SIDE.index("numbers missing")
COVERED = SIDE.index("covered")
RECURRING_MISSING = SIDE.index("recurring missing")
TURNS_MISSING = SIDE.index("turns missing")


@inner
def slot(chars: Ints, at: int, end: int) -> int:
    """The slot that the trigram around a character hashes to; 0 for a space.

    A character that is a word by itself is taken with the next one, unless the value ends there.
    """
    after = at + 1 + (UNSPACED[0] <= chars[at] <= UNSPACED[1] and at + 2 < end)
    mixed = np.int64(chars[at - 1]) * 1000003 + np.int64(chars[at])
    mixed = (mixed * 998244353 + np.int64(chars[after])) * 0x2545F4914F6CDD1D
    return 0 if chars[at] == SPACE else max(int((mixed >> 40) & (SLOTS - 1)), 1)


@kernel
def _count(chars: Ints, bounds: Ints, uses: Floats, counts: Floats) -> None:
    for value in range(len(uses)):
        for at in range(bounds[value] + 1, bounds[value + 1]):
            counts[slot(chars, at, bounds[value + 1])] += uses[value]


def count_trigrams(values: Values, uses: Floats) -> Floats:
    """How often each slot's trigrams occur, if each value is used this often."""
    counts = np.zeros(SLOTS)
    _count(values.chars, values.bounds, uses, counts)
    return counts.astype(np.float32)


@kernel
def _number(chars: Ints, bounds: Ints, number: Ints, trigrams: Ints, slots: Ints) -> int:
    count = 1
    for value in range(len(bounds) - 1):
        for at in range(bounds[value] + 1, bounds[value + 1]):
            place = slot(chars, at, bounds[value + 1])
            if not number[place] and place:
                number[place], slots[count], count = count, place, count + 1
            trigrams[at] = number[place]
    return count


def number_trigrams(values: Values) -> tuple[Ints, Ints]:
    """A number for the trigram around each character, 0 for a space, and each number's slot."""
    number, slots = np.zeros((2, SLOTS), dtype=np.uint32)
    trigrams = np.zeros(len(values.chars), dtype=np.uint32)
    return trigrams, slots[: _number(values.chars, values.bounds, number, trigrams, slots)]


@inner
def _fetch_ahead(values: Values, weights: Weights, codes: Ints, rows: Ints, at: int) -> None:
    """Ask for the coming records in three steps, each of which gives the addresses for the next."""
    last = len(rows) - 1
    prefetch(codes, rows[min(at + 6, last)] * codes.shape[1])
    if at + 4 <= last and rows[at + 4] != rows[at + 3]:
        for value in codes[rows[at + 4]]:
            prefetch(weights.bounds, value)
            prefetch(weights.damping, value)
            prefetch(values.first_word, value)
    if at + 2 <= last and rows[at + 2] != rows[at + 1]:
        for value in codes[rows[at + 2]]:
            prefetch(weights.trigrams, weights.bounds[value] + 1)
            prefetch(weights.trigrams, weights.bounds[value + 1] - 1)
            prefetch(values.gaps, values.first_word[value])
            prefetch(values.word_digits, values.first_word[value])
            prefetch(weights.word, values.first_word[value])


@inner
def _mark(
    weights: Weights,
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
    weights: Weights,
    record: Ints,
    other: Ints,
    marks: Floats,
    side: np.int64,
    stamp: np.float32,
    columns: Floats,
    summary: Floats,
) -> None:
    """Look for each word of a record among the marks of the other, on the given side."""
    all_seen = all_total = 0.0
    for column in range(len(record)):
        value = record[column]
        if value < 0:
            continue
        value_seen = value_total = 0.0
        damping = weights.damping[value]
        for word in range(values.first_word[value], values.first_word[value + 1]):
            share, information = np.float32(1), weights.word[word] * damping
            if value != other[column]:
                seen = total = np.float32(0)
                for place in weights.trigrams[values.gaps[word] + 1 : values.gaps[word + 1]]:
                    total += weights.trigram[place]
                    seen += weights.trigram[place] * np.float32(marks[place, 2 * side] == stamp)
                share = seen / total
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
                summary[RECURRING_MISSING] += information * weights.recurs[word]
                summary[TURNS_MISSING] += information * weights.turns[word]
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
    weights: Weights,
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
        _fetch_ahead(values, weights, codes, left, pair)
        _fetch_ahead(values, weights, codes, right, pair)
        one, other, stamp = codes[left[pair]], codes[right[pair]], np.float32(pair + 1)
        if pair == 0 or left[pair] != left[pair - 1]:
            left_stamp = stamp
            left_square = _mark(weights, one, marks, first, stamp, never)[0]
        square, product = _mark(weights, other, marks, second, stamp, left_stamp)
        cosine[pair] = product / max(np.sqrt(left_square * square), 1e-9)
        found, summary = columns[0, pair], sides[0, pair]
        _look_up(values, weights, one, other, marks, second, stamp, found, summary)
        found, summary = columns[1, pair], sides[1, pair]
        _look_up(values, weights, other, one, marks, first, left_stamp, found, summary)


def coverage(
    values: Values, weights: Weights, codes: Ints, left: Ints, right: Ints
) -> tuple[Floats, Floats, Floats]:
    """Compare fewer than 2**24 pairs of rows of `codes`, fastest with equal `left` together.

    Returns the TF-IDF cosine of each pair and, for each side and pair, how much
    of each column's value is found anywhere in the other record, and the summary `SIDE`.
    """
    cosine = np.empty(len(left), dtype=np.float32)
    columns = np.zeros((2, len(left), codes.shape[1]), dtype=np.float32)
    sides = np.zeros((2, len(left), len(SIDE)), dtype=np.float32)
    marks = np.zeros((len(weights.trigram), 4), dtype=np.float32)
    rows = np.ascontiguousarray(codes, np.int32), left.astype(np.int64), right.astype(np.int64)
    _compare(values, weights, *rows, marks, cosine, columns, sides)
    return cosine, columns, sides
