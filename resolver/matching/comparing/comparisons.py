"""Pairs of records compared column by column and as wholes. No measure names a column."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from resolver.core.arrays import Bools, Floats, Ints
from resolver.core.compiled import inner, kernel, prefetch
from resolver.core.kinds import Kind
from resolver.matching.comparing import alignment, sequences, trigrams
from resolver.matching.comparing.aliases import are_given_names, scopes
from resolver.matching.comparing.encoding import Encoded
from resolver.matching.comparing.measures import MEASURES, POWERS, NumberPairs
from resolver.matching.comparing.values import Hashes, Weights

CELL = (
    *alignment.MEASURES,
    *sequences.MEASURES,
    "both filled",
    "rarity if equal",
    "rarity",
    "both values recur",
    "least rows",
    "most rows",
    *MEASURES,
    "least found anywhere",
    "most found anywhere",
)
IN_ORDER = CELL.index(sequences.MEASURES[0])
ABBREVIATES = CELL.index("abbreviates")
BOTH = CELL.index("both filled")
RARITY_IF_EQUAL = CELL.index("rarity if equal")
RARITY = CELL.index("rarity")
BOTH_RECUR = CELL.index("both values recur")
LEAST_ROWS = CELL.index("least rows")
MOST_ROWS = CELL.index("most rows")
NEAR_IN_RATIO = CELL.index("near in ratio")
NEAR_IN_DAYS = CELL.index("near in days")
NEARER = CELL.index("nearer than chance")
LEAST_FOUND = CELL.index("least found anywhere")
MOST_FOUND = CELL.index("most found anywhere")
WHOLE = ("cosine", *(f"{how} {name}" for how in ("least", "most") for name in trigrams.SIDE))
LEVELS = ("equal", "one edit", "compatible", "serial", "mostly alike", "partly alike", "unlike")
SAME, SLIP, COMPATIBLE, SERIAL, MOSTLY_ALIKE, PARTLY_ALIKE, UNLIKE = range(len(LEVELS))
BLANK = len(LEVELS)
_ALIKE_AS_TEXT = [
    *range(alignment.ONE_EDIT, alignment.SHARED + 1),
    alignment.NUMBERS_SHARED,
    alignment.NUMBER_NEARLY_MATCHED,
    *range(IN_ORDER, BOTH),
]
# How many cells to compare in one go: enough to hide the overhead, few enough to stay in cache.
CELLS_PER_CHUNK = 20_000


@dataclass(frozen=True, eq=False)
class Comparisons:
    """One row of `cells` for each pair and column that either record fills, pair after pair."""

    pair: Ints
    column: Ints
    cells: Floats
    whole: Floats
    level: Ints
    """Each cell's place in `LEVELS`; `BLANK` where a side is blank."""
    shared: Floats
    """The information that each cell's two values have in common, in nats."""

    def __len__(self) -> int:
        return len(self.whole)

    @property
    def both(self) -> Bools:
        """Which cells both records fill."""
        return self.level < BLANK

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

    def in_chunks(
        self, left: Ints, right: Ints, codes: Ints | None = None
    ) -> Iterator[Comparisons]:
        """`compare` for any number of pairs; no pairs make one empty chunk."""
        step = CELLS_PER_CHUNK // max(len(self.table.profiles), 4)
        for start in range(0, max(len(left), 1), step):
            yield self.compare(left[start : start + step], right[start : start + step], codes)

    def compare(self, left: Ints, right: Ints, codes: Ints | None = None) -> Comparisons:
        """Compare these rows of `codes`, by default the table's own records."""
        table, weights = self.table, self.weights
        codes = table.codes if codes is None else codes
        ours, theirs = codes[left], codes[right]
        if table.spellings is not None:
            ours, theirs = table.spellings.closest(table.values, ours, theirs)
            left, right, codes = row_by_row(ours, theirs)
        cosine, found, sides = trigrams.coverage(table.values, weights, codes, left, right)
        pair, column, which, (low, high, own) = _cells(ours, theirs)
        distinct = np.zeros((len(low), len(CELL)), dtype=np.float32)
        scope = scopes(len(table.profiles))[own]
        alignment.align(table.values, weights, self.aliases, scope, low, high, distinct)
        distinct[:, IN_ORDER:BOTH] = sequences.in_order(table.values, low, high)
        self._tell_given_names_apart(low, high, own, distinct)
        self._measure_numbers(low, high, own, distinct)
        level, shared = np.empty(len(low), dtype=np.int64), np.empty(len(low), dtype=np.float32)
        _complete(weights, low, high, NEARER, distinct, level, shared)
        cells = np.empty((len(pair), len(CELL)), dtype=np.float32)
        _spread(distinct, found, pair, column, which, LEAST_FOUND, cells)
        self._drop_far_house_numbers(pair, column, level[which], cells)
        scaled = np.log1p(sides / 4)
        scaled[:, :, trigrams.COVERED] = sides[:, :, trigrams.COVERED]
        whole = np.hstack([cosine[:, None], np.minimum(*scaled), np.maximum(*scaled)])
        return Comparisons(pair, column, cells, whole, level[which], shared[which])

    def grids(self, measures: tuple[int, ...], left: Ints, right: Ints) -> Floats:
        """`Comparisons.grid` of each measure, for two matrices of values, row by row."""
        parts = self.in_chunks(*row_by_row(left, right))
        return np.hstack([[part.grid(it, left.shape[1]) for it in measures] for part in parts])

    def _measure_numbers(self, low: Ints, high: Ints, column: Ints, cells: Floats) -> None:
        if not len(low):
            return
        one, other = self.table.number[low], self.table.number[high]
        which = np.flatnonzero((low >= 0) & ~np.isnan(one + other))
        is_date = np.array([it.kind is Kind.DATE for it in self.table.profiles])[column[which]]
        pairs = NumberPairs(one[which], other[which], is_date, self.weights.spread[column[which]])
        for name, measure in MEASURES.items():
            cells[which, CELL.index(name)] = measure(pairs)
        # Any two dates or short numbers are a few edits apart.
        cells[which, alignment.FEW_EDITS] *= (
            cells[which, alignment.EQUAL] + cells[which, alignment.ONE_EDIT]
        )
        # A sign is no typing error: a refund is as unlike its charge as any other amount is.
        opposite = which[(pairs.one * pairs.other < 0) & ~is_date]
        cells[opposite[:, None], _ALIKE_AS_TEXT], cells[opposite, alignment.CONFLICT] = 0, 1

    def _drop_far_house_numbers(self, pair: Ints, column: Ints, level: Ints, cells: Floats) -> None:
        """Another house number marks a neighbour, but in another town only another address."""
        kinds = np.array([it.kind for it in self.table.profiles], dtype=object)
        is_address = kinds == Kind.ADDRESS
        if is_address.any():
            places = (is_address | (kinds == Kind.CATEGORY) | (kinds == Kind.TEXT))[column]
            far = np.bincount(pair, places & (level == UNLIKE)) > 0
            cells[far[pair] & is_address[column], alignment.SERIAL_CONFLICT] = 0

    def _tell_given_names_apart(self, low: Ints, high: Ints, column: Ints, cells: Floats) -> None:
        """Two unrelated given names are not alike: Jack is no misspelling of James."""
        words, profiles = self.table.values, self.table.profiles
        given = [it.kind is Kind.NAME and it.name_part != "family" for it in profiles]
        which = np.flatnonzero(np.array(given, dtype=bool)[column])
        which = which[cells[which, alignment.FIRST_DIFFER] > cells[which, alignment.ONE_EDIT]]
        first = words.word_hash[words.first_word[np.stack([high[which], low[which]])]]
        which = which[are_given_names(first).all(axis=0)]
        cells[which, alignment.FEW_EDITS] = cells[which, alignment.SAME_BEGINNING] = 0


