"""What tells matches from near misses in this table, learned without labels.

A source that lists each entity once holds at most one match for a record. So of a record's
candidates in that source, all but the best are known to be false. A logistic regression learns
what sets the best apart from the others. It then ranks the candidates itself, and learns again.
"""

from typing import NamedTuple

import numpy as np

from resolver.core.arrays import Bools, Floats, Ints, scramble
from resolver.core.logistic import fit_logistic
from resolver.matching.candidates.neighbourhood import Neighbourhoods
from resolver.matching.comparing.comparisons import CELL, Comparer, Comparisons

_CELL_TERMS = [
    CELL.index(it)
    for it in (
        "both filled",
        "equal",
        "rarity if equal",
        "few edits",
        "similarity",
        "containment",
        "shared",
        "conflict",
        "surplus",
        "numbers in conflict",
        "words unequal",
        "first words differ",
        "same beginning",
        "length ratio",
        "letters of the shorter in order",
        "letters of the longer in order",
        "sounds in order",
        "abbreviates",
        "near in ratio",
        "near in days",
        "nearer than chance",
        "most found anywhere",
    )
]
SAMPLED_PAIRS, ROUNDS, PENALTY = 6000, 3, 1.0
# In each contest, "no match" competes with these log-odds.
NO_MATCH = -5
# The regression is fitted to shares of a contest, which understate how sure a winner is.
SHARPENING = 2
# The shares of the contests, from the best down, among which runners-up are counted.
_TOP_SHARES = np.array([0.15, 0.3, 0.5, 0.7])


class Contrast(NamedTuple):
    """Weights that give the log-odds that a pair wins its contests."""

    columns: Floats
    whole: Floats
    """The last is a constant."""
    overlap: Floats
    """One number: how many times rarer good runners-up are than among chance winners, as a log.
    It is about 0 where the sources have few entities in common."""

    @staticmethod
    def none() -> "Contrast":
        empty = np.zeros(0, np.float32)
        return Contrast(empty, empty, np.zeros(1, np.float32))

    def __call__(self, compared: Comparisons) -> Floats:
        if not len(self.whole):
            return np.zeros(len(compared), np.float32)
        return np.asarray(
            _terms(compared, len(self.columns)) @ np.append(self.columns, self.whole), np.float32
        )


def learn_contrast(comparer: Comparer, by_cosine: Neighbourhoods) -> Contrast:
    """The contrast of a table, from a sample of its contests; none without an exclusive source."""
    pairs, width = by_cosine.pairs, len(comparer.table.profiles)
    if pairs.exclusive.max(initial=-1) < 0:
        return Contrast.none()
    contested = pairs.exclusive[np.stack([pairs.right, pairs.left])] >= 0
    if not contested.any():
        return Contrast.none()
    drawn, around = _sample(by_cosine.ends, contested)
    left, right, drawn = pairs.left[around], pairs.right[around], drawn[around]
    contested, contests = contested[:, around], by_cosine.ends[:, around]
    contests = np.unique(contests, return_inverse=True)[1].reshape(2, -1)
    terms = np.vstack([_terms(it, width) for it in comparer.in_chunks(left, right)])
    odds = by_cosine.odds[around]
    for _ in range(ROUNDS):
        won = _shares(contests, contested, odds)
        weights = fit_logistic(terms[drawn], won[drawn], penalty=PENALTY).astype(np.float32)
        odds = SHARPENING * (terms @ weights)
    whole = np.isin(contests, contests[contested & drawn])
    overlap = _overlap(contests[whole], np.stack([odds, odds])[whole])
    columns, rest = np.split(weights, [width * len(_CELL_TERMS)])
    return Contrast(columns.reshape(width, -1), rest, np.array([overlap], np.float32))


def _terms(compared: Comparisons, width: int) -> Floats:
    cells = np.zeros((len(compared), width, len(_CELL_TERMS)), np.float32)
    both = np.flatnonzero(compared.both)
    cells[compared.pair[both], compared.column[both]] = compared.cells[both[:, None], _CELL_TERMS]
    parts = [cells.reshape(len(compared), width * len(_CELL_TERMS)), compared.whole]
    return np.hstack([*parts, np.ones((len(compared), 1))], dtype=np.float32)


def _sample(contests: Ints, contested: Bools) -> tuple[Bools, Bools]:
    """The pairs of some contests, and all the pairs that compete with any of those."""
    own = np.where(contested[0], contests[0], contests[1])
    drawn = scramble(own) / 2.0**64 < SAMPLED_PAIRS / contested.any(axis=0).sum()
    drawn &= contested.any(axis=0)
    competing = np.isin(contests, contests[contested & drawn]) & contested
    return drawn, competing[0] | competing[1]


def _shares(contests: Ints, contested: Bools, odds: Floats) -> Floats:
    """Each pair's share of the odds in its contest; the lesser, if it is in two."""
    own = np.exp(np.clip(odds, -10, 12)) * contested
    total = np.bincount(contests.ravel(), own.ravel()) + np.exp(NO_MATCH)
    return np.asarray(np.where(contested, own / total[contests], 1).min(axis=0))


def _overlap(contest: Ints, odds: Floats) -> float:
    """If winners are there by chance, and a share `s` of the contests have one above some score,
    then by Poisson's law `s + (1 - s) log(1 - s)` of them have a runner-up above it too."""
    order = np.lexsort((-odds, contest))
    odds, first = odds[order], np.diff(contest[order], prepend=-1) > 0
    best, second = odds[first], odds[1:][first[:-1] & ~first[1:]]
    found = (second[:, None] >= np.quantile(best, 1 - _TOP_SHARES)).sum(axis=0) / len(best)
    expected, few = _TOP_SHARES + (1 - _TOP_SHARES) * np.log(1 - _TOP_SHARES), 0.002 + 2 / len(best)
    return float(np.log((expected + few) / (found + few)).max())
