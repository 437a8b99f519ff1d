"""The probability that a record is in the right entity.

It is right when more than half of its entity's records are truly the same thing as it, and its
entity holds more than half of all the records that are.
"""

import numpy as np
from scipy.special import expit, logit

from resolver.arrays import Bools, Floats, Ints
from resolver.joint.links import Links
from resolver.matching.network import Network

LEAST = 0.005


def is_right(labels: Ints, gold: Ints) -> Bools:
    """Which records are in the right entity."""
    _, cell, overlap = np.unique(
        labels.astype(np.int64) * len(gold) + gold, return_inverse=True, return_counts=True
    )
    return np.asarray(
        2 * overlap[cell] > np.maximum(np.bincount(labels)[labels], np.bincount(gold)[gold])
    )


def confidence_inputs(labels: Ints, links: Links, merges: Links) -> Floats:
    """For each record, how it and its entity are held together and drawn elsewhere."""
    count, sizes = len(labels), np.bincount(labels)[labels]
    chances, totals = [], []
    for pairs in (links, merges):
        ends, chance = np.concatenate([pairs.left, pairs.right]), np.tile(pairs.probability, 2)
        inside = np.tile(labels[pairs.left] == labels[pairs.right], 2)
        for side in (inside, ~inside):
            best, entity_best = np.zeros((2, count))
            np.maximum.at(best, ends[side], chance[side])
            np.maximum.at(entity_best, labels, best)
            total = np.bincount(ends[side], chance[side], count)
            chances += [best, entity_best[labels]]
            totals += [np.log1p(total), np.log1p(np.bincount(labels, total)[labels] / sizes)]
        weakest = np.ones(count)
        np.minimum.at(weakest, labels[ends[inside]], chance[inside])
        chances.append(weakest[labels])
    odds = logit(np.clip(chances, LEAST, 1 - LEAST)) / 4
    features = [*odds, *totals, sizes == 1, sizes == 2, np.log(np.minimum(sizes, 50)) / 2]
    return np.stack(features, axis=1).astype(np.float32)


def confidence(network: Network, labels: Ints, links: Links, merges: Links) -> Floats:
    """Each record's confidence."""
    return np.asarray(expit(network(confidence_inputs(labels, links, merges))[:, 0]), np.float64)
