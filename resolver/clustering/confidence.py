"""The probability that a record is in the right entity.

It is right when more than half of its entity's records are truly the same thing as it, and its
entity holds more than half of all the records that are.
"""

import numpy as np
from scipy.special import expit

from resolver.core.arrays import Bools, Floats, Ints
from resolver.core.links import Links
from resolver.matching.scoring.trees import Features, Trees


def is_right(labels: Ints, gold: Ints) -> Bools:
    """Which records are in the right entity."""
    _, cell, overlap = np.unique(
        labels.astype(np.int64) * len(gold) + gold, return_inverse=True, return_counts=True
    )
    return np.asarray(
        2 * overlap[cell] > np.maximum(np.bincount(labels)[labels], np.bincount(gold)[gold])
    )


def confidence_features(
    labels: Ints, links: Links, merges: Links, rows: Ints, is_linking: bool
) -> Features:
    """For each record, how it and its entity are held together and drawn elsewhere.

    A record stands for this many `rows`, itself and its copies. Figures on the whole table are left
    out: the trees would recognise the few real tables by them, and be further off on others.
    """
    count, sizes = len(labels), np.bincount(labels)[labels]
    in_entity = np.bincount(labels, rows)
    features: Features = {"size": np.minimum(sizes, 50), "rows": rows}
    features["share of the entity"] = rows / in_entity[labels]
    made, refused = _split(merges, labels)
    for kind, within, without in (("links", *_split(links, labels)), ("merges", made, refused)):
        features[f"{kind} within: best"] = _best(within, count)
        features[f"{kind} without: best"] = _best(without, count)
        total = np.bincount(labels[within.left], 2 * within.probability, len(in_entity))
        features[f"{kind} within: entity's mean"] = total[labels] / sizes
    weakest, outvoted = np.ones(len(in_entity)), np.zeros(len(in_entity))
    np.minimum.at(weakest, labels[made.left], made.probability)
    # A missed merge puts a record in the wrong entity only if the other part is as large.
    ends = labels[np.stack([refused.left, refused.right])]
    for own, other in (ends, ends[::-1]):
        larger = np.square(np.minimum(in_entity[other] / in_entity[own], 1))
        np.maximum.at(outvoted, own, refused.probability * larger)
    features["merges within: weakest"] = weakest[labels]
    features["merges without: best with as large a part"] = outvoted[labels]
    features = {name: it.astype(np.float32) for name, it in features.items()}
    return features | {"table: linking": np.broadcast_to(np.float32(is_linking), count)}


def _split(pairs: Links, labels: Ints) -> tuple[Links, Links]:
    """The pairs within an entity, and those between two."""
    inside = labels[pairs.left] == labels[pairs.right]
    return pairs.take(np.flatnonzero(inside)), pairs.take(np.flatnonzero(~inside))


def _best(links: Links, count: int) -> Floats:
    best = np.zeros(count, np.float32)
    for ends in (links.left, links.right):
        np.maximum.at(best, ends, links.probability.astype(np.float32))
    return best


def confidence(trees: Trees, features: Features) -> Floats:
    """Each record's confidence, from its `confidence_features`."""
    return np.asarray(expit(trees(features)), np.float64)


def shared_with_copies(sure: Floats, followers: Links, threshold: float) -> Floats:
    """A copy is as sure as its record, and neither is surer than that they are one or two."""
    sure, chance = sure.copy(), followers.probability
    own = np.minimum(sure[followers.left], np.where(chance >= threshold, chance, 1 - chance))
    sure[followers.left] = sure[followers.right] = own
    return sure
