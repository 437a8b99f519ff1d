"""Compiled loops that settle the cells of proposed entities in which the chooser's answer is plain.

They only save time: a test checks that the chooser gives the same values without them.
"""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from resolver.canonical.choosing.shortening import TEXTUAL, rare_shares
from resolver.canonical.rules import Rules
from resolver.core.arrays import Bools, Floats, Ints, offsets
from resolver.core.compiled import inner, kernel
from resolver.core.kinds import Kind
from resolver.matching.comparing.encoding import Encoded
from resolver.matching.comparing.values import SPACE, Hashes
from resolver.settings import Rule
from resolver.tables.texts import TYPE


class ValueFacts(NamedTuple):
    """What choosing needs to know, as arrays that compiled loops can read."""

    voted: Bools
    """Per column, whether the most frequent value wins."""
    by_majority: Bools
    """Per column, whether a value that most records hold wins, and two level values tie."""
    textual: Bools
    """Per column. The arrays below are per value."""
    partial: Bools
    rarity: Floats
    length: Ints
    words: Ints
    characters: Hashes
    """A bit for each character, other than the space. Characters may share a bit."""


def facts_of(table: Encoded, rules: Rules) -> ValueFacts:
    own, values = [rules[it.name] for it in table.profiles], table.values
    voted = np.array([it.rule is Rule.VOTE or it.combines for it in own], bool)
    # Under costs that are a metric, a majority is the centroid.
    metric = [it.costs.insert == it.costs.delete and not it.costs.copy for it in own]
    centroid = np.array([it.rule is Rule.CENTROID for it in own], bool) & np.array(metric, bool)

    words, partial = values.word_counts.astype(np.int32), np.zeros(len(table.texts), bool)
    initials = np.flatnonzero(np.diff(values.gaps) == 2)
    partial[np.searchsorted(values.first_word, initials, "right") - 1] = True
    rarity = np.empty(len(table.texts), np.float32)
    starts = offsets(np.bincount(table.column, minlength=len(own)))
    for profile, rule, at in zip(table.profiles, own, map(slice, starts, starts[1:]), strict=True):
        if profile.kind is Kind.DATE:
            partial[at] = words[at] < 3
        # A weak 1 January is normalised to its year, but is a full date and is not completed.
        partial[at] &= rule.completes and not profile.weak_new_year
        common = rules.common_words.get(profile.name, "")
        rarity[at] = rare_shares(pa.array(table.texts[at], TYPE), common)
    characters = np.zeros(len(table.texts), np.uint64)
    _mark_characters(values.chars, values.bounds, characters)
    textual = np.array([it.kind in TEXTUAL for it in table.profiles], bool)
    length = np.diff(values.bounds).astype(np.int32)
    return ValueFacts(voted, voted | centroid, textual, partial, rarity, length, words, characters)


@kernel
def _mark_characters(chars: NDArray[np.uint32], bounds: Ints, characters: Hashes) -> None:
    for value in range(len(characters)):
        for at in range(bounds[value], bounds[value + 1]):
            if chars[at] != SPACE:
                characters[value] |= np.uint64(1) << np.uint64(chars[at] & 63)


@kernel
def count_held(codes: Ints, starts: Ints, held: Ints, support: Floats) -> None:
    """Per cell, how many records of its group hold its value; and per row, the sum of those."""
    for group in range(len(starts) - 1):
        for row in range(starts[group], starts[group + 1]):
            for other in range(starts[group], starts[group + 1]):
                for column in range(codes.shape[1]):
                    held[row, column] += 0 <= codes[row, column] == codes[other, column]
            for column in range(codes.shape[1]):
                support[row] += held[row, column]


@inner
def _may_shorten(facts: ValueFacts, one: int, other: int) -> bool:
    """False if `one` surely is no shortening of `other`."""
    lacking = facts.length[other] - facts.words[other] - facts.length[one] + facts.words[one]
    return bool(lacking > 1 and not facts.characters[one] & ~facts.characters[other])


@inner
def _precedes(
    facts: ValueFacts, one: int, other: int, support: float, rival_support: float
) -> bool:
    """The chooser's keys for two equally frequent values, neither of which shortens the other."""
    if facts.rarity[one] != facts.rarity[other]:
        return bool(facts.rarity[one] < facts.rarity[other])
    if support != rival_support:
        return support > rival_support
    longer = facts.length[one] - facts.length[other]
    return bool(longer > 0 or (longer == 0 and one < other))


@kernel
def settle(
    codes: Ints,
    starts: Ints,
    held: Ints,
    support: Floats,
    facts: ValueFacts,
    chosen: Ints,
    open_cells: Bools,
) -> None:
    """Choose where one value has most votes or two are level. Mark the other cells as open."""
    for group in range(len(chosen)):
        for column in range(codes.shape[1]):
            best, total, level = -1, 0, 0
            for row in range(starts[group], starts[group + 1]):
                if codes[row, column] < 0:
                    continue
                total += 1
                if best < 0 or held[row, column] > held[best, column]:
                    best, level = row, 0
                level += held[row, column] == held[best, column]
            if best < 0:
                continue
            most = held[best, column]
            plain = level == most and (2 * most > total or facts.voted[column])
            if level == total == 2 * most:
                plain = True
                for row in range(starts[group], starts[group + 1]):
                    one, other = codes[row, column], codes[best, column]
                    if one < 0:
                        continue
                    if facts.textual[column] and (
                        _may_shorten(facts, one, other) or _may_shorten(facts, other, one)
                    ):
                        plain = False
                    if _precedes(facts, one, other, support[row], support[best]):
                        best = row
            chosen[group, column] = value = codes[best, column]
            plain = plain and facts.by_majority[column] and not facts.partial[value]
            open_cells[group, column] = most < total and not plain
