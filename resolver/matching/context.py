"""A pair among its neighbours: whether either record has a better match, and whom both match."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.special import expit

from resolver.arrays import Floats, Ints
from resolver.matching.pairs import Pairs

# Cosines are stretched to about the scale of log-odds, so that one code serves both.
COSINE_SCALE, COSINE_MIDDLE = 14, 0.6
NO_RIVAL = -10.0


def cosine_odds(cosine: Floats) -> Floats:
    """Rough log-odds of a match from the cosine alone."""
    return (cosine - COSINE_MIDDLE) * COSINE_SCALE


@dataclass(frozen=True, eq=False)
class Context:
    """The neighbourhoods that some log-odds give the candidate pairs."""

    pairs: Pairs
    odds: Floats
    ends: Ints
    """The contest at each end of each pair: a record's matches, in one source if sources bar."""
    best: Floats
    second: Floats
    mass: Floats
    likely: csr_array
    degree: Floats
    tops: Floats
    """Percentiles of the records' best log-odds."""

    @staticmethod
    def of(pairs: Pairs, odds: Floats) -> "Context":
        count, odds = len(pairs.barred), np.clip(odds, NO_RIVAL, 12)
        ends = np.stack([pairs.left, pairs.right])
        if pairs.barred.max(initial=-1) >= 0:
            keys = ends * (pairs.barred.max() + 2) + pairs.barred[ends[::-1]] + 1
            ends = pd.factorize(keys.ravel())[0].reshape(2, -1)
        contests = int(ends.max(initial=0)) + 1
        rivals = np.where(pairs.left == pairs.right, NO_RIVAL, odds)
        flat, scores = ends.ravel(), np.tile(rivals, 2)
        best, second = np.full((2, contests), NO_RIVAL, dtype=scores.dtype)
        np.maximum.at(best, flat, scores)
        top = scores == best[flat]
        np.maximum.at(second, flat[~top], scores[~top])
        second = np.where(np.bincount(flat[top], minlength=contests) > 1, best, second)
        mass = np.bincount(flat, np.exp(scores), contests).astype(np.float32)
        kept = rivals > -3
        half = csr_array(
            (expit(odds[kept]), (pairs.left[kept], pairs.right[kept])), shape=(count, count)
        )
        likely = csr_array(half + half.T)
        highest = np.full(count, NO_RIVAL, dtype=odds.dtype)
        np.maximum.at(highest, pairs.left, odds)
        np.maximum.at(highest, pairs.right, odds)
        highest = highest[pairs.copies.sizes > 0] if count else np.zeros(1)
        tops = np.percentile(highest, np.arange(101))
        return Context(pairs, odds, ends, best, second, mass, likely, likely.sum(axis=1), tops)

    def margins(self, which: Ints | slice) -> Floats:
        """By how much these pairs beat the best other pair, at each of their two ends."""
        ends, odds = self.ends[:, which], self.odds[which]
        return np.asarray(
            odds - np.where(odds == self.best[ends], self.second[ends], self.best[ends])
        )

    def features(self, which: Ints | slice) -> Floats:
        """The context of these pairs, the same whichever record is on the left."""
        left, right = self.pairs.left[which], self.pairs.right[which]
        odds, margins = self.odds[which], self.margins(which)
        own = left == right
        shared = self.likely[left].multiply(self.likely[right]).sum(axis=1) * ~own
        others = np.maximum(self.degree[np.stack([left, right])] - expit(odds), 0) * ~own
        at_ends = [
            np.arcsinh(margins / 2) * ~own,
            (odds - margins) / 6 * ~own,
            np.minimum(np.exp(odds) / self.mass[self.ends[:, which]], 1),
            np.log1p(others),
            (shared + 0.2) / (others + 0.4),
            np.log(np.minimum(self.pairs.copies.sizes[np.stack([left, right])], 8)),
        ]
        percentile = np.searchsorted(self.tops, np.stack([odds - 1, odds, odds + 1])) / 101
        features = [
            odds / 4,
            own,
            np.log1p(shared),
            percentile[1],
            np.sqrt(percentile[2] - percentile[0]),
            *(np.minimum(*both) for both in at_ends),
            *(np.maximum(*both) for both in at_ends),
            *(np.full(len(odds), top / 6) for top in self.tops[[20, 50, 80, 95]]),
        ]
        return np.stack(features, axis=1).astype(np.float32)
