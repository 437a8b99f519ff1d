"""The project against its gold, already aggregated for charts."""

from collections.abc import Callable, Mapping
from functools import lru_cache, wraps

import numpy as np
import pandas as pd

from resolver import metrics
from resolver.canonical.search import is_same_value
from resolver.core.arrays import Bools, Ints
from resolver.core.succession import Overlap
from resolver.project.gold import ground_truth
from resolver.project.runs import thresholds
from resolver.project.store.keys import Key
from resolver.project.store.numbering import entity_ids
from resolver.project.store.parts import Part
from resolver.project.store.state import State
from resolver.project.views import values
from resolver.project.views.browsing import entities_page
from resolver.project.views.page import Page, window

THRESHOLDS = tuple(np.round(np.arange(0.05, 1, 0.05), 2).tolist())
_SCORE_COLUMNS = ["clustering", "scope", "metric", "precision", "recall", "f1"]


def _cached(compute: Callable[[State], pd.DataFrame]) -> Callable[[State], pd.DataFrame]:
    """Cache a table by state: it takes seconds to compute, and each click asks for it again."""
    cached = lru_cache(maxsize=2)(compute)
    return wraps(compute)(lambda state: cached(state).copy())


@_cached
def scores(state: State) -> pd.DataFrame:
    """Every metric for the engine's own proposal, for its latest run, and for the curated state."""
    clusterings = {}
    if proposal := ground_truth.proposal_run(state):
        clusterings["proposal"] = _proposal(state, proposal)
    if state.run is not None and state.run.json()["had_decisions"]:
        clusterings["latest run"] = _proposal(state, state.run)
    return _scores(state, clusterings | {"curated": state.clustering.entity})


@_cached
def baseline_scores(state: State) -> pd.DataFrame:
    """Every metric for the joint model and its baselines; empty until they have been compared."""
    part = state.part(Key.BASELINES)
    if part is None:
        return _scores(state, {})
    return _scores(
        state,
        {name: thresholds.with_additions(state, part, it) for name, it in part.arrays().items()},
    )


@_cached
def threshold_curve(state: State) -> pd.DataFrame:
    """The latest run's pairwise scores at each threshold, on gold that was not trained on."""
    scope, truth = next(iter(_scopes(state).values())), ground_truth.read(state).labels
    points = []
    for threshold in sorted({*THRESHOLDS, state.settings.threshold}) if state.run else ():
        labels = thresholds.labels_at(state, threshold)
        tally = metrics.pairwise(labels, np.where(scope, truth, -1))
        entities = int(np.count_nonzero(np.bincount(labels)))
        points.append((threshold, entities, tally.precision, tally.recall, tally.f1))
    return pd.DataFrame(points, columns=["threshold", "entities", "precision", "recall", "f1"])


def sizes(state: State, with_gold: bool = True) -> pd.DataFrame:
    """How many entities have each number of records, in the project and in any gold.

    Beside gold, both sides count only the records that the gold covers.
    """
    by_clustering = {"curated": state.clustering.sizes}
    if with_gold and state.has_gold:
        labels = ground_truth.read(state).labels
        by_clustering["curated"] = np.bincount(state.clustering.entity[labels >= 0])
        by_clustering["gold"] = np.bincount(labels[labels >= 0])
    counts = [
        (name, int(size), int(entities))
        for name, each in by_clustering.items()
        for size, entities in zip(*np.unique(each[each > 0], return_counts=True), strict=True)
    ]
    return pd.DataFrame(counts, columns=["clustering", "size", "entities"])


def wrongly_merged(state: State, offset: int = 0, limit: int | None = 50) -> Page:
    """Entities with records of several gold entities, those with most wrong pairs first."""
    overlap = _overlap(state)
    numbers, pieces = _worst_first(overlap.new, overlap.shared)
    shown = window(offset, limit)
    return entities_page(state, numbers[shown], len(numbers), gold_entities=pieces[shown])


def wrongly_split(state: State, offset: int = 0, limit: int | None = 50) -> Page:
    """One row for each piece of a gold entity that lies in several, the worst first."""
    overlap = _overlap(state)
    labels, pieces = _worst_first(overlap.old, overlap.shared)
    rank = pd.Index(labels).get_indexer(pd.Index(overlap.old))
    ordered = np.argsort(rank, kind="stable")[np.count_nonzero(rank < 0) :]
    shown = ordered[window(offset, limit)]
    return entities_page(
        state,
        overlap.new[shown],
        len(ordered),
        gold_id=ground_truth.read(state).names[overlap.old[shown]],
        pieces=pieces[rank[shown]],
        gold_records=overlap.shared[shown],
    )