def row_by_row(left: Ints, right: Ints) -> tuple[Ints, Ints, Ints]:
    """Two matrices of values as pairs of rows, and the one matrix that those rows are in."""
    rows = np.arange(len(left))
    return rows, rows + len(rows), np.vstack([left, right])


def _cells(ours: Ints, theirs: Ints) -> tuple[Ints, Ints, Ints, Ints]:
    """Each cell's pair, column and place among the distinct (low value, high value, column)."""
    cells, distinct = np.empty((2, 3, ours.size), dtype=np.int64)
    seen = np.full(1 << ours.size.bit_length(), -1, dtype=np.int32)
    count, kinds = _list_cells(
        ours.astype(np.int32), theirs.astype(np.int32), seen, cells, distinct
    )
    pair, column, which = cells[:, :count]
    return pair, column, which, distinct[:, :kinds]


@kernel
def _list_cells(
    ours: Ints, theirs: Ints, seen: Ints, cells: Ints, distinct: Ints
) -> tuple[int, int]:
    count = kinds = 0
    for pair in range(len(ours)):
        for column in range(ours.shape[1]):
            one, other = ours[pair, column], theirs[pair, column]
            low, high = min(one, other), max(one, other)
            if high < 0:
                continue
            # `seen` forgets a pair of values when another takes its slot, which costs only time.
            slot = ((low * 998244353 + high) * 0x2545F4914F6CDD1D >> 32) & (len(seen) - 1)
            which = seen[slot]
            if which < 0 or distinct[0, which] != low or distinct[1, which] != high:
                distinct[0, kinds], distinct[1, kinds], distinct[2, kinds] = low, high, column
                seen[slot] = which = kinds
                kinds += 1
            cells[0, count], cells[1, count], cells[2, count] = pair, column, which
            count += 1
    return count, kinds


