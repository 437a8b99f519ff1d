"""The log-odds that two records, real or canonical, mean one entity, from their values alone."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from resolver.core.arrays import Floats, Ints
from resolver.matching.comparing import alignment, trigrams
from resolver.matching.comparing.comparisons import (
    BOTH,
    MOST_FOUND,
    NEAR_IN_DAYS,
    NEAR_IN_RATIO,
    Comparer,
    Comparisons,
)
from resolver.matching.estimating.agreement import AgreementRates
from resolver.matching.scoring.network import PairNetwork

COLUMN_TERMS = ("agreement", "equal", "conflict", "numbers in conflict", "near", "found anywhere")
WHOLE_TERMS = ("bias", "log-odds", "cosine", "least covered", "most covered", "numbers", "missing")
SCORE = (
    "log-odds",
    "correction",
    "surprise",
    "exact",
    "cosine",
    "conflict",
    "shared",
    "weight",
    "least rows",
    "most rows",
    "contrast",
    "table: size",
    "table: overlap",
)
ODDS, SHIFT, CONTRAST = map(SCORE.index, ("log-odds", "correction", "contrast"))


def column_terms(compared: Comparisons) -> Floats:
    """`COLUMN_TERMS` for each cell: zero where a side is blank, as a blank is no evidence."""
    cells, both = compared.cells, compared.cells[:, BOTH]
    terms = [
        2 * cells[:, alignment.SIMILARITY] - both,
        cells[:, alignment.EQUAL] - both / 2,
        -np.minimum(cells[:, alignment.CONFLICT], 1.5),
        -np.minimum(cells[:, alignment.NUMBERS_IN_CONFLICT] * 2, 1),
        cells[:, [NEAR_IN_RATIO, NEAR_IN_DAYS, alignment.FEW_EDITS]].max(axis=1) - both / 2,
        (cells[:, MOST_FOUND] - 0.5) * both,
    ]
    return np.stack(terms, axis=1)


def whole_terms(compared: Comparisons, odds: Floats) -> Floats:
    """`WHOLE_TERMS` for each pair, given the network's log-odds."""
    cosine, least, most = np.split(compared.whole, [1, 1 + len(trigrams.SIDE)], axis=1)
    terms = [
        np.ones(len(odds)),
        np.clip(odds, -6, 6) / 4,
        3 * (cosine[:, 0] - 0.6),
        2 * (least[:, trigrams.COVERED] - 0.6),
        2 * (most[:, trigrams.COVERED] - 0.8),
        -least[:, trigrams.NUMBERS_MISSING],
        0.5 - least[:, trigrams.RAREST_MISSING],
    ]
    return np.stack(terms, axis=1)


@dataclass(frozen=True)
class Correction:
    """What labels add to the default log-odds: weights for the whole pair, and by column name."""

    whole: tuple[float, ...] = (0.0,) * len(WHOLE_TERMS)
    columns: Mapping[str, tuple[float, ...]] = field(default_factory=dict)

    def matrix(self, names: list[str]) -> Floats:
        """The weights of these columns, which match in any letter case; zero for unknown ones."""
        known = {name.casefold(): row for name, row in self.columns.items()} | dict(self.columns)
        none = (0.0,) * len(COLUMN_TERMS)
        rows = [known.get(name, known.get(name.casefold(), none)) for name in names]
        return np.array(rows).reshape(len(names), len(COLUMN_TERMS))

    def towards(self, other: "Correction", share: float) -> "Correction":
        """The correction this share of the way to another, for the other's columns."""
        names = list(other.columns)
        whole = np.array(self.whole) + share * np.subtract(other.whole, self.whole)
        rows = self.matrix(names) + share * (other.matrix(names) - self.matrix(names))
        columns = dict(zip(names, map(tuple, rows.round(4).tolist()), strict=True))
        return Correction(tuple(whole.round(4).tolist()), columns)


@dataclass(frozen=True, eq=False)
class PairScorer:
    """The mean of the evidence networks, given a table's agreement rates, and any correction."""

    comparer: Comparer
    rates: AgreementRates
    networks: tuple[PairNetwork, ...]
    correction: Correction

    @property
    def names(self) -> list[str]:
        return [profile.name for profile in self.comparer.table.profiles]

    def log_odds(self, compared: Comparisons) -> tuple[Floats, Floats]:
        """The network's log-odds for these pairs, and the correction to add to them."""
        inputs = self.rates.inputs(compared)
        odds = np.mean([network(inputs) for network in self.networks], axis=0)
        shift = np.zeros(len(odds), dtype=np.float32)
        if self.correction.columns:
            weights = self.correction.matrix(self.names)[compared.column]
            by_cell = (column_terms(compared) * weights).sum(axis=1)
            shift += np.bincount(compared.pair, by_cell, len(odds))
            shift += whole_terms(compared, odds) @ np.array(self.correction.whole)
        return odds, shift

    def scores(self, left: Ints, right: Ints, codes: Ints | None = None) -> Floats:
        """The `SCORE` on each of any number of pairs of rows of `codes`."""
        compared = self.comparer.in_chunks(left, right, codes)
        return np.vstack(
            [np.column_stack([*self.log_odds(it), self.rates.summary(it)]) for it in compared]
        )

    def odds(self, left: Ints, right: Ints, codes: Ints | None = None) -> Floats:
        """The corrected log-odds for any number of pairs of rows of `codes`."""
        compared = self.comparer.in_chunks(left, right, codes)
        return np.concatenate([np.add(*self.log_odds(it)) for it in compared])
