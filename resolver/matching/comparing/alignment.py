"""Two values of one column compared word by word, in any order.

A word is accounted for by the same word, a known alias or nickname, a typo, another
romanisation, an initial or other shortening, the words that it joins, or those whose initials it
spells. What is then left on both sides is a conflict; what is left on one side only is merely a
fuller value.
"""

import numpy as np

from resolver.core.arrays import Floats, Ints
from resolver.core.compiled import inner, kernel, prefetch
from resolver.matching.comparing.sounds import BITS
from resolver.matching.comparing.values import SPACE, Hashes, Values, Weights

MEASURES = (
    "equal",
    "one edit",
    "few edits",
    "cosine",
    "similarity",
    "containment",
    "shared",
    "conflict",
    "surplus",
    "words in conflict",
    "words unmatched",
    "numbers shared",
    "numbers in conflict",
    "number unmatched",
    "alias",
    "first words differ",
    "last words differ",
    "same beginning",
    "length",
    "short words in conflict",
    "short word unequal",
    "numerals in conflict",
    "numeral unequal",
    "number nearly matched",
    "slip recurs",
    "least unmatched recurs",
    "most unmatched recurs",
    "least turns",
    "most turns",
    "words unequal",
    "length ratio",
    "serial conflict",
)
EQUAL = MEASURES.index("equal")
ONE_EDIT = MEASURES.index("one edit")
FEW_EDITS = MEASURES.index("few edits")
COSINE = MEASURES.index("cosine")
SIMILARITY = MEASURES.index("similarity")
CONTAINMENT = MEASURES.index("containment")
SHARED = MEASURES.index("shared")
CONFLICT = MEASURES.index("conflict")
SURPLUS = MEASURES.index("surplus")
WORDS_IN_CONFLICT = MEASURES.index("words in conflict")
WORDS_UNMATCHED = MEASURES.index("words unmatched")
NUMBERS_SHARED = MEASURES.index("numbers shared")
NUMBERS_IN_CONFLICT = MEASURES.index("numbers in conflict")
NUMBER_UNMATCHED = MEASURES.index("number unmatched")
ALIAS = MEASURES.index("alias")
FIRST_DIFFER = MEASURES.index("first words differ")
LAST_DIFFER = MEASURES.index("last words differ")
SAME_BEGINNING = MEASURES.index("same beginning")
LENGTH = MEASURES.index("length")
SHORT_WORDS_IN_CONFLICT = MEASURES.index("short words in conflict")
NUMERALS_IN_CONFLICT = MEASURES.index("numerals in conflict")
NUMBER_NEARLY_MATCHED = MEASURES.index("number nearly matched")
SLIP_RECURS = MEASURES.index("slip recurs")
LEAST_UNMATCHED_RECURS = MEASURES.index("least unmatched recurs")
LEAST_TURNS = MEASURES.index("least turns")
WORDS_UNEQUAL = MEASURES.index("words unequal")
LENGTH_RATIO = MEASURES.index("length ratio")
SERIAL_CONFLICT = MEASURES.index("serial conflict")


MOST_WORDS = 96
# Long texts share enough exact words; trying every pair of the others would be quadratic.
MOST_LOOSE_PAIRS = 300
MOST_EDITED = 40
FAR = 4


@inner
def _edits(chars: Ints, a: int, a_end: int, b: int, b_end: int, most: np.int64, reach: Ints) -> int:
    """The edits (a swap of neighbours is one) between two stretches of text; FAR past `most`.

    This is Ukkonen's method: `reach` holds how far each number of edits gets along each diagonal.
    """
    while a < a_end and b < b_end and chars[a] == chars[b]:
        a, b = a + 1, b + 1
    while a < a_end and b < b_end and chars[a_end - 1] == chars[b_end - 1]:
        a_end, b_end = a_end - 1, b_end - 1
    tall, wide = a_end - a, b_end - b
    goal = wide - tall
    if abs(goal) > most or max(tall, wide) >= MOST_EDITED:
        return FAR
    if min(tall, wide) == 0:
        return abs(goal)
    for edits in range(1, int(most) + 1):
        before, spare = reach[edits - 1], int(most) - edits
        for diagonal in range(max(-edits, goal - spare), min(edits, goal + spare) + 1):
            here, end = before[FAR + diagonal], min(tall, wide - diagonal)
            there = b + here + diagonal
            swap = (
                here >= 0
                and here + 1 < end
                and chars[a + here] == chars[there + 1]
                and chars[a + here + 1] == chars[there]
            )
            at = max(here + 1 + swap, before[FAR + diagonal - 1], before[FAR + diagonal + 1] + 1)
            at = min(at, end)
            while at < end and chars[a + at] == chars[b + at + diagonal]:
                at += 1
            if diagonal == goal and at == tall:
                return edits
            reach[edits, FAR + diagonal] = at
    return FAR


