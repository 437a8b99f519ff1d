"""A quick guess at a pair's log-odds, which spares a large table its most hopeless comparisons.

The guess reads only the cosine and which columns are equal. It is fitted to the scorer's own
scores on a sample, and these also say how low a guess must be for the pair to be left out.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from resolver.core.arrays import Floats, Ints
from resolver.core.logistic import fit_logistic

# The share of likely matches that may be lost, and the guess at which none is left out.
FORGONE = 0.003
HOPEFUL = -3.0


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


def _terms(ours: Ints, theirs: Ints, cosine: Floats) -> Floats:
    both = np.minimum(ours, theirs) >= 0
    terms = [np.ones((len(cosine), 1)), 5 * cosine[:, None], both, both & (ours == theirs)]
    return np.hstack(terms, dtype=np.float32)
