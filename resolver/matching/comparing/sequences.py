"""Two values compared in order: as letters, as sounds, and as an abbreviation and its title."""

import numpy as np

from resolver.core.arrays import Floats, Ints
from resolver.core.compiled import inner, kernel
from resolver.matching.comparing.sketches import ones
from resolver.matching.comparing.sounds import BITS
from resolver.matching.comparing.values import SPACE, Values

MEASURES = (
    "letters of the shorter in order",
    "letters of the longer in order",
    "sounds in order",
    "abbreviates",
    "abbreviates a part",
)
OF_SHORTER, OF_LONGER, SOUNDS, ABBREVIATES, ABBREVIATES_PART = range(len(MEASURES))
MOST_SYMBOLS, _SYMBOLS = 63, 1024
# An abbreviation may leave out words of this many letters.
SMALL = 3


@inner
def _in_order(symbols: Ints, ours: int, theirs: int, masks: Ints) -> int:
    """The length of the longest common subsequence of two rows, by Hyyrö's bit vectors."""
    for at in range(ours):
        masks[symbols[0, at]] |= np.uint64(1) << np.uint64(at)
    rest = ~np.uint64(0)
    for at in range(theirs):
        met = rest & masks[symbols[1, at]]
        rest = (rest + met) | (rest - met)
    for at in range(ours):
        masks[symbols[0, at]] = 0
    return ones(~rest)


@inner
def _letters(values: Values, value: int, out: Ints) -> int:
    count, gaps, first = 0, values.gaps, values.first_word
    for char in values.chars[gaps[first[value]] + 1 : gaps[first[value + 1]]]:
        out[count] = char & (_SYMBOLS - 1)
        count += char != SPACE
        if count == MOST_SYMBOLS:
            break
    return count


@inner
def _sounds(values: Values, value: int, out: Ints) -> int:
    count = 0
    for word in range(values.first_word[value], values.first_word[value + 1]):
        key = np.int64(values.word_sound[word])
        while key and count < MOST_SYMBOLS:
            out[count], count, key = key & (1 << BITS) - 1, count + 1, key >> BITS
    return count


@inner
def _shortens(values: Values, short: int, long: int) -> bool:
    """Whether a word is another, its beginning, or its first letter and some later ones."""
    chars, gaps = values.chars, values.gaps
    at, end = gaps[short] + 1, gaps[short + 1]
    if chars[at] != chars[gaps[long] + 1]:
        return False
    if values.word_digits[long] or gaps[long + 1] - gaps[long] - 1 <= SMALL:
        return bool(values.word_hash[short] == values.word_hash[long])
    for char in chars[gaps[long] + 1 : gaps[long + 1]]:
        at += at < end and char == chars[at]
    return bool(at == end)


@inner
def _abbreviated(values: Values, short: int, long: int) -> float:
    """The share of a value's words, small ones aside, that the other's shorten.

    It is 0 unless all the other's do, or all but a last one such as a journal's town.
    """
    word, end, met, missed = values.first_word[short], values.first_word[short + 1], 0, 0
    for other in range(values.first_word[long], values.first_word[long + 1]):
        if word < end and _shortens(values, word, other):
            word, met = word + 1, met + 1
        else:
            small = values.gaps[other + 1] - values.gaps[other] - 1 <= SMALL
            missed += (
                not small
                or values.word_digits[other] > 0
                or values.chars[values.gaps[other] + 1] > 127
            )
    return float(
        met / max(met + missed + end - word, 1) * (word == end or (word + 1 == end and met > 1))
    )


@kernel
def _measure(
    values: Values, left: Ints, right: Ints, symbols: Ints, masks: Ints, measures: Floats
) -> None:
    for pair in range(len(left)):
        out, one, other = measures[pair], left[pair], right[pair]
        if one < 0:
            continue
        if values.value_hash[one] == values.value_hash[other]:
            out[OF_SHORTER] = out[OF_LONGER] = out[SOUNDS] = 1
            continue
        ours, theirs = _letters(values, one, symbols[0]), _letters(values, other, symbols[1])
        common = _in_order(symbols, ours, theirs, masks)
        out[OF_SHORTER] = (common / min(ours, theirs)) ** 3
        out[OF_LONGER] = (common / max(ours, theirs)) ** 2
        if 5 * common >= 3 * min(ours, theirs):
            part = max(_abbreviated(values, one, other), _abbreviated(values, other, one))
            out[ABBREVIATES], out[ABBREVIATES_PART] = part == 1, part
        ours, theirs = _sounds(values, one, symbols[0]), _sounds(values, other, symbols[1])
        # A few sounds agree by chance.
        out[SOUNDS] = (_in_order(symbols, ours, theirs, masks) / (max(ours, theirs) + 0.5)) ** 2


def in_order(values: Values, left: Ints, right: Ints) -> Floats:
    """The `MEASURES` of each pair of values; zeros where `left` is -1."""
    measures = np.zeros((len(left), len(MEASURES)), np.float32)
    symbols, masks = np.zeros((2, MOST_SYMBOLS + 1), np.int64), np.zeros(_SYMBOLS, np.uint64)
    _measure(values, left, right, symbols, masks, measures)
    return measures