def gold_of(state: State, entity_id: str) -> pd.DataFrame:
    """For each record of an entity: its `gold_id`, or "" if that is unknown.

    An `outsider` is in another gold entity than most of the records. `elsewhere` lists the other
    entities that have records of its gold entity.
    """
    gold, clustering = ground_truth.read(state), state.clustering
    number = state.entity_number(entity_id)
    rows = clustering.members([number])
    labels = gold.labels[rows]
    main = np.bincount(labels[labels >= 0], minlength=1).argmax()
    others = np.isin(gold.labels, labels[labels >= 0]) & (clustering.entity != number)
    homes = pd.Series(entity_ids(clustering.entity[others])).groupby(gold.labels[others]).unique()
    return pd.DataFrame(
        {
            "record_id": state.record_ids(rows),
            "gold_id": np.append(gold.names, "")[labels],
            "outsider": (labels >= 0) & (labels != main),
            "elsewhere": [tuple(homes.get(label, ())) for label in labels],
        }
    )


def canonical_accuracy(state: State) -> pd.DataFrame:
    """Per attribute, how often the canonical value is the true one, spelling aside.

    Each gold entity is judged once, by the entity that has most of its records.
    """
    overlap, known = _overlap(state), ground_truth.true_values(state)
    main = overlap.largest(overlap.old)
    names = ground_truth.read(state).names[overlap.old[main]]
    covered = pd.Index(names).isin(known.index)
    truth, chosen = known.reindex(names[covered]), values.choose(state, overlap.new[main][covered])
    counts = []
    for profile in state.profiles:
        if profile.name in truth:
            true = truth[profile.name].to_numpy(object)
            pairs = zip(chosen.values[profile.name][true != ""], true[true != ""], strict=True)
            right = np.array([is_same_value(*pair, profile) for pair in pairs], dtype=bool)
            disputed = right[chosen.disputed[profile.name][true != ""]]
            counts.append((profile.name, len(right), right.sum(), len(disputed), disputed.sum()))
    table = pd.DataFrame(
        counts, columns=["attribute", "cells", "correct", "disputed", "disputed_correct"]
    )
    table.insert(3, "accuracy", table["correct"] / table["cells"])
    return table.assign(disputed_accuracy=table["disputed_correct"] / table["disputed"])


def _proposal(state: State, run: Part) -> Ints:
    part = state.series(Key.PROPOSAL, run.step)[0]
    return thresholds.with_additions(state, part, part.arrays()["label"])


def _scopes(state: State) -> dict[str, Bools]:
    """The sets of records to score on, the most trustworthy first."""
    known, seen = ground_truth.read(state).labels >= 0, ground_truth.trained(state)
    if not seen.any():
        return {"all": known}
    return {
        name: it for name, it in (("held out", known & ~seen), ("trained on", seen)) if it.any()
    }


def _scores(state: State, clusterings: Mapping[str, Ints]) -> pd.DataFrame:
    truth = ground_truth.read(state).labels
    golds = {scope: np.where(rows, truth, -1) for scope, rows in _scopes(state).items()}
    found = [
        {"clustering": name, "scope": scope, "metric": metric, **figures}
        for name, labels in clusterings.items()
        for scope, gold in golds.items()
        for metric, figures in metrics.score(labels, gold).to_dict().items()
    ]
    return pd.DataFrame(found, columns=_SCORE_COLUMNS)


def _overlap(state: State) -> Overlap:
    """Gold labels as `old`, entity numbers as `new`."""
    labels = ground_truth.read(state).labels
    return Overlap.of(labels[labels >= 0], state.clustering.entity[labels >= 0])


def _worst_first(clusters: Ints, shares: Ints) -> tuple[Ints, Ints]:
    """The clusters in several pieces, by the pairs that cross pieces; and their piece counts."""
    pieces = np.bincount(clusters)
    crossing = np.bincount(clusters, shares) ** 2 - np.bincount(clusters, shares**2)
    divided = np.flatnonzero(pieces > 1)
    ordered = divided[np.argsort(-crossing[divided], kind="stable")]
    return ordered, pieces[ordered]
