"""A quick guess at a pair's log-odds, which spares a large table its plainest comparisons.

The guess reads only the cosine and which columns are equal. It is fitted to the scorer's own
scores on a sample, and these also say how low a guess must be for the pair to be left out, and how
high for its scores to be estimated from the same terms.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from resolver.core.arrays import Floats, Ints
from resolver.core.logistic import fit_logistic

# The share of likely matches that may be lost, and the guess at which none is left out.
FORGONE = 0.003
HOPEFUL = -3.0
# The share of likely matches that may be taken as sure although their log-odds are below `DOUBTED`.
# No guess below `LEAST_SURE` is taken so, and none unless the sample has `FEWEST_SURE` such pairs.
OVERRATED, DOUBTED, LEAST_SURE, FEWEST_SURE = 0.002, 2.0, 3.0, 500


@dataclass(frozen=True, eq=False)
class Screen:
    codes: Ints
    weights: Floats
    least: float
    """Pairs with a lower guess are not worth comparing."""

    @staticmethod
    def of(codes: Ints, left: Ints, right: Ints, cosine: Floats, odds: Floats) -> "Screen":
        """Learn from these pairs of rows of `codes`, to which the scorer gave these log-odds."""
        terms, match = _terms(codes[left], codes[right], cosine), expit(odds)
        weights = fit_logistic(terms, match).astype(np.float32)
        guess = terms @ weights
        order = np.argsort(guess, kind="stable")
        cut = np.searchsorted(np.cumsum(match[order]), FORGONE * match.sum())
        return Screen(codes, weights, min(float(guess[order[cut]]), HOPEFUL))

    def guess(self, left: Ints, right: Ints, cosine: Floats) -> Floats:
        return _terms(self.codes[left], self.codes[right], cosine) @ self.weights


@dataclass(frozen=True, eq=False)
class SureMatches:
    """Linear estimates of the scores of the pairs whose guess leaves no doubt."""

    codes: Ints
    weights: Floats
    least: float

    @staticmethod
    def of(
        screen: Screen, left: Ints, right: Ints, cosine: Floats, odds: Floats, scores: Floats
    ) -> "SureMatches | None":
        """Learn from these pairs, to which the scorer gave these log-odds and rows of scores."""
        terms = _terms(screen.codes[left], screen.codes[right], cosine)
        guess = terms @ screen.weights
        order = np.argsort(-guess, kind="stable")
        few = np.cumsum(odds[order] < DOUBTED) <= OVERRATED * expit(odds).sum()
        sure = order[few & (guess[order] >= LEAST_SURE)]
        if len(sure) < FEWEST_SURE:
            return None
        weights = np.linalg.lstsq(terms[sure].astype(float), scores[sure], rcond=1e-6)[0]
        return SureMatches(screen.codes, weights.astype(np.float32), float(guess[sure[-1]]))

    def scores(self, left: Ints, right: Ints, cosine: Floats) -> Floats:
        return _terms(self.codes[left], self.codes[right], cosine) @ self.weights


def _terms(ours: Ints, theirs: Ints, cosine: Floats) -> Floats:
    both = np.minimum(ours, theirs) >= 0
    terms = [np.ones((len(cosine), 1)), 5 * cosine[:, None], both, both & (ours == theirs)]
    return np.hstack(terms, dtype=np.float32)
