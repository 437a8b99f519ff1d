"""The log-odds of a merge: the average of its links, corrected by the clusters' canonical records.

A record with blanks can link two small clusters whose canonical records disagree, so those are
compared. Between large clusters the links are only the most similar pairs, since a record keeps few
candidates. They are compared as wholes: each one's records with the other's records, and with the
other's canonical record.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy.special import logit

from resolver.clustering.features import MergeFeatures, are_single, link_odds, of_pairs
from resolver.clustering.proposals import Proposals
from resolver.clustering.system import System
from resolver.core.arrays import Bools, Floats, Ints
from resolver.matching.comparing.comparisons import row_by_row
from resolver.matching.scoring.context import Percentiles
from resolver.matching.scoring.trees import Features

# A small cluster has up to this many records. As many of a large one are read.
FEW = 3
# A poor match has log-odds this far below the median record's best match, and at most these.
BELOW_USUAL, POOR = 4, -1.5
# Records fit the canonical record that was chosen among them better than another, by these
# log-odds, even within one entity.
USUAL_LOSS = 1
# Between clusters of this size, values say as much as they do between two records.
USUAL_SIZE = 7
# An average link this probable needs no correction.
SURE = 0.95
PROPOSALS_PER_CHUNK = 8000


@dataclass(frozen=True, eq=False)
class MergeScorer:
    """Scores merges by default, and adds the `weights` of features that training has fitted."""

    features: MergeFeatures
    weights: Mapping[str, float]
    table: Percentiles

    def __call__(self, proposals: Proposals) -> Floats:
        odds, single = self.features.linkage(proposals), are_single(proposals)
        smaller, unlikely = _smaller(proposals), proposals.edges.best < 0.5
        settled = unlikely | (odds >= logit(SURE)) | self.features.are_listed(proposals)
        share = ~settled * np.maximum(smaller - FEW, 0) / (smaller + 1)
        # Linked sources are judged by their contrast, and their matches' values may well disagree.
        is_linking = self.features.scorer.rates.is_linking
        if self.features.system is not System.MENTION_ONLY and not is_linking:
            for chunk in _chunks(~settled & ~single & (smaller <= FEW)):
                odds[chunk] -= self._disagreement(proposals.take(chunk)) / 2
        for chunk in _chunks(share > 0):
            odds[chunk] += share[chunk] * (self._as_wholes(proposals.take(chunk)) - odds[chunk])
        if self.weights:
            odds += single * self._trained(of_pairs(proposals))
            for chunk in _chunks(~single):
                odds[chunk] += self._trained(self.features.of_clusters(proposals.take(chunk)))
        return odds

    def _disagreement(self, proposals: Proposals) -> Floats:
        """How far the two canonical records fall short of a poor match of this table."""
        _, (left, right), entities = self._entities(proposals)
        poor = min(float(self.table.odds[50]) - BELOW_USUAL, POOR)
        return np.asarray(np.maximum(poor - self.features.scorer.odds(left, right, entities), 0))

    def _entities(self, proposals: Proposals) -> tuple[Ints, Ints, Ints]:
        """The clusters involved, the place of each side among them, and their canonical records."""
        canonicalize = self.features.canonicalize
        clusters, sides = np.unique([proposals.left, proposals.right], return_inverse=True)
        records = proposals.records(clusters, canonicalize.most_records)
        return clusters, sides, canonicalize.in_common(*records, len(clusters))

    def _as_wholes(self, proposals: Proposals) -> Floats:
        """Halfway between the links that there are, and what the clusters' values say."""
        if self.features.system is System.MENTION_ONLY:
            values = self._by_records(proposals, np.zeros((len(proposals), 1), dtype=bool))
        else:
            clusters, sides, entities = self._entities(proposals)
            values = self._by_records(proposals, entities[sides].max(axis=0) < 0)
            values = (values + self._by_entities(proposals, clusters, sides, entities)) / 2
        # The larger an entity is, the more its parts differ.
        values += np.log(_smaller(proposals) / USUAL_SIZE) / 2
        return (link_odds(proposals.edges.total / proposals.edges.count) + values) / 2

    def _by_records(self, proposals: Proposals, left_out: Bools) -> Floats:
        """How well records match across, but for the columns that each proposal leaves out."""
        run, left, right = proposals.cross_pairs(2 * FEW)
        codes = self.features.canonicalize.table.codes
        ours, theirs = (np.where(left_out[run], -1, codes[it]) for it in (left, right))
        odds = self.features.scorer.odds(*row_by_row(ours, theirs))
        return np.asarray(odds.reshape(-1, 2 * FEW).mean(axis=1))

    def _by_entities(
        self, proposals: Proposals, clusters: Ints, sides: Ints, entities: Ints
    ) -> Floats:
        """How well records fit the other canonical record, less what they lose beside their own."""
        rows = proposals.records(clusters, FEW)[1]
        codes = np.vstack([entities, self.features.canonicalize.table.codes[rows]])

        def fit(entity: Ints, cluster: Ints) -> Floats:
            records = len(clusters) + FEW * cluster.reshape(-1, 1) + np.arange(FEW)
            odds = self.features.scorer.odds(entity.repeat(FEW), records.ravel(), codes)
            return np.asarray(odds.reshape(*cluster.shape, FEW).mean(axis=-1))

        each = np.arange(len(clusters))
        # Records that all have one typo fit their own very well, which says nothing of the other.
        own, other = np.minimum(fit(each, each), logit(SURE))[sides], fit(sides[::-1], sides)
        loss = np.maximum((own - other).min(axis=0), 0)
        return np.asarray(other.mean(axis=0) - loss + USUAL_LOSS)

    def _trained(self, features: Features) -> Floats | int:
        return sum(self.weights[it] * features[it] for it in features if it in self.weights)


def _smaller(proposals: Proposals) -> Ints:
    return np.minimum(proposals.sizes[proposals.left], proposals.sizes[proposals.right])


def _chunks(chosen: Bools) -> list[Ints]:
    which, step = np.flatnonzero(chosen), PROPOSALS_PER_CHUNK
    return [which[start : start + step] for start in range(0, len(which), step)]
