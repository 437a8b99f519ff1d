"""The entities at another threshold."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from resolver.core.arrays import Ints
from resolver.core.links import Merges
from resolver.core.progress import silent
from resolver.errors import InputError
from resolver.project.runs.inputs import Inputs
from resolver.project.runs.overruling import respecting
from resolver.project.store import parts
from resolver.project.store.keys import Key
from resolver.project.store.matching import inputs_digest
from resolver.project.store.parts import Part
from resolver.project.store.state import State
from resolver.project.views import change_reports
from resolver.project.views.change_reports import Changes

_FLOOR = 0.05
"""The engine works out every merge down to this probability, or to the threshold if lower."""


def preview_threshold(state: State, threshold: float) -> Changes:
    """What `set_threshold` and then `resolve` would do to today's entities.

    It is immediate if `run_is_current`. Otherwise it runs the engine, and stores nothing.
    """
    threshold = replace(state.settings, threshold=threshold).threshold
    if state.run is None or (threshold >= _FLOOR and run_is_current(state)):
        labels = labels_at(state, threshold)
    else:
        labels = _fresh_merges(state, min(threshold, _FLOOR)).labels_at(threshold)
    report = change_reports.between("preview", state.clustering.entity, respecting(state, labels))
    return change_reports.labelled(state, report)


def run_is_current(state: State) -> bool:
    """Whether records, decisions, model and settings, but for the threshold, are the last run's."""
    return state.run is not None and state.run.json().get("inputs") == inputs_digest(state)


@lru_cache(maxsize=1)
def _fresh_merges(state: State, threshold: float) -> Merges:
    inputs = Inputs.read(state)
    inputs = replace(inputs, settings=replace(inputs.settings, threshold=threshold))
    return inputs.run(silent).merges


def with_additions(state: State, part: Part, labels: Ints) -> Ints:
    """Each row's label, given a stored step's by position.

    A record that was added or matched again later has the label of the entity that it joined.
    """
    for later in state.series(Key.ANCHORS, part.step + 1):
        stored = later.arrays()
        anchors, fresh = stored["anchor"], labels.max(initial=0) + 1
        placed = stored.get("position", len(labels) + np.arange(len(anchors)))
        labels = np.pad(labels, (0, max(placed.max(initial=0) + 1 - len(labels), 0)))
        labels[placed] = fresh + np.arange(len(placed))
        labels[placed] = labels[anchors]
    return labels[state.roster.positions]


def labels_at(state: State, threshold: float) -> Ints:
    """The latest run's clusters at another threshold."""
    part = state.part(Key.MERGES)
    if part is None or state.run is None:
        raise InputError("The project has not been resolved yet.")
    merges = Merges(**parts.kept_arrays(part), count=state.run.json()["records"])
    return with_additions(state, part, merges.labels_at(threshold))
