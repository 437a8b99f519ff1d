"""A table's agreement rates: how often each column agrees among matches, near misses and
random pairs. The first and the last are Fellegi and Sunter's m and u probabilities.

They are how the same disagreement comes to count for much in one table and for little in another.
Matches are guessed in two ways, neither of which uses a fitted weight: by the cosine of whole
records, and for each column by what all the other columns share.
"""

from dataclasses import dataclass, field

import numpy as np
from scipy.special import expit

from resolver.core.arrays import Bools, Floats, Ints
from resolver.core.compiled import kernel
from resolver.matching.comparing.alignment import CONFLICT, COSINE, EQUAL, SIMILARITY
from resolver.matching.comparing.comparisons import (
    BLANK,
    COMPATIBLE,
    LEAST_ROWS,
    LEVELS,
    MOST_ROWS,
    PARTLY_ALIKE,
    SAME,
    SERIAL,
    Comparisons,
)
from resolver.matching.comparing.encoding import Encoded
from resolver.matching.estimating.contrast import Contrast

# Listed here, not taken from `Kind`: the pretrained weights depend on the order.
KINDS = "name organisation address date number code phone email category list text".split()  # noqa: SIM905
# What to expect of each level before the table has said anything, worth this many pairs.
AMONG_MATCHES = 6 * np.array([0.62, 0.1, 0.12, 0.01, 0.06, 0.04, 0.05])
AMONG_NEAR_MISSES = 6 * np.array([0.2, 0.04, 0.06, 0.04, 0.06, 0.2, 0.4])
AMONG_RANDOM_PAIRS = 2 * np.array([0.01, 0.01, 0.02, 0.01, 0.03, 0.12, 0.8])
# How much each level in another column, and last a blank, speaks against a match.
DOUBT = np.array([0, 0.2, 0.1, 2, 2, 3, 3, 0.7])
# A match shares this many nats more than it takes to pick one record of the table.
BEYOND_CHANCE = 2
POOLED = [EQUAL, COSINE, CONFLICT]
# The logs that `AgreementRates.odds` holds for each level of agreement in each column.
FACTS = (
    "matches against random pairs",
    "matches against near misses",
    "share of matches",
    "share of pairs that agree in all else",
)
IF_ALL_ELSE_AGREES = FACTS.index("share of pairs that agree in all else")


@dataclass(frozen=True, eq=False)
class Inputs:
    """What the evidence network reads: cells, what the table says about them, and whole pairs."""

    pair: Ints
    column: Ints
    level: Ints
    cells: Floats
    odds: Floats
    """What each level of agreement means in each column."""
    columns: Floats
    """A description of each column."""
    whole: Floats


