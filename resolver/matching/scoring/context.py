"""What revises a pair's score: its neighbours, and how it ranks among the table's pairs.

How alike two records must be differs from table to table. So a pair is set against its records'
other candidates, against the table's best matches, and against its near misses: the nearest
neighbours within a source that lists each entity once, which are known to be false.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from resolver.core.arrays import Floats, Ints
from resolver.matching.candidates.neighbourhood import PERCENTS, Neighbourhoods, cosine_odds
from resolver.matching.scoring.scorer import SCORE
from resolver.matching.scoring.trees import Features, Trees


class Percentiles(NamedTuple):
    """Percentiles over the table's records: of their best log-odds, and on the same scale, of
    their best cosines and their near misses."""

    odds: Floats
    cosines: Floats
    near_misses: Floats

    @property
    def is_linking(self) -> bool:
        """Whether some source lists each entity once."""
        return len(self.near_misses) > 0

    @property
    def matched(self) -> float:
        """The share of records that have a match, going by their values alone."""
        return float(expit(self.odds).mean())


@dataclass(frozen=True, eq=False)
class Context:
    by_odds: Neighbourhoods
    by_cosine: Neighbourhoods
    table: Percentiles

    @staticmethod
    def of(by_cosine: Neighbourhoods, odds: Floats, table: Percentiles | None = None) -> "Context":
        """A few records take the percentiles of the `table` that they come from."""
        pairs = by_cosine.pairs
        by_odds = Neighbourhoods.of(pairs, odds)
        if table is None:
            near = pairs.near_miss[(pairs.exclusive >= 0) & (pairs.copies.sizes > 0)]
            near_misses = cosine_odds(np.percentile(near, PERCENTS)) if len(near) else near
            table = Percentiles(by_odds.tops, by_cosine.tops, near_misses)
        return Context(by_odds, by_cosine, table)

    def features(self, which: Ints, scores: Floats) -> Features:
        """The context of these pairs, which have these rows of `SCORE`."""
        pairs, table = self.by_odds.pairs, self.table
        features = self.by_odds.features(which)
        features |= {f"cosine: {it}": own for it, own in self.by_cosine.features(which).items()}
        features |= {
            it: scores[:, SCORE.index(it)]
            for it in ("surprise", "conflict", "weight", "least rows", "table: size")
        }
        features["more rows"] = scores[:, SCORE.index("most rows")] - features["least rows"]
        features["beyond chance"] = scores[:, SCORE.index("shared")]
        records = np.stack([pairs.left[which], pairs.right[which]])
        listed, near = pairs.exclusive[records] >= 0, pairs.near_miss[records]
        linking = listed.any(axis=0)
        beyond = (pairs.cosine[which] - np.where(listed, near, near[::-1])) * linking
        false, best = (
            len(PERCENTS) + 1 - np.searchsorted(it, self.by_cosine.odds[which])
            for it in (table.near_misses, table.cosines)
        )
        return features | {
            "copies": records[0] == records[1],
            "exclusive ends": listed.sum(axis=0),
            "least beyond near miss": np.minimum(*beyond),
            "most beyond near miss": np.maximum(*beyond),
            "near misses as good": np.log(false / best) * linking,
            "table: matched": np.full(len(which), table.matched),
            "below the best": features["log-odds"] - table.odds[90],
            "above the usual best": features["log-odds"] - table.odds[30],
        }


class ContextTrees(NamedTuple):
    """Trees for a table on its own, and for one with a source that lists each entity once.

    Someone who links sources expects them to overlap, so there a pair's rank among its rivals
    counts for more, and its values alone for less.
    """

    single: Trees
    linking: Trees

    def __call__(self, features: Features, is_linking: bool) -> Floats:
        """The log-odds of pairs in their context."""
        trees = self.linking if is_linking else self.single
        return np.asarray(starting_odds(features, is_linking) + trees(features))


def starting_odds(features: Features, is_linking: bool) -> Floats:
    """What the trees add to. Trees move in steps, and this part orders the pairs within a step."""
    odds = features["log-odds"]
    return np.asarray((odds + features["cosine: log-odds"]) / 8 if is_linking else odds / 2)
