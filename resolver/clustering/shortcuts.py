"""Spare a large table the comparisons of clusters that would hardly change its entities.

Correcting a merge's average link takes five comparisons of records, and most merges are never made.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import logit

from resolver.clustering.features import MergeScorer
from resolver.clustering.proposals import Proposals, Scorer
from resolver.core.arrays import Floats, scramble
from resolver.matching.comparing.values import Hashes

# A table takes the shortcuts if it has more records than this.
ALL_CORRECTED = 20_000
# A merge is refused unread if its average link is below the first, and its best below the second.
WEAK_AVERAGE, WEAK_BEST = 0.08, 0.5
# From this average link on, a merge keeps it as its probability.
SURE_AVERAGE = 0.97
REFUSED = -20.0
# Under a threshold outside these, such merges could decide the entities.
LEAST_THRESHOLD, MOST_THRESHOLD = 0.2, 0.95


def are_taken(scorer: MergeScorer, records: int, threshold: float) -> bool:
    """Whether a run takes the shortcuts. What training adds to a merge's score has no bound."""
    is_usual = LEAST_THRESHOLD <= threshold <= MOST_THRESHOLD and not scorer.weights
    return records > ALL_CORRECTED and is_usual


@dataclass(frozen=True, eq=False)
class Screened:
    """Corrects only the merges of clusters that their links leave in doubt."""

    scorer: MergeScorer

    def __call__(self, proposals: Proposals) -> Floats:
        odds = self.scorer.features.linkage(proposals)
        weak = (odds < logit(WEAK_AVERAGE)) & (proposals.edges.best < WEAK_BEST)
        weak &= proposals.sizes[proposals.left] + proposals.sizes[proposals.right] > 2
        doubted = np.flatnonzero(~weak & (odds < logit(SURE_AVERAGE)))
        odds[weak] = REFUSED
        if len(doubted):
            odds[doubted] = self.scorer(proposals.take(doubted))
        return odds


@dataclass(frozen=True, eq=False)
class Refusals:
    """The log-odds of the merges that one agglomeration found improbable.

    They hold for an agglomeration that goes on from it. Clusters only grow, and links are only
    added, so two first records, two sizes and a count of links identify a merge.
    """

    keys: Hashes
    odds: Floats

    @staticmethod
    def of(proposals: Proposals, odds: Floats) -> "Refusals":
        refused = (odds > REFUSED) & (odds < 0)
        return Refusals(_keys(proposals)[refused], odds[refused])

    @staticmethod
    def join(parts: "list[Refusals]") -> "Refusals":
        """All of these, in the order of their keys."""
        keys = np.concatenate([np.empty(0, np.uint64), *(it.keys for it in parts)])
        order = np.argsort(keys)
        odds = np.concatenate([np.empty(0), *(it.odds for it in parts)])
        return Refusals(keys[order], odds[order])


@dataclass(frozen=True, eq=False)
class Recalling:
    """Scores only the merges that are not among some joined refusals."""

    scorer: Scorer
    refusals: Refusals

    def __call__(self, proposals: Proposals) -> Floats:
        keys, known = _keys(proposals), self.refusals
        if not len(known.keys):
            return self.scorer(proposals)
        places = np.minimum(np.searchsorted(known.keys, keys), len(known.keys) - 1)
        odds, new = known.odds[places], np.flatnonzero(known.keys[places] != keys)
        if len(new):
            odds[new] = self.scorer(proposals.take(new))
        return odds


def _keys(proposals: Proposals) -> Hashes:
    keys = scramble(proposals.edges.count)
    for side in (proposals.left, proposals.right):
        first = proposals.members[proposals.starts[side]].astype(np.int64)
        keys = scramble(keys ^ (first << 32 | proposals.sizes[side]).astype(np.uint64))
    return keys
