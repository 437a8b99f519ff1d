"""Join one document's mentions of people, with the agglomerator that joins records."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from resolver.clustering.agglomerate import Search, agglomerate
from resolver.clustering.proposals import Proposals
from resolver.clustering.system import System
from resolver.core.arrays import Floats, Ints
from resolver.core.links import Merges
from resolver.settings import Costs
from resolver.text.people.antecedents import Antecedents
from resolver.text.people.cluster_features import cluster_features
from resolver.text.people.entities import entity_features
from resolver.text.people.model import PeopleModel
from resolver.text.people.table import People

THRESHOLD = 0.4
"""Below a half, since long chains lose more by a missed merge; chosen on training data."""
BATCH = 10_000
"""Merges scored at once, which bounds the memory that a long document takes."""


def canonical_features(
    people: People,
    proposals: Proposals,
    system: System,
    costs: Costs,
    offices: Collection[tuple[str, str]],
) -> dict[str, Floats]:
    """All that the three systems differ in."""
    if system is System.MENTION_ONLY:
        return {}
    return entity_features(people, proposals, costs if system is System.JOINT else None, offices)


def merge(people: People, antecedents: Antecedents, model: PeopleModel) -> Merges:
    weights = model.merge_weights[model.system]

    def score(proposals: Proposals) -> Floats:
        parts = np.array_split(np.arange(len(proposals)), len(proposals) // BATCH + 1)
        return np.concatenate([score_batch(_some(proposals, part)) for part in parts])

    def score_batch(proposals: Proposals) -> Floats:
        features = cluster_features(people, antecedents, proposals)
        features |= canonical_features(people, proposals, model.system, model.costs, model.offices)
        vector = np.array([weights.get(name, 0.0) for name in features])
        return np.asarray(vector @ np.array(list(features.values())))

    return agglomerate(
        len(people), antecedents.links, score, floor=THRESHOLD, search=Search(shortlist=None)
    )


def _some(proposals: Proposals, which: Ints) -> Proposals:
    left, right = proposals.left[which], proposals.right[which]
    return replace(proposals, left=left, right=right, edges=proposals.edges.take(which))