@inner
def _related(known: Hashes, one: np.uint64, other: np.uint64, scope: np.uint64) -> bool:
    """Whether the sorted `known` holds this pair, keyed as `matching.aliases` keys it."""
    key = (one + other) ^ (one * other) ^ scope
    low, high = 0, len(known)
    while low < high:
        middle = (low + high) >> 1
        if known[middle] < key:
            low = middle + 1
        else:
            high = middle
    return low < len(known) and known[low] == key


@inner
def _is_quantity(chars: Ints, start: int, length: int) -> bool:
    """Whether a word is a number with a unit, in which another digit is no typo."""
    return bool(48 <= chars[start] <= 57 and chars[start + length - 1] > 57)


@inner
def _likeness(values: Values, one: int, other: int, reach: Ints) -> float:
    """How far one word can stand for another as a typo or a shortening, from 0 to 1."""
    chars, gaps = values.chars, values.gaps
    if gaps[one + 1] - gaps[one] > gaps[other + 1] - gaps[other]:
        one, other = other, one
    a, b = gaps[one] + 1, gaps[other] + 1
    short, long = gaps[one + 1] - a, gaps[other + 1] - b
    numeric = values.word_digits[one] + values.word_digits[other] > 0
    if _is_quantity(chars, a, short) and _is_quantity(chars, b, long):
        return 0.0
    kept = run = longest = 0
    for at in range(b, b + long):
        hit = kept < short and chars[at] == chars[a + kept]
        kept += hit
        run = run + 1 if hit else 0
        longest = max(longest, run)
    begins = chars[a] == chars[b]
    if numeric and longest == short and short >= 4:
        return 0.7
    if not numeric and longest == short and begins:
        return 0.6 if short == 1 else 0.85
    sound = values.word_sound[one]
    sounds_alike = sound > 0 and sound == values.word_sound[other]
    if long - short <= 2 and long >= (5 if numeric else 4):
        edits = _edits(chars, a, a + short, b, b + long, np.int64(2), reach)
        if edits == 1 or (edits == 2 and long >= 7 - sounds_alike and not numeric):
            return 0.35 if numeric else 1 - edits / long
    # Two consonants say little: John and Jane share theirs.
    if sounds_alike and sound >> BITS * (1 + (long < 6)):
        return 0.65
    if not numeric and kept == short and (begins or (longest == short and short >= 4)):
        return 0.55
    return 0.0


@inner
def _spelled(values: Values, word: int, begin: int, end: int, credit: Floats) -> float:
    """Account for a word by a run of the words `begin:end`, joined or by their initials."""
    chars, gaps = values.chars, values.gaps
    start, stop = gaps[word] + 1, gaps[word + 1]
    for first in range(begin, end - 1):
        if chars[gaps[first] + 1] != chars[start] or credit[first - begin] > 0:
            continue
        at, there, last = start, gaps[first] + 1, first
        while at < stop and there < gaps[end]:
            if chars[there] == SPACE:
                last += 1
            elif chars[there] == chars[at]:
                at += 1
            else:
                break
            there += 1
        worth = 0.95
        if at < stop or last == first or chars[there] != SPACE:
            at, worth = start, 0.7
            for last in range(first, end):
                if chars[gaps[last] + 1] == chars[at]:
                    at += 1
                elif gaps[last + 1] - gaps[last] > 4:
                    break
                if at == stop:
                    break
        if at == stop and last > first:
            for other in range(first, last + 1):
                credit[other - begin] = max(credit[other - begin], worth)
            return worth
    return 0.0