@dataclass(frozen=True, eq=False)
class AgreementRates:
    """What the evidence network is told about the table."""

    columns: Floats
    """A description of each column."""
    odds: Floats
    """The `FACTS`, by column and level."""
    independence: Floats
    """For each column, 1 if it repeats no other, 1/2 if it repeats one, and so on."""
    importance: Floats
    """How well each column tells matches from near misses."""
    groups: Ints
    """Each column's kind, as a position in `KINDS`; one past the last for a family name."""
    table: Floats
    """`log(distinct records) / 6 - 1`, and `is_linking`."""
    contrast: Contrast = field(default_factory=Contrast.none)

    @property
    def is_linking(self) -> bool:
        """Whether some source lists each entity once."""
        return bool(self.table[1])

    def summary(self, compared: Comparisons) -> Floats:
        """For each pair, the figures of `SCORE` from its surprise on.

        The surprise is how unlike this table's matches its outright disagreements are.
        """
        filled = np.flatnonzero(compared.both)
        pair, column, level = compared.pair[filled], compared.column[filled], compared.level[filled]
        # A disagreement is as common as it and all greater ones are together.
        shares = np.exp(3 * self.odds[:, SERIAL:BLANK, IF_ALL_ELSE_AGREES])
        surprises = np.zeros(self.odds.shape[:2])
        surprises[:, SERIAL:BLANK] = -np.log(np.cumsum(shares[:, ::-1], axis=1)[:, ::-1]) / 3
        surprises *= self.independence[:, None]
        surprise = np.bincount(pair, surprises[column, level], len(compared))
        pooled = self.pooled(pair, column, compared.cells[filled[:, None], POOLED], len(compared))
        own = self.independence[column]
        shared = np.bincount(pair, own * compared.shared[filled], len(compared)) - 6 * (
            self.table[0] + 1
        )
        weight = np.bincount(pair, 3 * own * self.odds[column, level, 0], len(compared))
        # In a table of one column, the counts of two spellings are all the context that there is.
        rows = np.zeros((len(compared), 2))
        if len(self.columns) == 1:
            rows[pair] = compared.cells[filled[:, None], [LEAST_ROWS, MOST_ROWS]]
        table = np.tile([self.table[0], *self.contrast.overlap], (len(compared), 1))
        figures = [surprise, pooled, shared, weight, rows, self.contrast(compared), table]
        return np.column_stack(figures).astype(np.float32)

    def pooled(self, pair: Ints, column: Ints, values: Floats | Bools, count: int) -> Floats:
        """Average the rows of `values` for each of `count` pairs, by their columns' importance."""
        weight = self.importance[column]
        sums = [np.bincount(pair, weight * it, count) for it in values.T]
        return np.asarray((sums / (np.bincount(pair, weight, count) + 1e-6)).T)

    def inputs(self, compared: Comparisons) -> Inputs:
        """The network's view of these comparisons."""
        pair, column, level, count = compared.pair, compared.column, compared.level, len(compared)
        sums = np.zeros((count, self.odds.shape[2] + 3), dtype=np.float32)
        by_kind = np.zeros((count, 2 * (len(KINDS) + 1)), dtype=np.float32)
        facts = self.odds, self.independence, self.groups
        _sum_up(*facts, pair, column, level, compared.shared, sums, by_kind)
        # What the two share, beyond what a random pair in a table of this size would share.
        beyond_chance = np.arcsinh((sums[:, -1:] - 6 * (self.table[0] + 1)) / 3)
        table = np.broadcast_to(self.table, (count, len(self.table)))
        parts = [
            compared.whole,
            np.arcsinh(sums[:, :-1] / 2),
            by_kind,
            beyond_chance,
            table,
        ]
        whole = np.hstack(parts, dtype=np.float32)
        return Inputs(pair, column, level, compared.cells, self.odds, self.columns, whole)


@kernel
def _sum_up(
    odds: Floats,
    independence: Floats,
    groups: Ints,
    pair: Ints,
    column: Ints,
    level: Ints,
    shared: Floats,
    sums: Floats,
    by_kind: Floats,
) -> None:
    """Add up each pair's odds, its cells with two values and with one, and what it shares.

    `by_kind` says whether some column of each kind agrees, and whether one disagrees: relatives
    share an address and a family name, but not a given name or a date.
    """
    for cell in range(len(pair)):
        own, share, blank = sums[pair[cell]], independence[column[cell]], level[cell] == BLANK
        facts = odds[column[cell], level[cell]]
        for fact in range(len(facts)):
            own[fact] += share * facts[fact]
        own[len(facts) + blank] += share
        own[len(facts) + 2] += share * shared[cell]
        if not blank:
            by_kind[pair[cell], 2 * groups[column[cell]] + (level[cell] >= SERIAL)] = 1


