"""The probability that a record is in the right entity.

It is right when more than half of its entity's records are truly the same thing as it, and its
entity holds more than half of all the records that are.
"""

import numpy as np
from scipy.special import expit

from resolver.core.arrays import Bools, Floats, Ints
from resolver.core.links import Links
from resolver.matching.scoring.context import Percentiles
from resolver.matching.scoring.trees import Features, Trees


def is_right(labels: Ints, gold: Ints) -> Bools:
    """Which records are in the right entity."""
    _, cell, overlap = np.unique(
        labels.astype(np.int64) * len(gold) + gold, return_inverse=True, return_counts=True
    )
    return np.asarray(
        2 * overlap[cell] > np.maximum(np.bincount(labels)[labels], np.bincount(gold)[gold])
    )


def confidence_features(labels: Ints, links: Links, merges: Links, table: Percentiles) -> Features:
    """For each record, how it and its entity are held together and drawn elsewhere."""
    count, sizes = len(labels), np.bincount(labels)[labels]
    features: Features = {}
    for kind, pairs in (("links", links), ("merges", merges)):
        inside = labels[pairs.left] == labels[pairs.right]
        within = pairs.take(np.flatnonzero(inside))
        for where, side in (("within", within), ("without", pairs.take(np.flatnonzero(~inside)))):
            best, total, entity_best = np.zeros((3, count))
            for ends in (side.left, side.right):
                np.maximum.at(best, ends, side.probability)
                total += np.bincount(ends, side.probability, count)
            np.maximum.at(entity_best, labels, best)
            mean = np.bincount(labels, total)[labels] / sizes
            features[f"{kind} {where}: best"] = best.astype(np.float32)
            features[f"{kind} {where}: entity's best"] = entity_best.astype(np.float32)[labels]
            features[f"{kind} {where}: entity's mean"] = mean.astype(np.float32)
        weakest = np.ones(count)
        np.minimum.at(weakest, labels[within.left], within.probability)
        features[f"{kind} within: weakest"] = weakest.astype(np.float32)[labels]
    chances = expit(table.odds)
    return features | {
        "size": np.minimum(sizes, 50).astype(np.float32),
        "table: linking": np.broadcast_to(float(table.is_linking), count),
        "table: matched": np.broadcast_to(table.matched, count),
        "table: doubt": np.broadcast_to(4 * np.mean(chances * (1 - chances)), count),
    }


def confidence(
    trees: Trees, labels: Ints, links: Links, merges: Links, table: Percentiles
) -> Floats:
    """Each record's confidence."""
    return np.asarray(expit(trees(confidence_features(labels, links, merges, table))), np.float64)


def shared_with_copies(sure: Floats, followers: Links, threshold: float) -> Floats:
    """A copy is as sure as its record, and neither is surer than that they are one or two."""
    sure, chance = sure.copy(), followers.probability
    own = np.minimum(sure[followers.left], np.where(chance >= threshold, chance, 1 - chance))
    sure[followers.left] = sure[followers.right] = own
    return sure