@inner
def _align(
    values: Values,
    weights: Weights,
    known: Hashes,
    scope: np.uint64,
    begin: Ints,
    count: Ints,
    credit: Floats,
    reach: Ints,
    out: Floats,
) -> None:
    """Give each word of both sides a credit, from 0 (unaccounted for) to 1 (the same word)."""
    hashes, a, b = values.word_hash, begin[0], begin[1]
    rest_a = rest_b = np.uint64(0)
    product = square_a = square_b = 0.0
    loose_a = loose_b = 0
    for i in range(count[0]):
        for j in range(count[1]):
            if hashes[a + i] == hashes[b + j] and credit[1, j] == 0:
                credit[0, i] = credit[1, j] = 1
                product += weights.word[a + i] * weights.word[b + j]
                break
        square_a += weights.word[a + i] * weights.word[a + i]
        if credit[0, i] == 0:
            rest_a, loose_a = rest_a + hashes[a + i], loose_a + 1
    for j in range(count[1]):
        square_b += weights.word[b + j] * weights.word[b + j]
        if credit[1, j] == 0:
            rest_b, loose_b = rest_b + hashes[b + j], loose_b + 1
    out[COSINE] = product / np.sqrt(square_a * square_b)
    if not 0 < loose_a * loose_b <= MOST_LOOSE_PAIRS:
        return
    if _related(known, rest_a, rest_b, scope):
        out[ALIAS] = 1
        for side in range(2):
            for i in range(count[side]):
                credit[side, i] = max(credit[side, i], 0.85)
        return
    for side in range(2):
        there = begin[1 - side]
        for i in range(count[side]):
            if credit[side, i] == 0:
                end = there + count[1 - side]
                credit[side, i] = _spelled(values, begin[side] + i, there, end, credit[1 - side])
    for i in range(count[0]):
        if credit[0, i] > 0:
            continue
        best, partner = 0.0, 0
        for j in range(count[1]):
            if credit[1, j] == 0:
                likeness = _likeness(values, a + i, b + j, reach)
                if likeness < 0.8 and _related(known, hashes[a + i], hashes[b + j], scope):
                    likeness = 0.85
                if likeness > best:
                    best, partner = likeness, j
        if best > 0:
            credit[0, i] = credit[1, partner] = best


@inner
def _is_numeral(values: Values, word: int) -> bool:
    """Whether a word holds a digit, or is written with the Roman I, V and X alone."""
    if values.word_digits[word]:
        return True
    for char in values.chars[values.gaps[word] + 1 : values.gaps[word + 1]]:
        if char != 105 and char != 118 and char != 120:
            return False
    return True


@inner
def _tell_apart(
    values: Values, weights: Weights, begin: Ints, count: Ints, credit: Floats, out: Floats
) -> None:
    """Describe the words that are not equal, so that a difference can be told from a slip.

    A slip is rare. A difference recurs, takes turns with other words, or is a serial number in a
    frame that is mostly the same.
    """
    frame = 0
    for side in range(2):
        short = numerals = slip = unmatched = turns = unequal = 0.0
        for i in range(count[side]):
            word, worth = begin[side] + i, credit[side, i]
            if worth == 1:
                frame += values.word_digits[word] == 0
                continue
            unequal, turns = unequal + 1, max(turns, weights.turns[word])
            if _is_numeral(values, word):
                numerals = 1.0
                out[NUMBER_NEARLY_MATCHED] = max(out[NUMBER_NEARLY_MATCHED], worth)
            elif values.gaps[word + 1] - values.gaps[word] <= 4 and weights.word[word] > 0.5:
                short = max(short, 1 - worth / 2)
            else:
                frame -= worth == 0
            if worth:
                slip = max(slip, weights.recurs[word])
            else:
                unmatched = max(unmatched, weights.recurs[word])
        _least_and_most(out[SHORT_WORDS_IN_CONFLICT:], side, short)
        _least_and_most(out[NUMERALS_IN_CONFLICT:], side, numerals)
        _least_and_most(out[LEAST_UNMATCHED_RECURS:], side, unmatched)
        _least_and_most(out[LEAST_TURNS:], side, turns)
        out[SLIP_RECURS] = min(out[SLIP_RECURS], slip) if side else slip
        out[WORDS_UNEQUAL] = max(out[WORDS_UNEQUAL], min(unequal, 6.0) / 3)
    serial = out[NUMERALS_IN_CONFLICT] > 0 or out[SHORT_WORDS_IN_CONFLICT] == 1
    out[SERIAL_CONFLICT] = frame > 0 and serial


@inner
def _least_and_most(out: Floats, side: int, found: float) -> None:
    """Keep the lesser of the two sides' findings, and in the next measure the greater."""
    out[0], out[1] = min(out[0], found) if side else found, max(out[1], found)


@inner
def _fetch_ahead(values: Values, weights: Weights, which: Ints, at: int) -> None:
    """Ask for the coming values in two steps; the first gives the addresses for the second."""
    later, soon = which[min(at + 12, len(which) - 1)], which[min(at + 6, len(which) - 1)]
    prefetch(values.value_hash, later)
    prefetch(values.first_word, later)
    prefetch(weights.bounds, later)
    prefetch(values.chars, weights.bounds[soon] + 1)
    prefetch(values.chars, weights.bounds[soon + 1] - 1)
    prefetch(values.gaps, values.first_word[soon])
    prefetch(values.word_hash, values.first_word[soon])
    prefetch(values.word_digits, values.first_word[soon])
    prefetch(values.word_sound, values.first_word[soon])
    prefetch(weights.word, values.first_word[soon])
    prefetch(weights.recurs, values.first_word[soon])
    prefetch(weights.turns, values.first_word[soon])


@inner
def _scaled(information: float) -> float:
    return float(np.log(np.float32(1 + information / 4))) if information else 0.0


