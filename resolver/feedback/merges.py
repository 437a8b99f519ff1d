"""Fit the weights of merge features on sampled pairs of incomplete clusters (section 5)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import logit

from resolver.clustering.agglomerate import agglomerate
from resolver.clustering.proposals import Proposals
from resolver.clustering.sampling import sample_proposals, true_share
from resolver.core.arrays import Floats, Ints
from resolver.core.links import Links
from resolver.core.logistic import fit_logistic
from resolver.matching.scoring.trees import Features

# How complete the sampled pieces of gold entities are; see `sample_proposals`.
COMPLETENESS = (0.7, 3.0)


@dataclass(frozen=True, eq=False)
class MergeExamples:
    proposals: Proposals
    features: Features
    truth: Floats
    weight: Floats


def joined(batches: Sequence[Proposals]) -> Proposals:
    clusters = np.cumsum([0, *(len(it.sizes) for it in batches)])
    edges = zip(*(vars(it.edges).values() for it in batches), strict=True)
    return Proposals(
        np.concatenate([it.members for it in batches]),
        np.cumsum(np.concatenate([[0], *(it.sizes for it in batches)])),
        np.concatenate([it.left + first for it, first in zip(batches, clusters, strict=False)]),
        np.concatenate([it.right + first for it, first in zip(batches, clusters, strict=False)]),
        type(batches[0].edges)(*map(np.concatenate, edges)),
    )


def met_by_average_link(links: Links, exclusive: Ints) -> list[Proposals]:
    """The proposals that an agglomeration by average link meets on its way."""
    met = []

    def scorer(proposals: Proposals) -> Floats:
        met.append(proposals)
        return np.asarray(logit(np.clip(proposals.average_link, 1e-6, 1 - 1e-6)))

    agglomerate(len(exclusive), links, scorer, sources=exclusive, floor=0.3)
    return met


def merge_examples(
    features: Callable[[Proposals], Features], links: Links, gold: Ints, exclusive: Ints, most: int
) -> MergeExamples:
    """Sampled merges of a table's clusters; `gold` is -1 where unknown.

    Pieces of gold entities alone would mislead: they are purer than the clusters that the
    agglomerator builds. So most examples are merges that a simple agglomeration proposes.
    """
    random = np.random.default_rng(0)
    links = links.take((gold[links.left] >= 0) & (gold[links.right] >= 0))
    met = met_by_average_link(links, exclusive)
    share = sum(map(len, met)) // 8 + 1
    pieces = [sample_proposals(links, gold, kept, share, random) for kept in COMPLETENESS]
    proposals = joined(
        met + (pieces if exclusive.max(initial=-1) < 0 else [pieces[0].take(gold[:0])])
    )
    proposals, weight = drawn(proposals, most, random)
    return MergeExamples(proposals, features(proposals), true_share(proposals, gold), weight)


def drawn(proposals: Proposals, most: int, random: np.random.Generator) -> tuple[Proposals, Floats]:
    """About `most` of these proposals, and their weights, which average 1."""
    # A wrong decision about large clusters spoils more pairs.
    sizes = np.minimum(proposals.sizes[[proposals.left, proposals.right]], 30)
    stake = sizes.prod(axis=0) ** 0.6
    # Sure merges teach little: draw fewer of them, and let each stand for more.
    mean = proposals.edges.total / proposals.edges.count
    doubt = (mean * (1 - mean) + 0.03) * stake
    chance = np.minimum(most * doubt / max(doubt.sum(), 1e-9), 1)
    which = np.flatnonzero(random.random(len(chance)) < chance)
    weight = stake[which] / chance[which]
    return proposals.take(which), weight * len(weight) / max(weight.sum(), 1e-9)


def fit_merge_weights(examples: MergeExamples, odds: Floats, penalty: float) -> dict[str, float]:
    """The weights that, added to these log-odds, best explain the examples."""
    features = np.array(list(examples.features.values()), dtype=np.float32).T
    fitted = fit_logistic(
        features, examples.truth, penalty=penalty, weights=examples.weight, offset=odds
    )
    return {name: round(float(it), 4) for name, it in zip(examples.features, fitted, strict=True)}
