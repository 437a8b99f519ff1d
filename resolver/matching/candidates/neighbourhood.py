"""A pair among its neighbours: whether either record has a better match, and whom both match."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.special import expit

from resolver.core.arrays import Floats, Ints
from resolver.core.compiled import kernel
from resolver.matching.candidates.pairs import Pairs

# Cosines are stretched to about the scale of log-odds, so that one code serves both.
COSINE_SCALE, COSINE_MIDDLE = 14, 0.6
NO_RIVAL = -10.0
PERCENTS = np.arange(101)


def cosine_odds(cosine: Floats) -> Floats:
    """Rough log-odds of a match from the cosine alone."""
    return (cosine - COSINE_MIDDLE) * COSINE_SCALE


@dataclass(frozen=True, eq=False)
class Neighbourhoods:
    """The neighbourhoods that some log-odds give the candidate pairs. Copies count once."""

    pairs: Pairs
    odds: Floats
    ends: Ints
    """The contest at each end of each pair: a record's matches, in one exclusive source if any."""
    best: Floats
    second: Floats
    mass: Floats
    mean: Floats
    likely: csr_array
    degree: Floats
    tops: Floats
    """Percentiles of the records' best log-odds."""

    @staticmethod
    def by_cosine(pairs: Pairs) -> "Neighbourhoods":
        return Neighbourhoods.of(pairs, cosine_odds(pairs.cosine), np.square(pairs.cosine))

    @staticmethod
    def of(pairs: Pairs, odds: Floats, strength: Floats | None = None) -> "Neighbourhoods":
        """`strength` weighs each pair as a neighbour; by default, its probability does."""
        count, odds = len(pairs.exclusive), np.clip(odds, NO_RIVAL, 12, dtype=np.float32)
        ends = both = np.stack([pairs.left, pairs.right], dtype=np.int32)
        if pairs.exclusive.max(initial=-1) >= 0:
            keys = (
                ends.astype(np.int64) * (pairs.exclusive.max() + 2)
                + pairs.exclusive[ends[::-1]]
                + 1
            )
            ends = pd.factorize(keys.ravel())[0].reshape(2, -1).astype(np.int32)
        contests, others = int(ends.max(initial=0)) + 1, pairs.left != pairs.right
        rivals = np.where(others, odds, np.float32(NO_RIVAL))
        best, second = np.full((2, contests), NO_RIVAL, dtype=np.float32)
        sums, highest = np.zeros((contests, 3), np.float32), np.full(count, NO_RIVAL, np.float32)
        for side, records in enumerate((pairs.left, pairs.right)):
            _contest(ends[side], records, rivals, best, second, sums, highest)
        strength = (expit(odds) if strength is None else strength).astype(np.float32)
        kept = np.flatnonzero(others & (strength > 0.05))
        half = csr_array((strength[kept], tuple(both[:, kept])), (count, count))
        likely = csr_array(half + half.T)
        likely.sort_indices()
        tops = np.percentile(highest[pairs.searching] if pairs.searching.any() else [0], PERCENTS)
        mean = (sums[:, 1] + NO_RIVAL / 2) / (sums[:, 2] + 1)
        mass = sums[:, 0] + np.float32(np.exp(NO_RIVAL))
        return Neighbourhoods(
            pairs, odds, ends, best, second, mass, mean, likely, likely.sum(axis=1), tops
        )

    def margins(self, which: Ints | slice) -> Floats:
        """By how much these pairs beat the best other pair, at each of their two ends."""
        ends, odds = self.ends[:, which], self.odds[which]
        return np.asarray(
            odds - np.where(odds == self.best[ends], self.second[ends], self.best[ends])
        )

    def features(self, which: Ints | slice) -> dict[str, Floats]:
        """The neighbourhoods of these pairs, the same whichever record is on the left."""
        left, right = records = np.stack([self.pairs.left[which], self.pairs.right[which]])
        odds, margins, ends = self.odds[which], self.margins(which), self.ends[:, which]
        shared, likely = np.zeros(len(odds), dtype=np.float32), self.likely
        _multiply(likely.indptr, likely.indices, likely.data, left, right, shared)
        others = np.maximum(self.degree[records] - expit(odds), 0)
        at_ends = {
            "margin": margins,
            "share": np.exp(np.minimum(odds - np.log(self.mass[ends]), 0)),
            "lift": odds - self.mean[ends],
            "others shared": (shared + 0.2) / (others + 0.4),
        }
        features = {"log-odds": odds, "shared": shared}
        # Any number of records may join a row of a reference, so only the other end has a contest.
        listed = self.pairs.exclusive[records] >= 0
        chosen = listed & ~listed[::-1]
        for name, own in at_ends.items():
            both = np.where(chosen, own[::-1], own)
            features[f"least {name}"], features[f"most {name}"] = (
                np.minimum(*both),
                np.maximum(*both),
            )
        return features


@kernel
def _contest(
    contest: Ints,
    records: Ints,
    odds: Floats,
    best: Floats,
    second: Floats,
    sums: Floats,
    highest: Floats,
) -> None:
    """Keep each contest's two best log-odds, and add up its odds, log-odds and pairs."""
    for pair, at in enumerate(contest):
        second[at] = max(second[at], min(best[at], odds[pair]))
        best[at] = max(best[at], odds[pair])
        highest[records[pair]] = max(highest[records[pair]], odds[pair])
        if odds[pair] > NO_RIVAL:
            sums[at, 0] += np.exp(odds[pair])
            sums[at, 1] += odds[pair]
            sums[at, 2] += 1


@kernel
def _multiply(
    starts: Ints, others: Ints, chances: Floats, left: Ints, right: Ints, products: Floats
) -> None:
    """The products of pairs of different rows of a sparse matrix whose columns are in order."""
    for pair in range(len(left)):
        if left[pair] == right[pair]:
            continue
        ours, theirs = starts[left[pair]], starts[right[pair]]
        while ours < starts[left[pair] + 1] and theirs < starts[right[pair] + 1]:
            one, other = others[ours], others[theirs]
            if one == other:
                products[pair] += chances[ours] * chances[theirs]
            ours, theirs = ours + (one <= other), theirs + (other <= one)