@kernel
def _measure(
    values: Values,
    weights: Weights,
    known: Hashes,
    scopes: Hashes,
    left: Ints,
    right: Ints,
    spans: Ints,
    credit: Floats,
    sums: Floats,
    reach: Ints,
    measures: Floats,
) -> None:
    begin, count, chars, gaps = spans[0], spans[1], values.chars, values.gaps
    for pair in range(len(left)):
        _fetch_ahead(values, weights, left, pair)
        _fetch_ahead(values, weights, right, pair)
        out, one, other = measures[pair], left[pair], right[pair]
        if one < 0:
            continue
        equal = values.value_hash[one] == values.value_hash[other]
        for side in range(2):
            value = other if side else one
            begin[side] = values.first_word[value]
            count[side] = min(values.first_word[value + 1] - begin[side], MOST_WORDS)
            for i in range(count[side]):
                credit[side, i] = equal
        a, a_end = gaps[begin[0]] + 1, gaps[values.first_word[one + 1]]
        b, b_end = gaps[begin[1]] + 1, gaps[values.first_word[other + 1]]
        shorter = min(a_end - a, b_end - b)
        same = shorter if equal else 0
        while same < shorter and chars[a + same] == chars[b + same]:
            same += 1
        out[SAME_BEGINNING], out[LENGTH] = same / shorter, np.log(np.float32(shorter)) / 4
        out[LENGTH_RATIO] = shorter / max(a_end - a, b_end - b)
        if equal:
            out[EQUAL] = out[COSINE] = out[FEW_EDITS] = out[SAME_BEGINNING] = 1
        else:
            _align(values, weights, known, scopes[pair], begin, count, credit, reach, out)
            edits = _edits(chars, a, a_end, b, b_end, np.int64(FAR - 1), reach)
            _tell_apart(values, weights, begin, count, credit, out)
            out[ONE_EDIT] = edits == 1
            kept = 1 - edits / max(a_end - a, b_end - b)
            out[FEW_EDITS] = (edits < FAR) * kept * kept
        # Per side: the share and the amount of information accounted for, the amount and the
        # number of words that are not, and the numbers that are and are not.
        for side in range(2):
            total = shared = lost = words = numbers = lost_numbers = 0.0
            for i in range(count[side]):
                word, worth = begin[side] + i, credit[side, i]
                information, numeric = weights.word[word], values.word_digits[word] > 0
                total += information
                shared += information * worth
                lost += information * (worth == 0)
                words += worth == 0
                numbers += information * worth * numeric
                lost_numbers += numeric and worth < 0.5
            sums[side, 0], sums[side, 1], sums[side, 2] = shared / total, shared, lost
            sums[side, 3], sums[side, 4], sums[side, 5] = words, numbers, lost_numbers
        out[SIMILARITY] = np.sqrt(sums[0, 0] * sums[1, 0])
        out[CONTAINMENT] = max(sums[0, 0], sums[1, 0])
        out[SHARED] = _scaled(min(sums[0, 1], sums[1, 1]))
        out[CONFLICT] = _scaled(min(sums[0, 2], sums[1, 2]))
        out[SURPLUS] = _scaled(max(sums[0, 2], sums[1, 2]))
        out[WORDS_IN_CONFLICT] = min(min(sums[0, 3], sums[1, 3]), 3.0) / 2
        out[WORDS_UNMATCHED] = min(max(sums[0, 3], sums[1, 3]), 4.0) / 3
        out[NUMBERS_SHARED] = _scaled(min(sums[0, 4], sums[1, 4]))
        out[NUMBERS_IN_CONFLICT] = min(min(sums[0, 5], sums[1, 5]), 3.0) / 2
        out[NUMBER_UNMATCHED] = sums[0, 5] + sums[1, 5] > 0
        out[FIRST_DIFFER] = credit[0, 0] + credit[1, 0] == 0
        out[LAST_DIFFER] = credit[0, count[0] - 1] + credit[1, count[1] - 1] == 0


def align(
    values: Values,
    weights: Weights,
    known: Hashes,
    scopes: Hashes,
    left: Ints,
    right: Ints,
    measures: Floats,
) -> None:
    """Begin each zeroed row of `measures` with the `MEASURES` of a pair, unless `left` is -1.

    `known` holds the aliases, and `scopes` says which of them apply to each pair.
    """
    spans, credit, sums = np.zeros((2, 2), np.int64), np.zeros((2, MOST_WORDS)), np.zeros((2, 6))
    reach = np.full((FAR, 2 * FAR + 1), -MOST_EDITED)
    reach[0, FAR] = 0
    _measure(values, weights, known, scopes, left, right, spans, credit, sums, reach, measures)
