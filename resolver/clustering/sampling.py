"""Training examples for the joint model: pairs of incomplete clusters (the paper's section 5)."""

import numpy as np

from resolver.clustering.proposals import Edges, Proposals
from resolver.core.arrays import Floats, Ints
from resolver.core.links import Links, components


def sample_proposals(
    links: Links, gold: Ints, kept: float, most: int, random: np.random.Generator
) -> Proposals:
    """Break the gold entities into linked pieces, and propose up to `most` merges of pieces.

    Each record of an entity brings about `kept` of its true links into a piece: 0 leaves single
    records, and 2 or more nearly whole entities. Records whose gold is -1 take no part.
    """
    links = links.take((gold[links.left] >= 0) & (gold[links.right] >= 0))
    true = links.take(gold[links.left] == gold[links.right])
    degree = np.bincount(np.concatenate([true.left, true.right]), minlength=len(gold))
    chance = kept / np.maximum(degree[true.left], degree[true.right])
    inside = true.take(random.random(len(true)) < chance)
    pieces = components(len(gold), inside.left, inside.right)
    edges = Edges.of(links).contracted(pieces)
    return Proposals.of(pieces, edges.take(np.sort(random.permutation(len(edges))[:most])))


def true_share(proposals: Proposals, gold: Ints) -> Floats:
    """The share of each proposal's new pairs that gold joins; NaN where gold knows none."""
    run, left, right = proposals.cross_pairs(most=64)
    known = (gold[left] >= 0) & (gold[right] >= 0)
    pairs = np.bincount(run, known, len(proposals))
    true = np.bincount(run, known & (gold[left] == gold[right]), len(proposals))
    return np.asarray(true / np.where(pairs > 0, pairs, np.nan))