def observe(
    table: Encoded, sample: Comparisons, alike: Floats, random_pairs: Comparisons, linking: bool
) -> AgreementRates:
    """The rates of distinct records, from candidates that look this `alike` and random pairs."""
    count, size = len(table.profiles), np.log(max(len(table), 1))
    independence = _independence(sample.grid(SIMILARITY, count), alike, random_pairs)
    own = independence[sample.column] * sample.shared
    # Where common values meet by chance, a high cosine alone is no sign of a match.
    beyond = np.bincount(sample.pair, own, len(sample)) - size - BEYOND_CHANCE
    match = alike * expit(beyond)
    matches = _shares(sample, match[sample.pair], count, AMONG_MATCHES)
    otherwise = expit(beyond[sample.pair] - own) * _agrees_elsewhere(sample, matches)
    clean = _shares(sample, otherwise, count, AMONG_MATCHES)
    missed = (1 - match) * sample.whole[:, 0] ** 2 * 3
    near = _shares(sample, missed[sample.pair], count, AMONG_NEAR_MISSES)
    random = _shares(random_pairs, np.ones(len(random_pairs.pair)), count, AMONG_RANDOM_PAIRS)
    odds = np.zeros((count, len(LEVELS) + 1, len(FACTS)), dtype=np.float32)
    odds[:, :-1] = np.log(np.stack([matches / random, matches / near, matches, clean], axis=2)) / 3
    paired = np.bincount(sample.column, sample.both * match[sample.pair], count)
    paired = (paired + 1) / (match.sum() + 2)
    uses = table.count_values()
    filled = np.bincount(table.column, uses, count)
    collisions = (np.bincount(table.column, uses * (uses - 1.0), count) + 0.5) / (filled**2 + 1)
    words = np.bincount(table.column, uses * table.values.word_counts, count) / (filled + 1e-9)
    separation = np.sum(np.square(np.sqrt(matches) - np.sqrt(near)), axis=1)
    described = [
        *([it.kind == kind for it in table.profiles] for kind in KINDS),
        *([it.name_part == part for it in table.profiles] for part in ("given", "family")),
        filled / max(len(table), 1),
        np.bincount(table.column, uses == 1, count) / (filled + 1),
        np.arcsinh(
            20 * np.bincount(sample.column, otherwise * sample.both, count) / (len(sample) + 20)
        )
        / 2,
        -np.log(collisions) / 8,
        np.log1p(words) / 2,
        independence,
        paired,
        separation,
        *(
            np.cumsum(shares, axis=1)[:, level]
            for shares in (matches, near)
            for level in (SAME, COMPATIBLE, PARTLY_ALIKE)
        ),
        -np.log(clean[:, SERIAL:].sum(axis=1)) / 3,
        -np.log(random[:, :SERIAL].sum(axis=1)) / 6,
    ]
    columns = np.array(described, dtype=np.float32).reshape(len(described), count).T
    importance = (separation + 0.05) * independence
    family = len(KINDS)
    groups = [family if it.name_part == "family" else _kind(it.kind) for it in table.profiles]
    return AgreementRates(
        columns,
        odds,
        independence,
        importance,
        np.array(groups, dtype=int),
        np.array([size / 6 - 1, linking], dtype=np.float32),
    )


def _kind(kind: str) -> int:
    return KINDS.index(kind if kind in KINDS else "code")


def _agrees_elsewhere(sample: Comparisons, matches: Floats) -> Floats:
    """For each cell, from 1 if its pair disagrees in no other reliable column, towards 0.

    Typing errors in different columns are about independent, while relatives differ in several
    columns at once. So the pairs that disagree nowhere else show a column's true rate of errors.
    """
    doubt = np.square(matches[:, :SERIAL].sum(axis=1))[sample.column] * DOUBT[sample.level]
    elsewhere = np.bincount(sample.pair, doubt, len(sample))[sample.pair] - doubt
    return np.asarray(np.exp(-elsewhere))


def _shares(compared: Comparisons, weight: Floats, columns: int, prior: Floats) -> Floats:
    width = len(LEVELS) + 1
    place = compared.column * width + compared.level
    counts = np.bincount(place, weight, columns * width).reshape(columns, width)
    smoothed = counts[:, :-1] + prior
    return np.asarray(smoothed / smoothed.sum(axis=1, keepdims=True))


def _independence(similarity: Floats, match: Floats, random_pairs: Comparisons) -> Floats:
    """Columns that agree together between different entities say one thing several times."""
    grid = np.vstack([similarity, random_pairs.grid(SIMILARITY, similarity.shape[1])])
    weight = np.concatenate([np.square(1 - match), np.full(len(random_pairs), 0.2)])[:, None]
    known = ~np.isnan(grid)
    mean = (np.nan_to_num(grid) * weight).sum(axis=0) / ((known * weight).sum(axis=0) + 1e-9)
    centred = np.nan_to_num(grid - mean) * np.sqrt(weight)
    products = centred.T @ centred
    spread = np.sqrt(np.diag(products) + 2)
    correlation = np.maximum(products / np.outer(spread, spread), 0)
    np.fill_diagonal(correlation, 1)
    return np.asarray(1 / np.square(correlation).sum(axis=1), dtype=np.float32)
