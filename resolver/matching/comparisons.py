"""Pairs of records compared column by column and as wholes. No measure names a column."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from resolver.arrays import Bools, Floats, Ints
from resolver.matching import alignment, trigrams
from resolver.matching.aliases import given_names, scopes
from resolver.matching.encoding import Encoded
from resolver.matching.frequencies import Weights
from resolver.matching.values import Hashes
from resolver.tables.kinds import Kind

CELL = (
    *alignment.MEASURES,
    "both filled",
    "rarity if equal",
    "rarity",
    "near in ratio",
    "near in difference",
    "numbers differ",
    "least found anywhere",
    "most found anywhere",
)
BOTH, RARITY_IF_EQUAL, RARITY, NEAR_IN_RATIO, NEAR_IN_DIFFERENCE, NUMBERS_DIFFER = range(19, 25)
LEAST_FOUND, MOST_FOUND = range(25, 27)
WHOLE = ("cosine", *(f"{how} {name}" for how in ("least", "most") for name in trigrams.SIDE))
LEVELS = ("equal", "one edit", "compatible", "mostly alike", "partly alike", "unlike")
# How many cells to compare in one go: enough to hide the overhead, few enough to stay in cache.
CELLS_PER_CHUNK = 40_000


@dataclass(frozen=True, eq=False)
class Comparisons:
    """One row of `cells` for each pair and column that either record fills, pair after pair."""

    pair: Ints
    column: Ints
    cells: Floats
    whole: Floats
    level: Ints
    """Each cell's place in `LEVELS`; one past the last where a side is blank."""
    shared: Floats
    """The information that each cell's two values have in common, in nats."""

    def __len__(self) -> int:
        return len(self.whole)

    @property
    def both(self) -> Bools:
        """Which cells both records fill."""
        return self.level < len(LEVELS)

    def grid(self, measure: int, columns: int) -> Floats:
        """One measure by pair and column; NaN unless both records fill the column."""
        grid = np.full((len(self), columns), np.nan, dtype=np.float32)
        grid[self.pair, self.column] = np.where(self.both, self.cells[:, measure], np.nan)
        return grid


@dataclass(frozen=True, eq=False)
class Comparer:
    """Compares records made of one table's values, whether real or canonical."""

    table: Encoded
    weights: Weights
    aliases: Hashes

    def chunks(self, count: int) -> list[slice]:
        """Cut this many pairs into chunks of bounded size; no pairs make one empty chunk."""
        step = CELLS_PER_CHUNK // max(len(self.table.profiles), 4)
        return [slice(start, start + step) for start in range(0, max(count, 1), step)]

    def compare(self, left: Ints, right: Ints, codes: Ints | None = None) -> Comparisons:
        """Compare these rows of `codes`, by default the table's own records."""
        codes = self.table.codes if codes is None else codes
        cosine, found, sides = trigrams.coverage(
            self.table.values, self.weights, codes, left, right
        )
        ours, theirs = codes[left], codes[right]
        high, low = np.maximum(ours, theirs), np.minimum(ours, theirs)
        filled = np.flatnonzero(high >= 0)
        pair, column = np.divmod(filled, max(codes.shape[1], 1))
        span = len(self.table.texts) + 1
        which, keys = pd.factorize(high.ravel()[filled] * np.int64(span) + low.ravel()[filled] + 1)
        distinct = self._values(keys // span, keys % span - 1)
        cells = distinct.take(which, axis=0)
        cells[:, LEAST_FOUND] = np.minimum(found[:, 0], found[:, 1]).ravel()[filled]
        cells[:, MOST_FOUND] = np.maximum(found[:, 0], found[:, 1]).ravel()[filled]
        sides[:, :, : trigrams.COVERED] = np.log1p(sides[:, :, : trigrams.COVERED] / 4)
        least, most = np.minimum(sides[:, 0], sides[:, 1]), np.maximum(sides[:, 0], sides[:, 1])
        whole = np.hstack([cosine[:, None], least, most])
        level, shared = _levels(distinct)[which], _shared(distinct)[which]
        return Comparisons(pair, column, cells, whole, level, shared)

    def _values(self, high: Ints, low: Ints) -> Floats:
        """The measures of distinct pairs of values; `low` is -1 for a blank."""
        table, rarity = self.table, self.weights.value / 8
        cells = np.zeros((len(high), len(CELL)), dtype=np.float32)
        cells[:, RARITY] = rarity[high]
        both = np.flatnonzero(low >= 0)
        high, low = high[both], low[both]
        scope = scopes(len(table.profiles))[table.column[high]]
        measures = alignment.align(table.values, self.weights, self.aliases, scope, low, high)
        other_name = self._other_given_name(high, low, measures)
        measures[other_name, alignment.FEW_EDITS] = 0
        measures[other_name, alignment.SAME_BEGINNING] = 0
        cells[both, : len(alignment.MEASURES)] = measures
        cells[both, BOTH] = 1
        cells[both, RARITY] = np.minimum(rarity[high], rarity[low])
        cells[:, RARITY_IF_EQUAL] = cells[:, RARITY] * cells[:, alignment.EQUAL]
        one, other = table.number[high], table.number[low]
        known = ~np.isnan(one + other)
        both, one, other = both[known], one[known], other[known]
        gap = np.abs(one - other)
        cells[both, NEAR_IN_RATIO] = 1 / (1 + 10 * gap / (np.abs(one) + np.abs(other) + 1e-9))
        cells[both, NEAR_IN_DIFFERENCE] = 1 / (1 + gap / 2)
        cells[both, NUMBERS_DIFFER] = gap > 0
        return cells

    def _other_given_name(self, high: Ints, low: Ints, measures: Floats) -> Ints:
        """Which pairs begin with two unrelated given names: Jack is no misspelling of James."""
        table, words = self.table, self.table.values
        given = [it.kind is Kind.NAME and it.name_part != "family" for it in table.profiles]
        differ = (measures[:, alignment.FIRST_DIFFER] > 0) & (measures[:, alignment.ONE_EDIT] == 0)
        which = np.flatnonzero(differ & np.array(given, dtype=bool)[table.column[high]])
        first = words.word_hash[words.first_word[np.stack([high[which], low[which]])]]
        return np.asarray(which[np.isin(first, given_names()).all(axis=0)])


def _levels(cells: Floats) -> Ints:
    edits = cells[:, alignment.FEW_EDITS]
    alike = np.maximum(cells[:, alignment.SIMILARITY], edits)
    tests = [
        cells[:, BOTH] == 0,
        cells[:, alignment.EQUAL] > 0,
        (cells[:, alignment.ONE_EDIT] > 0) & (edits > 0),
        cells[:, alignment.CONFLICT] == 0,
        alike >= 0.55,
        alike >= 0.2,
    ]
    return np.select(tests, [len(LEVELS), 0, 1, 2, 3, 4], 5)


def _shared(cells: Floats) -> Floats:
    words = 4 * np.expm1(cells[:, alignment.SHARED])
    nearly = np.maximum(cells[:, alignment.EQUAL], 0.7 * cells[:, alignment.FEW_EDITS])
    return np.asarray(np.maximum(words, 8 * nearly * cells[:, RARITY]))
