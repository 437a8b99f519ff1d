"""Overrule a run's clusters and confidence where the curator has decided otherwise."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from resolver.constraints.decisions import Decision
from resolver.core.arrays import Floats, Ints
from resolver.core.links import Links
from resolver.core.succession import Overlap, inherit
from resolver.project.store import ledger
from resolver.project.store.clustering import Clustering, disagreement
from resolver.project.store.keys import Key
from resolver.project.store.marks import Marks
from resolver.project.store.state import State

if TYPE_CHECKING:
    from resolver.pipeline import Resolution

_ALIKE = 0.5


def is_untouched(state: State) -> bool:
    """Whether nothing was run or decided yet, so that ids can be those of `resolver.resolve`."""
    if state.part(Key.CLUSTERING) or state.ledger.entries or state.part(Key.RETIRED):
        return False
    # The marks of a removed record wait for it under its entity's id.
    return not any(ledger.withdrawn_by(state.db, step, step) for step, _ in state.roster.removals)


def overruled(
    state: State, resolution: "Resolution", evidence: pd.DataFrame, spread: Floats
) -> Clustering:
    """The run's clusters after `respecting`, numbered with the ids that they inherit."""
    current, proposed = state.clustering, resolution.labels
    if is_untouched(state):
        return Clustering(proposed + 1, resolution.confidence, spread)
    labels = respecting(state, proposed)
    aside = labels != proposed
    altered = np.flatnonzero(np.isin(proposed, proposed[aside]))
    spread = spread.copy()
    spread[altered] = disagreement(evidence.iloc[altered], labels[altered])
    numbers = inherit(current.entity, labels, state.fresh_number())
    known = aside & ~np.isnan(current.confidence)
    result = Clustering(numbers, np.where(known, current.confidence, resolution.confidence), spread)
    _remove_answered_doubt(state, result, resolution.links)
    return result


def respecting(state: State, labels: Ints) -> Ints:
    """The labels, overruled for the entities that must stay as they are.

    Those are the confirmed entities, the ones with a decision that the labels break (it was made
    during the run), and the ones whose pins would meet. Every decision holds within the current
    entities, so setting some of them aside can break no other.
    """
    current = state.clustering
    kept = set(state.marks.confirmed)
    for decision in state.ledger.decisions:
        if not decision.holds(labels.item):
            kept.add(current.entity_of(decision.together[0]))
    while True:
        aside = np.isin(current.entity, list(kept))
        result = np.where(aside, labels.max(initial=0) + current.entity, labels)
        if len(state.marks.pins) < 2:
            return result
        numbers = inherit(current.entity, result, state.fresh_number())
        clashes = Marks(state.ledger, replace(current, entity=numbers)).clashes
        pinned = {state.marks.home(pin) for pair in clashes for pin in pair}
        if pinned <= kept:
            return result
        kept |= pinned


def separated(decisions: Sequence[Decision], entity: Ints, links: Links) -> list[int]:
    """The entities that decisions keep apart from every other entity that they resemble."""
    pairs = {(entity[it.together[0]], entity[row]) for it in decisions for row in it.apart}
    pairs |= {(right, left) for left, right in pairs}
    named = [left for left, _ in pairs]
    left, right = entity[links.left], entity[links.right]
    alike = (links.probability >= _ALIKE) & (left != right)
    alike &= np.isin(left, named) | np.isin(right, named)
    undecided = set(zip(left[alike], right[alike], strict=True)) - pairs
    return sorted(map(int, set(named).difference(*undecided)))


def _remove_answered_doubt(state: State, result: Clustering, links: Links) -> None:
    """Raise the confidence of records whose close neighbours the curator has ruled out."""
    current, decisions, confidence = state.clustering, state.ledger.decisions, result.confidence
    rows = result.members(separated(decisions, result.entity, links))
    overlap = Overlap.of(current.entity[rows], result.entity[rows])
    whole = np.maximum(current.sizes[overlap.old], result.sizes[overlap.new]) == overlap.shared
    unchanged = result.members(overlap.new[whole])
    confidence[unchanged] = np.fmax(confidence[unchanged], current.confidence[unchanged])
    confidence[rows[result.sizes[result.entity[rows]] == 1]] = 1.0
    for decision in decisions:
        first, *others = decision.together
        if others or (not decision.answered and result.sizes[result.entity[first]] == 1):
            confidence[[first, *others]] = 1.0
