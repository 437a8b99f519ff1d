"""Canonical entities of people, and the three kinds of feature that look at them."""

from collections.abc import Collection, Mapping

import numpy as np

from resolver.canonical.centroid import Costs, centroids, votes
from resolver.clustering.proposals import Proposals
from resolver.core.arrays import Floats, Ints
from resolver.text import lexicon
from resolver.text.mentions.attributes import noun_gender
from resolver.text.people.attributes import CLOSED_FIELDS, FIELDS, Attributes
from resolver.text.people.table import People

MOST_MENTIONS = 48
"""How many of a large cluster's mentions, evenly spread, stand for it."""

Entities = dict[str, Ints]
"""For each field, each cluster's value as a code of `People.fields`."""


def by_centroid(
    people: People, clusters: Ints, members: Ints, count: int, costs: Costs
) -> Entities:
    """Build each cluster's entity field by field: votes for closed values, else centroids."""
    weights = np.ones(len(members), int)
    return {
        field: (votes if field in CLOSED_FIELDS else centroids)(
            clusters, codes[members], weights, values, costs, count
        )
        for field, (codes, values) in people.fields.items()
    }


def by_first_mention(people: People, clusters: Ints, members: Ints, count: int) -> Entities:
    firsts = np.full(count, len(people))
    np.minimum.at(firsts, clusters, members)
    return {field: column.codes[firsts] for field, column in people.fields.items()}


def canonical_records(people: People, labels: Ints, costs: Costs) -> list[Attributes]:
    """The entity of each cluster, numbered from 0, spelled as its mentions spell it."""
    count = int(labels.max(initial=-1)) + 1
    chosen = by_centroid(people, labels, np.arange(len(people)), count, costs)
    records: list[dict[str, str]] = [{} for _ in range(count)]
    for position, (label, record) in enumerate(zip(labels, people.records, strict=True)):
        for field, value in record._asdict().items():
            if people.fields[field].codes[position] == chosen[field][label]:
                records[label].setdefault(field, value)
    return [Attributes(**record) for record in records]


def entity_features(
    people: People,
    proposals: Proposals,
    costs: Costs | None,
    offices: Collection[tuple[str, str]],
) -> dict[str, Floats]:
    """Features of the entities on both sides and of the merged one; without costs, the first
    mention stands for each. `offices` are the titles and nationalities known to go together."""

    def entities(clusters: Ints, members: Ints, count: int) -> Entities:
        if costs is None:
            return by_first_mention(people, clusters, members, count)
        return by_centroid(people, clusters, members, count, costs)

    count, sides = len(proposals), len(proposals.sizes)
    own = entities(*proposals.records(np.arange(sides), MOST_MENTIONS), sides)
    run, members = proposals.records(
        np.concatenate([proposals.left, proposals.right]), MOST_MENTIONS
    )
    merged = entities(run % count, members, count)
    left, right = (
        {field: codes[side] for field, codes in own.items()}
        for side in (proposals.left, proposals.right)
    )
    return (
        _of_entity(_texts(people, merged), offices)
        | _between_entities(_texts(people, left), _texts(people, right))
        | _with_mentions(people, merged, run % count, members)
    )


def _texts(people: People, entities: Entities) -> dict[str, list[str]]:
    return {field: people.fields[field].texts(codes) for field, codes in entities.items()}


def _of_entity(
    entity: Mapping[str, list[str]], offices: Collection[tuple[str, str]]
) -> dict[str, Floats]:
    features = {f"entity has {field}": [*map(bool, entity[field])] for field in FIELDS[1:]}
    for field in ("first", "middle", "last", "title", "nationality"):
        pairs = zip(entity[field], entity["text"], strict=True)
        features[f"entity's text holds its {field}"] = [bool(a) and a in text for a, text in pairs]
    for field, gender_of in (("first", lexicon.name_gender), ("title", noun_gender)):
        pairs = zip(map(gender_of, entity[field]), entity["gender"], strict=True)
        features[f"entity's {field} suits its gender"] = [bool(a) and a == b for a, b in pairs]
    held = list(zip(entity["title"], entity["nationality"], strict=True))
    features["entity's title suits its nationality"] = [one in offices for one in held]
    features["entity's title is new to its nationality"] = [
        all(one) and one not in offices for one in held
    ]
    return {name: np.array(values, np.float32) for name, values in features.items()}


def _between_entities(
    left: Mapping[str, list[str]], right: Mapping[str, list[str]]
) -> dict[str, Floats]:
    features = {}
    for field in FIELDS:
        relations = np.array(
            [_relation(*pair) for pair in zip(left[field], right[field], strict=True)]
        )
        for relation in ("identical", "different", "on one side"):
            features[f"entities' {field}: {relation}"] = relations == relation
        if field not in CLOSED_FIELDS:
            features[f"entities' {field}: substring"] = relations == "substring"
    return {name: values.astype(np.float32) for name, values in features.items()}


def _relation(left: str, right: str) -> str:
    if not left or not right:
        return "on one side" if left or right else ""
    if left == right:
        return "identical"
    return "substring" if f" {left}" in f" {right}" or f" {right}" in f" {left}" else "different"


def _with_mentions(people: People, entity: Entities, run: Ints, members: Ints) -> dict[str, Floats]:
    sizes = np.bincount(run)
    features = {}
    for field, (codes, _) in people.fields.items():
        own, canonical = codes[members], entity[field][run]
        known = (own >= 0) & (canonical >= 0)
        for name, holds in (("match", own == canonical), ("mismatch", own != canonical)):
            count = np.bincount(run, known & holds)
            features[f"mentions that {name} the entity's {field}: count"] = np.log1p(count)
            features[f"mentions that {name} the entity's {field}: share"] = count / sizes
    return features
