"""Find the columns that describe a row and not its entity: remarks, random keys and timestamps.

Such a column agrees no more in records that are alike in another column than in random ones. So
does the date of a flight, which must stay. The difference is in the rest of the table: duplicates
vary in spelling, and categories do not. So a column is set aside only if another one names things.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from resolver.core.arrays import Bools, Floats, Ints, scramble, stable_order
from resolver.core.kinds import Kind
from resolver.matching.comparing.encoding import Encoded
from resolver.matching.comparing.sketches import overlaps
from resolver.tables.profiling.guessing import header_hint

REASON = "It says nothing about identity: it agrees no more in like records than in any others."
SAMPLED_VALUES, LIKE_PAIRS = 4000, 500
# A rare value is a variant of its alphabetical neighbour if they share this much of their trigrams.
# A column names things if it has a variant for this share of its rows.
VARIANT, LEAST_VARIANTS = 0.45, 0.01
# People's names need no variants. In fewer rows than this, a town can look like a random key.
LEAST_PEOPLE = 20
# How far above chance a column may agree and still be unrelated: in likeness, and in errors.
MOST_LIFT, MOST_ERRORS = 0.02, 4.5
STOCK_WORDS, PROSE_WORDS = 3, 8
# An entity has no more dates than this that no other column bears on.
MOST_DATES = 3
_WORDED = (Kind.NAME, Kind.ORGANISATION, Kind.ADDRESS, Kind.TEXT, Kind.CATEGORY, Kind.LIST)
_NAMING = ("thing", "name", "person", "given", "family", "organisation", "address")


@dataclass(frozen=True)
class _Column:
    """What one column's own values show."""

    is_date: bool
    is_remark: bool
    """Whether it is free text by its header or its length."""
    is_suspect: bool
    names_things: bool
    is_varied: bool

    @staticmethod
    def of(table: Encoded, column: int, uses: Floats) -> "_Column":
        profile, values = (
            table.profiles[column],
            np.flatnonzero((table.column == column) & (uses > 0)),
        )
        if len(values) < 2:
            return _Column(False, False, False, False, False)
        rows, hint = uses[values].sum(), header_hint(profile.name)
        step = slice(None, None, -(-len(values) // SAMPLED_VALUES))
        one, other = values[:-1][step], values[1:][step]
        first_word, bounds = table.values.first_word, table.values.gaps
        words = np.average(first_word[one + 1] - first_word[one], weights=uses[one])
        lengths = bounds[first_word[one + 1]] - bounds[first_word[one]]
        variants = (overlaps(table.values, one, other) >= VARIANT) & (
            np.minimum(uses[one], uses[other]) <= uses[values].min()
        )
        worded, is_date = profile.kind in _WORDED, profile.kind is Kind.DATE
        key = len(values) > 0.9 * rows and words == 1 and np.ptp(lengths) == 0
        key = key and table.values.word_digits[first_word[one]].mean() < (lengths[0] - 1) / 2
        stock = worded and words >= STOCK_WORDS and 20 * len(values) <= rows
        varies = variants.mean() * len(values) >= LEAST_VARIANTS * rows and not key
        prose = worded and words >= PROSE_WORDS and not varies and hint not in _NAMING
        remark = hint == "remark" or prose
        people = profile.kind is Kind.NAME and rows >= LEAST_PEOPLE
        names = worded and (varies or people) and not remark
        return _Column(
            is_date,
            remark,
            remark
            or key
            or (is_date and words > 3)
            or (stock and not names and hint not in _NAMING),
            names,
            worded and not (remark or key) and 2 * len(values) > rows,
        )


def unrelated_columns(table: Encoded, chosen: Sequence[str]) -> list[str]:
    """The names of the columns to set aside, other than those that the user has `chosen`."""
    uses, names = table.count_values(), [it.name for it in table.profiles]
    columns = [_Column.of(table, at, uses) for at in range(len(names))]
    many_dates = sum(it.is_date for it in columns) > MOST_DATES
    suspect = [it.is_suspect or (it.is_date and many_dates) for it in columns]
    named = any(it.names_things for it in columns)
    titled = any(it.is_varied for it in columns)
    found = np.array(suspect, dtype=bool) & ~np.isin(names, chosen)
    found &= np.array([named or (titled and it.is_remark) for it in columns], dtype=bool)
    for column in np.flatnonzero(~np.array(suspect, dtype=bool)) if found.any() else ():
        found[found] = ~_related(
            table, _like_pairs(table, int(column), uses), np.flatnonzero(found)
        )
    return [names[it] for it in np.flatnonzero(found)]


def _like_pairs(table: Encoded, column: int, uses: Floats) -> Ints:
    """Two rows of records that share one of this column's rarest values, or have similar ones."""
    codes = table.codes[:, column]
    # The rows are shuffled, since neighbours are alike in whatever column the table is sorted by.
    rows = np.argsort(scramble(np.arange(len(codes))))
    order = rows[stable_order(codes[rows] + 1)][np.count_nonzero(codes < 0) :]
    step = slice(None, None, max(len(order) // (10 * SAMPLED_VALUES), 1))
    pairs = np.stack([order[:-1][step], order[1:][step]])
    one, other = codes[pairs]
    likeness = overlaps(table.values, one, other) - np.log(np.maximum(uses[one], uses[other])) / 10
    return pairs[:, np.argsort(-likeness, kind="stable")[: min(LIKE_PAIRS, len(order) // 4 + 4)]]


def _related(table: Encoded, like: Ints, columns: Ints) -> Bools:
    """Which of these columns agree more in these pairs than when the pairs are dealt afresh."""
    one, other = table.codes[like][:, :, columns]
    dealt = [np.argsort(scramble(np.arange(len(one)) + 7919 * it)) for it in range(3)]
    related = np.zeros(len(columns), dtype=bool)
    for at, (ours, theirs) in enumerate(zip(one.T, other.T, strict=True)):
        # A pair that the deal leaves together is no random pair.
        random = [
            _likeness(table, ours[it != np.arange(len(it))], theirs[it[it != np.arange(len(it))]])
            for it in dealt
        ]
        alike, chance = _likeness(table, ours, theirs), np.concatenate(random)
        if alike.sum() > 1 and len(chance):  # One pair can agree by chance.
            error = np.sqrt((chance.var() + 1e-3) * (1 / len(alike) + 1 / len(chance)))
            related[at] = alike.mean() - chance.mean() > max(MOST_LIFT, MOST_ERRORS * error)
    return related


def _likeness(table: Encoded, left: Ints, right: Ints) -> Floats:
    filled = np.minimum(left, right) >= 0
    left, right = left[filled], right[filled]
    # Any two dates share digits, so only those within a day of each other agree.
    is_date = np.array([it.kind is Kind.DATE for it in table.profiles])[table.column[left]]
    near = (left == right) | (np.abs(table.number[left] - table.number[right]) < 1)
    return np.where(is_date, near, np.square(overlaps(table.values, left, right)))
