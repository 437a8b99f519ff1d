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
from resolver.matching.candidates.neighbourhood import (
    NO_RIVAL,
    PERCENTS,
    Neighbourhoods,
    cosine_odds,
)
from resolver.matching.candidates.pairs import Pairs
from resolver.matching.scoring.scorer import SCORE
from resolver.matching.scoring.trees import Features, Trees

# A table's own contrast is not trusted up to the first overlap, and fully from the second.
TRUSTED_OVERLAP = (0.5, 2.5)
SURE_CONTRAST, MOST_SURPRISE, CROWDING_COST = 1.5, 2.5, 1.5


class Percentiles(NamedTuple):
    """Percentiles over the table's records: of their best log-odds, and on the same scale, of
    their best cosines and their near misses."""

    odds: Floats
    cosines: Floats
    near_misses: Floats
    of_winners: Floats
    """The log-odds of the pairs that the table's contrast is sure of."""
    usual_crowd: Floats = np.array([np.inf])
    """One number: the median crowd of the records that win a row of a reference."""

    @property
    def matched(self) -> float:
        """The share of records that have a match, going by their values alone."""
        return float(expit(self.odds).mean())


@dataclass(frozen=True, eq=False)
class Context:
    by_odds: Neighbourhoods
    by_cosine: Neighbourhoods
    by_contrast: Neighbourhoods | None
    """None unless a source lists each entity once."""
    crowds: Floats
    table: Percentiles

    @staticmethod
    def of(
        by_cosine: Neighbourhoods,
        odds: Floats,
        contrast: Floats | None,
        table: Percentiles | None = None,
    ) -> "Context":
        """A few records take the percentiles of the `table` that they come from."""
        pairs = by_cosine.pairs
        by_odds = Neighbourhoods.of(pairs, odds)
        if contrast is None:
            none = np.zeros(0, np.float32)
            table = table or Percentiles(by_odds.tops, by_cosine.tops, none, none)
            return Context(by_odds, by_cosine, None, none, table)
        crowds = _crowds(pairs, expit(contrast))
        if table is None:
            near = pairs.near_miss[(pairs.exclusive >= 0) & (pairs.copies.sizes > 0)]
            winners, won = odds[contrast > SURE_CONTRAST], crowds[(crowds > 0) & (contrast > 0)]
            table = Percentiles(
                by_odds.tops,
                by_cosine.tops,
                cosine_odds(np.percentile(near, PERCENTS)),
                np.percentile(winners if len(winners) else [NO_RIVAL], PERCENTS),
                np.median(won if len(won) else [np.inf], keepdims=True),
            )
        return Context(by_odds, by_cosine, Neighbourhoods.of(pairs, contrast), crowds, table)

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
        records = np.stack([pairs.left[which], pairs.right[which]])
        features["copies"] = records[0] == records[1]
        features["above the usual best"] = features["log-odds"] - table.odds[30]
        if self.by_contrast is None:
            return features | {"table: matched": np.full(len(which), table.matched)}
        features |= {f"contrast: {it}": own for it, own in self.by_contrast.features(which).items()}
        listed, near = pairs.exclusive[records] >= 0, pairs.near_miss[records]
        contested = listed.any(axis=0)
        beyond = (pairs.cosine[which] - np.where(listed, near, near[::-1])) * contested
        false, best = (
            len(PERCENTS) + 1 - np.searchsorted(it, self.by_cosine.odds[which])
            for it in (table.near_misses, table.cosines)
        )
        return features | {
            "exclusive ends": listed.sum(axis=0),
            "least beyond near miss": np.minimum(*beyond),
            "most beyond near miss": np.maximum(*beyond),
            "near misses as good": np.log(false / best) * contested,
            "beyond chance": scores[:, SCORE.index("shared")],
            "table: overlap": scores[:, SCORE.index("table: overlap")],
            "below the winners": np.minimum(features["log-odds"] - table.of_winners[5], 0),
            "below the best": features["log-odds"] - table.odds[90],
            "crowding": np.log(np.maximum(self.crowds[which] / table.usual_crowd, 1)),
        }


def _crowds(pairs: Pairs, chance: Floats) -> Floats:
    """For a record's pair with a row of a reference, how many records would share that row; else 0.

    A general name, such as a genus or a chain, draws all the particular ones that the list lacks.
    """
    listed = pairs.exclusive >= 0
    claims = listed[pairs.left] != listed[pairs.right]
    row = np.where(listed[pairs.left], pairs.left, pairs.right)
    return np.asarray(claims * (1 + np.bincount(row, chance * claims)[row] - chance), np.float32)


class ContextTrees(NamedTuple):
    """Trees for a table on its own, and for one with a source that lists each entity once.

    In the second kind, a pair's rank among its rivals counts for more and its values alone for
    less, most of all where both its records are of such sources.
    """

    single: Trees
    reference: Trees
    one_per_source: Trees

    def __call__(self, features: Features) -> Floats:
        """The log-odds of pairs in their context."""
        odds, kind = starting_odds(features), kinds_of_pair(features)
        for number in np.unique(kind):
            own = slice(None) if number == 0 else kind == number
            odds[own] += self[number]({name: it[own] for name, it in features.items()})
        # Trees that were fitted with this cost would make up for it by linking more elsewhere.
        return odds - CROWDING_COST * features.get("crowding", np.float32(0))


def kinds_of_pair(features: Features) -> Ints:
    """For each pair, the position of its trees in `ContextTrees`."""
    if "exclusive ends" not in features:
        return np.zeros(len(features["log-odds"]), np.int64)
    return np.where(features["exclusive ends"] == 2, 2, 1)


def starting_odds(features: Features) -> Floats:
    """What the trees add to. Trees move in steps, and this part orders the pairs within a step."""
    odds = features["log-odds"]
    if "exclusive ends" not in features:
        return np.asarray(odds / 2 - np.minimum(features["surprise"], MOST_SURPRISE), np.float32)
    trust = np.interp(features["table: overlap"], TRUSTED_OVERLAP, (0, 1))
    general = (odds + features["cosine: log-odds"]) / 8
    own = general + trust * (features["contrast: log-odds"] - general)
    # A record with one poor candidate wins its contest too, though its values are like no match's.
    poor = features["below the winners"] * (features["exclusive ends"] == 2)
    return np.asarray(own + poor, np.float32)
