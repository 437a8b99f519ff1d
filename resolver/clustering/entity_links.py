"""A second search, among canonical records. It finds the parts of a large entity, whose records
have all their nearest neighbours in their own part."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import expit

from resolver.clustering.features import MergeFeatures
from resolver.clustering.proposals import Edges, Proposals
from resolver.core.arrays import Ints, offsets, stable_order
from resolver.core.links import Links
from resolver.core.workers import Workers
from resolver.matching.candidates.finding import find_pairs
from resolver.matching.scoring.scored import screen_and_score
from resolver.matching.scoring.scorer import ODDS, SHIFT

# Entities search again, the largest first: those of at least this many records, and this many.
LEAST_SIZE_AGAIN, MOST_AGAIN = 2, 10_000
LEAST_CHANCE_AGAIN = 0.1


def entity_links(
    features: MergeFeatures, labels: Ints, known: Links, exclusive: Ints, workers: Workers
) -> Links:
    """New links that the canonical records of entities propose, between their first records."""
    table, pair_scorer = features.canonicalize.table, features.scorer
    sizes = np.bincount(labels)
    least = max(
        LEAST_SIZE_AGAIN, np.sort(sizes)[::-1][int(MOST_AGAIN * table.share) :].max(initial=0) + 1
    )
    # Two entities that each hold over half of the exclusive sources must share one.
    sources = len(np.unique(exclusive[exclusive >= 0]))
    held = np.bincount(labels, exclusive >= 0, len(sizes))
    large = np.flatnonzero((sizes >= least) & (2 * held <= sources))
    none = Edges.of(Links.join([]))
    clusters = Proposals(stable_order(labels), offsets(sizes), large, large, none)
    codes = features.canonicalize.in_common(
        *clusters.records(large, features.canonicalize.most_records), len(large)
    )
    no_sources = np.full(len(large), -1)
    entities = replace(table, codes=codes, sources=no_sources)
    pairs = find_pairs(entities, lambda: pair_scorer.comparer.weights, no_sources, workers)
    found = pairs.copies.spread(Links(pairs.left, pairs.right, pairs.cosine))
    tied = Edges.of(known.take(known.probability >= LEAST_CHANCE_AGAIN).between(labels)).contracted(
        labels
    )
    keys = large[found.left] * len(labels) + large[found.right]
    found = found.take(~pd.Index(keys).isin(tied.left * len(labels) + tied.right))
    candidates = found.left, found.right, found.probability
    worth, scores, _ = screen_and_score(pair_scorer, codes, candidates, workers)
    found = replace(found.take(worth), probability=expit(scores[:, ODDS] + scores[:, SHIFT]))
    found = found.take(found.probability >= LEAST_CHANCE_AGAIN)
    return found.renumbered(clusters.members[clusters.starts[large]])
