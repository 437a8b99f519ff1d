"""Learn a correction to the pair scorer from labelled pairs, staying near the default."""

import numpy as np

from resolver.core.arrays import Bools, Floats, Ints
from resolver.core.logistic import fit_logistic
from resolver.feedback.support import supported_change
from resolver.matching.scoring.scorer import (
    COLUMN_TERMS,
    WHOLE_TERMS,
    Correction,
    PairScorer,
    column_terms,
    whole_terms,
)

# The spread of each weight before any label is seen, in log-odds.
WHOLE_SPREAD = np.array([1.0, 0.5, 0.7, 0.7, 0.7, 0.7, 0.7])
COLUMN_SPREAD = 0.6
REWEIGHTINGS, TAIL = 3, 0.5
SUREST_ODDS = 7
# More labels than this bear each other out, or outvote their exceptions.
MOST_WEIGHED = 400


def correction_terms(scorer: PairScorer, left: Ints, right: Ints) -> Floats:
    """For each pair, the whole-pair terms followed by each column's."""
    rows = []
    for compared in scorer.comparer.in_chunks(left, right):
        shape = (len(compared), len(scorer.names), len(COLUMN_TERMS))
        by_column = np.zeros(shape, dtype=np.float32)
        by_column[compared.pair, compared.column] = column_terms(compared)
        whole = whole_terms(compared, scorer.log_odds(compared)[0])
        rows.append(np.hstack([whole, by_column.reshape(shape[0], shape[1] * shape[2])]))
    return np.vstack(rows, dtype=np.float32)


def spreads(scorer: PairScorer) -> Floats:
    """The prior spread of the weight of each of `correction_terms`."""
    return np.append(WHOLE_SPREAD, np.full(len(scorer.names) * len(COLUMN_TERMS), COLUMN_SPREAD))


def fit_correction(scorer: PairScorer, labelled: Ints, odds: Floats) -> Correction:
    """The scorer's correction, refitted to rows of (left, right, 1 or 0) that it gave `odds`."""
    left, right, same = labelled.T
    terms, before = correction_terms(scorer, left, right), scorer.correction
    current = np.append(before.whole, before.matrix(scorer.names))
    offset = np.clip(odds, -SUREST_ODDS, SUREST_ODDS)
    if len(labelled) <= MOST_WEIGHED:
        change = supported_change(terms, spreads(scorer), same > 0, offset)
    else:
        change = _fitted_change(terms, spreads(scorer), same > 0, offset)
    whole, by_column = np.split(np.round(current + change, 4), [len(WHOLE_TERMS)])
    rows = map(tuple, by_column.reshape(-1, len(COLUMN_TERMS)).tolist())
    return Correction(tuple(whole.tolist()), dict(zip(scorer.names, rows, strict=True)))


def _fitted_change(terms: Floats, spread: Floats, same: Bools, odds: Floats) -> Floats:
    change: Floats = np.zeros(len(spread))
    # A heavy-tailed prior, by reweighting: most columns need no change, and a few a large one.
    for _ in range(REWEIGHTINGS):
        penalty = 1 / (np.square(spread) + TAIL * np.square(change))
        change = fit_logistic(terms, same, penalty=penalty, offset=odds)
    return change