@kernel
def _spread(
    distinct: Floats, found: Floats, pair: Ints, column: Ints, which: Ints, end: int, cells: Floats
) -> None:
    """`end` is passed in because a new measure moves it, and a cached kernel would not notice."""
    for at in range(len(cells)):
        cell, measures = cells[at], distinct[which[at]]
        for measure in range(end):
            cell[measure] = measures[measure]
        one, other = found[0, pair[at], column[at]], found[1, pair[at], column[at]]
        cell[end], cell[end + 1] = min(one, other), max(one, other)


@inner
def _level(cell: Floats, nearness: float) -> int:
    alike = max(cell[alignment.SIMILARITY], cell[alignment.FEW_EDITS], nearness)
    if cell[alignment.EQUAL]:
        return SAME
    if cell[alignment.SERIAL_CONFLICT] and alike >= 0.4 and cell[alignment.WORDS_UNEQUAL] < 0.9:
        return SERIAL
    if (cell[alignment.ONE_EDIT] and cell[alignment.FEW_EDITS]) or cell[ABBREVIATES]:
        return SLIP
    if not cell[alignment.CONFLICT] or nearness >= 0.8:
        return COMPATIBLE
    return MOSTLY_ALIKE if alike >= 0.55 else PARTLY_ALIKE if alike >= 0.2 else UNLIKE


@kernel
def _complete(
    weights: Weights, low: Ints, high: Ints, nearer: int, cells: Floats, level: Ints, shared: Floats
) -> None:
    """Add each pair of values' counts, level and shared information; `low` is -1 for a blank."""
    rarity, recurs, rows = weights.value, weights.value_recurs, weights.value_rows
    for at in range(len(low)):
        for side in (low, high):
            for counts in (rarity, recurs, rows):
                prefetch(counts, side[min(at + 12, len(low) - 1)])
        cell, one, other = cells[at], low[at], high[at]
        cell[RARITY], level[at], shared[at] = rarity[other] / 8, BLANK, 0
        if one < 0:
            continue
        equal = cell[alignment.EQUAL]
        cell[BOTH], cell[RARITY] = 1, min(cell[RARITY], rarity[one] / 8)
        cell[RARITY_IF_EQUAL] = cell[RARITY] * equal
        cell[BOTH_RECUR] = min(recurs[one], recurs[other]) * (1 - equal)
        cell[LEAST_ROWS] = min(rows[one], rows[other]) * (1 - equal)
        cell[MOST_ROWS] = max(rows[one], rows[other]) * (1 - equal)
        level[at] = _level(cell, cell[nearer])
        # The words of a value that several entities have say no more than the value does.
        by_words = 4 * (np.exp(cell[alignment.SHARED]) - 1) * (1 - min(recurs[one], recurs[other]))
        nearly = max(equal, 0.7 * cell[alignment.FEW_EDITS])
        by_nearness = min(cell[nearer] * POWERS * np.log(10), 8 * cell[RARITY])
        shared[at] = max(by_words, 8 * nearly * cell[RARITY], by_nearness)
